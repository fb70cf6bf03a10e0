/* On the screen, a formula is filled at the very pixels that show it. In the world it is cut into tiles, by a k-d
 * tree, until each that is in view fits a small texture at the sharpness that it needs. */
#include "render/plots/formula_quads.h"

#include "scene/components/line.h"
#include "scene/components/sign.h"
#include "scene/plots/formula.h"

/* A formula that slides over the screen is filled at this many places across a pixel, and no others. */
static const double SUBPIXELS = 4;

/* In texels. A tile has an apron of its neighbours' ink, so that filtering shows no seam. */
static const double TILE_SIDE = 1024, APRON = 4;

/* In texels to the em. Below this, it comes from mipmaps. */
static const double LEAST_DENSITY = 8;

enum { MOST_SPLITS = 200 };

tr_formula_look tr_formula_look_of(const tr_world *world, tr_node formula, tr_color color)
{
    const tr_formula *shown = tr_node_formula(world, formula);
    const tr_sign *sign = tr_node_sign(world, formula);
    return (tr_formula_look){&shown->morph,
                             shown->blend,
                             tr_node_drawn(world, formula),
                             color,
                             sign->outline * (1 - sign->backdrop.a),
                             tr_formula_is_on_light(world, formula)};
}

typedef struct {
    const tr_formula_look *look;
    tr_affine to_canvas;
} filling;

static void fill(const void *context, const tr_canvas *canvas)
{
    const filling *f = context;
    tr_formula_rasterize(f->look, &f->to_canvas, canvas);
}

static uint64_t digest_of(const filling *f)
{
    const tr_formula_look *look = f->look;
    const double numbers[] = {look->blend,   look->drawn,   look->color.r,    look->color.g,
                              look->color.b, look->outline, look->is_on_light};
    return tr_hash_more(tr_hash_more(look->morph->digest, numbers, sizeof numbers), &f->to_canvas, sizeof f->to_canvas);
}

static tr_affine in_ems(const tr_affine *frame)
{
    return (tr_affine){tr_scale(frame->x, TR_FORMULA_EM), tr_scale(frame->y, TR_FORMULA_EM), TR_ZERO, frame->origin};
}

tr_formula_texture tr_formula_exact_texture(tr_text_cache *text_cache, const tr_formula_look *look,
                                            const tr_affine *to_pixels, tr_area window)
{
    filling f = {look, in_ems(to_pixels)};
    tr_vec3 *origin = &f.to_canvas.origin;
    *origin = (tr_vec3){round(origin->x * SUBPIXELS) / SUBPIXELS, round(origin->y * SUBPIXELS) / SUBPIXELS, 0};
    tr_box ink = tr_formula_ink_bounds(look);
    if (tr_box_is_empty(ink))
        return (tr_formula_texture){0};
    ink = tr_box_transformed(ink, &f.to_canvas);
    tr_area inked = tr_area_grown((tr_area){ink.min.x, ink.min.y, ink.max.x - ink.min.x, ink.max.y - ink.min.y}, 1);
    tr_area area = tr_area_rounded_out(tr_area_common(inked, window));
    if (!tr_finite(tr_sub(ink.max, ink.min)) || !(tr_area_common(inked, window).width > 0))
        return (tr_formula_texture){0};
    /* Past what a texture may hold, it is stretched. */
    double share = tr_min(tr_text_cache_fitting_scale(text_cache, (tr_extent){area.width, area.height}),
                          TR_MAX_FORMULA_CANVAS / tr_max(area.width, area.height));
    int width = (int)tr_max(area.width * tr_min(share, 1), 1), height = (int)tr_max(area.height * tr_min(share, 1), 1);
    *origin = tr_sub(*origin, (tr_vec3){area.x, area.y, 0});
    f.to_canvas = tr_affine_mul(&(tr_affine){{width / area.width, 0, 0}, {0, height / area.height, 0}}, &f.to_canvas);
    tr_drawn_texture drawn = {digest_of(&f), width, height, false, fill, &f};
    return (tr_formula_texture){tr_text_cache_drawn_texture(text_cache, &drawn), area, drawn.digest};
}

typedef struct {
    const tr_quad_batch *batch;
    tr_overlay *overlay;
    tr_quad_run run;
    const tr_formula_look *look;
    tr_color tint;
    tr_affine frame; /* in the formula's ems */
    int splits;
} placed_formula;

static void add_quad(placed_formula *p, GLuint texture, const tr_affine *frame, tr_rectangle edges, tr_rectangle uvs)
{
    p->run.texture = texture;
    tr_overlay_begin_run(p->overlay, p->run);
    tr_overlay_add_rectangle(p->overlay, frame, edges, p->tint, uvs, 0, 0);
}

static void add_to_screen(placed_formula *p, const tr_affine *frame)
{
    const tr_screen_layout *layout = p->batch->layout;
    double pixels = layout->unit * layout->pixel_ratio;
    tr_vec3 corner = tr_screen_point(layout, 0, 0);
    tr_affine from_pixels = {{1 / pixels, 0, 0}, {0, -1 / pixels, 0}, TR_ZERO, corner};
    tr_affine to_pixels = {{pixels, 0, 0}, {0, -pixels, 0}, TR_ZERO, {-corner.x * pixels, corner.y * pixels, 0}};
    to_pixels = tr_affine_mul(&to_pixels, frame);
    tr_area window = {0, 0, layout->size.width * layout->pixel_ratio, layout->size.height * layout->pixel_ratio};
    tr_formula_texture exact = tr_formula_exact_texture(p->batch->text_cache, p->look, &to_pixels, window);
    tr_area a = exact.area;
    if (exact.texture)
        add_quad(p, exact.texture, &from_pixels, (tr_rectangle){a.x, a.y + a.height, a.x + a.width, a.y},
                 (tr_rectangle){0, 1, 1, 0});
}

