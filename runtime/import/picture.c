/* Decodes pictures through libpng, libjpeg, libwebp, libavif and stb_image, and applies EXIF orientation. */
#include "import/picture.h"

#include "import/format.h"

#include <avif/avif.h>
#include <libexif/exif-data.h>
#include <limits.h>
#include <math.h>
#include <png.h>
#include <setjmp.h>
#include <stb_image.h>
#include <stdio.h>
#include <string.h>
#include <webp/demux.h>

#include <jerror.h>
#include <jpeglib.h>

/* Lives outside the functions that call setjmp, so that a jump leaves it intact. */
typedef struct {
    tr_bytes unread;
    tr_image *image;
    tr_error *err;
    unsigned orientation; /* EXIF's, from 1 to 8; anything else means as stored */
    jmp_buf escape;
} decoding;

static const char EXIF_MARK[6] = "Exif\0";

/* `block` begins with EXIF_MARK. */
static unsigned exif_orientation(const void *block, size_t size)
{
    ExifData *exif = exif_data_new();
    TR_REQUIRE(exif);
    exif_data_unset_option(exif, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION); /* which would drop a tag of the wrong type */
    exif_data_load_data(exif, block, (unsigned)size);
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    unsigned orientation = 0;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
        orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
    else if (entry && entry->format == EXIF_FORMAT_LONG && entry->size >= 4)
        orientation = exif_get_long(entry->data, exif_data_get_byte_order(exif));
    exif_data_unref(exif);
    return orientation;
}

/* Takes the image. */
static tr_image *turn_upright(tr_image *stored, unsigned orientation)
{
    if (orientation < 2 || orientation > 8)
        return stored;
    bool transposes = orientation >= 5;
    bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    size_t width = stored->width, height = stored->height;
    tr_image *upright =
        transposes ? tr_image_create(stored->height, stored->width) : tr_image_create(stored->width, stored->height);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            size_t column = from_right ? width - 1 - x : x, row = from_bottom ? height - 1 - y : y;
            memcpy(upright->pixels + (transposes ? column * height + row : row * width + column) * 4,
                   stored->pixels + (y * width + x) * 4, 4);
        }
    tr_image_release(stored);
    return upright;
}

static bool check_size(size_t width, size_t height, tr_error *err)
{
    if (width - 1 < TR_MAX_IMAGE_SIDE && height - 1 < TR_MAX_IMAGE_SIDE)
        return true;
    return tr_fail(err, TR_LIMIT, "the picture is %zu by %zu pixels, and a side must be from 1 to %d", width, height,
                   TR_MAX_IMAGE_SIDE);
}

static void on_png_error(png_structp png, const char *message)
{
    decoding *d = png_get_error_ptr(png);
    tr_error_set(d->err, TR_FILE, "the PNG picture is corrupt or cut short (%s)", message);
    longjmp(d->escape, 1);
}

static void on_png_warning(png_structp png, const char *message)
{
}

static void feed_png(png_structp png, png_bytep into, size_t size)
{
    decoding *d = png_get_io_ptr(png);
    if (size > d->unread.size)
        png_error(png, "it ends early");
    memcpy(into, d->unread.data, size);
    d->unread = (tr_bytes){d->unread.data + size, d->unread.size - size};
}

/* For a block that may lack EXIF_MARK. */
static unsigned bare_exif_orientation(const void *chunk, size_t size)
{
    tr_buffer block = {0};
    if (size < sizeof EXIF_MARK || memcmp(chunk, EXIF_MARK, sizeof EXIF_MARK) != 0)
        tr_buffer_append(&block, EXIF_MARK, sizeof EXIF_MARK);
    tr_buffer_append(&block, chunk, size);
    unsigned orientation = exif_orientation(block.items, block.count);
    free(block.items);
    return orientation;
}

/* As in browsers, only a chunk that comes before the pixels counts. */
static unsigned png_orientation(png_structp png, png_infop info)
{
    png_uint_32 size;
    png_bytep chunk;
    return png_get_eXIf_1(png, info, &size, &chunk) ? bare_exif_orientation(chunk, size) : 0;
}

