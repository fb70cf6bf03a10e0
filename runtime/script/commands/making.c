/* Commands that create, clone and delete shapes, groups and lights. */
#include "animation/steering.h"
#include "scene/components/line.h"
#include "scene/transform.h"
#include "script/binding/command.h"
#include "script/binding/mesh_arguments.h"
#include "script/binding/timed.h"
#include "script/plots/formula_plots.h"

static bool make_shape(tr_call *call, tr_mesh *mesh)
{
    tr_node node = tr_node_create(call->world, TR_SHAPE, mesh, &call->err);
    tr_mesh_release(mesh);
    return tr_finish_making(call, node);
}

static bool make_primitive(tr_call *call, tr_shape shape, int size_count)
{
    tr_primitive primitive = {.shape = shape};
    for (int i = 0; i < size_count; i++)
        primitive.size[i] = call->arg[i].value.number + 0.0;
    return make_shape(call, tr_mesh_from_primitive(tr_world_meshes(call->world), &primitive));
}

static bool create_cube(tr_call *call)
{
    return make_primitive(call, TR_CUBE, 3);
}
static bool create_sphere(tr_call *call)
{
    return make_primitive(call, TR_SPHERE, 1);
}
static bool create_pyramid(tr_call *call)
{
    return make_primitive(call, TR_PYRAMID, 2);
}

static bool create_cylinder(tr_call *call)
{
    if (tr_max(call->arg[0].value.number, call->arg[1].value.number) < TR_ABOVE_ZERO)
        return tr_fail(&call->err, TR_VALUE, "one of topRadius and bottomRadius must be above 0");
    return make_primitive(call, TR_CYLINDER, 3);
}

static bool create_disc(tr_call *call)
{
    if (call->arg[0].value.number >= call->arg[1].value.number)
        return tr_fail(&call->err, TR_VALUE, "innerRadius must be less than outerRadius");
    return make_primitive(call, TR_DISC, 2);
}

static bool create_torus(tr_call *call)
{
    if (call->arg[1].value.number > call->arg[0].value.number)
        return tr_fail(&call->err, TR_VALUE, "thickness, which is the tube's radius, must be no more than radius");
    return make_primitive(call, TR_TORUS, 2);
}

static bool create_mesh(tr_call *call)
{
    tr_mesh_words words = {.points = call->arg[0].word,
                           .faces = call->arg[1].word,
                           .colors = call->arg[2].word,
                           .smooth = call->arg[3].value.flag,
                           .two_sided = call->arg[4].value.flag,
                           .uv = call->arg[5].word};
    tr_geometry *geometry = tr_geometry_of(call->script, &words, &call->err);
    return geometry && make_shape(call, tr_mesh_from_geometry(tr_world_meshes(call->world), geometry));
}

static bool make_line(tr_call *call, tr_line_points points, int heads)
{
    tr_node node = tr_node_create(call->world, TR_LINE, NULL, &call->err);
    if (!node)
        return false;
    if (tr_node_set(call->world, node, TR_PROP_POINTS, (tr_value){.points = points}, &call->err) &&
        tr_node_set(call->world, node, TR_PROP_ARROW, (tr_value){.choice = heads}, &call->err))
        return tr_finish_making(call, node);
    tr_node_delete(call->world, node);
    return false;
}

static bool create_line(tr_call *call)
{
    tr_value value;
    return tr_value_of(call->script, &tr_property_by_id(TR_PROP_POINTS)->type, "points", &call->arg[0].word, 1, &value,
                       &call->err) &&
           make_line(call, value.points, 0);
}

static bool create_arrow(tr_call *call)
{
    tr_line_point ends[2];
    return tr_line_point_of(call->script, "from", call->arg[0].word, &ends[0], &call->err) &&
           tr_line_point_of(call->script, "to", call->arg[1].word, &ends[1], &call->err) &&
           make_line(call, (tr_line_points){ends, TR_COUNT(ends)}, TR_HEAD_AT_LAST);
}

static bool create_group(tr_call *call)
{
    return tr_finish_making(call, tr_node_create(call->world, TR_GROUP, NULL, &call->err));
}
static bool clone_object(tr_call *call)
{
    tr_node original = call->arg[0].value.node;
    return tr_finish_cloning(call, original, tr_node_clone(call->world, original, &call->err));
}

