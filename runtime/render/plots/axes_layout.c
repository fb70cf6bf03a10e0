/* Grids lie on the floor and on the far walls of the ranges' box. Each axis is ticked along an edge on the box's
 * silhouette, so labels keep clear of the plots. They are thinned to every second, fifth or tenth until they fit. */
#include "render/plots/axes_layout.h"

#include "scene/plots/plot.h"

#include <string.h>

/* Lengths are in ems. */
static const double TICK_LENGTH = 0.3, TICK_GAP = 0.3, TITLE_GAP = 0.35;
static const tr_extent LABEL_GAP = {0.55, 0.2};
static const double DIGIT_HEIGHT = 0.8;
static const double SHORTEST_AXIS = 1.5;
static const double AXIS_WIDTH = 0.07, GRID_WIDTH = 0.05;

static const double AXIS_OPACITY = 0.75, ZERO_OPACITY = 0.45, GRID_OPACITY = 0.15, TICK_LABEL_OPACITY = 0.85;

/* Labels fade out below this many pixels to the em. */
static const double LEGIBLE_PIXELS = 5;

enum { LONGEST_TITLE = 60, LONGEST_CATEGORY = 16 };

typedef struct {
    int index;
    tr_ticks ticks;
    const tr_sample_column *words; /* or NULL, if it has numbers */
} axis;

/* An edge of the box, as it falls in the picture. */
typedef struct {
    const axis *axis;
    tr_vec3 corner;  /* the fractions at which it starts */
    tr_vec3 ends[2]; /* of as much as is before the eye */
    tr_vec3 outward; /* at right angles to it, away from the box, and of unit length */
    double opacity;  /* of its ticks and labels */
    double fitness;  /* above 0 if it is a good place for labels, and near 0 if a small turn would change that */
    double reach;    /* how far outward those go */
} edge;

typedef struct {
    const tr_axes_canvas *canvas;
    tr_axes_layout *layout;
    axis axes[3];
    double facing[3][2]; /* for the faces at the two ends of each axis: above 0 if the eye sees it from outside */
} job;

static tr_vec3 with(tr_vec3 v, int index, double value)
{
    return (tr_vec3){index == 0 ? value : v.x, index == 1 ? value : v.y, index == 2 ? value : v.z};
}

static tr_vec3 box_side(const tr_axes_canvas *canvas, int index)
{
    return tr_affine_vector(&canvas->box, with(TR_ZERO, index, 1));
}

static double fraction_of(const job *j, int index, double value)
{
    tr_range range = j->canvas->map.range[index];
    return (value - range.from) / (range.to - range.from);
}

static double tick_fraction(const job *j, const axis *a, int tick)
{
    return fraction_of(j, a->index, tr_tick_value(&a->ticks, tick));
}

/* Whether all its plots are of data that go up by whole numbers or more, as years and counts do. */
static bool counts_in_wholes(const tr_axes_canvas *canvas, int index)
{
    bool has_data = false;
    TR_EACH_CHILD (part, canvas->batch->world, canvas->node) {
        const tr_plot *plot = tr_node_plot(canvas->batch->world, part);
        const tr_samples *samples = plot ? plot->samples : NULL;
        if (samples && (samples->form != TR_POINT_SAMPLES || !samples->steps[index] || samples->least_step[index] < 1 ||
                        fmod(samples->ranges[index].min, 1) != 0 || fmod(samples->ranges[index].max, 1) != 0))
            return false;
        has_data |= samples != NULL;
    }
    return has_data;
}

