#include "script/plots/formula_source.h"

#include "script/binding/convert.h"

/* How many places there are along each side when -samples is 0. A surface's are even in number, to miss the origin,
 * where formulas such as sin(r)/r fail. */
enum { CURVE_SIDE = 257, SURFACE_SIDE = 64, FLAT_FIELD_SIDE = 16, SOLID_FIELD_SIDE = 6 };

/* Evaluations for looking between those places. */
enum { SPARE = 100000 };

static const char *own_variables(tr_source_kind kind, int dimensions)
{
    static const char *const letters[TR_SOURCE_KIND_COUNT][2] = {{"t", "t"}, {"x", "xy"}, {"xy", "xyz"}};
    return letters[kind][dimensions - 2];
}

static bool check_count(tr_source_kind kind, int dimensions, Tcl_Size count, tr_error *err)
{
    if (count >= 2 && count <= dimensions)
        return true;
    return tr_fail(err, TR_VALUE, "give a list of %s formulas, with braces round each that has spaces, as in %s%s",
                   dimensions == 2 ? "two" : "two or three",
                   kind == TR_CURVE_SOURCE ? "{{2 * cos($t)} {sin($t)}}" : "{{-$y} {$x - $y}}",
                   count == 3 ? "; a third needs axes with -z" : "");
}

static bool compile_each(tr_script *script, tr_formula_source *source, tr_list words, const tr_formula_source *earlier,
                         tr_error *err)
{
    const char *own = own_variables(source->kind, source->dimensions);
    for (int i = 0; i < words.count; i++) {
        const tr_plot_formula *like = earlier ? earlier->formulas[i < earlier->count ? i : 0] : NULL;
        source->formulas[i] = tr_plot_formula_compile(script, words.items[i], own, like, err);
        if (!source->formulas[i]) {
            if (words.count > 1)
                tr_error_prepend(err, "in the formula for %c: ", "xyz"[i]);
            return false;
        }
        source->count++;
    }
    return true;
}

tr_formula_source *tr_formula_source_compile(tr_script *script, tr_source_kind kind, int dimensions, const char *text,
                                             const tr_formula_source *earlier, tr_error *err)
{
    tr_formula_source *source = TR_NEW(tr_formula_source);
    *source = (tr_formula_source){kind, dimensions, tr_copy_text(text), .references = 1};
    Tcl_Obj *word = tr_keep(tr_new_string(script, text));
    tr_list words = kind == TR_FUNCTION_SOURCE ? (tr_list){&word, 1} : tr_list_of(word);
    bool ok = (kind == TR_FUNCTION_SOURCE || check_count(kind, dimensions, words.count, err)) &&
              compile_each(script, source, words, earlier, err);
    tr_drop(word);
    if (ok)
        return source;
    tr_formula_source_release(source);
    return NULL;
}

void tr_formula_source_release(tr_formula_source *source)
{
    if (!source || --source->references)
        return;
    for (int i = 0; i < source->count; i++)
        tr_plot_formula_free(source->formulas[i]);
    free(source->text);
    free(source);
}

bool tr_formula_source_check(const tr_formula_source *source, tr_error *err)
{
    for (int i = 0; i < source->count; i++)
        if (!tr_plot_formula_check(source->formulas[i], err)) {
            const char *missing = source->kind == TR_FUNCTION_SOURCE ? "$y is not set" : "$z is not set";
            if (source->dimensions == 2 && tr_starts_with(err->message, missing))
                tr_error_append(err, ", since the axes have no -z");
            return false;
        }
    return true;
}

/* ---- Mixes ---- */

void tr_source_mix_add(tr_source_mix *mix, tr_formula_source *source, double weight)
{
    if (weight == 0)
        return;
    if (mix->count == TR_MOST_MIXED_SOURCES) {
        int lightest = 0;
        for (int i = 1; i < mix->count; i++)
            lightest = fabs(mix->weights[i]) < fabs(mix->weights[lightest]) ? i : lightest;
        double rest = mix->weights[lightest];
        tr_formula_source_release(mix->sources[lightest]);
        for (int i = lightest; i + 1 < mix->count; i++) {
            mix->sources[i] = mix->sources[i + 1];
            mix->weights[i] = mix->weights[i + 1];
        }
        /* The one that came next is likely to be the most like it. */
        *(lightest < --mix->count ? &mix->weights[lightest] : &weight) += rest;
    }
    source->references++;
    mix->sources[mix->count] = source;
    mix->weights[mix->count++] = weight;
}

void tr_source_mix_clear(tr_source_mix *mix)
{
    while (mix->count)
        tr_formula_source_release(mix->sources[--mix->count]);
}

uint64_t tr_source_mix_read_variables(const tr_source_mix *mix)
{
    uint64_t digest = 0;
    for (int i = 0; i < mix->count; i++)
        for (int j = 0; j < mix->sources[i]->count; j++)
            digest = tr_hash_number(digest + 1) ^ tr_plot_formula_read_variables(mix->sources[i]->formulas[j]);
    return digest;
}

static tr_vec3 mix_at(const void *context, tr_vec3 argument)
{
    const tr_source_mix *mix = context;
    double sum[3] = {0};
    for (int i = 0; i < mix->count; i++)
        for (int j = 0; j < mix->sources[i]->count; j++)
            sum[j] += mix->weights[i] * tr_plot_formula_evaluate(mix->sources[i]->formulas[j], argument);
    if (mix->sources[0]->kind != TR_FUNCTION_SOURCE)
        return (tr_vec3){sum[0], sum[1], sum[2]};
    return mix->sources[0]->dimensions == 2 ? (tr_vec3){argument.x, sum[0]} : (tr_vec3){argument.x, argument.y, sum[0]};
}

