/* Each frame, a digest of all that a plot's samples depend on is compared with the last. That costs a look-up for each
 * variable, and unlike a trace it misses neither `upvar` nor a variable that is unset and set again. */
#include "script/plots/formula_plots.h"

#include "scene/components/body.h"
#include "scene/plots/plot.h"
#include "script/binding/timed.h"
#include "script/fault.h"
#include "script/supervision.h"
#include "script/watchdog.h"

/* What a plot's samples are made from. */
typedef struct {
    tr_source_mix start;  /* of its morph; or empty */
    tr_source_mix target; /* one source */
    uint64_t digest;
} recipe;

typedef struct {
    tr_link link;
    tr_node node;
    recipe recipe;
    uint64_t morph;   /* the ticket of the motion of its -blend; or 0 */
    char *refused;    /* a -formula from a score that would not compile; or NULL */
    bool has_failed;  /* and that has been reported */
    bool has_overrun; /* the watchdog ended it, so it follows nothing until it is changed */
} follower;

typedef struct tr_formula_plots {
    TR_ARRAY(follower *) all; /* those of deleted plots stay until the end of the frame */
    tr_table by_node;
    bool is_sampling; /* a formula that Tcl evaluates can give any command */
} formula_plots;

/* A change that has been worked out, but not yet made. */
typedef struct {
    recipe recipe;
    tr_samples *samples[2]; /* the start's, or NULL, and the target's */
} change;

static formula_plots *plots_of(tr_script *script)
{
    if (!script->formula_plots)
        script->formula_plots = TR_NEW(formula_plots);
    return script->formula_plots;
}

static follower *follower_of(tr_script *script, tr_node node)
{
    return tr_table_find(&plots_of(script)->by_node, tr_hash_number(node));
}

static follower *add_follower(tr_script *script, tr_node node)
{
    follower *added = TR_NEW(follower);
    added->node = node;
    tr_table_add(&plots_of(script)->by_node, &added->link, tr_hash_number(node));
    TR_PUSH(plots_of(script)->all, added);
    return added;
}

static tr_formula_source *source_of(const recipe *r)
{
    return r->target.sources[0];
}

static void add_all(tr_source_mix *mix, const tr_source_mix *more, double weight)
{
    for (int i = 0; i < more->count; i++)
        tr_source_mix_add(mix, more->sources[i], more->weights[i] * weight);
}

static recipe copy_of(const recipe *r)
{
    recipe copy = {.digest = r->digest};
    add_all(&copy.start, &r->start, 1);
    add_all(&copy.target, &r->target, 1);
    return copy;
}

static void free_recipe(recipe *r)
{
    tr_source_mix_clear(&r->start);
    tr_source_mix_clear(&r->target);
}

static void free_change(change *c)
{
    free_recipe(&c->recipe);
    tr_samples_release(c->samples[0]);
    tr_samples_release(c->samples[1]);
}

static void free_follower(follower *f)
{
    free_recipe(&f->recipe);
    free(f->refused);
    free(f);
}

static const char *formula_of(const tr_world *world, tr_node node)
{
    const char *text = tr_node_plot(world, node)->formula.bytes;
    return text ? text : "";
}

/* TR_WORLD if the plot has been deleted, or taken out of its axes. */
static tr_node axes_of(const tr_world *world, tr_node node)
{
    tr_node parent = tr_node_exists(world, node) ? tr_node_parent(world, node) : TR_WORLD;
    return parent && tr_node_axes(world, parent) ? parent : TR_WORLD;
}

/* ---- Working out a change ---- */

static bool compile_target(tr_script *script, recipe *r, tr_source_kind kind, int dimensions, const char *text,
                           const tr_formula_source *earlier, tr_error *err)
{
    tr_formula_source *source = tr_formula_source_compile(script, kind, dimensions, text, earlier, err);
    if (!source)
        return false;
    tr_source_mix_clear(&r->target);
    tr_source_mix_add(&r->target, source, 1);
    tr_formula_source_release(source);
    return true;
}

static uint64_t read_digest(tr_script *script, const recipe *r, const tr_plot_domain *domain)
{
    plots_of(script)->is_sampling = true;
    uint64_t start = tr_source_mix_read_variables(&r->start), target = tr_source_mix_read_variables(&r->target);
    plots_of(script)->is_sampling = false;
    return tr_hash_more(tr_hash_number(start) ^ target, domain, sizeof *domain);
}

