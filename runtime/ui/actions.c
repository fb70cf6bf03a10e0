/* The table of a visitor's actions: what each does, when it applies, and finding one by key or by id. */
#include "ui/actions.h"

#include "ui/console_state.h"
#include "ui/game/key_help.h"

#include <string.h>

static bool answer_link(tr_console *c, int opens)
{
    tr_error err;
    if (opens && !tr_open_in_browser(c->link, &err))
        tr_console_report(c, err.message, true);
    tr_replace_text(&c->link, NULL);
    return true;
}

static bool end_line(tr_console *c, int edit)
{
    tr_console_type(c, &(tr_input){TR_INPUT_EDIT, .edit = (tr_text_edit)edit});
    return true;
}

static bool answer(tr_console *c, int unused)
{
    if (c->typing)
        return end_line(c, TR_TEXT_EDIT_SUBMIT);
    tr_console_begin_typing(c, TR_TYPING_ANSWER);
    return true;
}

static bool pass_question(tr_console *c, int unused)
{
    tr_console_pass_question(c);
    return true;
}

static bool open_chat(tr_console *c, int begins_command)
{
    tr_console_begin_typing(c, TR_TYPING_CHAT);
    if (begins_command)
        tr_line_set(&c->chat, "/");
    return true;
}

static bool toggle_help(tr_console *c, int unused)
{
    c->shows_help = !c->shows_help;
    c->hint_until = 0;
    return true;
}

static bool leave(tr_console *c, int unused)
{
    c->wants_to_close = true;
    return true;
}

static bool toggle_first_person(tr_console *c, int unused)
{
    c->viewpoint->first_person = !c->viewpoint->first_person;
    return true;
}

static bool toggle_flying(tr_console *c, int unused)
{
    c->keypad.flying = !c->keypad.flying;
    return true;
}

static bool toggle_flying_and_name_keys(tr_console *c, int unused)
{
    toggle_flying(c, 0);
    tr_console_report(c, c->keypad.flying ? "Flying: Space rises, C sinks, F lands" : "Walking", false);
    return true;
}

static bool toggle_building(tr_console *c, int unused)
{
    return tr_console_set_building(c, !c->build_tool.is_active);
}

static bool place(tr_console *c, int unused)
{
    return tr_console_place(c);
}

static bool place_once(tr_console *c, int unused)
{
    return tr_console_click_to_place(c);
}

/* Counts from the first item that they may use, and wraps round. */
static bool choose_item(tr_console *c, int position)
{
    tr_build_tool *tool = &c->build_tool;
    int count = tool->end_item - tool->first_item;
    tr_build_tool_choose(tool, tool->first_item + (position + count) % count);
    return true;
}

static bool choose_next_item(tr_console *c, int unused)
{
    int step = tr_keypad_holds(&c->keypad, "shift") ? -1 : 1;
    return choose_item(c, c->build_tool.item - c->build_tool.first_item + step);
}

static bool ask_detail(tr_console *c, int detail)
{
    tr_console_ask_detail(c, (tr_detail)detail);
    return true;
}

static bool pick_up(tr_console *c, int unused)
{
    tr_build_tool_pick_up(&c->build_tool);
    return true;
}

static bool next_color(tr_console *c, int unused)
{
    tr_build_tool_next_color(&c->build_tool);
    return true;
}

static bool turn(tr_console *c, int direction)
{
    tr_build_tool_turn(&c->build_tool, direction);
    return true;
}

static bool resize(tr_console *c, int direction)
{
    tr_build_tool_resize(&c->build_tool, direction);
    return true;
}

static bool lift(tr_console *c, int direction)
{
    tr_build_tool_lift(&c->build_tool, direction);
    return true;
}

static bool push(tr_console *c, int direction)
{
    tr_build_tool_push(&c->build_tool, direction);
    return true;
}

static bool toggle_grid(tr_console *c, int unused)
{
    c->build_tool.snaps = !c->build_tool.snaps;
    return true;
}

static bool toggle_picking(tr_console *c, int unused)
{
    c->build_tool.is_picking = !c->build_tool.is_picking && !c->build_tool.selected;
    return true;
}

static bool step_through_history(tr_console *c, int direction)
{
    tr_console_step_through_history(c, direction < 0 ? "undo" : "redo");
    return true;
}

static bool deselect(tr_console *c, int unused)
{
    tr_build_tool_let_go(&c->build_tool);
    return true;
}

