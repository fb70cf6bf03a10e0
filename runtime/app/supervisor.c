/* The parent process of a host: notices crashes and stalls, and restarts the world with exponential backoff. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for accept4 */
#include "app/supervisor.h"

#include "app/launch_options.h"
#include "base/clock.h"
#include "base/memory.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

/* In seconds. A wait that lasted longer than LONGEST_POLL means that the whole machine was paused. */
static const double POLL_PERIOD = 0.1, LONGEST_POLL = 0.25;
/* How long a world may show no sign of life: in a handler, beyond that handler's allowance, if it is computing and if
 * it is blocked; and outside any handler, where it may be waiting for the disk. */
static const double MOST_BUSY_STALL = 3, MOST_BLOCKED_STALL = 9, MOST_ENGINE_STALL = 60;
/* How long a handler may stall once the world has been told to stop. */
static const double MOST_STOPPING_STALL = 3;
/* Exponential backoff between starts, which is forgotten once a world has lasted STEADY_RUN. */
static const double FIRST_PAUSE = 1, LONGEST_PAUSE = 30, STEADY_RUN = 60;

enum { MOST_REFUSALS_A_POLL = 64 };

typedef struct {
    tr_supervisor_options options;
    tr_supervised *shared;
    sigset_t signals;
    int stop_signal; /* the first that asked the host to stop, or 0 */
    double pause;
    uint64_t suspects[TR_MOST_DISABLED_HANDLERS]; /* handlers that have brought the world down once */
    unsigned suspect_count, reloads;
} supervisor;

/* One world's process. */
typedef struct {
    pid_t id;
    clockid_t processor_clock;
    int status;
    bool is_suspended, was_killed;
    unsigned beats;
    double silence, busy_at_beat; /* seconds since the last beat; its processor time then */
} child;

/* The signal, or 0 if none came within POLL_PERIOD. */
static int await_signal(const supervisor *s)
{
    int number = sigtimedwait(&s->signals, NULL, &(struct timespec){.tv_nsec = (long)(POLL_PERIOD * 1e9)});
    return number > 0 ? number : 0;
}

