/* Shares the screen between the world's picture and the stage's panel, and decides when controls need placing again. */
#include "render/screen/arranging.h"

#include "scene/components/control.h"
#include "scene/components/label.h"
#include "scene/components/line.h"
#include "scene/components/material.h"
#include "scene/plots/formula.h"
#include "scene/transform.h"

#include <string.h>

/* The screens at which controls have a scale of 1. */
static const tr_extent USUAL_SCREEN = {1280, 720}, USUAL_PHONE = {390, 700};

/* Insets leave at least this share of the screen's width and height. */
static const double LEAST_ROOM = 0.3;

tr_area tr_screen_within_insets(const tr_screen_job *job)
{
    tr_insets in = job->viewer->insets;
    tr_extent size = job->layout->size;
    double across = tr_min((1 - LEAST_ROOM) * size.width / tr_max(in.left + in.right, 1), 1);
    double down = tr_min((1 - LEAST_ROOM) * size.height / tr_max(in.top + in.bottom, 1), 1);
    return (tr_area){in.left * across, in.top * down, size.width - (in.left + in.right) * across,
                     size.height - (in.top + in.bottom) * down};
}

tr_area tr_screen_anchored(const tr_screen_layout *layout, tr_anchor anchor, tr_extent size, double margin, tr_vec3 at)
{
    tr_vec3 direction = tr_anchor_direction(anchor);
    const tr_area *safe = &layout->safe;
    double spare_x = (safe->width - size.width) / 2, spare_y = (safe->height - size.height) / 2;
    return (tr_area){safe->x + spare_x + direction.x * (spare_x - margin) + at.x * layout->unit,
                     safe->y + spare_y - direction.y * (spare_y - margin) - at.y * layout->unit, size.width,
                     size.height};
}

bool tr_screen_is_cramped(const tr_screen_layout *layout)
{
    return layout->unit * TR_SCREEN_HEIGHT < layout->size.height * (1 - 1e-9);
}

double tr_sign_opacity(const tr_world *world, tr_node node)
{
    return tr_node_material(world, node)->values.opacity * tr_sign_fade(world, node);
}

bool tr_screen_shows(const tr_screen_job *job, tr_node node)
{
    return tr_node_shown(job->world, node) && tr_node_is_for(job->world, node, job->user) &&
           tr_node_sign(job->world, node)->size >= TR_ABOVE_ZERO &&
           tr_node_material(job->world, node)->values.opacity > 0;
}

/* A page has CSS pixels, which are the right size already. Elsewhere controls grow with the picture, and in a small
 * film they shrink more slowly than it does. */
static double scale_for(const tr_screen_job *job)
{
    tr_extent size = job->layout->size, usual = size.width < size.height ? USUAL_PHONE : USUAL_SCREEN;
    double share = tr_min(size.width / usual.width, size.height / usual.height);
    if (job->viewer->is_present)
        return job->page_size.height > 0 ? 1 : tr_max(share, 1);
    return share < 1 ? sqrt(share) : share;
}

/* Sets the screen's unit, and widens the view until what should be seen fits in the picture. */
static void fit_stage(const tr_screen_job *job)
{
    tr_screen_layout *layout = job->layout;
    const tr_world_settings *settings = tr_world_get_settings(job->world);
    tr_area picture = layout->picture, safe = tr_area_common(picture, tr_screen_within_insets(job));
    double screen_aspect = layout->size.width / layout->size.height;
    /* What a screen of that shape would show. Texts are never fitted to one narrower than a square, unless the stage
     * is. */
    double aspect = settings->contain ? settings->aspect : tr_min(settings->aspect, screen_aspect);
    double text_aspect = tr_min(settings->aspect, 1);
    if (settings->contain || picture.width < layout->size.width)
        text_aspect = tr_max(text_aspect, aspect);
    /* A film's shape was chosen by its author, who counts on its being ten units high. */
    bool is_film = !job->viewer->is_present && job->page_size.height <= 0;
    if (is_film && !settings->contain && !layout->cards.count)
        text_aspect = 0;
    layout->safe = safe;
    layout->unit = tr_max(tr_min(safe.height, safe.width / tr_max(text_aspect, 1e-9)), 1e-3) / TR_SCREEN_HEIGHT;

    tr_extent seen = {picture.width, picture.height};
    if (settings->contain) {
        /* The view stays centred in the picture, so the larger inset counts on both sides. */
        seen.width -= 2 * tr_max(safe.x, picture.width - safe.x - safe.width);
        seen.height -= 2 * tr_max(safe.y, picture.height - safe.y - safe.height);
        seen = (tr_extent){tr_max(seen.width, picture.width / 2), tr_max(seen.height, picture.height / 2)};
    }
    double widening = picture.height / tr_min(seen.height, seen.width / tr_max(aspect, 1e-9));
    layout->widening = widening > 1 + 1e-9 ? widening : 1;
}

