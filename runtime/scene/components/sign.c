/* The component of texts and pictures: their size, and their fading in and out. */
#include "scene/components/sign.h"

#include "scene/blend.h"
#include "scene/component.h"
#include "scene/components/control.h"
#include "scene/components/lifetime.h"
#include "scene/plots/axes.h"
#include "scene/plots/formula.h"

/* A picture starts at this -size, and a text at the property's default. */
static const double PICTURE_SIZE = 2;

static tr_sign *row_of(const tr_world *world, tr_node node)
{
    return tr_component_row(world, node, TR_SIGN_COMPONENT);
}

static void stamp(tr_world *world, tr_node node, void *row)
{
    tr_sign *sign = row;
    sign->made_at = world->time;
    sign->serial = ++world->signs_made;
}

static void sign_added(tr_world *world, tr_node node, void *row)
{
    stamp(world, node, row);
    if (tr_node_kind(world, node) == TR_PICTURE_SIGN)
        ((tr_sign *)row)->size = PICTURE_SIZE;
}

static void sign_changed(tr_world *world, tr_node node, void *row)
{
    tr_sign *sign = row;
    sign->estimate = tr_text_estimate(sign->text, tr_sign_wrap(sign));
    if (sign->fade_time > 0)
        tr_components_add(world, node, TR_WITH(TR_FADING_COMPONENT));
    else
        tr_components_remove(world, node, TR_WITH(TR_FADING_COMPONENT));
    tr_derived_queue(world, tr_node_slot(node));
}

const tr_component TR_SIGN_DESCRIPTOR = {sizeof(tr_sign), .flags = TR_LISTED, .added = sign_added, .copy = stamp,
                                         .changed = sign_changed};

/* Marks the signs that have a -fadetime. */
const tr_component TR_FADING_DESCRIPTOR = {.flags = TR_LISTED | TR_NOT_CLONED};

const tr_sign *tr_node_sign(const tr_world *world, tr_node node)
{
    return tr_component_find(world, node, TR_SIGN_COMPONENT);
}

bool tr_node_is_on_screen(const tr_world *world, tr_node node)
{
    const tr_sign *sign = tr_node_sign(world, node);
    return sign && (sign->anchor != TR_IN_WORLD || tr_node_control(world, node) || tr_node_is_in_panel(world, node));
}

tr_vec3 tr_anchor_direction(tr_anchor anchor)
{
    int column = ((int)anchor - TR_TOP_LEFT) % 3, row = ((int)anchor - TR_TOP_LEFT) / 3;
    return anchor == TR_IN_WORLD ? TR_ZERO : (tr_vec3){column - 1, 1 - row, 0};
}

const tr_nodes *tr_world_signs(const tr_world *world)
{
    return tr_component_members(world, TR_SIGN_COMPONENT);
}

double tr_sign_wrap(const tr_sign *sign)
{
    return sign->wrap > 0 && sign->size > 0 ? tr_clamp(sign->wrap / sign->size, 1, TR_LONGEST_LINE) : TR_LONGEST_LINE;
}

tr_extent tr_sign_extent(const tr_world *world, tr_node node)
{
    const tr_sign *sign = row_of(world, node);
    if (tr_node_kind(world, node) == TR_TEXT_SIGN)
        return (tr_extent){sign->estimate.width * sign->size, sign->estimate.height * sign->size};
    if (tr_node_kind(world, node) == TR_FORMULA) {
        tr_extent ems = tr_formula_extent(tr_node_formula(world, node));
        return (tr_extent){ems.width * sign->size, ems.height * sign->size};
    }
    if (tr_node_kind(world, node) == TR_AXES)
        return tr_axes_extent(world, node);
    const tr_image *image = tr_node_material(world, node)->values.texture;
    return (tr_extent){image ? sign->size * image->width / image->height : sign->size, sign->size};
}

tr_box tr_sign_box(const tr_world *world, tr_node node)
{
    tr_extent extent = tr_sign_extent(world, node);
    double depth = row_of(world, node)->billboard ? extent.width : 0;
    return tr_box_around(TR_ZERO, (tr_vec3){extent.width / 2, extent.height / 2, depth / 2});
}

static double fade_at(const tr_world *world, tr_node node, double time)
{
    const tr_sign *sign = row_of(world, node);
    if (sign->fade_time == 0)
        return 1;
    /* What a movie opens with is there from its first picture. */
    double age = sign->made_at > 0 ? time - sign->made_at : INFINITY;
    return tr_smooth_clamped(tr_min(age, tr_node_end_time(world, node) - time) / sign->fade_time);
}

double tr_sign_fade(const tr_world *world, tr_node node)
{
    return fade_at(world, node, tr_blend_time(world));
}

bool tr_signs_are_fading(const tr_world *world)
{
    TR_EACH (node, *tr_component_members(world, TR_FADING_COMPONENT))
        if (fade_at(world, *node, world->time_before) != fade_at(world, *node, world->time))
            return true;
    return false;
}
