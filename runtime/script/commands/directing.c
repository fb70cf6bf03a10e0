/* Commands that frame shots, fade, and place objects beside others. */
#include "animation/framing.h"
#include "scene/query.h"
#include "scene/transform.h"
#include "script/binding/arguments.h"
#include "script/binding/timed.h"

static const double USUAL_MARGIN = 0.15, ROOMY_MARGIN = 0.6;

static tr_framing framing_of(const tr_call *call, const tr_nodes *nodes, tr_vec3 forward, double margin)
{
    tr_axes view = tr_node_world_axes(call->world, call->node);
    tr_axes_facing(forward, TR_AXIS_Y, view.side, &view);
    const tr_stage_frame *frame = &call->stage->window;
    const tr_lens *lens = tr_node_lens(call->world, call->node);
    /* `-fit contain` already widens the view of a screen that is narrower than the stage. */
    const tr_world_settings *settings = tr_world_get_settings(call->world);
    double aspect = tr_max((double)frame->width / frame->height, settings->contain ? settings->aspect : 0);
    tr_framing framing = tr_frame_objects(call->world, nodes, view, lens->fov, aspect, margin);
    /* An orthographic view is as wide at its near plane, which must keep clear of the floor. */
    if (lens->projection == TR_ORTHOGRAPHIC)
        framing.distance += framing.height;
    return framing;
}

/* A subject that is very small or very large would otherwise be framed and not drawn. */
static void widen_lens(tr_call *call, tr_framing framing)
{
    const tr_lens *lens = tr_node_lens(call->world, call->node);
    double nearest = (framing.distance - framing.depth) / 2, furthest = (framing.distance + framing.depth) * 2;
    tr_error out_of_range;
    if (nearest > 0 && nearest < lens->near)
        tr_node_set(call->world, call->node, TR_PROP_NEAR, (tr_value){.number = tr_max(nearest / 4, 1e-6)},
                    &out_of_range);
    if (furthest > lens->far)
        tr_node_set(call->world, call->node, TR_PROP_FAR, (tr_value){.number = furthest}, &out_of_range);
}

/* An orthographic camera shows no more from further away. */
static bool fit_height(tr_call *call, tr_framing framing)
{
    if (tr_node_lens(call->world, call->node)->projection != TR_ORTHOGRAPHIC || framing.height == 0)
        return true;
    tr_setting height = {tr_property_by_id(TR_PROP_HEIGHT),
                         {.number = tr_clamp(framing.height, 1e-6, TR_MAX_DISTANCE)}};
    return tr_perform_settings(call, &(tr_nodes){&call->node, 1}, &height, 1);
}

/* The way that the camera would look from `-from`, if that was given. */
static bool read_side(tr_call *call, const tr_argument *from, tr_vec3 *forward)
{
    if (from->word)
        *forward = tr_scale(from->value.vector, -1);
    return tr_normalize(forward) || tr_fail(&call->err, TR_VALUE, "-from must be a direction, not 0 0 0");
}

static bool frame_objects(tr_call *call)
{
    const tr_argument *objects = &call->arg[0], *from = &call->arg[1], *margin = &call->arg[2];
    tr_vec3 forward = tr_node_world_axes(call->world, call->node).forward;
    if (!objects->nodes.count)
        return tr_fail(&call->err, TR_OBJECT, "no object carries that tag, so there is nothing to frame");
    if (!read_side(call, from, &forward))
        return false;
    tr_framing framing = framing_of(call, &objects->nodes, forward, margin->word ? margin->value.number : USUAL_MARGIN);
    widen_lens(call, framing);
    tr_release_tracker(&call->stage->tracking, call->world, call->node);
    return fit_height(call, framing) &&
           tr_perform_going(call, (tr_spot){.offset = tr_add_scaled(framing.centre, forward, -framing.distance)}) &&
           tr_perform_aim(call, (tr_spot){.offset = framing.centre});
}

/* For an object, the middle of its box. */
static tr_spot middle_of(const tr_world *world, const tr_argument *arg)
{
    tr_spot spot = tr_spot_of(arg);
    if (spot.node)
        spot.offset = tr_sub(tr_box_centre(tr_node_bounds(world, spot.node)), tr_node_world_position(world, spot.node));
    return spot;
}