/* The ticks follow the distance to the eye but not its direction, so the grid keeps still as the camera circles. */
static axis axis_of(const tr_axes_canvas *canvas, int index)
{
    const tr_sample_column *column = tr_axis_column(canvas->batch->world, canvas->node, index);
    axis a = {index, .words = column && column->categories.count ? column : NULL};
    tr_range range = canvas->map.range[index];
    if (a.words) {
        double first = tr_max(ceil(range.from), 0), end = tr_min(floor(range.to) + 1, (double)column->categories.count);
        a.ticks = (tr_ticks){1, first, (int)tr_max(end - first, 0)};
        return a;
    }
    double distance = tr_distance(tr_affine_point(&canvas->box, (tr_vec3){0.5, 0.5, 0.5}), canvas->batch->view->eye);
    double ems = tr_length(box_side(canvas, index)) * tr_axes_magnification(canvas, distance) / canvas->em;
    bool is_upright = index == canvas->map.dimensions - 1;
    a.ticks = tr_ticks_of(range, tr_min(ems / (is_upright ? 1.55 : 2.4), 10));
    if (range.step == 0 && a.ticks.step < 1 && floor(range.to) > ceil(range.from) && counts_in_wholes(canvas, index))
        a.ticks = tr_ticks_of((tr_range){range.from, range.to, 1}, 0);
    return a;
}

static void add_line(const job *j, tr_vec3 corner, int index, double width, double opacity)
{
    const tr_affine *box = &j->canvas->box;
    if (opacity > 0)
        TR_PUSH(j->layout->lines, (tr_axes_line){{tr_affine_point(box, with(corner, index, 0)),
                                                  tr_affine_point(box, with(corner, index, 1))},
                                                 width * j->canvas->em,
                                                 opacity});
}

/* On the face through `corner`: lines along one axis, at its edges and at the ticks of the other. */
static void rule_face(const job *j, tr_vec3 corner, int along, int across, double opacity)
{
    const axis *a = &j->axes[across];
    bool is_flat = j->canvas->map.dimensions == 2;
    bool has_grid = tr_node_axes(j->canvas->batch->world, j->canvas->node)->grid > 0;
    for (int side = 0; side < 2 && (has_grid || !is_flat); side++)
        add_line(j, with(corner, across, side), along, GRID_WIDTH, opacity * GRID_OPACITY);
    for (int tick = 0; tick < a->ticks.count && !a->words; tick++) {
        double fraction = tick_fraction(j, a, tick);
        bool is_zero = is_flat && tr_tick_value(&a->ticks, tick) == 0;
        if (fraction > 1e-3 && fraction < 1 - 1e-3 && (has_grid || is_zero))
            add_line(j, with(corner, across, fraction), along, GRID_WIDTH,
                     opacity * (is_zero ? ZERO_OPACITY : GRID_OPACITY));
    }
}

/* The cosine of the angle between the face's outward normal and the way to the eye. */
static double facing_of(const tr_axes_canvas *canvas, int index, int side)
{
    const tr_view *view = canvas->batch->view;
    tr_vec3 middle = tr_affine_point(&canvas->box, with((tr_vec3){0.5, 0.5, 0.5}, index, side));
    tr_vec3 normal = tr_scale(box_side(canvas, index), side ? 1 : -1);
    tr_vec3 to_eye =
        canvas->map.is_on_screen ? TR_AXIS_Z : tr_scale(tr_view_direction_to(view, tr_sub(middle, view->eye)), -1);
    return tr_normalize(&normal) ? tr_dot(normal, to_eye) : 0;
}

static void add_grids(const job *j)
{
    rule_face(j, TR_ZERO, 0, 1, 1);
    rule_face(j, TR_ZERO, 1, 0, 1);
    for (int wall = 0; wall < 4 && j->canvas->map.dimensions == 3; wall++) {
        int index = wall / 2, side = wall % 2;
        /* A wall shows from inside the box, and fades out as it turns edge on. */
        double opacity = tr_smooth_clamped(-j->facing[index][side] / 0.25);
        rule_face(j, with(TR_ZERO, index, side), !index, 2, opacity);
        rule_face(j, with(TR_ZERO, index, side), 2, !index, opacity);
    }
}

static tr_vec3 flat(tr_vec3 place)
{
    return (tr_vec3){place.x, place.y, 0};
}