static bool read_png(decoding *d, png_structp png, png_infop info)
{
    if (setjmp(d->escape))
        return false;
    png_set_read_fn(png, d, feed_png);
    png_read_info(png, info);
    uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (!check_size(width, height, d->err))
        return false;
    d->orientation = png_orientation(png, info);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    d->image = tr_image_create(width, height);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(png, d->image->pixels + y * width * 4, NULL);
    return true;
}

static bool decode_png(decoding *d)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, d, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    TR_REQUIRE(info);
    bool decoded = read_png(d, png, info);
    png_destroy_read_struct(&png, &info, NULL);
    return decoded;
}

static void on_jpeg_error(j_common_ptr jpeg)
{
    decoding *d = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    tr_error_set(d->err, TR_FILE, "the JPEG picture is corrupt or cut short (%s)", message);
    longjmp(d->escape, 1);
}

/* The library would paint the rest of a cut-off picture grey. */
static void on_jpeg_message(j_common_ptr jpeg, int level)
{
    if (level < 0 && jpeg->err->msg_code == JWRN_JPEG_EOF)
        on_jpeg_error(jpeg);
}

/* Adobe's programs, which write nearly all such files, store the inks inverted. */
static void inks_to_light(tr_image *image)
{
    for (uint8_t *pixel = image->pixels; pixel < image->pixels + tr_image_size(image); pixel += 4) {
        for (int i = 0; i < 3; i++)
            pixel[i] = (uint8_t)(pixel[i] * pixel[3] / 255);
        pixel[3] = 255;
    }
}

static bool read_jpeg(decoding *d, j_decompress_ptr jpeg)
{
    if (setjmp(d->escape))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, (const unsigned char *)d->unread.data, d->unread.size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker && !d->orientation; marker = marker->next)
        if (marker->data_length > sizeof EXIF_MARK && memcmp(marker->data, EXIF_MARK, sizeof EXIF_MARK) == 0)
            d->orientation = exif_orientation(marker->data, marker->data_length);
    if (!check_size(jpeg->image_width, jpeg->image_height, d->err))
        return false;
    jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    d->image = tr_image_create(jpeg->output_width, jpeg->output_height);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){d->image->pixels + (size_t)jpeg->output_scanline * d->image->width * 4},
                            1);
    if (jpeg->out_color_space == JCS_CMYK)
        inks_to_light(d->image);
    return true;
}

static bool decode_jpeg(decoding *d)
{
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = d};
    errors.error_exit = on_jpeg_error;
    errors.emit_message = on_jpeg_message;
    bool decoded = read_jpeg(d, &jpeg);
    jpeg_destroy_decompress(&jpeg);
    return decoded;
}

/* The library's decoder of animations also reads still pictures, and puts a first frame in its place. */
static bool decode_webp(decoding *d)
{
    WebPData file = {(const uint8_t *)d->unread.data, d->unread.size};
    int width = 1, height = 1, time;
    bool has_header = WebPGetInfo(file.bytes, file.size, &width, &height);
    if (!check_size((size_t)width, (size_t)height, d->err))
        return false;
    WebPAnimDecoder *webp = has_header ? WebPAnimDecoderNew(&file, NULL) : NULL;
    WebPAnimInfo info;
    uint8_t *pixels;
    if (webp && WebPAnimDecoderGetInfo(webp, &info) && info.canvas_width == (uint32_t)width &&
        info.canvas_height == (uint32_t)height && WebPAnimDecoderGetNext(webp, &pixels, &time)) {
        d->image = tr_image_create(info.canvas_width, info.canvas_height);
        memcpy(d->image->pixels, pixels, tr_image_size(d->image));
        WebPChunkIterator exif;
        if (WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(webp), "EXIF", 1, &exif))
            d->orientation = bare_exif_orientation(exif.chunk.bytes, exif.chunk.size);
        WebPDemuxReleaseChunkIterator(&exif);
    }
    WebPAnimDecoderDelete(webp);
    return d->image || tr_fail(d->err, TR_FILE, "the WebP picture is corrupt or cut short");
}

