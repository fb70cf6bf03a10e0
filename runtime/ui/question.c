/* The box for the script's question. It never closes under someone who is typing, or their keys would go on to walk
 * and build: when the question goes, with the connection or the script, the box stays and says so. */
#include "ui/console_state.h"

#include <limits.h>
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

static bool same_texts(const tr_texts *a, const tr_texts *b)
{
    for (size_t i = 0; i < a->count && i < b->count; i++)
        if (strcmp(a->items[i], b->items[i]) != 0)
            return false;
    return a->count == b->count;
}

static void show(tr_console *c, const char *asked, const tr_texts *choices)
{
    tr_question_box *box = &c->question;
    bool is_new = !box->text || strcmp(box->text, asked) != 0 || !same_texts(&box->choices, choices);
    if (is_new && box->is_open && *box->answer.text)
        explain_unsent(c);
    if (is_new) {
        tr_line_set(&box->answer, "");
        tr_replace_text(&box->text, asked);
        tr_texts_free(&box->choices);
        TR_EACH (choice, *choices)
            TR_PUSH(box->choices, tr_copy_text(*choice));
    }
    if (is_new || !box->is_open) {
        box->marked = box->shown = 0;
        /* No button is like this one, so the second half of a double click does nothing. */
        c->pressed.on = (tr_button){.item = INT_MIN};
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
        show(c, visit->question, &visit->choices);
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

bool tr_console_choose_answer(tr_console *c, size_t index)
{
    const tr_visit *visit = tr_console_visit(c);
    const tr_question_box *box = &c->question;
    if (!box->is_open || index >= box->choices.count)
        return false;
    if (!visit->question && visit->presence != TR_PRESENT)
        tr_console_report(c, TR_NOT_CONNECTED, true);
    /* Another question may have come since this one was shown. */
    if (!visit->question || strcmp(visit->question, box->text) != 0 || !same_texts(&box->choices, &visit->choices))
        return false;
    tr_visitor_answer(c->visitor, box->choices.items[index]);
    close_box(c);
    return true;
}

void tr_console_click_choice(tr_console *c, int choice)
{
    tr_question_box *box = &c->question;
    if (choice != TR_MORE_CHOICES) {
        tr_console_choose_answer(c, (size_t)choice - 1);
        return;
    }
    box->shown = box->next_page;
    box->marked = 0;
}

/* From 1, and wrapping round. With none marked, the first step starts from the page that is shown. */
static size_t mark_after(const tr_question_box *box, tr_text_edit edit)
{
    size_t count = box->choices.count;
    switch (edit) {
    case TR_TEXT_EDIT_RIGHT:
    case TR_TEXT_EDIT_NEWER:
    case TR_TEXT_EDIT_COMPLETE:
        return box->marked ? box->marked % count + 1 : box->shown + 1;
    case TR_TEXT_EDIT_LEFT:
    case TR_TEXT_EDIT_OLDER:
        return box->marked > 1 ? box->marked - 1 : count;
    case TR_TEXT_EDIT_PAGE_DOWN:
        return box->next_page < count ? box->next_page + 1 : 1;
    case TR_TEXT_EDIT_HOME:
    case TR_TEXT_EDIT_PAGE_UP:
        return 1;
    case TR_TEXT_EDIT_END:
        return count;
    default:
        return box->marked;
    }
}

bool tr_console_type_choice(tr_console *c, const tr_input *input)
{
    tr_question_box *box = &c->question;
    if (!box->choices.count || (input->type == TR_INPUT_EDIT && input->edit == TR_TEXT_EDIT_CANCEL))
        return false;
    if (input->type == TR_INPUT_TEXT) {
        if (input->text[0] >= '1' && input->text[0] <= '9' && !input->text[1])
            tr_console_choose_answer(c, (size_t)(input->text[0] - '1'));
    } else if (input->edit == TR_TEXT_EDIT_SUBMIT && box->marked) {
        tr_console_choose_answer(c, box->marked - 1);
    } else {
        box->marked = mark_after(box, input->edit);
        box->shown = box->marked ? box->marked - 1 : box->shown;
    }
    return true;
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
