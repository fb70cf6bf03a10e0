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
    tr_mesh *meshes[TR_LOOK_COUNT][TR_FIGURE_SEGMENTS]; /* made when first worn */
    double time;
};

tr_avatar_dressing *tr_avatar_dressing_create(tr_world *world)
{
    tr_avatar_dressing *dressing = TR_NEW(tr_avatar_dressing);
    dressing->world = world;
    dressing->time = tr_world_time(world);
    return dressing;
}

static void remove_wearer(tr_avatar_dressing *dressing, wearer *w)
{
    tr_figure_delete(dressing->world, &w->figure);
    tr_worn_model_forget(&w->worn, dressing->world);
    if (tr_node_exists(dressing->world, w->body))
        tr_node_withhold_label(dressing->world, w->body, false);
    tr_table_remove(&dressing->by_body, &w->link);
    free(w);
}

void tr_avatar_dressing_destroy(tr_avatar_dressing *dressing)
{
    if (!dressing)
        return;
    TR_EACH (each, dressing->wearers)
        remove_wearer(dressing, *each);
    for (int look = 0; look < TR_LOOK_COUNT; look++)
        for (int segment = 0; segment < TR_FIGURE_SEGMENTS; segment++)
            tr_mesh_release(dressing->meshes[look][segment]);
    free(dressing->wearers.items);
    tr_table_free(&dressing->by_body);
    free(dressing);
}

static void sync_wearers(tr_avatar_dressing *dressing)
{
    const tr_world *world = dressing->world;
    size_t kept = 0;
    TR_EACH (each, dressing->wearers) {
        if (tr_node_exists(world, (*each)->body) && tr_node_body_look(world, (*each)->body))
            dressing->wearers.items[kept++] = *each;
        else
            remove_wearer(dressing, *each);
    }
    dressing->wearers.count = kept;
    if (kept == tr_world_bodies(world)->count)
        return;
    TR_EACH (body, *tr_world_bodies(world)) {
        if (tr_table_find(&dressing->by_body, tr_hash_number(*body)))
            continue;
        wearer *w = TR_NEW(wearer);
        *w = (wearer){.body = *body, .gait = tr_gait_begin(world, *body)};
        tr_table_add(&dressing->by_body, &w->link, tr_hash_number(*body));
        TR_PUSH(dressing->wearers, w);
    }
}

static tr_mesh *const *meshes_of(tr_avatar_dressing *dressing, int look)
{
    tr_mesh **meshes = dressing->meshes[look - 1];
    for (tr_figure_segment segment = 0; segment < TR_FIGURE_SEGMENTS; segment++)
        if (!meshes[segment])
            meshes[segment] =
                tr_mesh_from_geometry(tr_world_meshes(dressing->world), tr_figure_geometry(look, segment));
    return meshes;
}

/* True if it has a new figure. */
static bool dress(tr_avatar_dressing *dressing, wearer *w, bool is_seen)
{
    tr_world *world = dressing->world;
    tr_node model = tr_find_part(world, w->body, TR_WORN_MODEL);
    if (model != w->worn.root)
        tr_worn_model_forget(&w->worn, world);
    w->worn.root = model;
    if (model)
        tr_node_veil(world, model, !is_seen);
    tr_node_withhold_label(world, w->body, !is_seen);

    int look = is_seen && !model ? tr_node_body_look(world, w->body) : 0;
    if (look == w->look && (!look || tr_figure_is_intact(world, &w->figure)))
        return false;
    tr_figure_delete(world, &w->figure);
    if (look)
        w->figure = tr_figure_create(world, w->body, meshes_of(dressing, look));
    w->look = w->figure.joints[0] ? look : 0;
    return w->look != 0;
}

void tr_avatar_dressing_update(tr_avatar_dressing *dressing, tr_node unseen)
{
    tr_world *world = dressing->world;
    double seconds = tr_world_time(world) - dressing->time;
    dressing->time = tr_world_time(world);
    sync_wearers(dressing);
    TR_EACH (each, dressing->wearers) {
        wearer *w = *each;
        bool is_new = dress(dressing, w, w->body != unseen), time_passed = seconds > TR_INSTANT;
        if (time_passed)
            tr_gait_watch(&w->gait, world, w->body, seconds);
        if (!is_new && !(time_passed && w->body != unseen && tr_node_shown(world, w->body)))
            continue;
        if (w->look)
            tr_figure_pose(world, &w->figure, &w->gait);
        else if (w->worn.root)
            tr_worn_model_play(&w->worn, world, &w->gait, seconds);
    }
}
