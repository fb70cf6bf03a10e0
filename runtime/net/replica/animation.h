/* Motion that travels as data: trajectories and clips. */
#pragma once

#include "net/replica/state.h"

/* Each takes the body of a field, which replaces what the object had. */
void tr_animation_read_trajectories(tr_replica *replica, tr_replica_object *object, tr_reader in);
void tr_animation_read_clips(tr_replica *replica, tr_replica_object *object, tr_reader layers);

/* Starts the clips that have been read and not yet played. Does nothing until the object has its model. */
void tr_animation_play_clips(tr_replica *replica, tr_replica_object *object);

/* Sets the property at once, or gradually over this tick if it was also set in the tick before. */
void tr_animation_set(tr_replica *replica, tr_replica_object *object, const tr_property *property,
                      const tr_value *value);

/* Poses every animated object for the world's time. */
void tr_animation_advance(tr_replica *replica);
void tr_animation_release(tr_replica *replica, tr_replica_object *object);
