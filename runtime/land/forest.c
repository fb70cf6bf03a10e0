/* Each square of a fine grid has one site for a tree. Of every four squares one is promoted to the next level, and so
 * on, which gives each site a rank. A denser forest uses sites of higher rank, so it only adds to a thinner one. */
#include "land/forest.h"

#include "land/noise.h"

static const double SQUARE = 2.5, SITES_PER_HECTARE = 1600;
/* The share of sites that glades and thin stands leave, on land that suits. */
static const double USUAL_STOCKING = 0.8;
/* Slopes are measured over this many metres. */
static const double SLOPE_RUN = 2;

/* Added to the seed, for unrelated random numbers. The promotions take one for each level. */
enum { PROMOTIONS, SITES = TR_FOREST_LEVELS, GLADES, STANDS, GROVES, AGES, TIMBER };

typedef struct {
    const tr_placed_forest *placed;
    const tr_land *land;
    uint64_t seed;
    tr_box extent;
    double least_upright, timber_band;
} rules;

typedef struct {
    int64_t x, z;
} square;

/* A series, since the library's cos differs between machines. */
static double cosine(double degrees)
{
    double a = tr_radians(degrees) * tr_radians(degrees);
    return 1 - a / 2 * (1 - a / 12 * (1 - a / 30 * (1 - a / 56 * (1 - a / 90))));
}

static rules rules_of(const tr_placed_forest *placed, const tr_land *land)
{
    const tr_forest *forest = &placed->forest;
    return (rules){placed,
                   land,
                   tr_hash_number((uint64_t)forest->seed ^ 0x74726565U),
                   tr_land_extent(land),
                   cosine(forest->steepest),
                   tr_clamp(0.3 * (forest->timber_line - forest->shore_line), 1, 200)};
}

static double ramp(double value, double from, double to)
{
    return tr_clamp((value - from) / (to - from), 0, 1);
}

static double patches(const rules *r, uint64_t purpose, double x, double z, double size)
{
    /* Turned, so that their edges do not follow the axes. */
    return tr_noise(tr_hash_number(r->seed + purpose), (0.8 * x + 0.6 * z) / size + 0.5, (0.8 * z - 0.6 * x) / size);
}

/* The share of sites that have trees, before the land has its say. */
static double stocking(const rules *r, double x, double z)
{
    if (x < r->extent.min.x || x > r->extent.max.x || z < r->extent.min.z || z > r->extent.max.z)
        return 0;
    double radius = r->placed->forest.radius, east = x - r->placed->x, south = z - r->placed->z;
    double inside = radius > 0 ? ramp(sqrt(east * east + south * south), radius, 0.9 * radius) : 1;
    if (inside == 0)
        return 0;
    double glades = 0.6 * patches(r, GLADES, x, z, 170) + 0.4 * patches(r, STANDS, x, z, 47);
    /* A copse could lie wholly in a glade. */
    double least = radius > 0 ? USUAL_STOCKING * ramp(radius, 200, 50) : 0;
    return inside * (least + (1 - least / USUAL_STOCKING) * ramp(glades, -0.42, -0.2));
}

/* 1 in the lowlands, and 0 at the timber line, which is ragged below its limit. */
static double vigour(const rules *r, double x, double z, double height)
{
    double room = (r->placed->forest.timber_line - height) / r->timber_band;
    if (room <= 0 || room >= 1.4)
        return room > 0;
    return tr_clamp(room - 0.2 - 0.2 * patches(r, TIMBER, x, z, 60), 0, 1);
}

static double above_shore(const rules *r, double height)
{
    return r->land->source == TR_LEVEL_LAND ? INFINITY : height - r->placed->forest.shore_line;
}

static double suits_height(const rules *r, double x, double z, double height)
{
    return above_shore(r, height) < 0 ? 0 : sqrt(vigour(r, x, z, height));
}

static double suits_slope(const rules *r, double upright)
{
    double margin = 0.25 * (1 - r->least_upright);
    return margin > 0 ? ramp(upright, r->least_upright, r->least_upright + margin) : upright >= 1;
}

static double upright_at(const tr_land *land, double x, double z, double height)
{
    double east = (tr_land_base_height(land, x + SLOPE_RUN, z) - height) / SLOPE_RUN;
    double south = (tr_land_base_height(land, x, z + SLOPE_RUN) - height) / SLOPE_RUN;
    return 1 / sqrt(1 + east * east + south * south);
}

/* The leaning is evenly for and against, so that the forest's share holds over all but the shores. */
static double birch_share(const rules *r, double x, double z, double height)
{
    double share = r->placed->forest.birch;
    double leaning = tr_clamp(2.5 * patches(r, GROVES, x, z, 55), -0.9, 0.9) + 1.5 * ramp(above_shore(r, height), 4, 0);
    return share + tr_min(leaning, 1) * tr_min(share, 1 - share);
}

static tr_tree grow(const rules *r, double x, double z, double ground, uint64_t *random)
{
    tr_tree tree = {{x, tr_land_height(r->land, x, z, NULL), z}};
    tree.kind = tr_next_random(random) < birch_share(r, x, z, ground) ? TR_BIRCH : TR_SPRUCE;
    double youth = tr_next_random(random), stand = 0.85 + 0.15 * patches(r, AGES, x, z, 90);
    double grown = stand * (1 - 0.3 * youth - 0.5 * youth * youth * youth * youth);
    tree.height = (tree.kind == TR_BIRCH ? 19 : 24) * grown * (0.25 + 0.75 * vigour(r, x, z, ground));
    tree.radius = tree.height * (tree.kind == TR_BIRCH ? 0.0105 : 0.0125);
    tree.variation = tr_hash_number(*random + 1);
    return tree;
}

