/* A walker's first- and third-person camera, on a boom that walls shorten. */
#include "ui/viewpoint.h"

#include "collision/picking.h"
#include "scene/transform.h"

static const double DEGREES_PER_HEIGHT = 150, STEEPEST = 85, USUAL_PITCH = 12, ZOOM_PER_NOTCH = 0.85;

/* In metres, and metres a second. */
static const double USUAL_DISTANCE = 4, NEAREST = 1.2, FURTHEST = TR_LONGEST_BOOM, IN_THE_WAY = 0.7, EASING_OUT = 8;
static const double NEAR_PLANE = 0.08, CLEARANCE = 0.2;

/* Of the distance behind: how far above the eyes the view is, and how far to their left, which puts what is ahead
 * clear of the palette. */
static const double RISE = 0.1, SHOULDER = 0.42;

/* In metres. With mouse look a camera turns where it stands, which is an orbit about a pivot this near. */
static const double NEAREST_PIVOT = 0.001;

tr_viewpoint tr_viewpoint_create(void)
{
    return (tr_viewpoint){.pitch = USUAL_PITCH, .distance = USUAL_DISTANCE, .boom_length = INFINITY};
}

bool tr_has_own_view(const tr_viewpoint *viewpoint, const tr_visitor *visitor)
{
    return !viewpoint->keeps_camera && !tr_visitor_camera(visitor) && tr_visitor_avatar(visitor);
}

static tr_view camera_view(const tr_visitor *visitor)
{
    const tr_world *world = tr_visitor_world(visitor);
    tr_node camera = tr_visitor_camera(visitor);
    tr_view view = camera ? tr_view_through(world, camera) : tr_view_of(world);
    view.user = tr_visitor_state(visitor)->user;
    return view;
}

static tr_view eyes_view(const tr_viewpoint *viewpoint, const tr_visitor *visitor)
{
    tr_view view = camera_view(visitor);
    tr_vec3 feet = tr_node_world_position(tr_visitor_world(visitor), tr_visitor_avatar(visitor));
    view.eye = tr_add_scaled(feet, TR_AXIS_Y, TR_WALKER_EYES);
    view.axes = tr_quat_axes(tr_quat_from_angles((tr_angles){viewpoint->yaw, viewpoint->pitch, 0}));
    view.height = 0; /* nobody can walk without perspective */
    view.aperture = 0;
    view.near = NEAR_PLANE;
    view.far = tr_max(view.far, 2 * FURTHEST);
    return view;
}

static tr_vec3 way_back(const tr_viewpoint *viewpoint, const tr_view *eyes)
{
    tr_vec3 back = tr_add_scaled(tr_scale(eyes->axes.up, RISE), eyes->axes.forward, -1);
    back = tr_add_scaled(back, eyes->axes.side, viewpoint->over_shoulder * SHOULDER);
    tr_normalize(&back);
    return back;
}

/* How far back the view can go. The rays around the middle one keep its corners out of a wall that it grazes. */
static double room_behind(const tr_viewpoint *viewpoint, const tr_visitor *visitor, const tr_view *eyes)
{
    static const double spread[][2] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    double room = viewpoint->first_person ? 0 : viewpoint->distance;
    for (size_t i = 0; i < TR_COUNT(spread) && room > 0; i++) {
        tr_vec3 start = tr_add_scaled(eyes->eye, eyes->axes.side, spread[i][0] * CLEARANCE);
        tr_ray ray = {tr_add_scaled(start, eyes->axes.up, spread[i][1] * CLEARANCE / 2), way_back(viewpoint, eyes),
                      room + CLEARANCE, tr_visitor_avatar(visitor), .solid_only = true};
        tr_hit hit = tr_pick(tr_visitor_world(visitor), &ray);
        if (hit.node)
            room = tr_max(hit.distance - CLEARANCE, 0);
    }
    return room;
}

static void keep_to_rule(tr_viewpoint *viewpoint, const tr_visitor *visitor)
{
    int rule = tr_visitor_state(visitor)->options.view;
    if (rule != TR_ANY_PERSON)
        viewpoint->first_person = rule == TR_FIRST_PERSON;
}

