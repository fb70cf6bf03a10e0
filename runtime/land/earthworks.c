/* Keeps earthworks in a quadtree, and applies them to heights and trees. */
#include "land/earthworks.h"

#include "base/table.h"
#include "base/vector.h"

/* The share of its radius within which a flattening is level. */
static const double LEVEL_SHARE = 0.6;
static const double FARTHEST = 0x1p30;

enum { DEEPEST = 30, STROKES_A_QUARTER = 4 };

typedef struct stroke {
    tr_link link, pile_link;
    tr_earthwork work;
    struct stroke *next;
} stroke;

/* Of a quadtree. A stroke stays in the first quarter on the way to its middle that has room, so none ever moves. */
typedef struct quarter {
    tr_map_rect reach; /* of all that has been in or under it */
    stroke *first;
    size_t count;
    struct quarter *parts[4];
} quarter;

struct tr_earthworks {
    quarter *root;
    tr_table by_id, by_pile;
    size_t counts[2]; /* each indexed by whether they are stored */
    uint64_t next_ids[2];
    uint64_t version;
};

/* A way down the tree. */
typedef struct {
    quarter **links[DEEPEST + 1];
    int depth;
    double x, z, half;
} descent;

tr_earthworks *tr_earthworks_create(void)
{
    tr_earthworks *earthworks = TR_NEW(tr_earthworks);
    *earthworks = (tr_earthworks){.next_ids = {1, TR_FIRST_STORED_EARTHWORK}};
    return earthworks;
}

void tr_earthworks_destroy(tr_earthworks *earthworks)
{
    quarter *waiting[4 * DEEPEST + 4] = {earthworks->root};
    for (size_t count = 1; count;) {
        quarter *q = waiting[--count];
        for (int i = 0; q && i < 4; i++)
            waiting[count++] = q->parts[i];
        for (stroke *s = q ? q->first : NULL, *next; s; s = next) {
            next = s->next;
            free(s);
        }
        free(q);
    }
    tr_table_free(&earthworks->by_id);
    tr_table_free(&earthworks->by_pile);
    free(earthworks);
}

static tr_map_rect reach_of(const tr_earthwork *work)
{
    return (tr_map_rect){work->x - work->radius, work->z - work->radius, work->x + work->radius,
                         work->z + work->radius};
}

static bool meet(tr_map_rect a, tr_map_rect b)
{
    return a.max_x >= b.min_x && a.min_x <= b.max_x && a.max_z >= b.min_z && a.min_z <= b.max_z;
}

static tr_map_rect joined(tr_map_rect a, tr_map_rect b)
{
    return (tr_map_rect){tr_min(a.min_x, b.min_x), tr_min(a.min_z, b.min_z), tr_max(a.max_x, b.max_x),
                         tr_max(a.max_z, b.max_z)};
}

bool tr_earthwork_check(const tr_earthwork *work, tr_error *err)
{
    if (work->kind > TR_FELLING)
        return tr_fail(err, TR_VALUE, "there is no such kind of earthwork");
    if (!(fabs(work->x) <= FARTHEST && fabs(work->z) <= FARTHEST))
        return tr_fail(err, TR_VALUE, "that is beyond the edge of the world");
    if (!(work->radius > 0 && work->radius <= TR_WIDEST_EARTHWORK))
        return tr_fail(err, TR_VALUE, "the radius must be above 0 and at most %d", TR_WIDEST_EARTHWORK);
    return fabs(work->amount) <= TR_HIGHEST_EARTHWORK ||
           tr_fail(err, TR_VALUE, "the height must be from -%d to %d", TR_HIGHEST_EARTHWORK, TR_HIGHEST_EARTHWORK);
}

tr_pile tr_pile_of(const tr_earthwork *work)
{
    double side = 2;
    while (side < 2 * work->radius)
        side *= 2;
    return (tr_pile){floor(work->x / side) * side + 0.0, floor(work->z / side) * side + 0.0, side,
                     side > 2 ? side / 4 : 0};
}