static bool delete_selected(tr_console *c, int unused)
{
    tr_error impossible;
    tr_send_request(c->visitor, "delete", c->build_tool.selected, NULL, NULL, &impossible);
    c->placed.unseen_until = 0;
    return deselect(c, 0);
}

static char *describe_brush(const tr_console *c)
{
    return tr_copy_text(tr_palette_entry(c->build_tool.item)->name);
}

static char *describe_brush_width(const tr_console *c)
{
    return tr_format("%g m across", 2 * c->build_tool.dig.radius);
}

static char *describe_brush_height(const tr_console *c)
{
    return tr_format("by %g m", c->build_tool.dig.height);
}

static char *describe_grid(const tr_console *c)
{
    return tr_copy_text(c->build_tool.snaps ? "grid is on" : "grid is off");
}

/* clang-format off */
#define ITEM(digit, position) {"item_" digit, {digit}, .when = TR_IF_BUILDING, choose_item, position}
#define EXPLAIN(list, cap, label, when) {NULL, {0}, cap, label, list, when}

/* id, keys, cap, label, list, when, run, argument. Each list is shown in this order, and a key goes to the first row
 * that can run, so what lies on top on the screen comes first here. */
const tr_action TR_ACTIONS[] = {
    /* A link, a line being typed, and a question. */
    {"open_link", {"y"}, "Y", "open it", TR_LIST_LINK, TR_IF_LINK, answer_link, true, .works_while_typing = true},
    {"refuse_link", {"n", "escape"}, "N", "stay here", TR_LIST_LINK, TR_IF_LINK, answer_link, false,
     .works_while_typing = true},
    {"submit", {"enter"}, "Enter", "done", TR_LIST_REPLY, TR_IF_TYPING, end_line, TR_TEXT_EDIT_SUBMIT,
     .shown_when = TR_IF_TYPING_DETAIL, .works_while_typing = true},
    {"cancel", {"escape"}, "Esc", "cancel", TR_LIST_REPLY, TR_IF_TYPING, end_line, TR_TEXT_EDIT_CANCEL,
     .shown_when = TR_IF_TYPING_DETAIL, .works_while_typing = true},
    {"answer", {"enter"}, "Enter", "answer", TR_LIST_REPLY, TR_IF_QUESTION, answer,
     .hidden_when = TR_IF_TYPING_DETAIL, .works_while_typing = true},
    {"pass", {"escape"}, "Esc", "pass", TR_LIST_REPLY, TR_IF_QUESTION, pass_question,
     .hidden_when = TR_IF_TYPING_DETAIL | TR_IF_WITHDRAWN, .works_while_typing = true},
    {"pass", {0}, "Esc", "close", TR_LIST_REPLY, TR_IF_WITHDRAWN, .hidden_when = TR_IF_TYPING_DETAIL},

    /* Getting about. */
    {"forward", {"w", "up"}, .when = TR_IF_WALKING, .control = TR_CONTROL_FORWARD},
    {"back", {"s", "down"}, .when = TR_IF_WALKING, .control = TR_CONTROL_BACK},
    {"step_left", {"a"}, .when = TR_IF_WALKING, .control = TR_CONTROL_LEFT},
    {"step_right", {"d"}, .when = TR_IF_WALKING, .control = TR_CONTROL_RIGHT},
    {"face_left", {"left"}, .when = TR_IF_WALKING, .control = TR_CONTROL_TURN_LEFT},
    {"face_right", {"right"}, .when = TR_IF_WALKING, .control = TR_CONTROL_TURN_RIGHT},
    EXPLAIN(TR_LIST_KEYS, "W A S D", "walk", TR_IF_WALKING),
    EXPLAIN(TR_LIST_KEYS, "Arrows", "walk and turn", TR_IF_WALKING),
    {"run", {"shift"}, "Shift", "run", TR_LIST_KEYS, TR_IF_WALKING, .control = TR_CONTROL_RUN},
    {"jump", {"space"}, "Space", "jump", TR_LIST_KEYS, TR_IF_WALKING, .control = TR_CONTROL_JUMP},
    EXPLAIN(TR_LIST_KEYS, "Drag", "look around", TR_IF_MAY_LOOK),
    EXPLAIN(TR_LIST_KEYS, "Click", "use something", TR_IF_MAY_CLICK),
    {"first_person", {"v"}, "V", "first or third person", TR_LIST_KEYS, TR_IF_MAY_CHANGE_VIEW, toggle_first_person,
     .script_hears = true},
    EXPLAIN(TR_LIST_KEYS, "Wheel", "nearer, further", TR_IF_MAY_LOOK),
    {"fly", {"f"}, "F", "fly or land; C sinks", TR_LIST_KEYS, TR_IF_MAY_FLY, toggle_flying_and_name_keys,
     .click = toggle_flying, .script_hears = true},
    {"build", {"b"}, "B", "build", TR_LIST_KEYS, TR_IF_MAY_EDIT, toggle_building, .script_hears = true},
    EXPLAIN(TR_LIST_KEYS, "Right-click", "change your build", TR_IF_MAY_BUILD),
    {"chat", {"enter"}, "Enter", "chat", TR_LIST_KEYS, TR_IF_ENTER_CHATS, open_chat},
    {"chat", {"f2"}, "F2", "chat", TR_LIST_KEYS, TR_IF_CHAT, open_chat, .hidden_when = TR_IF_ENTER_CHATS},
    {"command", {"slash"}, .when = TR_IF_ENTER_CHATS, open_chat, true},
    EXPLAIN(TR_LIST_KEYS, "Page Up", "read back, in chat", TR_IF_CHAT),
    EXPLAIN(TR_LIST_KEYS, "Tab", "next control or object", 0),
    EXPLAIN(TR_LIST_KEYS, "Tab, Enter", "use it; arrows adjust", 0),
    /* app/ takes F3, F4 and F5 before the console sees them, and the keyboard takes Ctrl+Q. */
    {NULL, {"f3"}, .when = TR_IN_WINDOW},
    {NULL, {"f4"}, "F4", "message window", TR_LIST_KEYS, TR_IN_WINDOW, .hidden_when = TR_IF_HOSTED},
    {NULL, {"f5"}, "F5", "inspector", TR_LIST_KEYS, TR_IN_WINDOW},
    EXPLAIN(TR_LIST_KEYS, "Ctrl+Q", "leave", TR_IN_WINDOW),
    {"help", {"f1"}, "F1", "close this", TR_LIST_KEYS, TR_IF_HELP, toggle_help},
    {"help", {"escape"}, .when = TR_IF_HELP_OPEN, toggle_help},

    /* Building. Where the window has one hint for two keys, the second row carries it. */
    {"place", {"p"}, "P", "place", TR_LIST_PLACE, TR_IF_BUILDING, place, .click = place_once,
     .hidden_when = TR_IF_SELECTED | TR_IF_BRUSH, .hint = {"Click"}},
    {"place", {0}, "P", "save", TR_LIST_PLACE, TR_IF_SELECTED, .hint = {"Click"}},
    {"place", {0}, "P", "dig", TR_LIST_PLACE, TR_IF_BRUSH, .hint = {"Click", .describe = describe_brush}},
    ITEM("1", 0), ITEM("2", 1), ITEM("3", 2), ITEM("4", 3), ITEM("5", 4),
    ITEM("6", 5), ITEM("7", 6), ITEM("8", 7), ITEM("9", 8), ITEM("0", 9),
    {"next_item", {"tab"}, "Tab", "next", TR_LIST_ADJUST, TR_IF_BUILDING, choose_next_item,
     .hidden_when = TR_IN_PAGE | TR_IF_SELECTED},
    {"text", {"t"}, "T", "text…", TR_LIST_ADJUST, TR_IF_TAKES_TEXT, ask_detail, TR_DETAIL_TEXT},
    {"source", {"l"}, "L", "model…", TR_LIST_ADJUST, TR_IF_TAKES_SOURCE, ask_detail, TR_DETAIL_SOURCE},
    {"destination", {"l"}, "L", "leads to…", TR_LIST_ADJUST, TR_IF_TAKES_DESTINATION, ask_detail,
     TR_DETAIL_DESTINATION},
    {"move", {"m"}, "M", "move", TR_LIST_ADJUST, TR_IF_BUILDING, pick_up, .shown_when = TR_IF_SELECTED},
    {"color", {"r"}, "R", "colour", TR_LIST_ADJUST, TR_IF_BUILDING, next_color, .hidden_when = TR_IF_BRUSH},
    {"turn_left", {"q"}, "Q", "turn left", TR_LIST_ADJUST, TR_IF_BUILDING, turn, 1,
     .hidden_when = TR_IN_WINDOW | TR_IF_BRUSH},
    {"turn_right", {"e"}, "E", "turn right", TR_LIST_ADJUST, TR_IF_BUILDING, turn, -1,
     .hidden_when = TR_IF_BRUSH, .hint = {"Q E", "turn"}},
    {"smaller", {"minus"}, "−", "smaller", TR_LIST_ADJUST, TR_IF_BUILDING, resize, -1, .hidden_when = TR_IN_WINDOW},
    {"larger", {"equal"}, "+", "larger", TR_LIST_ADJUST, TR_IF_BUILDING, resize, 1,
     .hidden_when = TR_IF_BRUSH, .hint = {"− +", "size"}},
    {"larger", {0}, "+", "larger", TR_LIST_ADJUST, TR_IF_BRUSH, .hint = {"− +", .describe = describe_brush_width}},
    {"lower", {"z"}, "Z", "lower", TR_LIST_ADJUST, TR_IF_BUILDING, lift, -1, .hidden_when = TR_IN_WINDOW | TR_IF_BRUSH},
    {"lower", {0}, "Z", "less", TR_LIST_ADJUST, TR_IF_BRUSH_HAS_HEIGHT, .hidden_when = TR_IN_WINDOW},
    {"higher", {"x"}, "X", "higher", TR_LIST_ADJUST, TR_IF_BUILDING, lift, 1,
     .hidden_when = TR_IF_BRUSH, .hint = {"Z X", "lower, raise"}},
    {"higher", {0}, "X", "more", TR_LIST_ADJUST, TR_IF_BRUSH_HAS_HEIGHT,
     .hint = {"Z X", .describe = describe_brush_height}},
    {"nearer", {"bracketleft"}, "[", "nearer", TR_LIST_ADJUST, TR_IF_BUILDING, push, -1,
     .shown_when = TR_IF_CARRIED, .hidden_when = TR_IN_WINDOW},
    {"further", {"bracketright"}, "]", "further", TR_LIST_ADJUST, TR_IF_BUILDING, push, 1,
     .shown_when = TR_IF_CARRIED, .hint = {"[ ]", "near, far"}},
    {"grid", {"g"}, "G", "grid", TR_LIST_ADJUST, TR_IF_BUILDING, toggle_grid, .shown_when = TR_IF_CARRIED,
     .hidden_when = TR_IF_BRUSH, .pressed_when = TR_IF_SNAPPING, .hint.describe = describe_grid},
    /* For those with no right button: clicks take a build in hand, until one has. */
    {"pick", {0}, NULL, "change…", TR_LIST_EDIT, TR_IF_BUILDING | TR_IF_MAY_BUILD, toggle_picking,
     .hidden_when = TR_IN_WINDOW | TR_IF_SELECTED, .pressed_when = TR_IF_PICKING},
    {"undo", {"u"}, "U", "undo", TR_LIST_EDIT, TR_IF_BUILDING, step_through_history, -1, .hidden_when = TR_IF_SELECTED},
    {"redo", {"y"}, "Y", "redo", TR_LIST_EDIT, TR_IF_BUILDING, step_through_history, 1, .hidden_when = TR_IF_SELECTED},
    {"delete", {"delete", "backspace"}, "Del", "delete", TR_LIST_EDIT, TR_IF_SELECTED, delete_selected},
    {"deselect", {"escape"}, "Esc", "cancel", TR_LIST_EDIT, TR_IF_SELECTED, deselect},
    {"stop_picking", {"escape"}, .when = TR_IF_PICKING, toggle_picking},
    {"stop_building", {"escape"}, "Esc", "done", TR_LIST_EDIT, TR_IF_BUILDING, toggle_building,
     .hidden_when = TR_IN_PAGE | TR_IF_SELECTED},

    {"leave", {"escape"}, "Esc", "close the window", TR_LIST_REFUSAL, TR_IF_ESCAPE_LEAVES, leave, .script_hears = true},

    /* On a touch screen. */
    {"sink", {"c"}, NULL, "down", TR_LIST_MOVES, TR_IF_FLYING, .control = TR_CONTROL_SINK},
    {"fly", {0}, NULL, "fly", TR_LIST_MOVES, TR_IF_MAY_FLY, .hidden_when = TR_IF_FLYING},
    {"fly", {0}, NULL, "land", TR_LIST_MOVES, TR_IF_FLYING},
    {"jump", {0}, NULL, "jump", TR_LIST_MOVES, TR_IF_WALKING, .hidden_when = TR_IF_FLYING, .control = TR_CONTROL_JUMP},
    {"jump", {0}, NULL, "up", TR_LIST_MOVES, TR_IF_FLYING, .control = TR_CONTROL_JUMP},
    EXPLAIN(TR_LIST_GESTURES, "Stick", "walk; at the rim, run", TR_IF_WALKING),
    EXPLAIN(TR_LIST_GESTURES, "Drag", "look around", TR_IF_MAY_LOOK),
    EXPLAIN(TR_LIST_GESTURES, "Pinch", "nearer, further", TR_IF_MAY_LOOK),
    EXPLAIN(TR_LIST_GESTURES, "Tap", "use something", TR_IF_MAY_CLICK),

    /* On arrival. */
    EXPLAIN(TR_LIST_WELCOME, "W A S D", "walk", TR_IF_WALKING),
    EXPLAIN(TR_LIST_WELCOME, "Drag", "look", TR_IF_WALKING),
    {"chat", {0}, "Enter", "chat", TR_LIST_WELCOME, TR_IF_ENTER_CHATS},
    {"chat", {0}, "F2", "chat", TR_LIST_WELCOME, TR_IF_CHAT, .hidden_when = TR_IF_ENTER_CHATS},
    {"build", {0}, "B", "build", TR_LIST_WELCOME, TR_IF_MAY_BUILD},
    {"build", {0}, "B", "dig", TR_LIST_WELCOME, TR_IF_MAY_EDIT, .hidden_when = TR_IF_MAY_BUILD},

    /* The host or ui/commands.c carries these out. A page cannot read a file by its path, so it has a button for /wear. */
    EXPLAIN(TR_LIST_COMMANDS, "/nick", "change your name", 0),
    EXPLAIN(TR_LIST_COMMANDS, "/who", "who is here", 0),
    EXPLAIN(TR_LIST_COMMANDS, "/msg", "speak to one person", 0),
    EXPLAIN(TR_LIST_COMMANDS, "/look", "change your figure", TR_IF_WALKING),
    EXPLAIN(TR_LIST_COMMANDS, "/wear", "a model's file or URL", TR_IF_WALKING | TR_IN_WINDOW),
    EXPLAIN(TR_LIST_COMMANDS, "/home", "back to the start", TR_IF_WALKING),
    EXPLAIN(TR_LIST_COMMANDS, "/undo", "your last edit", TR_IF_WALKING),
    EXPLAIN(TR_LIST_COMMANDS, "/redo", "what you last undid", TR_IF_WALKING),
    EXPLAIN(TR_LIST_COMMANDS, "/claim", "the land you stand on", TR_IF_MAY_EDIT),
    EXPLAIN(TR_LIST_COMMANDS, "/unclaim", "give it up", TR_IF_MAY_EDIT),
    EXPLAIN(TR_LIST_COMMANDS, "/link", "be you elsewhere", TR_IF_HOSTED),
    EXPLAIN(TR_LIST_COMMANDS, "/help", "all the others", 0),
};
/* clang-format on */

