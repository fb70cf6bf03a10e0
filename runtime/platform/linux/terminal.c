/* The terminal's line editor, which runs libedit in a thread. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for pipe2 and wcwidth */
#include "platform/linux/terminal.h"

#include "platform/linux/history.h"

#include <fcntl.h>
#include <histedit.h>
#include <locale.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { PROMPT_WIDTH = 2, LINES_RECALLED = 1000, MOST_CHOICES_SHOWN = 100 };

/* How long output may wait for the end of its line, in milliseconds; and how much of it, in bytes. */
enum { LINE_PATIENCE = 50, LONGEST_HELD_OUTPUT = 1 << 16 };

struct tr_terminal {
    FILE *screen;
    struct termios modes;
    int originals[3];  /* of each standard descriptor that now leads to `inlet`; else -1 */
    int inlet, output; /* a pipe */
    int wake;
    pthread_t thread;
    atomic_bool is_closing, is_interrupted;

    /* The thread's own. */
    bool (*is_complete)(const char *command);
    EditLine *editor;
    tr_buffer held, command;
    mbstate_t decoding;
    int columns;
    bool drops_line;

    pthread_mutex_t lock; /* over the rest */
    tr_texts commands, choices;
    bool has_ended;
    char *typed, *completion; /* what the thread asks to have completed, and the answer */
    size_t start;
};

static tr_terminal *terminal_of(EditLine *editor)
{
    void *terminal = NULL;
    el_get(editor, EL_CLIENTDATA, &terminal);
    return terminal;
}

static char *prompt(EditLine *editor)
{
    return (char *)(terminal_of(editor)->command.count ? "> " : "% ");
}

static void follow_width(tr_terminal *t)
{
    struct winsize size = {0};
    ioctl(STDIN_FILENO, TIOCGWINSZ, &size);
    int columns = size.ws_col ? size.ws_col : 80;
    if (columns != t->columns)
        el_resize(t->editor);
    t->columns = columns;
}

/* With every row that it has wrapped onto. */
static void erase_line(tr_terminal *t)
{
    const LineInfoW *line = el_wline(t->editor);
    int width = PROMPT_WIDTH;
    for (const wchar_t *at = line->buffer; at < line->cursor; at++)
        width += wcwidth(*at) < 0 ? 2 : wcwidth(*at);
    if (width >= t->columns)
        fprintf(t->screen, "\033[%dA", width / t->columns);
    fputs("\r\033[J", t->screen);
}

/* Whole lines, or with `all` the unfinished one too. */
static void show_output(tr_terminal *t, bool all)
{
    size_t size = t->held.count;
    while (!all && size && t->held.items[size - 1] != '\n')
        size--;
    if (!size)
        return;
    erase_line(t);
    fwrite(t->held.items, 1, size, t->screen);
    if (t->held.items[size - 1] != '\n')
        fputc('\n', t->screen);
    memmove(t->held.items, t->held.items + size, t->held.count -= size);
    el_set(t->editor, EL_REFRESH);
    fflush(t->screen);
}

static bool read_output(tr_terminal *t)
{
    char bytes[LONGEST_HELD_OUTPUT / 4];
    ssize_t size = read(t->output, bytes, sizeof bytes);
    if (size > 0)
        tr_buffer_append(&t->held, bytes, (size_t)size);
    return size > 0;
}

