/* The render passes that draw a gathered and lit world into its place in the picture. */
#pragma once

#include "render/damage.h"
#include "render/effects/effects.h"
#include "render/outdoors/scenery.h"
#include "render/plots/plots.h"

/* Zeroed is ready. */
typedef struct {
    tr_target frame, resolved_frame; /* linear light: multisampled, and as textures */
    tr_target opaque_copy;           /* of the frame, for transmission */
    tr_target display;               /* sRGB, for a world that is antialiased, stretched, shifted or kept */
    tr_target resolved_display;      /* and then this, if it is antialiased and either kept or shifted */
    tr_effects effects;
    double sharp_text_reach; /* for all the samples of a picture */
    tr_damage damage;
    tr_draw_list preview;
} tr_passes;

typedef struct {
    tr_scenery_job *job; /* its counts are added to */
    tr_scenery_states *scenery;
    const tr_draw_list *list;
    tr_lines *lines;
    const tr_overlay *quads;
    const tr_plot_cache *plots;
    tr_line_pass line_pass;
    tr_color background;
    uint64_t lighting_digest;
    const tr_target *picture;
    tr_pixel_box place;
} tr_world_drawing;

bool tr_passes_draw(tr_passes *passes, const tr_world_drawing *drawing, tr_error *err);
void tr_passes_free(tr_passes *passes);
