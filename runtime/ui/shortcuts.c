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

static bool ask_what_is_lacking(tr_console *c)
{
    tr_detail lacking = tr_workbench_lacks(&c->bench);
    if (lacking)
        tr_console_ask_detail(c, lacking);
    return lacking;
}

/* A click asks at once for what the item needs. Keys do not, since they pass through items on the way to others. */
void tr_console_choose(tr_console *c, int item)
{
    if (c->typing == TR_TYPING_DETAIL)
        c->typing = TR_NOT_TYPING;
    tr_workbench_choose(&c->bench, item);
    ask_what_is_lacking(c);
}

static void place(tr_console *c)
{
    tr_error err;
    tr_workbench_update(&c->bench, c->visitor, c->viewpoint->yaw);
    if (!ask_what_is_lacking(c) && !tr_workbench_place(&c->bench, c->visitor, &err))
        tr_console_report(c, err.message, true);
}

void tr_console_click_to_build(tr_console *c, int button, tr_node build)
{
    if (button == TR_LEFT_BUTTON)
        place(c);
    else if (!build && c->bench.selected)
        tr_workbench_choose(&c->bench, c->bench.item);
    else if (build && tr_may_change_build(c->visitor, build))
        tr_workbench_select(&c->bench, tr_visitor_world(c->visitor), build);
    else if (build)
        tr_console_report(c, "That is someone else's, so only they can change it.", true);
}

static bool choose_by_key(tr_console *c, const char *key)
{
    int first = c->bench.first_item, count = c->bench.end_item - first;
    if (is(key, "tab"))
        tr_workbench_choose(&c->bench,
                            first + (c->bench.item - first + (tr_keypad_holds(&c->keypad, "shift") ? count - 1 : 1)) %
                                        count);
    else if (key[0] >= '0' && key[0] <= '9')
        tr_workbench_choose(&c->bench, first + (key[0] - '0' + 9) % 10 % count);
    else
        return false;
    return true;
}

static bool build_by_key(tr_console *c, const char *key)
{
    tr_workbench *bench = &c->bench;
    tr_detail detail = is(key, "t")                                  ? TR_DETAIL_TEXT
                       : !is(key, "l")                               ? TR_NO_DETAIL
                       : tr_workbench_takes(bench, TR_DETAIL_SOURCE) ? TR_DETAIL_SOURCE
                                                                     : TR_DETAIL_DESTINATION;
    tr_error impossible;
    if (detail && tr_workbench_takes(bench, detail)) {
        tr_console_ask_detail(c, detail);
    } else if (is(key, "p")) {
        place(c);
    } else if (is(key, "u")) {
        tr_console_undo(c);
    } else if (bench->selected && (is(key, "delete") || is(key, "backspace"))) {
        tr_send_request(c->visitor, "delete", bench->selected, NULL, NULL, &impossible);
        tr_workbench_choose(bench, bench->item);
    } else if (is(key, "escape") && bench->selected) {
        tr_workbench_choose(bench, bench->item);
    } else if (is(key, "escape")) {
        bench->is_active = false;
    } else {
        return choose_by_key(c, key) || tr_workbench_adjust(bench, key);
    }
    return true;
}

/* The script hears these too. */
static void walk_by_key(tr_console *c, const char *key)
{
    const tr_visit *visit = tr_console_visit(c);
    if (is(key, "v"))
        c->viewpoint->first_person = !c->viewpoint->first_person;
    if (is(key, "b") && (visit->may_build || visit->may_dig)) {
        c->bench.is_active = !c->bench.is_active;
        c->hint_until = 0;
    }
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
        tr_console_type(c, &(tr_input){TR_INPUT_EDIT, .edit = is(key, "enter") ? TR_EDIT_SUBMIT : TR_EDIT_CANCEL});
    else if (c->typing)
        return true;
    else if (visit->question && is(key, "enter"))
        tr_console_begin_typing(c, TR_TYPING_ANSWER);
    else if (visit->question && is(key, "escape"))
        tr_visitor_answer(c->visitor, "");
    else if (!(tr_console_is_social(c) && chat_by_key(c, key)) && !(c->bench.is_active && build_by_key(c, key))) {
        if (visit->walks)
            walk_by_key(c, key);
        c->wants_to_close |= is(key, "escape") && (visit->presence == TR_TURNED_AWAY ||
                                                   (!tr_console_is_social(c) && !visit->script_reads_keys));
        return false;
    }
    return true;
}
