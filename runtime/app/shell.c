/* Reads typed and piped commands, gives them to the script, and shows its answers. */
#include "app/shell.h"

#include "base/clock.h"
#include "platform/linux/history.h"
#include "platform/linux/interrupt.h"
#include "script/help/completion.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { CHECKS_UNNOTICED = 20, LONGEST_COMMAND = 16 << 20 };

/* Seconds spent on commands from a pipe, before the movie has its turn. */
static const double LONGEST_BATCH = 0.01;

static const char HELP[] =
    "Type Tcl; `troupe help commands` lists Troupe's own. Tab completes, and Ctrl-C stops a command.\n"
    "/pause holds the movie, /step ?N? plays N frames of it, and /play lets it go on.";

static tr_script *script_of(const tr_shell *shell)
{
    return shell->reloader->now.script;
}

static void say(tr_shell *shell, tr_message_kind kind, const char *text)
{
    tr_messages_add(&shell->messages, kind, text);
    if (!shell->reads_input || !*text)
        return;
    fprintf(kind == TR_ERROR_MESSAGE ? stderr : stdout, "%s\n", text);
    fflush(stdout);
}

static void hear_answer(void *context, const char *text, bool has_failed)
{
    tr_shell *shell = context;
    shell->any_failed |= has_failed && shell->reads_input && !shell->terminal;
    say(shell, has_failed ? TR_ERROR_MESSAGE : TR_RESULT_MESSAGE, text);
}

static void hear_fault(void *context, const char *text)
{
    tr_messages_add(&((tr_shell *)context)->messages, TR_ERROR_MESSAGE, text);
}

static void hear_output(void *context, const char *bytes, size_t size)
{
    tr_messages_add_output(&((tr_shell *)context)->messages, bytes, size);
}

static bool may_pause(const tr_shell *shell)
{
    return !shell->reloader->script.is_hosted;
}

static bool wants_stop(void *context)
{
    tr_shell *shell = context;
    bool is_held_up = ++shell->busy_checks >= CHECKS_UNNOTICED;
    if (!(shell->terminal && tr_terminal_take_interrupt(shell->terminal)) &&
        !(is_held_up && shell->reads_input && tr_was_interrupted()) &&
        !(is_held_up && shell->while_held_up && shell->while_held_up(shell->context)))
        return false;
    if (!shell->is_giving && shell->note_stop)
        shell->note_stop(shell->owner);
    /* A handler would only start again in the next frame. */
    bool pauses = !shell->is_giving && may_pause(shell);
    shell->messages.is_paused |= pauses;
    shell->messages.steps = 0;
    shell->busy_checks = 0;
    say(shell, TR_ERROR_MESSAGE, pauses ? "Stopped, and the movie is paused; /play lets it go on." : "Stopped.");
    return true;
}

/* The one way from here to the script. */
static void give(void *context, const char *command)
{
    tr_shell *shell = context;
    shell->is_giving = shell->has_given = true;
    shell->busy_checks = 0;
    shell->type(shell->owner, command);
    shell->is_giving = false;
}

static void stop_waiting_commands(tr_shell *shell)
{
    shell->messages.steps = 0;
    if (!tr_prompt_waiting_count(script_of(shell)))
        return;
    give(shell, TR_STOP_TYPED_COMMANDS);
    say(shell, TR_ERROR_MESSAGE, "Stopped.");
}

/* The words that are for the prompt itself. */
static void direct(tr_shell *shell, const char *line)
{
    char word[8] = "", count[24] = "1", more;
    int given = sscanf(line, "%7s %23s %c", word, count, &more);
    double steps = 0;
    bool is_step = strcmp(word, "/step") == 0 && given < 3 && tr_parse_decimal(count, &steps) && steps >= 1 &&
                   steps == floor(steps);
    if (!is_step && (given > 1 || (strcmp(word, "/pause") != 0 && strcmp(word, "/play") != 0))) {
        hear_answer(shell, HELP, strcmp(word, "/help") != 0);
    } else if (!may_pause(shell)) {
        hear_answer(shell, "a hosted world cannot be paused", true);
    } else {
        shell->messages.is_paused = strcmp(word, "/play") != 0;
        shell->messages.steps = is_step ? shell->messages.steps + steps : 0;
    }
}

static void perform(tr_shell *shell, const char *command)
{
    const char *start = command + strspn(command, " \t\r\n");
    if (*start == '/')
        direct(shell, start);
    else if (*start)
        give(shell, command);
}

static bool enter(void *context, const char *line)
{
    tr_shell *shell = context;
    tr_history_add(line);
    tr_buffer_print(&shell->unfinished, "%s\n", line);
    if (!tr_prompt_is_complete(shell->unfinished.items))
        return false;
    shell->unfinished.items[shell->unfinished.count - 1] = '\0';
    shell->unfinished.count = 0;
    perform(shell, shell->unfinished.items);
    return true;
}

static void interrupt(void *context)
{
    tr_shell *shell = context;
    if (!shell->unfinished.count)
        stop_waiting_commands(shell);
    shell->unfinished.count = 0;
}

/* As far as all the choices agree. */
static char *complete(void *context, const char *typed, size_t *start, tr_texts *choices)
{
    *start = tr_complete(script_of(context), typed, choices);
    const char *word = typed + *start;
    if (!choices->count)
        return tr_copy_text(word);
    const char *first = choices->items[0], *last = choices->items[choices->count - 1];
    size_t size = 0;
    while (first[size] && first[size] == last[size])
        size++;
    while (size && (first[size] & 0xc0) == 0x80)
        size--;
    char *agreed = size < strlen(word) ? tr_copy_text(word) : tr_copy(first, size);
    if (choices->count == 1)
        tr_texts_free(choices);
    return agreed;
}

