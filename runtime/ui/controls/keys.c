/* What keys and a gamepad's buttons do with the focus. While nothing has it, only Tab is noticed, and none is withheld.
 */
#include "base/keys.h"
#include "scene/components/control.h"
#include "ui/console_state.h"
#include "ui/dragging.h"

#include <string.h>

/* In seconds. A gamepad's buttons have no repeat of their own, so a held key is repeated here. */
static const double REPEAT_DELAY = 0.4, REPEAT_PERIOD = 0.05;

/* As a share of the picture's height: how far an arrow moves what is carried. */
static const double NUDGE = 0.025;

enum { STEPS_A_PAGE = 10 };

typedef enum { NEXT, PREVIOUS, USE, LET_GO, LEFT, RIGHT, UP, DOWN, PAGE_UP, PAGE_DOWN, HOME, END, OTHER } meaning;

static meaning meaning_of(const char *key)
{
    static const char *const KEYS[][3] = {[NEXT] = {"tab", "pad-rb"},
                                          [PREVIOUS] = {"pad-lb"},
                                          [USE] = {"enter", "space", "pad-a"},
                                          [LET_GO] = {"escape", "pad-b"},
                                          [LEFT] = {"left", "pad-left"},
                                          [RIGHT] = {"right", "pad-right"},
                                          [UP] = {"up", "pad-up"},
                                          [DOWN] = {"down", "pad-down"},
                                          [PAGE_UP] = {"pageup"},
                                          [PAGE_DOWN] = {"pagedown"},
                                          [HOME] = {"home"},
                                          [END] = {"end"}};
    for (meaning each = NEXT; each < OTHER; each++)
        for (size_t i = 0; i < TR_COUNT(KEYS[each]) && KEYS[each][i]; i++)
            if (strcmp(KEYS[each][i], key) == 0)
                return each;
    return OTHER;
}

static bool is_arrow(meaning m)
{
    return m >= LEFT && m <= DOWN;
}

static void adjust_slider(tr_console *c, tr_node node, meaning m)
{
    static const int STEPS[OTHER] = {
        [LEFT] = -1, [RIGHT] = 1, [UP] = 1, [DOWN] = -1, [PAGE_UP] = STEPS_A_PAGE, [PAGE_DOWN] = -STEPS_A_PAGE};
    const tr_control_settings *slider = tr_node_control(tr_visitor_world(c->visitor), node);
    const char *before = tr_controls_value(c, node);
    char *value = STEPS[m] ? tr_slider_value_moved(slider, before, STEPS[m]) : tr_slider_value_at(slider, m == END);
    if (strcmp(value, before) != 0)
        tr_controls_set(c, node, value);
    free(value);
}

/* In an open list only the highlight moves. */
static void adjust_choice(tr_console *c, tr_node node, meaning m)
{
    static const int STEPS[OTHER] = {[LEFT] = -1,
                                     [RIGHT] = 1,
                                     [UP] = -1,
                                     [DOWN] = 1,
                                     [PAGE_UP] = -STEPS_A_PAGE,
                                     [PAGE_DOWN] = STEPS_A_PAGE,
                                     [HOME] = -TR_MAX_CHOICES,
                                     [END] = TR_MAX_CHOICES};
    tr_controls *controls = &c->controls;
    tr_text choices = tr_node_control(tr_visitor_world(c->visitor), node)->choices;
    int before = controls->open_list ? controls->option : tr_choices_index(choices, tr_controls_value(c, node)) + 1;
    int option = (int)tr_clamp(before + STEPS[m], 1, (double)tr_choices_count(choices));
    if (controls->open_list) {
        controls->option = option;
        controls->is_option_unseen = true;
    } else if (option != before) {
        tr_controls_activate(c, node, option);
    }
}

static bool work_control(tr_console *c, meaning m)
{
    tr_controls *controls = &c->controls;
    tr_node node = controls->focus.control.node;
    tr_kind kind = controls->focus.control.kind;
    bool adjusts = kind == TR_SLIDER_CONTROL || kind == TR_CHOICE_CONTROL;
    if (m == USE ? kind == TR_SLIDER_CONTROL : !adjusts)
        return false;
    /* A slider that was clicked shows its ring once it has taken a key. */
    controls->focus.is_shown |= kind == TR_SLIDER_CONTROL;
    if (!node || !tr_node_exists(tr_visitor_world(c->visitor), node))
        return true;
    if (m == USE)
        tr_controls_activate(c, node, controls->open_list ? controls->option : 0);
    else
        (kind == TR_SLIDER_CONTROL ? adjust_slider : adjust_choice)(c, node, m);
    return true;
}

