/* A transfer keeps the samples that its viewer has, or is being sent, and finishes those before it looks for newer
 * ones. So a plot that changes faster than it can be sent skips changes, and still arrives. */
#include "net/publish/plot_feed.h"

#include "net/protocol/plot.h"
#include "scene/plots/axes.h"
#include "scene/plots/plot.h"

/* In bytes. Replacements are rationed by a token bucket, since a plot that follows a slider is replaced in every
 * frame. Its debt is bounded, so that even the largest plot is replaced every two seconds. */
enum { MOST_A_TICK = 96 << 10, CREDIT_A_TICK = 6 << 10, MOST_CREDIT = 64 << 10 };
enum { MOST_DEBT = 2 * TR_TICKS_A_SECOND * CREDIT_A_TICK };

/* Rows that are sent exactly can take eight bytes a column. */
enum { EXACT_BLOCK_ROWS = 2048, MOST_SHARED_BLOCKS = 64 };

/* In a tick, for all viewers together, so that large plots cannot hold up the world. Small ones go all the same. */
enum { MOST_ROWS_ENCODED = 1 << 16 };

/* One viewer's section in one tick. */
typedef struct {
    tr_plot_feed *feed;
    tr_entity_table *table;
    tr_buffer *out;
    size_t limit;
    bool is_unrationed;
} writing;

void tr_plot_feed_begin(tr_replicated_entity *replicated)
{
    replicated->plot = TR_NEW(tr_plot_transfer);
    replicated->plot->entity = replicated->entity;
    tr_queue_join(&replicated->plot->queue, &replicated->scope->plots);
}

void tr_plot_feed_note(const tr_entity *entity)
{
    TR_EACH (each, entity->watchers) {
        tr_plot_transfer *transfer = (*each)->plot;
        if (transfer && !transfer->queue.next)
            tr_queue_join(&transfer->queue, &(*each)->scope->plots);
    }
}

static size_t begin_item(const tr_plot_transfer *transfer, tr_plot_item item, tr_buffer *out)
{
    tr_put_count(out, transfer->entity->id);
    size_t mark = out->count;
    tr_put_byte(out, (uint8_t)item);
    return mark;
}

/* Data is sent exactly, since its axes may later close in on any part of it. A formula is sampled again then. */
static void encode_block(const tr_world *world, tr_node plot, const tr_samples *samples, size_t first, size_t count,
                         tr_buffer *out)
{
    tr_node axes = tr_node_parent(world, plot);
    if (samples->form == TR_POINT_SAMPLES || !axes || !tr_node_axes(world, axes)) {
        tr_put_sample_block(out, samples, first, count, NULL);
        return;
    }
    tr_axes_map map = tr_axes_map_of(world, axes);
    double spans[3];
    for (int axis = 0; axis < 3; axis++)
        spans[axis] = axis < map.dimensions ? map.range[axis].to - map.range[axis].from : INFINITY;
    tr_put_sample_block(out, samples, first, count, spans);
}

static const tr_shared_block *find_block(const tr_tick *tick, uint64_t key)
{
    TR_EACH (block, tick->blocks)
        if (block->key == key)
            return block;
    return NULL;
}

/* Viewers who keep up need the same blocks in the same tick, so each is encoded once and copied. False if the block
 * must wait for another tick. */
static bool put_block(writing *w, tr_plot_transfer *transfer, const tr_samples *samples)
{
    tr_tick *tick = &w->table->tick;
    tr_buffer *out = w->out;
    size_t first = transfer->rows_sent, left = samples->count - first;
    size_t most = samples->form == TR_POINT_SAMPLES ? EXACT_BLOCK_ROWS : TR_MOST_BLOCK_ROWS;
    size_t count = left < most ? left : most;
    uint64_t key = tr_hash_more(samples->digest, (uint64_t[]){transfer->entity->id, first, count}, 3 * sizeof key);
    const tr_shared_block *shared = find_block(tick, key);
    bool is_bulk = left > TR_MOST_BLOCK_ROWS && !w->is_unrationed;
    if (out->count >= w->limit || (is_bulk && !shared && tick->rows_encoded >= MOST_ROWS_ENCODED))
        return false;
    size_t mark = begin_item(transfer, transfer->stage == TR_APPENDING ? TR_PLOT_APPEND : TR_PLOT_ROWS, out);
    size_t start = out->count, offset = tick->encoded.count;
    if (shared) {
        tr_tick_copy(tick, shared->bytes, out);
    } else {
        encode_block(w->table->source.world, transfer->entity->node, samples, first, count, out);
        tick->rows_encoded += count;
    }
    if (!shared && tick->blocks.count < MOST_SHARED_BLOCKS) {
        tr_buffer_append(&tick->encoded, out->items + start, out->count - start);
        TR_PUSH(tick->blocks, (tr_shared_block){key, tr_tick_span_from(tick, offset)});
    }
    /* Rows take time to encode, however well they pack, so each costs at least a byte. */
    if (transfer->is_rationed)
        w->feed->credit = tr_max(w->feed->credit - tr_max((double)(out->count - mark), (double)count), -MOST_DEBT);
    tr_section_end(out, mark);
    transfer->rows_sent += count;
    return true;
}

