/* The tables of flags and subcommands, and the parser that reads them. */
#include "cli/options.h"

#include "base/text.h"
#include "stage/stage.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static bool read_number(const char *value, double min, double max, bool whole, double *number, tr_error *err)
{
    if (tr_parse_decimal(value, number) && *number >= min && *number <= max && (!whole || *number == floor(*number)))
        return true;
    return tr_fail(err, TR_USAGE, "must be a %snumber from %g to %g, not \"%s\"", whole ? "whole " : "", min, max,
                   value);
}

static bool read_frames(tr_launch_options *options, const char *value, tr_error *err)
{
    return read_number(value, 0, 1e12, true, &options->frames, err);
}
static bool read_duration(tr_launch_options *options, const char *value, tr_error *err)
{
    return read_number(value, 0, 1e9, false, &options->duration, err);
}
static bool read_from(tr_launch_options *options, const char *value, tr_error *err)
{
    return read_number(value, 0, 1e9, false, &options->from, err);
}
static bool read_fps(tr_launch_options *options, const char *value, tr_error *err)
{
    return read_number(value, 0.01, 1000, false, &options->fps, err);
}

static bool read_size(tr_launch_options *options, const char *value, tr_error *err)
{
    double width, height;
    if (!tr_parse_size(value, &width, &height))
        return tr_fail(err, TR_USAGE, "must be WIDTHxHEIGHT, such as 1280x720, not \"%s\"", value);
    if (!tr_check_stage_size(width, height, err))
        return false;
    options->width = (int)width;
    options->height = (int)height;
    return true;
}

static bool read_seed(tr_launch_options *options, const char *value, tr_error *err)
{
    char *end;
    errno = 0;
    options->has_seed = true;
    options->seed = strtoull(value, &end, 10);
    return (end != value && !*end && !errno) || tr_fail(err, TR_USAGE, "must be a whole number, not \"%s\"", value);
}

static bool read_quality(tr_launch_options *options, const char *value, tr_error *err)
{
    static const char *const names[] = {
        [TR_QUALITY_AUTO] = "auto", [TR_QUALITY_LOW] = "low", [TR_QUALITY_HIGH] = "high", [TR_QUALITY_BEST] = "best"};
    for (options->quality = 0; options->quality < TR_COUNT(names); options->quality++)
        if (strcmp(value, names[options->quality]) == 0)
            return true;
    return tr_fail(err, TR_USAGE, "must be auto, low, high or best, not \"%s\"", value);
}

static bool read_count(tr_launch_options *options, const char *value, tr_error *err)
{
    return read_number(value, 1, 10000, true, &options->count, err);
}

static bool read_allowed_fetch(tr_launch_options *options, const char *value, tr_error *err)
{
    const char *colon = strrchr(value, ':');
    size_t count = 0;
    while (options->allowed_fetches[count])
        count++;
    if (!colon || colon == value || strchr(value, '/') || !read_number(colon + 1, 1, 65535, true, &(double){0}, err))
        return tr_fail(err, TR_USAGE, "must be HOST:PORT, such as 192.168.1.5:8000, not \"%s\"", value);
    if (count == TR_MOST_ALLOWED_FETCHES)
        return tr_fail(err, TR_USAGE, "can be given at most %d times", TR_MOST_ALLOWED_FETCHES);
    options->allowed_fetches[count] = value;
    return true;
}

static bool read_include(tr_launch_options *options, const char *value, tr_error *err)
{
    size_t count = 0;
    while (options->includes[count])
        count++;
    if (count == TR_MOST_INCLUDES)
        return tr_fail(err, TR_USAGE, "can be given at most %d times; name a folder or a pattern", TR_MOST_INCLUDES);
    options->includes[count] = value;
    return true;
}

#define FIELD(name) offsetof(tr_launch_options, name)

