/* Writes the tables of commands, properties, events, keys and colours as JSON, for an editor's completion and help. */
#include "base/json.h"
#include "asset/color_names.h"
#include "script/binding/signature.h"
#include "script/binding/timed.h"
#include "script/help/reference.h"

static const char *const VALUE_NAMES[] = {
    [TR_FLAG] = "flag",       [TR_NUMBER] = "number",      [TR_INTEGER] = "integer",       [TR_CHOICE] = "choice",
    [TR_VECTOR] = "vector",   [TR_SCALE] = "scale",        [TR_QUATERNION] = "quaternion", [TR_COLOR] = "color",
    [TR_TEXT] = "text",       [TR_WORDS] = "words",        [TR_NODE] = "object",           [TR_PAIR] = "pair",
    [TR_NUMBERS] = "numbers", [TR_LINE_POINTS] = "points", [TR_IMAGE] = "image",
};

static void put_and_free(tr_buffer *out, const char *key, char *text)
{
    tr_json_put_text(out, key, text);
    free(text);
}

static void put_type(tr_buffer *out, const tr_type *type)
{
    tr_json_put_text(out, "type", VALUE_NAMES[type->kind]);
    if (type->kind != TR_CHOICE)
        return;
    tr_json_open(out, "choices", '[');
    for (const char *const *choice = type->choices; *choice; choice++)
        tr_json_put_text(out, NULL, *choice);
    tr_json_close(out, ']');
}

static void put_parameters(tr_buffer *out, const tr_signature *signature, bool as_options)
{
    for (const tr_parameter *p = signature->parameters; p < signature->parameters + signature->count; p++) {
        if (p->is_option != as_options)
            continue;
        tr_json_open(out, NULL, '{');
        tr_json_put_text(out, "name", p->name);
        if (p->type.reading == TR_AS_VALUE)
            put_type(out, &p->type.type);
        else
            tr_json_put_text(out, "type", p->type.name);
        if (!as_options) {
            tr_json_put_number(out, "words", p->words);
            tr_json_put_flag(out, "optional", p->optional);
        }
        tr_json_close(out, '}');
    }
}

static void put_timed_options(tr_buffer *out)
{
    static const char *const types[TR_TIMED_OPTION_COUNT] = {[TR_OPTION_OVER] = "number",
                                                             [TR_OPTION_EASE] = "word",
                                                             [TR_OPTION_WAIT] = "flag",
                                                             [TR_OPTION_REPEAT] = "word",
                                                             [TR_OPTION_PINGPONG] = "flag"};
    for (tr_timed_option option = 0; option < TR_TIMED_OPTION_COUNT; option++) {
        tr_json_open(out, NULL, '{');
        tr_json_put_text(out, "name", tr_timed_option_name(option));
        tr_json_put_text(out, "type", types[option]);
        tr_json_close(out, '}');
    }
}

static void put_command(tr_buffer *out, const char *group, const tr_command *command)
{
    tr_signature signature = tr_signature_of(command);
    tr_json_open(out, NULL, '{');
    tr_json_put_text(out, "name", command->name);
    if (command->alias)
        tr_json_put_text(out, "alias", command->alias);
    tr_json_put_text(out, "group", group);
    put_and_free(out, "usage", tr_usage_of(command));
    tr_json_put_text(out, "help", command->help);
    tr_json_put_text(out, "example", command->example ? command->example : "");
    tr_json_put_flag(out, "takesProperties", command->flags & TR_PROPERTIES);
    tr_json_open(out, "parameters", '[');
    put_parameters(out, &signature, false);
    tr_json_close(out, ']');
    tr_json_open(out, "options", '[');
    put_parameters(out, &signature, true);
    if (command->flags & TR_TIMED)
        put_timed_options(out);
    tr_json_close(out, ']');
    tr_json_close(out, '}');
}

static void put_property(tr_buffer *out, const tr_property *property)
{
    tr_json_open(out, NULL, '{');
    tr_json_put_text(out, "name", property->name);
    put_and_free(out, "help", tr_reference_property_help(property));
    put_type(out, &property->type);
    tr_json_close(out, '}');
}

static void put_fields(tr_buffer *out, const char *key, const char *prefix, unsigned fields)
{
    tr_json_open(out, key, '[');
    for (tr_field field = 0; field < TR_FIELD_COUNT; field++)
        if (fields >> field & 1)
            put_and_free(out, NULL, tr_format("%s%s", prefix, tr_field_name(field)));
    tr_json_close(out, ']');
}

static void put_event(tr_buffer *out, const tr_event_info *event)
{
    tr_json_open(out, NULL, '{');
    tr_json_put_text(out, "name", event->name);
    put_and_free(out, "usage", tr_reference_event_usage(event));
    tr_json_put_text(out, "help", event->help);
    tr_json_put_text(out, "example", event->example ? event->example : "");
    put_fields(out, "filters", "-", event->filters);
    put_fields(out, "fields", "", event->fields);
    tr_json_close(out, '}');
}

void tr_reference_write_json(tr_buffer *out)
{
    tr_json_open(out, NULL, '{');
    tr_json_open(out, "commands", '[');
    for (const tr_command_group *group = tr_command_groups(); group->title; group++)
        for (const tr_command *command = group->commands; command->name; command++)
            put_command(out, group->title, command);
    tr_json_close(out, ']');
    tr_json_open(out, "properties", '[');
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++)
        put_property(out, tr_property_by_id(id));
    tr_json_close(out, ']');
    tr_json_open(out, "events", '[');
    for (tr_event_type type = 0; type < TR_EVENT_COUNT; type++)
        put_event(out, tr_event_info_for(type));
    tr_json_close(out, ']');
    tr_json_open(out, "keys", '[');
    for (tr_key key = 0; tr_key_name(key); key++)
        tr_json_put_text(out, NULL, tr_key_name(key));
    tr_json_close(out, ']');
    tr_json_open(out, "colors", '[');
    for (size_t i = 0; tr_color_name(i); i++)
        tr_json_put_text(out, NULL, tr_color_name(i));
    tr_json_close(out, ']');
    tr_json_close(out, '}');
}
