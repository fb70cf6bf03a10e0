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

void tr_add_polyline(const tr_quad_batch *batch, const tr_polyline *line)
{
    tr_lines_add(batch->lines, line);
}

void tr_add_screen_polyline(const tr_quad_batch *batch, tr_quad_run run, const tr_polyline *line)
{
    const tr_screen_layout *layout = batch->layout;
    double pixels = layout->unit * layout->pixel_ratio;
    int width = (int)ceil(layout->size.width * layout->pixel_ratio);
    int height = (int)ceil(layout->size.height * layout->pixel_ratio);
    tr_stroker stroker = {{{pixels, 0, 0}, {0, pixels, 0}, TR_ZERO, pixels, -1, 1, width, height, true},
                          tr_screen_point(layout, layout->size.width / 2, layout->size.height / 2),
                          pixels};
    tr_stroke(&stroker, line);
    TR_EACH (corner, stroker.corners) {
        tr_vec3 offset = {corner->position[0] - width / 2.0, corner->position[1] - height / 2.0, 0};
        tr_to_floats(tr_add_scaled(stroker.eye, offset, 1 / pixels), corner->position);
    }
    run.shading = TR_ROUNDED_RECTANGLE_QUADS;
    if (stroker.corners.count)
        tr_overlay_begin_run(batch->on_screen, run);
    for (size_t i = 0; i < stroker.corners.count; i += 4)
        tr_overlay_add_quad(batch->on_screen, &stroker.corners.items[i]);
    tr_stroker_free(&stroker);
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
    tr_lines_begin(batch->lines);
    tr_batch_glows(batch);
    tr_batch_trails(batch);
    tr_batch_particles(batch);
    tr_batch_labels(batch);
    tr_batch_world_signs(batch);
    tr_batch_screen_signs(batch);
    tr_batch_axes(batch);
    tr_batch_plots(batch);
    if (batch->preview) {
        tr_quad_batch previewed = *batch;
        previewed.world = batch->preview;
        tr_batch_world_signs(&previewed);
    }
    add_fade(batch);
    tr_overlay_finish(batch->in_world);
    tr_overlay_finish(batch->on_screen);
}
