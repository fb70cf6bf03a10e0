/* The variables that Tcl compiled into a body are linked as its run starts. Any other name (a computed one, or one that
 * `eval` or a proc's `upvar` uses) is linked by a variable resolver when it is first looked up. To know whether it
 * existed when the run started, the table of globals notes when its entries come and go.
 *
 * Resolvers and call frames are in Tcl's private header, tclInt.h. */
#include "script/variables/sharing.h"

#include "script/variables/scope_analysis.h"

#include <tclInt.h>

#define NEVER UINTPTR_MAX

/* How many unset globals are remembered, at least, for the runs that started before they went. */
enum { UNSET_REMEMBERED = 10000 };

/* Times count the runs that have started. The global has existed from `made`, apart from `unset` until `remade`. */
typedef struct {
    uintptr_t made, unset, remade;
} lifetime;

typedef struct {
    Tcl_HashKeyType key_type; /* of the table of globals; first, so that the table leads here */
    const Tcl_HashKeyType *tcl_key_type;
    Tcl_CmdInfo tcl_info_vars;
    tr_script *script;
    Tcl_HashTable lifetimes; /* by name; none for a global that is older than every run and has never been unset */
    uintptr_t next_start, last_sweep;
    size_t sweep_at;
} sharing;

static sharing *sharing_of(Tcl_Interp *interp)
{
    return Tcl_GetAssocData(interp, TR_SHARE_COMMAND, NULL);
}

static Tcl_HashTable *globals_of(Tcl_Interp *interp)
{
    return &((Interp *)interp)->globalNsPtr->varTable.table;
}

/* NULL if there is none. An entry may stand for an unset variable, which a link or a trace holds. */
static Var *find_variable(Tcl_HashTable *table, Tcl_Obj *name)
{
    Tcl_HashEntry *entry = Tcl_FindHashEntry(table, (const char *)name);
    return entry ? (Var *)((char *)entry - offsetof(VarInHash, entry)) : NULL;
}

/* ---- When globals existed ---- */

static lifetime *lifetime_of(sharing *s, Tcl_Obj *name)
{
    Tcl_HashEntry *entry = Tcl_FindHashEntry(&s->lifetimes, Tcl_GetString(name));
    return entry ? Tcl_GetHashValue(entry) : NULL;
}

static void forget_long_unset(sharing *s, uintptr_t before)
{
    Tcl_HashSearch search;
    for (Tcl_HashEntry *entry = Tcl_FirstHashEntry(&s->lifetimes, &search); entry; entry = Tcl_NextHashEntry(&search)) {
        lifetime *life = Tcl_GetHashValue(entry);
        if (life->remade == NEVER && life->unset <= before) {
            free(life);
            Tcl_DeleteHashEntry(entry);
        }
    }
}

static void add_lifetime(sharing *s, const Tcl_HashTable *globals, Tcl_Obj *name, lifetime life)
{
    if ((size_t)s->lifetimes.numEntries >= s->sweep_at) {
        forget_long_unset(s, s->last_sweep);
        s->last_sweep = s->next_start;
        s->sweep_at = (size_t)s->lifetimes.numEntries + (size_t)globals->numEntries + UNSET_REMEMBERED;
    }
    int is_new;
    Tcl_HashEntry *entry = Tcl_CreateHashEntry(&s->lifetimes, Tcl_GetString(name), &is_new);
    Tcl_SetHashValue(entry, tr_copy(&life, sizeof life));
}

static Tcl_HashEntry *make_global(Tcl_HashTable *globals, void *name)
{
    sharing *s = (sharing *)globals->typePtr;
    lifetime *life = lifetime_of(s, name);
    if (life)
        life->remade = s->next_start;
    else
        add_lifetime(s, globals, name, (lifetime){.made = s->next_start});
    return s->tcl_key_type->allocEntryProc(globals, name);
}

