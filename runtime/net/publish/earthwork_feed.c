/* Sends a viewer the earthworks that change, and between those the older ones, nearest first. */
#include "net/publish/earthwork_feed.h"

#include "net/protocol/earthwork.h"
#include "net/protocol/state.h"

#include <string.h>

enum { MOST_FOR_THE_FAR = 8 << 10, MOST_CHANGED = 2 * TR_MOST_EARTHWORKS };

/* In metres: how far the eye goes before the order is worked out again, and the most that counts as near. */
static const double STRIDE = 100, FARTHEST_SIGHT = 2000;

void tr_earthwork_feed_free(tr_earthwork_feed *feed)
{
    free(feed->changed.items);
    free(feed->unsent.items);
}

void tr_earthwork_feed_note(tr_earthwork_feed *feed, const tr_earthwork_ids *ids)
{
    if (feed->has_listed && feed->changed.count + ids->count > MOST_CHANGED) {
        tr_earthwork_feed_free(feed);
        *feed = (tr_earthwork_feed){.must_forget = true};
    }
    for (size_t i = 0; feed->has_listed && i < ids->count; i++)
        TR_PUSH(feed->changed, ids->items[i]);
}

static int farthest_first(const void *a, const void *b)
{
    double first = ((const tr_dirty_earthwork *)a)->distance, second = ((const tr_dirty_earthwork *)b)->distance;
    return (first < second) - (first > second);
}

static void sort_unsent(tr_earthwork_feed *feed, const tr_earthworks *earthworks, tr_vec3 eye)
{
    TR_EACH (each, feed->unsent) {
        const tr_earthwork *work = tr_earthworks_get(earthworks, each->id);
        each->distance = work ? hypot(work->x - eye.x, work->z - eye.z) - work->radius : INFINITY;
    }
    if (feed->unsent.count)
        qsort(feed->unsent.items, feed->unsent.count, sizeof *feed->unsent.items, farthest_first);
    feed->sorted_from = eye;
}

static bool is_unsaved(uint64_t id, const tr_viewer_position *viewpoint)
{
    return viewpoint->first_unsaved_earthwork && id >= viewpoint->first_unsaved_earthwork;
}

static void list_all(tr_earthwork_feed *feed, const tr_earthworks *earthworks, const tr_viewer_position *viewpoint)
{
    tr_earthwork_list all = {0};
    tr_earthworks_list(earthworks, &all);
    TR_EACH (work, all)
        if (is_unsaved(work->id, viewpoint))
            TR_PUSH(feed->changed, work->id);
        else
            TR_PUSH(feed->unsent, (tr_dirty_earthwork){0, work->id});
    free(all.items);
    sort_unsent(feed, earthworks, viewpoint->eye);
    feed->has_listed = true;
}

static void write_changed(tr_earthwork_feed *feed, const tr_earthworks *earthworks, const tr_viewer_position *viewpoint,
                          size_t limit, tr_buffer *out)
{
    uint64_t *ids = feed->changed.items;
    size_t sent = 0;
    for (; sent < feed->changed.count && out->count < limit && !is_unsaved(ids[sent], viewpoint); sent++)
        tr_put_earthwork(out, ids[sent], tr_earthworks_get(earthworks, ids[sent]));
    feed->changed.count -= sent;
    if (sent)
        memmove(ids, ids + sent, feed->changed.count * sizeof *ids);
}

static bool has_near_left(const tr_earthwork_feed *feed, const tr_viewer_position *viewpoint)
{
    return feed->unsent.count &&
           feed->unsent.items[feed->unsent.count - 1].distance <= tr_min(viewpoint->sight, FARTHEST_SIGHT) + STRIDE;
}

static void write_unsent(tr_earthwork_feed *feed, const tr_earthworks *earthworks, const tr_viewer_position *viewpoint,
                         size_t limit, tr_buffer *out)
{
    size_t far_limit = viewpoint->is_unrationed ? limit : out->count + MOST_FOR_THE_FAR;
    while (feed->unsent.count && out->count < limit && (out->count < far_limit || has_near_left(feed, viewpoint))) {
        const tr_earthwork *work = tr_earthworks_get(earthworks, feed->unsent.items[--feed->unsent.count].id);
        if (work)
            tr_put_earthwork(out, work->id, work);
    }
    if (!feed->unsent.count) {
        free(feed->unsent.items);
        memset(&feed->unsent, 0, sizeof feed->unsent);
    }
}

bool tr_earthwork_feed_write(tr_earthwork_feed *feed, const tr_earthworks *earthworks,
                             const tr_viewer_position *viewpoint, size_t limit, tr_buffer *out)
{
    if (!feed->has_listed)
        list_all(feed, earthworks, viewpoint);
    else if (tr_distance(viewpoint->eye, feed->sorted_from) > STRIDE)
        sort_unsent(feed, earthworks, viewpoint->eye);
    if (out->count < limit && (feed->must_forget || feed->changed.count || feed->unsent.count)) {
        size_t mark = tr_section_begin(out, TR_SECTION_EARTHWORKS);
        if (feed->must_forget)
            tr_put_earthwork(out, 0, NULL);
        feed->must_forget = false;
        write_changed(feed, earthworks, viewpoint, limit, out);
        write_unsent(feed, earthworks, viewpoint, limit, out);
        tr_section_end(out, mark);
    }
    return !has_near_left(feed, viewpoint);
}
