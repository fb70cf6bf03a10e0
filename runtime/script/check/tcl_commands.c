/* Tcl's own commands: how many arguments they take, which are bodies, and what they define. */
#include "script/check/checker.h"

#include <string.h>

static const tr_parsed_word *last_of(const tr_parsed_command *parsed)
{
    return &parsed->items[parsed->count - 1];
}

static void check_first_body(tr_checker *checker, const tr_parsed_command *parsed)
{
    tr_check_body(checker, &parsed->items[1]);
}

static void check_last_body(tr_checker *checker, const tr_parsed_command *parsed)
{
    tr_check_body(checker, last_of(parsed));
}

/* `if x > 1 then`, or `if ($x > 1) {`: the condition has spread over several words. */
static bool is_spread_condition(const tr_parsed_command *parsed, size_t at)
{
    const char *next = tr_parsed_command_text(parsed, at + 1);
    return !parsed->items[at].is_braced && *next && !next[strspn(next, "<>=!&|+-*/%")];
}

static void check_if(tr_checker *checker, const tr_parsed_command *parsed)
{
    size_t at = 0;
    do {
        if (++at < parsed->count && is_spread_condition(parsed, at)) {
            tr_note_mistake(checker, parsed->items[at].start, "a condition goes in braces; write: if {$x > 1} { ... }");
            return;
        }
        if (at < parsed->count)
            tr_check_condition(checker, &parsed->items[at]);
        at += 1 + tr_parsed_command_has(parsed, at + 1, "then");
        if (at < parsed->count)
            tr_check_body(checker, &parsed->items[at]);
    } while (tr_parsed_command_has(parsed, ++at, "elseif"));
    if (at == parsed->count)
        return;
    at += tr_parsed_command_has(parsed, at, "else");
    if (at + 1 == parsed->count)
        check_last_body(checker, parsed);
    else if (at >= parsed->count)
        tr_note_mistake(checker, last_of(parsed)->end, "if: a body is missing; its { must be on this line");
    else if (tr_parsed_command_has(parsed, at, "if"))
        tr_note_mistake(checker, parsed->items[at].start, "else if is one word; write elseif");
    else if (parsed->items[at].value && !tr_check_foreign_arguments(checker, parsed))
        tr_note_mistake(checker, parsed->items[at].start,
                        "if: too many arguments; usage: if {test} {body} ?elseif {test} {body} ...? ?else {body}?");
}

static void check_while(tr_checker *checker, const tr_parsed_command *parsed)
{
    tr_check_condition(checker, &parsed->items[1]);
    check_last_body(checker, parsed);
}

static void check_for(tr_checker *checker, const tr_parsed_command *parsed)
{
    check_first_body(checker, parsed);
    tr_check_condition(checker, &parsed->items[2]);
    tr_check_body(checker, &parsed->items[3]);
    check_last_body(checker, parsed);
}

static void check_foreach(tr_checker *checker, const tr_parsed_command *parsed)
{
    if (parsed->count % 2 == 0)
        check_last_body(checker, parsed);
    else
        tr_note_mistake(checker, parsed->items[0].start, "each variable needs one list; write: %s item $list { ... }",
                        tr_parsed_command_text(parsed, 0));
}

static void check_cases(tr_checker *checker, const tr_parsed_command *cases, size_t first)
{
    for (size_t i = first; i < cases->count; i += 2) {
        const tr_parsed_word *pattern = &cases->items[i];
        bool is_last = i + 1 == cases->count;
        if (*pattern->start == '#' && (is_last || (tr_parsed_command_has(cases, i, "#") && !pattern[1].is_braced &&
                                                   !tr_parsed_command_has(cases, i + 1, "-")))) {
            tr_note_mistake(checker, pattern->start, "switch takes this comment for a pattern; move it into a body");
            return;
        }
        if (is_last)
            tr_note_mistake(checker, pattern->start, "switch: this pattern has no body; add one");
        else if (!tr_parsed_command_has(cases, i + 1, "-"))
            tr_check_body(checker, pattern + 1);
    }
}

