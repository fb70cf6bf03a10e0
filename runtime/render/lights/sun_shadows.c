/* Cascaded shadow maps, fitted to bounding spheres and snapped to texels. */
#include "render/lights/sun_shadows.h"

#include "render/depth_range.h"
#include "scene/node.h"
#include "scene/outdoors/outdoors.h"
#include "scene/transform.h"

#include <float.h>

/* Each slice ends about this many times further than it begins. */
static const double SLICE_RATIO = 3;
/* Shadows reach this many times as far as the nearest thing in view, and at least this many metres. */
static const double REACH = 150;
/* Scenery casts shadows from this far up the sun's rays. */
static const double SCENERY_REACH = 8000;
/* Outdoors, the first slice is at least this deep, and the last ends at least this far away if the view does. */
static const double FIRST_SLICE = 14, LAST_SLICE = 9000;
/* Texels kept clear at a map's edge, for the filter and the step off the surface. */
static const double MARGIN = 5;
/* A map that is kept moves by its side over this, so that a moving camera seldom has it drawn again. */
enum { STEPS_ACROSS = 16 };

/* What is in view. Light space has the sun's axes, and its origin at the eye. */
typedef struct {
    tr_axes sun;
    tr_box in_light;
    double nearest, furthest;
    tr_vec3 anchor; /* in the world: maps move in whole texels from here, so that their edges do not crawl */
} view_bounds;

/* A square window of light space, and its place in the atlas. */
typedef struct {
    tr_vec3 end; /* in the world: the middle of the window, at the deepest that it reaches */
    double side;
    tr_pixel_box tile;
} cascade;

static tr_vec3 along_axes(const tr_axes *axes, tr_vec3 v)
{
    return (tr_vec3){tr_dot(axes->side, v), tr_dot(axes->up, v), tr_dot(axes->forward, v)};
}

static tr_box box_in_light(const tr_axes *sun, const tr_item *item)
{
    tr_axes reach = {tr_abs(sun->side), tr_abs(sun->up), tr_abs(sun->forward)};
    return tr_box_around(along_axes(sun, tr_from_floats(item->centre)), along_axes(&reach, tr_from_floats(item->half)));
}

/* Narrows a range of depths to where the view's axis, which moves by `step` for each metre, is within a slab. */
static void clip_to_slab(double step, double low, double high, double *from, double *to)
{
    if (fabs(step) < 1e-9)
        return;
    *from = tr_max(*from, tr_min(low / step, high / step));
    *to = tr_min(*to, tr_max(low / step, high / step));
}

/* An orthographic view sees only a short stretch of a wide floor: where its axis runs through the floor's box, grown by
 * the view's cross section. */
static void include_visible_depths(const tr_shadow_job *job, tr_vec3 centre, tr_vec3 half, view_bounds *s)
{
    const tr_view *view = job->view;
    tr_vec3 forward = view->axes.forward;
    double middle = tr_dot(centre, forward), reach = tr_dot(half, tr_abs(forward));
    double from = tr_max(middle - reach, view->near), to = tr_min(middle + reach, view->far);
    tr_vec3 section = tr_add_scaled(tr_abs(view->axes.up), tr_abs(view->axes.side), (double)job->width / job->height);
    tr_box grown = tr_box_around(centre, tr_add_scaled(half, section, view->height / 2));
    clip_to_slab(forward.x, grown.min.x, grown.max.x, &from, &to);
    clip_to_slab(forward.y, grown.min.y, grown.max.y, &from, &to);
    clip_to_slab(forward.z, grown.min.z, grown.max.z, &from, &to);
    s->nearest = tr_min(s->nearest, from);
    s->furthest = tr_max(s->furthest, to);
}

