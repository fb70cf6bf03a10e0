/* A loose octree (Ulrich), whose root doubles to hold what is put in it. */
#include "scene/index.h"

#include <float.h>

enum { CELL_CAPACITY = 48, NO_CELL = 0, ROOT = 1, DEEPEST = 64 };

/* An item's box may reach this many half-widths from the centre of its cell. */
static const double LOOSENESS = 1.5;
static const double FIRST_HALF_WIDTH = 64, SMALLEST_HALF_WIDTH = 0x1p-12, LARGEST_HALF_WIDTH = 0x1p44;

/* Floats, relative to the cell's centre, and widened to cover their rounding. */
typedef struct {
    float centre[3], half[3];
    uint32_t item;
} entry;

typedef struct {
    tr_vec3 centre;
    double half_width;
    TR_ARRAY(entry) entries;
    uint32_t parent; /* of a free cell, the next free one */
    uint32_t children[8];
    uint8_t child_count;
    bool split; /* items that are small enough go to the children */
} cell;

typedef struct {
    uint32_t cell, entry;
} place;

/* The root is centred on the origin, grows to fit, and also holds whatever fits nowhere. */
struct tr_index {
    TR_ARRAY(cell) cells;
    TR_ARRAY(place) places;
    uint32_t first_free;
    size_t cell_count;
};

typedef struct {
    tr_vec3 centre, half;
} extent;

static void add_root(tr_index *index)
{
    TR_PUSH(index->cells, (cell){0});
    TR_PUSH(index->cells, (cell){.half_width = FIRST_HALF_WIDTH});
    index->cell_count = 1;
}

tr_index *tr_index_create(void)
{
    tr_index *index = TR_NEW(tr_index);
    add_root(index);
    return index;
}

static void free_contents(tr_index *index)
{
    TR_EACH (each, index->cells)
        free(each->entries.items);
    free(index->cells.items);
    free(index->places.items);
    *index = (tr_index){0};
}

void tr_index_clear(tr_index *index)
{
    free_contents(index);
    add_root(index);
}

void tr_index_destroy(tr_index *index)
{
    free_contents(index);
    free(index);
}

size_t tr_index_cell_count(const tr_index *index)
{
    return index->cell_count;
}

static bool holds(tr_vec3 centre, double half_width, const extent *box)
{
    return tr_largest(tr_add(tr_abs(tr_sub(box->centre, centre)), box->half)) <= half_width * LOOSENESS;
}

static int octant_of(const cell *parent, tr_vec3 point)
{
    return (point.x >= parent->centre.x) | (point.y >= parent->centre.y) << 1 | (point.z >= parent->centre.z) << 2;
}

static tr_vec3 octant_centre(const cell *parent, int octant)
{
    tr_vec3 signs = {octant & 1 ? 1 : -1, octant & 2 ? 1 : -1, octant & 4 ? 1 : -1};
    return tr_add_scaled(parent->centre, signs, parent->half_width / 2);
}

static bool fits_child(const cell *parent, const extent *box)
{
    double half_width = parent->half_width / 2;
    return tr_largest(box->half) <= half_width * (LOOSENESS - 1) &&
           holds(octant_centre(parent, octant_of(parent, box->centre)), half_width, box);
}

static uint32_t add_child(tr_index *index, uint32_t parent, int octant)
{
    uint32_t id = index->first_free;
    if (id) {
        index->first_free = index->cells.items[id].parent;
    } else {
        id = (uint32_t)index->cells.count;
        TR_PUSH(index->cells, (cell){0});
    }
    cell *above = &index->cells.items[parent];
    index->cells.items[id] =
        (cell){.centre = octant_centre(above, octant), .half_width = above->half_width / 2, .parent = parent};
    above->children[octant] = id;
    above->child_count++;
    index->cell_count++;
    return id;
}

static entry entry_for(const cell *home, uint32_t item, const extent *box)
{
    entry result = {.item = item};
    tr_vec3 offset = tr_sub(box->centre, home->centre);
    tr_to_floats(offset, result.centre);
    tr_to_floats(tr_add_scaled(box->half, tr_add(tr_abs(offset), box->half), 2 * FLT_EPSILON), result.half);
    return result;
}

static extent extent_of(const cell *home, const entry *stored)
{
    return (extent){tr_add(home->centre, tr_from_floats(stored->centre)), tr_from_floats(stored->half)};
}

/* Stores the item in the deepest cell under `id` that will have it, and returns that cell. */
static uint32_t sink(tr_index *index, uint32_t id, uint32_t item, const extent *box)
{
    while (index->cells.items[id].split && fits_child(&index->cells.items[id], box)) {
        int octant = octant_of(&index->cells.items[id], box->centre);
        uint32_t child = index->cells.items[id].children[octant];
        id = child ? child : add_child(index, id, octant);
    }
    cell *home = &index->cells.items[id];
    index->places.items[item] = (place){id, (uint32_t)home->entries.count};
    TR_PUSH(home->entries, entry_for(home, item, box));
    return id;
}

