#include "import/side_file.h"

#include "asset/import_protocol.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

void tr_percent_decode(char *text)
{
    char *to = text;
    for (; *text; text++) {
        bool coded = *text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
        long code = coded ? strtol((char[]){text[1], text[2], 0}, NULL, 16) : 0;
        *to++ = (char)(code ? code : *text);
        text += code ? 2 : 0;
    }
    *to = '\0';
}

/* Without quotes, blanks or `file://`, and with single forward slashes. */
static char *tidy_path(const char *written)
{
    written += strspn(written, " \t\"");
    if (strncasecmp(written, "file:", 5) == 0)
        written += strncmp(written + 5, "//", 2) == 0 ? 7 : 5;
    char *path = tr_copy_name(written);
    bool is_url = strstr(path, "://") != NULL;
    size_t length = 0;
    for (const char *at = path; *at; at++) {
        char letter = (char)(*at == '\\' ? '/' : *at);
        if (letter != '/' || is_url || !length || path[length - 1] != '/')
            path[length++] = letter;
    }
    while (length && strchr(" \t\n\"", path[length - 1]))
        length--;
    path[length] = '\0';
    size_t start = 0;
    while (tr_starts_with(path + start, "./"))
        start += 2;
    memmove(path, path + start, length - start + 1);
    return path;
}

static bool has_drive(const char *path)
{
    path += *path == '/';
    return isalpha((unsigned char)path[0]) && path[1] == ':';
}

static void add_place(const tr_job *job, tr_texts *places, const char *folder, const char *path)
{
    char *place = tr_format("%s%s%s", *path == '/' || tr_is_url(path) ? "" : job->folder, folder, path);
    if (*path && strlen(place) < TR_MAX_SIDE_NAME)
        tr_texts_add_once(places, place);
    free(place);
}

/* The last `parts` parts of the path, or NULL if that would be all of it. */
static const char *trailing_parts(const char *path, int parts)
{
    for (size_t at = strlen(path); at > 0; at--)
        if (path[at - 1] == '/' && --parts == 0)
            return strchr(path + at, ':') ? NULL : path + at;
    return NULL;
}

/* Likeliest first, and few, since each may be a download. */
static tr_texts list_places(const tr_job *job, const char *written)
{
    tr_texts places = {0};
    char *path = tidy_path(written);
    bool web = tr_is_url(path), drive = has_drive(path);
    if (job->other_folder && !drive && !web && *path != '/')
        add_place(job, &places, job->other_folder, path);
    if (!drive)
        add_place(job, &places, "", path);
    tr_percent_decode(path);
    if (!drive && !web)
        add_place(job, &places, "", path);
    for (int parts = 2; parts <= 3 && (drive || *path == '/'); parts++) {
        const char *tail = trailing_parts(path, parts);
        if (tail)
            add_place(job, &places, "", tail);
    }
    static const char *const folders[] = {"", "textures/", "../textures/"};
    for (size_t i = 0; i < TR_COUNT(folders); i++)
        add_place(job, &places, folders[i], tr_bare_name(path));
    free(path);
    return places;
}

bool tr_side_file_find(tr_job *job, const char *written, tr_buffer *bytes, char **path, tr_buffer *why)
{
    tr_texts places = list_places(job, written);
    bool found = false;
    for (size_t i = 0; i < places.count && !found; i++) {
        bytes->count = 0;
        if (job->requests++ < TR_MAX_SIDE_REQUESTS / 2)
            found = job->source.fetch(job->source.context, places.items[i], bytes);
        else
            tr_buffer_print(bytes, "the model names too many files");
        if (found && path)
            *path = tr_copy_text(places.items[i]);
        /* That a guess of ours was refused would only puzzle the user. */
        if (!found && i == 0 && bytes->count)
            tr_buffer_print(why, "cannot be read: %s", bytes->items);
    }
    if (!found && !why->count)
        tr_buffer_print(why, "was not found");
    tr_texts_free(&places);
    return found;
}

void tr_side_files_also_search(tr_job *job, const char *path)
{
    size_t length = (size_t)(tr_bare_name(path) - path);
    free(job->other_folder);
    job->other_folder = length ? tr_copy(path, length) : NULL;
}

void tr_side_file_report(tr_job *job, const char *kind, const char *written, const char *why)
{
    tr_texts_add_once(&job->model->missing, written);
    tr_job_warn(job, tr_format("the %s \"%s\" %s", kind, written, why));
}

void tr_side_files_expect(tr_job *job, const tr_texts *written)
{
    enum { MOST = 1000 };
    tr_buffer names = {0};
    for (size_t i = 0; i < written->count && i < MOST && job->source.expect; i++) {
        tr_texts places = list_places(job, written->items[i]);
        if (places.count)
            tr_buffer_append(&names, places.items[0], strlen(places.items[0]) + 1);
        tr_texts_free(&places);
    }
    if (names.count && job->source.expect)
        job->source.expect(job->source.context, tr_bytes_of(&names));
    free(names.items);
}
