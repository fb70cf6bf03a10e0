/* Starts ffmpeg, waits for it, and turns what it printed into an error. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memfd_create */
#include "app/film/ffmpeg.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MS = 5, MOST_PRINTED = 1 << 20, CANNOT_RUN = 127 };
#define DESCRIPTOR_PREFIX "/dev/fd/"

typedef TR_ARRAY(char *) word_list;

/* The caller frees it. NULL if there is none. */
static char *find_program(void)
{
    const char *folders = getenv("PATH");
    for (folders = folders ? folders : "/usr/local/bin:/usr/bin"; *folders; folders += *folders == ':') {
        size_t length = strcspn(folders, ":");
        char *path = tr_format("%.*s/ffmpeg", (int)length, folders);
        if (length && tr_is_file(path) && access(path, X_OK) == 0)
            return path;
        free(path);
        folders += length;
    }
    return NULL;
}

/* After a fork, since posix_spawn cannot ask for a signal at the parent's death. */
static _Noreturn void become_ffmpeg(char *const *words, int input, int log, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(CANNOT_RUN);
    if (input >= 0)
        dup2(input, STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    for (char *const *word = words; *word; word++)
        if (tr_starts_with(*word, DESCRIPTOR_PREFIX))
            fcntl((int)strtol(*word + strlen(DESCRIPTOR_PREFIX), NULL, 10), F_SETFD, 0);
    execv(words[0], words);
    _exit(CANNOT_RUN);
}

bool tr_ffmpeg_start(tr_ffmpeg *ffmpeg, const char *arguments, int input, tr_error *err)
{
    char *program = find_program();
    if (!program)
        return tr_fail(err, TR_FILE,
                       "films need the program ffmpeg, which is not on the PATH; install it, as with "
                       "`sudo apt install ffmpeg`, or render pictures with -o x-%%04d.png");
    /* Without -xerror, it reports success after failing to write the end of a file. */
    char *line = tr_format("-nostdin -hide_banner -loglevel error -xerror -y %s", arguments), *rest = NULL;
    word_list words = {0};
    TR_PUSH(words, program);
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        TR_PUSH(words, word);
    TR_PUSH(words, NULL);
    /* In memory, so that a full disk can still be reported. */
    int log = memfd_create("ffmpeg-log", MFD_CLOEXEC);
    pid_t parent = getpid(), id = log < 0 ? -1 : fork();
    if (id == 0)
        become_ffmpeg(words.items, input, log, parent);
    if (id > 0)
        *ffmpeg = (tr_ffmpeg){id, log};
    else
        tr_error_set(err, TR_FILE, "cannot run \"%s\": %s", program, strerror(errno));
    if (id < 0 && log >= 0)
        close(log);
    free(words.items);
    free(line);
    free(program);
    return id > 0;
}

void tr_ffmpeg_stop(tr_ffmpeg *ffmpeg)
{
    if (!ffmpeg->id)
        return;
    kill(ffmpeg->id, SIGKILL);
    while (waitpid(ffmpeg->id, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(ffmpeg->log);
    *ffmpeg = (tr_ffmpeg){0};
}

static bool check_ending(int status, const char *printed, tr_error *err)
{
    if (WIFSIGNALED(status))
        return tr_fail(err, TR_FILE, "ffmpeg was ended by a signal (%s)", strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == 0)
        return true;
    /* Its first line gives the cause, and the rest what came of it. */
    int length = (int)strcspn(printed, "\r\n");
    if (length)
        return tr_fail(err, TR_FILE, "ffmpeg failed: %.*s", length, printed);
    return tr_fail(err, TR_FILE, "ffmpeg failed, with status %d", WEXITSTATUS(status));
}

bool tr_ffmpeg_finish(tr_ffmpeg *ffmpeg, tr_give_up *give_up, tr_buffer *printed, tr_error *err)
{
    int status = 0;
    pid_t reaped;
    while ((reaped = waitpid(ffmpeg->id, &status, WNOHANG)) == 0) {
        if (give_up()) {
            tr_ffmpeg_stop(ffmpeg);
            return tr_fail(err, TR_FILE, "it was interrupted");
        }
        poll(NULL, 0, POLL_MS);
    }
    char *log = tr_alloc(MOST_PRINTED + 1, 1);
    bool ok = reaped > 0 && pread(ffmpeg->log, log, MOST_PRINTED, 0) >= 0
                  ? check_ending(status, log, err)
                  : tr_fail(err, TR_FILE, "cannot tell how ffmpeg ended: %s", strerror(errno));
    if (printed)
        tr_buffer_append(printed, log, strlen(log));
    free(log);
    close(ffmpeg->log);
    *ffmpeg = (tr_ffmpeg){0};
    return ok;
}
