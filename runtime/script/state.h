/* What the parts of script/ share. */
#pragma once

#include "base/text.h"
#include "script/cause.h"
#include "script/script.h"

#include <tcl.h>

#ifndef TCL_SIZE_MAX
typedef int Tcl_Size;
#endif

typedef struct tr_run tr_run;
typedef struct tr_handler tr_handler;

/* A script file, as Tcl evaluates it: continued lines are already joined, so Tcl's line numbers count in `text`. */
typedef struct {
    char *path;
    Tcl_Obj *text;
    TR_ARRAY(size_t) joins; /* where each line was joined */
    size_t last_found;      /* where tr_is_written last found a command */
} tr_source;

typedef struct {
    Tcl_Obj *text, *variables;
} tr_script_loop;

/* What a script's text says about its variables. The sets are dicts. */
typedef struct {
    TR_ARRAY(tr_script_loop) loops;
    Tcl_Obj *loop_variables, *declared; /* named by `global` */
    Tcl_Obj *assigned;                  /* set outside any loop over them */
} tr_scope_analysis;

typedef struct {
    Tcl_Obj *lambdas; /* a dict of those compiled lately, by their text */
} tr_sharing;

typedef struct {
    TR_ARRAY(tr_run *) by_time; /* a heap */
    TR_ARRAY(tr_run *) next_frame;
    tr_table by_ticket; /* those that wait for motions, a score or other runs */
    tr_run *current;
    tr_run *pausing;        /* from tr_wait to tr_yield */
    bool any_awaits_object; /* some run may be waiting for an object to end */
    int depth;
    uint64_t last_id;
} tr_scheduler;

typedef TR_ARRAY(tr_handler *) tr_handler_list;

typedef struct {
    tr_handler_list all, general; /* `general` are those not in `by_object` */
    tr_table by_object;           /* and by every other filter */
    uint64_t last_order;
    size_t sweep_at;
    int dispatching;
} tr_event_handlers;

typedef struct {
    TR_ARRAY(struct tr_watch *) all;
    uint64_t pass;
    bool any_is_due;
} tr_watches;

typedef struct {
    TR_ARRAY(struct tr_variable_tween *) all; /* in the order started; those that are over stay until the next frame */
    tr_table by_name;                         /* those in progress */
    size_t caught_up;                         /* how many of `all` have been advanced to the stage's time */
    bool is_advancing;
} tr_variable_tweens;

typedef struct {
    tr_table by_control, actions;
    tr_nodes changed; /* controls whose variables have yet to follow them */
    tr_nodes written; /* controls whose variables were set in this frame */
    uint64_t last_action;
    bool is_observing;
    bool is_recalling; /* a stored value that a control cannot hold is then passed over, and is no error */
} tr_ties;

typedef struct {
    bool is_on;
    double clock, last_read;  /* `clock` leaves out time that is nobody's fault */
    double busy, busy_read;   /* the thread's processor time, and when that was read */
    bool has_been_idle;       /* for long, in this time slice */
    double allowance;         /* for every run, as in tr_script_options; or 0 */
    double opening_allowance; /* while a reload's top level runs; else 0 */
    struct tr_time_slice *innermost, *overdue;
    TR_ARRAY(struct tr_overrun_record) records;
} tr_watchdog;

typedef struct {
    tr_heartbeat *heartbeat; /* or NULL */
    tr_table by_hash;
    TR_ARRAY(struct tr_handler_place *) places;
} tr_supervision;

typedef struct {
    bool are_on;
    uint64_t frame; /* of the last check */
} tr_time_checks;

typedef struct {
    Tcl_Interp *parent;        /* NULL unless the script is restricted */
    tr_texts folders, fetches; /* each ends with NULL */
} tr_sandbox;

