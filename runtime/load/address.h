/* The address rule: where a stranger's model may send us. */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

/* Whether it is an ordinary address on the Internet: not this machine, its networks, or a reserved range. */
bool tr_is_public_address(const struct sockaddr *address, size_t size);

/* Whether `exception`, a HOST:PORT that a user gave, names that server or else the address that it has come to.
 * `server` is HOST:PORT too. */
bool tr_exception_covers(const char *exception, const char *server, const struct sockaddr *address, size_t size);
