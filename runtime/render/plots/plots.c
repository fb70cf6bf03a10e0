/* Keeps each plot's marks until what they are made from changes, and hands them to the rest of the renderer. */
#include "render/plots/plots.h"

#include "render/plots/axes_frame.h"
#include "render/plots/raster.h"
#include "scene/components/line.h"
#include "scene/components/sign.h"
#include "scene/node.h"
#include "scene/plots/marks.h"

/* More dots than this go on a raster. */
enum { MOST_DOT_QUADS = 1000 };

/* The widths of grid lines and of arrows, for each unit of -width. */
static const double GRID_WIDTH = 0.4, ARROW_WIDTH = 0.6;
static const double GRID_OPACITY = 0.4, ARROW_HEAD_SHARE = 0.45;

/* How many of its radii a dot comes towards the eye, so that one that lies on a surface or a line shows whole. */
static const double DOT_BIAS = 2.5;

/* This much of a colour map does not depend on the light, so that it can be read on a surface's shaded side. A surface
 * of one colour has only the light to show its shape, and gets all of it. */
static const double UNLIT_SHARE = 0.3;

/* Of the usual highlight, which would bleach those colours. */
static const float HIGHLIGHT_SHARE = 0.15F;

/* A surface on the screen is lit by a lamp over the viewer's left shoulder, and antialiased by supersampling. */
static const tr_vec3 TO_LAMP = {-0.48, 0.64, 0.6};
static const double LAMP_SHARE = 0.4, SUPERSAMPLING = 2;

/* What something was made from. */
typedef struct {
    uint64_t settings;   /* a digest of all but the samples */
    tr_samples *samples; /* a reference, or NULL */
} source;

typedef struct tr_cached_plot {
    tr_link link;
    bool is_in_use, has_raster; /* in this drawing */

    source marks_source;
    tr_path path; /* or a field's arrows, or a surface's grid lines */
    tr_bars bars;
    tr_geometry *geometry;
    tr_material material;

    source raster_source;
    tr_raster raster;
    bool is_raster_in_world, is_opaque;
} cached_plot;

/* One plot on its way into the picture. */
typedef struct {
    const tr_quad_batch *batch;
    tr_plot_cache *cache;
    cached_plot *cached;
    tr_node node;
    tr_plot_view view;
    tr_mark_type type;
    double opacity;
    tr_affine frame; /* from the unit box to the world, or to the screen's units */
    tr_quad_run run; /* on the screen */

    /* From that frame to pixels. */
    tr_projection projection;
    tr_vec3 eye;
    double pixels_per_unit; /* of -width */
} drawing;

typedef enum { UNCHANGED, APPENDED, CHANGED } change;

/* Says how the source differs from what it was, and brings it up to date. */
static change update_source(source *s, uint64_t settings, tr_samples *samples)
{
    source old = *s;
    *s = (source){settings, tr_samples_retain(samples)};
    change result = !old.samples || old.settings != settings  ? CHANGED
                    : old.samples->digest == samples->digest  ? UNCHANGED
                    : tr_samples_extend(samples, old.samples) ? APPENDED
                                                              : CHANGED;
    tr_samples_release(old.samples);
    return result;
}

static uint64_t settings_of_marks(const drawing *d)
{
    const tr_plot_view *view = &d->view;
    /* The stroker leaves off the undrawn part of a path. */
    const double numbers[] = {d->type, view->plot->grid, d->type == TR_PATH_MARKS ? 1 : view->drawn, view->rank,
                              view->group_size};
    uint64_t digest = tr_hash_more(tr_hash_bytes(numbers, sizeof numbers), &view->map, sizeof view->map);
    return tr_hash_more(digest, &view->colors, sizeof view->colors);
}

