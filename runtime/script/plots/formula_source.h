/* A plot's -formula, compiled, and how to sample it on the plot's axes. */
#pragma once

#include "scene/plots/axes.h"
#include "script/plots/formula.h"
#include "script/plots/sampling.h"

enum {
    TR_MAX_SURFACE_SIDE = 500,
    TR_MAX_FIELD_ARROWS = 10000,
    /* Without --trust: a hosted formula's operators and operands, times the places at which they are worked out. */
    TR_MAX_HOSTED_FORMULA_WORK = 2000000,
    TR_MOST_MIXED_SOURCES = 8,
};

/* In the order in which they are sampled, since each may cover an `auto` range that those before it have set. */
typedef enum { TR_CURVE_SOURCE, TR_FUNCTION_SOURCE, TR_FIELD_SOURCE, TR_SOURCE_KIND_COUNT } tr_source_kind;

/* Shared by reference count, between clones and the ends of morphs. */
typedef struct {
    tr_source_kind kind;
    int dimensions; /* of the axes that it was compiled for */
    char *text;
    tr_plot_formula *formulas[3];
    int count;
    uint32_t references;
} tr_formula_source;

/* `earlier` is as for tr_plot_formula_compile, and may be NULL. NULL on failure. */
tr_formula_source *tr_formula_source_compile(tr_script *script, tr_source_kind kind, int dimensions, const char *text,
                                             const tr_formula_source *earlier, tr_error *err);
void tr_formula_source_release(tr_formula_source *source);

/* A weighted sum of sources, which is what a morph has got to when another takes over. It holds a reference to each. */
typedef struct {
    tr_formula_source *sources[TR_MOST_MIXED_SOURCES];
    double weights[TR_MOST_MIXED_SOURCES];
    int count;
} tr_source_mix;

/* When it is full, the lightest gives way. */
void tr_source_mix_add(tr_source_mix *mix, tr_formula_source *source, double weight);
void tr_source_mix_clear(tr_source_mix *mix);

/* Reads the script's variables, for the sampling that follows. Gives a digest of their values. */
uint64_t tr_source_mix_read_variables(const tr_source_mix *mix);

/* All that samples depend on besides formulas and variables. It has no padding, so that it can be hashed. */
typedef struct {
    tr_vec3 from, to;
    tr_interval view[3];
    double side; /* the plot's -samples */
} tr_plot_domain;

tr_plot_domain tr_plot_domain_of(const tr_formula_source *source, const tr_axes_settings *axes, const tr_axes_map *map,
                                 double side, const double parameter_range[2]);

/* New samples for one mix, or matching samples for two. It fails, giving none, only for a limit. */
bool tr_sample_sources(const tr_script *script, const tr_plot_domain *domain, const tr_source_mix *mixes, int count,
                       tr_samples **results, tr_error *err);

/* As tr_plot_formula_check, for each of its formulas. */
bool tr_formula_source_check(const tr_formula_source *source, tr_error *err);
