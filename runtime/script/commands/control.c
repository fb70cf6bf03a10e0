/* Commands that make controls and panels, and the one with which a bot works them. */
#include "script/commands/control.h"

#include "net/visitor/control_changes.h"
#include "scene/components/control.h"
#include "script/variables/ties.h"

/* The command's arguments go ahead of its options, so that all are checked together. */
static tr_node make(tr_call *call, tr_kind kind, const tr_setting *arguments, size_t count)
{
    TR_ARRAY(tr_setting) settings = {0};
    for (size_t i = 0; i < count + call->settings.count; i++)
        TR_PUSH(settings, i < count ? arguments[i] : call->settings.items[i - count]);
    tr_ties_prepare(call->script);
    tr_node node = tr_node_create(call->world, kind, NULL, &call->err);
    bool ok = node &&
              tr_nodes_configure(call->world, &(tr_nodes){&node, 1, 0}, settings.items, settings.count, &call->err) &&
              tr_ties_update(call->script, &call->err);
    free(settings.items);
    if (!ok && tr_node_exists(call->world, node))
        tr_node_delete(call->world, node);
    return ok ? node : TR_WORLD;
}

static tr_setting from_argument(const tr_call *call, tr_property_id id, int index)
{
    return (tr_setting){tr_property_by_id(id), call->arg[index].value};
}

/* `own` are the properties that the arguments after the variable give, and end with 0. */
static bool make_tied(tr_call *call, tr_kind kind, const tr_property_id *own)
{
    tr_setting settings[TR_MAX_PARAMETERS + 1] = {from_argument(call, TR_PROP_VARIABLE, 0),
                                                  from_argument(call, TR_PROP_LABEL, 0)};
    size_t count = 2;
    for (int i = 0; own[i]; i++)
        if (call->arg[i + 1].word)
            settings[count++] = from_argument(call, own[i], i + 1);
    tr_node node = make(call, kind, settings, count);
    return node && tr_return(call, tr_new_node(node));
}

static bool create_slider(tr_call *call)
{
    if (call->arg[3].word && call->arg[3].value.number <= 0)
        return tr_fail(&call->err, TR_VALUE, "-step must be above 0; leave it out to allow any number");
    return make_tied(call, TR_SLIDER_CONTROL,
                     (const tr_property_id[]){TR_PROP_MIN, TR_PROP_MAX, TR_PROP_STEP, TR_PROP_UNIT, 0});
}

static bool create_toggle(tr_call *call)
{
    return make_tied(call, TR_TOGGLE_CONTROL, (const tr_property_id[]){0});
}

static bool create_choice(tr_call *call)
{
    return make_tied(call, TR_CHOICE_CONTROL, (const tr_property_id[]){TR_PROP_CHOICES, 0});
}

static bool create_field(tr_call *call)
{
    return make_tied(call, TR_FIELD_CONTROL, (const tr_property_id[]){0});
}

static bool create_button(tr_call *call)
{
    tr_setting label = from_argument(call, TR_PROP_LABEL, 0);
    tr_node node = make(call, TR_BUTTON_CONTROL, &label, 1);
    if (node)
        tr_tie_button(call->script, node, call->arg[1].word);
    return node && tr_return(call, tr_new_node(node));
}

static bool create_panel(tr_call *call)
{
    return tr_finish_making(call, tr_node_create(call->world, TR_PANEL, NULL, &call->err));
}

/* Whether the bot may work it is for the host to say. */
bool tr_set_control(tr_call *call)
{
    tr_node control = call->arg[0].value.node;
    tr_kind kind = tr_node_kind(call->world, control);
    if (!(kind & TR_ANY_CONTROL))
        return tr_fail(&call->err, TR_OBJECT, "\"%.200s\" is a %s, not a control",
                       tr_text_of(call->script, call->arg[0].word).bytes, tr_kind_noun(kind));
    if (!call->arg[1].word && kind != TR_BUTTON_CONTROL)
        return tr_fail(&call->err, TR_USAGE, "too few arguments: value is missing");
    const char *value = call->arg[1].word ? call->arg[1].value.text.bytes : "";
    /* A hidden control's range and choices are withheld. */
    if (tr_node_control(call->world, control)->variable.size) {
        char *accepted = tr_control_accept(call->world, control, value, &call->err);
        if (!accepted)
            return false;
        free(accepted);
    }
    tr_visitor_set_control(call->script->bot, control, value);
    return true;
}

// clang-format off
const tr_command TR_CONTROL_COMMANDS[] = {
    {"CreateSlider", create_slider, "variable:text min:-min max:-max -step:-step -unit:text", TR_PROPERTIES,
     "A slider that shows its value. Like each control, it is on the screen, and is tied both ways to a top-level "
     "variable or array element. An unset one gets the first legal value, here `min`.",
     "CreateSlider length 0.5 3 -step 0.1 -unit m"},
    {"CreateToggle", create_toggle, "variable:text", TR_PROPERTIES,
     "A switch, for 1 or 0. A control's caption is its `-label`, which starts as its variable's name.",
     "CreateToggle running -label Swinging"},
    {"CreateChoice", create_choice, "variable:text choices:-choices", TR_PROPERTIES,
     "A choice of one from a list, whose first is the first legal value. While the variable is empty, nothing is chosen.",
     "CreateChoice planet {Earth Moon Mars}"},
    {"CreateField", create_field, "variable:text", TR_PROPERTIES,
     "A line of text to type in, of up to 2,000 bytes.",
     "CreateField guess -label \"Your guess\""},
    {"CreateButton", create_button, "text:text script:word", TR_PROPERTIES,
     "A button, whose text is its `-label`. Pressing it runs the script as a handler with the field `user`.",
     "CreateButton Jump { LiftObject tank 1 }"},
    {"CreatePanel", create_panel, "", TR_PROPERTIES,
     "Stacks its parts in the order in which they were made: controls, texts, pictures and other panels. Controls and "
     "panels that are in none, and have no `-anchor`, stack in the stage's own.",
     "CreateToggle lights -parent [CreatePanel -anchor topleft]"},
    {0},
};
// clang-format on
