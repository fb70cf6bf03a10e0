/* The lifetime of typeset outlines. */
#include "asset/outline.h"

tr_outline *tr_outline_create(void)
{
    tr_outline *outline = TR_NEW(tr_outline);
    outline->references = 1;
    return outline;
}

tr_outline *tr_outline_retain(tr_outline *outline)
{
    if (outline)
        outline->references++;
    return outline;
}

void tr_outline_release(tr_outline *outline)
{
    if (!outline || --outline->references)
        return;
    TR_EACH (glyph, outline->glyphs) {
        free(glyph->points.items);
        free(glyph->contour_ends.items);
    }
    free(outline->glyphs.items);
    free(outline->placements.items);
    free(outline);
}
