/* Stores where each walker stands, puts them back there, and frees those who are shut in at the spawn. */
#include "server/places.h"

#include "scene/outdoors/earthworks.h"
#include "scene/transform.h"
#include "server/accounts/accounts.h"
#include "server/building/building.h"
#include "server/spawn_search.h"

#include <inttypes.h>

/* In seconds, while they move. Where they stop is stored at once. */
static const double SAVE_INTERVAL = 1;

/* In metres: all of a newcomer's places lie within this of the spawn. */
static const double NEAR_SPAWN = 3;

static bool has_place(const tr_peer *peer)
{
    return !peer->host->options.alone && peer->user && tr_node_exists(peer->host->stage->world, peer->user->avatar);
}

/* How often the script has started afresh, which sends everyone back to the spawn. */
static uint64_t fresh_starts(const tr_host *host)
{
    return strtoull(tr_host_setting(host, "fresh starts", 0), NULL, 10);
}

void tr_peer_save_place(tr_peer *peer)
{
    if (!peer->place.is_unsaved)
        return;
    tr_buffer text = {0};
    tr_json_open(&text, NULL, '{');
    tr_json_put_vector(&text, "at", peer->place.position);
    tr_json_put_number(&text, "yaw", peer->place.yaw);
    tr_json_put_id(&text, "start", fresh_starts(peer->host));
    tr_json_close(&text, '}');
    tr_host_set_setting(peer->host, "place", peer->account->id, text.items);
    free(text.items);
    peer->place.is_unsaved = false;
    peer->place.save_due = peer->host->now + SAVE_INTERVAL;
}

void tr_host_save_places(tr_host *host, const tr_stage *next)
{
    if (host->options.alone)
        return;
    tr_spawn_search_destroy(host->spawn_search);
    host->spawn_search = NULL;
    TR_EACH (peer, host->peers)
        tr_peer_save_place(*peer);
    if (!next || !host->stage->stopping)
        return;
    char *count = tr_format("%" PRIu64, fresh_starts(host) + 1);
    tr_host_set_setting(host, "fresh starts", 0, count);
    free(count);
    TR_EACH (peer, host->peers)
        (*peer)->place.avatar = TR_WORLD;
}

static void put(tr_peer *peer, tr_vec3 position)
{
    tr_node_set_world_position(peer->host->stage->world, peer->user->avatar, position);
    tr_stage_note_place(peer->host->stage, peer->user);
}

void tr_peer_restore_place(tr_peer *peer)
{
    peer->place.is_to_be_restored = !has_place(peer);
    if (peer->place.is_to_be_restored)
        return;
    const char *text = tr_host_setting(peer->host, "place", peer->account->id);
    tr_json place;
    tr_vec3 at;
    double yaw;
    bool is_known = tr_json_parse(text, strlen(text), &place) && tr_json_vector(&place, "at", &at) &&
                    tr_largest(tr_abs(at)) <= TR_MAX_DISTANCE && tr_json_number(&place, "yaw", &yaw);
    if (is_known && tr_json_id(&place, "start") == fresh_starts(peer->host)) {
        tr_node_set_angles(peer->host->stage->world, peer->user->avatar, (tr_angles){.yaw = yaw});
        put(peer, at);
    } else if (is_known) {
        tr_peer_notice(peer, "The world has started afresh, so you are back where you came in.");
    }
    tr_json_free(&place);
}

void tr_peer_go_home(tr_peer *peer)
{
    put(peer, peer->host->stage->rules.walk.spawn);
    peer->place.avatar = TR_WORLD;
}

static bool has_builds_or_earthworks(const tr_host *host)
{
    return tr_building_count(host->building).stored ||
           tr_earthworks_count(tr_world_earthworks(host->stage->world), true);
}

static void follow(tr_peer *peer)
{
    const tr_stage *stage = peer->host->stage;
    tr_vec3 position = tr_node_world_position(stage->world, peer->user->avatar), spawn = stage->rules.walk.spawn;
    double yaw = tr_player_movement_heading(peer->player_movement), gone = tr_distance(position, peer->place.position);
    bool is_new = !peer->place.avatar, has_moved = is_new || gone > 0 || yaw != peer->place.yaw;
    /* They have come in, gone home, fallen off the world or been sent there. */
    if ((is_new || gone > NEAR_SPAWN) && has_builds_or_earthworks(peer->host))
        peer->place.is_at_spawn |= hypot(position.x - spawn.x, position.z - spawn.z) < NEAR_SPAWN;
    peer->place.avatar = peer->user->avatar;
    peer->place.position = position;
    peer->place.yaw = yaw;
    peer->place.is_unsaved |= has_moved;
    if (!has_moved || peer->host->now >= peer->place.save_due)
        tr_peer_save_place(peer);
}

static void free_if_shut_in(tr_peer *peer)
{
    tr_vec3 outside;
    peer->place.is_at_spawn = false;
    if (!tr_spawn_search_way_out(peer->host->spawn_search, peer->place.position, &outside))
        return;
    put(peer, outside);
    tr_peer_notice(peer,
                   "What people have built or dug shuts in the place where you came in, so you start outside it.");
}

/* One search serves all who arrive until something is built, or it is old enough that the script may have changed. */
static bool search(tr_host *host, bool has_newcomer)
{
    uint64_t edits = tr_building_count(host->building).edits;
    if (host->spawn_search && has_newcomer && tr_spawn_search_is_outdated(host->spawn_search, edits, host->now)) {
        tr_spawn_search_destroy(host->spawn_search);
        host->spawn_search = NULL;
    }
    if (!host->spawn_search)
        host->spawn_search = tr_spawn_search_create(tr_building_placement(host->building), edits);
    return tr_spawn_search_advance(host->spawn_search, host->now);
}

void tr_host_update_places(tr_host *host)
{
    bool has_newcomer = false, is_anyone_waiting = false;
    TR_EACH_PRESENT (peer, host) {
        if (!has_place(peer))
            continue;
        if (peer->place.is_to_be_restored) {
            tr_peer_restore_place(peer);
        } else if (tr_building_is_ready_for(host->building, peer->user)) {
            bool was_waiting = peer->place.is_at_spawn;
            follow(peer);
            has_newcomer |= peer->place.is_at_spawn && !was_waiting;
            is_anyone_waiting |= peer->place.is_at_spawn;
        }
    }
    if (is_anyone_waiting && search(host, has_newcomer))
        TR_EACH_PRESENT (peer, host)
            if (peer->place.is_at_spawn && has_place(peer))
                free_if_shut_in(peer);
}