static void free_global(Tcl_HashEntry *entry)
{
    sharing *s = (sharing *)entry->tablePtr->typePtr;
    lifetime *life = lifetime_of(s, entry->key.objPtr);
    if (!life) {
        add_lifetime(s, entry->tablePtr, entry->key.objPtr, (lifetime){.unset = s->next_start, .remade = NEVER});
    } else {
        /* If it came back and went again before any run started, no run saw it come back. */
        life->unset = life->remade == s->next_start ? life->unset : s->next_start;
        life->remade = NEVER;
    }
    s->tcl_key_type->freeEntryProc(entry);
}

static bool existed_at(sharing *s, Tcl_Obj *name, uintptr_t start)
{
    const Var *global = find_variable(globals_of(s->script->interp), name);
    const lifetime *life = lifetime_of(s, name);
    if (global && TclIsVarUndefined(global))
        return false;
    return life ? life->made <= start && (start < life->unset || start >= life->remade) : global != NULL;
}

/* ---- Linking ---- */

static bool rules_share(const tr_scope_analysis *scopes, Tcl_Obj *name, bool exists)
{
    return (exists ? !tr_is_only_for_loops(scopes, name) : tr_set_has(scopes->declared, name)) &&
           !strpbrk(Tcl_GetString(name), "():");
}

bool tr_is_shared(tr_script *script, Tcl_Obj *name)
{
    const Var *global = find_variable(globals_of(script->interp), name);
    return rules_share(&script->scopes, name, global && !TclIsVarUndefined(global));
}

/* As `global` does, in the frame whose variables are in use. */
static void link_global(Tcl_Interp *interp, Tcl_Obj *name)
{
    Tcl_UpVar2(interp, "#0", Tcl_GetString(name), NULL, Tcl_GetString(name), 0);
}

static void copy_global(Tcl_Interp *interp, Tcl_Obj *name)
{
    Tcl_Obj *value = Tcl_ObjGetVar2(interp, name, NULL, TCL_GLOBAL_ONLY);
    if (value)
        Tcl_ObjSetVar2(interp, name, NULL, value, 0);
}

static bool is_among(Tcl_Obj *name, int count, Tcl_Obj *const names[])
{
    for (int i = 0; i < count; i++)
        if (names[i] && strcmp(Tcl_GetString(names[i]), Tcl_GetString(name)) == 0)
            return true;
    return false;
}

static bool is_lambda(const CallFrame *frame)
{
    return frame->isProcCallFrame == (FRAME_IS_PROC | FRAME_IS_LAMBDA);
}

static int share_command(void *context, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    sharing *s = context;
    CallFrame *frame = ((Interp *)interp)->varFramePtr;
    if (!is_lambda(frame))
        return TCL_OK;
    for (int i = 0; i < frame->numCompiledLocals; i++) {
        Tcl_Obj *name = localName(frame, i); /* NULL for the compiler's temporaries */
        /* Fields and copies have their values already. */
        if (!name || !TclIsVarUndefined(&frame->compiledLocals[i]) || !tr_is_shared(s->script, name))
            continue;
        if (is_among(name, count - 1, words + 1))
            copy_global(interp, name);
        else
            link_global(interp, name);
    }
    /* Tcl uses this field only in a method's frame. */
    frame->clientData = (void *)s->next_start++; // NOLINT(performance-no-int-to-ptr)
    return TCL_OK;
}

/* When the run started whose body has the variables in use; 0 in a proc, and at top level. */
static uintptr_t start_of_frame(Tcl_Interp *interp)
{
    const CallFrame *frame = ((Interp *)interp)->varFramePtr;
    return is_lambda(frame) ? (uintptr_t)frame->clientData : 0;
}

void tr_share_from_now_on(tr_script *script, Tcl_Obj *name)
{
    const char *text = Tcl_GetString(name);
    Tcl_Obj *whole = tr_keep(Tcl_NewStringObj(text, (Tcl_Size)strcspn(text, "(")));
    tr_set_add(script->scopes.declared, whole);
    if (start_of_frame(script->interp) && rules_share(&script->scopes, whole, true))
        link_global(script->interp, whole);
    tr_drop(whole);
}

