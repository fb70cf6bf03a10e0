#include "net/publish/earthwork_feed.h"

#include "net/protocol/earthwork.h"
#include "net/protocol/state.h"

#include <string.h>

enum { MOST_FOR_THE_FAR = 8 << 10, MOST_NEWS = 2 * TR_MOST_EARTHWORKS };

/* In metres: how far the eye goes before the order is worked out again, and the most that counts as near. */
static const double STRIDE = 100, FARTHEST_SIGHT = 2000;

void tr_feed_free(tr_earthwork_feed *feed)
{
    free(feed->news.items);
    free(feed->older.items);
}

void tr_feed_hear(tr_earthwork_feed *feed, const tr_earthwork_ids *changed)
{
    if (feed->has_listed && feed->news.count + changed->count > MOST_NEWS) {
        tr_feed_free(feed);
        *feed = (tr_earthwork_feed){.must_forget = true};
    }
    for (size_t i = 0; feed->has_listed && i < changed->count; i++)
        TR_PUSH(feed->news, changed->items[i]);
}

static int farthest_first(const void *a, const void *b)
{
    double first = ((const tr_dirty_earthwork *)a)->distance, second = ((const tr_dirty_earthwork *)b)->distance;
    return (first < second) - (first > second);
}

static void sort_older(tr_earthwork_feed *feed, const tr_earthworks *earthworks, tr_vec3 eye)
{
    TR_EACH (owed, feed->older) {
        const tr_earthwork *work = tr_earthworks_get(earthworks, owed->id);
        owed->distance = work ? hypot(work->x - eye.x, work->z - eye.z) - work->radius : INFINITY;
    }
    if (feed->older.count)
        qsort(feed->older.items, feed->older.count, sizeof *feed->older.items, farthest_first);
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
            TR_PUSH(feed->news, work->id);
        else
            TR_PUSH(feed->older, (tr_dirty_earthwork){0, work->id});
    free(all.items);
    sort_older(feed, earthworks, viewpoint->eye);
    feed->has_listed = true;
}

static void write_news(tr_earthwork_feed *feed, const tr_earthworks *earthworks, const tr_viewer_position *viewpoint,
                       size_t limit, tr_buffer *out)
{
    uint64_t *ids = feed->news.items;
    size_t told = 0;
    for (; told < feed->news.count && out->count < limit && !is_unsaved(ids[told], viewpoint); told++)
        tr_put_earthwork(out, ids[told], tr_earthworks_get(earthworks, ids[told]));
    feed->news.count -= told;
    if (told)
        memmove(ids, ids + told, feed->news.count * sizeof *ids);
}

static bool owes_near(const tr_earthwork_feed *feed, const tr_viewer_position *viewpoint)
{
    return feed->older.count &&
           feed->older.items[feed->older.count - 1].distance <= tr_min(viewpoint->sight, FARTHEST_SIGHT) + STRIDE;
}

static void write_older(tr_earthwork_feed *feed, const tr_earthworks *earthworks, const tr_viewer_position *viewpoint,
                        size_t limit, tr_buffer *out)
{
    size_t far_limit = viewpoint->is_unrationed ? limit : out->count + MOST_FOR_THE_FAR;
    while (feed->older.count && out->count < limit && (out->count < far_limit || owes_near(feed, viewpoint))) {
        const tr_earthwork *work = tr_earthworks_get(earthworks, feed->older.items[--feed->older.count].id);
        if (work)
            tr_put_earthwork(out, work->id, work);
    }
    if (!feed->older.count) {
        free(feed->older.items);
        memset(&feed->older, 0, sizeof feed->older);
    }
}

bool tr_feed_write(tr_earthwork_feed *feed, const tr_earthworks *earthworks, const tr_viewer_position *viewpoint,
                   size_t limit, tr_buffer *out)
{
    if (!feed->has_listed)
        list_all(feed, earthworks, viewpoint);
    else if (tr_distance(viewpoint->eye, feed->sorted_from) > STRIDE)
        sort_older(feed, earthworks, viewpoint->eye);
    if (out->count < limit && (feed->must_forget || feed->news.count || feed->older.count)) {
        size_t mark = tr_section_begin(out, TR_SECTION_EARTHWORKS);
        if (feed->must_forget)
            tr_put_earthwork(out, 0, NULL);
        feed->must_forget = false;
        write_news(feed, earthworks, viewpoint, limit, out);
        write_older(feed, earthworks, viewpoint, limit, out);
        tr_section_end(out, mark);
    }
    return !owes_near(feed, viewpoint);
}
