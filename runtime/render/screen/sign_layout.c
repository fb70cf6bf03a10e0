/* Places the texts and pictures that are anchored to the screen, and keeps texts legible where it is cramped. */
#include "render/screen/arranging.h"

#include "scene/components/caption.h"
#include "scene/components/control.h"
#include "scene/components/lifetime.h"
#include "scene/plots/formula.h"
#include "scene/transform.h"

/* A cramped screen shrinks no text below these sizes, in pixels at a scale of 1. */
static const double LEAST_TEXT = 13, LEAST_CAPTION = 16;

/* On a cramped screen, a text shrinks rather than wrap at fewer ems than this. */
static const double SHORTEST_LINE = 12;

/* The least room beside a card that a caption is wrapped to, in pixels at a scale of 1. */
static const double NARROWEST_CAPTION = 120;

/* Between things that are moved apart, in the screen's units. */
static const double CLEARANCE = 0.15;

tr_extent tr_sign_padding(const tr_sign *sign)
{
    return sign->backdrop.a > 0 ? (tr_extent){0.55, 0.22} : (tr_extent){0};
}

double tr_sign_align(const tr_sign *sign)
{
    return sign->alignment == TR_ALIGN_AUTO ? (tr_anchor_direction(sign->anchor).x + 1) / 2
                                            : (sign->alignment - TR_ALIGN_LEFT) / 2.0;
}

bool tr_is_caption(const tr_world *world, tr_node node)
{
    const tr_sign *sign = tr_node_sign(world, node);
    return node == tr_world_caption(world) ||
           (!tr_node_formula(world, node) && sign->fade_time > 0 && sign->backdrop.a > 0 && !sign->outline &&
            isfinite(tr_node_end_time(world, node)));
}

static double at_least(const tr_screen_layout *layout, double size, double least)
{
    double uncramped = size * layout->size.height / TR_SCREEN_HEIGHT;
    return tr_max(size * layout->unit, tr_min(uncramped, least * layout->scale));
}

double tr_screen_text_size(const tr_screen_layout *layout, double size)
{
    return at_least(layout, size, LEAST_TEXT);
}

/* Sets the item's unit and wrap, and returns its size in ems, without its backdrop. */
static tr_extent measure_text(const tr_screen_job *job, tr_screen_item *item, double width)
{
    const tr_screen_layout *layout = job->layout;
    const tr_sign *sign = tr_node_sign(job->world, item->node);
    tr_styled_text styled = {sign->text, sign->font, tr_sign_wrap(sign)};
    tr_extent ems = tr_text_cache_measure(job->text_cache, &styled);
    bool is_caption = tr_is_caption(job->world, item->node);
    double least = is_caption ? LEAST_CAPTION : LEAST_TEXT;
    double em = at_least(layout, sign->size, least), padding = 2 * tr_sign_padding(sign).width;
    double room = width - 2 * TR_SCREEN_MARGIN * layout->unit;
    if (tr_screen_is_cramped(layout))
        em = tr_min(em, tr_max(room / (tr_min(ems.width, SHORTEST_LINE) + padding), least * layout->scale));
    /* A page's pixels have a known size, so a caption stays legible in however small a frame. */
    if (is_caption && job->page_size.height > 0)
        em = tr_max(em, LEAST_CAPTION);
    /* Only if need be, since a text that grows would otherwise be a new one at every size. */
    double longest = tr_max(room / em - padding, 1);
    if (ems.width > longest + 1e-9) {
        styled.wrap = longest;
        ems = tr_text_cache_measure(job->text_cache, &styled);
    }
    item->unit = em / sign->size;
    item->wrap = styled.wrap;
    return ems;
}

/* As measure_text. A formula cannot wrap, so one that is too wide shrinks. */
static tr_extent measure_formula(const tr_screen_job *job, tr_screen_item *item, double width)
{
    const tr_sign *sign = tr_node_sign(job->world, item->node);
    tr_extent ems = tr_formula_extent(tr_node_formula(job->world, item->node));
    double room = tr_max(width - 2 * TR_SCREEN_MARGIN * job->layout->unit, 1);
    double em =
        tr_min(tr_screen_text_size(job->layout, sign->size), room / (ems.width + 2 * tr_sign_padding(sign).width));
    item->unit = sign->size > 0 ? em / sign->size : 0;
    return ems;
}

/* A text wraps to `width`. False if there is nothing to show. */
static bool place_sign(const tr_screen_job *job, tr_node node, double width, tr_screen_item *item)
{
    const tr_screen_layout *layout = job->layout;
    const tr_sign *sign = tr_node_sign(job->world, node);
    *item = (tr_screen_item){node, .stack = -1, .unit = layout->unit};
    tr_extent size = tr_sign_extent(job->world, node);
    tr_kind kind = tr_node_kind(job->world, node);
    if (kind & TR_ANY_TEXT) {
        tr_extent ems = (kind == TR_FORMULA ? measure_formula : measure_text)(job, item, width);
        tr_extent padding = tr_sign_padding(sign);
        if (ems.width <= 0)
            return false;
        size =
            (tr_extent){(ems.width + 2 * padding.width) * sign->size, (ems.height + 2 * padding.height) * sign->size};
    }
    const tr_pose *pose = tr_node_pose(job->world, node);
    size = (tr_extent){size.width * item->unit * fabs(pose->scale.x), size.height * item->unit * fabs(pose->scale.y)};
    item->area = tr_screen_anchored(layout, sign->anchor, size, TR_SCREEN_MARGIN * layout->unit, pose->position);
    return true;
}

