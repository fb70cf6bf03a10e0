/* Tcl_ParseExpr gives its tokens in prefix order, so taken backwards they are steps for a stack machine. Arithmetic has
 * no side effects and an error is only a NaN, so both sides of ?: && and || are evaluated, and there are no jumps. */
#include "script/plots/formula.h"

#include "script/binding/convert.h"
#include "script/plots/formula_arithmetic.h"
#include "script/sandbox.h"
#include "script/variables/scope_analysis.h"

#include <ctype.h>

/* The watchdog's clock is looked at after so many steps. */
enum { STEPS_BETWEEN_CHECKS = 100000 };

static const char NAME_CHARACTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:";

typedef enum { CONSTANT, OWN_VARIABLE, VARIABLE, TEXT_COMPARISON, OPERATOR } step_kind;

typedef struct {
    step_kind kind;
    int count; /* of an operator's operands; or which of its own variables */
    const tr_scalar_operator *op;
    const Tcl_Token *token; /* the subexpression */
    tr_scalar value;        /* of a constant, or as last read */
} step;

struct tr_plot_formula {
    tr_script *script;
    const char *own;
    char *text; /* which the tokens point into */
    Tcl_Parse parse;
    TR_ARRAY(step) steps;
    const Tcl_Token *needs_tcl; /* the first part that is more than arithmetic; or NULL */
    tr_scalar *stack;
    size_t steps_taken;
    tr_closure closure; /* its own variables are the fields */
    char *failure;      /* or NULL */
    bool has_given_number;
};

/* ---- Tokens ---- */

static const Tcl_Token *after(const Tcl_Token *token)
{
    return token + token->numComponents + 1;
}

static bool is_spelt(const Tcl_Token *token, const char *text)
{
    return (size_t)token->size == strlen(text) && memcmp(token->start, text, strlen(text)) == 0;
}

/* As UTF-8, for a message. */
static const char *written(tr_script *script, const Tcl_Token *token)
{
    Tcl_Obj *word = tr_keep(Tcl_NewStringObj(token->start, token->size));
    char *text = tr_copy_text(tr_text_of(script, word).bytes);
    tr_drop(word);
    TR_PUSH(script->scratch, text);
    return text;
}

/* Which of its own variables a variable's token names, or -1. */
static int own_index(const char *own, const Tcl_Token *variable)
{
    const char *letter = variable->numComponents == 1 && variable[1].size == 1 ? strchr(own, *variable[1].start) : NULL;
    return letter ? (int)(letter - own) : -1;
}

/* Whether it is one of the script's variables, with no more in its index than text and other such variables. */
static bool is_plain_variable(const char *own, const Tcl_Token *variable)
{
    if (variable->type != TCL_TOKEN_VARIABLE || own_index(own, variable) >= 0)
        return false;
    for (const Tcl_Token *part = variable + 2; part < after(variable); part = after(part))
        if (part->type != TCL_TOKEN_TEXT &&
            (part->type != TCL_TOKEN_VARIABLE || part->numComponents > 1 || own_index(own, part) >= 0))
            return false;
    return true;
}

/* The one text or variable that a subexpression consists of; or NULL. */
static const Tcl_Token *only_part(const Tcl_Token *subexpression)
{
    const Tcl_Token *part = subexpression + 1;
    bool is_simple = part->type == TCL_TOKEN_TEXT || part->type == TCL_TOKEN_VARIABLE;
    return is_simple && after(part) == after(subexpression) ? part : NULL;
}

static bool scalar_of(const tr_script *script, Tcl_Obj *word, tr_scalar *value)
{
    int truth;
    if (tr_number_of(script, word, &value->number)) {
        value->is_whole = word->typePtr != script->double_type && !strpbrk(Tcl_GetString(word), ".eE");
        return true;
    }
    /* Tcl would also take an abbreviation, such as a `y` or `t` that has lost its $. */
    const char *text = Tcl_GetString(word);
    if (!isalpha((unsigned char)*text) || !text[1] || Tcl_GetBooleanFromObj(NULL, word, &truth) != TCL_OK)
        return false;
    *value = (tr_scalar){truth, true};
    return true;
}

static bool literal_of(const tr_script *script, const Tcl_Token *text, tr_scalar *value)
{
    Tcl_Obj *word = tr_keep(Tcl_NewStringObj(text->start, text->size));
    bool is_number = Tcl_GetDoubleFromObj(NULL, word, &value->number) == TCL_OK;
    value->is_whole = word->typePtr != script->double_type;
    is_number = is_number || scalar_of(script, word, value);
    tr_drop(word);
    return is_number;
}

