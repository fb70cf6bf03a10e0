/* The component of controls and panels: their order, who may work them, and what may be set on them. */
#include "scene/components/control.h"

#include "base/text.h"
#include "scene/component.h"
#include "scene/components/label.h"

#include <string.h>

static void notify(const tr_world *world, tr_node node, tr_control_change change)
{
    if (world->control_observer.call && (tr_node_kind(world, node) & TR_ANY_CONTROL))
        world->control_observer.call(world->control_observer.context, node, change);
}

static void note_clone(tr_world *world, tr_node copy, void *row)
{
    notify(world, copy, TR_CONTROL_CLONED);
}

static void note_deletion(tr_world *world, tr_node node, void *row)
{
    notify(world, node, TR_CONTROL_DELETED);
}

const tr_component TR_CONTROL_DESCRIPTOR = {sizeof(tr_control_settings), .flags = TR_LISTED, .copy = note_clone,
                                            .release = note_deletion};

void tr_world_observe_controls(tr_world *world, tr_control_observer *observer, void *context)
{
    world->control_observer.call = observer;
    world->control_observer.context = context;
}

const tr_control_settings *tr_node_control(const tr_world *world, tr_node node)
{
    return tr_component_find(world, node, TR_CONTROL_COMPONENT);
}

const tr_nodes *tr_world_controls(const tr_world *world)
{
    return tr_component_members(world, TR_CONTROL_COMPONENT);
}

bool tr_node_is_in_panel(const tr_world *world, tr_node node)
{
    return tr_node_kind(world, tr_node_parent(world, node)) == TR_PANEL;
}

bool tr_sign_has_size(const tr_world *world, tr_node sign)
{
    while (tr_node_sign(world, sign)->size > 0 && tr_node_is_in_panel(world, sign))
        sign = tr_node_parent(world, sign);
    return tr_node_sign(world, sign)->size > 0;
}

typedef struct {
    uint64_t serial;
    tr_node node;
} made_sign;

static int by_serial(const void *first, const void *second)
{
    const made_sign *a = first, *b = second;
    return a->serial != b->serial ? (a->serial > b->serial) - (a->serial < b->serial)
                                  : (a->node > b->node) - (a->node < b->node);
}

/* Sorts those from `start` on. A replica's siblings are in any order, but it is told each sign's serial. */
static void sort_as_made(const tr_world *world, tr_nodes *signs, size_t start)
{
    size_t count = signs->count - start;
    if (count < 2)
        return;
    made_sign *made = tr_alloc(count, sizeof *made);
    for (size_t i = 0; i < count; i++)
        made[i] = (made_sign){tr_node_sign(world, signs->items[start + i])->serial, signs->items[start + i]};
    qsort(made, count, sizeof *made, by_serial);
    for (size_t i = 0; i < count; i++)
        signs->items[start + i] = made[i].node;
    free(made);
}

/* Appends the controls and panels that are in no panel, either those with an -anchor or those without. */
static void list_outermost(const tr_world *world, bool anchored, tr_nodes *found)
{
    size_t start = found->count;
    TR_EACH (node, *tr_world_controls(world))
        if (!tr_node_is_in_panel(world, *node) && (tr_node_sign(world, *node)->anchor != TR_IN_WORLD) == anchored)
            TR_PUSH(*found, *node);
    sort_as_made(world, found, start);
}

void tr_panel_parts(const tr_world *world, tr_node panel, tr_nodes *parts)
{
    if (!panel) {
        list_outermost(world, false, parts);
        return;
    }
    size_t start = parts->count;
    TR_EACH_CHILD (part, world, panel)
        if (tr_node_sign(world, part))
            TR_PUSH(*parts, part);
    sort_as_made(world, parts, start);
}

static bool is_seen_by(const tr_world *world, tr_node node, tr_user_id user)
{
    return tr_node_shown(world, node) && tr_node_is_for(world, node, user) &&
           tr_node_material(world, node)->values.opacity > 0 && tr_sign_has_size(world, node);
}

void tr_controls_in_order(const tr_world *world, tr_user_id user, tr_nodes *controls)
{
    tr_nodes parts = {0}, stack = {0};
    list_outermost(world, false, &parts);
    list_outermost(world, true, &parts);
    while (parts.count || stack.count) {
        while (parts.count)
            TR_PUSH(stack, parts.items[--parts.count]);
        tr_node node = stack.items[--stack.count];
        if (tr_node_kind(world, node) == TR_PANEL)
            tr_panel_parts(world, node, &parts);
        else if (tr_node_control(world, node) && is_seen_by(world, node, user))
            TR_PUSH(*controls, node);
    }
    free(parts.items);
    free(stack.items);
}

bool tr_control_is_enabled(const tr_world *world, tr_node control)
{
    for (tr_node node = control; node; node = tr_node_parent(world, node))
        if (tr_node_control(world, node) && !tr_node_control(world, node)->enabled)
            return false;
    return true;
}

bool tr_control_allows(const tr_world *world, tr_node control, tr_user_id user, const char *roles)
{
    if (!(tr_node_kind(world, control) & TR_ANY_CONTROL) || !is_seen_by(world, control, user))
        return false;
    for (tr_node node = control; node; node = tr_node_parent(world, node)) {
        const tr_control_settings *row = tr_node_control(world, node);
        if (row && (!row->enabled || (row->role.size && !tr_roles_include(roles, row->role.bytes))))
            return false;
    }
    return true;
}