/* After the variables have been read. */
static bool sample(tr_script *script, change *c, const tr_plot_domain *domain, tr_error *err)
{
    const tr_source_mix ends[] = {c->recipe.start, c->recipe.target};
    int first = !c->recipe.start.count;
    plots_of(script)->is_sampling = true;
    bool ok = tr_sample_sources(script, domain, ends + first, 2 - first, c->samples + first, err);
    plots_of(script)->is_sampling = false;
    return ok;
}

static void apply(tr_world *world, follower *f, const change *c)
{
    recipe copy = copy_of(&c->recipe);
    free_recipe(&f->recipe);
    f->recipe = copy;
    if (!tr_node_exists(world, f->node))
        return;
    const tr_plot *plot = tr_node_plot(world, f->node);
    const tr_samples *old = plot->samples, *new = c->samples[1];
    if (plot->start || c->samples[0] || !old || old->digest != new->digest ||
        memcmp(old->extent, new->extent, sizeof old->extent) != 0) // NOLINT(bugprone-suspicious-memory-comparison)
        tr_plot_set_samples(world, f->node, c->samples[0], c->samples[1]);
}

/* ---- Commands ---- */

/* The last that the call gives for that property, or NULL. */
static const tr_value *setting_of(const tr_call *call, tr_property_id id)
{
    for (size_t i = call->settings.count; i-- > 0;)
        if (tr_property_id_of(call->settings.items[i].property) == id)
            return &call->settings.items[i].value;
    return NULL;
}

bool tr_call_changes_samples(const tr_call *call)
{
    return setting_of(call, TR_PROP_FORMULA) || setting_of(call, TR_PROP_SAMPLES) || setting_of(call, TR_PROP_T);
}

static bool check_not_sampling(tr_call *call)
{
    return !plots_of(call->script)->is_sampling ||
           tr_fail(&call->err, TR_USAGE, "a plot's formula cannot itself make or change a plot of a formula");
}

/* Works out the plot's samples as they will be once the call's settings are made. `text` is its new formula, or NULL.
 */
static bool plan(tr_call *call, tr_node node, tr_source_kind kind, const char *text, change *c)
{
    tr_node axes = axes_of(call->world, node);
    if (!axes)
        return tr_fail(&call->err, TR_OBJECT, "the plot is not a part of any axes");
    tr_axes_map map = tr_axes_map_of(call->world, axes);
    tr_axes_settings ranges = *tr_node_axes(call->world, axes);
    tr_plot plot = *tr_node_plot(call->world, node);
    const tr_formula_source *old = c->recipe.target.count ? source_of(&c->recipe) : NULL;
    TR_REQUIRE(text || old);
    if (old && old->dimensions != map.dimensions)
        tr_source_mix_clear(&c->recipe.start);
    if ((text || old->dimensions != map.dimensions) &&
        !compile_target(call->script, &c->recipe, kind, map.dimensions, text ? text : old->text, text ? NULL : old,
                        &call->err))
        return false;
    const tr_value *side = setting_of(call, TR_PROP_SAMPLES), *range = setting_of(call, TR_PROP_T);
    bool is_later = tr_call_takes_time(call);
    tr_plot_domain domain = tr_plot_domain_of(source_of(&c->recipe), &ranges, &map, side ? side->number : plot.sampling,
                                              range && !is_later ? range->pair : plot.parameter_range);
    c->recipe.digest = read_digest(call->script, &c->recipe, &domain);
    if (!sample(call->script, c, &domain, &call->err))
        return false;
    if (call->script->watchdog.overdue)
        return tr_fail(&call->err, TR_LIMIT, "the formula took too long to work out");
    if (!tr_node_exists(call->world, node))
        return tr_fail(&call->err, TR_OBJECT, "the formula deleted its own plot");
    return !text || tr_formula_source_check(source_of(&c->recipe), &call->err);
}

static void commit(tr_call *call, tr_node node, const change *c)
{
    follower *f = follower_of(call->script, node);
    f = f ? f : add_follower(call->script, node);
    f->has_failed = f->has_overrun = false;
    apply(call->world, f, c);
    const char *text = source_of(&c->recipe)->text;
    if (tr_node_exists(call->world, node) && strcmp(formula_of(call->world, node), text) != 0)
        tr_node_set(call->world, node, TR_PROP_FORMULA, (tr_value){.text = {text, strlen(text)}}, &call->err);
}

