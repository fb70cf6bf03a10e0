/* Pictures of a whole sky. A panorama has north in its middle, and the horizon halfway up. A cross has the faces of a
 * cube, seen from inside: west, north, east and south in a row, with up and down above and below north. In an upright
 * cross, south hangs below down, upside down. */
#pragma once

#include "asset/image.h"
#include "land/sky.h"

/* In the order of a cube map's files: right, left, top, bottom, front and back. */
typedef enum {
    TR_EAST_FACE,
    TR_WEST_FACE,
    TR_UP_FACE,
    TR_DOWN_FACE,
    TR_NORTH_FACE,
    TR_SOUTH_FACE,
    TR_FACE_COUNT
} tr_face;

enum { TR_MAX_FACE_SIDE = 2048 };

/* A new cross, whose faces are as large as the largest given, up to the limit. */
tr_image *tr_skybox_cross(tr_image *const faces[TR_FACE_COUNT]);

/* A new reference. Whatever has not the shape of a cross is a panorama already. */
tr_image *tr_skybox_panorama(tr_image *picture);

typedef struct {
    tr_vec3 colors[TR_SKY_COLOR_COUNT]; /* with no halo or direct light */
    tr_vec3 sunward;                    /* level, to where its horizon is brightest */
} tr_skybox_colors;

tr_skybox_colors tr_panorama_colors(const tr_image *panorama);
