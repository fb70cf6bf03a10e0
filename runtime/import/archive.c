/* Reads zip and gzip files through libarchive, and picks the model in a zip. */
#include "import/archive.h"

#include "asset/import_protocol.h"
#include "import/side_file.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <strings.h>

enum { MOST_ARCHIVE_ENTRIES = 100000, MOST_ARCHIVE_DEPTH = 3 };

typedef struct {
    char *path;
    tr_buffer bytes;
} entry;

typedef struct {
    TR_ARRAY(entry) entries;
    const entry *model;
    int (*priority)(const char *name);
} contents;

static bool fail_corrupt(tr_import_job *job, struct archive *archive)
{
    const char *cause = archive_error_string(archive);
    return tr_import_job_fail(job, "the archive is corrupt, cut short or encrypted (%s)",
                              cause ? cause : "it ends early");
}

static bool fail_huge(tr_import_job *job)
{
    return tr_fail(job->err, TR_LIMIT, "the archive expands to far more than its own size, past the limit");
}

static bool unpack(tr_import_job *job, struct archive *archive, tr_buffer *bytes)
{
    char block[1 << 16];
    tr_buffer_append(bytes, "", 0);
    for (la_ssize_t size; (size = archive_read_data(archive, block, sizeof block)) != 0;) {
        if (size < 0)
            return fail_corrupt(job, archive);
        if ((size_t)size > job->unpackable)
            return fail_huge(job);
        job->unpackable -= (size_t)size;
        tr_buffer_append(bytes, block, (size_t)size);
    }
    return true;
}

/* In place, without `.`, `..` or backslashes. False if it is absolute or climbs out. */
static bool normalise(char *path)
{
    if (*path == '/' || *path == '\\' || (*path && path[1] == ':'))
        return false;
    size_t kept = 0;
    for (const char *part = path; *part;) {
        size_t length = strcspn(part, "/\\");
        const char *next = part + length + (part[length] != '\0');
        if (length == 2 && strncmp(part, "..", 2) == 0) {
            if (!kept)
                return false;
            while (--kept && path[kept] != '/') {
            }
        } else if (length > 1 || (length && *part != '.')) {
            if (kept)
                path[kept++] = '/';
            memmove(path + kept, part, length);
            kept += length;
        }
        part = next;
    }
    path[kept] = '\0';
    return true;
}

static bool take_entry(tr_import_job *job, struct archive *archive, struct archive_entry *header, contents *all)
{
    const char *name = archive_entry_pathname(header);
    if (!name)
        return true;
    TR_PUSH(all->entries, (entry){tr_copy_name(name)});
    entry *added = &all->entries.items[all->entries.count - 1];
    if (!normalise(added->path))
        return tr_import_job_fail(job, "the archive names a file outside itself, \"%.200s\"", name);
    if (all->entries.count > MOST_ARCHIVE_ENTRIES)
        return tr_fail(job->err, TR_LIMIT, "the archive holds more than %d files", MOST_ARCHIVE_ENTRIES);
    if (archive_entry_size(header) > (la_int64_t)job->unpackable)
        return fail_huge(job);
    return archive_entry_filetype(header) != AE_IFREG || unpack(job, archive, &added->bytes);
}

static bool take_entries(tr_import_job *job, struct archive *archive, tr_bytes file, contents *all)
{
    archive_read_support_format_zip(archive);
    if (archive_read_open_memory(archive, file.data, file.size) < ARCHIVE_WARN)
        return fail_corrupt(job, archive);
    struct archive_entry *header;
    for (int status; (status = archive_read_next_header(archive, &header)) != ARCHIVE_EOF;) {
        if (status < ARCHIVE_WARN)
            return fail_corrupt(job, archive);
        if (!take_entry(job, archive, header, all))
            return false;
    }
    return true;
}

/* By its path in any case; failing that, by its bare name in any folder. */
static const entry *find_entry(const contents *all, const char *path)
{
    const entry *best = NULL;
    int best_fit = 0;
    TR_EACH (candidate, all->entries) {
        int fit = (strcmp(candidate->path, path) == 0) + (strcasecmp(candidate->path, path) == 0) +
                  (strcasecmp(tr_bare_name(candidate->path), tr_bare_name(path)) == 0);
        if (fit > best_fit && candidate->bytes.items) {
            best = candidate;
            best_fit = fit;
        }
    }
    return best;
}

static bool fetch_entry(void *context, const char *name, tr_buffer *reply)
{
    const contents *all = context;
    const char *model = all->model->path;
    char *path = tr_format("%.*s%s", (int)(tr_bare_name(model) - model), model, name);
    const entry *found = normalise(path) ? find_entry(all, path) : NULL;
    if (found)
        tr_buffer_append(reply, found->bytes.items, found->bytes.count);
    free(path);
    return found != NULL;
}

