#include "io/source.h"

#include "base/file.h"
#include "io/grant.h"
#include "io/local_file.h"
#include "io/url.h"

#include <errno.h>
#include <string.h>

static bool open_local(tr_source *source, tr_error *err)
{
    if (!tr_read_local_file(source->cache, source->location, TR_NEED_DIGEST, &source->main, err))
        return false;
    const char *slash = strrchr(source->location, '/');
    source->name = tr_copy_text(slash ? slash + 1 : source->location);
    char *folder = tr_folder_of(source->location);
    source->base = realpath(folder, NULL);
    bool ok = source->base || tr_fail(err, TR_FILE, "%s", strerror(errno));
    free(folder);
    return ok;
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

static bool open_remote(tr_source *source, tr_error *err)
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

bool tr_source_open(tr_source *source, tr_cache *cache, const char *location, tr_error *err)
{
    *source = (tr_source){.cache = cache, .location = location};
    return tr_has_scheme(location) ? open_remote(source, err) : open_local(source, err);
}

void tr_source_close(tr_source *source)
{
    tr_content_drop_bytes(&source->main);
    if (source->fetcher)
        tr_fetcher_free(source->fetcher);
    free(source->name);
    free(source->base);
}

bool tr_source_read_main(tr_source *source, tr_error *err)
{
    return source->main.bytes || tr_read_local_file(source->cache, source->location, TR_NEED_BYTES, &source->main, err);
}

static bool local_side_file(tr_source *source, const char *name, tr_need need, tr_content *content, tr_error *err)
{
    if (tr_has_scheme(name))
        return tr_fail(err, TR_FILE, "a model on disk may not name a URL");
    char *path = tr_grant_side_file(source->base, name, err);
    bool ok = path && tr_read_local_file(source->cache, path, need, content, err);
    free(path);
    return ok;
}

static bool remote_side_file(tr_source *source, const char *name, tr_content *content, tr_error *err)
{
    char *url = tr_side_file_url(source->base, name, err);
    bool ok = url && tr_fetch_side_file(source->fetcher, url, content, err);
    free(url);
    return ok;
}

bool tr_source_side_file(tr_source *source, const char *name, tr_need need, tr_content *content, tr_error *err)
{
    if (!*name)
        return tr_fail(err, TR_FILE, "it has no name");
    return source->fetcher ? remote_side_file(source, name, content, err)
                           : local_side_file(source, name, need, content, err);
}

void tr_source_expect(tr_source *source, const char *name)
{
    tr_error ignored; /* it comes up again when the file is wanted */
    char *url = source->fetcher && *name ? tr_side_file_url(source->base, name, &ignored) : NULL;
    if (url)
        tr_fetch_ahead(source->fetcher, url);
    free(url);
}
