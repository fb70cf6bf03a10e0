/* One depth map in an atlas. It is kept between drawings, and drawn again only where its casters have changed. */
#pragma once

#include "render/gpu/state.h"
#include "render/mesh/draw_calls.h"

enum { TR_SHADOW_CELLS = 16 };

/* Zeroed holds nothing. */
typedef struct {
    uint64_t view_digest;
    uint64_t cells[TR_SHADOW_CELLS][TR_SHADOW_CELLS]; /* each sums the digests of the casters that may cover it */
} tr_shadow_map;

/* A light's view, from the origin of its casters' pass. */
typedef struct {
    float to_clip[16];
    float viewer[4];   /* see tr_batcher_draw */
    tr_pixel_box tile; /* in the atlas */
} tr_shadow_view;

/* True if it had to be made anew, and so has lost its maps. */
bool tr_shadow_atlas_prepare(tr_target *atlas, int width, int height);

/* Gathers the shapes that cast shadows. They are those in the list's `order`. */
void tr_casters_gather(tr_draw_list *casters, const tr_world *world, const tr_pass *pass);

/* Brings a map up to date, and leaves `casters` with only some of its `order`. */
void tr_shadow_map_update(tr_shadow_map *map, const tr_target *atlas, tr_draw_context *context,
                          const tr_shadow_view *view, tr_draw_list *casters);

/* For a map that cannot be kept, into an atlas that has been cleared. Its pass goes on, for further casters. */
void tr_shadow_map_draw(const tr_target *atlas, tr_draw_context *context, const tr_shadow_view *view,
                        tr_draw_list *casters);
