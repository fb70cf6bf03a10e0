/* The typesetter that uses Pango and Cairo. */
#include "platform/linux/pango.h"

#include "ui/platform.h"
#include <pango/pangocairo.h>
#include <string.h>

/* Every text is laid out at this one size and scaled when drawn, so that it breaks at the same places at any size. */
static const double EM = 64;

/* Below the top of a line, in ems. It centres Latin capitals in the line. */
static const double BASELINE = 1.0;

static const char USUAL_FAMILY[] = "Noto Sans,sans-serif";

static void *open_fonts(void)
{
    PangoFontMap *map = pango_cairo_font_map_new();
    PangoContext *context = pango_font_map_create_context(map);
    g_object_unref(map);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, FALSE);
    return context;
}

static void close_fonts(void *fonts)
{
    g_object_unref(fonts);
}

static PangoLayout *lay_out(PangoContext *context, const tr_paragraph *passage)
{
    PangoFontDescription *font = pango_font_description_from_string(passage->font);
    pango_font_description_unset_fields(font, PANGO_FONT_MASK_GRAVITY);
    if (!pango_font_description_get_family(font))
        pango_font_description_set_family_static(font, USUAL_FAMILY);
    pango_font_description_set_absolute_size(font, EM * PANGO_SCALE);
    PangoLayout *layout = pango_layout_new(context);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_width(layout, (int)(passage->wrap * EM * PANGO_SCALE));
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_text(layout, passage->text, -1);
    return layout;
}

static double width_of(PangoLayoutLine *line)
{
    PangoRectangle box;
    pango_layout_line_get_extents(line, NULL, &box);
    return box.width / (EM * PANGO_SCALE);
}

static tr_extent extent_of(PangoLayout *layout)
{
    tr_extent extent = {0, pango_layout_get_line_count(layout) * TR_LINE_PITCH};
    for (const GSList *line = pango_layout_get_lines_readonly(layout); line; line = line->next)
        extent.width = tr_max(extent.width, width_of(line->data));
    return extent;
}

static tr_extent measure(void *fonts, const tr_paragraph *passage)
{
    PangoLayout *layout = lay_out(fonts, passage);
    tr_extent extent = extent_of(layout);
    g_object_unref(layout);
    return extent;
}

/* Line by line, since Pango would space lines by their tallest font and swap left and right for Arabic. */
static void show_lines(cairo_t *cairo, PangoLayout *layout, double align, double margin)
{
    double width = extent_of(layout).width, baseline = margin + BASELINE;
    for (const GSList *line = pango_layout_get_lines_readonly(layout); line; line = line->next) {
        cairo_move_to(cairo, EM * (margin + align * (width - width_of(line->data))), EM * baseline);
        pango_cairo_show_layout_line(cairo, line->data);
        baseline += TR_LINE_PITCH;
    }
}

static void reorder_to_rgba(const tr_canvas *canvas)
{
    const uint8_t *end = canvas->pixels + (size_t)canvas->width * (size_t)canvas->height * 4;
    for (uint8_t *pixel = canvas->pixels; pixel < end; pixel += 4) {
        uint32_t argb;
        memcpy(&argb, pixel, sizeof argb);
        memcpy(pixel, (uint8_t[]){(uint8_t)(argb >> 16), (uint8_t)(argb >> 8), (uint8_t)argb, (uint8_t)(argb >> 24)},
               4);
    }
}

static void draw(void *fonts, const tr_paragraph *passage, tr_color color, const tr_canvas *canvas)
{
    cairo_surface_t *surface = cairo_image_surface_create_for_data(canvas->pixels, CAIRO_FORMAT_ARGB32, canvas->width,
                                                                   canvas->height, canvas->width * 4);
    cairo_t *cairo = cairo_create(surface);
    cairo_scale(cairo, canvas->em / EM, canvas->em / EM);
    cairo_set_source_rgb(cairo, color.r, color.g, color.b);
    PangoLayout *layout = lay_out(fonts, passage);
    show_lines(cairo, layout, passage->align, canvas->margin);
    g_object_unref(layout);
    cairo_destroy(cairo);
    cairo_surface_finish(surface);
    cairo_surface_destroy(surface);
    reorder_to_rgba(canvas);
}

static tr_extent locate(void *fonts, const tr_paragraph *passage, size_t offset)
{
    PangoLayout *layout = lay_out(fonts, passage);
    int number, x;
    pango_layout_index_to_line_x(layout, (int)offset, FALSE, &number, &x);
    double spare = extent_of(layout).width - width_of(pango_layout_get_line_readonly(layout, number));
    g_object_unref(layout);
    return (tr_extent){passage->align * spare + x / (EM * PANGO_SCALE), number * TR_LINE_PITCH};
}

const tr_typesetter *tr_pango_typesetter(void)
{
    static const tr_typesetter typesetter = {open_fonts, close_fonts, measure, draw, locate};
    return &typesetter;
}

void tr_find_character_breaks(const char *text, size_t size, bool *breaks)
{
    PangoLogAttr *places = tr_alloc(size + 1, sizeof *places);
    pango_get_log_attrs(text, (int)size, -1, pango_language_from_string("und"), places, (int)size + 1);
    memset(breaks, 0, size);
    const PangoLogAttr *place = places;
    for (const char *at = text; at < text + size; at = g_utf8_next_char(at))
        breaks[at - text] = place++->is_cursor_position;
    breaks[0] = breaks[size] = true;
    free(places);
}
