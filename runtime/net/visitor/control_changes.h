/* What a visitor does to controls, from then until their world shows what the host made of it. */
#pragma once

#include "net/visitor/visitor.h"

/* Whether tr_control_allows them to work it. */
bool tr_visitor_may_work(const tr_visitor *visitor, tr_node control);

/* Gives a control a value, or presses a button, which takes any text. Call it as often as you like: where that is too
 * often to send, later values replace earlier ones. The last is sent again after a broken connection. */
void tr_visitor_set_control(tr_visitor *visitor, tr_node control, const char *text);

/* The last value that they gave this control, or another of its kind on the same variable, until their world shows the
 * outcome; else NULL. Borrowed until the visitor next changes. */
const char *tr_visitor_pending_value(const tr_visitor *visitor, tr_node control);

/* Whether any value is pending, or any press unsent. tr_visitor_advance must go on being called until none is. */
bool tr_visitor_is_settling(const tr_visitor *visitor);

/* For net/visitor/ alone. */

/* Sends what may be sent, and forgets what has been settled. */
void tr_control_changes_advance(tr_visitor *visitor, double now);

/* The host has dealt with all up to that one, and has sent their outcome. */
void tr_control_changes_settle(tr_visitor *visitor, uint64_t serial);

/* After a broken connection. */
void tr_control_changes_rewind(tr_visitor *visitor);

size_t tr_control_changes_unsent(const tr_visitor *visitor);
void tr_control_changes_free(tr_visitor *visitor);
