/* Holds a site's files in memory, plain and gzipped, each with its ETag. */
#include "net/socket/site.h"

#include "base/file.h"
#include "load/content.h"

#include <dirent.h>
#include <errno.h>

#define ZLIB_CONST
#include <zlib.h>

enum { LARGEST_FILE = 64 << 20, GZIP_WINDOW = 16 + MAX_WBITS, GZIP_MEMORY = 8 };

typedef enum { PAGE_FILES, ALL_FILES } file_choice;

struct tr_site_file {
    char *name, *tag;
    const char *type;
    tr_blob *plain, *gzipped; /* `gzipped` is NULL if it would be no smaller */
};

static const char *type_of(const char *name, file_choice which)
{
    static const struct {
        const char *ending, *type;
        file_choice first_in;
    } types[] = {{".html", "text/html; charset=utf-8"},
                 {".css", "text/css; charset=utf-8"},
                 {".js", "text/javascript; charset=utf-8"},
                 {".wasm", "application/wasm"},
                 {".svg", "image/svg+xml"},
                 {".png", "image/png"},
                 {".jpg", "image/jpeg", ALL_FILES},
                 {".json", "application/json", ALL_FILES},
                 {".webmanifest", "application/manifest+json", ALL_FILES},
                 {".txt", "text/plain; charset=utf-8", ALL_FILES},
                 {"", "application/octet-stream", ALL_FILES}};
    for (size_t i = 0; i < TR_COUNT(types) && name[0] != '.'; i++)
        if (which >= types[i].first_in && tr_ends_with_any_case(name, types[i].ending))
            return types[i].type;
    return NULL;
}

static tr_blob *gzip(const tr_blob *plain)
{
    unsigned char *packed = tr_alloc(plain->size + 1, 1);
    z_stream stream = {.next_in = (const Bytef *)plain->bytes,
                       .avail_in = (uInt)plain->size,
                       .next_out = packed,
                       .avail_out = (uInt)plain->size};
    bool is_smaller = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, GZIP_MEMORY,
                                   Z_DEFAULT_STRATEGY) == Z_OK &&
                      deflate(&stream, Z_FINISH) == Z_STREAM_END;
    tr_blob *gzipped = is_smaller ? tr_blob_create(packed, stream.total_out) : NULL;
    deflateEnd(&stream);
    free(packed);
    return gzipped;
}

void tr_site_add(tr_site *site, const char *name, const void *bytes, size_t size)
{
    if (!type_of(name, ALL_FILES))
        return;
    tr_site_file *file = TR_NEW(tr_site_file);
    tr_digest digest = tr_digest_of(bytes, size);
    *file = (tr_site_file){tr_copy_text(name), tr_format("\"%.32s\"", digest.text), type_of(name, ALL_FILES),
                           tr_blob_create(bytes, size)};
    file->gzipped = gzip(file->plain);
    TR_PUSH(*site, file);
}

static bool add_file(tr_site *site, const char *folder, const char *name, file_choice which, tr_error *err)
{
    char *path = tr_format("%s/%s", folder, name);
    tr_buffer bytes = {0};
    bool is_wanted = type_of(name, which) && tr_is_file(path);
    bool ok = !is_wanted || tr_read_file(path, LARGEST_FILE, &bytes, err);
    if (is_wanted && ok)
        tr_site_add(site, name, bytes.count ? bytes.items : "", bytes.count);
    free(bytes.items);
    free(path);
    return ok;
}

static bool add_folder(tr_site *site, const char *folder, file_choice which, tr_error *err)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return tr_fail(err, TR_FILE, "cannot read the folder \"%s\": %s", folder, strerror(errno));
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));)
        ok = add_file(site, folder, entry->d_name, which, err);
    closedir(listing);
    return ok;
}

bool tr_site_add_folder(tr_site *site, const char *folder, tr_error *err)
{
    return add_folder(site, folder, PAGE_FILES, err);
}

bool tr_site_add_whole_folder(tr_site *site, const char *folder, tr_error *err)
{
    return add_folder(site, folder, ALL_FILES, err);
}

void tr_site_free(tr_site *site)
{
    TR_EACH (file, *site) {
        free((*file)->name);
        free((*file)->tag);
        tr_blob_release((*file)->plain);
        tr_blob_release((*file)->gzipped);
        free(*file);
    }
    free(site->items);
    *site = (tr_site){0};
}

static const tr_site_file *file_at(const tr_site *site, const char *path)
{
    if (path[0] != '/')
        return NULL;
    TR_EACH (file, *site)
        if (strcmp((*file)->name, path[1] ? path + 1 : "index.html") == 0)
            return *file;
    return NULL;
}

bool tr_site_serve(const tr_site *site, const tr_http_request *request, tr_http_reply *reply)
{
    const tr_site_file *file = file_at(site, request->path);
    if (!file)
        return false;
    bool gzipped = request->takes_gzip && file->gzipped;
    *reply = (tr_http_reply){200, file->type, tr_blob_retain(gzipped ? file->gzipped : file->plain), .tag = file->tag,
                             .gzipped = gzipped};
    return true;
}
