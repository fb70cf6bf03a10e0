/* Reads and cooks a piece's files, and works out where the page will look for each. */
#include "app/live/piece.h"

#include "app/live/private_files.h"
#include "asset/cooked.h"
#include "asset/speech.h"
#include "base/encoding.h"
#include "base/file.h"
#include "load/load.h"
#include "platform/linux/interrupt.h"
#include "replay/film/film_file.h"

/* As in platform/live/page/manifest.js. */
#define MOVIE_FOLDER "/movie"
#define SAMPLES_FOLDER "/troupe/lib/assets"
/* As in packaging/live.mk. */
#define TCL_FOLDER "/tcl"

static const double WAIT_SECONDS = 0.1;

/* The rest of the path, which is empty or starts with a slash; NULL if it is not in that folder. */
static const char *within(const char *path, const char *folder)
{
    size_t size = strlen(folder);
    while (size && folder[size - 1] == '/')
        size--;
    return strncmp(path, folder, size) == 0 && (!path[size] || path[size] == '/') ? path + size : NULL;
}

bool tr_is_listed(const tr_texts *texts, const char *text)
{
    TR_EACH (each, *texts)
        if (strcmp(*each, text) == 0)
            return true;
    return false;
}

static void keep_once(tr_texts *texts, char *text)
{
    if (tr_is_listed(texts, text))
        free(text);
    else
        TR_PUSH(*texts, text);
}

void tr_piece_note(tr_piece *piece, char *text)
{
    keep_once(&piece->notes, text);
}

const char *tr_piece_label(const tr_piece *piece, const char *path)
{
    const char *rest = within(path, piece->samples);
    rest = rest ? rest : within(path, piece->folder);
    while (rest && tr_starts_with(rest, "/./"))
        rest += 2;
    return rest && *rest ? rest + 1 : path;
}

bool tr_piece_owns(const tr_piece *piece, const char *path)
{
    char *real = realpath(path, NULL);
    bool owns = real && (within(real, piece->folder) || within(real, piece->samples));
    free(real);
    return owns;
}

/* Whether a script spells out this absolute path or a folder above it, and so will ask the page for just that. */
static bool is_spelled_out(const tr_piece *piece, const char *path)
{
    TR_EACH (word, piece->words)
        if (word->text[0] == '/' && word->text[strspn(word->text, "/")] && within(path, word->text))
            return true;
    return false;
}

static bool is_mentioned(const tr_piece *piece, const char *text)
{
    TR_EACH (word, piece->words)
        if (strstr(word->text, text))
            return true;
    return false;
}

/* The way there from the script's folder, as `file normalize` hides it. NULL if that would tell the name of a folder
 * which no script has in its text. */
static char *relative_location(const tr_piece *piece, const char *path)
{
    unsigned shared = tr_shared_folders_length(path, piece->folder);
    for (const char *name = path + shared, *end; (end = strchr(name, '/')); name = end + 1) {
        char *folder = tr_copy(name, (size_t)(end - name));
        bool is_known = is_mentioned(piece, folder);
        free(folder);
        if (!is_known)
            return NULL;
    }
    tr_buffer relative = {0};
    for (const char *at = piece->folder + shared - 1; *at; at++)
        tr_buffer_print(&relative, "%s", *at == '/' ? "../" : "");
    tr_buffer_print(&relative, "%s", path + shared);
    char *location = g_canonicalize_filename(relative.items, MOVIE_FOLDER);
    free(relative.items);
    return location;
}

static char *location_of_absolute(const tr_piece *piece, const char *path)
{
    TR_EACH (mount, piece->mounts) {
        const char *rest = within(path, mount->path);
        if (!rest)
            continue;
        char *whole = tr_format("%s%s", mount->location, rest), *location = g_canonicalize_filename(whole, "/");
        free(whole);
        return location;
    }
    return is_spelled_out(piece, path) ? g_canonicalize_filename(path, "/") : relative_location(piece, path);
}

