/* Tells the page of the controls and the focus, in the shapes that page/mirrors.js describes, and takes its input. */
#include "platform/web/mirrors.h"

#include "base/keys.h"
#include "base/table.h"
#include "scene/components/control.h"
#include "scene/components/label.h"
#include "scene/components/sign.h"
#include "ui/controls/usable.h"

#include <string.h>

static const tr_screen_layout *layout_of(const tr_console *c)
{
    return &c->hud.panel.screen->layout;
}

static bool is_mirrored(const tr_world *world, tr_node node)
{
    return node && tr_node_exists(world, node) && (tr_node_control(world, node) || tr_node_is_in_panel(world, node));
}

static uint64_t fold(uint64_t digest, const void *bytes, size_t size)
{
    return tr_hash_number(digest) + (size ? tr_hash_bytes(bytes, size) : 0);
}

/* Differs whenever the mirrors would, and costs much less than writing them. */
static uint64_t digest_of(const tr_console *c)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    const tr_screen_layout *layout = layout_of(c);
    uint64_t digest = fold(c->controls.fresh_starts + 1, &layout->stage_panel, sizeof(tr_area));
    digest = fold(digest, layout->options.items, layout->options.count * sizeof(tr_area));
    TR_EACH (item, layout->items) {
        if (!is_mirrored(world, item->node))
            continue;
        const tr_control_settings *control = tr_node_control(world, item->node);
        const tr_text texts[] = {tr_node_label(world, item->node), tr_node_sign(world, item->node)->text,
                                 control ? control->choices : TR_NO_TEXT, control ? control->unit : TR_NO_TEXT};
        const tr_area areas[] = {item->area, item->visible, item->box, item->track};
        digest = fold(digest + item->node + item->is_enabled, areas, sizeof areas);
        for (size_t i = 0; i < TR_COUNT(texts); i++)
            digest = fold(digest, texts[i].bytes, texts[i].size);
        if (!control)
            continue;
        const double range[] = {control->min, control->max, control->step};
        const char *value = tr_controls_value(c, item->node);
        digest = fold(fold(digest, range, sizeof range), value, strlen(value));
    }
    return digest;
}

static void put_area(tr_buffer *out, const char *key, tr_area area)
{
    const double numbers[] = {area.x, area.y, area.width, area.height};
    tr_json_open(out, key, '[');
    for (size_t i = 0; i < TR_COUNT(numbers); i++)
        tr_buffer_print(out, i ? ",%d" : "%d", (int)tr_clamp(round(numbers[i]), -1e9, 1e9));
    tr_json_close(out, ']');
}

static void put_owned_text(tr_buffer *out, const char *key, char *text)
{
    tr_json_put_text(out, key, text);
    free(text);
}

static void put_slider(const tr_console *c, const tr_screen_item *item, tr_buffer *out)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    const tr_control_settings *slider = tr_node_control(world, item->node);
    tr_json_put_number(out, "min", slider->min);
    tr_json_put_number(out, "max", slider->max);
    tr_json_put_number(out, "step", slider->step);
    put_owned_text(out, "display", tr_control_display(world, item->node, tr_controls_value(c, item->node)));
    double half = item->thumb.width / 2;
    put_area(out, "box",
             (tr_area){item->track.x - half, item->area.y, item->track.width + 2 * half, item->area.height});
}

static void put_choice(const tr_console *c, const tr_screen_item *item, tr_buffer *out)
{
    tr_text choices = tr_node_control(tr_visitor_world(c->visitor), item->node)->choices;
    tr_json_open(out, "choices", '[');
    for (tr_text choice = {0}; tr_choices_next(choices, &choice);)
        put_owned_text(out, NULL, tr_copy(choice.bytes, choice.size));
    tr_json_close(out, ']');
    tr_json_open(out, "segments", '[');
    for (size_t i = 0; i < item->option_count && !item->is_list; i++)
        put_area(out, NULL, layout_of(c)->options.items[item->first_option + i]);
    tr_json_close(out, ']');
}

