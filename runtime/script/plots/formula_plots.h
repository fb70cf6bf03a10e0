/* Plots of formulas: making them, changing and morphing their -formula, and keeping their samples up to date. */
#pragma once

#include "script/binding/command.h"
#include "script/plots/formula_source.h"

/* Makes a plot of the second argument on the first, with the call's properties, and returns it. */
bool tr_make_formula_plot(tr_call *call, tr_source_kind kind);

/* As tr_finish_making, for a clone, whose plots go on following their variables. */
bool tr_finish_cloning(tr_call *call, tr_node original, tr_node clone);

/* Whether the call sets -formula, -samples or -t. */
bool tr_call_changes_samples(const tr_call *call);

/* As tr_set_properties, for such a call. With -over, a new -formula is reached by a morph. */
bool tr_set_plot_properties(tr_call *call);

/* Whether those plots could take the call's -formula, if it has one. */
bool tr_check_formula_setting(tr_call *call, const tr_nodes *plots);

/* Before waiting runs resume: a plot whose morph has gone back to its start takes back that -formula. */
void tr_formula_plots_end_morphs(tr_script *script);

/* At the end of a frame: samples again each plot whose variables, properties or ranges have changed. */
void tr_formula_plots_follow(tr_script *script);

void tr_formula_plots_free(tr_script *script);
