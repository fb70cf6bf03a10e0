#include "replay/film/film_player.h"

#include "base/rotation.h"
#include "scene/journal.h"

/* A seek starts at least this many seconds early, since trails and particles follow from where things have been. */
static const double RUN_UP = 3;

struct tr_projector {
    const tr_reel *reel;
    tr_asset_finder *find;
    void *context;
    tr_replica *replica;
    tr_texts wanted;
    size_t round; /* the last that the replica has had, within which `time` is */
    double time;  /* INFINITY until it has had one */
};

static void note_wanted(void *context, const char *hash)
{
    TR_PUSH(((tr_projector *)context)->wanted, tr_copy_text(hash));
}

tr_projector *tr_projector_create(const tr_reel *reel, tr_asset_finder *find, void *context)
{
    tr_projector *projector = TR_NEW(tr_projector);
    *projector = (tr_projector){reel, find, context, tr_replica_create(note_wanted, projector), .time = INFINITY};
    return projector;
}

void tr_projector_destroy(tr_projector *projector)
{
    if (!projector)
        return;
    tr_replica_destroy(projector->replica);
    tr_texts_free(&projector->wanted);
    free(projector);
}

const tr_replica *tr_projector_replica(const tr_projector *projector)
{
    return projector->replica;
}

static const tr_reel_round *round_of(const tr_projector *projector)
{
    return &projector->reel->rounds.items[projector->round];
}

static void give_assets(tr_projector *projector)
{
    TR_EACH (hash, projector->wanted) {
        const tr_blob *asset = projector->find(projector->context, *hash);
        tr_replica_give_asset(projector->replica, *hash, asset ? asset->bytes : NULL, asset ? asset->size : 0);
    }
    tr_texts_free(&projector->wanted);
}

/* Within the present round, or at its end. */
static void pose(tr_projector *projector, double time)
{
    tr_world *world = tr_replica_world(projector->replica);
    tr_moment stamp = round_of(projector)->stamp;
    projector->time = tr_min(time, stamp.real);
    tr_moment moment = {projector->time, stamp.world - (stamp.real - projector->time)};
    tr_journal_clear(world);
    tr_replica_show(projector->replica, moment);
    if (projector->wanted.count) {
        give_assets(projector);
        tr_replica_show(projector->replica, moment);
    }
    tr_world_end_frame(world);
}

static bool enter(tr_projector *projector, size_t round, tr_reader message, tr_error *err)
{
    projector->round = round;
    double now = round_of(projector)->stamp.real;
    if (tr_replica_receive(projector->replica, message.at, tr_reader_left(&message), now, err))
        return true;
    projector->time = INFINITY;
    return tr_fail(err, TR_VALUE, "it is damaged at %.2f seconds", now);
}

static size_t key_before(const tr_reel *reel, double time)
{
    size_t low = 0, high = reel->rounds.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(reel->rounds.items[middle].stamp.real <= time ? &low : &high) = middle;
    }
    while (!tr_reader_left(&reel->rounds.items[low].key))
        low--;
    return low;
}

bool tr_projector_show(tr_projector *projector, double time, tr_error *err)
{
    const tr_reel *reel = projector->reel;
    time = time > 0 ? tr_min(time, reel->seconds) : 0;
    if (time == projector->time)
        return true;
    size_t key = key_before(reel, time - RUN_UP);
    if (time < projector->time || key > projector->round) {
        if (!enter(projector, key, reel->rounds.items[key].key, err))
            return false;
        pose(projector, time);
    }
    while (projector->round + 1 < reel->rounds.count && time > round_of(projector)->stamp.real + TR_INSTANT) {
        /* A short step may end in the next round, but a long one must not skip where things were on the way. */
        if (projector->time < round_of(projector)->stamp.real && time - projector->time > TR_ROUND)
            pose(projector, time);
        if (!enter(projector, projector->round + 1, round_of(projector)[1].message, err))
            return false;
        pose(projector, time);
    }
    if (projector->time < tr_min(time, round_of(projector)->stamp.real))
        pose(projector, time);
    return true;
}

bool tr_projector_view(const tr_projector *projector, tr_reel_view *view)
{
    const tr_reel_round *round = round_of(projector);
    tr_reel_view before;
    if (!tr_get_reel_view(round->view, view))
        return false;
    if (view->is_cut || projector->time >= round->stamp.real || !projector->round ||
        !tr_get_reel_view(round[-1].view, &before))
        return true;
    double share =
        tr_clamp((projector->time - round[-1].stamp.real) / (round->stamp.real - round[-1].stamp.real), 0, 1);
    view->eye = tr_add_scaled(before.eye, tr_sub(view->eye, before.eye), share);
    view->orientation = tr_quat_mix(before.orientation, view->orientation, share);
    view->fov = before.fov + (view->fov - before.fov) * share;
    return true;
}
