#include "script/commands/forest.h"

#include "scene/outdoors/trees.h"
#include "script/commands/earthwork.h"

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
    return tr_add_earthwork(call, felling, &call->arg[3]) && tr_return(call, new_tree(near));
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
