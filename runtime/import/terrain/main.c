/* troupe-import-terrain: cooks an elevation grid. It is a program of its own because GDAL is large, and optional. */
#include "import/archive.h"
#include "import/serve.h"
#include "import/terrain/terrain.h"

#include <cpl_conv.h>
#include <cpl_vsi.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>
#include <string.h>

static const struct {
    const char *driver, *title;
} FORMATS[] = {
    [TR_ASCII_GRID] = {"AAIGrid", "ASCII grid"},
    [TR_DEM_GRID] = {"USGSDEM", "USGS DEM"},
    [TR_SRTM_GRID] = {"SRTMHGT", "SRTM tile"},
    [TR_TIFF_GRID] = {"GTiff", "TIFF"},
    [TR_PNG_GRID] = {"PNG", "PNG"},
};

/* The last chance to open a file. Looking up one coordinate system leaves PROJ's database open for the rest. */
static void prepare_gdal(void)
{
    enum { WGS_84 = 4326 };
    static const char *const settings[][2] = {
        {"GDAL_PAM_ENABLED", "NO"},      {"GDAL_NUM_THREADS", "1"},        {"GDAL_CACHEMAX", "256"},
        {"AAIGRID_DATATYPE", "Float64"}, {"GTIFF_REPORT_COMPD_CS", "YES"},
    };
    CPLSetErrorHandler(CPLQuietErrorHandler);
    GDALRegister_AAIGrid();
    GDALRegister_USGSDEM();
    GDALRegister_SRTMHGT();
    GDALRegister_GTiff();
    GDALRegister_PNG();
    for (size_t i = 0; i < TR_COUNT(settings); i++)
        CPLSetConfigOption(settings[i][0], settings[i][1]);
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    OSRImportFromEPSG(system, WGS_84);
    OSRRelease(system);
}

bool tr_grid_reader_fail(const tr_grid_reader *reader)
{
    const char *cause = CPLGetLastErrorMsg(), *title = FORMATS[reader->format].title;
    if (reader->format == TR_SRTM_GRID)
        return tr_import_job_fail(reader->job,
                                  "it is cut short, or no SRTM tile: those are 1201 or 3601 samples square");
    /* GDAL often begins with its own name for the file. */
    while (strstr(cause, TR_GDAL_MEMORY_FOLDER) && strstr(cause, ": "))
        cause = strstr(cause, ": ") + 2;
    if (!*cause || strstr(cause, TR_GDAL_MEMORY_FOLDER))
        return tr_import_job_fail(reader->job, "the %s is corrupt or cut short", title);
    return tr_import_job_fail(reader->job, "the %s is corrupt or cut short (%.200s)", title, cause);
}

/* Only its name, such as N44W072, tells where a tile lies, and so how wide it is. */
static char *tile_path(tr_import_job *job)
{
    for (const char *at = job->name; *at; at++)
        if (strchr("NSns", at[0]) && strspn(at + 1, "0123456789") == 2 && at[1] < '9' && at[3] &&
            strchr("EWew", at[3]) && strspn(at + 4, "0123456789") >= 3)
            return tr_format(TR_GDAL_MEMORY_FOLDER "%.7s.hgt", at);
    tr_import_job_warn(job,
                       tr_copy_text("its name does not say where it lies, as N44W072.hgt does, so it is as wide as "
                                    "a tile on the equator"));
    return tr_copy_text(TR_GDAL_MEMORY_FOLDER "N00E000.hgt");
}

static bool open_and_read(tr_import_job *job, tr_grid_format format, tr_bytes file)
{
    char *path = format == TR_SRTM_GRID ? tile_path(job) : tr_copy_text(TR_GDAL_MEMORY_FOLDER "grid");
    VSIFCloseL(VSIFileFromMemBuffer(path, (GByte *)file.data, file.size, FALSE));
    const char *const drivers[] = {FORMATS[format].driver, NULL};
    CPLErrorReset();
    tr_grid_reader reader = {job, format, file,
                             GDALOpenEx(path, GDAL_OF_RASTER | GDAL_OF_READONLY, drivers, NULL, NULL)};
    bool read = reader.dataset ? tr_read_grid_heights(&reader) : tr_grid_reader_fail(&reader);
    if (reader.dataset)
        GDALClose(reader.dataset);
    VSIUnlink(path);
    free(path);
    return read;
}

static bool read_format(tr_import_job *job, tr_grid_format format, tr_bytes file)
{
    tr_buffer text = {0};
    if (format == TR_DEM_GRID)
        tr_tidy_dem(file, &text);
    bool read = (format != TR_ASCII_GRID || tr_tidy_ascii_grid(job, file, &text)) &&
                open_and_read(job, format, text.items ? tr_bytes_of(&text) : file);
    free(text.items);
    return read;
}

static bool read_recognised(tr_import_job *job, const tr_file_head *head)
{
    if (TR_ZIP_READER.recognise(head))
        return TR_ZIP_READER.read(job, head->file);
    if (TR_GZIP_READER.recognise(head))
        return TR_GZIP_READER.read(job, head->file);
    tr_grid_format format = tr_grid_format_of(job->name, head);
    if (format != TR_NO_GRID)
        return read_format(job, format, head->file);
    const char *mistake = tr_common_mistake(head);
    return tr_import_job_fail(job, "%s",
                              mistake ? mistake : "it is not a USGS DEM, SRTM tile, ESRI ASCII grid, GeoTIFF or PNG");
}

static bool read_any_grid(tr_import_job *job, tr_bytes file)
{
    tr_buffer start = {0};
    tr_file_head head = tr_file_head_of(file, &start);
    bool read = read_recognised(job, &head);
    free(start.items);
    return read;
}

static tr_model *import_terrain(const char *name, tr_bytes file, tr_import_source source, tr_error *err)
{
    tr_import_job job =
        tr_import_job_begin(name, file.size, source, (tr_formats){read_any_grid, tr_grid_priority}, err);
    if (read_any_grid(&job, file))
        return job.model;
    tr_model_release(job.model);
    return NULL;
}

int main(void)
{
    return tr_serve_import(prepare_gdal, import_terrain);
}
