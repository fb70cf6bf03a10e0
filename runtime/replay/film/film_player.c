#include "replay/film/film_player.h"

#include "base/rotation.h"
#include "scene/journal.h"

/* A seek starts at least this many seconds early, since trails and particles follow from where things have been. */
static const double PRE_ROLL = 3;

struct tr_film_player {
    const tr_film_file *film;
    tr_asset_finder *find;
    void *context;
    tr_replica *replica;
    tr_texts wanted;
    size_t tick; /* the last that the replica has had, within which `time` is */
    double time; /* INFINITY until it has had one */
};

static void note_wanted(void *context, const char *hash)
{
    TR_PUSH(((tr_film_player *)context)->wanted, tr_copy_text(hash));
}

tr_film_player *tr_film_player_create(const tr_film_file *film, tr_asset_finder *find, void *context)
{
    tr_film_player *player = TR_NEW(tr_film_player);
    *player = (tr_film_player){film, find, context, tr_replica_create(note_wanted, player), .time = INFINITY};
    return player;
}

void tr_film_player_destroy(tr_film_player *player)
{
    if (!player)
        return;
    tr_replica_destroy(player->replica);
    tr_texts_free(&player->wanted);
    free(player);
}

const tr_replica *tr_film_player_replica(const tr_film_player *player)
{
    return player->replica;
}

static const tr_film_tick *current_tick(const tr_film_player *player)
{
    return &player->film->ticks.items[player->tick];
}

static void give_assets(tr_film_player *player)
{
    TR_EACH (hash, player->wanted) {
        const tr_blob *asset = player->find(player->context, *hash);
        tr_replica_give_asset(player->replica, *hash, asset ? asset->bytes : NULL, asset ? asset->size : 0);
    }
    tr_texts_free(&player->wanted);
}

/* Within the present tick, or at its end. */
static void pose(tr_film_player *player, double time)
{
    tr_world *world = tr_replica_world(player->replica);
    tr_moment stamp = current_tick(player)->stamp;
    player->time = tr_min(time, stamp.real);
    tr_moment moment = {player->time, stamp.world - (stamp.real - player->time)};
    tr_journal_clear(world);
    tr_replica_show(player->replica, moment);
    if (player->wanted.count) {
        give_assets(player);
        tr_replica_show(player->replica, moment);
    }
    tr_world_end_frame(world);
}

static bool enter(tr_film_player *player, size_t tick, tr_reader message, tr_error *err)
{
    player->tick = tick;
    double now = current_tick(player)->stamp.real;
    if (tr_replica_receive(player->replica, message.at, tr_reader_left(&message), now, err))
        return true;
    player->time = INFINITY;
    return tr_fail(err, TR_VALUE, "it is damaged at %.2f seconds", now);
}

static size_t key_before(const tr_film_file *film, double time)
{
    size_t low = 0, high = film->ticks.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(film->ticks.items[middle].stamp.real <= time ? &low : &high) = middle;
    }
    while (!tr_reader_left(&film->ticks.items[low].key))
        low--;
    return low;
}

bool tr_film_player_show(tr_film_player *player, double time, tr_error *err)
{
    const tr_film_file *film = player->film;
    time = time > 0 ? tr_min(time, film->seconds) : 0;
    if (time == player->time)
        return true;
    size_t key = key_before(film, time - PRE_ROLL);
    if (time < player->time || key > player->tick) {
        if (!enter(player, key, film->ticks.items[key].key, err))
            return false;
        pose(player, time);
    }
    while (player->tick + 1 < film->ticks.count && time > current_tick(player)->stamp.real + TR_INSTANT) {
        /* A short step may end in the next tick, but a long one must not skip where things were on the way. */
        if (player->time < current_tick(player)->stamp.real && time - player->time > TR_TICK_SECONDS)
            pose(player, time);
        if (!enter(player, player->tick + 1, current_tick(player)[1].message, err))
            return false;
        pose(player, time);
    }
    if (player->time < tr_min(time, current_tick(player)->stamp.real))
        pose(player, time);
    return true;
}

bool tr_film_player_view(const tr_film_player *player, tr_film_view *view)
{
    const tr_film_tick *tick = current_tick(player);
    tr_film_view before;
    if (!tr_get_film_view(tick->view, view))
        return false;
    if (view->is_cut || player->time >= tick->stamp.real || !player->tick || !tr_get_film_view(tick[-1].view, &before))
        return true;
    double share = tr_clamp((player->time - tick[-1].stamp.real) / (tick->stamp.real - tick[-1].stamp.real), 0, 1);
    view->eye = tr_add_scaled(before.eye, tr_sub(view->eye, before.eye), share);
    view->orientation = tr_quat_mix(before.orientation, view->orientation, share);
    view->fov = before.fov + (view->fov - before.fov) * share;
    if (view->height > 0 && before.height > 0)
        view->height = before.height + (view->height - before.height) * share;
    if (view->aperture > 0 && before.aperture > 0)
        view->focus = before.focus + (view->focus - before.focus) * share;
    return true;
}
