/* Puts a host on the network: its WebSockets and its HTTP routes. */
#pragma once

#include "host/host.h"
#include "io/socket.h"

/* `certificate` and `key` are both PEM files or both NULL. The host must have a stage whenever the loop runs. */
bool tr_gateway_open(tr_host *host, tr_loop *loop, const char *listen, const char *certificate, const char *key,
                     tr_error *err);