static void check_switch(tr_checker *checker, const tr_parsed_command *parsed)
{
    size_t at = 1;
    for (bool ended = false; !ended && at + 2 < parsed->count && *tr_parsed_command_text(parsed, at) == '-';) {
        ended = tr_parsed_command_has(parsed, at, "--");
        at += tr_parsed_command_has(parsed, at, "-matchvar") || tr_parsed_command_has(parsed, at, "-indexvar") ? 2 : 1;
    }
    if (at + 2 == parsed->count) {
        tr_parsed_command cases = tr_words_of_list(last_of(parsed));
        check_cases(checker, &cases, 0);
        tr_parsed_command_free(&cases);
    } else if (at + 1 < parsed->count && parsed->items[at + 1].value) {
        check_cases(checker, parsed, at + 1);
    }
}

static void check_try(tr_checker *checker, const tr_parsed_command *parsed)
{
    check_first_body(checker, parsed);
    for (size_t at = 1; (at += tr_parsed_command_has(parsed, at + 1, "finally") ? 2 : 4) < parsed->count;)
        if (!tr_parsed_command_has(parsed, at, "-"))
            tr_check_body(checker, &parsed->items[at]);
}

static void check_proc(tr_checker *checker, const tr_parsed_command *parsed)
{
    tr_learn_name(checker, &parsed->items[1], &parsed->items[2]);
    if (strstr(tr_parsed_command_text(parsed, 2), ", ") && !strpbrk(tr_parsed_command_text(parsed, 2), "{\""))
        tr_note_mistake(checker, parsed->items[2].start, "parameters take no commas; put only spaces between them");
    check_last_body(checker, parsed);
}

static void check_apply(tr_checker *checker, const tr_parsed_command *parsed)
{
    tr_parsed_command lambda = tr_words_of_list(&parsed->items[1]);
    if (lambda.count > 2)
        tr_learn_namespace(checker, tr_parsed_command_text(&lambda, 2));
    if (lambda.count > 1)
        check_first_body(checker, &lambda);
    tr_parsed_command_free(&lambda);
}

static void check_after(tr_checker *checker, const tr_parsed_command *parsed)
{
    if (parsed->count == 3 && !tr_parsed_command_has(parsed, 1, "cancel") && !tr_parsed_command_has(parsed, 1, "info"))
        check_last_body(checker, parsed);
}

static void check_eval(tr_checker *checker, const tr_parsed_command *parsed)
{
    const char *level = tr_parsed_command_text(parsed, 1);
    bool has_level = parsed->count == 3 && *level && strchr("#0123456789", *level);
    if (parsed->count == 2 || has_level)
        check_last_body(checker, parsed);
    if (last_of(parsed)->is_verbatim && (parsed->count == 2 || has_level))
        return;
    char *text = tr_copy(parsed->items[1].start, (size_t)(last_of(parsed)->end - parsed->items[1].start));
    if (strstr(text, "proc ") || strstr(text, "source "))
        tr_learn_that_any_name_may_exist(checker);
    free(text);
}

static void check_dict(tr_checker *checker, const tr_parsed_command *parsed)
{
    static const char *const with_bodies[] = {"for", "map", "with", "update"};
    for (size_t i = 0; i < TR_COUNT(with_bodies); i++)
        if (parsed->count > 3 && tr_parsed_command_has(parsed, 1, with_bodies[i]))
            check_last_body(checker, parsed);
}

static void check_namespace_body(tr_checker *checker, const tr_parsed_command *parsed)
{
    const char *outer = checker->namespace;
    checker->namespace = tr_parsed_command_text(parsed, 2);
    tr_learn_namespace(checker, checker->namespace);
    check_last_body(checker, parsed);
    checker->namespace = outer;
}

static void learn_ensemble(tr_checker *checker, const tr_parsed_command *parsed)
{
    checker->changes_ensembles |= !tr_parsed_command_has(parsed, 2, "create");
    for (size_t i = 3; i + 1 < parsed->count; i++)
        if (tr_parsed_command_has(parsed, i, "-command"))
            tr_learn_name(checker, &parsed->items[i + 1], NULL);
    if (checker->namespace && *checker->namespace)
        tr_learn_text(checker, checker->namespace);
    else if (tr_parsed_command_has(parsed, 2, "create"))
        tr_learn_that_any_name_may_exist(checker);
}

static void learn_imports(tr_checker *checker, const tr_parsed_command *parsed)
{
    for (size_t i = 2; i < parsed->count; i++) {
        const char *pattern = tr_parsed_command_text(parsed, i), *colon = strrchr(pattern, ':');
        char *namespace = tr_copy(pattern, colon && colon > pattern ? (size_t)(colon - pattern - 1) : 0);
        tr_learn_namespace(checker, namespace);
        free(namespace);
    }
}

