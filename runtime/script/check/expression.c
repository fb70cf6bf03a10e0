/* Expressions and conditions. */
#include "script/binding/vector_expression.h"
#include "script/check/checker.h"
#include "script/plots/formula.h"

#include <ctype.h>
#include <string.h>

static bool is_whole_number(const Tcl_Token *operand, double *number)
{
    char *text = tr_copy(operand->start, (size_t)operand->size);
    bool is_whole = !text[strspn(text, "-0123456789")] && tr_parse_decimal(text, number);
    free(text);
    return is_whole;
}

static void check_division(tr_checker *checker, const Tcl_Token *operator)
{
    const Tcl_Token *left = operator+ 1, *right = left + left->numComponents + 1;
    double a, b;
    if (is_whole_number(left, &a) && is_whole_number(right, &b) && b != 0 && fmod(a, b) != 0)
        tr_note_mistake(checker, operator->start,
                        "%.0f/%.0f is %.0f, as whole numbers divide to a whole number; write %.0f.0/%.0f", a, b,
                        floor(a / b), a, b);
}

static void check_function(tr_checker *checker, const Tcl_Token *operator)
{
    char *name = tr_copy(operator->start, (size_t) operator->size), *command = tr_format("::tcl::mathfunc::%s", name);
    bool is_operator = strlen(name) == 2 && strstr("eq ne in ni lt le gt ge", name);
    if (!is_operator && !tr_is_own_name(checker, name) && !tr_is_known_name(checker, command) &&
        !checker->uses_packages && !tr_may_be_defined(checker, name)) {
        if (tr_is_known_name(checker, name))
            tr_note_mistake(checker, operator->start, "%s is a command and no function; write [%s ...]", name, name);
        else
            tr_note_mistake(checker, operator->start,
                            "unknown function \"%s\"; use one of Tcl's, such as rand, sqrt or pow", name);
    }
    free(name);
    free(command);
}

static void note_unreadable(tr_checker *checker, const tr_parsed_word *word)
{
    const char *cause = Tcl_GetStringResult(checker->script->interp), *mend = "";
    if (tr_starts_with(cause, "invalid bareword"))
        mend = "; put $ before a variable and quotes round a text, and write && || ! % for and, or, not, mod";
    else if (strstr(cause, "<_@_>"))
        mend = "; write != for <>";
    else if (tr_starts_with(cause, "incomplete operator"))
        mend = "; compare with ==";
    tr_note_mistake(checker, word->start, "%s in {%s}%s", tr_excerpt(checker, cause, cause + strcspn(cause, "\n")),
                    tr_excerpt(checker, word->start, word->end), mend);
}

static void check_expr_operator(tr_checker *checker, const Tcl_Token *token)
{
    if (*token->start == '/')
        check_division(checker, token);
    else if (isalpha((unsigned char)*token->start))
        check_function(checker, token);
}

static void check_vector_operator(tr_checker *checker, const Tcl_Token *token)
{
    tr_error err;
    bool is_tcl_function;
    if (!tr_check_vector_operator(token, &is_tcl_function, &err))
        tr_note_mistake(checker, token->start, "Vector: %s", err.message);
    else if (is_tcl_function)
        check_function(checker, token);
}

static void check_expression(tr_checker *checker, const tr_parsed_word *word,
                             void (*check_operator)(tr_checker *checker, const Tcl_Token *token))
{
    Tcl_Parse parse;
    if (Tcl_ParseExpr(checker->script->interp, word->start, (Tcl_Size)(word->end - word->start), &parse) != TCL_OK) {
        note_unreadable(checker, word);
        return;
    }
    for (const Tcl_Token *token = parse.tokenPtr; token < parse.tokenPtr + parse.numTokens; token++)
        if (token->type == TCL_TOKEN_OPERATOR && !checker->is_learning)
            check_operator(checker, token);
    tr_check_substitutions(checker, &parse);
    Tcl_FreeParse(&parse);
}

