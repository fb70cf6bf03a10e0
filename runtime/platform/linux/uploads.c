/* The user's own models. A path may be quoted, start with ~/ or be a file:// address. */
#include "base/file.h"
#include "net/protocol/build.h"
#include "ui/platform.h"

#include <ctype.h>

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

tr_blob *tr_read_upload(const char *source, tr_error *err)
{
    tr_buffer bytes = {0};
    tr_blob *file =
        tr_read_file(source, TR_MAX_UPLOAD_SIZE, &bytes, err) ? tr_blob_create(bytes.items, bytes.count) : NULL;
    free(bytes.items);
    return file;
}
