/* Reads a model's files from the disk, the web or a bundle, and records which were used. */
#include "load/source.h"

#include "asset/speech.h"
#include "base/file.h"
#include "load/grant.h"
#include "load/local_file.h"
#include "load/url.h"

#include <errno.h>
#include <string.h>

static bool accounts_for_files(const tr_load_source *source)
{
    return source->cache->job->keep_files || source->cache->job->most_bytes;
}

static bool check_folder(const tr_load_source *source, const char *path, tr_error *err)
{
    const tr_load_job *job = source->cache->job;
    return !job->confined || tr_is_in_folders(path, &job->folders) ||
           tr_fail(err, TR_FILE, "it lies outside the folders that this script may read");
}

static bool read_local(tr_load_source *source, const char *path, tr_need need, tr_content *content, tr_error *err)
{
    return check_folder(source, path, err) &&
           tr_read_local_file(source->cache, path, accounts_for_files(source) ? TR_NEED_BYTES : need, content, err);
}

static bool open_local(tr_load_source *source, tr_error *err)
{
    if (source->cache->job->urls_only)
        return tr_fail(err, TR_FILE, "only http and https URLs are fetched");
    if (!read_local(source, source->location, TR_NEED_DIGEST, &source->main, err))
        return false;
    const char *slash = strrchr(source->location, '/');
    source->name = tr_copy_text(slash ? slash + 1 : source->location);
    char *folder = tr_folder_of(source->location);
    source->base = realpath(folder, NULL);
    bool ok = source->base || tr_fail_from_errno(err);
    free(folder);
    return ok;
}

/* The text stands for the main file, so that what is cooked from it is cached as any file's is. */
static bool open_speech(tr_load_source *source, tr_error *err)
{
    tr_load_job *job = source->cache->job;
    const char *language = strchr(source->location, ':') + 1, *text = strchr(language, ':');
    if (!text)
        return tr_fail(err, TR_FILE, "there is no such file");
    job->language = tr_copy(language, (size_t)(text++ - language));
    char *importer = tr_format("%s-speech", job->importer);
    free(job->importer);
    job->importer = importer;
    source->name = tr_format("speech/%s", job->language); /* which no file's name can be */
    source->main = (tr_content){tr_digest_of(text, strlen(text)), text, strlen(text)};
    return true;
}

/* A redirect may lead from a short link to the real name, or from the real name to a bare number. */
static char *most_telling_name(const char *url, const char *final_url)
{
    char *name = tr_url_file_name(final_url);
    if (strchr(name, '.'))
        return name;
    free(name);
    return tr_url_file_name(url);
}

static bool open_remote(tr_load_source *source, tr_error *err)
{
    char *url = tr_resolve_url(NULL, source->location, err);
    if (!url)
        return false;
    source->fetcher = tr_fetcher_create(source->cache);
    const char *final_url = tr_fetch_model(source->fetcher, url, &source->main, err);
    if (final_url) {
        source->base = tr_copy_text(final_url);
        source->name = most_telling_name(url, final_url);
    }
    free(url);
    return final_url != NULL;
}

static void note_use(tr_load_source *source, tr_bundled_kind kind, const char *name, const void *bytes, size_t size)
{
    const tr_load_job *job = source->cache->job;
    if (!accounts_for_files(source) || tr_bundle_find(&source->used, name))
        return;
    source->bytes_used += kind == TR_BUNDLED_FILE ? size : 0;
    source->too_large = source->too_large || (job->most_bytes && source->bytes_used > job->most_bytes);
    tr_bundle_add(&source->used, kind, name, bytes, job->keep_files && !source->too_large ? size : 0);
}

bool tr_load_source_kept_limits(tr_load_source *source, tr_error *err)
{
    tr_load_job *job = source->cache->job;
    return source->too_large || job->download_too_large ? tr_load_job_fail_by_size(job, err)
                                                        : tr_load_job_may_continue(job, err);
}

static bool use_main(tr_load_source *source, tr_error *err)
{
    note_use(source, TR_BUNDLED_FILE, source->name, source->main.bytes, source->main.size);
    return tr_load_source_kept_limits(source, err);
}

bool tr_load_source_open(tr_load_source *source, tr_cache *cache, const char *location, tr_error *err)
{
    *source = (tr_load_source){.cache = cache, .location = location};
    if (tr_is_speech(location) && !cache->job->urls_only)
        return open_speech(source, err);
    return (tr_has_scheme(location) ? open_remote(source, err) : open_local(source, err)) && use_main(source, err);
}

