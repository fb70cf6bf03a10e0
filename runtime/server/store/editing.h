/* An edit while it is being made, on the writer's thread. Each step checks before it writes, so a refusal changes
 * nothing. */
#pragma once

#include "server/store/builds.h"
#include "server/store/database.h"

typedef struct {
    tr_database *db;
    const tr_edit *edit;
    int64_t serial; /* counts the user's requests and edits */
    tr_outcome outcome;
    tr_error refusal;
} tr_editing;

/* Whether the user may change what that owner has. */
static inline bool tr_check_owner(tr_editing *editing, tr_user_id owner)
{
    return owner == editing->edit->user || editing->edit->moderates ||
           tr_fail(&editing->refusal, TR_OBJECT, "that is someone else's; only its owner or a moderator may change it");
}