static size_t length_of(const tr_source_mix *mix)
{
    size_t steps = 0;
    for (int i = 0; i < mix->count; i++)
        for (int j = 0; j < mix->sources[i]->count; j++)
            steps += tr_plot_formula_length(mix->sources[i]->formulas[j]);
    TR_REQUIRE(steps);
    return steps;
}

/* ---- Sampling ---- */

/* How many of the axes, from x, it is sampled over. */
static int axes_covered(const tr_formula_source *source)
{
    return source->kind == TR_CURVE_SOURCE   ? 0
           : source->kind == TR_FIELD_SOURCE ? source->count
                                             : source->dimensions - 1;
}

tr_plot_domain tr_plot_domain_of(const tr_formula_source *source, const tr_axes_settings *axes, const tr_axes_map *map,
                                 double side, const double parameter_range[2])
{
    int covered = axes_covered(source);
    tr_range range[3] = {{parameter_range[0], parameter_range[1]}};
    tr_plot_domain domain = {.side = side};
    for (int axis = 0; axis < 3; axis++) {
        bool is_auto = axes->ranges[axis].x == 0 && axes->ranges[axis].y == 0;
        domain.view[axis] =
            is_auto && axis >= covered ? TR_EMPTY_INTERVAL : (tr_interval){map->range[axis].from, map->range[axis].to};
        range[axis] = axis < covered ? map->range[axis] : range[axis];
    }
    domain.from = (tr_vec3){range[0].from, range[1].from, range[2].from};
    domain.to = (tr_vec3){range[0].to, range[1].to, range[2].to};
    return domain;
}

static bool choose_side(const tr_formula_source *source, double given, size_t *side, tr_error *err)
{
    int covered = axes_covered(source);
    if (source->kind == TR_FIELD_SOURCE) {
        *side = given > 0 ? (size_t)given : covered == 2 ? FLAT_FIELD_SIDE : SOLID_FIELD_SIDE;
        return pow((double)*side, covered) <= TR_MAX_FIELD_ARROWS ||
               tr_fail(err, TR_LIMIT, "a field has at most %d arrows, and -samples %zu along each axis gives more",
                       TR_MAX_FIELD_ARROWS, *side);
    }
    *side = given > 0 ? (size_t)tr_max(given, 2) : covered == 2 ? SURFACE_SIDE : CURVE_SIDE;
    return covered < 2 || *side <= TR_MAX_SURFACE_SIDE ||
           tr_fail(err, TR_LIMIT, "a surface has at most %d -samples along each axis, not %zu", TR_MAX_SURFACE_SIDE,
                   *side);
}

/* A visitor may have written the formula, and a variable may have it sampled again in every frame. A morph's start is
 * never the cause of an error: if interruptions have made it too long, the morph starts at its end. */
static bool limit_work(tr_vector_function *functions, int count, tr_plot_sampling *sampling, tr_error *err)
{
    const tr_source_mix *target = functions[1].context;
    size_t places = (size_t)pow((double)sampling->side, tr_max(axes_covered(target->sources[0]), 1));
    size_t length = length_of(target), affordable = TR_MAX_HOSTED_FORMULA_WORK / length;
    if (places > affordable)
        return tr_fail(err, TR_LIMIT,
                       "without --trust a hosted formula of %zu operators and operands can be worked out at no more "
                       "than %zu places, not %zu; shorten it, or lower -samples",
                       length, affordable, places);
    if (places > TR_MAX_HOSTED_FORMULA_WORK / length_of(functions[0].context))
        functions[0] = functions[1];
    affordable = TR_MAX_HOSTED_FORMULA_WORK / (length + (count == 2 ? length_of(functions[0].context) : 0));
    if (affordable < sampling->spare)
        sampling->spare = affordable;
    return true;
}

bool tr_sample_sources(const tr_script *script, const tr_plot_domain *domain, const tr_source_mix *mixes, int count,
                       tr_samples **results, tr_error *err)
{
    const tr_formula_source *source = mixes[count - 1].sources[0];
    int covered = axes_covered(source);
    bool is_solid = source->dimensions == 3;
    tr_plot_sampling sampling = {domain->from,
                                 domain->to,
                                 {domain->view[0], domain->view[1], domain->view[2]},
                                 .is_adaptive = domain->side == 0,
                                 .columns = is_solid ? TR_COLUMNS_XYZ : TR_COLUMNS_XY};
    if (!choose_side(source, domain->side, &sampling.side, err))
        return false;
    sampling.spare = SPARE + 2 * sampling.side;
    tr_vector_function functions[] = {{mix_at, &mixes[0]}, {mix_at, &mixes[count - 1]}};
    if (tr_allows_only_arithmetic(script) && !limit_work(functions, count, &sampling, err))
        return false;
    if (source->kind == TR_FIELD_SOURCE)
        sampling.columns |= is_solid ? TR_COLUMNS_DXYZ : TR_COLUMNS_DXY;
    if (covered < 2)
        tr_sample_curves(&sampling, functions, count, results);
    for (int i = 0; i < count; i++) {
        if (covered >= 2)
            results[i] = source->kind == TR_FIELD_SOURCE ? tr_sample_field(&sampling, functions[i], covered)
                                                         : tr_sample_surface(&sampling, functions[i]);
        for (int axis = 0; axis < covered; axis++)
            results[i]->extent[axis] = TR_EMPTY_INTERVAL;
    }
    return true;
}
