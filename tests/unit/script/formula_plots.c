/* PlotFunction, PlotCurve and PlotField: the samples that they make, and when they make them again. */
#include "../script_fixture.h"

#include "scene/plots/axes.h"
#include "scene/plots/marks.h"
#include "script/binding/convert.h"

static play p;

static const double HALF_PI = 1.5707963267948966;

static int set_up(void **state)
{
    p = (play){0};
    start(&p, "CreateAxes -name flat; CreateAxes -name solid -z auto");
    return 0;
}

static int tear_down(void **state)
{
    finish(&p);
    return 0;
}

/* The script's result, or its error. */
static __attribute__((format(printf, 1, 2))) const char *tcl(const char *format, ...)
{
    char text[1000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    Tcl_EvalEx(p.script->interp, text, -1, TCL_EVAL_GLOBAL);
    return Tcl_GetStringResult(p.script->interp);
}

#define expect_within(text, part)                         \
    do {                                                  \
        const char *whole = (text);                       \
        if (!strstr(whole, part))                         \
            fail_msg("\"%s\" lacks \"%s\"", whole, part); \
    } while (0)

#define expect_near(value, expected, margin)                           \
    do {                                                               \
        double found = (value), wanted = (expected);                   \
        if (!(fabs(found - wanted) <= (margin)))                       \
            fail_msg("%s is %.12g, not %.12g", #value, found, wanted); \
    } while (0)

static tr_node named(const char *name)
{
    Tcl_Obj *word = tr_keep(Tcl_NewStringObj(name, -1));
    tr_node node = tr_node_of(p.script, word, NULL);
    tr_drop(word);
    if (!node)
        fail_msg("there is no %s: %s", name, Tcl_GetStringResult(p.script->interp));
    return node;
}

static tr_samples *shown(const char *name)
{
    return tr_plot_shown(p.stage->world, named(name));
}

static const tr_samples *graph(const char *axes, const char *formula, const char *options)
{
    tcl("catch {DeleteObject it}; PlotFunction %s {%s} -name it %s", axes, formula, options);
    return shown("it");
}

static tr_range range_of(const char *axes, int axis)
{
    return tr_axes_map_of(p.stage->world, named(axes)).range[axis];
}

/* Of the stroke over that x; NaN if there is none. */
static double height_at(const tr_samples *curve, double x)
{
    for (size_t i = 0; i + 1 < curve->count; i++) {
        tr_vec3 a = tr_sample_place(curve, i), b = tr_sample_place(curve, i + 1);
        if (tr_finite(a) && tr_finite(b) && a.x <= x && x <= b.x)
            return a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
    }
    return NAN;
}

static int count_strokes(const tr_samples *curve)
{
    int count = 0;
    for (size_t i = 0; i + 1 < curve->count; i++)
        count += tr_finite(tr_sample_place(curve, i)) && tr_finite(tr_sample_place(curve, i + 1)) &&
                 (!i || !tr_finite(tr_sample_place(curve, i - 1)));
    return count;
}

/* ---- Values ---- */

static void write_expression(tr_buffer *text, uint64_t *seed, int depth) // NOLINT(misc-no-recursion)
{
    static const char *const leaves[] = {"$t", "$t", "$n", "$r",  "$c(1)", "0",   "1",
                                         "2",  "7",  "-3", "0.5", "1e-2",  "0x10"};
    static const char *const infixes[] = {"+", "-", "*", "/", "/", "%", "<", ">=", "==", "!=", "&&", "||", "&", ">>"};
    static const char *const unary[] = {"-",     "!",    "sin",  "tan", "acos", "tanh",  "log",    "sqrt",
                                        "floor", "ceil", "bool", "abs", "int",  "round", "double", "isqrt"};
    static const char *const binary[] = {"atan2", "hypot", "fmod", "min", "max"};
    size_t form = depth ? random_below(seed, 8) : 0;
    if (!form) {
        tr_buffer_print(text, "%s", leaves[random_below(seed, TR_COUNT(leaves))]);
        return;
    }
    tr_buffer_print(text, "%s(",
                    form < 3    ? unary[random_below(seed, TR_COUNT(unary))]
                    : form == 3 ? binary[random_below(seed, TR_COUNT(binary))]
                                : "");
    write_expression(text, seed, depth - 1);
    if (form == 4) {
        tr_buffer_print(text, "**%s", random_below(seed, 2) ? "2" : random_below(seed, 2) ? "-1" : "0.5");
    } else if (form >= 3) {
        tr_buffer_print(text, " %s ",
                        form == 3   ? ","
                        : form == 5 ? "? $t :"
                                    : infixes[random_below(seed, TR_COUNT(infixes))]);
        write_expression(text, seed, depth - 1);
    }
    tr_buffer_print(text, ")");
}

static void a_formula_gives_what_expr_gives(void **state)
{
    tcl("set n -7; set r 2.5; set c(1) 3");
    uint64_t seed = 1;
    int compared = 0;
    for (int i = 0; i < 3000; i++) {
        tr_buffer text = {0};
        write_expression(&text, &seed, 3);
        double x = i % 4 ? random_between(&seed, -4, 4) : i % 3 - 1, expected = NAN;
        tcl("set t [expr {double(%.17g)}]; expr {%s}", x, text.items);
        if (Tcl_GetDoubleFromObj(NULL, Tcl_GetObjResult(p.script->interp), &expected) != TCL_OK)
            expected = NAN;
        bool is_made =
            '0' ==
            *tcl("catch {DeleteObject it}; catch {PlotCurve flat {0 {%s}} -t {%.17g %.17g} -samples 2 -name it} why",
                 text.items, x, x);
        double value = is_made ? tr_sample_place(shown("it"), 0).y : NAN;
        /* A real operand of % or the like is refused at once, though expr might never reach it. So is 1/2. */
        bool is_compared = is_made || !(strpbrk(text.items, "%&>") || strstr(tcl("set why"), "; write "));
        if (is_compared && (isfinite(expected) ? value != expected : isfinite(value)))
            fail_msg("%s at %.17g is %.17g, not %.17g", text.items, x, value, expected);
        compared += is_compared && isfinite(expected);
        free(text.items);
    }
    assert_true(compared > 2000);
}

static void a_formula_may_call_the_scripts_own_commands(void **state)
{
    tcl("proc tcl::mathfunc::twice {v} { expr {2 * $v} }; proc half {v} { if {$v < 0} { error no }; expr {$v / 2} }");
    tcl("set k 1");
    expect_near(height_at(graph("flat", "twice($x) + [half $x] + $k", ""), 2), 6, 1e-9);
    assert_true(isnan(height_at(shown("it"), -2)));
    tcl("set k 2");
    step(&p, 1);
    expect_near(height_at(shown("it"), 2), 7, 1e-9);
    expect_within(tcl("PlotFunction flat {[nosuch]}"), "invalid command name \"nosuch\"");
    expect_within(tcl("PlotFunction flat {[PlotFunction flat 1]}"), "cannot itself make");
    expect_within(tcl("PlotFunction flat {[catch {DeleteObject flat}]}"), "deleted its own plot");
    step(&p, 1);
}

static void a_mistake_names_its_cause_and_changes_nothing(void **state)
{
    static const char *const cases[][2] = {
        {"x**2", "write $x"},
        {"$x^2", "with **"},
        {"exp(-$x**2)", "write -($x**2), or (-$x)**2 if"},
        {"-($x - 1) ** 2 + 4", "write -(($x - 1) ** 2), or (-($x - 1)) ** 2 if"},
        {"2 * ( -$x**2 )", "write -($x**2), or (-$x)**2 if"},
        {"-2**$x", "write -(2**$x)"},
        {"$x**(1/3)", "write 1/3.0"},
        {"-1 / 2 * $x", "write -1/2.0"},
        {"2$x", "missing operator before \"$x\"; write * between"},
        {"2x", "write * between"},
        {"$x($x + 1)", "write * between"},
        {"$x +", "missing operand at the end"},
        {"sin $x", "write sin(...)"},
        {"ln($x)", "did you mean log?"},
        {"pow($x)", "pow takes two numbers"},
        {"y = $x", "only the right side"},
        {"|$x|", "abs(...)"},
        {"pi * $x", "acos(-1)"},
        {"$x % 2", "fmod"},
        {"$nosuch * $x", "$nosuch is not set"},
        {"$x * $y", "the axes have no -z"},
        {"$word * $x", "$word is not a number"},
        {"", "empty expression"},
    };
    tcl("set word abc");
    const tr_samples *before = graph("flat", "$x", "");
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        expect_within(tcl("PlotFunction flat {%s}", cases[i][0]), cases[i][1]);
        expect_within(tcl("SetObject it -opacity 0.5 -formula {%s}", cases[i][0]), cases[i][1]);
    }
    expect_within(tcl("SetObject [PlotPoints solid {} -name data] -formula 1"), "a plot of points has no -formula");
    assert_string_equal(tcl("SetObject data -formula [GetObject data -formula]"), "");
    expect_within(tcl("PlotCurve flat {2 * cos($t) sin($t)}"), "braces round each");
    expect_within(tcl("PlotField flat {$x $y 1}"), "a third needs axes with -z");
    expect_within(tcl("PlotCurve flat {$t t}"), "in the formula for y: write $t");
    expect_within(tcl("CreateScore s; AddKeyframe s 1 it -formula {$x^2}"), "with **");
    expect_within(tcl("CloneObject it -formula {$x^2}"), "with **");
    assert_string_equal(tcl("list [llength [GetObjectParts flat]] [GetObject it -formula] [GetObject it -opacity]"),
                        "1 {$x} 1.0");
    assert_ptr_equal(shown("it"), before);
}

static void minus_and_division_are_taken_where_expr_and_mathematics_agree(void **state)
{
    static const char *const minus_eight[] = {"-$x**3",      "-($x**2) * 2", "-2 * (-$x)**2", "( -$x ) ** 2 - 12",
                                              "-4 -$x**2",   "-8/2 * $x",    "-$x * 8/2",     "-16 * $x**-1",
                                              "1/2.0 * -16", "(0 - $x)**3"};
    for (size_t i = 0; i < TR_COUNT(minus_eight); i++)
        expect_near(height_at(graph("flat", minus_eight[i], "-samples 11"), 2), -8, 1e-9);
}

static void a_formula_past_a_limit_is_refused(void **state)
{
    expect_near(height_at(graph("flat", "1", "-formula [string repeat 1+ 9999]10 -samples 2"), 0), 10009, 0);
    expect_within(tcl("PlotFunction flat [string repeat 1+ 10000]1"), "at most 20000 characters");
    expect_within(tcl("PlotFunction flat [string repeat \\[ 501]"), "at most 500 commands");
    expect_within(tcl("PlotFunction flat [string repeat {$a(} 501]"), "at most 500 commands");
    expect_within(tcl("PlotFunction flat 1 -samples 100001"), "-samples must be");
    expect_within(tcl("PlotFunction solid 1 -samples 501"), "at most 500 -samples");
    expect_within(tcl("PlotField flat {1 1} -samples 101"), "at most 10000 arrows");
}

static void a_hosted_formula_can_neither_run_commands_nor_stall(void **state)
{
    finish(&p);
    p = (play){0};
    open_on(&p, tr_stage_create(""),
            "CreateAxes -name flat; CreateAxes -name solid -z auto; set ran 0; set a(1) 1; set v 1\n"
            "proc run {} { incr ::ran }; proc tcl::mathfunc::own {x} { run }",
            (tr_script_options){.is_hosted = true, .is_restricted = true});
    begin(&p);
    static const char *const refused[] = {"[run]",   "0 && [run]", "$a([run])",   "\"[run]\"",
                                          "own($x)", "srand(1)",   "$v eq [run]", "$a($a([run]))"};
    graph("flat", "$v * $x + $a($v)", "");
    for (size_t i = 0; i < TR_COUNT(refused); i++) {
        expect_within(tcl("PlotFunction flat {%s}", refused[i]), "only arithmetic and variables");
        expect_within(tcl("SetObject it -formula {%s}", refused[i]), "only arithmetic and variables");
        expect_within(tcl("PlotField flat {1 {%s}}", refused[i]), "only arithmetic and variables");
    }
    tcl("set v {[run]}");
    step(&p, 1);
    assert_int_equal(count_strokes(shown("it")), 0);
    tcl("set v 1");
    step(&p, 1);
    expect_near(height_at(shown("it"), 2), 3, 1e-9);
    assert_string_equal(tcl("set ran"), "0");

    /* Tcl would take hours over these whole numbers. */
    assert_int_equal(count_strokes(graph("flat", "9**9**9 + (1 << 2000000000)", "")), 0);
    expect_within(tcl("PlotFunction solid [string repeat {$x+} 244]1"), "no more than 4089 places, not 4096");
}

/* ---- Curves ---- */

static double reciprocal(double x)
{
    return 1 / x;
}

static double inverse_square(double x)
{
    return 1 / ((x - 0.3) * (x - 0.3));
}

static double sign(double x)
{
    return (x > 0) - (x < 0);
}

static double log_distance(double x)
{
    return log(fabs(x - 1.1));
}

static double narrow_peak(double x)
{
    return exp(-1000 * (x - 0.1) * (x - 0.1));
}

static double fast_wave(double x)
{
    return sin(60 * x);
}

/* The strokes lie on the function, to a five-hundredth of the axis, and cover it wherever it is in view. */
static void expect_true_to(const tr_samples *curve, double (*function)(double), const char *formula)
{
    tr_range y = range_of("flat", 1);
    for (size_t i = 0; i + 1 < curve->count; i++) {
        tr_vec3 a = tr_sample_place(curve, i), b = tr_sample_place(curve, i + 1), middle = tr_mix(a, b, 0.5);
        double drawn = tr_clamp(middle.y, y.from, y.to), wanted = tr_clamp(function(middle.x), y.from, y.to);
        double sideways = fabs(b.y - a.y) * tr_min(0.005 / (b.x - a.x), 0.3);
        if (tr_finite(middle) && !(fabs(drawn - wanted) < (y.to - y.from) / 500 + sideways))
            fail_msg("%s has a false stroke from %g %g to %g %g", formula, a.x, a.y, b.x, b.y);
    }
    for (int i = 0; i < 500; i++) {
        double x = -4.9937 + i * 0.02;
        if (function(x) >= y.from && function(x) <= y.to && isnan(height_at(curve, x)))
            fail_msg("%s has a false gap at %g", formula, x);
    }
}

static void a_curve_breaks_at_poles_and_jumps_and_nowhere_else(void **state)
{
    static const struct {
        const char *formula;
        double (*function)(double);
        int strokes;
        double least_top, most_top, least_bottom;
    } cases[] = {
        {"tan($x)", tan, 5, 4, 20, -20},
        {"1/$x", reciprocal, 2, 2, 10, -10},
        {"sqrt($x)", sqrt, 1, 2.2, 3, 0},
        {"log($x)", log, 1, 1.6, 2, -6},
        {"floor($x)", floor, 10, 4, 5, -5},
        {"1/($x - 0.3)**2", inverse_square, 2, 2, 20, 0},
        {"($x > 0) - ($x < 0)", sign, 2, 1, 1, -1},
        {"log(abs($x - 1.1))", log_distance, 2, 1.8, 2, -6},
        {"exp($x)", exp, 1, 148, 200, 0},
        {"exp(-1000 * ($x - 0.1)**2)", narrow_peak, 1, 1, 1, 0},
        {"sin(60 * $x)", fast_wave, 1, 1, 1, -1},
        {"abs($x)", fabs, 1, 5, 5, 0},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        tcl("SetObject flat -y auto");
        const tr_samples *curve = graph("flat", cases[i].formula, "");
        tr_range y = range_of("flat", 1);
        if (count_strokes(curve) != cases[i].strokes || y.to < cases[i].least_top || y.to > cases[i].most_top ||
            y.from < cases[i].least_bottom || curve->count > 10000)
            fail_msg("%s has %d strokes and %zu samples, from %g to %g", cases[i].formula, count_strokes(curve),
                     curve->count, y.from, y.to);
        expect_true_to(curve, cases[i].function, cases[i].formula);
        tcl("SetObject flat -y {-5 5}");
        step(&p, 1);
        assert_int_equal(count_strokes(shown("it")), cases[i].strokes);
        expect_true_to(shown("it"), cases[i].function, cases[i].formula);
    }
}

static void a_pole_is_found_wherever_it_lies(void **state)
{
    static const char *const formulas[] = {"1/($x - $a)", "1/($x - $a)**2", "log(abs($x - $a))", "$x + ($x > $a)"};
    uint64_t seed = 2;
    for (int i = 0; i < 200; i++) {
        double place = random_between(&seed, -4.9, 4.9);
        tcl("set a %.17g", place);
        const tr_samples *curve = graph("flat", formulas[i % 4], "");
        tr_range y = range_of("flat", 1);
        if (count_strokes(curve) != 2 || !isnan(height_at(curve, place)) || y.to - y.from > 30)
            fail_msg("%s with a pole at %g: %d strokes, from %g to %g", formulas[i % 4], place, count_strokes(curve),
                     y.from, y.to);
    }
}

static void samples_gives_the_count_but_poles_still_break(void **state)
{
    const tr_samples *curve = graph("flat", "$x**2", "-samples 5");
    assert_int_equal(curve->count, 5);
    assert_true(tr_same(tr_sample_place(curve, 1), (tr_vec3){-2.5, 6.25}));
    tcl("SetObject it -samples 40 -formula {tan($x)}");
    assert_int_equal(shown("it")->count, 44);
    assert_true(isnan(height_at(shown("it"), HALF_PI)));
}

static void constants_and_extreme_ranges_give_one_stroke(void **state)
{
    assert_int_equal(count_strokes(graph("flat", "3", "")), 1);
    assert_int_equal(graph("flat", "sin($x)**2 + cos($x)**2", "")->count, 257);
    tcl("SetObject flat -x {0 1e-9}");
    expect_near(height_at(graph("flat", "1e-9 * sin(1e9 * $x)", ""), 5e-10), 1e-9 * sin(0.5), 1e-12);
    tcl("SetObject flat -x {0 1e12}");
    assert_int_equal(count_strokes(graph("flat", "$x**2", "")), 1);
    tcl("SetObject flat -x {-5 5}");
    assert_true(graph("flat", "sin(1e9 * $x)", "")->count < 60000);
}

static void a_parametric_curve_runs_over_its_range_and_sets_auto_ranges(void **state)
{
    tcl("PlotCurve flat {{8 * cos($t)} {sin($t)}} -t {0 3.141592653589793} -name arc; PlotFunction flat {$x} -name it");
    expect_near(tr_sample_place(shown("arc"), shown("arc")->count - 1).x, -8, 1e-9);
    expect_near(height_at(shown("it"), 7.5), 7.5, 1e-9);
    tcl("AnimateObject arc -t {0 0} -over 1 -ease linear -wait 0");
    step(&p, 30);
    expect_near(tr_sample_place(shown("arc"), shown("arc")->count - 1).y, 1, 1e-9);
    expect_near(tr_sample_place(shown("it"), 0).x, range_of("flat", 0).from, 0);
    tcl("PlotCurve solid {cos($t) sin($t) 2*$t} -t {3 1} -name helix");
    expect_near(tr_sample_place(shown("helix"), 0).z, 6, 0);
}

/* ---- Surfaces and fields ---- */

static size_t count_gaps(const tr_samples *samples)
{
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++)
        count += !tr_finite(tr_sample_place(samples, i));
    return count;
}

