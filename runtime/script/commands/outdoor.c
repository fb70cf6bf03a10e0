#include "scene/outdoors/outdoors.h"
#include "script/binding/command.h"
#include "script/commands/earthwork.h"
#include "stage/views.h"

static bool create_scenery(tr_call *call, tr_kind kind)
{
    return tr_finish_making(call, tr_node_create(call->world, kind, NULL, &call->err));
}

static bool create_terrain(tr_call *call)
{
    tr_node terrain = tr_node_create(call->world, TR_TERRAIN, NULL, &call->err);
    if (!tr_pin_generator(call, terrain) || !tr_finish_making(call, terrain))
        return false;
    tr_stand_first_camera(call->stage);
    return true;
}

static bool create_forest(tr_call *call)
{
    return create_scenery(call, TR_FOREST);
}

static bool create_water(tr_call *call)
{
    return create_scenery(call, TR_WATER);
}

static bool create_sky(tr_call *call)
{
    return create_scenery(call, TR_SKY);
}

static bool get_ground_height(tr_call *call)
{
    tr_land land = tr_world_land(call->world);
    return tr_return(
        call, Tcl_NewDoubleObj(tr_land_height(&land, call->arg[0].value.number, call->arg[1].value.number, NULL)));
}

static bool get_ground_normal(tr_call *call)
{
    tr_land land = tr_world_land(call->world);
    tr_vec3 normal;
    tr_land_height(&land, call->arg[0].value.number, call->arg[1].value.number, &normal);
    return tr_return(call, tr_new_tidy_vector(normal));
}

// clang-format off
const tr_command TR_OUTDOOR_COMMANDS[] = {
    {"CreateTerrain", create_terrain, "", TR_PROPERTIES,
     "Endless land, grown from its `-seed`. It hides any terrain that was shown before.",
     "CreateTerrain -seed 7 -relief 300"},
    {"CreateForest", create_forest, "", TR_PROPERTIES,
     "Spruce and birch, grown from its `-seed` wherever the land suits them.",
     "CreateForest -density 200 -birch 0.4"},
    {"CreateWater", create_water, "", TR_PROPERTIES,
     "Water, level with its position: endless, or a disc of its `-radius`.",
     "CreateWater -waves 0.3"},
    {"CreateSky", create_sky, "", TR_PROPERTIES,
     "A sky with its sun, stars and weather, which lights the world by its `-hour`.",
     "CreateSky -hour 17 -daylength 600"},
    {"GetGroundHeight", get_ground_height, "x:number z:number", TR_QUERY,
     "The height of the terrain there; 0 if there is none.",
     "GetGroundHeight 10 -20"},
    {"GetGroundNormal", get_ground_normal, "x:number z:number", TR_QUERY,
     "The unit vector that stands square to the ground there. Its y is the cosine of the slope.",
     "GetGroundNormal 10 -20"},
    {0},
};
// clang-format on
