/* Makes the quads that controls are painted with. */
#include "render/screen/painter.h"

#include "render/overlay/text_wipe.h"
#include "render/plots/formula_quads.h"

static tr_extent pixel_ratios(const tr_screen_job *job)
{
    return (tr_extent){job->width / job->layout->size.width, job->height / job->layout->size.height};
}

tr_area tr_screen_pixels_of(const tr_screen_job *job, tr_area area)
{
    tr_extent ratio = pixel_ratios(job);
    double x = round(area.x * ratio.width), y = round(area.y * ratio.height);
    return (tr_area){x, y, round((area.x + area.width) * ratio.width) - x,
                     round((area.y + area.height) * ratio.height) - y};
}

double tr_hairline(const tr_painter *painter, double scale)
{
    double ratio = painter->job->layout->pixel_ratio;
    return tr_max(floor(scale * ratio + 0.25), 1) / ratio;
}

/* What fills a quad. A texture's name cannot stand for its pixels, since a freed name is used again. */
typedef struct {
    tr_quad_run run;
    uint64_t texture_digest;
} fill;

static void add_quad(tr_painter *painter, fill with, const tr_affine *frame, tr_rectangle edges, tr_color color,
                     tr_rectangle uvs, tr_extent corner)
{
    tr_overlay *overlay = painter->overlay;
    size_t first = overlay->vertices.count;
    tr_overlay_begin_run(overlay, with.run);
    tr_overlay_add_rectangle(overlay, frame, edges, color, uvs, corner.width, corner.height);
    const tr_overlay_vertex *vertices = overlay->vertices.items + first;
    size_t count = overlay->vertices.count - first;
    tr_painted_quad quad = {tr_hash_more(with.texture_digest + with.run.shading, vertices, count * sizeof *vertices)};
    for (size_t i = 0; i < count; i++)
        quad.bounds =
            tr_area_join(quad.bounds, tr_area_grown((tr_area){vertices[i].position[0], vertices[i].position[1]}, 1));
    TR_PUSH(painter->quads, quad);
}

/* `area` is in the picture's pixels, and `uvs` has the values at its edges, with `bottom` for its top. */
static void add_clipped(tr_painter *painter, fill with, tr_area area, tr_color color, tr_rectangle uvs,
                        tr_extent corner)
{
    tr_area seen = tr_area_common(area, tr_screen_pixels_of(painter->job, painter->clip));
    if (seen.width <= 0 || color.a <= 0)
        return;
    double across = (uvs.right - uvs.left) / area.width, down = (uvs.top - uvs.bottom) / area.height;
    double left = uvs.left + (seen.x - area.x) * across, top = uvs.bottom + (seen.y - area.y) * down;
    add_quad(painter, with, &TR_IDENTITY, (tr_rectangle){seen.x, seen.y, seen.x + seen.width, seen.y + seen.height},
             color, (tr_rectangle){left, top, left + seen.width * across, top + seen.height * down}, corner);
}

void tr_paint_box(tr_painter *painter, tr_area area, double corner, tr_color color)
{
    tr_area pixels = tr_screen_pixels_of(painter->job, area);
    /* Rounding must not make a circle oval. */
    if (area.width == area.height)
        pixels.width = pixels.height;
    if (pixels.width <= 0 || pixels.height <= 0)
        return;
    if (corner <= 0) {
        add_clipped(painter, (fill){{TR_PLAIN_QUADS}}, pixels, color, (tr_rectangle){0}, (tr_extent){0});
        return;
    }
    /* The shader softens the pixel inside its edge, so the edge is put half a pixel further out. */
    pixels = tr_area_grown(pixels, 0.5);
    double radius = tr_min(corner * painter->job->layout->pixel_ratio + 0.5, tr_min(pixels.width, pixels.height) / 2);
    double x = pixels.width / 2 / radius, y = pixels.height / 2 / radius;
    add_clipped(painter, (fill){{TR_ROUNDED_RECTANGLE_QUADS}}, pixels, color, tr_rectangle_about_origin(x, y),
                (tr_extent){x - 1, y - 1});
}

void tr_paint_stroke(tr_painter *painter, tr_vec3 from, tr_vec3 to, double thickness, tr_color color)
{
    if (!tr_area_holds(painter->clip, from.x, from.y) || !tr_area_holds(painter->clip, to.x, to.y))
        return;
    double ratio = painter->job->layout->pixel_ratio, radius = thickness * ratio / 2 + 0.5;
    double reach = tr_distance(from, to) * ratio / 2 + radius;
    tr_vec3 along = tr_sub(to, from);
    tr_normalize(&along);
    tr_affine frame = {along, {-along.y, along.x, 0}, TR_ZERO, tr_scale(tr_add(from, to), ratio / 2)};
    add_quad(painter, (fill){{TR_ROUNDED_RECTANGLE_QUADS}}, &frame, tr_rectangle_about_origin(reach, radius), color,
             tr_rectangle_about_origin(reach / radius, 1), (tr_extent){reach / radius - 1, 0});
}

