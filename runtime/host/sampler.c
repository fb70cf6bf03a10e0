/* Chooses which of the round's samples a viewer gets: the nearest always, and the rest less often the further off. */
#include "host/publication.h"

/* In each round, besides the nearest: about so many avatars, and so many other things. */
enum { NEAREST = 34, AVATAR_QUOTA = 24, OTHERS_QUOTA = 128, MOST_BYTES = 32 << 10 };

/* In samples a round. None is left for a second, whatever the quota. */
static const float LOWEST_RATE = 1.0F / 17.9F;
static const float FIRST_REACH = 10, SHORTEST_REACH = 1e-3F, LONGEST_REACH = 1e15F;

static tr_sampler *sampler_of(const tr_known *known)
{
    return known->is_sampled_as_avatar ? &known->viewer->avatars : &known->viewer->others;
}

void tr_sampler_leave(tr_known *known)
{
    if (!known->sampled_place)
        return;
    tr_sampler *sampler = sampler_of(known);
    tr_sampled last = sampler->all.items[--sampler->all.count];
    sampler->all.items[(last.known->sampled_place = known->sampled_place) - 1] = last;
    known->sampled_place = 0;
}

void tr_sampler_update(tr_known *known)
{
    tr_entity *entity = known->entity;
    if (!entity->sampled || !known->told_in || entity->node == known->viewer->avatar) {
        tr_sampler_leave(known);
    } else if (!known->sampled_place) {
        known->is_sampled_as_avatar = entity->is_avatar;
        tr_sampler *sampler = sampler_of(known);
        /* Those that start together must not stay in step. A start is told at once, unless a record just has. */
        float phase = (float)(tr_hash_number(entity->id) % 1024) / 1024;
        TR_PUSH(sampler->all,
                (tr_sampled){entity, known, phase + (float)(known->told_in != known->viewer->publisher->round)});
        known->sampled_place = (uint32_t)sampler->all.count;
    }
}

/* The largest of the NEAREST smallest, by way of a heap of them. */
static float edge_of_nearest(const float *distances, size_t count)
{
    float heap[NEAREST];
    for (size_t i = 0; i < NEAREST; i++)
        heap[i] = INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (!(distances[i] < heap[0]))
            continue;
        size_t at = 0;
        for (size_t child; (child = 2 * at + 1) < NEAREST; at = child) {
            child += child + 1 < NEAREST && heap[child + 1] > heap[child];
            if (heap[child] <= distances[i])
                break;
            heap[at] = heap[child];
        }
        heap[at] = distances[i];
    }
    return heap[0];
}

static const float *measure(tr_publisher *publisher, const tr_sampler *sampler, tr_vec3 eye)
{
    TR_RESERVE(publisher->distances, sampler->all.count);
    float *distance = publisher->distances.items;
    TR_EACH (each, sampler->all)
        *distance++ = each->entity->is_pressing ? 0 : (float)tr_min(tr_distance(each->entity->where, eye), 1e30);
    return publisher->distances.items;
}

/* Adds to each one's credit, and steers the reach towards the one that would spend the quota. */
static void give_credit(tr_sampler *sampler, const float *distances, float rounds, float quota)
{
    float edge = edge_of_nearest(distances, sampler->all.count), spent = 0;
    float reach = sampler->reach > 0 ? sampler->reach : FIRST_REACH;
    bool is_enough_for_all = (float)sampler->all.count <= quota + NEAREST;
    size_t nearest = 0;
    for (size_t i = 0; i < sampler->all.count; i++) {
        /* A crowd at one spot cannot all be the nearest. */
        bool is_near = distances[i] < edge || (distances[i] == edge && nearest++ < NEAREST);
        float rate = 1;
        if (!is_near && !is_enough_for_all) {
            rate = reach / (distances[i] + SHORTEST_REACH);
            rate = rate < LOWEST_RATE ? LOWEST_RATE : rate > 1 ? 1 : rate;
            spent += rate;
        }
        float *credit = &sampler->all.items[i].credit;
        *credit = *credit < 1 ? *credit + rate * rounds : *credit;
    }
    if (spent > 0)
        sampler->reach = (float)tr_clamp(reach * tr_clamp(quota / spent, 0.5, 2), SHORTEST_REACH, LONGEST_REACH);
}

static void put_due(const tr_publisher *publisher, tr_sampled *each, tr_buffer *out)
{
    if (each->credit < 1)
        return;
    each->credit -= floorf(each->credit);
    tr_buffer_append(out, publisher->shared.items + each->entity->sample.offset, each->entity->sample.size);
}

static void write_section(tr_viewer *viewer, tr_sampler *sampler, tr_vec3 eye, size_t room, tr_buffer *out)
{
    tr_publisher *publisher = viewer->publisher;
    size_t count = sampler->all.count;
    if (!count || !room)
        return;
    bool is_avatars = sampler == &viewer->avatars;
    if (viewer->is_unrationed) {
        size_t mark = tr_section_begin(out, is_avatars ? TR_SECTION_AVATARS : TR_SECTION_SAMPLES);
        TR_EACH (each, sampler->all) {
            each->credit = 1;
            put_due(publisher, each, out);
        }
        tr_section_end(out, mark);
        return;
    }
    const float *distances = measure(publisher, sampler, eye);
    double rounds = tr_clamp((publisher->moment.real - viewer->last_written) / TR_ROUND, 1, TR_ROUNDS_A_SECOND);
    give_credit(sampler, distances, (float)rounds, is_avatars ? AVATAR_QUOTA : OTHERS_QUOTA);
    size_t mark = tr_section_begin(out, is_avatars ? TR_SECTION_AVATARS : TR_SECTION_SAMPLES);
    size_t at = sampler->first % count, served = 0;
    for (; served < count && out->count - mark < room; served++, at = at + 1 < count ? at + 1 : 0)
        put_due(publisher, &sampler->all.items[at], out);
    sampler->first = at;
    float edge = served < count ? edge_of_nearest(distances, count) : 0;
    for (size_t i = 0; served < count && i < count; i++)
        if (distances[i] < edge)
            put_due(publisher, &sampler->all.items[i], out);
    tr_section_end(out, mark);
}

void tr_samplers_write(tr_viewer *viewer, tr_vec3 eye, size_t room, tr_buffer *out)
{
    write_section(viewer, &viewer->avatars, eye, MOST_BYTES, out);
    write_section(viewer, &viewer->others, eye, room < MOST_BYTES ? room : MOST_BYTES, out);
}
