/* glTF 2, as JSON or packed in a .glb. */
#include "import/gltf/reader.h"

#include "import/format.h"

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, FREE_NUMBERS = 1 << 24, NUMBERS_PER_JSON_BYTE = 64 };

static const char *const MEMBERS[] = {"accessors",      "animations", "asset",      "bufferViews",
                                      "buffers",        "cameras",    "extensions", "extensionsRequired",
                                      "extensionsUsed", "images",     "materials",  "meshes",
                                      "nodes",          "samplers",   "scene",      "scenes",
                                      "skins",          "textures",   NULL};

/* Beyond the materials'. Those that only describe the file, or offer other pictures, need no warning. */
static const char *const EXTENSIONS[] = {"EXT_mesh_gpu_instancing",
                                         "EXT_meshopt_compression",
                                         "EXT_texture_avif",
                                         "EXT_texture_webp",
                                         "KHR_draco_mesh_compression",
                                         "KHR_lights_punctual",
                                         "KHR_materials_variants",
                                         "KHR_mesh_quantization",
                                         "KHR_meshopt_compression",
                                         "KHR_texture_basisu",
                                         "KHR_texture_transform",
                                         "KHR_xmp",
                                         "KHR_xmp_json_ld",
                                         "MSFT_texture_dds"};

static bool is_known(const char *extension)
{
    for (size_t i = 0; i < TR_COUNT(EXTENSIONS); i++)
        if (strcmp(EXTENSIONS[i], extension) == 0)
            return true;
    return tr_gltf_is_material_extension(extension);
}

/* A model that a world has stored is read as well as it can be, because nobody could correct the file. */
static bool check_extensions(tr_gltf_reader *reader, const tr_json *json)
{
    enum { MOST_WARNINGS = 32 };
    TR_EACH (name, tr_gltf_member(json, "extensionsRequired", TR_JSON_ARRAY)->members)
        if (name->text && !is_known(name->text) && !reader->job->is_stored)
            return tr_gltf_fail(reader, "it needs the glTF extension %.100s, which Troupe does not read", name->text);
    TR_EACH (name, tr_gltf_member(json, "extensionsUsed", TR_JSON_ARRAY)->members)
        if (name->text && !is_known(name->text) && reader->job->model->warnings.count < MOST_WARNINGS)
            tr_import_job_warn(reader->job,
                               tr_format("it uses the glTF extension %s, which Troupe does not read", name->text));
    return true;
}

static bool check_version(tr_gltf_reader *reader, const tr_json *json)
{
    const tr_json *asset = tr_gltf_member(json, "asset", TR_JSON_OBJECT);
    const char *version = tr_json_text(asset, "version");
    if (tr_json_member(json, "meshes", TR_JSON_OBJECT)) /* a list in version 2 */
        version = "1.0";
    if (version && *version != '2')
        return tr_gltf_fail(reader, "it is glTF %.20s; export it again as glTF 2", version);
    const char *least = tr_json_text(asset, "minVersion");
    if (least && strtod(least, NULL) > 2 && !reader->job->is_stored)
        return tr_gltf_fail(reader, "it needs glTF %.20s, and Troupe reads 2.0", least);
    return true;
}

static bool has_key(const tr_json *member, const char *key)
{
    return member->key && strcmp(member->key, key) == 0;
}

/* The library would refuse a whole file for a mistake in a camera or a light, or for a stride that is no multiple of 4,
 * which old exporters write. */
static bool is_for_library(const tr_json *member, int depth)
{
    if (depth == 0)
        return !has_key(member, "buffers") && !has_key(member, "images") && !has_key(member, "cameras") &&
               !has_key(member, "extensions");
    if (has_key(member, "byteStride"))
        return depth > 2;
    return !member->key || (!has_key(member, "extras") && !strpbrk(member->key, "\"\\\b\f\n\r\t"));
}

/* Exporters add or forget the alpha, for which the library would drop the material or refuse the file. */
static void write_color(tr_buffer *out, const tr_json *color, size_t channels, double otherwise)
{
    tr_json_open(out, color->key, '[');
    for (size_t i = 0; i < channels; i++)
        tr_json_put_number(out, NULL, i < color->members.count ? color->members.items[i].number : otherwise);
    tr_json_close(out, ']');
}

