/* The inspector: choosing and dragging an object, its outline and its card. */
#include "ui/authoring/inspector.h"

#include "scene/query.h"
#include "scene/transform.h"
#include "ui/authoring/description.h"

#include <string.h>

/* In ems. */
static const double CARD_WIDTH = 19, NAME_WIDTH = 6.2;

/* A drag goes by hundredths of the parent's unit. */
static const double STEPS_A_UNIT = 100;

enum { LONGEST_PATH_SHOWN = 60, LONGEST_VALUE_SHOWN = 40 };

static const tr_world *world_of(const tr_inspector *in)
{
    return tr_visitor_world(in->visitor);
}

static bool has_choice(const tr_inspector *in)
{
    return in->chosen && tr_node_exists(world_of(in), in->chosen);
}

/* Avatars and builds are their owners'. */
static bool may_move(const tr_inspector *in)
{
    return in->messages && has_choice(in) && !tr_node_owned_root(world_of(in), in->chosen);
}

static bool is_in_choice(const tr_inspector *in, tr_node drawable)
{
    return has_choice(in) && drawable && tr_node_contains(world_of(in), in->chosen, drawable);
}

/* The root at first, and a level further in with each click on it. */
static void choose(tr_inspector *in, tr_node drawable)
{
    const tr_world *world = world_of(in);
    if (drawable && !tr_node_exists(world, drawable))
        return;
    tr_node parent = is_in_choice(in, drawable) && drawable != in->chosen ? in->chosen : TR_WORLD;
    while (drawable && tr_node_parent(world, drawable) != parent)
        drawable = tr_node_parent(world, drawable);
    in->chosen = drawable;
}

static void press(tr_inspector *in, const tr_hud *hud, const tr_view *view, int button)
{
    tr_hit hit = tr_pointer_pick(&in->pointer, hud, in->visitor, view, 0);
    tr_pointer_press(&in->pointer, button, hit, 0);
    in->holds = button == TR_LEFT_BUTTON && may_move(in) && is_in_choice(in, hit.node);
    in->grip = hit.point;
    if (in->holds)
        in->offset = tr_sub(tr_node_world_position(world_of(in), in->chosen), hit.point);
}

/* Where the line of sight through that pixel meets the plane of the drag: level, or upright and facing the eye. */
static bool meet_plane(const tr_inspector *in, const tr_hud *hud, const tr_view *view, double x, double y,
                       tr_vec3 *point)
{
    tr_line_of_sight sight = tr_hud_unproject(hud, view, x + 0.5, y + 0.5);
    tr_vec3 to_grip = tr_view_direction_to(view, tr_sub(in->grip, view->eye));
    tr_vec3 normal = in->lifts ? (tr_vec3){to_grip.x, 0, to_grip.z} : (tr_vec3){0, 1, 0};
    double distance = tr_dot(tr_sub(in->grip, sight.start), normal) / tr_dot(sight.direction, normal);
    *point = tr_add_scaled(sight.start, sight.direction, distance);
    return distance > view->near && distance < view->far;
}

/* Leaves alone a number that the drag has not changed. */
static double stepped(double wanted, double was)
{
    return fabs(wanted - was) < 0.5 / STEPS_A_UNIT ? was : round(wanted * STEPS_A_UNIT) / STEPS_A_UNIT;
}

static void move(tr_inspector *in, const tr_hud *hud, const tr_view *view, const tr_input *input)
{
    const tr_world *world = world_of(in);
    tr_vec3 from, to, at, was = tr_node_pose(world, in->chosen)->position;
    in->lifts = input->shifted;
    if (!meet_plane(in, hud, view, input->x - input->dx, input->y - input->dy, &from) ||
        !meet_plane(in, hud, view, input->x, input->y, &to))
        return;
    in->grip = tr_add(in->grip, in->lifts ? (tr_vec3){0, to.y - from.y, 0} : tr_sub(to, from));
    if (!in->pointer.is_dragging || !tr_node_localize_point(world, in->chosen, tr_add(in->grip, in->offset), &at))
        return;
    at = (tr_vec3){stepped(at.x, was.x), stepped(at.y, was.y), stepped(at.z, was.z)};
    char *command = tr_describe_placing(world, in->chosen, at);
    in->messages->prompter.give(in->messages->prompter.context, command);
    free(command);
}

