/* Gives controls their values, keeps hold of them through a reload, and tells the renderer what the visitor is doing.
 */
#include "net/visitor/control_changes.h"
#include "scene/components/control.h"
#include "scene/components/material.h"
#include "ui/console_state.h"

#include <string.h>

/* In seconds: how long a script that has started again may take to make its controls. */
static const double LONGEST_RETURN = 5;

static void forget_values_ahead(tr_controls *controls)
{
    TR_EACH (shown, controls->ahead)
        free((char *)shown->value);
    controls->ahead.count = 0;
}

void tr_controls_free(tr_controls *controls)
{
    forget_values_ahead(controls);
    tr_line_free(&controls->draft);
    void *owned[] = {controls->ahead.items,       controls->roles,
                     controls->press.control.key, controls->press.value,
                     controls->focus.control.key, controls->focus.objects.items};
    for (size_t i = 0; i < TR_COUNT(owned); i++)
        free(owned[i]);
}

static bool is_control_or_panel(const tr_world *world, tr_node node)
{
    return node && tr_node_exists(world, node) && tr_node_control(world, node);
}

const tr_screen_item *tr_controls_item(const tr_console *c, tr_node node)
{
    const tr_screen_state *screen = c->hud.panel.screen;
    return screen && is_control_or_panel(tr_visitor_world(c->visitor), node) ? tr_screen_find(&screen->layout, node)
                                                                             : NULL;
}

const char *tr_controls_value(const tr_console *c, tr_node control)
{
    const tr_controls *controls = &c->controls;
    if (control == controls->focus.control.node && c->typing == TR_TYPING_FIELD)
        return controls->draft.text;
    const char *pending = tr_visitor_pending_value(c->visitor, control);
    return pending ? pending : tr_node_control(tr_visitor_world(c->visitor), control)->value.bytes;
}

void tr_controls_set(tr_console *c, tr_node control, const char *value)
{
    c->active_at = c->now;
    if (is_control_or_panel(tr_visitor_world(c->visitor), control) && tr_visitor_may_work(c->visitor, control))
        tr_visitor_set_control(c->visitor, control, value);
}

static void activate_choice(tr_console *c, tr_node choice, int option)
{
    tr_controls *controls = &c->controls;
    tr_text choices = tr_node_control(tr_visitor_world(c->visitor), choice)->choices;
    const tr_screen_item *item = tr_controls_item(c, choice);
    char *chosen = option > 0 ? tr_choices_at(choices, (size_t)option - 1) : NULL;
    if (chosen)
        tr_controls_set(c, choice, chosen);
    free(chosen);
    bool opens = !option && item && item->is_list && controls->open_list != choice;
    controls->open_list = opens ? choice : TR_WORLD;
    controls->option = opens ? tr_choices_index(choices, tr_controls_value(c, choice)) + 1 : 0;
    controls->is_option_unseen = opens;
}

void tr_controls_activate(tr_console *c, tr_node control, int option)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    if (!is_control_or_panel(world, control) || !tr_visitor_may_work(c->visitor, control))
        return;
    tr_kind kind = tr_node_kind(world, control);
    if (kind == TR_BUTTON_CONTROL)
        tr_controls_set(c, control, "");
    else if (kind == TR_TOGGLE_CONTROL)
        tr_controls_set(c, control, tr_toggle_state(tr_controls_value(c, control)) == 1 ? "0" : "1");
    else if (kind == TR_CHOICE_CONTROL)
        activate_choice(c, control, option);
}

void tr_control_ref_set(tr_control_ref *ref, const tr_world *world, tr_node node)
{
    ref->node = node;
    ref->kind = node ? tr_node_kind(world, node) : 0;
    tr_replace_text(&ref->key, node ? tr_control_key(world, node) : NULL);
}

/* The old handles mean nothing, or other things, in the world that has come. */
static void start_afresh(tr_console *c)
{
    tr_controls *controls = &c->controls;
    tr_focus *focus = &controls->focus;
    controls->press.control.node = focus->control.node = controls->hovered = controls->open_list = TR_WORLD;
    focus->object = focus->pressed_on.node = TR_WORLD;
    focus->objects.count = 0;
    focus->is_carrying = false;
    controls->awaited_until = c->now + LONGEST_RETURN;
}

typedef enum { STAYS, IS_AWAITED, IS_BACK, IS_GONE } whereabouts;

static whereabouts follow(tr_console *c, tr_control_ref *ref)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    tr_user_id user = tr_console_visit(c)->user;
    if (!ref->key)
        return STAYS;
    if (ref->node) {
        if (!is_control_or_panel(world, ref->node) || !tr_node_shown(world, ref->node) ||
            !tr_node_is_for(world, ref->node, user))
            return IS_GONE;
        if (strcmp(ref->key, tr_control_key(world, ref->node)) != 0)
            tr_control_ref_set(ref, world, ref->node);
        return STAYS;
    }
    ref->node = tr_control_find(world, ref->kind, ref->key, user);
    return ref->node ? IS_BACK : c->now < c->controls.awaited_until ? IS_AWAITED : IS_GONE;
}

static void follow_press(tr_console *c)
{
    tr_control_press *press = &c->controls.press;
    whereabouts control = follow(c, &press->control);
    if (control == IS_BACK && press->value)
        tr_controls_set(c, press->control.node, press->value);
    if (control == IS_GONE)
        tr_control_ref_set(&press->control, NULL, TR_WORLD);
}