void tr_paint_text(tr_painter *painter, const tr_styled_text *styled, double em, double x, double y)
{
    const tr_screen_job *job = painter->job;
    tr_extent ems = tr_text_cache_measure(job->text_cache, styled);
    if (tr_area_common((tr_area){x, y, ems.width * em, ems.height * em}, painter->clip).width <= 0)
        return;
    double pixels = tr_max(round(em * job->layout->pixel_ratio), 1);
    tr_text_texture texture = tr_text_cache_exact_texture(job->text_cache, styled, (int)pixels);
    tr_area corner = tr_screen_pixels_of(job, (tr_area){x, y});
    tr_area area = {corner.x + texture.left * pixels, corner.y + texture.top * pixels,
                    (texture.right - texture.left) * pixels, (texture.bottom - texture.top) * pixels};
    const double style[] = {styled->color.r, styled->color.g, styled->color.b, styled->align, styled->wrap};
    uint64_t digest = tr_hash_more(tr_hash_bytes(style, sizeof style), styled->text.bytes, styled->text.size);
    digest = tr_hash_more(digest, styled->font.bytes, styled->font.size);
    add_clipped(painter, (fill){{TR_PICTURE_QUADS, texture.texture}, digest}, area,
                (tr_color){1, 1, 1, styled->color.a}, (tr_rectangle){0, 0, 1, 1}, (tr_extent){0});
}

static void paint_wiped_text(tr_painter *painter, const tr_styled_text *styled, double em, double x, double y,
                             double drawn)
{
    tr_text_wipe wipe = tr_text_wipe_at(painter->job->text_cache, styled, drawn);
    tr_area all = painter->clip;
    double top = tr_max(y + wipe.top * em, all.y), bottom = tr_min(y + wipe.bottom * em, all.y + all.height);
    double edge = x + (wipe.solid + wipe.clear) / 2 * em;
    const tr_area shown[] = {{all.x, all.y, all.width, top - all.y},
                             {wipe.solid < wipe.clear ? edge - all.width : edge, top, all.width, bottom - top}};
    for (size_t i = 0; i < TR_COUNT(shown); i++) {
        painter->clip = tr_area_common(shown[i], all);
        tr_paint_text(painter, styled, em, x, y);
    }
    painter->clip = all;
}

void tr_paint_drawn_words(tr_painter *painter, tr_text text, tr_control_font font, tr_area area, tr_color color,
                          double drawn)
{
    if (!text.size || tr_area_common(area, painter->clip).width <= 0)
        return;
    int lines = (int)tr_max(floor(area.height / (font.size * TR_LINE_PITCH) + 0.01), 1);
    tr_fitted_text fitted = tr_fit_text(painter->job->text_cache, text, font, area.width, lines);
    fitted.styled.color = color;
    double x = area.x + font.align * (area.width - fitted.size.width),
           y = area.y + (area.height - fitted.size.height) / 2;
    if (drawn == 1)
        tr_paint_text(painter, &fitted.styled, font.size, x, y);
    else
        paint_wiped_text(painter, &fitted.styled, font.size, x, y, drawn);
    free(fitted.text);
}

void tr_paint_words(tr_painter *painter, tr_text text, tr_control_font font, tr_area area, tr_color color)
{
    tr_paint_drawn_words(painter, text, font, area, color, 1);
}

void tr_paint_formula(tr_painter *painter, tr_node formula, tr_area area, tr_color color)
{
    const tr_screen_job *job = painter->job;
    if (area.width <= 0)
        return;
    tr_formula_look look = tr_formula_look_of(job->world, formula, color);
    look.outline = 0;
    double ratio = job->layout->pixel_ratio,
           em = area.width / tr_formula_morph_extent(look.morph, look.blend).width * ratio;
    tr_vec3 middle = {(area.x + area.width / 2) * ratio, (area.y + area.height / 2) * ratio, 0};
    tr_formula_texture exact =
        tr_formula_exact_texture(job->text_cache, &look, &(tr_affine){{em, 0, 0}, {0, -em, 0}, TR_ZERO, middle},
                                 tr_screen_pixels_of(job, painter->clip));
    add_clipped(painter, (fill){{TR_PICTURE_QUADS, exact.texture}, exact.digest}, exact.area,
                (tr_color){1, 1, 1, color.a}, (tr_rectangle){0, 0, 1, 1}, (tr_extent){0});
}

void tr_paint_picture(tr_painter *painter, tr_image *image, tr_area area, tr_color color)
{
    tr_quad_run run = {image ? TR_PICTURE_QUADS : TR_PLAIN_QUADS,
                       image ? tr_picture_texture(painter->textures, image) : 0};
    /* A new image may be at a freed one's address. */
    uint64_t digest = tr_hash_number((uintptr_t)image) ^ painter->textures->freed;
    add_clipped(painter, (fill){run, digest}, tr_screen_pixels_of(painter->job, area), color,
                (tr_rectangle){0, 0, 1, 1}, (tr_extent){0});
}
