/* Texts as textures, each at about the sharpness that it is seen at, and kept while they are in use. */
#pragma once

#include "render/gpu/gl.h"
#include "render/typesetter.h"

/* Of the edge round letters of that colour. */
tr_color tr_text_outline_color(tr_color ink, double strength);

/* The text and the font may hold any bytes. For the numbers, see tr_paragraph. */
typedef struct {
    tr_text text, font;
    double wrap, align;
    tr_color color;
    double outline; /* its strength, from 0 to 1 */
} tr_styled_text;

/* The texture's edges are in ems from the top left of the text's box, rightward and downward. */
typedef struct {
    GLuint texture;
    double left, top, right, bottom;
} tr_text_texture;

/* Zero it and set `typesetter`. Without one, no text has any extent. */
typedef struct tr_text_cache {
    const tr_typesetter *typesetter;
    void *fonts;
    tr_table table;
    TR_ARRAY(struct tr_text_cache_entry *) all;
    TR_ARRAY(char) key;
    uint64_t drawing;
    size_t bytes, bytes_in_use; /* of all that it holds, and of what this drawing has asked for */
} tr_text_cache;

/* Before each drawing: lets go of what the last did not use, once there is enough of that. */
void tr_text_cache_begin(tr_text_cache *text_cache);

tr_extent tr_text_cache_measure(tr_text_cache *text_cache, const tr_styled_text *styled);

/* For a printable text: from the top left of its box to the top of a caret before that byte. */
tr_extent tr_text_cache_locate(tr_text_cache *text_cache, const tr_styled_text *styled, size_t offset);

/* For a text that has some extent, and whose em covers that many pixels where it is nearest. `slanted` is for one
 * that is not seen square on. Valid for this drawing. */
tr_text_texture tr_text_cache_texture(tr_text_cache *text_cache, const tr_styled_text *styled, double em_pixels,
                                      bool slanted);

/* With one texel to a pixel, for a text whose em is that many pixels and whose box starts on a pixel's corner. */
tr_text_texture tr_text_cache_exact_texture(tr_text_cache *text_cache, const tr_styled_text *styled, int em_pixels);

/* Lettering that its owner draws, such as a formula. */
typedef struct {
    uint64_t digest; /* of all that `draw` goes by */
    int width, height;
    bool mipmapped;
    void (*draw)(const void *context, const tr_canvas *clear);
    const void *context;
} tr_drawn_texture;

/* Draws it only if the cache lacks it. Valid for this drawing. */
GLuint tr_text_cache_drawn_texture(tr_text_cache *text_cache, const tr_drawn_texture *drawn);

/* The most texels to each unit of that size that a new texture may have. */
double tr_text_cache_fitting_scale(const tr_text_cache *text_cache, tr_extent size);

void tr_text_cache_free(tr_text_cache *text_cache);
