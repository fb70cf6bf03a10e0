/* How large a grid is, in metres. */
#include "base/encoding.h"
#include "base/vector.h"
#include "import/terrain/terrain.h"

#include <cpl_string.h>
#include <cpl_vsi.h>
#include <ogr_srs_api.h>
#include <string.h>
#include <strings.h>

static const double FOOT = 0.3048, SURVEY_FOOT = 1200.0 / 3937, EARTH_RADIUS = 6378137, DEGREE = M_PI / 180;
static const double USUAL_SPACING = 10;

/* The file of the same name with that extension, as text. */
static bool fetch_beside(const tr_import_job *job, const char *extension, tr_buffer *text)
{
    const char *dot = strrchr(job->name, '.');
    char *name = tr_format("%.*s.%s", (int)(dot ? (size_t)(dot - job->name) : strlen(job->name)), job->name, extension);
    tr_buffer reply = {0};
    bool found = job->source.fetch(job->source.context, name, &reply) && reply.count &&
                 tr_decode_text(reply.items, reply.count, text);
    free(reply.items);
    free(name);
    return found;
}

static bool read_world_file(const tr_grid_reader *reader, double transform[6])
{
    static const char path[] = TR_GDAL_MEMORY_FOLDER "world";
    tr_buffer text = {0};
    bool found = fetch_beside(reader->job, reader->format == TR_PNG_GRID ? "pgw" : "tfw", &text);
    if (found) {
        VSIFCloseL(VSIFileFromMemBuffer(path, (GByte *)text.items, text.count, FALSE));
        found = GDALLoadWorldFile(path, transform);
        VSIUnlink(path);
    }
    free(text.items);
    return found;
}

/* Either form of .prj. Neither reader follows a name to another file or a URL. NULL if it makes no sense. */
static OGRSpatialReferenceH parse_projection(char *text)
{
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    text += strspn(text, " \t\n");
    char **lines = CSLTokenizeString2(text, "\n", 0);
    bool is_wkt = text[strcspn(text, "[ \t\n")] == '[';
    OGRErr fault = !CSLCount(lines) ? OGRERR_FAILURE
                   : is_wkt         ? OSRImportFromWkt(system, &text)
                                    : OSRImportFromESRI(system, lines);
    CSLDestroy(lines);
    if (fault == OGRERR_NONE)
        return system;
    OSRRelease(system);
    return NULL;
}

/* In the older form of .prj, which has a setting on each line. */
static bool has_setting(const char *text, const char *name, const char *value)
{
    char **words = CSLTokenizeString2(text ? text : "", " \t\n", 0);
    int at = CSLFindString(words, name);
    bool has = at >= 0 && words[at + 1] && strcasecmp(words[at + 1], value) == 0;
    CSLDestroy(words);
    return has;
}

/* 0 if it is not known. */
static double metres_in(const char *unit)
{
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"m", 1},
                 {"metre", 1},
                 {"meter", 1},
                 {"ft", FOOT},
                 {"foot", FOOT},
                 {"feet", FOOT},
                 {"US survey foot", SURVEY_FOOT},
                 {"ftUS", SURVEY_FOOT},
                 {"us-ft", SURVEY_FOOT},
                 {"Foot_US", SURVEY_FOOT},
                 {"dm", 0.1},
                 {"cm", 0.01},
                 {"mm", 0.001},
                 {"km", 1000}};
    for (size_t i = 0; i < TR_COUNT(units) && unit; i++)
        if (strcasecmp(unit, units[i].name) == 0)
            return units[i].metres;
    return 0;
}

static double height_unit(const tr_grid_reader *reader, OGRSpatialReferenceH system, const char *projection)
{
    double stated = metres_in(GDALGetRasterUnitType(GDALGetRasterBand(reader->dataset, 1)));
    if (stated > 0)
        return stated;
    if (system && OSRIsVertical(system))
        return OSRGetTargetLinearUnits(system, "VERT_CS", NULL);
    return has_setting(projection, "Zunits", "FEET") ? FOOT : 1;
}

/* Metres in one of the map's units, along each of its axes. */
typedef struct {
    double east, north;
} map_unit;

static map_unit on_globe(OGRSpatialReferenceH system, double radians, double y)
{
    double major = system ? OSRGetSemiMajor(system, NULL) : EARTH_RADIUS;
    double minor = system ? OSRGetSemiMinor(system, NULL) : EARTH_RADIUS * (1 - 1 / SRS_WGS84_INVFLATTENING);
    double latitude = y * radians, eccentric = 1 - minor * minor / (major * major);
    double narrowing = 1 - eccentric * sin(latitude) * sin(latitude), across = major / sqrt(narrowing) * radians;
    return (map_unit){across * fabs(cos(latitude)), across * (1 - eccentric) / narrowing};
}