static void put_header(tr_plot_transfer *transfer, tr_transfer_stage stage, tr_buffer *out)
{
    size_t mark = begin_item(transfer, TR_PLOT_HEADER, out);
    if (stage == TR_SENDING_START)
        tr_put_samples_header(out, transfer->start, TR_MORPH_START);
    else
        tr_put_samples_header(out, transfer->samples, transfer->start ? TR_MORPH_END : TR_SAMPLES_ALONE);
    tr_section_end(out, mark);
    transfer->stage = stage;
    transfer->rows_sent = 0;
}

static void continue_transfer(writing *w, tr_plot_transfer *transfer)
{
    while (transfer->stage != TR_ALL_SENT) {
        const tr_samples *samples = transfer->stage == TR_SENDING_START ? transfer->start : transfer->samples;
        if (transfer->rows_sent == samples->count && transfer->stage == TR_SENDING_START)
            put_header(transfer, TR_SENDING_SAMPLES, w->out);
        else if (transfer->rows_sent == samples->count)
            transfer->stage = TR_ALL_SENT;
        else if (!put_block(w, transfer, samples))
            return;
    }
}

static void hold(tr_samples **place, tr_samples *samples)
{
    tr_samples *old = *place;
    *place = tr_samples_retain(samples);
    tr_samples_release(old);
}

/* A formula that is sampled again often gives what it gave before. */
static bool are_same(const tr_samples *a, const tr_samples *b)
{
    if (a == b || !a || !b || a->form == TR_POINT_SAMPLES || a->digest != b->digest || !tr_samples_match(a, b))
        return a == b;
    for (int axis = 0; axis < 3; axis++)
        if (a->extent[axis].min != b->extent[axis].min || a->extent[axis].max != b->extent[axis].max)
            return false;
    return true;
}

/* A morph that is over travels as its end alone. */
static tr_samples *start_of(const tr_plot *plot)
{
    return plot->blend < 1 && plot->start && plot->start->form != TR_POINT_SAMPLES ? plot->start : NULL;
}

static bool is_up_to_date(const tr_plot_transfer *transfer, const tr_plot *plot)
{
    return transfer->stage == TR_ALL_SENT && are_same(transfer->samples, plot->samples) &&
           are_same(transfer->start, start_of(plot));
}

/* For a viewer who is out of date, and has all of an earlier state. It does nothing if they must wait for credit. */
static void begin_transfer(tr_plot_transfer *transfer, const tr_plot *plot, bool has_credit, tr_buffer *out)
{
    tr_samples *start = start_of(plot);
    transfer->is_rationed = false;
    if (!start && are_same(transfer->samples, plot->samples)) {
        tr_section_end(out, begin_item(transfer, TR_PLOT_END_MORPH, out));
    } else if (!plot->samples) {
        tr_section_end(out, begin_item(transfer, TR_PLOT_EMPTY, out));
    } else if (plot->samples->form == TR_POINT_SAMPLES && tr_samples_extend(plot->samples, transfer->samples)) {
        transfer->stage = TR_APPENDING;
        transfer->rows_sent = transfer->samples->count;
    } else if (has_credit || !transfer->samples || (start && !transfer->start)) {
        /* A morph that begins never waits, since its -blend is under way already. */
        transfer->is_rationed = transfer->samples != NULL;
        hold(&transfer->start, start);
        hold(&transfer->samples, plot->samples);
        put_header(transfer, start ? TR_SENDING_START : TR_SENDING_SAMPLES, out);
    } else {
        return;
    }
    hold(&transfer->start, start);
    hold(&transfer->samples, plot->samples);
}

/* Each plot has one turn in a tick. Those that were served go to the back, and those that got nothing stay in front. */
static void write_transfers(writing *w, tr_scope *scope)
{
    tr_buffer *out = w->out;
    const tr_queue_link *last = scope->plots.previous;
    bool was_last = false;
    for (tr_queue_link *link = scope->plots.next, *next; !was_last && out->count < w->limit; link = next) {
        tr_plot_transfer *transfer = (tr_plot_transfer *)link;
        const tr_plot *plot = tr_node_plot(scope->table->source.world, transfer->entity->node);
        size_t before = out->count;
        next = link->next;
        was_last = link == last;
        if (transfer->stage == TR_ALL_SENT && !is_up_to_date(transfer, plot))
            begin_transfer(transfer, plot, w->is_unrationed || w->feed->credit > 0, out);
        continue_transfer(w, transfer);
        if (is_up_to_date(transfer, plot))
            tr_queue_leave(link);
        else if (out->count > before)
            tr_queue_join(link, &scope->plots);
    }
}

void tr_plot_feed_write(tr_plot_feed *feed, tr_scope *scope, size_t limit, bool is_unrationed, tr_buffer *out)
{
    if (scope->plots.next == &scope->plots)
        return;
    uint64_t tick = scope->table->tick.number;
    feed->credit = tr_min(feed->credit + (double)(tick - feed->paid_in) * CREDIT_A_TICK, MOST_CREDIT);
    feed->paid_in = tick;
    size_t start = out->count, mark = tr_section_begin(out, TR_SECTION_PLOTS);
    if (!is_unrationed && limit > mark + MOST_A_TICK)
        limit = mark + MOST_A_TICK;
    write_transfers(&(writing){feed, scope->table, out, limit, is_unrationed}, scope);
    if (out->count > mark)
        tr_section_end(out, mark);
    else
        out->count = start;
}
