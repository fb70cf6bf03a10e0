#include "ui/errands.h"

#include "base/encoding.h"
#include "base/file.h"

#include <ctype.h>
#include <string.h>

static void undo_percent_escapes(char *text)
{
    char *end = text;
    for (const char *at = text; *at; at++) {
        bool is_escape = at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *end++ = (char)(is_escape ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += is_escape ? 2 : 0;
    }
    *end = '\0';
}

static char *path_from(const char *text)
{
    const char *home = getenv("HOME");
    if (tr_starts_with(text, "~/") && home)
        return tr_format("%s%s", home, text + 1);
    if (!tr_starts_with(text, "file:///"))
        return tr_copy_text(text);
    char *path = tr_copy_text(text + strlen("file://"));
    undo_percent_escapes(path);
    return path;
}

char *tr_model_source(const char *typed, tr_error *err)
{
    size_t size = strlen(typed);
    bool is_quoted = size >= 2 && strchr("'\"", typed[0]) && typed[size - 1] == typed[0];
    char *bare = is_quoted ? tr_copy(typed + 1, size - 2) : tr_copy_text(typed), *source = path_from(bare);
    free(bare);
    if (tr_is_url(source) || tr_is_file(source))
        return source;
    tr_error_set(err, TR_FILE, "there is no file \"%s\"; give a model's path, or its http or https URL", source);
    free(source);
    return NULL;
}

static tr_blob *read_upload(const char *path, tr_error *err)
{
    tr_buffer bytes = {0};
    tr_blob *file =
        tr_read_file(path, TR_MAX_UPLOAD_SIZE, &bytes, err) ? tr_blob_create(bytes.items, bytes.count) : NULL;
    free(bytes.items);
    return file;
}

uint64_t tr_send_request(tr_visitor *visitor, const char *type, uint64_t build, const tr_build_spec *spec,
                         const char *source, tr_error *err)
{
    bool uploads = source && !tr_is_url(source);
    tr_blob *file = uploads ? read_upload(source, err) : NULL;
    if (uploads && !file)
        return 0;
    tr_build_spec whole = spec ? *spec : (tr_build_spec){0};
    if (source)
        whole.what = uploads ? "upload" : source;
    tr_buffer message = tr_json_begin(type);
    if (build)
        tr_json_put_id(&message, "build", build);
    tr_build_spec_write(&whole, &message);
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
