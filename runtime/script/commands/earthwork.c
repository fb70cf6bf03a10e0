#include "script/commands/earthwork.h"

#include "land/terrain.h"
#include "scene/node.h"
#include "scene/outdoors/earthworks.h"
#include "script/run.h"

/* What the script shapes by itself, it shapes again at every start. */
static bool is_stored(const tr_call *call, const tr_argument *store)
{
    return store->word ? store->value.flag : call->stage->frame > 0 && tr_is_caused_by_user(call->script);
}

static void change(tr_call *call, uint64_t id, const tr_earthwork *work)
{
    const tr_stage_store *store = &call->stage->store;
    tr_world_set_earthwork(call->world, id, work);
    if (!tr_earthwork_is_stored(id) || !store->keep_earthwork)
        return;
    store->keep_earthwork(store->context, id, work, tr_causing_user(call->script), call->script->cause.time);
    tr_run_note_stored_change(call->script, "the ground");
}

bool tr_add_earthwork(tr_call *call, tr_earthwork work, const tr_argument *store)
{
    const tr_earthworks *earthworks = tr_world_earthworks(call->world);
    work.id = tr_earthworks_next_id(earthworks, is_stored(call, store));
    if (!tr_earthwork_check(&work, &call->err) || !tr_earthworks_check_room(earthworks, &work, 1, &call->err))
        return false;
    change(call, work.id, &work);
    return true;
}

bool tr_pin_generator(tr_call *call, tr_node terrain)
{
    const tr_stage_store *store = &call->stage->store;
    size_t size;
    const char *pinned = store->recall ? store->recall(store->context, TR_PINNED_GENERATOR, &size) : NULL;
    TR_EACH (setting, call->settings)
        pinned = setting->property == tr_property_by_id(TR_PROP_GENERATOR) ? NULL : pinned;
    if (!terrain || !pinned)
        return terrain != TR_WORLD;
    long generator = strtol(pinned, NULL, 10);
    if (generator >= 1 && generator <= TR_NEWEST_GENERATOR)
        return tr_node_set(call->world, terrain, TR_PROP_GENERATOR, (tr_value){.number = (double)generator},
                           &call->err);
    tr_node_delete(call->world, terrain);
    return tr_fail(&call->err, TR_FILE,
                   "this world was stored on terrain of -generator %ld, which needs a newer Troupe", generator);
}

static tr_earthwork circle_given(const tr_call *call, tr_earthwork_kind kind)
{
    return (tr_earthwork){0, kind, call->arg[0].value.number, call->arg[1].value.number, call->arg[2].value.number};
}

static bool raise_ground(tr_call *call)
{
    tr_earthwork work = circle_given(call, TR_RAISING);
    work.amount = call->arg[3].value.number;
    return tr_add_earthwork(call, work, &call->arg[4]);
}

static bool flatten_ground(tr_call *call)
{
    const tr_argument *height = &call->arg[3], *store = &call->arg[4];
    tr_earthwork work = circle_given(call, TR_FLATTENING);
    work.amount = height->word ? height->value.number
                               : tr_world_height_to_flatten(call->world, work.x, work.z, is_stored(call, store));
    return tr_add_earthwork(call, work, store) && tr_return(call, Tcl_NewDoubleObj(work.amount));
}

static bool clear_trees(tr_call *call)
{
    return tr_add_earthwork(call, circle_given(call, TR_FELLING), &call->arg[3]);
}

static bool restore_ground(tr_call *call)
{
    double x = call->arg[0].value.number, z = call->arg[1].value.number, radius = call->arg[2].value.number;
    tr_earthwork_list works = {0};
    Tcl_WideInt removed = 0;
    tr_earthworks_find(tr_world_earthworks(call->world), (tr_map_rect){x - radius, z - radius, x + radius, z + radius},
                       &works);
    TR_EACH (work, works)
        if (tr_earthwork_is_stored(work->id) == is_stored(call, &call->arg[3]) &&
            hypot(work->x - x, work->z - z) <= radius) {
            change(call, work->id, NULL);
            removed++;
        }
    free(works.items);
    return tr_return(call, Tcl_NewWideIntObj(removed));
}

// clang-format off
const tr_command TR_EARTHWORK_COMMANDS[] = {
    {"RaiseGround", raise_ground, "x:number z:number radius:size height:number -store:flag", 0,
     "Raises the ground by that height at the middle, and less towards the rim; a negative height digs. An earthwork "
     "that a user causes is stored with the world; one that the script makes by itself is scenery, which each start makes "
     "again. `-store` says otherwise.",
     "CreateTerrain; RaiseGround 0 -30 12 4"},
    {"FlattenGround", flatten_ground, "x:number z:number radius:size -height:number -store:flag", 0,
     "Levels the inner 60% of the circle at `-height` (the ground's at the middle), and blends the rest into the land. "
     "It returns that height.",
     "CreateTerrain; FlattenGround 0 0 20"},
    {"ClearTrees", clear_trees, "x:number z:number radius:size -store:flag", 0,
     "Fells every tree whose trunk stands within the circle.",
     "CreateForest; ClearTrees 0 0 15"},
    {"RestoreGround", restore_ground, "x:number z:number radius:size -store:flag", 0,
     "Takes back the earthworks and fellings whose middles lie within the circle, and returns how many. Caused by a "
     "user, or with `-store 1`, it takes the stored ones, whoever made them; otherwise it takes the scenery.",
     "RestoreGround 0 0 50"},
    {0},
};
// clang-format on
