/* A script's loader in a page, which has no importer: the module's `loads` (page/assets.js) give assets already cooked.
 */
#include "asset/cooked.h"
#include "asset/speech.h"
#include "platform/linux/home.h"
#include "platform/live/player.h"

/* clang-format off */
EM_JS(int, tr_js_start_load, (const char *location, bool as_terrain), {
    return Module["loads"].start(UTF8ToString(location), Boolean(as_terrain));
})
EM_JS(bool, tr_js_load_has_ended, (int number), { return Module["loads"].hasEnded(number); })
EM_JS(bool, tr_js_load_has_failed, (int number), { return Module["loads"].hasFailed(number); })
EM_JS(size_t, tr_js_load_size, (int number), { return Module["loads"].bytesOf(number).length; })
EM_JS(void, tr_js_read_load, (int number, char *bytes), { HEAPU8.set(Module["loads"].bytesOf(number), bytes); })
EM_JS(void, tr_js_forget_load, (int number), { Module["loads"].forget(number); })
EM_JS(void, tr_js_speak, (const char *language, const char *text), {
    Module["speak"](UTF8ToString(language), UTF8ToString(text));
})
/* clang-format on */

typedef struct {
    int number;
    char *location;
} page_load;

static void *start(const void *context, const tr_loader_request *request)
{
    page_load *load = TR_NEW(page_load);
    char *location = (tr_is_speech(request->location) ? tr_speech_page_path : tr_copy_text)(request->location);
    *load = (page_load){tr_js_start_load(location, request->as_terrain), location};
    return load;
}

static bool has_ended(void *load, double seconds)
{
    return tr_js_load_has_ended(((page_load *)load)->number);
}

static tr_download_progress progress_of(void *load)
{
    return (tr_download_progress){0};
}

static void cancel(void *context)
{
    page_load *load = context;
    tr_js_forget_load(load->number);
    free(load->location);
    free(load);
}

/* The bytes of a load that failed are the reason. */
static tr_model *finish(void *context, tr_used_files *used, tr_error *err)
{
    page_load *load = context;
    size_t size = tr_js_load_size(load->number);
    char *bytes = tr_alloc(size + 1, 1);
    tr_js_read_load(load->number, bytes);
    bool has_failed = tr_js_load_has_failed(load->number);
    tr_error damage;
    tr_model *model = has_failed ? NULL : tr_read_cooked(bytes, size, &damage);
    if (has_failed && tr_starts_with(load->location, TR_FORMULA_SCHEME))
        tr_error_set(err, TR_VALUE, "%s", bytes);
    else if (!model)
        tr_error_set(err, TR_FILE, "cannot load \"%s\": %s", load->location, has_failed ? bytes : damage.message);
    free(bytes);
    cancel(load);
    return model;
}

static void speak(const char *language, const char *text)
{
    tr_js_speak(language, text);
}

tr_loader tr_live_loader(void)
{
    return (tr_loader){NULL, start, has_ended, progress_of, finish, cancel, .cannot_block = true, .speak = speak};
}

char *tr_find_importer(void)
{
    return NULL;
}