/* As in `expr $formula`, where braces would change the meaning. */
static bool is_one_substitution(const Tcl_Token *word)
{
    return word->type == TCL_TOKEN_WORD && word[1].numComponents + 1 == word->numComponents;
}

static const char *as_written(tr_checker *checker, const tr_parsed_word *first, const tr_parsed_word *last)
{
    bool is_quoted = first == last && *first->token->start == '"';
    return tr_excerpt(checker, first->token->start + is_quoted, last->token->start + last->token->size - is_quoted);
}

static void check_braces(tr_checker *checker, const char *command, const tr_parsed_word *first,
                         const tr_parsed_word *last)
{
    if (first != last || !(first->is_braced || is_one_substitution(first->token)))
        tr_note_mistake(checker, first->start, "an expression without braces is substituted twice; write: %s {%s}",
                        command, as_written(checker, first, last));
}

void tr_check_expr(tr_checker *checker, const tr_parsed_command *parsed)
{
    const tr_parsed_word *first = &parsed->items[1], *last = &parsed->items[parsed->count - 1];
    check_braces(checker, "expr", first, last);
    if (first == last && first->is_verbatim)
        check_expression(checker, first, check_expr_operator);
}

void tr_check_vector(tr_checker *checker, const tr_parsed_word *word)
{
    if (word->token)
        check_braces(checker, "Vector", word, word);
    if (word->is_verbatim)
        check_expression(checker, word, check_vector_operator);
}

static bool substitutes_own_variable(const Tcl_Token *word)
{
    for (const Tcl_Token *part = word + 1; part <= word + word->numComponents; part++)
        if (part->type == TCL_TOKEN_VARIABLE && part[1].size == 1 && strchr("xyzt", *part[1].start))
            return true;
    return false;
}

static bool escapes_a_variable(const Tcl_Token *word)
{
    for (const Tcl_Token *part = word + 1; part <= word + word->numComponents; part++)
        if (part->type == TCL_TOKEN_BS && part->start[1] == '$')
            return true;
    return false;
}

static void check_one_formula(tr_checker *checker, const tr_parsed_word *word, const char *own)
{
    tr_error err;
    if (word->value && !tr_check_formula_text(checker->script, word->value, own, &err))
        tr_note_mistake(checker, word->start, "in the formula {%s}: %s", tr_excerpt(checker, word->start, word->end),
                        err.message);
    else if (word->is_verbatim)
        check_expression(checker, word, check_expr_operator);
}

static bool are_all_formulas(tr_checker *checker, const tr_parsed_command *list)
{
    TR_EACH (item, *list)
        if (item->value && !tr_check_formula_text(checker->script, item->value, "", &(tr_error){0}))
            return false;
    return list->count == 2 || list->count == 3;
}

void tr_check_plot_formula(tr_checker *checker, const tr_parsed_word *word, const char *own)
{
    if (word->token && !word->value && !is_one_substitution(word->token) && substitutes_own_variable(word->token) &&
        !escapes_a_variable(word->token))
        tr_note_mistake(checker, word->start, "a formula without braces has its variables replaced at once; write {%s}",
                        as_written(checker, word, word));
    if (!word->is_verbatim)
        return;
    tr_parsed_command list = tr_words_of_list(word);
    bool is_list = *own ? strcmp(own, "x") != 0 : *word->start == '{' || are_all_formulas(checker, &list);
    if (!is_list)
        check_one_formula(checker, word, own);
    else if (list.count != 2 && list.count != 3)
        tr_note_mistake(checker, word->start,
                        "give a list of two or three formulas, with braces round each that has spaces");
    else
        TR_EACH (item, list)
            check_one_formula(checker, item, own);
    tr_parsed_command_free(&list);
}

void tr_check_condition(tr_checker *checker, const tr_parsed_word *word)
{
    if (word->is_verbatim)
        check_expression(checker, word, check_expr_operator);
    else
        tr_note_mistake(checker, word->start,
                        "a condition without braces is substituted before it is tested; write {%s}",
                        as_written(checker, word, word));
}
