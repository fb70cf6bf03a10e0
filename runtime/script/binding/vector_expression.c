/* Tcl_ParseExpr's tree is compiled once into steps for a stack machine, which are kept in the expression's Tcl value.
 * Nothing here recurses, so an expression may be as deep as Tcl can parse. */
#include "script/binding/vector_expression.h"

#include "script/binding/vector_arithmetic.h"

#include <ctype.h>

typedef enum {
    PUSH_CONSTANT,
    PUSH_VARIABLE,
    PUSH_COMMAND,
    PUSH_TOKENS, /* any other operand, such as $a($i) or "$x $y 0" */
    OPERATE,
    CALL, /* one of Tcl's functions */
    TO_TRUTH,
    JUMP,
    JUMP_UNLESS, /* pops the condition */
    AND,         /* these two jump if the top decides the result, and else pop it */
    OR,
} step_kind;

typedef struct {
    step_kind kind;
    Tcl_Obj *word;    /* the variable's name, the script or the function's command; or NULL */
    Tcl_Token *token; /* the subexpression that is pushed or called */
    tr_operand constant;
    const tr_vector_operator *op;
    int count;     /* of a call's arguments */
    size_t target; /* of a jump */
} step;

typedef struct {
    size_t references;
    char *text; /* which the tokens point into */
    Tcl_Parse parse;
    TR_ARRAY(step) steps;
} program;

/* ---- Keeping a program in a Tcl value ---- */

static void release(program *p)
{
    if (--p->references)
        return;
    TR_EACH (each, p->steps)
        tr_drop(each->word);
    free(p->steps.items);
    Tcl_FreeParse(&p->parse);
    free(p->text);
    free(p);
}

static void free_representation(Tcl_Obj *object)
{
    release(object->internalRep.twoPtrValue.ptr1);
}

static void share_representation(Tcl_Obj *original, Tcl_Obj *copy)
{
    program *p = original->internalRep.twoPtrValue.ptr1;
    p->references++;
    copy->internalRep.twoPtrValue.ptr1 = p;
    copy->typePtr = original->typePtr;
}

static const Tcl_ObjType PROGRAM_TYPE = {"vector expression", free_representation, share_representation};

/* ---- Operands ---- */

static bool operand_of(const tr_script *script, Tcl_Obj *value, tr_operand *operand)
{
    *operand = (tr_operand){0};
    /* Asking whether a list is a number would spell it out. */
    if (value->typePtr != script->list_type && tr_number_of(script, value, &operand->v.x))
        return true;
    tr_list list = tr_list_of(value);
    operand->is_vector = list.count == 3;
    return (list.count == 1 || operand->is_vector) && tr_number_of(script, list.items[0], &operand->v.x) &&
           (!operand->is_vector ||
            (tr_number_of(script, list.items[1], &operand->v.y) && tr_number_of(script, list.items[2], &operand->v.z)));
}

/* Such as `true` or `off`, which count as 1 and 0. */
static bool flag_of(Tcl_Obj *value, tr_operand *operand)
{
    int truth;
    const char *text = Tcl_GetString(value);
    /* Tcl would also take an abbreviation, such as a `y` or `t` that has lost its $. */
    bool is_word =
        strlen(text) > 1 && strchr("tTfFyYnNoO", *text) && Tcl_GetBooleanFromObj(NULL, value, &truth) == TCL_OK;
    *operand = (tr_operand){false, {is_word && truth, 0, 0}};
    return is_word;
}

static bool read_operand(tr_call *call, const step *s, Tcl_Obj *value, tr_operand *operand)
{
    if (operand_of(call->script, value, operand) || flag_of(value, operand))
        return true;
    Tcl_Obj *written = tr_keep(Tcl_NewStringObj(s->token->start, s->token->size));
    tr_error_set(&call->err, TR_VALUE, "%.200s must be a number or a list of three numbers",
                 s->kind == PUSH_CONSTANT ? "an operand" : tr_text_of(call->script, written).bytes);
    tr_error_append_word(call->script, &call->err, value);
    tr_drop(written);
    return false;
}

