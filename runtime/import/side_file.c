/* Guesses where a model's side files are, and asks for them. */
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

static void add_place(const tr_import_job *job, tr_texts *places, const char *folder, const char *path)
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

static void add_as_written(const tr_import_job *job, tr_texts *places, const char *path)
{
    if (has_drive(path))
        return;
    if (job->other_folder && !tr_is_url(path) && *path != '/')
        add_place(job, places, job->other_folder, path);
    add_place(job, places, "", path);
}

/* Likeliest first, and few, since each may be a download. */
static tr_texts list_places(const tr_import_job *job, const char *written)
{
    tr_texts places = {0};
    char *path = tidy_path(written), *decoded = tr_copy_text(path);
    tr_percent_decode(decoded);
    bool web = tr_is_url(path);
    if (job->names_are_uris && !web)
        add_as_written(job, &places, decoded);
    add_as_written(job, &places, path);
    if (!web)
        add_as_written(job, &places, decoded);
    for (int parts = 2; parts <= 3 && !web; parts++) {
        const char *tail = trailing_parts(decoded, parts);
        if (tail)
            add_as_written(job, &places, tail);
    }
    add_as_written(job, &places, tr_bare_name(decoded));
    add_place(job, &places, "textures/", tr_bare_name(decoded));
    add_place(job, &places, "../textures/", tr_bare_name(decoded));
    free(path);
    free(decoded);
    return places;
}

static tr_search try_place(tr_import_job *job, const char *place, tr_buffer *reply)
{
    reply->count = 0;
    if (job->source.fetch(job->source.context, place, reply))
        return TR_FOUND;
    return reply->count && !reply->items[reply->count - 1] ? TR_UNREACHABLE : TR_NOT_FOUND;
}

bool tr_side_file_may_ask(tr_import_job *job)
{
    return job->requests++ < TR_MAX_SIDE_REQUESTS / 2;
}

tr_search tr_side_file_search(tr_import_job *job, const char *written, tr_buffer *bytes, char **path, tr_buffer *why)
{
    tr_texts places = list_places(job, written);
    tr_search result = TR_NOT_FOUND;
    for (size_t i = 0; i < places.count && result == TR_NOT_FOUND; i++) {
        bytes->count = 0;
        if (tr_side_file_may_ask(job))
            result = try_place(job, places.items[i], bytes);
        else
            tr_buffer_print(bytes, "the model names too many files");
        if (result == TR_FOUND && path)
            *path = tr_copy_text(places.items[i]);
        /* That a guess of ours was refused would only puzzle the user. */
        if (result == TR_UNREACHABLE || (result == TR_NOT_FOUND && i == 0 && bytes->count)) {
            why->count = 0;
            tr_buffer_print(why, "cannot be read: %s", bytes->items);
        }
    }
    if (result != TR_FOUND && !why->count)
        tr_buffer_print(why, "was not found");
    tr_texts_free(&places);
    return result;
}

bool tr_side_file_find(tr_import_job *job, const char *written, tr_buffer *bytes, char **path, tr_buffer *why)
{
    return tr_side_file_search(job, written, bytes, path, why) == TR_FOUND;
}

void tr_side_files_also_search(tr_import_job *job, const char *path)
{
    size_t length = (size_t)(tr_bare_name(path) - path);
    free(job->other_folder);
    job->other_folder = length ? tr_copy(path, length) : NULL;
}

void tr_side_file_report(tr_import_job *job, const char *kind, const char *written, const char *why)
{
    tr_texts_add_once(&job->model->missing, written);
    tr_import_job_warn(job, tr_format("the %s \"%s\" %s", kind, written, why));
}

void tr_guesses_add(const tr_import_job *job, tr_guesses *guesses, const char *written)
{
    enum { MOST = 1000 };
    if (!job->source.expect || guesses->count == MOST)
        return;
    tr_texts places = list_places(job, written);
    bool is_new = places.count > 0;
    TR_EACH (known, *guesses)
        is_new = is_new && strcmp(known->items[0], places.items[0]) != 0;
    if (is_new)
        TR_PUSH(*guesses, places);
    else
        tr_texts_free(&places);
}

static void announce_round(tr_import_job *job, const tr_guesses *guesses, size_t round)
{
    if (job->announcements++ >= TR_MAX_SIDE_REQUESTS)
        return;
    tr_buffer names = {0};
    TR_EACH (places, *guesses)
        tr_buffer_append(&names, places->items[round], strlen(places->items[round]) + 1);
    job->source.expect(job->source.context, tr_bytes_of(&names));
    free(names.items);
}

/* The bytes are not kept, since asking again for a file costs no second download. */
static void keep_unfound(tr_import_job *job, tr_guesses *guesses, size_t round)
{
    tr_buffer reply = {0};
    size_t kept = 0;
    TR_EACH (places, *guesses)
        if (guesses->count > 1 && round + 1 < places->count && job->probes++ < TR_MAX_SIDE_REQUESTS / 4 &&
            try_place(job, places->items[round], &reply) == TR_NOT_FOUND)
            guesses->items[kept++] = *places;
        else
            tr_texts_free(places);
    guesses->count = kept;
    free(reply.items);
}

void tr_guesses_fetch_ahead(tr_import_job *job, tr_guesses *guesses)
{
    for (size_t round = 0; guesses->count; round++) {
        announce_round(job, guesses, round);
        keep_unfound(job, guesses, round);
    }
    free(guesses->items);
    *guesses = (tr_guesses){0};
}

void tr_side_files_expect(tr_import_job *job, const tr_texts *written)
{
    tr_guesses guesses = {0};
    TR_EACH (name, *written)
        tr_guesses_add(job, &guesses, *name);
    tr_guesses_fetch_ahead(job, &guesses);
}
