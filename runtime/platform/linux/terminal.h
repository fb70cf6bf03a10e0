/* Line editing on the terminal, in a thread of its own so that the movie plays on. While it is open, whatever the
 * process writes to the terminal appears above the line being typed. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct tr_terminal tr_terminal;

/* Standard input must be a terminal. The thread asks `is_complete` whether a command needs more lines. NULL on failure.
 */
tr_terminal *tr_terminal_open(bool (*is_complete)(const char *command), tr_error *err);
void tr_terminal_close(tr_terminal *terminal);

/* The next whole command, which the caller frees; or NULL if there is none yet. */
char *tr_terminal_take_command(tr_terminal *terminal);

/* Whether Ctrl-D has been pressed, and every command taken. */
bool tr_terminal_has_ended(tr_terminal *terminal);

/* Whether Ctrl-C has been pressed on an empty line since this was last asked. */
bool tr_terminal_take_interrupt(tr_terminal *terminal);

/* Gives what to put in place of `typed` from `start` on, which the caller frees, and what else it could be. */
typedef char *tr_completer(void *context, const char *typed, size_t *start, tr_texts *choices);

/* Answers a press of Tab, if there is one waiting. */
void tr_terminal_complete(tr_terminal *terminal, tr_completer *complete, void *context);
