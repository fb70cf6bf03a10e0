#include "replay/film/film_player.h"

#include "base/rotation.h"
#include "scene/journal.h"

/* A seek starts at least this many seconds early, since trails and particles follow from where things have been. */
static const double RUN_UP = 3;

struct tr_film_player {
    const tr_film_file *reel;
    tr_asset_finder *find;
    void *context;
    tr_replica *replica;
    tr_texts wanted;
    size_t round; /* the last that the replica has had, within which `time` is */
    double time;  /* INFINITY until it has had one */
};

static void note_wanted(void *context, const char *hash)
{
    TR_PUSH(((tr_film_player *)context)->wanted, tr_copy_text(hash));
}

tr_film_player *tr_film_player_create(const tr_film_file *reel, tr_asset_finder *find, void *context)
{
    tr_film_player *film_player = TR_NEW(tr_film_player);
    *film_player = (tr_film_player){reel, find, context, tr_replica_create(note_wanted, film_player), .time = INFINITY};
    return film_player;
}

void tr_film_player_destroy(tr_film_player *film_player)
{
    if (!film_player)
        return;
    tr_replica_destroy(film_player->replica);
    tr_texts_free(&film_player->wanted);
    free(film_player);
}

const tr_replica *tr_film_player_replica(const tr_film_player *film_player)
{
    return film_player->replica;
}

static const tr_film_tick *round_of(const tr_film_player *film_player)
{
    return &film_player->reel->rounds.items[film_player->round];
}

static void give_assets(tr_film_player *film_player)
{
    TR_EACH (hash, film_player->wanted) {
        const tr_blob *asset = film_player->find(film_player->context, *hash);
        tr_replica_give_asset(film_player->replica, *hash, asset ? asset->bytes : NULL, asset ? asset->size : 0);
    }
    tr_texts_free(&film_player->wanted);
}

/* Within the present round, or at its end. */
static void pose(tr_film_player *film_player, double time)
{
    tr_world *world = tr_replica_world(film_player->replica);
    tr_moment stamp = round_of(film_player)->stamp;
    film_player->time = tr_min(time, stamp.real);
    tr_moment moment = {film_player->time, stamp.world - (stamp.real - film_player->time)};
    tr_journal_clear(world);
    tr_replica_show(film_player->replica, moment);
    if (film_player->wanted.count) {
        give_assets(film_player);
        tr_replica_show(film_player->replica, moment);
    }
    tr_world_end_frame(world);
}

static bool enter(tr_film_player *film_player, size_t round, tr_reader message, tr_error *err)
{
    film_player->round = round;
    double now = round_of(film_player)->stamp.real;
    if (tr_replica_receive(film_player->replica, message.at, tr_reader_left(&message), now, err))
        return true;
    film_player->time = INFINITY;
    return tr_fail(err, TR_VALUE, "it is damaged at %.2f seconds", now);
}

static size_t key_before(const tr_film_file *reel, double time)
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

bool tr_film_player_show(tr_film_player *film_player, double time, tr_error *err)
{
    const tr_film_file *reel = film_player->reel;
    time = time > 0 ? tr_min(time, reel->seconds) : 0;
    if (time == film_player->time)
        return true;
    size_t key = key_before(reel, time - RUN_UP);
    if (time < film_player->time || key > film_player->round) {
        if (!enter(film_player, key, reel->rounds.items[key].key, err))
            return false;
        pose(film_player, time);
    }
    while (film_player->round + 1 < reel->rounds.count && time > round_of(film_player)->stamp.real + TR_INSTANT) {
        /* A short step may end in the next round, but a long one must not skip where things were on the way. */
        if (film_player->time < round_of(film_player)->stamp.real && time - film_player->time > TR_TICK_SECONDS)
            pose(film_player, time);
        if (!enter(film_player, film_player->round + 1, round_of(film_player)[1].message, err))
            return false;
        pose(film_player, time);
    }
    if (film_player->time < tr_min(time, round_of(film_player)->stamp.real))
        pose(film_player, time);
    return true;
}

bool tr_film_player_view(const tr_film_player *film_player, tr_film_view *view)
{
    const tr_film_tick *round = round_of(film_player);
    tr_film_view before;
    if (!tr_get_film_view(round->view, view))
        return false;
    if (view->is_cut || film_player->time >= round->stamp.real || !film_player->round ||
        !tr_get_film_view(round[-1].view, &before))
        return true;
    double share =
        tr_clamp((film_player->time - round[-1].stamp.real) / (round->stamp.real - round[-1].stamp.real), 0, 1);
    view->eye = tr_add_scaled(before.eye, tr_sub(view->eye, before.eye), share);
    view->orientation = tr_quat_mix(before.orientation, view->orientation, share);
    view->fov = before.fov + (view->fov - before.fov) * share;
    return true;
}
