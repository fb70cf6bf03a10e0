/* The ranges, lengths and titles of axes, to and from Tcl. */
#include "script/plots/axes_values.h"

#include "scene/plots/axes.h"
#include "script/state.h"

#include <string.h>

/* How many numbers the list has; 0 if it has more than three, or anything else. */
static int up_to_three_numbers(const tr_script *script, Tcl_Obj *word, double numbers[3])
{
    tr_list list;
    if (Tcl_ListObjGetElements(NULL, word, &list.count, &list.items) != TCL_OK || list.count > 3)
        return 0;
    for (int i = 0; i < list.count; i++)
        if (!tr_number_of(script, list.items[i], &numbers[i]))
            return 0;
    return (int)list.count;
}

static bool range_of(const tr_script *script, const tr_type *type, Tcl_Obj *word, tr_vec3 *range)
{
    double n[3] = {0};
    if (up_to_three_numbers(script, word, n) >= 2) {
        *range = (tr_vec3){n[0], n[1], n[2]};
        return n[0] <= n[1] && n[2] >= 0;
    }
    bool is_none = type->notation == TR_RANGE_OR_NONE && strcmp(Tcl_GetString(word), "none") == 0;
    *range = is_none ? TR_NO_RANGE : TR_AUTO_RANGE;
    return is_none || strcmp(Tcl_GetString(word), "auto") == 0;
}

static bool lengths_of(const tr_script *script, Tcl_Obj *word, tr_vec3 *lengths)
{
    double n[3] = {0};
    int count = up_to_three_numbers(script, word, n);
    *lengths = count == 1 ? (tr_vec3){n[0], n[0], n[0]} : (tr_vec3){n[0], n[1], n[2]};
    return count > 0;
}

static bool titles_of(tr_script *script, Tcl_Obj *word, tr_text *titles)
{
    tr_list list;
    if (Tcl_ListObjGetElements(NULL, word, &list.count, &list.items) != TCL_OK || list.count > 3)
        return false;
    tr_buffer joined = {0};
    tr_buffer_append(&joined, "", 0);
    bool are_lines = true;
    for (int i = 0; i < list.count; i++) {
        tr_text title = tr_text_of(script, list.items[i]);
        are_lines = are_lines && !memchr(title.bytes, '\n', title.size) && !memchr(title.bytes, 0, title.size);
        tr_buffer_append(&joined, "\n", i > 0);
        tr_buffer_append(&joined, title.bytes, title.size);
    }
    TR_PUSH(script->scratch, joined.items);
    *titles = (tr_text){joined.items, joined.count};
    return are_lines;
}

bool tr_axes_value_of(tr_script *script, const tr_type *type, const char *what, Tcl_Obj *word, tr_value *value,
                      tr_error *err)
{
    bool is_read = type->notation == TR_TITLES    ? titles_of(script, word, &value->text)
                   : type->notation == TR_LENGTHS ? lengths_of(script, word, &value->vector)
                                                  : range_of(script, type, word, &value->vector);
    if (is_read && tr_value_in_range(type, value))
        return true;
    char *right = tr_type_describe(type);
    tr_error_set(err, TR_VALUE, "%s must be %s", what, right);
    free(right);
    tr_error_append_word(script, err, word);
    if (type->notation != TR_TITLES && strchr(Tcl_GetString(word), '$'))
        tr_error_append(err, " (braces keep $ from working: use [list ...])");
    return false;
}

static Tcl_Obj *new_titles(const tr_script *script, tr_text titles)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (size_t start = 0, size; titles.size && start <= titles.size; start += size + 1) {
        size = strcspn(titles.bytes + start, "\n");
        Tcl_ListObjAppendElement(NULL, list, tr_new_text(script, titles.bytes + start, size));
    }
    return list;
}

Tcl_Obj *tr_new_axes_value(const tr_script *script, const tr_type *type, const tr_value *value)
{
    if (type->notation == TR_TITLES)
        return new_titles(script, value->text);
    tr_vec3 v = value->vector;
    if (type->notation == TR_LENGTHS)
        return tr_new_numbers((double[]){v.x, v.y, v.z}, 3);
    if (v.x == 0 && v.y == 0)
        return Tcl_NewStringObj(v.z < 0 ? "none" : "auto", -1);
    return tr_new_numbers((double[]){v.x, v.y, v.z}, v.z > 0 ? 3 : 2);
}
