#include "character/avatar.h"

#include "character/figure.h"
#include "character/worn_model.h"
#include "scene/components/label.h"
#include "scene/components/material.h"
#include "scene/components/name.h"
#include "scene/node.h"

typedef struct {
    tr_link link;
    tr_node body;
    int look; /* of the figure */
    tr_figure figure;
    tr_worn_model worn;
    tr_gait gait;
} wearer;

struct tr_avatar_dressing {
    tr_world *world;
    tr_table by_body;
    TR_ARRAY(wearer *) wearers;
    tr_mesh *meshes[TR_LOOK_COUNT][TR_FIGURE_PIECES]; /* made when first worn */
    double time;
};

tr_avatar_dressing *tr_avatar_dressing_create(tr_world *world)
{
    tr_avatar_dressing *wardrobe = TR_NEW(tr_avatar_dressing);
    wardrobe->world = world;
    wardrobe->time = tr_world_time(world);
    return wardrobe;
}

static void dismiss(tr_avatar_dressing *wardrobe, wearer *w)
{
    tr_figure_delete(wardrobe->world, &w->figure);
    tr_worn_model_forget(&w->worn, wardrobe->world);
    if (tr_node_exists(wardrobe->world, w->body))
        tr_node_withhold_label(wardrobe->world, w->body, false);
    tr_table_remove(&wardrobe->by_body, &w->link);
    free(w);
}

void tr_avatar_dressing_destroy(tr_avatar_dressing *wardrobe)
{
    if (!wardrobe)
        return;
    TR_EACH (each, wardrobe->wearers)
        dismiss(wardrobe, *each);
    for (int look = 0; look < TR_LOOK_COUNT; look++)
        for (int piece = 0; piece < TR_FIGURE_PIECES; piece++)
            tr_mesh_release(wardrobe->meshes[look][piece]);
    free(wardrobe->wearers.items);
    tr_table_free(&wardrobe->by_body);
    free(wardrobe);
}

static void call_the_roll(tr_avatar_dressing *wardrobe)
{
    const tr_world *world = wardrobe->world;
    size_t kept = 0;
    TR_EACH (each, wardrobe->wearers) {
        if (tr_node_exists(world, (*each)->body) && tr_node_body_look(world, (*each)->body))
            wardrobe->wearers.items[kept++] = *each;
        else
            dismiss(wardrobe, *each);
    }
    wardrobe->wearers.count = kept;
    if (kept == tr_world_bodies(world)->count)
        return;
    TR_EACH (body, *tr_world_bodies(world)) {
        if (tr_table_find(&wardrobe->by_body, tr_hash_number(*body)))
            continue;
        wearer *w = TR_NEW(wearer);
        *w = (wearer){.body = *body, .gait = tr_gait_begin(world, *body)};
        tr_table_add(&wardrobe->by_body, &w->link, tr_hash_number(*body));
        TR_PUSH(wardrobe->wearers, w);
    }
}

static tr_mesh *const *meshes_of(tr_avatar_dressing *wardrobe, int look)
{
    tr_mesh **meshes = wardrobe->meshes[look - 1];
    for (tr_figure_piece piece = 0; piece < TR_FIGURE_PIECES; piece++)
        if (!meshes[piece])
            meshes[piece] = tr_mesh_from_geometry(tr_world_meshes(wardrobe->world), tr_figure_geometry(look, piece));
    return meshes;
}

/* True if it has a new figure. */
static bool dress(tr_avatar_dressing *wardrobe, wearer *w, bool is_seen)
{
    tr_world *world = wardrobe->world;
    tr_node model = tr_find_part(world, w->body, TR_WORN_MODEL);
    if (model != w->worn.whole)
        tr_worn_model_forget(&w->worn, world);
    w->worn.whole = model;
    if (model)
        tr_node_veil(world, model, !is_seen);
    tr_node_withhold_label(world, w->body, !is_seen);

    int look = is_seen && !model ? tr_node_body_look(world, w->body) : 0;
    if (look == w->look && (!look || tr_figure_is_whole(world, &w->figure)))
        return false;
    tr_figure_delete(world, &w->figure);
    if (look)
        w->figure = tr_figure_create(world, w->body, meshes_of(wardrobe, look));
    w->look = w->figure.joints[0] ? look : 0;
    return w->look != 0;
}

void tr_avatar_dressing_update(tr_avatar_dressing *wardrobe, tr_node unseen)
{
    tr_world *world = wardrobe->world;
    double seconds = tr_world_time(world) - wardrobe->time;
    wardrobe->time = tr_world_time(world);
    call_the_roll(wardrobe);
    TR_EACH (each, wardrobe->wearers) {
        wearer *w = *each;
        bool is_new = dress(wardrobe, w, w->body != unseen), time_passed = seconds > TR_INSTANT;
        if (time_passed)
            tr_gait_watch(&w->gait, world, w->body, seconds);
        if (!is_new && !(time_passed && w->body != unseen && tr_node_shown(world, w->body)))
            continue;
        if (w->look)
            tr_figure_pose(world, &w->figure, &w->gait);
        else if (w->worn.whole)
            tr_worn_model_play(&w->worn, world, &w->gait, seconds);
    }
}
