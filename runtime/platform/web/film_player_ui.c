/* What page/film.js calls to show an exported reel. The page owns the clock and fetches the files. */
#include "base/table.h"
#include "character/avatar.h"
#include "platform/web/display.h"
#include "platform/web/speaker.h"
#include "replay/film/film_player.h"
#include "ui/orbit.h"

#include <emscripten.h>

typedef struct {
    tr_link link;
    const char *hash;
    tr_blob *bytes;
} held_asset;

typedef struct {
    tr_blob *file;
    tr_film_file reel;
    held_asset *assets; /* one for each of the reel's */
    tr_table by_hash;
    tr_film_player *film_player;
    tr_avatar_dressing *wardrobe;
    tr_display *display;
    tr_web_speaker speaker;
    tr_orbit orbit;
    tr_view anchor; /* what the orbit bends, once the viewer has left the script's camera */
    bool has_left, must_draw;
    double time;
    tr_error err;
} tr_player_ui;

#define FOR_THE_PAGE(declaration) \
    declaration;                  \
    EMSCRIPTEN_KEEPALIVE declaration

FOR_THE_PAGE(tr_player_ui *tr_player_ui_create(void))
{
    tr_player_ui *cinema = TR_NEW(tr_player_ui);
    cinema->time = -1;
    return cinema;
}

/* Of the last call that gave false. */
FOR_THE_PAGE(const char *tr_player_ui_error(const tr_player_ui *cinema))
{
    return cinema->err.message;
}

FOR_THE_PAGE(bool tr_player_ui_open_display(tr_player_ui *cinema, const char *selector, const char *quality))
{
    cinema->display = tr_display_open(selector, quality, &cinema->err);
    return cinema->display != NULL;
}

/* Room for the page to fill with the reel. */
FOR_THE_PAGE(char *tr_player_ui_film_room(tr_player_ui *cinema, size_t size))
{
    cinema->file = tr_blob_create(NULL, size);
    return cinema->file->bytes;
}

static const tr_blob *find_asset(void *context, const char *hash)
{
    const tr_player_ui *cinema = context;
    held_asset *asset = tr_table_find(&cinema->by_hash, tr_hash_bytes(hash, strlen(hash)));
    while (asset && strcmp(asset->hash, hash) != 0)
        asset = tr_table_find_next(&asset->link);
    return asset ? asset->bytes : NULL;
}

static tr_world *world_of(const tr_player_ui *cinema)
{
    return tr_replica_world(tr_film_player_replica(cinema->film_player));
}

FOR_THE_PAGE(bool tr_player_ui_read_film(tr_player_ui *cinema))
{
    if (!tr_film_file_read(&cinema->reel, cinema->file->bytes, cinema->file->size, &cinema->err))
        return false;
    cinema->assets = tr_alloc(cinema->reel.assets.count + 1, sizeof(held_asset));
    cinema->film_player = tr_film_player_create(&cinema->reel, find_asset, cinema);
    cinema->wardrobe = tr_avatar_dressing_create(world_of(cinema));
    return true;
}

FOR_THE_PAGE(const char *tr_player_ui_title(const tr_player_ui *cinema))
{
    return cinema->reel.title;
}

FOR_THE_PAGE(double tr_player_ui_seconds(const tr_player_ui *cinema))
{
    return cinema->reel.seconds;
}

FOR_THE_PAGE(double tr_player_ui_aspect(const tr_player_ui *cinema))
{
    return (double)cinema->reel.width / cinema->reel.height;
}

FOR_THE_PAGE(size_t tr_player_ui_asset_count(const tr_player_ui *cinema))
{
    return cinema->reel.assets.count;
}

FOR_THE_PAGE(const char *tr_player_ui_asset_hash(const tr_player_ui *cinema, size_t index))
{
    return cinema->reel.assets.items[index].hash;
}

FOR_THE_PAGE(size_t tr_player_ui_asset_size(const tr_player_ui *cinema, size_t index))
{
    return cinema->reel.assets.items[index].size;
}

