/* Makes the world's one caption, and replaces the one before it. */
#include "scene/components/caption.h"

#include "scene/components/lifetime.h"
#include "scene/property.h"
#include "scene/record.h"

static const double FADE_TIME = 0.25;

tr_node tr_caption_create(tr_world *world, tr_text text, double seconds, tr_error *err)
{
    const tr_setting style[] = {
        {tr_property_by_id(TR_PROP_TEXT), {.text = text}},
        {tr_property_by_id(TR_PROP_ANCHOR), {.choice = TR_BOTTOM}},
        {tr_property_by_id(TR_PROP_AT), {.vector = {0, 0.3, 0}}},
        {tr_property_by_id(TR_PROP_SIZE), {.number = 0.45}},
        {tr_property_by_id(TR_PROP_WRAP), {.number = 13}},
        {tr_property_by_id(TR_PROP_BACKDROP), {.color = {0.06, 0.06, 0.08, 0.75}}},
        {tr_property_by_id(TR_PROP_OUTLINE), {.flag = false}},
        {tr_property_by_id(TR_PROP_FADE_TIME), {.number = tr_min(FADE_TIME, seconds / 4)}},
    };
    tr_node caption = tr_node_create(world, TR_TEXT_SIGN, NULL, err);
    if (!caption || tr_nodes_configure(world, &(tr_nodes){&caption, 1, 0}, style, TR_COUNT(style), err))
        return caption;
    tr_node_delete(world, caption);
    return TR_WORLD;
}

tr_node tr_world_caption(const tr_world *world)
{
    return tr_node_exists(world, world->caption) ? world->caption : TR_WORLD;
}

void tr_caption_show(tr_world *world, tr_node caption, double end_time)
{
    if (tr_world_caption(world))
        tr_node_delete(world, world->caption);
    world->caption = caption;
    tr_node_set_end_time(world, caption, end_time);
}