/* ---- Compiling ---- */

/* How many tokens a subexpression takes up. */
static int span_of(const Tcl_Token *subexpression)
{
    return subexpression->numComponents + 1;
}

static int count_operands(const Tcl_Token *token)
{
    const Tcl_Token *whole = token - 1;
    int count = 0;
    for (const Tcl_Token *operand = token + 1; operand < whole + span_of(whole); operand += span_of(operand))
        count++;
    return count;
}

static bool is_spelt(const Tcl_Token *token, const char *text)
{
    return (size_t)token->size == strlen(text) && memcmp(token->start, text, strlen(text)) == 0;
}

/* Whether it evaluates only the operands that it needs. */
static bool is_lazy(const Tcl_Token *token)
{
    return is_spelt(token, "?") || is_spelt(token, "&&") || is_spelt(token, "||");
}

static const tr_vector_operator *operator_of(const Tcl_Token *token)
{
    return tr_vector_operator_named(token->start, (size_t)token->size, count_operands(token));
}

bool tr_check_vector_operator(const Tcl_Token *token, bool *is_tcl_function, tr_error *err)
{
    const tr_vector_operator *op = operator_of(token);
    int count = count_operands(token);
    bool is_for_texts =
        is_spelt(token, "eq") || is_spelt(token, "ne") || is_spelt(token, "in") || is_spelt(token, "ni");
    *is_tcl_function = !op && !is_for_texts && isalnum((unsigned char)*token->start);
    if (op && op->count != count)
        return tr_fail(err, TR_USAGE, "%s needs %s, but was given %d", op->name, op->needs, count);
    /* In `expr` it is exclusive or, which is never what a formula means. */
    if (is_spelt(token, "^"))
        return tr_fail(err, TR_USAGE, "a power is written with **, not ^");
    return op || *is_tcl_function || is_lazy(token) ||
           tr_fail(err, TR_USAGE, "%.*s is not for real numbers or vectors; put that part in [expr {...}]",
                   (int)token->size, token->start);
}

static bool compile_operand(tr_call *call, program *p, Tcl_Token *token)
{
    step s = {PUSH_TOKENS, .token = token};
    const Tcl_Token *part = token + 1;
    bool ok = true;
    if (token->numComponents == 1 && part->type == TCL_TOKEN_TEXT) {
        s.kind = PUSH_CONSTANT;
        Tcl_Obj *literal = tr_keep(Tcl_NewStringObj(part->start, part->size));
        ok = read_operand(call, &s, literal, &s.constant);
        tr_drop(literal);
    } else if (token->numComponents == 1 && part->type == TCL_TOKEN_COMMAND) {
        s.kind = PUSH_COMMAND;
        s.word = tr_keep(Tcl_NewStringObj(part->start + 1, part->size - 2));
    } else if (token->numComponents == 2 && part->type == TCL_TOKEN_VARIABLE) {
        s.kind = PUSH_VARIABLE;
        s.word = tr_keep(Tcl_NewStringObj(part[1].start, part[1].size));
    }
    TR_PUSH(p->steps, s);
    return ok;
}

/* An operator whose operands are being compiled. */
typedef struct {
    Tcl_Token *whole;
    bool is_tcl_function;
    int compiled; /* operands so far */
    size_t jump;  /* the step whose target is still to come */
} open_operator;

/* Adds the jump that follows an operand of a lazy operator, other than its last. */
static void compile_jump(program *p, open_operator *open)
{
    const Tcl_Token *token = open->whole + 1;
    step_kind kind = is_spelt(token, "&&")   ? AND
                     : is_spelt(token, "||") ? OR
                     : open->compiled == 1   ? JUMP_UNLESS
                                             : JUMP;
    if (kind == JUMP)
        p->steps.items[open->jump].target = p->steps.count + 1;
    else
        TR_PUSH(p->steps, (step){TO_TRUTH});
    open->jump = p->steps.count;
    TR_PUSH(p->steps, (step){kind});
}

