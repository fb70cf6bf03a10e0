/* Plays a script to see what it uses, and then adds what its text and the command line name. */
#include "app/live/gather.h"

#include "app/film/export_folder.h"
#include "app/live/formulas.h"
#include "app/live/private_files.h"
#include "app/movie.h"
#include "asset/speech.h"
#include "base/file.h"
#include "load/load.h"
#include "platform/linux/interrupt.h"
#include "replay/film/film_file.h"

#include <dirent.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEXT_ENDINGS ".txt .csv .tsv .json .md"

/* Seconds of the movie's clock, for one that does not end and is given no length. */
static const double USUAL_LENGTH = 30, LONGEST_NARRATION = 600;

typedef struct {
    tr_piece *piece;
    tr_script *script;
    size_t words_read;
    bool loads_terrain;
    char *tcl_library;
    tr_texts outsiders; /* real paths that --include gave from outside the folder */
    tr_texts claimed;   /* real paths that a script names */
    tr_texts doubtful;  /* files that are named, but perhaps not to be read */
} gathering;

static bool has_ending(const char *path, const char *spaced_endings)
{
    const char *dot = strrchr(path, '.');
    for (const char *at = spaced_endings; dot && *at; at += strcspn(at, " "), at += strspn(at, " "))
        if (strlen(dot) == strcspn(at, " ") && strncasecmp(dot, at, strlen(dot)) == 0)
            return true;
    return false;
}

static bool looks_like_asset(const char *path)
{
    return has_ending(path, ".png .jpg .jpeg .tga .wav .ogg .flac .mp3 .opus .glb .gltf .fbx .ply .dae .wrl .vrml .stl "
                            ".3ds .obj .webp .avif .hdr");
}

static void note_left_out(tr_piece *piece, const tr_error *why)
{
    tr_piece_note(piece, tr_format("left out: %s", why->message));
}

static void add_or_note(tr_piece *piece, tr_file_use use, const char *path)
{
    tr_error err;
    if (!tr_piece_add(piece, use, path, &err))
        note_left_out(piece, &err);
}

static void on_use(void *piece, tr_file_use use, const char *path)
{
    if (use == TR_USE_ASSET && tr_starts_with(path, TR_FORMULA_SCHEME)) {
        tr_piece_note_formula(piece, path + strlen(TR_FORMULA_SCHEME));
        return;
    }
    /* Looking for one package reads the index of every package on the machine. */
    bool is_foreign_index = tr_ends_with_any_case(path, "/pkgIndex.tcl") && tr_starts_with(path, "/usr/");
    /* A page has its visitor's time zone, and must not tell its author's. */
    if (strcmp(path, "/etc/localtime") == 0 || tr_starts_with(path, TR_ZONES_FOLDER "/"))
        return;
    bool is_loaded = use == TR_USE_ASSET || use == TR_USE_TERRAIN || use == TR_USE_DOWNLOAD;
    if (use == TR_USE_WRITE || (is_loaded && (tr_is_url(path) || tr_is_speech(path))) ||
        (tr_is_file(path) && !is_foreign_index))
        add_or_note(piece, use, path);
}

/* For a file that the script has not been seen to use: cooked if it can be, and else as it is. */
static bool add_by_content(gathering *g, const char *path, tr_error *err)
{
    tr_piece *piece = g->piece;
    if (tr_piece_has(piece, path))
        return true;
    if (has_ending(path, ".tcl .tm"))
        return tr_piece_add(piece, TR_USE_SOURCE, path, err);
    if (has_ending(path, ".dat"))
        return tr_piece_add(piece, TR_USE_ROOMS, path, err);
    if (has_ending(path, TEXT_ENDINGS))
        return tr_piece_add(piece, tr_is_url(path) ? TR_USE_DOWNLOAD : TR_USE_READ, path, err);
    if (tr_piece_add(piece, TR_USE_ASSET, path, err)) {
        if (g->loads_terrain && has_ending(path, ".png")) /* it may be a height map */
            tr_piece_add(piece, TR_USE_TERRAIN, path, &(tr_error){0});
        return true;
    }
    if (tr_load_met_terrain(err))
        return tr_piece_add(piece, TR_USE_TERRAIN, path, err);
    return !looks_like_asset(path) && !tr_is_url(path) && tr_piece_add(piece, TR_USE_READ, path, err);
}

