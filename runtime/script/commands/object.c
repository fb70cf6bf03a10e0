/* Commands that read and set properties, and query objects. */
#include "collision/overlap.h"
#include "scene/components/body.h"
#include "scene/components/rig.h"
#include "scene/components/tag.h"
#include "scene/components/velocity.h"
#include "scene/plots/formula.h"
#include "scene/query.h"
#include "scene/transform.h"
#include "script/binding/arguments.h"
#include "script/binding/timed.h"
#include "script/plots/formula_plots.h"

bool tr_set_properties(tr_call *call)
{
    if (!call->settings.count)
        return tr_fail(&call->err, TR_USAGE, "too few arguments: give a property and its value");
    if (tr_call_changes_samples(call))
        return tr_set_plot_properties(call);
    return tr_perform_settings(call, &call->arg[0].nodes, call->settings.items, call->settings.count);
}

/* Setting -morph reaches every drawable within, so the first that has morphs answers for the object. */
static tr_node first_morphed(const tr_world *world, tr_node root)
{
    TR_EACH_IN_TREE (drawable, world, root)
        if (tr_node_morph_weights(world, drawable, &(size_t){0}))
            return drawable;
    return root;
}

static Tcl_Obj *property_value(const tr_call *call, tr_node node, const tr_property *property)
{
    tr_value value = tr_node_get(call->world, node, property);
    if (tr_property_id_of(property) == TR_PROP_TEXT && tr_node_formula(call->world, node))
        value.text = tr_formula_shown_text(call->world, node);
    return tr_new_value(call->script, &property->type, &value);
}

static bool get_object(tr_call *call)
{
    tr_node node = call->arg[0].value.node;
    if (call->arg[1].word) {
        const tr_property *property = tr_property_of(call, NULL, call->arg[1].word);
        if (property == tr_property_by_id(TR_PROP_MORPH))
            node = first_morphed(call->world, node);
        return property && tr_property_applies(call->world, node, property, &call->err) &&
               tr_return(call, property_value(call, node, property));
    }
    Tcl_Obj *all = Tcl_NewObj();
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++) {
        const tr_property *property = tr_property_by_id(id);
        if (!(property->kinds & tr_node_kind(call->world, node)) || (property->access->derived && id != TR_PROP_HOUR))
            continue;
        tr_append(all, Tcl_NewStringObj(property->name, -1));
        tr_append(all, property_value(call, node, property));
    }
    return tr_return(call, all);
}

typedef struct {
    bool moves;
    tr_pose pose;
    tr_rebasing change;
} kept_place;

static bool plan_keeping(tr_call *call, tr_node part, tr_node parent, kept_place *kept)
{
    kept->moves = parent != tr_node_parent(call->world, part);
    if (!kept->moves)
        return true;
    if (!tr_node_pose_under(call->world, part, parent, &kept->pose, &call->err))
        return false;
    kept->change = tr_rebasing_for(call->world, part, parent, &kept->pose);
    return true;
}

static void keep_place(tr_stage *stage, tr_node part, const kept_place *kept)
{
    tr_world *world = stage->world;
    tr_node_set_pose(world, part, &kept->pose);
    tr_node_set_velocity(world, part, tr_affine_vector(&kept->change.place, tr_node_velocity(world, part)));
    tr_node_set_spin(world, part, tr_quat_rotate(kept->change.turn, tr_node_spin(world, part)));
    tr_movers_rebase(&stage->movers, part, &kept->change);
    tr_scores_rebase(&stage->scores, part, &kept->change);
}

static bool set_part(tr_call *call)
{
    const tr_nodes *parts = &call->arg[1].nodes;
    tr_setting parent = {tr_property_by_id(TR_PROP_PARENT), call->arg[0].value};
    size_t count = call->arg[2].value.flag ? parts->count : 0;
    kept_place *kept = tr_alloc(count, sizeof *kept);
    bool ok = true;
    for (size_t i = 0; i < count && ok; i++)
        ok = plan_keeping(call, parts->items[i], parent.value.node, &kept[i]);
    ok = ok && tr_nodes_configure(call->world, parts, &parent, 1, &call->err);
    for (size_t i = 0; i < count && ok; i++)
        if (kept[i].moves)
            keep_place(call->stage, parts->items[i], &kept[i]);
    free(kept);
    return ok;
}

