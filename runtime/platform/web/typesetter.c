/* The bridge to page/typesetter.js, which sets text. */
#include "platform/web/typesetter.h"

#include <emscripten.h>

/* The work is done by page/typesetter.js, which the viewer imports as `typesetting`. */
// clang-format off
EM_JS(void, take_passage, (const char *text, const char *font, double wrap, double align, double pitch), {
    Module.typesetter = Module.typesetter || new typesetting.Typesetter();
    Module.typesetter.layOut(UTF8ToString(text), UTF8ToString(font), wrap, align, pitch);
})

EM_JS(void, measure_passage, (tr_extent *extent), {
    HEAPF64.set(Module.typesetter.measure(), extent / 8);
})

EM_JS(void, locate_in_passage, (const char *text, size_t offset, tr_extent *place), {
    HEAPF64.set(Module.typesetter.locate(UTF8ToString(text, offset).length), place / 8);
})

EM_JS(void, draw_passage, (const uint8_t *ink, uint8_t *pixels, int width, int height, double em, double margin), {
    HEAPU8.set(Module.typesetter.draw(HEAPU8.subarray(ink, ink + 3), width, height, em, margin), pixels);
})
// clang-format on

static void lay_out(const tr_paragraph *passage)
{
    take_passage(passage->text, passage->font, passage->wrap, passage->align, TR_LINE_PITCH);
}

/* The browser keeps the fonts. */
static void *open_fonts(void)
{
    return NULL;
}

static void close_fonts(void *fonts)
{
}

static tr_extent measure(void *fonts, const tr_paragraph *passage)
{
    tr_extent extent = {0};
    lay_out(passage);
    measure_passage(&extent);
    return extent;
}

static void multiply_by_alpha(const tr_canvas *canvas)
{
    const uint8_t *end = canvas->pixels + (size_t)canvas->width * (size_t)canvas->height * 4;
    for (uint8_t *pixel = canvas->pixels; pixel < end; pixel += 4)
        for (int i = 0; i < 3; i++)
            pixel[i] = (uint8_t)((pixel[i] * pixel[3] + 127) / 255);
}

static void draw(void *fonts, const tr_paragraph *passage, tr_color color, const tr_canvas *canvas)
{
    uint8_t ink[4];
    tr_color_to_bytes(color, ink);
    lay_out(passage);
    draw_passage(ink, canvas->pixels, canvas->width, canvas->height, canvas->em, canvas->margin);
    multiply_by_alpha(canvas);
}

static tr_extent locate(void *fonts, const tr_paragraph *passage, size_t offset)
{
    tr_extent place = {0};
    lay_out(passage);
    locate_in_passage(passage->text, offset, &place);
    return place;
}

const tr_typesetter *tr_browser_typesetter(void)
{
    static const tr_typesetter typesetter = {open_fonts, close_fonts, measure, draw, locate};
    return &typesetter;
}
