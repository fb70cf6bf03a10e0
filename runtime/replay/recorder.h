/* Writes down what reaches a movie from outside, as it happens. Whatever the script finds out during some step is
 * written before the line for that step. Every function accepts NULL for the recorder. */
#pragma once

#include "replay/recording.h"
#include "server/store/store.h"

typedef struct tr_recorder tr_recorder;

typedef struct {
    tr_play_mode mode;
    const char *script; /* its path */
    uint64_t seed;
    char *const *arguments;
    int argument_count;
} tr_recorded_run;

/* An earlier recording is kept under another name if it was cut short or this is a host, and is otherwise replaced. Any
 * other file is refused. NULL on failure. */
tr_recorder *tr_recorder_open(const char *path, const tr_recorded_run *run, tr_error *err);

/* After the store has closed. False if the recording is not whole. */
bool tr_recorder_close(tr_recorder *recorder, tr_error *err);

/* For whoever plays the movie: after each tr_stage_start or tr_stage_step, and after a command that was typed. */
void tr_record_start(tr_recorder *recorder);
void tr_record_frame(tr_recorder *recorder);
void tr_record_typed(tr_recorder *recorder, const char *command);

/* Before the movie ends or may be replaced: a checksum of the world as it now is. */
void tr_record_check(tr_recorder *recorder);

/* After `stopmovie`, if the movie then plays on because it could not start afresh. */
void tr_record_stop(tr_recorder *recorder);

/* One that sets a value is left out if that is the value already. */
void tr_record_event(tr_recorder *recorder, const tr_input_event *event);

/* For the host, which tells it of its stages. What happens during a staged reload is kept only if that stage
 * takes over. */
void tr_recorder_use_store(tr_recorder *recorder, tr_store *store);
void tr_recorder_begin_staging(tr_recorder *recorder, const tr_stage *stage);
void tr_recorder_attach(tr_recorder *recorder, const tr_stage *stage);
void tr_record_on(tr_recorder *recorder, const tr_stage *stage, const tr_input_event *event);
