/* Appended to tclCompile.h. */

/* Where the running bytecode is, so that a command that must be stopped midway can be found in the script. */
extern ByteCode *tclRunningCode;
extern const unsigned char *tclRunningPc;

/* As macros, these make up a quarter of Tcl's code. browser.c makes a function of each. */
void(TclEmitOpcode)(int op, CompileEnv *env);
void(TclEmitInstInt1)(int op, int operand, CompileEnv *env);
void(TclEmitInstInt4)(int op, int operand, CompileEnv *env);
void(TclEmitInt1)(int operand, CompileEnv *env);
void(TclEmitInt4)(int operand, CompileEnv *env);
void(TclEmitPush)(int literal, CompileEnv *env);
#ifndef KEEP_EMIT_MACROS
#undef TclEmitOpcode
#undef TclEmitInstInt1
#undef TclEmitInstInt4
#undef TclEmitInt1
#undef TclEmitInt4
#undef TclEmitPush
#endif
