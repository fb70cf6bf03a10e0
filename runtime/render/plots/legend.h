/* The legend of axes: the names of their plots, and the keys to colours and to the sizes of dots. */
#pragma once

#include "render/plots/axes_canvas.h"

/* On the screen beside the axes, and clear of the obstacles if it can be. False if their plots call for none. */
bool tr_draw_legend(const tr_axes_canvas *canvas, tr_quad_run run, const tr_rectangle *obstacles, size_t obstacle_count,
                    tr_rectangle *area);
