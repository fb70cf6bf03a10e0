/* Threads that leave signals to the main one. */
#pragma once

#include "base/memory.h"

#include <pthread.h>
#include <signal.h>

/* Threads started from now on inherit that. Returns what to restore. */
static inline sigset_t tr_block_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    return before;
}

static inline void tr_restore_signals(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

static inline pthread_t tr_start_thread(void *(*run)(void *context), void *context)
{
    sigset_t before = tr_block_signals();
    pthread_t thread;
    int fault = pthread_create(&thread, NULL, run, context);
    TR_REQUIRE(!fault);
    tr_restore_signals(&before);
    return thread;
}
