#include "import/job.h"

#include "base/encoding.h"

#include <string.h>

void tr_job_warn(tr_job *job, char *text)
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