const char *tr_control_key(const tr_world *world, tr_node control)
{
    return tr_node_kind(world, control) & TR_TIED_CONTROL ? tr_node_control(world, control)->variable.bytes
                                                          : tr_node_label(world, control).bytes;
}

tr_node tr_control_find(const tr_world *world, tr_kind kind, const char *key, tr_user_id user)
{
    tr_node first = TR_WORLD;
    TR_EACH (node, *tr_world_controls(world))
        if (tr_node_kind(world, *node) == kind && strcmp(tr_control_key(world, *node), key) == 0 &&
            is_seen_by(world, *node, user) &&
            (!first || tr_node_sign(world, *node)->serial < tr_node_sign(world, first)->serial))
            first = *node;
    return first;
}

static void set_field(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_component_set_field(world, node, property, value);
    tr_journal_note(world, node, TR_CHANGED(tr_property_id_of(property)));
}

void tr_control_show_value(tr_world *world, tr_node control, tr_text value)
{
    tr_text shown = tr_node_control(world, control)->value;
    if (shown.size != value.size || memcmp(shown.bytes, value.bytes, value.size) != 0)
        set_field(world, control, tr_property_by_id(TR_PROP_VALUE), &(tr_value){.text = value});
}

void tr_control_set_action(tr_world *world, tr_node button, uint64_t action)
{
    ((tr_control_settings *)tr_component_row(world, button, TR_CONTROL_COMPONENT))->action = action;
}

void tr_control_set_observed(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_property_id id = tr_property_id_of(property);
    tr_text variable = tr_node_control(world, node)->variable;
    bool renames = id == TR_PROP_VARIABLE && variable.size && world->control_observer.call &&
                   strcmp(variable.bytes, tr_node_label(world, node).bytes) == 0;
    set_field(world, node, property, value);
    /* Its caption is its variable's name, until set. A replica, which has no observer, is told of the caption. */
    if (renames)
        tr_node_set_label(world, node, tr_node_control(world, node)->variable);
    notify(world, node,
           id == TR_PROP_VARIABLE ? TR_CONTROL_RETIED
           : id == TR_PROP_VALUE  ? TR_CONTROL_ASSIGNED
                                  : TR_CONTROL_NARROWED);
}

bool tr_control_check_size(const tr_setting *setting, tr_error *err)
{
    tr_property_id id = tr_property_id_of(setting->property);
    if (id == TR_PROP_CHOICES)
        return tr_choices_check(setting->value.text, err);
    if (id != TR_PROP_VALUE && id != TR_PROP_VARIABLE && id != TR_PROP_UNIT && id != TR_PROP_ROLE)
        return true;
    tr_text text = setting->value.text;
    size_t most = id == TR_PROP_VALUE ? TR_MAX_FIELD_BYTES : TR_MAX_CONTROL_WORD_BYTES;
    if (text.size > most)
        return tr_fail(err, TR_LIMIT, "%s holds at most %zu bytes, not %zu", setting->property->name, most, text.size);
    if (strlen(text.bytes) != text.size)
        return tr_fail(err, TR_VALUE, "%s cannot hold a NUL character", setting->property->name);
    return id != TR_PROP_ROLE || !strpbrk(text.bytes, " \t\n,ABCDEFGHIJKLMNOPQRSTUVWXYZ") ||
           tr_fail(err, TR_VALUE, "-role must be one role in lower case, such as admin, not \"%.60s\"", text.bytes);
}

bool tr_control_check_settings(const tr_world *world, tr_node node, const tr_setting *settings, size_t count,
                               tr_error *err)
{
    if (!(tr_node_kind(world, node) & TR_TIED_CONTROL))
        return true;
    tr_control_settings wanted = *tr_node_control(world, node);
    const char *value = NULL;
    bool sets_range = false;
    for (const tr_setting *setting = settings; setting && setting < settings + count; setting++) {
        tr_property_id id = tr_property_id_of(setting->property);
        sets_range |= id == TR_PROP_MIN || id == TR_PROP_MAX;
        if (id == TR_PROP_MIN || id == TR_PROP_MAX)
            *(id == TR_PROP_MIN ? &wanted.min : &wanted.max) = setting->value.number;
        else if (id == TR_PROP_CHOICES)
            wanted.choices = setting->value.text;
        else if (id == TR_PROP_VALUE)
            value = setting->value.text.bytes;
        else if (id == TR_PROP_VARIABLE && !setting->value.text.size)
            return tr_fail(err, TR_NAME, "a control needs the name of a variable");
        else if (id == TR_PROP_VARIABLE && tr_parse_decimal(setting->value.text.bytes, &(double){0}))
            return tr_fail(err, TR_NAME, "a control needs the name of a variable, without $, not the number %s",
                           setting->value.text.bytes);
    }
    if (sets_range && wanted.min > wanted.max)
        return tr_fail(err, TR_VALUE, "min (%.15g) must not be above max (%.15g)", wanted.min, wanted.max);
    return !value || tr_control_can_hold(tr_node_kind(world, node), &wanted, value, "-value", err);
}