/* A script that reads keys may want any of them, and cannot be asked which. */
static bool is_keyboard_game(const tr_console *c)
{
    return tr_console_visit(c)->script_reads_keys && !tr_console_visit(c)->walks;
}

bool tr_focus_keys_are_free(const tr_console *c)
{
    return !tr_console_visit(c)->script_reads_keys && !tr_console_visit(c)->walks;
}

static bool work_object(tr_console *c, meaning m)
{
    tr_focus *focus = &c->controls.focus;
    if (m == USE) {
        tr_focus_press_object(c);
        return true;
    }
    if (!is_arrow(m) || !(focus->is_carrying || (tr_focus_keys_are_free(c) && tr_focus_take_object(c))))
        return false;
    double pixels = NUDGE * tr_panel_layout(&c->hud.panel).picture.height;
    tr_console_nudge_object(c, pixels * ((m == RIGHT) - (m == LEFT)), pixels * ((m == DOWN) - (m == UP)));
    focus->has_carried = true;
    return true;
}

static bool work(tr_console *c, meaning m)
{
    return m != OTHER && (c->controls.focus.object ? work_object : work_control)(c, m);
}

static void let_go(tr_console *c)
{
    tr_controls *controls = &c->controls;
    if (controls->focus.is_carrying)
        tr_focus_drop_object(c, true);
    else if (controls->open_list && controls->focus.is_shown)
        controls->open_list = TR_WORLD;
    else
        tr_focus_clear(c);
}

static bool has_focus(const tr_console *c)
{
    return c->controls.focus.control.key || c->controls.focus.object;
}

/* A key that the script names does not bring the focus; Shift+Tab always does. */
static void move(tr_console *c, const char *key, meaning m, bool shifted)
{
    bool is_backward = m == PREVIOUS || shifted;
    if (has_focus(c) || shifted || !tr_key_use_of(&tr_console_visit(c)->input.keys, tr_key_by_name(key)))
        tr_focus_move(c, is_backward ? -1 : 1);
}

/* What lies over the world, and the build tool, have keys of their own. */
static bool is_keyboard_elsewhere(const tr_console *c, meaning m)
{
    bool is_for_question = c->question.is_open && (m == USE || m == LET_GO);
    return c->link || c->build_tool.is_active || (c->typing && c->typing != TR_TYPING_FIELD) ||
           (is_for_question && !c->controls.is_mirrored && !c->typing) || (c->shows_help && m == LET_GO) ||
           tr_console_visit(c)->presence == TR_TURNED_AWAY;
}

void tr_focus_take_tab(tr_console *c, bool shifted)
{
    if (!is_keyboard_elsewhere(c, NEXT))
        move(c, "tab", NEXT, shifted);
}

static bool press(tr_console *c, const char *key, bool shifted)
{
    tr_focus *focus = &c->controls.focus;
    meaning m = meaning_of(key);
    if (is_keyboard_elsewhere(c, m))
        return false;
    if (m == NEXT || m == PREVIOUS) {
        if (!c->controls.is_mirrored || strcmp(key, "tab") != 0)
            move(c, key, m, shifted);
        return false;
    }
    if (!has_focus(c))
        return false;
    /* Space jumps or fires, whatever object has the focus. */
    if (focus->object && strcmp(key, "space") == 0 && !tr_focus_keys_are_free(c))
        m = OTHER;
    /* In a game, the focus may have come by a Tab that was meant for the script. So on an object it withholds no key
     * until it carries something, and it leaves as soon as they play on. */
    bool is_on_object = focus->object && !focus->is_carrying, is_shared = is_on_object && is_keyboard_game(c);
    if (m == LET_GO) {
        let_go(c);
        return !(is_on_object && tr_console_visit(c)->script_reads_keys);
    }
    if (work(c, m)) {
        focus->key = key;
        focus->repeat_at = m == USE ? INFINITY : c->now + REPEAT_DELAY;
        return !is_shared;
    }
    if (is_shared && strcmp(key, "shift") != 0)
        tr_focus_clear(c);
    return false;
}

bool tr_focus_take_key(tr_console *c, const tr_input *input, const char *key)
{
    tr_focus *focus = &c->controls.focus;
    if (input->down)
        return press(c, key, input->shifted);
    if (meaning_of(key) == USE)
        tr_focus_release_object(c);
    if (focus->key && strcmp(focus->key, key) == 0)
        focus->key = NULL;
    return false;
}

void tr_focus_release_keys(tr_console *c)
{
    tr_focus_release_object(c);
    c->controls.focus.key = NULL;
}

void tr_focus_repeat_key(tr_console *c)
{
    tr_focus *focus = &c->controls.focus;
    if (!focus->key || c->now < focus->repeat_at)
        return;
    focus->repeat_at = c->now + REPEAT_PERIOD;
    work(c, meaning_of(focus->key));
}