static void link_if_shared(Tcl_Interp *interp, Tcl_Obj *name)
{
    sharing *s = sharing_of(interp);
    CallFrame *frame = ((Interp *)interp)->varFramePtr;
    bool is_local = (frame->varTablePtr && find_variable(&frame->varTablePtr->table, name)) ||
                    (frame->numCompiledLocals && is_among(name, frame->numCompiledLocals, &localName(frame, 0)));
    if (!is_local && rules_share(&s->script->scopes, name, existed_at(s, name, start_of_frame(interp))))
        link_global(interp, name);
}

/* Tcl's own lookup follows, and finds the link. */
static int resolve_variable(Tcl_Interp *interp, const char *text, Tcl_Namespace *context, int flags, Tcl_Var *found)
{
    if (start_of_frame(interp) && !(flags & (TCL_GLOBAL_ONLY | TCL_NAMESPACE_ONLY)) && !strchr(text, ':')) {
        Tcl_Obj *name = tr_keep(Tcl_NewStringObj(text, -1));
        link_if_shared(interp, name);
        tr_drop(name);
    }
    return TCL_CONTINUE;
}

/* Links those of the table's names that `info vars` is asked for. */
static void link_matching(Tcl_Interp *interp, Tcl_HashTable *globals, const char *pattern)
{
    Tcl_HashSearch search;
    for (Tcl_HashEntry *entry = Tcl_FirstHashEntry(globals, &search); entry; entry = Tcl_NextHashEntry(&search))
        if (Tcl_StringMatch(Tcl_GetString(entry->key.objPtr), pattern))
            link_if_shared(interp, entry->key.objPtr);
}

static int info_vars(void *context, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    const sharing *s = context;
    if (start_of_frame(interp))
        link_matching(interp, globals_of(interp), count > 1 ? Tcl_GetString(words[1]) : "*");
    return s->tcl_info_vars.objProc(s->tcl_info_vars.objClientData, interp, count, words);
}

Tcl_Obj *tr_variables_in_use(tr_script *script)
{
    const Tcl_CmdInfo *vars = &sharing_of(script->interp)->tcl_info_vars;
    Tcl_Obj *word = tr_keep(Tcl_NewStringObj("vars", -1));
    Tcl_ResetResult(script->interp);
    if (vars->objProc)
        vars->objProc(vars->objClientData, script->interp, 1, &word);
    Tcl_Obj *names = tr_keep(Tcl_GetObjResult(script->interp));
    Tcl_ResetResult(script->interp);
    tr_drop(word);
    return names;
}

static void free_sharing(void *context, Tcl_Interp *interp)
{
    sharing *s = context;
    globals_of(interp)->typePtr = s->tcl_key_type;
    Tcl_HashSearch search;
    for (Tcl_HashEntry *entry = Tcl_FirstHashEntry(&s->lifetimes, &search); entry; entry = Tcl_NextHashEntry(&search))
        free(Tcl_GetHashValue(entry));
    Tcl_DeleteHashTable(&s->lifetimes);
    free(s);
}

void tr_sharing_install(tr_script *script)
{
    Tcl_Interp *interp = script->interp;
    if (sharing_of(interp))
        return;
    Tcl_HashTable *globals = globals_of(interp);
    sharing *s = TR_NEW(sharing);
    *s = (sharing){.key_type = *globals->typePtr, .tcl_key_type = globals->typePtr, .script = script, .next_start = 1};
    s->key_type.allocEntryProc = make_global;
    s->key_type.freeEntryProc = free_global;
    globals->typePtr = &s->key_type;
    Tcl_InitHashTable(&s->lifetimes, TCL_STRING_KEYS);
    Tcl_SetAssocData(interp, TR_SHARE_COMMAND, free_sharing, s);

    Tcl_CreateObjCommand(interp, TR_SHARE_COMMAND, share_command, s, NULL);
    Tcl_AddInterpResolvers(interp, TR_SHARE_COMMAND, NULL, resolve_variable, NULL);
    if (Tcl_GetCommandInfo(interp, "::tcl::info::vars", &s->tcl_info_vars)) {
        Tcl_CmdInfo replacement = s->tcl_info_vars;
        replacement.objProc = info_vars;
        replacement.objClientData = s;
        Tcl_SetCommandInfo(interp, "::tcl::info::vars", &replacement);
    }
}
