/* Flattens, strokes and clips each symbol's contours, and has stb_truetype's rasteriser fill them. */
#include "render/plots/formula_raster.h"

#include "render/overlay/text_textures.h"

#include <string.h>

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
/* Its assertions are about rounding, and a nearly level edge can fail one harmlessly. */
#define STBTT_assert(condition) ((void)0)
#include <stb_truetype.h>

/* How far a chord may stray from its curve, in pixels. */
static const double FLATNESS = 0.08;
enum { MOST_CHORDS = 256 };

/* While a formula is written on, each symbol takes this share of the time, or less if there are many. */
static const double WRITING_SHARE = 0.45, SYMBOLS_AT_ONCE = 6;

/* The pen that traces a symbol before it is filled, in ems. */
static const double PEN_RADIUS = 0.009;

/* Of the edge round the symbols, in ems. It is thinner than a text's, as their hairlines are. */
static const double EDGE_WIDTH = 0.032;

typedef struct {
    double at[2];
} point;

typedef TR_ARRAY(point) polygon;

typedef struct {
    const tr_canvas *canvas;
    /* Contours are flattened and stroked in a square frame, so that a pen stays round, and then mapped to the canvas.
     */
    double em; /* in that frame, whose units are no larger than pixels */
    tr_affine to_canvas;
    polygon contour, stroke, clipped[2];
    TR_ARRAY(stbtt_vertex) vertices;
    TR_ARRAY(uint8_t) coverage;
    int low[2], size[2]; /* the part of the canvas that the symbol in hand may touch */
    double precision;    /* the rasteriser's units to a pixel */
} rasterizer;

/* How far the symbol is written, from 0 to 1. */
static double written(const tr_formula_look *look, size_t index)
{
    double count = (double)look->morph->track_count;
    double share = count > 1 ? tr_min(WRITING_SHARE, SYMBOLS_AT_ONCE / count) : 1;
    double start = count > 1 ? (1 - share) * (double)index / (count - 1) : 0;
    return look->drawn == 1 ? 1 : tr_clamp((look->drawn - start) / share, 0, 1);
}

static double reach_of(const tr_formula_look *look)
{
    return look->outline > 0 ? EDGE_WIDTH : PEN_RADIUS;
}

static tr_box bounds_of(const tr_formula_look *look, const tr_posed_symbol *symbol)
{
    tr_box box = tr_posed_symbol_bounds(symbol);
    tr_vec3 reach = {reach_of(look), reach_of(look), 0};
    return (tr_box){tr_sub(box.min, reach), tr_add(box.max, reach)};
}

tr_box tr_formula_ink_bounds(const tr_formula_look *look)
{
    tr_box box = TR_EMPTY_BOX;
    for (size_t i = 0; i < look->morph->track_count && written(look, i) > 0; i++) {
        tr_posed_symbol symbol = tr_formula_morph_pose(look->morph, i, look->blend);
        if (symbol.opacity > 0)
            box = tr_box_join(box, bounds_of(look, &symbol));
    }
    return box;
}

static point between(point a, point b, double share)
{
    return (point){{a.at[0] + (b.at[0] - a.at[0]) * share, a.at[1] + (b.at[1] - a.at[1]) * share}};
}

static double distance(point a, point b)
{
    return hypot(b.at[0] - a.at[0], b.at[1] - a.at[1]);
}

/* Leaves out a point that repeats the last, since a stroke needs every piece to have a direction. */
static void extend(polygon *line, point next)
{
    if (!line->count || distance(line->items[line->count - 1], next) > 1e-6)
        TR_PUSH(*line, next);
}

static point placed(const tr_affine *frame, tr_outline_point own)
{
    tr_vec3 place = tr_affine_point(frame, (tr_vec3){own.x, own.y, 0});
    return (point){{place.x, place.y}};
}

/* Into `contour`, which ends at its first point. Wang's formula gives the count of chords. */
static void flatten(rasterizer *r, const tr_affine *frame, const tr_outline_point *points, size_t count)
{
    r->contour.count = 0;
    extend(&r->contour, placed(frame, points[0]));
    for (size_t i = 0; i + 1 < count; i += 2) {
        point from = placed(frame, points[i]), control = placed(frame, points[i + 1]);
        point to = placed(frame, points[(i + 2) % count]);
        double bulge = distance(between(from, to, 0.5), control) / 2;
        int chords = (int)tr_clamp(ceil(sqrt(bulge / FLATNESS)), 1, MOST_CHORDS);
        for (int k = 1; k <= chords; k++) {
            double share = (double)k / chords;
            extend(&r->contour, between(between(from, control, share), between(control, to, share), share));
        }
    }
}

