/* Calls of Troupe's commands, read by their signatures as arguments.c reads them, but with no world to look in. */
#include "script/binding/arguments.h"
#include "script/binding/timed.h"
#include "script/check/checker.h"
#include "script/commands/environment.h"
#include "script/handler.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    tr_checker *checker;
    const tr_parsed_command *parsed;
    tr_signature signature;
    tr_call call;
    size_t at; /* the next word */
} reading;

static bool is_option(const tr_parsed_command *parsed, size_t index)
{
    return tr_looks_like_option(tr_parsed_command_text(parsed, index));
}

static bool looks_like_arithmetic(const char *text)
{
    return isdigit((unsigned char)*text) && strpbrk(text, "+*/") && !text[strspn(text, "0123456789.+-*/()")];
}

/* Objects and images exist only once the script runs. */
static bool check_value(reading *r, const tr_type *type, const char *what, size_t count)
{
    Tcl_Obj *words[4];
    if (type->kind == TR_NODE || type->kind == TR_IMAGE || type->kind == TR_LINE_POINTS || count > TR_COUNT(words))
        return true;
    for (size_t i = 0; i < count; i++) {
        words[i] = r->parsed->items[r->at + i].value;
        if (!words[i])
            return true;
    }
    if (tr_value_of(r->call.script, type, what, words, (int)count, &(tr_value){0}, &r->call.err))
        return true;
    if (looks_like_arithmetic(tr_parsed_command_text(r->parsed, r->at)))
        tr_error_append(&r->call.err, " (arithmetic needs [expr {...}])");
    return false;
}

static bool check_argument(reading *r, const tr_parameter *parameter, size_t count)
{
    const tr_parsed_word *word = &r->parsed->items[r->at];
    tr_argument_reading how = parameter->type.reading;
    if (strcmp(parameter->name, "formula") == 0)
        tr_check_plot_formula(r->checker, word, "x");
    if (strcmp(parameter->name, "formulas") == 0)
        tr_check_plot_formula(r->checker, word, strcmp(r->call.command->name, "PlotCurve") == 0 ? "t" : "xy");
    if (how == TR_AS_VALUE || (how == TR_AS_SPOT && strpbrk(tr_parsed_command_text(r->parsed, r->at), " \t\n")))
        return check_value(r, &parameter->type.type, parameter->name, count);
    if (strcmp(parameter->name, "expression") == 0)
        tr_check_vector(r->checker, word);
    if (how != TR_AS_WORD || !word->value)
        return true;
    if (strcmp(parameter->name, "script") == 0)
        tr_check_body(r->checker, word);
    if (strcmp(parameter->name, "key") == 0)
        return tr_key_of(&r->call, word->value, &(tr_key){0});
    if (strcmp(parameter->name, "-environment") == 0)
        return tr_environment_of(&r->call, word->value, &(tr_environment){0});
    return strcmp(parameter->name, "-property") != 0 || tr_property_of(&r->call, NULL, word->value);
}

static size_t count_values(const reading *r, const tr_parameter *parameter)
{
    bool takes_any_word = !r->signature.has_options || (!parameter->optional && parameter->type.type.kind == TR_TEXT);
    size_t end = r->at;
    while (end < r->parsed->count && (takes_any_word || !is_option(r->parsed, end)))
        end++;
    return end - r->at;
}

static bool check_positional(reading *r, const tr_parameter *parameter)
{
    size_t available = count_values(r, parameter), taken = (size_t)parameter->words;
    bool is_color = parameter->type.type.kind == TR_COLOR;
    if (r->parsed->is_cut_short && r->at + available == r->parsed->count && available < taken) {
        r->at = r->parsed->count;
        return true;
    }
    /* An odd count is a short colour, and perhaps options whose names are unknown. */
    if (is_color && (available == 1 || available == 3))
        taken = available;
    else if (is_color && available > taken && available % 2 && !r->parsed->items[r->at + 3].value)
        taken = 3;
    if (available < taken)
        return parameter->optional || tr_fail(&r->call.err, TR_USAGE, "too few arguments: %s is %s%s", parameter->name,
                                              available ? "incomplete" : "missing",
                                              available == 1 ? " (put {*} before a list to spread it)" : "");
    if (!check_argument(r, parameter, taken))
        return false;
    r->at += taken;
    return true;
}

static bool check_option_value(reading *r, const char *name)
{
    Tcl_Obj *value = r->parsed->items[r->at].value;
    for (const tr_parameter *p = r->signature.parameters; p < r->signature.parameters + r->signature.count; p++)
        if (p->is_option && strcmp(p->name, name) == 0)
            return check_argument(r, p, 1);
    for (tr_timed_option option = 0; (r->call.command->flags & TR_TIMED) && option < TR_TIMED_OPTION_COUNT; option++)
        if (strcmp(tr_timed_option_name(option), name) == 0)
            return !value || tr_timed_read(&r->call, option, value);
    const tr_property *property = tr_property_of(&r->call, &r->signature, r->parsed->items[r->at - 1].value);
    if (property == tr_property_by_id(TR_PROP_FORMULA))
        tr_check_plot_formula(r->checker, &r->parsed->items[r->at], "");
    return property && ((property->access->inherited && tr_parsed_command_has(r->parsed, r->at, "inherit")) ||
                        check_value(r, &property->type, property->name, 1));
}

