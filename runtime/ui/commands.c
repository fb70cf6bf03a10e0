/* The chat commands that the window carries out itself, in a world that is walked. */
#include "scene/transform.h"
#include "ui/console_state.h"

#include <string.h>

static bool on_this_plot(tr_console *c, const char *name, const char *rest, tr_error *err)
{
    tr_vec3 here = tr_node_world_position(tr_visitor_world(c->visitor), tr_visitor_avatar(c->visitor));
    tr_build_spec plot = {.given = TR_BUILD_AT, .at = here};
    return tr_console_await(c, tr_send_request(c->visitor, name, 0, &plot, NULL, err),
                            strcmp(name, "claim") == 0 ? "This plot is yours" : "This plot is free again");
}

static bool undo_or_redo(tr_console *c, const char *name, const char *rest, tr_error *err)
{
    tr_console_step_through_history(c, name);
    return true;
}

static bool wear(tr_console *c, const char *name, const char *rest, tr_error *err)
{
    char *source = *rest ? tr_model_source(rest, err) : NULL;
    bool ok = (source || !*rest) && tr_send_request(c->visitor, name, 0, NULL, source, err);
    free(source);
    return ok;
}

static bool set_color(tr_console *c, const char *name, const char *rest, tr_error *err)
{
    if (!tr_color_parse(rest, &c->build_tool.spec.color))
        return tr_fail(err, TR_VALUE, "/color takes a CSS name or #rrggbb, as in /color teal");
    c->build_tool.spec.given |= TR_BUILD_COLOR;
    return true;
}

static bool set_scale(tr_console *c, const char *name, const char *rest, tr_error *err)
{
    tr_vec3 scale;
    if (!tr_parse_point(rest, &scale) || tr_largest(scale) > 100 || tr_largest(tr_scale(scale, -1)) > -0.01)
        return tr_fail(err, TR_VALUE, "/scale takes three numbers from 0.01 to 100, as in /scale 4 0.2 1");
    tr_build_tool_rescale(&c->build_tool, scale);
    return true;
}

static const struct {
    const char *name;
    bool (*run)(tr_console *c, const char *name, const char *rest, tr_error *err);
    bool needs_building;
} COMMANDS[] = {{"claim", on_this_plot}, {"unclaim", on_this_plot},  {"undo", undo_or_redo},    {"redo", undo_or_redo},
                {"wear", wear},          {"color", set_color, true}, {"scale", set_scale, true}};

bool tr_console_command(tr_console *c, const char *line)
{
    if (line[0] != '/' || !tr_visitor_avatar(c->visitor))
        return false;
    size_t size = strcspn(++line, " ");
    if (strcmp(line, "help") == 0)
        tr_chat_log_note(&c->log, "F1 lists the keys, and /claim, /unclaim, /undo, /redo and /wear.", TR_QUIET_INK,
                         c->now);
    for (size_t i = 0; i < TR_COUNT(COMMANDS); i++) {
        const char *name = COMMANDS[i].name;
        if (strlen(name) != size || strncmp(line, name, size) != 0 ||
            (COMMANDS[i].needs_building && !c->build_tool.is_active))
            continue;
        tr_error err;
        if (!COMMANDS[i].run(c, name, line + size + strspn(line + size, " "), &err))
            tr_console_report(c, err.message, true);
        return true;
    }
    return false;
}
