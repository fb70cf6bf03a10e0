/* Commands that make axes, and tell where their data goes. */
#include "scene/components/sign.h"
#include "scene/plots/axes.h"
#include "scene/transform.h"
#include "script/binding/command.h"

/* Of the labels, in the screen's units. */
static const double LABEL_SIZE = 0.3;

static bool create_axes(tr_call *call)
{
    tr_node axes = tr_node_create(call->world, TR_AXES, NULL, &call->err);
    if (axes) {
        tr_node_set(call->world, axes, TR_PROP_SIZE, (tr_value){.number = LABEL_SIZE}, &call->err);
        tr_node_set(call->world, axes, TR_PROP_GRID, (tr_value){.number = 1}, &call->err);
    }
    return tr_finish_making(call, axes);
}

/* Right and up from the `center` anchor, on a screen of the stage's shape. */
static tr_vec3 point_on_screen(const tr_call *call, tr_node axes, tr_vec3 local)
{
    const tr_pose *pose = tr_node_pose(call->world, axes);
    tr_extent size = tr_axes_extent(call->world, axes);
    double width = TR_SCREEN_HEIGHT * call->stage->window.width / call->stage->window.height;
    tr_vec3 spare = {(width - size.width * fabs(pose->scale.x)) / 2 - TR_SCREEN_MARGIN,
                     (TR_SCREEN_HEIGHT - size.height * fabs(pose->scale.y)) / 2 - TR_SCREEN_MARGIN, 0};
    tr_vec3 middle =
        tr_add(tr_mul(tr_anchor_direction(tr_node_sign(call->world, axes)->anchor), spare), pose->position);
    tr_affine frame = tr_axes_screen_frame(call->world, axes);
    tr_vec3 point = tr_affine_point(&frame, local);
    return tr_add(middle, (tr_vec3){point.x, point.y, 0});
}

static bool get_axes_point(tr_call *call)
{
    tr_node axes = call->arg[0].value.node;
    tr_axes_map map = tr_axes_map_of(call->world, axes);
    tr_vec3 data = {call->arg[1].value.number, call->arg[2].value.number, call->arg[3].value.number};
    tr_affine frame = tr_node_transform(call->world, axes);
    tr_vec3 local = tr_axes_point(&map, data);
    tr_vec3 point = map.is_on_screen ? point_on_screen(call, axes, local) : tr_affine_point(&frame, local);
    if (!tr_finite(point))
        return tr_fail(&call->err, TR_VALUE, "that point is too far outside the axes to have a place");
    double size = tr_largest(tr_abs(point)) + tr_max(map.length[0], map.length[1]);
    double numbers[] = {tr_tidy(point.x, size), tr_tidy(point.y, size), tr_tidy(point.z, size)};
    return tr_return(call, tr_new_numbers(numbers, 3));
}

// clang-format off
const tr_command TR_AXES_COMMANDS[] = {
    {"CreateAxes", create_axes, "", TR_PROPERTIES,
     "Axes for plots, with the ranges `-x` and `-y`. With `-z` they are 3D: x goes along +X, y along -Z, and z up. A "
     "unit is a metre, unless `-box` gives their size. With `-anchor` they are on the screen. They start "
     "with `-grid 1`, and labels of `-size 0.3` in the screen's units.",
     "CreateAxes -x {-3 3 1} -y {-2 2} -titles {time height}"},
    {"GetAxesPoint", get_axes_point, "axes:axes x:datum y:datum ?z:datum", TR_QUERY,
     "Where that point of the axes is in the world. For axes on the screen, it is the `-at` that puts an object with "
     "`-anchor center` there.",
     "GetAxesPoint [CreateAxes -x {0 100} -y {0 1} -box {4 2}] 50 1"},
    {0},
};
// clang-format on