static bool is_lasting_text(const tr_world *world, tr_node node)
{
    return (tr_node_kind(world, node) & TR_ANY_TEXT) && !tr_is_caption(world, node);
}

/* Where the texts of two anchors along the top or the bottom meet, moves all that is at the later one inward. */
static void part_anchors(const tr_screen_job *job, tr_screen_item *signs, size_t count)
{
    static const tr_anchor rows[][3] = {{TR_TOP_LEFT, TR_TOP_RIGHT, TR_TOP},
                                        {TR_BOTTOM_LEFT, TR_BOTTOM_RIGHT, TR_BOTTOM}};
    tr_area boxes[TR_BOTTOM_RIGHT + 1] = {0};
    double shifts[TR_BOTTOM_RIGHT + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        tr_area *box = &boxes[tr_node_sign(job->world, signs[i].node)->anchor];
        if (is_lasting_text(job->world, signs[i].node))
            *box = tr_area_join(*box, signs[i].area);
    }
    for (size_t row = 0; row < TR_COUNT(rows); row++)
        for (size_t i = 1; i < TR_COUNT(*rows); i++) {
            tr_area *box = &boxes[rows[row][i]], moved = *box;
            for (size_t earlier = 0; earlier < i; earlier++)
                tr_area_move_past(&moved, boxes[rows[row][earlier]], row == 1, CLEARANCE * job->layout->unit);
            if (tr_area_common(moved, job->layout->safe).height >= moved.height - 1e-6) {
                shifts[rows[row][i]] = moved.y - box->y;
                *box = moved;
            }
        }
    for (size_t i = 0; i < count; i++)
        if (!tr_is_caption(job->world, signs[i].node))
            signs[i].area.y += shifts[tr_node_sign(job->world, signs[i].node)->anchor];
}

/* Moves a caption inward from the top or the bottom until it covers no control, and no text of that edge. If there is
 * no such place, it stays where it is and the result is false. */
static bool move_caption(const tr_screen_job *job, tr_screen_item *caption, const tr_screen_item *signs, size_t count)
{
    enum { MOST_PASSES = 8 };
    const tr_screen_layout *layout = job->layout;
    double edge = tr_anchor_direction(tr_node_sign(job->world, caption->node)->anchor).y;
    double gap = CLEARANCE * layout->unit;
    tr_area area = caption->area;
    bool has_moved = edge != 0;
    for (int pass = 0; has_moved && pass < MOST_PASSES; pass++) {
        has_moved = false;
        TR_EACH (card, layout->cards)
            has_moved |= card->stack != TR_STAGE_STACK && tr_area_move_past(&area, card->area, edge < 0, gap);
        for (size_t i = 0; i < count; i++)
            if (is_lasting_text(job->world, signs[i].node) &&
                tr_anchor_direction(tr_node_sign(job->world, signs[i].node)->anchor).y == edge)
                has_moved |= tr_area_move_past(&area, signs[i].area, edge < 0, gap);
    }
    bool fits = area.y >= layout->safe.y && area.y + area.height <= layout->safe.y + layout->safe.height;
    if (fits)
        caption->area = area;
    return fits;
}

/* Where a caption cannot get past the cards, it wraps to the room between the tall ones. */
static void clear_caption(const tr_screen_job *job, tr_screen_item *caption, const tr_screen_item *signs, size_t count)
{
    if (move_caption(job, caption, signs, count))
        return;
    const tr_area *safe = &job->layout->safe;
    double left = safe->x, right = safe->x + safe->width, middle = (left + right) / 2;
    TR_EACH (card, job->layout->cards) {
        if (card->stack == TR_STAGE_STACK || card->area.height < safe->height / 3)
            continue;
        if (card->area.x + card->area.width / 2 < middle)
            left = tr_max(left, card->area.x + card->area.width);
        else
            right = tr_min(right, card->area.x);
    }
    tr_screen_item narrower;
    if (right - left < NARROWEST_CAPTION * job->layout->scale ||
        !place_sign(job, caption->node, right - left, &narrower))
        return;
    narrower.area.x = (left + right - narrower.area.width) / 2;
    if (move_caption(job, &narrower, signs, count))
        *caption = narrower;
}

void tr_place_signs(const tr_screen_job *job)
{
    tr_screen_layout *layout = job->layout;
    const tr_world *world = job->world;
    size_t first = layout->items.count;
    layout->caption = TR_WORLD;
    TR_EACH (node, *tr_world_signs(world)) {
        const tr_sign *sign = tr_node_sign(world, *node);
        if (sign->anchor == TR_IN_WORLD || tr_node_control(world, *node) || tr_node_is_in_panel(world, *node) ||
            !tr_screen_shows(job, *node))
            continue;
        bool is_caption = tr_is_caption(world, *node);
        if (is_caption && (!layout->caption || sign->serial > tr_node_sign(world, layout->caption)->serial))
            layout->caption = *node;
        tr_screen_item item;
        if ((!is_caption || !job->viewer->has_own_caption) && place_sign(job, *node, layout->safe.width, &item))
            TR_PUSH(layout->items, item);
    }
    size_t count = layout->items.count - first;
    if (!count)
        return;
    tr_screen_item *signs = layout->items.items + first;
    if (tr_screen_is_cramped(layout))
        part_anchors(job, signs, count);
    for (size_t i = 0; i < count; i++)
        if (signs[i].node == layout->caption)
            clear_caption(job, &signs[i], signs, count);
    for (size_t i = 0; i < count; i++)
        signs[i].visible = tr_area_common(signs[i].area, layout->picture);
}
