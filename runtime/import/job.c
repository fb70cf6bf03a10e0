/* An import's errors, warnings and text decoding. */
#include "import/job.h"

#include "asset/import_protocol.h"
#include "base/encoding.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

tr_import_job tr_import_job_begin(const char *name, size_t size, tr_import_source source, tr_formats formats,
                                  tr_error *err)
{
    /* Real models shrink at most some fifty times, though a small one may hold a large, blank picture. */
    size_t unpackable = ((size_t)128 << 20) + size * 100;
    return (tr_import_job){tr_model_create(),
                           err,
                           source,
                           name,
                           "",
                           .is_stored = source.is_stored,
                           .unpackable = unpackable < TR_MAX_FILE_SIZE ? unpackable : TR_MAX_FILE_SIZE,
                           .formats = formats};
}

bool tr_import_job_typo(tr_import_job *job, size_t line, const char *format, ...)
{
    if (job->is_stored)
        return true;
    char cause[sizeof job->err->message];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    char *whole_characters = tr_mend_utf8(cause, strlen(cause));
    tr_error_set(job->err, TR_FILE, "line %zu: %s", line, whole_characters);
    free(whole_characters);
    return false;
}

bool tr_file_text(tr_import_job *job, tr_bytes file, tr_buffer *text)
{
    if (tr_decode_text(file.data, file.size, text))
        return true;
    size_t line = 1;
    for (const char *at = text->items; *at; at++)
        line += *at == '\n';
    return tr_import_job_fail(job, "it is corrupt: line %zu has binary data in its text%s", line,
                              tr_encoding_advice(text));
}

void tr_import_job_warn(tr_import_job *job, char *text)
{
    tr_texts_add_once(&job->model->warnings, text);
    free(text);
}

void tr_texts_add_once(tr_texts *texts, const char *text)
{
    char *copy = tr_copy_name(text);
    TR_EACH (known, *texts)
        if (strcmp(*known, copy) == 0) {
            free(copy);
            return;
        }
    TR_PUSH(*texts, copy);
}

char *tr_copy_name(const char *name)
{
    tr_buffer text = {0};
    tr_decode_text(name, strlen(name), &text);
    return text.items;
}

const char *tr_bare_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}
