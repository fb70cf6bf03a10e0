/* Completes commands, options, objects and variables at a prompt. */
#include "script/help/completion.h"

#include "scene/components/name.h"
#include "script/binding/signature.h"
#include "script/binding/timed.h"

#include <string.h>
#include <strings.h>

enum { MOST_WORDS = 2000 };

typedef struct {
    tr_script *script;
    const char *word;
    tr_texts *words;
} search;

static void offer(const search *s, const char *prefix, const char *name)
{
    char *word = tr_format("%s%s", prefix, name);
    if (s->words->count < MOST_WORDS && strncasecmp(word, s->word, strlen(s->word)) == 0)
        TR_PUSH(*s->words, word);
    else
        free(word);
}

/* From the list that a query of Tcl's gives. */
static void offer_names(const search *s, const char *prefix, const char *query)
{
    tr_script *script = s->script;
    size_t scratch_count = script->scratch.count;
    if (Tcl_EvalEx(script->interp, query, -1, TCL_EVAL_GLOBAL) == TCL_OK) {
        tr_list names = tr_list_of(Tcl_GetObjResult(script->interp));
        TR_EACH (name, names)
            offer(s, prefix, tr_text_of(script, *name).bytes);
    }
    Tcl_ResetResult(script->interp);
    tr_scratch_release(script, scratch_count);
}

static void offer_objects(const search *s)
{
    const tr_world *world = s->script->stage->world;
    const char *slash = strrchr(s->word, '/');
    char *path = tr_copy(s->word, slash ? (size_t)(slash - s->word) : 0),
         *prefix = tr_format(slash ? "%s/" : "%s", path);
    tr_node parent = slash ? tr_find_path(world, path, NULL) : TR_WORLD;
    if (parent || !slash)
        TR_EACH_CHILD (part, world, parent)
            if (tr_node_name(world, part))
                offer(s, prefix, tr_node_name(world, part));
    free(path);
    free(prefix);
}

static void offer_options(const search *s, const tr_command *command)
{
    tr_signature signature = tr_signature_of(command);
    for (int i = 0; i < signature.count; i++)
        if (signature.parameters[i].is_option)
            offer(s, *signature.parameters[i].name == '-' ? "" : "-", signature.parameters[i].name);
    for (int i = 0; command->flags & TR_TIMED && i < TR_TIMED_OPTION_COUNT; i++)
        offer(s, "", tr_timed_option_name((tr_timed_option)i));
    if (command->flags & TR_ON_CAMERA)
        offer(s, "", "-user");
    bool names_properties = command->flags & TR_PROPERTIES || strstr(command->signature, "property");
    for (int id = 1; names_properties && id < TR_PROPERTY_END; id++)
        if (tr_property_by_id((tr_property_id)id)->name)
            offer(s, "", tr_property_by_id((tr_property_id)id)->name);
}

static void offer_arguments(const search *s, const char *name, bool is_first)
{
    const tr_command *command = tr_command_named(name);
    if (is_first && strcmp(name, "on") == 0)
        for (int type = 0; type < TR_EVENT_COUNT; type++)
            offer(s, "", tr_event_info_for((tr_event_type)type)->name);
    else if (is_first && (strcmp(name, "set") == 0 || strcmp(name, "incr") == 0 || strcmp(name, "unset") == 0))
        offer_names(s, "", "::tcl::info::globals");
    else if (command && *s->word == '-')
        offer_options(s, command);
    else
        offer_objects(s);
}

/* The start of the innermost command that is still open. */
static const char *open_command(const char *typed)
{
    const char *at = typed + strlen(typed);
    for (int depth = 0; at > typed; at--) {
        depth += (at[-1] == ']' || at[-1] == '}') - (at[-1] == '[' || at[-1] == '{');
        if (depth < 0 || (depth == 0 && (at[-1] == ';' || at[-1] == '\n')))
            break;
    }
    return at + strspn(at, " \t");
}

static int compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Case is ignored only when nothing fits as it was typed. */
static void put_in_order(tr_texts *words, const char *typed)
{
    bool any_is_exact = false;
    TR_EACH (word, *words)
        any_is_exact |= tr_starts_with(*word, typed);
    if (words->count)
        qsort(words->items, words->count, sizeof *words->items, compare);
    size_t kept = 0;
    TR_EACH (word, *words)
        if ((any_is_exact && !tr_starts_with(*word, typed)) || (kept && strcmp(words->items[kept - 1], *word) == 0))
            free(*word);
        else
            words->items[kept++] = *word;
    words->count = kept;
}

size_t tr_complete(tr_script *script, const char *typed, tr_texts *words)
{
    const char *command = open_command(typed), *word = typed + strlen(typed);
    while (word > command && !strchr(" \t\n\"]}", word[-1]) && *word != '$')
        word--;
    search s = {script, word, words};
    char *name = tr_copy(command, strcspn(command, " \t"));
    const char *first_argument = command + strlen(name) + strspn(command + strlen(name), " \t");
    if (*word == '$')
        offer_names(&s, "$", "::tcl::info::globals");
    else if (word == command)
        offer_names(&s, "", "::tcl::info::commands");
    else
        offer_arguments(&s, name, word == first_argument);
    free(name);
    put_in_order(words, word);
    return (size_t)(word - typed);
}
