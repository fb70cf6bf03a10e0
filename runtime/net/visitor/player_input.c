#include "net/visitor/player_input.h"

#include "net/visitor/control_messages.h"

/* In seconds, between two messages about one stick, or about the aim. */
static const double SENDING_GAP = 0.03;

/* Values are rounded to these many parts of one, so that noise is not sent. */
static const double STICK_STEPS = 1e3, AIM_STEPS = 1e5;

void tr_visitor_take_wanted_input(tr_visitor *v, const tr_input_message *message)
{
    tr_wanted_input *wanted = &v->visit.input;
    tr_key_uses_free(&wanted->keys);
    *wanted = (tr_wanted_input){.any_key = message->any, .aim = message->aim, .version = wanted->version + 1};
    for (size_t i = 0; i < message->keys.list.count; i++) {
        tr_key key = tr_key_by_name(message->keys.list.items[i]);
        const char *text = i < message->labels.list.count ? message->labels.list.items[i] : "";
        if (key != TR_NO_KEY && !tr_key_use_of(&wanted->keys, key))
            TR_PUSH(wanted->keys,
                    (tr_key_use){key, *text && strlen(text) <= TR_LONGEST_KEY_TEXT ? tr_copy_text(text) : NULL});
    }
    TR_EACH (name, message->sticks.list) {
        int side = tr_place_of_name(TR_STICK_NAMES, *name);
        if (side < TR_STICK_COUNT)
            wanted->sticks[side] = true;
    }
    int view = tr_place_of_name(TR_VIEW_RULE_NAMES, message->view);
    v->visit.options = (tr_user_options){TR_VIEW_RULE_NAMES[view] ? view : TR_ANY_PERSON, message->mouselook};

    /* This may be a new script, which has heard nothing yet. */
    v->sent.is_aim_known = !message->aim && tr_aims_equal(&v->sent.aim, &TR_STRAIGHT_AIM);
    for (int side = 0; side < TR_STICK_COUNT; side++)
        v->sent.is_stick_known[side] = !tr_stick_is_tilted(v->sent.sticks[side]);
}

static double rounded(double value, double steps)
{
    return round(value * steps) / steps + 0.0;
}

void tr_visitor_tilt_sticks(tr_visitor *v, const tr_stick sticks[TR_STICK_COUNT], double now)
{
    for (int side = 0; side < TR_STICK_COUNT; side++) {
        tr_stick stick = {rounded(sticks[side].x, STICK_STEPS), rounded(sticks[side].y, STICK_STEPS)};
        if (!v->visit.input.sticks[side] || now < v->sent.sticks_due[side] ||
            (v->sent.is_stick_known[side] && tr_sticks_equal(stick, v->sent.sticks[side])))
            continue;
        v->sent.sticks[side] = stick;
        v->sent.is_stick_known[side] = true;
        v->sent.sticks_due[side] = now + SENDING_GAP;
        tr_visitor_send(
            v, &(tr_message){TR_MESSAGE_STICK, .stick = {TR_STICK_NAMES[side], {true, stick.x}, {true, stick.y}}});
    }
}

/* False if the host has it already, or there is none. */
static bool send_aim(tr_visitor *v)
{
    const tr_aim *aim = &v->aim;
    if (tr_same(aim->direction, TR_ZERO) || (v->sent.is_aim_known && tr_aims_equal(aim, &v->sent.aim)))
        return false;
    v->sent.aim = *aim;
    v->sent.is_aim_known = true;
    tr_visitor_send(v,
                    &(tr_message){TR_MESSAGE_AIM, .aim = {aim->is_own, {true, aim->offset}, {true, aim->direction}}});
    return true;
}

static tr_vec3 rounded_vector(tr_vec3 v)
{
    return (tr_vec3){rounded(v.x, AIM_STEPS), rounded(v.y, AIM_STEPS), rounded(v.z, AIM_STEPS)};
}

void tr_visitor_aim(tr_visitor *v, tr_aim aim, double now)
{
    v->aim = (tr_aim){aim.is_own, rounded_vector(aim.offset), rounded_vector(aim.direction)};
    if (v->visit.input.aim && now >= v->sent.aim_due && send_aim(v))
        v->sent.aim_due = now + SENDING_GAP;
}

void tr_visitor_send_aim_before(tr_visitor *v, const tr_message *message)
{
    const tr_visit *visit = &v->visit;
    if ((message->type == TR_MESSAGE_KEY && message->key.down && visit->script_reads_keys) ||
        (message->type == TR_MESSAGE_MOUSE && message->mouse.button && visit->script_reads_mouse) ||
        message->type == TR_MESSAGE_CONTROL || (message->type == TR_MESSAGE_SAY && visit->script_reads_chat))
        send_aim(v);
}
