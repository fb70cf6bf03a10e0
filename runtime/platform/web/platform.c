/* What the controls need from a browser. The user's files are those in the module's `offered`, a map from names to
 * bytes. */
#include "ui/platform.h"

#include "base/text.h"

#include <emscripten.h>

/* clang-format off */
EM_JS(void, tr_js_mark_characters, (const char *text, size_t size, bool *breaks), {
    const whole = new TextDecoder("utf-8", {ignoreBOM: true}).decode(HEAPU8.subarray(text, text + size));
    const characters = Intl.Segmenter ? Array.from(new Intl.Segmenter().segment(whole), (each) => each.segment) : whole;
    for (const character of characters)
        HEAPU8[breaks += lengthBytesUTF8(character)] = 1;
})
EM_JS(void, tr_js_open_page, (const char *url), { window.open(UTF8ToString(url), "_blank", "noopener,noreferrer"); })
EM_JS(int, tr_js_offered_size, (const char *name), {
    const bytes = Module["offered"].get(UTF8ToString(name));
    return bytes ? bytes.length : -1;
})
EM_JS(void, tr_js_read_offered, (const char *name, char *bytes), {
    HEAPU8.set(Module["offered"].get(UTF8ToString(name)), bytes);
})
/* clang-format on */

void tr_find_character_breaks(const char *text, size_t size, bool *breaks)
{
    memset(breaks, 0, size + 1);
    breaks[0] = true;
    tr_js_mark_characters(text, size, breaks);
}

bool tr_open_in_browser(const char *url, tr_error *err)
{
    tr_js_open_page(url);
    return true;
}

static bool check_offered(const char *name, tr_error *err)
{
    return tr_js_offered_size(name) >= 0 ||
           tr_fail(err, TR_FILE, "choose a model's file, or give its http or https URL");
}

char *tr_model_source(const char *typed, tr_error *err)
{
    return tr_is_url(typed) || check_offered(typed, err) ? tr_copy_text(typed) : NULL;
}

tr_blob *tr_read_upload(const char *source, tr_error *err)
{
    if (!check_offered(source, err))
        return NULL;
    tr_blob *file = tr_blob_create(NULL, (size_t)tr_js_offered_size(source));
    tr_js_read_offered(source, file->bytes);
    return file;
}
