/* What page/film_player.js calls to show an exported film. The page owns the clock and fetches the files. */
#include "base/table.h"
#include "character/avatar.h"
#include "platform/web/display.h"
#include "platform/web/speaker.h"
#include "replay/film/film_player.h"
#include "scene/components/sign.h"
#include "ui/orbit.h"

#include <emscripten.h>

typedef struct {
    tr_link link;
    const char *hash;
    tr_blob *bytes;
} held_asset;

typedef struct {
    tr_blob *file;
    tr_film_file film;
    held_asset *assets; /* one for each of the film's */
    tr_table by_hash;
    tr_film_player *film_player;
    tr_avatar_dressing *dressing;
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
    tr_player_ui *ui = TR_NEW(tr_player_ui);
    ui->time = -1;
    return ui;
}

/* Of the last call that gave false. */
FOR_THE_PAGE(const char *tr_player_ui_error(const tr_player_ui *ui))
{
    return ui->err.message;
}

FOR_THE_PAGE(bool tr_player_ui_open_display(tr_player_ui *ui, const char *selector, const char *quality))
{
    ui->display = tr_display_open(selector, quality, &ui->err);
    return ui->display != NULL;
}

/* Room for the page to fill with the film. */
FOR_THE_PAGE(char *tr_player_ui_film_room(tr_player_ui *ui, size_t size))
{
    ui->file = tr_blob_create(NULL, size);
    return ui->file->bytes;
}

static const tr_blob *find_asset(void *context, const char *hash)
{
    const tr_player_ui *ui = context;
    held_asset *asset = tr_table_find(&ui->by_hash, tr_hash_bytes(hash, strlen(hash)));
    while (asset && strcmp(asset->hash, hash) != 0)
        asset = tr_table_find_next(&asset->link);
    return asset ? asset->bytes : NULL;
}

static tr_world *world_of(const tr_player_ui *ui)
{
    return tr_replica_world(tr_film_player_replica(ui->film_player));
}

FOR_THE_PAGE(bool tr_player_ui_read_film(tr_player_ui *ui))
{
    if (!tr_film_file_read(&ui->film, ui->file->bytes, ui->file->size, &ui->err))
        return false;
    ui->assets = tr_alloc(ui->film.assets.count + 1, sizeof(held_asset));
    ui->film_player = tr_film_player_create(&ui->film, find_asset, ui);
    ui->dressing = tr_avatar_dressing_create(world_of(ui));
    return true;
}

FOR_THE_PAGE(const char *tr_player_ui_title(const tr_player_ui *ui))
{
    return ui->film.title;
}

FOR_THE_PAGE(double tr_player_ui_seconds(const tr_player_ui *ui))
{
    return ui->film.seconds;
}

FOR_THE_PAGE(double tr_player_ui_aspect(const tr_player_ui *ui))
{
    return (double)ui->film.width / ui->film.height;
}

FOR_THE_PAGE(size_t tr_player_ui_asset_count(const tr_player_ui *ui))
{
    return ui->film.assets.count;
}

FOR_THE_PAGE(const char *tr_player_ui_asset_hash(const tr_player_ui *ui, size_t index))
{
    return ui->film.assets.items[index].hash;
}

FOR_THE_PAGE(size_t tr_player_ui_asset_size(const tr_player_ui *ui, size_t index))
{
    return ui->film.assets.items[index].size;
}

/* Room for the page to fill with that asset, before the first frame. */
FOR_THE_PAGE(char *tr_player_ui_asset_room(tr_player_ui *ui, size_t index))
{
    const tr_film_asset *listed = &ui->film.assets.items[index];
    held_asset *asset = &ui->assets[index];
    *asset = (held_asset){.hash = listed->hash, .bytes = tr_blob_create(NULL, listed->size)};
    tr_table_add(&ui->by_hash, &asset->link, tr_hash_bytes(asset->hash, strlen(asset->hash)));
    return asset->bytes->bytes;
}

static tr_view unbent_view(const tr_player_ui *ui)
{
    tr_film_view told;
    if (ui->has_left)
        return ui->anchor;
    if (!tr_film_player_view(ui->film_player, &told))
        return tr_view_of(world_of(ui));
    return (tr_view){told.eye,
                     tr_quat_axes(told.orientation),
                     told.fov,
                     told.near,
                     told.far,
                     .height = told.height,
                     .focus = told.focus,
                     .aperture = told.aperture};
}

