/* What clicks and keys do with the build tool, and what becomes of an unsaved change when the world goes away. */
#include "ui/console_state.h"

/* In seconds: how long a stored build may take to come into view, and an avatar or a build to return after a reload. */
static const double LONGEST_DELAY = 1, LONGEST_ABSENCE = 5;

bool tr_console_set_building(tr_console *c, bool on)
{
    const tr_visit *visit = tr_console_visit(c);
    c->build_tool.is_active = on && tr_visitor_avatar(c->visitor) && (visit->may_build || visit->may_dig);
    c->hint_until = 0;
    tr_build_tool_update(&c->build_tool, c->visitor, c->viewpoint->yaw);
    return c->build_tool.is_active == on;
}

static bool ask_what_is_lacking(tr_console *c)
{
    tr_detail lacking = tr_build_tool_lacks(&c->build_tool);
    if (lacking)
        tr_console_ask_detail(c, lacking);
    return lacking;
}

/* A click asks at once for what the item needs. Keys do not, since they pass through items on the way to others. */
void tr_console_choose(tr_console *c, int item)
{
    if (c->typing == TR_TYPING_DETAIL)
        c->typing = TR_NOT_TYPING;
    tr_build_tool_choose(&c->build_tool, item);
    ask_what_is_lacking(c);
}

static tr_vec3 aim_of(const tr_build_tool *tool)
{
    return tr_build_tool_digs(tool) ? tool->dig.at : tool->spec.at;
}

static bool would_double(const tr_console *c)
{
    const tr_build_tool *tool = &c->build_tool;
    if (tool->selected || tr_build_tool_digs(tool))
        return false;
    return (c->now < c->placed.unseen_until && c->placed.digest == tool->digest) ||
           tr_build_tool_is_built_already(tool, tr_visitor_world(c->visitor));
}

static void send_placing(tr_console *c)
{
    tr_build_tool *tool = &c->build_tool;
    tr_error err;
    uint64_t request = tr_build_tool_place(tool, c->visitor, &err);
    if (!request) {
        tr_console_report(c, err.message, true);
        return;
    }
    c->placed.request = request;
    c->placed.digest = tool->digest;
    c->placed.unseen_until = INFINITY;
    c->placed.change.count = 0;
    if (tool->selected)
        tr_build_tool_write(tool, &c->placed.change, NULL);
}

bool tr_console_place(tr_console *c)
{
    tr_build_tool *tool = &c->build_tool;
    tool->is_picking = false;
    tr_build_tool_update(tool, c->visitor, c->viewpoint->yaw);
    if (ask_what_is_lacking(c))
        return false;
    if (would_double(c)) {
        tr_console_report(c, "That is built there already.", false);
        return false;
    }
    if (!tool->selected || tool->spec.given)
        send_placing(c);
    if (tool->selected)
        tr_build_tool_let_go(tool);
    return true;
}

/* A click that has taken up or let go of a build leaves something else in hand, wherever that is. */
static void note_click(tr_console *c, bool changes_hand)
{
    c->clicked.time = c->now;
    c->clicked.aim = aim_of(&c->build_tool);
    c->clicked.changes_hand = changes_hand;
}

bool tr_console_click_to_place(tr_console *c)
{
    tr_build_tool_update(&c->build_tool, c->visitor, c->viewpoint->yaw);
    tr_vec3 aim = aim_of(&c->build_tool);
    bool was_selected = c->build_tool.selected;
    /* Heights are not compared, since the preview climbs onto what the first click built. */
    if (isfinite(c->clicked.time) &&
        (c->clicked.changes_hand || (aim.x == c->clicked.aim.x && aim.z == c->clicked.aim.z)))
        return false;
    if (!tr_console_place(c))
        return false;
    note_click(c, was_selected);
    return true;
}

