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

/* Has no padding, so that it can be hashed and compared as bytes. All but the first two are 0 for a measurement. */
typedef struct {
    double wrap;
    uint64_t font_size;
    double align, em, outline;
    uint8_t color[4];
    uint32_t mipmapped;
} manner;

typedef struct tr_lettering_entry {
    tr_link link;
    char *key;
    size_t key_size, bytes;
    uint64_t last_drawing;
    bool ready;
    tr_extent extent;
    tr_lettering lettering;
} entry;

static void append_to_key(tr_letterer *letterer, const void *bytes, size_t size)
{
    TR_RESERVE(letterer->key, letterer->key.count + size);
    if (size)
        memcpy(letterer->key.items + letterer->key.count, bytes, size);
    letterer->key.count += size;
}

static entry *find_or_add(tr_letterer *letterer, const tr_inscription *inscription, manner how, size_t texels)
{
    how.wrap = inscription->wrap;
    how.font_size = inscription->font.size;
    letterer->key.count = 0;
    append_to_key(letterer, &how, sizeof how);
    append_to_key(letterer, inscription->font.bytes, inscription->font.size);
    append_to_key(letterer, inscription->text.bytes, inscription->text.size);
    const char *key = letterer->key.items;
    size_t size = letterer->key.count;
    uint64_t hash = tr_hash_bytes(key, size);
    entry *found = tr_table_find(&letterer->table, hash);
    while (found && (found->key_size != size || memcmp(found->key, key, size) != 0))
        found = tr_table_find_next(&found->link);
    if (!found) {
        found = TR_NEW(entry);
        *found = (entry){.key = tr_copy(key, size), .key_size = size, .bytes = ENTRY_BYTES + size + texels * 4};
        tr_table_add(&letterer->table, &found->link, hash);
        TR_PUSH(letterer->all, found);
        letterer->bytes += found->bytes;
    }
    if (found->last_drawing != letterer->drawing)
        letterer->bytes_in_use += found->bytes;
    found->last_drawing = letterer->drawing;
    return found;
}

static tr_paragraph passage_for(const tr_inscription *inscription)
{
    return (tr_paragraph){tr_text_printable(inscription->text), tr_text_printable(inscription->font), inscription->wrap,
                          inscription->align};
}

static void free_passage(const tr_paragraph *passage)
{
    free((char *)passage->text);
    free((char *)passage->font);
}

tr_extent tr_letterer_measure(tr_letterer *letterer, const tr_inscription *inscription)
{
    if (!letterer->typesetter || !inscription->text.size)
        return (tr_extent){0};
    entry *found = find_or_add(letterer, inscription, (manner){0}, 0);
    if (!found->ready) {
        if (!letterer->fonts)
            letterer->fonts = letterer->typesetter->open();
        tr_paragraph passage = passage_for(inscription);
        found->extent = letterer->typesetter->measure(letterer->fonts, &passage);
        found->ready = true;
        free_passage(&passage);
    }
    return found->extent;
}

tr_extent tr_letterer_locate(tr_letterer *letterer, const tr_inscription *inscription, size_t offset)
{
    if (tr_letterer_measure(letterer, inscription).height == 0)
        return (tr_extent){0};
    tr_paragraph passage = passage_for(inscription);
    tr_extent place = letterer->typesetter->locate(letterer->fonts, &passage, offset);
    free_passage(&passage);
    return place;
}

/* In steps, so that a text that grows is seldom drawn again. Small text gets spare texels, which keep it sharp
 * wherever it falls between pixels. */
static double texels_to_the_em(const tr_letterer *letterer, tr_extent padded, double em_pixels)
{
    int side = tr_gl_largest_texture();
    double room = tr_clamp(((double)DRAWING_BYTES - (double)letterer->bytes_in_use) / 16, FEW_TEXELS, MOST_TEXELS);
    double fits = tr_min((tr_min(side, MOST_TEXT_SIDE) - 1) / tr_max(padded.width, padded.height),
                         sqrt(room / (padded.width * padded.height)));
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

static tr_color outline_for(const tr_inscription *inscription)
{
    const tr_color *ink = &inscription->color;
    double shade = 0.3 * ink->r + 0.59 * ink->g + 0.11 * ink->b < 0.25 ? 1 : 0;
    return (tr_color){shade, shade, shade, 0.8 * inscription->outline};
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

tr_lettering tr_letterer_draw(tr_letterer *letterer, const tr_inscription *inscription, double em_pixels, bool slanted)
{
    tr_extent extent = tr_letterer_measure(letterer, inscription);
    tr_extent padded = {extent.width + 2 * MARGIN, extent.height + 2 * MARGIN};
    double em = texels_to_the_em(letterer, padded, em_pixels);
    tr_canvas canvas = {NULL, (int)ceil(padded.width * em), (int)ceil(padded.height * em), em, MARGIN};
    size_t texels = (size_t)canvas.width * (size_t)canvas.height;
    manner how = {.align = inscription->align,
                  .em = em,
                  .outline = inscription->outline,
                  .mipmapped = slanted || em > 2.2 * em_pixels};
    tr_color ink = {inscription->color.r, inscription->color.g, inscription->color.b, 1};
    tr_color_to_bytes(ink, how.color);
    entry *found = find_or_add(letterer, inscription, how, texels);
    if (found->ready)
        return found->lettering;

    canvas.pixels = tr_alloc(texels, 4);
    tr_paragraph passage = passage_for(inscription);
    letterer->typesetter->draw(letterer->fonts, &passage, ink, &canvas);
    free_passage(&passage);
    if (inscription->outline > 0)
        outline_canvas(&canvas, outline_for(inscription));
    found->lettering = (tr_lettering){upload(&canvas, how.mipmapped), -MARGIN, -MARGIN, canvas.width / em - MARGIN,
                                      canvas.height / em - MARGIN};
    found->ready = true;
    free(canvas.pixels);
    return found->lettering;
}

static void drop_unused(tr_letterer *letterer)
{
    size_t kept = 0;
    TR_EACH (each, letterer->all) {
        entry *e = *each;
        if (e->last_drawing == letterer->drawing) {
            letterer->all.items[kept++] = e;
            continue;
        }
        glDeleteTextures(1, &e->lettering.texture);
        tr_table_remove(&letterer->table, &e->link);
        letterer->bytes -= e->bytes;
        free(e->key);
        free(e);
    }
    letterer->all.count = kept;
}

void tr_letterer_begin(tr_letterer *letterer)
{
    if (letterer->bytes > letterer->bytes_in_use + SPARE_BYTES)
        drop_unused(letterer);
    letterer->drawing++;
    letterer->bytes_in_use = 0;
}

void tr_letterer_free(tr_letterer *letterer)
{
    letterer->drawing++;
    drop_unused(letterer);
    if (letterer->fonts)
        letterer->typesetter->close(letterer->fonts);
    tr_table_free(&letterer->table);
    free(letterer->all.items);
    free(letterer->key.items);
}
