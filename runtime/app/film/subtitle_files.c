/* SubRip has no room for a comment that would say who wrote a file. So each one that is written leaves a receipt in the
 * cache: an empty file, named by a hash of the film's name and the subtitles' bytes. */
#include "app/film/subtitle_files.h"

#include "base/file.h"

#include <errno.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_FILE = 256 << 20, HASH_SIZE = 16 };

/* The caller frees it. NULL if there is no cache. The film's folder is left out, so that it can be moved. */
static char *receipt_path(const char *stem, const tr_film_format *film, const tr_buffer *text)
{
    char *folder = tr_cache_folder();
    if (!folder)
        return NULL;
    const char *slash = strrchr(stem, '/');
    tr_buffer hashed = {0};
    tr_buffer_print(&hashed, "%s%s/", slash ? slash + 1 : stem, film->extension);
    tr_buffer_append(&hashed, text->items, text->count);
    uint8_t hash[HASH_SIZE];
    char hex[2 * HASH_SIZE + 1];
    TR_REQUIRE(sodium_init() >= 0);
    crypto_generichash(hash, sizeof hash, (const uint8_t *)hashed.items, hashed.count, NULL, 0);
    char *path = tr_format("%s/subtitles/%s", folder, sodium_bin2hex(hex, sizeof hex, hash, sizeof hash));
    free(hashed.items);
    free(folder);
    return path;
}

static void write_receipt(const tr_subtitle_file *s)
{
    char *path = receipt_path(s->stem, s->film, &s->text);
    if (!path)
        return;
    tr_make_folders_for(path);
    FILE *receipt = fopen(path, "w");
    if (receipt)
        fclose(receipt);
    free(path);
}

typedef enum { BY_A_PERSON, FOR_AN_EARLIER_FILM, FOR_A_FILM_OF_ANOTHER_KIND } provenance;

/* x.srt serves x.mp4, x.webm and x.gif alike. */
static provenance provenance_of(const tr_subtitle_file *s, const tr_buffer *text)
{
    provenance found = BY_A_PERSON;
    const tr_film_format *film;
    for (size_t i = 0; found != FOR_A_FILM_OF_ANOTHER_KIND && (film = tr_film_format_at(i)); i++) {
        char *receipt = receipt_path(s->stem, film, text), *film_path = tr_format("%s%s", s->stem, film->extension);
        if (receipt && tr_is_file(receipt))
            found = film != s->film && tr_is_file(film_path) ? FOR_A_FILM_OF_ANOTHER_KIND : FOR_AN_EARLIER_FILM;
        free(receipt);
        free(film_path);
    }
    return found;
}

static bool write_temporary(tr_new_file *file, const char *path, const tr_buffer *text, tr_error *err)
{
    return tr_new_file_open(file, path, err) &&
           ((fwrite(text->items, 1, text->count, file->stream) == text->count && fflush(file->stream) == 0) ||
            tr_fail(err, TR_FILE, "cannot write \"%s\": %s", path, strerror(errno)));
}

/* Numbered as `cp --backup=numbered` does. */
static bool back_up(const char *path, const tr_buffer *text, tr_error *err)
{
    char *backup = NULL;
    for (unsigned number = 1; !backup || access(backup, F_OK) == 0; number++) {
        free(backup);
        backup = tr_format("%s.~%u~", path, number);
    }
    tr_new_file file;
    bool ok = write_temporary(&file, backup, text, err) && tr_new_file_commit(&file, err);
    if (ok)
        fprintf(stderr, "troupe: \"%s\" may have been written by hand, so it is kept as \"%s\"\n", path, backup);
    else if (file.stream)
        tr_new_file_discard(&file);
    free(backup);
    return ok;
}

static bool keep_a_persons_work(const tr_subtitle_file *s, tr_error *err)
{
    if (!tr_is_file(s->path))
        return true;
    tr_buffer old = {0};
    bool ok = tr_read_file(s->path, LARGEST_FILE, &old, err);
    bool loses_nothing = !old.count || (old.count == s->text.count && memcmp(old.items, s->text.items, old.count) == 0);
    ok = ok && (loses_nothing || provenance_of(s, &old) != BY_A_PERSON || back_up(s->path, &old, err));
    free(old.items);
    return ok;
}

bool tr_subtitle_file_prepare(tr_subtitle_file *s, const char *film_path, const tr_subtitles *subtitles,
                              tr_subtitle_format format, double length, tr_error *err)
{
    *s = (tr_subtitle_file){tr_film_format_of(film_path)};
    s->stem = tr_copy(film_path, strlen(film_path) - strlen(s->film->extension));
    s->path = tr_format("%s.%s", s->stem, format == TR_SUBRIP ? "srt" : "vtt");
    if (format == TR_SUBRIP || s->film->has_webvtt)
        tr_subtitles_write(subtitles, format, length, &s->text);
    return !s->text.count || (write_temporary(&s->file, s->path, &s->text, err) && keep_a_persons_work(s, err));
}

static void remove_if_stale(const tr_subtitle_file *s)
{
    tr_buffer old = {0};
    if (tr_is_file(s->path) && tr_read_file(s->path, LARGEST_FILE, &old, &(tr_error){0}) && old.count) {
        provenance found = provenance_of(s, &old);
        if (found == BY_A_PERSON)
            fprintf(stderr, "troupe: \"%s\" may have been written by hand, so it is left beside the new film\n",
                    s->path);
        else if (found == FOR_AN_EARLIER_FILM && unlink(s->path) != 0)
            fprintf(stderr, "troupe: cannot remove \"%s\", an earlier film's subtitles: %s\n", s->path,
                    strerror(errno));
    }
    free(old.items);
}

bool tr_subtitle_file_commit(tr_subtitle_file *s, tr_error *err)
{
    if (!s->text.count) {
        remove_if_stale(s);
        return true;
    }
    write_receipt(s);
    return tr_new_file_commit(&s->file, err);
}

void tr_subtitle_file_close(tr_subtitle_file *s)
{
    if (s->file.stream)
        tr_new_file_discard(&s->file);
    free(s->stem);
    free(s->path);
    free(s->text.items);
}