static void take_up(tr_console *c, tr_node build)
{
    tr_build_tool *tool = &c->build_tool;
    if (!tr_may_change_build(c->visitor, build)) {
        tr_console_report(c, "That is someone else's, so only they can change it.", true);
        return;
    }
    bool closes_after = !tool->is_active || tool->closes_after, is_by_left_button = tool->is_picking;
    if (!tr_console_set_building(c, true))
        return;
    tr_build_tool_select(tool, tr_visitor_world(c->visitor), build);
    tool->closes_after = closes_after;
    c->outcome_until = 0;
    c->clicked.time = -INFINITY;
    if (is_by_left_button)
        note_click(c, true);
}

void tr_console_click_to_build(tr_console *c, int button, tr_node build)
{
    tr_build_tool *tool = &c->build_tool;
    if (!tool->is_active) {
        if (button == TR_RIGHT_BUTTON && build && tr_console_visit(c)->may_build)
            take_up(c, build);
    } else if (button == TR_LEFT_BUTTON && !tool->is_picking) {
        tr_console_click_to_place(c);
    } else if (tool->selected && tool->spec.given) {
        tr_console_report(c, "Save or cancel this change first.", true);
    } else if (build) {
        take_up(c, build);
    } else if (tool->selected) {
        tr_build_tool_let_go(tool);
    } else {
        tr_console_report(c, "There is no build there. Point at the one that you want to change.", true);
    }
}

void tr_console_step_through_history(tr_console *c, const char *type)
{
    tr_error impossible;
    tr_send_request(c->visitor, type, 0, NULL, NULL, &impossible);
    c->placed.unseen_until = 0;
    c->clicked.time = -INFINITY;
}

/* A change that is refused comes back into their hands, so that the rest of it is not lost with the part at fault. */
void tr_console_hear_placing(tr_console *c, const tr_news *news)
{
    if (news->request != c->placed.request)
        return;
    bool has_failed = news->kind == TR_HEARD_FAILED;
    c->placed.unseen_until = has_failed ? 0 : tr_min(c->placed.unseen_until, c->now + LONGEST_DELAY);
    tr_json change = {0};
    if (has_failed && c->placed.change.count && !c->build_tool.selected && c->typing != TR_TYPING_DETAIL &&
        tr_json_parse(c->placed.change.items, c->placed.change.count, &change))
        tr_build_tool_read(&c->build_tool, &change);
    tr_json_free(&change);
}

static void give_up(tr_console *c, const char *why)
{
    if (c->build_tool.selected && c->build_tool.spec.given) {
        char *text = tr_format("Your change was not saved: %s.", why);
        tr_console_notify(c, text);
        free(text);
    }
    /* With the palette left open, the click that was meant to save would build something new. */
    tr_console_set_building(c, false);
}

/* What is in hand waits out a broken connection, a reload, and the typing of a detail. */
void tr_console_follow_build_tool(tr_console *c)
{
    const tr_visit *visit = tr_console_visit(c);
    tr_build_tool *tool = &c->build_tool;
    /* Judged here and not at the second click, which a slow frame may have kept waiting. */
    if (c->now >= c->clicked.time + TR_DOUBLE_CLICK_SECONDS)
        c->clicked.time = -INFINITY;
    tr_build_tool_update(tool, c->visitor, c->viewpoint->yaw);
    bool has_avatar = tr_visitor_avatar(c->visitor),
         has_right = visit->may_build || (visit->may_dig && !tool->selected);
    if (!tool->is_active || visit->presence != TR_PRESENT || c->typing == TR_TYPING_DETAIL ||
        (has_avatar && has_right && (!tool->selected || tool->original)))
        c->build_tool_usable_at = c->now;
    else if (has_avatar && !has_right)
        give_up(c, "you may no longer build here");
    else if (c->now > c->build_tool_usable_at + LONGEST_ABSENCE)
        give_up(c, has_avatar ? "that build has gone, or is out of sight" : "you no longer walk in this world");
}
