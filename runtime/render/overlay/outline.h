/* The edge that keeps letters readable on any background. */
#pragma once

#include "render/typesetter.h"

/* Lays an edge of that colour under and around whatever is on the canvas. */
void tr_outline_canvas(const tr_canvas *canvas, tr_color color);
