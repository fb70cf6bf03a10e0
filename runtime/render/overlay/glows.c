/* An unlit sphere around a point light is a sun or a bulb, and so has a glow. */
#include "render/overlay/quad_batch.h"

#include "scene/node.h"

/* In the sphere's radii. */
static const double REACH = 3;

/* The glow also tints the sphere's rim, which rounds it; a textured one's far less. */
static const double PLAIN_RIM = 3, TEXTURED_RIM = 30;

/* As a flame is at its edge: yellow goes to orange. */
static tr_color deepened(tr_color color)
{
    double most = tr_max(tr_max(color.r, color.g), tr_max(color.b, 1e-9));
    return (tr_color){most * pow(color.r / most, 3), most * pow(color.g / most, 3), most * pow(color.b / most, 3),
                      color.a};
}

static void add_glow(const tr_quad_batch *batch, tr_node sphere, tr_node light)
{
    const tr_world *world = batch->world;
    tr_oriented_box body = tr_body_of(batch, sphere);
    tr_vec3 middle = body.frame.origin, local_light = tr_sub(tr_node_world_position(world, light), batch->view->eye);
    tr_vec3 radii = tr_scale(tr_stretch_of(&body.frame), body.box.max.x);
    double radius = tr_largest(radii), distance = tr_view_distance_to(batch->view, middle);
    bool is_round = tr_min(radii.x, tr_min(radii.y, radii.z)) > 0.9 * radius;
    tr_axes axes;
    if (!is_round || !(distance > radius && distance < TR_DRAWABLE) || tr_distance(local_light, middle) > radius / 2 ||
        !tr_axes_facing(tr_view_direction_to(batch->view, middle), batch->view->axes.up, batch->view->axes.side, &axes))
        return;
    /* Square to the line of sight, and touching the sphere's near side. */
    double outline = batch->view->height > 0 ? radius : (distance - radius) * tan(asin(radius / distance));
    tr_affine frame = {tr_scale(axes.side, outline), tr_scale(axes.up, outline), TR_ZERO,
                       tr_add_scaled(middle, axes.forward, -radius)};
    tr_color color = deepened(tr_shown_color(world, sphere));
    color.a *= tr_min(tr_node_light(world, light)->intensity, 1);
    tr_rectangle edges = tr_rectangle_about_origin(REACH, REACH);
    tr_overlay_begin_run(batch->in_world, tr_quad_run_at(batch, TR_GLOW_QUADS, frame.origin, sphere));
    tr_overlay_add_rectangle(batch->in_world, &frame, edges, color, edges, REACH,
                             tr_node_material(world, sphere)->values.texture ? TEXTURED_RIM : PLAIN_RIM);
}

void tr_batch_glows(const tr_quad_batch *batch)
{
    const tr_world *world = batch->world;
    tr_nodes around = {0};
    TR_EACH (light, *tr_world_lights(world)) {
        if (tr_node_light(world, *light)->type != TR_POINT_LIGHT || !tr_view_shows(batch->view, world, *light))
            continue;
        tr_region uv = tr_region_from_box(tr_box_around(tr_node_world_position(world, *light), TR_ZERO));
        around.count = 0;
        tr_find_drawables(world, &uv, &around);
        TR_EACH (drawable, around)
            if (tr_is_sphere(world, *drawable) && tr_view_shows(batch->view, world, *drawable) &&
                tr_node_material(world, *drawable)->values.unlit != 0)
                add_glow(batch, *drawable, *light);
    }
    free(around.items);
}
