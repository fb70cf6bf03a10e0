#include "replay/film_writer.h"

#include "base/table.h"
#include "net/publish/publisher.h"

enum { ROOM_FOR_THE_END = 8192 };

/* In seconds. Within these bounds, a keyframe waits until the ticks have outweighed the last one, so that a large world
 * in which little happens is not written again and again. */
static const double SHORTEST_KEY_GAP = 5, LONGEST_KEY_GAP = 30;

static const tr_viewer_position EVERYTHING = {.sight = INFINITY, .is_unrationed = true};

typedef struct {
    tr_link link;
    uint8_t hash[TR_HASH_SIZE];
} asset_entry;

struct tr_film_writer {
    tr_asset_keeper *keep_asset;
    void *context;
    tr_table by_hash;
    TR_ARRAY(asset_entry *) assets;
    size_t asset_bytes;

    tr_publisher *publisher;
    tr_viewer *viewer;
    tr_user_id user;
    tr_buffer bytes, message;
    bool is_fresh, has_pending_cut;
    double last_tick, last_key;
    size_t key_size, bytes_since_key;
};

tr_film_writer *tr_film_writer_create(tr_asset_keeper *keep_asset, void *context)
{
    tr_film_writer *writer = TR_NEW(tr_film_writer);
    *writer = (tr_film_writer){keep_asset, context};
    tr_buffer_print(&writer->bytes, TR_FILM_MAGIC);
    tr_put_count(&writer->bytes, TR_FILM_VERSION);
    return writer;
}

void tr_film_writer_destroy(tr_film_writer *writer)
{
    if (!writer)
        return;
    tr_film_writer_attach(writer, NULL, 0);
    tr_table_free(&writer->by_hash);
    TR_EACH (asset, writer->assets)
        free(*asset);
    free(writer->assets.items);
    free(writer->bytes.items);
    free(writer->message.items);
    free(writer);
}

static void note_asset(void *context, const uint8_t *hash, const tr_blob *cooked)
{
    tr_film_writer *writer = context;
    asset_entry *asset = tr_table_find(&writer->by_hash, tr_hash_bytes(hash, TR_HASH_SIZE));
    for (; asset; asset = tr_table_find_next(&asset->link))
        if (memcmp(asset->hash, hash, TR_HASH_SIZE) == 0)
            return;
    asset = TR_NEW(asset_entry);
    memcpy(asset->hash, hash, TR_HASH_SIZE);
    tr_table_add(&writer->by_hash, &asset->link, tr_hash_bytes(hash, TR_HASH_SIZE));
    TR_PUSH(writer->assets, asset);
    writer->asset_bytes += cooked->size;
    tr_put_film_asset(&writer->bytes, hash, cooked->size);
    writer->keep_asset(writer->context, hash, cooked);
}

void tr_film_writer_attach(tr_film_writer *writer, tr_stage *stage, tr_user_id user)
{
    tr_viewer_destroy(writer->viewer);
    tr_publisher_destroy(writer->publisher);
    writer->publisher =
        stage ? tr_publisher_create((tr_publisher_source){stage->world, &stage->movers, &stage->clips}) : NULL;
    writer->viewer = stage ? tr_viewer_create(writer->publisher, user) : NULL;
    writer->user = user;
    writer->is_fresh = true;
    if (stage)
        tr_publisher_watch_assets(writer->publisher, note_asset, writer);
}

uint64_t tr_film_writer_id(const tr_film_writer *writer, tr_node node)
{
    return node ? tr_publisher_id(writer->publisher, node) : 0;
}

/* Returns the message's size. */
static size_t write_message(tr_film_writer *writer, tr_viewer *viewer, unsigned type)
{
    writer->message.count = 0;
    tr_viewer_write(viewer, &EVERYTHING, &writer->message);
    tr_put_count(&writer->bytes, type);
    tr_put_sized(&writer->bytes, writer->message.items, writer->message.count);
    return writer->message.count;
}

static void note_key(tr_film_writer *writer, size_t size)
{
    writer->last_key = writer->last_tick;
    writer->key_size = size;
    writer->bytes_since_key = 0;
}

/* Two viewers who have been told everything need the same messages from then on, so the ticks can
 * follow a keyframe unchanged. */
static void write_key_if_due(tr_film_writer *writer)
{
    double gap = writer->last_tick - writer->last_key + TR_INSTANT;
    if (gap < (writer->bytes_since_key >= writer->key_size ? SHORTEST_KEY_GAP : LONGEST_KEY_GAP))
        return;
    tr_viewer *fresh_viewer = tr_viewer_create(writer->publisher, writer->user);
    note_key(writer, write_message(writer, fresh_viewer, TR_FILM_KEY));
    tr_viewer_destroy(fresh_viewer);
}

static double ticks_in(double seconds)
{
    return floor((seconds + TR_INSTANT) / TR_TICK_SECONDS);
}

void tr_film_writer_add_frame(tr_film_writer *writer, double time, const tr_film_view *view, bool is_last)
{
    writer->has_pending_cut |= view && view->is_cut;
    if (!writer->is_fresh && !is_last && ticks_in(time) == ticks_in(writer->last_tick)) {
        tr_publisher_absorb(writer->publisher);
        return;
    }
    writer->last_tick = time;
    tr_publisher_begin_tick(writer->publisher, time);
    size_t size = write_message(writer, writer->viewer, TR_FILM_TICK);
    writer->bytes_since_key += size;
    if (writer->is_fresh)
        note_key(writer, size);
    write_key_if_due(writer);
    if (view) {
        tr_film_view told = *view;
        told.is_cut = writer->has_pending_cut;
        tr_put_film_view(&writer->bytes, &told);
    }
    writer->is_fresh = writer->has_pending_cut = false;
}

size_t tr_film_writer_size(const tr_film_writer *writer)
{
    return writer->bytes.count + writer->asset_bytes;
}

bool tr_film_writer_is_overfull(const tr_film_writer *writer)
{
    return tr_film_writer_size(writer) > TR_LARGEST_FILM - ROOM_FOR_THE_END ||
           writer->assets.count > TR_MOST_FILM_ASSETS;
}

const tr_buffer *tr_film_writer_finish(tr_film_writer *writer, const tr_stage_frame *frame)
{
    tr_put_film_end(&writer->bytes, frame->width, frame->height, frame->title);
    return &writer->bytes;
}
