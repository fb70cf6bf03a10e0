/* The palette's tools for digging, and their preview: beads that lie where the ground would. */
#pragma once

#include "net/protocol/build.h"
#include "net/protocol/earthwork.h"

/* Only their names and their help are filled in. */
extern const tr_catalogue_entry TR_TERRAIN_BRUSHES[TR_DIG_TOOLS];

/* By one step; `direction` is 1 or -1. */
void tr_terrain_brush_resize(tr_dig *dig, int direction);
void tr_terrain_brush_change_height(tr_dig *dig, int direction);

/* Puts its near rim so far ahead of those feet. A flattening is to their height. */
void tr_terrain_brush_aim(tr_dig *dig, const tr_world *world, tr_vec3 feet, double heading, double reach);

/* Makes the preview show it, if `shown` is not its digest already. Returns that digest. */
uint64_t tr_terrain_brush_show(const tr_dig *dig, const tr_world *world, tr_world *preview, uint64_t shown);
