/* Damage tracking: finds the parts of the world's picture that differ from the last drawing's, so that only those
 * need be drawn again. It knows shapes, lines and quads, but not scenery. */
#pragma once

#include "render/mesh/draw_list.h"
#include "render/overlay/lines.h"
#include "render/overlay/overlay.h"

/* A shape, or a run of quads. */
typedef struct {
    uint64_t digest; /* of all that its pixels follow from */
    tr_box bounds;   /* relative to the eye */
    double margin;   /* how many pixels it may reach beyond those */
} tr_drawn_thing;

typedef TR_ARRAY(tr_drawn_thing) tr_drawn_things;

/* Zeroed knows of no earlier drawing. */
typedef struct {
    uint64_t view_digest, drawings;
    tr_drawn_things last, next; /* by digest */
    uint64_t frame_digest;      /* of the opaque shapes, if there are effects */
    bool is_frame_damaged;      /* in the last drawing */
} tr_damage;

typedef struct {
    tr_line_pass pass; /* the view, and the picture's size */
    uint64_t settings; /* a digest of whatever else every pixel follows from */
    uint64_t lighting; /* a digest of what lights the shapes */
    bool has_shadows;  /* so any shape may look different whenever another moves */
    const tr_draw_list *list;
    const tr_lines *lines;
    const tr_overlay *quads; /* finished */
    bool wants_one_box;
    uint64_t freed_textures; /* so far, since a new texture may take a freed one's name */
    bool has_effects;        /* so any opaque shape may look different whenever another changes */
} tr_damage_job;

enum { TR_MOST_DAMAGED_BOXES = 4 };

/* They may overlap. None is empty. */
typedef struct {
    tr_pixel_box boxes[TR_MOST_DAMAGED_BOXES];
    size_t count;
} tr_damaged_boxes;

/* Notes what is about to be drawn, and returns the boxes outside which it looks as the last drawing did. */
tr_damaged_boxes tr_damage_find(tr_damage *damage, const tr_damage_job *job);

/* Boxes that hold the quads, and the items from `first_item` on in the list's order. */
tr_damaged_boxes tr_blended_boxes(const tr_line_pass *pass, const tr_draw_list *list, size_t first_item,
                                  const tr_overlay *quads);

/* For a drawing that it is not told of: the next is then wholly damaged. */
void tr_damage_forget(tr_damage *damage);

void tr_damage_free(tr_damage *damage);
