#include "script/binding/vector_arithmetic.h"

#include "base/memory.h"

enum {
    PLUS,
    NEGATE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MODULO,
    POWER,
    NOT,
    EQUAL,
    UNEQUAL,
    LESS,
    AT_MOST,
    MORE,
    AT_LEAST,
    VEC,
    DOT,
    CROSS,
    LENGTH,
    UNIT
};

static const char ALIKE[] = "two numbers or two vectors";
static const char COMPARABLE[] = "two numbers; compare vectors by their length()";

// clang-format off
static const tr_vector_operator OPERATORS[] = {
    {"+",      1, "?",   NULL, PLUS},
    {"-",      1, "?",   NULL, NEGATE},
    {"+",      2, "==",  ALIKE, ADD},
    {"-",      2, "==",  ALIKE, SUBTRACT},
    {"*",      2, "??",  NULL, MULTIPLY},
    {"/",      2, "?n",  "a number to divide by", DIVIDE},
    {"%",      2, "nn",  "two numbers", MODULO},
    {"**",     2, "nn",  "two numbers; the square of a vector is dot(a, a)", POWER},
    {"!",      1, "n",   "a number", NOT},
    {"==",     2, "==",  ALIKE, EQUAL},
    {"!=",     2, "==",  ALIKE, UNEQUAL},
    {"<",      2, "nn",  COMPARABLE, LESS},
    {"<=",     2, "nn",  COMPARABLE, AT_MOST},
    {">",      2, "nn",  COMPARABLE, MORE},
    {">=",     2, "nn",  COMPARABLE, AT_LEAST},
    {"vec",    3, "nnn", "three numbers", VEC},
    {"dot",    2, "vv",  "two vectors", DOT},
    {"cross",  2, "vv",  "two vectors", CROSS},
    {"length", 1, "v",   "one vector", LENGTH},
    {"unit",   1, "v",   "one vector", UNIT},
};
// clang-format on

const tr_vector_operator *tr_vector_operator_named(const char *name, size_t size, int count)
{
    const tr_vector_operator *found = NULL;
    for (const tr_vector_operator *op = OPERATORS; op < OPERATORS + TR_COUNT(OPERATORS); op++)
        if (strlen(op->name) == size && memcmp(op->name, name, size) == 0 && (!found || op->count == count))
            found = op;
    return found;
}

static bool check_kinds(const tr_vector_operator *op, const tr_operand *operands, tr_error *err)
{
    bool ok = true;
    for (int i = 0; i < op->count; i++) {
        char kind = op->kinds[i];
        ok &= kind == '?' || operands[i].is_vector == (kind == '=' ? operands[0].is_vector : kind == 'v');
    }
    if (ok)
        return true;
    tr_error_set(err, TR_VALUE, "%s was given", op->name);
    for (int i = 0; i < op->count; i++)
        tr_error_append(err, "%s a %s",
                        !i                  ? ""
                        : i + 1 < op->count ? ","
                                            : " and",
                        operands[i].is_vector ? "vector" : "number");
    tr_error_append(err, ", but needs %s", op->needs);
    return false;
}

static bool check_values(int code, const tr_operand *operands, tr_error *err)
{
    if (code == MULTIPLY && operands[0].is_vector && operands[1].is_vector)
        return tr_fail(err, TR_VALUE, "cannot multiply a vector by a vector; use dot(a, b) or cross(a, b)");
    if ((code == DIVIDE || code == MODULO) && operands[1].v.x == 0)
        return tr_fail(err, TR_VALUE, "cannot divide by zero");
    if (code == UNIT && tr_same(operands[0].v, (tr_vec3){0}))
        return tr_fail(err, TR_VALUE, "unit needs a vector with a direction, not 0 0 0");
    return true;
}

static tr_operand number(double value)
{
    return (tr_operand){false, {value, 0, 0}};
}

static tr_vec3 divided(tr_vec3 v, double divisor)
{
    return (tr_vec3){v.x / divisor, v.y / divisor, v.z / divisor};
}

/* Unlike a sum of squares, this holds for the very large and the very small. */
static double length_of(tr_vec3 v)
{
    return hypot(hypot(v.x, v.y), v.z);
}

/* It has the divisor's sign, as in `expr`. */
static double modulo(double dividend, double divisor)
{
    double rest = fmod(dividend, divisor);
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

static tr_operand result_of(const tr_vector_operator *op, const tr_operand *operands)
{
    tr_operand first = operands[0], last = operands[op->count - 1];
    tr_vec3 a = first.v, b = last.v;
    switch (op->code) {
    case NEGATE:
        return (tr_operand){first.is_vector, tr_scale(a, -1)};
    case ADD:
        return (tr_operand){first.is_vector, tr_add(a, b)};
    case SUBTRACT:
        return (tr_operand){first.is_vector, tr_sub(a, b)};
    case MULTIPLY:
        return (tr_operand){first.is_vector || last.is_vector, last.is_vector ? tr_scale(b, a.x) : tr_scale(a, b.x)};
    case DIVIDE:
        return (tr_operand){first.is_vector, divided(a, b.x)};
    case MODULO:
        return number(modulo(a.x, b.x));
    case POWER:
        return number(pow(a.x, b.x));
    case NOT:
        return number(a.x == 0);
    case EQUAL:
        return number(tr_same(a, b));
    case UNEQUAL:
        return number(!tr_same(a, b));
    case LESS:
        return number(a.x < b.x);
    case AT_MOST:
        return number(a.x <= b.x);
    case MORE:
        return number(a.x > b.x);
    case AT_LEAST:
        return number(a.x >= b.x);
    case VEC:
        return (tr_operand){true, {a.x, operands[1].v.x, b.x}};
    case DOT:
        return number(tr_dot(a, b));
    case CROSS:
        return (tr_operand){true, tr_cross(a, b)};
    case LENGTH:
        return number(length_of(a));
    case UNIT:
        return (tr_operand){true, divided(a, length_of(a))};
    default:
        return first;
    }
}

bool tr_vector_operate(const tr_vector_operator *op, tr_operand *operands, tr_error *err)
{
    if (!check_kinds(op, operands, err) || !check_values(op->code, operands, err))
        return false;
    operands[0] = result_of(op, operands);
    return tr_finite(operands[0].v) ||
           tr_fail(err, TR_VALUE, "the result of %s is too large, or not a real number", op->name);
}
