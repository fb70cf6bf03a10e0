/* An OpenGL context that needs no display, through EGL. */
#pragma once

#include "base/error.h"

typedef struct tr_offscreen tr_offscreen;

/* Makes it current. NULL if there is no OpenGL 3.3 to be had. */
tr_offscreen *tr_offscreen_create(tr_error *err);

/* Makes it current again, where there may be others. Accepts NULL. */
void tr_offscreen_use(const tr_offscreen *offscreen);

void tr_offscreen_destroy(tr_offscreen *offscreen);
