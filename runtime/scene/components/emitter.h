/* Groups that give off particles. No particle is stored: each follows from these numbers, the world's clock,
 * and where the group was when it was born. */
#pragma once

#include "scene/world.h"

typedef enum { TR_NO_PARTICLES, TR_EXPLOSION, TR_SPARKS, TR_CONFETTI, TR_FIRE, TR_SMOKE, TR_FOUNTAIN } tr_preset;

/* Indexed by tr_preset, and ending with NULL. */
extern const char *const TR_PRESET_NAMES[];

/* No particle of any preset lives longer, in seconds. */
static const double TR_LONGEST_PARTICLE_LIFE = 4.5;

typedef struct {
    int preset;
    double amount, pattern, since;
} tr_emitter;

tr_emitter tr_node_emitter(const tr_world *world, tr_node node);
void tr_node_set_emitter(tr_world *world, tr_node node, const tr_emitter *emitter);

/* How long a burst lasts; INFINITY for a steady stream. */
double tr_preset_seconds(tr_preset preset);

/* Borrowed, in no particular order. Some may have no preset. */
const tr_nodes *tr_world_emitters(const tr_world *world);
bool tr_particles_are_moving(const tr_world *world);