/* Such as `$shape eq "wave"`, which is how a formula follows a choice. */
static bool is_text_comparison(const tr_plot_formula *formula, const Tcl_Token *subexpression)
{
    const Tcl_Token *name = subexpression + 1;
    bool compares_texts = is_spelt(name, "eq") || is_spelt(name, "ne");
    if (name->type != TCL_TOKEN_OPERATOR || !(compares_texts || is_spelt(name, "==") || is_spelt(name, "!=")))
        return false;
    for (const Tcl_Token *operand = name + 1; operand < after(subexpression); operand = after(operand)) {
        const Tcl_Token *part = only_part(operand);
        if (!part || (part->type == TCL_TOKEN_VARIABLE && !is_plain_variable(formula->own, part)))
            return false;
        compares_texts |= part->type == TCL_TOKEN_TEXT && !literal_of(formula->script, part, &(tr_scalar){0});
    }
    return compares_texts;
}

/* ---- Compiling ---- */

static size_t name_length(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_' || tr_starts_with(name + length, "::"))
        length += name[length] == ':' ? 2 : 1;
    return length;
}

static size_t count_substitutions(const char *text)
{
    size_t count = 0;
    for (const char *at = text; (at = strpbrk(at, "[$")); at++)
        count += *at == '[' || at[1 + strspn(at + 1, NAME_CHARACTERS)] == '(';
    return count;
}

static void append_advice_on_word(tr_error *err, const char *start, size_t size)
{
    char *word = tr_copy(start, size < 40 ? size : 40);
    if (strcasecmp(word, "pi") == 0)
        tr_error_append(err, "; for pi, write acos(-1)");
    else if (strcmp(word, "e") == 0)
        tr_error_append(err, "; for a power of e, write exp(...)");
    else if (isdigit((unsigned char)*word))
        tr_error_append(err, "; write * between factors, and $ before a variable");
    else if (tr_scalar_operator_named(word, 1))
        tr_error_append(err, "; write %s(...), with parentheses", word);
    else
        tr_error_append(err, "; write $%s for a variable", word);
    free(word);
}

/* For the habits of mathematics on paper. */
static const char *advice_on(const char *cause, const char *text)
{
    const char *equals = strchr(text, '=');
    if (equals && equals[1] != '=' && (equals == text || !strchr("<>!", equals[-1])))
        return "give only the right side of an equation, and compare with ==";
    if (strstr(cause, "character \"²") || strstr(cause, "character \"³"))
        return "a power is written with **";
    if (tr_starts_with(cause, "invalid character \"\\"))
        return "a plot's formula is an expr, such as sin($x), and not TeX";
    if (tr_starts_with(cause, "invalid character") && strchr(cause, '"')[1] & 0x80)
        return "write * for times, / for divided by, - for minus and acos(-1) for pi";
    if (tr_starts_with(cause, "missing operand") && strchr(text, '|') && !strstr(text, "||"))
        return "for an absolute value, write abs(...)";
    if (tr_starts_with(cause, "unexpected \",\""))
        return "write a point in a decimal number";
    return tr_starts_with(cause, "missing operator") ? "write * between factors" : NULL;
}

static bool fail_to_parse(const tr_plot_formula *formula, tr_error *err)
{
    const char *cause = tr_text_of(formula->script, Tcl_GetObjResult(formula->script->interp)).bytes;
    const char *quote = strchr(cause, '"'), *advice = advice_on(cause, formula->text);
    tr_error_set(err, TR_VALUE, "%.*s", (int)strcspn(cause, "\n"), cause);
    /* Tcl ends its first line with this mark, and puts it at the place in an excerpt on the second. */
    char *mark = strstr(err->message, " at _@_");
    const char *place = mark ? strstr(cause + strcspn(cause, "\n"), "_@_") : NULL;
    if (place) {
        *mark = '\0';
        place += strlen("_@_");
        tr_error_append(err, place[0] == '"' && !place[1] ? " at the end" : " before \"%.*s", (int)strcspn(place, "\n"),
                        place);
    }
    if (advice)
        tr_error_append(err, "; %s", advice);
    else if (tr_starts_with(cause, "invalid bareword") && quote)
        append_advice_on_word(err, quote + 1, strcspn(quote + 1, "\""));
    Tcl_ResetResult(formula->script->interp);
    return false;
}

