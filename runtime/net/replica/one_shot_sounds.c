/* Plays short sounds out in nodes of the replica's own, and deletes those when they end. */
#include "net/replica/one_shot_sounds.h"

#include "scene/components/lifetime.h"
#include "scene/replica_access.h"
#include "scene/transform.h"

enum { MOST_ONE_SHOTS = 256 };

/* In seconds: what counts as short, and how late it may start. */
static const double SHORT = 1, LATEST = 1;

static double end_of(const tr_voice *voice)
{
    return voice->start + tr_sound_seconds(voice->sound) / voice->speed;
}

void tr_voice_begin(tr_replica *replica, tr_node node, const tr_model *model)
{
    if (!model || !model->sound)
        return;
    tr_voice voice = *tr_node_voice(replica->world, node);
    voice.sound = model->sound;
    double now = replica->timeline.shown.world;
    if (!voice.loop && end_of(&voice) - voice.start <= SHORT && now <= voice.start + LATEST && replica->has_arrived)
        voice.start = tr_max(voice.start, now);
    tr_node_give_voice(replica->world, node, &voice);
}

static void add_one_shot(tr_replica *replica, tr_node node, tr_cached_asset *asset)
{
    const tr_voice *voice = tr_node_voice(replica->world, node);
    double until = voice->sound ? end_of(voice) : voice->start + LATEST;
    TR_PUSH(replica->one_shots,
            (tr_one_shot_playback){node, asset, tr_min(until, replica->stamp.world + SHORT + LATEST)});
}

void tr_one_shots_read(tr_replica *replica, tr_reader in)
{
    tr_voice voice;
    const uint8_t *hash = tr_get_voice(&in, &voice);
    voice.volume = tr_clamp(tr_get_double(&in), 0, tr_property_by_id(TR_PROP_VOLUME)->type.max);
    voice.range = tr_max(tr_get_double(&in), 0);
    tr_vec3 where = tr_get_vector(&in);
    if (!hash || in.failed || voice.loop || replica->one_shots.count >= MOST_ONE_SHOTS)
        return;
    tr_node node = tr_node_create(replica->world, TR_SOUND, NULL, &(tr_error){0});
    if (!node)
        return;
    tr_node_give_voice(replica->world, node, &voice);
    tr_node_set_position(replica->world, node, where);
    add_one_shot(replica, node, tr_asset_cache_take(&replica->assets, hash));
}

bool tr_one_shots_adopt(tr_replica *replica, tr_replica_object *object)
{
    tr_world *world = replica->world;
    const tr_voice *voice = tr_node_voice(world, object->node);
    double end = tr_node_end_time(world, object->node);
    /* One that was stopped, or cut short by its lifetime, stops here too. */
    if (!voice || voice->loop || !object->asset || replica->one_shots.count >= MOST_ONE_SHOTS ||
        end > replica->stamp.world + TR_INSTANT || (!voice->sound && end - voice->start > SHORT) ||
        (voice->sound && end_of(voice) - voice->start > SHORT && end_of(voice) > end + TR_INSTANT))
        return false;
    tr_vec3 where = tr_node_world_position(world, object->node);
    tr_node_place(world, object->node, TR_WORLD, NULL);
    tr_node_set_position(world, object->node, where);
    tr_node_set_end_time(world, object->node, INFINITY);
    add_one_shot(replica, object->node, voice->sound ? NULL : object->asset);
    object->asset = voice->sound ? object->asset : NULL;
    return true;
}

/* False once it is over. */
static bool advance(tr_replica *replica, tr_one_shot_playback *one_shot)
{
    if (!tr_node_exists(replica->world, one_shot->node))
        return false;
    if (one_shot->asset && !one_shot->asset->is_awaited) {
        tr_voice_begin(replica, one_shot->node, one_shot->asset->model);
        tr_cached_asset_release(&replica->assets, one_shot->asset);
        one_shot->asset = NULL;
        const tr_voice *voice = tr_node_voice(replica->world, one_shot->node);
        if (voice->sound)
            one_shot->until = tr_min(end_of(voice), one_shot->until + SHORT);
    }
    if (replica->timeline.shown.world < one_shot->until)
        return true;
    tr_node_delete(replica->world, one_shot->node);
    return false;
}

void tr_one_shots_advance(tr_replica *replica)
{
    size_t kept = 0;
    TR_EACH (one_shot, replica->one_shots)
        if (advance(replica, one_shot))
            replica->one_shots.items[kept++] = *one_shot;
        else
            tr_cached_asset_release(&replica->assets, one_shot->asset);
    replica->one_shots.count = kept;
}

void tr_one_shots_clear(tr_replica *replica)
{
    TR_EACH (one_shot, replica->one_shots)
        tr_cached_asset_release(&replica->assets, one_shot->asset);
    replica->one_shots.count = 0;
}
