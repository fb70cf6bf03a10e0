/* Whatever text a visitor gives a hosted plot, as its formula or as a variable's value, no command may run. */
#include "script/binding/convert.h"

#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char SCENE[] = "CreateAxes -name flat; CreateAxes -name solid -z auto; set a 2; set c(1) 0.5; set v 1\n"
                            "proc tcl::mathfunc::own {args} { forbidden }";

static const char TRIAL[] =
    "foreach plot [concat [GetObjectParts flat] [GetObjectParts solid]] { DeleteObject $plot }\n"
    "set v 1; set plot [PlotFunction flat {$v * $x}]; set v $text\n"
    "catch {AnimateObject $plot -formula $text -wait 0}\n"
    "catch {PlotFunction solid $text -samples 8}\n"
    "catch {PlotCurve solid $text}\n"
    "catch {PlotField flat $text -samples 3}\n"
    "list";

static int forbidden(void *context, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    abort();
}

static tr_script *open_scene(void)
{
    char path[] = "/tmp/troupe-fuzz-XXXXXX";
    close(mkstemp(path));
    tr_error err;
    tr_script_options options = {.path = path, .library = "lib", .is_restricted = true, .is_live = true};
    tr_script *script = tr_script_open(tr_stage_create(""), &options, &err);
    unlink(path);
    TR_REQUIRE(script);
    Tcl_CreateObjCommand(script->interp, "forbidden", forbidden, NULL, NULL);
    Tcl_CreateObjCommand(script->interp, "unknown", forbidden, NULL, NULL);
    TR_REQUIRE(Tcl_EvalEx(script->interp, SCENE, -1, TCL_EVAL_GLOBAL) == TCL_OK);
    tr_stage_start(script->stage);
    return script;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static tr_script *script;
    if (!script)
        script = open_scene();
    Tcl_SetVar2Ex(script->interp, "text", NULL, tr_new_text(script, (const char *)data, size), TCL_GLOBAL_ONLY);
    TR_REQUIRE(Tcl_EvalEx(script->interp, TRIAL, -1, TCL_EVAL_GLOBAL) == TCL_OK);
    tr_stage_step(script->stage);
    return 0;
}
