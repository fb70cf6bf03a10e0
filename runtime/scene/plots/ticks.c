/* Round ranges and ticks, after Heckbert's "nice numbers". */
#include "scene/plots/ticks.h"

#include <stdio.h>
#include <string.h>

/* How far a quotient may miss a whole number by rounding alone. */
static const double SLACK = 1e-9;

double tr_round_step(double least)
{
    double power = pow(10, floor(log10(least))), mantissa = least / power * (1 - SLACK);
    return power * (mantissa <= 1 ? 1 : mantissa <= 2 ? 2 : mantissa <= 5 ? 5 : 10);
}

tr_range tr_range_widened(tr_range range)
{
    double size = tr_max(fabs(range.from), fabs(range.to));
    if (size < 1e-200)
        return (tr_range){-1, 1, range.step};
    if (range.to - range.from > size * 1e-14)
        return range;
    double margin = tr_round_step(size / 10);
    return (tr_range){range.from - margin, range.to + margin, range.step};
}

tr_range tr_range_around(double low, double high)
{
    tr_range range = tr_range_widened((tr_range){low, high});
    double step = tr_round_step((range.to - range.from) / 10);
    return (tr_range){tr_min(floor(range.from / step + SLACK) * step + 0.0, low),
                      tr_max(ceil(range.to / step - SLACK) * step + 0.0, high)};
}

static bool is_nearly_whole(double number, double tolerance)
{
    return fabs(number - round(number)) <= tolerance * fabs(number);
}

static tr_ticks multiples_within(tr_range range, double step)
{
    /* A step of pi is often written with a few digits, which must not cost the ticks at the ends. */
    double slack = 1e-4, first = ceil(range.from / step - slack), last = floor(range.to / step + slack);
    return (tr_ticks){step, first + 0.0, (int)tr_clamp(last - first + 1, 0, TR_MAX_TICKS + 1)};
}

static void find_fraction_of_pi(tr_ticks *ticks)
{
    static const int denominators[] = {1, 2, 3, 4, 6, 8, 12};
    for (size_t i = 0; i < TR_COUNT(denominators) && !ticks->pi_denominator; i++) {
        double numerator = ticks->step / TR_PI * denominators[i];
        if (numerator < 4.5 && fabs(ticks->first) < 1000 && is_nearly_whole(numerator, 1e-4)) {
            ticks->pi_numerator = (int)round(numerator);
            ticks->pi_denominator = denominators[i];
        }
    }
}

/* The number with the fewest digits that is within a range's length of its middle. */
static double roundest_near(tr_range range)
{
    double span = range.to - range.from, middle = range.from + span / 2;
    for (int digit = (int)floor(log10(fabs(middle)));; digit--) {
        double power = pow(10, digit), rounded = round(middle / power) * power;
        if (fabs(rounded - middle) <= span || power < span)
            return rounded;
    }
}

static void choose_notation(tr_ticks *ticks, tr_range range)
{
    if (fabs(ticks->first) > 1e5)
        ticks->offset = roundest_near(range);
    double largest = tr_max(fabs(range.from - ticks->offset), fabs(range.to - ticks->offset));
    if (largest >= 1e5 || largest < 5e-3)
        ticks->exponent = 3 * (int)floor(log10(largest) / 3 + SLACK);
    double step = ticks->step / pow(10, ticks->exponent);
    while (!is_nearly_whole(step * pow(10, ticks->decimals), SLACK) && step * pow(10, ticks->decimals) < 100)
        ticks->decimals++;
}

tr_ticks tr_ticks_of(tr_range range, double intervals)
{
    double span = range.to - range.from, step = tr_round_step(span / tr_clamp(intervals, 2, TR_MAX_TICKS));
    if (range.step > span * 1e-12)
        step = range.step * tr_max(tr_round_step(span / range.step / TR_MAX_TICKS), 1);
    else
        while (multiples_within(range, step).count < 2)
            step = tr_round_step(step / 2.5);
    tr_ticks ticks = multiples_within(range, step);
    choose_notation(&ticks, range);
    find_fraction_of_pi(&ticks);
    return ticks;
}

static void append(char text[TR_TICK_TEXT_BYTES], const char *more)
{
    size_t size = strlen(text);
    snprintf(text + size, TR_TICK_TEXT_BYTES - size, "%s", more);
}

static void write_fraction_of_pi(int numerator, int denominator, char text[TR_TICK_TEXT_BYTES])
{
    for (int factor = denominator; factor > 1; factor--)
        if (numerator % factor == 0 && denominator % factor == 0) {
            numerator /= factor;
            denominator /= factor;
        }
    /* With a precision of 0, a zero prints as nothing. */
    snprintf(text, TR_TICK_TEXT_BYTES, "%s%.0dπ%s%.0d", numerator < 0 ? "−" : "",
             abs(numerator) > 1 ? abs(numerator) : 0, denominator > 1 ? "/" : "", denominator > 1 ? denominator : 0);
}

void tr_tick_text(const tr_ticks *ticks, int index, char text[TR_TICK_TEXT_BYTES])
{
    double value = (tr_tick_value(ticks, index) - ticks->offset) / pow(10, ticks->exponent);
    if (fabs(value) * pow(10, ticks->decimals) < 0.5)
        snprintf(text, TR_TICK_TEXT_BYTES, "0");
    else if (ticks->pi_denominator)
        write_fraction_of_pi((int)(ticks->first + index) * ticks->pi_numerator, ticks->pi_denominator, text);
    else
        snprintf(text, TR_TICK_TEXT_BYTES, "%s%.*f", value < 0 ? "−" : "", ticks->decimals, fabs(value));
}

static void append_power_of_ten(char text[TR_TICK_TEXT_BYTES], int exponent)
{
    static const char *const superscripts[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    char digits[16];
    snprintf(digits, sizeof digits, "%d", exponent);
    append(text, "×10");
    for (const char *digit = digits; *digit; digit++)
        append(text, *digit == '-' ? "⁻" : superscripts[*digit - '0']);
}

void tr_ticks_note(const tr_ticks *ticks, char text[TR_TICK_TEXT_BYTES])
{
    text[0] = 0;
    if (ticks->exponent)
        append_power_of_ten(text, ticks->exponent);
    if (ticks->offset == 0)
        return;
    char number[32];
    snprintf(number, sizeof number, fabs(ticks->offset) < 1e9 ? "%.15g" : "%.14e", fabs(ticks->offset));
    char *exponent = strchr(number, 'e');
    if (exponent) {
        char *end = exponent++;
        while (end[-1] == '0')
            end--;
        end[end[-1] == '.' ? -1 : 0] = 0;
    }
    append(text, ticks->exponent ? " " : "");
    append(text, ticks->offset < 0 ? "−" : "+");
    append(text, number);
    if (exponent)
        append_power_of_ten(text, (int)strtol(exponent, NULL, 10));
}
