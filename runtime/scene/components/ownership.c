/* The component that holds an object's owner, build number and audience. */
#include "scene/components/ownership.h"

#include "scene/component.h"

#include <string.h>

typedef struct {
    tr_user_id owner, audience;
    uint64_t build;
} ownership_row;

/* A clone of an avatar or a build is the script's own. */
static void disown_clone(tr_world *world, tr_node copy, void *data)
{
    ownership_row *row = data;
    row->owner = row->build = 0;
}

const tr_component TR_OWNERSHIP_DESCRIPTOR = {sizeof(ownership_row), .copy = disown_clone};

static ownership_row row_of(const tr_world *world, tr_node node)
{
    return *(const ownership_row *)tr_component_read(world, node, TR_OWNERSHIP_COMPONENT);
}

static void keep_row(tr_world *world, tr_node node, ownership_row row, tr_change_mask what)
{
    *(ownership_row *)tr_component_edit(world, node, TR_OWNERSHIP_COMPONENT) = row;
    tr_journal_note(world, node, what);
}

void tr_node_set_owner(tr_world *world, tr_node node, tr_user_id owner, uint64_t build)
{
    ownership_row row = row_of(world, node);
    if (row.owner == owner && row.build == build)
        return;
    row.owner = owner;
    row.build = build;
    keep_row(world, node, row, TR_CHANGED(TR_PROP_OWNER, TR_PROP_BUILD));
    tr_derived_set_trait(world, node, TR_OWNED, owner || build);
}

tr_user_id tr_node_owner(const tr_world *world, tr_node node)
{
    return row_of(world, node).owner;
}

uint64_t tr_node_build(const tr_world *world, tr_node node)
{
    return row_of(world, node).build;
}

tr_node tr_node_owned_root(const tr_world *world, tr_node node)
{
    if (!(tr_derived_traits(world, node) & TR_OWNED))
        return TR_WORLD;
    while (!(tr_record_of(world, node)->flags & TR_OWNED))
        node = tr_node_parent(world, node);
    return node;
}

tr_user_id tr_node_audience(const tr_world *world, tr_node node)
{
    return row_of(world, node).audience;
}

void tr_node_set_audience(tr_world *world, tr_node node, tr_user_id audience)
{
    ownership_row row = row_of(world, node);
    if (row.audience == audience)
        return;
    row.audience = audience;
    keep_row(world, node, row, TR_CHANGED(TR_PROP_USER));
    tr_set_flag(tr_record_of(world, node), TR_PRIVATE, audience != 0);
    tr_derived_invalidate(world, node);
}

bool tr_node_is_for(const tr_world *world, tr_node node, tr_user_id user)
{
    for (; user && node && (tr_derived_traits(world, node) & TR_PRIVATE); node = tr_node_parent(world, node))
        if (tr_node_audience(world, node) && tr_node_audience(world, node) != user)
            return false;
    return true;
}

static bool has_word(const char *words, const char *word)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length && length == strlen(word) && memcmp(words, word, length) == 0)
            return true;
    }
    return false;
}

bool tr_roles_include(const char *roles, const char *role)
{
    static const char *const ranks[] = {"builder", "moderator", "admin"};
    bool is_high_enough = false;
    for (size_t i = 0; roles && i < TR_COUNT(ranks); i++) {
        is_high_enough = is_high_enough || strcmp(ranks[i], role) == 0;
        if (is_high_enough && has_word(roles, ranks[i]))
            return true;
    }
    return roles && has_word(roles, role);
}