static void update_marks(const drawing *d)
{
    cached_plot *cached = d->cached;
    change difference = update_source(&cached->marks_source, settings_of_marks(d), d->view.samples);
    if (difference == UNCHANGED)
        return;
    if (difference == CHANGED || d->type != TR_PATH_MARKS)
        tr_path_clear(&cached->path);
    cached->bars.count = 0;
    tr_geometry *geometry = NULL;
    if (d->type == TR_PATH_MARKS) {
        tr_path_extend(&cached->path, &d->view);
    } else if (d->type == TR_ARROW_MARKS) {
        tr_make_arrows(&d->view, &cached->path);
    } else if (d->type == TR_BAR_MARKS) {
        tr_make_bars(&d->view, &cached->bars);
        geometry = tr_bars_geometry(&d->view, &cached->bars);
    } else if (d->type == TR_SURFACE_MARKS) {
        tr_make_surface_grid(&d->view, &cached->path);
        geometry = tr_surface_geometry(&d->view);
    }
    /* Only now, so that the new one has another address, by which damage tracking tells them apart. */
    tr_geometry_release(cached->geometry);
    cached->geometry = geometry;
}

static tr_color faded(const drawing *d, tr_color color)
{
    color.a *= d->opacity;
    return color;
}

/* Adds `line.count` points of the cached path, from `first`. */
static void add_polyline(const drawing *d, size_t first, tr_polyline line, bool has_colors)
{
    tr_plot_cache *cache = d->cache;
    const tr_path *path = &d->cached->path;
    cache->points.count = cache->colors.count = 0;
    for (size_t i = first; i < first + line.count; i++) {
        tr_vec3 point = tr_affine_point(&d->frame, path->points.items[i]);
        TR_PUSH(cache->points, (tr_vec3){point.x, point.y, d->view.map.is_on_screen ? 0 : point.z});
        if (has_colors)
            TR_PUSH(cache->colors, faded(d, path->colors.items[i]));
    }
    line.points = cache->points.items;
    line.colors = has_colors ? cache->colors.items : NULL;
    line.color = faded(d, line.color);
    if (d->view.map.is_on_screen)
        tr_add_screen_polyline(d->batch, d->run, &line);
    else
        tr_add_polyline(d->batch, &line);
}

static void add_path(const drawing *d)
{
    const tr_plot *plot = d->view.plot;
    tr_polyline line = {.count = d->cached->path.points.count,
                        .color = d->view.colors.plain,
                        .width = plot->width,
                        .dash = {plot->dash[0], plot->dash[1]},
                        .undrawn = 1 - d->view.drawn};
    add_polyline(d, 0, line, d->view.colors.is_used);
}

static void add_arrows(const drawing *d)
{
    const tr_path *arrows = &d->cached->path;
    for (size_t i = 0; i < arrows->points.count; i += 2) {
        tr_polyline line = {.count = 2,
                            .color = arrows->colors.items[i],
                            .width = ARROW_WIDTH * d->view.plot->width,
                            .heads = TR_HEAD_AT_LAST,
                            .head_share = ARROW_HEAD_SHARE};
        add_polyline(d, i, line, false);
    }
}

/* Black, unless the surface is too dark for that to show. */
static tr_color grid_color(const drawing *d)
{
    tr_color plain = d->view.colors.plain;
    double level = !d->view.colors.is_used && tr_max(plain.r, tr_max(plain.g, plain.b)) < 0.35;
    return (tr_color){level, level, level, GRID_OPACITY};
}

static void add_shape(const drawing *d)
{
    cached_plot *cached = d->cached;
    tr_material *material = &cached->material;
    *material = *tr_node_material(d->batch->world, d->node);
    material->linear[TR_DIFFUSE][3] = (float)(material->values.opacity = d->opacity);
    /* A -color would tint the colours of its vertices. */
    if (d->view.colors.is_used)
        material->values.given &= ~(1U << TR_DIFFUSE | 1U << TR_AMBIENT);
    /* A flat chart has no shape for light to bring out, and its colours should match its legend's. */
    if (!tr_material_gives(&material->values, TR_UNLIT))
        material->values.unlit = d->view.map.dimensions == 2 ? 1 : d->view.colors.is_used * UNLIT_SHARE;
    material->linear[TR_AMBIENT][3] = (float)material->values.unlit;
    for (int i = 0; i < 3 && d->view.colors.is_used && !tr_material_gives(&material->values, TR_SPECULAR); i++)
        material->linear[TR_SPECULAR][i] *= HIGHLIGHT_SHARE;
    if (cached->geometry && cached->geometry->indices.count)
        TR_PUSH(d->cache->shapes, (tr_loose_shape){d->node, cached->geometry, material, d->frame});
}