static view_bounds measure_view(const tr_shadow_job *job)
{
    view_bounds s = {.in_light = TR_EMPTY_BOX, .nearest = INFINITY};
    tr_axes_facing(job->sun_forward, TR_AXIS_Y, TR_AXIS_X, &s.sun);
    tr_vec3 forward = job->view->axes.forward;
    const tr_item *largest = NULL;
    TR_EACH (sorted, job->receivers->order) {
        const tr_item *item = sorted->item;
        if (!item->inside)
            continue;
        tr_vec3 centre = tr_from_floats(item->centre), half = tr_from_floats(item->half);
        s.in_light = tr_box_join(s.in_light, box_in_light(&s.sun, item));
        if (job->view->height > 0) {
            include_visible_depths(job, centre, half, &s);
        } else {
            s.nearest = tr_min(s.nearest, tr_distance_to_box(centre, half));
            s.furthest = tr_max(s.furthest, tr_dot(centre, forward) + tr_dot(half, tr_abs(forward)));
        }
        /* The largest thing is most likely the ground. Unlike the world's origin, it moves with the scene. */
        if (!largest || tr_largest(half) > tr_largest(tr_from_floats(largest->half)))
            largest = item;
    }
    if (largest)
        s.anchor = tr_node_world_position(job->world, largest->node);
    if (job->scenery_job->takes_shadows)
        s = (view_bounds){s.sun, tr_box_around(TR_ZERO, tr_scale(TR_ONES, 2 * (job->view->far + job->view->height))), 0,
                          job->view->far, TR_ZERO};
    return s;
}

/* Sizes change in steps, and so seldom. The steps lie off the round numbers that scenes are full of. */
static double stepped_up(double size, double steps_per_doubling)
{
    return exp2((ceil(log2(size) * steps_per_doubling - 0.37) + 0.37) / steps_per_doubling);
}

/* A sun that moves turns its maps about their anchor, and from far away that would sweep their texels along. */
static tr_vec3 nearby_anchor(const tr_view *view, double side)
{
    tr_vec3 eye = view->eye;
    return tr_sub(eye, (tr_vec3){remainder(eye.x, side), remainder(eye.y, side), remainder(eye.z, side)});
}

/* Of an orthographic view, in metres. */
static double diagonal_of(const tr_shadow_job *job)
{
    return job->view->height * hypot((double)job->width / job->height, 1);
}

static void fit_slice(const tr_shadow_job *job, const view_bounds *s, double from, double to, cascade *c)
{
    /* The smallest sphere around the slice has the same size whichever way the camera turns. */
    double spread = tr_view_slope(job->view) * hypot((double)job->width / job->height, 1);
    double middle = tr_min((from + to) / 2 * (1 + spread * spread), to), radius = hypot(to - middle, to * spread);
    if (job->view->height > 0) {
        from = tr_max(from, s->nearest);
        to = tr_max(tr_min(to, s->furthest), from);
        middle = (from + to) / 2;
        radius = hypot(to - middle, diagonal_of(job) / 2);
    }
    tr_box box =
        tr_box_around(along_axes(&s->sun, tr_scale(job->view->axes.forward, middle)), tr_scale(TR_ONES, radius));
    box.min = (tr_vec3){tr_max(box.min.x, s->in_light.min.x), tr_max(box.min.y, s->in_light.min.y), box.min.z};
    box.max = (tr_vec3){tr_min(box.max.x, s->in_light.max.x), tr_min(box.max.y, s->in_light.max.y), box.max.z};

    double wanted = tr_max(tr_max(box.max.x - box.min.x, box.max.y - box.min.y), radius / 8);
    double texels = c->tile.width, steps = job->scenery_job->takes_shadows ? texels : STEPS_ACROSS;
    c->side = stepped_up(wanted / (1 - 2 * MARGIN / texels - 1.26 / steps), 4);
    double step = c->side / steps;
    tr_node sky = tr_world_sky(job->world);
    bool sun_moves = sky && tr_node_sky(job->world, sky)->day_length > 0;
    tr_vec3 anchor = sun_moves ? nearby_anchor(job->view, 2 * c->side) : s->anchor, end = tr_box_centre(box);
    end.z = tr_min(box.max.z, s->in_light.max.z) + MARGIN * c->side / texels;
    tr_vec3 offset = tr_scale(tr_sub(end, along_axes(&s->sun, tr_sub(anchor, job->view->eye))), 1 / step);
    /* A scene's middle often is its anchor, or half a step off, so round at some other point. */
    c->end = tr_add_scaled(anchor, s->sun.side, floor(offset.x + 0.37) * step);
    c->end = tr_add_scaled(c->end, s->sun.up, floor(offset.y + 0.37) * step);
    c->end = tr_add_scaled(c->end, s->sun.forward, ceil(offset.z + 0.37) * step);
}

