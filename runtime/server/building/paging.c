#include "server/building/paging.h"

enum {
    HYSTERESIS = 16,    /* metres that someone goes before their cells are chosen again */
    GRACE_FRAMES = 120, /* frames that a cell outlasts its last holder */
    READINGS_AT_ONCE = 32,
    LONGEST_BACKLOG = 4096,
    DROPS_A_FRAME = 1000,
};

typedef struct tr_cell {
    tr_link link;
    tr_paging *paging;
    tr_square square;
    tr_placed_group group;
    size_t holders, idle_frames;
    uint64_t last_read;
    bool is_whole, is_being_read, is_listed;
} cell;

static cell *find_cell(const tr_paging *paging, tr_square square)
{
    cell *found = tr_table_find(&paging->by_square, tr_hash_bytes(&square, sizeof square));
    while (found && (found->square.x != square.x || found->square.z != square.z))
        found = tr_table_find_next(&found->link);
    return found;
}

static void list_unsettled(cell *own)
{
    if (!own->is_listed)
        TR_PUSH(own->paging->unsettled, own);
    own->is_listed = true;
}

static cell *hold_cell(tr_paging *paging, tr_square square)
{
    cell *own = find_cell(paging, square);
    if (!own) {
        own = TR_NEW(cell);
        *own = (cell){.paging = paging, .square = square};
        tr_table_add(&paging->by_square, &own->link, tr_hash_bytes(&square, sizeof square));
        list_unsettled(own);
    }
    own->holders++;
    own->idle_frames = 0;
    return own;
}

void tr_interest_area_close(tr_paging *paging, tr_interest_area *area)
{
    TR_EACH (held, area->cells)
        if (--(*held)->holders == 0)
            list_unsettled(*held);
    free(area->cells.items);
    *area = (tr_interest_area){0};
}

static double distance_to(tr_square square, tr_vec3 place)
{
    tr_vec3 centre = {((double)square.x + 0.5) * TR_CELL_SIDE, place.y, ((double)square.z + 0.5) * TR_CELL_SIDE};
    return tr_distance_to_box(tr_sub(centre, place), tr_scale(TR_ONES, TR_CELL_SIDE / 2.0));
}

/* Ring by ring, so that the nearest are read first. */
void tr_interest_area_move(tr_paging *paging, tr_interest_area *area, tr_vec3 place, double sight)
{
    if (area->cells.count && sight == area->sight && tr_distance(place, area->centre) < HYSTERESIS)
        return;
    tr_interest_area moved = {.centre = place, .sight = sight};
    double radius = sight + TR_BUILD_RADIUS + HYSTERESIS;
    tr_square middle = tr_square_at(place, TR_CELL_SIDE);
    for (int64_t ring = 0; (double)(ring - 1) * TR_CELL_SIDE <= radius; ring++)
        for (int64_t x = -ring; x <= ring; x++)
            for (int64_t z = -ring; z <= ring; z += x == ring || x == -ring ? 1 : 2 * ring) {
                tr_square square = {middle.x + x, middle.z + z};
                if (distance_to(square, place) <= radius)
                    TR_PUSH(moved.cells, hold_cell(paging, square));
            }
    tr_interest_area_close(paging, area);
    *area = moved;
}

bool tr_paging_move_camera(tr_paging *paging, tr_vec3 place, double sight)
{
    tr_interest_area *area = &paging->camera;
    if (sight == area->sight && (isinf(sight) || tr_distance(place, area->centre) < HYSTERESIS))
        return false;
    if (!paging->occupied.count && tr_store_count(paging->store).builds)
        paging->occupied = tr_store_list_cells(paging->store);
    tr_interest_area moved = {.centre = place, .sight = sight};
    TR_EACH (square, paging->occupied)
        if (distance_to(*square, place) <= sight + TR_BUILD_RADIUS + HYSTERESIS)
            TR_PUSH(moved.cells, hold_cell(paging, *square));
    tr_interest_area_close(paging, area);
    *area = moved;
    return !tr_interest_area_is_loaded(area);
}

bool tr_interest_area_is_loaded(const tr_interest_area *area)
{
    TR_EACH (held, area->cells)
        if (!(*held)->is_whole || (*held)->group.unshown)
            return false;
    return true;
}

void tr_paging_apply(tr_paging *paging, const tr_stored_build *change)
{
    cell *own = change->spec ? find_cell(paging, change->cell) : NULL;
    tr_placed *placed = tr_placement_find(paging->placement, change->id);
    if (own)
        tr_placement_put(paging->placement, &own->group, change, true);
    else if (placed)
        tr_placement_remove(paging->placement, placed);
}

/* After a fault it is read again, and the store reports the trouble. */
static void take_reading(void *context, const tr_reading *reading)
{
    cell *own = context;
    own->is_being_read = false;
    own->paging->readings--;
    TR_EACH (build, reading->builds) {
        tr_placement_put(own->paging->placement, &own->group, build, false);
        own->last_read = build->id;
    }
    own->is_whole = !reading->fault && reading->builds.count < TR_BUILDS_A_READING;
}

static void read_more(tr_paging *paging, cell *own)
{
    if (paging->readings >= READINGS_AT_ONCE || tr_placement_backlog(paging->placement) >= LONGEST_BACKLOG)
        return;
    own->is_being_read = true;
    paging->readings++;
    tr_store_read_cell(paging->store, own->square, own->last_read, take_reading, own);
}

/* True once the cell is freed. If someone comes back before then, it is read afresh. */
static bool drop_some(tr_paging *paging, cell *own, size_t *budget)
{
    own->is_whole = false;
    own->last_read = 0;
    for (; own->group.builds.count && *budget; --*budget)
        tr_placement_remove(paging->placement, own->group.builds.items[own->group.builds.count - 1]);
    if (own->group.builds.count)
        return false;
    tr_table_remove(&paging->by_square, &own->link);
    free(own->group.builds.items);
    free(own);
    return true;
}

/* True if it needs nothing more. */
static bool update_cell(tr_paging *paging, cell *own, size_t *budget)
{
    if (own->is_being_read)
        return false;
    if (!own->holders)
        return (!own->group.builds.count || ++own->idle_frames > GRACE_FRAMES) && drop_some(paging, own, budget);
    if (!own->is_whole)
        read_more(paging, own);
    own->is_listed = !own->is_whole;
    return own->is_whole;
}

void tr_paging_update(tr_paging *paging)
{
    size_t kept = 0, budget = DROPS_A_FRAME;
    TR_EACH (listed, paging->unsettled)
        if (!update_cell(paging, *listed, &budget))
            paging->unsettled.items[kept++] = *listed;
    paging->unsettled.count = kept;
}

void tr_paging_free(tr_paging *paging)
{
    size_t budget = SIZE_MAX;
    tr_interest_area_close(paging, &paging->camera);
    free(paging->occupied.items);
    TR_EACH (listed, paging->unsettled)
        drop_some(paging, *listed, &budget);
    free(paging->unsettled.items);
    tr_table_free(&paging->by_square);
}
