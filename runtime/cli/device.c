/* `troupe device`: says what films and windows are drawn with. */
#include "render/gpu/device.h"
#include "cli/options.h"
#include "platform/linux/offscreen.h"
#include "platform/linux/window.h"

#include <stdio.h>
#include <stdlib.h>

/* With no name, it gives the reason why there is none. */
static bool report(const char *use, const char *name, const tr_error *err)
{
    char *description = name ? tr_device_describe(name) : NULL;
    printf("%s: %s\n", use, description ? description : err->message);
    free(description);
    return name;
}

int tr_device_subcommand(const tr_launch_options *options)
{
    tr_error err;
    if (options->subject) {
        tr_error_set(&err, TR_USAGE, "unexpected \"%s\"", options->subject);
        return tr_complain(&err, TR_SHOW_USAGE);
    }
    tr_offscreen *offscreen = tr_offscreen_create(&err);
    bool can_draw = report("pictures and films", offscreen ? tr_offscreen_device() : NULL, &err);
    tr_offscreen_destroy(offscreen);
    tr_window *window = tr_check_display(NULL, &err) ? tr_window_open(1, 1, "Troupe", &err) : NULL;
    can_draw |= report("windows", window ? tr_device_name() : NULL, &err);
    tr_window_close(window);
    return can_draw ? 0 : TR_EXIT_FAULT;
}
