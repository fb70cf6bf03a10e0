/* EXIF orientation. */
#include "fixture.h"

#include <png.h>
#include <stdio.h>

#include <jpeglib.h>

/* Stored as three blocks by two, each of one grey: a b c over d e f. */
enum { BLOCK = 8, WIDTH = 3 * BLOCK, HEIGHT = 2 * BLOCK, STEP = 40 };

static const char *const UPRIGHT[] = {"abc def",  "abc def",  "cba fed",  "fed cba",  "def abc",
                                      "ad be cf", "da eb fc", "fc eb da", "cf be ad", "abc def"};

static void fill_row(unsigned char row[WIDTH], int y)
{
    for (int x = 0; x < WIDTH; x++)
        row[x] = (unsigned char)((y / BLOCK * 3 + x / BLOCK) * STEP);
}

/* The caller frees each file's data. */
static tr_bytes make_jpeg(unsigned char orientation)
{
    unsigned char exif[32] = "Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1", row[WIDTH], *bytes = NULL;
    exif[25] = orientation;
    unsigned long size = 0;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = 1;
    jpeg.in_color_space = JCS_GRAYSCALE;
    jpeg_set_defaults(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, (const unsigned char *)"not Exif, as XMP is not", 23);
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, exif, sizeof exif);
    for (int y = 0; y < HEIGHT; y++) {
        fill_row(row, y);
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return (tr_bytes){(const char *)bytes, size};
}

static tr_bytes make_png(unsigned char orientation)
{
    unsigned char exif[26] = "II*\0\10\0\0\0\1\0\22\1\3\0\1", row[WIDTH];
    exif[18] = orientation;
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, 8, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, 0, 0);
    png_set_eXIf_1(png, info, sizeof exif, exif);
    png_write_info(png, info);
    for (int y = 0; y < HEIGHT; y++) {
        fill_row(row, y);
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    return (tr_bytes){bytes, size};
}

static void assert_shows(fixture *files, const char *blocks)
{
    tr_model *model = import(files);
    const tr_image *image = model->images.items[0];
    tr_buffer seen = {0};
    for (size_t y = BLOCK / 2; y < image->height; y += BLOCK)
        for (size_t x = BLOCK / 2; x < image->width; x += BLOCK)
            tr_buffer_print(&seen, "%s%c", x < BLOCK && y > BLOCK ? " " : "",
                            'a' + (image->pixels[(y * image->width + x) * 4] + STEP / 2) / STEP);
    assert_string_equal(seen.items, blocks);
    free(seen.items);
    tr_model_release(model);
}

static void a_picture_stands_upright(void **state)
{
    for (size_t orientation = 0; orientation < TR_COUNT(UPRIGHT); orientation++) {
        tr_bytes files[] = {make_jpeg((unsigned char)orientation), make_png((unsigned char)orientation)};
        for (size_t i = 0; i < TR_COUNT(files); i++) {
            assert_shows(FILES({"a", files[i]}), UPRIGHT[orientation]);
            free((void *)files[i].data);
        }
    }
}

static void a_models_own_texture_stays_as_stored(void **state)
{
    tr_bytes jpeg = make_jpeg(6);
    assert_shows(FILES({"a.obj", BYTES("mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")},
                       {"a.mtl", BYTES("newmtl m\nmap_Kd t.jpg\n")}, {"t.jpg", jpeg}),
                 "abc def");
    free((void *)jpeg.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_picture_stands_upright),
                                       cmocka_unit_test(a_models_own_texture_stays_as_stored)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
