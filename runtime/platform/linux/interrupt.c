/* The handlers of SIGINT, SIGTERM and SIGHUP. */
#include "platform/linux/interrupt.h"

#include <signal.h>
#include <stddef.h>
#include <unistd.h>

enum { GRACE_SECONDS = 3 };

/* A signal handler has nowhere else to write. */
static volatile sig_atomic_t noted, has_hung_up;

static void note(int number)
{
    noted = number;
    if (number != SIGINT)
        alarm(GRACE_SECONDS);
}

static void end_grace(int number)
{
    raise(noted ? noted : number);
}

static void catch_once(int number, void (*handler)(int))
{
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)}, NULL);
}

void tr_catch_interrupt(void)
{
    catch_once(SIGINT, note);
}

void tr_catch_termination(void)
{
    catch_once(SIGALRM, end_grace);
    catch_once(SIGTERM, note);
    /* Under nohup it is ignored, and must stay so. */
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        catch_once(SIGHUP, note);
}

static void note_for_host(int number)
{
    if (number == SIGHUP)
        has_hung_up = true;
    else
        noted = number;
}

void tr_catch_host_signals(void)
{
    sigset_t caught;
    sigemptyset(&caught);
    sigaddset(&caught, SIGCHLD);
    for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, 0}; *number; number++) {
        sigaction(*number, &(struct sigaction){.sa_handler = note_for_host, .sa_flags = SA_RESTART}, NULL);
        sigaddset(&caught, *number);
    }
    sigprocmask(SIG_UNBLOCK, &caught, NULL);
}

bool tr_take_hang_up(void)
{
    bool had = has_hung_up;
    if (had)
        has_hung_up = false;
    return had;
}

bool tr_was_interrupted(void)
{
    return noted != 0;
}

int tr_interrupted_status(void)
{
    return noted ? 128 + noted : 0;
}