static void a_surface_covers_its_axes_and_has_no_wall_at_a_pole(void **state)
{
    tcl("SetObject solid -x {0 2} -y {1 3}");
    const tr_samples *surface = graph("solid", "$x + 10 * $y", "-samples 3");
    assert_true(surface->across == 3 && surface->count == 9);
    assert_true(tr_same(tr_sample_place(surface, 5), (tr_vec3){2, 2, 22}));
    tcl("SetObject solid -x {-5 5} -y {-5 5}");
    assert_int_equal(count_gaps(graph("solid", "sin(hypot($x, $y)) / hypot($x, $y)", "")), 0);
    assert_int_equal(count_gaps(graph("solid", "sin(17 * $x) * cos(23 * $y)", "")), 0);
    assert_int_equal(count_gaps(graph("solid", "tan($x)", "")), 4 * 64);
    assert_true(range_of("solid", 2).to <= 20);
    assert_int_equal(count_gaps(graph("solid", "1 / ($y - 1)", "")), 64);
    graph("solid", "1 / ($x**2 + $y**2)", "");
    assert_true(range_of("solid", 2).to <= 2);
    graph("solid", "exp(-4 * ($x**2 + $y**2))", "");
    expect_near(range_of("solid", 2).to, 1, 0);
}

static void a_surface_has_no_wall_at_a_jump(void **state)
{
    static const char *const terraces[] = {"floor($x / 2)", "hypot($x, $y) < 3", "$x + $y > 0.5"};
    tcl("SetObject solid -x {-5 5} -y {-5 5}");
    for (size_t i = 0; i < TR_COUNT(terraces); i++) {
        graph("solid", terraces[i], "");
        tr_plot_view view;
        assert_true(tr_plot_view_of(p.stage->world, named("it"), &view));
        tr_geometry *mesh = tr_surface_geometry(&view);
        double area = 0;
        for (size_t first = 0; first < mesh->indices.count; first += 3) {
            tr_vec3 at[3];
            for (size_t corner = 0; corner < 3; corner++)
                at[corner] = tr_from_floats(mesh->vertices.items[mesh->indices.items[first + corner]].position);
            assert_true(at[0].z == at[1].z && at[0].z == at[2].z);
            area += tr_length(tr_cross(tr_sub(at[1], at[0]), tr_sub(at[2], at[0]))) / 2;
        }
        expect_near(area, 1, 0.03);
        tr_geometry_release(mesh);
    }
    /* Steep, level but for rounding, and with steps too narrow to draw. */
    static const char *const whole[] = {"tanh(200 * $x)", "sin($x)**2 + cos($x)**2", "floor(3 * $x)"};
    for (size_t i = 0; i < TR_COUNT(whole); i++)
        assert_int_equal(count_gaps(graph("solid", whole[i], "")), 0);
}

