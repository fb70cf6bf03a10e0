/* Endless land, as a function of a seed and a place. */
#pragma once

/* What a released generator makes never changes, since stored worlds stand on it. */
enum { TR_NEWEST_GENERATOR = 1 };

typedef enum { TR_NATURAL_TERRAIN, TR_CLASSIC_TERRAIN } tr_terrain_style;

typedef struct {
    double seed, generator;
    int style;
    double relief;  /* about how far the peaks rise above y = 0, which the lowest eighth or so lies below */
    double breadth; /* about how far apart they are */
    double snow_line;
} tr_terrain;

double tr_terrain_height(const tr_terrain *terrain, double x, double z);

/* The same results as tr_terrain_height, but faster, for several places that share a z. `heights` may be `x`. */
void tr_terrain_heights(const tr_terrain *terrain, const double *x, double z, int count, double *heights);
