/* Judges what can be seen, and keeps the list of what has been withheld. */
#include "net/publish/concealment.h"

#include "scene/components/control.h"
#include "scene/components/line.h"
#include "scene/components/material.h"
#include "scene/components/sign.h"

typedef struct {
    tr_node node;
    tr_change_mask properties;
    bool is_muted; /* the whole object is withheld */
} withheld;

void tr_concealment_init(tr_concealment *concealment, tr_entity_table *entities)
{
    tr_change_mask revealing =
        tr_mask_union(tr_properties_flagged(TR_MAY_REVEAL), TR_CHANGED(TR_CREATED_BIT, TR_DELETED_BIT));
    *concealment = (tr_concealment){entities, {sizeof(withheld)}, .revealing = revealing};
}

void tr_concealment_free(tr_concealment *concealment)
{
    tr_sparse_free(&concealment->rows);
    free(concealment->nodes.items);
}

bool tr_is_concealed(const tr_world *world, tr_node node, tr_property_id id)
{
    if (!(tr_property_by_id(id)->replication & TR_SENT_IF_SEEN))
        return false;
    if (!tr_node_shown(world, node))
        return true;
    if (id == TR_PROP_TEXT && tr_node_drawn(world, node) == 0)
        return true;
    const tr_material_values *look = &tr_node_material(world, node)->values;
    if (tr_node_control(world, node))
        return look->opacity == 0 || !tr_sign_has_size(world, node);
    if (id == TR_PROP_LABEL)
        return look->opacity == 0;
    /* A child inherits the texture, and may have an opacity of its own. */
    if (id == TR_PROP_TEXTURE && tr_node_first_child(world, node))
        return false;
    /* A backdrop does not take the letters' colour, and is as large as they are. */
    const tr_sign *sign = tr_node_sign(world, node);
    return look->opacity == 0 || (sign && !tr_sign_has_size(world, node)) ||
           (look->diffuse.a == 0 && !(sign && sign->backdrop.a > 0));
}

tr_outline_set tr_unconcealed_outlines(const tr_world *world, tr_node node)
{
    tr_outline_set outlines = tr_node_outlines(world, node);
    const tr_formula *formula = tr_node_formula(world, node);
    return formula && formula->blend == 1 ? (tr_outline_set){{outlines.slots[0]}} : outlines;
}

/* An object is listed for as long as its row holds its handle. */
static withheld *row_for(tr_concealment *concealment, tr_node node)
{
    withheld *row = tr_sparse_make(&concealment->rows, tr_node_slot(node));
    if (row->node != node) {
        *row = (withheld){node};
        TR_PUSH(concealment->nodes, node);
    }
    return row;
}

bool tr_withhold_property(tr_concealment *concealment, tr_node node, tr_property_id id)
{
    if (!tr_is_concealed(concealment->entities->source.world, node, id))
        return false;
    withheld *row = row_for(concealment, node);
    row->properties = tr_mask_union(row->properties, TR_CHANGED(id));
    return true;
}

bool tr_withhold_object(tr_concealment *concealment, tr_node node)
{
    const tr_world *world = concealment->entities->source.world;
    if (tr_node_kind(world, node) != TR_SOUND || tr_node_shown(world, node))
        return false;
    row_for(concealment, node)->is_muted = true;
    return true;
}

/* False once the object has nothing left to reveal. */
static bool reveal(tr_concealment *concealment, tr_node node, tr_nodes *revealed)
{
    const tr_world *world = concealment->entities->source.world;
    if (!tr_node_exists(world, node))
        return false;
    if (!tr_node_shown(world, node))
        return true;
    withheld *row = tr_sparse_at(&concealment->rows, tr_node_slot(node));
    tr_change_mask left = row->properties, shown = {0};
    for (unsigned id; (id = tr_mask_pop(&left)) < TR_PROPERTY_END;)
        if (!tr_is_concealed(world, node, id))
            shown = tr_mask_union(shown, TR_CHANGED(id));
    tr_entity *entity = tr_entity_find(concealment->entities, node);
    if (entity && !tr_mask_is_empty(shown)) {
        entity->record_tick = 0;
        tr_entity_mark_dirty(entity, (tr_fields){shown});
    }
    if (row->is_muted)
        TR_PUSH(*revealed, node);
    left = tr_mask_without(row->properties, shown);
    *row = (withheld){tr_mask_is_empty(left) ? TR_WORLD : node, left};
    return row->node;
}

void tr_concealment_reveal(tr_concealment *concealment, tr_nodes *revealed)
{
    if (!concealment->may_reveal)
        return;
    concealment->may_reveal = false;
    size_t kept = 0;
    TR_EACH (node, concealment->nodes)
        if (reveal(concealment, *node, revealed))
            concealment->nodes.items[kept++] = *node;
    concealment->nodes.count = kept;
}
