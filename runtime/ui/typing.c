/* Where typed text goes: to the chat, to the script's question or fields, or into a build. */
#include "ui/console_state.h"

enum { ENTRIES_A_PAGE = 5 };

void tr_console_release_keys(tr_console *c)
{
    tr_keypad_release_all(&c->keypad, c->visitor);
    tr_focus_release_keys(c);
}

void tr_console_begin_typing(tr_console *c, tr_typing typing)
{
    tr_keypad_release_all(&c->keypad, c->visitor);
    c->typing = typing;
    c->shows_help = false;
    c->hint_until = 0;
}

void tr_console_ask_detail(tr_console *c, tr_detail detail)
{
    char *text = tr_build_tool_detail(&c->build_tool, c->visitor, detail);
    tr_line_set(&c->reply, text);
    free(text);
    c->detail = detail;
    tr_console_begin_typing(c, TR_TYPING_DETAIL);
}

const char *tr_console_detail_question(const tr_console *c)
{
    const tr_build_tool *tool = &c->build_tool;
    tr_detail detail = c->detail;
    if (detail != TR_DETAIL_DESTINATION)
        return detail == TR_DETAIL_TEXT ? "What should it say?" : "Which model? Give its URL, or the path of a file.";
    if (tool->fields & TR_BUILD_URL)
        return "Which web page should it open?";
    return tool->selected
               ? "Where should it lead? Give x y z."
               : "Where should it lead? Give x y z, or keep the spot where you stand and carry the pad elsewhere.";
}

static void end_typing(tr_console *c)
{
    if (c->typing == TR_TYPING_DETAIL)
        tr_line_set(&c->reply, "");
    c->typing = TR_NOT_TYPING;
    c->log.scrolled = 0;
}

static void submit_chat(tr_console *c)
{
    if (*c->chat.text && tr_console_visit(c)->presence == TR_CONNECTING) {
        tr_console_report(c, TR_NOT_CONNECTED, true);
        return;
    }
    char *text = tr_line_take(&c->chat);
    end_typing(c);
    if (*text && !tr_console_command(c, text))
        tr_visitor_say(c->visitor, text);
    free(text);
}

static void submit_answer(tr_console *c)
{
    tr_console_send_answer(c);
}

static void submit_detail(tr_console *c)
{
    tr_error err;
    char *text = tr_line_take(&c->reply);
    if (tr_build_tool_set_detail(&c->build_tool, c->detail, text, &err)) {
        c->outcome_until = 0;
        end_typing(c);
    } else {
        tr_console_report(c, err.message, true);
        tr_line_set(&c->reply, text);
    }
    free(text);
}

static void cancel(tr_console *c)
{
    if (c->typing == TR_TYPING_CHAT)
        tr_line_set(&c->chat, "");
    if (c->typing == TR_TYPING_ANSWER)
        tr_console_pass_question(c);
    end_typing(c);
}

void tr_console_type(tr_console *c, const tr_input *input)
{
    static void (*const submit[])(tr_console *) = {
        [TR_TYPING_CHAT] = submit_chat, [TR_TYPING_ANSWER] = submit_answer, [TR_TYPING_DETAIL] = submit_detail};
    tr_line_editor *line = c->typing == TR_TYPING_CHAT     ? &c->chat
                           : c->typing == TR_TYPING_ANSWER ? &c->question.answer
                                                           : &c->reply;
    if (!c->typing || (c->typing == TR_TYPING_ANSWER && tr_console_type_choice(c, input)))
        return;
    if (c->typing == TR_TYPING_FIELD) {
        tr_text_field_type(c, input);
    } else if (input->type == TR_INPUT_TEXT) {
        if (!tr_line_insert(line, input->text))
            tr_console_report(c, "The line is full, so the rest was left out.", true);
    } else if (input->edit == TR_TEXT_EDIT_SUBMIT) {
        submit[c->typing](c);
    } else if (input->edit == TR_TEXT_EDIT_CANCEL) {
        cancel(c);
    } else if (input->edit == TR_TEXT_EDIT_PAGE_UP || input->edit == TR_TEXT_EDIT_PAGE_DOWN) {
        tr_chat_log_scroll(&c->log, input->edit == TR_TEXT_EDIT_PAGE_UP ? ENTRIES_A_PAGE : -ENTRIES_A_PAGE);
    } else {
        tr_line_edit(line, input->edit);
    }
}
