/* Finds the line that is running from Tcl's command frames, which are in its private header, tclInt.h. */
#include "script/source.h"

#include <string.h>
#include <tclInt.h>

/* Only the build of Tcl for browsers has these. A command that was compiled in line has no frame of its own. */
extern const void *tclRunningCode __attribute__((weak));
extern const char *tclRunningPc __attribute__((weak));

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

const char *tr_script_running_place(const tr_script *script, size_t *line)
{
    if (!script->scheduler.current)
        return NULL;
    const char *place = NULL;
    const tr_source *source = NULL;
    if (&tclRunningCode && tclRunningCode)
        source = find_frame(script, (CmdFrame){TCL_LOCATION_BC, .data.tebc = {tclRunningCode, tclRunningPc}}, &place);
    for (const CmdFrame *frame = ((Interp *)script->interp)->cmdFramePtr; frame && !source; frame = frame->nextPtr)
        source = find_frame(script, *frame, &place);
    *line = source ? tr_source_line(source, place) : 0;
    return source ? source->path : NULL;
}