static void release(tr_inspector *in)
{
    char *command = in->holds && in->pointer.is_dragging ? tr_inspector_command(in) : NULL;
    if (command)
        tr_messages_add(in->messages, TR_TYPED_MESSAGE, command);
    free(command);
    if (!in->pointer.is_dragging)
        choose(in, in->pointer.pressed_on.node);
    in->pointer.button = 0;
    in->holds = false;
}

static void drag(tr_inspector *in, const tr_hud *hud, const tr_view *view, const tr_input *input)
{
    tr_pointer_travel(&in->pointer, hypot(input->dx, input->dy));
    if (!in->holds)
        tr_viewpoint_drag(in->viewpoint, in->visitor, input->dx / hud->panel.height, input->dy / hud->panel.height);
    else if (may_move(in))
        move(in, hud, view, input);
}

void tr_inspector_take(tr_inspector *in, const tr_hud *hud, const tr_input *input)
{
    tr_view view = tr_viewpoint_view(in->viewpoint, in->visitor);
    in->pointer.x = input->x;
    in->pointer.y = input->y;
    in->pointer.is_inside = true;
    if (input->type == TR_INPUT_DRAG && in->pointer.button)
        drag(in, hud, &view, input);
    else if (input->type == TR_INPUT_BUTTON && input->down && !in->pointer.button)
        press(in, hud, &view, input->button);
    else if (input->type == TR_INPUT_BUTTON && !input->down && input->button == in->pointer.button)
        release(in);
}

void tr_inspector_let_go(tr_inspector *in)
{
    *in = (tr_inspector){in->visitor, in->viewpoint, in->messages};
}

char *tr_inspector_command(const tr_inspector *in)
{
    const tr_world *world = world_of(in);
    return has_choice(in) ? tr_describe_placing(world, in->chosen, tr_node_pose(world, in->chosen)->position) : NULL;
}

/* Only the part that is ahead of the eye. False if there is none. */
static bool project_edge(const tr_hud *hud, const tr_view *view, tr_vec3 a, tr_vec3 b, tr_outline_edge *edge)
{
    double depth_a = tr_dot(tr_sub(a, view->eye), view->axes.forward) - 2 * view->near;
    double depth_b = tr_dot(tr_sub(b, view->eye), view->axes.forward) - 2 * view->near;
    if (depth_a <= 0 && depth_b <= 0)
        return false;
    if (depth_a < 0 || depth_b < 0)
        *(depth_a < 0 ? &a : &b) = tr_add_scaled(a, tr_sub(b, a), depth_a / (depth_a - depth_b));
    return tr_hud_project(hud, view, a, &edge->ax, &edge->ay) && tr_hud_project(hud, view, b, &edge->bx, &edge->by);
}

tr_box_outline tr_inspector_outline(const tr_inspector *in, const tr_hud *hud, const tr_view *view)
{
    tr_box_outline outline = {0};
    if (!has_choice(in))
        return outline;
    tr_box box = tr_node_bounds(world_of(in), in->chosen);
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 1; axis < 8; axis *= 2)
            if (!(corner & axis))
                outline.count += project_edge(hud, view, tr_box_corner(box, corner), tr_box_corner(box, corner | axis),
                                              &outline.items[outline.count]);
    return outline;
}

static void draw_edges(tr_hud *hud, const tr_box_outline *outline, double width, tr_color color)
{
    for (const tr_outline_edge *e = outline->items; e < outline->items + outline->count; e++) {
        double length = hypot(e->bx - e->ax, e->by - e->ay) + width;
        tr_area area = {(e->ax + e->bx - length) / 2, (e->ay + e->by - width) / 2, length, width};
        tr_panel_rounded_rectangle(&hud->panel, area, width / 2, tr_degrees(atan2(e->by - e->ay, e->bx - e->ax)),
                                   color);
    }
}