/* A rectangle with corners of that radius, about the frame's origin. Its edge is blurred over one `pixel`. */
static void add_rounded_rectangle(tr_overlay *overlay, const tr_affine *frame, tr_vec3 half, double radius,
                                  double pixel, tr_color color)
{
    /* The shader's coverage falls to 0 at the outline, which must therefore lie half a pixel outside the true edge. */
    radius += pixel / 2;
    tr_vec3 outline = tr_add_scaled(half, TR_ONES, pixel / 2), quad = tr_add_scaled(half, TR_ONES, pixel);
    tr_overlay_add_rectangle(overlay, frame, tr_rectangle_about_origin(quad.x, quad.y), color,
                             tr_rectangle_about_origin(quad.x / radius, quad.y / radius), outline.x / radius - 1,
                             outline.y / radius - 1);
}

static void add_flat_screen_bars(const drawing *d)
{
    double pixel = 1 / d->pixels_per_unit;
    tr_quad_run run = d->run;
    run.shading = TR_ROUNDED_RECTANGLE_QUADS;
    tr_overlay_begin_run(d->batch->on_screen, run);
    tr_affine frame = {d->frame.x, d->frame.y};
    if (!tr_normalize(&frame.x) || !tr_normalize(&frame.y))
        return;
    TR_EACH (bar, d->cached->bars) {
        tr_vec3 half = tr_mul(tr_box_half(bar->box), tr_stretch_of(&d->frame));
        frame.origin = tr_affine_point(&d->frame, tr_box_centre(bar->box));
        add_rounded_rectangle(d->batch->on_screen, &frame,
                              (tr_vec3){tr_max(half.x, pixel / 2), tr_max(half.y, pixel / 2)}, pixel / 2, pixel,
                              faded(d, bar->color));
    }
}

static double dot_width(const drawing *d, size_t row)
{
    return tr_plot_dot_width(d->view.plot, d->view.samples, tr_sample_value(d->view.samples, TR_COLUMN_SIZE, row));
}

/* The pixel and depth of a place in the unit box. */
static tr_vec3 project(const drawing *d, tr_vec3 place)
{
    return tr_project(&d->projection, tr_sub(tr_affine_point(&d->frame, place), d->eye));
}

/* The depth at which a dot of that many pixels' radius is drawn, or NaN if it is too near or too far to be. */
static double dot_depth(const drawing *d, double depth, double radius)
{
    const tr_projection *p = &d->projection;
    if (d->view.map.is_on_screen)
        return d->view.map.dimensions == 2 ? 0 : depth;
    if (!(depth > p->near && depth < p->far))
        return NAN;
    /* A line of the usual width comes forward too, and must not cut through the dot. */
    double bias = DOT_BIAS * (radius + 0.04 * d->pixels_per_unit) * tr_perspective_divisor(p, depth) / p->focal;
    return depth - tr_min(bias, (depth - p->near) / 2);
}

