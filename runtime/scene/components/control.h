/* Controls and panels: the objects on the screen that users work. They are signs too, which gives them their -anchor,
 * their -size and the order in which they were made. A control's caption, and a button's text, is its -label.
 *
 * The rules for values and for who may work a control are here, so that a visitor and its host apply the same ones. */
#pragma once

#include "scene/components/ownership.h"
#include "scene/property.h"

enum {
    TR_TIED_CONTROL = TR_SLIDER_CONTROL | TR_TOGGLE_CONTROL | TR_CHOICE_CONTROL | TR_FIELD_CONTROL, /* has a value */
    TR_ANY_CONTROL = TR_TIED_CONTROL | TR_BUTTON_CONTROL,
    TR_CONTROL_OR_PANEL = TR_ANY_CONTROL | TR_PANEL,
};

enum { TR_MAX_CHOICES = 500, TR_MAX_CHOICE_BYTES = 200, TR_MAX_FIELD_BYTES = 2000, TR_MAX_CONTROL_WORD_BYTES = 500 };

typedef struct {
    /* A number for a slider, which a script may have put outside its range; 1 or 0 for a toggle; for a choice, one of
     * `choices`, or else nothing is chosen; one line for a field. */
    tr_text value;
    tr_text variable, unit, role;
    tr_text choices;       /* with a newline between each and the next; see tr_choices_next */
    double min, max, step; /* a step of 0 allows any number */
    bool enabled;          /* its own setting; see tr_control_is_enabled */
    uint64_t action;       /* not a property: the script's number for a button's code */
} tr_control_settings;

/* Borrowed, or NULL for an object that is neither a control nor a panel. */
const tr_control_settings *tr_node_control(const tr_world *world, tr_node node);

/* Every control and panel. Borrowed, in no particular order. */
const tr_nodes *tr_world_controls(const tr_world *world);

/* Whether its parent is a panel. */
bool tr_node_is_in_panel(const tr_world *world, tr_node node);

/* Whether the -size of a sign, and of every panel that it is in, is above 0. */
bool tr_sign_has_size(const tr_world *world, tr_node sign);

/* Appends what a panel stacks, shown or not, in the order in which they were made: controls, panels, texts and
 * pictures. TR_WORLD stands for the stage's own panel, which stacks the controls and panels that are in no other and
 * have no -anchor. */
void tr_panel_parts(const tr_world *world, tr_node panel, tr_nodes *parts);

/* Appends the controls that the user sees, without panels, in reading order: those of the stage's own panel, then those
 * of each anchored panel or control. */
void tr_controls_in_order(const tr_world *world, tr_user_id user, tr_nodes *controls);

/* Whether it, and every panel that it is in, is enabled. */
bool tr_control_is_enabled(const tr_world *world, tr_node control);

/* Whether it is a control that the user sees, that is enabled, and whose -role and its panels' the user has. */
bool tr_control_allows(const tr_world *world, tr_node control, tr_user_id user, const char *roles);

/* With its kind, this tells the same control after a reload or a reconnection: its variable, or a button's text.
 * Borrowed. */
const char *tr_control_key(const tr_world *world, tr_node control);

/* The first control of that kind and key that the user sees; or TR_WORLD. */
tr_node tr_control_find(const tr_world *world, tr_kind kind, const char *key, tr_user_id user);

/* What a user's `text` sets the control to, or NULL if it is no value for that control. A slider's number is clamped
 * and snapped, and a field's control characters become spaces. A button takes anything, as "". The caller frees it. */
char *tr_control_accept(const tr_world *world, tr_node control, const char *text, tr_error *err);

/* Whether a script may give a control that value, which `what` names in the error. A slider's may be out of range, and
 * a choice's may be empty. Only a choice needs `control`. */
bool tr_control_can_hold(tr_kind kind, const tr_control_settings *control, const char *value, const char *what,
                         tr_error *err);

/* As much of the text as a field holds, as sound UTF-8 with spaces for its control characters. The caller frees it. */
char *tr_field_line(const char *text);

/* 1 or 0 for a number, or a word such as `yes` or `off`; -1 for anything else. */
int tr_toggle_state(const char *value);

/* The text that `value` is shown as: for a slider, its number to the places of its step, and its unit. `value` may be
 * NULL, for the control's own. The caller frees it. */
char *tr_control_display(const tr_world *world, tr_node control, const char *value);

/* Sliders. Each `value` may be NULL, for the slider's own, and the caller frees each text. */

/* Its -step; without one, a power of ten that makes 50 to 500 steps. The pointer and the keys move it by this. */
double tr_slider_step(const tr_control_settings *slider);

/* Where its thumb is, from 0 to 1. */
double tr_slider_share(const tr_control_settings *slider, const char *value);

/* The value for a thumb at that share of the track. */
char *tr_slider_value_at(const tr_control_settings *slider, double share);

/* The value that many steps up, or down, from `value`. */
char *tr_slider_value_moved(const tr_control_settings *slider, const char *value, int steps);

/* Lists of choices, as in tr_control_settings. */

/* Moves `choice`, which starts zeroed, on to the next one; false at the end. It borrows, and has no NUL after it. */
bool tr_choices_next(tr_text choices, tr_text *choice);
size_t tr_choices_count(tr_text choices);

/* From 0; or -1 if it is not among them. */
int tr_choices_index(tr_text choices, const char *value);

/* NULL past the end. The caller frees it. */
char *tr_choices_at(tr_text choices, size_t index);

/* Whether there are some, within the limits, with none empty or repeated. */
bool tr_choices_check(tr_text choices, tr_error *err);

/* For the script that ties controls to its variables. */

typedef enum {
    TR_CONTROL_CLONED,
    TR_CONTROL_RETIED,   /* its -variable was set */
    TR_CONTROL_ASSIGNED, /* its -value was set */
    TR_CONTROL_NARROWED, /* its range or choices were set */
    TR_CONTROL_DELETED,  /* it still has its tr_control_settings */
} tr_control_change;

/* It is called in the middle of a change, so it may only take notes. */
typedef void tr_control_observer(void *context, tr_node control, tr_control_change change);

/* In place of any earlier one. `observer` may be NULL. */
void tr_world_observe_controls(tr_world *world, tr_control_observer *observer, void *context);

/* Sets its -value, unchecked and unobserved, unless it already has that one. */
void tr_control_show_value(tr_world *world, tr_node control, tr_text value);
void tr_control_set_action(tr_world *world, tr_node button, uint64_t action);

/* For scene/ alone. */

/* The setter of the properties that the observer hears of. */
void tr_control_set_observed(tr_world *world, tr_node node, const tr_property *property, const tr_value *value);

/* Whether a text is within its property's limit, if that is a control's. */
bool tr_control_check_size(const tr_setting *setting, tr_error *err);

/* Whether its range, choices and value would agree with each other after these settings. */
bool tr_control_check_settings(const tr_world *world, tr_node node, const tr_setting *settings, size_t count,
                               tr_error *err);
