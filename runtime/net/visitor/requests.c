/* Sends requests and their uploads at least once. The host knows a repeat by its id. */
#include "net/visitor/requests.h"

#include "net/protocol/bytes.h"
#include "net/visitor/visitor_state.h"

#include <inttypes.h>

enum { MOST_IN_FLIGHT = 16, UPLOAD_PART = 32768, MOST_BACKLOG = 8 * UPLOAD_PART };

/* Well within what a host takes. */
static const double PARTS_A_SECOND = 200, LONGEST_BURST = 0.1;

uint64_t tr_requests_add(tr_requests *requests, uint64_t nonce, tr_message message, const char *file_name,
                         tr_blob *file)
{
    uint64_t number = ++requests->last_number;
    char *id = tr_format("%" PRIx64 "-%" PRIu64, nonce, number);
    message.request.id = id;
    message.request.file = file ? file_name : NULL;
    message.request.size = file ? file->size : 0;
    TR_PUSH(requests->pending, (tr_pending_request){number, id, tr_message_write(&message), tr_blob_retain(file),
                                                    file ? tr_copy_text(file_name) : NULL});
    return number;
}

static void upload_part(tr_pending_request *request, const tr_visitor_link *link)
{
    size_t left = request->file->size - request->uploaded, size = left < UPLOAD_PART ? left : UPLOAD_PART;
    tr_buffer packet = {0};
    size_t mark = tr_section_begin(&packet, TR_SECTION_UPLOAD);
    tr_put_sized(&packet, request->id, strlen(request->id));
    tr_put_count(&packet, request->uploaded);
    tr_buffer_append(&packet, request->file->bytes + request->uploaded, size);
    tr_section_end(&packet, mark);
    link->send(link->context, packet.items, packet.count, true);
    request->uploaded += size;
    free(packet.items);
}

void tr_requests_send(tr_requests *requests, const tr_visitor_link *link, double now)
{
    requests->part_due = tr_max(requests->part_due, now - LONGEST_BURST);
    for (size_t i = 0; i < requests->pending.count && i < MOST_IN_FLIGHT; i++) {
        tr_pending_request *request = &requests->pending.items[i];
        if (!request->sent)
            link->send(link->context, request->message.items, request->message.count, false);
        request->sent = true;
        if (!request->file)
            continue;
        while (request->uploaded < request->file->size && requests->part_due <= now &&
               link->backlog(link->context) < MOST_BACKLOG) {
            upload_part(request, link);
            requests->part_due += 1 / PARTS_A_SECOND;
        }
        return; /* one file at a time */
    }
}

void tr_requests_rewind(tr_requests *requests)
{
    TR_EACH (request, requests->pending) {
        request->sent = false;
        request->uploaded = 0;
    }
}

static void free_request(tr_pending_request *request)
{
    free(request->id);
    free(request->file_name);
    free(request->message.items);
    tr_blob_release(request->file);
}

uint64_t tr_requests_settle(tr_requests *requests, const char *id)
{
    TR_EACH (request, requests->pending) {
        if (strcmp(request->id, id) != 0)
            continue;
        uint64_t number = request->number;
        free_request(request);
        size_t after = --requests->pending.count - (size_t)(request - requests->pending.items);
        memmove(request, request + 1, after * sizeof *request);
        return number;
    }
    return 0;
}

void tr_requests_free(tr_requests *requests)
{
    TR_EACH (request, requests->pending)
        free_request(request);
    free(requests->pending.items);
}

void tr_visitor_write_requests(const tr_visitor *visitor, tr_buffer *out, const char *key)
{
    tr_json_open(out, key, '[');
    TR_EACH (request, visitor->requests.pending) {
        tr_json_open(out, NULL, '{');
        if (request->file) {
            tr_json_put_text(out, "file", request->file_name);
        } else {
            tr_json_put_text(out, "id", request->id);
            tr_json_put_text(out, "message", request->message.items);
        }
        tr_json_close(out, '}');
    }
    tr_json_close(out, ']');
}

void tr_visitor_resume_request(tr_visitor *visitor, const tr_json *request)
{
    const char *id = tr_json_text(request, "id"), *text = tr_json_text(request, "message");
    if (!id || !text)
        return;
    tr_buffer message = {0};
    tr_buffer_append(&message, text, strlen(text));
    TR_PUSH(visitor->requests.pending,
            (tr_pending_request){++visitor->requests.last_number, tr_copy_text(id), message});
}