typedef struct {
    TR_ARRAY(struct tr_asset *) known;
    uint64_t loads;
    tr_loader loader;
    void *kept;    /* the loader's */
    char *samples; /* the folder lib/assets/; NULL if the script has no library */
    bool pause_handlers;
    bool pending; /* the command in progress failed only because a load has not ended */
} tr_assets;

typedef struct {
    const struct tr_prompt_listener *listener; /* or NULL */
    Tcl_Obj *runs;                             /* the set of typed commands' coroutines that have not ended */
    bool is_used, was_stopped;
} tr_prompt;

/* Words that are evaluated often, kept so that Tcl looks each up once. */
typedef enum {
    TR_WORD_APPLY,
    TR_WORD_COROUTINE,
    TR_WORD_YIELD,
    TR_WORD_INFO_COROUTINE,
    TR_WORD_CALLBACK, /* stands for the body of any callback of Tcl's own */
    TR_WORD_COUNT
} tr_word;

struct tr_script {
    Tcl_Interp *interp;
    Tcl_Encoding utf8;
    const Tcl_ObjType *integer_type, *double_type, *list_type, *dict_type;
    Tcl_Obj *words[TR_WORD_COUNT];
    tr_stage *stage;
    struct tr_visitor *bot; /* or NULL */
    bool faults_halt, is_hosted, has_window;
    bool unwinding;           /* every run is being abandoned, so their errors are not faults */
    TR_ARRAY(char *) scratch; /* text converted for the commands in progress */
    TR_ARRAY(struct tr_binding *) bindings;
    TR_ARRAY(tr_source *) sources; /* starting with the script itself */
    char *folder, *full_folder;
    tr_used_files *used_files; /* or NULL */
    char *failure;             /* of the top level; or NULL */
    Tcl_Obj *reported;         /* a dict of how often each place has failed, where that is counted */
    tr_scope_analysis scopes;
    tr_sharing sharing;
    tr_scheduler scheduler;
    tr_event_handlers handlers[TR_EVENT_COUNT];
    tr_watches watches;
    tr_variable_tweens tweens;
    tr_ties ties;
    struct tr_formula_plots *formula_plots; /* NULL until there is one */
    tr_time_checks time_checks;
    tr_watchdog watchdog;
    tr_supervision supervision;
    tr_cause cause; /* of the current run, or of the event that is being handled */
    uint64_t seed;
    tr_prompt prompt;
    tr_sandbox sandbox;
    struct tr_embedding *embedding; /* NULL unless the interpreter is someone else's */
    tr_assets assets;
    TR_ARRAY(struct tr_persistent *) persistents, persistent_arrays; /* the arrays are in both */
};

static inline Tcl_Obj *tr_keep(Tcl_Obj *object)
{
    if (object)
        Tcl_IncrRefCount(object);
    return object;
}

static inline void tr_drop(Tcl_Obj *object)
{
    if (object)
        Tcl_DecrRefCount(object);
}

static inline void tr_replace(Tcl_Obj **place, Tcl_Obj *object)
{
    tr_keep(object);
    tr_drop(*place);
    *place = object;
}

/* A list's elements, borrowed from it. */
typedef struct {
    Tcl_Obj **items;
    Tcl_Size count;
} tr_list;

/* Empty if it is not a list. */
static inline tr_list tr_list_of(Tcl_Obj *object)
{
    tr_list list = {0};
    return Tcl_ListObjGetElements(NULL, object, &list.count, &list.items) == TCL_OK ? list : (tr_list){0};
}

static inline void tr_append(Tcl_Obj *list, Tcl_Obj *element)
{
    Tcl_ListObjAppendElement(NULL, list, element);
}
static inline void tr_set_add(Tcl_Obj *set, Tcl_Obj *name)
{
    Tcl_DictObjPut(NULL, set, name, name);
}

static inline bool tr_set_has(Tcl_Obj *set, Tcl_Obj *name)
{
    Tcl_Obj *found = NULL;
    return Tcl_DictObjGet(NULL, set, name, &found) == TCL_OK && found;
}
