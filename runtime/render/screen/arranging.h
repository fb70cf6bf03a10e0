/* The steps that make a tr_screen_layout, and what they share with the painting of controls. */
#pragma once

#include "render/overlay/text_textures.h"
#include "render/screen/layout.h"
#include "scene/components/sign.h"

typedef struct {
    const tr_world *world;
    tr_user_id user;
    const tr_screen_viewer *viewer;
    tr_text_cache *text_cache;
    int width, height;   /* in the picture's pixels */
    tr_extent page_size; /* in CSS pixels, for a page */
    tr_screen_layout *layout;
} tr_screen_job;

/* Brings the layout up to date. Controls keep their places while nothing that they depend on changes. */
void tr_screen_lay_out(const tr_screen_job *job);
void tr_screen_layout_free(tr_screen_layout *layout);

/* The part of the whole screen that is within the viewer's insets. */
tr_area tr_screen_within_insets(const tr_screen_job *job);

/* A box of that size at an anchor, `margin` pixels inside the safe area, and shifted by `at` in the screen's units. */
tr_area tr_screen_anchored(const tr_screen_layout *layout, tr_anchor anchor, tr_extent size, double margin, tr_vec3 at);

/* Whether the screen's units are smaller than a tenth of its height. */
bool tr_screen_is_cramped(const tr_screen_layout *layout);

/* Whether the viewer sees anything of it. */
bool tr_screen_shows(const tr_screen_job *job, tr_node node);

/* Its -opacity and its fading. */
double tr_sign_opacity(const tr_world *world, tr_node node);

/* Texts and pictures: sign_layout.c. */

/* The size in pixels for a text of that -size: on a cramped screen, no less than can be read. */
double tr_screen_text_size(const tr_screen_layout *layout, double size);

/* How far a text's backdrop reaches beyond it, in ems. */
tr_extent tr_sign_padding(const tr_sign *sign);

/* How much of its backdrop shows at that -drawn: it comes in ahead of the letters. */
static inline double tr_backdrop_share(double drawn)
{
    return tr_min(8 * drawn, 1);
}

/* The share of a line's spare room that goes on its left. */
double tr_sign_align(const tr_sign *sign);

/* Adds an item for each anchored text and picture that is in no panel. */
void tr_place_signs(const tr_screen_job *job);

/* A replica is not told which text is the caption, so there it goes by a caption's usual style. */
bool tr_is_caption(const tr_world *world, tr_node node);

/* Stacks of controls: stacks.c. */

/* Sets `stage_panel` and `picture`. */
void tr_place_stage_panel(const tr_screen_job *job);

/* Places the anchored controls and panels, clear of the signs where there is room. */
void tr_place_anchored_controls(const tr_screen_job *job, const tr_screen_item *signs, size_t count);

/* The anchor of the taller of two cards that cover each other, or TR_IN_WORLD. Those with an -at do not count. */
tr_anchor tr_anchor_to_dock(const tr_screen_layout *layout);

/* One row of a stack: control_layout.c. Lengths are in pixels at a scale of 1. */

enum { TR_ROW_HEIGHT = 44, TR_CONTROL_FONT_SIZE = 15, TR_TEXT_INSET = 12, TR_ARROW_ROOM = 22, TR_COLUMN_WIDTH = 248 };

/* In a panel, a picture's -size and a text's -wrap are in units this long. */
#define TR_PANEL_UNIT 32.0

/* The width that suits it. The item needs only its node and scale. */
double tr_row_width(const tr_screen_job *job, const tr_screen_item *item);

/* Lays its parts out from the top left of its area, across that area's width, and sets the area's height. */
void tr_row_arrange(const tr_screen_job *job, tr_screen_item *item);

/* Moves a slider's or a toggle's thumb to its value. Nothing else in a row follows that, unless it is being edited. */
void tr_place_thumb(const tr_screen_job *job, tr_screen_item *item);

/* Drops down the list that the viewer has open, if any. */
void tr_place_open_list(const tr_screen_job *job);

/* What the control shows to this viewer. Borrowed. */
const char *tr_shown_value_of(const tr_screen_job *job, tr_node control);

/* A control's words: control_text.c. */

typedef struct {
    const char *font;
    double size; /* of an em, in layout pixels */
    double align;
} tr_control_font;

/* At a size that is a whole number of the picture's pixels. */
tr_control_font tr_control_font_at(const tr_screen_layout *layout, double size, bool bold);

/* That of a text in a panel. */
tr_control_font tr_panel_text_font(const tr_screen_job *job, const tr_screen_item *item);

/* On one line, in layout pixels. */
double tr_text_width(tr_text_cache *text_cache, tr_text text, tr_control_font font);

typedef struct {
    char *text; /* the caller frees it */
    tr_styled_text styled;
    tr_extent size; /* in layout pixels */
} tr_fitted_text;

/* Wrapped at `width`, and cut short with an ellipsis if it would take more than that many lines. */
tr_fitted_text tr_fit_text(tr_text_cache *text_cache, tr_text text, tr_control_font font, double width, int lines);

/* The stretch of a field's text, from that byte, which is short enough to draw on one line. It borrows. */
tr_styled_text tr_field_excerpt(const char *text, size_t start);

/* Where such a stretch starts if the caret is to be in it. */
size_t tr_field_excerpt_start(const char *text, size_t caret);

/* The byte of `text` whose caret is nearest to `x`, in a field's item. */
size_t tr_field_caret_at(tr_text_cache *text_cache, const tr_screen_layout *layout, const tr_screen_item *field,
                         const char *text, double x);
