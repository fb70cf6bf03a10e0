/* Sizes, ranges and descriptions of the types of value. */
#include "scene/value.h"

#include "base/text.h"

tr_text tr_text_copy(tr_text text)
{
    return (tr_text){tr_copy(text.bytes, text.size), text.size};
}

void tr_text_free(tr_text copy)
{
    free((char *)copy.bytes);
}

size_t tr_type_size(const tr_type *type)
{
    static const size_t sizes[] = {
        [TR_FLAG] = sizeof(bool),          [TR_NUMBER] = sizeof(double),   [TR_INTEGER] = sizeof(double),
        [TR_CHOICE] = sizeof(int),         [TR_VECTOR] = sizeof(tr_vec3),  [TR_SCALE] = sizeof(tr_vec3),
        [TR_QUATERNION] = sizeof(tr_quat), [TR_COLOR] = sizeof(tr_color),  [TR_TEXT] = sizeof(tr_text),
        [TR_PAIR] = sizeof(double[2]),     [TR_IMAGE] = sizeof(tr_image *)};
    return sizes[type->kind];
}

static bool within(const tr_type *type, double number)
{
    return number >= type->min && number <= type->max;
}

static int choice_count(const tr_type *type)
{
    int count = 0;
    while (type->choices[count])
        count++;
    return count;
}

bool tr_value_in_range(const tr_type *type, const tr_value *value)
{
    const tr_color *c = &value->color;
    switch (type->kind) {
    case TR_NUMBER:
        return within(type, value->number);
    case TR_INTEGER:
        return within(type, value->number) && value->number == floor(value->number);
    case TR_CHOICE:
        return value->choice >= type->min && value->choice < type->min + choice_count(type);
    case TR_VECTOR:
    case TR_SCALE:
        return within(type, value->vector.x) && within(type, value->vector.y) && within(type, value->vector.z);
    case TR_PAIR:
        return within(type, value->pair[0]) && within(type, value->pair[1]);
    case TR_NUMBERS:
        TR_EACH (number, value->numbers)
            if (!within(type, *number))
                return false;
        return true;
    case TR_LINE_POINTS:
        TR_EACH (point, value->points)
            if (!within(type, point->position.x) || !within(type, point->position.y) ||
                !within(type, point->position.z))
                return false;
        return true;
    case TR_QUATERNION:
        return isnormal(tr_quat_dot(value->quaternion, value->quaternion));
    case TR_COLOR:
        return within(type, c->r) && within(type, c->g) && within(type, c->b) && within(type, c->a);
    default:
        return true;
    }
}

static void describe_range(const tr_type *type, tr_buffer *text)
{
    if (type->min == TR_ABOVE_ZERO)
        tr_buffer_print(text, " above 0, up to %g", type->max);
    else if (type->min == -type->max)
        tr_buffer_print(text, " within ±%g", type->max);
    else
        tr_buffer_print(text, " from %g to %g", type->min, type->max);
}

static void describe_choices(const tr_type *type, tr_buffer *text)
{
    for (int i = 0, count = choice_count(type); i < count; i++)
        tr_buffer_print(text, "%s%s (%d)",
                        i == 0           ? ""
                        : i == count - 1 ? " or "
                                         : ", ",
                        type->choices[i], (int)type->min + i);
}

char *tr_type_describe(const tr_type *type)
{
    static const char *const nouns[] = {
        [TR_FLAG] = "1 or 0",
        [TR_NUMBER] = "a number",
        [TR_INTEGER] = "a whole number",
        [TR_CHOICE] = "",
        [TR_VECTOR] = "three numbers {x y z}",
        [TR_SCALE] = "one number or three",
        [TR_QUATERNION] = "four numbers {x y z w}, not all 0",
        [TR_COLOR] = "a colour: a CSS name, #rrggbb or {r g b ?a?} from 0 to 1",
        [TR_TEXT] = "text",
        [TR_WORDS] = "a list of words without spaces",
        [TR_NODE] = "an object",
        [TR_PAIR] = "one number or two",
        [TR_NUMBERS] = "a list of numbers",
        [TR_LINE_POINTS] = "a list of points, each an object or {x y z}",
        [TR_IMAGE] = "an image's file or URL, or {} for none",
    };
    static const char *const notations[] = {
        [TR_RANGE] = "auto or {from to ?step?}, rising,",
        [TR_RANGE_OR_NONE] = "none, auto or {from to ?step?}, rising,",
        [TR_LENGTHS] = "one, two or three lengths",
        [TR_TITLES] = "a list of up to three titles, each on one line",
    };
    tr_buffer text = {0};
    tr_buffer_print(&text, "%s", type->notation ? notations[type->notation] : nouns[type->kind]);
    if (type->kind == TR_CHOICE)
        describe_choices(type, &text);
    else if (type->kind == TR_INTEGER || (type->min < type->max && type->kind != TR_COLOR))
        describe_range(type, &text);
    return text.items;
}
