/* Copies a script's output by stacking a channel on Tcl's standard ones. */
#include "script/echo.h"

#include "script/state.h"

/* Stacked on one of Tcl's standard channels. */
typedef struct {
    Tcl_Channel channel, below; /* `channel` is NULL once closed, which a script may do */
    tr_echo_function *hear;
    void *context;
} tap;

struct tr_echo {
    tap taps[2];
};

static int write_through(void *context, const char *bytes, int size, int *error)
{
    const tap *t = context;
    int written = (int)Tcl_WriteRaw(t->below, bytes, size);
    if (written < 0)
        *error = Tcl_GetErrno();
    else
        t->hear(t->context, bytes, (size_t)written);
    return written;
}

static int close_tap(void *context, Tcl_Interp *interp, int flags)
{
    if (!flags)
        ((tap *)context)->channel = NULL;
    return 0;
}

static void watch(void *context, int mask)
{
    Tcl_Channel below = ((tap *)context)->below;
    Tcl_ChannelWatchProc(Tcl_GetChannelType(below))(Tcl_GetChannelInstanceData(below), mask);
}

static int get_handle(void *context, int direction, void **handle)
{
    return Tcl_GetChannelHandle(((tap *)context)->below, direction, handle);
}

static const Tcl_ChannelType TAP = {.typeName = "echo",
                                    .version = TCL_CHANNEL_VERSION_5,
                                    .closeProc = TCL_CLOSE2PROC,
                                    .close2Proc = close_tap,
                                    .outputProc = write_through,
                                    .watchProc = watch,
                                    .getHandleProc = get_handle};

tr_echo *tr_echo_open(tr_echo_function *hear, void *context)
{
    tr_echo *echo = TR_NEW(tr_echo);
    for (size_t i = 0; i < TR_COUNT(echo->taps); i++) {
        tap *t = &echo->taps[i];
        *t = (tap){NULL, Tcl_GetStdChannel(i ? TCL_STDERR : TCL_STDOUT), hear, context};
        if (t->below)
            t->channel = Tcl_StackChannel(NULL, &TAP, t, TCL_WRITABLE, t->below);
    }
    return echo;
}

void tr_echo_close(tr_echo *echo)
{
    for (size_t i = 0; echo && i < TR_COUNT(echo->taps); i++)
        while (echo->taps[i].channel && Tcl_UnstackChannel(NULL, echo->taps[i].channel) == TCL_OK)
            continue;
    free(echo);
}
