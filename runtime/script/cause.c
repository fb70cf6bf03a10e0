/* Tracks whether a user or the script itself caused the current run. */
#include "script/cause.h"

#include "script/state.h"

void tr_cause_take_event(tr_script *script, const tr_event *event)
{
    /* Those who are there at the start join again at every reload. */
    bool is_scripted = event->type == TR_STOP_MOVIE || script->stage->frame == 0;
    bool is_presence = event->type == TR_USER_JOIN || event->type == TR_USER_LEAVE;
    if (is_scripted)
        script->cause = (tr_cause){TR_CAUSE_SCRIPT};
    else if (is_presence)
        script->cause = (tr_cause){TR_CAUSE_USER};
    else if (event->user)
        tr_cause_take_input(script, event->user);
    else
        script->cause = (tr_cause){TR_CAUSE_UNKNOWN};
}

void tr_cause_take_input(tr_script *script, tr_user_id user)
{
    script->cause = (tr_cause){TR_CAUSE_USER, user, script->stage->time};
    script->stage->has_had_input = true;
}

bool tr_is_caused_by_user(const tr_script *script)
{
    tr_cause_kind kind = script->cause.kind;
    return kind == TR_CAUSE_USER || (kind == TR_CAUSE_UNKNOWN && script->stage->has_had_input);
}

tr_user_id tr_causing_user(const tr_script *script)
{
    return script->cause.user;
}