/* Where the page will be asked for it, or NULL if that cannot be told. In the page, the script's folder is also the
 * working folder. */
static char *location_of(const tr_piece *piece, const char *path)
{
    if (tr_is_url(path))
        return tr_copy_text(path);
    if (tr_is_speech(path))
        return tr_speech_page_path(path);
    if (*path == '/')
        return location_of_absolute(piece, path);
    char *here = realpath(".", NULL), *absolute = tr_format("%s/%s", here ? here : "", path);
    bool has_moved = here && strcmp(here, piece->first_folder) != 0;
    char *location = has_moved ? location_of_absolute(piece, absolute) : g_canonicalize_filename(path, MOVIE_FOLDER);
    free(here);
    free(absolute);
    return location;
}

static unsigned kinds_at(const tr_piece *piece, const char *location)
{
    return location ? GPOINTER_TO_UINT(g_hash_table_lookup(piece->kinds, location)) : 0;
}

static void push_entry(tr_piece *piece, tr_piece_entry entry)
{
    unsigned kinds = kinds_at(piece, entry.location) | 1U << entry.kind;
    g_hash_table_insert(piece->kinds, entry.location, GUINT_TO_POINTER(kinds));
    TR_PUSH(piece->entries, entry);
}

static void count_bytes(tr_piece *piece, size_t size)
{
    piece->size += size;
    piece->is_overfull |= piece->size > TR_LARGEST_FILM || piece->entries.count > TR_MOST_FILM_ASSETS;
}

void tr_piece_add_cooked(tr_piece *piece, const char *location, const char *label, const tr_buffer *bytes)
{
    if (piece->is_overfull || kinds_at(piece, location))
        return;
    tr_blob *blob = tr_blob_create(bytes->items, bytes->count);
    push_entry(piece, (tr_piece_entry){TR_PIECE_ASSET, tr_copy_text(location), tr_copy_text(label), blob});
    count_bytes(piece, bytes->count);
}

bool tr_piece_has(const tr_piece *piece, const char *path)
{
    char *location = location_of(piece, path);
    bool has = kinds_at(piece, location);
    free(location);
    return has;
}

static bool cook(const tr_piece *piece, const char *path, tr_file_use use, tr_buffer *bytes, tr_error *err)
{
    tr_load *load = tr_load_start_with(path, &(tr_load_options){piece->importer, .as_terrain = use == TR_USE_TERRAIN,
                                                                .as_bytes = use == TR_USE_DOWNLOAD});
    while (!tr_load_wait(load, WAIT_SECONDS))
        if (tr_was_interrupted()) {
            tr_load_cancel(load);
            return tr_fail(err, TR_FILE, "\"%s\" has not finished loading", path);
        }
    tr_model *model = tr_load_finish(load, err);
    if (!model)
        return false;
    /* They name paths of the machine that the model was made on. */
    tr_texts_free(&model->missing);
    tr_texts_free(&model->warnings);
    tr_cook(model, bytes);
    tr_model_release(model);
    return true;
}

/* A script becomes UTF-8 here, since a browser decodes fewer encodings than ICU. */
static bool read_for(tr_piece *piece, tr_file_use use, const char *path, tr_buffer *bytes, tr_error *err)
{
    if (use == TR_USE_ASSET || use == TR_USE_TERRAIN || use == TR_USE_DOWNLOAD)
        return cook(piece, path, use, bytes, err);
    if (!tr_read_file(path, TR_LARGEST_FILM, bytes, err)) {
        piece->is_overfull |= err->code == TR_LIMIT;
        return false;
    }
    tr_buffer text = {0};
    bool is_script = use == TR_USE_SOURCE || tr_ends_with_any_case(path, ".tcl");
    if (is_script && tr_decode_text(bytes->items, bytes->count, &text)) {
        char *kept = tr_copy_text(text.items);
        tr_split_script(kept, &piece->words);
        TR_PUSH(piece->scripts, kept);
        if (use == TR_USE_SOURCE) {
            bytes->count = 0;
            tr_buffer_append(bytes, text.items, text.count);
        }
    }
    free(text.items);
    return true;
}