/* Whether it is certain not to be a whole number, as a formula's own variables never are. */
static bool is_real(const tr_plot_formula *formula, const Tcl_Token *operand)
{
    while (operand[1].type == TCL_TOKEN_OPERATOR && strchr("+-*/", *operand[1].start))
        operand += 2;
    const Tcl_Token *part = only_part(operand);
    if (part)
        return part->type == TCL_TOKEN_VARIABLE ? own_index(formula->own, part) >= 0
                                                : memchr(part->start, '.', (size_t)part->size) != NULL;
    char *name = tr_copy(operand[1].start, (size_t)operand[1].size);
    const tr_scalar_operator *op = tr_scalar_operator_named(name, 1);
    free(name);
    return op && (!op->apply || strcmp(op->name, "sqrt") == 0);
}

static bool is_negation(const Tcl_Token *subexpression)
{
    return subexpression[1].type == TCL_TOKEN_OPERATOR && is_spelt(subexpression + 1, "-") &&
           after(subexpression + 2) == after(subexpression);
}

/* The size of a whole number that is written out, with or without a minus; NaN for any other operand. */
static double whole_literal(const tr_script *script, const Tcl_Token *operand)
{
    const Tcl_Token *part = only_part(is_negation(operand) ? operand + 2 : operand);
    tr_scalar value;
    bool is_whole = part && part->type == TCL_TOKEN_TEXT && literal_of(script, part, &value) && value.is_whole;
    return is_whole ? value.number : NAN;
}

/* Refuses what `expr` reads otherwise than mathematics does, which would give a wrong graph with no sign of it. */
static bool check_reads_as_on_paper(tr_script *script, const Tcl_Token *subexpression, tr_error *err)
{
    const Tcl_Token *name = subexpression + 1, *left = name + 1, *right = after(left);
    if (is_spelt(name, "^"))
        return tr_fail(err, TR_VALUE, "a power is written with **, not ^");
    if (is_spelt(name, "/") && fmod(whole_literal(script, left), whole_literal(script, right)) > 0)
        return tr_fail(err, TR_VALUE, "dividing whole numbers drops the fraction; write %.40s/%.0f.0",
                       written(script, left), whole_literal(script, right) * (is_negation(right) ? -1 : 1));
    const char *left_end = left->start + left->size;
    if (!is_spelt(name, "**") || !is_negation(left) || memchr(left_end, ')', (size_t)(name->start - left_end)) ||
        fmod(whole_literal(script, right), 2) == 1)
        return true;
    const char *power = written(script, subexpression), *base = written(script, left);
    return tr_fail(err, TR_VALUE,
                   "expr applies a minus before a power; write -(%.60s), or (%.60s)%.60s if you mean that", power + 1,
                   base, power + strlen(base));
}

static bool compile_operator(tr_plot_formula *formula, step *s, tr_error *err)
{
    bool has_real = false;
    const char *name = written(formula->script, s->token + 1);
    for (const Tcl_Token *operand = s->token + 2; operand < after(s->token); operand = after(operand))
        s->count++;
    s->kind = OPERATOR;
    s->op = tr_scalar_operator_named(name, s->count);
    if (!s->op)
        return true;
    if (s->op->count < 0 ? !s->count : s->op->count != s->count)
        return tr_fail(err, TR_VALUE, "%s takes %s, but was given %d", name,
                       s->op->count == 2   ? "two numbers"
                       : s->op->count == 1 ? "one number"
                                           : "one number or more",
                       s->count);
    if (s->count == 2 && !check_reads_as_on_paper(formula->script, s->token, err))
        return false;
    for (const Tcl_Token *operand = s->token + 2; s->op->needs_whole && operand < after(s->token);
         operand = after(operand))
        has_real |= is_real(formula, operand);
    return !has_real || tr_fail(err, TR_VALUE, "%s is only for whole numbers; use %s", name,
                                *name == '%' ? "fmod(a, b)" : "int(...) first");
}