// clang-format off
const tr_flag TR_FLAGS[] = {
    {"-o", "OUT", NULL, FIELD(output), "Where to write: for `render`, `x.mp4`, `x.webm` or `x.gif` for a film, `x.png` for one picture, or `x-%04d.png` for one file each, numbered from 1; for `export`, a folder, or with `--live` also `x.html`; for `studio`, a folder."},
    {"--headless", NULL, NULL, FIELD(headless), "No window, no waiting for the clock, and no drawing except for `Screenshot`."},
    {"--draw", NULL, NULL, FIELD(draw), "With `--headless`, draws and finishes every frame off screen."},
    {"--frames", "N", read_frames, 0, "Ends after this many of the world's frames, of which there are 60 a second unless `SetTempo` says otherwise."},
    {"--duration", "SECONDS", read_duration, 0, "Ends at this time on the movie's clock."},
    {"--from", "SECONDS", read_from, 0, "Plays until this time on the movie's clock without drawing, and renders from there."},
    {"--transparent", NULL, NULL, FIELD(transparent), "Leaves out the background, in PNG and WebM."},
    {"--fps", "N", read_fps, 0, "Pictures for each second of the movie (30). It changes the sampling, never the story."},
    {"--size", "WxH", read_size, 0, "The picture's size, overriding `SetStage`."},
    {"--seed", "N", read_seed, 0, "Seeds `rand()` (0). The same script, seed and input give the same world. Without it, a host seeds `rand()` afresh at `startmovie`."},
    {"--quality", "auto|low|high|best", read_quality, 0,
     "`low` has no shadows or antialiasing. `auto` is `high`, except that a window which cannot keep up drops to `low`, and then draws the world with fewer pixels, down to about 640x360. "
     "`best` draws each saved picture many times over, for soft shadows, true depth of field and, in a film, motion blur; a window itself shows `high`."},
    {"--data", "FILE", NULL, FIELD(data),
     "The world's data: builds, accounts and `Persist` variables. Without it a host uses `NAME.world` beside the script, "
     "or in the user's data folder if the script is bundled or its folder is read-only; `run` keeps nothing. `render` and `export` only read it, also while it is being hosted."},
    {"--record", "FILE", NULL, FIELD(record), "Writes down all that the users do, for `--replay`. It replaces no other kind of file. An earlier recording that was cut short, and any that a host finds, is kept as `NAME.old.rec`."},
    {"--replay", "FILE", NULL, FIELD(replay),
     "Takes the users, their input, the seed and the arguments from a recording. If the world then turns out differently, `--headless` exits with 1, and a window or a film warns."},
    {"--camera", "NAME", NULL, FIELD(camera), "With `--replay`, looks through this camera of the script's, or follows the user of this name."},
    {"--live", NULL, NULL, FIELD(live), "Writes a page that runs the script itself, so that keys, clicks and controls work. The script and its files become public."},
    {"--include", "FILE", read_include, 0, "With `--live`, adds a file, a folder, a quoted pattern or a URL that the script does not name in full. It can be given several times."},
    {"--storage", "NAME", NULL, FIELD(storage), "With `--live`, names what browsers keep for the piece. Without it the name comes from the script's path, so moving the script starts afresh."},
    {"--listen", "ADDR:PORT", NULL, FIELD(listen), "Where to listen (`127.0.0.1:7480`, which is this machine alone). `0.0.0.0` is every network, and port 0 picks one. The studio listens on this machine alone, at port 7481 if that is free."},
    {"--allow-fetch", "HOST:PORT", read_allowed_fetch, 0, "Lets models be fetched from a server on this machine or its networks. It can be given several times."},
    {"--open", NULL, NULL, FIELD(open), "Anyone who can reach the host may join and read `/metrics`, with no invitation."},
    {"--trust", NULL, NULL, FIELD(trust), "The script keeps its user's rights: `exec`, `socket`, `load`, and any file or address. With `--replay`, the commands that were typed during the recording are run too."},
    {"--shell", NULL, NULL, FIELD(shell), "Takes commands from the host's own terminal or standard input, as `troupe shell` does."},
    {"--new-invitation", NULL, NULL, FIELD(new_invitation), "Replaces the invitation and the admin link, so that the old ones stop working."},
    {"--tls-cert", "FILE", NULL, FIELD(certificate), "Serves HTTPS with this PEM certificate chain."},
    {"--tls-key", "FILE", NULL, FIELD(key), "The certificate's private key."},
    {"--name", "NICK", NULL, FIELD(name), "The nickname to ask for on a first visit. Each keeps a secret of its own, and so is a user of its own."},
    {"--bot", "SCRIPT", NULL, FIELD(bot), "Plays by script, with no window."},
    {"--count", "N", read_count, 0, "Runs this many such bots."},
    {"--json", NULL, NULL, FIELD(json), "Prints one JSON object."},
    {"--markdown", NULL, NULL, FIELD(markdown), "Prints the whole reference, as Markdown."},
    {"--man", NULL, NULL, FIELD(man), "Prints the man page."},
    {"--completion", NULL, NULL, FIELD(completion), "Prints the script that completes subcommands, flags and scenes in bash."},
    {0},
};

