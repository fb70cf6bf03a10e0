/* Commands that reshape the ground, and find and fell trees. */
#include "land/earthworks.h"
#include "scene/node.h"
#include "scene/outdoors/earthworks.h"
#include "scene/outdoors/trees.h"
#include "script/run.h"

/* What the script shapes by itself, it shapes again at every start. */
static bool is_stored(const tr_call *call, const tr_argument *store)
{
    return store->word ? store->value.flag : call->stage->frame > 0 && tr_is_caused_by_user(call->script);
}

static void set_earthwork(tr_call *call, uint64_t id, const tr_earthwork *work)
{
    const tr_stage_store *store = &call->stage->store;
    tr_world_set_earthwork(call->world, id, work);
    if (!tr_earthwork_is_stored(id) || !store->keep_earthwork)
        return;
    store->keep_earthwork(store->context, id, work, tr_causing_user(call->script), call->script->cause.time);
    tr_run_note_stored_change(call->script, "the ground");
}

/* Checks it, gives it its id and adds it. `store` is the call's `-store:flag`, given or not. */
static bool add_earthwork(tr_call *call, tr_earthwork work, const tr_argument *store)
{
    const tr_earthworks *earthworks = tr_world_earthworks(call->world);
    work.id = tr_earthworks_next_id(earthworks, is_stored(call, store));
    if (!tr_earthwork_check(&work, &call->err) || !tr_earthworks_check_room(earthworks, &work, 1, &call->err))
        return false;
    set_earthwork(call, work.id, &work);
    return true;
}

static tr_earthwork circle_given(const tr_call *call, tr_earthwork_kind kind)
{
    return (tr_earthwork){0, kind, call->arg[0].value.number, call->arg[1].value.number, call->arg[2].value.number};
}

static bool raise_ground(tr_call *call)
{
    tr_earthwork work = circle_given(call, TR_RAISING);
    work.amount = call->arg[3].value.number;
    return add_earthwork(call, work, &call->arg[4]);
}

static bool flatten_ground(tr_call *call)
{
    const tr_argument *height = &call->arg[3], *store = &call->arg[4];
    tr_earthwork work = circle_given(call, TR_FLATTENING);
    work.amount = height->word ? height->value.number
                               : tr_world_height_to_flatten(call->world, work.x, work.z, is_stored(call, store));
    return add_earthwork(call, work, store) && tr_return(call, Tcl_NewDoubleObj(work.amount));
}

static bool clear_trees(tr_call *call)
{
    return add_earthwork(call, circle_given(call, TR_FELLING), &call->arg[3]);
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
            set_earthwork(call, work->id, NULL);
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

/* A search this wide finds at most some 80,000 trees of each forest. */
static const double FURTHEST_SEARCH = 500;
/* From a click anywhere on a tree, this reaches its trunk. */
static const double USUAL_REACH = 3;
/* Less than the distance between any two trunks of a forest. */
static const double FELLING_RADIUS = 0.05;

static void put(Tcl_Obj *dict, const char *key, Tcl_Obj *value)
{
    Tcl_DictObjPut(NULL, dict, Tcl_NewStringObj(key, -1), value);
}

static Tcl_Obj *new_tree(const tr_near_tree *near)
{
    Tcl_Obj *dict = Tcl_NewObj();
    put(dict, "position", tr_new_tidy_vector(near->tree.foot));
    put(dict, "kind", Tcl_NewStringObj(near->tree.kind == TR_BIRCH ? "birch" : "spruce", -1));
    put(dict, "height", Tcl_NewDoubleObj(near->tree.height));
    put(dict, "radius", Tcl_NewDoubleObj(near->tree.radius));
    put(dict, "object", tr_new_node(near->forest));
    return dict;
}

static bool search(tr_call *call, double distance, tr_near_trees *found)
{
    if (distance > FURTHEST_SEARCH)
        return tr_fail(&call->err, TR_VALUE, "trees can be sought within %g m, not %g", FURTHEST_SEARCH, distance);
    *found = tr_find_trees_near(call->world, call->arg[0].value.number, call->arg[1].value.number, distance);
    return true;
}

static bool find_trees_near(tr_call *call)
{
    tr_near_trees found = {0};
    if (!search(call, call->arg[2].value.number, &found))
        return false;
    Tcl_Obj *list = Tcl_NewObj();
    TR_EACH (near, found)
        tr_append(list, new_tree(near));
    free(found.items);
    return tr_return(call, list);
}

static bool fell(tr_call *call, const tr_near_tree *near)
{
    tr_earthwork felling = {
        .kind = TR_FELLING, .x = near->tree.foot.x, .z = near->tree.foot.z, .radius = FELLING_RADIUS};
    return add_earthwork(call, felling, &call->arg[3]) && tr_return(call, new_tree(near));
}

static bool fell_tree(tr_call *call)
{
    tr_near_trees found = {0};
    if (!search(call, call->arg[2].word ? call->arg[2].value.number : USUAL_REACH, &found))
        return false;
    bool ok = !found.count || fell(call, &found.items[0]);
    free(found.items);
    return ok;
}

// clang-format off
const tr_command TR_FOREST_COMMANDS[] = {
    {"FindTreesNear", find_trees_near, "x:number z:number distance:radius", TR_QUERY,
     "The standing trees within that distance on the map (at most 500), nearest first. Each is a dict of `position` (its "
     "foot), `kind` (`spruce` or `birch`), `height`, `radius` (of its trunk) and `object` (its forest).",
     "CreateForest; set nearest [lindex [FindTreesNear 0 0 50] 0]"},
    {"FellTree", fell_tree, "x:number z:number -reach:radius -store:flag", 0,
     "Fells the nearest tree within `-reach` (3), and returns it as `FindTreesNear` would, or an empty dict. It is stored "
     "as `ClearTrees` is.",
     "CreateForest; set tree [FellTree 0 0 -reach 50]"},
    {0},
};
// clang-format on
