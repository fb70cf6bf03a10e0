#include "scene/plots/samples.h"

#include "base/table.h"

#include <string.h>

#define EACH_COLUMN(id, samples)                     \
    for (int id = 0; (id) < TR_COLUMN_COUNT; (id)++) \
        if ((samples)->columns >> (id)&1)

tr_samples *tr_samples_create(tr_sample_form form, unsigned columns, size_t count)
{
    TR_REQUIRE((columns & TR_COLUMNS_XY) == TR_COLUMNS_XY && columns < 1U << TR_COLUMN_COUNT);
    tr_samples *samples = TR_NEW(tr_samples);
    *samples = (tr_samples){form, columns, count, .store = TR_NEW(tr_sample_store), .references = 1};
    *samples->store = (tr_sample_store){.count = count, .capacity = count, .references = 1};
    EACH_COLUMN (id, samples)
        tr_samples_column(samples, id)->values = tr_alloc(count, sizeof(double));
    return samples;
}

/* Takes one more row into the ranges and the digest. */
static void summarize_row(tr_samples *samples, size_t row)
{
    bool is_gap = !tr_finite(tr_sample_place(samples, row));
    EACH_COLUMN (id, samples) {
        double value = tr_samples_column(samples, id)->values[row];
        uint64_t bits = 1; /* for every NaN, whose own bits differ between processors */
        if (!isnan(value))
            memcpy(&bits, &value, sizeof bits);
        samples->digest = tr_hash_number(samples->digest + 1) ^ bits;
        double step = row && id <= TR_COLUMN_Z ? fabs(value - tr_sample_value(samples, id, row - 1)) : 0;
        if (step > 0 && isfinite(step))
            samples->least_step[id] = samples->steps[id]++ ? tr_min(samples->least_step[id], step) : step;
        if (is_gap || !isfinite(value))
            continue;
        samples->ranges[id] = tr_interval_join(samples->ranges[id], (tr_interval){value, value});
        if (id <= TR_COLUMN_Z)
            samples->extent[id] = samples->ranges[id];
    }
}

void tr_samples_finish(tr_samples *samples)
{
    TR_REQUIRE(samples->form != TR_SURFACE_SAMPLES || (samples->across && samples->count % samples->across == 0));
    samples->digest = (uint64_t)samples->across << 16 | samples->columns << 4 | samples->form;
    for (int id = 0; id < TR_COLUMN_COUNT; id++)
        samples->ranges[id] = TR_EMPTY_INTERVAL;
    memcpy(samples->extent, samples->ranges, sizeof samples->extent);
    memset(samples->steps, 0, sizeof samples->steps);
    for (size_t row = 0; row < samples->count; row++)
        summarize_row(samples, row);
}

tr_samples *tr_samples_retain(tr_samples *samples)
{
    if (samples)
        samples->references++;
    return samples;
}

static void release_store(tr_sample_store *store)
{
    if (--store->references)
        return;
    for (tr_sample_column *column = store->columns; column < store->columns + TR_COLUMN_COUNT; column++) {
        TR_EACH (word, column->categories)
            free(*word);
        free(column->categories.items);
        free(column->name);
        free(column->values);
    }
    free(store);
}

void tr_samples_release(tr_samples *samples)
{
    if (!samples || --samples->references)
        return;
    release_store(samples->store);
    free(samples);
}

/* Unfinished. */
static tr_samples *copy_of(const tr_samples *samples)
{
    tr_samples *copy = tr_samples_create(samples->form, samples->columns, samples->count);
    copy->across = samples->across;
    EACH_COLUMN (id, samples) {
        tr_sample_column *from = tr_samples_column(samples, id), *to = tr_samples_column(copy, id);
        memcpy(to->values, from->values, samples->count * sizeof(double));
        to->name = from->name ? tr_copy_text(from->name) : NULL;
        TR_EACH (word, from->categories)
            TR_PUSH(to->categories, tr_copy_text(*word));
    }
    return copy;
}

tr_samples *tr_samples_append(const tr_samples *samples, const double row[TR_COLUMN_COUNT])
{
    TR_REQUIRE(samples->form != TR_SURFACE_SAMPLES);
    tr_samples *longer;
    if (samples->count == samples->store->count) {
        longer = TR_NEW(tr_samples);
        *longer = *samples;
        longer->references = 1;
        longer->store->references++;
    } else { /* other samples have taken the next row of the store */
        longer = copy_of(samples);
        tr_samples_finish(longer);
    }
    tr_sample_store *store = longer->store;
    size_t room = store->capacity;
    EACH_COLUMN (id, longer) {
        tr_sample_column *column = &store->columns[id];
        if (store->count == room) {
            store->capacity = room;
            column->values = tr_grow(column->values, &store->capacity, room + 1, sizeof(double));
        }
        column->values[store->count] = row[id];
    }
    summarize_row(longer, store->count);
    longer->count = ++store->count;
    return longer;
}

bool tr_samples_extend(const tr_samples *later, const tr_samples *earlier)
{
    return later && earlier && later->store == earlier->store && later->count >= earlier->count;
}

bool tr_samples_match(const tr_samples *a, const tr_samples *b)
{
    return a && b && a->form == b->form && a->columns == b->columns && a->count == b->count && a->across == b->across;
}

tr_samples *tr_samples_mix(const tr_samples *from, const tr_samples *to, double share)
{
    TR_REQUIRE(tr_samples_match(from, to));
    tr_samples *mixed = copy_of(to);
    EACH_COLUMN (id, mixed) {
        const double *starts = tr_samples_column(from, id)->values;
        double *values = tr_samples_column(mixed, id)->values;
        for (size_t row = 0; row < mixed->count; row++)
            values[row] = starts[row] + (values[row] - starts[row]) * share;
    }
    tr_samples_finish(mixed);
    return mixed;
}

tr_box tr_samples_bounds(const tr_samples *samples)
{
    if (!samples || samples->ranges[TR_COLUMN_X].min > samples->ranges[TR_COLUMN_X].max)
        return TR_EMPTY_BOX;
    tr_interval x = samples->ranges[TR_COLUMN_X], y = samples->ranges[TR_COLUMN_Y];
    tr_interval z = samples->columns >> TR_COLUMN_Z & 1 ? samples->ranges[TR_COLUMN_Z] : (tr_interval){0, 0};
    return (tr_box){{x.min, y.min, z.min}, {x.max, y.max, z.max}};
}
