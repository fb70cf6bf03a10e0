/* Cuts a text's quad where its wipe has got to. */
#include "render/overlay/text_wipe.h"

#include <string.h>

/* In ems: the width of the wipe's soft edge, and how far ink may reach past the text's box. */
static const double FEATHER = 0.8, OVERHANG = 0.15;

/* A first line that runs to the left starts further right than it ends. */
static bool runs_leftward(tr_text_cache *text_cache, const tr_styled_text *styled)
{
    enum { FIRST_BYTES = 8 };
    tr_styled_text start = *styled;
    char *text = tr_text_printable(styled->text);
    const char *line = text + strspn(text, "\n");
    size_t size = strcspn(line, "\n"), offset = size < FIRST_BYTES ? size : FIRST_BYTES;
    while ((line[offset] & 0xC0) == 0x80)
        offset++;
    start.text = (tr_text){line, offset};
    start.wrap = TR_LONGEST_LINE;
    bool is_leftward =
        tr_text_cache_locate(text_cache, &start, 0).width > tr_text_cache_measure(text_cache, &start).width / 2;
    free(text);
    return is_leftward;
}

tr_text_wipe tr_text_wipe_at(tr_text_cache *text_cache, const tr_styled_text *styled, double drawn)
{
    tr_extent extent = tr_text_cache_measure(text_cache, styled);
    double lines = tr_max(round(extent.height / TR_LINE_PITCH), 1), line = tr_min(floor(drawn * lines), lines - 1);
    double clear = (drawn * lines - line) * (extent.width + 2 * OVERHANG + FEATHER) - OVERHANG;
    bool is_leftward = runs_leftward(text_cache, styled);
    return (tr_text_wipe){
        line > 0 ? line * TR_LINE_PITCH : -INFINITY, line < lines - 1 ? (line + 1) * TR_LINE_PITCH : INFINITY,
        is_leftward ? extent.width - clear + FEATHER : clear - FEATHER, is_leftward ? extent.width - clear : clear};
}

void tr_add_wiped_text_quads(tr_overlay *overlay, tr_quad_run run, const tr_affine *frame, tr_extent extent,
                             tr_text_texture text_texture, double opacity, tr_text_wipe wipe)
{
    const tr_text_texture *t = &text_texture;
    const struct {
        double from, to, top, bottom;
        bool fades;
    } pieces[] = {{t->left, t->right, t->top, wipe.top, false},
                  {wipe.solid < wipe.clear ? t->left : t->right, wipe.solid, wipe.top, wipe.bottom, false},
                  {wipe.solid, wipe.clear, wipe.top, wipe.bottom, true}};
    run.shading = TR_PICTURE_QUADS;
    run.texture = t->texture;
    tr_overlay_begin_run(overlay, run);
    for (size_t i = 0; i < TR_COUNT(pieces); i++) {
        tr_overlay_vertex corners[4];
        for (int k = 0; k < 4; k++) {
            double x = tr_clamp(k & 1 ? pieces[i].to : pieces[i].from, t->left, t->right);
            double y = tr_clamp(k & 2 ? pieces[i].top : pieces[i].bottom, t->top, t->bottom);
            double shown = pieces[i].fades ? tr_clamp((x - wipe.clear) / (wipe.solid - wipe.clear), 0, 1) : 1;
            tr_vec3 place = tr_affine_point(frame, (tr_vec3){x - extent.width / 2, extent.height / 2 - y, 0});
            corners[k] = tr_overlay_vertex_at(place, (tr_color){1, 1, 1, opacity * shown});
            corners[k].uv[0] = (float)((x - t->left) / (t->right - t->left));
            corners[k].uv[1] = (float)((y - t->top) / (t->bottom - t->top));
        }
        tr_overlay_add_quad(overlay, corners);
    }
}