/* AVIF turns a picture anticlockwise by quarters, and then may mirror it. */
static unsigned avif_orientation(const avifImage *image)
{
    static const unsigned as_exif[3][4] = {{1, 8, 3, 6}, {4, 5, 2, 7}, {2, 7, 4, 5}};
    uint8_t axis; /* the one field, which libavif 1.0 renamed: 0 swaps top and bottom, and 1 left and right */
    memcpy(&axis, &image->imir, sizeof axis);
    return as_exif[image->transformFlags & AVIF_TRANSFORM_IMIR ? 1 + (axis & 1) : 0]
                  [image->transformFlags & AVIF_TRANSFORM_IROT ? image->irot.angle & 3 : 0];
}

static bool check_avif(decoding *d, avifResult result)
{
    return result == AVIF_RESULT_OK ||
           tr_fail(d->err, TR_FILE, "the AVIF picture is corrupt or cut short (%s)", avifResultToString(result));
}

static bool read_avif(decoding *d, avifDecoder *avif)
{
    avif->strictFlags = AVIF_STRICT_DISABLED; /* as in browsers, for the files of early encoders */
    if (!check_avif(d, avifDecoderSetIOMemory(avif, (const uint8_t *)d->unread.data, d->unread.size)) ||
        !check_avif(d, avifDecoderParse(avif)) || !check_size(avif->image->width, avif->image->height, d->err) ||
        !check_avif(d, avifDecoderNextImage(avif)) || !check_size(avif->image->width, avif->image->height, d->err))
        return false;
    d->image = tr_image_create(avif->image->width, avif->image->height);
    d->orientation = avif_orientation(avif->image);
    avifRGBImage rgb;
    avifRGBImageSetDefaults(&rgb, avif->image);
    rgb.depth = 8;
    rgb.pixels = d->image->pixels;
    rgb.rowBytes = d->image->width * 4;
    return check_avif(d, avifImageYUVToRGB(avif->image, &rgb));
}

static bool decode_avif(decoding *d)
{
    avifDecoder *avif = avifDecoderCreate();
    TR_REQUIRE(avif);
    bool decoded = read_avif(d, avif);
    avifDecoderDestroy(avif);
    return decoded;
}

/* stb reads zeros past the end of a file without a word, so it is fed through callbacks that notice. */
typedef struct {
    tr_bytes unread;
    const char *own_buffer; /* which stb fills ahead of its needs; anywhere else, it needs all that it asks for */
    bool starved;
} stb_feed;

static void skip_stb(void *context, int size)
{
    stb_feed *feed = context;
    size_t taken = (size_t)size < feed->unread.size ? (size_t)size : feed->unread.size;
    feed->unread = (tr_bytes){feed->unread.data + taken, feed->unread.size - taken};
}

static int feed_stb(void *context, char *into, int size)
{
    stb_feed *feed = context;
    int taken = (size_t)size < feed->unread.size ? size : (int)feed->unread.size;
    if (!feed->own_buffer)
        feed->own_buffer = into;
    feed->starved |= taken < size && (!taken || into != feed->own_buffer);
    memcpy(into, feed->unread.data, (size_t)taken);
    skip_stb(feed, taken);
    return taken;
}

static int stb_is_fed(void *context)
{
    return ((stb_feed *)context)->unread.size == 0;
}

/* Old programs wrote 32-bit pictures and left the fourth byte zero. */
static void reveal_if_invisible(tr_image *image)
{
    for (size_t i = 3; i < tr_image_size(image); i += 4)
        if (image->pixels[i])
            return;
    for (size_t i = 3; i < tr_image_size(image); i += 4)
        image->pixels[i] = 255;
}