/* Sets `is_arithmetic`. */
static bool compile_operand(const tr_plot_formula *formula, step *s, bool *is_arithmetic, tr_error *err)
{
    const Tcl_Token *part = only_part(s->token);
    if (part && part->type == TCL_TOKEN_TEXT) {
        *is_arithmetic = literal_of(formula->script, part, &s->value);
        bool is_bare = part->start == formula->text || !strchr("\"{", part->start[-1]);
        return *is_arithmetic || !is_bare ||
               tr_fail(err, TR_VALUE, "write $%.40s for a variable", written(formula->script, part));
    }
    if (part && part->numComponents > 1 && part[1].size == 1 && strchr(formula->own, *part[1].start))
        return tr_fail(err, TR_VALUE, "$%c( names an element of an array; write * between factors", *part[1].start);
    s->count = part ? own_index(formula->own, part) : -1;
    s->kind = s->count >= 0 ? OWN_VARIABLE : VARIABLE;
    *is_arithmetic = part && (s->count >= 0 || is_plain_variable(formula->own, part));
    return true;
}

static bool compile(tr_plot_formula *formula, tr_error *err)
{
    if (Tcl_NumUtfChars(formula->text, -1) > TR_MAX_FORMULA_LENGTH)
        return tr_fail(err, TR_LIMIT, "a formula can have at most %d characters", TR_MAX_FORMULA_LENGTH);
    if (count_substitutions(formula->text) > TR_MAX_FORMULA_SUBSTITUTIONS)
        return tr_fail(err, TR_LIMIT, "a formula can have at most %d commands and array elements",
                       TR_MAX_FORMULA_SUBSTITUTIONS);
    if (Tcl_ParseExpr(formula->script->interp, formula->text, -1, &formula->parse) != TCL_OK)
        return fail_to_parse(formula, err);
    for (const Tcl_Token *token = formula->parse.tokenPtr; token < after(formula->parse.tokenPtr);) {
        step s = {CONSTANT, .token = token};
        bool is_arithmetic = true;
        if (is_text_comparison(formula, token))
            s.kind = TEXT_COMPARISON;
        else if (token[1].type == TCL_TOKEN_OPERATOR ? !compile_operator(formula, &s, err)
                                                     : !compile_operand(formula, &s, &is_arithmetic, err))
            return false;
        if (!formula->needs_tcl && (s.kind == OPERATOR ? !s.op : !is_arithmetic))
            formula->needs_tcl = s.kind == OPERATOR ? token + 1 : token;
        TR_PUSH(formula->steps, s);
        token = s.kind == OPERATOR ? token + 2 : after(token);
    }
    return true;
}

static bool check_function_exists(tr_script *script, const Tcl_Token *token, tr_error *err)
{
    const char *name = written(script, token);
    char *command = tr_format("::tcl::mathfunc::%.*s", (int)token->size, token->start);
    bool exists =
        Tcl_FindCommand(script->interp, command, NULL, 0) || (token->size == 2 && strstr("eq ne in ni", name));
    free(command);
    if (exists)
        return true;
    tr_suggestion suggestion = {name};
    tr_suggest_scalar_function(&suggestion);
    tr_error_set(err, TR_VALUE, "unknown function \"%.40s\"", name);
    tr_error_append_suggestion(err, strcmp(name, "ln") == 0 ? "log" : suggestion.best);
    return false;
}

bool tr_allows_only_arithmetic(const tr_script *script)
{
    return tr_is_restricted(script) && !tr_is_in_studio(script);
}

static bool check_allowed(const tr_plot_formula *formula, tr_error *err)
{
    tr_script *script = formula->script;
    TR_EACH (s, formula->steps)
        if (s->kind == OPERATOR && !s->op && !check_function_exists(script, s->token + 1, err))
            return false;
    return !formula->needs_tcl || !tr_allows_only_arithmetic(script) ||
           tr_fail(err, TR_VALUE, "without --trust a hosted formula may use only arithmetic and variables, not %.60s",
                   written(script, formula->needs_tcl));
}

static Tcl_Obj *own_names(const tr_plot_formula *formula)
{
    Tcl_Obj *names = tr_keep(Tcl_NewObj());
    for (const char *letter = formula->own; *letter; letter++)
        tr_append(names, Tcl_NewStringObj(letter, 1));
    return names;
}

static Tcl_Obj *new_body(Tcl_Obj *text)
{
    return Tcl_NewListObj(2, (Tcl_Obj *[]){Tcl_NewStringObj("::expr", -1), text});
}

