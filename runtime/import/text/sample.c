/* Recognises grids, and files that were downloaded by mistake, from their first bytes. */
#include "import/text/sample.h"

#include "base/encoding.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

tr_file_head tr_file_head_of(tr_bytes file, tr_buffer *room)
{
    enum { HEAD_SIZE = 1 << 16 };
    bool is_text = tr_decode_text(file.data, file.size < HEAD_SIZE ? file.size : HEAD_SIZE, room);
    return (tr_file_head){file, room->items + strspn(room->items, " \t\n"), is_text};
}

bool tr_has_mark(tr_bytes file, const char *mark)
{
    return file.size >= strlen(mark) && memcmp(file.data, mark, strlen(mark)) == 0;
}

bool tr_has_line(const char *text, const char *word)
{
    size_t length = strlen(word);
    for (; *text; text += strcspn(text, "\n")) {
        text += strspn(text, " \t\n");
        if (strncasecmp(text, word, length) == 0 && !isalnum((unsigned char)text[length]))
            return true;
    }
    return false;
}

static bool is_web_page(const char *text)
{
    return *text == '<' && (tr_has_line(text, "<!doctype html") || tr_has_line(text, "<html") ||
                            tr_has_line(text, "<head") || tr_has_line(text, "<body") || strstr(text, "<html"));
}

const char *tr_common_mistake(const tr_file_head *head)
{
    if (head->is_text && !*head->text && head->file.size < 4096)
        return "it is empty";
    if (is_web_page(head->text) && !strstr(head->text, "<COLLADA"))
        return "it is an HTML page, not a model, picture or sound; the address of the raw file may be different";
    if (tr_starts_with(head->text, "version https://git-lfs"))
        return "it is a Git LFS pointer, not the file that it stands for";
    return NULL;
}

/* After a free title come four codes, six columns each, and then the projection's numbers as Fortran writes them. */
static bool is_dem(const char *text)
{
    enum { TITLE = 144, CODES = 24, MOST_SHIFT = 64, HEADER = 700 };
    size_t length = strnlen(text, HEADER);
    if (length < HEADER || memchr(text, '\n', length) ||
        strspn(text + TITLE + MOST_SHIFT, " 0123456789.+-DEde") < HEADER - TITLE - MOST_SHIFT)
        return false;
    for (const char *at = text; at < text + TITLE + MOST_SHIFT + CODES; at++)
        if (strspn(at, " ") >= 5 && (at[5] == '1' || at[5] == '4') && strspn(at + 6, " ") >= 5 &&
            isdigit((unsigned char)at[11]))
            return true;
    return false;
}

static bool is_tiff(tr_bytes file)
{
    static const char *const marks[] = {"II*\0", "MM\0*", "II+\0", "MM\0+"};
    for (size_t i = 0; i < TR_COUNT(marks) && file.size >= 4; i++)
        if (memcmp(file.data, marks[i], 4) == 0)
            return true;
    return false;
}

static bool is_srtm(const char *name, const tr_file_head *head)
{
    size_t size = head->file.size;
    bool fits = size == (size_t)2 * 1201 * 1201 || size == (size_t)2 * 3601 * 3601 || size == (size_t)2 * 1801 * 3601;
    return tr_ends_with_any_case(name, ".hgt")
               ? !tr_common_mistake(head) && !tr_has_mark(head->file, "PK\3\4") && !tr_has_mark(head->file, "\x1f\x8b")
               : fits && !strchr(name, '.');
}

tr_grid_format tr_grid_format_of(const char *name, const tr_file_head *head)
{
    if (is_tiff(head->file))
        return TR_TIFF_GRID;
    if (tr_has_mark(head->file, "\x89PNG"))
        return TR_PNG_GRID;
    if (tr_has_line(head->text, "ncols") + tr_has_line(head->text, "nrows") + tr_has_line(head->text, "cellsize") >= 2)
        return TR_ASCII_GRID;
    return is_dem(head->text) ? TR_DEM_GRID : is_srtm(name, head) ? TR_SRTM_GRID : TR_NO_GRID;
}

int tr_grid_priority(const char *name)
{
    static const char *const worst_first[] = {".png", ".tiff", ".tif", ".asc", ".dem.gz", ".dem", ".hgt"};
    for (size_t i = 0; i < TR_COUNT(worst_first); i++)
        if (tr_ends_with_any_case(name, worst_first[i]))
            return (int)i + 1;
    return 0;
}
