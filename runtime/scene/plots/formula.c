/* The components of formulas, and of axes whose titles are formulas. */
#include "scene/plots/formula.h"

#include "scene/component.h"
#include "scene/components/sign.h"
#include "scene/outdoors/outdoors.h"
#include "scene/plots/axes.h"
#include "scene/world.h"

#include <string.h>

static tr_formula *row_of(const tr_world *world, tr_node node)
{
    return tr_component_row(world, node, TR_FORMULA_COMPONENT);
}

/* A clone is in no score. */
static void copy_formula(tr_world *world, tr_node node, void *row)
{
    tr_formula *formula = row;
    *formula = (tr_formula){.blend = formula->blend,
                            .morph = tr_formula_morph_between(formula->morph.start, formula->morph.end),
                            .start_text = tr_text_copy(formula->start_text)};
}

static void formula_changed(tr_world *world, tr_node node, void *row)
{
    tr_derived_queue(world, tr_node_slot(node));
}

static void release_formula(tr_world *world, tr_node node, void *row)
{
    tr_formula *formula = row;
    tr_formula_morph_free(&formula->morph);
    tr_text_free(formula->start_text);
    TR_EACH (keyframe, formula->keyframes) {
        tr_text_free(keyframe->text);
        tr_outline_release(keyframe->outline);
    }
    free(formula->keyframes.items);
}

const tr_component TR_FORMULA_DESCRIPTOR = {sizeof(tr_formula), .copy = copy_formula, .changed = formula_changed,
                                            .release = release_formula};

const tr_formula *tr_node_formula(const tr_world *world, tr_node node)
{
    return tr_component_find(world, node, TR_FORMULA_COMPONENT);
}

typedef struct {
    tr_formula_morph axes[TR_OUTLINE_SLOTS];
} title_formulas;

static void copy_titles(tr_world *world, tr_node node, void *row)
{
    title_formulas *titles = row;
    for (int axis = 0; axis < TR_OUTLINE_SLOTS; axis++)
        titles->axes[axis] = tr_formula_morph_between(NULL, titles->axes[axis].end);
}

static void release_titles(tr_world *world, tr_node node, void *row)
{
    title_formulas *titles = row;
    for (int axis = 0; axis < TR_OUTLINE_SLOTS; axis++)
        tr_formula_morph_free(&titles->axes[axis]);
}

const tr_component TR_TEX_TITLES_DESCRIPTOR = {sizeof(title_formulas), .copy = copy_titles, .release = release_titles};

tr_outline_set tr_node_outlines(const tr_world *world, tr_node node)
{
    const tr_formula *formula = tr_node_formula(world, node);
    if (formula)
        return (tr_outline_set){{formula->morph.end, formula->morph.start}};
    const title_formulas *titles = tr_component_read(world, node, TR_TEX_TITLES_COMPONENT);
    return (tr_outline_set){{titles->axes[0].end, titles->axes[1].end, titles->axes[2].end}};
}

void tr_node_set_outlines(tr_world *world, tr_node node, tr_outline_set outlines)
{
    TR_REQUIRE(tr_node_kind(world, node) & (TR_FORMULA | TR_AXES));
    tr_outline_set held = tr_node_outlines(world, node);
    if (held.slots[0] == outlines.slots[0] && held.slots[1] == outlines.slots[1] && held.slots[2] == outlines.slots[2])
        return;
    /* The old ones go last, since they may hold the only references to the new. */
    title_formulas old = {0};
    if (tr_node_kind(world, node) == TR_FORMULA) {
        tr_formula *formula = row_of(world, node);
        old.axes[0] = formula->morph;
        formula->morph = tr_formula_morph_between(outlines.slots[1], outlines.slots[0]);
        tr_component_changed(world, node, TR_FORMULA_COMPONENT);
    } else {
        title_formulas *titles = tr_component_edit(world, node, TR_TEX_TITLES_COMPONENT);
        old = *titles;
        for (int axis = 0; axis < TR_OUTLINE_SLOTS; axis++)
            titles->axes[axis] = tr_formula_morph_between(NULL, outlines.slots[axis]);
    }
    release_titles(world, node, &old);
    tr_journal_note(world, node, TR_CHANGED(TR_OUTLINES_BIT));
}