/* Room for the page to fill with that asset, before the first frame. */
FOR_THE_PAGE(char *tr_player_ui_asset_room(tr_player_ui *cinema, size_t index))
{
    const tr_film_asset *listed = &cinema->reel.assets.items[index];
    held_asset *asset = &cinema->assets[index];
    *asset = (held_asset){.hash = listed->hash, .bytes = tr_blob_create(NULL, listed->size)};
    tr_table_add(&cinema->by_hash, &asset->link, tr_hash_bytes(asset->hash, strlen(asset->hash)));
    return asset->bytes->bytes;
}

static tr_view unbent_view(const tr_player_ui *cinema)
{
    tr_film_view told;
    if (cinema->has_left)
        return cinema->anchor;
    if (!tr_film_player_view(cinema->film_player, &told))
        return tr_view_of(world_of(cinema));
    return (tr_view){told.eye, tr_quat_axes(told.orientation), told.fov, told.near, told.far};
}

FOR_THE_PAGE(bool tr_player_ui_is_free(const tr_player_ui *cinema))
{
    return cinema->orbit.pivot > 0;
}

static void dress_avatars(tr_player_ui *cinema)
{
    tr_film_view told;
    bool hides = !tr_player_ui_is_free(cinema) && tr_film_player_view(cinema->film_player, &told);
    tr_avatar_dressing_update(
        cinema->wardrobe, hides ? tr_replica_node(tr_film_player_replica(cinema->film_player), told.unseen) : TR_WORLD);
}

/* On every animation frame. `flows` is false if time is paused, or has jumped since the last. */
FOR_THE_PAGE(bool tr_player_ui_frame(tr_player_ui *cinema, double time, bool flows))
{
    if (!tr_film_player_show(cinema->film_player, time, &cinema->err))
        return false;
    bool has_changed = time != cinema->time || cinema->must_draw;
    cinema->time = time;
    cinema->must_draw = false;
    if (has_changed)
        dress_avatars(cinema);
    tr_view view = tr_orbit_view(&cinema->orbit, unbent_view(cinema));
    if (flows)
        tr_web_speaker_listen(&cinema->speaker, world_of(cinema), &view);
    else
        tr_web_speaker_hush(&cinema->speaker);
    if (!tr_display_begin(cinema->display) && !has_changed)
        return true;
    if (!tr_display_draw(cinema->display, world_of(cinema), &view, NULL, &cinema->err))
        return false;
    tr_display_present(cinema->display, NULL);
    return true;
}

/* These follow the first frame. `dx` and `dy` are shares of the picture's height. */
FOR_THE_PAGE(void tr_player_ui_orbit(tr_player_ui *cinema, double dx, double dy))
{
    tr_orbit_drag(&cinema->orbit, world_of(cinema), unbent_view(cinema), dx, dy);
    cinema->must_draw = true;
}

FOR_THE_PAGE(void tr_player_ui_zoom(tr_player_ui *cinema, double notches))
{
    tr_orbit_zoom(&cinema->orbit, world_of(cinema), unbent_view(cinema), notches);
    cinema->must_draw = true;
}

/* In shares of the picture's height, at the depth of what the view turns about. */
FOR_THE_PAGE(void tr_player_ui_move(tr_player_ui *cinema, double right, double up, double forward))
{
    tr_player_ui_zoom(cinema, 0);
    cinema->anchor = unbent_view(cinema);
    cinema->has_left = true;
    tr_view view = tr_orbit_view(&cinema->orbit, cinema->anchor);
    tr_vec3 pivot = tr_add_scaled(cinema->anchor.eye, cinema->anchor.axes.forward, cinema->orbit.pivot);
    tr_vec3 step = tr_add_scaled(tr_scale(view.axes.side, -right), view.axes.up, up);
    step = tr_add_scaled(step, view.axes.forward, forward);
    cinema->anchor.eye =
        tr_add_scaled(cinema->anchor.eye, step, 2 * tr_view_slope(&view) * tr_distance(view.eye, pivot));
}

FOR_THE_PAGE(void tr_player_ui_return_to_script(tr_player_ui *cinema))
{
    cinema->orbit = (tr_orbit){0};
    cinema->has_left = false;
    cinema->must_draw = true;
}