static const char *kind_name(tr_kind kind, bool is_list)
{
    static const struct {
        tr_kind kind;
        const char *name;
    } NAMES[] = {{TR_SLIDER_CONTROL, "slider"}, {TR_TOGGLE_CONTROL, "toggle"}, {TR_CHOICE_CONTROL, "segments"},
                 {TR_FIELD_CONTROL, "field"},   {TR_BUTTON_CONTROL, "button"}, {TR_PANEL, "panel"}};
    for (size_t i = 0; i < TR_COUNT(NAMES); i++)
        if (NAMES[i].kind == kind)
            return is_list ? "list" : NAMES[i].name;
    return "text";
}

static void put_mirror(const tr_console *c, const tr_screen_item *item, tr_buffer *out)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    tr_node node = item->node;
    tr_kind kind = tr_node_kind(world, node);
    tr_json_open(out, NULL, '{');
    tr_json_put_id(out, "id", node);
    tr_json_put_id(out, "panel", tr_node_is_in_panel(world, node) ? tr_node_parent(world, node) : TR_WORLD);
    tr_json_put_text(out, "kind", kind_name(kind, item->is_list));
    tr_json_put_text(out, "key", kind & TR_ANY_CONTROL ? tr_control_key(world, node) : "");
    tr_text label = kind & TR_ANY_TEXT ? tr_node_sign(world, node)->text : tr_node_label(world, node);
    put_owned_text(out, "label",
                   label.size || !(kind & TR_TIED_CONTROL) ? tr_text_printable(label)
                                                           : tr_copy_text(tr_control_key(world, node)));
    tr_json_put_flag(out, "enabled", item->is_enabled);
    put_area(out, "area", item->area);
    put_area(out, "visible", item->visible);
    if (kind == TR_TOGGLE_CONTROL)
        tr_json_put_text(out, "value", tr_toggle_state(tr_controls_value(c, node)) == 1 ? "1" : "0");
    else if (kind & TR_TIED_CONTROL)
        tr_json_put_text(out, "value", tr_controls_value(c, node));
    if (kind == TR_SLIDER_CONTROL)
        put_slider(c, item, out);
    if (kind == TR_CHOICE_CONTROL)
        put_choice(c, item, out);
    if (kind == TR_FIELD_CONTROL)
        put_area(out, "box", item->box);
    tr_json_close(out, '}');
}

void tr_web_put_mirrors(tr_web_visit *v, tr_buffer *out)
{
    const tr_console *c = v->console;
    uint64_t digest = digest_of(c);
    if (digest == v->mirrors)
        return;
    v->mirrors = digest;
    const tr_screen_layout *layout = layout_of(c);
    tr_json_open(out, "mirrors", '{');
    put_area(out, "stagePanel", layout->stage_panel);
    tr_json_open(out, "items", '[');
    TR_EACH (item, layout->items)
        if (is_mirrored(tr_visitor_world(c->visitor), item->node))
            put_mirror(c, item, out);
    tr_json_close(out, ']');
    tr_json_close(out, '}');
}

void tr_web_put_focus(const tr_web_visit *v, tr_buffer *out)
{
    const tr_console *c = v->console;
    const tr_world *world = tr_visitor_world(c->visitor);
    const tr_focus *focus = &c->controls.focus;
    tr_json_open(out, "focus", '{');
    tr_json_put_id(out, "control", focus->control.node);
    tr_json_put_flag(out, "awaited", focus->control.key && !tr_controls_item(c, focus->control.node));
    if (focus->object && tr_node_exists(world, focus->object)) {
        tr_area ring = {0};
        tr_focus_ring(c, &v->view, &ring);
        tr_json_open(out, "object", '{');
        tr_json_put_id(out, "id", focus->object);
        put_owned_text(out, "name", tr_usable_name(world, focus->object));
        tr_json_put_text(out, "hint", tr_focus_hint(c));
        put_area(out, "area", ring);
        tr_json_close(out, '}');
    }
    tr_json_close(out, '}');
}

