/* Converts texts, numbers, vectors and objects between Tcl and C. */
#include "script/binding/convert.h"

#include "scene/components/control.h"
#include "scene/components/name.h"
#include "scene/components/tag.h"
#include "scene/node.h"
#include "scene/transform.h"
#include "script/assets.h"
#include "script/plots/axes_values.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool is_plain_ascii(const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)(bytes[i] - 1) >= 127)
            return false;
    return true;
}

tr_text tr_text_of(tr_script *script, Tcl_Obj *object)
{
    Tcl_Size size;
    const char *bytes = Tcl_GetStringFromObj(object, &size);
    if (is_plain_ascii(bytes, (size_t)size))
        return (tr_text){bytes, (size_t)size};
    Tcl_DString converted;
    Tcl_UtfToExternalDString(script->utf8, bytes, size, &converted);
    size_t converted_size = (size_t)Tcl_DStringLength(&converted);
    char *copy = tr_copy(Tcl_DStringValue(&converted), converted_size);
    Tcl_DStringFree(&converted);
    TR_PUSH(script->scratch, copy);
    return (tr_text){copy, converted_size};
}

void tr_scratch_release(tr_script *script, size_t keep_count)
{
    while (script->scratch.count > keep_count)
        free(script->scratch.items[--script->scratch.count]);
}

Tcl_Obj *tr_new_text(const tr_script *script, const char *utf8, size_t size)
{
    if (is_plain_ascii(utf8, size))
        return Tcl_NewStringObj(utf8, (Tcl_Size)size);
    Tcl_DString converted;
    Tcl_ExternalToUtfDString(script->utf8, utf8, (Tcl_Size)size, &converted);
    Tcl_Obj *object = Tcl_NewStringObj(Tcl_DStringValue(&converted), Tcl_DStringLength(&converted));
    Tcl_DStringFree(&converted);
    return object;
}

Tcl_Obj *tr_new_string(const tr_script *script, const char *utf8)
{
    return tr_new_text(script, utf8, strlen(utf8));
}

Tcl_Obj *tr_new_numbers(const double *numbers, int count)
{
    Tcl_Obj *list = Tcl_NewListObj(count, NULL);
    for (int i = 0; i < count; i++)
        tr_append(list, Tcl_NewDoubleObj(numbers[i] + 0.0));
    return list;
}

Tcl_Obj *tr_new_node(tr_node node)
{
    return node ? Tcl_NewWideIntObj((Tcl_WideInt)node) : Tcl_NewStringObj("world", -1);
}

Tcl_Obj *tr_new_tidy_vector(tr_vec3 v)
{
    /* Capped, or a position far out along one axis would have the others rounded too. */
    double size = tr_min(tr_largest(tr_abs(v)), 1000);
    return tr_new_numbers((double[]){tr_tidy(v.x, size), tr_tidy(v.y, size), tr_tidy(v.z, size)}, 3);
}

static bool is_worked_out(const tr_script *script, const Tcl_Obj *object)
{
    return !object->bytes && (object->typePtr == script->integer_type || object->typePtr == script->double_type);
}

const char *tr_word_text(const tr_script *script, Tcl_Obj *object)
{
    tr_list list = !object->bytes && object->typePtr == script->list_type ? tr_list_of(object) : (tr_list){0};
    return is_worked_out(script, object) || list.count > 1 ? "" : Tcl_GetString(object);
}

/* Tcl would read 010 as eight, and 0x10 at all. */
static bool may_not_be_decimal(const char *text)
{
    while (*text < '0' && (*text == '-' || *text == '+' || isspace((unsigned char)*text)))
        text++;
    return text[0] == '0' && text[1] >= '0' && isalnum((unsigned char)text[1]);
}

bool tr_number_of(const tr_script *script, Tcl_Obj *object, double *number)
{
    if (!is_worked_out(script, object) && may_not_be_decimal(object->bytes ? object->bytes : Tcl_GetString(object)))
        return tr_parse_decimal(Tcl_GetString(object), number);
    if (object->typePtr == script->double_type)
        *number = object->internalRep.doubleValue;
    else if (object->typePtr == script->integer_type)
        *number = (double)object->internalRep.longValue;
    else if (Tcl_GetDoubleFromObj(NULL, object, number) != TCL_OK)
        return false;
    return isfinite(*number);
}

/* How many numbers the words hold, as themselves or as one list; 0 if they hold anything else, or more than four. */
static int numbers_of(const tr_script *script, Tcl_Obj *const *words, int count, double numbers[4])
{
    if (count == 1) {
        tr_list list = tr_list_of(words[0]);
        words = list.items;
        count = (int)(list.count <= 4 ? list.count : 0);
    }
    for (int i = 0; i < count; i++)
        if (!tr_number_of(script, words[i], &numbers[i]))
            return 0;
    return count;
}