/* Replaces a `$folder` at its start by the top-level variable's value, or by `.` if there is none. */
static char *substitute_folder(const gathering *g, const char *word)
{
    size_t size = strcspn(word, "/");
    if (word[0] != '$')
        return tr_copy_text(word);
    char *name = word[1] == '{' && size > 3 ? tr_copy(word + 2, size - 3) : tr_copy(word + 1, size - 1);
    char *value = tr_script_variable(g->script, name), *path = tr_format("%s%s", value ? value : ".", word + size);
    free(name);
    free(value);
    return path;
}

/* The path that the word stands for, with the words before it if they are those of a `file join`. */
static char *name_at(const gathering *g, size_t index)
{
    const tr_script_words *words = &g->piece->words;
    int first = 0;
    for (int back = 1; back <= TR_MOST_WORDS_IN_A_NAME && !first; back++)
        if (!strcmp(tr_word_near(words, index, -back), "join") &&
            !strcmp(tr_word_near(words, index, -back - 1), "file"))
            first = 1 - back;
    tr_buffer joined = {0};
    for (int i = first; i <= 0; i++) {
        const char *word = tr_word_near(words, index, i);
        if (i < 0 && strcmp(word, "script") == 0) /* [file dirname [info script]] */
            joined.count = 0;
        else
            tr_buffer_print(&joined, "%s%s", joined.count ? "/" : "", word);
    }
    char *name = substitute_folder(g, joined.items);
    free(joined.items);
    return name;
}

/* Where the script would find it, or NULL. */
static char *find_file(const tr_piece *piece, const char *name)
{
    char *places[] = {*name == '/' ? NULL : tr_format("%s/%s", piece->folder, name), tr_copy_text(name),
                      strchr(name, '/') ? NULL : tr_format("%s/%s", piece->samples, name)};
    char *found = NULL;
    for (size_t i = 0; i < TR_COUNT(places); i++)
        if (!found && places[i] && tr_is_file(places[i]))
            found = places[i];
        else
            free(places[i]);
    return found;
}

/* A model's name may go on after a #, to something inside the file. */
static char *find_named(const tr_piece *piece, char *name)
{
    char *path = find_file(piece, name), *mark = strrchr(name, '#');
    if (path || !mark)
        return path;
    *mark = '\0';
    return find_file(piece, name);
}

/* By itself too, since a `file join` earlier in its line may have ended. */
static char *find_word(const gathering *g, size_t index)
{
    char *joined = name_at(g, index), *alone = substitute_folder(g, g->piece->words.items[index].text);
    char *path = find_named(g->piece, joined);
    if (!path && strcmp(joined, alone) != 0)
        path = find_named(g->piece, alone);
    free(joined);
    free(alone);
    return path;
}

static bool may_take(gathering *g, const char *path)
{
    char *real = realpath(path, NULL);
    bool is_included = real && tr_is_listed(&g->outsiders, real);
    if (real)
        TR_PUSH(g->claimed, real);
    if (is_included || tr_piece_owns(g->piece, path) || tr_piece_has(g->piece, path))
        return true;
    tr_piece_note(g->piece, tr_format("left out: \"%s\" is outside the script's folder, and the script did not use it "
                                      "just now; if it will, add it with --include",
                                      tr_piece_label(g->piece, path)));
    return false;
}

/* The command before the name tells its use, if it is one that takes only one kind of file. */
static void add_named(gathering *g, const char *path, const char *before, bool is_encoded)
{
    tr_error err;
    if (is_encoded || tr_is_listed_word(before, " open LoadTable "))
        add_or_note(g->piece, TR_USE_READ, path);
    else if (strcmp(before, "source") == 0)
        add_or_note(g->piece, TR_USE_SOURCE, path);
    else if (strcmp(before, "LoadRooms") == 0)
        add_or_note(g->piece, TR_USE_ROOMS, path);
    else if (strcmp(before, "LoadTerrain") == 0)
        add_or_note(g->piece, TR_USE_TERRAIN, path);
    else if (!add_by_content(g, path, &err))
        note_left_out(g->piece, &err);
}

static bool may_name_file(const tr_script_words *words, size_t index)
{
    const tr_script_word *word = &words->items[index];
    if (tr_word_is_output(words, index))
        return false;
    if (!word->is_prose && tr_is_listed_word(tr_word_near(words, index, -1), " open source "))
        return word->text[0] != '$' || strpbrk(word->text, "/.");
    return strchr(word->text, '.') && !tr_parse_decimal(word->text, &(double){0});
}