static void a_surface_reaches_the_edge_of_its_domain(void **state)
{
    const tr_samples *dome = graph("solid", "sqrt(16 - $x**2 - $y**2)", "");
    int on_rim = 0;
    for (size_t i = 0; i < dome->count; i++) {
        tr_vec3 place = tr_sample_place(dome, i);
        if (tr_finite(place))
            expect_near(tr_length(place), 4, 1e-9);
        on_rim += place.z < 0.02;
    }
    assert_in_range(on_rim, 130, 160);
    assert_int_equal(count_gaps(graph("solid", "log($x)", "")), 32 * 64);
}

static void a_field_has_an_arrow_in_the_middle_of_each_cell(void **state)
{
    tcl("SetObject flat -x {0 4} -y {0 2}; PlotField flat {{-$y} {sqrt($x - 2)}} -samples 2 -name it");
    assert_int_equal(count_gaps(shown("it")), 2);
    assert_true(tr_same(tr_sample_place(shown("it"), 3), (tr_vec3){3, 1.5}));
    assert_true(tr_same(tr_sample_vector(shown("it"), TR_COLUMN_DX, 3), (tr_vec3){-1.5, 1}));
    tcl("PlotField solid {0 0 $z} -samples 2 -name up");
    assert_int_equal(shown("up")->count, 8);
    assert_true(tr_same(tr_sample_vector(shown("up"), TR_COLUMN_DX, 7), (tr_vec3){0, 0, 2.5}));
}

