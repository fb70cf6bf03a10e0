/* Threads that leave signals to the main one. Ctrl-C then goes there, a SIGPIPE from inside a library goes nowhere, and
 * a limit on the size of files is only a failed write. */
#pragma once

#include "base/memory.h"

#include <pthread.h>
#include <signal.h>

/* Blocks signals in this thread, and so in those that it starts. Returns the mask to restore. */
static inline sigset_t tr_block_signals(void)
{
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    return before;
}

static inline void tr_restore_signals(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

/* 0, or an error number. */
static inline int tr_try_thread(pthread_t *thread, void *(*run)(void *context), void *context)
{
    sigset_t before = tr_block_signals();
    int fault = pthread_create(thread, NULL, run, context);
    tr_restore_signals(&before);
    return fault;
}

static inline pthread_t tr_start_thread(void *(*run)(void *context), void *context)
{
    pthread_t thread;
    int fault = tr_try_thread(&thread, run, context);
    TR_REQUIRE(!fault);
    return thread;
}
