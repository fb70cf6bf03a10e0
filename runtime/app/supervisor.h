/* Tcl can abort or stall, so a host's world runs in a child process. The parent keeps the listening socket, and starts
 * the world again when it crashes or stops answering. */
#pragma once

#include "base/heartbeat.h"

#include <stdbool.h>

/* In memory that both processes share. It lasts from one world's process to the next. */
typedef struct {
    tr_heartbeat heartbeat;
    bool has_served;        /* a world has started well and been announced, so any later one is a restart */
    bool has_ended;         /* the present one is about to exit of its own accord */
    bool is_over;           /* and no other is to follow, whatever its status */
    unsigned reloads;       /* of the script, each of which may have mended a fault */
    double frames, seconds; /* played by all of them together */
} tr_supervised;

typedef struct {
    const char *script; /* saving this file ends a pause between starts */
    int listener;
    bool is_secure; /* the listener's clients speak TLS */
    bool uses_terminal;
    /* In the child, with SIGINT, SIGTERM and SIGHUP blocked. */
    int (*run_world)(void *context, tr_supervised *shared);
    void *context;
} tr_supervisor_options;

/* Call it before any thread has started. It returns in the parent, with the host's exit status; and in each child,
 * with what `run_world` gave. */
int tr_supervise(const tr_supervisor_options *options);