static double processor_seconds(const child *c)
{
    struct timespec used = {0};
    clock_gettime(c->processor_clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static bool has_stalled(const supervisor *s, child *c, double seconds)
{
    const tr_heartbeat *heartbeat = &s->shared->heartbeat;
    unsigned beats = heartbeat->beats;
    double busy = processor_seconds(c), allowance = heartbeat->allowance;
    if (beats != c->beats) {
        c->beats = beats;
        c->silence = 0;
        c->busy_at_beat = busy;
    } else if (!c->is_suspended) {
        c->silence += fmin(seconds, LONGEST_POLL);
    }
    if (allowance == 0)
        return c->silence > MOST_ENGINE_STALL;
    if (s->stop_signal)
        return c->silence > MOST_STOPPING_STALL;
    return c->silence > allowance + MOST_BLOCKED_STALL ||
           fmin(c->silence, busy - c->busy_at_beat) > allowance + MOST_BUSY_STALL;
}

static bool has_exited(child *c)
{
    while (waitpid(c->id, &c->status, WNOHANG | WUNTRACED | WCONTINUED) > 0) {
        if (WIFEXITED(c->status) || WIFSIGNALED(c->status))
            return true;
        c->is_suspended = WIFSTOPPED(c->status);
    }
    return false;
}

static void kill_child(child *c)
{
    c->was_killed = true;
    kill(c->id, SIGKILL);
}

/* A second Ctrl-C does not wait for the world. */
static void pass_on(supervisor *s, child *c, int number)
{
    if (number == SIGINT && s->stop_signal)
        kill_child(c);
    if (number != SIGHUP && !s->stop_signal)
        s->stop_signal = number;
    kill(c->id, number);
}

static void watch(supervisor *s, child *c)
{
    clock_getcpuclockid(c->id, &c->processor_clock);
    for (double last_poll = tr_real_seconds(); !has_exited(c);) {
        int number = await_signal(s);
        if (number && number != SIGCHLD)
            pass_on(s, c, number);
        double now = tr_real_seconds();
        if (!c->was_killed && has_stalled(s, c, now - last_poll))
            kill_child(c);
        last_poll = now;
    }
}

/* True at the second failure of that handler since the script was last saved. */
static bool disable_if_repeated(supervisor *s, uint64_t handler)
{
    tr_heartbeat *heartbeat = &s->shared->heartbeat;
    if (s->reloads != s->shared->reloads)
        s->suspect_count = 0;
    s->reloads = s->shared->reloads;
    for (unsigned i = 0; i < s->suspect_count; i++)
        if (s->suspects[i] == handler && heartbeat->disabled_count < TR_MOST_DISABLED_HANDLERS) {
            heartbeat->disabled[heartbeat->disabled_count++] = handler;
            return true;
        }
    if (s->suspect_count < TR_MOST_DISABLED_HANDLERS)
        s->suspects[s->suspect_count++] = handler;
    return false;
}

static void report_failure(supervisor *s, const child *c)
{
    tr_heartbeat *heartbeat = &s->shared->heartbeat;
    heartbeat->place[sizeof heartbeat->place - 1] = '\0';
    char what[128];
    if (c->was_killed)
        snprintf(what, sizeof what, "stopped answering for %.0f s", c->silence);
    else if (WIFSIGNALED(c->status))
        snprintf(what, sizeof what, "crashed (%s)", strsignal(WTERMSIG(c->status)));
    else
        snprintf(what, sizeof what, "crashed (status %d)", WEXITSTATUS(c->status));
    if (heartbeat->handler)
        fprintf(stderr, "%s: the world %s in this handler%s\n", heartbeat->place, what,
                disable_if_repeated(s, heartbeat->handler)
                    ? ", for the second time; it will not be started again until the script is saved"
                    : "");
    else if (*heartbeat->place)
        fprintf(stderr, "troupe: the world %s; the last that it ran was %s\n", what, heartbeat->place);
    else
        fprintf(stderr, "troupe: the world %s\n", what);
}

/* Each is closed one poll later, once its request has come: closing with that unread would reset the connection. */
static size_t refuse_arrivals(const supervisor *s, int *refused, size_t count)
{
    static const char REPLY[] = "HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/plain; charset=utf-8\r\n"
                                "Retry-After: 2\r\nConnection: close\r\nContent-Length: 29\r\n\r\n"
                                "The world is starting again.\n";
    char request[16 << 10];
    for (size_t i = 0; i < count; i++) {
        if (recv(refused[i], request, sizeof request, 0) > 0 && !s->options.is_secure)
            send(refused[i], REPLY, sizeof REPLY - 1, MSG_NOSIGNAL);
        close(refused[i]);
    }
    for (count = 0; count < MOST_REFUSALS_A_POLL; count++)
        if ((refused[count] = accept4(s->options.listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC)) < 0)
            break;
    return count;
}

static double time_of_saving(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9 : 0;
}

static void back_off(supervisor *s, double lifetime)
{
    s->pause = lifetime >= STEADY_RUN ? 0 : s->pause;
    double end = tr_real_seconds() + s->pause, saved = time_of_saving(s->options.script);
    if (s->pause > 0)
        fprintf(stderr, "troupe: starting the world again in %.0f s, or when the script is saved\n", s->pause);
    else
        fputs("troupe: starting the world again\n", stderr);
    int refused[MOST_REFUSALS_A_POLL];
    size_t count = 0;
    while (!s->stop_signal && tr_real_seconds() < end && time_of_saving(s->options.script) == saved) {
        count = refuse_arrivals(s, refused, count);
        int number = await_signal(s);
        s->stop_signal = number == SIGINT || number == SIGTERM ? number : 0;
    }
    while (count)
        close(refused[--count]);
    s->pause = s->pause > 0 ? fmin(2 * s->pause, LONGEST_PAUSE) : FIRST_PAUSE;
    if (time_of_saving(s->options.script) != saved) {
        s->shared->heartbeat.disabled_count = 0;
        s->shared->reloads++;
    }
}

static int become_world(const supervisor *s, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(TR_EXIT_FAULT);
    int status = s->options.run_world(s->options.context, s->shared);
    s->shared->has_ended = true;
    return status;
}

int tr_supervise(const tr_supervisor_options *options)
{
    supervisor s = {*options,
                    mmap(NULL, sizeof(tr_supervised), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    TR_REQUIRE(s.shared != MAP_FAILED);
    sigemptyset(&s.signals);
    for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, SIGCHLD, 0}; *number; number++)
        sigaddset(&s.signals, *number);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, the child's status would be lost */
    signal(SIGPIPE, SIG_IGN);
    sigprocmask(SIG_BLOCK, &s.signals, NULL);
    struct termios modes; /* which a world with --shell changes, and cannot put back if it crashes */
    bool has_terminal = options->uses_terminal && tcgetattr(STDIN_FILENO, &modes) == 0;
    for (pid_t parent = getpid(); !s.stop_signal;) {
        double began = tr_real_seconds();
        s.shared->has_ended = false;
        s.shared->heartbeat.allowance = 0;
        s.shared->heartbeat.handler = 0;
        *s.shared->heartbeat.place = '\0';
        child c = {fork()};
        if (c.id == 0)
            return become_world(&s, parent);
        if (c.id < 0) {
            fprintf(stderr, "troupe: cannot start the world's process: %s\n", strerror(errno));
        } else {
            watch(&s, &c);
            bool is_orderly = s.shared->has_ended && WIFEXITED(c.status);
            if (is_orderly && (s.shared->is_over || !s.shared->has_served || s.stop_signal))
                return WEXITSTATUS(c.status);
            if (!is_orderly && has_terminal)
                tcsetattr(STDIN_FILENO, TCSANOW, &modes);
            if (!is_orderly)
                report_failure(&s, &c);
        }
        if (s.stop_signal)
            return 128 + s.stop_signal;
        if (!s.shared->has_served || s.shared->is_over)
            return TR_EXIT_FAULT;
        back_off(&s, tr_real_seconds() - began);
    }
    return 0;
}
