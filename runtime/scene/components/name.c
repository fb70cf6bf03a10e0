/* Names: interned once, and found by a hash of parent and name. */
#include "scene/components/name.h"

#include "base/text.h"
#include "scene/component.h"

#include <inttypes.h>
#include <string.h>

/* All the objects that have one name. */
typedef struct {
    tr_link link;
    size_t count;
    uint32_t slots; /* all of them XORed together, which is the slot itself when there is only one */
    char text[];
} name_group;

typedef struct {
    tr_link link; /* by parent and name */
    name_group *group;
    uint32_t slot;
} name_row;

bool tr_check_name(const char *name, tr_error *err)
{
    double number;
    const char *problem = NULL;
    if (strlen(name) > TR_MAX_NAME)
        return tr_fail(err, TR_NAME, "a name can be at most %d bytes long", TR_MAX_NAME);
    if (name[0] == '@' || name[0] == '-')
        problem = "start with @ or -";
    else if (!name[0] || strpbrk(name, "/ \t\n\r\v\f"))
        problem = "be empty, or hold a / or a space";
    else if (tr_parse_decimal(name, &number))
        problem = "be a number";
    else if (strcmp(name, "world") == 0 || strcmp(name, "all") == 0)
        problem = "be world or all";
    return !problem || tr_fail(err, TR_NAME, "\"%s\" will not do as a name: a name cannot %s", name, problem);
}

static name_group *find_group(const tr_world *world, const char *name)
{
    name_group *group = tr_table_find(&world->name_groups, tr_hash_bytes(name, strlen(name)));
    while (group && strcmp(group->text, name) != 0)
        group = tr_table_find_next(&group->link);
    return group;
}

static uint64_t hash_of_place(uint32_t parent, const name_group *group)
{
    return tr_hash_number(group->link.hash + parent);
}

void tr_name_add(tr_world *world, tr_node node, const char *name)
{
    name_group *group = find_group(world, name);
    if (!group) {
        size_t length = strlen(name);
        group = tr_alloc(1, sizeof *group + length + 1);
        memcpy(group->text, name, length + 1);
        tr_table_add(&world->name_groups, &group->link, tr_hash_bytes(name, length));
    }
    tr_record *record = tr_record_of(world, node);
    name_row *row = tr_component_add(world, node, TR_NAME_COMPONENT);
    *row = (name_row){.group = group, .slot = tr_node_slot(node)};
    tr_table_add(&world->names, &row->link, hash_of_place(record->parent, group));
    group->count++;
    group->slots ^= row->slot;
}

static void release_name(tr_world *world, tr_node node, void *data)
{
    name_row *row = data;
    tr_table_remove(&world->names, &row->link);
    row->group->slots ^= row->slot;
    if (--row->group->count == 0) {
        tr_table_remove(&world->name_groups, &row->group->link);
        free(row->group);
    }
}

/* A clone is the original's sibling, so it cannot have the same name; tr_node_clone names its parts. */
const tr_component TR_NAME_DESCRIPTOR = {sizeof(name_row), .flags = TR_NOT_CLONED, .release = release_name};

static const name_group *group_of(const tr_world *world, tr_node node)
{
    return ((const name_row *)tr_component_read(world, node, TR_NAME_COMPONENT))->group;
}

const char *tr_node_name(const tr_world *world, tr_node node)
{
    const name_group *group = group_of(world, node);
    return group ? group->text : NULL;
}

static tr_node part_in_group(const tr_world *world, tr_node parent, const name_group *group)
{
    const name_row *row = tr_table_find(&world->names, hash_of_place(tr_node_slot(parent), group));
    for (; row; row = tr_table_find_next(&row->link))
        if (row->group == group && world->records.items[row->slot].parent == tr_node_slot(parent))
            return tr_handle_at(world, row->slot);
    return TR_WORLD;
}

tr_node tr_find_child(const tr_world *world, tr_node parent, const char *name)
{
    const name_group *group = find_group(world, name);
    return group ? part_in_group(world, parent, group) : TR_WORLD;
}

/* How many objects within `root` the name could mean. If that is one, `found` is it. */
static size_t find_within(const tr_world *world, tr_node root, const char *name, tr_node *found)
{
    const name_group *group = find_group(world, name);
    if (!group)
        return 0;
    *found = part_in_group(world, root, group);
    if (*found)
        return 1;
    if (root == TR_WORLD) {
        *found = group->count == 1 ? tr_handle_at(world, group->slots) : TR_WORLD;
        return group->count;
    }
    size_t count = 0;
    TR_EACH_IN_TREE (node, world, root)
        if (node != root && group_of(world, node) == group) {
            *found = node;
            count++;
        }
    return count;
}

static void suggest_name(const tr_world *world, tr_node root, const char *name, tr_error *err)
{
    enum { MOST_TRIED = 2000 };
    tr_suggestion suggestion = {.word = name};
    tr_node node = tr_node_first_child(world, root);
    for (int tried = 0; node && tried < MOST_TRIED; tried++, node = tr_node_next_in_tree(world, root, node))
        if (tr_node_name(world, node))
            tr_suggestion_offer(&suggestion, tr_node_name(world, node));
    if (suggestion.best)
        tr_error_append(err, " (did you mean \"%s\"?)", suggestion.best);
}

static tr_node find_name(const tr_world *world, tr_node root, const char *name, tr_error *err)
{
    tr_node found = TR_WORLD;
    size_t count = find_within(world, root, name, &found);
    if (count == 1 || !err)
        return count == 1 ? found : TR_WORLD;
    if (count) {
        tr_error_set(err, TR_OBJECT, "%zu parts are named \"%s\"; give a path such as whole/%s", count, name, name);
    } else {
        tr_error_set(err, TR_OBJECT, "there is no %s named \"%s\"", root ? "part" : "object", name);
        suggest_name(world, root, name, err);
    }
    return TR_WORLD;
}

static bool fail_no_handle(const tr_world *world, tr_node node, tr_error *err)
{
    uint32_t slot = tr_node_slot(node);
    if (slot < world->records.count && node < tr_handle_at(world, slot))
        return tr_fail(err, TR_OBJECT, "object %" PRIu64 " has been deleted", node);
    return tr_fail(err, TR_OBJECT, "there is no object %" PRIu64, node);
}

static tr_node find_handle(const tr_world *world, const char *digits, tr_error *err)
{
    tr_node node = strtoull(digits, NULL, 10);
    if (tr_node_exists(world, node))
        return node;
    if (err)
        fail_no_handle(world, node, err);
    return TR_WORLD;
}

tr_node tr_find_path(const tr_world *world, const char *path, tr_error *err)
{
    tr_node node = TR_WORLD;
    for (const char *rest = path;;) {
        char name[TR_MAX_NAME + 2];
        size_t length = strcspn(rest, "/"), kept = length < sizeof name ? length : sizeof name - 1;
        memcpy(name, rest, kept);
        name[kept] = '\0';
        bool is_handle = rest == path && length && strspn(name, "0123456789") == length;
        node = is_handle ? find_handle(world, name, err) : find_name(world, node, name, err);
        if (!node && err && path[strcspn(path, "/")])
            tr_error_append(err, " in the path \"%.200s\"", path);
        if (!node || !rest[length])
            return node;
        rest += length + 1;
    }
}
