/* What nobody can see or hear is not told, or a visitor could read a quiz's answers in their messages. Words and
 * pictures are left out of records, and a sound is not sent at all. Each is listed here until it is revealed. */
#include "net/publish/entity.h"
#include "scene/components/material.h"
#include "scene/components/sign.h"

/* Stands for a whole sound in a listing's `withheld`. */
#define WHOLE_OBJECT TR_CREATED_BIT

static const tr_property_id CONTENTS[] = {TR_PROP_TEXT, TR_PROP_LABEL, TR_PROP_TEXTURE};

bool tr_is_concealed(const tr_world *world, tr_node node, tr_property_id id)
{
    if (id != TR_PROP_TEXT && id != TR_PROP_LABEL && id != TR_PROP_TEXTURE)
        return false;
    if (!tr_node_shown(world, node))
        return true;
    const tr_look *look = &tr_node_material(world, node)->look;
    if (id == TR_PROP_LABEL)
        return look->opacity == 0;
    /* A part inherits the texture, and may have an opacity of its own. */
    if (id == TR_PROP_TEXTURE && tr_node_first_part(world, node))
        return false;
    /* A backdrop does not take the letters' colour, and is as large as they are. */
    const tr_sign *sign = tr_node_sign(world, node);
    return look->opacity == 0 || (sign && sign->size == 0) || (look->diffuse.a == 0 && !(sign && sign->backdrop.a > 0));
}

static void note_withheld(tr_publisher *publisher, tr_node node, unsigned bit)
{
    tr_listing *listing = tr_listing_of(publisher, node);
    if (tr_mask_is_empty(listing->withheld))
        TR_PUSH(publisher->concealed, node);
    listing->withheld = tr_mask_union(listing->withheld, TR_CHANGED(bit));
}

bool tr_withhold_property(tr_publisher *publisher, tr_node node, tr_property_id id)
{
    bool is_concealed = tr_is_concealed(publisher->world, node, id);
    if (is_concealed)
        note_withheld(publisher, node, id);
    return is_concealed;
}

bool tr_withhold_object(tr_publisher *publisher, tr_node node)
{
    bool is_muted = tr_node_kind(publisher->world, node) == TR_SOUND && !tr_node_shown(publisher->world, node);
    if (is_muted)
        note_withheld(publisher, node, WHOLE_OBJECT);
    return is_muted;
}

bool tr_change_may_reveal(tr_change_mask what)
{
    return tr_masks_overlap(what, TR_CHANGED(TR_CREATED_BIT, TR_DELETED_BIT, TR_PROP_PARENT, TR_PROP_VISIBLE,
                                             TR_PROP_OPACITY, TR_PROP_COLOR, TR_PROP_SIZE, TR_PROP_BACKDROP));
}

/* False once it has nothing left to reveal. */
static bool reveal(tr_publisher *publisher, tr_node node)
{
    if (!tr_node_exists(publisher->world, node))
        return false;
    if (!tr_node_shown(publisher->world, node))
        return true;
    tr_listing *listing = tr_listing_of(publisher, node);
    tr_change_mask revealed = {0};
    for (size_t i = 0; i < TR_COUNT(CONTENTS); i++)
        if (tr_mask_has(listing->withheld, CONTENTS[i]) && !tr_is_concealed(publisher->world, node, CONTENTS[i]))
            revealed = tr_mask_union(revealed, TR_CHANGED(CONTENTS[i]));
    if (!tr_mask_is_empty(revealed) && listing->entity) {
        listing->entity->record_tick = 0;
        tr_entity_mark_dirty(listing->entity, (tr_fields){revealed});
    }
    if (tr_mask_has(listing->withheld, WHOLE_OBJECT))
        TR_PUSH(publisher->to_review, node);
    listing->withheld = tr_mask_without(listing->withheld, tr_mask_union(revealed, TR_CHANGED(WHOLE_OBJECT)));
    return !tr_mask_is_empty(listing->withheld);
}

void tr_reveal_what_shows(tr_publisher *publisher)
{
    if (!publisher->may_reveal)
        return;
    publisher->may_reveal = false;
    size_t kept = 0;
    TR_EACH (node, publisher->concealed)
        if (reveal(publisher, *node))
            publisher->concealed.items[kept++] = *node;
    publisher->concealed.count = kept;
}