FOR_THE_PAGE(bool tr_player_ui_is_free(const tr_player_ui *ui))
{
    return ui->orbit.pivot > 0;
}

static void dress_avatars(tr_player_ui *ui)
{
    tr_film_view told;
    bool hides = !tr_player_ui_is_free(ui) && tr_film_player_view(ui->film_player, &told);
    tr_avatar_dressing_update(ui->dressing,
                              hides ? tr_replica_node(tr_film_player_replica(ui->film_player), told.unseen) : TR_WORLD);
}

/* On every animation frame. `flows` is false if time is paused, or has jumped since the last. */
FOR_THE_PAGE(bool tr_player_ui_frame(tr_player_ui *ui, double time, bool flows))
{
    if (!tr_film_player_show(ui->film_player, time, &ui->err))
        return false;
    bool has_changed = time != ui->time || ui->must_draw;
    ui->time = time;
    ui->must_draw = false;
    if (has_changed)
        dress_avatars(ui);
    tr_view view = tr_orbit_view(&ui->orbit, unbent_view(ui));
    if (flows)
        tr_web_speaker_listen(&ui->speaker, world_of(ui), &view);
    else
        tr_web_speaker_hush(&ui->speaker);
    if (!tr_display_begin(ui->display) && !has_changed)
        return true;
    if (!tr_display_draw(ui->display, world_of(ui), &view, NULL, &ui->err))
        return false;
    tr_display_present(ui->display, NULL);
    return true;
}

/* Whether, as of the last frame, the stage fits itself to a picture of any shape. */
FOR_THE_PAGE(bool tr_player_ui_fits_any_shape(const tr_player_ui *ui))
{
    return tr_world_get_settings(world_of(ui))->contain;
}

/* Of the last frame, whether or not it is drawn. Empty if there is none. */
FOR_THE_PAGE(const char *tr_player_ui_caption(const tr_player_ui *ui))
{
    tr_node caption = tr_display_panel(ui->display).screen->layout.caption;
    bool shows = caption && tr_node_exists(world_of(ui), caption);
    return shows ? tr_node_sign(world_of(ui), caption)->text.bytes : "";
}

FOR_THE_PAGE(void tr_player_ui_draw_captions(tr_player_ui *ui, bool draws))
{
    tr_display_panel(ui->display).screen->viewer.has_own_caption = !draws;
    ui->must_draw = true;
}

/* The camera may be moved only after the first frame. `dx` and `dy` are shares of the picture's height. */
FOR_THE_PAGE(void tr_player_ui_orbit(tr_player_ui *ui, double dx, double dy))
{
    tr_orbit_drag(&ui->orbit, world_of(ui), unbent_view(ui), dx, dy);
    ui->must_draw = true;
}

FOR_THE_PAGE(void tr_player_ui_zoom(tr_player_ui *ui, double notches))
{
    tr_orbit_zoom(&ui->orbit, world_of(ui), unbent_view(ui), notches);
    ui->must_draw = true;
}

/* In shares of the picture's height, at the depth of what the view turns about. */
FOR_THE_PAGE(void tr_player_ui_move(tr_player_ui *ui, double right, double up, double forward))
{
    tr_player_ui_zoom(ui, 0);
    ui->anchor = unbent_view(ui);
    ui->has_left = true;
    tr_view view = tr_orbit_view(&ui->orbit, ui->anchor);
    tr_vec3 pivot = tr_add_scaled(ui->anchor.eye, ui->anchor.axes.forward, ui->orbit.pivot);
    tr_vec3 step = tr_add_scaled(tr_scale(view.axes.side, -right), view.axes.up, up);
    step = tr_add_scaled(step, view.axes.forward, forward);
    ui->anchor.eye = tr_add_scaled(ui->anchor.eye, step, tr_view_height_at(&view, tr_distance(view.eye, pivot)));
}

FOR_THE_PAGE(void tr_player_ui_return_to_script(tr_player_ui *ui))
{
    ui->orbit = (tr_orbit){0};
    ui->has_left = false;
    ui->must_draw = true;
}
