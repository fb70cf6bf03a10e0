/* Listening on an address that a user gave. */
#pragma once

#include "base/error.h"

#include <netinet/in.h>

/* A descriptor that never blocks, for ADDR:PORT; or -1. */
int tr_listen(const char *where, tr_error *err);

/* HOST:PORT, by which others can reach what was listened on. The caller frees it. */
char *tr_listener_authority(int listener, const char *where);

/* In numbers, and as IPv4 if it is that in IPv6's form. */
void tr_address_text(const struct sockaddr *address, char text[INET6_ADDRSTRLEN]);
