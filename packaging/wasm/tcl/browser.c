/* Takes the place of Tcl's files for processes, sockets and loadable libraries, which a browser lacks. */
#define KEEP_EMIT_MACROS
#include "tclInt.h"
#include "tclCompile.h"
#include "tclOOInt.h"
#include "tommath.h"

#include <emscripten.h>

ByteCode *tclRunningCode;
const unsigned char *tclRunningPc;

/* The tables for loadable libraries. Filled in, they would keep every function of Tcl in the module. */
const TclStubs tclStubs = {TCL_STUB_MAGIC};
const TclOOStubs tclOOStubs = {TCL_STUB_MAGIC};
const struct {
    int magic;
} tclTomMathStubs = {TCL_STUB_MAGIC};

void(TclEmitOpcode)(int op, CompileEnv *env)
{
    TclEmitOpcode(op, env);
}

void(TclEmitInstInt1)(int op, int operand, CompileEnv *env)
{
    TclEmitInstInt1(op, operand, env);
}

void(TclEmitInstInt4)(int op, int operand, CompileEnv *env)
{
    TclEmitInstInt4(op, operand, env);
}

void(TclEmitInt1)(int operand, CompileEnv *env)
{
    TclEmitInt1(operand, env);
}

void(TclEmitInt4)(int operand, CompileEnv *env)
{
    TclEmitInt4(operand, env);
}

void(TclEmitPush)(int literal, CompileEnv *env)
{
    TclEmitPush(literal, env);
}

static int refuse(Tcl_Interp *interp, const char *what)
{
    Tcl_SetObjResult(interp, Tcl_ObjPrintf("%s is not available in a browser", what));
    Tcl_SetErrorCode(interp, "TROUPE", "UNSUPPORTED", NULL);
    return TCL_ERROR;
}

int TclBrowserRefuseCmd(ClientData unused, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    Tcl_Obj *what = Tcl_ObjPrintf("`%s`", Tcl_GetString(words[0]));
    int code = refuse(interp, Tcl_GetString(what));
    Tcl_DecrRefCount(what);
    return code;
}

Tcl_Channel Tcl_OpenCommandChannel(Tcl_Interp *interp, int count, const char **words, int flags)
{
    refuse(interp, "a pipe to another program");
    return NULL;
}

int Tcl_CreatePipe(Tcl_Interp *interp, Tcl_Channel *reading, Tcl_Channel *writing, int flags)
{
    return refuse(interp, "a pipe");
}

int Tcl_PidObjCmd(ClientData unused, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    if (count == 1)
        Tcl_SetObjResult(interp, Tcl_NewIntObj(getpid()));
    return TCL_OK;
}

const char *Tcl_GetHostName(void)
{
    return "localhost";
}

void TclpFinalizeSockets(void)
{
}

void TclpFinalizePipes(void)
{
}

int TclFullFinalizationRequested(void)
{
    return 0;
}

/* Tcl keeps this beside its tables for loadable libraries. */
mp_err TclBN_mp_init_set_int(mp_int *number, unsigned long long value)
{
    TclBNInitBignumFromWideUInt(number, value);
    return MP_OKAY;
}

/* The browser knows the time zone, and its dates go past 2038. These rely on struct tm's starting with six ints. */
EM_JS(void, split_local_time, (double seconds, struct tm *fields), {
    const date = new Date(seconds * 1000);
    HEAP32.set([date.getSeconds(), date.getMinutes(), date.getHours(), date.getDate(), date.getMonth(), date.getFullYear() - 1900],
        fields >> 2);
});

EM_JS(double, join_local_time, (const struct tm *fields), {
    const [second, minute, hour, day, month, year] = HEAP32.subarray(fields >> 2, (fields >> 2) + 6);
    const date = new Date(2000, 0, 1, 12);
    date.setFullYear(year + 1900, month, day);
    return date.setHours(hour, minute, second) / 1000;
});

struct tm *TclBrowserLocalTime(const long long *seconds, struct tm *fields)
{
    split_local_time((double)*seconds, fields);
    return fields;
}

long long TclBrowserMakeTime(struct tm *fields)
{
    double seconds = join_local_time(fields);
    if (seconds != seconds) {
        errno = EOVERFLOW;
        return -1;
    }
    fields->tm_yday = 0;
    return (long long)seconds;
}
