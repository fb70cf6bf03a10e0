/* Sounds that start and end between two rounds, and so are never sent as objects. */
#include "net/publish/state.h"
#include "scene/components/lifetime.h"
#include "scene/components/material.h"
#include "scene/transform.h"

enum { MOST_A_ROUND = 64 };

static const double LONGEST = 1;

void tr_chimes_notice(tr_publisher *publisher, tr_node sound)
{
    const tr_world *world = publisher->world;
    const tr_voice *voice = tr_node_voice(world, sound);
    double end = tr_node_end_time(world, sound);
    if (voice->loop || end - voice->start > LONGEST || !tr_node_shown(world, sound) || !publisher->viewers.count ||
        publisher->short_sounds.count == MOST_A_ROUND)
        return;
    tr_user_id audience = 0;
    for (tr_node node = sound; node && !audience; node = tr_node_parent(world, node))
        audience = tr_node_audience(world, node);
    TR_PUSH(publisher->short_sounds,
            (tr_chime){sound, tr_offer_take(&publisher->offers, TR_OFFERED_SOUND, voice->sound), *voice,
                       tr_node_world_position(world, sound), audience, end});
}

static void release_all(tr_publisher *publisher, tr_chimes *chimes)
{
    TR_EACH (chime, *chimes)
        tr_offer_release(&publisher->offers, chime->offer);
    chimes->count = 0;
}

void tr_chimes_begin_round(tr_publisher *publisher)
{
    release_all(publisher, &publisher->chimes);
    TR_EACH (chime, publisher->short_sounds)
        if (!tr_node_exists(publisher->world, chime->node) && chime->end <= publisher->moment.world + TR_INSTANT) {
            TR_PUSH(publisher->chimes, *chime);
            chime->offer = NULL;
        }
    release_all(publisher, &publisher->short_sounds);
}

void tr_chimes_write(const tr_viewer *viewer, tr_buffer *out)
{
    TR_EACH (chime, viewer->publisher->chimes) {
        const tr_voice *voice = &chime->voice;
        if ((chime->audience && chime->audience != viewer->user) ||
            (voice->placed && !(tr_distance(chime->where, viewer->anchor) <= viewer->sight + voice->range)))
            continue;
        size_t mark = tr_section_begin(out, TR_SECTION_CHIME);
        tr_put_voice(out, chime->offer->hash, voice);
        tr_put_double(out, voice->volume);
        tr_put_double(out, voice->range);
        tr_put_vector(out, chime->where);
        tr_section_end(out, mark);
    }
}

void tr_chimes_free(tr_publisher *publisher)
{
    release_all(publisher, &publisher->chimes);
    release_all(publisher, &publisher->short_sounds);
    free(publisher->chimes.items);
    free(publisher->short_sounds.items);
}
