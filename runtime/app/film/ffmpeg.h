/* The program ffmpeg, as a child process that cannot outlive this one. Errors give the cause alone. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <sys/types.h>

/* Asked often during a wait. True ends it, as a failure. */
typedef bool tr_give_up(void);

/* Zeroed is not running. */
typedef struct {
    pid_t id;
    int log; /* what it prints */
} tr_ffmpeg;

/* `arguments` is split at spaces, and holds no user's text: files are open descriptors, named as /dev/fd/N.
 * `input` becomes its standard input, unless it is -1. */
bool tr_ffmpeg_start(tr_ffmpeg *ffmpeg, const char *arguments, int input, tr_error *err);

/* Waits for its end, and appends what it printed to `printed`, unless that is NULL. */
bool tr_ffmpeg_finish(tr_ffmpeg *ffmpeg, tr_give_up *give_up, tr_buffer *printed, tr_error *err);

/* At once, if it is running. */
void tr_ffmpeg_stop(tr_ffmpeg *ffmpeg);
