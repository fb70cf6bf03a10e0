/* Whole numbers are kept as doubles, so past 2^53 they are rounded where `expr` would be exact. */
#include "script/plots/formula_arithmetic.h"

#include <math.h>
#include <string.h>

static tr_scalar whole(double number)
{
    return (tr_scalar){isfinite(number) ? number + 0.0 : NAN, true};
}

/* The result of an operator, which is whole if both its operands are. */
static tr_scalar like_both(const tr_scalar *v, double number)
{
    return v[0].is_whole && v[1].is_whole ? whole(number) : (tr_scalar){number};
}

static tr_scalar like(tr_scalar operand, double number)
{
    return operand.is_whole ? whole(number) : (tr_scalar){number};
}

static int64_t bits_of(double number)
{
    return fabs(number) < 0x1p63 ? (int64_t)number : 0;
}

/* fmod takes a step for each bit of the quotient, so one that is far past all precision fails. */
static double truncated_remainder(double a, double b)
{
    return fabs(a / b) < 0x1p100 ? fmod(a, b) : NAN;
}

static double floored_remainder(double a, double b)
{
    double rest = truncated_remainder(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

#define LEFT v[1].number
#define RIGHT v[0].number
#define ONLY v[0].number
#define DEFINE(name, result)                             \
    static tr_scalar name(const tr_scalar *v, int count) \
    {                                                    \
        return result;                                   \
    }

// clang-format off
DEFINE(add,           like_both(v, LEFT + RIGHT))
DEFINE(subtract,      like_both(v, LEFT - RIGHT))
DEFINE(multiply,      like_both(v, LEFT * RIGHT))
DEFINE(divide,        v[0].is_whole && v[1].is_whole ? whole(floor(LEFT / RIGHT)) : (tr_scalar){LEFT / RIGHT})
DEFINE(modulo,        whole(floored_remainder(LEFT, RIGHT)))
DEFINE(power,         v[0].is_whole && v[1].is_whole ? whole(trunc(pow(LEFT, RIGHT)))
                      : (tr_scalar){LEFT == 0 && RIGHT < 0 ? NAN : pow(LEFT, RIGHT)})
DEFINE(same,          v[0])
DEFINE(negate,        like(v[0], -ONLY))
DEFINE(less,          whole(LEFT < RIGHT))
DEFINE(at_most,       whole(LEFT <= RIGHT))
DEFINE(greater,       whole(LEFT > RIGHT))
DEFINE(at_least,      whole(LEFT >= RIGHT))
DEFINE(equal,         whole(LEFT == RIGHT))
DEFINE(unequal,       whole(LEFT != RIGHT))
DEFINE(is_false,      whole(ONLY == 0))
DEFINE(is_true,       whole(isnan(ONLY) ? ONLY : ONLY != 0))
DEFINE(both,          is_true(isnan(LEFT) || LEFT == 0 ? v + 1 : v, 1))
DEFINE(either,        is_true(LEFT != 0 ? v + 1 : v, 1))
DEFINE(choose,        isnan(v[2].number) ? v[2] : v[v[2].number != 0])
DEFINE(bit_and,       whole((double)(bits_of(LEFT) & bits_of(RIGHT))))
DEFINE(bit_or,        whole((double)(bits_of(LEFT) | bits_of(RIGHT))))
DEFINE(bit_xor,       whole((double)(bits_of(LEFT) ^ bits_of(RIGHT))))
DEFINE(bit_not,       whole(-ONLY - 1))
DEFINE(shift_left,    whole(RIGHT < 0 ? NAN : LEFT * exp2(RIGHT)))
DEFINE(shift_right,   whole(RIGHT < 0 ? NAN : floor(LEFT / exp2(fmin(RIGHT, 1023)))))
DEFINE(absolute,      like(v[0], fabs(ONLY)))
DEFINE(to_real,       (tr_scalar){ONLY})
DEFINE(to_whole,      whole(trunc(ONLY)))
DEFINE(nearest_whole, whole(round(ONLY)))
DEFINE(square_root,   ((tr_scalar){sqrt(ONLY), .is_quiet = ONLY < 0}))
DEFINE(whole_root,    whole(floor(sqrt(ONLY))))
// clang-format on

static tr_scalar extreme(const tr_scalar *v, int count, double sign)
{
    tr_scalar best = v[count - 1];
    for (int i = count - 1; i-- > 0;)
        if (sign * v[i].number > sign * best.number)
            best = v[i];
    return best;
}

DEFINE(largest, extreme(v, count, 1))
DEFINE(smallest, extreme(v, count, -1))

// clang-format off
static const tr_scalar_operator OPERATORS[] = {
    {"+", 2, add}, {"-", 2, subtract}, {"*", 2, multiply}, {"/", 2, divide}, {"**", 2, power},
    {"+", 1, same}, {"-", 1, negate}, {"!", 1, is_false},
    {"<", 2, less, .compares = true}, {"<=", 2, at_most, .compares = true}, {"==", 2, equal, .compares = true},
    {">", 2, greater, .compares = true}, {">=", 2, at_least, .compares = true}, {"!=", 2, unequal, .compares = true},
    {"&&", 2, both, .is_lazy = true}, {"||", 2, either, .is_lazy = true}, {"?", 3, choose, .is_lazy = true},
    {"%", 2, modulo, .needs_whole = true}, {"~", 1, bit_not, .needs_whole = true},
    {"&", 2, bit_and, .needs_whole = true}, {"|", 2, bit_or, .needs_whole = true}, {"^", 2, bit_xor, .needs_whole = true},
    {"<<", 2, shift_left, .needs_whole = true}, {">>", 2, shift_right, .needs_whole = true},
    {"sin", 1, .unary = sin}, {"cos", 1, .unary = cos}, {"tan", 1, .unary = tan},
    {"asin", 1, .unary = asin}, {"acos", 1, .unary = acos}, {"atan", 1, .unary = atan},
    {"sinh", 1, .unary = sinh}, {"cosh", 1, .unary = cosh}, {"tanh", 1, .unary = tanh},
    {"exp", 1, .unary = exp}, {"log", 1, .unary = log}, {"log10", 1, .unary = log10}, {"sqrt", 1, square_root},
    {"floor", 1, .unary = floor}, {"ceil", 1, .unary = ceil},
    {"atan2", 2, .binary = atan2}, {"hypot", 2, .binary = hypot}, {"pow", 2, .binary = pow}, {"fmod", 2, .binary = truncated_remainder},
    {"abs", 1, absolute}, {"bool", 1, is_true}, {"double", 1, to_real}, {"round", 1, nearest_whole},
    {"int", 1, to_whole}, {"wide", 1, to_whole}, {"entier", 1, to_whole}, {"isqrt", 1, whole_root},
    {"max", -1, largest}, {"min", -1, smallest},
};
// clang-format on

const tr_scalar_operator *tr_scalar_operator_named(const char *name, int count)
{
    const tr_scalar_operator *found = NULL;
    for (const tr_scalar_operator *op = OPERATORS; op < OPERATORS + TR_COUNT(OPERATORS); op++)
        if (strcmp(op->name, name) == 0 && (!found || op->count == count))
            found = op;
    return found;
}

void tr_suggest_scalar_function(tr_suggestion *suggestion)
{
    for (size_t i = 0; i < TR_COUNT(OPERATORS); i++)
        if (OPERATORS[i].name[0] >= 'a' && OPERATORS[i].name[0] <= 'z')
            tr_suggestion_offer(suggestion, OPERATORS[i].name);
}

tr_scalar tr_scalar_operate(const tr_scalar_operator *op, const tr_scalar *v, int count)
{
    for (int i = 0; i < count && !op->is_lazy; i++)
        if ((isnan(v[i].number) && !(op->compares && v[i].is_quiet)) || (op->needs_whole && !v[i].is_whole))
            return (tr_scalar){NAN};
    return op->apply ? op->apply(v, count) : (tr_scalar){op->unary ? op->unary(ONLY) : op->binary(LEFT, RIGHT)};
}
