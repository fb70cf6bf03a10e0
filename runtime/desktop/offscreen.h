/* An OpenGL context that needs no display, through EGL. */
#pragma once

#include "base/error.h"

typedef struct tr_offscreen tr_offscreen;

/* Makes it current. NULL if there is no OpenGL 3.3 to be had. */
tr_offscreen *tr_offscreen_create(tr_error *err);
void tr_offscreen_destroy(tr_offscreen *offscreen);
