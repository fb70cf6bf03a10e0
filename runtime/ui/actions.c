/* The keys that work the window itself. */
#include "ui/console_state.h"

#include <string.h>

static bool is(const char *key, const char *name)
{
    return strcmp(key, name) == 0;
}

static bool answer_link(tr_console *c, const char *key)
{
    tr_error err;
    if (!is(key, "y") && !is(key, "n") && !is(key, "escape"))
        return false;
    if (is(key, "y") && !tr_open_in_browser(c->link, &err))
        tr_console_report(c, err.message, true);
    free(c->link);
    c->link = NULL;
    return true;
}

static bool choose_by_key(tr_console *c, const char *key)
{
    int first = c->build_tool.first_item, count = c->build_tool.end_item - first;
    if (is(key, "tab"))
        tr_build_tool_choose(
            &c->build_tool,
            first + (c->build_tool.item - first + (tr_keypad_holds(&c->keypad, "shift") ? count - 1 : 1)) % count);
    else if (key[0] >= '0' && key[0] <= '9')
        tr_build_tool_choose(&c->build_tool, first + (key[0] - '0' + 9) % 10 % count);
    else
        return false;
    return true;
}

static bool build_by_key(tr_console *c, const char *key)
{
    tr_build_tool *tool = &c->build_tool;
    tr_detail detail = is(key, "t")                                  ? TR_DETAIL_TEXT
                       : !is(key, "l")                               ? TR_NO_DETAIL
                       : tr_build_tool_takes(tool, TR_DETAIL_SOURCE) ? TR_DETAIL_SOURCE
                                                                     : TR_DETAIL_DESTINATION;
    tr_error impossible;
    if (detail && tr_build_tool_takes(tool, detail)) {
        tr_console_ask_detail(c, detail);
    } else if (is(key, "p")) {
        tr_console_place(c);
    } else if (is(key, "u") || is(key, "y")) {
        tr_console_step_through_history(c, is(key, "u") ? "undo" : "redo");
    } else if (tool->selected && (is(key, "delete") || is(key, "backspace"))) {
        tr_send_request(c->visitor, "delete", tool->selected, NULL, NULL, &impossible);
        c->placed.unseen_until = 0;
        tr_build_tool_let_go(tool);
    } else if (is(key, "escape") && tool->selected) {
        tr_build_tool_let_go(tool);
    } else if (is(key, "escape") && tool->is_picking) {
        tool->is_picking = false;
    } else if (is(key, "escape")) {
        tr_console_set_building(c, false);
    } else {
        return choose_by_key(c, key) || tr_build_tool_adjust(tool, key);
    }
    return true;
}

/* The script hears these too. */
static void walk_by_key(tr_console *c, const char *key)
{
    const tr_visit *visit = tr_console_visit(c);
    if (is(key, "v"))
        c->viewpoint->first_person = !c->viewpoint->first_person;
    if (is(key, "b") && (visit->may_build || visit->may_dig))
        tr_console_set_building(c, !c->build_tool.is_active);
    if (is(key, "f") && visit->walk.may_fly) {
        c->keypad.flying = !c->keypad.flying;
        tr_console_report(c, c->keypad.flying ? "Flying: Space rises, C sinks, F lands" : "Walking", false);
    }
}

static bool chat_by_key(tr_console *c, const char *key)
{
    if (is(key, "f1") || (is(key, "escape") && c->shows_help)) {
        c->shows_help = !c->shows_help;
        c->hint_until = 0;
    } else if (is(key, "f2") || (!tr_console_leaves_enter(c) && (is(key, "enter") || is(key, "slash")))) {
        tr_console_begin_typing(c, TR_TYPING_CHAT);
        if (is(key, "slash"))
            tr_line_set(&c->chat, "/");
    } else {
        return false;
    }
    return true;
}

bool tr_console_shortcut(tr_console *c, const char *key)
{
    const tr_visit *visit = tr_console_visit(c);
    if (c->link && answer_link(c, key))
        return true;
    /* While they type, only a click on a hint comes here. */
    if (c->typing && (is(key, "enter") || is(key, "escape")))
        tr_console_type(
            c, &(tr_input){TR_INPUT_EDIT, .edit = is(key, "enter") ? TR_TEXT_EDIT_SUBMIT : TR_TEXT_EDIT_CANCEL});
    else if (c->typing)
        return true;
    else if (c->question.is_open && is(key, "enter"))
        tr_console_begin_typing(c, TR_TYPING_ANSWER);
    else if (c->question.is_open && is(key, "escape"))
        tr_console_pass_question(c);
    else if (!(tr_console_is_social(c) && chat_by_key(c, key)) && !(c->build_tool.is_active && build_by_key(c, key))) {
        if (visit->walks)
            walk_by_key(c, key);
        c->wants_to_close |= is(key, "escape") && (visit->presence == TR_TURNED_AWAY ||
                                                   (!tr_console_is_social(c) && !visit->script_reads_keys));
        return false;
    }
    return true;
}
