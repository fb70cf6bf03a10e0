/* Where a script's screen objects go: texts, pictures, controls and panels, and the world's picture beside them.
 *
 * Places are in layout pixels from the top left: CSS pixels in a page, and the picture's own in a window or a film. So
 * they are those of a pointer and of a tr_panel. */
#pragma once

#include "base/affine.h"
#include "scene/components/text_metrics.h"
#include "scene/view.h"

typedef struct {
    double x, y, width, height;
} tr_area;

static inline bool tr_area_holds(tr_area area, double x, double y)
{
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

/* What both cover, which has no width or height if they are apart. */
static inline tr_area tr_area_common(tr_area a, tr_area b)
{
    double x = tr_max(a.x, b.x), y = tr_max(a.y, b.y);
    double width = tr_min(a.x + a.width, b.x + b.width) - x, height = tr_min(a.y + a.height, b.y + b.height) - y;
    return width > 0 && height > 0 ? (tr_area){x, y, width, height} : (tr_area){x, y, 0, 0};
}

/* The smallest that holds both. An empty one counts for nothing. */
tr_area tr_area_join(tr_area a, tr_area b);

static inline tr_area tr_area_grown(tr_area area, double by)
{
    return (tr_area){area.x - by, area.y - by, area.width + 2 * by, area.height + 2 * by};
}

/* Outward, to whole pixels. */
static inline tr_area tr_area_rounded_out(tr_area area)
{
    double x = floor(area.x), y = floor(area.y);
    return (tr_area){x, y, ceil(area.x + area.width) - x, ceil(area.y + area.height) - y};
}

/* If it overlaps the obstacle, moves it up or down until that gap is between them, and returns true. */
bool tr_area_move_past(tr_area *area, tr_area obstacle, bool upward, double gap);

typedef struct {
    double left, top, right, bottom;
} tr_insets;

/* A stack is something that can scroll. The first is the stage's own panel, the last is an open list, and the others
 * are for anchored cards that are too long. */
enum { TR_STAGE_STACK = 0, TR_LIST_STACK = 10, TR_STACK_COUNT };

/* A value that a control shows in place of its own: what its user has just set, or a field's draft. */
typedef struct {
    tr_node node;
    const char *value;
} tr_shown_value;

/* What someone at a window or a page is doing to the screen. Zeroed is nobody, as for a film. */
typedef struct {
    bool is_present;      /* they can work controls, which are then large enough for a finger, and scroll */
    const char *roles;    /* theirs, borrowed until the next drawing: controls for other roles are greyed */
    tr_insets insets;     /* kept free for Troupe's own bars; the world's picture goes on under them */
    bool has_own_caption; /* a page shows captions itself, so they are neither placed nor drawn */

    tr_node hovered, pressed, focused; /* controls, or TR_WORLD; only the focused one gets a ring */
    int option;                        /* of a choice: the one that is hovered or pressed, from 1; else 0 */
    tr_node open_list;                 /* the choice whose list is dropped down */

    const tr_shown_value *ahead; /* borrowed until the next drawing */
    size_t ahead_count;

    tr_node edited;          /* the field that shows a caret */
    size_t caret, selection; /* bytes into its text; the selection reaches from one to the other */
    bool is_edited_natively; /* a page has its own input over that field, so its text is not drawn */

    double scroll[TR_STACK_COUNT]; /* how far each is scrolled down; see tr_screen_scroll */
} tr_screen_viewer;

typedef struct {
    tr_node node;
    tr_area area;    /* all of it, where it is scrolled to; a control takes presses all over it */
    tr_area visible; /* what is not scrolled out of view; may be empty */
    int stack;       /* that scrolls it, or -1 */
    bool is_enabled; /* a control that this viewer may work */

    tr_area box;   /* a button, a switch, a field's frame, a closed list, or all of a choice's segments */
    tr_area track; /* a slider's: the thumb's middle goes from its left (the least) to its right */
    tr_area thumb;
    tr_area caret;       /* of the field being edited */
    tr_area label, text; /* where its label goes, and its value or what is typed in it */

    /* A choice's, among the layout's `options`, in order: its segments or, while a list is open, its rows. */
    bool is_list;
    size_t first_option, option_count;

    double unit; /* a text's or picture's: the pixels to one unit of its -size */
    double wrap; /* a text's, in ems */

    double scale;      /* in a stack: the layout's, times what its -size asks for */
    bool has_rule;     /* a line parts it from the row above */
    size_t text_start; /* an edited field shows its text from this byte */
    double text_shift; /* and moved this far to the left */
} tr_screen_item;

typedef struct {
    tr_area area;          /* its window; empty if there is no such stack */
    double scroll, length; /* the scroll in use, and the height of all that is in it */
} tr_screen_stack;

/* The controls of the stage's panel, or those that share an anchor and an -at. */
typedef struct {
    tr_area area;
    int stack;      /* or -1 */
    bool has_plate; /* an anchored one floats on a plate, unless it has only buttons */
    double scale, opacity;
    size_t first_item, item_count;
    int anchor;      /* a tr_anchor, if it has no -at and so may be docked; else TR_IN_WORLD */
    size_t left_out; /* the controls that a film has no room for */
} tr_screen_card;

typedef struct {
    tr_extent size;
    double pixel_ratio;  /* the picture's pixels to a layout pixel */
    double scale;        /* of controls: at 1, a row is 44 pixels high */
    tr_area picture;     /* where the world is drawn, centred */
    tr_area stage_panel; /* the rest: beside or under the picture; empty if no control is there */
    unsigned docked;     /* a bit for each anchor whose card has no room, and whose controls are in the stage's panel */
    tr_area safe;        /* the picture within the insets: what anchors refer to */
    double unit;         /* pixels to one of the screen's units */
    double widening;     /* how many times the view's slope is widened, for `SetStage -fit contain`; 0 counts as 1 */

    TR_ARRAY(tr_screen_item) items; /* controls and panels in reading order, with the texts and pictures on screen */
    TR_ARRAY(tr_area) options;
    tr_screen_stack stacks[TR_STACK_COUNT];
    TR_ARRAY(tr_screen_card) cards;
    size_t stacked_count;      /* the first items are on cards; the rest are texts and pictures by themselves */
    tr_node caption;           /* the newest that shows, whoever draws it; or TR_WORLD */
    uint64_t placement_digest; /* of all that the cards' places follow from */
    uint64_t digest;           /* of that, and of what else their look does */
} tr_screen_layout;

/* A renderer keeps one for its hurried shots, and each of its tr_panels points to it. Fill in `viewer` before a
 * drawing. `layout` is the last drawing's, so its objects may have been deleted since; it is zeroed before the first.
 */
typedef struct tr_screen_state {
    tr_screen_viewer viewer;
    tr_screen_layout layout;
} tr_screen_state;

/* Differs between viewers who see different things. */
uint64_t tr_screen_viewer_digest(const tr_screen_viewer *viewer);

/* NULL if it is not on the screen. */
const tr_screen_item *tr_screen_find(const tr_screen_layout *layout, tr_node node);

/* The topmost control there, or else the panel; or NULL. `option`, if not NULL, gets a choice's segment or row, from 1,
 * or 0. */
const tr_screen_item *tr_screen_item_at(const tr_screen_layout *layout, double x, double y, int *option);

/* Whether a panel, a control or an open list hides the world there. */
bool tr_screen_covers(const tr_screen_layout *layout, double x, double y);

/* The topmost stack there that is longer than its window, or -1. */
int tr_screen_stack_at(const tr_screen_layout *layout, double x, double y);

/* Scrolls a stack down by that many pixels, as far as it goes. */
void tr_screen_scroll(tr_screen_state *state, int stack, double pixels);

/* Scrolls just enough to show a control or, with an `option` from 1, that row of its open list. */
void tr_screen_reveal(tr_screen_state *state, tr_node node, int option);

/* The view as the picture shows it. */
tr_view tr_screen_fit_view(const tr_screen_layout *layout, const tr_view *view);

/* In the screen's units, right and up from the `center` anchor. */
tr_vec3 tr_screen_point(const tr_screen_layout *layout, double x, double y);

/* Where a point of the world is drawn. False if it is behind the eye. */
bool tr_screen_project(const tr_screen_layout *layout, const tr_view *view, tr_vec3 point, double *x, double *y);

/* Through that place. */
tr_line_of_sight tr_screen_unproject(const tr_screen_layout *layout, const tr_view *view, double x, double y);
