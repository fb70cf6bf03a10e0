/* Tcl's trace of an error gives each line relative to the body that holds it, and each failing command's text.
 * Following both from the outside in, through the script's own text, finds the innermost line that the user wrote. */
#include "script/fault.h"

#include "script/embedded.h"
#include "script/prompt.h"
#include "script/source.h"

#include <string.h>

/* The stretch of a source known to hold the fault. */
typedef struct {
    const tr_source *source;
    const char *start, *end;
} span;

/* One level of the trace: a command's text, then what it was inside, as in `(procedure "fire" line 3)`. */
typedef struct {
    char *command, *context;
} level;

typedef TR_ARRAY(level) trace;

static const char *next_command(const char *text)
{
    const char *a = strstr(text, "\n    while executing\n\""), *b = strstr(text, "\n    invoked from within\n\"");
    return a && (!b || a < b) ? a : b;
}

static trace parse_trace(const char *text)
{
    trace levels = {0};
    for (const char *at = next_command(text), *next; at; at = next) {
        const char *start = strchr(at, '"') + 1;
        next = next_command(start);
        char *command = tr_copy(start, next ? (size_t)(next - start) : strlen(start));
        char *close = strstr(command, "\"\n    (");
        level found = {command, close ? close + 2 : NULL};
        if (!close)
            close = strrchr(command, '"');
        if (close) {
            close -= close - command >= 3 && strncmp(close - 3, "...", 3) == 0 ? 3 : 0;
            *close = '\0';
        }
        TR_PUSH(levels, found);
    }
    return levels;
}

static span whole_of(const tr_source *source)
{
    const char *text = Tcl_GetString(source->text);
    return (span){source, text, text + strlen(text)};
}

static span find_text(const tr_script *script, Tcl_Obj *text)
{
    span found = {0};
    found.source = text ? tr_source_find(script, Tcl_GetString(text), &found.start) : NULL;
    found.end = found.source ? found.start + strlen(Tcl_GetString(text)) : NULL;
    return found;
}

/* Within its declaration if it is written there, which tells equal bodies apart. */
static span find_body(const tr_script *script, tr_origin origin)
{
    span declared = find_text(script, origin.declaration), written = find_text(script, origin.body);
    if (!declared.source)
        return written;
    const char *at = strstr(declared.start, Tcl_GetString(origin.body));
    if (at && at < declared.end)
        return (span){declared.source, at, declared.end};
    return written.source ? written : declared;
}

static const char *tail_of(const char *name, const char *end)
{
    for (const char *at = name; at + 1 < end; at++)
        if (at[0] == ':' && at[1] == ':')
            name = at + 2;
    return name;
}

