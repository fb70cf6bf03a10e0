/* What the page asks for, done through the same console as the desktop's. */
#include "base/clock.h"
#include "base/keys.h"
#include "platform/web/visit.h"

static const char *text_of(const tr_json *action, const char *key)
{
    const char *text = tr_json_text(action, key);
    return text ? text : "";
}

static double number_of(const tr_json *action, const char *key)
{
    double number = 0;
    tr_json_number(action, key, &number);
    return number;
}

static bool refuse(tr_console *c, const char *why)
{
    tr_console_report(c, why, true);
    return false;
}

static void take(tr_console *c, tr_input input)
{
    tr_console_take(c, &input, NULL, c->now);
}

/* As if typed and entered. A line that the console keeps open has been refused. */
static bool submit(tr_console *c, tr_typing typing, const char *text)
{
    if (strlen(text) > TR_LONGEST_TYPED_LINE)
        return refuse(c, "That is too long to send.");
    c->typing = typing;
    tr_line_set(typing == TR_TYPING_CHAT ? &c->chat : &c->reply, text);
    take(c, (tr_input){TR_INPUT_EDIT, .edit = TR_TEXT_EDIT_SUBMIT});
    return !c->typing;
}

static bool say(tr_console *c, const tr_json *action)
{
    tr_typing before = c->typing;
    bool is_sent = submit(c, TR_TYPING_CHAT, text_of(action, "text"));
    c->typing = before;
    return is_sent;
}

static bool draft_answer(tr_console *c, const tr_json *action)
{
    tr_line_set(&c->question.answer, text_of(action, "text"));
    return true;
}

static bool answer(tr_console *c, const tr_json *action)
{
    const char *text = text_of(action, "text");
    if (!tr_console_question(c))
        return false;
    if (strlen(text) > TR_LONGEST_TYPED_LINE)
        return refuse(c, "That is too long to send.");
    if (*text)
        return draft_answer(c, action) && tr_console_send_answer(c);
    tr_console_pass_question(c);
    return true;
}

static bool restore_drafts(tr_console *c, const tr_json *action)
{
    tr_console_read_drafts(c, action);
    return true;
}

static bool dismiss_link(tr_console *c, const tr_json *action)
{
    return c->link && tr_console_shortcut(c, "n");
}

static bool set_away(tr_console *c, const tr_json *action)
{
    tr_visitor_set_away(c->visitor, tr_json_flag(action, "on"));
    return true;
}

static bool set_focus(tr_console *c, const tr_json *action)
{
    take(c, (tr_input){tr_json_flag(action, "on") ? TR_INPUT_FOCUS_GAINED : TR_INPUT_FOCUS_LOST});
    return true;
}

static bool press_key(tr_console *c, const tr_json *action)
{
    const char *key = tr_key_name(tr_key_by_position(text_of(action, "code")));
    tr_console_take(c, &(tr_input){TR_INPUT_KEY, .down = tr_json_flag(action, "down")}, key, c->now);
    return key != NULL;
}

static bool release_keys(tr_console *c, const tr_json *action)
{
    tr_console_release_keys(c);
    return true;
}

static bool tilt_stick(tr_console *c, const tr_json *action)
{
    c->keypad.stick.ahead = number_of(action, "ahead");
    c->keypad.stick.right = number_of(action, "right");
    c->keypad.stick.runs = tr_json_flag(action, "run");
    return true;
}

/* The page gives places as shares of the canvas. */
static tr_input pointing(const tr_console *c, const tr_json *action, tr_input_type type)
{
    return (tr_input){type, .x = number_of(action, "x") * c->hud.panel.width,
                      .y = number_of(action, "y") * c->hud.panel.height};
}

static bool press_button(tr_console *c, const tr_json *action)
{
    tr_input input = pointing(c, action, TR_INPUT_BUTTON);
    input.button = (int)tr_clamp(number_of(action, "button"), 0, TR_RIGHT_BUTTON + 1);
    input.down = tr_json_flag(action, "down");
    if (input.button < TR_LEFT_BUTTON || input.button > TR_RIGHT_BUTTON)
        return false;
    take(c, input);
    return true;
}