const size_t TR_ACTION_COUNT = TR_COUNT(TR_ACTIONS);

static unsigned bit(bool holds, unsigned condition)
{
    return holds ? condition : 0;
}

static unsigned world_conditions(const tr_console *c)
{
    const tr_visit *visit = tr_console_visit(c);
    bool walks = visit->walks, has_chat = tr_console_has_chat(c), may_fly = walks && visit->walk.may_fly;
    /* A game that is played by keyboard, with no avatar, may fire with Enter and has its own way to move the view. */
    bool is_keyboard_game = !walks && visit->script_reads_keys;
    bool is_view_locked = !walks && tr_world_get_settings(tr_visitor_world(c->visitor))->locks_view;
    return bit(c->is_hosted, TR_IF_HOSTED) | bit(has_chat, TR_IF_CHAT) |
           bit(has_chat && !is_keyboard_game, TR_IF_ENTER_CHATS) |
           bit(visit->presence == TR_TURNED_AWAY || (!has_chat && !visit->script_reads_keys), TR_IF_ESCAPE_LEAVES) |
           bit(has_chat || tr_describes_keys(visit), TR_IF_HELP) |
           bit(!is_view_locked && (!is_keyboard_game || visit->options.mouse_look), TR_IF_MAY_LOOK) |
           bit(walks && visit->options.view == TR_ANY_PERSON, TR_IF_MAY_CHANGE_VIEW) |
           bit(walks || visit->script_reads_mouse, TR_IF_MAY_CLICK) | bit(walks, TR_IF_WALKING) |
           bit(may_fly, TR_IF_MAY_FLY) | bit(may_fly && c->keypad.flying, TR_IF_FLYING) |
           bit(walks && visit->may_build, TR_IF_MAY_BUILD) |
           bit(walks && (visit->may_build || visit->may_dig), TR_IF_MAY_EDIT);
}