static bool flag_of(const tr_script *script, Tcl_Obj *word, bool *flag)
{
    double number;
    int truth = 0;
    if (tr_number_of(script, word, &number))
        truth = number != 0;
    else if (!strchr("tTfFyYnNoO", Tcl_GetString(word)[0]) || Tcl_GetBooleanFromObj(NULL, word, &truth) != TCL_OK)
        return false;
    *flag = truth;
    return true;
}

static bool choice_of(const tr_script *script, const tr_type *type, Tcl_Obj *word, int *choice)
{
    double number = NAN;
    tr_number_of(script, word, &number);
    for (int i = 0; type->choices[i]; i++)
        if (number == type->min + i || strcasecmp(Tcl_GetString(word), type->choices[i]) == 0) {
            *choice = (int)type->min + i;
            return true;
        }
    return false;
}

static bool words_of(tr_script *script, Tcl_Obj *word, tr_text *text)
{
    tr_list list;
    if (Tcl_ListObjGetElements(NULL, word, &list.count, &list.items) != TCL_OK)
        return false;
    tr_buffer joined = {0};
    tr_buffer_append(&joined, "", 0);
    bool plain = true;
    TR_EACH (item, list) {
        tr_text one = tr_text_of(script, *item);
        plain = plain && one.size && !strpbrk(one.bytes, " \t\n\r\v\f");
        tr_buffer_append(&joined, " ", joined.count > 0);
        tr_buffer_append(&joined, one.bytes, one.size);
    }
    TR_PUSH(script->scratch, joined.items);
    *text = (tr_text){joined.items, joined.count};
    return plain;
}

static bool choices_of(tr_script *script, const char *what, Tcl_Obj *word, tr_text *text, tr_error *err)
{
    tr_list list;
    if (Tcl_ListObjGetElements(NULL, word, &list.count, &list.items) != TCL_OK)
        return tr_fail(err, TR_VALUE, "%s must be a list, such as {red green {sky blue}}", what);
    if (list.count > TR_MAX_CHOICES)
        return tr_fail(err, TR_LIMIT, "there can be at most %d choices, not %d", TR_MAX_CHOICES, (int)list.count);
    tr_buffer joined = {0};
    tr_buffer_append(&joined, "", 0);
    int broken = 0;
    for (int i = 0; i < list.count && !broken; i++) {
        tr_text one = tr_text_of(script, list.items[i]);
        broken = !one.size || memchr(one.bytes, '\n', one.size) ? i + 1 : 0;
        tr_buffer_append(&joined, "\n", i > 0);
        tr_buffer_append(&joined, one.bytes, one.size);
    }
    TR_PUSH(script->scratch, joined.items);
    *text = (tr_text){joined.items, joined.count};
    if (broken)
        return tr_fail(err, TR_VALUE, "choice %d %s", broken,
                       *Tcl_GetString(list.items[broken - 1]) ? "has more than one line" : "is empty");
    return tr_choices_check(*text, err);
}

static bool several_numbers_of(const tr_script *script, tr_value_kind kind, Tcl_Obj *const *words, int count,
                               tr_value *value)
{
    double n[4] = {0, 0, 0, 1};
    int found = numbers_of(script, words, count, n);
    if (kind == TR_QUATERNION) {
        value->quaternion = (tr_quat){n[0], n[1], n[2], n[3]};
        return found == 4;
    }
    if (kind == TR_COLOR) {
        value->color = (tr_color){n[0], n[1], n[2], n[3]};
        return found >= 3 || (count == 1 && tr_color_parse(Tcl_GetString(words[0]), &value->color));
    }
    if (kind == TR_PAIR) {
        value->pair[0] = n[0];
        value->pair[1] = n[found == 2];
        return found == 1 || found == 2;
    }
    value->vector = found == 1 ? (tr_vec3){n[0], n[0], n[0]} : (tr_vec3){n[0], n[1], n[2]};
    return found == 3 || (found == 1 && kind == TR_SCALE);
}

static bool list_of_numbers(tr_script *script, Tcl_Obj *word, tr_numbers *numbers)
{
    tr_list list;
    if (Tcl_ListObjGetElements(NULL, word, &list.count, &list.items) != TCL_OK)
        return false;
    double *items = tr_alloc((size_t)list.count, sizeof *items);
    TR_PUSH(script->scratch, (char *)items);
    *numbers = (tr_numbers){items, (size_t)list.count};
    for (Tcl_Size i = 0; i < list.count; i++)
        if (!tr_number_of(script, list.items[i], &items[i]))
            return false;
    return true;
}