void tr_viewpoint_follow(tr_viewpoint *viewpoint, const tr_visitor *visitor, double seconds)
{
    const tr_visit *visit = tr_visitor_state(visitor);
    tr_node avatar = tr_visitor_avatar(visitor);
    if (visit->options.mouse_look != viewpoint->has_mouse_look)
        viewpoint->orbit = (tr_orbit){0};
    viewpoint->has_mouse_look = visit->options.mouse_look;
    /* A view that the script puts into first person starts level, as it would have on arrival. */
    if (visit->options.view == TR_FIRST_PERSON && !viewpoint->first_person && viewpoint->pitch == USUAL_PITCH)
        viewpoint->pitch = 0;
    keep_to_rule(viewpoint, visitor);
    if (!avatar)
        return;
    if (visit->teleports != viewpoint->teleports || !viewpoint->avatar) {
        viewpoint->yaw = visit->teleports ? visit->teleport_yaw : tr_node_angles(tr_visitor_world(visitor), avatar).yaw;
        viewpoint->pitch = viewpoint->first_person ? 0 : USUAL_PITCH;
        viewpoint->boom_length = INFINITY;
    }
    viewpoint->teleports = visit->teleports;
    viewpoint->avatar = avatar;
    tr_view eyes = eyes_view(viewpoint, visitor);
    viewpoint->boom_length =
        tr_min(viewpoint->boom_length + EASING_OUT * seconds, room_behind(viewpoint, visitor, &eyes));
}

void tr_viewpoint_drag(tr_viewpoint *viewpoint, const tr_visitor *visitor, double dx, double dy)
{
    if (!tr_has_own_view(viewpoint, visitor)) {
        if (viewpoint->has_mouse_look)
            viewpoint->orbit.pivot = NEAREST_PIVOT;
        tr_orbit_drag(&viewpoint->orbit, tr_visitor_world(visitor), camera_view(visitor), dx, dy);
        return;
    }
    viewpoint->yaw = remainder(viewpoint->yaw - dx * DEGREES_PER_HEIGHT, 360);
    viewpoint->pitch = tr_clamp(viewpoint->pitch + dy * DEGREES_PER_HEIGHT, -STEEPEST, STEEPEST);
}

void tr_viewpoint_turn(tr_viewpoint *viewpoint, const tr_visitor *visitor, double degrees_right, double degrees_down)
{
    tr_viewpoint_drag(viewpoint, visitor, degrees_right / DEGREES_PER_HEIGHT, degrees_down / DEGREES_PER_HEIGHT);
}

void tr_viewpoint_zoom(tr_viewpoint *viewpoint, const tr_visitor *visitor, double notches)
{
    if (!tr_has_own_view(viewpoint, visitor)) {
        if (!viewpoint->has_mouse_look)
            tr_orbit_zoom(&viewpoint->orbit, tr_visitor_world(visitor), camera_view(visitor), notches);
        return;
    }
    double wanted = viewpoint->first_person ? NEAREST : viewpoint->distance * pow(ZOOM_PER_NOTCH, notches);
    viewpoint->first_person = notches > 0 && wanted <= NEAREST;
    viewpoint->distance = tr_clamp(wanted, NEAREST, FURTHEST);
    keep_to_rule(viewpoint, visitor);
}

tr_view tr_viewpoint_view(const tr_viewpoint *viewpoint, const tr_visitor *visitor)
{
    if (!tr_has_own_view(viewpoint, visitor))
        return tr_orbit_view(&viewpoint->orbit, camera_view(visitor));
    tr_view view = eyes_view(viewpoint, visitor);
    double behind = tr_min(viewpoint->boom_length, room_behind(viewpoint, visitor, &view));
    view.eye = tr_add_scaled(view.eye, way_back(viewpoint, &view), behind);
    return view;
}

static tr_vec3 in_axes(const tr_axes *axes, tr_vec3 v)
{
    return (tr_vec3){tr_dot(v, axes->side), tr_dot(v, axes->up), tr_dot(v, axes->forward)};
}

tr_aim tr_viewpoint_aim(const tr_viewpoint *viewpoint, const tr_visitor *visitor)
{
    tr_view view = tr_viewpoint_view(viewpoint, visitor);
    if (tr_has_own_view(viewpoint, visitor))
        return (tr_aim){true, tr_sub(view.eye, eyes_view(viewpoint, visitor).eye), view.axes.forward};
    tr_view camera = camera_view(visitor);
    return (tr_aim){false, in_axes(&camera.axes, tr_sub(view.eye, camera.eye)),
                    in_axes(&camera.axes, view.axes.forward)};
}

tr_node tr_viewpoint_unseen(const tr_viewpoint *viewpoint, const tr_visitor *visitor)
{
    bool is_near = viewpoint->first_person || viewpoint->boom_length < IN_THE_WAY;
    return is_near && tr_has_own_view(viewpoint, visitor) ? tr_visitor_avatar(visitor) : TR_WORLD;
}
