/* Rasterises, outlines and caches texts. */
#include "render/overlay/text_textures.h"

#include "render/gpu/program.h"

#include <string.h>

/* Room around a text's box, in ems, for tall scripts, italics and the outline. */
static const double MARGIN = 0.4;

/* In texels to the em. Below the least, letters would be spaced unevenly, so smaller ones come from mipmaps. */
static const double LEAST_EM = 22, MOST_EM = 512;

enum { MOST_TEXT_SIDE = 16384, MOST_TEXELS = 8 << 20, FEW_TEXELS = 1 << 14 };
enum { SPARE_BYTES = 16 << 20, DRAWING_BYTES = 256 << 20 };

/* The least that an entry counts as, for what the driver keeps with a texture. */
enum { ENTRY_BYTES = 2048 };

/* Has no padding, so that it can be hashed and compared as bytes. A measurement sets only `wrap` and `font_size`. */
typedef struct {
    double wrap;
    uint64_t font_size;
    double align, em, margin, outline;
    uint8_t color[4];
    uint32_t mipmapped;
} text_style;

typedef struct tr_text_cache_entry {
    tr_link link;
    char *key;
    size_t key_size, bytes;
    uint64_t last_drawing;
    bool ready;
    tr_extent extent;
    tr_text_texture text_texture;
} entry;

static void append_to_key(tr_text_cache *text_cache, const void *bytes, size_t size)
{
    TR_RESERVE(text_cache->key, text_cache->key.count + size);
    if (size)
        memcpy(text_cache->key.items + text_cache->key.count, bytes, size);
    text_cache->key.count += size;
}

static entry *find_or_add(tr_text_cache *text_cache, const tr_styled_text *styled, text_style how, size_t texels)
{
    how.wrap = styled->wrap;
    how.font_size = styled->font.size;
    text_cache->key.count = 0;
    append_to_key(text_cache, &how, sizeof how);
    append_to_key(text_cache, styled->font.bytes, styled->font.size);
    append_to_key(text_cache, styled->text.bytes, styled->text.size);
    const char *key = text_cache->key.items;
    size_t size = text_cache->key.count;
    uint64_t hash = tr_hash_bytes(key, size);
    entry *found = tr_table_find(&text_cache->table, hash);
    while (found && (found->key_size != size || memcmp(found->key, key, size) != 0))
        found = tr_table_find_next(&found->link);
    if (!found) {
        found = TR_NEW(entry);
        *found = (entry){.key = tr_copy(key, size), .key_size = size, .bytes = ENTRY_BYTES + size + texels * 4};
        tr_table_add(&text_cache->table, &found->link, hash);
        TR_PUSH(text_cache->all, found);
        text_cache->bytes += found->bytes;
    }
    if (found->last_drawing != text_cache->drawing)
        text_cache->bytes_in_use += found->bytes;
    found->last_drawing = text_cache->drawing;
    return found;
}

static tr_paragraph paragraph_for(const tr_styled_text *styled)
{
    return (tr_paragraph){tr_text_printable(styled->text), tr_text_printable(styled->font), styled->wrap,
                          styled->align};
}

static void free_paragraph(const tr_paragraph *paragraph)
{
    free((char *)paragraph->text);
    free((char *)paragraph->font);
}

tr_extent tr_text_cache_measure(tr_text_cache *text_cache, const tr_styled_text *styled)
{
    if (!text_cache->typesetter || !styled->text.size)
        return (tr_extent){0};
    entry *found = find_or_add(text_cache, styled, (text_style){0}, 0);
    if (!found->ready) {
        if (!text_cache->fonts)
            text_cache->fonts = text_cache->typesetter->open();
        tr_paragraph paragraph = paragraph_for(styled);
        found->extent = text_cache->typesetter->measure(text_cache->fonts, &paragraph);
        found->ready = true;
        free_paragraph(&paragraph);
    }
    return found->extent;
}

tr_extent tr_text_cache_locate(tr_text_cache *text_cache, const tr_styled_text *styled, size_t offset)
{
    if (tr_text_cache_measure(text_cache, styled).height == 0)
        return (tr_extent){0};
    tr_paragraph paragraph = paragraph_for(styled);
    tr_extent place = text_cache->typesetter->locate(text_cache->fonts, &paragraph, offset);
    free_paragraph(&paragraph);
    return place;
}