static bool object_exists(tr_call *call)
{
    const char *tag = tr_tag_of(call->script, call->arg[0].word);
    bool exists =
        tag ? tr_count_tagged(call->world, tag) > 0 : tr_node_of(call->script, call->arg[0].word, NULL) != TR_WORLD;
    return tr_return(call, Tcl_NewWideIntObj(exists));
}

static bool find_objects(tr_call *call)
{
    Tcl_Obj *handles = Tcl_NewObj();
    TR_EACH (node, call->arg[0].nodes)
        tr_append(handles, tr_new_node(*node));
    return tr_return(call, handles);
}

static bool get_object_parts(tr_call *call)
{
    Tcl_Obj *handles = Tcl_NewObj();
    TR_EACH_CHILD (part, call->world, call->arg[0].value.node)
        if (!tr_node_is_render_only(call->world, part))
            tr_append(handles, tr_new_node(part));
    return tr_return(call, handles);
}

static bool check_finite(tr_call *call, tr_vec3 result)
{
    return tr_finite(result) ||
           tr_fail(&call->err, TR_LIMIT, "its parents' scales multiply to more than a number can hold");
}

static bool get_object_position(tr_call *call)
{
    tr_node node = call->arg[0].value.node;
    tr_vec3 position =
        call->arg[1].value.flag ? tr_node_pose(call->world, node)->position : tr_node_world_position(call->world, node);
    return check_finite(call, position) && tr_return(call, tr_new_tidy_vector(position));
}

static bool get_object_directions(tr_call *call)
{
    tr_axes axes = tr_node_world_axes(call->world, call->arg[0].value.node);
    return tr_return(call,
                     Tcl_NewListObj(3, (Tcl_Obj *[]){tr_new_tidy_vector(axes.forward), tr_new_tidy_vector(axes.up),
                                                     tr_new_tidy_vector(axes.side)}));
}

static bool get_object_bounds(tr_call *call)
{
    if (!call->arg[0].nodes.count)
        return tr_fail(&call->err, TR_OBJECT, "no object carries that tag, so there is nothing to measure");
    tr_box bounds = TR_EMPTY_BOX;
    TR_EACH (node, call->arg[0].nodes)
        bounds = tr_box_join(bounds, tr_node_bounds(call->world, *node));
    if (!check_finite(call, bounds.min) || !check_finite(call, bounds.max))
        return false;
    double corners[] = {bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z};
    double size = tr_min(tr_max(tr_largest(tr_abs(bounds.min)), tr_largest(tr_abs(bounds.max))), 1000);
    for (int i = 0; i < 6; i++)
        corners[i] = tr_tidy(corners[i], size);
    return tr_return(call, tr_new_numbers(corners, 6));
}

static bool distance_between(tr_call *call)
{
    double distance = tr_distance(tr_node_world_position(call->world, call->arg[0].value.node),
                                  tr_node_world_position(call->world, call->arg[1].value.node));
    return check_finite(call, (tr_vec3){distance, 0, 0}) &&
           tr_return(call, Tcl_NewDoubleObj(tr_tidy(distance, distance)));
}

static tr_selection selection_of(const tr_call *call, const tr_argument *arg)
{
    return arg->nodes.count ? (tr_selection){arg->nodes.items[0]}
                            : (tr_selection){.tag = tr_tag_of(call->script, arg->word)};
}

static bool check_collision(tr_call *call)
{
    return tr_return(call, Tcl_NewWideIntObj(tr_selections_overlap(call->world, selection_of(call, &call->arg[0]),
                                                                   selection_of(call, &call->arg[1]))));
}