static double number_of(const tr_json *message, const char *key)
{
    double number = 0;
    tr_json_number(message, key, &number);
    return number;
}

/* TR_WORLD if the page means a control that has gone. */
static tr_node control_of(const tr_console *c, const tr_json *message)
{
    tr_node node = tr_json_id(message, "id");
    return tr_controls_item(c, node) && tr_node_kind(tr_visitor_world(c->visitor), node) & TR_ANY_CONTROL ? node
                                                                                                          : TR_WORLD;
}

static bool point(tr_console *c, const tr_json *message, tr_input_type type, bool down)
{
    /* In CSS pixels. */
    static const double FINGER_SLOP = 10;
    tr_input input = {type,
                      .down = down,
                      .button = (int)tr_clamp(number_of(message, "button") + 1, TR_LEFT_BUTTON, TR_RIGHT_BUTTON),
                      .x = number_of(message, "x"),
                      .y = number_of(message, "y"),
                      .dy = number_of(message, "notches"),
                      .slop = tr_json_flag(message, "finger") ? FINGER_SLOP : 0};
    return tr_console_point_at_mirrors(c, &input);
}

/* False if the viewer does not know the key. */
static bool press_key(tr_console *c, const tr_json *message)
{
    const char *code = tr_json_text(message, "code"), *key = code ? tr_key_name(tr_key_by_position(code)) : NULL;
    tr_console_take(c, &(tr_input){TR_INPUT_KEY, .down = true, .shifted = tr_json_flag(message, "shifted")}, key,
                    c->now);
    return key != NULL;
}

static bool work(tr_console *c, const tr_json *message, const char *event)
{
    static const struct {
        const char *name;
        tr_input_type type;
        bool down;
    } POINTING[] = {{"down", TR_INPUT_BUTTON, true},  {"up", TR_INPUT_BUTTON},
                    {"move", TR_INPUT_HOVER},         {"cancel", TR_INPUT_POINTER_CANCELLED},
                    {"leave", TR_INPUT_POINTER_LEFT}, {"wheel", TR_INPUT_WHEEL}};
    for (size_t i = 0; i < TR_COUNT(POINTING); i++)
        if (strcmp(event, POINTING[i].name) == 0)
            return point(c, message, POINTING[i].type, POINTING[i].down);
    if (strcmp(event, "key") == 0)
        return press_key(c, message);
    if (strcmp(event, "tab") == 0) {
        tr_focus_take_tab(c, tr_json_flag(message, "shifted"));
        return true;
    }
    if (strcmp(event, "last") == 0)
        return tr_focus_move(c, -1);
    tr_node control = control_of(c, message);
    const char *text = tr_json_text(message, "text");
    if (strcmp(event, "focus") == 0 && control) {
        tr_focus_control(c, control, tr_json_flag(message, "shown"));
    } else if (strcmp(event, "object") == 0) {
        return tr_focus_object(c, tr_json_id(message, "id"));
    } else if (strcmp(event, "blur") == 0) {
        tr_focus_clear(c);
    } else if (strcmp(event, "type") == 0 && text) {
        tr_text_field_replace(c, text);
    } else if (strcmp(event, "enter") == 0) {
        tr_text_field_type(c, &(tr_input){TR_INPUT_EDIT, .edit = TR_TEXT_EDIT_SUBMIT});
    } else if (strcmp(event, "set") == 0 && control && text) {
        char *value = tr_control_accept(tr_visitor_world(c->visitor), control, text, &(tr_error){0});
        if (value)
            tr_controls_set(c, control, value);
        free(value);
    } else if (strcmp(event, "use") == 0) {
        tr_focus_press_object(c);
        tr_focus_release_object(c);
    } else {
        return false;
    }
    return true;
}

bool tr_work_mirror(tr_console *c, const tr_json *message)
{
    const char *event = tr_json_text(message, "event");
    c->active_at = c->now;
    return event && work(c, message, event);
}
