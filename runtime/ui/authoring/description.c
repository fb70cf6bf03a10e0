/* Writes paths, values and commands as a script would give them. */
#include "ui/authoring/description.h"

#include "scene/components/name.h"

#include <inttypes.h>
#include <string.h>

/* Past this many names, a handle is handier. */
enum { LONGEST_PATH = 16 };

char *tr_describe_path(const tr_world *world, tr_node node)
{
    tr_node chain[LONGEST_PATH];
    size_t count = 0;
    for (; node && tr_node_name(world, node) && count < LONGEST_PATH; node = tr_node_parent(world, node))
        chain[count++] = node;
    tr_buffer path = {0};
    if (node || !count)
        tr_buffer_print(&path, "%" PRIu64, node);
    while (count--)
        tr_buffer_print(&path, "%s%s", path.count ? "/" : "", tr_node_name(world, chain[count]));
    return path.items;
}

/* To the thousandth. */
static char *describe_numbers(const double *numbers, size_t count)
{
    tr_buffer text = {0};
    for (size_t i = 0; i < count; i++)
        tr_buffer_print(&text, "%s%.15g", i ? " " : "", round(numbers[i] * 1000) / 1000 + 0.0);
    return text.items;
}

static char *describe_vector(tr_vec3 vector)
{
    return describe_numbers((double[]){vector.x, vector.y, vector.z}, 3);
}

static char *describe_color(tr_color color)
{
    uint8_t bytes[4];
    tr_color_to_bytes(color, bytes);
    return bytes[3] == 255 ? tr_format("#%02x%02x%02x", bytes[0], bytes[1], bytes[2])
                           : tr_format("#%02x%02x%02x%02x", bytes[0], bytes[1], bytes[2], bytes[3]);
}

char *tr_describe_value(const tr_world *world, const tr_type *type, const tr_value *value)
{
    // clang-format off
    switch (type->kind) {
    case TR_FLAG:                   return tr_copy_text(value->flag ? "1" : "0");
    case TR_NUMBER: case TR_INTEGER: return describe_numbers(&value->number, 1);
    case TR_PAIR:                   return describe_numbers(value->pair, value->pair[0] == value->pair[1] ? 1 : 2);
    case TR_CHOICE:                 return tr_copy_text(type->choices[value->choice]);
    case TR_VECTOR: case TR_SCALE:  return describe_vector(value->vector);
    case TR_COLOR:                  return describe_color(value->color);
    case TR_TEXT: case TR_WORDS:    return tr_copy_text(value->text.bytes);
    case TR_NODE:                   return value->node ? tr_describe_path(world, value->node) : NULL;
    default:                        return NULL;
    }
    // clang-format on
}

/* As one word of Tcl, whatever it holds. */
static void append_escaped(tr_buffer *command, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        tr_buffer_print(command, *at <= ' ' ? "\\%03o" : strchr("\\\"$;[]{}", *at) ? "\\%c" : "%c", *at);
}

char *tr_describe_setting(const tr_world *world, tr_node node, const tr_property *property, const char *value)
{
    char *path = tr_describe_path(world, node);
    tr_buffer command = {0};
    tr_buffer_print(&command, "SetObject ");
    append_escaped(&command, path);
    tr_buffer_print(&command, " %s ", property->name);
    if (!*value || (strchr(value, ' ') && !strpbrk(value, "\\{}\n")))
        tr_buffer_print(&command, "{%s}", value);
    else
        append_escaped(&command, value);
    free(path);
    return command.items;
}

char *tr_describe_placing(const tr_world *world, tr_node node, tr_vec3 position)
{
    char *point = describe_vector(position);
    char *command = tr_describe_setting(world, node, tr_property_by_id(TR_PROP_AT), point);
    free(point);
    return command;
}

char *tr_describe_property(const tr_world *world, tr_node node, const tr_property *property)
{
    if (!property->name || !(property->kinds & tr_node_kind(world, node)))
        return NULL;
    tr_value value = tr_node_get(world, node, property);
    return value.unset ? NULL : tr_describe_value(world, &property->type, &value);
}

bool tr_is_notable(tr_property_id id, const char *value)
{
    const tr_property *property = tr_property_by_id(id);
    const char *usual = property->default_text ? property->default_text : "";
    bool is_pose = id == TR_PROP_AT || id == TR_PROP_YAW || id == TR_PROP_SCALE;
    bool is_blank = !*value || (!*usual && strcmp(value, "0") == 0);
    return is_pose || !(id == TR_PROP_NAME || id == TR_PROP_PARENT || is_blank || strcmp(value, usual) == 0);
}
