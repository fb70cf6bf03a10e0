/* Routes a visitor's input, and hears the host's news. */
#include "net/visitor/player_input.h"
#include "ui/console_state.h"
#include "ui/game/gamepad.h"

#include <string.h>

/* In seconds. */
static const double IDLE_TIME = 300, UNFOCUSED_TIME = 60, HINT_TIME = 25, HINT_TIME_ONCE_WALKING = 5;
static const double GOOD_NEWS_TIME = 3, BAD_NEWS_TIME = 8;

tr_console *tr_console_create(tr_visitor *visitor, tr_viewpoint *viewpoint, tr_panel panel, bool is_hosted, double now)
{
    tr_console *c = TR_NEW(tr_console);
    c->visitor = visitor;
    c->viewpoint = viewpoint;
    c->is_hosted = is_hosted;
    c->hud.panel = panel;
    c->build_tool = tr_build_tool_create();
    c->now = c->active_at = now;
    c->hint_until = now + HINT_TIME;
    c->unfocused_at = INFINITY;
    c->clicked.time = c->pressed.time = -INFINITY;
    return c;
}

void tr_console_destroy(tr_console *c)
{
    tr_hud_free(&c->hud);
    tr_free_space_free(&c->free_space);
    tr_chat_log_free(&c->log);
    tr_radar_free(&c->radar);
    tr_controls_free(&c->controls);
    tr_keypad_free(&c->keypad);
    tr_build_tool_free(&c->build_tool);
    tr_line_free(&c->chat);
    tr_line_free(&c->reply);
    tr_line_free(&c->question.answer);
    tr_texts_free(&c->question.choices);
    free(c->question.text);
    free(c->question.sent);
    free(c->placed.change.items);
    free(c->link);
    free(c->outcome);
    free(c);
}

bool tr_console_await(tr_console *c, uint64_t request, const char *success)
{
    c->worded_request = request;
    c->success = success;
    return request != 0;
}

void tr_console_report(tr_console *c, const char *outcome, bool has_failed)
{
    free(c->outcome);
    c->outcome = tr_shortened(outcome, sizeof(tr_error));
    if (*outcome >= 'a' && *outcome <= 'z')
        *c->outcome = (char)(*outcome - 'a' + 'A');
    c->has_failed = has_failed;
    c->outcome_until = c->now + (has_failed ? BAD_NEWS_TIME : GOOD_NEWS_TIME);
}

static void aim(tr_console *c)
{
    tr_visitor_aim(c->visitor, tr_viewpoint_aim(c->viewpoint, c->visitor), c->now);
}

void tr_console_take(tr_console *c, const tr_input *input, const char *key, double now)
{
    c->now = now;
    if (input->type != TR_INPUT_REDRAW && input->type != TR_INPUT_FOCUS_LOST)
        c->active_at = now;
    if (input->down)
        aim(c);
    if (tr_mouse_look_take(c, input, key))
        return;
    switch (input->type) {
    case TR_INPUT_KEY:
        if (key && !tr_focus_take_key(c, input, key) && !(input->down && tr_console_press_key(c, key)))
            tr_keypad_press(&c->keypad, c->visitor, key, input->down);
        break;
    case TR_INPUT_TEXT:
    case TR_INPUT_EDIT:
        tr_console_type(c, input);
        break;
    case TR_INPUT_FOCUS_GAINED:
        c->unfocused_at = INFINITY;
        break;
    case TR_INPUT_FOCUS_LOST:
        c->unfocused_at = now;
        tr_console_point_at_controls(c, input);
        tr_console_point(c, input);
        tr_console_release_keys(c);
        break;
    case TR_INPUT_BUTTON:
    case TR_INPUT_DRAG:
    case TR_INPUT_HOVER:
    case TR_INPUT_POINTER_LEFT:
    case TR_INPUT_POINTER_CANCELLED:
    case TR_INPUT_WHEEL:
        if (!tr_console_point_at_controls(c, input) && !tr_mouse_look_take_click(c, input))
            tr_console_point(c, input);
        break;
    case TR_INPUT_CLOSE:
        c->wants_to_close = true;
        break;
    case TR_INPUT_REDRAW:
        break;
    }
}