static uint64_t mix_sign(uint64_t digest, const tr_world *world, tr_node node)
{
    const tr_sign *sign = tr_node_sign(world, node);
    const tr_material_values *material = &tr_node_material(world, node)->values;
    tr_vec3 at = tr_node_pose(world, node)->position, scale = tr_node_pose(world, node)->scale;
    const tr_formula *formula = tr_node_formula(world, node);
    const uint64_t ids[] = {node,
                            formula ? formula->morph.digest : 0,
                            tr_node_parent(world, node),
                            tr_node_kind(world, node),
                            sign->serial,
                            material->texture_bits,
                            material->given,
                            tr_node_sets_material_field(world, node, TR_DIFFUSE)};
    const double numbers[] = {sign->size,
                              sign->wrap,
                              sign->anchor,
                              sign->alignment,
                              at.x,
                              at.y,
                              scale.x,
                              scale.y,
                              tr_sign_opacity(world, node),
                              tr_node_drawn(world, node),
                              formula ? formula->blend : 1};
    const tr_color colors[] = {material->diffuse, sign->backdrop};
    digest = tr_hash_more(digest, ids, sizeof ids);
    digest = tr_hash_more(digest, numbers, sizeof numbers);
    digest = tr_hash_more(digest, colors, sizeof colors);
    digest = tr_hash_more(digest, sign->text.bytes, sign->text.size);
    return tr_hash_more(digest, sign->font.bytes, sign->font.size);
}

static uint64_t mix_control(uint64_t digest, const tr_control_settings *control, tr_text label)
{
    const tr_text texts[] = {label, control->unit, control->role, control->choices};
    const double numbers[] = {control->min, control->max, control->step, control->enabled};
    for (size_t i = 0; i < TR_COUNT(texts); i++)
        digest = tr_hash_more(digest, texts[i].bytes, texts[i].size);
    return tr_hash_more(digest, numbers, sizeof numbers);
}

/* Without what changes only how controls look, so that hovering and sliding place nothing again. */
static uint64_t viewer_placement_digest(const tr_screen_job *job)
{
    tr_screen_viewer viewer = *job->viewer;
    viewer.hovered = viewer.pressed = viewer.focused = TR_WORLD;
    viewer.option = 0;
    viewer.ahead_count = 0;
    bool is_editing = tr_node_exists(job->world, viewer.edited) && tr_node_control(job->world, viewer.edited);
    const char *draft = is_editing ? tr_shown_value_of(job, viewer.edited) : "";
    return tr_hash_more(tr_screen_viewer_digest(&viewer), draft, strlen(draft));
}

/* Anchored controls also make way for signs. */
static uint64_t placement_digest(const tr_screen_job *job)
{
    const tr_world *world = job->world;
    const tr_world_settings *settings = tr_world_get_settings(world);
    const double numbers[] = {job->width,       job->height,       job->page_size.width, job->page_size.height,
                              settings->aspect, settings->contain, (double)job->user};
    uint64_t digest = tr_hash_more(viewer_placement_digest(job), numbers, sizeof numbers);
    if (!tr_world_controls(world)->count)
        return digest;
    bool minds_signs = false;
    TR_EACH (node, *tr_world_controls(world))
        minds_signs |= tr_node_sign(world, *node)->anchor != TR_IN_WORLD;
    TR_EACH (node, *tr_world_signs(world)) {
        const tr_control_settings *control = tr_node_control(world, *node);
        bool counts = control || tr_node_is_in_panel(world, *node) ||
                      (minds_signs && tr_node_is_on_screen(world, *node) && !tr_is_caption(world, *node));
        if (!counts || !tr_screen_shows(job, *node))
            continue;
        digest = mix_sign(digest, world, *node);
        if (control)
            digest = mix_control(digest, control, tr_node_label(world, *node));
    }
    return tr_hash_more(digest, &settings->background, sizeof settings->background);
}

static void place_cards(const tr_screen_job *job, unsigned docked)
{
    tr_screen_layout *layout = job->layout;
    tr_extent size = job->page_size.height > 0 ? job->page_size : (tr_extent){job->width, job->height};
    *layout = (tr_screen_layout){size,
                                 job->height / size.height,
                                 .items = layout->items,
                                 .options = layout->options,
                                 .cards = layout->cards,
                                 .docked = docked};
    layout->items.count = layout->options.count = layout->cards.count = 0;
    layout->scale = scale_for(job);
    tr_place_stage_panel(job);
    fit_stage(job);
    if (!tr_world_controls(job->world)->count)
        return;
    size_t first_sign = layout->items.count;
    tr_place_signs(job);
    size_t count = layout->items.count - first_sign;
    tr_screen_item *signs = count ? tr_copy(layout->items.items + first_sign, count * sizeof *signs) : NULL;
    layout->items.count = first_sign;
    tr_place_anchored_controls(job, signs, count);
    free(signs);
}

static void place_controls(const tr_screen_job *job)
{
    tr_screen_layout *layout = job->layout;
    place_cards(job, 0);
    for (tr_anchor anchor; (anchor = tr_anchor_to_dock(layout)) != TR_IN_WORLD;)
        place_cards(job, layout->docked | 1U << anchor);
    tr_place_open_list(job);
    layout->stacked_count = layout->items.count;
}

void tr_screen_lay_out(const tr_screen_job *job)
{
    tr_screen_layout *layout = job->layout;
    uint64_t digest = placement_digest(job);
    if (digest != layout->placement_digest)
        place_controls(job);
    layout->placement_digest = digest;
    layout->items.count = layout->stacked_count;
    digest = tr_hash_number(digest) ^ tr_screen_viewer_digest(job->viewer);
    TR_EACH (item, layout->items) {
        const tr_control_settings *control = tr_node_control(job->world, item->node);
        if (control)
            digest = tr_hash_more(digest, control->value.bytes, control->value.size);
    }
    if (digest != layout->digest)
        TR_EACH (item, layout->items)
            tr_place_thumb(job, item);
    layout->digest = digest;
    tr_place_signs(job);
}

void tr_screen_layout_free(tr_screen_layout *layout)
{
    free(layout->items.items);
    free(layout->options.items);
    free(layout->cards.items);
    *layout = (tr_screen_layout){0};
}
