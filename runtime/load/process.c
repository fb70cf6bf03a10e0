/* Spawns the importer, and passes bytes to and from it within a time limit. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for closing the descriptors that the child inherits */
#include "load/process.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BASE_SECONDS = 60, SECONDS_PER_MEGABYTE = 2, EXIT_WAIT_MS = 2000 };

/* Gives an errno. */
static int spawn(tr_process *process, int socket)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    char *arguments[] = {process->job->importer, process->job->language, NULL};
    int fault =
        posix_spawn(&process->id, arguments[0], &actions, &attributes, arguments, process->job->environment.items);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return fault;
}

static bool fail_to_start(const tr_load_job *job, int fault, tr_error *err)
{
    if (job->as_terrain && fault == ENOENT)
        return tr_fail(err, TR_FILE,
                       "terrain files need GDAL, which this Troupe was built without; run `make terrain` "
                       "in its source folder, and `make install` again if it was installed");
    if (job->language && fault == ENOENT)
        return tr_fail(err, TR_FILE,
                       "speech needs eSpeak NG, which this Troupe was built without; install libespeak-ng-dev, and "
                       "build it again");
    return tr_fail(err, TR_FILE, "cannot run the importer \"%s\": %s", job->importer, strerror(fault));
}

bool tr_process_start(tr_process *process, tr_load_job *job, tr_error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_to_start(job, errno, err);
    *process = (tr_process){.job = job, .socket = ends[0]};
    int fault = spawn(process, ends[1]);
    close(ends[1]);
    if (!fault)
        return true;
    close(ends[0]);
    return fail_to_start(job, fault, err);
}

void tr_process_stop(tr_process *process)
{
    if (process->id && waitpid(process->id, NULL, WNOHANG) == 0) {
        kill(process->id, SIGKILL);
        while (waitpid(process->id, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    close(process->socket);
}

/* Its socket closes a moment before it can be reaped. */
static bool fail_by_ending(tr_process *process, tr_error *err)
{
    int status = 0;
    pid_t reaped = 0;
    for (int waited = 0; !reaped && waited < EXIT_WAIT_MS && !atomic_load(&process->job->cancelled); waited++) {
        poll(NULL, 0, 1);
        reaped = waitpid(process->id, &status, WNOHANG);
    }
    if (reaped)
        process->id = 0;
    if (reaped <= 0)
        return tr_fail(err, TR_FILE, "the importer ended without a result");
    if (WIFSIGNALED(status))
        return tr_fail(err, TR_FILE, "the importer crashed (%s)", strsignal(WTERMSIG(status)));
    return tr_fail(err, TR_FILE, "the importer ended without a result (status %d)", WEXITSTATUS(status));
}

static double time_limit(const tr_process *process)
{
    if (process->job->import_seconds > 0)
        return process->job->import_seconds;
    return BASE_SECONDS + SECONDS_PER_MEGABYTE * (double)(process->bytes_sent >> 20);
}

static bool wait_until_ready(tr_process *process, short event, tr_error *err)
{
    for (int ready = 0; ready <= 0;) {
        if (!tr_load_job_may_continue(process->job, err))
            return false;
        if (process->seconds_used > time_limit(process))
            return tr_fail(err, TR_LIMIT, "the importer took longer than its limit of %g s", time_limit(process));
        double began = tr_real_seconds();
        ready = poll(&(struct pollfd){.fd = process->socket, .events = event}, 1, TR_LOAD_JOB_POLL_MS);
        double waited = tr_real_seconds() - began;
        process->seconds_used += waited < 1 ? waited : 1; /* any longer, and we were both suspended */
    }
    return true;
}

static bool is_passing(ssize_t result)
{
    return result < 0 && (errno == EAGAIN || errno == EINTR);
}

bool tr_process_send(tr_process *process, const void *bytes, size_t size, tr_error *err)
{
    process->bytes_sent += size;
    for (size_t at = 0; at < size;) {
        if (!wait_until_ready(process, POLLOUT, err))
            return false;
        ssize_t sent = send(process->socket, (const char *)bytes + at, size - at, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent > 0)
            at += (size_t)sent;
        else if (!is_passing(sent))
            break;
    }
    return true;
}

bool tr_process_receive(tr_process *process, tr_buffer *bytes, size_t size, tr_error *err)
{
    for (bytes->count = 0; bytes->count < size;) {
        if (!wait_until_ready(process, POLLIN, err))
            return false;
        size_t step = size - bytes->count < TR_LOAD_JOB_BLOCK_SIZE ? size - bytes->count : TR_LOAD_JOB_BLOCK_SIZE;
        TR_RESERVE(*bytes, bytes->count + step + 1);
        ssize_t got = recv(process->socket, bytes->items + bytes->count, step, MSG_DONTWAIT);
        if (got > 0)
            bytes->count += (size_t)got;
        else if (!is_passing(got))
            return fail_by_ending(process, err);
    }
    tr_buffer_append(bytes, "", 0);
    return true;
}