void tr_console_steer(tr_console *c, double seconds)
{
    double down[TR_CONTROL_COUNT];
    tr_read_controls(&c->keypad, down);
    tr_read_gamepad_controls(&c->keypad, down);
    tr_console_follow_sticks(c, seconds);
    tr_keypad_steer(&c->keypad, down, c->visitor, c->viewpoint, seconds);
    aim(c);
    const tr_walk_input *steering = tr_visitor_steering(c->visitor);
    if (steering->ahead != 0 || steering->right != 0)
        c->hint_until = tr_min(c->hint_until, c->now + HINT_TIME_ONCE_WALKING);
}

static void hear(tr_console *c, const tr_news *news)
{
    tr_chat_log_hear(&c->log, news, c->now);
    if (c->overhear)
        c->overhear(c->context, news);
    if (news->kind == TR_HEARD_DONE || news->kind == TR_HEARD_FAILED)
        tr_console_hear_placing(c, news);
    /* A second link never takes the place of the one being read. */
    if (news->kind == TR_HEARD_LINK && !c->link && tr_is_url(news->text) && strlen(news->text) <= TR_MAX_BUILD_URL)
        c->link = tr_copy_text(news->text);
    const char *usual_success = *news->text ? news->text : c->is_hosted ? "Saved" : "Done";
    if (news->kind == TR_HEARD_DONE)
        tr_console_report(c, news->request == c->worded_request ? c->success : usual_success, false);
    if (news->kind == TR_HEARD_FAILED) {
        tr_console_report(c, news->text, true);
        tr_chat_log_note(&c->log, c->outcome, TR_BAD, c->now);
    }
}

void tr_console_notify(tr_console *c, const char *text)
{
    hear(c, &(tr_news){TR_HEARD_NOTICE, .name = "", .to = "", .text = (char *)text});
}

/* The host is told only when idleness begins or ends, so that a typed /away is left alone. */
static void watch_idleness(tr_console *c)
{
    bool is_idle = c->now > c->active_at + IDLE_TIME || c->now > tr_max(c->unfocused_at, c->active_at) + UNFOCUSED_TIME;
    if (c->is_hosted && is_idle != c->is_idle)
        tr_visitor_set_away(c->visitor, is_idle);
    c->is_idle = is_idle;
}

void tr_console_update(tr_console *c, double now)
{
    c->now = now;
    c->has_been_present |= tr_console_visit(c)->presence == TR_PRESENT;
    if (tr_keypad_is_in_use(&c->keypad))
        c->active_at = now;
    for (const tr_news *news; (news = tr_visitor_take_news(c->visitor));)
        hear(c, news);
    tr_console_follow_question(c);
    tr_console_follow_build_tool(c);
    /* In an upright picture, the whole step would put the avatar out of sight. */
    double room = tr_min(0.8 * c->hud.panel.width / tr_max(c->hud.panel.height, 1), 1);
    c->viewpoint->over_shoulder = c->build_tool.is_active ? room : 0;
    if (tr_console_visit(c)->presence == TR_TURNED_AWAY)
        c->typing = TR_NOT_TYPING;
    tr_mouse_look_update(c);
    tr_console_follow_pointer(c);
    tr_controls_update(c);
    watch_idleness(c);
}

void tr_console_forget_world(tr_console *c)
{
    c->build_tool.original = c->pointed_build = c->pointer.hovered = c->pointer.pressed_on.node = TR_WORLD;
    c->radar.builds.count = 0;
}

uint64_t tr_console_digest(const tr_console *c)
{
    return tr_panel_digest(&c->hud.panel) ^ (c->build_tool.is_picking ? 0 : c->build_tool.digest);
}

const tr_world *tr_console_preview(const tr_console *c)
{
    return c->build_tool.is_active && !c->build_tool.is_picking ? c->build_tool.preview : NULL;
}

bool tr_console_is_typing(const tr_console *c)
{
    return c->typing != TR_NOT_TYPING;
}

bool tr_console_wants_to_close(const tr_console *c)
{
    return c->wants_to_close;
}