static void redistribute(tr_index *index, uint32_t id)
{
    cell before = index->cells.items[id];
    index->cells.items[id].entries = (cell){0}.entries;
    TR_EACH (stored, before.entries) {
        extent box = extent_of(&before, stored);
        sink(index, id, stored->item, &box);
    }
    free(before.entries.items);
}

/* Each old child becomes the innermost child of a new one, twice its size. */
static void double_root(tr_index *index)
{
    index->cells.items[ROOT].half_width *= 2;
    for (int octant = 0; octant < 8; octant++) {
        uint32_t old = index->cells.items[ROOT].children[octant];
        if (!old)
            continue;
        index->cells.items[ROOT].child_count--;
        uint32_t id = add_child(index, ROOT, octant);
        cell *between = &index->cells.items[id];
        between->children[7 - octant] = old;
        between->child_count = 1;
        between->split = true;
        index->cells.items[old].parent = id;
    }
}

static void insert(tr_index *index, uint32_t item, const extent *box)
{
    double reach = tr_largest(tr_add(tr_abs(box->centre), box->half));
    if (reach > index->cells.items[ROOT].half_width && reach <= LARGEST_HALF_WIDTH) {
        while (reach > index->cells.items[ROOT].half_width)
            double_root(index);
        redistribute(index, ROOT);
    }
    uint32_t id = sink(index, ROOT, item, box);
    /* Splitting may leave every entry in one child, which then splits in its turn. */
    while (!index->cells.items[id].split && index->cells.items[id].entries.count > CELL_CAPACITY &&
           index->cells.items[id].half_width > SMALLEST_HALF_WIDTH) {
        index->cells.items[id].split = true;
        redistribute(index, id);
        id = index->places.items[item].cell;
    }
}

static void prune(tr_index *index, uint32_t id)
{
    for (cell *at = &index->cells.items[id]; !at->child_count; at = &index->cells.items[id]) {
        if (at->entries.count < CELL_CAPACITY / 2)
            at->split = false;
        if (at->entries.count || id == ROOT)
            return;
        uint32_t parent = at->parent;
        cell *above = &index->cells.items[parent];
        above->children[octant_of(above, at->centre)] = NO_CELL;
        above->child_count--;
        free(at->entries.items);
        *at = (cell){.parent = index->first_free};
        index->first_free = id;
        index->cell_count--;
        id = parent;
    }
}

void tr_index_remove(tr_index *index, uint32_t item)
{
    if (item >= index->places.count || !index->places.items[item].cell)
        return;
    place was = index->places.items[item];
    cell *home = &index->cells.items[was.cell];
    entry last = home->entries.items[--home->entries.count];
    home->entries.items[was.entry] = last;
    index->places.items[last.item].entry = was.entry;
    index->places.items[item].cell = NO_CELL;
    prune(index, was.cell);
}

void tr_index_put(tr_index *index, uint32_t item, tr_box box)
{
    extent bounds = {tr_box_centre(box), tr_box_half(box)};
    tr_vec3 reach = tr_add(tr_abs(bounds.centre), bounds.half);
    if (!tr_finite(reach) || tr_largest(reach) > 1e30)
        bounds = (extent){TR_ZERO, {1e31, 1e31, 1e31}};
    while (index->places.count <= item)
        TR_PUSH(index->places, (place){0});

    place at = index->places.items[item];
    cell *home = &index->cells.items[at.cell];
    if (at.cell && holds(home->centre, home->half_width, &bounds) && !(home->split && fits_child(home, &bounds))) {
        home->entries.items[at.entry] = entry_for(home, item, &bounds);
        return;
    }
    tr_index_remove(index, item);
    insert(index, item, &bounds);
}

/* An entry's address is in its cell, so the cell is fetched further ahead. */
void tr_index_expect(const tr_index *index, const uint32_t *items, size_t count)
{
    enum { ENTRY_LEAD = 4, CELL_LEAD = 8 };
    if (count <= CELL_LEAD || items[CELL_LEAD] >= index->places.count || items[ENTRY_LEAD] >= index->places.count)
        return;
    const cell *later = &index->cells.items[index->places.items[items[CELL_LEAD]].cell];
    __builtin_prefetch(later);
    __builtin_prefetch(&later->entries);
    __builtin_prefetch(&later->split);
    place sooner = index->places.items[items[ENTRY_LEAD]];
    if (sooner.cell)
        __builtin_prefetch(&index->cells.items[sooner.cell].entries.items[sooner.entry], 1);
}

/* Narrows `crossing` to the planes that still cut the cell. False if the cell is wholly outside. */
static bool classify(const cell *tested, const tr_region *region, unsigned *crossing)
{
    tr_vec3 centre = tr_sub(tested->centre, region->origin), half = tr_scale(TR_ONES, tested->half_width * LOOSENESS);
    for (int i = 0; i < region->plane_count; i++) {
        if (!(*crossing >> i & 1))
            continue;
        if (tr_plane_reach(&region->planes[i], centre, half) < 0)
            return false;
        if (tr_plane_reach(&region->planes[i], centre, tr_scale(half, -1)) > 0)
            *crossing &= ~(1U << i);
    }
    return true;
}

