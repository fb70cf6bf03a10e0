/* An exported film's file: a movie kept as the messages that a host would send of it. docs/export.md describes the
 * file. */
#pragma once

#include "base/error.h"
#include "net/protocol/state.h"

#define TR_FILM_MAGIC "troupe-reel\n"

enum { TR_FILM_VERSION = 1 };

/* Seconds; bytes, with the assets; and assets. */
enum { TR_LONGEST_FILM = 2 * 3600, TR_LARGEST_FILM = 512 << 20, TR_MOST_FILM_ASSETS = 100000 };

/* The numbers are permanent. */
enum { TR_FILM_TICK = 1, TR_FILM_KEY, TR_FILM_VIEW, TR_FILM_ASSET, TR_FILM_END };

/* Where the movie is seen from, while that is not the world's camera. */
typedef struct {
    tr_vec3 eye;
    tr_quat orientation;
    double fov, near, far;
    uint64_t unseen; /* the id of an avatar that would be in the way; or 0 */
    bool is_cut;     /* it has not come here from the view of the tick before */
    double height;   /* in metres, if it is orthographic; else 0 */
    double focus, aperture;
} tr_film_view;

/* Each appends one whole section. */
void tr_put_film_view(tr_buffer *out, const tr_film_view *view);
void tr_put_film_asset(tr_buffer *out, const uint8_t *hash, size_t size);
void tr_put_film_end(tr_buffer *out, int width, int height, const char *title);

/* Whether its numbers make a camera. tr_get_film_view fails for one whose numbers do not. */
bool tr_film_view_is_sound(const tr_film_view *view);
bool tr_get_film_view(tr_reader in, tr_film_view *view);

typedef struct {
    tr_moment stamp;
    tr_reader message;
    tr_reader key;  /* a keyframe: a fresh start at the same moment; or empty */
    tr_reader view; /* or empty */
} tr_film_tick;

typedef struct {
    char hash[TR_HASH_TEXT_SIZE];
    size_t size;
} tr_film_asset;

typedef struct {
    TR_ARRAY(tr_film_tick) ticks; /* in order of time. The first is at 0, and has a keyframe */
    TR_ARRAY(tr_film_asset) assets;
    char *title;
    int width, height;
    double seconds;
} tr_film_file;

/* Trusts nothing, and leaves the messages for a replica to judge. It borrows the bytes. Free it either way. */
bool tr_film_file_read(tr_film_file *film, const void *bytes, size_t size, tr_error *err);
void tr_film_file_free(tr_film_file *film);
