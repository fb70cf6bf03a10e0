/* Sends messages to peers, through outboxes in which they wait for the store. */
#include "server/delivery.h"

#include "server/state.h"
#include "server/store/key_value_cache.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MOST_WAITING_BYTES = 8 << 20, /* as much as a socket lets wait */
    MOST_WAITING_LINES = 100,     /* while nothing can be stored */
};

typedef struct tr_waiting_message {
    char *bytes; /* NULL once it has been sent or dropped */
    size_t size;
    tr_post_kind kind;
    uint64_t ticket;
} waiting_message;

static bool is_script_line(tr_post_kind kind)
{
    return kind == TR_TOLD_MESSAGE || kind == TR_ASKED_MESSAGE;
}

void tr_outbox_free(tr_outbox *outbox)
{
    TR_EACH (message, outbox->messages)
        free(message->bytes);
    free(outbox->messages.items);
    *outbox = (tr_outbox){0};
}

static void transmit(tr_peer *peer, const char *bytes, size_t size, tr_post_kind kind)
{
    if (!peer->link.send)
        return;
    peer->host->totals.messages_out++;
    peer->host->totals.bytes_out += size;
    peer->link.send(peer->link.context, bytes, size, kind == TR_STATE_MESSAGE);
}

/* The local user sees the stage's own world, so only the script's words can be kept from them. */
static bool must_wait(const tr_host *host, tr_post_kind kind)
{
    const tr_host_options *options = &host->options;
    return tr_store_has_file(options->store) && !options->unattended && (!options->alone || is_script_line(kind));
}

void tr_peer_post(tr_peer *peer, const tr_buffer *message, tr_post_kind kind)
{
    tr_outbox *outbox = &peer->outbox;
    if (!peer->link.send || !must_wait(peer->host, kind)) {
        transmit(peer, message->items, message->count, kind);
        return;
    }
    outbox->has_overflowed |= outbox->bytes > MOST_WAITING_BYTES && !peer->host->options.alone;
    if (outbox->has_overflowed && kind != TR_CONTROL_MESSAGE)
        return;
    TR_PUSH(outbox->messages, (waiting_message){tr_copy(message->items, message->count), message->count, kind});
    outbox->bytes += message->count;
}

size_t tr_peer_backlog(const tr_peer *peer)
{
    size_t bytes = peer->link.backlog(peer->link.context);
    TR_EACH (message, peer->outbox.messages)
        bytes += is_script_line(message->kind) ? 0 : message->size;
    return bytes;
}

static void drop(tr_outbox *outbox, waiting_message *message)
{
    outbox->bytes -= message->size;
    free(message->bytes);
    message->bytes = NULL;
}

static void send_and_drop(tr_peer *peer, waiting_message *message)
{
    transmit(peer, message->bytes, message->size, message->kind);
    drop(&peer->outbox, message);
}

/* Removes the messages that were sent or dropped. Those that are left must have their tickets. */
static void close_gaps(tr_outbox *outbox)
{
    size_t left = 0;
    TR_EACH (message, outbox->messages)
        if (message->bytes)
            outbox->messages.items[left++] = *message;
    outbox->messages.count = outbox->ticketed = left;
}

void tr_peer_send(tr_peer *peer, const tr_message *message)
{
    tr_buffer text = tr_message_write(message);
    tr_peer_post(peer, &text, TR_CONTROL_MESSAGE);
    free(text.items);
}

void tr_host_broadcast(tr_host *host, const tr_message *message)
{
    tr_buffer text = tr_message_write(message);
    TR_EACH_PRESENT (peer, host)
        tr_peer_post(peer, &text, TR_CONTROL_MESSAGE);
    free(text.items);
}

