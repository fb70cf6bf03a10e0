/* What a visitor has begun and not finished, as JSON, so that a page can carry it across being loaded again. */
#include "net/visitor/requests.h"
#include "ui/console_state.h"

void tr_console_write_drafts(const tr_console *c, tr_buffer *out)
{
    const tr_question_box *box = &c->question;
    if (box->is_open && *box->answer.text) {
        tr_json_put_text(out, "question", box->text);
        tr_json_put_text(out, "answer", box->answer.text);
    }
    if (c->build_tool.is_active)
        tr_build_tool_write(&c->build_tool, out, "hand");
    if (c->typing == TR_TYPING_DETAIL) {
        tr_json_put_id(out, "detail", c->detail);
        tr_json_put_text(out, "reply", c->reply.text);
    }
    tr_controls_write_draft(c, out);
    tr_visitor_write_requests(c->visitor, out, "requests");
}

static void read_requests(tr_console *c, const tr_json *requests)
{
    TR_EACH (request, requests->members) {
        const char *file = tr_json_text(request, "file");
        if (!file) {
            tr_visitor_resume_request(c->visitor, request);
            continue;
        }
        char *text =
            tr_format("The page was reloaded while %s was being uploaded. If it is not here, choose it again.", file);
        tr_console_notify(c, text);
        free(text);
    }
}

void tr_console_read_drafts(tr_console *c, const tr_json *drafts)
{
    const char *question = tr_json_text(drafts, "question"), *answer = tr_json_text(drafts, "answer"),
               *reply = tr_json_text(drafts, "reply");
    const tr_json *hand = tr_json_member(drafts, "hand", TR_JSON_OBJECT),
                  *requests = tr_json_member(drafts, "requests", TR_JSON_ARRAY);
    uint64_t detail = tr_json_id(drafts, "detail");
    if (question && answer) {
        tr_replace_text(&c->question.text, question);
        tr_line_set(&c->question.answer, answer);
        c->question.is_open = true;
        tr_console_follow_question(c);
    }
    if (hand)
        tr_build_tool_read(&c->build_tool, hand);
    if (hand && reply && detail && detail <= TR_DETAIL_DESTINATION) {
        tr_console_ask_detail(c, (tr_detail)detail);
        tr_line_set(&c->reply, reply);
    }
    tr_controls_read_draft(c, drafts);
    if (requests)
        read_requests(c, requests);
}
