/* A priority accumulator. In each tick every sample gains credit in inverse proportion to its distance, and is sent
 * when it has enough. Feedback on that proportion keeps the total near a quota. */
#include "net/publish/sampler.h"

#include <string.h>

/* In each tick, besides the nearest: about so many avatars, and so many other things. */
enum { NEAREST = 34, AVATAR_QUOTA = 24, OTHERS_QUOTA = 128, MOST_BYTES = 32 << 10 };

/* In samples a tick: every object gets at least one a second, whatever the quota. */
static const float LOWEST_RATE = 1.0F / 17.9F;
static const float FIRST_REACH = 10, SHORTEST_REACH = 1e-3F, LONGEST_REACH = 1e15F;

/* Squared distances: a mark for the nearest, and the most that is told apart. */
static const float AMONG_NEAREST = -1, FURTHEST = 1e36F;

/* The nearest are first sought within so many times the last tick's edge, which is squared. */
static const float EDGE_MARGIN = 1.5F;

/* SIMD through the compiler's vector extension. A comparison of two vectors gives a mask. */
enum { LANES = 4 };
typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t lane_mask __attribute__((vector_size(sizeof(lanes))));

void tr_sampler_add(tr_sampler *sampler, const tr_latest_sample *sample, uint32_t *place, float credit)
{
    TR_PUSH(sampler->samples, sample);
    TR_PUSH(sampler->places, place);
    TR_PUSH(sampler->credits, credit);
    *place = (uint32_t)sampler->samples.count;
}

void tr_sampler_remove(tr_sampler *sampler, uint32_t *place)
{
    size_t index = *place - 1;
    sampler->samples.items[index] = sampler->samples.items[--sampler->samples.count];
    sampler->places.items[index] = sampler->places.items[--sampler->places.count];
    sampler->credits.items[index] = sampler->credits.items[--sampler->credits.count];
    *sampler->places.items[index] = *place;
    *place = 0;
}

void tr_sampler_free(tr_sampler *sampler)
{
    free(sampler->samples.items);
    free(sampler->places.items);
    free(sampler->credits.items);
}

static inline lanes load(const float *numbers)
{
    lanes loaded;
    memcpy(&loaded, numbers, sizeof loaded);
    return loaded;
}

static inline lanes all(float number)
{
    return (lanes){number, number, number, number};
}

static inline lanes either(lane_mask mask, lanes if_set, lanes if_clear)
{
    return (lanes)((mask & (lane_mask)if_set) | (~mask & (lane_mask)if_clear));
}

/* Fills `squares` with each sample's squared distance from the eye. */
static void measure(tr_sampler_scratch *scratch, const tr_sampler *sampler, tr_vec3 eye)
{
    float *squares = scratch->squares.items;
    for (size_t i = 0; i < sampler->samples.count; i++) {
        const tr_latest_sample *sample = sampler->samples.items[i];
        tr_vec3 apart = tr_sub(sample->where, eye);
        squares[i] = (float)tr_min(tr_dot(apart, apart), sample->is_urgent ? 0 : FURTHEST);
    }
}

/* Lists the indices of the squares that are no greater than the bound, and returns how many. */
static size_t choose_within(const float *squares, size_t count, float bound, uint32_t *chosen)
{
    size_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        chosen[found] = i;
        found += squares[i] <= bound;
    }
    return found;
}

/* Non-negative floats are in the same order as their bits. */
typedef union {
    float number;
    uint32_t bits;
} float_bits;

/* By bisection, a bound that has NEAREST of the chosen within it, and no more unless they tie at the bound itself. */
static float edge_of_nearest(const float *squares, const uint32_t *chosen, size_t count, float bound)
{
    float_bits low = {0}, high = {bound};
    while (low.bits < high.bits) {
        float_bits middle = {.bits = (low.bits + high.bits) / 2};
        size_t within = 0;
        for (size_t i = 0; i < count; i++)
            within += squares[chosen[i]] <= middle.number;
        if (within == NEAREST)
            return middle.number;
        if (within > NEAREST)
            high = middle;
        else
            low.bits = middle.bits + 1;
    }
    return high.number;
}

static void mark_nearest(tr_sampler_scratch *scratch, tr_sampler *sampler)
{
    float *squares = scratch->squares.items, bound = (float)tr_min(sampler->edge * EDGE_MARGIN, FURTHEST);
    uint32_t *chosen = scratch->chosen.items;
    size_t count = choose_within(squares, sampler->samples.count, bound, chosen), ties = 0;
    if (count < NEAREST) {
        bound = FURTHEST;
        count = choose_within(squares, sampler->samples.count, bound, chosen);
    }
    sampler->edge = count > NEAREST ? edge_of_nearest(squares, chosen, count, bound) : bound;
    /* A crowd at one spot cannot all be the nearest. */
    for (size_t i = 0; i < count; i++) {
        float *square = &squares[chosen[i]];
        if (*square < sampler->edge || (*square == sampler->edge && ties++ < NEAREST))
            *square = AMONG_NEAREST;
    }
}

