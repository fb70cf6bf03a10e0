/* The author's prompt. Commands come from the message window and from standard input, and from nowhere else. */
#pragma once

#include "app/reloader.h"
#include "platform/linux/terminal.h"
#include "script/echo.h"
#include "script/prompt.h"
#include "ui/authoring/messages.h"

/* The owner sets the fields up to `note_stop`. The rest start zeroed. */
typedef struct {
    tr_reloader *reloader;
    bool has_window, reads_input;
    void *owner;
    void (*type)(void *owner, const char *command); /* passes it to tr_prompt_run, and to any recording */
    void (*note_stop)(void *owner); /* a run other than the one that `type` starts is being stopped; may be NULL */

    tr_prompt_listener listener;
    tr_messages messages; /* which also say whether the movie is paused */
    tr_buffer unfinished; /* the lines so far of a command in the message window */
    tr_echo *echo;

    tr_terminal *terminal; /* NULL unless standard input is one */
    tr_buffer piped;       /* what has been read of it otherwise */
    size_t piped_taken, piped_scanned;
    bool pipe_has_ended, any_failed;

    bool is_giving, has_given; /* a command: just now; since the window last looked */
    int busy_checks;
    /* Called now and then while a run holds everything up. True stops that run. May be NULL. */
    bool (*while_held_up)(void *context);
    void *context;
} tr_shell;

/* After tr_reloader_open and before it begins. It must stay where it is until tr_shell_close, which is safe either
 * way, and comes before the reloader's own closing. */
bool tr_shell_open(tr_shell *shell, tr_error *err);
void tr_shell_close(tr_shell *shell);

/* Often, between frames: gives the commands that standard input has brought. One from a pipe starts when the one
 * before it has ended. */
void tr_shell_attend(tr_shell *shell);

/* Before each frame. False while it is paused. */
bool tr_shell_allows_frame(tr_shell *shell);

/* Whether only a further command could be of use to whoever feeds the pipe. */
bool tr_shell_awaits_input(const tr_shell *shell);

/* Whether standard input has ended, and so have all the commands that came from a pipe. */
bool tr_shell_has_ended(const tr_shell *shell);
