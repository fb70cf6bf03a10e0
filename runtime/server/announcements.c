/* Composes the `chat`, `world` and `people` messages from the stage. */
#include "server/announcements.h"

#include "scene/components/sign.h"
#include "server/questions.h"

/* The whole list is sent again whenever it changes. */
enum { MOST_MOUSE_OBJECTS = 2000 };

void tr_host_tell(void *context, tr_user *user, const char *text)
{
    tr_host *host = context;
    tr_buffer message = tr_message_write(&(tr_message){TR_MESSAGE_CHAT, .chat = {.kind = "tell", .text = text}});
    if (user)
        tr_peer_post(user->attendant, &message, TR_TOLD_MESSAGE);
    else
        TR_EACH_PRESENT (peer, host)
            tr_peer_post(peer, &message, TR_TOLD_MESSAGE);
    free(message.items);
}

void tr_host_ask(void *context, tr_user *user, uint64_t question, const char *text)
{
    tr_peer *peer = user->attendant;
    if (!text && question != peer->question)
        return;
    peer->question = question;
    tr_replace_text(&peer->question_text, text);
    tr_peer_send_question(peer);
}

static uint64_t id_of(const tr_host *host, tr_node node)
{
    if (!tr_node_exists(host->stage->world, node))
        return 0;
    return host->publisher ? tr_publisher_id(host->publisher, node) : node;
}

/* Those on the screen come first, since they take no clicks unless they are listed. */
static void list_objects(const tr_host *host, const tr_nodes *objects, const char *the_rest, tr_buffer *words)
{
    const tr_world *world = host->stage->world;
    size_t count = 0;
    for (int on_screen = 1; on_screen >= 0; on_screen--)
        TR_EACH (object, *objects)
            if (*object && tr_node_exists(world, *object) && tr_node_is_on_screen(world, *object) == on_screen &&
                ++count <= MOST_MOUSE_OBJECTS)
                tr_buffer_print(words, "%llu ", (unsigned long long)id_of(host, *object));
    if (count > MOST_MOUSE_OBJECTS)
        tr_buffer_print(words, "%s ", the_rest);
}

/* For the handlers of the events from `first` to `last`. NULL if there are none; the caller frees it. */
static char *mouse_filters(const tr_host *host, tr_event_type first, tr_event_type last)
{
    const tr_director *director = &host->stage->director;
    tr_nodes objects = {0};
    tr_buffer words = {0};
    for (tr_event_type type = first; director->list_mouse_filters && type <= last; type++)
        director->list_mouse_filters(director->context, type, &objects, &words);
    list_objects(host, &objects, last < TR_DRAG ? "world" : "any", &words);
    free(objects.items);
    if (words.count)
        words.items[words.count - 1] = 0;
    return words.items;
}

void tr_host_check_mouse_filters(tr_host *host)
{
    host->filters_hash = 0;
    for (tr_event_type type = TR_MOUSE_DOWN; type <= TR_DROP; type++) {
        char *filters = mouse_filters(host, type, type);
        host->filters_hash =
            tr_hash_number(host->filters_hash) + (filters ? tr_hash_bytes(filters, strlen(filters)) : 0);
        free(filters);
    }
}

static void summarise(const tr_peer *peer, tr_world_summary *summary)
{
    const tr_stage *stage = peer->host->stage;
    tr_node camera = tr_user_camera(stage, peer->user);
    memset(summary, 0, sizeof *summary);
    summary->title_hash = tr_hash_bytes(stage->window.title, strlen(stage->window.title)) | 1;
    const char *fault = peer->host->fault;
    if (fault && tr_roles_include(peer->user->roles, "admin"))
        summary->fault_hash = tr_hash_bytes(fault, strlen(fault)) | 1;
    summary->camera = camera == tr_world_get_settings(stage->world)->camera ? 0 : id_of(peer->host, camera);
    summary->filters_hash = peer->host->filters_hash;
    summary->own_view = camera == TR_WORLD;
    summary->spawn = stage->rules.walk.spawn;
    summary->speed = stage->rules.walk.speed;
    summary->width = stage->window.width;
    summary->height = stage->window.height;
    summary->walks = stage->rules.walked;
    summary->flies = stage->rules.walk.may_fly;
    summary->builds = tr_user_may_build(stage, peer->user);
    summary->digs = tr_user_may_dig(stage, peer->user);
    const bool reads[] = {stage->script_reads_keys, stage->script_reads_mouse, stage->script_reads_hover,
                          stage->script_reads_chat, stage->script_reads_moves, stage->script_reads_wheel};
    memcpy(summary->reads, reads, sizeof reads);
}

