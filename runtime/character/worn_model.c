#include "character/worn_model.h"

#include "scene/components/body.h"
#include "scene/node.h"

#include <string.h>
#include <strings.h>

enum { STAND = 1, WALK, RUN, JUMP, FLY, ROLES };

/* The clips that will do for each, best first. */
static const char *const NAMES[ROLES][4] = {[STAND] = {"idle", "stand"},
                                            [WALK] = {"walk", "run"},
                                            [RUN] = {"run", "walk"},
                                            [JUMP] = {"jump", "fall", "idle"},
                                            [FLY] = {"fly", "hover", "idle"}};

/* What a walk and a run are taken to be made for. */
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

static void begin(tr_worn_model *worn, tr_world *world, const tr_model *model, int role)
{
    tr_playback playback = {find_clip(model, role), 1, FADE, role != JUMP};
    /* With nothing to play, it stands as its walk begins. */
    if (playback.clip == TR_NONE)
        playback = (tr_playback){find_clip(model, WALK), 0, FADE};
    if (playback.clip != TR_NONE)
        tr_play_clip(&worn->players, world, worn->root, &playback, worn->clock);
    worn->role = role;
}

void tr_worn_model_play(tr_worn_model *worn, tr_world *world, const tr_gait *gait, double seconds)
{
    const tr_model *model = tr_node_model(world, worn->root);
    if (!model)
        return;
    int role = role_for(gait, worn->role);
    if (role != worn->role)
        begin(worn, world, model, role);
    double rate = role == WALK ? gait->speed / WALKING_SPEED : role == RUN ? gait->speed / RUNNING_SPEED : 1;
    worn->clock += seconds * tr_clamp(rate, 0.3, 2.5);
    tr_clips_advance(&worn->players, world, worn->clock);
}

void tr_worn_model_forget(tr_worn_model *worn, tr_world *world)
{
    if (tr_node_exists(world, worn->root))
        tr_node_veil(world, worn->root, false);
    tr_clips_clear(&worn->players);
    *worn = (tr_worn_model){0};
}