/* Has no opacity if it is behind the eye, or seen end on. */
static edge edge_at(const job *j, int index, tr_vec3 corner)
{
    enum { PIECES = 8 };
    edge e = {&j->axes[index], corner};
    int found = 0;
    tr_vec3 last = corner, place, inside;
    for (int i = 0; i <= PIECES; i++)
        if (tr_axes_project(j->canvas, with(corner, index, (double)i / PIECES), &place)) {
            last = with(corner, index, (double)i / PIECES);
            e.ends[found++ > 0] = place;
        }
    tr_vec3 run = flat(tr_sub(e.ends[1], e.ends[0]));
    e.outward = (tr_vec3){run.y, -run.x, 0};
    if (found < 2 || !tr_normalize(&e.outward))
        return e;
    tr_axes_project(j->canvas, tr_mix(last, (tr_vec3){0.5, 0.5, 0.5}, 1e-3), &inside);
    if (tr_dot(tr_sub(inside, e.ends[1]), e.outward) > 0)
        e.outward = tr_scale(e.outward, -1);
    e.opacity = tr_smooth_clamped(2 * (tr_length(run) / j->canvas->em - SHORTEST_AXIS));
    return e;
}

/* The room between them, in multiples of what the label needs; below 0 if they overlap. */
static double clearance(const tr_axes_label *label, tr_rectangle b)
{
    tr_rectangle a = tr_axes_label_area(label);
    return tr_max(tr_max(a.left - b.right, b.left - a.right) / LABEL_GAP.width,
                  tr_max(a.bottom - b.top, b.bottom - a.top) / LABEL_GAP.height) /
           label->em;
}

/* Its least clearance from the obstacles and the labels so far. */
static double room_around(const job *j, const tr_axes_label *label)
{
    double room = INFINITY;
    TR_EACH (other, j->layout->labels)
        room = tr_min(room, clearance(label, tr_axes_label_area(other)));
    TR_EACH (obstacle, j->layout->obstacles)
        room = tr_min(room, clearance(label, *obstacle));
    return room;
}

/* Toward the eye, so that a floor or a wall that the axes stand on does not cut what reaches `reach` out from them. */
static double depth_before(const tr_axes_canvas *canvas, double depth, double reach)
{
    double least = (depth + canvas->batch->view->near) / 2;
    return tr_max(depth - 3 * reach / tr_axes_magnification(canvas, depth), least);
}

/* A label fades out before it would touch anything. */
static double opacity_at(double clearance)
{
    return tr_smooth_clamped((clearance - 0.5) / 0.25);
}

static void add_label(const job *j, tr_axes_label label)
{
    const tr_screen_layout *screen = j->canvas->batch->layout;
    label.opacity *= opacity_at(room_around(j, &label)) *
                     tr_smooth_clamped(label.em * screen->unit * screen->pixel_ratio - LEGIBLE_PIXELS + 1);
    if (label.opacity > 0 && label.size.width > 0)
        TR_PUSH(j->layout->labels, label);
}

/* From its middle to its edge, that way. */
static double half_along(const tr_axes_label *label, tr_vec3 direction)
{
    return (fabs(direction.x) * label->size.width + fabs(direction.y) * label->size.height) / 2;
}

/* Beside the edge, and beginning `distance` outward from that place on it. */
static void put_beside(const job *j, const edge *e, tr_axes_label *label, tr_vec3 place, double distance)
{
    double half = half_along(label, e->outward);
    label->middle = tr_add_scaled(place, e->outward, distance + half);
    label->middle.z = depth_before(j->canvas, place.z, distance + 2 * half);
}

/* How the labels of an edge are fitted to it. */
typedef struct {
    int stride;   /* one tick in this many has a label */
    double scale; /* of their letters */
    int rows;
} fitting;