static bool fly_camera_to(tr_call *call)
{
    const tr_argument *target = &call->arg[0], *distance = &call->arg[1], *from = &call->arg[2], *sight = &call->arg[3];
    tr_spot goal = middle_of(call->world, target), stop = goal;
    if (goal.node && tr_node_contains(call->world, call->node, goal.node))
        return tr_fail(&call->err, TR_CYCLE, "a camera cannot fly to itself or its own part");
    tr_vec3 forward = tr_sub(tr_add(tr_node_world_position(call->world, goal.node), goal.offset),
                             tr_node_world_position(call->world, call->node));
    if (!tr_normalize(&forward))
        forward = tr_node_world_axes(call->world, call->node).forward;
    if (!read_side(call, from, &forward))
        return false;
    tr_framing framing = goal.node ? framing_of(call, &target->nodes, forward, ROOMY_MARGIN) : (tr_framing){0};
    framing.distance = distance->word ? distance->value.number : framing.distance;
    stop.offset = tr_add_scaled(stop.offset, forward, -framing.distance);
    widen_lens(call, framing);
    tr_release_tracker(&call->stage->tracking, call->world, call->node);
    if (!distance->word && !fit_height(call, framing))
        return false;
    tr_perform_going(call, stop);
    return (!sight->word && framing.distance == 0) ||
           tr_perform_aim(call, sight->word ? middle_of(call->world, sight) : goal);
}

static bool fade(tr_call *call, tr_color from, double strength)
{
    tr_color to = call->arg[0].word ? call->arg[0].value.color : from;
    if (from.a == 0 || strength == 0)
        from = (tr_color){to.r, to.g, to.b, from.a};
    to.a = (call->arg[0].word ? to.a : 1) * strength;
    return tr_perform(call, TR_WORLD, &(tr_motion){TR_TINT_FADE, .tint = {to, from}});
}

static bool fade_out(tr_call *call)
{
    tr_color present = tr_world_get_settings(call->world)->fade;
    return fade(call, present.a > 0 ? present : (tr_color){0}, 1);
}

static bool fade_in(tr_call *call)
{
    tr_color present = tr_world_get_settings(call->world)->fade;
    return fade(call, present.a > 0 ? present : (tr_color){0, 0, 0, 1}, 0);
}

static bool check_placing(tr_call *call)
{
    return !tr_node_contains(call->world, call->node, call->arg[2].value.node) ||
           tr_fail(&call->err, TR_CYCLE, "an object cannot be placed by itself or its own part");
}

static bool place_object(tr_call *call)
{
    tr_node other = call->arg[2].value.node;
    tr_vec3 place =
        tr_place_by(call->world, call->node, (tr_relation)call->arg[1].value.choice, other, call->arg[3].value.number);
    /* Measured from the other, which may move on meanwhile. */
    return tr_perform_going(call, (tr_spot){other, tr_sub(place, tr_node_world_position(call->world, other))});
}

// clang-format off
const tr_command TR_DIRECTING_COMMANDS[] = {
    {"FrameObjects", frame_objects, "objects:objects -from:vector -margin:radius", TR_ON_CAMERA | TR_TIMED,
     "Moves the camera to where they all fit in the picture, with a `-margin` (0.15) of their size to spare. It looks "
     "the way that it does now, or `-from` a direction. It stops tracking, and widens `-near` and `-far` if it must. "
     "An `ortho` camera gets the `-height` that fits them.",
     "FrameObjects tank -from {1 0.6 1} -over 2"},
    {"FlyCameraTo", fly_camera_to, "objectOrPoint:spot -distance:radius -from:vector -lookat:spot", TR_ON_CAMERA | TR_TIMED,
     "Takes the camera to a point `{x y z}`; or up to an object, even a moving one, to look at its middle from a "
     "`-distance` that suits its size. It arrives on the side that it is on now, or `-from` a direction. `-lookat` "
     "turns it to another object or point. It stops tracking.",
     "FlyCameraTo tank -distance 8 -from {0 1 2} -over 3"},
    {"FadeOut", fade_out, "-color:-color", TR_TIMED,
     "Fades the picture to black or a `-color`, over one second unless told. It stays so, also through a cut, until "
     "`FadeIn`. Screen text and captions still show.",
     "FadeOut -color white -over 0.5", .seconds = 1},
    {"FadeIn", fade_in, "-color:-color", TR_TIMED,
     "Brings the picture back, over one second unless told. If it was not faded, it starts from black or a `-color`.",
     "FadeIn -over 2", .seconds = 1},
    {"PlaceObject", place_object, "objects:objects relation:relation other:object -gap:number", TR_FOR_EACH | TR_TIMED,
     "Puts its box against the other's, or a `-gap` away. Sides are the other's own, and `beside` is its left; there "
     "the two stand on the same level.",
     "PlaceObject ball on tank", .check = check_placing},
    {0},
};
// clang-format on
