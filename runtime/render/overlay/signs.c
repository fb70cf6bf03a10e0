/* Texts, formulas and pictures, in the world and on the screen. */
#include "render/overlay/quad_batch.h"

#include "render/overlay/text_wipe.h"
#include "render/plots/formula_quads.h"
#include "render/screen/arranging.h"
#include "scene/components/line.h"
#include "scene/plots/formula.h"

/* The radius of a backdrop's corners, in ems. */
static const double CORNER = 0.3;

/* A text's box is a guess, so it is culled as if it were this much larger. */
static const double GUESS_ALLOWANCE = 3;

/* A sign on its way into an overlay. Its lengths are in multiples of its size. */
typedef struct {
    tr_node node;
    const tr_sign *sign;
    bool is_text;              /* or a formula */
    const tr_formula *formula; /* or NULL */
    double drawn;
    tr_color color;
    double opacity; /* without its colour's alpha */
    tr_styled_text styled;
    tr_extent extent, padding;

    tr_overlay *overlay;
    tr_quad_run run;
    tr_affine frame; /* from its middle */
    double pixels;   /* to one of its lengths */
    bool slanted;
} sheet;

/* False if there is nothing to show. `wrap` is in ems. */
static bool measure(const tr_quad_batch *batch, sheet *s, double wrap)
{
    const tr_sign *sign = s->sign;
    if (!s->is_text) {
        s->extent = (tr_extent){tr_sign_extent(batch->world, s->node).width / sign->size, 1};
        return true;
    }
    s->padding = tr_sign_padding(sign);
    if (s->formula) {
        s->extent = tr_formula_extent(s->formula);
        return s->extent.width > 0;
    }
    double outline = sign->outline * (1 - sign->backdrop.a);
    s->styled = (tr_styled_text){sign->text, sign->font, wrap, tr_sign_align(sign), s->color, outline};
    s->extent = tr_text_cache_measure(batch->text_cache, &s->styled);
    return s->extent.width > 0;
}

static tr_vec3 half_size(const sheet *s)
{
    return (tr_vec3){s->extent.width / 2 + s->padding.width, s->extent.height / 2 + s->padding.height, 0};
}

/* In the plane of `right` and `up`, turned there by the object's roll. */
static tr_affine facing_frame(const tr_world *world, const sheet *s, tr_vec3 right, tr_vec3 up, tr_vec3 scale)
{
    double roll = tr_radians(tr_node_angles(world, s->node).roll), size = s->sign->size;
    return (tr_affine){.x = tr_scale(tr_add_scaled(tr_scale(right, cos(roll)), up, sin(roll)), scale.x * size),
                       .y = tr_scale(tr_add_scaled(tr_scale(up, cos(roll)), right, -sin(roll)), scale.y * size)};
}

static bool place_on_screen(const tr_quad_batch *batch, sheet *s, const tr_screen_item *item)
{
    if (!measure(batch, s, item->wrap))
        return false;
    const tr_screen_layout *layout = batch->layout;
    const tr_pose *pose = tr_node_pose(batch->world, s->node);
    tr_vec3 scale = tr_scale(tr_abs(pose->scale), s->sign->size);
    s->frame = facing_frame(batch->world, s, TR_AXIS_X, TR_AXIS_Y, tr_scale(pose->scale, item->unit / layout->unit));
    s->frame.origin = tr_middle_of(layout, item->area);
    s->overlay = batch->on_screen;
    s->run = (tr_quad_run){.depth = -pose->position.z};
    s->pixels = tr_max(scale.x, scale.y) * item->unit * layout->pixel_ratio;
    s->slanted = tr_max(scale.x, scale.y) > 1.5 * tr_min(scale.x, scale.y);
    return true;
}

static bool place_in_world(const tr_quad_batch *batch, sheet *s)
{
    const tr_axes *eye = &batch->view->axes;
    tr_oriented_box own = tr_drawable_box(batch->world, s->node);
    tr_vec3 middle = tr_sub(own.frame.origin, batch->view->eye);
    tr_vec3 scale = {tr_length(own.frame.x), tr_length(own.frame.y), 0};
    double size = s->sign->size, reach = GUESS_ALLOWANCE * tr_largest(scale) * (tr_length(own.box.max) + size);
    if (!(tr_length(middle) + reach < TR_DRAWABLE) ||
        !tr_region_touches(batch->frustum, middle, tr_scale(TR_ONES, reach)) ||
        !measure(batch, s, tr_sign_wrap(s->sign)))
        return false;
    s->slanted = !s->sign->billboard;
    s->frame = s->slanted ? (tr_affine){.x = tr_scale(own.frame.x, size), .y = tr_scale(own.frame.y, size)}
                          : facing_frame(batch->world, s, tr_scale(eye->side, -1), eye->up, scale);
    s->frame.origin = middle;
    s->overlay = batch->in_world;
    s->run = tr_quad_run_at(batch, 0, middle, 0);

    tr_box box = tr_box_transformed(tr_box_around(TR_ZERO, half_size(s)), &s->frame);
    double depth = s->slanted ? tr_distance_to_box(middle, tr_box_half(box)) : s->run.depth;
    s->pixels = tr_largest(scale) * size * tr_pixels_per_metre(batch, depth);
    return tr_region_touches(batch->frustum, middle,
                             tr_add_scaled(tr_box_half(box), TR_ONES, tr_largest(scale) * size));
}