static bool check_deletable(tr_call *call)
{
    tr_node root = tr_node_owned_root(call->world, call->node);
    if (root && tr_node_build(call->world, root))
        return tr_fail(&call->err, TR_OBJECT, "a visitor's build is not the script's to delete; -visible 0 hides it");
    if (root == call->node)
        return tr_fail(&call->err, TR_OBJECT, "a user's avatar stays until they leave; -visible 0 hides it");
    return call->node != tr_world_first_camera(call->world) ||
           tr_fail(&call->err, TR_OBJECT, "the first camera cannot be deleted; UseCamera switches to another");
}

static bool delete_object(tr_call *call)
{
    tr_node_delete(call->world, call->node);
    return true;
}

static bool clear_world(tr_call *call)
{
    tr_stage_clear(call->stage);
    return true;
}

// clang-format off
const tr_command TR_MAKING_COMMANDS[] = {
    {"CreateCube", create_cube, "width:size height:size depth:size", TR_PROPERTIES,
     "A box, centred on its origin. Like every command that makes an object, it returns the object's handle.",
     "CreateCube 2 1 4 -color tomato -at {0 0.5 0}"},
    {"CreateSphere", create_sphere, "radius:size", TR_PROPERTIES,
     "A ball, centred on its origin.",
     "CreateSphere 0.5 -name moon -color silver"},
    {"CreatePyramid", create_pyramid, "base:size height:size", TR_PROPERTIES,
     "A pyramid with its square base on y=0 and its apex up.",
     "CreatePyramid 2 3 -color tan"},
    {"CreateCylinder", create_cylinder, "topRadius:radius bottomRadius:radius height:size", TR_PROPERTIES,
     "A capped cylinder or cone along +Z, with its bottom at z=0. `-pitch -90` stands it up.",
     "CreateCylinder 0 1 3 -pitch -90 -color forestgreen"},
    {"CreateDisc", create_disc, "innerRadius:radius outerRadius:size", TR_PROPERTIES,
     "A disc or ring in the plane z=0, seen from both sides.",
     "CreateDisc 1.5 2.5 -pitch 70 -color wheat"},
    {"CreateTorus", create_torus, "radius:size thickness:size", TR_PROPERTIES,
     "A ring in the plane z=0. `radius` reaches the middle of its tube, and `thickness` is the tube's own radius. "
     "`-pitch 90` lays it flat.",
     "CreateTorus 1 0.25 -pitch 90 -color gold"},
    {"CreateMesh", create_mesh, "points:word faces:word -colors:word -smooth:flag -twosided:flag -uv:word", TR_PROPERTIES,
     "A shape of your own. `points` is a list of `{x y z}`. Each face is a list of indices into it, from 0, "
     "anticlockwise seen from the front, and may be concave. Either list may also be flat, three numbers at a time. "
     "`-colors` gives one for each point, `-smooth 1` rounds the shading where faces share points, and `-twosided 1` "
     "shows their backs. `-uv` is a flat list of two numbers for each point: its place in a `-texture`, from 0 to 1, "
     "starting at the top left.",
     "CreateMesh {{0 0 0} {1 0 0} {0 1 0}} {{0 1 2}} -colors {red lime blue}"},
    {"CreateLine", create_line, "points:word", TR_PROPERTIES,
     "A line through a list of points. Each is `{x y z}`, or an object, which it follows. Its `-width` is the same at "
     "any distance, and lights do not change its colour.",
     "CreateLine {{0 2 0} ball {2 0 0}} -color gold -dash 0.2"},
    {"CreateArrow", create_arrow, "from:word to:word", TR_PROPERTIES,
     "A line with an arrowhead at `to`. Each end is `{x y z}`, or an object, which it follows.",
     "CreateArrow {0 3 0} ball -color tomato -width 0.08"},
    {"CreateGroup", create_group, "", TR_PROPERTIES,
     "An object with no shape, to hold parts.",
     "CreateGroup -name fleet"},
    {"CloneObject", clone_object, "object:object", TR_PROPERTIES,
     "A copy with all its parts, as a sibling. Geometry is shared, and no later change of pose or look reaches the "
     "other. The copy has no name; its parts keep theirs, reached by path, as in `$copy/turret`.",
     "CloneObject tank -at {8 0 0} -color firebrick"},
    {"DeleteObject", delete_object, "objects:objects", TR_FOR_EACH,
     "Deletes it with its parts. If the first camera is among those, it is set down where it stands. It refuses "
     "users' avatars, and their builds and the parts of those.",
     "DeleteObject ball", .check = check_deletable},
    {"ClearWorld", clear_world, "", 0,
     "Deletes every object but users' avatars and builds, and puts `camera` back as it started. "
     "Handlers and variables stay; scores pause.",
     "ClearWorld"},
    {0},
};
// clang-format on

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