/* ---- Following ---- */

static void a_plot_follows_what_it_depends_on_and_nothing_else(void **state)
{
    tcl("set a 1; set c(k) 0; set shape line; set x 99; set other 0; Watch other { set a [expr {$other + 1}] }");
    tr_samples *first = tr_samples_retain((tr_samples *)graph("flat", "$shape eq \"line\" ? $a * $x + $c(k) : 0", ""));
    tcl("set x 5; set a 2; set a 1; SetObject it -color red; SetObject flat -at {1 0 0}");
    step(&p, 2);
    assert_ptr_equal(shown("it"), first);
    tr_samples_release(first);
    static const struct {
        const char *change;
        double height;
    } changes[] = {{"set a 2", 2},
                   {"apply {{} { upvar #0 c(k) cell; incr cell }}", 3},
                   {"set other 4", 6},
                   {"unset a; set a 7", 8},
                   {"CreateSlider a 0 10 -name slider; SetObject slider -value 3", 4},
                   {"set shape none", 0}};
    for (size_t i = 0; i < TR_COUNT(changes); i++) {
        tcl("%s", changes[i].change);
        step(&p, 1);
        expect_near(height_at(shown("it"), 1), changes[i].height, 1e-9);
    }
    tcl("SetObject flat -x {-5 5}; AnimateObject flat -x {-5 15} -over 1 -ease linear -wait 0");
    step(&p, 30);
    expect_near(tr_sample_place(shown("it"), shown("it")->count - 1).x, 10, 1e-9);
    tcl("SetObject flat -z {0 1}");
    step(&p, 1);
    assert_int_equal(shown("it")->form, TR_SURFACE_SAMPLES);
}

