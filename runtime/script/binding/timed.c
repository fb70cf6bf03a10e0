/* Reads -over and the other options of timed motion, and starts the tweens. */
#include "script/binding/timed.h"

#include "animation/owned_value.h"
#include "scene/outdoors/grounding.h"
#include "script/plots/typesetting.h"
#include "script/run.h"

#include <inttypes.h>
#include <string.h>

/* A loop of shorter motions than this would all but hang its frame. */
static const double SHORTEST_MOTION = 1e-6;

/* No path can be spelt this way, since no name is a number. */
static const char HANDLE_PREFIX[] = "motion/";

const char *tr_timed_option_name(tr_timed_option option)
{
    static const char *const names[TR_TIMED_OPTION_COUNT] = {"-over", "-ease", "-wait", "-repeat", "-pingpong"};
    return names[option];
}

static tr_timed *give(tr_call *call, tr_timed_option option)
{
    if (!call->timed.given)
        call->timed = (tr_timed){.timing.plays = 1};
    call->timed.given |= 1U << option;
    return &call->timed;
}

bool tr_ease_of(tr_call *call, Tcl_Obj *word, tr_ease *ease)
{
    if (tr_ease_parse(tr_text_of(call->script, word).bytes, ease))
        return true;
    tr_error_set(&call->err, TR_VALUE, "-ease must be one of");
    for (unsigned family = 0; tr_ease_family_name(family); family++)
        tr_error_append(&call->err, " %s", tr_ease_family_name(family));
    tr_error_append(&call->err, ", from quad on with or without -in, -out or -inout");
    tr_error_append_word(call->script, &call->err, word);
    return false;
}

bool tr_timed_read(tr_call *call, tr_timed_option option, Tcl_Obj *word)
{
    static const tr_type types[TR_TIMED_OPTION_COUNT] = {[TR_OPTION_OVER] = {TR_NUMBER, 0, 1e12},
                                                         [TR_OPTION_WAIT] = {TR_FLAG},
                                                         [TR_OPTION_REPEAT] = {TR_INTEGER, 1, 1e12},
                                                         [TR_OPTION_PINGPONG] = {TR_FLAG}};
    tr_timed *timed = give(call, option);
    if (option == TR_OPTION_EASE)
        return tr_ease_of(call, word, &timed->timing.ease);
    tr_value value = {.number = INFINITY};
    if (!(option == TR_OPTION_REPEAT && strcmp(tr_word_text(call->script, word), "forever") == 0) &&
        !tr_value_of(call->script, &types[option], tr_timed_option_name(option), &word, 1, &value, &call->err)) {
        tr_error_append(&call->err, "%s", option == TR_OPTION_REPEAT ? " (or the word forever)" : "");
        return false;
    }
    if (option == TR_OPTION_OVER)
        timed->timing.seconds = value.number < SHORTEST_MOTION ? 0 : value.number;
    else if (option == TR_OPTION_REPEAT)
        timed->timing.plays = value.number;
    else
        *(option == TR_OPTION_WAIT ? &timed->wait : &timed->timing.pingpong) = value.flag;
    return true;
}

void tr_timed_assume_seconds(tr_call *call, double seconds)
{
    if (!tr_timed_was_given(call, TR_OPTION_OVER))
        give(call, TR_OPTION_OVER)->timing.seconds = tr_clamp(seconds, SHORTEST_MOTION, 1e12);
}

void tr_timed_assume_even_pace(tr_call *call)
{
    if (!tr_timed_was_given(call, TR_OPTION_EASE))
        give(call, TR_OPTION_EASE)->timing.ease = TR_LINEAR;
}

void tr_timed_assume_endless(tr_call *call, double seconds_a_lap)
{
    if (!tr_timed_was_given(call, TR_OPTION_OVER) && !tr_timed_was_given(call, TR_OPTION_REPEAT))
        give(call, TR_OPTION_REPEAT)->timing.plays = INFINITY;
    tr_timed_assume_seconds(call, seconds_a_lap);
}

bool tr_timed_begin(tr_call *call)
{
    tr_timed *timed = &call->timed;
    if (call->command->seconds > 0)
        tr_timed_assume_seconds(call, call->command->seconds);
    if (!timed->given)
        return true;
    if (timed->timing.seconds == 0 && (timed->timing.plays > 1 || timed->timing.pingpong))
        return tr_fail(&call->err, TR_USAGE, "-repeat and -pingpong need -over, for how long each takes");
    if (!tr_timed_was_given(call, TR_OPTION_WAIT))
        timed->wait = !isinf(timed->timing.plays);
    timed->wait &= timed->timing.seconds > 0;
    timed->timing.start = tr_run_clock(call->script);
    timed->ticket = (tr_ticket){tr_new_ticket(call->script), timed->wait};
    return !timed->wait || tr_check_can_wait(call);
}