/* A Mercator map's scale along the equator; 0 for any other projection. */
static double mercator_scale(OGRSpatialReferenceH system)
{
    const char *method = OSRGetAttrValue(system, "PROJECTION", 0);
    if (method && strcmp(method, SRS_PT_MERCATOR_2SP) == 0)
        return cos(OSRGetNormProjParm(system, SRS_PP_STANDARD_PARALLEL_1, 0, NULL) * DEGREE);
    if (method && (strcmp(method, SRS_PT_MERCATOR_1SP) == 0 || strcmp(method, SRS_PT_MERCATOR_AUXILIARY_SPHERE) == 0))
        return OSRGetProjParm(system, SRS_PP_SCALE_FACTOR, 1, NULL);
    return 0;
}

/* Web maps' Mercator is stretched ever more towards the poles. Other projections are near enough true. */
static map_unit on_map(OGRSpatialReferenceH system, double y)
{
    double metres = OSRGetLinearUnits(system, NULL), scale = mercator_scale(system);
    if (scale > 0) {
        double radius = OSRGetSemiMajor(system, NULL) * scale;
        metres /= scale * cosh((y - OSRGetProjParm(system, SRS_PP_FALSE_NORTHING, 0, NULL)) * metres / radius);
    }
    return (map_unit){metres, metres};
}

/* GDAL tells this only for some projections. */
static bool is_dem_in_feet(const tr_grid_reader *reader)
{
    enum { GROUND_UNIT_CODE = 533 };
    return reader->format == TR_DEM_GRID && reader->file.size > GROUND_UNIT_CODE &&
           reader->file.data[GROUND_UNIT_CODE] == '1';
}

/* A grid with a corner at 0 0 is more likely a small scan than the Gulf of Guinea. */
static bool looks_like_degrees(const double transform[6], double y)
{
    double cell = fabs(transform[1]), west = transform[0], north = transform[3], south = 2 * y - north;
    bool starts_at_origin = fabs(west) <= cell && tr_min(fabs(north), fabs(south)) <= cell;
    return cell < 0.02 && fabs(west) <= 360 && fabs(y) < 90 && !starts_at_origin;
}

static map_unit unit_of_map(const tr_grid_reader *reader, OGRSpatialReferenceH system, const char *projection,
                            const double transform[6])
{
    double y =
        transform[3] +
        (transform[4] * GDALGetRasterXSize(reader->dataset) + transform[5] * GDALGetRasterYSize(reader->dataset)) / 2;
    if (is_dem_in_feet(reader))
        return (map_unit){SURVEY_FOOT, SURVEY_FOOT};
    if (system && OSRIsGeographic(system))
        return on_globe(system,
                        has_setting(projection, "Units", "DS") ? DEGREE / 3600 : OSRGetAngularUnits(system, NULL), y);
    if (system)
        return on_map(system, y);
    if (!looks_like_degrees(transform, y))
        return (map_unit){1, 1};
    tr_import_job_warn(reader->job, tr_copy_text("it has no .prj file, and its tiny cells are taken to be in degrees"));
    return on_globe(NULL, DEGREE, y);
}

tr_grid_scale tr_read_grid_scale(const tr_grid_reader *reader)
{
    double transform[6];
    if (GDALGetGeoTransform(reader->dataset, transform) != CE_None && !read_world_file(reader, transform))
        return (tr_grid_scale){USUAL_SPACING, USUAL_SPACING, height_unit(reader, NULL, NULL), false};
    OGRSpatialReferenceH system = GDALGetSpatialRef(reader->dataset), parsed = NULL;
    tr_buffer projection = {0};
    if (!system && fetch_beside(reader->job, "prj", &projection)) {
        system = parsed = parse_projection(projection.items);
        if (!parsed)
            tr_import_job_warn(reader->job, tr_copy_text("its .prj file makes no sense, so its scale may be wrong"));
    }
    map_unit unit = unit_of_map(reader, system, projection.items, transform);
    if (transform[2] != 0 || transform[4] != 0)
        tr_import_job_warn(reader->job,
                           tr_copy_text("its rows do not run east and west, so north is not quite towards -Z"));
    tr_grid_scale scale = {copysign(hypot(transform[1] * unit.east, transform[4] * unit.north), transform[1]),
                           copysign(hypot(transform[2] * unit.east, transform[5] * unit.north), -transform[5]),
                           height_unit(reader, system, projection.items), true};
    if (parsed)
        OSRRelease(parsed);
    free(projection.items);
    return scale;
}