static void a_plot_keeps_its_loop_variables_and_a_clone_follows_too(void **state)
{
    finish(&p);
    p = (play){0};
    start(&p,
          "CreateAxes -name flat; set a 1\n"
          "foreach k {1 2} { PlotFunction flat {$a * $k} -name line$k }\n"
          "proc level {h} { PlotFunction flat {$h + $a} -name level }; level 10\n"
          "CloneObject flat -name copy; CloneObject flat/line1 -name other -formula {-$a}; DeleteObject flat/line2\n"
          "set a 3");
    expect_near(height_at(shown("flat/line1"), 0), 3, 0);
    expect_near(height_at(shown("copy/line2"), 0), 6, 0);
    expect_near(height_at(shown("copy/level"), 0), 13, 0);
    expect_near(height_at(shown("other"), 0), -3, 0);
}

/* ---- Morphs ---- */

static void a_morph_is_two_ends_and_a_blend(void **state)
{
    tcl("set a 0");
    graph("flat", "$a", "");
    tcl("AnimateObject it -formula {tan($x)} -over 1 -ease linear -wait 0");
    const tr_plot *plot = tr_node_plot(p.stage->world, named("it"));
    tr_samples *end = tr_samples_retain(plot->samples);
    assert_true(tr_samples_match(plot->start, end));
    assert_int_equal(count_strokes(shown("it")), 1);
    step(&p, 30);
    assert_ptr_equal(plot->samples, end);
    tr_samples_release(end);
    expect_near(height_at(shown("it"), 1), tan(1) / 2, 0.01);
    assert_int_equal(count_strokes(shown("it")), 5);
    tcl("set a 4");
    step(&p, 15);
    expect_near(height_at(shown("it"), 1), 1 + tan(1) * 0.75, 0.01);
    step(&p, 15);
    expect_true_to(shown("it"), tan, "tan");
}

