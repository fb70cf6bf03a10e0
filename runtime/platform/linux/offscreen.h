/* An OpenGL context that needs no display, through EGL. */
#pragma once

#include "base/error.h"

typedef struct tr_offscreen tr_offscreen;

/* Makes it current, on a GPU if one answers. NULL if there is no OpenGL 3.3 to be had. */
tr_offscreen *tr_offscreen_create(tr_error *err);

/* The name of the device that the current one draws with. */
const char *tr_offscreen_device(void);

/* Whether NVIDIA's own driver lists a card, and the user has not asked for software. */
bool tr_egl_offers_nvidia(void);

/* Makes it current again, where there may be others. Accepts NULL. */
void tr_offscreen_use(const tr_offscreen *offscreen);

void tr_offscreen_destroy(tr_offscreen *offscreen);