void tr_peer_notice(tr_peer *peer, const char *format, ...)
{
    char text[2 * TR_LONGEST_CHAT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tr_peer_send(peer, &(tr_message){TR_MESSAGE_CHAT, .chat = {.kind = "notice", .text = text}});
}

/* Before a connection closes: sends what is stored, and the control messages. */
static void send_last(tr_peer *peer)
{
    tr_outbox *outbox = &peer->outbox;
    for (size_t i = 0; i < outbox->messages.count; i++) {
        waiting_message *message = &outbox->messages.items[i];
        if (message->kind == TR_CONTROL_MESSAGE ||
            (i < outbox->ticketed && tr_store_has_committed(peer->host->options.store, message->ticket)))
            send_and_drop(peer, message);
    }
    tr_outbox_free(outbox);
}

void tr_peer_refuse(tr_peer *peer, bool may_retry, const char *format, ...)
{
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    tr_peer_send(peer, &(tr_message){TR_MESSAGE_REFUSED, .refused = {.reason = reason, .retry = may_retry}});
    send_last(peer);
    if (peer->link.close)
        peer->link.close(peer->link.context, may_retry);
    peer->link = (tr_peer_link){0};
    peer->dropped = true;
    peer->host->totals.refusals++;
}

/* The caller frees its items. */
static tr_buffer notice_of(const char *text)
{
    return tr_message_write(&(tr_message){TR_MESSAGE_CHAT, .chat = {.kind = "notice", .text = text}});
}

/* What the script has told since its last save is untrue, so a notice takes the place of the first line. */
static void retract(tr_outbox *outbox)
{
    bool is_first = true;
    for (size_t i = outbox->ticketed; i < outbox->messages.count; i++) {
        waiting_message *message = &outbox->messages.items[i];
        if (message->kind != TR_TOLD_MESSAGE)
            continue;
        drop(outbox, message);
        if (is_first) {
            tr_buffer notice = notice_of("The world could not store its last change, and has undone it.");
            *message = (waiting_message){notice.items, notice.count, TR_CONTROL_MESSAGE};
            outbox->bytes += notice.count;
        }
        is_first = false;
    }
}

void tr_host_save(tr_host *host)
{
    const tr_director *director = host->stage ? &host->stage->director : NULL;
    bool is_undone = director && director->save && !director->save(director->context);
    uint64_t ticket = tr_store_ticket(host->options.store);
    TR_EACH (peer, host->peers) {
        tr_outbox *outbox = &(*peer)->outbox;
        if (is_undone)
            retract(outbox);
        for (; outbox->ticketed < outbox->messages.count; outbox->ticketed++)
            outbox->messages.items[outbox->ticketed].ticket = ticket;
        if (is_undone)
            close_gaps(outbox);
    }
}

/* It goes ahead of all that waits. Takes the text. */
static void notify_at_once(tr_peer *peer, char *text)
{
    tr_buffer notice = notice_of(text);
    transmit(peer, notice.items, notice.count, TR_CONTROL_MESSAGE);
    free(notice.items);
    free(text);
}

static void tell_of_trouble(tr_peer *peer, const char *trouble)
{
    if (peer->user && !peer->outbox.knows_of_trouble)
        notify_at_once(peer, tr_format("Changes cannot be stored: %s. Until they can, the world's own messages wait, "
                                       "and what changes is lost if it stops.",
                                       trouble));
    peer->outbox.knows_of_trouble = peer->user != NULL;
}

static void tell_of_recovery(tr_peer *peer)
{
    size_t dropped = peer->outbox.lines_dropped;
    notify_at_once(peer, dropped ? tr_format("Changes are being stored again. Of the messages that waited, the first "
                                             "%zu are left out.",
                                             dropped)
                                 : tr_copy_text("Changes are being stored again."));
    peer->outbox.knows_of_trouble = false;
    peer->outbox.lines_dropped = 0;
}

/* The latest question stays, however old it is, since a run waits for its answer. */
static void drop_oldest_lines(tr_outbox *outbox)
{
    bool has_question = false;
    for (size_t i = outbox->messages.count, newer = 0; i--; newer++) {
        waiting_message *line = &outbox->messages.items[i];
        if (newer >= MOST_WAITING_LINES && (line->kind == TR_TOLD_MESSAGE || has_question)) {
            drop(outbox, line);
            outbox->lines_dropped++;
        }
        has_question |= line->kind == TR_ASKED_MESSAGE;
    }
    close_gaps(outbox);
}

/* People can still walk and talk, once they have been told that what they see may not last. */
static void send_despite_trouble(tr_peer *peer, const char *trouble)
{
    TR_EACH (message, peer->outbox.messages) {
        if (message->kind == TR_STATE_MESSAGE)
            tell_of_trouble(peer, trouble);
        if (!is_script_line(message->kind))
            send_and_drop(peer, message);
    }
    tell_of_trouble(peer, trouble);
    close_gaps(&peer->outbox);
    drop_oldest_lines(&peer->outbox);
}

static void send_committed(tr_peer *peer)
{
    TR_EACH (message, peer->outbox.messages) {
        if (!tr_store_has_committed(peer->host->options.store, message->ticket))
            break;
        send_and_drop(peer, message);
    }
    close_gaps(&peer->outbox);
}

bool tr_host_send_stored(tr_host *host)
{
    tr_store *store = host->options.store;
    if (!tr_store_has_file(store))
        return false;
    tr_host_save(host);
    const char *trouble = tr_store_has_committed(store, tr_store_ticket(store)) ? NULL : tr_store_trouble(store);
    uint64_t awaited = 0;
    TR_EACH (each, host->peers) {
        tr_peer *peer = *each;
        const tr_outbox *outbox = &peer->outbox;
        if (outbox->knows_of_trouble && !tr_store_trouble(store))
            tell_of_recovery(peer);
        send_committed(peer);
        if (trouble)
            send_despite_trouble(peer, trouble);
        if (outbox->has_overflowed)
            tr_peer_refuse(peer, true, "too many messages were waiting to be sent");
        if (outbox->messages.count && outbox->messages.items[outbox->messages.count - 1].ticket > awaited)
            awaited = outbox->messages.items[outbox->messages.count - 1].ticket;
    }
    tr_store_hurry(store, awaited);
    return awaited && !trouble;
}

void tr_host_flush(tr_host *host)
{
    tr_host_save(host);
    tr_store_flush(host->options.store);
    tr_host_send_stored(host);
}