/* False if that tick has none. */
static bool tick_label(const job *j, const edge *e, fitting fit, int tick, tr_axes_label *label)
{
    const axis *a = e->axis;
    double multiple = a->ticks.first + tick, em = j->canvas->em;
    tr_vec3 place;
    if (fmod(multiple, fit.stride) != 0 ||
        !tr_axes_project(j->canvas, with(e->corner, a->index, tick_fraction(j, a, tick)), &place))
        return false;
    *label = (tr_axes_label){.opacity = e->opacity * TICK_LABEL_OPACITY};
    if (a->words) {
        const char *word = a->words->categories.items[(size_t)multiple];
        tr_axes_label_append(label, (tr_text){word, strlen(word)}, LONGEST_CATEGORY);
    } else {
        tr_tick_text(&a->ticks, tick, label->text);
    }
    tr_axes_label_measure(j->canvas, label, em * fit.scale);
    label->size.height *= a->words ? 1 : DIGIT_HEIGHT;
    double row = fmod(fabs(multiple) / fit.stride, fit.rows) * (1.05 + LABEL_GAP.height) * fit.scale;
    put_beside(j, e, label, place, (TICK_LENGTH + TICK_GAP + row) * em);
    return true;
}

static bool labels_fit(const job *j, const edge *e, fitting fit)
{
    tr_rectangle before[2];
    int count = 0;
    tr_axes_label label;
    for (int tick = 0; tick < e->axis->ticks.count; tick++) {
        if (!tick_label(j, e, fit, tick, &label))
            continue;
        for (int i = 0; i < count && i < 2; i++)
            if (clearance(&label, before[i]) < 1)
                return false;
        before[count++ % 2] = tr_axes_label_area(&label);
    }
    return true;
}

/* Axes on the screen have a fixed margin, which wide labels on their left shrink to keep within. */
static double scale_within_margin(const job *j, const edge *e)
{
    const tr_axes_canvas *canvas = j->canvas;
    if (!canvas->map.is_on_screen || e->outward.x > -0.99)
        return 1;
    const tr_screen_layout *screen = canvas->batch->layout;
    double limit = tr_rectangle_of_area(screen, tr_screen_find(screen, canvas->node)->area).left, scale = 1;
    tr_axes_label label;
    for (int tick = 0; tick < e->axis->ticks.count; tick++)
        if (tick_label(j, e, (fitting){1, 1, 1}, tick, &label))
            scale = tr_min(scale, (tr_axes_label_area(&label).right - limit) / label.size.width);
    return tr_max(scale, 0.6);
}

/* A missing number can be told from its neighbours, but not a missing word, so words shrink and stagger first. */
static fitting fit_labels(const job *j, const edge *e)
{
    fitting fit = {1, scale_within_margin(j, e), 1};
    if (e->axis->words && !labels_fit(j, e, fit))
        fit.scale = tr_min(fit.scale, 0.75);
    if (e->axis->words && fabs(e->outward.y) > 0.9 && !labels_fit(j, e, fit))
        fit.rows = 2;
    while (fit.stride < e->axis->ticks.count && !labels_fit(j, e, fit))
        fit.stride = (int)round(tr_round_step(fit.stride + 1));
    return fit;
}

static void add_ticks(const job *j, edge *e)
{
    const tr_axes_canvas *canvas = j->canvas;
    const axis *a = e->axis;
    fitting fit = fit_labels(j, e);
    e->reach = TICK_LENGTH * canvas->em;
    for (int tick = 0; tick < a->ticks.count; tick++) {
        tr_vec3 place;
        tr_axes_label label;
        bool has_label = tick_label(j, e, fit, tick, &label);
        if ((a->words && !has_label) ||
            !tr_axes_project(canvas, with(e->corner, a->index, tick_fraction(j, a, tick)), &place))
            continue;
        double length = TICK_LENGTH * canvas->em * (has_label ? 1 : 0.6);
        tr_vec3 tip = tr_add_scaled(place, e->outward, length);
        tip.z = depth_before(canvas, place.z, length);
        TR_PUSH(j->layout->lines, (tr_axes_line){{tr_axes_unproject(canvas, place), tr_axes_unproject(canvas, tip)},
                                                 AXIS_WIDTH * canvas->em,
                                                 AXIS_OPACITY * e->opacity});
        if (has_label) {
            e->reach =
                tr_max(e->reach, tr_dot(tr_sub(label.middle, place), e->outward) + half_along(&label, e->outward));
            add_label(j, label);
        }
    }
}

