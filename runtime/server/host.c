/* A host's life, its peers' comings and goings, and its ticks. */
#include "replay/replay_store.h"
#include "scene/transform.h"
#include "server/accounts/accounts.h"
#include "server/accounts/admission.h"
#include "server/accounts/credentials.h"
#include "server/announcements.h"
#include "server/building/building.h"
#include "server/controls.h"
#include "server/inbox.h"
#include "server/places.h"
#include "server/player_input.h"
#include "server/staged_reload.h"
#include "server/store/builds.h"
#include "server/store/earthworks.h"
#include "server/store/key_value_cache.h"
#include "server/terrain_storage.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static const double TIME_TO_GREET = 10, COMMIT_POLLING_PERIOD = 0.002;

/* A visitor this far behind is sent no state until they catch up, and then only the latest. */
enum { MOST_BACKLOG_FOR_STATE = 512 << 10 };

enum { LONGEST_FAULT = 1000 };

static void log_input(void *context, const tr_stage *stage, const tr_input_event *input_event)
{
    tr_record_on(((tr_host *)context)->options.recorder, stage, input_event);
}

static const tr_account *account_asked_for(tr_host *host, tr_user_id id)
{
    const tr_account *account = tr_host_account(host, id);
    if (account)
        tr_record_event(host->options.recorder, &(tr_input_event){TR_INPUT_EVENT_ACCOUNT, id,
                                                                  .profile = {tr_input_event_text(account->name),
                                                                              tr_input_event_text(account->roles)}});
    return account;
}

static const char *name_of(void *context, tr_user_id id)
{
    const tr_account *account = account_asked_for(context, id);
    return account ? account->name : NULL;
}

static const char *roles_of(void *context, tr_user_id id)
{
    const tr_account *account = account_asked_for(context, id);
    return account ? account->roles : NULL;
}

static const char *draw_seed(tr_host *host, size_t *size)
{
    uint64_t seed;
    TR_REQUIRE(getentropy(&seed, sizeof seed) == 0);
    *size = (size_t)snprintf(host->fresh_seed, sizeof host->fresh_seed, "%" PRIu64, seed);
    return host->fresh_seed;
}

static const char *recall(void *context, const char *name, size_t *size)
{
    tr_host *host = context;
    const char *value = host->options.reseeds && strcmp(name, TR_FRESH_SEED) == 0
                            ? draw_seed(host, size)
                            : tr_store_get(host->options.store, TR_VARIABLE, name, size);
    if (value)
        tr_record_event(
            host->options.recorder,
            &(tr_input_event){TR_INPUT_EVENT_STORED, .stored = {tr_input_event_text(name), {value, *size}}});
    return value;
}

static tr_user_id plot_owner(void *context, tr_vec3 point)
{
    const tr_host *host = context;
    tr_user_id owner = tr_store_plot_owner(host->options.store, tr_square_at(point, TR_PLOT_SIDE));
    char *name = tr_plot_value_name(point), *value = tr_format("%llu", (unsigned long long)owner);
    tr_record_event(
        host->options.recorder,
        &(tr_input_event){TR_INPUT_EVENT_STORED, .stored = {tr_input_event_text(name), tr_input_event_text(value)}});
    free(name);
    free(value);
    return owner;
}

static void remember(void *context, const char *name, const char *value, size_t size)
{
    tr_store_put(((tr_host *)context)->options.store, TR_VARIABLE, name, value, size);
}

static void amend(void *context, const char *name, const tr_splices *changes)
{
    tr_store_amend(((tr_host *)context)->options.store, name, changes);
}

static void send_to_user(void *context, tr_user_id id, const tr_buffer *message)
{
    tr_peer *peer = tr_host_peer(context, id);
    if (peer)
        tr_peer_post(peer, message, TR_CONTROL_MESSAGE);
}

tr_host *tr_host_create(const tr_host_options *options)
{
    tr_host *host = TR_NEW(tr_host);
    host->options = *options;
    tr_recorder_use_store(options->recorder, options->store);
    host->base_url = tr_copy_text("");
    host->local_account = (tr_account){TR_LOCAL_USER, tr_copy_text("Player"), NULL, tr_copy_text("admin"), 1};
    host->building = tr_building_create(
        &(tr_building_options){options->store, options->importer, options->allowed_fetches, host, send_to_user});
    if (!options->alone) {
        tr_host_provide_keys(host, options->new_invitation, options->new_invitation);
        tr_host_index_accounts(host);
    }
    return host;
}

static void drop_streams(tr_peer *peer)
{
    if (peer->viewer)
        tr_viewer_destroy(peer->viewer);
    if (peer->player_movement)
        tr_player_movement_destroy(peer->player_movement);
    peer->viewer = NULL;
    peer->player_movement = NULL;
}

static void free_peer(tr_peer *peer)
{
    drop_streams(peer);
    tr_outbox_free(&peer->outbox);
    tr_peer_free_controls(peer);
    free(peer->inbox.items);
    free(peer->secret);
    free(peer->question_text);
    free(peer);
}

