/* A visitor connected to a host: their secret on disk, the socket, reconnecting, and downloads. */
#pragma once

#include "net/socket/socket.h"
#include "net/visitor/visitor.h"

typedef struct tr_guest tr_guest;

/* `invitation` is the http(s) URL that the host printed; `name` may be NULL. Each name keeps a secret of its own for
 * each world. NULL if the name is no good. Close it before the loop is destroyed. */
tr_guest *tr_guest_open(tr_loop *loop, const char *invitation, const char *name, tr_error *err);
void tr_guest_close(tr_guest *guest);

tr_visitor *tr_guest_visitor(const tr_guest *guest);

/* After tr_loop_run, each frame: reconnects when that is due, and advances the visitor. False, with the reason, once
 * they are turned away for good or the first connection has failed. */
bool tr_guest_advance(tr_guest *guest, tr_error *err);

/* Whether anything that they said has yet to reach the host. */
bool tr_guest_is_sending(const tr_guest *guest);