static tr_axes_label title_of(const job *j, const axis *a)
{
    const tr_world *world = j->canvas->batch->world;
    tr_axes_label label = {.formula = tr_axes_title_formula(world, j->canvas->node, a->index)};
    if (!label.formula)
        tr_axes_label_append(&label, tr_axis_title(world, j->canvas->node, a->index), LONGEST_TITLE);
    char note[TR_TICK_TEXT_BYTES];
    tr_ticks_note(&a->ticks, note);
    if (*note && *label.text)
        tr_axes_label_append(&label, (tr_text){"  ", 2}, 2);
    tr_axes_label_append(&label, (tr_text){note, strlen(note)}, sizeof note);
    tr_axes_label_measure(j->canvas, &label, j->canvas->em * TR_AXIS_TITLE_SIZE);
    double widest = tr_length(box_side(j->canvas, 0)) + 2 * j->canvas->em;
    if (j->canvas->map.is_on_screen && label.size.width > widest)
        tr_axes_label_measure(j->canvas, &label, label.em * tr_max(widest / label.size.width, 0.55));
    return label;
}

/* A long title that reaches out of the picture comes back in, as long as some of it is there. */
static void keep_in_picture(const job *j, tr_axes_label *label)
{
    const tr_screen_layout *screen = j->canvas->batch->layout;
    tr_rectangle safe = tr_rectangle_of_area(screen, screen->safe), area = tr_axes_label_area(label);
    double margin = LABEL_GAP.height * label->em;
    if (area.left < safe.right && area.right > safe.left)
        label->middle.x += tr_max(safe.left + margin - area.left, 0) - tr_max(area.right - safe.right + margin, 0);
}

/* Moves it the least that gives it room, up to a few ems: `away`, or to either side of that. False if there is none. */
static bool nudge(const job *j, tr_axes_label *label, tr_vec3 away)
{
    enum { STEPS = 40 };
    const tr_vec3 start = label->middle, directions[] = {away, {away.y, -away.x, 0}, {-away.y, away.x, 0}};
    for (int step = 0; step < STEPS; step++)
        for (size_t i = 0; i < TR_COUNT(directions); i++) {
            label->middle = tr_add_scaled(start, directions[i], step * 0.1 * label->em);
            keep_in_picture(j, label);
            if (room_around(j, label) >= 1)
                return true;
        }
    label->middle = start;
    return false;
}

/* False if there is no room there. */
static bool put_past_end(const job *j, const edge *e, tr_axes_label *label)
{
    edge end = {.outward = flat(tr_sub(e->ends[1], e->ends[0]))};
    tr_normalize(&end.outward);
    put_beside(j, &end, label, e->ends[1], (0.4 + TITLE_GAP) * j->canvas->em);
    if (j->canvas->map.dimensions == 2)
        label->middle = tr_add_scaled(label->middle, e->outward, tr_min(e->reach - half_along(label, e->outward), 0));
    return nudge(j, label, end.outward);
}

/* Titles are always level, and beyond their axis's labels. An upright axis has its title past its end if it can. */
static void add_title(const job *j, const edge *e)
{
    const tr_axes_canvas *canvas = j->canvas;
    tr_axes_label label = title_of(j, e->axis);
    label.opacity = e->opacity;
    if (e->axis->index != canvas->map.dimensions - 1 || !put_past_end(j, e, &label)) {
        tr_vec3 middle;
        if (!tr_axes_project(canvas, with(e->corner, e->axis->index, 0.5), &middle))
            return;
        put_beside(j, e, &label, middle, e->reach + TITLE_GAP * canvas->em);
        nudge(j, &label, e->outward);
    }
    add_label(j, label);
}

