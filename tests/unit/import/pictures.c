/* Orientation, and the WebP, AVIF and Radiance formats. */
#include "fixture.h"
#include "import/picture.h"

#include <avif/avif.h>
#include <png.h>
#include <stdio.h>
#include <webp/encode.h>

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

static void fill_rgba(uint8_t rgba[HEIGHT][WIDTH][4], uint8_t alpha)
{
    for (int y = 0; y < HEIGHT; y++) {
        unsigned char row[WIDTH];
        fill_row(row, y);
        for (int x = 0; x < WIDTH; x++)
            memcpy(rgba[y][x], (uint8_t[]){row[x], row[x], row[x], alpha}, 4);
    }
}

static tr_bytes make_webp(uint8_t alpha)
{
    uint8_t rgba[HEIGHT][WIDTH][4], *bytes;
    fill_rgba(rgba, alpha);
    size_t size = WebPEncodeLosslessRGBA(rgba[0][0], WIDTH, HEIGHT, 4 * WIDTH, &bytes);
    tr_bytes file = {tr_copy(bytes, size), size};
    WebPFree(bytes);
    return file;
}

/* `mirror` is AVIF's axis, or -1 for none. */
static tr_bytes make_avif(uint8_t alpha, uint8_t quarters, int mirror)
{
    uint8_t rgba[HEIGHT][WIDTH][4];
    fill_rgba(rgba, alpha);
    avifImage *image = avifImageCreate(WIDTH, HEIGHT, 10, AVIF_PIXEL_FORMAT_YUV444);
    avifRGBImage rgb;
    avifRGBImageSetDefaults(&rgb, image);
    rgb.depth = 8;
    rgb.pixels = rgba[0][0];
    rgb.rowBytes = 4 * WIDTH;
    assert_int_equal(avifImageRGBToYUV(image, &rgb), AVIF_RESULT_OK);
    image->transformFlags = AVIF_TRANSFORM_IROT | (mirror >= 0 ? AVIF_TRANSFORM_IMIR : 0);
    image->irot.angle = quarters;
    memset(&image->imir, mirror > 0, sizeof image->imir);
    avifEncoder *encoder = avifEncoderCreate();
    encoder->speed = AVIF_SPEED_FASTEST;
    avifRWData bytes = AVIF_DATA_EMPTY;
    assert_int_equal(avifEncoderWrite(encoder, image, &bytes), AVIF_RESULT_OK);
    tr_bytes file = {tr_copy(bytes.data, bytes.size), bytes.size};
    avifRWDataFree(&bytes);
    avifEncoderDestroy(encoder);
    avifImageDestroy(image);
    return file;
}

static void assert_refused_if_cut_short(tr_bytes file, size_t step)
{
    for (size_t size = 0; size < file.size; size += step)
        assert_null(tr_decode_picture((tr_bytes){file.data, size}, &(tr_error){0}));
}

static void webp_and_avif_keep_their_colours_and_alpha(void **state)
{
    tr_bytes files[] = {make_webp(100), make_avif(100, 0, -1)};
    for (size_t i = 0; i < TR_COUNT(files); i++) {
        assert_shows(FILES({"a", files[i]}), "abc def");
        tr_image *image = tr_decode_picture(files[i], &(tr_error){0});
        assert_in_range(image->pixels[3], 99, 101);
        tr_image_release(image);
        assert_refused_if_cut_short(files[i], 7);
        free((void *)files[i].data);
    }
}

static void an_avif_is_turned_and_then_mirrored(void **state)
{
    static const char *const shown[3][4] = {{"abc def", "cf be ad", "fed cba", "da eb fc"},
                                            {"def abc", "ad be cf", "cba fed", "fc eb da"},
                                            {"cba fed", "fc eb da", "def abc", "ad be cf"}};
    for (int i = 0; i < 12; i++) {
        tr_bytes file = make_avif(255, (uint8_t)(i % 4), i / 4 - 1);
        assert_shows(FILES({"a", file}), shown[i / 4][i % 4]);
        free((void *)file.data);
    }
}

static void a_radiance_picture_keeps_its_range(void **state)
{
    /* Eight pixels, each channel as runs: four of (1024, 512, 256), and four of (0.5, 0.25, 0.125). */
    tr_bytes file = BYTES("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\10"
                          "\210\200\210\100\210\40\204\213\204\200");
    tr_image *image = tr_decode_picture(file, &(tr_error){0});
    float row[8][3];
    tr_image_linear_row(image, 0, row[0]);
    assert_memory_equal(row[3], ((float[]){1024, 512, 256}), sizeof row[0]);
    assert_memory_equal(row[4], ((float[]){0.5F, 0.25F, 0.125F}), sizeof row[0]);
    assert_memory_equal(image->pixels + 12, ((uint8_t[]){255, 255, 255, 255, 188, 137, 99, 255}), 8);
    tr_image_release(image);
    assert_refused_if_cut_short(file, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_stands_upright), cmocka_unit_test(webp_and_avif_keep_their_colours_and_alpha),
        cmocka_unit_test(an_avif_is_turned_and_then_mirrored), cmocka_unit_test(a_radiance_picture_keeps_its_range),
        cmocka_unit_test(a_models_own_texture_stays_as_stored)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
