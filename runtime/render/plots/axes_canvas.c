#include "render/plots/axes_canvas.h"

#include "render/plots/axes_frame.h"
#include "render/plots/formula_quads.h"
#include "render/screen/arranging.h"
#include "scene/outdoors/outdoors.h"

#include <string.h>

static const tr_color LIGHT_INK = {0.9, 0.92, 0.95, 1}, DARK_INK = {0.12, 0.13, 0.16, 1};

/* Labels in the world shrink once the diagonal of their axes would be fewer ems than this. */
static const double LEAST_DIAGONAL = 11;

/* On a phone, labels on the screen grow by as much as their margins and the screen's can take. */
static const double MOST_GROWTH = 1.35;

/* Between a formula and the text after it, in ems. */
static const double SPACE = 0.4;

static void choose_ink(tr_axes_canvas *canvas)
{
    const tr_world *world = canvas->batch->world;
    const tr_material_values *material = &tr_node_material(world, canvas->node)->values;
    tr_color paper = tr_world_get_settings(world)->background;
    bool is_light = 0.2126 * paper.r + 0.7152 * paper.g + 0.0722 * paper.b > 0.5;
    /* Rounded as the picture's pixels are, so that a plate does not show against the bare background. */
    canvas->paper =
        (tr_color){round(paper.r * 255) / 255, round(paper.g * 255) / 255, round(paper.b * 255) / 255, paper.a};
    canvas->ink = tr_material_gives(material, TR_DIFFUSE) ? material->diffuse : is_light ? DARK_INK : LIGHT_INK;
    /* Scenery hides the background, and may be of any colour. */
    canvas->outline = !canvas->map.is_on_screen && tr_world_scenery(world)->count;
    canvas->opacity = canvas->ink.a * tr_sign_opacity(world, canvas->node);
}

static double label_size(const tr_axes_canvas *canvas)
{
    const tr_quad_batch *batch = canvas->batch;
    double size = tr_node_sign(batch->world, canvas->node)->size;
    double legible = tr_screen_text_size(batch->layout, size) / batch->layout->unit;
    if (canvas->map.is_on_screen) {
        tr_vec3 scale = tr_abs(tr_node_pose(batch->world, canvas->node)->scale);
        return tr_min(legible, MOST_GROWTH * size) * tr_min(scale.x, scale.y);
    }
    double distance = tr_distance(tr_affine_point(&canvas->box, (tr_vec3){0.5, 0.5, 0.5}), batch->view->eye);
    double diagonal = tr_length(tr_stretch_of(&canvas->box)) * tr_axes_magnification(canvas, distance);
    return tr_min(legible, diagonal / LEAST_DIAGONAL);
}

bool tr_axes_canvas_of(const tr_quad_batch *batch, tr_node axes, tr_axes_canvas *canvas)
{
    tr_affine frame;
    if (!tr_view_shows(batch->view, batch->world, axes) ||
        !tr_axes_drawing_frame(batch->world, batch->layout, axes, &frame))
        return false;
    *canvas = (tr_axes_canvas){batch, axes, tr_axes_map_of(batch->world, axes)};
    tr_affine unit_box = tr_axes_unit_box(&canvas->map);
    canvas->box = tr_affine_mul(&frame, &unit_box);
    choose_ink(canvas);
    canvas->em = label_size(canvas);
    tr_box bounds = tr_box_transformed((tr_box){TR_ZERO, TR_ONES}, &canvas->box);
    tr_vec3 middle = tr_sub(tr_box_centre(bounds), batch->view->eye);
    double reach = 2 * tr_length(tr_box_half(bounds));
    return canvas->opacity > 0 && canvas->em > 0 && tr_length(middle) + reach < TR_DRAWABLE &&
           (canvas->map.is_on_screen || tr_region_touches(batch->frustum, middle, tr_scale(TR_ONES, reach)));
}

double tr_axes_magnification(const tr_axes_canvas *canvas, double depth)
{
    const tr_quad_batch *batch = canvas->batch;
    double height = batch->layout->picture.height / batch->layout->unit;
    return canvas->map.is_on_screen ? 1 : tr_pixels_per_metre(batch, depth) / batch->world_rows * height;
}

bool tr_axes_project(const tr_axes_canvas *canvas, tr_vec3 fraction, tr_vec3 *place)
{
    *place = tr_affine_point(&canvas->box, fraction);
    if (canvas->map.is_on_screen)
        return true;
    const tr_view *view = canvas->batch->view;
    tr_vec3 point = tr_sub(*place, view->eye);
    double depth = tr_dot(point, view->axes.forward);
    *place = tr_add_scaled(tr_middle_of(canvas->batch->layout, canvas->batch->layout->picture),
                           (tr_vec3){-tr_dot(point, view->axes.side), tr_dot(point, view->axes.up), 0},
                           tr_axes_magnification(canvas, depth));
    place->z = depth;
    return depth > view->near;
}

