/* Writes the reference's entries and lists. */
#include "script/help/reference.h"

#include "script/binding/signature.h"

#include <string.h>
#include <strings.h>

static void write_command(tr_page *page, const tr_command *command)
{
    tr_buffer text = {0};
    tr_buffer_print(&text, "%s", command->help);
    tr_signature signature = tr_signature_of(command);
    for (const tr_parameter *p = signature.parameters; p < signature.parameters + signature.count; p++)
        if (p->type.type.kind == TR_CHOICE) {
            char *choices = tr_type_describe(&p->type.type);
            tr_buffer_print(&text, " `%s` is %s.", p->name, choices);
            free(choices);
        }
    if (command->alias)
        tr_buffer_print(&text, " Also called `%s`.", command->alias);
    char *usage = tr_usage_of(command);
    tr_page_entry(page, usage, text.items, command->example);
    free(usage);
    free(text.items);
}

char *tr_reference_property_help(const tr_property *property)
{
    tr_buffer text = {0};
    char *type = tr_type_describe(&property->type);
    for (unsigned left = property->kinds == TR_ANY_KIND ? 0 : property->kinds; left; left &= left - 1)
        tr_buffer_print(&text, "%s %s%s", left == property->kinds ? "For a" : " or", tr_kind_noun(left & -left),
                        left & (left - 1) ? "" : ". ");
    tr_buffer_print(&text, "%s Takes %s", property->help, type);
    if (property->access->inherited)
        tr_buffer_print(&text, "; or `inherit`");
    if (property->default_text && *property->default_text)
        tr_buffer_print(&text, ". Default `%s`", property->default_text);
    tr_buffer_print(&text, ".");
    free(type);
    return text.items;
}

static void write_property(tr_page *page, const tr_property *property)
{
    char *help = tr_reference_property_help(property);
    tr_page_item(page, property->name, help);
    free(help);
}

char *tr_reference_event_usage(const tr_event_info *event)
{
    tr_buffer usage = {0};
    tr_buffer_print(&usage, "on %s", event->name);
    for (tr_field field = 0; field < TR_FIELD_COUNT; field++)
        if (event->filters >> field & 1)
            tr_buffer_print(&usage, " ?-%s %s?", tr_field_name(field), tr_field_name(field));
    for (tr_field field = 0; field < TR_FIELD_COUNT; field++)
        if (event->fields >> field & 1)
            tr_buffer_print(&usage, "%s%s", event->fields & ((1U << field) - 1) ? " " : " ?{", tr_field_name(field));
    tr_buffer_print(&usage, "%s body", event->fields ? "}?" : "");
    return usage.items;
}

static void write_event(tr_page *page, const tr_event_info *event)
{
    char *usage = tr_reference_event_usage(event);
    tr_page_entry(page, usage, event->help, event->example);
    free(usage);
}

static void write_command_names(tr_page *page)
{
    for (const tr_command_group *group = tr_command_groups(); group->title; group++) {
        tr_buffer names = {0};
        for (const tr_command *command = group->commands; command->name; command++)
            tr_buffer_print(&names, "%s%s", names.count ? " " : "", command->name);
        tr_page_entry(page, group->title, names.items, NULL);
        free(names.items);
    }
}

static void write_properties(tr_page *page)
{
    tr_page_text(
        page,
        "For `SetObject`, `GetObject` and every command that makes an object. Those that take `inherit` come from "
        "the parent until they are set; lights inherit none of them.");
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++)
        write_property(page, tr_property_by_id(id));
    tr_page_gap(page);
}

static void write_events(tr_page *page)
{
    for (tr_event_type type = 0; type < TR_EVENT_COUNT; type++)
        write_event(page, tr_event_info_for(type));
}

static void write_keys(tr_page *page)
{
    tr_buffer names = {0};
    tr_buffer_print(&names, "Keys go by position, under their US names:");
    for (tr_key key = 0; tr_key_name(key); key++) {
        if (key == tr_key_of_pad_button(0))
            tr_buffer_print(&names, ". A gamepad's buttons go by position too, under their Xbox names:");
        tr_buffer_print(&names, page->markdown ? " `%s`" : " %s", tr_key_name(key));
    }
    tr_page_text(page, names.items);
    free(names.items);
}

static const struct {
    const char *name;
    void (*write)(tr_page *page);
} LISTS[] = {{"Commands", write_command_names},
             {"Properties", write_properties},
             {"Events", write_events},
             {"Keys", write_keys}};

void tr_reference_write_all(tr_page *page)
{
    for (const tr_command_group *group = tr_command_groups(); group->title; group++) {
        tr_page_heading(page, 2, group->title);
        for (const tr_command *command = group->commands; command->name; command++)
            write_command(page, command);
    }
    for (size_t i = 1; i < TR_COUNT(LISTS); i++) {
        tr_page_heading(page, 2, LISTS[i].name);
        LISTS[i].write(page);
    }
}

bool tr_reference_write(tr_page *page, const char *name)
{
    size_t before = page->text.count;
    for (size_t i = 0; i < TR_COUNT(LISTS); i++)
        if (strcasecmp(name, LISTS[i].name) == 0)
            LISTS[i].write(page);
    for (const tr_command_group *group = tr_command_groups(); group->title; group++)
        for (const tr_command *command = group->commands; command->name; command++)
            if (strcasecmp(name, command->name) == 0 || (command->alias && strcasecmp(name, command->alias) == 0))
                write_command(page, command);
    for (tr_event_type type = 0; type < TR_EVENT_COUNT; type++)
        if (strcasecmp(name, tr_event_info_for(type)->name) == 0)
            write_event(page, tr_event_info_for(type));
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++)
        if (strcasecmp(name + (*name == '-'), tr_property_by_id(id)->name + 1) == 0)
            write_property(page, tr_property_by_id(id));
    return page->text.count > before;
}

const char *tr_reference_nearest(const char *name)
{
    tr_suggestion suggestion = {.word = name};
    for (const tr_command_group *group = tr_command_groups(); group->title; group++)
        for (const tr_command *command = group->commands; command->name; command++)
            tr_suggestion_offer(&suggestion, command->name);
    for (tr_event_type type = 0; type < TR_EVENT_COUNT; type++)
        tr_suggestion_offer(&suggestion, tr_event_info_for(type)->name);
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++)
        tr_suggestion_offer(&suggestion, tr_property_by_id(id)->name);
    return suggestion.best;
}
