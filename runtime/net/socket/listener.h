/* Listening on an address that a user gave. */
#pragma once

#include "base/error.h"

#include <ifaddrs.h>
#include <netinet/in.h>

/* A descriptor that never blocks, for ADDR:PORT; or -1. */
int tr_listen(const char *where, tr_error *err);

/* HOST:PORT, by which others can reach what was listened on. The caller frees it. */
char *tr_listener_authority(int listener, const char *where);

/* Of a machine's IPv4 addresses, the one that those nearby most likely reach; loopback if it has no other. */
void tr_choose_outward_address(const struct ifaddrs *interfaces, const char *default_interface,
                               char text[INET6_ADDRSTRLEN]);

/* In numbers, and as IPv4 if it is that in IPv6's form. */
void tr_address_text(const struct sockaddr *address, char text[INET6_ADDRSTRLEN]);
