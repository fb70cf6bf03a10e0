/* Validates packets, keeps them in a jitter buffer until their moment, and moves the world on. */
#include "net/replica/replica.h"

#include "net/protocol/earthwork.h"
#include "net/replica/animation.h"
#include "net/replica/asset_binding.h"
#include "net/replica/interpolation.h"
#include "net/replica/objects.h"
#include "net/replica/one_shot_sounds.h"
#include "net/replica/plots.h"
#include "net/replica/records.h"
#include "scene/outdoors/earthworks.h"
#include "scene/replica_access.h"

#include <string.h>

/* When more packets than this are waiting, the oldest take effect early. */
enum { MOST_PACKETS = 128, MOST_PACKET_BYTES = 16 << 20 };

static unsigned channels_driven(void *context, tr_node part)
{
    const tr_replica_object *object = tr_replica_object_at(context, part);
    return object ? object->driven : 0;
}

static void drop_packets(tr_replica *replica, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        replica->packet_bytes -= replica->packets.items[i].size;
        free(replica->packets.items[i].bytes);
    }
    replica->packets.count -= count;
    if (count)
        memmove(replica->packets.items, replica->packets.items + count, replica->packets.count * sizeof(tr_packet));
}

static void forget_all(tr_replica *replica)
{
    drop_packets(replica, replica->packets.count);
    tr_timeline_clear(&replica->timeline);
    tr_interpolations_clear(replica);
    tr_one_shots_clear(replica);
    tr_records_forget_all(replica);
    tr_clips_clear(&replica->clips);
    tr_cached_asset_release(&replica->assets, replica->panorama);
    replica->panorama = NULL;
}

static void start_afresh(tr_replica *replica)
{
    forget_all(replica);
    replica->fresh_starts++;
    tr_asset_cache_start_afresh(&replica->assets);
    tr_world_reset(replica->world, &replica->first_settings);
    replica->clips = (tr_clip_players){.channels_allowed = channels_driven, .context = replica};
    replica->settings = replica->first_settings;
    replica->settings_start = INFINITY;
    replica->camera = 0;
    replica->has_received_all = replica->has_arrived = false;
}

tr_replica *tr_replica_create(void (*want_asset)(void *context, const char *hash), void *context)
{
    tr_replica *replica = TR_NEW(tr_replica);
    *replica = (tr_replica){
        .world = tr_world_create(), .by_slot = {sizeof(tr_replica_object *)}, .assets = {want_asset, context}};
    replica->first_settings = *tr_world_get_settings(replica->world);
    start_afresh(replica);
    return replica;
}

void tr_replica_destroy(tr_replica *replica)
{
    if (!replica)
        return;
    forget_all(replica);
    tr_world_destroy(replica->world);
    tr_asset_cache_free(&replica->assets);
    tr_table_free(&replica->objects);
    tr_table_free(&replica->rigs);
    tr_table_free(&replica->interpolations);
    tr_sparse_free(&replica->by_slot);
    free(replica->packets.items);
    free(replica->awaiting.items);
    free(replica->on_trajectory.items);
    free(replica->all_interpolations.items);
    free(replica->one_shots.items);
    free(replica);
}

tr_world *tr_replica_world(const tr_replica *replica)
{
    return replica->world;
}

static void read_earthworks(tr_world *world, tr_reader in)
{
    for (tr_earthwork work; tr_get_earthwork(&in, &work);)
        if (work.id) {
            tr_world_copy_earthwork(world, work);
        } else {
            tr_world_remove_earthworks(world, false);
            tr_world_remove_earthworks(world, true);
        }
}

static void apply_packet(tr_replica *replica, const tr_packet *packet)
{
    replica->stamp = packet->stamp;
    tr_reader in = tr_reader_of(packet->bytes, packet->size), body;
    for (uint64_t type; tr_get_section(&in, &type, &body);) {
        if (type == TR_SECTION_GONE)
            tr_gone_read(replica, body);
        else if (type == TR_SECTION_OBJECTS)
            tr_records_read(replica, body);
        else if (type == TR_SECTION_SETTINGS)
            tr_settings_read(replica, body);
        else if (type == TR_SECTION_ONE_SHOT_SOUND)
            tr_one_shots_read(replica, body);
        else if (type == TR_SECTION_EARTHWORKS)
            read_earthworks(replica->world, body);
        else if (type == TR_SECTION_PLOTS)
            tr_plots_read(replica, body);
        else if (type == TR_SECTION_ARRIVED)
            replica->has_received_all = replica->assets.has_all_names = true;
    }
}

static bool is_overfull(const tr_replica *replica)
{
    return replica->packets.count > MOST_PACKETS || replica->packet_bytes > MOST_PACKET_BYTES;
}

static bool is_due(const tr_replica *replica)
{
    tr_moment shown = replica->timeline.shown;
    return !replica->has_received_all || shown.real >= replica->packets.items[0].stamp.real - TR_TICK_SECONDS ||
           shown.world > replica->stamp.world || is_overfull(replica);
}

static void apply_due_packets(tr_replica *replica)
{
    while (replica->packets.count && is_due(replica)) {
        apply_packet(replica, replica->packets.items);
        drop_packets(replica, 1);
    }
    tr_bind_awaited_assets(replica);
    replica->has_arrived |= replica->has_received_all && !replica->assets.holding_up;
    tr_settings_show(replica);
}

static bool are_fields(tr_reader in)
{
    for (tr_wire_field field; tr_get_field(&in, &field);)
        continue;
    return !in.failed;
}

