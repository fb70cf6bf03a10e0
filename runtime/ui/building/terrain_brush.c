/* Sizes, aims and previews a terrain brush. */
#include "ui/building/terrain_brush.h"

#include "base/table.h"
#include "scene/journal.h"
#include "scene/outdoors/outdoors.h"

enum { RINGS = 4, BEADS_A_RING = 10 }; /* ring n, counted from the middle, has n times as many */

static const double HEIGHT_STEP = 0.25;

const tr_catalogue_entry TR_TERRAIN_BRUSHES[TR_DIG_TOOLS] = {
    [TR_DIG_RAISE] = {"raise", "Heaps up the ground."},
    [TR_DIG_LOWER] = {"lower", "Digs a hollow."},
    [TR_DIG_FLATTEN] = {"flatten", "Levels the ground with your feet."},
    [TR_DIG_CLEAR] = {"clear", "Fells the trees in the ring."},
    [TR_DIG_RESTORE] = {"restore", "Takes back your digging in the ring."},
};

void tr_terrain_brush_resize(tr_dig *dig, int direction)
{
    dig->radius =
        direction < 0 ? tr_max(1, floor(dig->radius * 0.75)) : tr_min(TR_WIDEST_DIG, ceil(dig->radius / 0.75));
}

void tr_terrain_brush_change_height(tr_dig *dig, int direction)
{
    dig->height = tr_clamp(dig->height + direction * HEIGHT_STEP, HEIGHT_STEP, TR_DEEPEST_DIG);
}

static tr_vec3 towards(tr_vec3 from, double degrees, double distance)
{
    return tr_add_scaled(from, (tr_vec3){sin(tr_radians(degrees)), 0, cos(tr_radians(degrees))}, distance);
}

void tr_terrain_brush_aim(tr_dig *dig, const tr_world *world, tr_vec3 feet, double heading, double reach)
{
    tr_land land = tr_world_land(world);
    tr_vec3 at = towards(feet, heading, reach + dig->radius);
    at.y = tr_land_height(&land, feet.x, feet.z, NULL);
    dig->at = (tr_vec3){tr_tidy(at.x, 100), tr_tidy(at.y, 100), tr_tidy(at.z, 100)};
}

static void add_bead(const tr_dig *dig, const tr_land *land, tr_world *preview, tr_vec3 at, bool is_on_rim)
{
    tr_earthwork work = tr_dig_earthwork(dig);
    double now = tr_land_height(land, at.x, at.z, NULL);
    double then = tr_earthworks_shape(&(tr_earthwork_list){.items = &work, .count = 1}, at.x, at.z, now);
    /* What would be dug away hides anything under it, so there the bead lies on top, in another colour. */
    at.y = tr_max(now, then);
    tr_color color = is_on_rim    ? (tr_color){1, 0.85, 0.45, 1}
                     : then < now ? (tr_color){0.9, 0.35, 0.3, 1}
                                  : (tr_color){1, 1, 1, 1};
    tr_build_spec bead = {"sphere", TR_BUILD_AT | TR_BUILD_SCALE | TR_BUILD_COLOR, at,
                          .scale = tr_scale(TR_ONES, (is_on_rim ? 0.13 : 0.08) * sqrt(dig->radius)), .color = color};
    tr_error impossible;
    tr_build_make(preview, &bead, NULL, &impossible);
}

uint64_t tr_terrain_brush_show(const tr_dig *dig, const tr_world *world, tr_world *preview, uint64_t shown)
{
    tr_land land = tr_world_land(world);
    double numbers[] = {dig->tool, dig->at.x, dig->at.y, dig->at.z, dig->radius, dig->height};
    uint64_t digest = tr_hash_bytes(numbers, sizeof numbers) + tr_land_version(&land);
    if (digest == shown)
        return digest;
    tr_world_clear(preview);
    tr_journal_clear(preview);
    for (int ring = tr_dig_earthwork(dig).kind == TR_FELLING ? RINGS : 1; ring <= RINGS; ring++)
        for (int bead = 0, count = ring * BEADS_A_RING; bead < count; bead++)
            add_bead(dig, &land, preview, towards(dig->at, 360.0 * bead / count, dig->radius * ring / RINGS),
                     ring == RINGS);
    return digest;
}