/* Scenery is drawn from the eye, and anew each time. Otherwise nothing in a map depends on where the eye is. */
static tr_pass pass_for(const tr_shadow_job *job, const tr_axes *sun, const cascade *c)
{
    bool has_scenery = job->scenery_job->takes_shadows;
    tr_vec3 origin = has_scenery ? job->view->eye : c->end, end = along_axes(sun, tr_sub(c->end, origin));
    double half = c->side / 2;
    tr_region column = {origin,
                        {{sun->side, half - end.x},
                         {tr_scale(sun->side, -1), half + end.x},
                         {sun->up, half - end.y},
                         {tr_scale(sun->up, -1), half + end.y},
                         {tr_scale(sun->forward, -1), end.z}},
                        5};
    return (tr_pass){column,
                     tr_max(c->side / c->tile.width, job->scenery_job->pass->pixel_size),
                     has_scenery ? job->scenery_job->pass->pixel_growth : 0,
                     .merge_small = job->merge_small,
                     .casters_only = true,
                     .user = job->view->user};
}

/* Returns the range of depths that the map holds. */
static double draw_cascade(tr_sun_shadows *shadows, tr_draw_context *context, const tr_shadow_job *job,
                           const tr_axes *sun, const cascade *c, tr_shadow_map *map)
{
    tr_pass pass = pass_for(job, sun, c);
    tr_casters_gather(&shadows->casters, job->world, &pass);
    tr_vec3 end = along_axes(sun, tr_sub(c->end, pass.region.origin));
    double range = c->side + (job->scenery_job->takes_shadows ? SCENERY_REACH : 0);
    TR_EACH (sorted, shadows->casters.order)
        range = tr_max(range, end.z - box_in_light(sun, sorted->item).min.z);
    range = stepped_up(range * 1.01, 1);

    tr_shadow_view view = {.tile = c->tile};
    tr_matrix_set_row(view.to_clip, 0, tr_scale(sun->side, -2 / c->side), 2 * end.x / c->side);
    tr_matrix_set_row(view.to_clip, 1, tr_scale(sun->up, 2 / c->side), -2 * end.y / c->side);
    tr_matrix_set_row(view.to_clip, 2, tr_scale(sun->forward, 2 / range), 1 - 2 * end.z / range);
    tr_matrix_set_row(view.to_clip, 3, TR_ZERO, 1);
    tr_to_floats(tr_scale(sun->forward, -1), view.viewer);
    if (job->scenery_job->takes_shadows) {
        map->view_digest = 0;
        tr_shadow_map_draw(&shadows->atlas, context, &view, &shadows->casters);
        tr_scenery_cast(job->scenery, job->scenery_job, &pass);
    } else {
        tr_shadow_map_update(map, &shadows->atlas, context, &view, &shadows->casters);
    }
    return range;
}

static void describe_cascade(const tr_shadow_job *job, const tr_axes *sun, const cascade *c, double range,
                             float window[4], float depth[4])
{
    tr_vec3 end = along_axes(sun, tr_sub(c->end, job->view->eye));
    double texels = c->tile.width, per_metre = 0.5 / c->side;
    window[0] = (float)(c->tile.x / (2 * texels) + 0.25 + end.x * per_metre);
    window[1] = (float)(c->tile.y / (2 * texels) + 0.25 - end.y * per_metre);
    window[2] = (float)per_metre;
    depth[0] = (float)(1 - end.z / range);
    depth[1] = (float)(1 / range);
}

/* Gives the distance at which each slice ends, and returns the number of slices. */
static int slice_around_shapes(const tr_shadow_job *job, const view_bounds *s, double ends[TR_MAX_CASCADES])
{
    /* The last of the reach fades out, so it must end beyond what it is to cover. */
    double near = tr_max(s->nearest, job->view->near),
           far = tr_min(tr_min(s->furthest, job->view->far) * 1.2, REACH * tr_max(near, 1));
    far = stepped_up(tr_max(far, near * 1.2), 2);
    near = stepped_up(tr_max(near, far / REACH), 2);
    int count = (int)tr_clamp(ceil(log(far / near) / log(SLICE_RATIO)), 1, TR_MAX_CASCADES);
    for (int i = 0; i < TR_MAX_CASCADES; i++)
        ends[i] = i < count - 1 ? near * pow(far / near, (i + 1.0) / count) : far;
    return count;
}

/* As slice_around_shapes, but the slices start at the nearest thing, wherever the eye is, and the first is as deep as
 * the view is wide. */
static int slice_orthographic(const tr_shadow_job *job, const view_bounds *s, double ends[TR_MAX_CASCADES])
{
    double first = diagonal_of(job), ratio = tr_max((s->furthest - s->nearest) / first, 1);
    int count = (int)tr_min(1 + ceil(log(ratio) / log(SLICE_RATIO)), TR_MAX_CASCADES);
    for (int i = 0; i < TR_MAX_CASCADES; i++)
        ends[i] = i < count - 1 ? s->nearest + first * pow(ratio, i / (count - 1.0)) : s->furthest * 1.2;
    return count;
}