static void an_interrupted_morph_goes_on_from_where_it_was(void **state)
{
    graph("solid", "0", "-samples 2");
    double height = 0;
    for (int i = 1; i <= 3; i++) {
        tcl("AnimateObject it -formula %d -over 1 -ease linear -wait 0", 8 * i);
        expect_near(tr_sample_place(shown("it"), 0).z, height, 1e-9);
        step(&p, 30);
        height = (height + 8 * i) / 2;
        expect_near(tr_sample_place(shown("it"), 0).z, height, 1e-9);
    }
    /* Past eight formulas, the lightest are merged into their neighbours. */
    for (int i = 0; i < 20; i++) {
        tcl("AnimateObject it -formula %d -over 1 -ease linear -wait 0", 30 + i);
        expect_near(tr_sample_place(shown("it"), 0).z, height, 1);
        step(&p, 2);
        height = tr_sample_place(shown("it"), 0).z;
    }
    tcl("SetObject it -formula -1");
    assert_string_equal(tcl("GetObject it -blend"), "1.0");
    step(&p, 5);
    expect_near(tr_sample_place(shown("it"), 0).z, -1, 0);
}

static void morphs_wait_run_together_and_come_back(void **state)
{
    tcl("PlotFunction flat 0 -name it; PlotField flat {0 0} -name wind\n"
        "Spawn {\n"
        "    DoTogether { AnimateObject it -formula 4 -over 1 } { AnimateObject wind -formula {2 0} -over 2 }\n"
        "    AnimateObject it -formula 9 -over 0.5 -pingpong 1\n"
        "    Tell all [GetObject it -formula]\n"
        "}");
    step(&p, 60);
    expect_near(height_at(shown("it"), 0), 4, 0);
    expect_near(tr_sample_value(shown("wind"), TR_COLUMN_DX, 0), 1, 1e-9);
    step(&p, 90);
    expect_near(height_at(shown("it"), 0), 9, 1e-9);
    step(&p, 31);
    expect_log(&p, "4|");
    expect_near(height_at(shown("it"), 0), 4, 0);
}

