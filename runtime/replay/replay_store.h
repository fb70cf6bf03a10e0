/* What a replay has in place of a data file: the values, accounts, builds and models that its recording names. */
#pragma once

#include "base/text.h"
#include "stage/input_event.h"

typedef struct {
    tr_table table;
    TR_ARRAY(struct tr_keepsake *) all;
} tr_keepsake_shelf;

/* Set the first, and zero the rest. */
typedef struct {
    const char *importer;
    tr_keepsake_shelf lasting, of_showing;
} tr_keepsakes;

void tr_keepsakes_free(tr_keepsakes *keepsakes);

/* For every line, before any is played: gathers the models and the users' names, and checks the builds. */
bool tr_keepsakes_survey(tr_keepsakes *keepsakes, const tr_deed *deed, tr_error *err);
tr_user_id tr_keepsakes_user_named(const tr_keepsakes *keepsakes, const char *name);

/* Becomes the stage's audience, and forgets what belonged to any stage before. */
void tr_keepsakes_attach(tr_keepsakes *keepsakes, tr_stage *stage);

/* Acts on those lines that concern it. */
void tr_keepsakes_take(tr_keepsakes *keepsakes, tr_stage *stage, const tr_deed *deed);

/* The name under which a recording stores the owner of the plot there. The caller frees it. */
char *tr_plot_keepsake_name(tr_vec3 point);
