/* The box for the script's question. It never closes under someone who is typing, or their keys would go on to walk
 * and build: when the question goes, with the connection or the script, the box stays and says so. */
#include "ui/console_state.h"

#include <string.h>

/* In seconds: how long an empty box outlasts its question, and how long a broken connection can go unnoticed. */
static const double LINGERING_TIME = 2, LONGEST_UNNOTICED_BREAK = 30;

const char *tr_console_question(const tr_console *c)
{
    return c->question.is_open ? c->question.text : NULL;
}

const char *tr_console_question_note(const tr_console *c)
{
    if (!c->question.is_open || tr_console_visit(c)->question)
        return NULL;
    return tr_console_visit(c)->presence == TR_PRESENT ? "This question has been withdrawn."
                                                       : "Reconnecting… What you have typed is kept.";
}

static void close_box(tr_console *c)
{
    c->question.is_open = false;
    if (c->typing == TR_TYPING_ANSWER)
        c->typing = TR_NOT_TYPING;
}

static void explain_unsent(tr_console *c)
{
    char *text = tr_format("The question was withdrawn, so your answer was not sent: %s", c->question.answer.text);
    tr_console_notify(c, text);
    free(text);
}

static void show(tr_console *c, const char *asked)
{
    tr_question_box *box = &c->question;
    bool is_new = !box->text || strcmp(box->text, asked) != 0;
    if (is_new && box->is_open && *box->answer.text)
        explain_unsent(c);
    if (is_new) {
        tr_line_set(&box->answer, "");
        tr_replace_text(&box->text, asked);
    }
    /* Someone who is walking or typing is not interrupted; Enter takes them to it. */
    if ((is_new || !box->is_open) && !c->typing && !c->keypad.held.count)
        tr_console_begin_typing(c, TR_TYPING_ANSWER);
    box->is_open = true;
    tr_replace_text(&box->sent, NULL);
}

void tr_console_follow_question(tr_console *c)
{
    const tr_visit *visit = tr_console_visit(c);
    tr_question_box *box = &c->question;
    if (visit->question)
        show(c, visit->question);
    /* It may not have arrived, and then the question comes again. */
    if (visit->presence == TR_CONNECTING && box->sent && c->now < box->needed_at + LONGEST_UNNOTICED_BREAK) {
        tr_line_set(&box->answer, box->sent);
        tr_replace_text(&box->sent, NULL);
    }
    if (!box->is_open)
        return;
    if (visit->question || visit->presence != TR_PRESENT || *box->answer.text)
        box->needed_at = c->now;
    if (c->now > box->needed_at + LINGERING_TIME || visit->presence == TR_TURNED_AWAY)
        close_box(c);
}

bool tr_console_send_answer(tr_console *c)
{
    const tr_visit *visit = tr_console_visit(c);
    tr_question_box *box = &c->question;
    tr_console_follow_question(c);
    if (!box->is_open || !box->answer.text[strspn(box->answer.text, " ")])
        return false;
    if (!visit->question && visit->presence != TR_PRESENT) {
        tr_console_report(c, TR_NOT_CONNECTED, true);
        return false;
    }
    close_box(c);
    if (!visit->question) {
        explain_unsent(c);
        return false;
    }
    box->sent = tr_line_take(&box->answer);
    tr_visitor_answer(c->visitor, box->sent);
    return true;
}

void tr_console_pass_question(tr_console *c)
{
    tr_visitor_answer(c->visitor, "");
    tr_line_set(&c->question.answer, "");
    close_box(c);
}