static void close_operator(program *p, const open_operator *open)
{
    const Tcl_Token *token = open->whole + 1;
    if (open->is_tcl_function) {
        Tcl_Obj *command = tr_keep(Tcl_NewStringObj("tcl::mathfunc::", -1));
        Tcl_AppendToObj(command, token->start, token->size);
        TR_PUSH(p->steps, (step){CALL, command, open->whole, .count = open->compiled});
    } else if (!is_lazy(token)) {
        TR_PUSH(p->steps, (step){OPERATE, .op = operator_of(token)});
    } else {
        if (!is_spelt(token, "?"))
            TR_PUSH(p->steps, (step){TO_TRUTH});
        p->steps.items[open->jump].target = p->steps.count;
    }
}

/* The tokens are in prefix order, and the steps in postfix. */
static bool compile(tr_call *call, program *p)
{
    TR_ARRAY(open_operator) stack = {0};
    Tcl_Token *token = p->parse.tokenPtr;
    bool ok = true;
    do {
        open_operator *open = stack.count ? &stack.items[stack.count - 1] : NULL;
        if (open && token == open->whole + span_of(open->whole)) {
            close_operator(p, open);
            stack.count--;
            continue;
        }
        if (open && open->compiled && is_lazy(open->whole + 1))
            compile_jump(p, open);
        if (open)
            open->compiled++;
        if (token[1].type == TCL_TOKEN_OPERATOR) {
            open_operator opened = {token};
            ok = tr_check_vector_operator(token + 1, &opened.is_tcl_function, &call->err);
            TR_PUSH(stack, opened);
            token += 2;
        } else {
            ok = compile_operand(call, p, token);
            token += span_of(token);
        }
    } while (ok && stack.count);
    free(stack.items);
    return ok;
}

/* NULL on failure. The expression owns it. */
static program *program_of(tr_call *call, Tcl_Obj *expression)
{
    if (expression->typePtr == &PROGRAM_TYPE)
        return expression->internalRep.twoPtrValue.ptr1;
    Tcl_Interp *interp = call->script->interp;
    program *p = TR_NEW(program);
    p->references = 1;
    p->text = tr_copy_text(Tcl_GetString(expression));
    bool is_parsed = Tcl_ParseExpr(interp, p->text, -1, &p->parse) == TCL_OK;
    if (!is_parsed) {
        tr_error_set(&call->err, TR_USAGE, "%s", tr_text_of(call->script, Tcl_GetObjResult(interp)).bytes);
        for (char *line_end = call->err.message; (line_end = strchr(line_end, '\n'));)
            *line_end = ' ';
    }
    if (!is_parsed || !compile(call, p)) {
        release(p);
        return NULL;
    }
    if (expression->typePtr && expression->typePtr->freeIntRepProc)
        expression->typePtr->freeIntRepProc(expression);
    expression->typePtr = &PROGRAM_TYPE;
    expression->internalRep.twoPtrValue.ptr1 = p;
    return p;
}

/* ---- Evaluating ---- */

typedef struct {
    tr_call *call;
    tr_operand *end; /* of the stack */
    int code;        /* Tcl's, if that is what stopped it; else TCL_OK */
} machine;

static bool push(machine *m, const step *s, Tcl_Obj *value)
{
    bool ok = read_operand(m->call, s, tr_keep(value), m->end++);
    tr_drop(value);
    return ok;
}

static bool push_result(machine *m, const step *s, int code)
{
    m->code = code;
    return code == TCL_OK && push(m, s, Tcl_GetObjResult(m->call->script->interp));
}

static bool push_variable(machine *m, const step *s)
{
    Tcl_Obj *value = Tcl_ObjGetVar2(m->call->script->interp, s->word, NULL, TCL_LEAVE_ERR_MSG);
    return value ? push(m, s, value) : push_result(m, s, TCL_ERROR);
}

static bool push_tokens(machine *m, const step *s)
{
    Tcl_Token *word = s->token[1].type == TCL_TOKEN_WORD ? s->token + 1 : s->token;
    return push_result(m, s, Tcl_EvalTokensStandard(m->call->script->interp, word + 1, word->numComponents));
}