/* The colour that a GIF's first frame treats as clear, or NULL. */
static const uint8_t *clear_color_of_gif(tr_bytes file)
{
    enum { HEADER = 13, DESCRIPTOR = 10, HAS_PALETTE = 0x80 };
    const uint8_t *bytes = (const uint8_t *)file.data;
    size_t palette = HEADER, index = SIZE_MAX;
    size_t at = HEADER + (bytes[10] & HAS_PALETTE ? (size_t)6 << (bytes[10] & 7) : 0);
    for (; at + DESCRIPTOR < file.size && bytes[at] == '!'; at++) {
        if (bytes[at + 1] == 0xf9 && bytes[at + 3] & 1)
            index = bytes[at + 6];
        for (at += 2; at < file.size && bytes[at];)
            at += bytes[at] + 1U;
    }
    if (at + DESCRIPTOR < file.size && bytes[at + DESCRIPTOR - 1] & HAS_PALETTE)
        palette = at + DESCRIPTOR;
    return index != SIZE_MAX && palette + index * 3 + 3 <= file.size ? bytes + palette + index * 3 : NULL;
}

/* stb leaves clear pixels black, which filtering would smear into the picture's edges. */
static void color_clear_pixels(tr_image *image, const uint8_t *color)
{
    for (size_t i = 0; color && i < tr_image_size(image); i += 4)
        if (!image->pixels[i + 3])
            memcpy(image->pixels + i, color, 3);
}

static bool decode_with_stb(decoding *d)
{
    int width, height, channels;
    if (d->unread.size > INT_MAX ||
        !stbi_info_from_memory((const stbi_uc *)d->unread.data, (int)d->unread.size, &width, &height, &channels))
        return tr_fail(d->err, TR_FILE, "the picture is corrupt or cut short");
    if (!check_size((size_t)width, (size_t)llabs(height), d->err))
        return false;
    stb_feed feed = {d->unread};
    stbi_uc *pixels = stbi_load_from_callbacks(&(stbi_io_callbacks){feed_stb, skip_stb, stb_is_fed}, &feed, &width,
                                               &height, &channels, 4);
    bool whole = pixels && !feed.starved;
    if (whole) {
        d->image = tr_image_create((uint32_t)width, (uint32_t)height);
        memcpy(d->image->pixels, pixels, tr_image_size(d->image));
        if (tr_has_mark(d->unread, "GIF8"))
            color_clear_pixels(d->image, clear_color_of_gif(d->unread));
        else
            reveal_if_invisible(d->image);
    }
    stbi_image_free(pixels);
    return whole || tr_fail(d->err, TR_FILE, "the picture is corrupt or cut short");
}

/* On the zeros that it reads past a file's end, stb's run-length decoder would never finish. */
static int feed_stb_without_end(void *context, char *into, int size)
{
    int taken = feed_stb(context, into, size);
    if (!taken)
        memset(into, 1, (size_t)size);
    return taken ? taken : size;
}

/* In place. It loses nothing, since the numbers were RGBE in the file. */
static void floats_to_rgbe(float *rgb, size_t count)
{
    uint8_t *out = (uint8_t *)rgb;
    for (; count--; rgb += 3, out += 4) {
        int exponent;
        bool is_lit = frexpf(fmaxf(rgb[0], fmaxf(rgb[1], rgb[2])), &exponent) > 0 && exponent > -100;
        float scale = is_lit ? ldexpf(1, 8 - exponent) : 0;
        const uint8_t pixel[4] = {(uint8_t)(rgb[0] * scale), (uint8_t)(rgb[1] * scale), (uint8_t)(rgb[2] * scale),
                                  (uint8_t)(is_lit ? exponent + 128 : 0)};
        memcpy(out, pixel, sizeof pixel);
    }
}