void tr_host_destroy(tr_host *host)
{
    if (!host)
        return;
    TR_EACH (peer, host->peers) {
        tr_peer_refuse(*peer, true, "the host has stopped");
        free_peer(*peer);
    }
    tr_building_destroy(host->building);
    tr_host_free_account_index(host);
    void *owned[] = {host->peers.items, host->departed.items,     host->packet.items,        host->base_url,
                     host->fault,       host->local_account.name, host->local_account.roles, host};
    for (size_t i = 0; i < TR_COUNT(owned); i++)
        free(owned[i]);
}

static void detach(tr_host *host)
{
    TR_EACH (each, host->peers) {
        tr_peer *peer = *each;
        drop_streams(peer);
        if (!peer->user)
            continue;
        tr_peer_keep_controls(peer);
        if (peer->question_text)
            tr_host_ask(host, peer->user, peer->question, NULL);
        if (peer->dropped)
            TR_PUSH(host->departed, peer->user->id);
        tr_building_forget(host->building, peer->user);
        peer->user = NULL;
    }
    if (host->publisher)
        tr_publisher_destroy(host->publisher);
    host->publisher = NULL;
    tr_stage_disconnect(host->stage);
}

void tr_host_attach(tr_host *host, tr_stage *stage)
{
    if (host->stage) {
        tr_host_save_places(host, stage);
        detach(host);
    }
    host->stage = stage;
    tr_recorder_attach(host->options.recorder, stage);
    tr_building_attach(host->building, stage);
    if (!stage)
        return;
    bool was_staged = stage->store.context == host;
    stage->messenger = (tr_messenger){host, tr_host_tell, tr_host_ask};
    stage->directory = (tr_user_directory){host, name_of, roles_of, plot_owner};
    stage->store = (tr_stage_store){host, recall, remember, amend, tr_host_keep_earthwork};
    stage->input_log = (tr_input_log){host, host->options.recorder ? log_input : NULL};
    (was_staged ? tr_host_adopt_earthworks : tr_host_load_earthworks)(host, stage);
    host->publisher = host->options.alone
                          ? NULL
                          : tr_publisher_create((tr_publisher_source){stage->world, &stage->movers, &stage->clips});
    TR_EACH (user, stage->users) {
        tr_peer *peer = (*user)->attendant;
        peer->user = *user;
        peer->announced_input = UINT64_MAX; /* so that they send their sticks and aim to the new script */
        tr_peer_reset_streams(peer);
    }
    TR_EACH (peer, host->peers)
        if ((*peer)->account && !(*peer)->dropped && !(*peer)->user)
            tr_peer_enter_stage(*peer);
    tr_host_say_held_lines(host);
}

void tr_host_show_fault(tr_host *host, const char *fault)
{
    size_t size = fault ? strnlen(fault, LONGEST_FAULT) : 0;
    while (size && (fault[size] & 0xc0) == 0x80)
        size--;
    free(host->fault);
    host->fault = fault ? tr_copy(fault, size) : NULL;
}

void tr_host_set_address(tr_host *host, const char *base_url)
{
    tr_replace_text(&host->base_url, base_url);
}

tr_peer *tr_host_connect(tr_host *host, const tr_peer_link *link, double now)
{
    tr_peer *peer = TR_NEW(tr_peer);
    *peer = (tr_peer){host, *link, now};
    TR_PUSH(host->peers, peer);
    return peer;
}

void tr_peer_lost(tr_peer *peer)
{
    peer->link = (tr_peer_link){0};
}

void tr_peer_steer(tr_peer *peer, const tr_walk_input *input)
{
    if (peer->player_movement)
        tr_player_movement_hold(peer->player_movement, input);
}

static void dismiss(tr_peer *peer)
{
    tr_host *host = peer->host;
    tr_user *user = peer->user;
    tr_peer_save_place(peer);
    TR_PUSH(host->departed, user->id);
    tr_building_forget(host->building, user);
    tr_stage_dismiss(host->stage, user);
}

static void update_peers(tr_host *host)
{
    TR_EACH (each, host->peers) {
        tr_peer *peer = *each;
        if (peer->controls.kept.count)
            tr_peer_resume_controls(peer);
        if (peer->inbox.count || peer->overflowed)
            tr_peer_read_inbox(peer);
        if (!peer->account && !peer->dropped && host->now > peer->connected_at + TIME_TO_GREET)
            tr_peer_refuse(peer, true, "no hello came");
    }
    for (size_t i = 0; i < host->peers.count;) {
        tr_peer *peer = host->peers.items[i];
        if (peer->link.send) {
            i++;
            continue;
        }
        memmove(host->peers.items + i, host->peers.items + i + 1, (--host->peers.count - i) * sizeof(tr_peer *));
        if (peer->user)
            dismiss(peer);
        free_peer(peer);
    }
}