static uint64_t pile_key(const tr_earthwork *work)
{
    tr_pile pile = tr_pile_of(work);
    double key[] = {pile.west, pile.north, pile.side, work->kind == TR_FELLING, tr_earthwork_is_stored(work->id)};
    return tr_hash_bytes(key, sizeof key);
}

bool tr_check_earthwork_counts(size_t all, size_t in_pile, tr_error *err)
{
    if (all >= TR_MOST_EARTHWORKS)
        return tr_fail(err, TR_LIMIT, "this world holds %d earthworks; restore some land first", TR_MOST_EARTHWORKS);
    return in_pile < TR_MOST_IN_A_PILE ||
           tr_fail(err, TR_LIMIT, "%d earthworks of about that size lie there already; restore that land first",
                   TR_MOST_IN_A_PILE);
}

bool tr_earthworks_check_room(const tr_earthworks *earthworks, const tr_earthwork *work, size_t times, tr_error *err)
{
    size_t in_pile = 0;
    for (tr_link *link = tr_table_find(&earthworks->by_pile, pile_key(work)); link; link = tr_table_find_next(link))
        in_pile++;
    return tr_check_earthwork_counts(earthworks->counts[tr_earthwork_is_stored(work->id)] / times, in_pile / times,
                                     err);
}

static void descend(descent *way, const tr_earthwork *work)
{
    bool east = work->x >= way->x, south = work->z >= way->z;
    way->half /= 2;
    way->x += east ? way->half : -way->half;
    way->z += south ? way->half : -way->half;
    quarter *from = *way->links[way->depth];
    way->links[++way->depth] = &from->parts[east + 2 * south];
}

static quarter *make_room(tr_earthworks *earthworks, const tr_earthwork *work)
{
    for (descent way = {{&earthworks->root}, .half = FARTHEST};; descend(&way, work)) {
        quarter *q = *way.links[way.depth];
        if (!q) {
            q = *way.links[way.depth] = TR_NEW(quarter);
            q->reach = reach_of(work);
        }
        q->reach = joined(q->reach, reach_of(work));
        if (q->count < STROKES_A_QUARTER || way.depth == DEEPEST)
            return q;
    }
}

static uint64_t digest_of(const tr_earthwork *work)
{
    double numbers[] = {work->kind, work->x, work->z, work->radius, work->amount};
    return tr_hash_number(tr_hash_bytes(numbers, sizeof numbers) + work->id);
}

void tr_earthworks_add(tr_earthworks *earthworks, const tr_earthwork *work)
{
    stroke *s = TR_NEW(stroke);
    s->work = *work;
    tr_earthworks_remove(earthworks, s->work.id);
    quarter *q = make_room(earthworks, &s->work);
    s->next = q->first;
    q->first = s;
    q->count++;
    tr_table_add(&earthworks->by_id, &s->link, tr_hash_number(s->work.id));
    tr_table_add(&earthworks->by_pile, &s->pile_link, pile_key(&s->work));
    earthworks->counts[tr_earthwork_is_stored(s->work.id)]++;
    earthworks->version += digest_of(&s->work);
}

static bool take_from(quarter *q, const stroke *s)
{
    stroke **link = &q->first;
    while (*link && *link != s)
        link = &(*link)->next;
    if (!*link)
        return false;
    *link = s->next;
    q->count--;
    return true;
}

static bool is_empty(const quarter *q)
{
    return !q->count && !q->parts[0] && !q->parts[1] && !q->parts[2] && !q->parts[3];
}

void tr_earthworks_remove(tr_earthworks *earthworks, uint64_t id)
{
    bool stored = tr_earthwork_is_stored(id);
    if (id >= earthworks->next_ids[stored])
        earthworks->next_ids[stored] = id + 1;
    stroke *s = tr_table_find(&earthworks->by_id, tr_hash_number(id));
    if (!s)
        return;
    descent way = {{&earthworks->root}, .half = FARTHEST};
    while (!take_from(*way.links[way.depth], s))
        descend(&way, &s->work);
    for (; way.depth >= 0 && is_empty(*way.links[way.depth]); way.depth--) {
        free(*way.links[way.depth]);
        *way.links[way.depth] = NULL;
    }
    tr_table_remove(&earthworks->by_id, &s->link);
    tr_table_remove(&earthworks->by_pile, &s->pile_link);
    earthworks->counts[stored]--;
    earthworks->version -= digest_of(&s->work);
    free(s);
}

