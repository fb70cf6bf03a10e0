/* The handlers that `on` declares. */
#pragma once

#include "script/binding/command.h"

/* The command `on`. */
bool tr_declare_handler(tr_call *call);

/* Starts a run of each handler that the event passes the filters of. False if runs are nested too deeply. */
bool tr_handlers_dispatch(tr_script *script, const tr_event *event, tr_error *err);

bool tr_handlers_know_command(tr_script *script, const char *name);
/* A tr_director's `list_mouse_filters`, whose context is the script. */
void tr_handlers_list_mouse_filters(void *context, tr_event_type type, tr_nodes *objects, tr_buffer *words);
/* A tr_director's `list_drag_listeners`, whose context is the script. */
void tr_handlers_list_drag_listeners(void *context, tr_node drawable, tr_drag_listeners *listeners);

bool tr_handlers_want_frames(const tr_script *script);
void tr_handler_run_ended(tr_handler *handler);

void tr_handlers_free(tr_script *script);

/* A key's name, for `-key` and KeyPressed. */
bool tr_key_of(tr_call *call, Tcl_Obj *word, tr_key *key);