double tr_text_cache_fitting_scale(const tr_text_cache *text_cache, tr_extent size)
{
    int side = tr_gl_largest_texture();
    double room = tr_clamp(((double)DRAWING_BYTES - (double)text_cache->bytes_in_use) / 16, FEW_TEXELS, MOST_TEXELS);
    return tr_min((tr_min(side, MOST_TEXT_SIDE) - 1) / tr_max(size.width, size.height),
                  sqrt(room / (size.width * size.height)));
}

/* In steps, so that a text that grows is seldom drawn again. Small text gets spare texels, which keep it sharp
 * wherever it falls between pixels. */
static double texels_to_the_em(const tr_text_cache *text_cache, tr_extent padded, double em_pixels)
{
    double fits = tr_text_cache_fitting_scale(text_cache, padded);
    double wanted = tr_clamp(tr_min(em_pixels * 1.5, em_pixels + 32), LEAST_EM, MOST_EM);
    return exp2(tr_min(ceil(2 * log2(wanted)), floor(2 * log2(fits))) / 2);
}

/* The outline's width, in ems. */
static const double OUTLINE_WIDTH = 0.05;

/* Distances are counted in these parts of a pixel. */
enum { STRAIGHT = 64, DIAGONAL = 90, FAR = 60000 };

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* One pass of a chamfer distance transform: down and to the right, or with `step` -1 up and to the left. */
static void sweep(uint16_t *distances, ptrdiff_t width, ptrdiff_t height, ptrdiff_t step)
{
    for (ptrdiff_t y = 1; y < height; y++) {
        uint16_t *at = distances + (step > 0 ? y * width + 1 : (height - y) * width - 2);
        for (ptrdiff_t x = 1; x < width - 1; x++, at += step) {
            const uint16_t *across = at - step * width;
            *at = (uint16_t)least(least(*at, least(across[-1], across[1]) + DIAGONAL),
                                  least(across[0], at[-step]) + STRAIGHT);
        }
    }
}

/* Lays an edge of that colour under and around the letters, which keeps them readable on any background. */
static void outline_canvas(const tr_canvas *canvas, tr_color color)
{
    size_t count = (size_t)canvas->width * (size_t)canvas->height;
    uint16_t *distances = tr_alloc(count, sizeof *distances);
    /* The less of a pixel the ink covers, the further off its edge is. */
    for (size_t i = 0; i < count; i++)
        distances[i] = canvas->pixels[i * 4 + 3] ? (uint16_t)((255 - canvas->pixels[i * 4 + 3]) * STRAIGHT / 255) : FAR;
    sweep(distances, canvas->width, canvas->height, 1);
    sweep(distances, canvas->width, canvas->height, -1);

    double gone = (OUTLINE_WIDTH * canvas->em + 1.25) * STRAIGHT;
    const double parts[4] = {color.r, color.g, color.b, 1};
    for (size_t i = 0; i < count; i++) {
        if (distances[i] >= gone)
            continue;
        uint8_t *pixel = canvas->pixels + i * 4;
        double strength = color.a * tr_min((gone - distances[i]) / (1.5 * STRAIGHT), 1) * (255 - pixel[3]);
        for (int k = 0; k < 4; k++)
            pixel[k] = (uint8_t)(pixel[k] + (int)(parts[k] * strength));
    }
    free(distances);
}

tr_color tr_text_outline_color(tr_color ink, double strength)
{
    double shade = 0.3 * ink.r + 0.59 * ink.g + 0.11 * ink.b < 0.25 ? 1 : 0;
    return (tr_color){shade, shade, shade, 0.8 * strength};
}

static GLuint upload(const tr_canvas *canvas, bool mipmapped)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, mipmapped ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, canvas->width, canvas->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 canvas->pixels);
    if (mipmapped)
        glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

static tr_extent padded_extent(tr_text_cache *text_cache, const tr_styled_text *styled, double margin)
{
    tr_extent extent = tr_text_cache_measure(text_cache, styled);
    return (tr_extent){extent.width + 2 * margin, extent.height + 2 * margin};
}