/* Writing the JSON again also bounds its depth, and turns 1.0 into 1, which is all that the library takes as an index.
 */
static void write_for_library(tr_buffer *out, const tr_json *value, int depth)
{
    bool is_object = value->kind == TR_JSON_OBJECT;
    if (has_key(value, "baseColorFactor"))
        write_color(out, value, 4, 1);
    else if (has_key(value, "emissiveFactor"))
        write_color(out, value, 3, 0);
    else if (is_object || value->kind == TR_JSON_ARRAY) {
        tr_json_open(out, value->key, is_object ? '{' : '[');
        TR_EACH (member, value->members)
            if (is_for_library(member, depth))
                write_for_library(out, member, depth + 1);
        tr_json_close(out, is_object ? '}' : ']');
    } else if (value->kind == TR_JSON_TEXT)
        tr_json_put_text(out, value->key, value->text);
    else if (value->kind == TR_JSON_NUMBER) /* see tr_gltf_parse */
        tr_json_put_number(out, has_key(value, "indices") ? "extras" : value->key, value->number);
    else if (value->kind == TR_JSON_FLAG)
        tr_json_put_flag(out, value->key, value->number != 0);
}

/* The library lists what it got past too, so the cause is its last line. */
static void report_refusal(tr_gltf_reader *reader, const char *error)
{
    size_t end = strlen(error), start;
    while (end && strchr(".\n", error[end - 1]))
        end--;
    for (start = end; start && error[start - 1] != '\n';)
        start--;
    tr_gltf_set_failure(reader, "the glTF file is corrupt%s%.*s", end ? ": " : "", (int)(end - start), error + start);
}

/* The library says where the mistake is. The extra mark makes sure that it finds one, and so builds nothing. */
static void report_malformed(tr_gltf_reader *reader, tr_buffer *text)
{
    tr_buffer_print(text, "   !");
    tr_gltf_document *document = tr_gltf_parse(text->items, text->count);
    const char *place = document->error ? strstr(document->error, " at line ") : NULL;
    tr_gltf_set_failure(reader, "the glTF file is corrupt or cut short: its JSON is malformed%.*s",
                        place ? (int)strcspn(place, ",") : 0, place ? place : "");
    tr_gltf_document_free(document);
}

/* A list that an extension adds to the whole file. */
static const tr_json *extension_list(const tr_json *json, const char *extension, const char *key)
{
    const tr_json *extensions = tr_gltf_member(json, "extensions", TR_JSON_OBJECT);
    return tr_gltf_member(tr_gltf_member(extensions, extension, TR_JSON_OBJECT), key, TR_JSON_ARRAY);
}

static void list_variants(tr_gltf_reader *reader, const tr_json *json)
{
    TR_EACH (variant, extension_list(json, "KHR_materials_variants", "variants")->members) {
        const char *name = tr_json_text(variant, "name");
        TR_PUSH(reader->job->model->variants, (tr_variant){tr_copy_text(name ? name : "")});
    }
}

static void free_data(tr_gltf_data *data, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(data[i].owned.items);
    free(data);
}

static void convert(tr_gltf_reader *reader)
{
    const tr_gltf_document *document = reader->document;
    reader->buffer_data = tr_alloc(reader->buffers->members.count, sizeof *reader->buffer_data);
    reader->view_data = tr_alloc(document->views.count, sizeof *reader->view_data);
    reader->image_data = tr_alloc(reader->images->members.count, sizeof *reader->image_data);
    reader->materials =
        tr_alloc(document->materials.count + 1, sizeof *reader->materials); /* the last is the default */
    reader->nodes = tr_alloc(document->nodes.count, sizeof *reader->nodes);
    tr_gltf_expect_files(reader);
    tr_gltf_add_scene(reader);
    tr_gltf_add_clips(reader);
    free_data(reader->buffer_data, reader->buffers->members.count);
    free_data(reader->view_data, document->views.count);
    free(reader->image_data);
    for (size_t i = 0; i <= document->materials.count; i++)
        free(reader->materials[i]);
    free(reader->materials);
    free(reader->nodes);
}