static bool add_entry(tr_piece *piece, tr_file_use use, tr_piece_kind kind, const char *path, const char *location,
                      tr_error *err)
{
    tr_buffer bytes = {0};
    bool ok = read_for(piece, use, path, &bytes, err);
    if (ok) {
        const char *label = tr_piece_label(piece, path);
        tr_blob *blob = tr_blob_create(bytes.items, bytes.count);
        push_entry(piece, (tr_piece_entry){kind, tr_copy_text(location), tr_copy_text(label), blob});
        bool is_absolute = *path == '/' && piece->entries.count > 1 && is_spelled_out(piece, path);
        if (is_absolute)
            tr_piece_note(piece, tr_format("the script spells out the path to \"%s\", so that is public too", label));
        /* It may be asked for by either name. */
        if (is_absolute && label != path)
            push_entry(piece, (tr_piece_entry){kind, g_canonicalize_filename(path, "/"), tr_copy_text(path),
                                               tr_blob_retain(blob)});
        count_bytes(piece, bytes.count);
    }
    free(bytes.items);
    return ok;
}

static bool check_public(const tr_piece *piece, const char *path, const char *location, tr_error *err)
{
    const char *label = tr_piece_label(piece, path);
    if (!location)
        return tr_fail(err, TR_FILE, "\"%s\" is outside the script's folder, where a page cannot find it", label);
    char *real = tr_is_url(path) ? NULL : realpath(path, NULL);
    const char *why = !real                          ? NULL
                      : within(real, piece->samples) ? NULL
                      : tr_has_dot_name(location)    ? "a dot-file, or in a dot-folder"
                                                     : tr_why_private(real, piece->folder);
    free(real);
    const char *server = tr_is_url(path) ? strstr(path, "//") + 2 : "";
    if (memchr(server, '@', strcspn(server, "/?#")) && !is_mentioned(piece, path))
        why = "an address with a password in it";
    return !why || tr_fail(err, TR_FILE, "\"%s\" is %s", label, why);
}

bool tr_piece_add(tr_piece *piece, tr_file_use use, const char *path, tr_error *err)
{
    if (use == TR_USE_WRITE) {
        char *folder = tr_folder_of(path), *real_folder = realpath(folder, NULL);
        const char *slash = strrchr(path, '/');
        keep_once(&piece->written, tr_format("%s/%s", real_folder ? real_folder : "", slash ? slash + 1 : path));
        free(folder);
        free(real_folder);
        return true;
    }
    tr_piece_kind kind = use == TR_USE_ASSET || use == TR_USE_DOWNLOAD ? TR_PIECE_ASSET
                         : use == TR_USE_TERRAIN                       ? TR_PIECE_TERRAIN
                                                                       : TR_PIECE_FILE;
    char *location = location_of(piece, path), *real = tr_is_url(path) ? NULL : realpath(path, NULL);
    bool is_needless =
        piece->is_overfull || (real && tr_is_listed(&piece->written, real)) || kinds_at(piece, location) & 1U << kind;
    bool ok =
        is_needless || (check_public(piece, path, location, err) && add_entry(piece, use, kind, path, location, err));
    if (ok && use == TR_USE_ROOMS)
        keep_once(&piece->room_files, tr_copy_text(path));
    free(location);
    free(real);
    return ok;
}

static void mount(tr_piece *piece, const char *path, char *location)
{
    TR_PUSH(piece->mounts, (tr_piece_mount){tr_copy_text(path), location});
}