static bool starts_command(const char *text, const char *at)
{
    while (at > text && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at == text || strchr("\n;{[", at[-1]);
}

/* Steps over blanks and one word, which may be in braces. The command around it need not parse. */
static const char *past_word(const char *at, const char **start)
{
    *start = at + strspn(at, " \t");
    Tcl_Parse word;
    if (**start != '{' || Tcl_ParseBraces(NULL, *start, -1, &word, 0, &at) != TCL_OK)
        return *start + strcspn(*start, " \t\n");
    Tcl_FreeParse(&word);
    return at;
}

/* The body of the last proc so named, in whatever namespace, that holds the command. */
static void find_proc(const tr_script *script, const char *name, const char *name_end, const char *inner, span *found)
{
    name = tail_of(name, name_end);
    TR_EACH (source, script->sources)
        for (const char *text = Tcl_GetString((*source)->text), *at = text; (at = strstr(at, "proc")); at++) {
            const char *word, *word_end = past_word(at + 4, &word), *tail = tail_of(word, word_end);
            if (word == at + 4 || word_end - tail != name_end - name ||
                strncmp(tail, name, (size_t)(word_end - tail)) != 0 || !starts_command(text, at))
                continue;
            const char *body, *body_end = past_word(past_word(word_end, &body), &body), *held = strstr(body, inner);
            if (held && held < body_end)
                *found = (span){*source, body, body_end};
        }
}

/* Moves to the file or proc that the context names. False if it names one that is not the script's own. */
static bool enter_context(const tr_script *script, const level *inner, span *place, bool *is_exact)
{
    const char *context = inner->context;
    const char *file = strstr(context, "(file \""), *proc = strstr(context, "(procedure \"");
    const char *name = file ? file + 7 : proc ? proc + 12 : NULL, *name_end = name ? strstr(name, "\" line ") : NULL;
    if (!name_end)
        return true;
    span found = {0};
    if (!file)
        find_proc(script, name, name_end, inner->command, &found);
    TR_EACH (source, script->sources) {
        Tcl_Obj *path = tr_keep(tr_new_string(script, (*source)->path));
        if (file && strlen(Tcl_GetString(path)) == (size_t)(name_end - name) &&
            tr_starts_with(name, Tcl_GetString(path)))
            found = whole_of(*source);
        tr_drop(path);
    }
    if (found.source)
        *place = found;
    *is_exact = found.source != NULL;
    return *is_exact;
}

static long line_in(const char *context)
{
    long line = 1;
    for (const char *at = context; (at = strstr(at, " line ")); at++)
        line = strtol(at + 6, NULL, 10);
    return line;
}

/* For a method, a lambda or a callback, whose body the trace does not name. */
static void jump_if_unique(const tr_script *script, const char *command, span *place)
{
    const char *at;
    const tr_source *source = tr_source_find(script, command, &at);
    if (source && starts_command(Tcl_GetString(source->text), at) && !strstr(at + 1, command))
        *place = (span){source, at, whole_of(source).end};
}

/* The caller frees it. NULL if it is not worth reporting again. */
static char *note_of_repeats(tr_script *script, const char *place, tr_origin origin)
{
    enum { ALWAYS_REPORTED = 3 };
    if (!origin.every_frame && !script->is_hosted)
        return tr_copy_text("");
    Tcl_Obj *key = tr_keep(Tcl_ObjPrintf("%d %s", origin.every_frame, place)), *before = NULL;
    Tcl_WideInt count = 0, round = 10;
    if (Tcl_DictObjGet(NULL, script->reported, key, &before) == TCL_OK && before)
        Tcl_GetWideIntFromObj(NULL, before, &count);
    Tcl_DictObjPut(NULL, script->reported, key, Tcl_NewWideIntObj(++count));
    tr_drop(key);
    if (count <= (origin.every_frame ? 1 : ALWAYS_REPORTED))
        return tr_copy_text("");
    while (round < count)
        round *= 10;
    return round == count && !origin.every_frame ? tr_format(" (%lld faults here so far)", (long long)count) : NULL;
}

static void narrow(const tr_script *script, const level *inner, span *place)
{
    bool is_exact = false;
    if (inner->context && !enter_context(script, inner, place, &is_exact))
        return;
    if (!place->source) {
        jump_if_unique(script, inner->command, place);
        return;
    }
    /* A body starts on its command's line or later, so this is the earliest that the inner command can be. */
    const char *from = place->start;
    for (long line = inner->context ? line_in(inner->context) : 1; line > 1 && from; line--) {
        from = memchr(from, '\n', (size_t)(place->end - from));
        from = from ? from + 1 : NULL;
    }
    const char *at = from ? strstr(from, inner->command) : NULL;
    if (!at || at >= place->end) {
        if (from && is_exact)
            place->start = from;
        else
            jump_if_unique(script, inner->command, place);
        return;
    }
    place->start = at;
    Tcl_Parse command;
    if (Tcl_ParseCommand(NULL, at, (Tcl_Size)(place->end - at), 0, &command) == TCL_OK) {
        place->end = command.commandStart + command.commandSize;
        Tcl_FreeParse(&command);
    }
}

static char *place_of_fault(const tr_script *script, const char *error_info, tr_origin origin)
{
    span place = find_body(script, origin);
    trace levels = parse_trace(error_info);
    while (levels.count) {
        level *inner = &levels.items[--levels.count];
        narrow(script, inner, &place);
        free(inner->command);
    }
    free(levels.items);
    if (!place.source && origin.body && script->prompt.is_used)
        return tr_copy_text("prompt");
    if (!place.source && script->embedding)
        return tr_copy_text("troupe");
    if (!place.source)
        place = whole_of(script->sources.items[0]);
    return tr_format("%s:%zu", place.source->path, tr_source_line(place.source, place.start));
}

void tr_report_at(const tr_script *script, Tcl_Obj *command, const char *message)
{
    char *place = place_of_fault(script, "", (tr_origin){.body = command});
    fprintf(stderr, "%s: %s\n", place, message);
    tr_prompt_tell_fault(script, place, message);
    free(place);
}

void tr_report_fault(tr_script *script, int code, tr_origin origin)
{
    if (script->embedding && tr_embedding_hold_fault(script, code))
        return;
    Tcl_Obj *message = tr_keep(Tcl_GetObjResult(script->interp));
    Tcl_Obj *options = tr_keep(Tcl_GetReturnOptions(script->interp, code)),
            *key = tr_keep(Tcl_NewStringObj("-errorinfo", -1)), *info = NULL;
    Tcl_DictObjGet(NULL, options, key, &info);
    char *place = place_of_fault(script, info ? Tcl_GetString(info) : "", origin);
    size_t scratch_count = script->scratch.count;
    const char *text =
        code == TCL_ERROR ? tr_text_of(script, message).bytes : "break or continue was used outside a loop";
    char *note = note_of_repeats(script, place, origin);
    if (note) {
        fprintf(stderr, "%s: %s%s\n", place, text, note);
        tr_prompt_tell_fault(script, place, text);
    }
    free(note);
    if (!origin.body && !script->failure)
        script->failure = tr_format("%s: %s", place, text);
    tr_scratch_release(script, scratch_count);
    free(place);
    tr_drop(key);
    tr_drop(options);
    tr_drop(message);

    if (script->faults_halt || !origin.body)
        script->stage->exit_status = 1;
    script->stage->halted |= script->faults_halt;
    script->unwinding = script->faults_halt && script->scheduler.current;
}
