/* Tags, with an inverted index from each tag to the objects that carry it. */
#include "scene/components/tag.h"

#include "base/text.h"
#include "scene/component.h"
#include "scene/components/name.h"

#include <string.h>

typedef struct {
    tr_link link;
    tr_nodes members; /* TR_WORLD where one has left, until half have */
    size_t gaps;
    char text[];
} tag_group;

struct tag_membership {
    tag_group *group;
    size_t place;
};

typedef struct {
    char *text;
    TR_ARRAY(struct tag_membership) memberships;
} tags_row;

/* Steps over the next tag and returns its length; 0 at the end. */
static size_t next_tag(const char **rest, const char **tag)
{
    *tag = *rest + strspn(*rest, " ");
    size_t length = strcspn(*tag, " ");
    *rest = *tag + length;
    return length;
}

bool tr_check_tags(const char *tags, tr_error *err)
{
    const char *tag;
    for (size_t length, count = 1; (length = next_tag(&tags, &tag)); count++) {
        if (count > TR_MAX_TAGS || length > TR_MAX_NAME)
            return tr_fail(err, TR_LIMIT, "an object carries at most %d tags, of at most %d bytes each", TR_MAX_TAGS,
                           TR_MAX_NAME);
        if (tag[0] == '@')
            return tr_fail(err, TR_NAME, "give the tag \"%.*s\" without its @, which is only for finding objects",
                           (int)length, tag);
    }
    return true;
}

static tag_group *find_group(const tr_world *world, const char *tag, size_t length)
{
    tag_group *group = tr_table_find(&world->tags, tr_hash_bytes(tag, length));
    while (group && (strncmp(group->text, tag, length) != 0 || group->text[length]))
        group = tr_table_find_next(&group->link);
    return group;
}

static struct tag_membership *membership_in(const tags_row *row, const tag_group *group)
{
    TR_EACH (membership, row->memberships)
        if (membership->group == group)
            return membership;
    return NULL;
}

static void close_gaps(tr_world *world, tag_group *group)
{
    size_t kept = 0;
    TR_EACH (member, group->members)
        if (*member) {
            membership_in(tr_component_row(world, *member, TR_TAGS_COMPONENT), group)->place = kept;
            group->members.items[kept++] = *member;
        }
    group->members.count = kept;
    group->gaps = 0;
}

static void leave(tr_world *world, struct tag_membership membership)
{
    tag_group *group = membership.group;
    group->members.items[membership.place] = TR_WORLD;
    if (++group->gaps * 2 > group->members.count)
        close_gaps(world, group);
    if (group->members.count == 0) {
        tr_table_remove(&world->tags, &group->link);
        free(group->members.items);
        free(group);
    }
}

static struct tag_membership join(tr_world *world, tr_node node, tag_group *group, const char *tag, size_t length)
{
    if (!group) {
        group = tr_alloc(1, sizeof *group + length + 1);
        memcpy(group->text, tag, length);
        tr_table_add(&world->tags, &group->link, tr_hash_bytes(tag, length));
    }
    TR_PUSH(group->members, node);
    return (struct tag_membership){group, group->members.count - 1};
}

void tr_node_set_tags(tr_world *world, tr_node node, const char *tags)
{
    tags_row *row = tr_component_edit(world, node, TR_TAGS_COMPONENT), old = *row;
    *row = (tags_row){0};
    tr_buffer text = {0};
    const char *tag;
    for (size_t length; (length = next_tag(&tags, &tag));) {
        tag_group *group = find_group(world, tag, length);
        if (membership_in(row, group))
            continue;
        const struct tag_membership *held = membership_in(&old, group);
        struct tag_membership membership = held ? *held : join(world, node, group, tag, length);
        TR_PUSH(row->memberships, membership);
        tr_buffer_print(&text, "%s%.*s", text.count ? " " : "", (int)length, tag);
    }
    row->text = text.items;
    TR_EACH (membership, old.memberships)
        if (!membership_in(row, membership->group))
            leave(world, *membership);
    free(old.memberships.items);
    free(old.text);
    if (!row->text)
        tr_components_remove(world, node, TR_WITH(TR_TAGS_COMPONENT));
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_TAG));
}

static void copy_tags(tr_world *world, tr_node copy, void *row)
{
    const char *tags = ((tags_row *)row)->text;
    *(tags_row *)row = (tags_row){0};
    tr_node_set_tags(world, copy, tags);
}

static void release_tags(tr_world *world, tr_node node, void *data)
{
    tags_row *row = data;
    TR_EACH (membership, row->memberships)
        leave(world, *membership);
    free(row->memberships.items);
    free(row->text);
}

const tr_component TR_TAGS_DESCRIPTOR = {sizeof(tags_row), .copy = copy_tags, .release = release_tags};

static const tags_row *row_of(const tr_world *world, tr_node node)
{
    return tr_component_find(world, node, TR_TAGS_COMPONENT);
}

const char *tr_node_tags(const tr_world *world, tr_node node)
{
    const tags_row *row = row_of(world, node);
    return row ? row->text : "";
}

bool tr_node_has_tag(const tr_world *world, tr_node node, const char *tag)
{
    const tags_row *row = row_of(world, node);
    return row && membership_in(row, find_group(world, tag, strlen(tag)));
}

void tr_find_tagged(const tr_world *world, const char *tag, tr_nodes *found)
{
    const tag_group *group = find_group(world, tag, strlen(tag));
    if (!group)
        return;
    TR_EACH (member, group->members)
        if (*member)
            TR_PUSH(*found, *member);
}

size_t tr_count_tagged(const tr_world *world, const char *tag)
{
    const tag_group *group = find_group(world, tag, strlen(tag));
    return group ? group->members.count - group->gaps : 0;
}