static void add_dot(const drawing *d, tr_vec3 place, double radius, tr_color color)
{
    const tr_projection *p = &d->projection;
    tr_vec3 middle = tr_sub(tr_affine_point(&d->frame, place), d->eye);
    double depth = tr_dot(middle, p->forward), nearer = dot_depth(d, depth, radius);
    if (!(radius > 0) || isnan(nearer))
        return;
    middle = p->is_orthographic ? tr_add_scaled(middle, p->forward, nearer - depth) : tr_scale(middle, nearer / depth);
    double pixel = tr_perspective_divisor(p, nearer) / p->focal;
    tr_affine frame = {tr_scale(p->right, pixel / p->focal), tr_scale(p->up, pixel / p->focal), TR_ZERO, middle};
    tr_quad_run run = d->run;
    if (d->view.map.is_on_screen)
        frame.origin = tr_add(middle, d->eye);
    else
        run = tr_quad_run_at(d->batch, 0, middle, 0);
    run.shading = TR_ROUNDED_RECTANGLE_QUADS;
    tr_overlay *overlay = d->view.map.is_on_screen ? d->batch->on_screen : d->batch->in_world;
    tr_overlay_begin_run(overlay, run);
    color.a *= tr_min(4 * radius * radius, 1);
    radius = tr_max(radius, 0.5);
    add_rounded_rectangle(overlay, &frame, tr_scale(TR_ONES, radius), radius, 1, faded(d, color));
}

/* As quads or on the raster. */
static void add_dots(const drawing *d, size_t first, tr_raster *raster)
{
    const tr_plot_view *view = &d->view;
    bool has_sizes = view->samples->columns >> TR_COLUMN_SIZE & 1;
    double usual = tr_plot_dot_width(view->plot, view->samples, 0);
    for (size_t row = first, rows = tr_drawn_rows(view); row < rows; row++) {
        tr_vec3 place = tr_mark_place(view, row);
        if (!tr_in_unit_box(place))
            continue;
        double radius = (has_sizes ? dot_width(d, row) : usual) * d->pixels_per_unit / 2;
        radius *= row + 1 == rows ? tr_drawn_share(view, row) : 1;
        if (!raster) {
            add_dot(d, place, radius, tr_mark_color(view, row));
            continue;
        }
        tr_vec3 centre = project(d, place);
        centre.z = dot_depth(d, centre.z, radius);
        if (tr_finite(centre))
            tr_raster_add_dot(raster, centre, radius, faded(d, tr_mark_color(view, row)));
    }
}

/* A line of one point has no length to stroke, so it is shown as a dot of the line's width. */
static void add_lone_points(const drawing *d)
{
    const tr_plot_view *view = &d->view;
    size_t count = view->samples->count;
    if (view->samples->form != TR_POINT_SAMPLES || count > MOST_DOT_QUADS)
        return;
    for (size_t row = 0; row < tr_drawn_rows(view); row++)
        if (tr_in_unit_box(tr_mark_place(view, row)) && !(row && tr_finite(tr_mark_place(view, row - 1))) &&
            !(row + 1 < count && tr_finite(tr_mark_place(view, row + 1))))
            add_dot(d, tr_mark_place(view, row), view->plot->width * d->pixels_per_unit, tr_mark_color(view, row));
}

static void paint_geometry(const drawing *d, tr_raster *raster)
{
    const tr_geometry *geometry = d->cached->geometry;
    const tr_affine *f = &d->frame;
    const tr_affine cofactors = {tr_cross(f->y, f->z), tr_cross(f->z, f->x), tr_cross(f->x, f->y)};
    tr_color plain = d->view.colors.plain;
    for (size_t first = 0; first < geometry->indices.count; first += 3) {
        tr_vec3 corners[3], colors[3];
        for (size_t i = 0; i < 3; i++) {
            const tr_vertex *vertex = &geometry->vertices.items[geometry->indices.items[first + i]];
            tr_vec3 normal = tr_affine_vector(&cofactors, tr_from_floats(vertex->normal));
            bool is_lit = d->view.map.dimensions == 3 && tr_normalize(&normal);
            corners[i] = project(d, tr_from_floats(vertex->position));
            colors[i] = d->view.colors.is_used
                            ? tr_scale((tr_vec3){vertex->color[0], vertex->color[1], vertex->color[2]}, 1 / 255.0)
                            : (tr_vec3){plain.r, plain.g, plain.b};
            colors[i] = tr_scale(colors[i], is_lit ? 1 - LAMP_SHARE * (1 - fabs(tr_dot(normal, TO_LAMP))) : 1);
        }
        tr_raster_add_triangle(raster, corners, colors);
    }
}