static void check_namespace(tr_checker *checker, const tr_parsed_command *parsed)
{
    if (tr_parsed_command_has(parsed, 1, "eval") && parsed->count == 4) {
        check_namespace_body(checker, parsed);
    } else if (tr_parsed_command_has(parsed, 1, "ensemble")) {
        learn_ensemble(checker, parsed);
    } else if (tr_parsed_command_has(parsed, 1, "import")) {
        learn_imports(checker, parsed);
    } else if (tr_parsed_command_has(parsed, 1, "unknown") ||
               (tr_parsed_command_has(parsed, 1, "path") && !last_of(parsed)->value)) {
        tr_learn_that_any_name_may_exist(checker);
    } else if (tr_parsed_command_has(parsed, 1, "path")) {
        tr_list path = tr_list_of(last_of(parsed)->value);
        TR_EACH (each, path)
            tr_learn_namespace(checker, Tcl_GetString(*each));
    }
}

static void check_class_body(tr_checker *checker, const tr_parsed_word *body, bool is_definition)
{
    bool outer = checker->in_class;
    checker->in_class = is_definition;
    tr_check_body(checker, body);
    checker->in_class = outer;
}

void tr_check_class_member(tr_checker *checker, const tr_parsed_command *parsed, size_t first)
{
    size_t count = parsed->count - first;
    if ((count == 4 && tr_parsed_command_has(parsed, first, "method")) ||
        (count == 3 && tr_parsed_command_has(parsed, first, "constructor")) ||
        (count == 2 && tr_parsed_command_has(parsed, first, "destructor")))
        check_class_body(checker, last_of(parsed), false);
}

static void check_define(tr_checker *checker, const tr_parsed_command *parsed)
{
    tr_learn_text(checker, "my");
    tr_learn_namespace(checker, "::oo::Helpers");
    size_t first = tr_parsed_command_has(parsed, 1, "create") ? 3 : 2;
    if (first == 3 && parsed->count > 2)
        tr_learn_name(checker, &parsed->items[2], NULL);
    if (parsed->count == first + 1)
        check_class_body(checker, last_of(parsed), true);
    else if (parsed->count > first)
        tr_check_class_member(checker, parsed, first);
}

static void learn_interp(tr_checker *checker, const tr_parsed_command *parsed)
{
    if (tr_parsed_command_has(parsed, 1, "alias") && parsed->count > 5 && parsed->items[2].value &&
        !*tr_parsed_command_text(parsed, 2))
        tr_learn_name(checker, &parsed->items[3], NULL);
    else if (tr_parsed_command_has(parsed, 1, "create"))
        tr_learn_text(checker, tr_parsed_command_text(parsed, parsed->count - 1));
}

static void learn_rename(tr_checker *checker, const tr_parsed_command *parsed)
{
    tr_learn_name(checker, last_of(parsed), NULL);
}

static void learn_coroutine(tr_checker *checker, const tr_parsed_command *parsed)
{
    tr_learn_text(checker, tr_parsed_command_text(parsed, 1));
}

static void learn_copy(tr_checker *checker, const tr_parsed_command *parsed)
{
    tr_learn_text(checker, tr_parsed_command_text(parsed, 2));
}

/* A script that asks whether a command exists is ready for it not to. */
static void learn_info(tr_checker *checker, const tr_parsed_command *parsed)
{
    if (tr_parsed_command_has(parsed, 1, "commands") || tr_parsed_command_has(parsed, 1, "procs"))
        tr_learn_text(checker, tr_parsed_command_text(parsed, 2));
}

static void learn_package(tr_checker *checker, const tr_parsed_command *parsed)
{
    checker->uses_packages |= tr_parsed_command_has(parsed, 1, "require") && !tr_parsed_command_has(parsed, 2, "Tcl") &&
                              !tr_parsed_command_has(parsed, 2, "TclOO") && !tr_parsed_command_has(parsed, 2, "troupe");
}

static void learn_load(tr_checker *checker, const tr_parsed_command *parsed)
{
    checker->uses_packages = true;
}

#define ANY SIZE_MAX