static unsigned building_conditions(const tr_build_tool *tool)
{
    if (!tool->is_active)
        return 0;
    bool is_brush = tr_build_tool_digs(tool);
    return TR_IF_BUILDING | bit(is_brush, TR_IF_BRUSH) |
           bit(is_brush && tr_dig_earthwork(&tool->dig).kind == TR_RAISING, TR_IF_BRUSH_HAS_HEIGHT) |
           bit(tool->selected, TR_IF_SELECTED) | bit(tool->is_picking, TR_IF_PICKING) |
           bit(tool->is_carried, TR_IF_CARRIED) | bit(tool->snaps, TR_IF_SNAPPING) |
           bit(tr_build_tool_takes(tool, TR_DETAIL_TEXT), TR_IF_TAKES_TEXT) |
           bit(tr_build_tool_takes(tool, TR_DETAIL_SOURCE), TR_IF_TAKES_SOURCE) |
           bit(tr_build_tool_takes(tool, TR_DETAIL_DESTINATION), TR_IF_TAKES_DESTINATION);
}

unsigned tr_console_conditions(const tr_console *c)
{
    return world_conditions(c) | building_conditions(&c->build_tool) | bit(c->shows_help, TR_IF_HELP_OPEN) |
           bit(c->link, TR_IF_LINK) | bit(c->question.is_open, TR_IF_QUESTION) |
           bit(tr_console_question_note(c), TR_IF_WITHDRAWN) | bit(c->typing, TR_IF_TYPING) |
           bit(c->typing == TR_TYPING_DETAIL, TR_IF_TYPING_DETAIL);
}