static bool decode_radiance(decoding *d)
{
    enum { LONGEST_RUN = 127 };
    int width, height, channels;
    if (d->unread.size > INT_MAX ||
        !stbi_info_from_memory((const stbi_uc *)d->unread.data, (int)d->unread.size, &width, &height, &channels))
        return tr_fail(d->err, TR_FILE,
                       "the Radiance picture's header is corrupt, or its pixels are not RGBE from the top row down");
    if (!check_size((size_t)width, (size_t)height, d->err))
        return false;
    stb_feed feed = {d->unread};
    float *pixels = d->unread.size < (size_t)width * (size_t)height * 8 / LONGEST_RUN
                        ? NULL
                        : stbi_loadf_from_callbacks(&(stbi_io_callbacks){feed_stb_without_end, skip_stb, stb_is_fed},
                                                    &feed, &width, &height, &channels, 3);
    if (pixels && !feed.starved) {
        floats_to_rgbe(pixels, (size_t)width * (size_t)height);
        d->image = tr_image_from_rgbe((uint32_t)width, (uint32_t)height, pixels);
    }
    stbi_image_free(pixels);
    return d->image || tr_fail(d->err, TR_FILE, "the Radiance picture is corrupt, cut short or too large");
}

static bool is_webp(tr_bytes file)
{
    return tr_has_mark(file, "RIFF") && file.size >= 12 && memcmp(file.data + 8, "WEBP", 4) == 0;
}

static bool is_avif(tr_bytes file)
{
    return file.size >= 12 && memcmp(file.data + 4, "ftyp", 4) == 0 &&
           avifPeekCompatibleFileType(&(avifROData){(const uint8_t *)file.data, file.size});
}

static bool is_radiance(tr_bytes file)
{
    return tr_has_mark(file, "#?RADIANCE") || tr_has_mark(file, "#?RGBE");
}

static bool has_picture_signature(tr_bytes file)
{
    return is_webp(file) || is_avif(file) || is_radiance(file) || tr_has_mark(file, "\x89PNG") ||
           tr_has_mark(file, "\xff\xd8\xff") || tr_has_mark(file, "GIF8") ||
           (tr_has_mark(file, "BM") && file.size > 18 && tr_little_endian(file.data + 14, 4) <= 124);
}

/* TGA has no signature, so this only finds its header plausible. */
static bool has_tga_header(tr_bytes file)
{
    const unsigned char *header = (const unsigned char *)file.data;
    if (file.size < 18)
        return false;
    unsigned kind = header[2] & ~8U, depth = header[16];
    return header[1] <= 1 && kind >= 1 && kind <= 3 && tr_little_endian(file.data + 12, 2) &&
           tr_little_endian(file.data + 14, 2) && (depth == 15 || (depth && depth <= 32 && depth % 8 == 0));
}

static tr_image *decode(tr_bytes file, bool upright, tr_error *err)
{
    decoding d = {.unread = file, .err = err};
    bool decoded = false;
    if (tr_has_mark(file, "\x89PNG"))
        decoded = decode_png(&d);
    else if (tr_has_mark(file, "\xff\xd8\xff"))
        decoded = decode_jpeg(&d);
    else if (is_webp(file))
        decoded = decode_webp(&d);
    else if (is_avif(file))
        decoded = decode_avif(&d);
    else if (is_radiance(file))
        decoded = decode_radiance(&d);
    else if (has_picture_signature(file) || has_tga_header(file))
        decoded = decode_with_stb(&d);
    else
        tr_error_set(err, TR_FILE, "it is not a PNG, JPEG, WebP, AVIF, TGA, GIF, BMP or Radiance picture");
    if (decoded)
        return upright ? turn_upright(d.image, d.orientation) : d.image;
    tr_image_release(d.image);
    return NULL;
}

tr_image *tr_decode_picture(tr_bytes file, tr_error *err)
{
    return decode(file, false, err);
}

static bool read_picture(tr_import_job *job, tr_bytes file)
{
    tr_image *image = decode(file, true, job->err);
    if (image)
        TR_PUSH(job->model->images, image);
    return image != NULL;
}

static bool recognise_picture(const tr_file_head *head)
{
    return has_picture_signature(head->file);
}

static bool recognise_tga(const tr_file_head *head)
{
    return has_tga_header(head->file);
}

const tr_format_reader TR_PICTURE_READER = {recognise_picture, read_picture};
const tr_format_reader TR_TGA_READER = {recognise_tga, read_picture};
