/* One running movie: a world, its clock, its input, and the order of a frame. */
#pragma once

#include "animation/clips.h"
#include "animation/movers.h"
#include "animation/score.h"
#include "stage/event.h"
#include "stage/users.h"

enum { TR_MAX_STAGE_SIDE = 8192 };

/* Played in real time and further behind than this, a movie's clock slows instead of racing to catch up. */
enum { TR_MOST_FRAMES_BEHIND = 4 };

typedef struct {
    size_t visible, draws, triangles;
} tr_drawing_counts;

/* Whoever responds to the movie: in practice, its script. */
typedef struct {
    void *context;
    void (*handle)(void *context, const tr_event *event);
    void (*resume_waits)(void *context);
    bool (*is_busy)(void *context); /* a frame handler or a wait is left */
    void (*end_frame)(void *context);
    bool (*knows_command)(void *context, const char *name);
    /* Between frames: gives the store what has changed. False if that was undone instead. */
    bool (*save)(void *context);
    /* Appends what the handlers of a mouse event are for: objects, and the other words of docs/protocol.md's filters.
     */
    void (*list_mouse_filters)(void *context, tr_event_type type, tr_nodes *objects, tr_buffer *words);
    /* Appends the handlers that a drag of that drawable, or of TR_WORLD for none, would run: those of `drag` first. */
    void (*list_drag_listeners)(void *context, tr_node drawable, tr_drag_listeners *listeners);
} tr_director;

/* In bytes. `expected` is 0 if it is unknown. */
typedef struct {
    uint64_t received, expected;
} tr_download_progress;

/* What the stage's owner can do for it. A NULL function is something that it cannot. */
typedef struct {
    void *context;
    bool (*capture)(void *context, const char *path, tr_error *err);
    /* Called often while a load holds up the movie, and with no progress when it ends. False gives the load up. */
    bool (*while_loading)(void *context, const char *location, const tr_download_progress *progress);
    /* A caption has been given, to show from one time to another, or until the next one starts. */
    void (*caption)(void *context, const char *text, double start, double end);
} tr_outputs;

typedef struct {
    int width, height;
    bool size_is_fixed; /* by the command line, which overrides the script */
    char *title;
} tr_stage_frame;

typedef struct tr_simulation tr_simulation;

typedef struct tr_stage {
    tr_world *world;
    tr_simulation *simulation; /* NULL on a bot's stage, whose world is a replica that someone else advances */
    bool started;
    tr_tracking tracking;
    tr_clip_players clips;
    tr_movers movers;
    tr_scores scores;
    tr_endings endings; /* for the director to take */
    tr_director director;
    tr_outputs outputs;
    tr_messenger messenger;
    tr_user_directory directory;
    tr_stage_store store;
    tr_input_log input_log;
    uint64_t load_attempts; /* so far, by runs that may pause for a load */
    tr_world_rules rules;
    TR_ARRAY(tr_user *) users; /* in the order that they came */
    tr_table users_by_id;
    uint64_t last_question;
    struct {
        tr_view_cue latest, directed, freed; /* `directed` and `freed` are for everyone */
    } cues;
    bool script_directs_camera; /* it has given a camera command for everyone */
    double first_camera_rise;   /* how far it was last lifted to stand on the ground */
    tr_stage_frame window;
    tr_drawing_counts last_drawing;
    struct {
        tr_node caption;
        double end;
    } subtitle; /* the last that the outputs were told of */

    uint64_t frame;
    double time, dt, tempo;
    uint64_t tempo_frame; /* time is counted from the last change of tempo, so that it never drifts */
    double tempo_time;

    TR_ARRAY(tr_event) input;
    TR_ARRAY(struct tr_hold) holds;
    TR_ARRAY(struct tr_postponed_command) postponed;
    bool is_draining;                /* see stage/draining.h */
    bool has_had_input;              /* some user has walked, or given the script input */
    unsigned keys_down[TR_MAX_KEYS]; /* by how many users */
    bool script_reads_keys, script_reads_mouse, script_reads_hover, script_reads_chat;
    bool script_reads_moves, script_reads_wheel;
    bool script_reads_input; /* so the viewer's own controls keep out of its way */
    tr_wanted_input wanted_input;
    struct {
        bool are_awaited; /* the script has called WaitForClick */
        uint64_t count;
        tr_user_id last_user;
    } clicks; /* by admins, anywhere; Space and Right count too */

    bool stopping; /* after this frame */
    bool halted;   /* at once, by a fault */
    int exit_status;
} tr_stage;

tr_stage *tr_stage_create(const char *title);

/* For a bot: a stage with no simulation, on a world that someone else advances and that must outlive it. Its steps
 * deliver events and resume waits, on a clock of its own, and its users are given their avatars by its owner. */
tr_stage *tr_stage_create_watching(tr_world *world);

void tr_stage_destroy(tr_stage *stage);

/* Forgets its messenger, directory, store and input log. */
void tr_stage_disconnect(tr_stage *stage);

/* Once the top level has first waited or ended. */
void tr_stage_start(tr_stage *stage);

/* One whole frame, up to its drawing. The journal then holds what that frame changed. */
void tr_stage_step(tr_stage *stage);

void tr_stage_finish(tr_stage *stage);

/* Deletes every object but avatars and builds, and stops all that was moving them. */
void tr_stage_clear(tr_stage *stage);

bool tr_stage_is_over(const tr_stage *stage);

/* Nothing more can happen without input. */
bool tr_stage_is_idle(const tr_stage *stage);

void tr_stage_set_tempo(tr_stage *stage, double frames_per_second);
void tr_stage_set_title(tr_stage *stage, const char *title);

bool tr_check_stage_size(double width, double height, tr_error *err);
