/* Shapes a line of text with Pango, and takes its path from cairo. */
#include "load/text_path.h"

#include "base/text.h"

#include <math.h>
#include <pango/pangocairo.h>

/* Noto's letters are larger than TeX's at one size. This gives them the same height. */
enum { SIZE = 880 };

struct tr_text_shaper {
    PangoContext *context;
};

tr_text_shaper *tr_text_shaper_create(void)
{
    tr_text_shaper *shaper = TR_NEW(tr_text_shaper);
    PangoFontMap *map = pango_cairo_font_map_new();
    shaper->context = pango_font_map_create_context(map);
    g_object_unref(map);
    return shaper;
}

void tr_text_shaper_free(tr_text_shaper *shaper)
{
    if (shaper)
        g_object_unref(shaper->context);
    free(shaper);
}

/* Emoji are pictures, with no outline. */
static bool has_outlines(const PangoLayoutLine *line)
{
    for (const GSList *each = line->runs; each; each = each->next) {
        const PangoGlyphString *glyphs = ((const PangoGlyphItem *)each->data)->glyphs;
        for (int i = 0; i < glyphs->num_glyphs; i++)
            if (glyphs->glyphs[i].glyph & PANGO_GLYPH_UNKNOWN_FLAG || glyphs->glyphs[i].attr.is_color)
                return false;
    }
    return true;
}

static void print_path(tr_buffer *out, PangoLayoutLine *line)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1);
    cairo_t *cairo = cairo_create(surface);
    pango_cairo_layout_line_path(cairo, line);
    cairo_path_t *path = cairo_copy_path(cairo);
    for (const cairo_path_data_t *at = path->data; at && at < path->data + path->num_data; at += at->header.length) {
        tr_buffer_print(out, "%c", "MLCZ"[at->header.type]);
        for (int i = 1; i < at->header.length; i++)
            tr_buffer_print(out, "%ld %ld ", lround(at[i].point.x), lround(-at[i].point.y));
    }
    cairo_path_destroy(path);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
}

char *tr_text_path(tr_text_shaper *shaper, const char *text, bool is_bold, bool is_italic)
{
    PangoFontDescription *font = pango_font_description_from_string("Noto Serif,serif");
    pango_font_description_set_absolute_size(font, SIZE * PANGO_SCALE);
    pango_font_description_set_weight(font, is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_font_description_set_style(font, is_italic ? PANGO_STYLE_ITALIC : PANGO_STYLE_NORMAL);
    PangoLayout *layout = pango_layout_new(shaper->context);
    pango_layout_set_font_description(layout, font);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_text(layout, text, -1);
    PangoLayoutLine *line = pango_layout_get_line_readonly(layout, 0);
    tr_buffer out = {0};
    if (has_outlines(line)) {
        PangoRectangle extent;
        pango_layout_line_get_pixel_extents(line, NULL, &extent);
        tr_buffer_print(&out, "%d ", extent.width);
        print_path(&out, line);
    }
    g_object_unref(layout);
    pango_font_description_free(font);
    return out.items;
}
