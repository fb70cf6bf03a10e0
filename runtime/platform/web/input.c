/* The page's input: JSON messages with keys, pointers, typed text and actions, given to the same console as a window's.
 */
#include "base/clock.h"
#include "base/keys.h"
#include "platform/web/game_input.h"
#include "platform/web/mirrors.h"
#include "platform/web/visit.h"

static const char *text_of(const tr_json *message, const char *key)
{
    const char *text = tr_json_text(message, key);
    return text ? text : "";
}

static double number_of(const tr_json *message, const char *key)
{
    double number = 0;
    tr_json_number(message, key, &number);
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

static bool say(tr_console *c, const tr_json *message)
{
    tr_typing before = c->typing;
    bool is_sent = submit(c, TR_TYPING_CHAT, text_of(message, "text"));
    c->typing = before;
    return is_sent;
}

static bool draft_answer(tr_console *c, const tr_json *message)
{
    tr_line_set(&c->question.answer, text_of(message, "text"));
    return true;
}

static bool answer(tr_console *c, const tr_json *message)
{
    const char *text = text_of(message, "text");
    if (!tr_console_question(c))
        return false;
    if (strlen(text) > TR_LONGEST_TYPED_LINE)
        return refuse(c, "That is too long to send.");
    if (*text)
        return draft_answer(c, message) && tr_console_send_answer(c);
    tr_console_pass_question(c);
    return true;
}

static bool choose_answer(tr_console *c, const tr_json *message)
{
    double index = number_of(message, "index");
    return index >= 0 && index < (double)c->question.choices.count && tr_console_choose_answer(c, (size_t)index);
}

static bool take_layout(tr_console *c, const tr_json *message)
{
    tr_web_read_layout(c->context, message);
    return true;
}

static bool restore_drafts(tr_console *c, const tr_json *message)
{
    tr_console_read_drafts(c, message);
    return true;
}

static bool set_focus(tr_console *c, const tr_json *message)
{
    take(c, (tr_input){tr_json_flag(message, "on") ? TR_INPUT_FOCUS_GAINED : TR_INPUT_FOCUS_LOST});
    return true;
}

static bool act(tr_console *c, const tr_json *message)
{
    return tr_console_act(c, text_of(message, "id"));
}

static bool hold(tr_console *c, const tr_json *message)
{
    return tr_console_hold(c, text_of(message, "id"), tr_json_flag(message, "down"));
}

const char *tr_web_action_for_key(const tr_web_visit *v, const char *code)
{
    const char *key = tr_key_name(tr_key_by_position(code));
    const tr_action *action = key ? tr_action_for_key(v->console, key) : NULL;
    return action ? action->id : "";
}

static bool press_key(tr_console *c, const tr_json *message)
{
    const char *key = tr_key_name(tr_key_by_position(text_of(message, "code")));
    tr_console_take(c, &(tr_input){TR_INPUT_KEY, .down = tr_json_flag(message, "down")}, key, c->now);
    return key != NULL;
}

static bool release_keys(tr_console *c, const tr_json *message)
{
    tr_console_release_keys(c);
    return true;
}

/* The page gives places as shares of the canvas. */
static tr_input pointing(const tr_console *c, const tr_json *message, tr_input_type type)
{
    return (tr_input){type, .x = number_of(message, "x") * c->hud.panel.width,
                      .y = number_of(message, "y") * c->hud.panel.height};
}

static bool press_button(tr_console *c, const tr_json *message)
{
    tr_input input = pointing(c, message, TR_INPUT_BUTTON);
    input.button = (int)tr_clamp(number_of(message, "button"), 0, TR_RIGHT_BUTTON + 1);
    input.down = tr_json_flag(message, "down");
    input.slop = number_of(message, "slop") * c->hud.panel.height;
    if (input.button < TR_LEFT_BUTTON || input.button > TR_RIGHT_BUTTON)
        return false;
    take(c, input);
    return true;
}

static bool move_pointer(tr_console *c, const tr_json *message)
{
    tr_input input = pointing(c, message, c->pointer.button ? TR_INPUT_DRAG : TR_INPUT_HOVER);
    input.dx = input.x - c->pointer.x;
    input.dy = input.y - c->pointer.y;
    take(c, input);
    return true;
}

static bool cancel_pointer(tr_console *c, const tr_json *message)
{
    take(c, (tr_input){TR_INPUT_POINTER_CANCELLED});
    return true;
}

static bool drag(tr_console *c, const tr_json *message)
{
    tr_input by = pointing(c, message, TR_INPUT_DRAG);
    tr_console_look_around(c, by.x, by.y);
    return true;
}

static bool turn_wheel(tr_console *c, const tr_json *message)
{
    take(c, (tr_input){TR_INPUT_WHEEL, .dy = number_of(message, "notches")});
    return true;
}

static bool choose(tr_console *c, const tr_json *message)
{
    double item = number_of(message, "item");
    if (item < c->build_tool.first_item || item >= c->build_tool.end_item)
        return false;
    tr_console_choose(c, (int)item);
    return true;
}

static bool set_detail(tr_console *c, const tr_json *message)
{
    return c->typing == TR_TYPING_DETAIL && submit(c, TR_TYPING_DETAIL, text_of(message, "text"));
}

size_t tr_web_largest_upload(void)
{
    return TR_MAX_UPLOAD_SIZE;
}

static bool check_size(tr_console *c, const tr_json *message)
{
    tr_error err;
    return number_of(message, "size") <= TR_MAX_UPLOAD_SIZE ||
           tr_fail(&err, TR_LIMIT, "a model's file is at most %d MB", TR_MAX_UPLOAD_SIZE >> 20) ||
           refuse(c, err.message);
}

static bool use_model(tr_console *c, const tr_json *message)
{
    tr_error err;
    if (!check_size(c, message))
        return false;
    if (!tr_build_tool_takes(&c->build_tool, TR_DETAIL_SOURCE))
        tr_build_tool_choose(&c->build_tool, tr_palette_size() - 1);
    tr_console_act(c, "cancel");
    return tr_build_tool_set_detail(&c->build_tool, TR_DETAIL_SOURCE, text_of(message, "source"), &err) ||
           refuse(c, err.message);
}

static bool wear(tr_console *c, const tr_json *message)
{
    tr_error err;
    return check_size(c, message) &&
           (tr_send_request(c->visitor, "wear", 0, NULL, text_of(message, "source"), &err) || refuse(c, err.message));
}

static const struct {
    const char *type;
    bool (*run)(tr_console *c, const tr_json *message);
    bool needs_building;
} HANDLERS[] = {{"say", say},
                {"answer", answer},
                {"draftAnswer", draft_answer},
                {"chooseAnswer", choose_answer},
                {"layout", take_layout},
                {"restore", restore_drafts},
                {"act", act},
                {"hold", hold},
                {"focus", set_focus},
                {"key", press_key},
                {"release", release_keys},
                {"play", tr_web_take_game_input},
                {"button", press_button},
                {"move", move_pointer},
                {"leave", cancel_pointer},
                {"drag", drag},
                {"wheel", turn_wheel},
                {"mirror", tr_work_mirror},
                {"wear", wear},
                {"choose", choose, true},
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

static bool dispatch(tr_web_visit *v, const tr_json *message)
{
    tr_console *c = v->console;
    c->now = tr_real_seconds();
    for (size_t i = 0; i < TR_COUNT(HANDLERS); i++)
        if (strcmp(text_of(message, "type"), HANDLERS[i].type) == 0) {
            bool is_done = (c->build_tool.is_active || !HANDLERS[i].needs_building) && HANDLERS[i].run(c, message);
            open_in_page(v);
            return is_done;
        }
    return false;
}

bool tr_web_send(tr_web_visit *v, const char *message, size_t size)
{
    tr_json parsed;
    bool is_done = tr_json_parse(message, size, &parsed) && dispatch(v, &parsed);
    tr_json_free(&parsed);
    return is_done;
}
