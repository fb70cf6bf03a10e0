/* The command table. A row gives a command's parsing, its errors and its page in the reference. */
#pragma once

#include "scene/property.h"
#include "script/binding/convert.h"

enum { TR_MAX_PARAMETERS = 14 };

typedef struct {
    tr_value value;
    Tcl_Obj *word;  /* as given, or NULL if left out, and then `value` is zero */
    tr_nodes nodes; /* for the types `objects` and `lights` */
} tr_argument;

typedef struct tr_command tr_command;

/* The options of timed motion. All but `given` are set only once one has been given. */
typedef struct {
    unsigned given; /* a bit for each tr_timed_option */
    tr_timing timing;
    bool wait;
    tr_ticket ticket;
    size_t started;
    tr_node only_node; /* if all that it started are one object's */
} tr_timed;

typedef struct {
    tr_script *script;
    tr_stage *stage;
    tr_world *world;
    const tr_command *command;
    tr_argument arg[TR_MAX_PARAMETERS]; /* in the signature's order, options included */
    int parameter_count;
    tr_node node;                  /* with TR_FOR_EACH, the object in hand; with TR_ON_CAMERA, the camera in use */
    TR_ARRAY(tr_setting) settings; /* with TR_PROPERTIES */
    tr_list rest;                  /* with TR_REST */
    tr_timed timed;                /* with TR_TIMED */
    bool waits;                    /* set by tr_wait */
    tr_error err;
} tr_call;

enum {
    TR_FOR_EACH = 1 << 0,   /* the function runs for each object of the first argument */
    TR_ON_CAMERA = 1 << 1,  /* it takes -user too */
    TR_PROPERTIES = 1 << 2, /* it takes any properties as options */
    TR_REST = 1 << 3,       /* it parses the remaining words itself; the signature shows them after a | */
    TR_TIMED = 1 << 4,      /* it takes -over and the rest, and makes its changes through tr_perform */
    TR_QUERY = 1 << 5,      /* it changes nothing in the world, so a bot may give it too */
    TR_BOT_ONLY = 1 << 6,
};

/* False leaves the reason in `call->err`, and must leave the world unchanged. */
typedef bool tr_command_function(tr_call *call);

struct tr_command {
    const char *name;
    tr_command_function *run;
    /* `name:type` for each argument, `x,y,z:type` for one spread over several words, `?name:type` for one that may be
     * left out, and `-name:type` for an option. The types are in signature.c. */
    const char *signature;
    unsigned flags;
    const char *help, *example;
    tr_property_id property;    /* for tr_set_one_property */
    tr_command_function *check; /* with TR_FOR_EACH: runs for every object before any is changed */
    const char *alias;
    double seconds;            /* with TR_TIMED: how long it takes when given no -over */
    tr_command_function *plan; /* with TR_TIMED: runs first, to assume other options that were left out */
};

typedef struct {
    const char *title;
    const tr_command *commands; /* ends with a row that has no name */
} tr_command_group;

/* Ends with a group that has no title. */
const tr_command_group *tr_command_groups(void);

/* By its name or its alias; NULL if there is none. */
const tr_command *tr_command_named(const char *name);

/* A negative number is not one. */
static inline bool tr_looks_like_option(const char *word)
{
    return word[0] == '-' && word[1] >= 'a' && word[1] <= 'z';
}

extern const tr_command TR_MAKING_COMMANDS[], TR_MODEL_COMMANDS[], TR_OBJECT_COMMANDS[], TR_MOVING_COMMANDS[],
    TR_CAMERA_COMMANDS[], TR_LIGHT_COMMANDS[], TR_STAGE_COMMANDS[], TR_TIME_COMMANDS[], TR_TEXT_COMMANDS[],
    TR_ROOM_COMMANDS[], TR_OUTDOOR_COMMANDS[], TR_BOT_COMMANDS[], TR_MOTION_COMMANDS[], TR_DIRECTING_COMMANDS[],
    TR_SCORE_COMMANDS[], TR_BEHAVIOUR_COMMANDS[], TR_SOUND_COMMANDS[], TR_WORLD_COMMANDS[], TR_COLLISION_COMMANDS[],
    TR_PHYSICS_COMMANDS[], TR_FOREST_COMMANDS[], TR_TERRAIN_FILE_COMMANDS[], TR_SKY_COMMANDS[], TR_WATER_COMMANDS[],
    TR_EARTHWORK_COMMANDS[], TR_PLAYER_INPUT_COMMANDS[], TR_VECTOR_COMMANDS[], TR_TABLE_COMMANDS[],
    TR_CONTROL_COMMANDS[];

extern const tr_command TR_FORMULA_PLOT_COMMANDS[];
extern const tr_command TR_AXES_COMMANDS[], TR_DATA_PLOT_COMMANDS[];

extern const tr_command TR_FORMULA_COMMANDS[];

/* For lib/ alone, and not in the reference. */
extern const tr_command TR_LIBRARY_COMMANDS[];

void tr_commands_install(tr_script *script);
void tr_commands_free(tr_script *script);

/* Leaves the call's error in the interpreter, with the command's name and usage, and returns TCL_ERROR. */
int tr_throw_with_usage(tr_call *call);

/* Sets the call's result, and is true. */
bool tr_return(tr_call *call, Tcl_Obj *result);

/* Gives a new object the call's properties and returns it, or deletes it and fails. Accepts TR_WORLD as a failure. */
bool tr_finish_making(tr_call *call, tr_node node);

/* For commands that are another way to set `command->property` on the first argument to the second. */
bool tr_set_one_property(tr_call *call);

/* Gives the first argument the call's properties. */
bool tr_set_properties(tr_call *call);
