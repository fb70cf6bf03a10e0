/* Keeps labels apart. It remembers nothing between drawings; instead, a label slides or fades by degrees as another
 * comes near, so that a small move makes a small change. Lengths are in ems, right and up from the screen's middle. */
#pragma once

#include "scene/components/text_metrics.h"

typedef struct {
    double x, y; /* of its middle */
    tr_extent extent;
    double strength; /* from 0 to 1: how much room it has found */
} tr_label_box;

typedef struct {
    tr_extent screen;
    TR_ARRAY(tr_label_box) placed;
    float *density; /* how many labels are near each point of a grid */
    int columns, rows;
} tr_label_layout;

tr_label_layout tr_label_layout_create(tr_extent screen);
void tr_label_layout_free(tr_label_layout *layout);

/* First tell it of every label, by the middle of its lower edge. */
void tr_label_layout_expect(tr_label_layout *layout, double x, double y);

/* Whether a label there would not show whatever its size, which saves measuring most of a crowd. */
bool tr_label_layout_is_hopeless(const tr_label_layout *layout, double x, double y);

/* Each gives way to those placed before it. `strength` is 1, or less for one that is all but invisible anyway. */
tr_label_box tr_label_layout_place(tr_label_layout *layout, double x, double y, tr_extent extent, double strength);

/* How strongly to draw it. Two that show at all never overlap. */
double tr_label_opacity(const tr_label_box *box);
