/* Commands that create and play scores. */
#include "script/binding/timed.h"
#include "script/plots/formula_plots.h"
#include "script/plots/typesetting.h"
#include "script/run.h"
#include "script/variables/closure.h"

static void run_cue(void *context, void *cue, double time)
{
    tr_script *script = context;
    tr_closure *closure = cue;
    tr_error err;
    if (script->stage->halted || script->unwinding)
        return;
    tr_origin origin = {closure->body, closure->declaration};
    if (!tr_run_start_at(script, time, tr_closure_command(script, closure, NULL, 0), origin, &err))
        tr_run_later(script, 0, tr_closure_command(script, closure, NULL, 0), origin);
}

static void free_cue(void *cue)
{
    tr_closure_free(cue);
    free(cue);
}

static bool create_score(tr_call *call)
{
    tr_scores *scores = &call->stage->scores;
    const char *name = call->arg[0].value.text.bytes;
    if (tr_score_find(scores, name))
        return tr_fail(&call->err, TR_NAME, "there is already a score named \"%.200s\"; DeleteScore frees the name",
                       name);
    scores->movers = &call->stage->movers;
    scores->context = call->script;
    scores->run_cue = run_cue;
    scores->free_cue = free_cue;
    tr_score_create(scores, name);
    return tr_return(call, call->arg[0].word);
}

/* The first argument's. */
static tr_score *score_of(tr_call *call)
{
    tr_suggestion suggestion = {.word = call->arg[0].value.text.bytes};
    tr_score *score = tr_score_find(&call->stage->scores, suggestion.word);
    if (score)
        return score;
    TR_EACH (each, call->stage->scores.all)
        if (!(*each)->deleted)
            tr_suggestion_offer(&suggestion, (*each)->name);
    tr_error_set(&call->err, TR_OBJECT, "no score is named \"%.200s\"; CreateScore makes one", suggestion.word);
    tr_error_append_suggestion(&call->err, suggestion.best);
    return NULL;
}

/* Seconds, or a marker's name. With no word, `time` stays as it is. */
static bool time_of(tr_call *call, const tr_score *score, Tcl_Obj *word, double *time)
{
    if (!word || (tr_number_of(call->script, word, time) && *time >= 0 && *time <= 1e12))
        return true;
    tr_suggestion suggestion = {.word = tr_text_of(call->script, word).bytes};
    const tr_marker *marker = tr_score_marker(score, suggestion.word);
    if (marker) {
        *time = marker->time;
        return true;
    }
    TR_EACH (each, score->markers)
        tr_suggestion_offer(&suggestion, (*each)->name);
    tr_error_set(&call->err, TR_VALUE, "the time must be seconds from 0, or one of the score's markers");
    tr_error_append_word(call->script, &call->err, word);
    tr_error_append_suggestion(&call->err, suggestion.best);
    return false;
}

/* For commands that begin with a score and a time. */
static tr_score *score_and_time(tr_call *call, double *time)
{
    tr_score *score = score_of(call);
    return score && time_of(call, score, call->arg[1].word, time) ? score : NULL;
}

static bool add_keyframe(tr_call *call)
{
    tr_keyframe key = {.eased = call->arg[3].word != NULL};
    tr_score *score = score_and_time(call, &key.time);
    if (!score || (key.eased && !tr_ease_of(call, call->arg[3].word, &key.ease)))
        return false;
    if (!call->settings.count)
        return tr_fail(&call->err, TR_USAGE, "too few arguments: give a property and its value");
    TR_EACH (setting, call->settings)
        if (tr_property_id_of(setting->property) == TR_PROP_LIFETIME)
            return tr_fail(&call->err, TR_VALUE, "-lifetime cannot have keyframes; set it in a cue");
    if (!tr_nodes_check(call->world, &call->arg[2].nodes, call->settings.items, call->settings.count, &call->err) ||
        !tr_check_formula_setting(call, &call->arg[2].nodes) || !tr_typeset_keyframes(call, &call->arg[2].nodes))
        return false;
    TR_EACH (node, call->arg[2].nodes)
        TR_EACH (setting, call->settings) {
            key.value = setting->value;
            tr_score_add_keyframe(score, *node, setting->property, key);
        }
    return true;
}

static bool add_cut(tr_call *call)
{
    double time = 0;
    tr_score *score = score_and_time(call, &time);
    if (score)
        tr_score_add_cut(score, time, call->arg[2].value.node);
    return score != NULL;
}

static bool add_marker(tr_call *call)
{
    double time = 0;
    tr_score *score = score_and_time(call, &time);
    if (!score)
        return false;
    if (tr_number_of(call->script, call->arg[2].word, &(double){0}))
        return tr_fail(&call->err, TR_NAME, "a marker's name cannot be a number");
    tr_score_set_marker(score, call->arg[2].value.text.bytes, time);
    return true;
}

static bool add_cue(tr_call *call)
{
    double time = 0;
    tr_score *score = score_and_time(call, &time);
    if (!score)
        return false;
    tr_closure *closure = TR_NEW(tr_closure);
    *closure = tr_closure_make(call->script, NULL, call->arg[2].word);
    tr_score_add_cue(score, time, closure);
    Tcl_ResetResult(call->script->interp);
    return true;
}

