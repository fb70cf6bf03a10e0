/* What the files that turn a glTF document into a model share. After a failure, which fills the job's error, further
 * reads give nothing, so callers need check only before they use what they read. */
#pragma once

#include "base/json.h"
#include "import/gltf/library.h"
#include "import/job.h"

typedef struct {
    tr_bytes bytes;
    tr_buffer owned;
    bool loaded;
} tr_gltf_data;

/* The model's nodes for one of the file's. Its meshes are on those from `node` to before `end`. */
typedef struct {
    uint32_t node, end;
    bool in_scene, is_open; /* open while its descendants are being added */
} tr_gltf_placed_node;

typedef struct {
    tr_import_job *job;
    const tr_gltf_document *document;
    const tr_json *buffers, *images, *cameras, *lights; /* arrays, which the library never sees */
    const tr_json *views;                               /* for their strides */
    tr_bytes binary_chunk;
    bool failed;
    double allowance; /* numbers that may still be unpacked */
    /* Each has an item for each of the file's, filled in when it is first needed. */
    tr_gltf_data *buffer_data, *view_data;
    struct tr_gltf_image *image_data;
    tr_model_material **materials;
    tr_gltf_placed_node *nodes;
} tr_gltf_reader;

/* reader.c */

/* Only the first failure is kept. */
void tr_gltf_set_failure(tr_gltf_reader *reader, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define tr_gltf_fail(...) (tr_gltf_set_failure(__VA_ARGS__), tr_failure())
#define tr_gltf_corrupt(reader, ...) tr_gltf_fail(reader, "the glTF file is corrupt: " __VA_ARGS__)

/* Fails unless the index is in a list of that many. `kind` is a word such as "accessor". */
bool tr_gltf_check_index(tr_gltf_reader *reader, const char *kind, int index, size_t count);
#define TR_GLTF_ITEM(reader, kind, list, index) \
    (tr_gltf_check_index(reader, kind, index, (list).count) ? &(list).items[index] : NULL)

/* Takes from the allowance, or fails. A few bytes can describe, or share, any amount of data. */
bool tr_gltf_spend(tr_gltf_reader *reader, double numbers);

/* The extension of that name in an `extensions` text; its kind is TR_JSON_NULL if there is none. The caller frees it.
 */
tr_json tr_gltf_extension(const char *extensions, const char *name);

/* Empty if the object has no such member. */
const tr_json *tr_gltf_member(const tr_json *object, const char *key, tr_json_kind kind);

/* A whole number from 0, or else `otherwise`. */
int tr_gltf_integer(const tr_json *object, const char *key, int otherwise);

double tr_gltf_number(const tr_json *object, const char *key, double otherwise);

/* An item of a member that is an array. */
double tr_gltf_number_at(const tr_json *object, const char *key, size_t index, double otherwise);

/* buffer.c */

/* Appends a data URI's content. False if it is not one. */
bool tr_gltf_decode_uri(const char *uri, tr_buffer *bytes);
bool tr_gltf_is_data_uri(const char *uri);

/* Decompressed, if need be. Its data is NULL after a failure. */
tr_bytes tr_gltf_view_bytes(tr_gltf_reader *reader, int view);

/* accessor.c */

/* `items` is NULL after a failure; the caller frees it. */
typedef struct {
    double *items;
    size_t count; /* of elements */
    int width;
} tr_gltf_values;

typedef struct {
    size_t first, count;
} tr_gltf_range;
#define TR_GLTF_ALL ((tr_gltf_range){0, SIZE_MAX})

/* Some of an accessor's elements, which must have at least `width` numbers each. `decoded`, unless it is NULL, stands
 * for the accessor's buffer view. */
tr_gltf_values tr_gltf_read_accessor(tr_gltf_reader *reader, int accessor, int width, tr_gltf_range range,
                                     const tr_gltf_elements *decoded);
tr_gltf_values tr_gltf_unpack(tr_gltf_reader *reader, const tr_gltf_elements *elements, tr_gltf_range range);

static inline tr_vec3 tr_gltf_vec3(const double *numbers)
{
    return (tr_vec3){numbers[0], numbers[1], numbers[2]};
}

static inline const double *tr_gltf_element(const tr_gltf_values *values, size_t index)
{
    return values->items + index * (size_t)values->width;
}

/* From sixteen numbers, column by column. */
tr_affine tr_gltf_affine(const double *matrix);

/* texture.c */

struct tr_gltf_image {
    tr_image *image; /* borrowed from the job */
    bool loaded;
};

/* Gives the material that map, with the file's own number for its UV set. */
void tr_gltf_set_map(tr_gltf_reader *reader, tr_model_material *material, tr_map map, int texture, int uv_set,
                     const tr_json *transform);

/* The material takes its first map's sampler, and maps that need no more lose their own mapping. The cooked model can
 * then often keep to the basic layout. */
void tr_gltf_drop_plain_mappings(tr_model_material *material);

/* Announces the side files, so that downloads overlap. */
void tr_gltf_expect_files(tr_gltf_reader *reader);

/* material.c */

/* Borrowed, as are its maps. The default material for -1, or after a failure. */
const tr_model_material *tr_gltf_material_at(tr_gltf_reader *reader, int index);
bool tr_gltf_is_double_sided(const tr_gltf_reader *reader, int material);
bool tr_gltf_is_material_extension(const char *name);

/* primitive.c */

/* Adds a geometry, and returns its index or TR_NONE. `skin` may be NULL. Its joints are left holding the file's
 * numbers for their nodes. */
uint32_t tr_gltf_add_primitive(tr_gltf_reader *reader, const tr_gltf_primitive *primitive, const tr_gltf_skin *skin,
                               tr_gltf_vector weights);

/* light.c: each adds what the file's node has, if anything, to the model's. */

void tr_gltf_add_light(tr_gltf_reader *reader, const tr_gltf_node *from, uint32_t node);
void tr_gltf_add_camera(tr_gltf_reader *reader, const tr_gltf_node *from, uint32_t node);

/* scene.c, animation.c */

void tr_gltf_add_scene(tr_gltf_reader *reader);
void tr_gltf_add_clips(tr_gltf_reader *reader);
