/* A visitor's life: connecting, the copy of the world, and walking in it. */
#include "net/visitor/control_changes.h"
#include "net/visitor/control_messages.h"
#include "scene/journal.h"
#include "scene/node.h"

tr_visitor *tr_visitor_create(const tr_visitor_link *link, const tr_credentials *credentials)
{
    tr_visitor *v = TR_NEW(tr_visitor);
    v->link = *link;
    tr_replace_text(&v->token, credentials->token);
    tr_replace_text(&v->admin_key, credentials->admin_key);
    tr_replace_text(&v->secrets, credentials->secrets);
    tr_replace_text(&v->name, credentials->name);
    tr_replace_text(&v->device, credentials->device);
    v->resumes = credentials->resumes;
    v->sent.aim = TR_STRAIGHT_AIM;
    v->visit = (tr_visit){.title = tr_copy_text("Troupe"), .width = 1280, .height = 720};
    v->replica = link->world ? NULL : tr_replica_create(link->want_asset, link->context);
    v->prediction = tr_prediction_create();
    return v;
}

void tr_visitor_destroy(tr_visitor *v)
{
    if (!v)
        return;
    for (size_t i = 0; i < TR_NEWS_KEPT; i++)
        tr_news_free(&v->news[i]);
    for (size_t i = 0; i < TR_OUTCOMES_KEPT; i++)
        tr_news_free(&v->outcomes[i]);
    tr_news_free(&v->news_in_hand);
    tr_visitor_forget_people(v);
    tr_requests_free(&v->requests);
    tr_control_changes_free(v);
    tr_texts_free(&v->visit.choices);
    tr_key_uses_free(&v->visit.input.keys);
    tr_prediction_destroy(v->prediction);
    if (v->replica)
        tr_replica_destroy(v->replica);
    free(v->visit.down_filters);
    free(v->visit.up_filters);
    free(v->visit.hover_filters);
    free(v->visit.drag_filters);
    void *owned[] = {v->token,         v->admin_key,   v->secrets,           v->name,
                     v->visit.trouble, v->visit.title, v->visit.question,    v->visit.people.items,
                     v->visit.fault,   v->device,      v->unconfirmed_lines, v};
    for (size_t i = 0; i < TR_COUNT(owned); i++)
        free(owned[i]);
}

void tr_visitor_move(tr_visitor *v, tr_world *world)
{
    v->link.world = world;
    v->moves++;
    tr_visitor_forget_drag(v);
    tr_visitor_await_player_state(v, false);
}

void tr_visitor_look_on(tr_visitor *v, tr_user_id user, tr_node avatar, tr_node camera, bool own_view)
{
    if (!v->visit.people.count)
        TR_PUSH(v->visit.people, (tr_person){.name = tr_copy_text(""), .roles = tr_copy_text("")});
    v->visit.people.items->id = v->visit.user = user;
    v->visit.people.items->avatar = avatar;
    v->visit.presence = TR_PRESENT;
    v->camera = camera;
    v->own_view = own_view;
}

void tr_visitor_connected(tr_visitor *v)
{
    tr_visitor_await_player_state(v, false);
    v->has_state = false;
    tr_requests_rewind(&v->requests);
    tr_replace_text(&v->visit.trouble, NULL);

    tr_hello_message hello = {.version = TR_PROTOCOL_VERSION,
                              .token = v->token,
                              .admin = v->admin_key,
                              .secret = v->secrets,
                              .name = v->name,
                              .device = v->device,
                              .resume = v->resumes};
    tr_visitor_send(v, &(tr_message){TR_MESSAGE_HELLO, .hello = hello});
}

void tr_visitor_disconnected(tr_visitor *v, const char *why)
{
    /* The host's own reason, if it gave one, says more than the socket's. */
    if (!v->visit.trouble)
        v->visit.trouble = tr_copy_text(why);
    if (v->visit.presence != TR_TURNED_AWAY)
        v->visit.presence = TR_CONNECTING;
    tr_visitor_report_unconfirmed(v);
    tr_control_changes_rewind(v);
    tr_texts_free(&v->visit.choices);
    tr_visitor_forget_drag(v);
    tr_replace_text(&v->visit.question, NULL);
}

/* A whole new world takes effect as it is received, between two advances. Its changes belong to the next frame. */
static void begin_frame(tr_visitor *v)
{
    if (!v->has_begun_frame)
        tr_journal_clear(tr_replica_world(v->replica));
    v->has_begun_frame = true;
}

static bool receive_state(tr_visitor *v, const char *bytes, size_t size, double now, tr_error *err)
{
    tr_reader in = tr_reader_of(bytes, size), body;
    for (uint64_t type; tr_get_section(&in, &type, &body);) {
        if (type == TR_SECTION_PLAYER_STATE && !tr_prediction_receive(v->prediction, &body))
            return tr_fail(err, TR_VALUE, "the host sent a walker's stance that makes no sense");
        v->has_state |= type >= TR_FIRST_STATE_SECTION;
    }
    if (!v->replica)
        return true;
    begin_frame(v);
    return tr_replica_receive(v->replica, bytes, size, now, err);
}