double tr_forest_level_least_rank(int level)
{
    return level == TR_FOREST_LEVELS - 1 ? 0 : SITES_PER_HECTARE / (4 << 2 * level);
}

double tr_forest_rank_limit(const tr_forest *forest)
{
    return forest->density / USUAL_STOCKING;
}

/* Which of its four squares in the level below. */
static square promoted_by(const rules *r, int level, square s)
{
    uint64_t hash = tr_hash_place(r->seed + PROMOTIONS + (uint64_t)level, s.x, s.z);
    return (square){2 * s.x + (int64_t)(hash & 1), 2 * s.z + (int64_t)(hash >> 1 & 1)};
}

static bool is_promoted(const rules *r, int level, square s)
{
    if (level == TR_FOREST_LEVELS - 1)
        return false;
    square chosen = promoted_by(r, level + 1, (square){(s.x - (s.x & 1)) / 2, (s.z - (s.z & 1)) / 2});
    return chosen.x == s.x && chosen.z == s.z;
}

static bool is_in_a_pond(const tr_placed_forest *placed, tr_vec3 foot)
{
    for (const tr_pond *pond = placed->ponds; pond < placed->ponds + placed->pond_count; pond++) {
        double east = foot.x - pond->x, south = foot.z - pond->z;
        if (foot.y <= pond->level && east * east + south * south <= pond->radius * pond->radius)
            return true;
    }
    return false;
}

static void try_site(const rules *r, int level, square s, tr_map_rect area, const tr_earthwork_list *works,
                     tr_trees *found)
{
    for (int above = level; above > 0; above--)
        s = promoted_by(r, above, s);
    uint64_t random = tr_hash_place(r->seed + SITES, s.x, s.z);
    double least = tr_forest_level_least_rank(level), most = SITES_PER_HECTARE / (1 << 2 * level);
    double rank = least + (most - least) * tr_next_random(&random);
    double x = ((double)s.x + 0.2 + 0.6 * tr_next_random(&random)) * SQUARE;
    double z = ((double)s.z + 0.2 + 0.6 * tr_next_random(&random)) * SQUARE;
    if (rank >= tr_forest_rank_limit(&r->placed->forest) || x < area.min_x || x > area.max_x || z < area.min_z ||
        z > area.max_z)
        return;
    /* The cheapest reasons against a tree come first. */
    double luck = tr_next_random(&random), chance = stocking(r, x, z);
    if (luck >= chance)
        return;
    double ground = tr_land_base_height(r->land, x, z);
    chance *= suits_height(r, x, z, ground);
    if (luck >= chance || luck >= chance * suits_slope(r, upright_at(r->land, x, z, ground)) ||
        tr_earthworks_fell(works, x, z))
        return;
    tr_tree tree = grow(r, x, z, ground, &random);
    tree.rank = rank;
    if (!is_in_a_pond(r->placed, tree.foot))
        TR_PUSH(*found, tree);
}

static tr_map_rect within_radius(const tr_placed_forest *placed, tr_map_rect area)
{
    double radius = placed->forest.radius > 0 ? placed->forest.radius : INFINITY;
    return (tr_map_rect){tr_max(area.min_x, placed->x - radius), tr_max(area.min_z, placed->z - radius),
                         tr_min(area.max_x, placed->x + radius), tr_min(area.max_z, placed->z + radius)};
}

static void find_levels(const tr_placed_forest *placed, const tr_land *land, int first, int last, tr_map_rect area,
                        tr_trees *found)
{
    area = within_radius(placed, area);
    if (area.min_x > area.max_x || area.min_z > area.max_z)
        return;
    rules r = rules_of(placed, land);
    tr_earthwork_list works = {0};
    tr_earthworks_find(land->earthworks, area, &works);
    for (int level = first; level <= last; level++) {
        if (tr_forest_level_least_rank(level) >= tr_forest_rank_limit(&placed->forest))
            continue;
        double side = SQUARE * (1 << level);
        square from = {(int64_t)floor(area.min_x / side), (int64_t)floor(area.min_z / side)};
        square to = {(int64_t)floor(area.max_x / side), (int64_t)floor(area.max_z / side)};
        for (square s = from; s.z <= to.z; s.z++)
            for (s.x = from.x; s.x <= to.x; s.x++)
                if (!is_promoted(&r, level, s))
                    try_site(&r, level, s, area, &works, found);
    }
    free(works.items);
}

void tr_forest_find(const tr_placed_forest *placed, const tr_land *land, tr_map_rect area, tr_trees *found)
{
    find_levels(placed, land, 0, TR_FOREST_LEVELS - 1, area, found);
}

void tr_forest_find_level(const tr_placed_forest *placed, const tr_land *land, int level, tr_map_rect area,
                          tr_trees *found)
{
    find_levels(placed, land, level, level, area, found);
}

double tr_forest_cover(const tr_placed_forest *placed, const tr_land *land, double x, double z, double height,
                       double upright)
{
    rules r = rules_of(placed, land);
    double chance = suits_slope(&r, upright) * suits_height(&r, x, z, height);
    double crowns = chance > 0 ? chance * stocking(&r, x, z) * placed->forest.density / 60 : 0;
    return 1 - 1 / (1 + crowns + crowns * crowns / 2);
}