/* Keeps that share of its length. */
static void shorten(polygon *line, double share)
{
    double left = 0;
    for (size_t i = 1; i < line->count; i++)
        left += share * distance(line->items[i - 1], line->items[i]);
    for (size_t i = 1; i < line->count; i++) {
        double length = distance(line->items[i - 1], line->items[i]);
        if (length >= left) {
            line->count = i;
            extend(line, between(line->items[i - 1], line->items[i], left / length));
            return;
        }
        left -= length;
    }
}

static double heading(point from, point to)
{
    return atan2(to.at[1] - from.at[1], to.at[0] - from.at[0]);
}

/* Into `stroke`: along one side of `contour` and back along the other, with round joins and caps. An inner join goes
 * through its pivot, so that the winding number is nowhere of the other sign. */
static void stroke_contour(rasterizer *r, double radius)
{
    r->stroke.count = 0;
    const point *line = r->contour.items;
    size_t last = r->contour.count - 1;
    double widest_step = sqrt(8 * FLATNESS / radius), before = last ? heading(line[1], line[0]) : 0;
    for (size_t step = 0; step < 2 * last; step++) {
        point pivot = line[step <= last ? step : 2 * last - step];
        double after = heading(pivot, line[step < last ? step + 1 : 2 * last - step - 1]);
        double turn = step == 0 || step == last ? TR_PI : remainder(after - before, 2 * TR_PI);
        int arcs = (int)tr_clamp(ceil(turn / widest_step), 1, MOST_CHORDS);
        for (int k = 0; k <= arcs; k++) {
            double angle = before + turn * k / arcs;
            if (k && turn < 0)
                TR_PUSH(r->stroke, pivot);
            TR_PUSH(r->stroke, (point){{pivot.at[0] + radius * sin(angle), pivot.at[1] - radius * cos(angle)}});
        }
        before = after;
    }
}

/* One step of Sutherland-Hodgman clipping: keeps what is on one side, 1 or -1, of `limit`. */
static void clip(const polygon *in, polygon *out, int axis, double limit, double side)
{
    out->count = 0;
    for (size_t i = 0; i < in->count; i++) {
        point a = in->items[i ? i - 1 : in->count - 1], b = in->items[i];
        double a_inside = (a.at[axis] - limit) * side, b_inside = (b.at[axis] - limit) * side;
        if ((a_inside < 0) != (b_inside < 0))
            TR_PUSH(*out, between(a, b, a_inside / (a_inside - b_inside)));
        if (b_inside >= 0)
            TR_PUSH(*out, b);
    }
}

static void add_polygon(rasterizer *r, polygon *whole)
{
    TR_EACH (each, *whole) {
        tr_vec3 pixel = tr_affine_point(&r->to_canvas, (tr_vec3){each->at[0], each->at[1], 0});
        *each = (point){{pixel.x, pixel.y}};
    }
    for (int axis = 0; axis < 2; axis++) {
        clip(axis ? &r->clipped[1] : whole, &r->clipped[0], axis, r->low[axis], 1);
        clip(&r->clipped[0], &r->clipped[1], axis, r->low[axis] + r->size[axis], -1);
    }
    for (size_t i = 0; i < r->clipped[1].count; i++) {
        short at[2];
        for (int axis = 0; axis < 2; axis++)
            at[axis] =
                (short)(tr_clamp(r->clipped[1].items[i].at[axis] - r->low[axis], 0, r->size[axis]) * r->precision +
                        0.5);
        TR_PUSH(r->vertices, (stbtt_vertex){at[0], at[1], .type = i ? STBTT_vline : STBTT_vmove});
    }
}

/* Lays the colour over the canvas wherever the polygons that were added cover it. */
static void paint(rasterizer *r, tr_color color)
{
    /* With a spare pixel all round, since the rasteriser is slow for an edge that touches a side. */
    int width = r->size[0] + 2, height = r->size[1] + 2;
    size_t count = r->vertices.count;
    r->vertices.count = 0;
    if (!count)
        return;
    TR_RESERVE(r->coverage, (size_t)width * (size_t)height);
    memset(r->coverage.items, 0, (size_t)width * (size_t)height);
    float scale = (float)(1 / r->precision);
    stbtt_Rasterize(&(stbtt__bitmap){width, height, width, r->coverage.items}, (float)FLATNESS, r->vertices.items,
                    (int)count, scale, scale, 1, 1, 0, 0, 0, NULL);
    uint8_t ink[4];
    tr_color_to_bytes(color, ink);
    unsigned opacity = ink[3];
    ink[3] = 255;
    for (ptrdiff_t y = 0; y < r->size[1]; y++) {
        const uint8_t *covered = r->coverage.items + (y + 1) * width + 1;
        uint8_t *pixel = r->canvas->pixels + ((r->low[1] + y) * r->canvas->width + r->low[0]) * 4;
        for (int x = 0; x < r->size[0]; x++, pixel += 4) {
            unsigned alpha = (covered[x] * opacity + 127) / 255;
            for (int k = 0; alpha && k < 4; k++)
                pixel[k] = (uint8_t)((ink[k] * alpha + pixel[k] * (255 - alpha) + 127) / 255);
        }
    }
}

