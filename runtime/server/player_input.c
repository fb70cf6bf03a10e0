#include "server/player_input.h"

#include "stage/player_input.h"

void tr_peer_send_wanted_input(tr_peer *peer)
{
    const tr_wanted_input *wanted = &peer->host->stage->wanted_input;
    tr_user *user = peer->user;
    /* Both counts only rise, and start again on a new stage. */
    uint64_t version = wanted->version + user->options_version;
    if (version == peer->announced_input)
        return;
    /* They may have taken this user over from a connection whose sticks were tilted. */
    for (int side = 0; side < TR_STICK_COUNT && !peer->announced_input; side++)
        tr_stage_tilt_stick(peer->host->stage, user, (tr_stick_side)side, (tr_stick){0});
    peer->announced_input = version;
    tr_message message = {TR_MESSAGE_INPUT, .input = {.keys.given = true,
                                                      .labels.given = true,
                                                      .any = wanted->any_key,
                                                      .sticks.given = true,
                                                      .aim = wanted->aim,
                                                      .view = TR_VIEW_RULE_NAMES[user->options.view],
                                                      .mouselook = user->options.mouse_look}};
    TR_EACH (use, wanted->keys) {
        TR_PUSH(message.input.keys.list, tr_key_name(use->key));
        TR_PUSH(message.input.labels.list, use->text ? use->text : "");
    }
    for (int side = 0; side < TR_STICK_COUNT; side++)
        if (wanted->sticks[side])
            TR_PUSH(message.input.sticks.list, TR_STICK_NAMES[side]);
    tr_peer_send(peer, &message);
    tr_message_free(&message);
}

void tr_peer_take_stick(tr_peer *peer, const tr_stick_message *message)
{
    tr_stick_side side = (tr_stick_side)tr_place_of_name(TR_STICK_NAMES, message->side);
    if (side < TR_STICK_COUNT)
        tr_stage_tilt_stick(peer->host->stage, peer->user, side, (tr_stick){message->x.value, message->y.value});
}

void tr_peer_take_aim(tr_peer *peer, const tr_aim_message *message)
{
    if (!message->offset.mistyped && !message->direction.mistyped)
        tr_stage_aim(peer->host->stage, peer->user,
                     (tr_aim){message->own, message->offset.value, message->direction.value});
}
