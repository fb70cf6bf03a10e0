/* The ways to play a script or to visit a world. Each runs until it is over, reports its own errors, and returns the
 * process's exit status. */
#pragma once

#include "app/film/output_name.h"
#include "app/launch_options.h"

/* Alone: in a window, or headless. */
int tr_run_movie(const tr_launch_options *options);

/* To pictures or a film. */
int tr_render_movie(const tr_launch_options *options, const tr_output_name *name);

/* To the folder `options->output`, as a web page. */
int tr_export_movie(const tr_launch_options *options);

/* To the folder or .html file `options->output`, as a page that runs the script. */
int tr_export_live(const tr_launch_options *options);

/* As a shared world. */
int tr_host_world(const tr_launch_options *options);

/* `options->subject` is the host's invitation. */
int tr_visit_in_window(const tr_launch_options *options);
int tr_visit_as_bots(const tr_launch_options *options);
