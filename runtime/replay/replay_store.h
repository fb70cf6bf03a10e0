/* What a replay has in place of a data file: the values, accounts, builds and models that its recording names. */
#pragma once

#include "base/text.h"
#include "stage/input_event.h"

typedef struct {
    tr_table table;
    TR_ARRAY(struct tr_replay_entry *) all;
} tr_replay_table;

/* Set `importer`, and zero the rest. */
typedef struct {
    const char *importer;
    tr_replay_table of_recording; /* models, and users by name */
    tr_replay_table of_instance;  /* values, accounts, loads and builds, which each fresh stage starts without */
} tr_replay_store;

void tr_replay_store_free(tr_replay_store *replay_store);

/* For every line, before any is played: gathers the models and the users' names, and checks the builds. */
bool tr_replay_store_scan(tr_replay_store *replay_store, const tr_input_event *event, tr_error *err);
tr_user_id tr_replay_store_user_named(const tr_replay_store *replay_store, const char *name);

/* Becomes the stage's store, directory and input log, and forgets what belonged to any stage before. */
void tr_replay_store_attach(tr_replay_store *replay_store, tr_stage *stage);

/* Acts on those lines that concern it. */
void tr_replay_store_take(tr_replay_store *replay_store, tr_stage *stage, const tr_input_event *event);

/* The name under which a recording stores the owner of the plot there. The caller frees it. */
char *tr_plot_value_name(tr_vec3 point);