static bool move_pointer(tr_console *c, const tr_json *action)
{
    tr_input input = pointing(c, action, c->pointer.button ? TR_INPUT_DRAG : TR_INPUT_HOVER);
    input.dx = input.x - c->pointer.x;
    input.dy = input.y - c->pointer.y;
    take(c, input);
    return true;
}

/* It ends as a drag does, which is no click. */
static bool cancel_pointer(tr_console *c, const tr_json *action)
{
    if (c->pointer.button) {
        c->pointer.is_dragging = true;
        take(c, (tr_input){TR_INPUT_BUTTON, .button = c->pointer.button});
    }
    take(c, (tr_input){TR_INPUT_POINTER_LEFT});
    return true;
}

static bool drag(tr_console *c, const tr_json *action)
{
    tr_input by = pointing(c, action, TR_INPUT_DRAG);
    tr_console_look_around(c, by.x, by.y);
    return true;
}

static bool turn_wheel(tr_console *c, const tr_json *action)
{
    take(c, (tr_input){TR_INPUT_WHEEL, .dy = number_of(action, "notches")});
    return true;
}

static bool set_flying(tr_console *c, const tr_json *action)
{
    c->keypad.flying = tr_json_flag(action, "on") && tr_console_visit(c)->walk.may_fly;
    return true;
}

static bool set_first_person(tr_console *c, const tr_json *action)
{
    c->viewpoint->first_person = tr_json_flag(action, "on");
    return true;
}

static bool cancel_detail(tr_console *c, const tr_json *action)
{
    if (c->typing == TR_TYPING_DETAIL)
        take(c, (tr_input){TR_INPUT_EDIT, .edit = TR_TEXT_EDIT_CANCEL});
    return true;
}

static bool set_building(tr_console *c, const tr_json *action)
{
    cancel_detail(c, action);
    return tr_console_set_building(c, tr_json_flag(action, "on"));
}

static bool set_picking(tr_console *c, const tr_json *action)
{
    c->build_tool.is_picking = tr_json_flag(action, "on") && !c->build_tool.selected;
    return true;
}

static bool undo_or_redo(tr_console *c, const tr_json *action)
{
    tr_console_step_through_history(c, text_of(action, "type"));
    return true;
}

static bool place(tr_console *c, const tr_json *action)
{
    return !c->typing && tr_console_click_to_place(c);
}

static bool choose(tr_console *c, const tr_json *action)
{
    double item = number_of(action, "item");
    if (item < c->build_tool.first_item || item >= c->build_tool.end_item)
        return false;
    tr_console_choose(c, (int)item);
    return true;
}

static bool adjust(tr_console *c, const tr_json *action)
{
    static const char *const keys[][2] = {{"turnLeft", "q"},
                                          {"turnRight", "e"},
                                          {"lower", "z"},
                                          {"raise", "x"},
                                          {"smaller", "minus"},
                                          {"larger", "equal"},
                                          {"nearer", "bracketleft"},
                                          {"further", "bracketright"},
                                          {"color", "r"},
                                          {"grid", "g"},
                                          {"move", "m"},
                                          {"delete", "delete"}};
    const char *how = text_of(action, "how");
    if (strcmp(how, "deselect") == 0 && c->build_tool.selected)
        return tr_console_shortcut(c, "escape");
    for (size_t i = 0; i < TR_COUNT(keys); i++)
        if (strcmp(how, keys[i][0]) == 0)
            return !c->typing && tr_console_shortcut(c, keys[i][1]) && !c->typing;
    return false;
}

static bool shape(tr_console *c, const tr_json *action)
{
    return tr_console_command(c, text_of(action, "line"));
}

static bool ask_detail(tr_console *c, const tr_json *action)
{
    for (tr_detail detail = TR_DETAIL_SOURCE; detail <= TR_DETAIL_DESTINATION; detail++)
        if (strcmp(text_of(action, "kind"), tr_web_detail_name(detail)) == 0 &&
            tr_build_tool_takes(&c->build_tool, detail)) {
            tr_console_ask_detail(c, detail);
            return true;
        }
    return false;
}