/* For a plot that has just been given the call's properties. It is deleted on failure. */
static bool finish_plot(tr_call *call, tr_node node, tr_source_kind kind, const char *text, change *c)
{
    bool ok = plan(call, node, kind, text, c);
    if (ok)
        commit(call, node, c);
    else if (tr_node_exists(call->world, node))
        tr_node_delete(call->world, node);
    free_change(c);
    return ok && tr_return(call, tr_new_node(node));
}

bool tr_make_formula_plot(tr_call *call, tr_source_kind kind)
{
    if (!check_not_sampling(call))
        return false;
    const tr_value *formula = setting_of(call, TR_PROP_FORMULA);
    tr_node node = tr_plot_create(call->world, call->arg[0].value.node, &call->err);
    return tr_finish_making(call, node) &&
           finish_plot(call, node, kind, (formula ? formula : &call->arg[1].value)->text.bytes, &(change){0});
}

static bool check_has_formula(tr_call *call, tr_node node)
{
    const tr_value *formula = setting_of(call, TR_PROP_FORMULA);
    return follower_of(call->script, node) || !formula || !formula->text.size ||
           tr_fail(&call->err, TR_OBJECT, "a plot of points has no -formula; PlotFunction makes one that has");
}

bool tr_finish_cloning(tr_call *call, tr_node original, tr_node clone)
{
    tr_script *script = call->script;
    if (!clone || !script->formula_plots)
        return tr_finish_making(call, clone);
    tr_node copy = clone;
    TR_EACH_IN_TREE (part, call->world, original) {
        if (tr_node_is_render_only(call->world, part))
            continue;
        const follower *f = follower_of(script, part);
        if (f)
            add_follower(script, copy)->recipe = copy_of(&f->recipe);
        copy = tr_node_next_in_tree(call->world, clone, copy);
    }
    const follower *f = follower_of(script, clone);
    if (!tr_finish_making(call, clone))
        return false;
    if (!tr_call_changes_samples(call))
        return true;
    if (!check_not_sampling(call) || !check_has_formula(call, clone)) {
        tr_node_delete(call->world, clone);
        return false;
    }
    if (!f)
        return true;
    const tr_value *formula = setting_of(call, TR_PROP_FORMULA);
    change c = {copy_of(&f->recipe)};
    if (formula)
        tr_source_mix_clear(&c.recipe.start);
    return finish_plot(call, clone, source_of(&f->recipe)->kind, formula ? formula->text.bytes : NULL, &c);
}

/* A morph starts from what the plot shows, which may be part of the way through another. */
static bool plan_setting(tr_call *call, tr_node node, change *c)
{
    const follower *f = follower_of(call->script, node);
    if (!f || !tr_node_exists(call->world, node))
        return check_has_formula(call, node);
    const tr_value *formula = setting_of(call, TR_PROP_FORMULA);
    c->recipe = copy_of(&f->recipe);
    if (formula)
        tr_source_mix_clear(&c->recipe.start);
    if (formula && tr_call_takes_time(call)) {
        double blend = f->recipe.start.count ? tr_node_plot(call->world, node)->blend : 1;
        add_all(&c->recipe.start, &f->recipe.start, 1 - blend);
        add_all(&c->recipe.start, &f->recipe.target, blend);
    }
    return plan(call, node, source_of(&f->recipe)->kind, formula ? formula->text.bytes : NULL, c);
}

static bool check_all_exist(tr_call *call, const tr_nodes *nodes)
{
    TR_EACH (node, *nodes)
        if (!tr_node_exists(call->world, *node))
            return tr_fail(&call->err, TR_OBJECT, "a formula deleted one of the plots");
    return true;
}

/* All but -formula, which a morph sets at once. */
static bool perform_other_settings(tr_call *call, const tr_nodes *nodes)
{
    TR_ARRAY(tr_setting) others = {0};
    TR_EACH (setting, call->settings)
        if (tr_property_id_of(setting->property) != TR_PROP_FORMULA)
            TR_PUSH(others, *setting);
    bool ok = tr_perform_settings(call, nodes, others.items, others.count);
    free(others.items);
    return ok;
}

