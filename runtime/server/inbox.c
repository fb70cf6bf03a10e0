/* Handles the messages that visitors send. None of them is trusted. */
#include "server/inbox.h"

#include "scene/components/material.h"
#include "scene/components/sign.h"
#include "scene/outdoors/outdoors.h"
#include "scene/query.h"
#include "scene/transform.h"
#include "server/accounts/admission.h"
#include "server/accounts/credentials.h"
#include "server/announcements.h"
#include "server/chat.h"
#include "server/controls.h"
#include "server/player_input.h"
#include "server/questions.h"
#include "stage/dragging.h"

enum { TEXT_MESSAGE, BINARY_MESSAGE, FULLEST_INBOX = 4 << 20, FULLEST_BEFORE_ADMISSION = 16 << 10 };

/* Walking sends 20 a second, and an upload up to 200. */
static const double MESSAGES_A_SECOND = 400, MESSAGES_AT_ONCE = 4000;

/* How far an object may have gone between being seen and being clicked. */
static const double CLICK_SLACK = 10;

void tr_peer_receive(tr_peer *peer, const char *bytes, size_t size, bool binary)
{
    peer->host->totals.messages_in++;
    peer->host->totals.bytes_in += size;
    peer->overflowed |= peer->inbox.count + size > FULLEST_INBOX || (!peer->account && size > FULLEST_BEFORE_ADMISSION);
    if (peer->overflowed)
        return;
    tr_put_count(&peer->inbox, binary ? BINARY_MESSAGE : TEXT_MESSAGE);
    tr_put_sized(&peer->inbox, bytes, size);
}

static void on_hello(tr_peer *peer, const tr_hello_message *message)
{
    tr_peer_admit(peer, message);
}

static void on_redeem(tr_peer *peer, const tr_redeem_message *message)
{
    tr_peer_redeem(peer, message);
}

static void on_say(tr_peer *peer, const tr_say_message *message)
{
    if (message->text)
        tr_peer_say(peer, message->text);
}

static void on_answer(tr_peer *peer, const tr_answer_message *message)
{
    const char *text = message->text;
    if (!text || !peer->question_text || message->question != peer->question)
        return;
    if (strlen(text) > TR_LONGEST_CHAT) {
        tr_peer_notice(peer, "An answer can have at most %d bytes.", TR_LONGEST_CHAT);
        tr_peer_send_question(peer);
        return;
    }
    char *line = tr_peer_accept_answer(peer, text);
    tr_replace_text(&peer->question_text, NULL);
    tr_stage_answer(peer->host->stage, peer->user, peer->question, line);
    free(line);
}

static void on_key(tr_peer *peer, const tr_key_message *message)
{
    const char *name = message->key;
    tr_key key = name ? tr_key_by_name(name) : TR_NO_KEY;
    if (key != TR_NO_KEY)
        tr_stage_user_key(peer->host->stage, peer->user, key, message->down);
}

static tr_vec3 point_on_scenery(const tr_world *world, tr_node scenery, tr_message_point claimed)
{
    tr_vec3 point = claimed.value;
    if (!claimed.given || claimed.mistyped || !(tr_largest(tr_abs(point)) <= TR_MAX_DISTANCE))
        point = tr_node_world_position(world, scenery);
    tr_land land = tr_world_land(world);
    if (tr_node_kind(world, scenery) == TR_TERRAIN)
        point.y = tr_land_height(&land, point.x, point.z, NULL);
    return point;
}

/* The host does not know the shape of a visitor's screen. */
static tr_vec3 point_on_screen(tr_message_point claimed)
{
    tr_vec3 point = claimed.value;
    bool is_valid = claimed.given && !claimed.mistyped && fabs(point.x) <= TR_SCREEN_HEIGHT * TR_MAX_STAGE_SIDE &&
                    fabs(point.y) <= TR_SCREEN_HEIGHT * TR_MAX_STAGE_SIDE;
    return is_valid ? (tr_vec3){point.x, point.y, 0} : TR_ZERO;
}

/* The point is the visitor's word, so it is held to where the object is. */
static tr_vec3 point_near(const tr_world *world, tr_node drawable, tr_message_point claimed)
{
    if (tr_node_kind(world, drawable) & TR_ANY_SCENERY)
        return point_on_scenery(world, drawable, claimed);
    if (tr_node_is_on_screen(world, drawable))
        return point_on_screen(claimed);
    tr_box box = tr_node_bounds(world, drawable);
    tr_vec3 point = claimed.value, centre = tr_box_centre(box);
    bool is_near = claimed.given && !claimed.mistyped &&
                   tr_distance_to_box(tr_sub(centre, point), tr_box_half(box)) <= CLICK_SLACK;
    return is_near ? point : centre;
}

static tr_node node_sent_as(const tr_peer *peer, uint64_t id)
{
    tr_node node = peer->host->options.alone ? id : peer->viewer ? tr_viewer_node(peer->viewer, id) : TR_WORLD;
    return tr_node_exists(peer->host->stage->world, node) ? node : TR_WORLD;
}

/* TR_WORLD unless they can see it. */
static tr_node node_seen_as(const tr_peer *peer, uint64_t id)
{
    const tr_world *world = peer->host->stage->world;
    tr_node node = node_sent_as(peer, id);
    return node && tr_node_shown(world, node) && tr_node_is_for(world, node, peer->user->id) ? node : TR_WORLD;
}

