/* The legend of axes: the names of their plots, and the keys to colours and to the sizes of dots. */
#pragma once

#include "render/plots/axes_layout.h"

/* On the screen, above the axes or beside them, if their plots call for one. Labels that it must cover make way. */
void tr_draw_legend(const tr_axes_canvas *canvas, tr_quad_run run, tr_axes_layout *layout);
