/* Finds the control that a visitor's message is for, and tells the visitor when its outcome has been sent. */
#include "server/controls.h"

#include "scene/components/control.h"
#include "server/accounts/sanctions.h"

/* A field sends its text at every key. */
static const double SECONDS_BETWEEN_MUTE_NOTICES = 10;

typedef struct tr_kept_value {
    tr_kind kind;
    char *key, *value;
} kept_value;

/* An id may date from before a reload, and then stands for another object or for none. */
static tr_node control_meant(const tr_peer *peer, const tr_control_message *message)
{
    const tr_world *world = peer->host->stage->world;
    uint64_t id = message->object;
    tr_node node = peer->host->options.alone ? id : peer->viewer ? tr_viewer_node(peer->viewer, id) : TR_WORLD;
    tr_kind kind = tr_node_exists(world, node) ? tr_node_kind(world, node) : 0;
    if ((kind & TR_ANY_CONTROL) && (!message->kind || message->kind == kind) &&
        (!message->key || strcmp(message->key, tr_control_key(world, node)) == 0))
        return node;
    /* Two buttons with the same text may do quite different things. */
    bool has_variable = message->key && message->kind <= TR_ANY_KIND && (message->kind & TR_TIED_CONTROL);
    return has_variable ? tr_control_find(world, (tr_kind)message->kind, message->key, peer->user->id) : TR_WORLD;
}

static void offer(tr_peer *peer, const tr_control_message *message)
{
    tr_host *host = peer->host;
    tr_node control = control_meant(peer, message);
    if (!control)
        return;
    tr_kind kind = tr_node_kind(host->stage->world, control);
    if (kind == TR_FIELD_CONTROL && peer->account->muted) {
        if (tr_token_bucket_take(&peer->controls.mute_notices, 1 / SECONDS_BETWEEN_MUTE_NOTICES, 1, host->now))
            tr_peer_tell_of_mute(peer);
    } else if (message->value || kind == TR_BUTTON_CONTROL) {
        tr_stage_control(host->stage, peer->user, control, message->value ? message->value : "");
    }
}

void tr_peer_take_control(tr_peer *peer, const tr_control_message *message)
{
    if (message->serial)
        peer->controls.unsettled = message->serial;
    offer(peer, message);
}

static bool is_change_by(const tr_event *event, const tr_user *user)
{
    return event->type == TR_CHANGE && event->user == user->id;
}

void tr_peer_settle_controls(tr_peer *peer)
{
    const tr_stage *stage = peer->host->stage;
    if (!peer->controls.unsettled || peer->controls.kept.count)
        return;
    for (size_t i = stage->input.count; peer->user->queued.count && i-- > 0;)
        if (is_change_by(&stage->input.items[i], peer->user))
            return;
    tr_peer_send(peer, &(tr_message){TR_MESSAGE_SETTLED, .settled.serial = peer->controls.unsettled});
    peer->controls.unsettled = 0;
}

void tr_peer_keep_controls(tr_peer *peer)
{
    const tr_stage *stage = peer->host->stage;
    const tr_world *world = stage->world;
    for (size_t i = 0; peer->user->queued.count && i < stage->input.count; i++) {
        const tr_event *event = &stage->input.items[i];
        if (is_change_by(event, peer->user) && tr_node_exists(world, event->object) &&
            (tr_node_kind(world, event->object) & TR_TIED_CONTROL))
            TR_PUSH(peer->controls.kept,
                    (kept_value){tr_node_kind(world, event->object), tr_copy_text(tr_control_key(world, event->object)),
                                 tr_copy_text(event->text)});
    }
}

void tr_peer_resume_controls(tr_peer *peer)
{
    if (!peer->user || !peer->host->stage->started)
        return;
    TR_EACH (kept, peer->controls.kept)
        offer(peer, &(tr_control_message){.kind = kept->kind, .key = kept->key, .value = kept->value});
    tr_peer_free_controls(peer);
}

void tr_peer_free_controls(tr_peer *peer)
{
    TR_EACH (kept, peer->controls.kept) {
        free(kept->key);
        free(kept->value);
    }
    free(peer->controls.kept.items);
    memset(&peer->controls.kept, 0, sizeof peer->controls.kept);
}