/* False if the box, which is in pixels, is off the canvas. */
static bool set_window(rasterizer *r, tr_box box)
{
    const double low[] = {box.min.x, box.min.y}, high[] = {box.max.x, box.max.y};
    const int side[] = {r->canvas->width, r->canvas->height};
    for (int axis = 0; axis < 2; axis++) {
        if (!(high[axis] > 0 && low[axis] < side[axis]))
            return false;
        r->low[axis] = (int)tr_max(floor(low[axis]) - 1, 0);
        r->size[axis] = (int)tr_min(ceil(high[axis]) + 1, side[axis]) - r->low[axis];
    }
    r->precision = exp2(floor(log2(INT16_MAX / tr_max(r->size[0], r->size[1]))));
    return true;
}

/* With a radius in pixels, strokes that share of each contour; with 0, fills them. */
static void draw_glyph(rasterizer *r, const tr_outline_glyph *glyph, const tr_affine *frame, double radius,
                       double share, tr_color color)
{
    if (color.a <= 0)
        return;
    uint32_t first = 0;
    TR_EACH (end, glyph->contour_ends) {
        flatten(r, frame, glyph->points.items + first, *end - first);
        first = *end;
        if (share < 1)
            shorten(&r->contour, share);
        if (radius > 0)
            stroke_contour(r, radius);
        add_polygon(r, radius > 0 ? &r->stroke : &r->contour);
    }
    paint(r, color);
}

static tr_color ink_of(const tr_formula_look *look, const tr_posed_symbol *symbol, double opacity)
{
    const tr_color *own = &symbol->color;
    tr_vec3 ink =
        tr_mix((tr_vec3){look->color.r, look->color.g, look->color.b}, (tr_vec3){own->r, own->g, own->b}, own->a);
    return (tr_color){ink.x, ink.y, ink.z, symbol->opacity * opacity};
}

static tr_color edge_of(const tr_formula_look *look, tr_color ink)
{
    bool stands_out = look->is_on_light && 0.3 * ink.r + 0.59 * ink.g + 0.11 * ink.b < 0.7;
    return tr_text_outline_color(stands_out ? (tr_color){0} : ink, look->outline);
}

/* A symbol is written as Manim's are: its border is traced, and then gives way to its filling. */
static void draw_symbol(rasterizer *r, const tr_formula_look *look, const tr_affine *to_canvas, size_t index,
                        bool is_edge)
{
    tr_posed_symbol symbol = tr_formula_morph_pose(look->morph, index, look->blend);
    if (symbol.opacity <= 0 || !set_window(r, tr_box_transformed(bounds_of(look, &symbol), to_canvas)))
        return;
    tr_affine frame = {{symbol.scale_x * r->em, 0, 0},
                       {0, symbol.scale_y * r->em, 0},
                       TR_ZERO,
                       {symbol.x * r->em, symbol.y * r->em, 0}};
    double done = written(look, index), traced = tr_min(done / 0.6, 1), filled = tr_smooth_clamped(2 * done - 1);
    if (is_edge) {
        tr_color edge = edge_of(look, ink_of(look, &symbol, 1));
        edge.a *= symbol.opacity * symbol.opacity * done;
        draw_glyph(r, symbol.glyph, &frame, EDGE_WIDTH * r->em * (0.5 + filled / 2), traced, edge);
        return;
    }
    draw_glyph(r, symbol.glyph, &frame, 0, 1, ink_of(look, &symbol, filled));
    draw_glyph(r, symbol.glyph, &frame, PEN_RADIUS * r->em, traced, ink_of(look, &symbol, 1 - pow(filled, 4)));
}

void tr_formula_rasterize(const tr_formula_look *look, const tr_affine *to_canvas, const tr_canvas *canvas)
{
    TR_REQUIRE(canvas->width <= TR_MAX_FORMULA_CANVAS && canvas->height <= TR_MAX_FORMULA_CANVAS);
    double em = tr_max(tr_length(to_canvas->x), tr_length(to_canvas->y));
    if (!(em > 0))
        return;
    rasterizer r = {
        canvas, em, {tr_scale(to_canvas->x, 1 / em), tr_scale(to_canvas->y, 1 / em), TR_ZERO, to_canvas->origin}};
    /* All the edges first, so that none covers a neighbour. */
    for (int pass = look->outline > 0 ? 0 : 1; pass < 2; pass++)
        for (size_t i = 0; i < look->morph->track_count && written(look, i) > 0; i++)
            draw_symbol(&r, look, to_canvas, i, pass == 0);
    free(r.contour.items);
    free(r.stroke.items);
    free(r.clipped[0].items);
    free(r.clipped[1].items);
    free(r.vertices.items);
    free(r.coverage.items);
}