/* The names of a closure's copies, in the order of their values. */
static tr_list copied_names(const tr_closure *closure)
{
    tr_list names = tr_list_of(closure->names);
    Tcl_Size fields = names.count - tr_list_of(closure->copies).count;
    TR_REQUIRE(names.items);
    return (tr_list){names.items + fields, names.count - fields};
}

static void inherit_variables(tr_plot_formula *formula, Tcl_Obj *text, const tr_closure *earlier)
{
    tr_closure *closure = &formula->closure;
    *closure = (tr_closure){tr_keep(new_body(text)), tr_keep(earlier->declaration), own_names(formula),
                            tr_keep(Tcl_NewObj()),   tr_keep(earlier->arrays),      tr_keep(earlier->namespace)};
    tr_list names = copied_names(earlier), copies = tr_list_of(earlier->copies);
    for (Tcl_Size i = 0; i < copies.count; i++) {
        Tcl_Obj *name = names.items[i];
        if (strlen(Tcl_GetString(name)) != 1 || !strstr(formula->own, Tcl_GetString(name))) {
            tr_append(closure->names, name);
            tr_append(closure->copies, copies.items[i]);
        }
    }
}

/* A closure copies all the locals, but a formula's names mean the top level's variables wherever there are any. */
static void capture_variables(tr_plot_formula *formula, Tcl_Obj *text)
{
    tr_script *script = formula->script;
    Tcl_Obj *fields = own_names(formula);
    tr_closure *closure = &formula->closure;
    *closure = tr_closure_make(script, fields, new_body(text));
    tr_drop(fields);
    Tcl_Size own_count = (Tcl_Size)strlen(formula->own);
    for (Tcl_Size i = tr_list_of(closure->copies).count; i-- > 0;) {
        Tcl_Obj *name = copied_names(closure).items[i];
        if (!strstr(formula->text, Tcl_GetString(name)) ||
            (!tr_is_only_for_loops(&script->scopes, name) &&
             Tcl_GetVar2Ex(script->interp, Tcl_GetString(name), NULL, TCL_GLOBAL_ONLY))) {
            Tcl_ListObjReplace(NULL, closure->names, own_count + i, 1, 0, NULL);
            Tcl_ListObjReplace(NULL, closure->copies, i, 1, 0, NULL);
        }
    }
}

static tr_plot_formula *create(tr_script *script, Tcl_Obj *text, const char *own)
{
    tr_plot_formula *formula = TR_NEW(tr_plot_formula);
    *formula = (tr_plot_formula){script, own, tr_copy_text(Tcl_GetString(text))};
    return formula;
}

tr_plot_formula *tr_plot_formula_compile(tr_script *script, Tcl_Obj *text, const char *own,
                                         const tr_plot_formula *earlier, tr_error *err)
{
    tr_plot_formula *formula = create(script, text, own);
    if (!compile(formula, err) || !check_allowed(formula, err)) {
        tr_plot_formula_free(formula);
        return NULL;
    }
    formula->stack = tr_alloc(formula->steps.count, sizeof *formula->stack);
    if (earlier)
        inherit_variables(formula, text, &earlier->closure);
    else
        capture_variables(formula, text);
    return formula;
}

size_t tr_plot_formula_length(const tr_plot_formula *formula)
{
    return formula->steps.count;
}

Tcl_Obj *tr_plot_formula_declaration(const tr_plot_formula *formula)
{
    return formula->closure.declaration;
}

bool tr_check_formula_text(tr_script *script, Tcl_Obj *text, const char *own, tr_error *err)
{
    tr_plot_formula *formula = create(script, text, own);
    bool ok = compile(formula, err);
    tr_plot_formula_free(formula);
    return ok;
}

void tr_plot_formula_free(tr_plot_formula *formula)
{
    if (!formula)
        return;
    if (formula->parse.tokenPtr)
        Tcl_FreeParse(&formula->parse);
    tr_closure_free(&formula->closure);
    free(formula->steps.items);
    free(formula->stack);
    free(formula->failure);
    free(formula->text);
    free(formula);
}

/* ---- Variables ---- */

/* The formula's copy, or else the top level's; NULL if there is neither. `index` may be NULL. Borrowed. */
static Tcl_Obj *look_up(const tr_plot_formula *formula, const char *name, Tcl_Obj *index)
{
    tr_list names = copied_names(&formula->closure), copies = tr_list_of(formula->closure.copies);
    for (Tcl_Size i = 0; i < copies.count; i++) {
        Tcl_Obj *value = copies.items[i];
        if (strcmp(Tcl_GetString(names.items[i]), name) == 0)
            return !index || Tcl_DictObjGet(NULL, copies.items[i], index, &value) == TCL_OK ? value : NULL;
    }
    return Tcl_GetVar2Ex(formula->script->interp, name, index ? Tcl_GetString(index) : NULL, TCL_GLOBAL_ONLY);
}