static void collect(const cell *home, const tr_region *region, unsigned crossing, tr_index_items *found)
{
    TR_RESERVE(*found, found->count + home->entries.count);
    if (!crossing) {
        TR_EACH (stored, home->entries)
            found->items[found->count++] = stored->item;
        return;
    }
    tr_region cutting = {0};
    for (int i = 0; i < region->plane_count; i++)
        if (crossing >> i & 1)
            cutting.planes[cutting.plane_count++] = region->planes[i];
    tr_vec3 offset = tr_sub(home->centre, region->origin);
    TR_EACH (stored, home->entries)
        if (tr_region_touches(&cutting, tr_add(offset, tr_from_floats(stored->centre)), tr_from_floats(stored->half)))
            found->items[found->count++] = stored->item;
}

void tr_index_search(const tr_index *index, const tr_region *region, tr_index_items *found)
{
    struct visit {
        uint32_t id;
        unsigned crossing;
    } pending[DEEPEST * 8];
    size_t count = 0;
    pending[count++] = (struct visit){ROOT, (1U << region->plane_count) - 1};
    while (count) {
        struct visit visit = pending[--count];
        const cell *at = &index->cells.items[visit.id];
        if (visit.id != ROOT && !classify(at, region, &visit.crossing))
            continue;
        if (at->entries.count)
            collect(at, region, visit.crossing, found);
        for (int octant = 0; at->child_count && octant < 8; octant++)
            if (at->children[octant])
                pending[count++] = (struct visit){at->children[octant], visit.crossing};
    }
}

static bool overlaps(tr_vec3 apart, tr_vec3 reach)
{
    return (fabs(apart.x) <= reach.x) & (fabs(apart.y) <= reach.y) & (fabs(apart.z) <= reach.z);
}

/* A bit for each octant whose centre, `step` from `offset` on each axis, is within reach of the origin. */
static unsigned octants_reached(tr_vec3 offset, double step, tr_vec3 reach)
{
    unsigned x = (fabs(offset.x - step) <= reach.x) * 0x55U | (fabs(offset.x + step) <= reach.x) * 0xaaU;
    unsigned y = (fabs(offset.y - step) <= reach.y) * 0x33U | (fabs(offset.y + step) <= reach.y) * 0xccU;
    unsigned z = (fabs(offset.z - step) <= reach.z) * 0x0fU | (fabs(offset.z + step) <= reach.z) * 0xf0U;
    return x & y & z;
}

void tr_index_search_box(const tr_index *index, tr_box box, tr_index_items *found)
{
    tr_vec3 centre = tr_box_centre(box), half = tr_box_half(box);
    uint32_t pending[DEEPEST * 8];
    pending[0] = ROOT;
    for (size_t count = 1; count;) {
        const cell *at = &index->cells.items[pending[--count]];
        tr_vec3 offset = tr_sub(at->centre, centre);
        TR_EACH (stored, at->entries)
            if (overlaps(tr_add(offset, tr_from_floats(stored->centre)), tr_add(half, tr_from_floats(stored->half))))
                TR_PUSH(*found, stored->item);
        tr_vec3 reach = tr_add_scaled(half, TR_ONES, at->half_width / 2 * LOOSENESS);
        unsigned reached = at->child_count ? octants_reached(offset, at->half_width / 2, reach) : 0;
        for (; reached; reached &= reached - 1) {
            pending[count] = at->children[__builtin_ctz(reached)];
            count += pending[count] != NO_CELL;
        }
    }
}

static bool cell_is_sound(const tr_index *index, uint32_t id)
{
    const cell *at = &index->cells.items[id];
    int children = 0;
    for (int octant = 0; octant < 8; octant++) {
        const cell *child = &index->cells.items[at->children[octant]];
        if (!at->children[octant])
            continue;
        children++;
        if (child->parent != id || !tr_same(child->centre, octant_centre(at, octant)) ||
            child->half_width * 2 != at->half_width)
            return false;
    }
    TR_EACH (stored, at->entries) {
        place where = index->places.items[stored->item];
        extent box = extent_of(at, stored);
        if (where.cell != id || &at->entries.items[where.entry] != stored ||
            (id != ROOT && !holds(at->centre, at->half_width * 1.001, &box)))
            return false;
    }
    return children == at->child_count && (id == ROOT || children || at->entries.count);
}

bool tr_index_is_sound(const tr_index *index)
{
    size_t cells = 0, stored = 0, placed = 0;
    for (uint32_t id = ROOT; id < index->cells.count; id++) {
        if (index->cells.items[id].half_width == 0)
            continue;
        if (!cell_is_sound(index, id))
            return false;
        cells++;
        stored += index->cells.items[id].entries.count;
    }
    TR_EACH (where, index->places)
        placed += where->cell != NO_CELL;
    return cells == index->cell_count && stored == placed;
}
