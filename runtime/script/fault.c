/* Tcl's trace of an error gives each line relative to the body that holds it, and each failing command's text.
 * Following both from the outside in, through the script's own text, finds the innermost line that the user wrote.
 * A command that was put together as the script ran is in no file, and is blamed on the one that evaluated it. */
#include "script/fault.h"

#include "script/embedded.h"
#include "script/prompt.h"
#include "script/source.h"

#include <string.h>

/* The part of a source known to hold the fault. */
typedef struct {
    const tr_source *source;
    const char *start, *end;
} span;

/* One level of the trace: a command's text, then what it was inside, as in `(procedure "fire" line 3)`. */
typedef struct {
    char *command, *context;
    bool is_cut_short; /* Tcl quotes only the start of a long command */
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
            found.is_cut_short = close - command >= 3 && strncmp(close - 3, "...", 3) == 0;
            close[found.is_cut_short ? -3 : 0] = '\0';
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

/* The first place where it is written as a whole command or body. */
static span find_text(const tr_script *script, Tcl_Obj *object)
{
    const char *text = object ? Tcl_GetString(object) : "";
    TR_EACH (source, script->sources) {
        const char *at = tr_next_command_like(*source, Tcl_GetString((*source)->text), text, false);
        if (at)
            return (span){*source, at, at + strlen(text)};
    }
    return (span){0};
}

static bool is_in_braces(span written)
{
    return written.source && written.start > Tcl_GetString(written.source->text) && strchr("{\"", written.start[-1]);
}

/* Within its declaration if it is written there, which tells equal bodies apart. */
static span find_body(const tr_script *script, tr_origin origin)
{
    span declared = find_text(script, origin.declaration), written = find_text(script, origin.body);
    if (!declared.source)
        return origin.declaration && script->prompt.is_used ? declared : written;
    const char *at = strstr(declared.start, Tcl_GetString(origin.body));
    if (at && at < declared.end)
        return (span){declared.source, at, declared.end};
    return is_in_braces(written) ? written : declared;
}

static const char *tail_of(const char *name, const char *end)
{
    for (const char *at = name; at + 1 < end; at++)
        if (at[0] == ':' && at[1] == ':')
            name = at + 2;
    return name;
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
        for (const char *at = Tcl_GetString((*source)->text); (at = strstr(at, "proc")); at++) {
            const char *word, *word_end = past_word(at + 4, &word), *tail = tail_of(word, word_end);
            if (word == at + 4 || word_end - tail != name_end - name ||
                strncmp(tail, name, (size_t)(word_end - tail)) != 0 || !tr_starts_command(*source, at))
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

/* Whether a script in braces or quotes opens so far above that the command is on that line of it. */
static bool is_on_line_of_a_script(const tr_source *source, const char *command, long line)
{
    const char *text = Tcl_GetString(source->text), *at = command;
    while (at > text && line > 0) {
        line -= *--at == '\n';
        if (line != 1 || (*at != '{' && *at != '"'))
            continue;
        Tcl_Parse word;
        const char *end;
        if ((*at == '{' ? Tcl_ParseBraces : Tcl_ParseQuotedString)(NULL, at, -1, &word, 0, &end) != TCL_OK)
            continue;
        Tcl_FreeParse(&word);
        if (end > command)
            return true;
    }
    return false;
}

/* For a script that the trace does not name: one in a variable, or a method's, a lambda's or a callback's. Of several
 * places that fit, only one that the caller passed is taken. */
static bool jump_if_unique(const tr_script *script, const level *inner, span caller, span *place)
{
    size_t count = 0;
    span found = {0};
    TR_EACH (source, script->sources)
        for (const char *at = Tcl_GetString((*source)->text);
             (at = tr_next_command_like(*source, at, inner->command, inner->is_cut_short)); at++) {
            if (inner->context && !is_on_line_of_a_script(*source, at, line_in(inner->context)))
                continue;
            found = (span){*source, at, at};
            count++;
            if (*source == caller.source && at >= caller.start && at < caller.end) {
                *place = (span){*source, at, caller.end};
                return true;
            }
        }
    if (count == 1)
        *place = (span){found.source, found.start, whole_of(found.source).end};
    return count == 1;
}

/* Where the name of a command that was put together is written as a word, or NULL. */
static const char *find_name(const char *command, const char *from, const char *end)
{
    size_t size = strcspn(command, " \t\n");
    for (const char *at = from; size && at + size <= end; at++)
        if (strncmp(at, command, size) == 0 && strchr(" \t\n;}]\"", at[size]) &&
            (at == from || strchr(" \t\n;{[\"", at[-1])))
            return at;
    return NULL;
}

/* For a callback that was put together, and whose maker is not known: the one place that names it after `list` or in
 * quotes. */
static void jump_to_maker(const tr_script *script, const char *command, span *place)
{
    size_t count = 0;
    span found = {0};
    TR_EACH (source, script->sources) {
        span all = whole_of(*source);
        for (const char *at = all.start; (at = find_name(command, at, all.end)); at += strcspn(at, " \t\n")) {
            const char *line = at;
            while (line > all.start && line[-1] != '\n')
                line--;
            if (memchr(line, '"', (size_t)(at - line)) || find_name("list", line, at)) {
                found = (span){*source, at, at};
                count++;
            }
        }
    }
    if (count == 1)
        *place = found;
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

/* A body starts on its command's line or later, so this is the earliest that the inner command can be; or NULL. */
static const char *earliest_start(const level *inner, span place)
{
    const char *from = place.start;
    for (long line = inner->context ? line_in(inner->context) : 1; line > 1 && from; line--) {
        from = memchr(from, '\n', (size_t)(place.end - from));
        from = from ? from + 1 : NULL;
    }
    return from;
}

static void narrow_to_command(const char *at, span *place)
{
    place->start = at;
    Tcl_Parse command;
    if (Tcl_ParseCommand(NULL, at, (Tcl_Size)(place->end - at), 0, &command) == TCL_OK) {
        place->end = command.commandStart + command.commandSize;
        Tcl_FreeParse(&command);
    }
}

/* `caller` is the command that called the proc last entered, which may have passed it a script. */
static void narrow(const tr_script *script, const level *inner, span *caller, span *place)
{
    bool is_exact = false;
    span before = *place;
    if (inner->context && !enter_context(script, inner, place, &is_exact))
        return;
    if (is_exact)
        *caller = before;
    const char *from = place->source ? earliest_start(inner, *place) : NULL;
    const char *at = from ? strstr(from, inner->command) : NULL;
    if (at && at < place->end) {
        narrow_to_command(at, place);
    } else if (from && is_exact) {
        place->start = from;
    } else {
        const char *name = from ? find_name(inner->command, from, place->end) : NULL;
        bool is_made_here = name && from == place->start && inner->context;
        if ((is_made_here || !jump_if_unique(script, inner, *caller, place)) && name)
            place->start = name;
    }
}

/* What was typed is in no file, however like a line of one it looks; but it may call on what is. */
static bool was_typed(const level *inner, Tcl_Obj *typed)
{
    return strstr(Tcl_GetString(typed), inner->command) && !(inner->context && strstr(inner->context, "(procedure \""));
}

static char *place_of_fault(const tr_script *script, const char *error_info, tr_origin origin)
{
    span place = find_body(script, origin), caller = {0};
    bool is_typed = !place.source && origin.declaration && script->prompt.is_used;
    trace levels = parse_trace(error_info);
    for (size_t i = levels.count; i-- > 0;)
        if (place.source || !is_typed || !was_typed(&levels.items[i], origin.body))
            narrow(script, &levels.items[i], &caller, &place);
    TR_EACH (each, levels) {
        if (!place.source && !is_typed)
            jump_to_maker(script, each->command, &place);
        free(each->command);
    }
    free(levels.items);
    if (!place.source && origin.body && script->prompt.is_used)
        return tr_copy_text("prompt");
    if (!place.source && script->embedding)
        return tr_copy_text("troupe");
    if (!place.source)
        return tr_copy_text(script->sources.items[0]->path);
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
