/* Makes the requests that build, change and upload. */
#include "ui/building/edit_requests.h"

#include "base/encoding.h"

#include <string.h>

uint64_t tr_send_request(tr_visitor *visitor, const char *type, uint64_t build, const tr_build_spec *spec,
                         const char *source, tr_error *err)
{
    bool uploads = source && !tr_is_url(source);
    tr_blob *file = uploads ? tr_read_upload(source, err) : NULL;
    if (uploads && !file)
        return 0;
    tr_build_spec whole = spec ? *spec : (tr_build_spec){0};
    if (source)
        whole.what = uploads ? "upload" : source;
    tr_message message = {tr_message_type_named(type), .request = tr_build_spec_request(&whole)};
    message.request.build = build;
    /* The host learns the file's name, and not where it is kept. */
    const char *slash = uploads ? strrchr(source, '/') : NULL, *name = slash ? slash + 1 : source;
    char *sound_name = uploads ? tr_mend_utf8(name, strlen(name)) : NULL;
    uint64_t request = tr_visitor_request(visitor, message, sound_name, file);
    free(sound_name);
    tr_blob_release(file);
    return request;
}

bool tr_parse_point(const char *text, tr_vec3 *point)
{
    char *copy = tr_copy_text(text), *rest = NULL, *word = strtok_r(copy, " ,", &rest);
    double numbers[3];
    size_t count = 0;
    for (; word && count < 3 && tr_parse_decimal(word, &numbers[count]); count++)
        word = strtok_r(NULL, " ,", &rest);
    bool ok = count == 3 && !word;
    if (ok)
        *point = (tr_vec3){numbers[0], numbers[1], numbers[2]};
    free(copy);
    return ok;
}
