/* Ties controls to top-level variables, as Tk does, and buttons to their code. */
#pragma once

#include "script/binding/command.h"

/* Before a control is made. From then on, the script hears of each change to any control. */
void tr_ties_prepare(tr_script *script);

/* Makes `body` the code of a new button, and of its clones. It takes its copies from the frame that is calling. */
void tr_tie_button(tr_script *script, tr_node button, Tcl_Obj *body);

/* After a command that has changed controls: ties them, and sets their variables. That may run any trace, but leaves
 * the interpreter's result alone. If a variable will not do, the control keeps the one that it had; a new control
 * is deleted. */
bool tr_ties_update(tr_script *script, tr_error *err);

/* For a user's TR_CHANGE: sets the variable and raises `change`, or runs the button's code, if that is still allowed.
 */
void tr_ties_take_change(tr_script *script, const tr_event *event);

/* Catches up with what scores, animations and the script's own traces did. */
void tr_ties_end_frame(tr_script *script);

void tr_ties_free(tr_script *script);
