/* A map of the people and builds around a walker, with the way that they look at its top. */
#pragma once

#include "net/visitor/visitor.h"
#include "ui/hud.h"

/* In metres, from its middle to its rim. */
#define TR_RADAR_RANGE 30.0

typedef struct {
    tr_node node;
    tr_vec3 position;
    bool is_own;
} tr_blip;

/* Zeroed is ready. */
typedef struct {
    TR_ARRAY(tr_blip) builds;
    double surveyed_at;
} tr_radar;

void tr_radar_free(tr_radar *radar);

/* Rightward and downward from the middle, in radii, for someone facing `heading`. It goes by the square root of the
 * distance, which spreads out those who are near. What is out of range is on the rim, and then this is false. */
bool tr_radar_place(tr_vec3 offset, double heading, double *x, double *y);

/* Fills a square. `now` is in real seconds. */
void tr_radar_draw(tr_radar *radar, tr_hud *hud, tr_area area, const tr_visitor *visitor, double heading, double now);
