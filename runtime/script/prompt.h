/* Commands that the author gives to a running script. Nothing from the network may come here. */
#pragma once

#include "base/text.h"
#include "script/script.h"

/* Whoever sits at the prompt. Texts are borrowed. */
typedef struct tr_prompt_listener {
    void *context;
    /* A command has ended, with its result or its error. */
    void (*answer)(void *context, const char *text, bool has_failed);
    /* Another run has failed, which is on standard error already. */
    void (*fault)(void *context, const char *text);
    /* Asked once in each TR_TIME_CHECK_PERIOD that finds a run in progress. True abandons that run, past any `catch`.
     */
    bool (*wants_stop)(void *context);
} tr_prompt_listener;

/* Asks the listener whether to stop the run in progress. */
void tr_prompt_check(tr_script *script);

/* Between frames: starts the command as a run of its own, at top level. Its failure is no fault of the movie's. False
 * if the listener or a host stopped it before it first waited, which no replay could do at the same point. */
bool tr_prompt_run(tr_script *script, const char *command);

/* A command that abandons the earlier ones that are still waiting. */
#define TR_STOP_TYPED_COMMANDS "::troupe::StopTyped"

/* Whether a run is in progress. It may be asked in the midst of anything. */
bool tr_prompt_is_busy(const tr_script *script);

size_t tr_prompt_waiting_count(const tr_script *script);

/* Whether it has no brace, bracket or quote left open. Any thread may ask. */
bool tr_prompt_is_complete(const char *command);

/* In place of the one in the script's options. NULL for none. */
void tr_prompt_listen(tr_script *script, const tr_prompt_listener *listener);

/* For the rest of script/. */
void tr_prompt_tell_fault(const tr_script *script, const char *place, const char *message);
void tr_prompt_install(tr_script *script);
void tr_prompt_free(tr_script *script);
