/* Parses a call's positional arguments, options and properties. */
#include "script/binding/arguments.h"

#include "scene/components/tag.h"
#include "script/binding/timed.h"

#include <string.h>

static bool looks_like_option(const tr_call *call, Tcl_Obj *word)
{
    return tr_looks_like_option(tr_word_text(call->script, word));
}

static bool read_objects(tr_call *call, const tr_parameter *parameter, tr_argument *arg)
{
    bool takes_many = parameter->type.reading == TR_AS_OBJECTS || parameter->type.reading == TR_AS_SELECTION;
    const char *tag = takes_many ? tr_tag_of(call->script, arg->word) : NULL;
    if (tag) {
        if (parameter->type.reading == TR_AS_OBJECTS)
            tr_find_tagged(call->world, tag, &arg->nodes);
    } else {
        arg->value.node = tr_node_of(call->script, arg->word, &call->err);
        if (!arg->value.node && takes_many && tr_list_of(arg->word).count > 1)
            tr_error_append(&call->err, " (for a list use foreach, or give them all a -tag and say @tag)");
        if (!arg->value.node)
            return false;
        arg->nodes = (tr_nodes){&arg->value.node, 1, 0};
    }
    for (size_t i = 0; parameter->type.kinds && i < arg->nodes.count; i++) {
        tr_kind kind = tr_node_kind(call->world, arg->nodes.items[i]);
        if (!(kind & parameter->type.kinds))
            return tr_fail(&call->err, TR_OBJECT, "\"%.200s\" is a %s, not a %s",
                           tr_text_of(call->script, arg->word).bytes, tr_kind_noun(kind),
                           tr_kind_noun(parameter->type.kinds));
    }
    return true;
}

bool tr_read_objects(tr_call *call, tr_argument *arg)
{
    return read_objects(call, &(tr_parameter){.type.reading = TR_AS_OBJECTS}, arg);
}

const tr_vec3 *tr_points_of(tr_call *call, Tcl_Obj *word, size_t *count)
{
    const tr_type *type = &tr_property_by_id(TR_PROP_AT)->type;
    tr_list list = tr_list_of(word);
    int width = list.count && tr_list_of(list.items[0]).count == 1 ? 3 : 1;
    *count = (size_t)(list.count / width);
    if (!*count || list.count % width || *count > TR_MAX_SPLINE_POINTS) {
        tr_error_set(&call->err, TR_VALUE, "points must be a list of up to %d {x y z}", TR_MAX_SPLINE_POINTS);
        tr_error_append_word(call->script, &call->err, word);
        return NULL;
    }
    tr_vec3 *points = tr_alloc(*count, sizeof *points);
    TR_PUSH(call->script->scratch, (char *)points);
    for (size_t i = 0; i < *count; i++) {
        tr_value value;
        if (!tr_value_of(call->script, type, "each point", list.items + i * (size_t)width, width, &value, &call->err))
            return NULL;
        points[i] = value.vector;
    }
    return points;
}

/* Three numbers are a point; no name holds a space. */
static bool read_spot(tr_call *call, const tr_parameter *parameter, tr_argument *arg)
{
    const char *text = tr_word_text(call->script, arg->word);
    if (strpbrk(text, " \t\n") || (!*text && tr_list_of(arg->word).count > 1))
        return tr_value_of(call->script, &parameter->type.type, parameter->name, &arg->word, 1, &arg->value,
                           &call->err);
    return read_objects(call, parameter, arg);
}

static bool read_argument(tr_call *call, const tr_parameter *parameter, tr_argument *arg, Tcl_Obj *const *words,
                          int count)
{
    arg->word = words[0];
    if (parameter->type.reading == TR_AS_VALUE)
        return tr_value_of(call->script, &parameter->type.type, parameter->name, words, count, &arg->value, &call->err);
    if (parameter->type.reading == TR_AS_SPOT)
        return read_spot(call, parameter, arg);
    return parameter->type.reading == TR_AS_WORD || read_objects(call, parameter, arg);
}

/* The words before any option. */
static int count_values(const tr_call *call, tr_list words, const tr_signature *signature)
{
    int count = 0;
    while (count < words.count && !(signature->has_options && looks_like_option(call, words.items[count])))
        count++;
    return count;
}

static bool fail_missing(tr_call *call, const tr_parameter *parameter, tr_list words, int available)
{
    tr_error_set(&call->err, TR_USAGE, "too few arguments: %s is %s", parameter->name,
                 available ? "incomplete" : "missing");
    if (available == 1 && tr_list_of(words.items[0]).count == parameter->words)
        tr_error_append(&call->err, " (put {*} before a list to spread it)");
    else if (available == 1 && parameter->words == 3 && tr_node_of(call->script, words.items[0], &(tr_error){0}))
        tr_error_append(&call->err, " (for an object's place, write {*}[GetObjectPosition %.100s])",
                        tr_word_text(call->script, words.items[0]));
    return false;
}

static bool read_positional(tr_call *call, const tr_parameter *parameter, tr_argument *arg, tr_list *words,
                            int available)
{
    int taken = parameter->words;
    if (parameter->type.type.kind == TR_COLOR && (available == 1 || available == 3))
        taken = available;
    if (available < taken)
        return parameter->optional || fail_missing(call, parameter, *words, available);
    Tcl_Obj **first = words->items;
    *words = (tr_list){first + taken, words->count - taken};
    return read_argument(call, parameter, arg, first, taken);
}

