/* An unlit sphere around a point light is a sun or a bulb, and so has a glow. */
#include "render/sketch.h"

#include "scene/node.h"

/* In the sphere's radii. */
static const double REACH = 2.6;

static void add_glow(const tr_sketch *sketch, tr_node sphere, tr_node light)
{
    tr_oriented_box body = tr_body_of(sketch, sphere);
    tr_vec3 middle = body.frame.origin, lamp = tr_sub(tr_node_world_position(sketch->world, light), sketch->view->eye);
    double radius =
        body.box.max.x * tr_min(tr_length(body.frame.x), tr_min(tr_length(body.frame.y), tr_length(body.frame.z)));
    double distance = tr_length(middle);
    tr_axes axes;
    if (!(distance > radius && distance < TR_DRAWABLE) || tr_distance(lamp, middle) > radius / 2 ||
        !tr_axes_facing(middle, sketch->view->axes.up, sketch->view->axes.side, &axes))
        return;
    /* Square to the line of sight and through its outline, which is nearer than its middle. */
    double shrink = 1 - radius * radius / (distance * distance), outline = radius * sqrt(shrink);
    tr_affine frame = {tr_scale(axes.side, outline), tr_scale(axes.up, outline), TR_ZERO, tr_scale(middle, shrink)};
    tr_color color = tr_shown_color(sketch->world, sphere);
    color.a *= tr_min(tr_node_light(sketch->world, light)->intensity, 1);
    tr_rectangle edges = tr_rectangle_about_origin(REACH, REACH);
    tr_overlay_begin_stroke(sketch->in_world, tr_stroke_at(sketch, TR_GLOW_BRUSH, middle, sphere));
    tr_overlay_add_rectangle(sketch->in_world, &frame, edges, color, edges, REACH, 0);
}

void tr_sketch_glows(const tr_sketch *sketch)
{
    const tr_world *world = sketch->world;
    tr_nodes around = {0};
    TR_EACH (light, *tr_world_lights(world)) {
        if (tr_node_light(world, *light)->type != TR_POINT_LIGHT || !tr_node_shown(world, *light))
            continue;
        tr_region spot = tr_region_from_box(tr_box_around(tr_node_world_position(world, *light), TR_ZERO));
        around.count = 0;
        tr_find_pieces(world, &spot, &around);
        TR_EACH (piece, around)
            if (tr_is_sphere(world, *piece) && tr_node_material(world, *piece)->look.unlit != 0)
                add_glow(sketch, *piece, *light);
    }
    free(around.items);
}