static bool set_detail(tr_console *c, const tr_json *action)
{
    return c->typing == TR_TYPING_DETAIL && submit(c, TR_TYPING_DETAIL, text_of(action, "text"));
}

size_t tr_web_largest_upload(void)
{
    return TR_MAX_UPLOAD_SIZE;
}

static bool check_size(tr_console *c, const tr_json *action)
{
    tr_error err;
    return number_of(action, "size") <= TR_MAX_UPLOAD_SIZE ||
           tr_fail(&err, TR_LIMIT, "a model's file is at most %d MB", TR_MAX_UPLOAD_SIZE >> 20) ||
           refuse(c, err.message);
}

static bool use_model(tr_console *c, const tr_json *action)
{
    tr_error err;
    if (!check_size(c, action))
        return false;
    if (!tr_build_tool_takes(&c->build_tool, TR_DETAIL_SOURCE))
        tr_build_tool_choose(&c->build_tool, tr_palette_size() - 1);
    cancel_detail(c, action);
    return tr_build_tool_set_detail(&c->build_tool, TR_DETAIL_SOURCE, text_of(action, "source"), &err) ||
           refuse(c, err.message);
}

static bool wear(tr_console *c, const tr_json *action)
{
    tr_error err;
    return check_size(c, action) &&
           (tr_send_request(c->visitor, "wear", 0, NULL, text_of(action, "source"), &err) || refuse(c, err.message));
}

static const struct {
    const char *type;
    bool (*run)(tr_console *c, const tr_json *action);
    bool needs_building;
} ACTIONS[] = {{"say", say},
               {"answer", answer},
               {"draftAnswer", draft_answer},
               {"restore", restore_drafts},
               {"dismiss", dismiss_link},
               {"away", set_away},
               {"focus", set_focus},
               {"key", press_key},
               {"release", release_keys},
               {"stick", tilt_stick},
               {"button", press_button},
               {"move", move_pointer},
               {"leave", cancel_pointer},
               {"drag", drag},
               {"wheel", turn_wheel},
               {"fly", set_flying},
               {"firstPerson", set_first_person},
               {"wear", wear},
               {"undo", undo_or_redo},
               {"redo", undo_or_redo},
               {"build", set_building},
               {"cancelDetail", cancel_detail},
               {"choose", choose, true},
               {"pick", set_picking, true},
               {"place", place, true},
               {"adjust", adjust, true},
               {"shape", shape, true},
               {"askDetail", ask_detail, true},
               {"detail", set_detail, true},
               {"model", use_model, true}};

/* Where the desktop would open a line or a card, the page is asked to. */
static void open_in_page(tr_web_visit *v)
{
    tr_console *c = v->console;
    if (c->shows_help)
        tr_web_ask_to_open(v, "help", "");
    if (c->typing == TR_TYPING_CHAT || c->typing == TR_TYPING_ANSWER) {
        tr_web_ask_to_open(v, c->typing == TR_TYPING_CHAT ? "chat" : "answer", c->chat.text);
        c->typing = TR_NOT_TYPING;
    }
    c->shows_help = false;
    tr_line_set(&c->chat, "");
}

static bool act(tr_web_visit *v, const tr_json *action)
{
    tr_console *c = v->console;
    c->now = tr_real_seconds();
    for (size_t i = 0; i < TR_COUNT(ACTIONS); i++)
        if (strcmp(text_of(action, "type"), ACTIONS[i].type) == 0) {
            bool is_done = (c->build_tool.is_active || !ACTIONS[i].needs_building) && ACTIONS[i].run(c, action);
            open_in_page(v);
            return is_done;
        }
    return false;
}

bool tr_web_send(tr_web_visit *v, const char *action, size_t size)
{
    tr_json parsed;
    bool is_done = tr_json_parse(action, size, &parsed);
    if (is_done && v->console)
        is_done = act(v, &parsed);
    else if (is_done)
        tr_web_join(v, &parsed);
    tr_json_free(&parsed);
    return is_done;
}
