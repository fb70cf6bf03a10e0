/* A key that a bot holds: the world's script hears it, and it steers the bot's avatar as it would a person's. */
#include "script/commands/held_key.h"

#include "net/visitor/visitor.h"
#include "script/handler.h"
#include "script/run.h"

#include <string.h>

typedef struct {
    tr_visitor *bot;
    const tr_stage *stage;
    const char *key;
    double steered_at, until; /* the stage's times */
} held_key;

static bool is(const held_key *held, const char *key)
{
    return strcmp(held->key, key) == 0;
}

/* It changes only what this key steers, since another run may hold another. */
static void steer(held_key *held, bool down)
{
    tr_walk_input input = *tr_visitor_steering(held->bot);
    int ahead =
        is(held, "w") + is(held, "up") + is(held, "pad-up") - is(held, "s") - is(held, "down") - is(held, "pad-down");
    int right = is(held, "d") + is(held, "pad-right") - is(held, "a") - is(held, "pad-left");
    int turn = is(held, "left") - is(held, "right");
    input.ahead = ahead ? ahead * down : input.ahead;
    input.right = right ? right * down : input.right;
    input.jump = is(held, "space") || is(held, "pad-a") ? down : input.jump;
    input.run = is(held, "shift") || is(held, "pad-ls") ? down : input.run;
    input.yaw = remainder(input.yaw + turn * TR_TURNING_SPEED * (held->stage->time - held->steered_at), 360);
    held->steered_at = held->stage->time;
    tr_visitor_steer(held->bot, &input);
}

static bool hold_on(void *context)
{
    held_key *held = context;
    steer(held, true);
    return held->stage->time >= held->until - TR_INSTANT;
}

static void let_go(void *context)
{
    held_key *held = context;
    steer(held, false);
    tr_visitor_key(held->bot, held->key, false);
    free(held);
}

bool tr_hold_key(tr_call *call)
{
    tr_key key;
    if (!tr_key_of(call, call->arg[0].word, &key) || !tr_check_can_wait(call))
        return false;
    double now = call->stage->time;
    held_key held = {call->script->bot, call->stage, tr_key_name(key), now, now + call->arg[1].value.number};
    tr_visitor_key(held.bot, held.key, true);
    return tr_wait_until(call, (tr_awaited){tr_copy(&held, sizeof held), hold_on, .release = let_go});
}