/* Each line is a row of dots, a pixel apart, which the surface's depths hide where they should. */
static void paint_grid(const drawing *d, tr_raster *raster)
{
    const tr_path *lines = &d->cached->path;
    double radius = GRID_WIDTH * d->view.plot->width * d->pixels_per_unit / 2, next = 0;
    tr_color color = grid_color(d);
    color.a = 1 - pow(1 - color.a, 1 / tr_max(2 * radius, 1));
    for (size_t i = 1; i < lines->points.count; i++) {
        tr_vec3 from = project(d, lines->points.items[i - 1]), to = project(d, lines->points.items[i]);
        double length = hypot(to.x - from.x, to.y - from.y);
        if (!(length > 0 && length < raster->box.width + raster->box.height))
            continue;
        int count = (int)ceil(length - next);
        for (int dot = 0; dot < count; dot++) {
            tr_vec3 centre = tr_mix(from, to, (next + dot) / length);
            centre.z -= DOT_BIAS * (radius + 1) / d->projection.focal;
            tr_raster_add_dot(raster, centre, radius, color);
        }
        next += count - length;
    }
}

static tr_pixel_box pixels_of_unit_box(const drawing *d, double margin)
{
    tr_vec3 corners[8];
    tr_box unit_box = {TR_ZERO, {1, 1, d->view.map.dimensions == 3}};
    for (int i = 0; i < 8; i++)
        corners[i] = tr_sub(tr_affine_point(&d->frame, tr_box_corner(unit_box, i)), d->eye);
    return tr_projected_box(&d->projection, corners, TR_COUNT(corners), margin);
}

static uint64_t settings_of_raster(const drawing *d, double widest)
{
    const tr_projection *p = &d->projection;
    const tr_vec3 vectors[] = {p->right, p->up, p->forward, d->eye};
    const tr_interval sizes = d->view.samples->ranges[TR_COLUMN_SIZE];
    const double numbers[] = {p->near,
                              p->far,
                              p->width,
                              p->height,
                              sizes.min,
                              sizes.max,
                              p->is_orthographic,
                              d->pixels_per_unit,
                              widest,
                              d->type == TR_DOT_MARKS ? d->opacity : 1};
    uint64_t digest = tr_hash_more(settings_of_marks(d), vectors, sizeof vectors);
    return tr_hash_more(tr_hash_more(digest, numbers, sizeof numbers), &d->frame, sizeof d->frame);
}

static void add_raster_quad(const drawing *d, double opacity)
{
    const tr_raster *raster = &d->cached->raster;
    tr_pixel_box box = raster->box;
    double pixel = 1 / d->projection.focal;
    tr_vec3 corner = {-d->projection.width / 2.0, -d->projection.height / 2.0, 0};
    tr_affine frame = {{pixel, 0, 0}, {0, pixel, 0}, TR_ZERO, tr_add_scaled(d->eye, corner, pixel)};
    tr_quad_run run = d->run;
    run.shading = TR_PICTURE_QUADS;
    run.texture = raster->color_texture;
    tr_overlay_begin_run(d->batch->on_screen, run);
    tr_overlay_add_rectangle(d->batch->on_screen, &frame,
                             (tr_rectangle){box.x, box.y, box.x + box.width, box.y + box.height},
                             (tr_color){1, 1, 1, opacity}, (tr_rectangle){0, 0, 1, 1}, 0, 0);
}