/* Of the four along an axis. Those whose fitness is above `threshold` come first. The upright axis then prefers the
 * left, and the others the floor and then the right. */
static edge best_edge(const job *j, int index, double threshold)
{
    int first = index == 0 ? 1 : 0, second = index == 2 ? 1 : 2;
    edge best = {0};
    double most = -INFINITY;
    for (int i = 0; i < 4; i++) {
        edge e = edge_at(j, index, with(with(TR_ZERO, first, i & 1), second, i >> 1));
        /* An edge is on the silhouette if just one of its two faces is seen from outside. */
        double a = j->facing[first][i & 1], b = j->facing[second][i >> 1];
        e.fitness = (tr_min(fabs(a), fabs(b)) + 1e-9) * ((a > 0) != (b > 0) ? 1 : -1);
        /* One that runs straight up the left would read as more of the upright axis. */
        if (index < 2 && e.corner.z == 0)
            e.fitness = tr_min(e.fitness, e.outward.x + 0.9);
        double merit = 8 * (e.fitness > threshold) + (index == 2 ? -e.outward.x : 4 * (e.corner.z == 0) + e.outward.x);
        if (merit > most) {
            most = merit;
            best = e;
        }
    }
    return best;
}

/* The edge across the box that takes over when the camera turns a little. It fades in, so that labels do not jump. */
static edge next_edge(const job *j, const edge *present)
{
    static const double HANDOVER = 0.03;
    bool is_leaving = present->fitness > 0 && present->fitness < HANDOVER;
    edge next = best_edge(j, present->axis->index, is_leaving ? HANDOVER : -HANDOVER);
    double nearness = 1 - fabs(is_leaving ? present->fitness : next.fitness) / HANDOVER;
    next.opacity *= tr_dot(next.outward, present->outward) < 0 ? tr_smooth_clamped(nearness) : 0;
    return next;
}

void tr_axes_lay_out(const tr_axes_canvas *canvas, tr_axes_layout *layout)
{
    layout->lines.count = layout->labels.count = 0;
    job j = {canvas, layout};
    int dimensions = canvas->map.dimensions;
    for (int index = 0; index < dimensions; index++) {
        j.axes[index] = axis_of(canvas, index);
        for (int side = 0; side < 2; side++)
            j.facing[index][side] = facing_of(canvas, index, side);
    }
    add_grids(&j);
    edge edges[5] = {0}; /* in order of their claim to room */
    if (dimensions == 2) {
        edges[0] = edge_at(&j, 0, TR_ZERO);
        edges[1] = edge_at(&j, 1, TR_ZERO);
    } else {
        edges[0] = best_edge(&j, 2, 0);
        for (int index = 0; index < 2; index++) {
            edges[1 + index] = best_edge(&j, index, 0);
            edges[3 + index] = next_edge(&j, &edges[1 + index]);
        }
    }
    for (int i = 0; i < 2 * dimensions - 1 && edges[i].axis; i++) {
        add_line(&j, edges[i].corner, edges[i].axis->index, AXIS_WIDTH,
                 AXIS_OPACITY * (i < dimensions ? 1 : edges[i].opacity));
        if (edges[i].opacity > 0)
            add_ticks(&j, &edges[i]);
    }
    for (size_t i = 0; i < TR_COUNT(edges); i++)
        if (edges[i].opacity > 0)
            add_title(&j, &edges[i]);
}

void tr_axes_make_way(tr_axes_layout *layout, tr_rectangle area)
{
    TR_EACH (label, layout->labels)
        label->opacity *= opacity_at(clearance(label, area));
}

void tr_axes_layout_free(tr_axes_layout *layout)
{
    free(layout->lines.items);
    free(layout->labels.items);
    free(layout->obstacles.items);
}