static bool read_value(tr_script *script, const tr_type *type, Tcl_Obj *const *words, int count, tr_value *value)
{
    switch (type->kind) {
    case TR_FLAG:
        return flag_of(script, words[0], &value->flag);
    case TR_NUMBER:
    case TR_INTEGER:
        return tr_number_of(script, words[0], &value->number);
    case TR_CHOICE:
        return choice_of(script, type, words[0], &value->choice);
    case TR_TEXT:
        value->text = tr_text_of(script, words[0]);
        return true;
    case TR_NUMBERS:
        return list_of_numbers(script, words[0], &value->numbers);
    case TR_WORDS:
        return words_of(script, words[0], &value->text);
    default:
        return several_numbers_of(script, type->kind, words, count, value);
    }
}

void tr_error_append_word(tr_script *script, tr_error *err, Tcl_Obj *word)
{
    enum { LONGEST = 60 };
    tr_text text = tr_text_of(script, word);
    size_t shown = text.size < LONGEST ? text.size : LONGEST;
    while (shown && (text.bytes[shown] & 0xc0) == 0x80)
        shown--;
    tr_error_append(err, ", not \"%.*s%s\"", (int)shown, text.bytes, shown < text.size ? "..." : "");
}

void tr_error_append_suggestion(tr_error *err, const char *suggestion)
{
    if (suggestion)
        tr_error_append(err, " (did you mean %s?)", suggestion);
}

bool tr_line_point_of(tr_script *script, const char *what, Tcl_Obj *word, tr_line_point *point, tr_error *err)
{
    *point = (tr_line_point){0};
    double numbers[4];
    int count = word->typePtr == script->integer_type ? 1 : numbers_of(script, &word, 1, numbers);
    if (count == 3 && tr_largest(tr_abs((tr_vec3){numbers[0], numbers[1], numbers[2]})) <= TR_MAX_DISTANCE) {
        point->position = (tr_vec3){numbers[0], numbers[1], numbers[2]};
        return true;
    }
    point->object = count > 1 ? TR_WORLD : tr_node_of(script, word, err);
    /* A timed change may outlast the object, and then has only this to go by. */
    if (point->object &&
        tr_largest(tr_abs(tr_node_world_position(script->stage->world, point->object))) <= TR_MAX_DISTANCE)
        point->position = tr_node_world_position(script->stage->world, point->object);
    if (!point->object && (count || strpbrk(Tcl_GetString(word), " $"))) {
        tr_error_set(err, TR_VALUE, "%s must be an object, or three numbers {x y z} within ±%g", what, TR_MAX_DISTANCE);
        tr_error_append_word(script, err, word);
        if (strchr(Tcl_GetString(word), '$'))
            tr_error_append(err, " (braces keep $ from working: use [list ...])");
    }
    return point->object;
}

static bool line_points_of(tr_script *script, const char *what, Tcl_Obj *word, tr_line_points *points, tr_error *err)
{
    tr_list list;
    if (Tcl_ListObjGetElements(NULL, word, &list.count, &list.items) != TCL_OK)
        return tr_fail(err, TR_VALUE, "%s must be a list of points, each an object or {x y z}", what);
    tr_line_point *items = tr_alloc((size_t)list.count, sizeof *items);
    TR_PUSH(script->scratch, (char *)items);
    *points = (tr_line_points){items, (size_t)list.count};
    for (Tcl_Size i = 0; i < list.count; i++)
        if (!tr_line_point_of(script, "each point", list.items[i], &items[i], err))
            return false;
    return true;
}

bool tr_value_of(tr_script *script, const tr_type *type, const char *what, Tcl_Obj *const *words, int count,
                 tr_value *value, tr_error *err)
{
    value->unset = false;
    if (type->kind == TR_NODE) {
        bool is_world = strcmp(tr_word_text(script, words[0]), "world") == 0;
        value->node = is_world ? TR_WORLD : tr_node_of(script, words[0], err);
        return is_world || value->node;
    }
    if (type->kind == TR_LINE_POINTS)
        return line_points_of(script, what, words[0], &value->points, err);
    if (type->notation)
        return tr_axes_value_of(script, type, what, words[0], value, err);
    if (type->is_lines)
        return choices_of(script, what, words[0], &value->text, err);
    if (type->kind == TR_IMAGE) {
        const char *name = tr_text_of(script, words[0]).bytes;
        value->image = *name ? tr_script_load_image(script, name, err) : NULL;
        return !*name || value->image;
    }
    if (read_value(script, type, words, count, value) && tr_value_in_range(type, value))
        return true;

    char *right = tr_type_describe(type);
    tr_error_set(err, TR_VALUE, "%s must be %s", what, right);
    free(right);
    Tcl_Obj *given = tr_keep(count == 1 ? words[0] : Tcl_NewListObj(count, words));
    tr_error_append_word(script, err, given);
    if (type->kind == TR_COLOR)
        tr_error_append_suggestion(err, tr_color_nearest_name(Tcl_GetString(given)));
    if (type->kind != TR_TEXT && strchr(Tcl_GetString(given), '$'))
        tr_error_append(err, " (braces keep $ from working: use [list ...])");
    tr_drop(given);
    return false;
}

