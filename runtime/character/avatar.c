/* Makes avatars, and gives each its generated figure or plays the clips of the model that it wears. */
#include "character/avatar.h"

#include "animation/clips.h"
#include "character/figure.h"
#include "character/gait.h"
#include "scene/components/body.h"
#include "scene/components/label.h"
#include "scene/components/material.h"
#include "scene/components/name.h"
#include "scene/node.h"
#include "scene/query.h"
#include "scene/transform.h"
#include <string.h>
#include <strings.h>

/* A model that is wider or longer than this at a person's height is made smaller. */
static const double WIDEST = 2;

tr_node tr_avatar_create(tr_world *world, int look, tr_error *err)
{
    tr_node avatar = tr_node_create(world, TR_GROUP, NULL, err);
    if (avatar)
        tr_node_set_body_look(world, avatar, look >= 1 && look <= TR_LOOK_COUNT ? look : 1);
    return avatar;
}

static bool set_on_its_feet(tr_world *world, tr_node model, tr_error *err)
{
    tr_box box = tr_node_bounds(world, model);
    tr_vec3 size = tr_sub(box.max, box.min), centre = tr_box_centre(box);
    double share = tr_max(size.y / TR_BODY_BOX.max.y, tr_max(size.x, size.z) / WIDEST);
    if (!tr_finite(size) || !(share > 1 / TR_MAX_SCALE))
        return tr_fail(err, TR_VALUE, "that model has no size, so it cannot be worn");
    tr_node_set_scale(world, model, tr_scale(TR_ONES, 1 / share));
    tr_node_set_position(world, model, tr_scale((tr_vec3){centre.x, box.min.y, centre.z}, -1 / share));
    return true;
}

bool tr_avatar_wear(tr_world *world, tr_node avatar, tr_model *model, tr_error *err)
{
    tr_node worn = model ? tr_node_from_model(world, model, NULL, err) : TR_WORLD;
    if (model && !worn)
        return false;
    if (worn && !set_on_its_feet(world, worn, err)) {
        tr_node_delete(world, worn);
        return false;
    }
    tr_node old = tr_find_child(world, avatar, TR_WORN_MODEL);
    if (old && old == tr_world_first_camera(world))
        tr_node_place(world, old, avatar, NULL);
    else if (old)
        tr_node_delete(world, old);
    if (worn)
        tr_node_place(world, worn, avatar, TR_WORN_MODEL);
    return true;
}

/* A model that is worn in place of the figure. It plays those of its own clips that are named for what its body does.
 * Zeroed is none. */
typedef struct {
    tr_node root;
    tr_clip_players players;
    int role;     /* that is being played, or 0 */
    double clock; /* which runs faster as the body does */
} worn_model;

enum { STAND = 1, WALK, RUN, JUMP, FLY, ROLES };

/* For each role, the names of the clips that will do, best first. */
static const char *const NAMES[ROLES][4] = {[STAND] = {"idle", "stand"},
                                            [WALK] = {"walk", "run"},
                                            [RUN] = {"run", "walk"},
                                            [JUMP] = {"jump", "fall", "idle"},
                                            [FLY] = {"fly", "hover", "idle"}};

/* The speeds, in metres a second, that a walk clip and a run clip are assumed to be made for. */
static const double WALKING_SPEED = 1.6, RUNNING_SPEED = 4.5, FADE = 0.2;

static bool mentions(const char *name, const char *word)
{
    for (; *name; name++)
        if (strncasecmp(name, word, strlen(word)) == 0)
            return true;
    return false;
}

/* Exporters add to names, as in "Armature|Walk", so the shortest that holds the word is taken. */
static uint32_t find_clip(const tr_model *model, int role)
{
    uint32_t best = TR_NONE;
    for (const char *const *word = NAMES[role]; *word && best == TR_NONE; word++)
        for (uint32_t i = 0; i < model->clips.count; i++)
            if (mentions(model->clips.items[i].name, *word) &&
                (best == TR_NONE || strlen(model->clips.items[i].name) < strlen(model->clips.items[best].name)))
                best = i;
    return best;
}

static int role_for(const tr_gait *gait, int playing)
{
    static const int ROLE_OF[TR_ACTIVITIES] = {STAND, WALK, JUMP, FLY};
    bool runs = gait->activity == TR_WALKING && gait->speed > (playing == RUN ? 3.2 : 3.7);
    return runs ? RUN : ROLE_OF[gait->activity];
}

static void begin_role(worn_model *worn, tr_world *world, const tr_model *model, int role)
{
    tr_playback playback = {find_clip(model, role), 1, FADE, role != JUMP};
    /* With nothing to play, it stands as its walk begins. */
    if (playback.clip == TR_NONE)
        playback = (tr_playback){find_clip(model, WALK), 0, FADE};
    if (playback.clip != TR_NONE)
        tr_play_clip(&worn->players, world, worn->root, &playback, worn->clock);
    worn->role = role;
}

static void play_worn_model(worn_model *worn, tr_world *world, const tr_gait *gait, double seconds)
{
    const tr_model *model = tr_node_model(world, worn->root);
    if (!model)
        return;
    int role = role_for(gait, worn->role);
    if (role != worn->role)
        begin_role(worn, world, model, role);
    double rate = role == WALK ? gait->speed / WALKING_SPEED : role == RUN ? gait->speed / RUNNING_SPEED : 1;
    worn->clock += seconds * tr_clamp(rate, 0.3, 2.5);
    tr_clips_advance(&worn->players, world, worn->clock);
}

static void forget_worn_model(worn_model *worn, tr_world *world)
{
    if (tr_node_exists(world, worn->root))
        tr_node_hide_locally(world, worn->root, false);
    tr_clips_clear(&worn->players);
    *worn = (worn_model){0};
}

typedef struct {
    tr_link link;
    tr_node body;
    int look; /* of the figure */
    tr_figure figure;
    worn_model worn;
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
    forget_worn_model(&w->worn, dressing->world);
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

/* Brings the wearer's figure or model up to date. True if it has a new figure. */
static bool dress(tr_avatar_dressing *dressing, wearer *w, bool is_seen)
{
    tr_world *world = dressing->world;
    tr_node model = tr_find_child(world, w->body, TR_WORN_MODEL);
    if (model != w->worn.root)
        forget_worn_model(&w->worn, world);
    w->worn.root = model;
    if (model)
        tr_node_hide_locally(world, model, !is_seen);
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
            play_worn_model(&w->worn, world, &w->gait, seconds);
    }
}
