/* Typesets the TeX in a formula's -text and in the -titles of axes. Each of these changes nothing if it fails. */
#pragma once

#include "script/binding/command.h"

/* As tr_nodes_configure, and gives the objects the outlines that the settings call for. */
bool tr_configure_and_typeset(tr_call *call, const tr_nodes *nodes, const tr_setting *settings, size_t count);

/* Whether -text can change gradually on all of them. */
bool tr_are_formulas(const tr_world *world, const tr_nodes *nodes);

/* For formulas, and settings that have been checked: if there is a -text, starts a morph to it over the call's time. */
bool tr_morph_formulas(tr_call *call, const tr_nodes *nodes, const tr_setting *settings, size_t count);

/* For the call's settings, which are about to become keyframes: a score cannot wait for the typesetter as it plays. */
bool tr_typeset_keyframes(tr_call *call, const tr_nodes *nodes);