void tr_peer_send_world_settings(tr_peer *peer)
{
    static const char *const readable[] = {"keys", "mouse", "hover", "chat", "moves", "wheel"};
    tr_world_summary now;
    summarise(peer, &now);
    if (memcmp((const char *)&now, (const char *)&peer->announced_world, sizeof now) == 0)
        return;
    memcpy(&peer->announced_world, &now, sizeof now);
    tr_message message = {TR_MESSAGE_WORLD, .world = {.title = peer->host->stage->window.title,
                                                      .size = {true, now.width, now.height},
                                                      .walks = now.walks,
                                                      .speed = {true, now.speed},
                                                      .fly = now.flies,
                                                      .spawn = {true, now.spawn},
                                                      .build = now.builds,
                                                      .dig = {.given = now.digs, .value = true},
                                                      .reads.given = true,
                                                      .fault = now.fault_hash ? peer->host->fault : NULL,
                                                      .camera = {now.camera, now.own_view ? "own" : "shared"}}};
    for (size_t i = 0; i < TR_COUNT(readable); i++)
        if (now.reads[i])
            TR_PUSH(message.world.reads.list, readable[i]);
    char *down = mouse_filters(peer->host, TR_MOUSE_DOWN, TR_MOUSE_DOWN);
    char *up = mouse_filters(peer->host, TR_MOUSE_UP, TR_MOUSE_UP);
    char *hover = mouse_filters(peer->host, TR_MOUSE_ENTER, TR_MOUSE_LEAVE);
    char *drag = mouse_filters(peer->host, TR_DRAG, TR_DROP);
    message.world.down = down;
    message.world.up = up;
    message.world.hover = hover;
    message.world.drag = drag;
    tr_peer_send(peer, &message);
    tr_message_free(&message);
    free(down);
    free(up);
    free(hover);
    free(drag);
}

/* The caller frees the message. */
static tr_message list_people(tr_host *host, bool only_changed)
{
    tr_message message = {TR_MESSAGE_PEOPLE, .people.here.given = true};
    TR_EACH_PRESENT (peer, host) {
        const tr_user *user = peer->user;
        if (!only_changed || peer->has_changed)
            TR_PUSH(message.people.here.list, (tr_message_person){.user = user->id,
                                                                  .name = user->name,
                                                                  .roles = user->roles,
                                                                  .away = user->away,
                                                                  .avatar = id_of(host, user->avatar)});
    }
    return message;
}

void tr_peer_send_people(tr_peer *peer)
{
    tr_message message = list_people(peer->host, false);
    tr_peer_send(peer, &message);
    tr_message_free(&message);
}

void tr_host_announce_people(tr_host *host)
{
    bool has_changes = host->departed.count > 0;
    TR_EACH_PRESENT (peer, host) {
        peer->has_changed |= peer->announced_avatar != peer->user->avatar;
        has_changes |= peer->has_changed;
    }
    if (!has_changes)
        return;
    tr_message message = list_people(host, true);
    message.people.left.given = true;
    TR_EACH (id, host->departed)
        if (!tr_host_peer(host, *id))
            TR_PUSH(message.people.left.list, *id);
    tr_host_broadcast(host, &message);
    tr_message_free(&message);
    host->departed.count = 0;
    TR_EACH_PRESENT (peer, host) {
        peer->has_changed = false;
        peer->announced_avatar = peer->user->avatar;
    }
}
