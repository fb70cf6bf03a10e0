/* A visitor's sticks and aim. Each is sent only if the script wants it, and at a bounded rate. */
#pragma once

#include "net/visitor/visitor.h"

/* At each step. `now` is in real seconds. */
void tr_visitor_tilt_sticks(tr_visitor *visitor, const tr_stick sticks[TR_STICK_COUNT], double now);

/* At each step, and before a press. It also goes ahead of any press that the script hears, since a handler of that may
 * be the first to ask for it. */
void tr_visitor_aim(tr_visitor *visitor, tr_aim aim, double now);

/* For net/visitor/ alone. */
void tr_visitor_take_wanted_input(tr_visitor *visitor, const tr_input_message *message);
void tr_visitor_send_aim_before(tr_visitor *visitor, const tr_message *message);
