/* Turns a panel's rectangles and texts into quads. */
#include "render/overlay/panel.h"

#include "render/overlay/quad_batch.h"
#include "render/screen/arranging.h"

#include <string.h>

void tr_panel_clear(tr_panel *panel, double width, double height)
{
    panel->width = width;
    panel->height = height;
    panel->marks.count = panel->texts.count = 0;
}

void tr_panel_free(tr_panel *panel)
{
    free(panel->marks.items);
    free(panel->texts.items);
}

void tr_panel_rounded_rectangle(tr_panel *panel, tr_area area, double corner, double turn, tr_color color)
{
    corner = tr_min(tr_max(corner, 1), tr_min(area.width, area.height) / 2);
    if (corner > 0 && color.a > 0)
        TR_PUSH(panel->marks, (tr_mark){area, corner, turn, {.color = color}});
}

static tr_styled_text styled_text_of(const char *text, size_t size, const tr_pen *pen)
{
    const char *font = pen->monospaced ? "Monospace" : pen->bold ? "Bold" : "";
    return (tr_styled_text){{text, size},
                            {font, strlen(font)},
                            pen->wrap > 0 ? tr_max(pen->wrap / pen->size, 1) : TR_LONGEST_LINE,
                            pen->centred ? 0.5 : 0,
                            pen->color};
}

tr_extent tr_panel_measure(const tr_panel *panel, const char *text, tr_pen pen)
{
    tr_styled_text styled = styled_text_of(text, strlen(text), &pen);
    tr_extent ems = tr_text_cache_measure(panel->text_cache, &styled);
    return (tr_extent){ems.width * pen.size, ems.height * pen.size};
}

tr_extent tr_panel_locate(const tr_panel *panel, const char *text, tr_pen pen, size_t offset)
{
    tr_styled_text styled = styled_text_of(text, strlen(text), &pen);
    tr_extent ems = tr_text_cache_locate(panel->text_cache, &styled, offset);
    return (tr_extent){ems.width * pen.size, ems.height * pen.size};
}

tr_extent tr_panel_write(tr_panel *panel, double x, double y, const char *text, tr_pen pen)
{
    tr_extent extent = tr_panel_measure(panel, text, pen);
    if (extent.width <= 0 || pen.color.a <= 0)
        return extent;
    TR_PUSH(panel->marks, (tr_mark){{round(x), round(y), extent.width, extent.height},
                                    .pen = pen,
                                    .start = panel->texts.count,
                                    .size = strlen(text)});
    tr_buffer_append(&panel->texts, text, strlen(text) + 1);
    return extent;
}

tr_screen_layout tr_panel_layout(const tr_panel *panel)
{
    if (panel->screen && panel->screen->layout.unit > 0)
        return panel->screen->layout;
    return (tr_screen_layout){{panel->width, panel->height},
                              .pixel_ratio = 1,
                              .scale = 1,
                              .picture = {0, 0, panel->width, panel->height},
                              .safe = {0, 0, panel->width, panel->height},
                              .unit = panel->height / TR_SCREEN_HEIGHT};
}

size_t tr_panel_caret_at(const tr_panel *panel, tr_node field, const char *text, double x)
{
    tr_screen_layout layout = tr_panel_layout(panel);
    const tr_screen_item *item = tr_screen_find(&layout, field);
    return item ? tr_field_caret_at(panel->text_cache, &layout, item, text, x) : strlen(text);
}

uint64_t tr_panel_digest(const tr_panel *panel)
{
    uint64_t digest = panel->texts.count ? tr_hash_bytes(panel->texts.items, panel->texts.count) : 0;
    TR_EACH (mark, panel->marks) {
        const tr_area *area = &mark->area;
        const tr_color *color = &mark->pen.color;
        double look[] = {area->x,  area->y,  area->width, area->height, mark->turn,
                         color->r, color->g, color->b,    color->a};
        digest = tr_hash_number(digest) ^ tr_hash_bytes(look, sizeof look);
    }
    return panel->screen ? digest ^ tr_screen_viewer_digest(&panel->screen->viewer) : digest;
}

static void add_rounded_rectangle(tr_overlay *overlay, const tr_mark *mark, tr_vec3 middle)
{
    double turn = tr_radians(mark->turn), x = mark->area.width / 2, y = mark->area.height / 2, corner = mark->corner;
    tr_affine frame = {{cos(turn), -sin(turn), 0}, {sin(turn), cos(turn), 0}, TR_ZERO, middle};
    tr_overlay_begin_run(overlay, (tr_quad_run){.shading = TR_ROUNDED_RECTANGLE_QUADS});
    /* The shader softens the pixel inside its edge, so the edge is put half a pixel further out. */
    x += 0.5, y += 0.5, corner += 0.5;
    tr_overlay_add_rectangle(overlay, &frame, tr_rectangle_about_origin(x, y), mark->pen.color,
                             tr_rectangle_about_origin(x / corner, y / corner), x / corner - 1, y / corner - 1);
}

static void add_words(const tr_panel *panel, double scale, tr_overlay *overlay, const tr_mark *mark, tr_vec3 middle)
{
    double em = mark->pen.size;
    tr_styled_text styled = styled_text_of(panel->texts.items + mark->start, mark->size, &mark->pen);
    tr_add_text_quad(overlay, (tr_quad_run){0}, &(tr_affine){{em, 0, 0}, {0, em, 0}, TR_ZERO, middle},
                     (tr_extent){mark->area.width / em, mark->area.height / em},
                     tr_text_cache_texture(panel->text_cache, &styled, em * scale, false), mark->pen.color.a);
}

void tr_panel_batch(const tr_panel *panel, double scale, tr_overlay *overlay)
{
    tr_overlay_clear(overlay);
    TR_EACH (mark, panel->marks) {
        const tr_area *area = &mark->area;
        tr_vec3 middle = {area->x + (area->width - panel->width) / 2, (panel->height - area->height) / 2 - area->y, 0};
        if (mark->size)
            add_words(panel, scale, overlay, mark, middle);
        else
            add_rounded_rectangle(overlay, mark, middle);
    }
    tr_overlay_finish(overlay);
}