static void add_backdrop(sheet *s)
{
    tr_vec3 half = half_size(s), radii = tr_scale(half, 1 / CORNER);
    tr_color color = s->sign->backdrop;
    color.a *= s->opacity * tr_backdrop_share(s->drawn);
    s->run.shading = TR_ROUNDED_RECTANGLE_QUADS;
    tr_overlay_begin_run(s->overlay, s->run);
    tr_overlay_add_rectangle(s->overlay, &s->frame, tr_rectangle_about_origin(half.x, half.y), color,
                             tr_rectangle_about_origin(radii.x, radii.y), radii.x - 1, radii.y - 1);
}

static void add_text(const tr_quad_batch *batch, sheet *s)
{
    if (s->sign->backdrop.a > 0)
        add_backdrop(s);
    double opacity = s->color.a * s->opacity;
    if (s->formula) {
        tr_formula_look look = tr_formula_look_of(batch->world, s->node, s->color);
        tr_add_formula_quads(batch, s->overlay, s->run, &s->frame, &look, opacity);
        return;
    }
    tr_text_texture text_texture = tr_text_cache_texture(batch->text_cache, &s->styled, s->pixels, s->slanted);
    if (s->drawn == 1)
        tr_add_text_quad(s->overlay, s->run, &s->frame, s->extent, text_texture, opacity);
    else
        tr_add_wiped_text_quads(s->overlay, s->run, &s->frame, s->extent, text_texture, opacity,
                                tr_text_wipe_at(batch->text_cache, &s->styled, s->drawn));
}

static void add_picture(const tr_quad_batch *batch, sheet *s)
{
    tr_image *image = tr_node_material(batch->world, s->node)->values.texture;
    s->run.shading = image ? TR_PICTURE_QUADS : TR_PLAIN_QUADS;
    s->run.texture = image ? tr_picture_texture(batch->textures, image) : 0;
    s->color.a *= s->opacity;
    tr_overlay_begin_run(s->overlay, s->run);
    /* An upright one has no steps to smooth, and with hard edges it meets its neighbour without a seam. */
    bool is_turned = tr_min(fabs(s->frame.x.x), fabs(s->frame.x.y)) > 1e-9 * tr_length(s->frame.x);
    if (is_turned && s->overlay == batch->on_screen)
        tr_overlay_add_feathered_picture(s->overlay, &s->frame, s->extent.width / 2, 0.5, s->color,
                                         1 / (batch->layout->unit * batch->layout->pixel_ratio));
    else
        tr_overlay_add_rectangle(s->overlay, &s->frame, tr_rectangle_about_origin(s->extent.width / 2, 0.5), s->color,
                                 (tr_rectangle){0, 1, 1, 0}, 0, 0);
}

/* `item` is NULL for a sign in the world. */
static void add_sign(const tr_quad_batch *batch, tr_node node, const tr_screen_item *item)
{
    const tr_world *world = batch->world;
    if (tr_node_kind(world, node) == TR_AXES)
        return;
    sheet s = {node, tr_node_sign(world, node), tr_node_kind(world, node) & TR_ANY_TEXT, tr_node_formula(world, node),
               tr_node_drawn(world, node)};
    tr_node_get_material_field(world, node, TR_DIFFUSE, &s.color);
    s.opacity = tr_sign_opacity(world, node);
    if (s.opacity <= 0 || s.drawn == 0 || s.sign->size < TR_ABOVE_ZERO ||
        !(item ? place_on_screen(batch, &s, item) : place_in_world(batch, &s)))
        return;
    /* At one depth, texts go over pictures, and newer over older. */
    s.run.rank = (uint64_t)s.is_text << 63 | s.sign->serial;
    tr_extent size = {2 * half_size(&s).x, 2 * half_size(&s).y};
    if (item && (s.color.a > 0 || s.padding.width > 0))
        tr_hit_regions_add(batch->regions, (tr_hit_region){node, s.frame, size, s.run.depth, s.run.rank});
    if (s.is_text)
        add_text(batch, &s);
    else
        add_picture(batch, &s);
}

void tr_batch_world_signs(const tr_quad_batch *batch)
{
    TR_EACH (node, *tr_world_signs(batch->world))
        if (!tr_node_is_on_screen(batch->world, *node) && tr_view_shows(batch->view, batch->world, *node))
            add_sign(batch, *node, NULL);
}

/* A text or picture in a panel is painted with the controls, over all else. */
static void add_panel_region(const tr_quad_batch *batch, const tr_screen_item *item)
{
    const tr_screen_layout *layout = batch->layout;
    tr_area area = tr_area_common(item->box, item->visible);
    tr_affine frame = {TR_AXIS_X, TR_AXIS_Y, TR_ZERO, tr_middle_of(layout, area)};
    if (area.width > 0)
        tr_hit_regions_add(batch->regions, (tr_hit_region){item->node,
                                                           frame,
                                                           {area.width / layout->unit, area.height / layout->unit},
                                                           -TR_FADE_DEPTH});
}

void tr_batch_screen_signs(const tr_quad_batch *batch)
{
    const tr_screen_layout *layout = batch->layout;
    for (size_t i = 0; i < layout->items.count; i++) {
        const tr_screen_item *item = &layout->items.items[i];
        if (i >= layout->stacked_count)
            add_sign(batch, item->node, item);
        else if (item->unit > 0)
            add_panel_region(batch, item);
    }
}