/* How many pixels a step covers at that point, which is relative to the eye. */
static double pixels_along(const tr_quad_batch *batch, tr_vec3 point, tr_vec3 step)
{
    const tr_view *view = batch->view;
    double depth = tr_dot(point, view->axes.forward), pixels = tr_pixels_per_metre(batch, depth);
    if (depth <= view->near)
        return pixels * tr_length(step);
    tr_vec3 sight = view->height > 0 ? view->axes.forward : tr_scale(point, 1 / depth);
    return pixels *
           tr_min(tr_length(tr_add_scaled(step, sight, -tr_dot(step, view->axes.forward))), 2 * tr_length(step));
}

/* In steps, so that a formula that grows is seldom filled again. Small ones get spare texels, which keep them sharp
 * wherever they fall between pixels. */
static double density_for(double pixels)
{
    return exp2(ceil(2 * log2(tr_max(tr_min(pixels * 1.5, pixels + 32), LEAST_DENSITY))) / 2);
}

static void add_tile(placed_formula *p, tr_box tile, tr_vec3 density, bool mipmapped)
{
    tr_vec3 size = tr_sub(tile.max, tile.min), wanted = tr_mul(size, density);
    double share = tr_min(tr_text_cache_fitting_scale(p->batch->text_cache, (tr_extent){wanted.x + 1, wanted.y + 1}),
                          TILE_SIDE / tr_largest(wanted));
    share = tr_min(exp2(floor(2 * log2(share)) / 2), 1);
    tr_vec3 texels = {ceil(wanted.x * share), ceil(wanted.y * share), 0};
    double across = texels.x / size.x, down = texels.y / size.y;
    filling f = {p->look,
                 {{across, 0, 0}, {0, -down, 0}, TR_ZERO, {APRON - tile.min.x * across, APRON + tile.max.y * down, 0}}};
    double width = texels.x + 2 * APRON, height = texels.y + 2 * APRON;
    tr_drawn_texture drawn = {digest_of(&f), (int)width, (int)height, mipmapped, fill, &f};
    add_quad(p, tr_text_cache_drawn_texture(p->batch->text_cache, &drawn), &p->frame,
             (tr_rectangle){tile.min.x, tile.min.y, tile.max.x, tile.max.y},
             (tr_rectangle){APRON / width, 1 - APRON / height, 1 - APRON / width, APRON / height});
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_SPLITS
static void add_tiles(placed_formula *p, tr_box tile)
{
    tr_box around = tr_box_transformed(tile, &p->frame);
    if (!tr_region_touches(p->batch->frustum, tr_mix(around.min, around.max, 0.5), tr_box_half(around)))
        return;
    tr_box pixels = TR_EMPTY_BOX;
    for (int i = 0; i < 4; i++) {
        tr_vec3 corner =
            tr_affine_point(&p->frame, (tr_vec3){i & 1 ? tile.max.x : tile.min.x, i & 2 ? tile.max.y : tile.min.y, 0});
        tr_vec3 em = {pixels_along(p->batch, corner, p->frame.x), pixels_along(p->batch, corner, p->frame.y), 0};
        pixels = tr_box_join(pixels, (tr_box){em, em});
    }
    /* Each way by itself, which does for a slanted formula what anisotropic filtering would. */
    tr_vec3 density = {density_for(pixels.max.x), density_for(pixels.max.y), 0};
    tr_vec3 texels = tr_mul(tr_sub(tile.max, tile.min), density);
    if (!tr_finite(texels) || !(texels.x > 0 && texels.y > 0))
        return;
    if (tr_largest(texels) <= TILE_SIDE || p->splits == MOST_SPLITS) {
        add_tile(p, tile, density, density.x > 2.2 * pixels.min.x || density.y > 2.2 * pixels.min.y);
        return;
    }
    p->splits++;
    tr_box first = tile, second = tile;
    if (texels.x > texels.y)
        first.max.x = second.min.x = (tile.min.x + tile.max.x) / 2;
    else
        first.max.y = second.min.y = (tile.min.y + tile.max.y) / 2;
    add_tiles(p, first);
    add_tiles(p, second);
}

void tr_add_formula_quads(const tr_quad_batch *batch, tr_overlay *overlay, tr_quad_run run, const tr_affine *frame,
                          const tr_formula_look *look, double opacity)
{
    run.shading = TR_PICTURE_QUADS;
    placed_formula p = {batch, overlay, run, look, {1, 1, 1, opacity}, in_ems(frame)};
    if (overlay == batch->on_screen) {
        add_to_screen(&p, frame);
        return;
    }
    tr_box ink = tr_formula_ink_bounds(look);
    /* With a clear border, so that the quad's own edge cuts no ink. */
    tr_vec3 border = {0.125, 0.125, 0};
    if (!tr_box_is_empty(ink))
        add_tiles(&p, (tr_box){tr_sub(ink.min, border), tr_add(ink.max, border)});
}