static int by_id(const void *a, const void *b)
{
    uint64_t first = ((const tr_earthwork *)a)->id, second = ((const tr_earthwork *)b)->id;
    return (first > second) - (first < second);
}

void tr_earthworks_find(const tr_earthworks *earthworks, tr_map_rect area, tr_earthwork_list *found)
{
    const quarter *waiting[4 * DEEPEST + 4];
    size_t before = found->count, count = earthworks->root != NULL;
    for (waiting[0] = earthworks->root; count;) {
        const quarter *q = waiting[--count];
        if (!meet(q->reach, area))
            continue;
        for (const stroke *s = q->first; s; s = s->next)
            if (meet(reach_of(&s->work), area))
                TR_PUSH(*found, s->work);
        for (int i = 0; i < 4; i++)
            if (q->parts[i])
                waiting[count++] = q->parts[i];
    }
    if (found->count > before + 1)
        qsort(found->items + before, found->count - before, sizeof *found->items, by_id);
}

void tr_earthworks_list(const tr_earthworks *earthworks, tr_earthwork_list *found)
{
    tr_earthworks_find(earthworks, (tr_map_rect){-INFINITY, -INFINITY, INFINITY, INFINITY}, found);
}

const tr_earthwork *tr_earthworks_get(const tr_earthworks *earthworks, uint64_t id)
{
    const stroke *s = tr_table_find(&earthworks->by_id, tr_hash_number(id));
    return s ? &s->work : NULL;
}

size_t tr_earthworks_count(const tr_earthworks *earthworks, bool stored)
{
    return earthworks->counts[stored];
}

uint64_t tr_earthworks_next_id(const tr_earthworks *earthworks, bool stored)
{
    return earthworks->next_ids[stored];
}

uint64_t tr_earthworks_version(const tr_earthworks *earthworks)
{
    return earthworks->version;
}

/* 0 at the middle, and 1 at the rim. */
static double share_of_radius(const tr_earthwork *work, double x, double z)
{
    return sqrt((x - work->x) * (x - work->x) + (z - work->z) * (z - work->z)) / work->radius;
}

static double shaped(const tr_earthwork *work, double x, double z, double height)
{
    double inward = work->kind == TR_FELLING ? 0 : 1 - share_of_radius(work, x, z);
    if (inward <= 0)
        return height;
    if (work->kind == TR_RAISING)
        return height + work->amount * tr_smooth_clamped(inward);
    return work->amount + (height - work->amount) * (1 - tr_smooth_clamped(inward / (1 - LEVEL_SHARE)));
}

double tr_earthworks_shape(const tr_earthwork_list *works, double x, double z, double height)
{
    TR_EACH (work, *works)
        height = shaped(work, x, z, height);
    return height;
}

static int place_within(double steps, int count)
{
    return (int)tr_clamp(floor(steps), 0, count);
}

void tr_earthworks_shape_lattice(const tr_earthwork_list *works, double x, double z, double step, int columns, int rows,
                                 double *heights)
{
    TR_EACH (work, *works) {
        tr_map_rect reach = reach_of(work);
        int west = place_within((reach.min_x - x) / step, columns);
        int east = place_within((reach.max_x - x) / step + 2, columns);
        int south = work->kind == TR_FELLING ? 0 : place_within((reach.max_z - z) / step + 2, rows);
        for (int row = place_within((reach.min_z - z) / step, rows); row < south; row++)
            for (int column = west; column < east; column++) {
                double *height = &heights[(size_t)row * (size_t)columns + (size_t)column];
                *height = shaped(work, x + column * step, z + row * step, *height);
            }
    }
}

bool tr_earthworks_fell(const tr_earthwork_list *works, double x, double z)
{
    TR_EACH (work, *works)
        if (work->kind == TR_FELLING && share_of_radius(work, x, z) <= 1)
            return true;
    return false;
}
