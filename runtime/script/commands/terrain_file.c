#include "script/commands/terrain_file.h"

#include "scene/outdoors/outdoors.h"
#include "scene/transform.h"
#include "script/assets.h"
#include "stage/views.h"

enum { FILE_OR_URL, SPACING, LOW, HIGH };

static double given_or(const tr_call *call, int option, double otherwise)
{
    return call->arg[option].word ? call->arg[option].value.number : otherwise;
}

static bool check_scale(tr_call *call)
{
    double spacing = given_or(call, SPACING, 1);
    if (spacing < TR_MIN_GRID_SPACING || spacing > TR_MAX_GRID_SPACING)
        return tr_fail(&call->err, TR_VALUE, "-spacing must be from %g to %.0f", TR_MIN_GRID_SPACING,
                       TR_MAX_GRID_SPACING);
    return tr_max(fabs(given_or(call, LOW, 0)), fabs(given_or(call, HIGH, 0))) <= TR_MAX_GRID_HEIGHT ||
           tr_fail(&call->err, TR_VALUE, "-low and -high must be within %.0f of 0", TR_MAX_GRID_HEIGHT);
}

/* A reference to the grid at the scale that the call asks for. An end that is not given keeps the range's size. */
static tr_elevation *scaled(const tr_call *call, tr_elevation *loaded)
{
    if (!call->arg[SPACING].word && !call->arg[LOW].word && !call->arg[HIGH].word)
        return tr_elevation_retain(loaded);
    tr_elevation *grid = tr_elevation_create(loaded->columns, loaded->rows);
    grid->spacing_x = given_or(call, SPACING, loaded->spacing_x);
    grid->spacing_z = given_or(call, SPACING, loaded->spacing_z);
    bool is_picture = loaded->white > 0;
    double base = is_picture ? 0 : loaded->lowest, range = is_picture ? loaded->white : loaded->highest - base;
    double low = given_or(call, LOW, base);
    double high = given_or(call, HIGH, low + (is_picture ? tr_elevation_usual_white(grid) : range));
    double factor = range > 0 ? (high - low) / range : 0;
    for (size_t i = 0; i < tr_elevation_samples(grid); i++)
        grid->heights[i] =
            (float)tr_clamp(low + (loaded->heights[i] - base) * factor, -TR_MAX_GRID_HEIGHT, TR_MAX_GRID_HEIGHT);
    tr_elevation_finish(grid);
    return grid;
}

static bool is_given(const tr_call *call, tr_property_id id)
{
    TR_EACH (setting, call->settings)
        if (setting->property == tr_property_by_id(id))
            return true;
    return false;
}

/* Snow caps the top quarter of a real mountain, and leaves hills and plateaus bare. */
static void suit_snow_line(tr_world *world, tr_node terrain, const tr_elevation *grid)
{
    const double least_rise = 900;
    double line = grid->lowest + tr_max(0.72 * (grid->highest - grid->lowest), least_rise);
    line = tr_node_world_position(world, terrain).y + line * fabs(tr_node_pose(world, terrain)->scale.y);
    tr_node_set(world, terrain, TR_PROP_SNOW_LINE, (tr_value){.number = round(line)}, &(tr_error){0});
}

static bool load_terrain(tr_call *call)
{
    if (!check_scale(call))
        return false;
    tr_elevation *loaded = tr_script_load_elevation(call->script, call->arg[FILE_OR_URL].value.text.bytes, &call->err);
    tr_node terrain = loaded ? tr_node_create(call->world, TR_TERRAIN, NULL, &call->err) : TR_WORLD;
    if (!terrain)
        return false;
    tr_elevation *grid = scaled(call, loaded);
    tr_node_give_elevation(call->world, terrain, grid);
    bool made = tr_finish_making(call, terrain);
    if (made && !is_given(call, TR_PROP_SNOW_LINE))
        suit_snow_line(call->world, terrain, grid);
    tr_elevation_release(grid);
    tr_stand_first_camera(call->stage);
    return made;
}

// clang-format off
const tr_command TR_TERRAIN_FILE_COMMANDS[] = {
    {"LoadTerrain", load_terrain, "fileOrUrl:text -spacing:size -low:number -high:number", TR_PROPERTIES,
     "Land from a USGS DEM, SRTM tile, ESRI ASCII grid, GeoTIFF or grey PNG, in metres, centred on the origin with "
     "north to -Z. `-texture` drapes an image over it. `-spacing` sets the distance between samples; `-low` and "
     "`-high` set the heights of a picture's black and white, or of another file's lowest and highest samples.",
     "LoadTerrain volcano.asc -snowline 900"},
    {0},
};
// clang-format on