// clang-format off
const tr_command TR_OBJECT_COMMANDS[] = {
    {"SetObject", tr_set_properties, "objects:objects", TR_PROPERTIES | TR_TIMED,
     "Sets properties, in the order given. If any is refused, none is set.",
     "SetObject tank -color olive -yaw 45"},
    {"GetObject", get_object, "object:object ?-property:word", TR_QUERY,
     "A property's value, inherited or not. With no property, a dict of them all but `-fit`.",
     "GetObject tank -at"},
    {"SetPart", set_part, "parent:parent child:objects -keepworld:flag", 0,
     "Makes the child a part of the parent; `world` detaches it. It keeps its local numbers, and so moves into the "
     "parent's frame. `-keepworld 1` keeps its world position, orientation and size instead, and the way that it is "
     "moving; it refuses if that would need shear.",
     "SetPart tank/turret ball -keepworld 1"},
    {"TurnOnObject", tr_set_one_property, "objects:objects flag:flag", 0,
     "Shows or hides it with its parts.",
     "TurnOnObject ball 0", .property = TR_PROP_VISIBLE},
    {"SetObjectDiffuse", tr_set_one_property, "objects:objects r,g,b,a:-color", TR_TIMED,
     "Sets its colour. Parts inherit this, and the next three, unless they have set their own.",
     "SetObjectDiffuse tank 0.2 0.5 0.1 1", .property = TR_PROP_COLOR, .alias = "SetDiffuse"},
    {"SetObjectAmbient", tr_set_one_property, "objects:objects r,g,b,a:-ambient", TR_TIMED,
     "Sets its colour in the shade.",
     "SetObjectAmbient tank 0.1 0.2 0.3 1", .property = TR_PROP_AMBIENT},
    {"SetObjectSpecular", tr_set_one_property, "objects:objects r,g,b,a:-specular", TR_TIMED,
     "Sets the colour of its highlights.",
     "SetObjectSpecular ball 1 1 1 1", .property = TR_PROP_SPECULAR},
    {"SetObjectShininess", tr_set_one_property, "objects:objects shininess:-shininess", TR_TIMED,
     "Higher makes its highlights smaller and brighter.",
     "SetObjectShininess ball 100", .property = TR_PROP_SHININESS},
    {"SetScaleObject", tr_set_one_property, "objects:objects x,y,z:-modelscale", TR_TIMED,
     "Sets the scale of the modelling transform, which corrects the object's own geometry and leaves its position, "
     "forward and attached parts alone. It scales, then rotates, then translates.",
     "SetScaleObject ball 1 0.5 1", .property = TR_PROP_MODEL_SCALE},
    {"SetRotateObject", tr_set_one_property, "objects:objects x,y,z:-modelrotation", TR_TIMED,
     "Sets the modelling rotation: degrees about fixed X, then Y, then Z.",
     "SetRotateObject tank 0 90 0", .property = TR_PROP_MODEL_ROTATION},
    {"SetTranslateObject", tr_set_one_property, "objects:objects x,y,z:-modeloffset", TR_TIMED,
     "Sets the modelling translation.",
     "SetTranslateObject ball 0 1 0", .property = TR_PROP_MODEL_OFFSET},
    {"SetObjectCenter", tr_set_one_property, "objects:objects x,y,z:-center", TR_TIMED,
     "Sets a further shift of its geometry, so that it swings about an off-centre pivot.",
     "SetObjectCenter tank/turret 0 0 0.5", .property = TR_PROP_CENTER},
    {"ObjectExists", object_exists, "object:word", TR_QUERY,
     "1 if that handle, name, path or `@tag` finds an object, else 0.",
     "if {[ObjectExists ball]} { DeleteObject ball }"},
    {"FindObjects", find_objects, "@tag:objects", TR_QUERY,
     "The handles of the objects that carry the tag, in the order that they got it. A name or path gives its one handle.",
     "foreach tree [FindObjects @tree] { LiftObject $tree [expr {rand()}] }"},
    {"GetObjectParts", get_object_parts, "object:parent", TR_QUERY,
     "The handles of its direct parts, in the order that they were attached. `world` gives the top-level objects.",
     "foreach part [GetObjectParts tank] { puts [GetObject $part -name] }"},
    {"GetObjectPosition", get_object_position, "object:object -local:flag", TR_QUERY,
     "`x y z` in the world, or with `-local 1` in its parent's frame.",
     "lassign [GetObjectPosition tank/turret] x y z"},
    {"GetObjectDirections", get_object_directions, "object:object", TR_QUERY,
     "`{forward} {up} {side}`, unit vectors in the world.",
     "lassign [GetObjectDirections tank] forward up side"},
    {"GetObjectBounds", get_object_bounds, "objects:objects", TR_QUERY,
     "The world box around each piece's own box, hidden ones too: min x y z, max x y z.",
     "set top [lindex [GetObjectBounds tank] 4]"},
    {"DistanceBtwObjects", distance_between, "a:object b:object", TR_QUERY,
     "The distance between their origins.",
     "if {[DistanceBtwObjects tank ball] < 30} { MoveObjectForward tank -1 }"},
    {"CheckCollision", check_collision, "a:selection b:selection", TR_QUERY,
     "1 if the oriented box of any shown piece of one meets one of the other, else 0. Touching counts.",
     "if {[CheckCollision tank @tree]} { MoveObjectForward tank -1 }"},
    {0},
};
// clang-format on