/* As slice_around_shapes, but with three slices for what stands on the ground near the eye, and one in which hills
 * shade valleys. */
static int slice_outdoors(const tr_shadow_job *job, double ends[TR_MAX_CASCADES])
{
    double altitude = tr_altitude(job->world, job->view->eye);
    double far = stepped_up(tr_min(job->view->far * 1.2, tr_max(LAST_SLICE, 20 * altitude)), 2);
    double first = stepped_up(tr_min(tr_max(FIRST_SLICE, 2 * altitude), far / 4), 2);
    double ratio = tr_min(cbrt(far / first), 5);
    for (int i = 0; i < TR_MAX_CASCADES; i++)
        ends[i] = i < TR_MAX_CASCADES - 1 ? first * pow(ratio, i) : far;
    return TR_MAX_CASCADES;
}

/* Shapes that the world does not hold, such as plots, cast no shadows. With only those, there may be none to draw. */
static bool has_casters(tr_sun_shadows *shadows, const tr_shadow_job *job)
{
    if (tr_world_scenery(job->world)->count)
        return true;
    TR_EACH (item, job->receivers->items)
        if (tr_node_mesh(job->world, item->node))
            return true;
    tr_pass everywhere = {.region.origin = job->view->eye, .casters_only = true, .user = job->view->user};
    tr_draw_list_gather(&shadows->casters, job->world, &everywhere);
    return shadows->casters.items.count > 0;
}

static void forget_maps(tr_sun_shadows *shadows, int first)
{
    for (int i = first; i < TR_MAX_CASCADES; i++)
        shadows->maps[i].view_digest = 0;
}

bool tr_sun_shadows_draw(tr_sun_shadows *shadows, tr_draw_context *context, const tr_shadow_job *job,
                         tr_shadow_uniforms *uniforms)
{
    view_bounds s = measure_view(job);
    if (tr_box_is_empty(s.in_light) || !has_casters(shadows, job)) {
        forget_maps(shadows, 0);
        return false;
    }
    double ends[TR_MAX_CASCADES];
    int count = job->scenery_job->takes_shadows ? slice_outdoors(job, ends)
                : job->view->height > 0         ? slice_orthographic(job, &s, ends)
                                                : slice_around_shapes(job, &s, ends);

    int size = (int)tr_min(job->height > 900 ? 4096 : job->height > 500 ? 3072 : 2048, tr_gl_largest_texture());
    bool is_new = tr_shadow_atlas_prepare(&shadows->atlas, size, size);
    forget_maps(shadows, is_new ? 0 : count);
    if (job->scenery_job->takes_shadows)
        tr_begin_pass(&(tr_render_pass){&shadows->atlas, .clears_depth = true});
    double from = 0;
    for (int i = 0; i < TR_MAX_CASCADES; i++) {
        double to = ends[i];
        /* Shadows fade out before the last end, and what lies beyond it takes the last map. */
        uniforms->cascade_ends[i] = i < count - 1 || i == TR_MAX_CASCADES - 1 ? (float)to : FLT_MAX;
        if (i >= count)
            continue;
        int texels = size / 2;
        cascade c = {.tile = {i % 2 * texels, i / 2 * texels, texels, texels}};
        fit_slice(job, &s, from, to, &c);
        double range = draw_cascade(shadows, context, job, &s.sun, &c, &shadows->maps[i]);
        describe_cascade(job, &s.sun, &c, range, uniforms->cascade_window[i], uniforms->cascade_depth[i]);
        from = to;
    }
    glActiveTexture(GL_TEXTURE0 + TR_SHADOW_UNIT);
    glBindTexture(GL_TEXTURE_2D, shadows->atlas.depth);

    tr_to_floats(s.sun.side, uniforms->sun_side);
    uniforms->sun_side[3] = (float)(tr_view_height_at(job->view, 1) / job->height);
    tr_to_floats(job->view->axes.forward, uniforms->view_forward);
    uniforms->view_forward[3] = 1.0F / (float)size;
    return true;
}

void tr_sun_shadows_free(tr_sun_shadows *shadows)
{
    tr_target_free(&shadows->atlas);
    tr_draw_list_free(&shadows->casters);
}