bool tr_shell_open(tr_shell *shell, tr_error *err)
{
    shell->listener = (tr_prompt_listener){shell, hear_answer, hear_fault, wants_stop};
    shell->messages.prompter = (tr_prompter){shell, enter, give, interrupt, complete};
    shell->reloader->script.listener = &shell->listener;
    tr_prompt_listen(script_of(shell), &shell->listener);
    if (shell->has_window) {
        shell->echo = tr_echo_open(hear_output, shell);
        tr_history_read(&shell->messages.line.history);
    }
    if (!shell->reads_input || !isatty(STDIN_FILENO))
        return true;
    fputs("Tab completes, /help says more, and Ctrl-D leaves.\n", stderr);
    if (!shell->reloader->script.is_hosted)
        tr_catch_termination(); /* so that the terminal's modes are put back */
    shell->terminal = tr_terminal_open(tr_prompt_is_complete, err);
    return shell->terminal != NULL;
}

void tr_shell_close(tr_shell *shell)
{
    if (!shell->listener.context)
        return;
    shell->reloader->script.listener = NULL;
    tr_prompt_listen(script_of(shell), NULL);
    tr_echo_close(shell->echo);
    tr_terminal_close(shell->terminal);
    tr_messages_free(&shell->messages);
    free(shell->unfinished.items);
    free(shell->piped.items);
}

/* False if nothing has come. */
static bool read_pipe(tr_shell *shell)
{
    tr_buffer *piped = &shell->piped;
    if (shell->pipe_has_ended || poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) <= 0)
        return false;
    if (shell->piped_taken) {
        memmove(piped->items, piped->items + shell->piped_taken, piped->count -= shell->piped_taken);
        shell->piped_scanned -= shell->piped_taken;
        shell->piped_taken = 0;
    }
    char bytes[1 << 14];
    ssize_t size = piped->count < LONGEST_COMMAND ? read(STDIN_FILENO, bytes, sizeof bytes) : 0;
    shell->pipe_has_ended = size <= 0;
    for (ssize_t i = 0; i < size; i++)
        if (bytes[i] != '\r')
            tr_buffer_append(piped, &bytes[i], 1);
    if (shell->pipe_has_ended && piped->count < LONGEST_COMMAND)
        tr_buffer_append(piped, "\n", 1);
    return true;
}

/* The caller frees it. NULL if no whole one has been read. */
static char *take_piped_command(tr_shell *shell)
{
    static const char BOM[] = "\xef\xbb\xbf";
    const tr_buffer *piped = &shell->piped;
    while (shell->piped_scanned < piped->count) {
        if (piped->items[shell->piped_scanned++] != '\n')
            continue;
        const char *start = piped->items + shell->piped_taken, *end = piped->items + shell->piped_scanned;
        start += tr_starts_with(start, BOM) ? strlen(BOM) : 0;
        char *command = tr_copy(start, (size_t)(end - start));
        if (tr_prompt_is_complete(command)) {
            command[end - start - 1] = '\0';
            shell->piped_taken = shell->piped_scanned;
            return command;
        }
        free(command);
    }
    return NULL;
}

static char *next_piped_command(tr_shell *shell)
{
    char *command = take_piped_command(shell);
    while (!command && read_pipe(shell))
        command = take_piped_command(shell);
    if (command || !shell->pipe_has_ended || shell->piped_taken == shell->piped.count)
        return command;
    hear_answer(shell,
                shell->piped.count < LONGEST_COMMAND
                    ? "the input ends inside a command; is a brace, bracket or quote left open?"
                    : "a command is longer than 16 MiB",
                true);
    shell->piped_taken = shell->piped.count;
    return NULL;
}

bool tr_shell_awaits_input(const tr_shell *shell)
{
    const tr_messages *messages = &shell->messages;
    return messages->is_paused ? messages->steps == 0 : !tr_prompt_waiting_count(script_of(shell));
}

static char *next_command(tr_shell *shell)
{
    if (!shell->reads_input || (may_pause(shell) && tr_stage_is_over(shell->reloader->now.stage)))
        return NULL;
    if (shell->terminal)
        return tr_terminal_take_command(shell->terminal);
    return tr_shell_awaits_input(shell) ? next_piped_command(shell) : NULL;
}

void tr_shell_attend(tr_shell *shell)
{
    shell->busy_checks = 0;
    double deadline = tr_real_seconds() + LONGEST_BATCH;
    for (char *command; tr_real_seconds() < deadline && (command = next_command(shell)); free(command))
        perform(shell, command);
    if (shell->terminal) {
        tr_terminal_complete(shell->terminal, complete, shell);
        if (tr_terminal_take_interrupt(shell->terminal))
            stop_waiting_commands(shell);
    }
    shell->messages.waiting = tr_prompt_waiting_count(script_of(shell));
}

bool tr_shell_allows_frame(tr_shell *shell)
{
    tr_messages *messages = &shell->messages;
    bool is_allowed = !messages->is_paused || messages->steps > 0;
    messages->steps -= messages->steps > 0;
    shell->busy_checks = 0;
    return is_allowed;
}

bool tr_shell_has_ended(const tr_shell *shell)
{
    if (shell->terminal)
        return tr_terminal_has_ended(shell->terminal);
    return shell->pipe_has_ended && shell->piped_taken == shell->piped.count && tr_shell_awaits_input(shell);
}
