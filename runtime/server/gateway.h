/* Puts a host on the network: its WebSockets and its HTTP routes. */
#pragma once

#include "net/socket/site.h"
#include "server/host.h"

typedef struct {
    const char *listen;
    const char *certificate, *key; /* PEM files, or both NULL */
    const char *viewer;            /* the web viewer's folder, or NULL */
    const int *listener;           /* a descriptor that listens there already, or NULL */
} tr_gateway_options;

typedef struct {
    tr_host *host;
    tr_site site;
    tr_server *server; /* the loop's */
} tr_gateway;

/* The gateway must stay where it is, and the host must have a stage, whenever the loop runs. Free it either way. */
bool tr_gateway_open(tr_gateway *gateway, tr_host *host, tr_loop *loop, const tr_gateway_options *options,
                     tr_error *err);
void tr_gateway_free(tr_gateway *gateway);

/* As tr_server_reload_certificate, once it is open. Not for a signal handler. */
void tr_gateway_reload_certificate(tr_gateway *gateway);
