/* Visitors' builds: requests and rights, storage, and keeping those near someone in the world. */
#pragma once

#include "net/protocol/bytes.h"
#include "net/protocol/messages.h"
#include "server/store/store.h"
#include "stage/stage.h"

typedef struct tr_building tr_building;

typedef struct {
    tr_store *store;
    const char *importer;
    const char *const *allowed_fetches; /* HOST:PORT, ending with NULL; or NULL */
    void *context;
    /* A whole control message, for a user who may have left. */
    void (*send)(void *context, tr_user_id user, const tr_buffer *message);
} tr_building_options;

/* The options' texts must outlive it. Destroy it before the store closes. */
tr_building *tr_building_create(const tr_building_options *options);
void tr_building_destroy(tr_building *building);

/* The stage that builds appear on, in place of any before; NULL while there is none. */
void tr_building_attach(tr_building *building, tr_stage *stage);

/* Before tr_stage_dismiss. */
void tr_building_forget(tr_building *building, tr_user *user);

/* A message that is a request. It is answered, now or later. */
void tr_building_request(tr_building *building, tr_user *user, const tr_message *message);

/* A TR_SECTION_UPLOAD. False if it is malformed. */
bool tr_building_upload(tr_building *building, tr_user *user, tr_reader *section);

/* They clicked this drawable, which may be part of a teleport or a link. */
void tr_building_click(tr_building *building, tr_user *user, tr_node drawable);

/* Every frame, after tr_store_poll: finishes loads, and brings in the builds around each user. */
void tr_building_update(tr_building *building);

/* Whether the builds around them are all in the world, so that they can be shown it and let walk. */
bool tr_building_is_ready_for(const tr_building *building, const tr_user *user);

/* For a film, which must not depend on the clock: waits until the builds around every user are in the world. */
void tr_building_catch_up(tr_building *building);

/* For a film's camera, which may see further than any user: waits until the builds that it can see are in the world. */
void tr_building_show_around(tr_building *building, tr_vec3 eye, double distance);

/* The builds that are in the world. Borrowed for as long as the building lasts. */
const struct tr_placement *tr_building_placement(const tr_building *building);

/* Undoes the edits that one user made in the last so many seconds, and then sends `asker` a notice of the outcome. */
void tr_building_revert(tr_building *building, tr_user_id user, double seconds, tr_user_id asker);

typedef struct {
    uint64_t stored, present, edits, refusals, model_bytes;
} tr_building_counts;

tr_building_counts tr_building_count(const tr_building *building);
