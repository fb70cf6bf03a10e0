/* glTF's textures: their images, samplers and transforms. */
#include "import/gltf/reader.h"

#include "import/side_file.h"
#include "import/texture.h"

enum { GL_NEAREST = 9728, GL_CLAMP_TO_EDGE = 33071, GL_MIRRORED_REPEAT = 33648 };

static int source_in(const tr_gltf_texture *texture, const char *name)
{
    tr_json extension = tr_gltf_extension(texture->extensions, name);
    int source = tr_gltf_integer(&extension, "source", -1);
    tr_json_free(&extension);
    return source;
}

/* Where an extension gives an image, the texture's own is a fallback, which may be poorer. */
static int source_of(const tr_gltf_texture *texture)
{
    int source = source_in(texture, "EXT_texture_webp");
    if (source < 0)
        source = source_in(texture, "EXT_texture_avif");
    return source < 0 ? texture->source : source;
}

static tr_image *load_image(tr_gltf_reader *reader, int index)
{
    const tr_json *json = &reader->images->members.items[index];
    const char *uri = tr_json_text(json, "uri"), *given = tr_json_text(json, "name");
    int view = tr_gltf_integer(json, "bufferView", -1);
    if (view < 0 && uri && !tr_gltf_is_data_uri(uri))
        return tr_texture_from_file(reader->job, uri);
    tr_buffer decoded = {0};
    if (view < 0 && uri)
        tr_gltf_decode_uri(uri, &decoded);
    tr_bytes file = view < 0 ? tr_bytes_of(&decoded) : tr_gltf_view_bytes(reader, view);
    tr_gltf_spend(reader, (double)file.size);
    char *name = given && *given ? tr_copy_text(given) : tr_format("image %d", index);
    tr_image *image = reader->failed ? NULL : tr_texture_embedded(reader->job, name, file.data ? file : (tr_bytes){""});
    free(name);
    free(decoded.items);
    return image;
}

static void warn_of_format(tr_gltf_reader *reader, const tr_gltf_texture *texture, const char *extension,
                           const char *format)
{
    if (source_in(texture, extension) >= 0)
        tr_import_job_warn(reader->job, tr_format("its %s textures (%s) are left out, since Troupe does not read them",
                                                  format, extension));
}

static tr_image *image_at(tr_gltf_reader *reader, int source)
{
    if (source < 0 || !tr_gltf_check_index(reader, "image", source, reader->images->members.count))
        return NULL;
    struct tr_gltf_image *image = &reader->image_data[source];
    if (!image->loaded)
        *image = (struct tr_gltf_image){load_image(reader, source), true};
    return image->image;
}

static tr_image *image_of(tr_gltf_reader *reader, const tr_gltf_texture *texture)
{
    int source = source_of(texture);
    if (source < 0) {
        warn_of_format(reader, texture, "KHR_texture_basisu", "KTX2");
        warn_of_format(reader, texture, "MSFT_texture_dds", "DDS");
    }
    tr_image *image = image_at(reader, source);
    return image ? image : image_at(reader, texture->source);
}

static tr_wrap wrap_from(int mode)
{
    return mode == GL_CLAMP_TO_EDGE ? TR_CLAMP : mode == GL_MIRRORED_REPEAT ? TR_MIRROR : TR_REPEAT;
}

/* KHR_texture_transform scales, turns and then moves. */
static void set_transform(tr_mapping *mapping, const tr_json *transform)
{
    double angle = 0, su = tr_gltf_number_at(transform, "scale", 0, 1),
           sv = tr_gltf_number_at(transform, "scale", 1, 1);
    tr_json_number(transform, "rotation", &angle);
    const double rows[2][3] = {{cos(angle) * su, sin(angle) * sv, tr_gltf_number_at(transform, "offset", 0, 0)},
                               {-sin(angle) * su, cos(angle) * sv, tr_gltf_number_at(transform, "offset", 1, 0)}};
    for (int row = 0; row < 2; row++)
        for (int i = 0; i < 3; i++)
            mapping->transform[row][i] = tr_sane_or_zero(rows[row][i]);
}

void tr_gltf_set_map(tr_gltf_reader *reader, tr_model_material *material, tr_map map, int index, int uv_set,
                     const tr_json *transform)
{
    const tr_gltf_document *document = reader->document;
    const tr_gltf_texture *texture = index < 0 ? NULL : TR_GLTF_ITEM(reader, "texture", document->textures, index);
    material->maps[map] = texture ? image_of(reader, texture) : NULL;
    tr_mapping *mapping = &material->mappings[map];
    *mapping = (tr_mapping){0};
    if (!material->maps[map])
        return;
    *mapping =
        (tr_mapping){.given = 1, .uv_set = (uint32_t)tr_gltf_integer(transform, "texCoord", uv_set < 0 ? 0 : uv_set)};
    set_transform(mapping, transform);
    const tr_gltf_sampler *sampler =
        texture->sampler < 0 ? NULL : TR_GLTF_ITEM(reader, "sampler", document->samplers, texture->sampler);
    if (sampler) {
        mapping->wrap_u = wrap_from(sampler->wrap_s);
        mapping->wrap_v = wrap_from(sampler->wrap_t);
        mapping->pixelated = sampler->mag_filter == GL_NEAREST;
    }
}

static bool is_plain(const tr_mapping *mapping, const tr_mapping *first)
{
    const float(*rows)[3] = mapping->transform;
    return !mapping->uv_set && mapping->wrap_u == first->wrap_u && mapping->wrap_v == first->wrap_v &&
           mapping->pixelated == first->pixelated && tr_same(tr_from_floats(rows[0]), TR_AXIS_X) &&
           tr_same(tr_from_floats(rows[1]), TR_AXIS_Y);
}

void tr_gltf_drop_plain_mappings(tr_model_material *material)
{
    tr_mapping first = {0};
    for (int map = 0; map < TR_MAP_COUNT; map++) {
        if (!first.given)
            first = material->mappings[map];
        if (is_plain(&material->mappings[map], &first))
            material->mappings[map] = (tr_mapping){0};
    }
    material->values.wrap_u = first.wrap_u;
    material->values.wrap_v = first.wrap_v;
    material->values.flags |= first.pixelated ? TR_MATERIAL_PIXELATED : 0;
}

static void add_guess(tr_gltf_reader *reader, tr_guesses *guesses, const tr_json *object)
{
    const char *uri = tr_json_text(object, "uri");
    if (uri && !tr_gltf_is_data_uri(uri))
        tr_guesses_add(reader->job, guesses, uri);
}

void tr_gltf_expect_files(tr_gltf_reader *reader)
{
    tr_guesses guesses = {0};
    TR_EACH (buffer, reader->buffers->members)
        if (!tr_json_has(buffer, "extensions")) /* which mark the fallback for compressed data */
            add_guess(reader, &guesses, buffer);
    TR_EACH (texture, reader->document->textures) {
        int source = source_of(texture);
        if (source >= 0 && (size_t)source < reader->images->members.count)
            add_guess(reader, &guesses, &reader->images->members.items[source]);
    }
    tr_guesses_fetch_ahead(reader->job, &guesses);
}
