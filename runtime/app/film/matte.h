/* Pictures with no background, by triangulation matting (Smith and Blinn, 1996): the frame is drawn over black and over
 * white, and what differs is what shows through. So it holds for every way of drawing and blending, glows included. */
#pragma once

#include "app/movie.h"

/* As tr_movie_draw_at_size and tr_renderer_read together, but the fourth byte of a pixel is straight alpha. */
bool tr_draw_transparent(tr_movie *movie, double share, int width, int height, uint8_t *pixels, tr_error *err);

/* Gives the clear pixels next to an edge the edge's colour. Video keeps one colour for several pixels, so black there
 * would show as a dull fringe. */
void tr_bleed_edges(uint8_t *pixels, int width, int height);