bool tr_visitor_receive(tr_visitor *v, const char *bytes, size_t size, bool binary, double now, tr_error *err)
{
    return binary ? receive_state(v, bytes, size, now, err) : tr_visitor_receive_text(v, bytes, size, err);
}

void tr_visitor_give_asset(tr_visitor *v, const char *hash, const void *bytes, size_t size)
{
    tr_replica_give_asset(v->replica, hash, bytes, size);
}

tr_asset_need tr_visitor_asset_need(const tr_visitor *v, const char *hash)
{
    return tr_replica_asset_need(v->replica, hash);
}

static void walk(tr_visitor *v, double now)
{
    tr_node avatar = tr_visitor_avatar(v);
    if (!avatar || v->visit.presence != TR_PRESENT)
        return;
    tr_prediction_advance(v->prediction, tr_visitor_world(v), avatar, &v->visit.walk, &v->steering, now);
    tr_buffer packet = {0};
    tr_prediction_write(v->prediction, &packet, now);
    if (packet.count)
        v->link.send(v->link.context, packet.items, packet.count, true);
    free(packet.items);
}

static void note_teleports(tr_visitor *v)
{
    double yaw = 0;
    uint64_t lately = tr_prediction_teleports(v->prediction, &yaw), teleports = v->earlier_teleports + lately;
    if (!lately)
        return;
    /* A walker who stands turns to the way that they steer. */
    if (teleports != v->visit.teleports)
        v->steering.yaw = v->visit.teleport_yaw = yaw;
    v->visit.teleports = teleports;
}

void tr_visitor_advance(tr_visitor *v, double now)
{
    note_teleports(v);
    if (v->replica) {
        begin_frame(v);
        tr_visitor_undo_drag_prediction(v);
        tr_replica_advance(v->replica, now);
        if (v->visit.presence == TR_ARRIVING && v->has_state && tr_replica_has_arrived(v->replica))
            v->visit.presence = TR_PRESENT;
        walk(v, now);
    }
    tr_control_changes_advance(v, now);
    tr_visitor_advance_drag(v, now);
    if (v->replica)
        tr_world_end_frame(tr_replica_world(v->replica));
    v->has_begun_frame = false;
    if (tr_visitor_is_admitted(v))
        tr_requests_send(&v->requests, &v->link, now);
}

const tr_visit *tr_visitor_state(const tr_visitor *v)
{
    return &v->visit;
}

tr_world *tr_visitor_world(const tr_visitor *v)
{
    return v->replica ? tr_replica_world(v->replica) : v->link.world;
}

uint64_t tr_visitor_fresh_starts(const tr_visitor *v)
{
    return v->replica ? tr_replica_fresh_starts(v->replica) : v->moves;
}

/* With no copy between, an object's handle serves as its id. */
tr_node tr_visitor_node(const tr_visitor *v, uint64_t id)
{
    tr_node node = v->replica ? tr_replica_node(v->replica, id) : id;
    return tr_node_exists(tr_visitor_world(v), node) ? node : TR_WORLD;
}

tr_node tr_visitor_avatar(const tr_visitor *v)
{
    const tr_person *self = tr_visitor_person(v, v->visit.user);
    return self ? tr_visitor_node(v, self->avatar) : TR_WORLD;
}

tr_node tr_visitor_camera(const tr_visitor *v)
{
    const tr_world *world = tr_visitor_world(v);
    tr_node own = tr_visitor_node(v, v->camera);
    if (v->own_view)
        return TR_WORLD;
    return own && tr_node_kind(world, own) == TR_CAMERA ? own : tr_world_get_settings(world)->camera;
}

void tr_visitor_steer(tr_visitor *v, const tr_walk_input *input)
{
    v->steering = *input;
}

const tr_walk_input *tr_visitor_steering(const tr_visitor *v)
{
    return &v->steering;
}

void tr_visitor_key(tr_visitor *v, const char *key_name, bool down)
{
    tr_visitor_send(v, &(tr_message){TR_MESSAGE_KEY, .key = {.key = key_name, .down = down}});
}

uint64_t tr_visitor_id_near(const tr_visitor *v, tr_node node)
{
    const tr_world *world = tr_visitor_world(v);
    uint64_t id = 0;
    for (; !id && tr_node_exists(world, node); node = tr_node_parent(world, node))
        id = v->replica ? tr_replica_id(v->replica, node) : node;
    return id;
}

void tr_visitor_mouse(tr_visitor *v, const char *event, tr_node drawable, tr_vec3 point, int button)
{
    uint64_t id = tr_visitor_id_near(v, drawable);
    tr_mouse_message mouse = {.event = event, .object = id, .point = {true, point}, .button = (uint64_t)button};
    if (id || !drawable)
        tr_visitor_send(v, &(tr_message){TR_MESSAGE_MOUSE, .mouse = mouse});
}

void tr_visitor_click(tr_visitor *v)
{
    tr_visitor_send(v, &(tr_message){TR_MESSAGE_MOUSE, .mouse = {.event = "click"}});
}

uint64_t tr_visitor_request(tr_visitor *v, tr_message message, const char *file_name, tr_blob *file)
{
    return tr_requests_add(&v->requests, v->link.nonce, message, file_name, file);
}

size_t tr_visitor_pending(const tr_visitor *v)
{
    return v->requests.pending.count + tr_control_changes_unsent(v);
}