static void note_error(reading *r, bool with_usage)
{
    const tr_parsed_word *word = &r->parsed->items[r->at < r->parsed->count ? r->at : r->parsed->count - 1];
    char *usage = with_usage ? tr_usage_of(r->call.command) : NULL;
    tr_note_mistake(r->checker, word->start, "%s: %s%s%s", r->call.command->name, r->call.err.message,
                    usage ? "; usage: " : "", usage ? usage : "");
    free(usage);
}

/* A wrong option is reported at once, so that those after it are checked too. */
static bool check_option(reading *r)
{
    const tr_parsed_word *word = &r->parsed->items[r->at];
    bool has_value = r->at + 1 < r->parsed->count, is_named = is_option(r->parsed, r->at);
    if (!is_named && (word->value || !r->signature.has_options || !(has_value || r->parsed->is_cut_short)))
        return tr_fail(&r->call.err, TR_USAGE, "too many arguments: expected %s, not \"%s\"",
                       r->signature.has_options ? "an option" : "no more",
                       tr_excerpt(r->checker, word->start, word->end));
    const char *name = tr_parsed_command_text(r->parsed, r->at++);
    if (!has_value)
        return r->parsed->is_cut_short ||
               tr_fail(&r->call.err, TR_USAGE, "%s needs a value", tr_excerpt(r->checker, word->start, word->end));
    if (is_named && !check_option_value(r, name))
        note_error(r, r->call.err.code == TR_USAGE && !strchr(r->call.err.message, '('));
    r->at++;
    return true;
}

/* Declaring a handler runs nothing, so `on` itself can judge its event, filters and fields. */
static bool declare(reading *r, Tcl_Obj *words)
{
    Tcl_Interp *interp = r->call.script->interp;
    if (Tcl_EvalEx(interp, Tcl_GetString(words), -1, TCL_EVAL_GLOBAL) == TCL_OK)
        return true;
    const char *message = tr_text_of(r->call.script, Tcl_GetObjResult(interp)).bytes;
    message += tr_starts_with(message, "on: ") ? strlen("on: ") : 0;
    const char *usage = strstr(message, "; usage:");
    return tr_fail(&r->call.err, TR_VALUE, "%.*s", (int)(usage ? (size_t)(usage - message) : strlen(message)), message);
}

/* It is tried with no body, and with a sound word for each that is unknown. */
static bool check_declaration(reading *r)
{
    const tr_parsed_command *parsed = r->parsed;
    Tcl_Obj *words = tr_keep(Tcl_NewListObj(
        2, (Tcl_Obj *[]){parsed->items[0].value, parsed->items[1].value ? parsed->items[1].value : Tcl_NewObj()}));
    bool is_clear = parsed->items[1].value;
    for (size_t i = 2; i < parsed->count; i++) {
        Tcl_Obj *value = parsed->items[i].value;
        bool is_filter_value = i % 2 && is_option(parsed, i - 1), is_body = i + 1 == parsed->count && !is_filter_value;
        is_clear &= value || is_filter_value || i + 2 >= parsed->count;
        tr_append(words, value && !is_body ? value : Tcl_NewStringObj(is_filter_value ? "a" : "", -1));
    }
    bool ok = !is_clear || r->checker->is_learning || declare(r, words);
    tr_drop(words);
    if (parsed->count > 2 && (ok || parsed->items[parsed->count - 1].is_braced))
        tr_check_body(r->checker, &parsed->items[parsed->count - 1]);
    r->at = 0;
    return ok;
}

static bool check_rest(reading *r)
{
    if (r->call.command->run == tr_declare_handler)
        return r->parsed->is_cut_short || check_declaration(r);
    for (; strstr(r->call.command->signature, "?script ...?") && r->at < r->parsed->count; r->at++)
        tr_check_body(r->checker, &r->parsed->items[r->at]);
    return true;
}

static bool check_call(reading *r)
{
    for (int i = 0; i < r->signature.count && !r->signature.parameters[i].is_option; i++)
        if (!check_positional(r, &r->signature.parameters[i]))
            return false;
    if (r->call.command->flags & TR_REST)
        return check_rest(r);
    while (r->at < r->parsed->count)
        if (!check_option(r))
            return false;
    return true;
}

bool tr_check_troupe_command(tr_checker *checker, const char *name, const tr_parsed_command *parsed)
{
    const tr_command *command = tr_command_named(name);
    if (!command)
        return false;
    tr_script *script = checker->script;
    reading *r = TR_NEW(reading); /* too large for a stack of nested bodies */
    *r = (reading){checker,
                   parsed,
                   tr_signature_of(command),
                   {.script = script, .stage = script->stage, .world = script->stage->world, .command = command},
                   1};
    if (!check_call(r) && !tr_check_foreign_arguments(checker, parsed))
        note_error(r, r->call.err.code == TR_USAGE);
    free(r);
    return true;
}
