/* From the numbers in a file to a grid in metres, with north at the top and no voids. */
#include "base/vector.h"
#include "import/terrain/terrain.h"
#include "import/voids.h"

#include <gdal_alg.h>

typedef struct {
    double factor, offset; /* to metres */
    double no_data;        /* or NaN */
} conversion;

static bool check_size(const tr_grid_reader *reader, int columns, int rows)
{
    if (columns < 2 || rows < 2 || GDALGetRasterCount(reader->dataset) < 1)
        return tr_import_job_fail(reader->job, "it is %d by %d samples, and a terrain needs at least 2 by 2", columns,
                                  rows);
    int width, height;
    GDALGetBlockSize(GDALGetRasterBand(reader->dataset, 1), &width, &height);
    if (columns > TR_MAX_GRID_SIDE || rows > TR_MAX_GRID_SIDE || (int64_t)columns * rows > TR_MAX_GRID_SAMPLES)
        return tr_fail(reader->job->err, TR_LIMIT,
                       "it is %d by %d samples, past the limit of %d million, or %d on a side; crop or resample it",
                       columns, rows, TR_MAX_GRID_SAMPLES / 1000000, TR_MAX_GRID_SIDE);
    return (int64_t)width * height * GDALGetRasterCount(reader->dataset) <= (int64_t)4 * TR_MAX_GRID_SAMPLES ||
           tr_import_job_fail(reader->job, "it is corrupt: its tiles are absurdly large");
}

static int checksum(GDALDatasetH dataset, int band)
{
    return GDALChecksumImage(GDALGetRasterBand(dataset, band), 0, 0, GDALGetRasterXSize(dataset),
                             GDALGetRasterYSize(dataset));
}

/* Grey is often saved as three equal colours. */
static bool check_not_coloured(const tr_grid_reader *reader, GDALRasterBandH band)
{
    GDALColorInterp meaning = GDALGetRasterColorInterpretation(band);
    if (meaning == GCI_PaletteIndex && reader->format == TR_PNG_GRID)
        return tr_import_job_fail(reader->job, "it is a picture with a palette; save heights as 16-bit grey");
    bool is_coloured = meaning == GCI_RedBand && GDALGetRasterCount(reader->dataset) >= 3 &&
                       (checksum(reader->dataset, 1) != checksum(reader->dataset, 2) ||
                        checksum(reader->dataset, 1) != checksum(reader->dataset, 3));
    return !is_coloured ||
           tr_import_job_fail(reader->job, "it is a colour picture, not heights; to drape it over a terrain, "
                                           "give it as -texture in PNG or JPEG");
}

static bool set_spacing(const tr_grid_reader *reader, tr_elevation *grid, const tr_grid_scale *scale)
{
    grid->spacing_x = fabs(scale->east);
    grid->spacing_z = fabs(scale->south);
    return (grid->spacing_x >= TR_MIN_GRID_SPACING && grid->spacing_x <= TR_MAX_GRID_SPACING &&
            grid->spacing_z >= TR_MIN_GRID_SPACING && grid->spacing_z <= TR_MAX_GRID_SPACING) ||
           tr_import_job_fail(reader->job, "its samples are %g by %g m apart, which is not between 1 mm and 1000 km",
                              grid->spacing_x, grid->spacing_z);
}

static double number_for_white(GDALRasterBandH band)
{
    const char *bits = GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE");
    return exp2(bits ? strtod(bits, NULL) : GDALGetDataTypeSizeBits(GDALGetRasterDataType(band))) - 1;
}

static conversion conversion_for(GDALRasterBandH band, const tr_elevation *grid, double unit)
{
    if (grid->white > 0)
        return (conversion){grid->white / number_for_white(band), 0, NAN};
    int is_declared = 0;
    double no_data = GDALGetRasterNoDataValue(band, &is_declared);
    if (GDALGetRasterDataType(band) == GDT_Float32 && fabs(no_data) < 1e30)
        no_data = (float)no_data;
    return (conversion){GDALGetRasterScale(band, NULL) * unit, GDALGetRasterOffset(band, NULL) * unit,
                        is_declared ? no_data : NAN};
}

