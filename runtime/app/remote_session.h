/* A visitor connected to a host: their secret on disk, the socket, reconnecting, and downloads. */
#pragma once

#include "net/socket/socket.h"
#include "net/visitor/visitor.h"

typedef struct tr_remote_session tr_remote_session;

/* `invitation` is the http(s) URL that the host printed; `name` may be NULL. Each name keeps a secret of its own for
 * each world. NULL if the name is no good. Close it before the loop is destroyed. */
tr_remote_session *tr_remote_session_open(tr_loop *loop, const char *invitation, const char *name, tr_error *err);
void tr_remote_session_close(tr_remote_session *session);

tr_visitor *tr_remote_session_visitor(const tr_remote_session *session);

/* After tr_loop_run, each frame: reconnects when that is due, and advances the visitor. False, with the reason, once
 * they are turned away for good or the first connection has failed. */
bool tr_remote_session_advance(tr_remote_session *session, tr_error *err);

/* Whether anything that they said has yet to reach the host. */
bool tr_remote_session_is_sending(const tr_remote_session *session);