bool tr_action_is_shown(const tr_action *action, unsigned conditions)
{
    return action->list && !((action->when | action->shown_when) & ~conditions) && !(action->hidden_when & conditions);
}

static bool can_run(const tr_action *action, unsigned conditions)
{
    return action->run && !(action->when & ~conditions) && (action->works_while_typing || !(conditions & TR_IF_TYPING));
}

static bool is(const char *name, const char *wanted)
{
    return name && strcmp(name, wanted) == 0;
}

const tr_action *tr_action_for_key(const tr_console *c, const char *key)
{
    unsigned conditions = tr_console_conditions(c);
    for (const tr_action *action = TR_ACTIONS; action < TR_ACTIONS + TR_ACTION_COUNT; action++)
        if (can_run(action, conditions) && (is(action->keys[0], key) || is(action->keys[1], key)))
            return action;
    return NULL;
}

bool tr_console_press_key(tr_console *c, const char *key)
{
    const tr_action *action = tr_action_for_key(c, key);
    if (!action)
        return c->typing != TR_NOT_TYPING;
    action->run(c, action->argument);
    return !action->script_hears;
}

bool tr_console_act(tr_console *c, const char *id)
{
    unsigned conditions = tr_console_conditions(c);
    c->active_at = c->now;
    for (const tr_action *action = TR_ACTIONS; action < TR_ACTIONS + TR_ACTION_COUNT; action++)
        if (can_run(action, conditions) && is(action->id, id))
            return (action->click ? action->click : action->run)(c, action->argument);
    return false;
}

bool tr_console_hold(tr_console *c, const char *id, bool down)
{
    for (const tr_action *action = TR_ACTIONS; action < TR_ACTIONS + TR_ACTION_COUNT; action++) {
        if (!action->control || !action->keys[0] || !is(action->id, id))
            continue;
        /* A release always counts, since the action may have ceased to apply while it was held. */
        if (down && (c->typing || action->when & ~tr_console_conditions(c)))
            return false;
        c->active_at = c->now;
        tr_keypad_press(&c->keypad, c->visitor, action->keys[0], down);
        return true;
    }
    return false;
}

void tr_read_controls(const tr_keypad *keypad, double counts[TR_CONTROL_COUNT])
{
    memset(counts, 0, TR_CONTROL_COUNT * sizeof *counts);
    for (const tr_action *action = TR_ACTIONS; action < TR_ACTIONS + TR_ACTION_COUNT; action++)
        for (size_t i = 0; action->control && i < TR_COUNT(action->keys) && action->keys[i]; i++)
            counts[action->control] += tr_keypad_was_down(keypad, action->keys[i]);
}