/* A sentence may speak of a teacher's notes, and a script may log its pupils' marks, or ask whether it has. */
static bool is_doubtful(const tr_script_words *words, size_t index)
{
    const tr_script_word *word = &words->items[index];
    if (word->is_prose)
        return !looks_like_asset(word->text) && strcmp(tr_word_near(words, index, -1), "source") != 0;
    bool is_only_asked_about =
        strcmp(tr_word_near(words, index, -2), "file") == 0 &&
        tr_is_listed_word(tr_word_near(words, index, -1), " exists isfile readable writable size mtime delete ");
    return is_only_asked_about || tr_word_is_set_for_output(words, index);
}

/* Nothing is downloaded unless the script or the user asks for it. */
static void note_unfound(tr_piece *piece, const tr_script_word *word)
{
    const char *text = word->text;
    bool is_computed = !strchr(text, ' ') && strpbrk(text, tr_is_url(text) ? "$[" : "$[%");
    bool is_data = is_computed && !word->is_prose && has_ending(text, ".tcl .dat " TEXT_ENDINGS);
    bool is_loadable = looks_like_asset(text) || (tr_is_url(text) && has_ending(text, ".csv .tsv"));
    if (is_data || (is_loadable && (is_computed || (tr_is_url(text) && !tr_piece_has(piece, text)))))
        tr_piece_note(piece, tr_format("\"%s\" is %s; add with --include what the script did not load just now", text,
                                       is_computed ? "worked out as the script runs" : "an address"));
}

static void note_command(tr_piece *piece, const tr_script_word *word)
{
    if (!word->starts_command || word->is_prose)
        return;
    if (strcmp(word->text, "glob") == 0)
        tr_piece_note(piece, tr_copy_text("in the page, glob finds only the files listed; add others with --include"));
    else if (tr_is_listed_word(word->text, " exec socket Screenshot "))
        tr_piece_note(piece, tr_format("the script has the command %s, which fails in a page", word->text));
}

static void add_if_there(tr_piece *piece, char *path)
{
    if (!strstr(path, "..") && tr_is_file(path))
        add_or_note(piece, TR_USE_READ, path);
    free(path);
}

/* The player has no time zones and few encodings of its own, to keep it small. */
static void add_zone_or_encoding(const gathering *g, size_t index)
{
    const char *before = tr_word_near(&g->piece->words, index, -1);
    bool is_encoding = g->tcl_library && tr_is_listed_word(before, " -encoding convertfrom convertto ");
    bool is_zone = strcmp(before, "-timezone") == 0;
    const char *text = g->piece->words.items[index].text;
    char *word = is_encoding || is_zone ? substitute_folder(g, text) : tr_copy_text(text);
    const char *zone = word + (*word == ':');
    if (is_encoding && !tr_is_listed_word(word, " ascii cp1252 iso8859-1 "))
        add_if_there(g->piece, tr_format("%s/encoding/%s.enc", g->tcl_library, word));
    else if (g_ascii_isupper(*zone) && (is_zone || strchr(zone, '/')))
        add_if_there(g->piece, tr_format(TR_ZONES_FOLDER "/%s", zone));
    free(word);
}

/* Cooks what `Caption TEXT ... -voice LANGUAGE` would say, if the text is written out. */
static void add_speech(const gathering *g, size_t index)
{
    const tr_script_words *words = &g->piece->words;
    if (!words->items[index].starts_command || strcmp(words->items[index].text, "Caption") != 0)
        return;
    const char *text = tr_word_near(words, index, 1), *word = text;
    int after = 2;
    while (*word && strcmp(word, "-voice") != 0 && strcmp(word, "Caption") != 0)
        word = tr_word_near(words, index, after++);
    if (strcmp(word, "-voice") != 0 || strpbrk(text, "$[\\"))
        return;
    char *language = substitute_folder(g, tr_word_near(words, index, after));
    char *location = tr_speech_location(language, text, &(tr_error){0});
    if (location)
        add_or_note(g->piece, TR_USE_ASSET, location);
    free(language);
    free(location);
}