/* With no -over, this ends any morph in progress. */
static bool run_blend(tr_call *call, const tr_nodes *nodes)
{
    tr_setting blend = {tr_property_by_id(TR_PROP_BLEND), {.number = 1}};
    tr_motion tween = {TR_TWEEN, .tween = {blend.property, blend.value}};
    const tr_value *given = setting_of(call, TR_PROP_BLEND);
    blend.value = given ? *given : blend.value;
    TR_EACH (node, *nodes) {
        tr_movers_make_way(&call->stage->movers, *node, &tween);
        follower *f = follower_of(call->script, *node);
        if (f)
            f->morph = tr_call_takes_time(call) ? call->timed.ticket.number : 0;
        if (tr_call_takes_time(call))
            tr_node_set(call->world, *node, TR_PROP_BLEND, (tr_value){.number = 0}, &call->err);
    }
    return tr_perform_settings(call, nodes, &blend, 1);
}

bool tr_set_plot_properties(tr_call *call)
{
    const tr_nodes *nodes = &call->arg[0].nodes;
    if (!check_not_sampling(call) ||
        !tr_nodes_check(call->world, nodes, call->settings.items, call->settings.count, &call->err))
        return false;
    change *changes = tr_alloc(nodes->count, sizeof *changes);
    bool ok = true;
    for (size_t i = 0; i < nodes->count && ok; i++)
        ok = plan_setting(call, nodes->items[i], &changes[i]);
    ok = ok && check_all_exist(call, nodes) && perform_other_settings(call, nodes);
    for (size_t i = 0; i < nodes->count; i++) {
        if (ok && changes[i].samples[1])
            commit(call, nodes->items[i], &changes[i]);
        free_change(&changes[i]);
    }
    free(changes);
    return ok && (!setting_of(call, TR_PROP_FORMULA) || run_blend(call, nodes));
}

bool tr_check_formula_setting(tr_call *call, const tr_nodes *plots)
{
    const tr_value *formula = setting_of(call, TR_PROP_FORMULA);
    for (size_t i = 0; formula && i < plots->count; i++) {
        if (!check_has_formula(call, plots->items[i]))
            return false;
        const follower *f = follower_of(call->script, plots->items[i]);
        if (!f)
            continue;
        const tr_formula_source *old = source_of(&f->recipe);
        tr_formula_source *source =
            tr_formula_source_compile(call->script, old->kind, old->dimensions, formula->text.bytes, old, &call->err);
        if (!source)
            return false;
        tr_formula_source_release(source);
    }
    return true;
}

/* ---- Each frame ---- */

static bool is_morphing(const tr_script *script, const follower *f)
{
    return f->morph && tr_movers_has(&script->stage->movers, (tr_motion_filter){f->node, .ticket = f->morph});
}

void tr_formula_plots_end_morphs(tr_script *script)
{
    tr_world *world = script->stage->world;
    if (!script->formula_plots)
        return;
    TR_EACH (each, script->formula_plots->all) {
        follower *f = *each;
        if (!f->morph || !tr_node_exists(world, f->node) || is_morphing(script, f))
            continue;
        f->morph = 0;
        const tr_plot *plot = tr_node_plot(world, f->node);
        if (plot->blend != 0 || f->recipe.start.count != 1 || !plot->start)
            continue;
        tr_error unreachable;
        tr_source_mix_clear(&f->recipe.target);
        add_all(&f->recipe.target, &f->recipe.start, 1);
        tr_source_mix_clear(&f->recipe.start);
        tr_plot_set_samples(world, f->node, NULL, plot->start);
        const char *text = source_of(&f->recipe)->text;
        tr_node_set(world, f->node, TR_PROP_FORMULA, (tr_value){.text = {text, strlen(text)}}, &unreachable);
    }
}

static tr_origin origin_of(const follower *f)
{
    Tcl_Obj *command = tr_plot_formula_declaration(source_of(&f->recipe)->formulas[0]);
    return (tr_origin){command, command};
}

/* A variable may hold what a visitor typed, so this is no fault: the plot has a gap, and the movie goes on. */
static void report(tr_script *script, follower *f, tr_error *err)
{
    tr_error_prepend(err, "a plot cannot show its formula: ");
    if (!f->has_failed)
        tr_report_at(script, origin_of(f).body, err->message);
    f->has_failed = true;
}