static tr_content bundled_content(const tr_bundled *entry)
{
    return (tr_content){tr_digest_of(entry->bytes, entry->size), entry->bytes, entry->size};
}

bool tr_load_source_open_bundle(tr_load_source *source, tr_cache *cache, const tr_blob *bundle, tr_error *err)
{
    *source = (tr_load_source){.cache = cache};
    if (!tr_bundle_unpack(&source->bundle, bundle, err))
        return false;
    source->name = tr_copy_text(source->bundle.entries.items[0]->name);
    source->main = bundled_content(source->bundle.entries.items[0]);
    return use_main(source, err);
}

void tr_load_source_close(tr_load_source *source)
{
    tr_content_drop_bytes(&source->main);
    if (source->fetcher)
        tr_fetcher_free(source->fetcher);
    tr_bundle_free(&source->bundle);
    tr_bundle_free(&source->used);
    free(source->name);
    free(source->base);
}

bool tr_load_source_read_main(tr_load_source *source, tr_error *err)
{
    return source->main.bytes || read_local(source, source->location, TR_NEED_BYTES, &source->main, err);
}

static void note_stamp(tr_load_job *job, const char *path)
{
    TR_PUSH(job->side_stamps, (tr_side_stamp){tr_copy_text(path), tr_file_stamp(path)});
}

static bool local_side_file(tr_load_source *source, const char *name, tr_need need, tr_content *content, tr_error *err)
{
    if (!source->base)
        return tr_fail(err, TR_FILE, "speech has no side files");
    if (tr_has_scheme(name))
        return tr_fail(err, TR_FILE, "a model on disk may not name a URL");
    char *named = tr_folder_path(source->base, name);
    char *path = check_folder(source, named, err) ? tr_grant_side_file(source->base, name, err) : NULL;
    bool is_missing = !path && !err->message[0];
    if (path || is_missing)
        note_stamp(source->cache->job, path ? path : named);
    bool ok = path && read_local(source, path, need, content, err);
    free(path);
    free(named);
    return ok;
}

static bool remote_side_file(tr_load_source *source, const char *name, tr_content *content, tr_error *err)
{
    char *url = tr_side_file_url(source->base, name, err);
    bool ok = url && tr_fetch_side_file(source->fetcher, url, content, err);
    free(url);
    return ok;
}

static bool bundled_side_file(const tr_load_source *source, const char *name, tr_content *content, tr_error *err)
{
    const tr_bundled *entry = tr_bundle_find(&source->bundle, name);
    if (!entry)
        return tr_fail(err, TR_FILE, "%s", "");
    content->unreachable = entry->kind == TR_BUNDLED_UNREACHABLE;
    if (entry->kind != TR_BUNDLED_FILE)
        return tr_fail(err, TR_FILE, "%.*s", (int)entry->size, entry->bytes);
    *content = bundled_content(entry);
    return true;
}

static bool find_side_file(tr_load_source *source, const char *name, tr_need need, tr_content *content, tr_error *err)
{
    if (!*name)
        return tr_fail(err, TR_FILE, "it has no name");
    if (source->bundle.entries.count)
        return bundled_side_file(source, name, content, err);
    return source->fetcher ? remote_side_file(source, name, content, err)
                           : local_side_file(source, name, need, content, err);
}

bool tr_load_source_side_file(tr_load_source *source, const char *name, tr_need need, tr_content *content,
                              tr_error *err)
{
    if (!find_side_file(source, name, need, content, err)) {
        tr_bundled_kind kind = content->unreachable ? TR_BUNDLED_UNREACHABLE : TR_BUNDLED_REFUSAL;
        note_use(source, kind, name, err->message, strlen(err->message));
        return false;
    }
    note_use(source, TR_BUNDLED_FILE, name, content->bytes, content->size);
    return true;
}

void tr_load_source_forget_side_files(tr_load_source *source)
{
    tr_bundle_free(&source->used);
    source->bytes_used = 0;
    source->too_large = false;
    note_use(source, TR_BUNDLED_FILE, source->name, source->main.bytes, source->main.size);
}

void tr_load_source_expect(tr_load_source *source, const char *name)
{
    tr_error ignored; /* it comes up again when the file is wanted */
    char *url = source->fetcher && *name ? tr_side_file_url(source->base, name, &ignored) : NULL;
    if (url)
        tr_fetch_ahead(source->fetcher, url);
    free(url);
}
