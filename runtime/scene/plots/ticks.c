/* Round ranges and ticks, after Heckbert's "nice numbers". */
#include "scene/plots/ticks.h"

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
