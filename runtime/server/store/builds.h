/* The stored builds, claims and models. Edits are judged and made one after another on the writer's thread, so each
 * sees all before it. Every callback comes from tr_store_poll, and what it is given is at least as new as what any
 * earlier one was. */
#pragma once

#include "base/blob.h"
#include "land/earthworks.h"
#include "net/protocol/build.h"
#include "server/store/store.h"

enum {
    TR_CELL_SIDE = 64,    /* metres; builds are filed by the cell of their origin */
    TR_BUILD_RADIUS = 72, /* no build reaches further from its origin, on the level */
    TR_PLOT_SIDE = 16,
    TR_MOST_CLAIMS = 16,
    TR_MOST_BUILDS_EACH = 100000,
    TR_MOST_BUILDS = 5000000,
    TR_MOST_EARTHWORKS_EACH = 20000,
    TR_MOST_MODEL_MB_EACH = 256,
    TR_MOST_MODEL_MB = 4096,
    TR_BUILDS_A_READING = 256,
};

typedef struct {
    int64_t x, z;
} tr_square;

static inline tr_square tr_square_at(tr_vec3 point, double side)
{
    return (tr_square){(int64_t)floor(point.x / side), (int64_t)floor(point.z / side)};
}

typedef struct {
    tr_square plot;
    tr_user_id owner; /* 0 for one that has been given up */
} tr_claim;

/* As of the last commit that has been polled; 0 if it is nobody's. */
tr_user_id tr_store_plot_owner(const tr_store *store, tr_square plot);

typedef struct {
    uint64_t id;
    tr_user_id owner;
    tr_square cell;
    char *spec;  /* a JSON object; NULL for a build that has gone */
    char *model; /* its bundle's hash, or NULL */
} tr_stored_build;

typedef TR_ARRAY(tr_stored_build) tr_stored_builds;

/* The caller frees the text. */
char *tr_spec_pack(const tr_build_spec *spec);

/* The spec borrows from `holder`, which is to be freed either way. */
bool tr_spec_unpack(const char *text, tr_json *holder, tr_build_spec *spec);

typedef enum {
    TR_EDIT_BUILD,
    TR_EDIT_CHANGE,
    TR_EDIT_DELETE,
    TR_EDIT_UNDO,
    TR_EDIT_REDO,
    TR_EDIT_CLAIM,
    TR_EDIT_UNCLAIM,
    TR_EDIT_WEAR,
    TR_EDIT_DIG,
    TR_EDIT_REVERT, /* undoes a batch of the user's edits, newest first; it has no request */
} tr_edit_kind;

#define TR_MUTED_BUILDER "you have been muted, so you cannot put up text, links or models"

typedef struct {
    tr_edit_kind kind;
    tr_user_id user;
    bool moderates;
    bool may_build, may_dig, is_muted; /* for undoing and redoing, since only the store knows what those concern */
    tr_vec3 spawn;
    char *request; /* its id */
    char *refusal; /* the answer, unless the request has had one before */
    uint64_t build;
    char *spec;      /* the fields given, packed */
    tr_blob *bundle; /* of the model, once the store has said that it lacks one */
    double since;    /* of a revert, in seconds from 1970 */
    tr_earthwork earthwork;
    bool restores; /* the land within that earthwork's circle, in place of making it */
} tr_edit;

typedef struct {
    char *refusal;    /* NULL if it is done, or lacks its model */
    bool lacks_model; /* nothing is stored yet: give it again with a bundle or a refusal */
    bool is_repeat;
    uint64_t build;
    char *summary;       /* of an undo or a redo, for the user; else NULL */
    char *model;         /* the hash of what was built or worn */
    bool changes_outfit; /* to that model, or to none */
    tr_stored_builds changes;
    TR_ARRAY(tr_claim) claims;
    tr_earthwork_list earthworks; /* that have come, or with no radius gone */
    size_t undone, spared;        /* by a revert */
    bool has_more;
} tr_outcome;

/* The edit is borrowed until `ended`, which comes once it is on disk or has failed. */
void tr_store_edit(tr_store *store, const tr_edit *edit, void (*ended)(void *context, const tr_outcome *outcome),
                   void *context);

typedef struct {
    const char *fault; /* or NULL */
    tr_stored_builds builds;
    char *model;
    tr_blob *bundle;
} tr_reading;

typedef void tr_reading_ended(void *context, const tr_reading *reading);

/* In order of id, from after that one. Fewer than TR_BUILDS_A_READING are the last. */
void tr_store_read_cell(tr_store *store, tr_square cell, uint64_t after, tr_reading_ended *ended, void *context);
void tr_store_read_bundle(tr_store *store, const char *model, tr_reading_ended *ended, void *context);
void tr_store_read_outfit(tr_store *store, tr_user_id user, tr_reading_ended *ended, void *context);

typedef TR_ARRAY(tr_square) tr_squares;

/* The cells that have builds. It waits for the store, and reads every build's index entry. The caller frees the list.
 */
tr_squares tr_store_list_cells(tr_store *store);
