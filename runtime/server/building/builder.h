/* What the files behind server/building/building.h share. */
#pragma once

#include "base/token_bucket.h"
#include "server/building/building.h"
#include "server/building/paging.h"

enum { TR_MAX_REQUEST_ID = 64, TR_FETCHES_AT_ONCE = 4 };

typedef enum {
    TR_REQUEST_QUEUED,
    TR_REQUEST_STORING,
    TR_REQUEST_LACKING, /* its model: the rest of an upload, or a turn to load */
    TR_REQUEST_LOADING,
} tr_request_state;

typedef struct {
    struct tr_builder *builder;
    tr_edit edit;
    tr_request_state state;
    size_t weight; /* roughly, its bytes in memory */

    char *url, *file_name; /* at most one, for a model */
    size_t upload_size;
    tr_buffer upload;
    double arrived;
    uint64_t frame; /* the stage's, when it arrived */
    uint64_t fetches_seen;
    tr_load *load;
    tr_model *model;
} tr_build_request;

/* A user who is here, or lately was. */
typedef struct tr_builder {
    tr_link link;
    tr_building *building;
    tr_user_id id;
    bool is_here;
    double left_at;

    TR_ARRAY(tr_build_request *) requests; /* not yet answered, in the order that they came */
    size_t weight, upload_bytes;
    tr_token_bucket allowance;
    double last_upload;
    bool is_loading;

    tr_interest_area lookout;
    tr_vec3 place;
    bool is_ready;
    double waiting_since;
    bool is_over_pad; /* of a teleport, since they were put there */

    enum { TR_OUTFIT_UNKNOWN, TR_OUTFIT_BEING_READ, TR_OUTFIT_KNOWN } outfit_state;
    tr_stored_model *outfit;
    tr_node dressed; /* the avatar that has it on */
    bool has_worn;

    tr_stored_model *latest_model; /* that they built or wore; or NULL */
    bool knows_its_flaws;
} tr_builder;

struct tr_building {
    tr_building_options options;
    tr_stage *stage;
    tr_stored_models models;
    tr_placement placement;
    tr_paging paging;
    tr_table by_id;
    TR_ARRAY(tr_builder *) builders;
    TR_ARRAY(tr_build_request *) fetches; /* from their loading until they are stored */
    size_t upload_bytes, first_turn;
    uint64_t edits, refusals, fetches_stored;
    tr_vec3 spawn;
    tr_nodes underfoot;
    bool closing;
};

/* building.c */
tr_builder *tr_builder_find(const tr_building *building, tr_user_id id);
tr_builder *tr_builder_of(tr_building *building, const tr_user *user);
tr_vec3 tr_builder_place(const tr_stage *stage, const tr_user *user);
void tr_building_show(tr_building *building, const tr_stored_builds *changes);

/* Closes the message, and frees it. */
void tr_building_send(tr_building *building, tr_user_id user, tr_buffer *message);

void tr_building_notify(tr_building *building, tr_user_id user, const char *text);

/* build_request.c: false if the message is of no such type. */
bool tr_edit_kind_of(const tr_json *message, tr_edit_kind *kind);
bool tr_edit_steps_through_history(tr_edit_kind kind);

/* What is wrong with it, or is not the user's to do, becomes its refusal. */
tr_build_request *tr_build_request_read(tr_builder *builder, const tr_user *user, tr_edit_kind kind,
                                        const tr_json *message);

/* Rights may have been taken away while it waited its turn. */
void tr_build_request_rejudge(tr_build_request *request);
void tr_build_request_free(tr_build_request *request);

/* build_queue.c */
tr_build_request *tr_builder_request(const tr_builder *builder, const char *id, size_t size);
void tr_build_request_store(tr_build_request *request);
void tr_builder_advance(tr_builder *builder, double now);

/* Those that the store has not got. With a reason, they are answered. */
void tr_builder_drop_requests(tr_builder *builder, const char *reason);

/* Puts what that user's edit has changed into the world. */
void tr_building_show_outcome(tr_building *building, tr_user_id user, const tr_outcome *outcome);

/* model_proxy.c */
void tr_proxy_advance(tr_build_request *request, double now);
void tr_proxy_release(tr_build_request *request);

/* Tells them, once it has loaded, what their latest model lacks. */
void tr_proxy_warn(tr_builder *builder);

/* outfit.c */
void tr_builder_dress(tr_builder *builder, const tr_user *user);
void tr_builder_set_outfit(tr_builder *builder, const char *model);

/* build_actions.c: `walked` is false for someone who was put there. */
void tr_builder_tread(tr_builder *builder, tr_user *user, bool walked);
