/* Texts as textures, each at about the sharpness that it is seen at, and kept while they are in use. */
#pragma once

#include "render/gpu/gl.h"
#include "render/typesetter.h"

/* The text and the font may hold any bytes. For the numbers, see tr_paragraph. */
typedef struct {
    tr_text text, font;
    double wrap, align;
    tr_color color;
    double outline; /* its strength, from 0 to 1 */
} tr_inscription;

/* The texture's edges are in ems from the top left of the text's box, rightward and downward. */
typedef struct {
    GLuint texture;
    double left, top, right, bottom;
} tr_lettering;

/* Zero it and set `typesetter`. Without one, no text has any extent. */
typedef struct tr_letterer {
    const tr_typesetter *typesetter;
    void *fonts;
    tr_table table;
    TR_ARRAY(struct tr_lettering_entry *) all;
    TR_ARRAY(char) key;
    uint64_t drawing;
    size_t bytes, bytes_in_use; /* of all that it holds, and of what this drawing has asked for */
} tr_letterer;

/* Before each drawing: lets go of what the last did not use, once there is enough of that. */
void tr_letterer_begin(tr_letterer *letterer);

tr_extent tr_letterer_measure(tr_letterer *letterer, const tr_inscription *inscription);

/* For a printable text: from the top left of its box to the top of a caret before that byte. */
tr_extent tr_letterer_locate(tr_letterer *letterer, const tr_inscription *inscription, size_t offset);

/* For a text that has some extent, and whose em covers that many pixels where it is nearest. `slanted` is for one
 * that is not seen square on. Valid for this drawing. */
tr_lettering tr_letterer_draw(tr_letterer *letterer, const tr_inscription *inscription, double em_pixels, bool slanted);

void tr_letterer_free(tr_letterer *letterer);
