/* Parses the lines of an MTL file that name textures. */
#include "import/formats/mtl.h"

#include "import/job.h"
#include "import/text/scan.h"

#include <ctype.h>
#include <string.h>

static const char STAND_IN[] = "?map";

static const char *next_word(const char *at)
{
    at += strcspn(at, " ");
    return at + strspn(at, " ");
}

static bool take_word(const char **cursor, const char *word)
{
    const char *at = *cursor;
    if (!tr_scan_word(&at, word) || *at != ' ')
        return false;
    *cursor = next_word(*cursor);
    return true;
}

/* Up to three, of which a flat picture needs two. The last word is the name, whatever it looks like. */
static void take_numbers(const char **cursor, int most, double kept[2])
{
    for (int i = 0; i < most; i++) {
        const char *at = *cursor;
        double number;
        if (!tr_scan_number(&at, &number) || *at != ' ')
            return;
        if (kept && i < 2)
            kept[i] = number;
        *cursor = next_word(*cursor);
    }
}

static bool take_option(const char **cursor, tr_mtl_map *map, bool *clamps)
{
    static const char *const with_one_value[] = {"-blendu",     "-blendv",  "-bm",     "-boost", "-cc",
                                                 "-colorspace", "-imfchan", "-texres", "-type"};
    for (size_t i = 0; i < TR_COUNT(with_one_value); i++)
        if (take_word(cursor, with_one_value[i])) {
            *cursor = next_word(*cursor);
            return true;
        }
    if (take_word(cursor, "-clamp"))
        *clamps = !take_word(cursor, "off") && take_word(cursor, "on");
    else if (take_word(cursor, "-s"))
        take_numbers(cursor, 3, map->scale);
    else if (take_word(cursor, "-o"))
        take_numbers(cursor, 3, map->offset);
    else if (take_word(cursor, "-t"))
        take_numbers(cursor, 3, NULL);
    else if (take_word(cursor, "-mm"))
        take_numbers(cursor, 2, NULL);
    else
        return false;
    return true;
}

static bool ends_in_extension(const char *name, const char *end)
{
    while (end > name && strchr(" \"", end[-1]))
        end--;
    while (end > name && isalnum((unsigned char)end[-1]))
        end--;
    return end > name && end[-1] == '.' && isalpha((unsigned char)*end);
}

/* 3ds Max writes names such as `Map #3.png`, so a # begins a remark only where the name does not seem to go on. */
void tr_mtl_drop_remark(char *name)
{
    for (char *mark = name; (mark = strstr(mark, " #")); mark++)
        if (ends_in_extension(name, mark) || !strchr(mark, '.')) {
            while (mark > name && mark[-1] == ' ')
                mark--;
            *mark = '\0';
            return;
        }
}

static bool names_picture(const char *line)
{
    static const char *const starts[] = {"map_", "bump", "norm", "disp", "refl"};
    for (size_t i = 0; i < TR_COUNT(starts); i++)
        if (tr_scan_word(&line, starts[i]))
            return true;
    return false;
}

static void take_map(tr_mtl_maps *maps, const char *library, const char *line, tr_buffer *text)
{
    tr_mtl_map map = {.scale = {1, 1}};
    bool clamps = false;
    const char *rest = next_word(line);
    while (take_option(&rest, &map, &clamps))
        continue;
    map.written = tr_copy_text(tr_starts_with(rest, "# ") ? "" : rest);
    tr_mtl_drop_remark(map.written);
    if (!*tr_bare_name(map.written) || strcmp(map.written, ".") == 0) { /* how exporters say that there is none */
        free(map.written);
        return;
    }
    map.library = tr_copy_text(library);
    tr_buffer_print(text, "%.*s %s%s%zu\n", (int)strcspn(line, " "), line, clamps ? "-clamp on " : "", STAND_IN,
                    maps->count);
    TR_PUSH(*maps, map);
}

void tr_mtl_take_maps(tr_mtl_maps *maps, const char *library, char *lines, tr_buffer *text)
{
    size_t number = 0;
    for (const char *line; (line = tr_scan_line(&lines, &number));)
        if (names_picture(line))
            take_map(maps, library, line, text);
        else
            tr_buffer_print(text, "%s\n", line);
}

const tr_mtl_map *tr_mtl_map_for(const tr_mtl_maps *maps, const char *name)
{
    size_t index = tr_starts_with(name, STAND_IN) ? strtoul(name + strlen(STAND_IN), NULL, 10) : SIZE_MAX;
    return maps && index < maps->count ? &maps->items[index] : NULL;
}

void tr_mtl_maps_free(tr_mtl_maps *maps)
{
    TR_EACH (map, *maps) {
        free(map->written);
        free(map->library);
    }
    free(maps->items);
    free(maps->typo);
}
