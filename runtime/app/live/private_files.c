/* Recognises worlds' data, recordings, keys and dot-files. */
#include "app/live/private_files.h"

#include "base/file.h"
#include "replay/recording.h"

#include <fnmatch.h>
#include <glib.h>
#include <string.h>

#define WORLD_DATA "a world's data"
#define KEY "a key"
#define RECORDING "a recording"

enum { START_SIZE = 16384 };

typedef struct {
    const char *pattern, *kind;
} private_kind;

static const private_kind NAMES[] = {
    {"*.world", WORLD_DATA},
    {"*.world.[0-9~]*", WORLD_DATA},
    {"*.world-*", WORLD_DATA},
    {"*-wal", WORLD_DATA},
    {"*-shm", WORLD_DATA},
    {"*-journal", WORLD_DATA},
    {"*.world.log", WORLD_DATA},
    {"*.rec", RECORDING},
    {"*.pem", KEY},
    {"*.key", KEY},
    {"*.p12", KEY},
    {"*.pfx", KEY},
    {"*.ppk", KEY},
};

/* The second and third are the two byte orders of SQLite's write-ahead log, and the fourth is its rollback journal. */
static const private_kind STARTS[] = {
    {"SQLite format 3", "a database, such as a world's data"},
    {"\x37\x7f\x06\x82", WORLD_DATA},
    {"\x37\x7f\x06\x83", WORLD_DATA},
    {"\xd9\xd5\x05\xf9\x20\xa1\x63\xd7", WORLD_DATA},
    {TR_RECORDING_MARK, RECORDING},
};

static void read_start(const char *path, char start[START_SIZE])
{
    FILE *stream = fopen(path, "rbe");
    start[stream ? fread(start, 1, START_SIZE - 1, stream) : 0] = '\0';
    if (stream)
        fclose(stream);
}

bool tr_has_dot_name(const char *path)
{
    for (const char *name = path; *name; name += strspn(name, "/")) {
        size_t size = strcspn(name, "/");
        if (name[0] == '.' && (size > 2 || strspn(name, ".") < size))
            return true;
        name += size;
    }
    return false;
}

unsigned tr_shared_folders_length(const char *path, const char *folder)
{
    unsigned shared = 0;
    for (unsigned i = 0; path[i] && (path[i] == folder[i] || !folder[i]); i++) {
        shared = path[i] == '/' ? i + 1 : shared;
        if (!folder[i])
            break;
    }
    return shared;
}

/* Visitors' secrets are kept there. Its usual place is below a dot-folder. */
static bool is_in_data_folder(const char *path)
{
    const char *data = getenv("XDG_DATA_HOME");
    char *real = data ? realpath(data, NULL) : NULL, *ours = real ? tr_format("%s/troupe/", real) : NULL;
    bool is_inside = ours && tr_starts_with(path, ours);
    free(real);
    free(ours);
    return is_inside;
}

static const char *kind_by_name(const char *name)
{
    char *lower = g_ascii_strdown(name, -1);
    size_t i = 0;
    while (i < TR_COUNT(NAMES) && fnmatch(NAMES[i].pattern, lower, 0) != 0)
        i++;
    g_free(lower);
    return i < TR_COUNT(NAMES) ? NAMES[i].kind : NULL;
}

const char *tr_why_private(const char *path, const char *folder)
{
    if (tr_has_dot_name(path + tr_shared_folders_length(path, folder)))
        return "a dot-file, or in a dot-folder";
    if (is_in_data_folder(path))
        return "in Troupe's own data folder";
    const char *kind = kind_by_name(strrchr(path, '/') + 1);
    if (kind)
        return kind;
    char start[START_SIZE];
    read_start(path, start);
    for (size_t i = 0; i < TR_COUNT(STARTS); i++)
        if (tr_starts_with(start, STARTS[i].pattern))
            return STARTS[i].kind;
    return strstr(start, "PRIVATE KEY-----") || strstr(start, "PRIVATE KEY BLOCK-----") ? KEY : NULL;
}

bool tr_is_live_page(const char *path)
{
    char start[START_SIZE];
    read_start(path, start);
    return tr_starts_with(start, TR_LIVE_PAGE_START);
}
