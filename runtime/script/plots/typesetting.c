/* Makes formulas, and gives them and axes their outlines as their properties are set. */
#include "script/plots/typesetting.h"

#include "scene/plots/formula.h"
#include "script/assets.h"
#include "script/binding/timed.h"

#include <string.h>

/* The last one given, or NULL. */
static const tr_text *text_given(const tr_setting *settings, size_t count, tr_property_id id)
{
    while (count--)
        if (tr_property_id_of(settings[count].property) == id)
            return &settings[count].value.text;
    return NULL;
}

static size_t count_formulas(const tr_world *world, const tr_nodes *nodes)
{
    size_t count = 0;
    TR_EACH (node, *nodes)
        count += tr_node_kind(world, *node) == TR_FORMULA;
    return count;
}

bool tr_are_formulas(const tr_world *world, const tr_nodes *nodes)
{
    return count_formulas(world, nodes) == nodes->count;
}

/* A reference, or NULL on failure. */
static tr_outline *typeset(tr_call *call, tr_text tex)
{
    if (strlen(tex.bytes) != tex.size) {
        tr_error_set(&call->err, TR_VALUE, "a formula cannot hold a NUL character");
        return NULL;
    }
    return tex.size ? tr_outline_retain(tr_script_load_formula(call->script, tex.bytes, &call->err))
                    : tr_outline_create();
}

/* A title with more dollar signs within, such as "$x$ or $y$", is words with mathematics among them. */
static bool typeset_titles(tr_call *call, tr_text titles, tr_outline_set *outlines)
{
    for (int axis = 0; axis < TR_OUTLINE_SLOTS; axis++) {
        tr_text title = tr_tex_title(titles, axis);
        if (!title.size)
            continue;
        char *tex = memchr(title.bytes + 1, '$', title.size - 2)
                        ? tr_format("\\text{%.*s}", (int)title.size, title.bytes)
                        : tr_format("%.*s", (int)title.size - 2, title.bytes + 1);
        outlines->slots[axis] = typeset(call, (tr_text){tex, strlen(tex)});
        free(tex);
        if (!outlines->slots[axis])
            return false;
    }
    return true;
}

static void show(tr_call *call, tr_node formula, tr_outline *outline)
{
    tr_motion tween = {TR_TWEEN, .tween.property = tr_property_by_id(TR_PROP_BLEND)};
    tr_movers_make_way(&call->stage->movers, formula, &tween);
    tr_formula_show(call->world, formula, outline);
}

bool tr_configure_and_typeset(tr_call *call, const tr_nodes *nodes, const tr_setting *settings, size_t count)
{
    const tr_text *tex = text_given(settings, count, TR_PROP_TEXT);
    const tr_text *titles = text_given(settings, count, TR_PROP_TITLES);
    if (!titles && !(tex && count_formulas(call->world, nodes)))
        return tr_nodes_configure(call->world, nodes, settings, count, &call->err);
    if (!tr_nodes_check(call->world, nodes, settings, count, &call->err))
        return false;
    tr_outline_set outlines = {0};
    if (!titles)
        outlines.slots[0] = typeset(call, *tex);
    bool ok = (titles ? typeset_titles(call, *titles, &outlines) : outlines.slots[0] != NULL) &&
              tr_nodes_configure(call->world, nodes, settings, count, &call->err);
    for (size_t i = 0; ok && i < nodes->count; i++)
        if (titles)
            tr_node_set_outlines(call->world, nodes->items[i], outlines);
        else if (tr_node_formula(call->world, nodes->items[i]))
            show(call, nodes->items[i], outlines.slots[0]);
    for (int i = 0; i < TR_OUTLINE_SLOTS; i++)
        tr_outline_release(outlines.slots[i]);
    return ok;
}

bool tr_morph_formulas(tr_call *call, const tr_nodes *nodes, const tr_setting *settings, size_t count)
{
    const tr_text *tex = text_given(settings, count, TR_PROP_TEXT);
    tr_outline *outline = tex ? typeset(call, *tex) : NULL;
    if (!outline)
        return !tex;
    TR_EACH (node, *nodes) {
        tr_motion tween = {TR_TWEEN, .tween = {tr_property_by_id(TR_PROP_BLEND), {.number = 1}}};
        tr_formula_begin_morph(call->world, *node, outline);
        tr_node_set(call->world, *node, TR_PROP_TEXT, (tr_value){.text = *tex}, &call->err);
        tr_perform(call, *node, &tween);
    }
    tr_outline_release(outline);
    return true;
}

bool tr_typeset_keyframes(tr_call *call, const tr_nodes *nodes)
{
    const tr_text *titles = text_given(call->settings.items, call->settings.count, TR_PROP_TITLES);
    for (int axis = 0; titles && axis < TR_OUTLINE_SLOTS; axis++)
        if (tr_tex_title(*titles, axis).size)
            return tr_fail(&call->err, TR_VALUE, "-titles with a formula cannot have keyframes; set them in a cue");
    const tr_text *tex = text_given(call->settings.items, call->settings.count, TR_PROP_TEXT);
    if (!tex || !count_formulas(call->world, nodes))
        return true;
    tr_outline *outline = typeset(call, *tex);
    if (!outline)
        return false;
    TR_EACH (node, *nodes)
        if (tr_node_formula(call->world, *node))
            tr_formula_add_keyframe(call->world, *node, *tex, outline);
    tr_outline_release(outline);
    return true;
}

static bool create_formula(tr_call *call)
{
    /* First, so that a -text among the options wins. */
    tr_setting text = {tr_property_by_id(TR_PROP_TEXT), call->arg[0].value};
    TR_PUSH(call->settings, text);
    memmove(call->settings.items + 1, call->settings.items, (call->settings.count - 1) * sizeof text);
    call->settings.items[0] = text;
    return tr_finish_making(call, tr_node_create(call->world, TR_FORMULA, NULL, &call->err));
}

// clang-format off
const tr_command TR_FORMULA_COMMANDS[] = {
    {"CreateFormula", create_formula, "tex:text", TR_PROPERTIES,
     "Mathematics or chemistry written in TeX, which is placed, sized and coloured as a text is. Write it in braces. "
     "`AnimateObject` morphs its `-text`: the symbols that stay travel to their new places.",
     "CreateFormula {e^{i\\pi} + 1 = 0} -name euler -anchor top"},
    {0},
};
// clang-format on