/* Of a text, or of a variable with that index. The caller drops it. NULL if there is no such variable. */
static Tcl_Obj *value_of_part(const tr_plot_formula *formula, const Tcl_Token *part, Tcl_Obj *index)
{
    if (part->type == TCL_TOKEN_TEXT)
        return tr_keep(Tcl_NewStringObj(part->start, part->size));
    char *name = tr_copy(part[1].start, (size_t)part[1].size);
    Tcl_Obj *value = tr_keep(look_up(formula, name, index));
    free(name);
    return value;
}

/* Of a subexpression that is a text or a plain variable. Values are only joined, never substituted in turn. */
static Tcl_Obj *value_of(const tr_plot_formula *formula, const Tcl_Token *subexpression)
{
    const Tcl_Token *part = subexpression + 1;
    Tcl_Obj *index = part->numComponents > 1 ? tr_keep(Tcl_NewObj()) : NULL;
    bool is_known = true;
    for (const Tcl_Token *piece = part + 2; is_known && index && piece < after(part); piece = after(piece)) {
        Tcl_Obj *text = value_of_part(formula, piece, NULL);
        is_known = text;
        if (text)
            Tcl_AppendObjToObj(index, text);
        tr_drop(text);
    }
    Tcl_Obj *value = is_known ? value_of_part(formula, part, index) : NULL;
    tr_drop(index);
    return value;
}

/* The message leaves the value out, since it may be shown to a visitor who named the variable. */
static void note_unreadable(tr_plot_formula *formula, const Tcl_Token *variable, bool exists)
{
    tr_script *script = formula->script;
    size_t scratch_count = script->scratch.count;
    const char *name = written(script, variable), *own = formula->own;
    if (!formula->failure && !exists)
        formula->failure = tr_format("%.40s is not set at the top level; the formula's own %s $%c%s%.1s%s%.1s", name,
                                     own[1] ? "variables are" : "variable is", own[0],
                                     !own[1]  ? ""
                                     : own[2] ? ", $"
                                              : " and $",
                                     own + 1, own[1] && own[2] ? " and $" : "", own[1] ? own + 2 : "");
    else if (!formula->failure)
        formula->failure = tr_format("%.40s is not a number%s", name,
                                     formula->steps.count == 1 ? "; if it holds a formula, leave out the braces" : "");
    tr_scratch_release(script, scratch_count);
}

static tr_scalar read_variable(tr_plot_formula *formula, const Tcl_Token *subexpression)
{
    Tcl_Obj *word = value_of(formula, subexpression);
    tr_scalar value = {0};
    if (!word || !scalar_of(formula->script, word, &value)) {
        note_unreadable(formula, subexpression + 1, word);
        value = (tr_scalar){NAN};
    }
    tr_drop(word);
    return value;
}

static tr_scalar compare_texts(tr_plot_formula *formula, const Tcl_Token *subexpression)
{
    const Tcl_Token *first = subexpression + 2, *second = after(first);
    Tcl_Obj *left = value_of(formula, first), *right = value_of(formula, second);
    bool wants_equal = strchr("e=", *subexpression[1].start);
    tr_scalar value = {NAN, true};
    if (left && right)
        value.number = (strcmp(Tcl_GetString(left), Tcl_GetString(right)) == 0) == wants_equal;
    else
        note_unreadable(formula, (left ? second : first) + 1, false);
    tr_drop(left);
    tr_drop(right);
    return value;
}

