/* Walks a script's files, commands and bodies, and gathers what the other parts of the checker find. */
#include "script/check/check.h"

#include "base/file.h"
#include "script/check/checker.h"
#include "script/source.h"

#include <stdarg.h>
#include <string.h>

enum { MOST_MISTAKES = 1000, DEEPEST_BODY = 200 };

void tr_note_mistake(tr_checker *checker, const char *place, const char *format, ...)
{
    if (checker->is_learning || checker->mistakes.count == MOST_MISTAKES)
        return;
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (char *at = message; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = ' ';
    tr_mistake mistake = {checker->file, tr_source_line(checker->files.items[checker->file].source, place),
                          checker->mistakes.count, tr_copy_text(message)};
    TR_PUSH(checker->mistakes, mistake);
}

/* A command that we know nothing of may make an object, or run a body that defines procs. */
static void learn_from_any_command(tr_checker *checker, const tr_parsed_command *parsed)
{
    if (parsed->count > 2 && tr_parsed_command_has(parsed, 1, "create") && parsed->items[2].value)
        tr_learn_name(checker, &parsed->items[2], NULL);
    for (size_t i = 1; i < parsed->count; i++)
        if (parsed->items[i].is_braced && strstr(tr_parsed_command_text(parsed, i), "proc "))
            tr_check_body(checker, &parsed->items[i]);
}

static void check_parsed_command(tr_checker *checker, const tr_parsed_command *parsed)
{
    const char *name = tr_parsed_command_text(parsed, 0), *global = name + (tr_starts_with(name, "::") ? 2 : 0);
    if (!checker->is_learning && tr_check_missing_space(checker, parsed))
        return;
    if (checker->in_class) {
        tr_check_class_member(checker, parsed, 0);
    } else if (checker->is_learning) {
        if (!tr_check_tcl_command(checker, global, parsed) && !tr_check_troupe_command(checker, global, parsed))
            learn_from_any_command(checker, parsed);
    } else if (tr_is_own_name(checker, name)) {
        tr_check_proc_call(checker, parsed);
    } else if (*name && !tr_is_known_name(checker, name)) {
        tr_check_unknown_name(checker, parsed);
    } else if (!tr_check_troupe_command(checker, global, parsed)) {
        tr_check_ensemble_call(checker, parsed);
        tr_check_tcl_command(checker, global, parsed);
    }
}

static void check_command(tr_checker *checker, const Tcl_Parse *parse)
{
    size_t scratch_count = checker->script->scratch.count;
    tr_parsed_command parsed = tr_words_of_command(checker, parse);
    bool is_misquoted = !checker->is_learning && tr_check_curly_quotes(checker, &parsed);
    if (parsed.count && !is_misquoted &&
        (parsed.items[0].value || checker->is_learning || !tr_check_foreign_command(checker, &parsed)))
        check_parsed_command(checker, &parsed);
    tr_check_substitutions(checker, parse);
    tr_parsed_command_free(&parsed);
    tr_scratch_release(checker->script, scratch_count);
}

/* A command that lacks only this body would be reported for something that misleads. */
static bool check_stranded_body(tr_checker *checker, const char *next, const char *end)
{
    next += strspn(next, " \t\r\n");
    if (next >= end || *next != '{' || !strchr(" \t\r\n}", next[1]))
        return false;
    tr_note_mistake(checker, next,
                    "a new line ends the command before this body; move the { up to the end of that line");
    return true;
}

static void check_script(tr_checker *checker, const char *start, const char *end)
{
    bool is_stranded = false;
    checker->depth++;
    for (const char *at = start;
         at < end && checker->depth <= DEEPEST_BODY && checker->mistakes.count < MOST_MISTAKES;) {
        Tcl_Parse parse;
        bool parsed = Tcl_ParseCommand(checker->script->interp, at, (Tcl_Size)(end - at), 0, &parse) == TCL_OK;
        const char *command = parse.commandStart ? parse.commandStart : at;
        if (command < end && tr_check_foreign_comment(checker, command)) {
            at = command + strcspn(command, "\n");
        } else if (!parsed) {
            tr_note_syntax_error(checker, &parse);
            at = end;
        } else {
            at = command + parse.commandSize;
            bool was_stranded = is_stranded;
            is_stranded = parse.numWords && check_stranded_body(checker, at, end);
            if (checker->is_learning || !(is_stranded || was_stranded))
                check_command(checker, &parse);
            if (at == end && *end == '}')
                tr_check_last_comment(checker, &parse, start);
        }
        Tcl_FreeParse(&parse);
    }
    checker->depth--;
}

void tr_check_body(tr_checker *checker, const tr_parsed_word *word)
{
    if (word->is_verbatim)
        check_script(checker, word->start, word->end);
}

void tr_check_substitutions(tr_checker *checker, const Tcl_Parse *parse)
{
    bool in_class = checker->in_class;
    checker->in_class = false;
    for (const Tcl_Token *token = parse->tokenPtr; token < parse->tokenPtr + parse->numTokens; token++)
        if (token->type == TCL_TOKEN_COMMAND)
            check_script(checker, token->start + 1, token->start + token->size - 1);
    checker->in_class = in_class;
}

bool tr_check_file_later(tr_checker *checker, const char *path)
{
    char *real_path = tr_is_file(path) ? realpath(path, NULL) : NULL;
    if (!real_path)
        return false;
    bool is_queued = false;
    TR_EACH (file, checker->files)
        is_queued |= file->real_path && strcmp(file->real_path, real_path) == 0;
    tr_error ignored;
    const tr_source *source = is_queued ? NULL : tr_source_load(checker->script, path, &ignored);
    if (source)
        TR_PUSH(checker->files, (tr_checked_file){source, real_path});
    else
        free(real_path);
    return is_queued || source;
}

static void read_files(tr_checker *checker)
{
    for (checker->file = 0; checker->file < checker->files.count; checker->file++) {
        Tcl_Size size;
        const char *text = Tcl_GetStringFromObj(checker->files.items[checker->file].source->text, &size);
        check_script(checker, text, tr_check_outline(checker, text, text + size));
    }
}

static int compare_mistakes(const void *first, const void *second)
{
    const tr_mistake *a = first, *b = second;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void write_report(tr_checker *checker, tr_buffer *report)
{
    if (checker->mistakes.count)
        qsort(checker->mistakes.items, checker->mistakes.count, sizeof(tr_mistake), compare_mistakes);
    TR_EACH (mistake, checker->mistakes)
        tr_buffer_print(report, "%s:%zu: %s\n", checker->files.items[mistake->file].source->path, mistake->line,
                        mistake->message);
}

static void free_checker(tr_checker *checker)
{
    TR_EACH (mistake, checker->mistakes)
        free(mistake->message);
    TR_EACH (file, checker->files)
        free(file->real_path);
    free(checker->mistakes.items);
    free(checker->files.items);
    tr_drop(checker->defined);
    tr_drop(checker->patterns);
    tr_drop(checker->namespaces);
}

void tr_script_check(tr_script *script, tr_buffer *report)
{
    tr_checker checker = {.script = script,
                          .is_learning = true,
                          .defined = tr_keep(Tcl_NewDictObj()),
                          .patterns = tr_keep(Tcl_NewDictObj()),
                          .namespaces = tr_keep(Tcl_NewDictObj())};
    const tr_source *source = script->sources.items[0];
    TR_PUSH(checker.files, (tr_checked_file){source, realpath(source->path, NULL)});
    /* The one script of ours that runs in another interpreter, with commands that only it is given. */
    if (tr_ends_with_any_case(source->path, "lib/sandbox.tcl")) {
        tr_learn_text(&checker, "Readable");
        tr_learn_text(&checker, "Refuse");
    }
    read_files(&checker);
    checker.is_learning = false;
    read_files(&checker);
    write_report(&checker, report);
    free_checker(&checker);
}
