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

static bool read_frames(tr_options *options, const char *value, tr_error *err)
{
    return read_number(value, 0, 1e12, true, &options->frames, err);
}
static bool read_duration(tr_options *options, const char *value, tr_error *err)
{
    return read_number(value, 0, 1e9, false, &options->duration, err);
}
static bool read_fps(tr_options *options, const char *value, tr_error *err)
{
    return read_number(value, 0.01, 1000, false, &options->fps, err);
}

static bool read_size(tr_options *options, const char *value, tr_error *err)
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

static bool read_seed(tr_options *options, const char *value, tr_error *err)
{
    char *end;
    errno = 0;
    options->seed = strtoull(value, &end, 10);
    return (end != value && !*end && !errno) || tr_fail(err, TR_USAGE, "must be a whole number, not \"%s\"", value);
}

static bool read_quality(tr_options *options, const char *value, tr_error *err)
{
    static const char *const names[] = {
        [TR_QUALITY_AUTO] = "auto", [TR_QUALITY_LOW] = "low", [TR_QUALITY_HIGH] = "high"};
    for (options->quality = 0; options->quality < TR_COUNT(names); options->quality++)
        if (strcmp(value, names[options->quality]) == 0)
            return true;
    return tr_fail(err, TR_USAGE, "must be auto, low or high, not \"%s\"", value);
}

static bool read_output(tr_options *options, const char *value, tr_error *err)
{
    options->output = value;
    return true;
}

#define SWITCH(field) offsetof(tr_options, field)

// clang-format off
const tr_flag TR_FLAGS[] = {
    {"-o", "OUT", read_output, 0, "Where to write: `x.mp4`, `x.webm` or `x.gif` for a film, `x.png` for one picture, or `x-%04d.png` for one file each, numbered from 1."},
    {"--headless", NULL, NULL, SWITCH(headless), "No window, no waiting for the clock, and no drawing except for `Screenshot`."},
    {"--draw", NULL, NULL, SWITCH(draw), "With `--headless`, draws and finishes every frame off screen."},
    {"--frames", "N", read_frames, 0, "Ends after this many of the world's frames, of which there are 60 a second unless `SetTempo` says otherwise."},
    {"--duration", "SECONDS", read_duration, 0, "Ends at this time on the movie's clock."},
    {"--fps", "N", read_fps, 0, "Pictures for each second of the movie (30). It changes the sampling, never the story."},
    {"--size", "WxH", read_size, 0, "The picture's size, overriding `SetStage`."},
    {"--seed", "N", read_seed, 0, "Seeds `rand()` (0). The same script, seed and input give the same world."},
    {"--quality", "auto|low|high", read_quality, 0,
     "`low` has no shadows or antialiasing. `auto` is `high`, except that a window drops to `low` if drawing cannot keep up."},
    {"--json", NULL, NULL, SWITCH(json), "Prints one JSON object."},
    {"--markdown", NULL, NULL, SWITCH(markdown), "Prints the whole reference, as Markdown."},
    {0},
};

const tr_subcommand TR_SUBCOMMANDS[] = {
    {"run", "SCRIPT [-- ARG...]", "a script", " --headless --draw --frames --duration --size --seed --quality -- ", tr_run_subcommand,
     "Plays a script in a window. SCRIPT is a file, or the name of a bundled scene or example. F3 shows the frame "
     "rate and counts. If the script handles no keys, dragging orbits, the wheel zooms and Escape quits."},
    {"render", "SCRIPT -o OUT [-- ARG...]", "a script", " -o --frames --duration --fps --size --seed --quality -- ", tr_render_subcommand,
     "Renders a script to a film or to PNG, with no display. Films need the program `ffmpeg`, and their captions are also written as subtitles. "
     "One picture is of the last frame, which is frame 1 unless a length is given."},
    {"view", "FILE_OR_URL [-o OUT]", "a file or URL", " -o --frames --duration --fps --size --quality ", tr_view_subcommand,
     "Shows a model or image, framed, playing its first clip. Dragging orbits and the wheel zooms. With `-o` it saves a picture instead."},
    {"info", "FILE_OR_URL", "a file or URL", " --json ", tr_info_subcommand,
     "Describes a model: its `triangles`, `lines` and `points` as drawn, `textures`, `bounds`, `animations`, `missing` side "
     "files and `parts`. Or an image: its `width`, `height` and `mean` colour, from 0 to 255. Or a sound: its `seconds`, `rate`, "
     "`channels` and `peak` level, from 0 to 1."},
    {"help", "[NAME]", NULL, " --markdown ", tr_help_subcommand,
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
static bool read_flag(tr_options *options, const tr_subcommand *subcommand, char *const *words, int count, int *index,
                      tr_error *err)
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
    if (flag->read(options, equals ? equals + 1 : words[*index], err))
        return true;
    tr_error_prepend(err, "%s: ", flag->name);
    return false;
}

bool tr_options_parse(tr_options *options, const tr_subcommand *subcommand, char *const *words, int count,
                      tr_error *err)
{
    *options = (tr_options){.frames = -1, .duration = -1, .fps = 30, .width = -1, .height = -1};
    for (int i = 0; i < count; i++) {
        if (strcmp(words[i], "--") == 0 && takes(subcommand, "--")) {
            options->arguments = words + i + 1;
            options->argument_count = count - i - 1;
            break;
        }
        /* Help's subject may be a property, which starts with one dash. */
        bool is_flag = words[i][0] == '-' && (subcommand->subject || words[i][1] == '-');
        if (is_flag && !read_flag(options, subcommand, words, count, &i, err))
            return false;
        if (!is_flag && options->subject)
            return tr_fail(err, TR_USAGE, "unexpected \"%s\"%s", words[i],
                           takes(subcommand, "--") ? " (the script's own arguments go after --)" : "");
        if (!is_flag)
            options->subject = words[i];
    }
    return options->subject || !subcommand->subject ||
           tr_fail(err, TR_USAGE, "%s needs %s", subcommand->name, subcommand->subject);
}

int tr_complain(const tr_error *err, int status)
{
    fprintf(stderr, "troupe: %s\n", err->message);
    return status;
}
