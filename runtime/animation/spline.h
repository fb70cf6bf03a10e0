/* A smooth curve through points, measured by the distance along it. Shared by reference count. */
#pragma once

#include "base/vector.h"

#include <stddef.h>

enum { TR_MAX_SPLINE_POINTS = 100000 };

typedef struct tr_spline tr_spline;

/* With one reference; NULL unless two of the points differ. */
tr_spline *tr_spline_create(const tr_vec3 *points, size_t count, bool closed);
tr_spline *tr_spline_retain(tr_spline *spline);
void tr_spline_release(tr_spline *spline);

/* The points that would make it again. */
size_t tr_spline_knot_count(const tr_spline *spline);
tr_vec3 tr_spline_knot(const tr_spline *spline, size_t index);
bool tr_spline_is_closed(const tr_spline *spline);

double tr_spline_length(const tr_spline *spline);

/* At a share of its length. Past an end, a closed one goes round again and an open one straight on. */
tr_vec3 tr_spline_point(const tr_spline *spline, double share, tr_vec3 *direction);
