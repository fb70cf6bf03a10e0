/* Notes each short sound as it is made, and sends it whole if the next tick finds it gone. */
#include "net/publish/one_shot_sounds.h"

#include "scene/components/lifetime.h"
#include "scene/components/material.h"
#include "scene/transform.h"

enum { MOST_A_TICK = 64 };

static const double LONGEST_SECONDS = 1;

typedef struct tr_one_shot_sound {
    tr_node node;
    tr_registered_asset *asset;
    tr_voice voice;
    tr_vec3 where;
    tr_user_id audience;
    double end;
} tr_one_shot_sound;

void tr_one_shot_sounds_notice(tr_one_shot_sounds *sounds, tr_node sound)
{
    const tr_world *world = sounds->entities->source.world;
    const tr_voice *voice = tr_node_voice(world, sound);
    double end = tr_node_end_time(world, sound);
    if (voice->loop || end - voice->start > LONGEST_SECONDS || !tr_node_shown(world, sound) ||
        sounds->started.count == MOST_A_TICK)
        return;
    tr_user_id audience = 0;
    for (tr_node node = sound; node && !audience; node = tr_node_parent(world, node))
        audience = tr_node_audience(world, node);
    TR_PUSH(sounds->started,
            (tr_one_shot_sound){sound,
                                tr_registered_asset_take(&sounds->entities->assets, TR_ASSET_SOUND, voice->sound),
                                *voice, tr_node_world_position(world, sound), audience, end});
}

static void release_all(tr_one_shot_sounds *sounds, tr_one_shot_list *list)
{
    TR_EACH (sound, *list)
        tr_registered_asset_release(&sounds->entities->assets, sound->asset);
    list->count = 0;
}

void tr_one_shot_sounds_begin_tick(tr_one_shot_sounds *sounds)
{
    release_all(sounds, &sounds->ended);
    TR_EACH (sound, sounds->started)
        if (!tr_node_exists(sounds->entities->source.world, sound->node) &&
            sound->end <= sounds->entities->tick.moment.world + TR_INSTANT) {
            TR_PUSH(sounds->ended, *sound);
            sound->asset = NULL;
        }
    release_all(sounds, &sounds->started);
}

void tr_one_shot_sounds_write(const tr_one_shot_sounds *sounds, const tr_interest *interest, tr_buffer *out)
{
    TR_EACH (sound, sounds->ended) {
        const tr_voice *voice = &sound->voice;
        if ((sound->audience && sound->audience != interest->user) ||
            (voice->placed && !(tr_distance(sound->where, interest->anchor) <= interest->sight + voice->range)))
            continue;
        size_t mark = tr_section_begin(out, TR_SECTION_ONE_SHOT_SOUND);
        tr_put_voice(out, sound->asset->hash, voice);
        tr_put_double(out, voice->volume);
        tr_put_double(out, voice->range);
        tr_put_vector(out, sound->where);
        tr_section_end(out, mark);
    }
}

void tr_one_shot_sounds_free(tr_one_shot_sounds *sounds)
{
    release_all(sounds, &sounds->ended);
    release_all(sounds, &sounds->started);
    free(sounds->ended.items);
    free(sounds->started.items);
}
