#include "animation/steering.h"
#include "scene/transform.h"
#include "script/binding/timed.h"

static bool add_light(tr_call *call, tr_light_type type, tr_vec3 position, tr_vec3 direction)
{
    if (type != TR_POINT_LIGHT && !tr_normalize(&direction))
        return tr_fail(&call->err, TR_VALUE, "the light must have a direction, not 0 0 0");
    tr_node light = tr_node_create(call->world, TR_LIGHT, NULL, &call->err);
    if (!light)
        return false;
    tr_node_set(call->world, light, TR_PROP_LIGHT, (tr_value){.choice = (int)type}, &call->err);
    tr_node_set_position(call->world, light, position);
    tr_aim_along(call->world, light, direction);
    return tr_finish_making(call, light);
}

static bool add_positional_light(tr_call *call)
{
    tr_vec3 position = call->arg[0].value.vector;
    if (call->arg[1].value.number == 0)
        return add_light(call, TR_SUN, position, tr_scale(position, -1));
    return add_light(call, TR_POINT_LIGHT, position, TR_ZERO);
}

static bool add_spot_light(tr_call *call)
{
    return add_light(call, TR_SPOT_LIGHT, call->arg[0].value.vector, call->arg[1].value.vector);
}

static bool move_light(tr_call *call)
{
    tr_vec3 position = call->arg[1].value.vector;
    tr_perform_going(call, (tr_spot){.offset = position});
    return tr_node_light(call->world, call->node)->type != TR_SUN || tr_perform_facing(call, tr_scale(position, -1));
}

// clang-format off
const tr_command TR_LIGHT_COMMANDS[] = {
    {"AddPositionalLight", add_positional_light, "x,y,z:vector w:number", TR_PROPERTIES,
     "With `w` 0, a sun that shines from that direction; otherwise a point light there. While a world has no light of "
     "its own, a default sun shines.",
     "AddPositionalLight 0 4 0 1 -color orange -range 12"},
    {"AddSpotLight", add_spot_light, "x,y,z:vector dx,dy,dz:vector", TR_PROPERTIES,
     "A spot light at a point, shining along a direction.",
     "AddSpotLight 0 8 0  0 -1 0 -cone 40"},
    {"MoveLight", move_light, "lights:lights x,y,z:vector", TR_FOR_EACH | TR_TIMED,
     "Puts it there in the world. A sun then shines from that direction.",
     "MoveLight lamp 3 5 0"},
    {"TurnOnLight", tr_set_one_property, "lights:lights flag:flag", 0,
     "Switches it on or off.",
     "TurnOnLight lamp 0", .property = TR_PROP_VISIBLE},
    {"SetLightDiffuse", tr_set_one_property, "lights:lights r,g,b,a:-color", TR_TIMED,
     "Sets the colour of its light.",
     "SetLightDiffuse lamp 1 0.8 0.6 1", .property = TR_PROP_COLOR},
    {"SetLightSpecular", tr_set_one_property, "lights:lights r,g,b,a:-specular", TR_TIMED,
     "Sets the colour of the highlights that it makes.",
     "SetLightSpecular lamp 0 0 0 1", .property = TR_PROP_SPECULAR},
    {"SetLightAmbient", tr_set_one_property, "lights:lights r,g,b,a:-ambient", TR_TIMED,
     "Sets how much it adds everywhere, shade included.",
     "SetLightAmbient lamp 0.2 0.2 0.3 1", .property = TR_PROP_AMBIENT, .alias = "SetAmbientDiffuse"},
    {0},
};
// clang-format on