/* What a .zae's manifest or a .kmz's placemark points to. */
static const entry *declared_model(const contents *all, const char *index, const char *tag)
{
    const entry *listing = find_entry(all, index);
    const char *start = listing ? strstr(listing->bytes.items, tag) : NULL;
    if (!start)
        return NULL;
    start += strlen(tag);
    start += strspn(start, " \t\r\n");
    char *path = tr_copy(start, strcspn(start, "<#\r\n"));
    tr_percent_decode(path);
    const entry *found = normalise(path) && all->priority(path) ? find_entry(all, path) : NULL;
    free(path);
    return found;
}

/* The richest format, and of those the largest file. */
static const entry *likeliest_model(const contents *all)
{
    const entry *best = NULL;
    int best_priority = 0;
    TR_EACH (candidate, all->entries) {
        bool hidden = *tr_bare_name(candidate->path) == '.' || !candidate->bytes.items;
        int priority = hidden ? 0 : all->priority(candidate->path);
        if (priority > best_priority ||
            (best && priority == best_priority && candidate->bytes.count > best->bytes.count)) {
            best = candidate;
            best_priority = priority;
        }
    }
    return best;
}

static bool read_inner(tr_import_job *job, const char *name, const tr_buffer *file, tr_import_source source)
{
    if (job->archive_depth >= MOST_ARCHIVE_DEPTH)
        return tr_fail(job->err, TR_LIMIT, "its archives are nested more than %d deep", MOST_ARCHIVE_DEPTH);
    const char *outer_name = job->name;
    tr_import_source outer_source = job->source;
    job->name = name;
    job->source = source;
    job->archive_depth++;
    bool read = job->formats.read(job, tr_bytes_of(file));
    job->archive_depth--;
    job->source = outer_source;
    job->name = outer_name;
    return read;
}

static bool fail_without_model(tr_import_job *job, const contents *all)
{
    TR_EACH (each, all->entries)
        if (tr_grid_priority(each->path) && !tr_ends_with_any_case(each->path, ".png"))
            return tr_import_job_fail(job,
                                      "the archive holds no model, but perhaps an elevation grid" TR_IT_IS_A_TERRAIN);
    return tr_import_job_fail(job, "the archive holds no %s in a format that Troupe reads",
                              all->priority == tr_grid_priority ? "elevation grid" : "model");
}

static bool read_chosen_entry(tr_import_job *job, contents *all)
{
    all->model = declared_model(all, "manifest.xml", "<dae_root>");
    if (!all->model)
        all->model = declared_model(all, "doc.kml", "<href>");
    if (!all->model)
        all->model = likeliest_model(all);
    if (!all->model)
        return fail_without_model(job, all);
    if (read_inner(job, tr_bare_name(all->model->path), &all->model->bytes, (tr_import_source){fetch_entry, NULL, all}))
        return true;
    tr_error_prepend(job->err, "\"%.200s\" in the archive: ", all->model->path);
    return false;
}

static bool read_zip(tr_import_job *job, tr_bytes file)
{
    contents all = {.priority = job->formats.priority};
    struct archive *archive = archive_read_new();
    bool read = take_entries(job, archive, file, &all);
    archive_read_free(archive);
    read = read && read_chosen_entry(job, &all);
    TR_EACH (each, all.entries) {
        free(each->path);
        free(each->bytes.items);
    }
    free(all.entries.items);
    return read;
}

bool tr_is_gzip(tr_bytes file)
{
    return tr_has_mark(file, "\x1f\x8b");
}

bool tr_gunzip(tr_import_job *job, tr_bytes file, tr_buffer *content)
{
    struct archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_format_raw(archive);
    struct archive_entry *header;
    bool opened = archive_read_open_memory(archive, file.data, file.size) == ARCHIVE_OK &&
                  archive_read_next_header(archive, &header) == ARCHIVE_OK &&
                  archive_filter_code(archive, 0) == ARCHIVE_FILTER_GZIP;
    bool read = opened ? unpack(job, archive, content) : fail_corrupt(job, archive);
    archive_read_free(archive);
    return read;
}

static bool read_gzip(tr_import_job *job, tr_bytes file)
{
    tr_buffer content = {0};
    char *name = tr_copy(job->name, strlen(job->name) - (tr_ends_with_any_case(job->name, ".gz") ? 3 : 0));
    bool read = tr_gunzip(job, file, &content) && read_inner(job, name, &content, job->source);
    free(name);
    free(content.items);
    return read;
}

static bool recognise_zip(const tr_file_head *head)
{
    return tr_has_mark(head->file, "PK\3\4") || tr_has_mark(head->file, "PK\5\6");
}

static bool recognise_gzip(const tr_file_head *head)
{
    return tr_is_gzip(head->file);
}

const tr_format_reader TR_ZIP_READER = {recognise_zip, read_zip};
const tr_format_reader TR_GZIP_READER = {recognise_gzip, read_gzip};
