/* Typing in a field. Each edit is sent at once, and the draft takes the field's value only when none is on its way, so
 * the host's echo never undoes a letter. */
#include "net/visitor/control_changes.h"
#include "scene/components/control.h"
#include "ui/console_state.h"

#include <string.h>

_Static_assert((int)TR_LONGEST_TYPED_LINE == (int)TR_MAX_FIELD_BYTES, "the line editor holds what a field does");

void tr_text_field_begin(tr_console *c)
{
    tr_controls *controls = &c->controls;
    tr_line_set(&controls->draft, tr_controls_value(c, controls->focus.control.node));
    controls->is_draft_theirs = false;
    tr_console_begin_typing(c, TR_TYPING_FIELD);
}

void tr_text_field_follow(tr_console *c)
{
    tr_controls *controls = &c->controls;
    tr_line_editor *draft = &controls->draft;
    tr_node field = controls->focus.control.node;
    if (controls->focus.control.kind != TR_FIELD_CONTROL || !field)
        return;
    if (c->typing != TR_TYPING_FIELD) {
        tr_focus_clear(c);
        return;
    }
    const char *value = tr_node_control(tr_visitor_world(c->visitor), field)->value.bytes;
    if (tr_visitor_pending_value(c->visitor, field) || strcmp(value, draft->text) == 0)
        return;
    size_t caret = draft->text[draft->caret] ? draft->caret : SIZE_MAX;
    tr_line_set(draft, value);
    tr_line_place_caret(draft, caret);
    controls->is_draft_theirs = false;
}

/* A field that is awaited may be typed in, and gets the text when it is back. */
static bool is_editable(const tr_console *c)
{
    tr_node field = c->controls.focus.control.node;
    return c->typing == TR_TYPING_FIELD &&
           (!field || (tr_node_exists(tr_visitor_world(c->visitor), field) && tr_visitor_may_work(c->visitor, field)));
}

static void send_draft(tr_console *c)
{
    c->controls.is_draft_theirs = true;
    tr_controls_set(c, c->controls.focus.control.node, c->controls.draft.text);
}

static void insert(tr_console *c, const char *text)
{
    if (!tr_line_insert(&c->controls.draft, text))
        tr_console_report(c, "The field is full, so the rest was left out.", true);
    send_draft(c);
}

void tr_text_field_replace(tr_console *c, const char *text)
{
    if (!is_editable(c))
        return;
    tr_line_set(&c->controls.draft, "");
    insert(c, text);
}

static void edit(tr_console *c, tr_text_edit edit, bool shifted)
{
    tr_line_editor *draft = &c->controls.draft;
    size_t size = strlen(draft->text);
    if (edit == TR_TEXT_EDIT_SELECT_ALL) {
        tr_line_place_caret(draft, 0);
        tr_line_select_to(draft, size);
    } else if (edit != TR_TEXT_EDIT_OLDER && edit != TR_TEXT_EDIT_NEWER) {
        (shifted ? tr_line_edit_selecting : tr_line_edit)(draft, edit);
    }
    if (strlen(draft->text) != size)
        send_draft(c);
}

void tr_text_field_type(tr_console *c, const tr_input *input)
{
    if (input->type == TR_INPUT_TEXT) {
        if (is_editable(c))
            insert(c, input->text);
    } else if (input->edit == TR_TEXT_EDIT_COMPLETE) {
        tr_focus_move(c, input->shifted ? -1 : 1);
    } else if (input->edit == TR_TEXT_EDIT_CANCEL ||
               (input->edit == TR_TEXT_EDIT_SUBMIT && !c->controls.focus.is_shown)) {
        tr_focus_clear(c);
    } else if (is_editable(c)) {
        edit(c, input->edit, input->shifted);
    }
}
