/* What a world's process tells its supervisor, in memory that the two share and that outlasts a crash. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

enum { TR_MOST_DISABLED_HANDLERS = 64 };

typedef struct {
    atomic_uint beats;

    /* The seconds that the running handler or top level is allowed; 0 while none is running. */
    _Atomic float allowance;

    char place[512];  /* file:line of the running handler, or else of the last one to run */
    uint64_t handler; /* a hash of the running handler's text, or 0 */

    /* Hashes of the handlers that must not run, because they have crashed or stalled the world. */
    uint64_t disabled[TR_MOST_DISABLED_HANDLERS];
    unsigned disabled_count;
} tr_heartbeat;

/* Accepts NULL. */
static inline void tr_beat(tr_heartbeat *heartbeat)
{
    if (heartbeat)
        atomic_fetch_add_explicit(&heartbeat->beats, 1, memory_order_relaxed);
}