/* Shows output meanwhile. True if there is a key to read; false may be for any other reason. */
static bool await(tr_terminal *t, bool wants_keys)
{
    struct pollfd sources[] = {{t->output, POLLIN, 0}, {t->wake, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
    int ready = poll(sources, wants_keys ? 3 : 2, t->held.count ? LINE_PATIENCE : -1);
    follow_width(t);
    if (sources[0].revents)
        read_output(t);
    if (sources[1].revents)
        eventfd_read(t->wake, &(eventfd_t){0});
    show_output(t, ready == 0 || t->held.count > LONGEST_HELD_OUTPUT);
    return sources[2].revents;
}

static int read_character(EditLine *editor, wchar_t *character)
{
    tr_terminal *t = terminal_of(editor);
    for (char byte; !t->is_closing;) {
        if (!await(t, true))
            continue;
        if (read(STDIN_FILENO, &byte, 1) != 1)
            break;
        size_t size = mbrtowc(character, &byte, 1, &t->decoding);
        if (size == (size_t)-1)
            t->decoding = (mbstate_t){0};
        if (size <= 1)
            return 1;
    }
    *character = L'\0';
    return 0;
}

static unsigned char interrupt(EditLine *editor, int key)
{
    tr_terminal *t = terminal_of(editor);
    const LineInfoW *line = el_wline(editor);
    if (line->lastchar == line->buffer && !t->command.count)
        t->is_interrupted = true;
    t->drops_line = true;
    fputs("^C\n", t->screen);
    return CC_NEWLINE;
}

static void show_choices(tr_terminal *t)
{
    size_t used = 0; /* in bytes, which are never fewer than columns */
    for (size_t i = 0; i < t->choices.count && i < MOST_CHOICES_SHOWN; i++) {
        const char *choice = t->choices.items[i];
        bool fits = used + strlen("  ") + strlen(choice) < (size_t)t->columns;
        const char *gap = !used ? "" : fits ? "  " : "\n";
        tr_buffer_print(&t->held, "%s%s", gap, choice);
        used = strlen(choice) + (fits ? used + strlen(gap) : 0);
    }
    if (t->choices.count > MOST_CHOICES_SHOWN)
        tr_buffer_print(&t->held, "\nand %zu more", t->choices.count - MOST_CHOICES_SHOWN);
    show_output(t, true);
    tr_texts_free(&t->choices);
}

static bool is_answered(tr_terminal *t)
{
    pthread_mutex_lock(&t->lock);
    bool answered = !t->typed;
    pthread_mutex_unlock(&t->lock);
    return answered;
}

/* Withdraws the question if the script is too busy to answer, so that Ctrl-C can be read. */
static bool await_completion(tr_terminal *t, const char *typed)
{
    enum { PATIENCE = 1000 };
    pthread_mutex_lock(&t->lock);
    tr_replace_text(&t->typed, typed);
    tr_replace_text(&t->completion, NULL);
    pthread_mutex_unlock(&t->lock);
    while (!t->is_closing && !is_answered(t) && poll(&(struct pollfd){t->wake, POLLIN, 0}, 1, PATIENCE) > 0)
        await(t, false);
    pthread_mutex_lock(&t->lock);
    tr_replace_text(&t->typed, NULL);
    pthread_mutex_unlock(&t->lock);
    return t->completion != NULL;
}

static unsigned char complete(EditLine *editor, int key)
{
    tr_terminal *t = terminal_of(editor);
    const LineInfo *line = el_line(editor);
    char *typed = tr_copy(line->buffer, (size_t)(line->cursor - line->buffer));
    /* A tab that indents a pasted line asks for nothing. */
    if (!typed[strspn(typed, " ")]) {
        el_insertstr(editor, "    ");
    } else if (await_completion(t, typed)) {
        show_choices(t);
        el_deletestr(editor, (int)mbstowcs(NULL, typed + t->start, 0));
        el_insertstr(editor, t->completion);
    }
    free(typed);
    return CC_REFRESH;
}

static void open_editor(tr_terminal *t, History *past)
{
    t->editor = el_init("troupe", stdin, t->screen, t->screen);
    el_set(t->editor, EL_CLIENTDATA, t);
    el_set(t->editor, EL_EDITOR, "emacs");
    el_set(t->editor, EL_PROMPT, prompt);
    el_set(t->editor, EL_HIST, history, past);
    el_wset(t->editor, EL_GETCFN, read_character);
    /* Ctrl-C is a key, and what is typed ahead is not echoed twice. */
    el_set(t->editor, EL_SETTY, "-d", "-isig", NULL);
    el_set(t->editor, EL_SETTY, "-x", "-isig", "-icanon", "-echo", NULL);
    el_wset(t->editor, EL_ADDFN, L"troupe-complete", L"Complete the word", complete);
    el_wset(t->editor, EL_ADDFN, L"troupe-interrupt", L"Drop the line, or stop commands", interrupt);
    el_source(t->editor, NULL);
    el_set(t->editor, EL_BIND, "^I", "troupe-complete", NULL);
    el_set(t->editor, EL_BIND, "^C", "troupe-interrupt", NULL);
    el_set(t->editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
}

static History *recall_history(void)
{
    History *past = history_init();
    HistEvent event;
    tr_texts lines = {0};
    history(past, &event, H_SETSIZE, LINES_RECALLED);
    history(past, &event, H_SETUNIQUE, 1);
    tr_history_read(&lines);
    TR_EACH (line, lines)
        history(past, &event, H_ENTER, *line);
    tr_texts_free(&lines);
    return past;
}

static void take_line(tr_terminal *t, History *past, const char *typed)
{
    char *line = tr_copy(typed, strcspn(typed, "\n"));
    if (*line)
        history(past, &(HistEvent){0}, H_ENTER, line);
    tr_history_add(line);
    tr_buffer_print(&t->command, "%s\n", line);
    free(line);
    if (!t->is_complete(t->command.items))
        return;
    pthread_mutex_lock(&t->lock);
    TR_PUSH(t->commands, tr_copy(t->command.items, t->command.count - 1));
    pthread_mutex_unlock(&t->lock);
    t->command.count = 0;
}

static void read_lines(tr_terminal *t, History *past)
{
    for (;;) {
        int count;
        t->drops_line = false;
        const char *line = el_gets(t->editor, &count);
        if (t->drops_line)
            t->command.count = 0;
        else if (line && !t->is_closing)
            take_line(t, past, line);
        else
            return;
    }
}

static void pass_output_on(tr_terminal *t)
{
    do {
        fwrite(t->held.items ? t->held.items : "", 1, t->held.count, t->screen);
        t->held.count = 0;
    } while (read_output(t));
    fflush(t->screen);
}

static void *edit(void *context)
{
    tr_terminal *t = context;
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    uselocale(utf8);
    History *past = recall_history();
    open_editor(t, past);
    read_lines(t, past);
    fputs("\r\033[J", t->screen);
    el_end(t->editor);
    history_end(past);
    tcsetattr(STDIN_FILENO, TCSANOW, &t->modes);
    pthread_mutex_lock(&t->lock);
    t->has_ended = true;
    pthread_mutex_unlock(&t->lock);
    for (pass_output_on(t); !t->is_closing; pass_output_on(t))
        if (poll((struct pollfd[]){{t->output, POLLIN, 0}, {t->wake, POLLIN, 0}}, 2, LINE_PATIENCE) > 0)
            eventfd_read(t->wake, &(eventfd_t){0});
    pass_output_on(t);
    uselocale(LC_GLOBAL_LOCALE);
    if (utf8)
        freelocale(utf8);
    return NULL;
}

static void divert_output(tr_terminal *t)
{
    int ends[2];
    TR_REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
    t->output = ends[0];
    fcntl(t->output, F_SETFL, O_NONBLOCK);
    t->inlet = ends[1];
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++) {
        t->originals[file] = isatty(file) ? fcntl(file, F_DUPFD_CLOEXEC, 3) : -1;
        if (t->originals[file] >= 0)
            dup2(ends[1], file);
    }
}

tr_terminal *tr_terminal_open(bool (*is_complete)(const char *command), tr_error *err)
{
    const char *name = ttyname(STDIN_FILENO);
    FILE *screen = fopen(name ? name : "/dev/tty", "we");
    screen = screen ? screen : fopen("/dev/tty", "we");
    if (!screen) {
        tr_error_set(err, TR_FILE, "cannot write to the terminal");
        return NULL;
    }
    tr_terminal *t = TR_NEW(tr_terminal);
    t->screen = screen;
    t->is_complete = is_complete;
    t->wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    tcgetattr(STDIN_FILENO, &t->modes);
    fflush(stdout);
    divert_output(t);
    pthread_mutex_init(&t->lock, NULL);
    TR_REQUIRE(pthread_create(&t->thread, NULL, edit, t) == 0);
    return t;
}

void tr_terminal_close(tr_terminal *t)
{
    if (!t)
        return;
    fflush(stdout);
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++)
        if (t->originals[file] >= 0) {
            dup2(t->originals[file], file);
            close(t->originals[file]);
        }
    t->is_closing = true;
    eventfd_write(t->wake, 1);
    pthread_join(t->thread, NULL);
    pthread_mutex_destroy(&t->lock);
    close(t->inlet);
    close(t->output);
    close(t->wake);
    fclose(t->screen);
    tr_texts_free(&t->commands);
    tr_texts_free(&t->choices);
    free(t->held.items);
    free(t->command.items);
    free(t->completion);
    free(t);
}

char *tr_terminal_take_command(tr_terminal *t)
{
    pthread_mutex_lock(&t->lock);
    char *command = t->commands.count ? t->commands.items[0] : NULL;
    if (command)
        memmove(t->commands.items, t->commands.items + 1, --t->commands.count * sizeof command);
    pthread_mutex_unlock(&t->lock);
    return command;
}

bool tr_terminal_has_ended(tr_terminal *t)
{
    pthread_mutex_lock(&t->lock);
    bool has_ended = t->has_ended && !t->commands.count;
    pthread_mutex_unlock(&t->lock);
    return has_ended;
}

bool tr_terminal_take_interrupt(tr_terminal *t)
{
    return atomic_exchange(&t->is_interrupted, false);
}

void tr_terminal_complete(tr_terminal *t, tr_completer *completer, void *context)
{
    pthread_mutex_lock(&t->lock);
    if (t->typed) {
        t->completion = completer(context, t->typed, &t->start, &t->choices);
        tr_replace_text(&t->typed, NULL);
        eventfd_write(t->wake, 1);
    }
    pthread_mutex_unlock(&t->lock);
}