static void read_document(tr_gltf_reader *reader, const tr_json *json)
{
    tr_buffer text = {0};
    write_for_library(&text, json, 0);
    tr_gltf_document *document = tr_gltf_parse(text.items, text.count);
    free(text.items);
    reader->allowance = FREE_NUMBERS + (double)text.count * NUMBERS_PER_JSON_BYTE;
    reader->document = document;
    reader->buffers = tr_gltf_member(json, "buffers", TR_JSON_ARRAY);
    reader->views = tr_gltf_member(json, "bufferViews", TR_JSON_ARRAY);
    reader->images = tr_gltf_member(json, "images", TR_JSON_ARRAY);
    reader->cameras = tr_gltf_member(json, "cameras", TR_JSON_ARRAY);
    reader->lights = extension_list(json, "KHR_lights_punctual", "lights");
    list_variants(reader, json);
    if (document->error)
        report_refusal(reader, document->error);
    else
        convert(reader);
    tr_gltf_document_free(document);
}

/* Takes the chunk that `rest` begins with. */
static bool take_chunk(tr_bytes *rest, tr_bytes *chunk)
{
    if (rest->size < CHUNK_HEADER_SIZE || tr_little_endian(rest->data, 4) > rest->size - CHUNK_HEADER_SIZE)
        return false;
    *chunk = (tr_bytes){rest->data + CHUNK_HEADER_SIZE, tr_little_endian(rest->data, 4)};
    *rest = (tr_bytes){chunk->data + chunk->size, rest->size - CHUNK_HEADER_SIZE - chunk->size};
    return true;
}

static bool split_glb(tr_gltf_reader *reader, tr_bytes file, tr_bytes *json)
{
    if (file.size < GLB_HEADER_SIZE || tr_little_endian(file.data + 8, 4) > file.size)
        return tr_gltf_fail(reader, "the glTF file is cut short");
    tr_bytes rest = {file.data + GLB_HEADER_SIZE, file.size - GLB_HEADER_SIZE};
    if (!take_chunk(&rest, json) || memcmp(json->data - 4, "JSON", 4) != 0)
        return tr_gltf_fail(reader, "the glTF file is corrupt or cut short: it does not begin with its JSON");
    /* Some writers leave the padding out of the chunk's length, and some pad with NULs. */
    size_t padding = -json->size % 4;
    if (rest.size >= padding + CHUNK_HEADER_SIZE && memcmp(rest.data + padding + 4, "BIN", 4) == 0)
        rest = (tr_bytes){rest.data + padding, rest.size - padding};
    while (json->size && !json->data[json->size - 1])
        json->size--;
    if (rest.size >= CHUNK_HEADER_SIZE && memcmp(rest.data + 4, "BIN", 4) == 0 &&
        !take_chunk(&rest, &reader->binary_chunk))
        return tr_gltf_fail(reader, "the glTF file is cut short");
    return true;
}

static bool read_gltf(tr_import_job *job, tr_bytes file)
{
    tr_gltf_reader reader = {job};
    job->names_are_uris = true;
    tr_bytes source = file;
    tr_buffer text = {0};
    if ((tr_has_mark(file, "glTF") && !split_glb(&reader, file, &source)) || !tr_file_text(job, source, &text)) {
        free(text.items);
        return false;
    }
    tr_json json = tr_json_parse_members(text.items, text.count, MEMBERS);
    if (!json.kind)
        report_malformed(&reader, &text);
    free(text.items);
    if (json.kind && check_version(&reader, &json) && check_extensions(&reader, &json))
        read_document(&reader, &json);
    tr_json_free(&json);
    return !reader.failed;
}

static bool recognise_gltf(const tr_file_head *head)
{
    const char *text = head->text;
    return tr_has_mark(head->file, "glTF") ||
           (*text == '{' &&
            (strstr(text, "\"asset\"") || strstr(text, "\"accessors\"") || strstr(text, "\"buffers\"")));
}

const tr_format_reader TR_GLTF_READER = {recognise_gltf, read_gltf};
