/* The control messages that a host sends. */
#include "server/state.h"

#include <stdarg.h>
#include <stdio.h>

void tr_peer_send(tr_peer *peer, const tr_buffer *message, bool binary)
{
    tr_peer_post(peer, message, binary ? TR_STATE_MESSAGE : TR_CONTROL_MESSAGE);
}

void tr_peer_deliver(tr_peer *peer, tr_buffer message)
{
    tr_json_close(&message, '}');
    tr_peer_send(peer, &message, false);
    free(message.items);
}

void tr_host_broadcast(tr_host *host, tr_buffer message)
{
    tr_json_close(&message, '}');
    TR_EACH_PRESENT (peer, host)
        tr_peer_send(peer, &message, false);
    free(message.items);
}

tr_buffer tr_chat_message(const char *kind, const tr_account *from, const char *text)
{
    tr_buffer message = tr_json_begin("chat");
    tr_json_put_text(&message, "kind", kind);
    if (from) {
        tr_json_put_id(&message, "user", from->id);
        tr_json_put_text(&message, "name", from->name);
    }
    tr_json_put_text(&message, "text", text);
    return message;
}

void tr_host_tell(void *context, tr_user *user, const char *text)
{
    tr_host *host = context;
    tr_buffer message = tr_chat_message("tell", NULL, text);
    tr_json_close(&message, '}');
    if (user)
        tr_peer_post(user->attendant, &message, TR_TOLD_MESSAGE);
    else
        TR_EACH_PRESENT (peer, host)
            tr_peer_post(peer, &message, TR_TOLD_MESSAGE);
    free(message.items);
}

void tr_peer_notice(tr_peer *peer, const char *format, ...)
{
    char text[2 * TR_LONGEST_CHAT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tr_peer_deliver(peer, tr_chat_message("notice", NULL, text));
}

void tr_peer_turn_away(tr_peer *peer, bool may_retry, const char *format, ...)
{
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    tr_buffer message = tr_json_begin("refused");
    tr_json_put_text(&message, "reason", reason);
    tr_json_put_flag(&message, "retry", may_retry);
    tr_peer_deliver(peer, message);
    tr_peer_send_last(peer);
    if (peer->link.close)
        peer->link.close(peer->link.context, may_retry);
    peer->link = (tr_peer_link){0};
    peer->dropped = true;
    peer->host->totals.refusals++;
}

void tr_peer_send_question(tr_peer *peer)
{
    tr_buffer message = tr_json_begin("ask");
    tr_json_put_id(&message, "question", peer->question);
    if (peer->question_text)
        tr_json_put_text(&message, "text", peer->question_text);
    tr_json_close(&message, '}');
    tr_peer_post(peer, &message, TR_ASKED_MESSAGE);
    free(message.items);
}

static uint64_t id_of(const tr_host *host, tr_node node)
{
    if (!tr_node_exists(host->stage->world, node))
        return 0;
    return host->publisher ? tr_publisher_id(host->publisher, node) : node;
}

static void survey(const tr_peer *peer, tr_world_message *world_settings)
{
    const tr_stage *stage = peer->host->stage;
    tr_node camera = tr_user_camera(stage, peer->user);
    memset(world_settings, 0, sizeof *world_settings);
    world_settings->title_hash = tr_hash_bytes(stage->window.title, strlen(stage->window.title)) | 1;
    const char *fault = peer->host->fault;
    if (fault && tr_roles_include(peer->user->roles, "admin"))
        world_settings->fault_hash = tr_hash_bytes(fault, strlen(fault)) | 1;
    world_settings->camera = camera == tr_world_get_settings(stage->world)->camera ? 0 : id_of(peer->host, camera);
    world_settings->own_view = camera == TR_WORLD;
    world_settings->spawn = stage->rules.walk.spawn;
    world_settings->speed = stage->rules.walk.speed;
    world_settings->width = stage->window.width;
    world_settings->height = stage->window.height;
    world_settings->walks = stage->rules.walked;
    world_settings->flies = stage->rules.walk.may_fly;
    world_settings->builds = tr_user_may_build(stage, peer->user);
    world_settings->digs = tr_user_may_dig(stage, peer->user);
    const bool reads[] = {stage->script_reads_keys, stage->script_reads_mouse, stage->script_reads_hover,
                          stage->script_reads_chat};
    memcpy(world_settings->reads, reads, sizeof reads);
}

void tr_peer_send_world_settings(tr_peer *peer)
{
    static const char *const readable[] = {"keys", "mouse", "hover", "chat"};
    tr_world_message now;
    survey(peer, &now);
    if (memcmp((const char *)&now, (const char *)&peer->world_settings, sizeof now) == 0)
        return;
    memcpy(&peer->world_settings, &now, sizeof now);
    tr_buffer message = tr_json_begin("world");
    tr_json_put_text(&message, "title", peer->host->stage->window.title);
    tr_json_open(&message, "size", '[');
    tr_json_put_number(&message, NULL, now.width);
    tr_json_put_number(&message, NULL, now.height);
    tr_json_close(&message, ']');
    tr_json_put_flag(&message, "walks", now.walks);
    tr_json_put_number(&message, "speed", now.speed);
    tr_json_put_flag(&message, "fly", now.flies);
    tr_json_put_vector(&message, "spawn", now.spawn);
    tr_json_put_flag(&message, "build", now.builds);
    if (now.digs)
        tr_json_put_flag(&message, "dig", true);
    tr_json_open(&message, "reads", '[');
    for (size_t i = 0; i < TR_COUNT(readable); i++)
        if (now.reads[i])
            tr_json_put_text(&message, NULL, readable[i]);
    tr_json_close(&message, ']');
    if (now.fault_hash)
        tr_json_put_text(&message, "fault", peer->host->fault);
    if (now.camera)
        tr_json_put_id(&message, "camera", now.camera);
    else
        tr_json_put_text(&message, "camera", now.own_view ? "own" : "shared");
    tr_peer_deliver(peer, message);
}

static tr_buffer list_people(tr_host *host, bool only_news)
{
    tr_buffer message = tr_json_begin("people");
    tr_json_open(&message, "here", '[');
    TR_EACH_PRESENT (peer, host) {
        if (only_news && !peer->is_news)
            continue;
        tr_json_open(&message, NULL, '{');
        tr_json_put_id(&message, "user", peer->user->id);
        tr_json_put_text(&message, "name", peer->user->name);
        tr_json_put_text(&message, "roles", peer->user->roles);
        tr_json_put_flag(&message, "away", peer->user->away);
        tr_json_put_id(&message, "avatar", id_of(host, peer->user->avatar));
        tr_json_close(&message, '}');
    }
    tr_json_close(&message, ']');
    return message;
}

void tr_peer_send_people(tr_peer *peer)
{
    tr_peer_deliver(peer, list_people(peer->host, false));
}

void tr_host_announce_people(tr_host *host)
{
    bool has_news = host->departed.count > 0;
    TR_EACH_PRESENT (peer, host) {
        peer->is_news |= peer->announced_avatar != peer->user->avatar;
        has_news |= peer->is_news;
    }
    if (!has_news)
        return;
    tr_buffer message = list_people(host, true);
    tr_json_open(&message, "left", '[');
    TR_EACH (id, host->departed)
        if (!tr_host_peer(host, *id))
            tr_json_put_id(&message, NULL, *id);
    tr_json_close(&message, ']');
    tr_host_broadcast(host, message);
    host->departed.count = 0;
    TR_EACH_PRESENT (peer, host) {
        peer->is_news = false;
        peer->announced_avatar = peer->user->avatar;
    }
}
