#include "script/commands/water.h"

#include "scene/outdoors/waters.h"

static bool get_water_height(tr_call *call)
{
    tr_water_spot spot = tr_world_water_at(call->world, call->arg[0].value.number, call->arg[1].value.number);
    return tr_return(call, spot.node ? Tcl_NewDoubleObj(spot.height) : Tcl_NewObj());
}

// clang-format off
const tr_command TR_WATER_COMMANDS[] = {
    {"GetWaterHeight", get_water_height, "x:number z:number", TR_QUERY,
     "The height of the water there just now, with its waves, even where land stands above it; empty if there is none.",
     "CreateWater; GetWaterHeight 10 -20"},
    {0},
};
// clang-format on
