/* A script that runs alone, with its one user: a host and a visitor with nothing between them. */
#pragma once

#include "net/visitor/visitor.h"
#include "server/host.h"

typedef struct tr_local_session tr_local_session;

/* Before the script runs. It takes over the store. `recorder` may be NULL. `is_live` if someone is there to answer. */
tr_local_session *tr_local_session_open(tr_stage *stage, tr_store *store, bool is_live, tr_recorder *recorder);

/* After tr_script_save, and before the stage is destroyed. False if something could not be stored. */
bool tr_local_session_close(tr_local_session *session, tr_error *err);

/* After tr_stage_start and after each step: walks, builds, and passes on what there is to hear. */
void tr_local_session_update(tr_local_session *session);

tr_host *tr_local_session_host(const tr_local_session *session);
tr_visitor *tr_local_session_visitor(const tr_local_session *session);
