/* A user's request for an edit. What only the stage knows is judged here: their rights and their reach. The store
 * judges the rest. */
#pragma once

#include "server/building/builder.h"

typedef enum {
    TR_REQUEST_QUEUED,
    TR_REQUEST_STORING,
    TR_REQUEST_LACKING, /* its model: the rest of an upload, or a turn to load */
    TR_REQUEST_LOADING,
} tr_request_state;

typedef struct tr_build_request {
    tr_builder *builder;
    tr_edit edit;
    tr_request_state state;
    size_t memory; /* roughly, in bytes */

    char *url, *file_name; /* at most one, for a model */
    size_t upload_size;
    tr_buffer upload;
    double arrived;
    uint64_t frame; /* the stage's, when it arrived */
    uint64_t fetches_seen;
    tr_load *load;
    tr_model *model;
} tr_build_request;

/* Whether it is an undo or a redo. */
bool tr_edit_steps_through_history(tr_edit_kind kind);

/* What is wrong with it, or is not the user's to do, becomes its refusal. */
tr_build_request *tr_build_request_read(tr_builder *builder, const tr_user *user, const tr_message *message);

/* Judges the user's rights again, since they may have been taken away while it waited its turn. */
void tr_build_request_rejudge(tr_build_request *request);

/* After tr_proxy_release. */
void tr_build_request_free(tr_build_request *request);

/* Their unanswered request of that id, or NULL. */
tr_build_request *tr_build_request_find(const tr_builder *builder, const char *id, size_t size);