static Tcl_Obj *new_split(const tr_script *script, const char *text, const char *separator)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (size_t length; (length = strcspn(text, separator)); text += length + (text[length] != '\0'))
        tr_append(list, tr_new_text(script, text, length));
    return list;
}

Tcl_Obj *tr_new_lines(const tr_script *script, const char *utf8)
{
    return new_split(script, utf8, "\n");
}

static Tcl_Obj *new_line_points(const tr_script *script, tr_line_points points)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    TR_EACH (point, points)
        tr_append(list, tr_node_exists(script->stage->world, point->object)
                            ? tr_new_node(point->object)
                            : tr_new_numbers((double[]){point->position.x, point->position.y, point->position.z}, 3));
    return list;
}

Tcl_Obj *tr_new_value(const tr_script *script, const tr_type *type, const tr_value *value)
{
    if (type->notation)
        return tr_new_axes_value(script, type, value);
    const tr_quat *q = &value->quaternion;
    const tr_color *c = &value->color;
    switch (type->kind) {
    case TR_FLAG:
        return Tcl_NewWideIntObj(value->flag);
    case TR_NUMBER:
        return Tcl_NewDoubleObj(value->number + 0.0);
    case TR_INTEGER:
        return Tcl_NewWideIntObj((Tcl_WideInt)value->number);
    case TR_CHOICE:
        return Tcl_NewStringObj(type->choices[value->choice - (int)type->min], -1);
    case TR_VECTOR:
    case TR_SCALE:
        return tr_new_numbers((double[]){value->vector.x, value->vector.y, value->vector.z}, 3);
    case TR_QUATERNION:
        return tr_new_numbers((double[]){q->x, q->y, q->z, q->w}, 4);
    case TR_COLOR:
        return tr_new_numbers((double[]){c->r, c->g, c->b, c->a}, 4);
    case TR_TEXT:
        if (type->is_lines)
            return tr_new_lines(script, value->text.bytes);
        return tr_new_text(script, value->text.bytes, value->text.size);
    case TR_PAIR:
        return tr_new_numbers(value->pair, 2);
    case TR_NUMBERS:
        return tr_new_numbers(value->numbers.items, (int)value->numbers.count);
    case TR_LINE_POINTS:
        return new_line_points(script, value->points);
    case TR_IMAGE:
        return tr_new_string(script, value->image ? value->image->name : "");
    case TR_WORDS:
        return new_split(script, value->text.bytes, " ");
    default:
        return tr_new_node(value->node);
    }
}

const char *tr_tag_of(tr_script *script, Tcl_Obj *object)
{
    if (object->typePtr == script->integer_type || Tcl_GetString(object)[0] != '@')
        return NULL;
    return tr_text_of(script, object).bytes + 1;
}

static tr_node only_tagged(const tr_world *world, const char *tag, tr_error *err)
{
    tr_nodes found = {0};
    tr_find_tagged(world, tag, &found);
    tr_node node = found.count == 1 ? found.items[0] : TR_WORLD;
    if (!node && err)
        tr_error_set(err, TR_OBJECT, "one object is needed here, and %zu carry the tag @%.200s", found.count, tag);
    free(found.items);
    return node;
}

tr_node tr_node_of(tr_script *script, Tcl_Obj *object, tr_error *err)
{
    const tr_world *world = script->stage->world;
    if (object->typePtr == script->integer_type && tr_node_exists(world, (tr_node)object->internalRep.longValue))
        return (tr_node)object->internalRep.longValue;
    const char *tag = tr_tag_of(script, object);
    if (tag)
        return only_tagged(world, tag, err);
    tr_text path = tr_text_of(script, object);
    if (strlen(path.bytes) == path.size)
        return tr_find_path(world, path.bytes, err);
    if (err)
        tr_error_set(err, TR_OBJECT, "no object has a NUL character in its name");
    return TR_WORLD;
}

int tr_throw(tr_script *script, const tr_error *err)
{
    Tcl_SetObjResult(script->interp, tr_new_string(script, err->message));
    Tcl_SetErrorCode(script->interp, "TROUPE", tr_error_code_name(err->code), (char *)NULL);
    return TCL_ERROR;
}
