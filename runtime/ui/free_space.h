/* Finds room for Troupe's own overlays between the script's screen objects. An overlay moves at once when something
 * needs its place, but back only after a while, so that it does not jump about as captions come and go. */
#pragma once

#include "render/screen/layout.h"
#include "scene/components/sign.h"

/* In real seconds: how long a better place must be free before an overlay moves to it. */
#define TR_SETTLING_TIME 10.0

typedef TR_ARRAY(tr_area) tr_areas;

typedef enum { TR_RADAR_PLACE, TR_TAG_PLACE, TR_NOTICE_PLACE, TR_CONVERSATION_PLACE, TR_PLACE_COUNT } tr_place_name;

typedef struct {
    tr_anchor home; /* at the top or the bottom */
    tr_extent size, least;
    bool is_essential; /* with no room, it covers other overlays or, failing that, the script's objects */
} tr_place_request;

typedef struct {
    tr_area area;
    bool is_overlay;
} tr_obstacle;

typedef struct {
    tr_place_request request;
    tr_area area;
    double best_at; /* when there was last no better place */
} tr_place;

/* Zeroed is ready. */
typedef struct {
    tr_area bounds;
    double gap;
    TR_ARRAY(tr_obstacle) obstacles;
    bool is_sorted; /* the obstacles, from the top down */
    tr_place places[TR_PLACE_COUNT];
} tr_free_space;

static inline bool tr_same_area(tr_area a, tr_area b)
{
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

void tr_free_space_free(tr_free_space *space);

/* Starts a layout, with the script's objects as the only obstacles. Overlays keep within the picture and `bounds`, and
 * `gap` away from everything. A picture that fills a quarter of the screen is a background, and no obstacle. */
void tr_free_space_begin(tr_free_space *space, const tr_screen_layout *layout, const tr_world *world, tr_area bounds,
                         double gap);

/* `is_overlay` if an essential overlay may cover it. */
void tr_free_space_take(tr_free_space *space, tr_area area, bool is_overlay);

bool tr_free_space_is_clear(const tr_free_space *space, tr_area area);

/* Takes the free area that is nearest to the request, and gives it. It is empty if there is none. */
tr_area tr_free_space_place(tr_free_space *space, tr_place_name name, tr_place_request request, double now);

/* Has every overlay go straight to its best place. */
void tr_free_space_forget(tr_free_space *space);