static void a_score_switches_formulas(void **state)
{
    graph("flat", "0", "");
    tcl("CreateScore s; AddKeyframe s 0 it -formula 1; AddKeyframe s 1 it -formula {$x}; SeekScore s 1");
    step(&p, 1);
    expect_near(height_at(shown("it"), 3), 3, 1e-9);
    tcl("SeekScore s 0.5");
    step(&p, 1);
    expect_near(height_at(shown("it"), 3), 1, 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_formula_gives_what_expr_gives),
        TEST(a_formula_may_call_the_scripts_own_commands),
        TEST(a_mistake_names_its_cause_and_changes_nothing),
        TEST(minus_and_division_are_taken_where_expr_and_mathematics_agree),
        TEST(a_formula_past_a_limit_is_refused),
        TEST(a_hosted_formula_can_neither_run_commands_nor_stall),
        TEST(a_curve_breaks_at_poles_and_jumps_and_nowhere_else),
        TEST(a_pole_is_found_wherever_it_lies),
        TEST(samples_gives_the_count_but_poles_still_break),
        TEST(constants_and_extreme_ranges_give_one_stroke),
        TEST(a_parametric_curve_runs_over_its_range_and_sets_auto_ranges),
        TEST(a_surface_covers_its_axes_and_has_no_wall_at_a_pole),
        TEST(a_surface_has_no_wall_at_a_jump),
        TEST(a_surface_reaches_the_edge_of_its_domain),
        TEST(a_field_has_an_arrow_in_the_middle_of_each_cell),
        TEST(a_plot_follows_what_it_depends_on_and_nothing_else),
        TEST(a_plot_keeps_its_loop_variables_and_a_clone_follows_too),
        TEST(a_morph_is_two_ends_and_a_blend),
        TEST(an_interrupted_morph_goes_on_from_where_it_was),
        TEST(morphs_wait_run_together_and_come_back),
        TEST(a_score_switches_formulas),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tr_script_shut_down();
    return failures;
}