bool tr_perform(tr_call *call, tr_node node, tr_motion *motion)
{
    tr_timed *timed = &call->timed;
    if (!tr_call_takes_time(call)) {
        tr_movers_perform(&call->stage->movers, node, motion);
        tr_node_apply_grounding(call->world, node);
        return true;
    }
    tr_movers_start(&call->stage->movers, node, motion, &timed->timing, timed->ticket);
    timed->only_node = !timed->started++ || timed->only_node == node ? node : TR_WORLD;
    return true;
}

bool tr_perform_step(tr_call *call, tr_motion_kind kind, tr_vec3 axis, double amount)
{
    /* Field by field: a script may do this ten thousand times a frame, and the rest is for other kinds. */
    tr_motion motion;
    motion.kind = kind;
    motion.step = (__typeof__(motion.step)){axis, amount};
    return tr_perform(call, call->node, &motion);
}

bool tr_perform_going(tr_call *call, tr_spot to)
{
    return tr_perform(call, call->node, &(tr_motion){TR_GO, .go.to.spot = to});
}

bool tr_perform_aim(tr_call *call, tr_spot at)
{
    return tr_perform(call, call->node, &(tr_motion){TR_AIM, .aim.at.spot = at});
}

bool tr_perform_facing(tr_call *call, tr_vec3 direction)
{
    return tr_perform(call, call->node,
                      &(tr_motion){TR_AIM, .aim = {.at.spot.offset = direction, .is_direction = true}});
}

static bool check_gradual(tr_call *call, const tr_nodes *nodes, const tr_setting *setting)
{
    const tr_property *property = setting->property;
    if (setting->value.unset)
        return tr_fail(&call->err, TR_VALUE, "%s cannot change gradually to inherit; give a value", property->name);
    tr_property_id id = tr_property_id_of(property);
    if (id == TR_PROP_TEXT && tr_are_formulas(call->world, nodes))
        return true;
    if (id == TR_PROP_VALUE)
        return tr_fail(&call->err, TR_VALUE, "-value follows the control's variable; use AnimateVariable on that");
    return (tr_type_is_gradual(&property->type) && id != TR_PROP_LIFETIME) || id == TR_PROP_POINTS ||
           tr_fail(&call->err, TR_VALUE, "%s cannot change gradually; set it with SetObject, or in a score",
                   property->name);
}

bool tr_perform_settings(tr_call *call, const tr_nodes *nodes, const tr_setting *settings, size_t count)
{
    bool gradual = tr_call_takes_time(call);
    for (size_t i = 0; gradual && i < count; i++)
        if (!check_gradual(call, nodes, &settings[i]))
            return false;
    if (!(gradual ? tr_nodes_check(call->world, nodes, settings, count, &call->err) &&
                        tr_morph_formulas(call, nodes, settings, count)
                  : tr_configure_and_typeset(call, nodes, settings, count)))
        return false;
    if (!gradual && !call->stage->movers.motion_count)
        return true;
    TR_EACH (node, *nodes)
        for (size_t i = 0; i < count; i++) {
            if (gradual && tr_property_id_of(settings[i].property) == TR_PROP_TEXT)
                continue;
            tr_motion tween = {TR_TWEEN, .tween = {settings[i].property, settings[i].value}};
            if (gradual)
                tr_perform(call, *node, &tween);
            else
                tr_movers_make_way(&call->stage->movers, *node, &tween);
        }
    return true;
}

Tcl_Obj *tr_new_motion_handle(uint64_t ticket, tr_node node)
{
    char text[64];
    return Tcl_NewStringObj(text, snprintf(text, sizeof text, "%s%" PRIu64 ".%" PRIu64, HANDLE_PREFIX, ticket, node));
}

bool tr_motion_handle_of(const tr_script *script, Tcl_Obj *word, tr_motion_filter *filter)
{
    const char *text = tr_word_text(script, word);
    if (!tr_starts_with(text, HANDLE_PREFIX))
        return false;
    char *end;
    filter->ticket = strtoull(text + strlen(HANDLE_PREFIX), &end, 10);
    if (!filter->ticket || *end != '.')
        return false;
    filter->node = strtoull(end + 1, &end, 10);
    filter->any_node = filter->node == TR_WORLD;
    return !*end;
}

bool tr_timed_end(tr_call *call)
{
    const tr_timed *timed = &call->timed;
    if (!timed->wait)
        return tr_return(call, tr_new_motion_handle(timed->ticket.number, timed->only_node));
    double end = tr_timing_end(&timed->timing);
    /* With nothing to move it still takes its time, so that the story keeps its pace. */
    if (!timed->started)
        return tr_wait(call, isinf(end) ? -1 : end);
    return tr_wait_for_ticket(call, timed->ticket.number, timed->started, end);
}