static void set_blend(tr_world *world, tr_node node, double blend)
{
    if (row_of(world, node)->blend != blend)
        tr_node_set(world, node, TR_PROP_BLEND, (tr_value){.number = blend}, &(tr_error){0});
}

void tr_formula_show(tr_world *world, tr_node node, tr_outline *outline)
{
    tr_node_set_outlines(world, node, (tr_outline_set){{outline}});
    set_blend(world, node, 1);
}

void tr_formula_begin_morph(tr_world *world, tr_node node, tr_outline *outline)
{
    tr_formula *formula = row_of(world, node);
    tr_text start_text = tr_text_copy(tr_formula_shown_text(world, node));
    tr_text_free(formula->start_text);
    formula->start_text = start_text;
    tr_outline *shown = tr_formula_morph_freeze(&formula->morph, formula->blend);
    tr_node_set_outlines(world, node, (tr_outline_set){{outline, shown}});
    tr_outline_release(shown);
    set_blend(world, node, 0);
}

static tr_outline *keyframe_outline(const tr_formula *formula, tr_text text)
{
    TR_EACH (keyframe, formula->keyframes)
        if (keyframe->text.size == text.size && memcmp(keyframe->text.bytes, text.bytes, text.size) == 0)
            return keyframe->outline;
    return NULL;
}

void tr_formula_add_keyframe(tr_world *world, tr_node node, tr_text text, tr_outline *outline)
{
    tr_formula *formula = row_of(world, node);
    if (!keyframe_outline(formula, text))
        TR_PUSH(formula->keyframes, (tr_typeset_text){tr_text_copy(text), tr_outline_retain(outline)});
}

tr_text tr_formula_shown_text(const tr_world *world, tr_node node)
{
    const tr_formula *formula = tr_node_formula(world, node);
    bool is_near_start = formula->morph.start && formula->start_text.bytes && formula->blend < 0.5;
    return is_near_start ? formula->start_text : tr_node_sign(world, node)->text;
}

static double luma(tr_color color)
{
    return 0.2126 * color.r + 0.7152 * color.g + 0.0722 * color.b;
}

bool tr_formula_is_on_light(const tr_world *world, tr_node node)
{
    /* Scenery hides the background, and may be of any colour. */
    double behind = tr_world_scenery(world)->count ? 0 : luma(tr_world_get_settings(world)->background);
    tr_color backdrop = tr_node_sign(world, node)->backdrop;
    return behind + (luma(backdrop) - behind) * backdrop.a > 0.5;
}

tr_extent tr_formula_extent(const tr_formula *formula)
{
    return tr_formula_morph_extent(&formula->morph, formula->blend);
}

void tr_formula_set_text(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    const tr_formula *formula = tr_node_formula(world, node);
    tr_outline *outline = formula ? keyframe_outline(formula, value->text) : NULL;
    tr_component_set_field(world, node, property, value);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_TEXT));
    if (outline && (outline != formula->morph.end || formula->blend == 1))
        tr_node_set_outlines(world, node, (tr_outline_set){{outline}});
}

tr_text tr_tex_title(tr_text titles, int axis)
{
    size_t start = 0;
    for (; axis > 0 && start < titles.size; axis--)
        start += strcspn(titles.bytes + start, "\n") + 1;
    if (start >= titles.size)
        return TR_NO_TEXT;
    tr_text title = {titles.bytes + start, strcspn(titles.bytes + start, "\n")};
    bool is_tex = title.size > 2 && title.bytes[0] == '$' && title.bytes[title.size - 1] == '$';
    return is_tex && strspn(title.bytes, "$") < title.size ? title : TR_NO_TEXT;
}

const tr_formula_morph *tr_axes_title_formula(const tr_world *world, tr_node axes, int axis)
{
    const title_formulas *titles = tr_component_read(world, axes, TR_TEX_TITLES_COMPONENT);
    /* A score may have given it a plain title since. */
    bool is_tex = titles->axes[axis].end && tr_tex_title(tr_node_axes(world, axes)->titles, axis).size;
    return is_tex ? &titles->axes[axis] : NULL;
}
