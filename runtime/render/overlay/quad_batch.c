/* Gathers a frame's quads from each of their sources. */
#include "render/overlay/quad_batch.h"

#include "scene/components/line.h"
#include "scene/node.h"

tr_color tr_shown_color(const tr_world *world, tr_node node)
{
    tr_color color;
    tr_node_get_material_field(world, node, TR_DIFFUSE, &color);
    color.a *= tr_node_material(world, node)->values.opacity;
    return color;
}

tr_oriented_box tr_body_of(const tr_quad_batch *batch, tr_node node)
{
    const tr_line *line = tr_node_line(batch->world, node);
    if (line && line->points.count) {
        tr_vec3 point = tr_sub(tr_line_label_point(batch->world, node), batch->view->eye);
        return (tr_oriented_box){{point, point}, TR_IDENTITY};
    }
    tr_oriented_box body = tr_node_mesh(batch->world, node)
                               ? tr_drawable_box(batch->world, node)
                               : (tr_oriented_box){tr_node_bounds(batch->world, node), TR_IDENTITY};
    body.frame.origin = tr_sub(body.frame.origin, batch->view->eye);
    return body;
}

bool tr_is_sphere(const tr_world *world, tr_node node)
{
    const tr_mesh *mesh = tr_node_mesh(world, node);
    return mesh && mesh->unit_shape && mesh->primitive.shape == TR_SPHERE;
}

void tr_add_text_quad(tr_overlay *overlay, tr_quad_run run, const tr_affine *frame, tr_extent extent,
                      tr_text_texture text_texture, double opacity)
{
    run.shading = TR_PICTURE_QUADS;
    run.texture = text_texture.texture;
    tr_overlay_begin_run(overlay, run);
    double left = -extent.width / 2, top = extent.height / 2;
    tr_rectangle edges = {left + text_texture.left, top - text_texture.bottom, left + text_texture.right,
                          top - text_texture.top};
    tr_overlay_add_rectangle(overlay, frame, edges, (tr_color){1, 1, 1, opacity}, (tr_rectangle){0, 1, 1, 0}, 0, 0);
}

static void add_fade(const tr_quad_batch *batch)
{
    const tr_screen_layout *layout = batch->layout;
    tr_color fade = tr_world_get_settings(batch->world)->fade;
    if (fade.a <= 0)
        return;
    tr_overlay_begin_run(batch->on_screen, (tr_quad_run){.shading = TR_PLAIN_QUADS, .depth = TR_FADE_DEPTH});
    tr_overlay_add_rectangle(
        batch->on_screen, &TR_IDENTITY,
        tr_rectangle_about_origin(layout->size.width / layout->unit, layout->size.height / layout->unit), fade,
        (tr_rectangle){0}, 0, 0);
}

void tr_batch_all(const tr_quad_batch *batch)
{
    tr_overlay_clear(batch->in_world);
    tr_overlay_clear(batch->on_screen);
    tr_batch_glows(batch);
    tr_batch_trails(batch);
    tr_batch_particles(batch);
    tr_batch_labels(batch);
    tr_batch_world_signs(batch);
    tr_batch_screen_signs(batch);
    if (batch->preview) {
        tr_quad_batch previewed = *batch;
        previewed.world = batch->preview;
        tr_batch_world_signs(&previewed);
    }
    add_fade(batch);
    tr_overlay_finish(batch->in_world);
    tr_overlay_finish(batch->on_screen);
}
