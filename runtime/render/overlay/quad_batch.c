#include "render/overlay/quad_batch.h"

#include "scene/node.h"

tr_color tr_shown_color(const tr_world *world, tr_node node)
{
    tr_color color;
    tr_node_get_look(world, node, TR_DIFFUSE, &color);
    color.a *= tr_node_material(world, node)->look.opacity;
    return color;
}

tr_oriented_box tr_body_of(const tr_quad_batch *sketch, tr_node node)
{
    tr_oriented_box body = tr_node_mesh(sketch->world, node)
                               ? tr_drawable_box(sketch->world, node)
                               : (tr_oriented_box){tr_node_bounds(sketch->world, node), TR_IDENTITY};
    body.frame.origin = tr_sub(body.frame.origin, sketch->view->eye);
    return body;
}

bool tr_is_sphere(const tr_world *world, tr_node node)
{
    const tr_mesh *mesh = tr_node_mesh(world, node);
    return mesh && mesh->unit_shape && mesh->primitive.shape == TR_SPHERE;
}

void tr_add_lettering(tr_overlay *overlay, tr_stroke stroke, const tr_affine *frame, tr_extent extent,
                      tr_lettering lettering, double opacity)
{
    stroke.brush = TR_PICTURE_BRUSH;
    stroke.texture = lettering.texture;
    tr_overlay_begin_stroke(overlay, stroke);
    double left = -extent.width / 2, top = extent.height / 2;
    tr_rectangle edges = {left + lettering.left, top - lettering.bottom, left + lettering.right, top - lettering.top};
    tr_overlay_add_rectangle(overlay, frame, edges, (tr_color){1, 1, 1, opacity}, (tr_rectangle){0, 1, 1, 0}, 0, 0);
}

static void sketch_fade(const tr_quad_batch *sketch)
{
    tr_color fade = tr_world_get_settings(sketch->world)->fade;
    if (fade.a <= 0)
        return;
    tr_overlay_begin_stroke(sketch->on_screen, (tr_stroke){.brush = TR_PLAIN_BRUSH, .depth = TR_FADE_DEPTH});
    tr_overlay_add_rectangle(sketch->on_screen, &TR_IDENTITY,
                             tr_rectangle_about_origin(sketch->screen.width, sketch->screen.height), fade,
                             (tr_rectangle){0}, 0, 0);
}

void tr_batch_all(const tr_quad_batch *sketch)
{
    tr_letterer_begin(sketch->letterer);
    tr_overlay_clear(sketch->in_world);
    tr_overlay_clear(sketch->on_screen);
    tr_batch_glows(sketch);
    tr_batch_trails(sketch);
    tr_batch_particles(sketch);
    tr_batch_labels(sketch);
    tr_batch_signs(sketch);
    if (sketch->preview) {
        tr_quad_batch previewed = *sketch;
        previewed.world = sketch->preview;
        tr_batch_signs(&previewed);
    }
    sketch_fade(sketch);
    tr_overlay_finish(sketch->in_world);
    tr_overlay_finish(sketch->on_screen);
}