static bool play_score(tr_call *call)
{
    const tr_argument *from = &call->arg[1], *to = &call->arg[2], *speed = &call->arg[3], *wait = &call->arg[5];
    tr_score *score = score_of(call);
    tr_score_play play = {.speed = speed->word ? speed->value.number : 1, .loop = call->arg[4].value.flag};
    double first = play.speed < 0 ? INFINITY : 0, last = play.speed < 0 ? 0 : INFINITY;
    if (!score || !time_of(call, score, from->word, &first) || !time_of(call, score, to->word, &last))
        return false;
    if (fabs(play.speed) < 1e-6)
        return tr_fail(&call->err, TR_VALUE, "-speed cannot be 0; PauseScore holds it still");
    bool waits = wait->word ? wait->value.flag : !play.loop;
    if (waits && !tr_check_can_wait(call))
        return false;
    play = (tr_score_play){tr_min(first, last), tr_max(first, last), copysign(play.speed, last - first), play.loop};
    uint64_t ticket = waits ? tr_new_ticket(call->script) : 0;
    double clock = tr_run_clock(call->script);
    tr_scores *scores = &call->stage->scores;
    tr_score_start(scores, score, play, clock, ticket);
    if (from->word)
        tr_score_seek(scores, score, first, clock);
    double end = clock + fabs((tr_min(last, score->length) - score->position) / play.speed);
    tr_score_catch_up(scores, score);
    Tcl_ResetResult(call->script->interp);
    return !waits || call->script->unwinding || tr_wait_for_ticket(call, ticket, 1, end);
}

static bool pause_score(tr_call *call)
{
    tr_score *score = score_of(call);
    if (score)
        tr_score_pause(&call->stage->scores, score);
    return score != NULL;
}

static bool seek_score(tr_call *call)
{
    double time = 0;
    tr_score *score = score_and_time(call, &time);
    if (score)
        tr_score_seek(&call->stage->scores, score, time, tr_run_clock(call->script));
    return score != NULL;
}

static bool get_score(tr_call *call)
{
    const tr_score *score = score_of(call);
    if (!score)
        return false;
    Tcl_Obj *markers = Tcl_NewObj();
    TR_EACH (marker, score->markers) {
        tr_append(markers, tr_new_string(call->script, (*marker)->name));
        tr_append(markers, Tcl_NewDoubleObj((*marker)->time));
    }
    Tcl_Obj *words[] = {Tcl_NewStringObj("time", -1),    Tcl_NewDoubleObj(tr_tidy(score->position, 1e5)),
                        Tcl_NewStringObj("length", -1),  Tcl_NewDoubleObj(score->length),
                        Tcl_NewStringObj("playing", -1), Tcl_NewWideIntObj(score->playing),
                        Tcl_NewStringObj("markers", -1), markers};
    return tr_return(call, Tcl_NewListObj(TR_COUNT(words), words));
}

static bool delete_score(tr_call *call)
{
    tr_score *score = score_of(call);
    if (score)
        tr_score_delete(&call->stage->scores, score);
    return score != NULL;
}

// clang-format off
const tr_command TR_SCORE_COMMANDS[] = {
    {"CreateScore", create_score, "name:text", 0,
     "An empty timeline. It is as long as its last keyframe, cut, marker or cue. Wherever its commands take a time, "
     "that is seconds from its start or a marker's name.",
     "CreateScore finale"},
    {"AddKeyframe", add_keyframe, "score:text time:word objects:objects -ease:word", TR_PROPERTIES,
     "The properties' values at that time. Numbers, colours and rotations follow a smooth curve through their "
     "keyframes, or reach this one by `-ease`; other properties change when it comes.",
     "AddKeyframe intro 2 ball -at {0 3 0} -color gold"},
    {"AddCut", add_cut, "score:text time:word camera:camera", 0,
     "From that time the score shows the world through that camera. Before its first cut it leaves the camera alone.",
     "AddCut intro 3 [CreateCamera -at {0 2 -9}]"},
    {"AddMarker", add_marker, "score:text time:word marker:text", 0,
     "Names a time.",
     "AddMarker intro 4 chorus"},
    {"AddCue", add_cue, "score:text time:word script:word", 0,
     "A script that starts, as with `Spawn`, each time that the playhead reaches the time, in either direction.",
     "AddCue intro 1.5 { SetObject ball -color red }"},
    {"PlayScore", play_score, "score:text -from:word -to:word -speed:number -loop:flag -wait:flag", 0,
     "Plays from the playhead, or from the start if that is at the end. A negative `-speed`, or a `-from` later than "
     "`-to`, plays backwards. It waits until the score ends or is paused, unless it loops or has `-wait 0`.",
     "PlayScore intro -from 1 -speed 2"},
    {"PauseScore", pause_score, "score:text", 0,
     "Holds the playhead where it is.",
     "PauseScore intro"},
    {"SeekScore", seek_score, "score:text time:word", 0,
     "Puts the playhead there, and everything in the score as it is at that time. Cues on the way do not run.",
     "SeekScore intro 2.5"},
    {"GetScore", get_score, "score:text", 0,
     "A dict: the playhead's `time`, the `length`, whether it is `playing`, and a dict of its `markers`.",
     "puts [dict get [GetScore intro] time]"},
    {"DeleteScore", delete_score, "score:text", 0,
     "Stops and forgets it, leaving its objects as they stand.",
     "DeleteScore intro"},
    {0},
};
// clang-format on
