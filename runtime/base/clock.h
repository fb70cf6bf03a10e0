/* Real and processor time. */
#pragma once

#include <time.h>

/* Seconds of real time since some fixed moment. The simulation never uses it: its clock counts frames. */
static inline double tr_real_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The processor time that this thread has used. */
static inline double tr_thread_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}