/* For a formula that Tcl evaluates: every variable or array that is named anywhere in it, in commands too. */
static uint64_t digest_named_variables(const tr_plot_formula *formula)
{
    Tcl_Interp *interp = formula->script->interp;
    uint64_t digest = 0;
    for (const char *at = strchr(formula->text, '$'); at; at = strchr(at + 1, '$')) {
        char *name = at[1] == '{' ? tr_copy(at + 2, strcspn(at + 2, "}")) : tr_copy(at + 1, name_length(at + 1));
        bool is_own = !*name || (!name[1] && strchr(formula->own, *name));
        Tcl_Obj *value = is_own ? NULL : look_up(formula, name, NULL);
        if (!is_own && !value) {
            Tcl_Obj *words[] = {Tcl_NewStringObj("::tcl::array::get", -1), Tcl_NewStringObj(name, -1)};
            if (Tcl_EvalObjEx(interp, Tcl_NewListObj(2, words), TCL_EVAL_GLOBAL) == TCL_OK)
                value = Tcl_GetObjResult(interp);
        }
        const char *text = value ? Tcl_GetString(value) : "";
        digest = tr_hash_more(digest, text, strlen(text));
        free(name);
    }
    Tcl_ResetResult(interp);
    return digest;
}

uint64_t tr_plot_formula_read_variables(tr_plot_formula *formula)
{
    tr_replace_text(&formula->failure, NULL);
    formula->has_given_number = false;
    if (formula->needs_tcl)
        return digest_named_variables(formula);
    uint64_t digest = 0;
    TR_EACH (s, formula->steps) {
        if (s->kind != VARIABLE && s->kind != TEXT_COMPARISON)
            continue;
        s->value = s->kind == VARIABLE ? read_variable(formula, s->token) : compare_texts(formula, s->token);
        digest = tr_hash_more(digest + s->value.is_whole, &s->value.number, sizeof s->value.number);
    }
    return digest;
}

/* ---- Evaluating ---- */

static bool is_arithmetic_error(Tcl_Interp *interp)
{
    Tcl_Obj *options = tr_keep(Tcl_GetReturnOptions(interp, TCL_ERROR)), *code = NULL;
    Tcl_Obj *key = tr_keep(Tcl_NewStringObj("-errorcode", -1));
    Tcl_DictObjGet(NULL, options, key, &code);
    bool is_arithmetic =
        code && tr_starts_with(Tcl_GetString(code), "ARITH") && !strstr(Tcl_GetString(code), "non-num");
    tr_drop(key);
    tr_drop(options);
    return is_arithmetic;
}

static double evaluate_in_tcl(tr_plot_formula *formula, const double *at)
{
    tr_script *script = formula->script;
    Tcl_Obj *values[3];
    int count = (int)strlen(formula->own);
    TR_REQUIRE(count <= 3);
    for (int i = 0; i < count; i++)
        values[i] = Tcl_NewDoubleObj(at[i]);
    int code =
        Tcl_EvalObjEx(script->interp, tr_closure_command(script, &formula->closure, values, count), TCL_EVAL_GLOBAL);
    double number = NAN;
    if (code == TCL_OK && Tcl_GetDoubleFromObj(script->interp, Tcl_GetObjResult(script->interp), &number) == TCL_OK) {
        formula->has_given_number = true;
    } else if (!formula->failure && !is_arithmetic_error(script->interp)) {
        size_t scratch_count = script->scratch.count;
        formula->failure = tr_copy_text(tr_text_of(script, Tcl_GetObjResult(script->interp)).bytes);
        tr_scratch_release(script, scratch_count);
    }
    Tcl_ResetResult(script->interp);
    return number;
}

double tr_plot_formula_evaluate(tr_plot_formula *formula, tr_vec3 at)
{
    tr_script *script = formula->script;
    const double own[] = {at.x, at.y, at.z};
    if (script->watchdog.overdue || script->unwinding)
        return NAN;
    if (formula->needs_tcl)
        return evaluate_in_tcl(formula, own);
    tr_scalar *end = formula->stack;
    for (const step *s = formula->steps.items + formula->steps.count; s > formula->steps.items; end++) {
        if ((--s)->kind == OPERATOR) {
            end -= s->count;
            *end = tr_scalar_operate(s->op, end, s->count);
        } else {
            *end = s->kind == OWN_VARIABLE ? (tr_scalar){own[s->count]} : s->value;
        }
    }
    formula->steps_taken += formula->steps.count;
    if (formula->steps_taken > STEPS_BETWEEN_CHECKS && Tcl_LimitReady(script->interp)) {
        formula->steps_taken = 0;
        Tcl_LimitCheck(script->interp);
    }
    return formula->stack->number;
}

bool tr_plot_formula_check(const tr_plot_formula *formula, tr_error *err)
{
    return !formula->failure || formula->has_given_number || tr_fail(err, TR_VALUE, "%.600s", formula->failure);
}