static tr_text_texture texture_at(tr_text_cache *text_cache, const tr_styled_text *styled, double em, double margin,
                                  bool mipmapped)
{
    tr_extent padded = padded_extent(text_cache, styled, margin);
    tr_canvas canvas = {NULL, (int)ceil(padded.width * em), (int)ceil(padded.height * em), em, margin};
    size_t texels = (size_t)canvas.width * (size_t)canvas.height;
    text_style how = {
        .align = styled->align, .em = em, .margin = margin, .outline = styled->outline, .mipmapped = mipmapped};
    tr_color ink = {styled->color.r, styled->color.g, styled->color.b, 1};
    tr_color_to_bytes(ink, how.color);
    entry *found = find_or_add(text_cache, styled, how, texels);
    if (found->ready)
        return found->text_texture;

    canvas.pixels = tr_alloc(texels, 4);
    tr_paragraph paragraph = paragraph_for(styled);
    text_cache->typesetter->draw(text_cache->fonts, &paragraph, ink, &canvas);
    free_paragraph(&paragraph);
    if (styled->outline > 0)
        outline_canvas(&canvas, tr_text_outline_color(ink, styled->outline));
    found->text_texture = (tr_text_texture){upload(&canvas, how.mipmapped), -margin, -margin,
                                            canvas.width / em - margin, canvas.height / em - margin};
    found->ready = true;
    free(canvas.pixels);
    return found->text_texture;
}

tr_text_texture tr_text_cache_texture(tr_text_cache *text_cache, const tr_styled_text *styled, double em_pixels,
                                      bool slanted)
{
    double em = texels_to_the_em(text_cache, padded_extent(text_cache, styled, MARGIN), em_pixels);
    return texture_at(text_cache, styled, em, MARGIN, slanted || em > 2.2 * em_pixels);
}

tr_text_texture tr_text_cache_exact_texture(tr_text_cache *text_cache, const tr_styled_text *styled, int em_pixels)
{
    double margin = ceil(MARGIN * em_pixels) / em_pixels;
    double most = texels_to_the_em(text_cache, padded_extent(text_cache, styled, margin), em_pixels);
    return texture_at(text_cache, styled, tr_min(em_pixels, most), margin, false);
}

GLuint tr_text_cache_drawn_texture(tr_text_cache *text_cache, const tr_drawn_texture *drawn)
{
    const uint64_t key[] = {drawn->digest, (uint64_t)drawn->width, (uint64_t)drawn->height};
    size_t texels = (size_t)drawn->width * (size_t)drawn->height;
    /* No text has a negative wrap, so none has this key. */
    entry *found = find_or_add(text_cache, &(tr_styled_text){{(const char *)key, sizeof key}, .wrap = -1},
                               (text_style){.mipmapped = drawn->mipmapped}, texels);
    if (!found->ready) {
        tr_canvas canvas = {tr_alloc(texels, 4), drawn->width, drawn->height};
        drawn->draw(drawn->context, &canvas);
        found->text_texture.texture = upload(&canvas, drawn->mipmapped);
        found->ready = true;
        free(canvas.pixels);
    }
    return found->text_texture.texture;
}

static void drop_unused(tr_text_cache *text_cache)
{
    size_t kept = 0;
    TR_EACH (each, text_cache->all) {
        entry *e = *each;
        if (e->last_drawing == text_cache->drawing) {
            text_cache->all.items[kept++] = e;
            continue;
        }
        glDeleteTextures(1, &e->text_texture.texture);
        tr_table_remove(&text_cache->table, &e->link);
        text_cache->bytes -= e->bytes;
        free(e->key);
        free(e);
    }
    text_cache->all.count = kept;
}

void tr_text_cache_begin(tr_text_cache *text_cache)
{
    if (text_cache->bytes > text_cache->bytes_in_use + SPARE_BYTES)
        drop_unused(text_cache);
    text_cache->drawing++;
    text_cache->bytes_in_use = 0;
}

void tr_text_cache_free(tr_text_cache *text_cache)
{
    text_cache->drawing++;
    drop_unused(text_cache);
    if (text_cache->fonts)
        text_cache->typesetter->close(text_cache->fonts);
    tr_table_free(&text_cache->table);
    free(text_cache->all.items);
    free(text_cache->key.items);
}
