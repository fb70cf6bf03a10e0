/* Whatever a reader is given, it must refuse it or make a model that the validator takes. */
#include "asset/cooked.h"
#include "import/format.h"

#include <string.h>

#ifndef EXTENSION
#define EXTENSION "wrl"
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A file may include itself, and has one picture, a single grey pixel. */
static bool fetch(void *context, const char *name, tr_buffer *reply)
{
    static const char pixel[] = {0, 0, 3, [12] = 1, 0, 1, 0, 8, 0, 100};
    const tr_bytes *file = context;
    if (strcmp(name, "self.wrl") == 0)
        tr_buffer_append(reply, file->data, file->size);
    else if (strcmp(name, "a.tga") == 0)
        tr_buffer_append(reply, pixel, sizeof pixel);
    return reply->count > 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tr_bytes file = {(const char *)data, size};
    tr_error err;
    tr_model *model = tr_import_as("input." EXTENSION, file, (tr_import_source){fetch, NULL, &file}, &err);
    if (!model)
        return 0;
    tr_buffer cooked = {0};
    tr_cook(model, &cooked);
    tr_model *again = tr_read_cooked(cooked.items, cooked.count, &err);
    TR_REQUIRE(again);
    tr_model_release(again);
    tr_model_release(model);
    free(cooked.items);
    return 0;
}
