/* Samples the ground's height, from its source and its earthworks. */
#include "land/land.h"

#include "base/table.h"

double tr_land_spacing(const tr_land *land)
{
    double spacing = 1;
    if (land->source == TR_GRID_LAND)
        while (spacing > tr_min(land->elevation->spacing_x * land->scale.x, land->elevation->spacing_z * land->scale.z))
            spacing /= 2;
    return spacing;
}

tr_box tr_land_extent(const tr_land *land)
{
    tr_box box = {{-INFINITY, 0, -INFINITY}, {INFINITY, 0, INFINITY}};
    if (land->source == TR_PROCEDURAL_LAND) {
        box.min.y = -2 * land->terrain.relief;
        box.max.y = 2 * land->terrain.relief;
    } else if (land->source == TR_GRID_LAND) {
        const tr_elevation *grid = land->elevation;
        box.max =
            (tr_vec3){(grid->columns - 1) * grid->spacing_x / 2, grid->highest, (grid->rows - 1) * grid->spacing_z / 2};
        box.min = (tr_vec3){-box.max.x, grid->lowest, -box.max.z};
    }
    return (tr_box){tr_add(land->origin, tr_mul(box.min, land->scale)),
                    tr_add(land->origin, tr_mul(box.max, land->scale))};
}

double tr_land_base_height(const tr_land *land, double x, double z)
{
    if (land->source == TR_LEVEL_LAND)
        return 0;
    x = (x - land->origin.x) / land->scale.x;
    z = (z - land->origin.z) / land->scale.z;
    return land->origin.y + land->scale.y * (land->source == TR_PROCEDURAL_LAND
                                                 ? tr_terrain_height(&land->terrain, x, z)
                                                 : tr_elevation_height(land->elevation, x, z));
}

/* The same results as tr_land_base_height, but faster. */
static void sample_first_row(const tr_land *land, double x, double z, double step, int columns, double *heights)
{
    if (land->source != TR_PROCEDURAL_LAND) {
        for (int column = 0; column < columns; column++)
            heights[column] = tr_land_base_height(land, x + column * step, z);
        return;
    }
    for (int column = 0; column < columns; column++)
        heights[column] = (x + column * step - land->origin.x) / land->scale.x;
    tr_terrain_heights(&land->terrain, heights, (z - land->origin.z) / land->scale.z, columns, heights);
    for (int column = 0; column < columns; column++)
        heights[column] = land->origin.y + land->scale.y * heights[column];
}

void tr_land_sample(const tr_land *land, double x, double z, double step, int columns, int rows, double *heights)
{
    for (int row = 0; row < rows; row++)
        sample_first_row(land, x, z + row * step, step, columns, heights + (size_t)row * (size_t)columns);
    tr_earthwork_list works = {0};
    tr_earthworks_find(land->earthworks, (tr_map_rect){x, z, x + (columns - 1) * step, z + (rows - 1) * step}, &works);
    tr_earthworks_shape_lattice(&works, x, z, step, columns, rows, heights);
    free(works.items);
}

double tr_land_height(const tr_land *land, double x, double z, tr_vec3 *normal)
{
    double step = tr_land_spacing(land), west = floor(x / step) * step, north = floor(z / step) * step, corners[4];
    tr_land_sample(land, west, north, step, 2, 2, corners);
    bool north_east = x - west >= z - north;
    double slope_x = (north_east ? corners[1] - corners[0] : corners[3] - corners[2]) / step;
    double slope_z = (north_east ? corners[3] - corners[1] : corners[2] - corners[0]) / step;
    if (normal) {
        *normal = (tr_vec3){-slope_x, 1, -slope_z};
        tr_normalize(normal);
    }
    return corners[0] + slope_x * (x - west) + slope_z * (z - north);
}

static uint64_t base_stamp(const tr_land *land)
{
    const tr_terrain *t = &land->terrain;
    double numbers[] = {land->source,   t->seed,        t->generator,   t->style,      t->relief,     t->breadth,
                        land->origin.x, land->origin.y, land->origin.z, land->scale.x, land->scale.y, land->scale.z};
    return tr_hash_bytes(numbers, sizeof numbers) + (land->elevation ? land->elevation->digest : 0);
}

uint64_t tr_land_version(const tr_land *land)
{
    return base_stamp(land) + tr_hash_number(tr_earthworks_version(land->earthworks));
}

uint64_t tr_land_stamp(const tr_land *land, tr_map_rect area)
{
    uint64_t stamp = base_stamp(land);
    tr_earthwork_list works = {0};
    tr_earthworks_find(land->earthworks, area, &works);
    TR_EACH (work, works) {
        double numbers[] = {work->kind, work->x, work->z, work->radius, work->amount};
        stamp = tr_hash_number(stamp) + tr_hash_bytes(numbers, sizeof numbers);
    }
    free(works.items);
    return stamp;
}

tr_land tr_land_snapshot(const tr_land *land, tr_map_rect area)
{
    tr_land snapshot = *land;
    tr_elevation_retain(snapshot.elevation);
    snapshot.earthworks = tr_earthworks_create();
    tr_earthwork_list works = {0};
    tr_earthworks_find(land->earthworks, area, &works);
    TR_EACH (work, works)
        tr_earthworks_add(snapshot.earthworks, work);
    free(works.items);
    return snapshot;
}

void tr_land_free_snapshot(tr_land *snapshot)
{
    tr_elevation_release(snapshot->elevation);
    tr_earthworks_destroy(snapshot->earthworks);
}