static void add_raster(const drawing *d)
{
    cached_plot *cached = d->cached;
    tr_samples *samples = d->view.samples;
    bool has_dots = d->type == TR_DOT_MARKS;
    double widest =
        has_dots ? tr_plot_dot_width(d->view.plot, samples, samples->ranges[TR_COLUMN_SIZE].max) : d->view.plot->width;
    tr_pixel_box box = pixels_of_unit_box(d, widest * d->pixels_per_unit / 2 + 2);
    if (tr_pixel_box_is_empty(box))
        return;
    size_t painted = cached->raster_source.samples ? cached->raster_source.samples->count : 0;
    change difference = update_source(&cached->raster_source, settings_of_raster(d, widest), samples);
    if (difference == APPENDED && has_dots && cached->raster.colors && d->view.drawn == 1) {
        add_dots(d, painted, &cached->raster);
    } else if (difference != UNCHANGED) {
        tr_raster_clear(&cached->raster, box);
        if (has_dots) {
            add_dots(d, 0, &cached->raster);
        } else {
            paint_geometry(d, &cached->raster);
            paint_grid(d, &cached->raster);
        }
    }
    cached->has_raster = true;
    cached->is_raster_in_world = !d->view.map.is_on_screen;
    cached->is_opaque = d->opacity == 1;
    tr_raster_upload(&cached->raster, cached->is_raster_in_world);
    /* The pixels are worth their memory only to a plot that is growing. */
    if (difference == CHANGED)
        tr_raster_drop_pixels(&cached->raster);
    if (!cached->is_raster_in_world) {
        add_raster_quad(d, has_dots ? 1 : d->opacity);
        return;
    }
    d->cache->raster_count++;
    d->cache->raster_digest += tr_hash_number(cached->raster_source.settings ^ samples->digest);
}

/* With `scale` pixels along each of the screen's. */
static void project_onto_screen(drawing *d, double scale)
{
    const tr_screen_layout *layout = d->batch->layout;
    double width = round(layout->size.width * layout->pixel_ratio);
    double height = round(layout->size.height * layout->pixel_ratio);
    scale = tr_min(scale, tr_gl_largest_texture() / tr_max(width, height));
    double pixels = layout->unit * layout->pixel_ratio * scale;
    d->projection = (tr_projection){{pixels, 0, 0},
                                    {0, pixels, 0},
                                    {0, 0, -1},
                                    pixels,
                                    .width = (int)(width * scale),
                                    .height = (int)(height * scale),
                                    .is_orthographic = true};
    d->eye = tr_screen_point(layout, layout->size.width / 2, layout->size.height / 2);
    d->pixels_per_unit = pixels;
}

static void add_filled_marks(drawing *d)
{
    if (!d->view.map.is_on_screen) {
        add_shape(d);
        tr_polyline grid = {
            .count = d->cached->path.points.count, .color = grid_color(d), .width = GRID_WIDTH * d->view.plot->width};
        add_polyline(d, 0, grid, false);
    } else if (d->type == TR_BAR_MARKS && d->view.map.dimensions == 2) {
        add_flat_screen_bars(d);
    } else {
        project_onto_screen(d, SUPERSAMPLING);
        add_raster(d);
    }
}

static cached_plot *entry_for(tr_plot_cache *cache, tr_node node)
{
    uint64_t hash = tr_hash_number(node);
    cached_plot *cached = tr_table_find(&cache->table, hash);
    if (!cached) {
        cached = TR_NEW(cached_plot);
        tr_table_add(&cache->table, &cached->link, hash);
        TR_PUSH(cache->all, cached);
    }
    return cached;
}

