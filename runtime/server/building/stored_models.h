/* The models that builds and avatars show, loaded from their stored bundles while anything holds them. */
#pragma once

#include "load/load.h"
#include "server/store/builds.h"

typedef struct tr_stored_models tr_stored_models;

typedef struct {
    tr_link link;
    char *hash;
    bool is_settled; /* if there is then no model, it cannot be loaded */
    tr_model *model;

    tr_stored_models *library;
    size_t holders;
    bool is_being_read;
    tr_load *load;
} tr_stored_model;

/* Set `store` and `importer`, and zero the rest. */
struct tr_stored_models {
    tr_store *store;
    const char *importer;
    tr_table by_hash;
    TR_ARRAY(tr_stored_model *) unsettled;
    uint64_t settlings; /* how many have settled so far */
};

/* `loaded` spares it the loading; it may be NULL. With no hash, NULL. */
tr_stored_model *tr_stored_model_hold(tr_stored_models *library, const char *hash, tr_model *loaded);

/* Accepts NULL. */
void tr_stored_model_release(tr_stored_model *model);

void tr_stored_models_update(tr_stored_models *library);

/* Once all are released, and the store is flushed. */
void tr_stored_models_free(tr_stored_models *library);
