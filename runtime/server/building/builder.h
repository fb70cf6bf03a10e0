/* The state of building, and of each user who builds. The other files of this folder work on it. */
#pragma once

#include "base/token_bucket.h"
#include "server/building/building.h"
#include "server/building/paging.h"

/* A user who is here, or lately was. */
typedef struct tr_builder {
    tr_link link;
    tr_building *building;
    tr_user_id id;
    bool is_here;
    double left_at;

    TR_ARRAY(struct tr_build_request *) requests; /* not yet answered, in the order that they came */
    size_t memory, upload_bytes;
    tr_token_bucket rate_limit;
    double last_upload;
    bool is_loading;

    tr_interest_area area;
    tr_vec3 place;
    bool is_ready;
    double waiting_since;
    bool is_over_pad; /* of a teleport, since they were put there */

    enum { TR_OUTFIT_UNKNOWN, TR_OUTFIT_BEING_READ, TR_OUTFIT_KNOWN } outfit_state;
    tr_stored_model *outfit;
    tr_node dressed; /* the avatar that has it on */
    bool has_worn;

    tr_stored_model *latest_model; /* that they built or wore; or NULL */
    bool was_warned;
} tr_builder;

struct tr_building {
    tr_building_options options;
    tr_stage *stage;
    tr_stored_models models;
    tr_placement placement;
    tr_paging paging;
    tr_table by_id;
    TR_ARRAY(tr_builder *) builders;
    TR_ARRAY(struct tr_build_request *) fetches; /* from their loading until they are stored */
    size_t upload_bytes, first_turn;
    uint64_t edits, refusals, fetches_stored;
    tr_vec3 spawn;
    tr_nodes underfoot;
    bool closing;
};

/* NULL if that user has none. */
tr_builder *tr_builder_find(const tr_building *building, tr_user_id id);

/* Makes one if need be, and marks them as here. */
tr_builder *tr_builder_of(tr_building *building, const tr_user *user);

/* They are off the stage. Their requests go on. */
void tr_builder_leave(tr_builder *builder);

/* Once it has no requests. The caller takes it out of the building's list. */
void tr_builder_free(tr_builder *builder);

/* Of their avatar, or else their camera; the origin if that is out of range. */
tr_vec3 tr_builder_place(const tr_stage *stage, const tr_user *user);

/* Both send nothing once the building is closing. */
void tr_building_send(tr_building *building, tr_user_id user, const tr_message *message);
void tr_building_notify(tr_building *building, tr_user_id user, const char *text);