// clang-format off
static const struct {
    const char *name;
    size_t fewest, most;
    const char *usage;
    void (*check)(tr_checker *checker, const tr_parsed_command *parsed); /* given all the words, and enough of them */
} FORMS[] = {
    {"after",         1, ANY, "milliseconds ?script?", check_after},
    {"append",        1, ANY, "variable ?value ...?"},
    {"apply",         1, ANY, "lambda ?arg ...?", check_apply},
    {"break",         0, 0,   ""},
    {"catch",         1, 3,   "script ?resultVariable? ?optionsVariable?", check_first_body},
    {"continue",      0, 0,   ""},
    {"coroutine",     2, ANY, "name command ?arg ...?", learn_coroutine},
    {"dict",          1, ANY, "subcommand ?arg ...?", check_dict},
    {"error",         1, 3,   "message ?info? ?code?"},
    {"eval",          1, ANY, "arg ?arg ...?", check_eval},
    {"expr",          1, ANY, "{expression}", tr_check_expr},
    {"for",           4, 4,   "{start} {test} {next} {body}", check_for},
    {"foreach",       3, ANY, "variable list ?variable list ...? {body}", check_foreach},
    {"format",        1, ANY, "format ?arg ...?"},
    {"if",            2, ANY, "{test} {body} ?else {body}?", check_if},
    {"incr",          1, 2,   "variable ?amount?"},
    {"info",          1, ANY, "subcommand ?arg ...?", learn_info},
    {"interp",        1, ANY, "subcommand ?arg ...?", learn_interp},
    {"join",          1, 2,   "list ?separator?"},
    {"lappend",       1, ANY, "variable ?value ...?"},
    {"lassign",       1, ANY, "list ?variable ...?"},
    {"lindex",        1, ANY, "list ?index ...?"},
    {"linsert",       2, ANY, "list index ?element ...?"},
    {"llength",       1, 1,   "list"},
    {"lmap",          3, ANY, "variable list ?variable list ...? {body}", check_foreach},
    {"load",          1, ANY, "file ?prefix?", learn_load},
    {"lrange",        3, 3,   "list first last"},
    {"lreplace",      3, ANY, "list first last ?element ...?"},
    {"lreverse",      1, 1,   "list"},
    {"lsearch",       2, ANY, "?option ...? list pattern"},
    {"lset",          2, ANY, "variable ?index ...? value"},
    {"lsort",         1, ANY, "?option ...? list"},
    {"namespace",     1, ANY, "subcommand ?arg ...?", check_namespace},
    {"oo::class",     1, ANY, "create name ?definition?", check_define},
    {"oo::copy",      1, 3,   "object ?name? ?namespace?", learn_copy},
    {"oo::define",    2, ANY, "class definition", check_define},
    {"oo::objdefine", 2, ANY, "object definition", check_define},
    {"package",       1, ANY, "subcommand ?arg ...?", learn_package},
    {"proc",          3, 3,   "name {parameters} {body}", check_proc},
    {"puts",          1, 3,   "?-nonewline? ?channel? text"},
    {"rename",        2, 2,   "old new", learn_rename},
    {"set",           1, 2,   "variable ?value?"},
    {"source",        1, 3,   "?-encoding name? file", tr_learn_source},
    {"split",         1, 2,   "text ?separators?"},
    {"switch",        2, ANY, "?option ...? text {pattern body ...}", check_switch},
    {"time",          1, 2,   "script ?count?", check_first_body},
    {"try",           1, ANY, "{body} ?handler ...? ?finally {body}?", check_try},
    {"uplevel",       1, ANY, "?level? script", check_eval},
    {"while",         2, 2,   "{test} {body}", check_while},
};
// clang-format on

bool tr_check_tcl_command(tr_checker *checker, const char *name, const tr_parsed_command *parsed)
{
    for (size_t i = 0; i < TR_COUNT(FORMS); i++) {
        if (strcmp(name, FORMS[i].name) != 0)
            continue;
        if (parsed->is_cut_short && (FORMS[i].check == tr_learn_source || FORMS[i].check == check_proc))
            tr_learn_that_any_name_may_exist(checker);
        if (parsed->is_cut_short && FORMS[i].check == learn_interp)
            learn_interp(checker, parsed);
        if (tr_check_count(checker, parsed, FORMS[i].fewest, FORMS[i].most, FORMS[i].usage) && FORMS[i].check &&
            !parsed->is_cut_short)
            FORMS[i].check(checker, parsed);
        return true;
    }
    return false;
}