/* Many files use one of the customary marks without saying so. */
static bool is_void(double number, double no_data)
{
    return number == no_data || number == -32767 || number == -32768 || number == -9999 || !(fabs(number) < 1e30);
}

static bool convert_row(const tr_grid_reader *reader, const double *numbers, const conversion *how, bool reversed,
                        float *heights)
{
    size_t count = reader->job->model->elevation->columns;
    for (size_t i = 0; i < count; i++) {
        double height = numbers[i] * how->factor + how->offset;
        bool is_missing = is_void(numbers[i], how->no_data);
        if (!is_missing && !(fabs(height) <= TR_MAX_GRID_HEIGHT))
            return tr_import_job_fail(reader->job, "it holds a height of %g m, past the limit of 1000 km", height);
        heights[reversed ? count - 1 - i : i] = is_missing ? NAN : (float)height;
    }
    return true;
}

/* The band that is 0 where samples are missing, or NULL. GDAL itself takes only an alpha of whole numbers for one. */
static GDALRasterBandH mask_of(GDALDatasetH dataset, GDALRasterBandH band)
{
    GDALRasterBandH last = GDALGetRasterBand(dataset, GDALGetRasterCount(dataset));
    if (last != band && GDALGetRasterColorInterpretation(last) == GCI_AlphaBand)
        return last;
    return GDALGetMaskFlags(band) & GMF_PER_DATASET ? GDALGetMaskBand(band) : NULL;
}

static bool read_row(const tr_grid_reader *reader, GDALRasterBandH band, int row, double *numbers)
{
    int columns = GDALGetRasterXSize(reader->dataset);
    return GDALRasterIO(band, GF_Read, 0, row, columns, 1, numbers, columns, 1, GDT_Float64, 0, 0) == CE_None ||
           tr_grid_reader_fail(reader);
}

static bool read_rows(const tr_grid_reader *reader, GDALRasterBandH band, tr_elevation *grid,
                      const tr_grid_scale *scale)
{
    conversion how = conversion_for(band, grid, scale->up);
    GDALRasterBandH mask = grid->white > 0 ? NULL : mask_of(reader->dataset, band);
    int rows = (int)grid->rows;
    double *numbers = tr_alloc(grid->columns, sizeof *numbers), *shown = tr_alloc(grid->columns, sizeof *shown);
    bool ok = true;
    for (int row = 0; row < rows && ok; row++) {
        float *heights = grid->heights + (size_t)(scale->south < 0 ? rows - 1 - row : row) * grid->columns;
        ok = read_row(reader, band, row, numbers) && (!mask || read_row(reader, mask, row, shown));
        for (size_t i = 0; mask && i < grid->columns; i++)
            numbers[i] = shown[i] == 0 ? NAN : numbers[i];
        ok = ok && convert_row(reader, numbers, &how, scale->east < 0, heights);
    }
    free(shown);
    free(numbers);
    return ok;
}

bool tr_read_grid_heights(const tr_grid_reader *reader)
{
    int columns = GDALGetRasterXSize(reader->dataset), rows = GDALGetRasterYSize(reader->dataset);
    if (!check_size(reader, columns, rows))
        return false;
    GDALRasterBandH band = GDALGetRasterBand(reader->dataset, 1);
    if (!check_not_coloured(reader, band))
        return false;
    tr_grid_scale scale = tr_read_grid_scale(reader);
    tr_elevation *grid = reader->job->model->elevation = tr_elevation_create((uint32_t)columns, (uint32_t)rows);
    if (!set_spacing(reader, grid, &scale))
        return false;
    GDALDataType type = GDALGetRasterDataType(band);
    if (!scale.is_known && (type == GDT_Byte || type == GDT_UInt16))
        grid->white = tr_elevation_usual_white(grid);
    if (!read_rows(reader, band, grid, &scale))
        return false;
    if (!tr_fill_voids(grid))
        return tr_import_job_fail(reader->job, "it holds no heights: every sample is marked as missing");
    tr_elevation_finish(grid);
    return true;
}
