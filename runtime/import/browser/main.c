/* The glTF reader alone, as WebAssembly for the studio. Its worker, platform/studio/scene/gltf_worker.js, supplies the
 * files and the decoded pictures. */
#include "asset/cooked.h"
#include "import/format.h"
#include "import/picture.h"
#include "import/run.h"

#include <emscripten.h>
#include <string.h>

extern const tr_format_reader TR_GLTF_READER;

/* clang-format off */
/* -1 if there is no such file. */
EM_JS(int, tr_js_file_size, (const char *name), {
    const file = Module.fileNamed(UTF8ToString(name));
    return file ? file.length : -1;
})
EM_JS(void, tr_js_copy_file, (const char *name, char *into), { HEAPU8.set(Module.fileNamed(UTF8ToString(name)), into); })

/* False if it cannot be decoded. */
EM_JS(bool, tr_js_picture_size, (const char *file, size_t size, uint32_t *sides), {
    const picture = Module.picture = Module.nextPicture(HEAPU8.subarray(file, file + size));
    if (picture) HEAPU32.set([picture.width, picture.height], sides / 4);
    return Boolean(picture);
})
EM_JS(void, tr_js_copy_picture, (uint8_t *into), { HEAPU8.set(Module.picture.data, into); })

EM_JS(void, tr_js_finish, (const char *cooked, size_t size, const char *error), {
    Module.result = error ? UTF8ToString(error) : HEAPU8.slice(cooked, cooked + size);
})
/* clang-format on */

tr_image *tr_decode_picture(tr_bytes file, tr_error *err)
{
    uint32_t sides[2];
    if (!tr_js_picture_size(file.data, file.size, sides)) {
        tr_error_set(err, TR_FILE, "it is damaged, or is not a picture that this browser reads");
        return NULL;
    }
    tr_image *image = tr_image_create(sides[0], sides[1]);
    tr_js_copy_picture(image->pixels);
    return image;
}

static bool fetch(void *context, const char *name, tr_buffer *reply)
{
    int size = tr_js_file_size(name);
    if (size < 0)
        return false;
    TR_RESERVE(*reply, reply->count + (size_t)size + 1);
    tr_js_copy_file(name, reply->items + reply->count);
    reply->count += (size_t)size;
    reply->items[reply->count] = '\0';
    return true;
}

/* Leaves in Module.result the cooked model, or why there is none. */
void tr_cook_gltf(const char *name);
EMSCRIPTEN_KEEPALIVE void tr_cook_gltf(const char *name)
{
    tr_error err;
    tr_buffer file = {0}, cooked = {0};
    TR_REQUIRE(fetch(NULL, name, &file));
    tr_import_job job = tr_import_job_begin(name, file.count, (tr_import_source){fetch}, (tr_formats){0}, &err);
    tr_model *model = tr_import_job_run(&job, TR_GLTF_READER.read, tr_bytes_of(&file));
    free(file.items);
    if (model)
        tr_cook(model, &cooked);
    tr_js_finish(cooked.items, cooked.count, model ? NULL : err.message);
    tr_model_release(model);
    free(cooked.items);
}