/* For a -formula that a score has set, or axes that have gained or lost their z. False if it does not compile. */
static bool recompile(tr_script *script, follower *f, int dimensions)
{
    const char *text = formula_of(script->stage->world, f->node);
    const tr_formula_source *old = source_of(&f->recipe);
    if (old->dimensions == dimensions && strcmp(text, old->text) == 0) {
        tr_replace_text(&f->refused, NULL);
        return true;
    }
    char *attempt = tr_format("%d %s", dimensions, text);
    bool is_new = !f->refused || strcmp(f->refused, attempt) != 0;
    tr_error err;
    bool ok = is_new && compile_target(script, &f->recipe, old->kind, dimensions, text, old, &err);
    if (is_new) {
        tr_replace_text(&f->refused, ok ? NULL : attempt);
        tr_source_mix_clear(&f->recipe.start);
        f->recipe.digest = 0;
        f->has_failed = f->has_overrun = false;
    }
    if (is_new && !ok) {
        report(script, f, &err);
        tr_plot_set_samples(script->stage->world, f->node, NULL, NULL);
    }
    free(attempt);
    return ok;
}

static void resample(tr_script *script, follower *f, const tr_plot_domain *domain)
{
    tr_world *world = script->stage->world;
    if (read_digest(script, &f->recipe, domain) == f->recipe.digest || !tr_node_exists(world, f->node))
        return;
    if (tr_node_plot(world, f->node)->blend == 1 && !is_morphing(script, f))
        tr_source_mix_clear(&f->recipe.start);
    f->recipe.digest = read_digest(script, &f->recipe, domain);
    change c = {copy_of(&f->recipe)};
    tr_error err;
    bool ok = sample(script, &c, domain, &err);
    if (ok && !script->watchdog.overdue)
        apply(world, f, &c);
    if (!script->watchdog.overdue && !(ok && tr_formula_source_check(source_of(&f->recipe), &err)))
        report(script, f, &err);
    free_change(&c);
}

static void follow(tr_script *script, follower *f, tr_node axes, const tr_axes_map *map)
{
    tr_world *world = script->stage->world;
    if (!recompile(script, f, map->dimensions) || f->has_overrun || tr_is_disabled(script, origin_of(f)))
        return;
    const tr_plot *plot = tr_node_plot(world, f->node);
    tr_plot_domain domain =
        tr_plot_domain_of(source_of(&f->recipe), tr_node_axes(world, axes), map, plot->sampling, plot->parameter_range);
    tr_time_slice slice;
    tr_time_slice_begin(script, &slice, origin_of(f));
    resample(script, f, &domain);
    f->has_overrun = tr_time_slice_end(script, &slice, origin_of(f), TCL_ERROR);
}

static void forget_deleted(tr_script *script)
{
    formula_plots *plots = script->formula_plots;
    size_t kept = 0;
    TR_EACH (f, plots->all) {
        if (tr_node_exists(script->stage->world, (*f)->node)) {
            plots->all.items[kept++] = *f;
        } else {
            tr_table_remove(&plots->by_node, &(*f)->link);
            free_follower(*f);
        }
    }
    plots->all.count = kept;
}

void tr_formula_plots_follow(tr_script *script)
{
    formula_plots *plots = script->formula_plots;
    if (!plots || plots->is_sampling)
        return;
    size_t scratch_count = script->scratch.count;
    forget_deleted(script);
    for (tr_source_kind kind = 0; kind < TR_SOURCE_KIND_COUNT; kind++) {
        /* Plots of one kind change no range that others of that kind cover, so they can share a map. */
        tr_node mapped = TR_WORLD;
        tr_axes_map map;
        for (size_t i = 0, count = plots->all.count; i < count && !script->stage->halted; i++) {
            follower *f = plots->all.items[i];
            tr_node axes = source_of(&f->recipe)->kind == kind ? axes_of(script->stage->world, f->node) : TR_WORLD;
            if (!axes)
                continue;
            if (axes != mapped)
                map = tr_axes_map_of(script->stage->world, axes);
            mapped = axes;
            follow(script, f, axes, &map);
        }
    }
    tr_scratch_release(script, scratch_count);
}

void tr_formula_plots_free(tr_script *script)
{
    formula_plots *plots = script->formula_plots;
    if (!plots)
        return;
    TR_EACH (f, plots->all)
        free_follower(*f);
    free(plots->all.items);
    tr_table_free(&plots->by_node);
    free(plots);
    script->formula_plots = NULL;
}
