/* Finds the line that is running from Tcl's command frames, which are in its private headers. */
#include "script/source.h"

#include <string.h>
#include <tclCompile.h>

/* Only the build of Tcl for browsers has these. A command that was compiled in line has no frame of its own. */
// NOLINTBEGIN(readability-redundant-declaration)
extern ByteCode *tclRunningCode __attribute__((weak));
extern const unsigned char *tclRunningPc __attribute__((weak));
extern const char *tclCompilingCommand __attribute__((weak));
extern int tclCompilingSize __attribute__((weak));
// NOLINTEND(readability-redundant-declaration)

/* The text that follows the command in its body tells it from an equal command elsewhere. A handler's body has words
 * added to it, so less and less of that text is tried. */
static const tr_source *find_command(const tr_script *script, const char *command, size_t size, const char **place)
{
    for (size_t length = strlen(command); size; length = size + (length - size) / 2) {
        TR_EACH (source, script->sources) {
            const Tcl_Obj *text = (*source)->text;
            for (const char *at = text->bytes; (at = strchr(at, *command)); at++)
                if (strncmp(at, command, length) == 0 && tr_starts_command(*source, at)) {
                    *place = at;
                    return *source;
                }
        }
        if (length == size)
            break;
    }
    return NULL;
}

static const tr_source *find_frame(const tr_script *script, CmdFrame frame, const char **place)
{
    if (frame.type == TCL_LOCATION_BC) {
        frame.cmd = NULL;
        TclGetSrcInfoForPc(&frame);
    }
    return frame.cmd && frame.len > 0 ? find_command(script, frame.cmd, (size_t)frame.len, place) : NULL;
}

static const tr_source *find_running_code(const tr_script *script, const char **place)
{
    if (!&tclRunningCode || !tclRunningCode)
        return NULL;
    /* Code with no source is the compiler working out a constant, such as 10**10**8. */
    if (!tclRunningCode->source && &tclCompilingCommand && tclCompilingCommand)
        return find_command(script, tclCompilingCommand, (size_t)tclCompilingSize, place);
    return find_frame(script, (CmdFrame){TCL_LOCATION_BC, .data.tebc = {tclRunningCode, (const char *)tclRunningPc}},
                      place);
}

const char *tr_script_running_place(const tr_script *script, size_t *line)
{
    if (!script->scheduler.current)
        return NULL;
    const char *place = NULL;
    const tr_source *source = find_running_code(script, &place);
    for (const CmdFrame *frame = ((Interp *)script->interp)->cmdFramePtr; frame && !source; frame = frame->nextPtr)
        source = find_frame(script, *frame, &place);
    *line = source ? tr_source_line(source, place) : 0;
    return source ? source->path : NULL;
}