const tr_subcommand TR_SUBCOMMANDS[] = {
    {"run", "SCRIPT [-- ARG...]", "a script", " --headless --draw --frames --duration --size --seed --quality --data --record --replay --camera --trust -- ", tr_run_subcommand,
     "Plays a script in a window. SCRIPT is a file, or the name of a bundled scene or example. F4 opens the message window, F5 the inspector, F6 pauses and F7 steps. F3 shows the frame "
     "rate and counts. If the script handles no keys, dragging orbits, the wheel zooms and Escape quits."},
    {"shell", "[SCRIPT] [-- ARG...]", NULL, " --headless --frames --duration --size --seed --quality --data --record -- ", tr_shell_subcommand,
     "A Tcl prompt in the terminal, beside the live window of a script or of an empty stage. Tab completes, Ctrl-C stops a command, "
     "and `/pause`, `/step` and `/play` work the clock. From a pipe, each command starts when the last has ended."},
    {"render", "SCRIPT -o OUT [-- ARG...]", "a script", " -o --frames --duration --from --transparent --fps --size --seed --quality --data --replay --camera --trust -- ", tr_render_subcommand,
     "Renders a script to a film or to PNG, with no display. Films need the program `ffmpeg`, and their captions are also written as subtitles. "
     "One picture is of the last frame, which is frame 1 unless a length is given."},
    {"export", "SCRIPT -o DIR [-- ARG...]", "a script", " -o --frames --duration --size --seed --data --replay --camera --trust --live --include --storage -- ", tr_export_subcommand,
     "Writes a folder that plays the scene in a browser, from any web server, with pause, seek and a free camera. "
     "A script that never ends needs a length. It replaces an earlier export in DIR, but no other file. "
     "With `--live` the page runs the script, and may be one `.html` file."},
    {"studio", "[FOLDER | -o DIR]", NULL, " -o --listen ", tr_studio_subcommand,
     "Serves an editor, beside the running scene, to this machine's browser, and prints its link. It saves to the files of FOLDER, or of the current folder. "
     "With `-o` it writes the editor as a site for any web server instead, which keeps its projects in the browser."},
    {"host", "SCRIPT [-- ARG...]", "a script", " --frames --duration --seed --data --record --listen --allow-fetch --open --trust --shell --new-invitation --tls-cert --tls-key -- ", tr_host_subcommand,
     "Runs a script as a shared world, with no display, and prints its invitation. `StopMovie` starts the script afresh."},
    {"join", "URL [-- ARG...]", "the link that the host printed", " --frames --duration --size --seed --quality --name --bot --count -- ", tr_join_subcommand,
     "Enters a shared world, and comes back by itself if the connection breaks."},
    {"backup", "FILE -o OUT", "a world's data file", " -o ", tr_backup_subcommand,
     "Copies a world's data file, safely even while it is being hosted."},
    {"view", "FILE_OR_URL [-o OUT]", "a file or URL", " -o --frames --duration --transparent --fps --size --quality ", tr_view_subcommand,
     "Shows a model or image, framed, playing its first clip. Dragging orbits and the wheel zooms. With `-o` it saves a picture instead."},
    {"info", "FILE_OR_URL", "a file or URL", " --json ", tr_info_subcommand,
     "Describes a model: its `triangles`, `lines` and `points` as drawn, `textures`, `bounds`, `animations`, `missing` side "
     "files and `parts`. Or an image: its `width`, `height` and `mean` colour, from 0 to 255. Or a sound: its `seconds`, `rate`, "
     "`channels` and `peak` level, from 0 to 1."},
    {"device", "", NULL, " ", tr_device_subcommand,
     "Says what pictures, films and windows are drawn with: a GPU where one answers, and else software. `LIBGL_ALWAYS_SOFTWARE=1` asks for software. "
     "A page says it when its address has `?device`, and always in the browser's console."},
    {"check", "SCRIPT", "a script", " ", tr_check_subcommand,
     "Finds mistakes in a script and the files that it sources, without running it. It prints each as `file:line:` with "
     "its mend, and exits with 1 if there is any."},
    {"new", "NAME", "a name for the scene", " ", tr_new_subcommand,
     "Writes a starter scene to `NAME.tcl`, unless that exists."},
    {"help", "[NAME]", NULL, " --markdown --json --man --completion ", tr_help_subcommand,
     "Explains a subcommand, command, property or event; or lists `commands`, `properties`, `events`, `keys` or `scenes`."},
    {0},
};
// clang-format on