tr_vec3 tr_axes_unproject(const tr_axes_canvas *canvas, tr_vec3 place)
{
    if (canvas->map.is_on_screen)
        return place;
    const tr_view *view = canvas->batch->view;
    tr_vec3 offset = tr_scale(tr_sub(place, tr_middle_of(canvas->batch->layout, canvas->batch->layout->picture)),
                              1 / tr_axes_magnification(canvas, place.z));
    tr_vec3 across = tr_add_scaled(tr_scale(view->axes.side, -offset.x), view->axes.up, offset.y);
    return tr_add(view->eye, tr_add_scaled(across, view->axes.forward, place.z));
}

void tr_axes_label_append(tr_axes_label *label, tr_text text, size_t most)
{
    static const char ellipsis[] = "…";
    enum { LONGEST_CHARACTER = 4 };
    size_t size = strlen(label->text), characters = 0, room = sizeof label->text - sizeof ellipsis;
    for (size_t i = 0; i < text.size && size < room; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if ((byte & 0xc0) != 0x80 && (characters++ == most || size + LONGEST_CHARACTER > room)) {
            memcpy(label->text + size, ellipsis, sizeof ellipsis);
            return;
        }
        label->text[size++] = (char)(byte < ' ' ? ' ' : byte);
    }
    label->text[size] = 0;
}

static tr_styled_text styled_text_of(const tr_axes_canvas *canvas, const tr_axes_label *label)
{
    return (tr_styled_text){
        {label->text, strlen(label->text)}, TR_NO_TEXT, TR_LONGEST_LINE, 0, canvas->ink, canvas->outline};
}

void tr_axes_label_measure(const tr_axes_canvas *canvas, tr_axes_label *label, double em)
{
    tr_styled_text styled = styled_text_of(canvas, label);
    double width = tr_text_cache_measure(canvas->batch->text_cache, &styled).width;
    tr_extent formula = label->formula ? tr_formula_morph_extent(label->formula, 1) : (tr_extent){0};
    label->em = em;
    label->size = (tr_extent){(formula.width + (formula.width > 0 && width > 0 ? SPACE : 0) + width) * em,
                              tr_max(formula.height, 1) * em};
}

void tr_axes_label_draw(const tr_axes_canvas *canvas, const tr_axes_label *label, const tr_quad_run *run)
{
    const tr_quad_batch *batch = canvas->batch;
    double em = label->em, opacity = label->opacity * canvas->opacity;
    tr_affine frame = {{em, 0, 0}, {0, em, 0}, TR_ZERO, {label->middle.x, label->middle.y, 0}};
    if (!run) {
        double metres = em / tr_axes_magnification(canvas, label->middle.z);
        frame = (tr_affine){tr_scale(batch->view->axes.side, -metres), tr_scale(batch->view->axes.up, metres), TR_ZERO,
                            tr_sub(tr_axes_unproject(canvas, label->middle), batch->view->eye)};
    }
    tr_overlay *overlay = run ? batch->on_screen : batch->in_world;
    tr_quad_run order = run ? *run : tr_quad_run_at(batch, 0, frame.origin, 0);
    tr_vec3 middle = frame.origin;
    if (label->formula) {
        double width = tr_formula_morph_extent(label->formula, 1).width;
        frame.origin = tr_add_scaled(middle, frame.x, (width - label->size.width / em) / 2);
        tr_add_formula_quads(batch, overlay, order, &frame,
                             &(tr_formula_look){label->formula, .blend = 1, .drawn = 1, .color = canvas->ink,
                                                .outline = canvas->outline},
                             opacity);
    }
    tr_styled_text styled = styled_text_of(canvas, label);
    tr_extent extent = tr_text_cache_measure(batch->text_cache, &styled);
    if (extent.width <= 0)
        return;
    frame.origin = tr_add_scaled(middle, frame.x, (label->size.width / em - extent.width) / 2);
    double pixels = em * batch->layout->unit * batch->layout->pixel_ratio;
    tr_add_text_quad(overlay, order, &frame, extent, tr_text_cache_texture(batch->text_cache, &styled, pixels, false),
                     opacity);
}

void tr_axes_draw_plate(const tr_axes_canvas *canvas, tr_quad_run run, tr_rectangle area, double corner, tr_color color)
{
    double across = (area.right - area.left) / 2 / corner, up = (area.top - area.bottom) / 2 / corner;
    color.a *= canvas->opacity;
    run.shading = TR_ROUNDED_RECTANGLE_QUADS;
    tr_overlay_begin_run(canvas->batch->on_screen, run);
    tr_overlay_add_rectangle(canvas->batch->on_screen, &TR_IDENTITY, area, color, tr_rectangle_about_origin(across, up),
                             across - 1, up - 1);
}

tr_rectangle tr_rectangle_of_area(const tr_screen_layout *layout, tr_area area)
{
    tr_vec3 low = tr_screen_point(layout, area.x, area.y + area.height);
    tr_vec3 high = tr_screen_point(layout, area.x + area.width, area.y);
    return (tr_rectangle){low.x, low.y, high.x, high.y};
}

tr_rectangle tr_axes_label_area(const tr_axes_label *label)
{
    double x = label->middle.x, y = label->middle.y, across = label->size.width / 2, up = label->size.height / 2;
    return (tr_rectangle){x - across, y - up, x + across, y + up};
}
