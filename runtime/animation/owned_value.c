/* Copies properties' values, and interpolates between them. */
#include "animation/owned_value.h"

#include <string.h>

tr_value tr_value_keep(const tr_type *type, const tr_value *value)
{
    tr_value kept = *value;
    if (type->kind == TR_TEXT || type->kind == TR_WORDS)
        kept.text.bytes = tr_copy(value->text.bytes, value->text.size);
    if (type->kind == TR_NUMBERS)
        kept.numbers.items =
            value->numbers.count ? tr_copy(value->numbers.items, value->numbers.count * sizeof(double)) : NULL;
    if (type->kind == TR_LINE_POINTS)
        kept.points.items =
            value->points.count ? tr_copy(value->points.items, value->points.count * sizeof(tr_line_point)) : NULL;
    if (type->kind == TR_IMAGE)
        tr_image_retain(kept.image);
    return kept;
}

void tr_value_drop(const tr_type *type, tr_value *kept)
{
    if (type->kind == TR_TEXT || type->kind == TR_WORDS)
        free((char *)kept->text.bytes);
    if (type->kind == TR_NUMBERS)
        free((double *)kept->numbers.items);
    if (type->kind == TR_LINE_POINTS)
        free((tr_line_point *)kept->points.items);
    if (type->kind == TR_IMAGE)
        tr_image_release(kept->image);
}

static size_t width_of(const tr_type *type)
{
    switch (type->kind) {
    case TR_NUMBER:
        return 1;
    case TR_PAIR:
        return 2;
    case TR_VECTOR:
    case TR_SCALE:
        return 3;
    case TR_QUATERNION:
    case TR_COLOR:
        return 4;
    default:
        return 0;
    }
}

bool tr_type_is_gradual(const tr_type *type)
{
    return type->kind == TR_NUMBERS || width_of(type) > 0;
}

tr_numbers tr_value_components(const tr_type *type, const tr_value *value)
{
    if (type->kind != TR_NUMBERS)
        return (tr_numbers){(const double *)value, width_of(type)};
    size_t count = value->numbers.count;
    return (tr_numbers){value->numbers.items, count < TR_MOST_COMPONENTS ? count : TR_MOST_COMPONENTS};
}

tr_value tr_value_from_components(const tr_type *type, double *components, size_t count)
{
    for (size_t i = 0; i < count; i++)
        components[i] = tr_clamp(components[i], type->min, type->max);
    if (type->kind == TR_NUMBERS)
        return (tr_value){.numbers = {components, count}};
    tr_value value = {0};
    memcpy(&value, components, count * sizeof *components);
    return value;
}

tr_value tr_value_mix(const tr_type *type, const tr_value *from, const tr_value *to, double share, double *buffer)
{
    if (share == 1)
        return *to;
    if (type->kind == TR_QUATERNION)
        return (tr_value){
            .quaternion = tr_quat_mix(tr_quat_normalized(from->quaternion), tr_quat_normalized(to->quaternion), share)};
    tr_numbers a = tr_value_components(type, from), b = tr_value_components(type, to);
    for (size_t i = 0; i < b.count; i++) {
        double first = i < a.count ? a.items[i] : 0;
        buffer[i] = first + (b.items[i] - first) * share;
    }
    return tr_value_from_components(type, buffer, b.count);
}
