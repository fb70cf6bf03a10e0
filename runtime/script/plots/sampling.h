/* Turns functions into a plot's samples. Nothing here knows about Tcl or the world. */
#pragma once

#include "scene/plots/samples.h"

typedef struct {
    /* Not finite where it has no value. */
    tr_vec3 (*at)(const void *context, tr_vec3 argument);
    const void *context;
} tr_vector_function;

typedef struct {
    tr_vec3 from, to;    /* the corners of the domain; a curve's parameter is x */
    tr_interval view[3]; /* the ranges of the axes, each empty if it is `auto` */
    size_t side;         /* how many places along each side of the domain: at least 2 */
    size_t spare;        /* how many more evaluations it may spend on looking between them */
    bool is_adaptive;    /* whether a curve keeps the places that it finds there, or only its gaps */
    unsigned columns;
} tr_plot_sampling;

/* Each gives new, finished samples. Their extent leaves out the values that a pole runs off to. */

/* The function gives the point at a parameter. There are one or two, whose samples then match, for a morph. */
void tr_sample_curves(const tr_plot_sampling *sampling, const tr_vector_function *functions, int count,
                      tr_samples **results);

/* The function's z is the height at a place. */
tr_samples *tr_sample_surface(const tr_plot_sampling *sampling, tr_vector_function function);

/* At the middles of a grid's cells, in so many dimensions. */
tr_samples *tr_sample_field(const tr_plot_sampling *sampling, tr_vector_function function, int dimensions);

/* From the first to the ninth decile of the finite values; empty if there are none. It reorders them. */
tr_interval tr_interdecile_range(double *values, size_t count);

/* What to show of a function that runs off to infinity: Tukey's fences, set round its interdecile range. */
static inline tr_interval tr_fences_round(tr_interval deciles)
{
    double span = deciles.max - deciles.min;
    return (tr_interval){deciles.min - span, deciles.max + span};
}

/* Exact at both ends. */
static inline double tr_grid_place(double from, double to, size_t index, size_t count)
{
    return index + 1 == count ? to : from + (to - from) * (double)index / (double)(count - 1);
}