/* For what other programs call a property, where the nearest spelling would mislead. NULL for any other word. */
static const char *advice_on(const char *option)
{
    static const struct {
        const char *option, *advice;
    } ADVICE[] = {
        {"-position", "its position is -at"},
        {"-pos", "its position is -at"},
        {"-location", "its position is -at"},
        {"-rotation", "turn it with -yaw, -pitch and -roll"},
        {"-lookat", "aim it with PointObjectAt or ObjectTrackObject"},
        {"-speed", "an object's speed is the length of its -velocity; a sound's is given to PlaySound"},
        {"-drag", "to slow a body, ApplyForce against its -velocity in each frame"},
        {"-damping", "to slow a body, ApplyForce against its -velocity in each frame"},
    };
    for (size_t i = 0; i < sizeof ADVICE / sizeof *ADVICE; i++)
        if (strcmp(ADVICE[i].option, option) == 0)
            return ADVICE[i].advice;
    return NULL;
}

const tr_property *tr_property_of(tr_call *call, const tr_signature *signature, Tcl_Obj *word)
{
    bool takes_properties = !signature || (call->command->flags & TR_PROPERTIES);
    const tr_property *property = takes_properties ? tr_property_by_name(Tcl_GetString(word)) : NULL;
    if (property)
        return property;
    tr_suggestion suggestion = {.word = tr_text_of(call->script, word).bytes};
    for (int i = 0; signature && i < signature->count; i++)
        if (signature->parameters[i].is_option)
            tr_suggestion_offer(&suggestion, signature->parameters[i].name);
    for (tr_timed_option option = 0; (call->command->flags & TR_TIMED) && option < TR_TIMED_OPTION_COUNT; option++)
        tr_suggestion_offer(&suggestion, tr_timed_option_name(option));
    for (tr_property_id id = 1; takes_properties && id < TR_PROPERTY_END; id++)
        tr_suggestion_offer(&suggestion, tr_property_by_id(id)->name);
    tr_error_set(&call->err, TR_USAGE, "unknown option \"%.100s\"", suggestion.word);
    const char *advice = takes_properties ? advice_on(suggestion.word) : NULL;
    if (advice)
        tr_error_append(&call->err, " (%s)", advice);
    else if (suggestion.best)
        tr_error_append_suggestion(&call->err, suggestion.best);
    else if (takes_properties)
        tr_error_append(&call->err, " (`troupe help properties` lists them)");
    return NULL;
}

static bool read_setting(tr_call *call, const tr_property *property, Tcl_Obj *word)
{
    tr_setting setting = {property, {.unset = true}};
    bool inherit = property->access->inherited && strcmp(tr_word_text(call->script, word), "inherit") == 0;
    if (!inherit && !tr_value_of(call->script, &property->type, property->name, &word, 1, &setting.value, &call->err))
        return false;
    if (property->type.kind == TR_IMAGE)
        tr_image_retain(setting.value.image); /* a later load may let go of it */
    TR_PUSH(call->settings, setting);
    return true;
}

static void forget(tr_argument *arg)
{
    if (arg->nodes.capacity)
        free(arg->nodes.items);
    *arg = (tr_argument){0};
}

static bool read_option(tr_call *call, const tr_signature *signature, tr_list words)
{
    const char *name = Tcl_GetString(words.items[0]);
    if (!looks_like_option(call, words.items[0])) {
        tr_error_set(&call->err, TR_USAGE, "too many arguments: expected %s",
                     signature->has_options ? "an option" : "no more");
        tr_error_append_word(call->script, &call->err, words.items[0]);
        return false;
    }
    int index = 0;
    while (index < signature->count &&
           !(signature->parameters[index].is_option && strcmp(signature->parameters[index].name, name) == 0))
        index++;
    tr_timed_option timed = index == signature->count && (call->command->flags & TR_TIMED) ? 0 : TR_TIMED_OPTION_COUNT;
    while (timed < TR_TIMED_OPTION_COUNT && strcmp(tr_timed_option_name(timed), name) != 0)
        timed++;
    const tr_property *property = NULL;
    if (index == signature->count && timed == TR_TIMED_OPTION_COUNT) {
        property = tr_property_of(call, signature, words.items[0]);
        if (!property)
            return false;
    }
    if (words.count < 2)
        return tr_fail(&call->err, TR_USAGE, "%s needs a value", name);
    if (timed < TR_TIMED_OPTION_COUNT)
        return tr_timed_read(call, timed, words.items[1]);
    if (property)
        return read_setting(call, property, words.items[1]);
    forget(&call->arg[index]);
    return read_argument(call, &signature->parameters[index], &call->arg[index], words.items + 1, 1);
}

bool tr_call_parse(tr_call *call, const tr_signature *signature, tr_list words)
{
    for (int i = 0; i < signature->count; i++)
        call->arg[i] = (tr_argument){0};
    for (int i = 0; i < signature->count && !signature->parameters[i].is_option; i++) {
        const tr_parameter *parameter = &signature->parameters[i];
        /* A required text is taken as it comes, even if it starts with a dash. */
        bool literal = !parameter->optional && parameter->type.type.kind == TR_TEXT;
        if (!read_positional(call, parameter, &call->arg[i], &words,
                             literal ? words.count > 0 : count_values(call, words, signature)))
            return false;
    }
    call->rest = words;
    for (; words.count > 0 && !(call->command->flags & TR_REST); words = (tr_list){words.items + 2, words.count - 2})
        if (!read_option(call, signature, words))
            return false;
    return true;
}

void tr_call_free(tr_call *call, const tr_signature *signature)
{
    for (int i = 0; i < signature->count; i++)
        if (call->arg[i].nodes.capacity)
            free(call->arg[i].nodes.items);
    TR_EACH (setting, call->settings)
        if (setting->property->type.kind == TR_IMAGE)
            tr_image_release(setting->value.image);
    free(call->settings.items);
}
