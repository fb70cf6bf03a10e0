/* Shows any moment of a reel in a replica. It has no clock, and fetches nothing. */
#pragma once

#include "base/blob.h"
#include "net/replica/replica.h"
#include "replay/film/film_file.h"

typedef struct tr_projector tr_projector;

/* Lends a cooked asset, or gives NULL, and then objects show without it. */
typedef const tr_blob *tr_asset_finder(void *context, const char *hash);

/* The reel must outlive it. */
tr_projector *tr_projector_create(const tr_reel *reel, tr_asset_finder *find, void *context);
void tr_projector_destroy(tr_projector *projector);

/* The same one for as long as it lives. */
const tr_replica *tr_projector_replica(const tr_projector *projector);

/* Moves the world to that many seconds into the reel, forwards or back, and ends its frame. False if the reel is
 * damaged on the way there. */
bool tr_projector_show(tr_projector *projector, double time, tr_error *err);

/* False if the moment shown is seen through the world's camera. */
bool tr_projector_view(const tr_projector *projector, tr_reel_view *view);
