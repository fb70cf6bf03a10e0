/* Writes the renderer's picture as a PNG, with libpng. */
#include "app/film/capture.h"

#include "base/file.h"

#include <errno.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

static void give_up(png_structp png, const char *message)
{
    png_longjmp(png, 1);
}

static bool write_png(FILE *stream, const uint8_t *pixels, int width, int height, bool has_alpha)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info || setjmp(png_jmpbuf(png))) {
        png_destroy_write_struct(&png, &info);
        return false;
    }
    png_init_io(png, stream);
    /* Several times faster than the defaults, for a slightly larger file: once each row is a difference from the one
     * above, searching for anything but runs finds little. */
    png_set_compression_strategy(png, Z_RLE);
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_set_IHDR(png, info, (png_uint_32)width, (png_uint_32)height, 8,
                 has_alpha ? PNG_COLOR_TYPE_RGB_ALPHA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    if (!has_alpha)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t row = (size_t)height; row-- > 0;)
        png_write_row(png, pixels + row * (size_t)width * 4);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return true;
}

bool tr_save_pixels(const uint8_t *pixels, int width, int height, bool has_alpha, const char *path, tr_error *err)
{
    tr_new_file file;
    if (!tr_new_file_open(&file, path, err))
        return false;
    if (write_png(file.stream, pixels, width, height, has_alpha))
        return tr_new_file_commit(&file, err);
    tr_error_set(err, TR_FILE, "cannot write \"%s\": %s", path, strerror(errno));
    tr_new_file_discard(&file);
    return false;
}

bool tr_save_picture(const tr_renderer *renderer, int width, int height, const char *path, tr_error *err)
{
    uint8_t *pixels = tr_alloc((size_t)width * (size_t)height, 4);
    tr_renderer_read(renderer, pixels);
    bool ok = tr_save_pixels(pixels, width, height, false, path, err);
    free(pixels);
    return ok;
}