static bool takes(const tr_subcommand *subcommand, const char *flag)
{
    char *spaced = tr_format(" %s ", flag);
    bool found = strstr(subcommand->flags, spaced);
    free(spaced);
    return found;
}

bool tr_subcommand_takes(const tr_subcommand *subcommand, const tr_flag *flag)
{
    return takes(subcommand, flag->name);
}

static const tr_flag *find_flag(const tr_subcommand *subcommand, const char *word, tr_error *err)
{
    char *name = tr_copy(word, strcspn(word, "="));
    tr_suggestion suggestion = {.word = name};
    const tr_flag *flag = TR_FLAGS;
    for (; flag->name && !(tr_subcommand_takes(subcommand, flag) && strcmp(flag->name, name) == 0); flag++)
        if (tr_subcommand_takes(subcommand, flag))
            tr_suggestion_offer(&suggestion, flag->name);
    tr_error_set(err, TR_USAGE, "%s has no option %s", subcommand->name, name);
    if (suggestion.best)
        tr_error_append(err, " (did you mean %s?)", suggestion.best);
    free(name);
    return flag->name ? flag : NULL;
}

/* Steps `index` past a value that is a word of its own. */
static bool read_flag(tr_launch_options *options, const tr_subcommand *subcommand, char *const *words, int count,
                      int *index, tr_error *err)
{
    const tr_flag *flag = find_flag(subcommand, words[*index], err);
    const char *equals = strchr(words[*index], '=');
    if (!flag)
        return false;
    if (!flag->value) {
        *(bool *)((char *)options + flag->field) = true;
        return !equals || tr_fail(err, TR_USAGE, "%s takes no value", flag->name);
    }
    if (!equals && ++*index == count)
        return tr_fail(err, TR_USAGE, "%s needs a value: %s %s", flag->name, flag->name, flag->value);
    const char *value = equals ? equals + 1 : words[*index];
    if (!flag->read)
        *(const char **)((char *)options + flag->field) = value;
    if (!flag->read || flag->read(options, value, err))
        return true;
    tr_error_prepend(err, "%s: ", flag->name);
    return false;
}

static bool check_companions(const tr_launch_options *options, tr_error *err)
{
    if (options->record && options->replay)
        return tr_fail(err, TR_USAGE, "--record and --replay do not go together");
    if (options->transparent && !options->output)
        return tr_fail(err, TR_USAGE, "--transparent goes with -o x.png or -o x.webm");
    if (options->duration >= 0 && options->from >= options->duration)
        return tr_fail(err, TR_USAGE, "--from must be less than --duration, which is the time at which the movie ends");
    return !options->camera || options->replay || tr_fail(err, TR_USAGE, "--camera goes with --replay");
}

bool tr_options_parse(tr_launch_options *options, const tr_subcommand *subcommand, char *const *words, int count,
                      tr_error *err)
{
    *options = (tr_launch_options){.frames = -1, .duration = -1, .fps = 30, .from = -1, .width = -1, .height = -1};
    for (int i = 0; i < count; i++) {
        if (strcmp(words[i], "--") == 0 && takes(subcommand, "--")) {
            options->arguments = words + i + 1;
            options->argument_count = count - i - 1;
            break;
        }
        /* Help's subject may be a property, which starts with one dash. */
        bool is_flag = words[i][0] == '-' && (subcommand->run != tr_help_subcommand || words[i][1] == '-');
        if (is_flag && !read_flag(options, subcommand, words, count, &i, err))
            return false;
        if (!is_flag && options->subject)
            return tr_fail(err, TR_USAGE, "unexpected \"%s\"%s", words[i],
                           takes(subcommand, "--") ? " (the script's own arguments go after --)" : "");
        if (!is_flag)
            options->subject = words[i];
    }
    if (!check_companions(options, err))
        return false;
    return options->subject || !subcommand->subject ||
           tr_fail(err, TR_USAGE, "%s needs %s", subcommand->name, subcommand->subject);
}
