/* Sounds that start and end between two ticks, and so are never sent as objects. */
#include "net/publish/entity.h"
#include "scene/components/lifetime.h"
#include "scene/components/material.h"
#include "scene/transform.h"

enum { MOST_A_TICK = 64 };

static const double LONGEST = 1;

void tr_one_shot_sounds_notice(tr_publisher *publisher, tr_node sound)
{
    const tr_world *world = publisher->world;
    const tr_voice *voice = tr_node_voice(world, sound);
    double end = tr_node_end_time(world, sound);
    if (voice->loop || end - voice->start > LONGEST || !tr_node_shown(world, sound) || !publisher->viewers.count ||
        publisher->short_sounds.count == MOST_A_TICK)
        return;
    tr_user_id audience = 0;
    for (tr_node node = sound; node && !audience; node = tr_node_parent(world, node))
        audience = tr_node_audience(world, node);
    TR_PUSH(publisher->short_sounds,
            (tr_one_shot_sound){sound, tr_registered_asset_take(&publisher->registry, TR_ASSET_SOUND, voice->sound),
                                *voice, tr_node_world_position(world, sound), audience, end});
}

static void release_all(tr_publisher *publisher, tr_one_shot_sounds *one_shot_sounds)
{
    TR_EACH (sound, *one_shot_sounds)
        tr_registered_asset_release(&publisher->registry, sound->asset);
    one_shot_sounds->count = 0;
}

void tr_one_shot_sounds_begin_tick(tr_publisher *publisher)
{
    release_all(publisher, &publisher->one_shot_sounds);
    TR_EACH (sound, publisher->short_sounds)
        if (!tr_node_exists(publisher->world, sound->node) && sound->end <= publisher->moment.world + TR_INSTANT) {
            TR_PUSH(publisher->one_shot_sounds, *sound);
            sound->asset = NULL;
        }
    release_all(publisher, &publisher->short_sounds);
}

void tr_one_shot_sounds_write(const tr_viewer *viewer, tr_buffer *out)
{
    TR_EACH (sound, viewer->publisher->one_shot_sounds) {
        const tr_voice *voice = &sound->voice;
        if ((sound->audience && sound->audience != viewer->user) ||
            (voice->placed && !(tr_distance(sound->where, viewer->anchor) <= viewer->sight + voice->range)))
            continue;
        size_t mark = tr_section_begin(out, TR_SECTION_ONE_SHOT_SOUND);
        tr_put_voice(out, sound->asset->hash, voice);
        tr_put_double(out, voice->volume);
        tr_put_double(out, voice->range);
        tr_put_vector(out, sound->where);
        tr_section_end(out, mark);
    }
}

void tr_one_shot_sounds_free(tr_publisher *publisher)
{
    release_all(publisher, &publisher->one_shot_sounds);
    release_all(publisher, &publisher->short_sounds);
    free(publisher->one_shot_sounds.items);
    free(publisher->short_sounds.items);
}
