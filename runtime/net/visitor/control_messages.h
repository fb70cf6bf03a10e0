/* A visitor's end of the protocol's text messages. */
#pragma once

#include "net/protocol/messages.h"
#include "net/visitor/visitor_state.h"

/* Acts on a message from the host. False if it is not one. */
bool tr_visitor_receive_text(tr_visitor *visitor, const char *text, size_t size, tr_error *err);

/* Until the host has admitted the visitor, this drops every message but a `hello`. */
void tr_visitor_send(tr_visitor *visitor, const tr_message *message);

/* After a break: adds a notice for each chat line that the host had not yet sent back. */
void tr_visitor_report_unconfirmed(tr_visitor *visitor);

void tr_visitor_forget_people(tr_visitor *visitor);
void tr_news_free(tr_news *news);
