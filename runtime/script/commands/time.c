#include "script/handler.h"
#include "script/run.h"
#include "script/variables/closure.h"

/* A loop of shorter waits than this would all but hang its frame. */
static const double SHORTEST_WAIT = 1e-6;

static bool wait_for(tr_call *call)
{
    double seconds = call->arg[0].value.number;
    return tr_wait(call, seconds < SHORTEST_WAIT ? -1 : tr_run_clock(call->script) + seconds);
}

static bool wait_until(tr_call *call)
{
    double time = call->arg[0].value.number;
    return time <= tr_run_clock(call->script) + TR_INSTANT || tr_wait(call, time);
}

static bool spawn(tr_call *call)
{
    tr_closure closure = tr_closure_make(call->script, NULL, call->arg[0].word);
    bool ok = tr_run_start(call->script, tr_closure_command(call->script, &closure, NULL, 0),
                           (tr_origin){closure.body, closure.declaration, NULL}, &call->err);
    tr_closure_free(&closure);
    return ok;
}

static bool send_message(tr_call *call)
{
    tr_event event = {
        .type = TR_MESSAGE, .object = call->node, .message = call->arg[1].word, .value = call->arg[2].word};
    return tr_handlers_dispatch(call->script, &event, &call->err);
}

static bool set_tempo(tr_call *call)
{
    tr_stage_set_tempo(call->stage, call->arg[0].value.number);
    return true;
}

static bool get_time(tr_call *call)
{
    return tr_return(call, Tcl_NewDoubleObj(call->stage->time));
}
static bool get_frame(tr_call *call)
{
    return tr_return(call, Tcl_NewWideIntObj((Tcl_WideInt)call->stage->frame));
}

/* Escape means "quit" to someone alone. On a host, stopping would restart the world for everyone. */
static bool stop_movie(tr_call *call)
{
    const tr_user *user = tr_stage_user(call->stage, tr_causing_user(call->script));
    bool is_visitors_escape = user && user->id != TR_LOCAL_USER && user->keys_down[tr_key_by_name("escape")];
    call->stage->stopping |= !is_visitors_escape;
    return true;
}

// clang-format off
const tr_command TR_TIME_COMMANDS[] = {
    {"on", tr_declare_handler, "event:text | ?-filter value ...? ?fields? body", TR_REST | TR_QUERY,
     "Declares a handler. `fields` names those of the event's fields that the body wants, in any order. An event may "
     "have many handlers, which run in the order written. `troupe help events` lists the events.",
     "on keydown -key space {user} { puts \"user $user fired\" }"},
    {"Wait", wait_for, "seconds:seconds", TR_QUERY,
     "Pauses this run alone, on the movie's clock. `Wait 0` resumes next frame. Fractions of a frame are kept, so a "
     "thousand waits of 0.01 take ten seconds.",
     "Wait 0.5"},
    {"WaitUntil", wait_until, "time:seconds", TR_QUERY,
     "Pauses this run until the movie's clock reaches that time, if it has not already.",
     "WaitUntil 2"},
    {"Spawn", spawn, "script:word", TR_QUERY,
     "Starts a separate run, which goes at once up to its first wait. It sees variables as a handler does.",
     "Spawn { Wait 1; DeleteObject ball }"},
    {"Send", send_message, "objects:objects message:word ?value:word", TR_FOR_EACH | TR_QUERY,
     "Runs the `message` handlers for each object at once, each up to its first wait.",
     "Send @tree grow 1.1"},
    {"SetTempo", set_tempo, "framesPerSecond:tempo", 0,
     "How many frames the world advances each second, whatever the display's rate. It starts at 60.",
     "SetTempo 30"},
    {"GetTime", get_time, "", TR_QUERY,
     "The movie's time in seconds. The top level starts at 0, and each frame adds one over the tempo.",
     "puts [GetTime]"},
    {"GetFrame", get_frame, "", TR_QUERY,
     "The frame's number: 0 as the top level starts, then 1, 2 and so on.",
     "puts [GetFrame]"},
    {"StopMovie", stop_movie, "", TR_QUERY,
     "Ends the movie once this frame is finished. On a host, it does nothing in answer to a visitor's Escape.",
     "Wait 1; StopMovie"},
    {0},
};
// clang-format on