static tr_viewer_position viewer_position_of(const tr_peer *peer)
{
    const tr_stage *stage = peer->host->stage;
    tr_node avatar = tr_node_exists(stage->world, peer->user->avatar) ? peer->user->avatar : TR_WORLD;
    tr_node camera = tr_user_camera(stage, peer->user);
    camera = camera || avatar ? camera : tr_world_get_settings(stage->world)->camera;
    return (tr_viewer_position){tr_node_world_position(stage->world, camera ? camera : avatar),
                                stage->rules.walked ? stage->rules.sight : tr_node_lens(stage->world, camera)->far,
                                avatar, tr_peer_backlog(peer),
                                tr_store_first_unsaved_earthwork(peer->host->options.store)};
}

static void move_avatar(tr_peer *peer)
{
    tr_host *host = peer->host;
    tr_stage *stage = host->stage;
    tr_user *user = peer->user;
    tr_vec3 from = tr_node_pose(stage->world, user->avatar)->position;
    tr_angles before = tr_node_angles(stage->world, user->avatar);
    if (tr_player_movement_advance(peer->player_movement, stage->world, user->avatar, &stage->rules.walk,
                                   host->options.alone ? stage->time : host->now))
        tr_user_walked(stage, user);
    tr_angles after = tr_node_angles(stage->world, user->avatar);
    if (!tr_same(from, tr_node_pose(stage->world, user->avatar)->position) || before.yaw != after.yaw ||
        before.pitch != after.pitch || before.roll != after.roll)
        tr_stage_note_place(stage, user);
    if (!host->options.alone)
        tr_record_event(host->options.recorder,
                        &(tr_input_event){TR_INPUT_EVENT_HEADING, user->id,
                                          .heading = tr_player_movement_heading(peer->player_movement)});
}

static void walk(tr_peer *peer)
{
    tr_host *host = peer->host;
    tr_stage *stage = host->stage;
    /* They would fall through a floor that someone built, if it were not there yet. */
    bool is_ready = tr_building_is_ready_for(host->building, peer->user);
    peer->has_seen_world |= is_ready;
    if (is_ready && peer->is_resuming)
        tr_peer_resume(peer);
    if (is_ready && tr_node_exists(stage->world, peer->user->avatar))
        move_avatar(peer);
}

static void send_state(tr_peer *peer)
{
    if (!peer->wants_state || !peer->has_seen_world || !peer->link.send)
        return;
    tr_buffer *packet = &peer->host->packet;
    tr_viewer_position viewpoint = viewer_position_of(peer);
    if (viewpoint.backlog > MOST_BACKLOG_FOR_STATE)
        return;
    packet->count = 0;
    tr_player_movement_write(peer->player_movement, packet);
    if (peer->viewer)
        tr_viewer_write(peer->viewer, &viewpoint, packet);
    if (packet->count)
        tr_peer_post(peer, packet, TR_STATE_MESSAGE);
}

static void run_tick(tr_host *host)
{
    host->totals.ticks++;
    tr_host_pin_generator(host);
    TR_EACH_PRESENT (peer, host)
        walk(peer);
    tr_host_update_places(host);
    if (host->publisher)
        tr_publisher_begin_tick(host->publisher, host->now);
    tr_host_announce_people(host);
    tr_host_check_mouse_filters(host);
    TR_EACH_PRESENT (peer, host) {
        tr_peer_send_world_settings(peer);
        tr_peer_send_wanted_input(peer);
        send_state(peer);
        tr_peer_settle_controls(peer);
    }
}

double tr_host_update(tr_host *host, double now)
{
    host->now = now;
    if (tr_store_has_file(host->options.store))
        tr_host_save(host);
    update_peers(host);
    tr_store_poll(host->options.store);
    (host->options.unattended ? tr_building_catch_up : tr_building_update)(host->building);
    TR_EACH_PRESENT (peer, host)
        tr_peer_follow_drag(peer);
    if (host->options.alone || now >= host->tick_due) {
        /* A late tick is made up for, but a long stall is not. */
        host->tick_due = tr_max(host->tick_due, now - 0.5 / TR_TICKS_A_SECOND) + 1.0 / TR_TICKS_A_SECOND;
        run_tick(host);
    }
    return tr_host_send_stored(host) ? tr_min(host->tick_due, now + COMMIT_POLLING_PERIOD) : host->tick_due;
}

void tr_host_before_frame(tr_host *host)
{
    host->totals.frames++;
    tr_publisher_absorb(host->publisher);
}

void tr_host_show_builds_around(tr_host *host, tr_vec3 eye, double distance)
{
    tr_building_show_around(host->building, eye, distance);
}

tr_blob *tr_host_asset(tr_host *host, const char *hash)
{
    return host->publisher ? tr_publisher_asset(host->publisher, hash) : NULL;
}

const char *tr_host_trouble(const tr_host *host)
{
    if (tr_store_trouble(host->options.store))
        return "changes cannot be stored";
    return host->stage->exit_status && !host->stage->stopping ? "the script's top level has failed" : NULL;
}
