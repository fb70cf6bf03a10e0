/* Shows any moment of a film in a replica. It has no clock, and fetches nothing. */
#pragma once

#include "base/blob.h"
#include "net/replica/replica.h"
#include "replay/film/film_file.h"

typedef struct tr_film_player tr_film_player;

/* Lends a cooked asset, or gives NULL, and then objects show without it. */
typedef const tr_blob *tr_asset_finder(void *context, const char *hash);

/* The film must outlive it. */
tr_film_player *tr_film_player_create(const tr_film_file *film, tr_asset_finder *find, void *context);
void tr_film_player_destroy(tr_film_player *player);

/* The same one for as long as it lives. */
const tr_replica *tr_film_player_replica(const tr_film_player *player);

/* Moves the world to that many seconds into the film, forwards or back, and ends its frame. False if the film is
 * damaged on the way there. */
bool tr_film_player_show(tr_film_player *player, double time, tr_error *err);

/* False if the moment shown is seen through the world's camera. */
bool tr_film_player_view(const tr_film_player *player, tr_film_view *view);