/* False if nothing of it would show. */
static bool place_plot(drawing *d, tr_node axes)
{
    const tr_world *world = d->batch->world;
    tr_affine of_axes, of_marks = tr_marks_frame(&d->view), own = tr_affine_from_pose(tr_node_pose(world, d->node));
    d->opacity = tr_plot_color(world, d->node).a * tr_sign_fade(world, axes);
    if (d->opacity <= 0 || d->view.drawn <= 0 || !tr_axes_drawing_frame(world, d->batch->layout, axes, &of_axes))
        return false;
    own = tr_affine_mul(&of_axes, &own);
    d->frame = tr_affine_mul(&own, &of_marks);
    if (d->view.map.is_on_screen) {
        d->run =
            (tr_quad_run){.depth = -tr_node_pose(world, axes)->position.z, .rank = tr_node_sign(world, axes)->serial};
        project_onto_screen(d, 1);
    } else {
        const tr_line_pass *pass = &d->cache->pass;
        d->projection = tr_projection_of(pass->view, pass->width, pass->height);
        d->eye = pass->view->eye;
        d->pixels_per_unit = pass->width_share * pass->height / TR_SCREEN_HEIGHT;
    }
    return tr_length(tr_stretch_of(&d->frame)) + tr_distance(d->frame.origin, d->eye) < TR_DRAWABLE;
}

static void add_plot(const tr_quad_batch *batch, tr_node axes, tr_node node)
{
    drawing d = {batch, batch->plots, .node = node};
    if (!tr_view_shows(batch->view, batch->world, node) || !tr_plot_view_of(batch->world, node, &d.view) ||
        !place_plot(&d, axes))
        return;
    d.type = tr_mark_type_of(&d.view);
    d.cached = entry_for(d.cache, node);
    d.cached->is_in_use = true;
    update_marks(&d);
    if (d.type == TR_PATH_MARKS) {
        add_path(&d);
        add_lone_points(&d);
    } else if (d.type == TR_ARROW_MARKS) {
        add_arrows(&d);
    } else if (d.type != TR_DOT_MARKS) {
        add_filled_marks(&d);
    } else if (d.view.samples->count > MOST_DOT_QUADS) {
        add_raster(&d);
    } else {
        add_dots(&d, 0, NULL);
    }
}

static void free_raster(cached_plot *cached)
{
    tr_raster_free(&cached->raster);
    tr_samples_release(cached->raster_source.samples);
    cached->raster_source.samples = NULL;
}

/* Lets go of what this drawing did not use. */
static void sweep(tr_plot_cache *cache)
{
    size_t kept = 0;
    TR_EACH (each, cache->all) {
        cached_plot *cached = *each;
        if (!cached->has_raster && cached->raster_source.samples)
            free_raster(cached);
        if (cached->is_in_use) {
            cache->all.items[kept++] = cached;
            continue;
        }
        tr_table_remove(&cache->table, &cached->link);
        tr_samples_release(cached->marks_source.samples);
        tr_path_free(&cached->path);
        free(cached->bars.items);
        tr_geometry_release(cached->geometry);
        free(cached);
    }
    cache->all.count = kept;
}

static void begin(tr_plot_cache *cache)
{
    cache->shapes.count = cache->raster_count = 0;
    cache->raster_digest = 0;
    TR_EACH (cached, cache->all)
        (*cached)->is_in_use = (*cached)->has_raster = false;
}

void tr_batch_plots(const tr_quad_batch *batch)
{
    begin(batch->plots);
    /* By way of their axes, so that a later plot goes over an earlier one. */
    TR_EACH (axes, *tr_world_axes(batch->world))
        TR_EACH_CHILD (part, batch->world, *axes)
            add_plot(batch, *axes, part);
    sweep(batch->plots);
}

size_t tr_plots_draw(const tr_plot_cache *cache, tr_programs *programs, unsigned atmosphere)
{
    tr_projection projection = tr_projection_of(cache->pass.view, cache->pass.width, cache->pass.height);
    TR_EACH (cached, cache->all)
        if ((*cached)->has_raster && (*cached)->is_raster_in_world)
            tr_raster_draw(&(*cached)->raster, programs, &projection, atmosphere, (*cached)->is_opaque);
    return cache->raster_count;
}

void tr_plot_cache_free(tr_plot_cache *cache)
{
    begin(cache);
    sweep(cache);
    free(cache->all.items);
    free(cache->points.items);
    free(cache->colors.items);
    free(cache->shapes.items);
    tr_table_free(&cache->table);
}