/* Adds to the credit of LANES samples, and returns what each has spent of the quota. */
static inline lanes credit_lanes(float *credits, lanes squares, float reach, float ticks)
{
    lane_mask is_near = squares < 0;
    squares = either(is_near, all(0), squares);
    lanes distances = {sqrtf(squares[0]), sqrtf(squares[1]), sqrtf(squares[2]), sqrtf(squares[3])};
    lanes rates = reach / (distances + SHORTEST_REACH), credit = load(credits);
    rates = either(rates > LOWEST_RATE, rates, all(LOWEST_RATE));
    rates = either(is_near | (rates > 1), all(1), rates);
    credit += either(credit < 1, rates * ticks, all(0));
    memcpy(credits, &credit, sizeof credit);
    return either(is_near, all(0), rates);
}

/* Adds to each sample's credit, and steers the reach towards the one that would spend the quota. */
static void give_credit(tr_sampler *sampler, float *squares, float ticks, float quota)
{
    size_t count = sampler->credits.count;
    if ((float)count <= quota + NEAREST) {
        TR_EACH (credit, sampler->credits)
            *credit += *credit < 1 ? ticks : 0;
        return;
    }
    TR_RESERVE(sampler->credits, count + LANES);
    for (size_t spare = count; spare < count + LANES; spare++) {
        squares[spare] = AMONG_NEAREST;
        sampler->credits.items[spare] = 0;
    }
    float reach = sampler->reach > 0 ? sampler->reach : FIRST_REACH;
    lanes spending = {0};
    for (size_t i = 0; i < count; i += LANES)
        spending += credit_lanes(sampler->credits.items + i, load(squares + i), reach, ticks);
    float spent = spending[0] + spending[1] + spending[2] + spending[3];
    if (spent > 0)
        sampler->reach = (float)tr_clamp(reach * tr_clamp(quota / spent, 0.5, 2), SHORTEST_REACH, LONGEST_REACH);
}

/* Lists the indices of the samples whose credit has reached 1, and returns how many. */
static size_t choose_due(const tr_sampler *sampler, uint32_t *chosen)
{
    size_t found = 0;
    for (uint32_t i = 0; i < sampler->credits.count; i++) {
        chosen[found] = i;
        found += sampler->credits.items[i] >= 1;
    }
    return found;
}

/* When the room is used up, only the nearest are served, and the next tick begins with the first to go without. */
static void put_due(const tr_tick *tick, tr_sampler_scratch *scratch, tr_sampler *sampler, size_t room, tr_buffer *out)
{
    const uint32_t *due = scratch->chosen.items;
    size_t count = choose_due(sampler, scratch->chosen.items), limit = out->count + room, start = 0;
    while (start < count && due[start] < sampler->first)
        start++;
    bool has_room = true;
    for (size_t i = start; i < start + count; i++) {
        uint32_t at = due[i < count ? i : i - count];
        if (has_room && out->count >= limit) {
            has_room = false;
            sampler->first = at;
        }
        if (has_room || scratch->squares.items[at] < 0) {
            sampler->credits.items[at] -= (float)(int)sampler->credits.items[at];
            tr_tick_copy(tick, sampler->samples.items[at]->bytes, out);
        }
    }
}

static void put_rationed(tr_sampler *sampler, const tr_sampling *sampling, size_t room, tr_buffer *out)
{
    tr_sampler_scratch *scratch = sampling->scratch;
    TR_RESERVE(scratch->squares, sampler->samples.count + LANES);
    TR_RESERVE(scratch->chosen, sampler->samples.count);
    measure(scratch, sampler, sampling->eye);
    mark_nearest(scratch, sampler);
    double ticks = tr_clamp(sampling->seconds / TR_TICK_SECONDS, 1, TR_TICKS_A_SECOND);
    give_credit(sampler, scratch->squares.items, (float)ticks,
                sampler->section == TR_SECTION_AVATARS ? AVATAR_QUOTA : OTHERS_QUOTA);
    put_due(sampling->tick, scratch, sampler, room, out);
}

void tr_sampler_write(tr_sampler *sampler, const tr_sampling *sampling, size_t room, tr_buffer *out)
{
    if (!sampler->samples.count || !room)
        return;
    size_t mark = tr_section_begin(out, sampler->section);
    if (sampling->is_unrationed) {
        TR_EACH (sample, sampler->samples)
            tr_tick_copy(sampling->tick, (*sample)->bytes, out);
    } else {
        put_rationed(sampler, sampling, room < MOST_BYTES ? room : MOST_BYTES, out);
    }
    tr_section_end(out, mark);
}
