/* Tries a few columns of the screen, sweeps down each for its gaps, and picks the gap that costs least. */
#include "ui/free_space.h"

/* Between a request's size and its least. */
enum { WIDTHS = 3 };

/* A pixel of size given up costs as much as this many pixels of distance from home. */
static const double SHRINKING_COST = 2;

typedef struct {
    tr_area area;
    double cost;
} candidate;

void tr_free_space_free(tr_free_space *space)
{
    free(space->obstacles.items);
}

void tr_free_space_forget(tr_free_space *space)
{
    for (int i = 0; i < TR_PLACE_COUNT; i++)
        space->places[i].best_at = -INFINITY;
}

void tr_free_space_take(tr_free_space *space, tr_area area, bool is_overlay)
{
    if (!(area.width > 0 && area.height > 0))
        return;
    /* So that places are whole, and rounding never makes two touch. */
    TR_PUSH(space->obstacles, (tr_obstacle){tr_area_rounded_out(tr_area_grown(area, space->gap)), is_overlay});
    space->is_sorted = false;
}

static bool is_background(const tr_screen_layout *layout, const tr_world *world, const tr_screen_item *item)
{
    return tr_node_kind(world, item->node) == TR_PICTURE_SIGN &&
           item->visible.width * item->visible.height >= layout->safe.width * layout->safe.height / 4;
}

void tr_free_space_begin(tr_free_space *space, const tr_screen_layout *layout, const tr_world *world, tr_area bounds,
                         double gap)
{
    /* Or a bar that ends at the picture's edge would reach a pixel into the bounds. */
    gap = round(gap);
    bounds = tr_area_rounded_out(tr_area_grown(tr_area_common(bounds, layout->picture), -gap));
    if (!tr_same_area(bounds, space->bounds))
        tr_free_space_forget(space);
    space->bounds = bounds;
    space->gap = gap;
    space->obstacles.count = 0;
    TR_EACH (item, layout->items)
        if (tr_node_exists(world, item->node) && !is_background(layout, world, item))
            tr_free_space_take(space, item->visible, false);
    tr_free_space_take(space, layout->stacks[TR_LIST_STACK].area, false);
}

bool tr_free_space_is_clear(const tr_free_space *space, tr_area area)
{
    TR_EACH (obstacle, space->obstacles)
        if (tr_area_common(obstacle->area, area).width > 0)
            return false;
    return true;
}

/* `across` is 0 for the left, 1 for the middle and 2 for the right. */
static double column_x(const tr_free_space *space, int across, double width)
{
    return space->bounds.x + floor((space->bounds.width - width) * across / 2);
}

static int home_column(const tr_place_request *request)
{
    return ((int)request->home - TR_TOP_LEFT) % 3;
}

/* As much of the request's height as the gap has, at the end that is nearer its home. */
static tr_area within(tr_area gap, const tr_place_request *request)
{
    double height = tr_min(gap.height, request->size.height);
    return (tr_area){gap.x, request->home >= TR_BOTTOM_LEFT ? gap.y + gap.height - height : gap.y, gap.width, height};
}

static tr_area home_of(const tr_free_space *space, const tr_place_request *request)
{
    double width = request->size.width;
    return within((tr_area){column_x(space, home_column(request), width), space->bounds.y, width, space->bounds.height},
                  request);
}

static void consider(const tr_free_space *space, const tr_place_request *request, tr_area gap, candidate *best)
{
    if (gap.height < request->least.height)
        return;
    tr_area area = within(gap, request), home = home_of(space, request);
    double across = fabs(area.x - column_x(space, home_column(request), area.width));
    double along = request->home >= TR_BOTTOM_LEFT ? home.y + home.height - area.y - area.height : area.y - home.y;
    /* A question asks for all the height that there is, but seldom uses it, so it does not move far to get it. */
    double enough = request->is_essential ? tr_min(home.height, 2 * request->least.height) : home.height;
    double cost = across + along + SHRINKING_COST * (home.width - area.width + tr_max(enough - area.height, 0));
    if (cost < best->cost)
        *best = (candidate){area, cost};
}

static void sweep(const tr_free_space *space, const tr_place_request *request, double x, double width,
                  bool covers_overlays, candidate *best)
{
    double top = space->bounds.y, bottom = top + space->bounds.height;
    TR_EACH (obstacle, space->obstacles) {
        const tr_area *area = &obstacle->area;
        if (area->x >= x + width || area->x + area->width <= x || (covers_overlays && obstacle->is_overlay))
            continue;
        consider(space, request, (tr_area){x, top, width, tr_min(area->y, bottom) - top}, best);
        top = tr_max(top, area->y + area->height);
    }
    consider(space, request, (tr_area){x, top, width, bottom - top}, best);
}

static int by_top(const void *first, const void *second)
{
    double a = ((const tr_obstacle *)first)->area.y, b = ((const tr_obstacle *)second)->area.y;
    return (a > b) - (a < b);
}

static tr_area search(tr_free_space *space, const tr_place_request *request, bool covers_overlays)
{
    if (!space->is_sorted)
        qsort(space->obstacles.items, space->obstacles.count, sizeof(tr_obstacle), by_top);
    space->is_sorted = true;
    candidate best = {.cost = INFINITY};
    for (int step = 0; step < WIDTHS; step++) {
        double width = round(request->size.width - (request->size.width - request->least.width) * step / (WIDTHS - 1));
        for (int across = 0; across < 3; across++)
            sweep(space, request, column_x(space, across, width), width, covers_overlays, &best);
    }
    return best.area;
}

static tr_area best_area(tr_free_space *space, const tr_place_request *request)
{
    tr_area home = home_of(space, request);
    if (tr_free_space_is_clear(space, home))
        return home;
    tr_area area = search(space, request, false);
    if (area.height > 0 || !request->is_essential)
        return area;
    area = search(space, request, true);
    return area.height > 0 ? area : home;
}

static tr_extent at_most(tr_extent size, double width, double height)
{
    return (tr_extent){tr_min(ceil(size.width), width), tr_min(ceil(size.height), height)};
}

static bool same_request(const tr_place_request *a, const tr_place_request *b)
{
    return a->home == b->home && a->size.width == b->size.width && a->size.height == b->size.height &&
           a->least.width == b->least.width && a->least.height == b->least.height;
}

tr_area tr_free_space_place(tr_free_space *space, tr_place_name name, tr_place_request request, double now)
{
    tr_place *place = &space->places[name];
    request.size = at_most(request.size, space->bounds.width, space->bounds.height);
    request.least = at_most(request.least, request.size.width, request.size.height);
    tr_area best = request.size.width > 0 && request.size.height > 0 ? best_area(space, &request) : (tr_area){0};
    bool stays = place->area.height > 0 && now < place->best_at + TR_SETTLING_TIME &&
                 same_request(&request, &place->request) && tr_free_space_is_clear(space, place->area);
    if (!stays || tr_same_area(best, place->area))
        *place = (tr_place){request, best, now};
    tr_free_space_take(space, place->area, true);
    return place->area;
}
