/* Building: the thing in a visitor's hands, new or one of their builds, and its preview. The preview has a world of its
 * own, so nothing collides with it, and no script or picture sees it. */
#pragma once

#include "ui/building/edit_requests.h"
#include "ui/building/terrain_brush.h"

/* What must be typed. */
typedef enum { TR_NO_DETAIL, TR_DETAIL_SOURCE, TR_DETAIL_TEXT, TR_DETAIL_DESTINATION } tr_detail;

typedef struct {
    bool is_active, snaps;
    bool is_picking;          /* the next click on a build takes it in hand */
    bool closes_after;        /* it was opened only to change the selected build */
    int item;                 /* of the palette: the catalogue's entries, then a model, then the terrain brushes */
    int first_item, end_item; /* of those that they may use */
    tr_dig dig;
    uint64_t selected;  /* the build in hand, or 0 for a new one */
    tr_node original;   /* that build's object; TR_WORLD while it is not in the world */
    unsigned fields;    /* those of tr_build_field that what is in hand may have */
    bool is_carried;    /* it goes ahead of the avatar; else it stays where it was built */
    tr_build_spec spec; /* for a selected build, `given` is what has changed */
    tr_box box;         /* around it, before it is scaled or turned */
    double turn, lift, reach;
    int swatch;
    char *source, *text, *url;

    tr_world *preview;
    tr_node ghost;   /* TR_WORLD when it must be made again */
    uint64_t digest; /* changes when the preview does */
} tr_build_tool;

tr_build_tool tr_build_tool_create(void);
void tr_build_tool_free(tr_build_tool *tool);

/* Without the terrain brushes. */
int tr_palette_size(void);

/* A model's has no name. */
const tr_catalogue_entry *tr_palette_entry(int item);
bool tr_build_tool_digs(const tr_build_tool *tool);

/* Drops any selection. */
void tr_build_tool_choose(tr_build_tool *tool, int item);
void tr_build_tool_select(tr_build_tool *tool, const tr_world *world, tr_node build);

/* Ends the changing of a selected build. */
void tr_build_tool_let_go(tr_build_tool *tool);

/* Theirs, or anyone's if they are a moderator. */
bool tr_may_change_build(const tr_visitor *visitor, tr_node build);

/* Each adjusts what is in hand by one step. `direction` is 1 for left, higher, larger or further, and -1 for the
 * opposite. */
void tr_build_tool_turn(tr_build_tool *tool, int direction);
void tr_build_tool_lift(tr_build_tool *tool, int direction);
void tr_build_tool_resize(tr_build_tool *tool, int direction);
void tr_build_tool_push(tr_build_tool *tool, int direction);
void tr_build_tool_next_color(tr_build_tool *tool);

/* Makes a selected build go ahead of the avatar, as a new one does. */
void tr_build_tool_pick_up(tr_build_tool *tool);

/* Its foot stays where it is. */
void tr_build_tool_rescale(tr_build_tool *tool, tr_vec3 scale);

/* Keeps the preview ahead of the avatar, resting on what is under it, and finds a selected build's object again. */
void tr_build_tool_update(tr_build_tool *tool, const tr_visitor *visitor, double heading);

/* Whether such a build may have that detail, and the first that it must have and lacks. */
bool tr_build_tool_takes(const tr_build_tool *tool, tr_detail detail);
tr_detail tr_build_tool_lacks(const tr_build_tool *tool);

/* What to start typing from. The caller frees it. */
char *tr_build_tool_detail(const tr_build_tool *tool, const tr_visitor *visitor, tr_detail detail);
bool tr_build_tool_set_detail(tr_build_tool *tool, tr_detail detail, const char *typed, tr_error *err);

/* Whether a build of the same extent stands exactly where the new one would. */
bool tr_build_tool_is_built_already(const tr_build_tool *tool, const tr_world *world);

/* Asks to build or dig it, or to save the changes to a selected one. Gives the request's number, or 0 on failure. */
uint64_t tr_build_tool_place(const tr_build_tool *tool, tr_visitor *visitor, tr_error *err);

/* What is in hand, as a JSON object. Reading it opens the build tool. */
void tr_build_tool_write(const tr_build_tool *tool, tr_buffer *out, const char *key);
void tr_build_tool_read(tr_build_tool *tool, const tr_json *saved);
