/* Commands that plot formulas. */
#include "script/plots/formula_plots.h"

static bool plot_function(tr_call *call)
{
    return tr_make_formula_plot(call, TR_FUNCTION_SOURCE);
}

static bool plot_curve(tr_call *call)
{
    return tr_make_formula_plot(call, TR_CURVE_SOURCE);
}

static bool plot_field(tr_call *call)
{
    return tr_make_formula_plot(call, TR_FIELD_SOURCE);
}

// clang-format off
const tr_command TR_FORMULA_PLOT_COMMANDS[] = {
    {"PlotFunction", plot_function, "axes:axes formula:text", TR_PROPERTIES,
     "The graph of an `expr` in `$x`, or on 3D axes a surface in `$x` and `$y`. It follows any top-level variables that "
     "it names, and has a gap where it fails, jumps or is not finite. `AnimateObject` morphs its `-formula`.",
     "set ::k 2; PlotFunction [CreateAxes -x {-3 3} -y {-1 1}] {sin($k * $x)}"},
    {"PlotCurve", plot_curve, "axes:axes formulas:text", TR_PROPERTIES,
     "A curve whose x, y and perhaps z are a list of formulas in `$t`, which runs over the range `-t`.",
     "PlotCurve [CreateAxes] {{2 * cos($t)} {sin(2 * $t)}} -t {0 6.2832}"},
    {"PlotField", plot_field, "axes:axes formulas:text", TR_PROPERTIES,
     "A grid of arrows, whose x, y and perhaps z are a list of formulas in `$x`, `$y` and `$z`.",
     "PlotField [CreateAxes -x {-3 3} -y {-3 3}] {{-$y} {$x}} -samples 12"},
    {0},
};
// clang-format on
