/* Commands that create and query terrain, forests, water and the sky. */
#include "land/skybox.h"
#include "land/terrain.h"
#include "scene/components/material.h"
#include "scene/outdoors/outdoors.h"
#include "scene/outdoors/waters.h"
#include "scene/transform.h"
#include "script/assets.h"
#include "script/binding/command.h"
#include "stage/views.h"

static bool create_scenery(tr_call *call, tr_kind kind)
{
    return tr_finish_making(call, tr_node_create(call->world, kind, NULL, &call->err));
}

/* Gives a new terrain the generator that the world was stored with, unless the call names one. On failure it deletes
 * the terrain. Accepts TR_WORLD as a failure. */
static bool pin_generator(tr_call *call, tr_node terrain)
{
    const tr_stage_store *store = &call->stage->store;
    size_t size;
    const char *pinned = store->recall ? store->recall(store->context, TR_PINNED_GENERATOR, &size) : NULL;
    TR_EACH (setting, call->settings)
        pinned = setting->property == tr_property_by_id(TR_PROP_GENERATOR) ? NULL : pinned;
    if (!terrain || !pinned)
        return terrain != TR_WORLD;
    long generator = strtol(pinned, NULL, 10);
    if (generator >= 1 && generator <= TR_NEWEST_GENERATOR)
        return tr_node_set(call->world, terrain, TR_PROP_GENERATOR, (tr_value){.number = (double)generator},
                           &call->err);
    tr_node_delete(call->world, terrain);
    return tr_fail(&call->err, TR_FILE,
                   "this world was stored on terrain of -generator %ld, which needs a newer Troupe", generator);
}

static bool create_terrain(tr_call *call)
{
    tr_node terrain = tr_node_create(call->world, TR_TERRAIN, NULL, &call->err);
    if (!pin_generator(call, terrain) || !tr_finish_making(call, terrain))
        return false;
    tr_stand_first_camera(call->stage);
    return true;
}

static bool create_forest(tr_call *call)
{
    return create_scenery(call, TR_FOREST);
}

static bool create_water(tr_call *call)
{
    return create_scenery(call, TR_WATER);
}

static bool create_sky(tr_call *call)
{
    return create_scenery(call, TR_SKY);
}

static bool get_ground_height(tr_call *call)
{
    tr_land land = tr_world_land(call->world);
    return tr_return(
        call, Tcl_NewDoubleObj(tr_land_height(&land, call->arg[0].value.number, call->arg[1].value.number, NULL)));
}

static bool get_ground_normal(tr_call *call)
{
    tr_land land = tr_world_land(call->world);
    tr_vec3 normal;
    tr_land_height(&land, call->arg[0].value.number, call->arg[1].value.number, &normal);
    return tr_return(call, tr_new_tidy_vector(normal));
}

// clang-format off
const tr_command TR_OUTDOOR_COMMANDS[] = {
    {"CreateTerrain", create_terrain, "", TR_PROPERTIES,
     "Endless land, grown from its `-seed`. It hides any terrain that was shown before.",
     "CreateTerrain -seed 7 -relief 300"},
    {"CreateForest", create_forest, "", TR_PROPERTIES,
     "Spruce and birch, grown from its `-seed` wherever the land suits them.",
     "CreateForest -density 200 -birch 0.4"},
    {"CreateWater", create_water, "", TR_PROPERTIES,
     "Water, level with its position: endless, or a disc of its `-radius`.",
     "CreateWater -waves 0.3"},
    {"CreateSky", create_sky, "", TR_PROPERTIES,
     "A sky with its sun, stars and weather, which lights the world by its `-hour`.",
     "CreateSky -hour 17 -daylength 600"},
    {"GetGroundHeight", get_ground_height, "x:number z:number", TR_QUERY,
     "The height of the terrain there; 0 if there is none.",
     "GetGroundHeight 10 -20"},
    {"GetGroundNormal", get_ground_normal, "x:number z:number", TR_QUERY,
     "The unit vector that stands square to the ground there. Its y is the cosine of the slope.",
     "GetGroundNormal 10 -20"},
    {0},
};
// clang-format on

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

static tr_image *load_face(tr_call *call, tr_face face)
{
    char *file = tr_copy_text(tr_text_of(call->script, call->arg[face].word).bytes);
    tr_image *image = tr_script_load_image(call->script, file, &call->err);
    free(file);
    return tr_image_retain(image);
}

/* One image, so that it is kept, cloned and sent like any texture. NULL on failure. */
static tr_image *load_cross(tr_call *call)
{
    tr_image *faces[TR_FACE_COUNT] = {0}, *cross = NULL;
    tr_face count = 0;
    for (; count < TR_FACE_COUNT; count++) {
        faces[count] = load_face(call, count);
        if (!faces[count])
            break;
    }
    if (count == TR_FACE_COUNT) {
        cross = tr_skybox_cross(faces);
        cross->name = tr_copy_text(faces[0]->name);
    }
    for (tr_face face = 0; face < count; face++)
        tr_image_release(faces[face]);
    return cross;
}

static bool create_skybox(tr_call *call)
{
    tr_image *cross = load_cross(call);
    tr_node sky = cross ? tr_node_create(call->world, TR_SKY, NULL, &call->err) : TR_WORLD;
    if (sky)
        tr_node_set_material_field(call->world, sky, TR_TEXTURE, (const void *)&cross);
    tr_image_release(cross);
    return tr_finish_making(call, sky);
}

static bool get_sun_direction(tr_call *call)
{
    tr_node sky = tr_world_sky(call->world);
    if (!sky)
        return tr_fail(&call->err, TR_VALUE, "no sky is shown; make one with CreateSky");
    tr_vec3 way = tr_sun_direction(tr_sky_hour(tr_node_sky(call->world, sky), tr_world_time(call->world)));
    return tr_return(call, tr_new_tidy_vector(way));
}

// clang-format off
const tr_command TR_SKY_COMMANDS[] = {
    {"CreateSkybox", create_skybox, "right:word left:word top:word bottom:word front:word back:word", TR_PROPERTIES,
     "A sky that shows six pictures, as the inside of a cube whose front is north. For a panorama or a cross, give "
     "`CreateSky` a `-texture`.",
     "CreateSkybox boards.png boards.png boards.png boards.png boards.png boards.png"},
    {"GetSunDirection", get_sun_direction, "", TR_QUERY,
     "The unit vector towards the sky's sun. At night its y is below 0.",
     "CreateSky -hour 17; GetSunDirection"},
    {0},
};
// clang-format on

static bool get_water_height(tr_call *call)
{
    tr_water_spot spot = tr_world_water_at(call->world, call->arg[0].value.number, call->arg[1].value.number);
    return tr_return(call, spot.node ? Tcl_NewDoubleObj(spot.height) : Tcl_NewObj());
}

// clang-format off
const tr_command TR_WATER_COMMANDS[] = {
    {"GetWaterHeight", get_water_height, "x:number z:number", TR_QUERY,
     "The height of the water there just now, with its waves, even where land stands above it; empty if there is none.",
     "CreateWater; GetWaterHeight 10 -20"},
    {0},
};
// clang-format on