static void on_mouse(tr_peer *peer, const tr_mouse_message *message)
{
    static const struct {
        const char *name;
        tr_event_type type;
    } events[] = {{"down", TR_MOUSE_DOWN}, {"up", TR_MOUSE_UP}, {"enter", TR_MOUSE_ENTER}, {"leave", TR_MOUSE_LEAVE}};
    tr_host *host = peer->host;
    const tr_world *world = host->stage->world;
    const char *event = message->event;
    if (event && strcmp(event, "click") == 0) {
        tr_stage_click(host->stage, peer->user);
        return;
    }
    uint64_t button = message->button;
    size_t i = 0;
    while (event && i < TR_COUNT(events) && strcmp(event, events[i].name) != 0)
        i++;
    if (!event || i == TR_COUNT(events) || button > 3)
        return;
    tr_node drawable = (events[i].type == TR_MOUSE_LEAVE ? node_sent_as : node_seen_as)(peer, message->object);
    bool is_press = events[i].type == TR_MOUSE_DOWN || events[i].type == TR_MOUSE_UP;
    tr_stage_mouse(host->stage, peer->user, (int)events[i].type, drawable,
                   drawable ? point_near(world, drawable, message->point) : TR_ZERO, button ? (int)button : is_press);
    if (drawable && events[i].type == TR_MOUSE_UP && button <= 1)
        tr_building_click(host->building, peer->user, drawable);
}

static void on_control(tr_peer *peer, const tr_control_message *message)
{
    tr_peer_take_control(peer, message);
}

static void on_stick(tr_peer *peer, const tr_stick_message *message)
{
    tr_peer_take_stick(peer, message);
}

static void on_aim(tr_peer *peer, const tr_aim_message *message)
{
    tr_peer_take_aim(peer, message);
}

static void on_grab(tr_peer *peer, const tr_grab_message *message)
{
    tr_node drawable = node_seen_as(peer, message->object);
    tr_peer_grab(peer, message, drawable,
                 drawable ? point_near(peer->host->stage->world, drawable, message->point) : message->point.value);
}

static void on_drag(tr_peer *peer, const tr_drag_message *message)
{
    tr_peer_drag_to(peer, message);
}

static void on_drop(tr_peer *peer, const tr_drop_message *message)
{
    tr_stage_drop(peer->host->stage, peer->user);
}

static void on_move(tr_peer *peer, const tr_move_message *message)
{
    tr_node drawable = node_seen_as(peer, message->object);
    tr_peer_move_pointer(peer, message, drawable,
                         drawable ? point_near(peer->host->stage->world, drawable, message->point)
                                  : message->point.value);
}

static void on_wheel(tr_peer *peer, const tr_wheel_message *message)
{
    tr_peer_turn_wheel(peer, message);
}

static void on_away(tr_peer *peer, const tr_away_message *message)
{
    if (peer->away == message->away)
        return;
    peer->away = !peer->away;
    tr_user now = *peer->user;
    now.away = peer->away;
    tr_stage_update_user(peer->host->stage, peer->user, &now);
    peer->has_changed = true;
}

/* A row of the message table, as a case that calls its handler. */
#define AS_CASE(TYPE, name, fields)      \
    case TR_MESSAGE_##TYPE:              \
        on_##name(peer, &message->name); \
        break;

static void dispatch_greeting(tr_peer *peer, const tr_message *message)
{
    switch (message->type) {
        TR_GREETINGS(AS_CASE, )
    default:
        tr_peer_refuse(peer, false, "the first message must be a hello");
    }
}

static void dispatch(tr_peer *peer, const tr_message *message)
{
    switch (message->type) {
        TR_MESSAGES_TO_HOST(AS_CASE, )
    default:
        if (tr_message_is_request(message->type))
            tr_building_request(peer->host->building, peer->user, message);
    }
}

static void take_text(tr_peer *peer, tr_reader text)
{
    tr_json json;
    tr_message message = {0};
    if (!tr_json_parse((const char *)text.at, tr_reader_left(&text), &json) || !tr_message_read(&json, &message))
        tr_peer_refuse(peer, false, "a text message must be a JSON object with a type");
    else if (peer->user)
        dispatch(peer, &message);
    else
        dispatch_greeting(peer, &message);
    tr_message_free(&message);
    tr_json_free(&json);
}

static void take_binary(tr_peer *peer, tr_reader in)
{
    bool ok = peer->user != NULL;
    tr_reader body;
    for (uint64_t type; ok && tr_get_section(&in, &type, &body);)
        if (type == TR_SECTION_INPUT_COMMANDS)
            ok = tr_player_movement_receive(peer->player_movement, &body);
        else if (type == TR_SECTION_UPLOAD)
            ok = tr_building_upload(peer->host->building, peer->user, &body);
    if (!ok || in.failed)
        tr_peer_refuse(peer, false, "a binary message made no sense");
}

void tr_peer_read_inbox(tr_peer *peer)
{
    tr_host *host = peer->host;
    tr_reader in = tr_reader_of(peer->inbox.items, peer->inbox.count), body;
    for (uint64_t type; !peer->dropped && !peer->overflowed && tr_get_section(&in, &type, &body);)
        if (!host->options.alone &&
            !tr_token_bucket_take(&peer->messages, MESSAGES_A_SECOND, MESSAGES_AT_ONCE, host->now))
            peer->overflowed = true;
        else
            (type == TEXT_MESSAGE ? take_text : take_binary)(peer, body);
    if (peer->overflowed && !peer->dropped)
        tr_peer_refuse(peer, false, "you sent more than a host takes");
    peer->inbox.count = 0;
    if (peer->inbox.capacity > FULLEST_BEFORE_ADMISSION) {
        free(peer->inbox.items);
        peer->inbox = (tr_buffer){0};
    }
}