void tr_inspector_draw_outline(const tr_inspector *in, tr_hud *hud, const tr_view *view)
{
    tr_box_outline outline = tr_inspector_outline(in, hud, view);
    double width = round(hud->em / 8);
    draw_edges(hud, &outline, width + 2, tr_faded(TR_DARK_INK, 0.4));
    draw_edges(hud, &outline, width, TR_ACCENT);
}

static char *notable_value(const tr_world *world, tr_node node, tr_property_id id)
{
    char *text = tr_describe_property(world, node, tr_property_by_id(id));
    if (text && !tr_is_notable(id, text))
        tr_replace_text(&text, NULL);
    return text;
}

static void draw_properties(const tr_inspector *in, tr_hud *hud, tr_card *card, double foot)
{
    double size = round(0.85 * hud->em), indent = NAME_WIDTH * hud->em;
    for (int id = 1; id < TR_PROPERTY_END && card->y + TR_LINE_PITCH * size < foot; id++) {
        char *whole = notable_value(world_of(in), in->chosen, (tr_property_id)id);
        if (!whole)
            continue;
        char *text = tr_shortened(whole, LONGEST_VALUE_SHOWN);
        tr_panel_write(&hud->panel, card->x, card->y, tr_property_by_id((tr_property_id)id)->name,
                       (tr_pen){size, 0, TR_QUIET_INK, .monospaced = true});
        card->y += tr_panel_write(&hud->panel, card->x + indent, card->y, text,
                                  (tr_pen){size, card->width - indent, TR_INK, .monospaced = true})
                       .height;
        free(whole);
        free(text);
    }
    card->y += 0.5 * hud->em;
}

static void draw_path(const tr_inspector *in, tr_hud *hud, tr_card *card)
{
    const tr_world *world = world_of(in);
    char *path = tr_describe_path(world, in->chosen), *shown = tr_shortened(path, LONGEST_PATH_SHOWN);
    size_t parts = 0;
    TR_EACH_CHILD (part, world, in->chosen)
        parts++;
    const char *kind = tr_kind_name(tr_node_kind(world, in->chosen));
    char *note = parts ? tr_format("%s with %zu part%s; click again to go in", kind, parts, parts > 1 ? "s" : "")
                       : tr_copy_text(kind);
    tr_card_write(hud, card, shown, (tr_pen){1.1 * hud->em, 0, TR_ACCENT, true});
    card->y -= 0.5 * hud->em;
    tr_card_write(hud, card, note, (tr_pen){0.85 * hud->em, 0, TR_QUIET_INK});
    free(path);
    free(shown);
    free(note);
}

void tr_inspector_draw_card(const tr_inspector *in, tr_hud *hud, double foot)
{
    double width = round(tr_min(CARD_WIDTH * hud->em, hud->panel.width - 2 * hud->margin));
    tr_card card = tr_hud_open_card(hud, hud->panel.width - hud->margin - width, hud->margin, width);
    if (has_choice(in)) {
        draw_path(in, hud, &card);
        draw_properties(in, hud, &card, foot - 4.6 * hud->em);
    } else {
        tr_card_write(hud, &card, "Inspector", (tr_pen){1.1 * hud->em, 0, TR_INK, true});
    }
    const tr_hint hints[] = {{"Click", has_choice(in) ? NULL : "an object"},
                             {"Drag", may_move(in) ? "move" : NULL},
                             {"Shift", may_move(in) ? "up, down" : NULL},
                             {"F8", has_choice(in) ? "copy" : NULL, "f8"},
                             {"F5", "close", "f5"},
                             {0}};
    tr_card_hints(hud, &card, hints, 2);
    tr_hud_close_card(hud, &card);
}