static bool is_well_formed(uint64_t type, tr_reader body)
{
    uint64_t id;
    tr_reader fields;
    tr_sample sample;
    if (type == TR_SECTION_SETTINGS)
        return are_fields(body);
    while (type == TR_SECTION_OBJECTS && tr_get_section(&body, &id, &fields))
        body.failed |= !are_fields(fields);
    while ((type == TR_SECTION_EARTHWORKS || type == TR_SECTION_PLOTS) && tr_get_section(&body, &id, &fields))
        continue;
    while (type == TR_SECTION_GONE && tr_reader_left(&body))
        tr_get_count(&body);
    while ((type == TR_SECTION_AVATARS || type == TR_SECTION_SAMPLES) && tr_get_sample(&body, &sample))
        continue;
    return !body.failed;
}

typedef struct {
    tr_moment stamp;
    bool has_clock, afresh;
} packet_header;

static bool check(const tr_replica *replica, tr_reader in, packet_header *head, tr_error *err)
{
    tr_reader body;
    for (uint64_t type; tr_get_section(&in, &type, &body);) {
        if (type == TR_SECTION_CLOCK && !head->has_clock)
            head->has_clock = tr_get_clock(&body, &head->stamp, &head->afresh);
        if (type >= TR_SECTION_CLOCK && type <= TR_LAST_STATE_SECTION &&
            !(head->has_clock && is_well_formed(type, body)))
            return tr_fail(err, TR_VALUE, "the host sent a section of type %d that is malformed, or has no clock",
                           (int)type);
    }
    if (in.failed)
        return tr_fail(err, TR_VALUE, "the host sent a message that is cut short");
    if (!head->has_clock || head->afresh)
        return true;
    if (!replica->timeline.heard.count)
        return tr_fail(err, TR_VALUE, "the host sent changes to a world before the world itself");
    tr_moment last = tr_timeline_latest(&replica->timeline);
    return (head->stamp.real >= last.real && head->stamp.world >= last.world) ||
           tr_fail(err, TR_VALUE, "the host's clock has gone backwards");
}

/* Takes the samples, and keeps the other state sections for later. */
static void enqueue(tr_replica *replica, tr_reader in, tr_moment stamp, double gap)
{
    tr_buffer kept = {0};
    tr_reader body;
    tr_sample sample;
    for (uint64_t type; tr_get_section(&in, &type, &body);) {
        while ((type == TR_SECTION_AVATARS || type == TR_SECTION_SAMPLES) && tr_get_sample(&body, &sample))
            tr_interpolation_add(replica, &sample, type == TR_SECTION_AVATARS, stamp, gap);
        if (type >= TR_SECTION_GONE && type <= TR_LAST_STATE_SECTION) {
            tr_put_count(&kept, type);
            tr_put_sized(&kept, body.at, tr_reader_left(&body));
        }
    }
    TR_PUSH(replica->packets, (tr_packet){stamp, (uint8_t *)kept.items, kept.count});
    replica->packet_bytes += kept.count;
}

bool tr_replica_receive(tr_replica *replica, const void *bytes, size_t size, double now, tr_error *err)
{
    packet_header head = {0};
    if (!check(replica, tr_reader_of(bytes, size), &head, err))
        return false;
    if (!head.has_clock)
        return true;
    if (head.afresh) {
        start_afresh(replica);
        tr_world_set_time(replica->world, head.stamp.world);
    }
    double gap = head.afresh ? 0 : head.stamp.real - tr_timeline_latest(&replica->timeline).real;
    tr_timeline_hear(&replica->timeline, head.stamp, now);
    enqueue(replica, tr_reader_of(bytes, size), head.stamp, gap);
    if (!replica->has_arrived || is_overfull(replica))
        apply_due_packets(replica);
    return true;
}

void tr_replica_give_asset(tr_replica *replica, const char *hash, const void *bytes, size_t size)
{
    replica->assets_have_come |= tr_asset_cache_give(&replica->assets, hash, bytes, size);
}

static void pose_all(tr_replica *replica, double now, double seconds)
{
    tr_asset_cache_expire(&replica->assets, now);
    tr_world_set_time(replica->world, replica->timeline.shown.world);
    apply_due_packets(replica);
    tr_interpolations_advance(replica, seconds);
    tr_animation_advance(replica);
    tr_one_shots_advance(replica);
}

void tr_replica_advance(tr_replica *replica, double now)
{
    pose_all(replica, now, tr_timeline_advance(&replica->timeline, now));
}

void tr_replica_show(tr_replica *replica, tr_moment moment)
{
    double seconds = tr_max(moment.real - replica->timeline.shown.real, 0);
    replica->timeline.shown = moment;
    pose_all(replica, moment.real, seconds);
}

tr_asset_need tr_replica_asset_need(const tr_replica *replica, const char *hash)
{
    return tr_asset_cache_need(&replica->assets, hash);
}

bool tr_replica_has_arrived(const tr_replica *replica)
{
    return replica->has_arrived;
}

uint64_t tr_replica_fresh_starts(const tr_replica *replica)
{
    return replica->fresh_starts;
}

double tr_replica_latest_stamp(const tr_replica *replica)
{
    return (replica->packets.count ? replica->packets.items[replica->packets.count - 1].stamp : replica->stamp).real;
}

bool tr_replica_has_applied(const tr_replica *replica, double stamp)
{
    return !replica->packets.count || replica->packets.items[0].stamp.real > stamp;
}
