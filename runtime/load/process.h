/* The importer as a process: starting it, passing bytes within its time limit, and ending it. */
#pragma once

#include "base/text.h"
#include "load/job.h"

#include <sys/types.h>

typedef struct {
    tr_load_job *job;
    pid_t id; /* 0 once it is reaped */
    int socket;
    uint64_t bytes_sent;
    double seconds_used; /* in waiting for it, and so not in fetching what it asks for */
} tr_process;

/* On success, end with tr_process_stop. Errors give the cause alone. */
bool tr_process_start(tr_process *process, tr_load_job *job, tr_error *err);
void tr_process_stop(tr_process *process);

/* It is no failure if the process has gone: what it said last, or how it ended, is for the next receive to find. */
bool tr_process_send(tr_process *process, const void *bytes, size_t size, tr_error *err);

/* Replaces what the buffer holds, and puts a NUL after. Memory is taken as bytes arrive, not as they are promised. */
bool tr_process_receive(tr_process *process, tr_buffer *bytes, size_t size, tr_error *err);