/* A script that is added brings more words. */
static void add_literal_names(gathering *g)
{
    const tr_script_words *words = &g->piece->words;
    for (; g->words_read < words->count && !tr_was_interrupted(); g->words_read++) {
        size_t i = g->words_read;
        note_command(g->piece, &words->items[i]);
        add_zone_or_encoding(g, i);
        add_speech(g, i);
        if (!may_name_file(words, i))
            continue;
        char *path = find_word(g, i);
        const char *before = tr_word_near(words, i, -1);
        bool is_encoded = strcmp(tr_word_near(words, i, -2), "-encoding") == 0 && strcmp(before, "utf-8") != 0;
        if (!path)
            note_unfound(g->piece, &words->items[i]);
        else if (is_doubtful(words, i))
            TR_PUSH(g->doubtful, tr_copy_text(path));
        else if (may_take(g, path))
            add_named(g, path, before, is_encoded);
        free(path);
    }
}

static void note_doubtful(const gathering *g)
{
    TR_EACH (path, g->doubtful)
        if (!tr_piece_has(g->piece, *path))
            tr_piece_note(
                g->piece,
                tr_format("left out: \"%s\" is named only in a sentence or a `file` command, or to be written; if the "
                          "script reads it, add it with --include",
                          tr_piece_label(g->piece, *path)));
}

/* A room file names its textures from its own folder. */
static void add_textures(gathering *g, const char *room_file)
{
    tr_buffer text = {0};
    char *folder = tr_folder_of(room_file), *rest = NULL;
    if (!tr_read_file(room_file, TR_LARGEST_FILM, &text, &(tr_error){0}))
        text.count = 0;
    for (char *at = text.items, *word; text.count && (word = strtok_r(at, " \t\r\n{}[],\"", &rest)); at = NULL) {
        char *path = tr_format("%s/%s", folder, word);
        for (char *c = path + strlen(folder); (c = strchr(c, '\\'));)
            *c = '/';
        if (looks_like_asset(path) && tr_is_file(path) && may_take(g, path))
            add_or_note(g->piece, TR_USE_ASSET, path);
        free(path);
    }
    free(folder);
    free(text.items);
}

/* `is_named` if the user gave just this file, and not a folder or a pattern that holds it. */
static bool include_file(gathering *g, const char *path, bool is_named, tr_error *err)
{
    if (!tr_piece_owns(g->piece, path)) {
        char *real = realpath(path, NULL);
        if (real)
            TR_PUSH(g->outsiders, real);
        return true;
    }
    if (!is_named && (tr_is_live_page(path) || tr_export_wrote(path)))
        return true;
    /* So that it is known by the script's folder, even if it was given from the working folder. */
    char *folder = tr_folder_of(path), *real_folder = realpath(folder, NULL);
    const char *slash = strrchr(path, '/');
    char *absolute =
        *path == '/' || !real_folder ? tr_copy_text(path) : tr_format("%s/%s", real_folder, slash ? slash + 1 : path);
    bool ok = add_by_content(g, absolute, err);
    if (!ok && !is_named)
        note_left_out(g->piece, err);
    free(folder);
    free(real_folder);
    free(absolute);
    return ok || !is_named;
}