static void follow_focus(tr_console *c)
{
    tr_controls *controls = &c->controls;
    whereabouts control = follow(c, &controls->focus.control);
    if (control == IS_BACK && c->typing == TR_TYPING_FIELD && controls->is_draft_theirs)
        tr_controls_set(c, controls->focus.control.node, controls->draft.text);
    if (control == IS_GONE)
        tr_focus_clear(c);
    if (controls->open_list &&
        (controls->open_list != controls->focus.control.node || !tr_visitor_may_work(c->visitor, controls->open_list)))
        controls->open_list = TR_WORLD;
    tr_text_field_follow(c);
    tr_focus_follow(c);
    tr_focus_repeat_key(c);
}

static void list_values_ahead(tr_console *c)
{
    tr_controls *controls = &c->controls;
    forget_values_ahead(controls);
    tr_node edited = c->typing == TR_TYPING_FIELD ? controls->focus.control.node : TR_WORLD;
    if (!edited && !tr_visitor_is_settling(c->visitor))
        return;
    TR_EACH (node, *tr_world_controls(tr_visitor_world(c->visitor)))
        if (*node == edited || tr_visitor_pending_value(c->visitor, *node))
            TR_PUSH(controls->ahead, (tr_shown_value){*node, tr_copy_text(tr_controls_value(c, *node))});
}

static void show(tr_console *c, tr_screen_state *screen)
{
    tr_controls *controls = &c->controls;
    const tr_control_press *press = &controls->press;
    const tr_focus *focus = &controls->focus;
    const tr_person *self = tr_visitor_person(c->visitor, tr_console_visit(c)->user);
    const char *roles = self ? self->roles : "";
    if (!controls->roles || strcmp(controls->roles, roles) != 0)
        tr_replace_text(&controls->roles, roles);
    list_values_ahead(c);
    /* A list's rows have places only once it has been drawn open. */
    const tr_screen_item *list = tr_controls_item(c, controls->open_list);
    if (list && list->option_count && controls->is_option_unseen) {
        tr_screen_reveal(screen, controls->open_list, controls->option);
        controls->is_option_unseen = false;
    }

    tr_screen_viewer *viewer = &screen->viewer;
    bool is_pressed = press->button && !press->is_scrolling && (press->is_sliding || press->is_inside);
    bool is_pressed_by_key = focus->key && focus->control.kind == TR_BUTTON_CONTROL;
    viewer->is_present = true;
    viewer->roles = controls->roles;
    viewer->hovered = controls->hovered;
    viewer->pressed = is_pressed ? press->control.node : is_pressed_by_key ? focus->control.node : TR_WORLD;
    viewer->focused = focus->is_shown ? focus->control.node : TR_WORLD;
    viewer->option = is_pressed && !controls->open_list ? press->option : controls->option;
    viewer->open_list = controls->open_list;
    viewer->ahead = controls->ahead.items;
    viewer->ahead_count = controls->ahead.count;
    viewer->edited = c->typing == TR_TYPING_FIELD ? focus->control.node : TR_WORLD;
    viewer->caret = viewer->edited ? controls->draft.caret : 0;
    viewer->selection = viewer->edited ? (size_t)((ptrdiff_t)viewer->caret + controls->draft.selected) : 0;
    viewer->is_edited_natively = viewer->edited && controls->is_mirrored;
}

void tr_controls_update(tr_console *c)
{
    tr_controls *controls = &c->controls;
    uint64_t fresh_starts = tr_visitor_fresh_starts(c->visitor);
    if (fresh_starts != controls->fresh_starts)
        start_afresh(c);
    controls->fresh_starts = fresh_starts;
    if (tr_console_visit(c)->presence != TR_PRESENT)
        controls->awaited_until = c->now + LONGEST_RETURN;
    follow_press(c);
    follow_focus(c);
    if (c->hud.panel.screen)
        show(c, c->hud.panel.screen);
}

bool tr_controls_are_busy(const tr_console *c)
{
    return c->controls.focus.key || tr_visitor_is_settling(c->visitor);
}

void tr_controls_write_draft(const tr_console *c, tr_buffer *out)
{
    const tr_controls *controls = &c->controls;
    if (!controls->focus.control.key)
        return;
    tr_json_open(out, "control", '{');
    tr_json_put_id(out, "kind", controls->focus.control.kind);
    tr_json_put_text(out, "key", controls->focus.control.key);
    tr_json_put_flag(out, "shown", controls->focus.is_shown);
    if (c->typing == TR_TYPING_FIELD && controls->is_draft_theirs)
        tr_json_put_text(out, "text", controls->draft.text);
    tr_json_close(out, '}');
}

void tr_controls_read_draft(tr_console *c, const tr_json *drafts)
{
    tr_controls *controls = &c->controls;
    const tr_json *control = tr_json_member(drafts, "control", TR_JSON_OBJECT);
    const char *key = control ? tr_json_text(control, "key") : NULL;
    if (!key || c->typing)
        return;
    tr_focus_clear(c);
    controls->focus.control =
        (tr_control_ref){TR_WORLD, (tr_kind)(tr_json_id(control, "kind") & TR_ANY_CONTROL), tr_copy_text(key)};
    controls->focus.is_shown = tr_json_flag(control, "shown");
    controls->awaited_until = c->now + LONGEST_RETURN;
    if (controls->focus.control.kind != TR_FIELD_CONTROL)
        return;
    const char *text = tr_json_text(control, "text");
    tr_line_set(&controls->draft, text ? text : "");
    controls->is_draft_theirs = text != NULL;
    tr_console_begin_typing(c, TR_TYPING_FIELD);
}
