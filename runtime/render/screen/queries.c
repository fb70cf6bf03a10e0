/* What is where in a finished layout: hit testing, scrolling and projection. */
#include "render/screen/layout.h"

#include "base/table.h"

#include <string.h>

tr_area tr_area_join(tr_area a, tr_area b)
{
    if (a.width <= 0 || a.height <= 0 || b.width <= 0 || b.height <= 0)
        return b.width > 0 && b.height > 0 ? b : a;
    double x = tr_min(a.x, b.x), y = tr_min(a.y, b.y);
    return (tr_area){x, y, tr_max(a.x + a.width, b.x + b.width) - x, tr_max(a.y + a.height, b.y + b.height) - y};
}

bool tr_area_move_past(tr_area *area, tr_area obstacle, bool upward, double gap)
{
    if (tr_area_common(*area, obstacle).width <= 0)
        return false;
    area->y = upward ? obstacle.y - gap - area->height : obstacle.y + obstacle.height + gap;
    return true;
}

static uint64_t hash_text(const char *text)
{
    return text ? tr_hash_bytes(text, strlen(text)) : 0;
}

uint64_t tr_screen_viewer_digest(const tr_screen_viewer *v)
{
    const uint64_t doing[] = {v->is_present,         hash_text(v->roles), v->hovered, v->pressed, v->focused,
                              (uint64_t)v->option,   v->open_list,        v->edited,  v->caret,   v->selection,
                              v->is_edited_natively, v->has_own_caption};
    uint64_t digest = tr_hash_bytes(doing, sizeof doing);
    digest = tr_hash_more(digest, &v->insets, sizeof v->insets);
    digest = tr_hash_more(digest, v->scroll, sizeof v->scroll);
    for (size_t i = 0; i < v->ahead_count; i++)
        digest = tr_hash_number(digest ^ v->ahead[i].node) ^ hash_text(v->ahead[i].value);
    return digest;
}

const tr_screen_item *tr_screen_find(const tr_screen_layout *layout, tr_node node)
{
    TR_EACH (item, layout->items)
        if (item->node == node)
            return item;
    return NULL;
}

static int option_at(const tr_screen_layout *layout, const tr_screen_item *item, double x, double y)
{
    for (size_t i = 0; i < item->option_count; i++)
        if (tr_area_holds(layout->options.items[item->first_option + i], x, y))
            return (int)i + 1;
    return 0;
}

const tr_screen_item *tr_screen_item_at(const tr_screen_layout *layout, double x, double y, int *option)
{
    bool is_in_list = tr_area_holds(layout->stacks[TR_LIST_STACK].area, x, y);
    const tr_screen_item *top = NULL;
    /* A panel comes before its parts, and only signs have a unit. */
    TR_EACH (item, layout->items)
        if (is_in_list ? item->is_list && item->option_count : item->unit == 0 && tr_area_holds(item->visible, x, y))
            top = item;
    if (option)
        *option = top && top->is_list == is_in_list ? option_at(layout, top, x, y) : 0;
    return top;
}

bool tr_screen_covers(const tr_screen_layout *layout, double x, double y)
{
    TR_EACH (card, layout->cards)
        if (card->has_plate && tr_area_holds(card->area, x, y))
            return true;
    return tr_area_holds(layout->stage_panel, x, y) || tr_screen_item_at(layout, x, y, NULL);
}

int tr_screen_stack_at(const tr_screen_layout *layout, double x, double y)
{
    for (int i = TR_STACK_COUNT; i--;) {
        const tr_screen_stack *stack = &layout->stacks[i];
        if (tr_area_holds(stack->area, x, y))
            return stack->length > stack->area.height ? i : -1;
    }
    return -1;
}

static void scroll_to(tr_screen_state *state, int stack, double scroll)
{
    const tr_screen_stack *laid = &state->layout.stacks[stack];
    state->viewer.scroll[stack] = tr_clamp(scroll, 0, tr_max(laid->length - laid->area.height, 0));
}

void tr_screen_scroll(tr_screen_state *state, int stack, double pixels)
{
    if (stack < 0)
        return;
    /* The stack may have grown shorter since it was last scrolled. */
    scroll_to(state, stack, state->viewer.scroll[stack]);
    scroll_to(state, stack, state->viewer.scroll[stack] + pixels);
}

void tr_screen_reveal(tr_screen_state *state, tr_node node, int option)
{
    const tr_screen_layout *layout = &state->layout;
    const tr_screen_item *item = tr_screen_find(layout, node);
    if (!item)
        return;
    bool is_row = item->is_list && option > 0 && (size_t)option <= item->option_count;
    int stack = is_row ? TR_LIST_STACK : item->stack;
    if (stack < 0)
        return;
    tr_area area = is_row ? layout->options.items[item->first_option + (size_t)option - 1] : item->area;
    const tr_screen_stack *laid = &layout->stacks[stack];
    double room = 8 * layout->scale, top = area.y - laid->area.y + laid->scroll;
    double least = top + area.height + room - laid->area.height;
    scroll_to(state, stack, tr_min(tr_max(state->viewer.scroll[stack], least), top - room));
}

tr_view tr_screen_fit_view(const tr_screen_layout *layout, const tr_view *view)
{
    tr_view fitted = *view;
    if (layout->widening > 1) {
        fitted.fov = 2 * tr_degrees(atan(tr_view_slope(view) * layout->widening));
        fitted.height *= layout->widening;
    }
    return fitted;
}

/* In pixels, right and up. */
static tr_vec3 from_middle(tr_area area, double x, double y)
{
    return (tr_vec3){x - area.x - area.width / 2, area.y + area.height / 2 - y, 0};
}

tr_vec3 tr_screen_point(const tr_screen_layout *layout, double x, double y)
{
    return tr_scale(from_middle(layout->safe, x, y), 1 / layout->unit);
}

/* The pixels that a metre covers, that far ahead of the eye. */
static double pixels_per_metre(const tr_screen_layout *layout, const tr_view *view, double depth)
{
    return layout->picture.height / (tr_view_height_at(view, depth) * tr_max(layout->widening, 1));
}

bool tr_screen_project(const tr_screen_layout *layout, const tr_view *view, tr_vec3 point, double *x, double *y)
{
    tr_vec3 offset = tr_sub(point, view->eye);
    double depth = tr_dot(offset, view->axes.forward);
    if (!(depth > view->near))
        return false;
    const tr_area *picture = &layout->picture;
    double pixels = pixels_per_metre(layout, view, depth);
    *x = picture->x + picture->width / 2 - pixels * tr_dot(offset, view->axes.side);
    *y = picture->y + picture->height / 2 - pixels * tr_dot(offset, view->axes.up);
    return true;
}

tr_line_of_sight tr_screen_unproject(const tr_screen_layout *layout, const tr_view *view, double x, double y)
{
    tr_vec3 metres = tr_scale(from_middle(layout->picture, x, y), 1 / pixels_per_metre(layout, view, 1));
    tr_vec3 aside = tr_add_scaled(tr_scale(view->axes.side, -metres.x), view->axes.up, metres.y);
    if (view->height > 0)
        return (tr_line_of_sight){tr_add(view->eye, aside), view->axes.forward};
    return (tr_line_of_sight){view->eye, tr_view_direction_to(view, tr_add(view->axes.forward, aside))};
}