static bool call_function(machine *m, const step *s)
{
    m->end -= s->count;
    for (int i = 0; i < s->count; i++)
        if (m->end[i].is_vector)
            return tr_fail(
                &m->call->err, TR_VALUE,
                "%.*s was given a vector, but needs numbers; for vectors there are dot, cross, length and unit",
                (int)s->token[1].size, s->token[1].start);
    Tcl_Obj *command = tr_keep(Tcl_NewListObj(s->count + 1, NULL));
    tr_append(command, s->word);
    /* The only one of Tcl's functions that refuses a real number. */
    bool is_seed = is_spelt(s->token + 1, "srand");
    for (int i = 0; i < s->count; i++) {
        double number = m->end[i].v.x;
        tr_append(command, is_seed ? Tcl_NewWideIntObj((Tcl_WideInt)fmod(number, 0x1p31)) : Tcl_NewDoubleObj(number));
    }
    tr_list words = tr_list_of(command);
    int code = Tcl_EvalObjv(m->call->script->interp, words.count, words.items, 0);
    tr_drop(command);
    Tcl_Obj *result = Tcl_GetObjResult(m->call->script->interp);
    if (code == TCL_OK && result->typePtr == m->call->script->double_type && !isfinite(result->internalRep.doubleValue))
        return tr_fail(&m->call->err, TR_VALUE, "the result of %.*s is too large, or not a real number",
                       (int)s->token[1].size, s->token[1].start);
    return push_result(m, s, code);
}

/* `next` is the step to take after it. */
static bool take_step(machine *m, const step *s, size_t *next)
{
    switch (s->kind) {
    case PUSH_CONSTANT:
        *m->end++ = s->constant;
        return true;
    case PUSH_VARIABLE:
        return push_variable(m, s);
    case PUSH_COMMAND:
        return push_result(m, s, Tcl_EvalObjEx(m->call->script->interp, s->word, 0));
    case PUSH_TOKENS:
        return push_tokens(m, s);
    case OPERATE:
        m->end -= s->op->count - 1;
        return tr_vector_operate(s->op, m->end - 1, &m->call->err);
    case CALL:
        return call_function(m, s);
    case TO_TRUTH:
        m->end[-1].v.x = m->end[-1].v.x != 0;
        return !m->end[-1].is_vector || tr_fail(&m->call->err, TR_VALUE, "a condition must be a number, not a vector");
    case JUMP:
        *next = s->target;
        return true;
    default: {
        bool jumps = (m->end[-1].v.x != 0) == (s->kind == OR);
        m->end -= !jumps || s->kind == JUMP_UNLESS;
        *next = jumps ? s->target : *next;
        return true;
    }
    }
}

static int restore_outcome(void *data[], Tcl_Interp *interp, int code)
{
    return Tcl_RestoreInterpState(interp, data[0]);
}

bool tr_evaluate_vector(tr_call *call, Tcl_Obj *expression)
{
    program *p = program_of(call, expression);
    if (!p)
        return false;
    /* What it evaluates may turn the expression's value into another type. */
    p->references++;
    tr_operand *stack = tr_alloc(p->steps.count, sizeof *stack);
    machine m = {call, stack, TCL_OK};
    bool ok = true;
    for (size_t next = 0; ok && next < p->steps.count;) {
        const step *s = &p->steps.items[next++];
        ok = take_step(&m, s, &next);
    }
    tr_vec3 v = stack->v;
    if (ok)
        tr_return(call, stack->is_vector ? tr_new_numbers((double[]){v.x, v.y, v.z}, 3) : Tcl_NewDoubleObj(v.x + 0.0));
    free(stack);
    release(p);
    Tcl_Interp *interp = call->script->interp;
    if (m.code != TCL_OK)
        Tcl_NRAddCallback(interp, restore_outcome, Tcl_SaveInterpState(interp, m.code), NULL, NULL, NULL);
    return ok || m.code != TCL_OK;
}
