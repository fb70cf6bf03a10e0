/* A visitor must survive whatever a host sends. Each line is a JSON object, or the bytes of a binary message. */
#include "net/visitor/visitor.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void ignore_sent(void *context, const void *bytes, size_t size, bool binary)
{
}

static size_t no_backlog(void *context)
{
    return 0;
}

static void ignore_text(void *context, const char *text)
{
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tr_visitor *visitor = tr_visitor_create(&(tr_visitor_link){NULL, ignore_sent, no_backlog, ignore_text, ignore_text},
                                            &(tr_credentials){0});
    tr_visitor_connected(visitor);
    tr_visitor_request(visitor, (tr_message){TR_MESSAGE_UNDO}, NULL, NULL);
    tr_visitor_steer(visitor, &(tr_walk_input){.ahead = 1});
    tr_error err;
    double now = 1;
    for (const char *line = (const char *)data, *end = line + size, *next; line < end; line = next + (next < end)) {
        next = memchr(line, '\n', (size_t)(end - line));
        next = next ? next : end;
        if (!tr_visitor_receive(visitor, line, (size_t)(next - line), *line != '{', now, &err)) {
            tr_visitor_disconnected(visitor, err.message);
            tr_visitor_connected(visitor);
        }
        tr_visitor_advance(visitor, now += 0.05);
        tr_visitor_camera(visitor);
        tr_visitor_answer(visitor, "yes");
        for (const tr_news *news; (news = tr_visitor_take_news(visitor));)
            TR_REQUIRE(news->name && news->to && news->text);
    }
    tr_visitor_destroy(visitor);
    return 0;
}
