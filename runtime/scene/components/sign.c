#include "scene/components/sign.h"

#include "scene/blend.h"
#include "scene/components/lifetime.h"
#include "scene/record.h"

static const double TEXT_SIZE = 0.5, PICTURE_SIZE = 2;

static tr_sign *row_of(const tr_world *world, tr_node node)
{
    return tr_side_row(world, TR_SIGNS, node);
}

void tr_sign_add(tr_world *world, tr_node node)
{
    *(tr_sign *)tr_side_make(world, TR_SIGNS, node) =
        (tr_sign){.text = tr_text_copy(TR_NO_TEXT),
                  .font = tr_text_copy(TR_NO_TEXT),
                  .size = tr_node_kind(world, node) == TR_TEXT_SIGN ? TEXT_SIZE : PICTURE_SIZE,
                  .billboard = true,
                  .outline = true,
                  .made_at = world->time,
                  .serial = ++world->signs_made};
    tr_sparse_set_add(&world->rosters[TR_SIGN_SET], node);
}

void tr_sign_drop(tr_world *world, tr_node node)
{
    tr_text_free(row_of(world, node)->text);
    tr_text_free(row_of(world, node)->font);
}

void tr_sign_copy(tr_world *world, tr_node original, tr_node copy)
{
    tr_sign sign = *row_of(world, original), *row = row_of(world, copy);
    sign.text = tr_text_copy(sign.text);
    sign.font = tr_text_copy(sign.font);
    sign.made_at = row->made_at;
    sign.serial = row->serial;
    tr_sign_drop(world, copy);
    *row = sign;
    tr_sign_refresh(world, copy);
}

void tr_sign_refresh(tr_world *world, tr_node node)
{
    tr_sign *sign = row_of(world, node);
    sign->estimate = tr_text_estimate(sign->text, tr_sign_wrap(sign));
    if (sign->fade_time > 0)
        tr_sparse_set_add(&world->rosters[TR_FADING_SET], node);
    else
        tr_sparse_set_drop(&world->rosters[TR_FADING_SET], node);
    tr_derived_queue(world, tr_node_slot(node));
}

const tr_sign *tr_node_sign(const tr_world *world, tr_node node)
{
    return tr_node_kind(world, node) & TR_ANY_SIGN ? row_of(world, node) : NULL;
}

bool tr_node_is_on_screen(const tr_world *world, tr_node node)
{
    const tr_sign *sign = tr_node_sign(world, node);
    return sign && sign->anchor != TR_IN_WORLD;
}

const tr_nodes *tr_world_signs(const tr_world *world)
{
    return &world->rosters[TR_SIGN_SET].nodes;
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
    const tr_image *image = tr_node_material(world, node)->look.texture;
    return (tr_extent){image ? sign->size * image->width / image->height : sign->size, sign->size};
}

tr_box tr_sign_box(const tr_world *world, tr_node node)
{
    tr_extent extent = tr_sign_extent(world, node);
    double depth = row_of(world, node)->billboard ? extent.width : 0;
    return tr_box_around(TR_ZERO, (tr_vec3){extent.width / 2, extent.height / 2, depth / 2});
}

static double presence_at(const tr_world *world, tr_node node, double time)
{
    const tr_sign *sign = row_of(world, node);
    if (sign->fade_time == 0)
        return 1;
    /* What a movie opens with is there from its first picture. */
    double age = sign->made_at > 0 ? time - sign->made_at : INFINITY;
    return tr_smooth_clamped(tr_min(age, tr_node_end_time(world, node) - time) / sign->fade_time);
}

double tr_sign_presence(const tr_world *world, tr_node node)
{
    return presence_at(world, node, tr_blend_time(world));
}

bool tr_signs_are_fading(const tr_world *world)
{
    TR_EACH (node, world->rosters[TR_FADING_SET].nodes)
        if (presence_at(world, *node, world->time_before) != presence_at(world, *node, world->time))
            return true;
    return false;
}
