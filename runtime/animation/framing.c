/* Fits a camera around objects, and places one object by another, from their bounding boxes. */
#include "animation/framing.h"

#include "scene/components/line.h"
#include "scene/components/sign.h"
#include "scene/outdoors/outdoors.h"
#include "scene/plots/axes.h"
#include "scene/query.h"
#include "scene/transform.h"

typedef TR_ARRAY(tr_box) boxes;

/* Corner by corner, since a box round them all would leave axes small in the picture. */
static void gather_axes(const tr_world *world, tr_node axes, const tr_affine *frame, boxes *found)
{
    tr_affine own = tr_node_transform(world, axes), within;
    tr_box box = tr_axes_bounds(world, axes);
    for (int i = 0; i < 8 && tr_affine_within(frame, &own, &within); i++) {
        tr_vec3 corner = tr_affine_point(&within, tr_box_corner(box, i));
        TR_PUSH(*found, (tr_box){corner, corner});
    }
}

/* The share of the picture's half width and half height that the labels of axes leave for the objects. */
static tr_extent share_within_labels(const tr_world *world, const tr_nodes *nodes, double aspect)
{
    tr_extent room = {0};
    TR_EACH (root, *nodes)
        TR_EACH_IN_TREE (node, world, *root)
            if (tr_node_is_axes_in_world(world, node)) {
                tr_axes_margins margins = tr_axes_margins_of(world, node);
                double em = tr_node_sign(world, node)->size / (TR_SCREEN_HEIGHT / 2);
                room.width = tr_max(room.width, (margins.left + 1) * em);
                room.height = tr_max(room.height, tr_max(margins.top, margins.bottom) * em);
            }
    return (tr_extent){tr_max(1 - room.width / aspect, 0.65), tr_max(1 - room.height, 0.4)};
}

/* The box of each drawable but those in `apart`, as seen from `frame`; with no drawables, the object's origin. */
static void gather(const tr_world *world, tr_node root, tr_node apart, const tr_affine *frame, boxes *found)
{
    size_t before = found->count;
    tr_affine within;
    TR_EACH_IN_TREE (node, world, root) {
        const tr_line *line = apart && tr_node_contains(world, apart, node) ? NULL : tr_node_line(world, node);
        if (line && line->points.count && tr_affine_within(frame, &TR_IDENTITY, &within))
            TR_PUSH(*found, tr_box_transformed(tr_line_bounds(world, node), &within));
        if (tr_node_is_axes_in_world(world, node) && !(apart && tr_node_contains(world, apart, node)))
            gather_axes(world, node, frame, found);
        bool is_terrain = tr_node_kind(world, node) == TR_TERRAIN;
        if (!(is_terrain || tr_node_is_collidable(world, node)) || (apart && tr_node_contains(world, apart, node)))
            continue;
        tr_oriented_box drawable =
            is_terrain ? (tr_oriented_box){tr_terrain_bounds(world, node), TR_IDENTITY} : tr_drawable_box(world, node);
        if (tr_affine_within(frame, &drawable.frame, &within))
            TR_PUSH(*found, tr_box_transformed(drawable.box, &within));
    }
    tr_affine own = tr_node_transform(world, root);
    if (found->count == before && tr_affine_within(frame, &own, &within))
        TR_PUSH(*found, (tr_box){within.origin, within.origin});
}

static tr_box join_all(const boxes *list)
{
    tr_box all = list->count ? TR_EMPTY_BOX : (tr_box){0};
    TR_EACH (box, *list)
        all = tr_box_join(all, *box);
    return all;
}

tr_framing tr_frame_objects(const tr_world *world, const tr_nodes *nodes, tr_axes view, double fov, double aspect,
                            double margin)
{
    static const double FROM_A_POINT = 5;
    tr_affine frame = {view.side, view.up, view.forward, tr_node_world_position(world, nodes->items[0])};
    boxes drawables = {0};
    TR_EACH (node, *nodes)
        gather(world, *node, TR_WORLD, &frame, &drawables);
    tr_box all = join_all(&drawables);
    tr_vec3 centre = tr_box_centre(all), half = tr_box_half(all);
    double slope = tan(tr_radians(fov / 2)) / (1 + margin), distance = half.z * 1.5;
    tr_extent share = share_within_labels(world, nodes, aspect);
    TR_EACH (box, drawables) {
        tr_vec3 reach = tr_add(tr_abs(tr_sub(tr_box_centre(*box), centre)), tr_box_half(*box));
        double height = tr_max(reach.x / aspect / share.width, reach.y / share.height);
        distance = tr_max(distance, height / slope + centre.z - box->min.z);
    }
    free(drawables.items);
    return (tr_framing){tr_affine_point(&frame, centre), distance > 0 ? distance : FROM_A_POINT, half.z,
                        2 * tr_max(half.x / aspect / share.width, half.y / share.height) * (1 + margin)};
}

static tr_box box_within(const tr_world *world, tr_node root, tr_node apart, const tr_affine *frame)
{
    boxes drawables = {0};
    gather(world, root, apart, frame, &drawables);
    tr_box all = join_all(&drawables);
    free(drawables.items);
    return all;
}

tr_vec3 tr_place_by(const tr_world *world, tr_node node, tr_relation relation, tr_node other, double gap)
{
    tr_axes axes = tr_node_world_axes(world, other);
    tr_vec3 ahead = {axes.forward.x, 0, axes.forward.z};
    if (tr_length(ahead) < 1e-9)
        ahead = tr_cross(axes.side, TR_AXIS_Y); /* such as a cylinder stood on end */
    tr_normalize(&ahead);
    tr_affine frame = {tr_cross(TR_AXIS_Y, ahead), TR_AXIS_Y, ahead, tr_node_world_position(world, other)};
    tr_box own = box_within(world, node, TR_WORLD, &frame), fixed = box_within(world, other, node, &frame);
    tr_vec3 shift = tr_sub(tr_box_centre(fixed), tr_box_centre(own));
    tr_vec3 above = tr_sub(fixed.max, own.min), below = tr_sub(fixed.min, own.max);
    shift.y = relation == TR_ON ? above.y + gap : relation == TR_UNDER ? below.y - gap : fixed.min.y - own.min.y;
    if (relation == TR_BESIDE || relation == TR_LEFT_OF || relation == TR_RIGHT_OF)
        shift.x = relation == TR_RIGHT_OF ? below.x - gap : above.x + gap;
    if (relation == TR_BEHIND || relation == TR_BEFORE)
        shift.z = relation == TR_BEHIND ? below.z - gap : above.z + gap;
    return tr_add(tr_node_world_position(world, node), tr_affine_vector(&frame, shift));
}