/* Links to folders are not followed from within a folder, since they may lead in a circle. */
static bool include_path(gathering *g, const char *path, bool is_named, tr_error *err)
{
    if (tr_is_file(path))
        return include_file(g, path, is_named, err);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    bool ok = count >= 0 || !is_named || tr_fail(err, TR_FILE, "cannot read \"%s\": %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        char *inner = tr_format("%s%s%s", path, tr_ends_with_any_case(path, "/") ? "" : "/", entries[i]->d_name);
        struct stat status;
        if (entries[i]->d_name[0] != '.' && !tr_was_interrupted() && !g->piece->is_overfull &&
            lstat(inner, &status) == 0 && (S_ISDIR(status.st_mode) || tr_is_file(inner)))
            include_path(g, inner, false, err);
        free(inner);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

/* In that folder, whose own name is no pattern. */
static bool include_matches(gathering *g, const char *folder, const char *pattern, tr_error *err)
{
    tr_buffer whole = {0};
    for (const char *c = *pattern == '/' ? "" : folder; *c; c++)
        tr_buffer_print(&whole, "%s%c", strchr("*?[\\{}", *c) ? "\\" : "", *c);
    tr_buffer_print(&whole, "%s%s", *pattern == '/' ? "" : "/", pattern);
    glob_t matches = {0};
    bool found = glob(whole.items, GLOB_BRACE, NULL, &matches) == 0;
    for (size_t i = 0; found && i < matches.gl_pathc; i++)
        include_path(g, matches.gl_pathv[i], false, err);
    globfree(&matches);
    free(whole.items);
    return found;
}

/* As the script's own files are: beside it, then in the working folder, then among the samples. */
static bool include(gathering *g, const char *name, tr_error *err)
{
    if (tr_is_url(name))
        return add_by_content(g, name, err);
    const char *folders[] = {g->piece->folder, g->piece->first_folder, g->piece->samples};
    for (size_t i = 0; *name && i < TR_COUNT(folders); i++) {
        char *path = *name == '/' || folders[i] == g->piece->first_folder ? tr_copy_text(name)
                                                                          : tr_format("%s/%s", folders[i], name);
        bool exists = access(path, F_OK) == 0, ok = exists && include_path(g, path, true, err);
        free(path);
        if (exists || include_matches(g, folders[i], name, err))
            return ok || !exists;
    }
    if (strcasecmp(name, "mathjax") == 0)
        return g->piece->needs_mathjax = true;
    return tr_fail(err, TR_FILE, "there is no such file or folder");
}

static void note_unclaimed(const gathering *g)
{
    const char *first = NULL;
    size_t count = 0;
    TR_EACH (path, g->outsiders)
        if (!tr_is_listed(&g->claimed, *path) && !tr_piece_has(g->piece, *path) && !count++)
            first = *path;
    if (first)
        tr_piece_note(g->piece,
                      tr_format("left out: %zu of the files given by --include, such as \"%s\", for being outside "
                                "the script's folder and not named in the script; copy them into the folder",
                                count, first));
}

static bool add_unseen(gathering *g, const char *const *includes, tr_error *err)
{
    tr_piece *piece = g->piece;
    if (chdir(piece->first_folder) != 0)
        return tr_fail(err, TR_FILE, "cannot go back to the folder \"%s\"", piece->first_folder);
    for (size_t i = 0; i < piece->words.count; i++)
        g->loads_terrain |=
            !strcmp(piece->words.items[i].text, "LoadTerrain") && !strchr(tr_word_near(&piece->words, i, 1), '.');
    for (; *includes; includes++)
        if (!include(g, *includes, err)) {
            tr_error_prepend(err, "--include %s: ", *includes);
            return false;
        }
    g->tcl_library = tr_script_variable(g->script, "tcl_library");
    if (g->tcl_library)
        tr_piece_mount_tcl_library(piece, g->tcl_library);
    add_literal_names(g);
    tr_piece_add_formulas(piece, g->script);
    note_doubtful(g);
    for (size_t i = 0; i < piece->room_files.count; i++)
        add_textures(g, piece->room_files.items[i]);
    note_unclaimed(g);
    return !piece->is_overfull || tr_fail(err, TR_LIMIT, "the export is over the limit of %d MB, or of %d files",
                                          TR_LARGEST_FILM >> 20, TR_MOST_FILM_ASSETS);
}

/* A narrated film is played on for as long as it finds new things to say, since a page cannot cook them. */
static void play(tr_movie *movie, const tr_piece *piece)
{
    bool has_length = movie->options->frames >= 0 || movie->options->duration >= 0;
    double end = USUAL_LENGTH;
    tr_movie_start(movie);
    for (size_t seen = 0;
         tr_movie_has_next_frame(movie) && !piece->is_overfull && (has_length || tr_movie_time(movie) < end);) {
        tr_movie_step(movie);
        for (; seen < piece->entries.count; seen++)
            if (tr_is_speech(piece->entries.items[seen].label))
                end = tr_min(tr_movie_time(movie) + USUAL_LENGTH, LONGEST_NARRATION);
    }
}

int tr_gather(tr_piece *piece, const tr_launch_options *options)
{
    /* With an absolute path, what the script finds beside itself is told apart from what it finds in the working
     * folder. */
    tr_launch_options playing = *options;
    playing.subject = piece->script;
    for (int i = 0; i < options->argument_count; i++)
        tr_piece_add_argument(piece, options->arguments[i]);
    tr_movie movie;
    tr_error err;
    tr_file_observer observer = {piece, on_use};
    gathering g = {piece};
    bool ok = tr_movie_open(&movie, &playing, false, &err);
    if (ok) {
        g.script = movie.script;
        tr_script_observe_files(movie.script, &observer);
        play(&movie, piece);
        piece->title = tr_copy_text(movie.stage->window.title);
        ok = movie.stage->exit_status || tr_was_interrupted() || add_unseen(&g, options->includes, &err);
    }
    tr_texts_free(&g.outsiders);
    tr_texts_free(&g.claimed);
    tr_texts_free(&g.doubtful);
    free(g.tcl_library);
    return tr_movie_close(&movie, ok ? NULL : &err);
}
