/* Turns text into pictures for the renderer, which knows no font library. Lengths are in ems. */
#pragma once

#include "scene/components/text_metrics.h"

/* Its lines are TR_LINE_PITCH apart, in a box as wide as the widest of them. */
typedef struct {
    const char *text; /* printable, and never markup */
    const char *font; /* a family, a style, both or neither */
    double wrap;
    double align; /* the share of a line's spare room that goes on its left */
} tr_paragraph;

typedef struct {
    uint8_t *pixels; /* RGBA multiplied by alpha, from the top row down */
    int width, height;
    double em;     /* in pixels */
    double margin; /* from its top and left edges to the paragraph's box */
} tr_canvas;

typedef struct {
    /* Called when there is first a text to show. The others are given what it returns. */
    void *(*open)(void);
    void (*close)(void *fonts);
    /* The paragraph's box, which is the same at any size. */
    tr_extent (*measure)(void *fonts, const tr_paragraph *paragraph);
    /* Onto a clear canvas. Letters take the colour, whose alpha is ignored; emoji keep their own. */
    void (*draw)(void *fonts, const tr_paragraph *paragraph, tr_color color, const tr_canvas *canvas);
    /* From the top left of the paragraph's box to the top of a caret before that byte. */
    tr_extent (*locate)(void *fonts, const tr_paragraph *paragraph, size_t offset);
} tr_typesetter;