bool tr_piece_open(tr_piece *piece, const char *script, const char *library, const char *importer, tr_error *err)
{
    char *folder = tr_folder_of(script);
    const char *slash = strrchr(script, '/'), *name = slash ? slash + 1 : script;
    *piece = (tr_piece){.folder = realpath(folder, NULL),
                        .samples = tr_format("%s/assets", library),
                        .first_folder = realpath(".", NULL),
                        .importer = importer,
                        .formulas = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        .kinds = g_hash_table_new(g_str_hash, g_str_equal)};
    free(folder);
    if (!piece->folder || !piece->first_folder || !tr_is_file(script))
        return tr_fail(err, TR_FILE, "cannot export \"%s\": it is not a file in a folder", script);
    piece->script = tr_format("%s/%s", piece->folder, name);
    mount(piece, piece->samples, tr_copy_text(SAMPLES_FOLDER));
    mount(piece, piece->folder, tr_copy_text(MOVIE_FOLDER));
    mount(piece, TR_ZONES_FOLDER, tr_copy_text(TR_ZONES_FOLDER));
    char *location = tr_format(MOVIE_FOLDER "/%s", name);
    bool ok = add_entry(piece, TR_USE_SOURCE, TR_PIECE_FILE, piece->script, location, err);
    free(location);
    return ok;
}

void tr_piece_mount_tcl_library(tr_piece *piece, const char *library)
{
    mount(piece, library, tr_copy_text(TCL_FOLDER));
}

void tr_piece_add_argument(tr_piece *piece, const char *argument)
{
    bool is_path = argument[0] == '/' && argument[1] && g_file_test(argument, G_FILE_TEST_EXISTS);
    if (is_path && !within(argument, piece->folder) && !within(argument, piece->samples)) {
        const char *name = tr_is_file(argument) ? strrchr(argument, '/') : "";
        mount(piece, argument, tr_format("/arguments/%zu%s", piece->arguments.count, name));
    }
    TR_PUSH(piece->arguments, is_path ? location_of_absolute(piece, argument) : tr_copy_text(argument));
}

void tr_piece_free(tr_piece *piece)
{
    TR_EACH (entry, piece->entries) {
        free(entry->location);
        free(entry->label);
        tr_blob_release(entry->bytes);
    }
    TR_EACH (each, piece->mounts) {
        free(each->path);
        free(each->location);
    }
    void *owned[] = {piece->entries.items, piece->mounts.items, piece->folder, piece->script,
                     piece->samples,       piece->first_folder, piece->title};
    for (size_t i = 0; i < TR_COUNT(owned); i++)
        free(owned[i]);
    if (piece->kinds)
        g_hash_table_destroy(piece->kinds);
    if (piece->formulas)
        g_hash_table_destroy(piece->formulas);
    tr_texts_free(&piece->scripts);
    tr_script_words_free(&piece->words);
    tr_texts_free(&piece->arguments);
    tr_texts_free(&piece->room_files);
    tr_texts_free(&piece->written);
    tr_texts_free(&piece->notes);
}

/* Parts of words count, since a script may put an option together, and so does anything that evaluates text. */
static bool may_need_full_player(const char *text, size_t size)
{
    static const char *const marks[] = {"mass",        "Apply",         "Hinge",      "SetGravity",    "SetWorld",
                                        "RaiseGround", "FlattenGround", "ClearTrees", "RestoreGround", "FellTree",
                                        "eval",        "uplevel",       "subst"};
    for (const char *at = text; at < text + size; at += strlen(at) + 1)
        for (size_t i = 0; i < TR_COUNT(marks); i++)
            if (strstr(at, marks[i]))
                return true;
    return false;
}

bool tr_piece_needs_full_player(const tr_piece *piece)
{
    TR_EACH (argument, piece->arguments)
        if (may_need_full_player(*argument, strlen(*argument)))
            return true;
    TR_EACH (entry, piece->entries)
        if (entry->kind == TR_PIECE_FILE && may_need_full_player(entry->bytes->bytes, entry->bytes->size))
            return true;
    return false;
}
