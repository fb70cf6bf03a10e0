/* The parameter types, and the parser of a command's signature. */
#include "script/binding/signature.h"

#include "asset/table/table.h"
#include "scene/components/emitter.h"
#include "scene/plots/axes.h"
#include "scene/transform.h"

#include <string.h>

static const char *const AIM_MODES[] = {"free", "level", NULL};
static const char *const CHASE_MODES[] = {"follow", "align", "watch", NULL};
static const char *const RELATIONS[] = {"on", "under", "beside", "left", "right", "behind", "before", NULL};
static const char *const FITS[] = {"height", "contain", NULL};
static const char *const BUILDERS[] = {"nobody", "admin", "builder", "everyone", NULL};
static const char *const TONEMAPS[] = {"neutral", "filmic", "none", NULL};
static const char *const DECIMAL_MARKS[] = {"point", "comma", NULL};

#define USER_TYPE                 \
    {                             \
        TR_INTEGER, 0, 1e15, NULL \
    }
const tr_type TR_USER_TYPE = USER_TYPE;

// clang-format off
static const tr_parameter_type TYPES[] = {
    {"object",   TR_AS_ONE_OBJECT, {0}, 0},
    {"objects",  TR_AS_OBJECTS,    {0}, 0},
    {"selection", TR_AS_SELECTION, {0}, 0},
    {"word",     TR_AS_WORD,       {0}, 0},
    {"spot",     TR_AS_SPOT, {TR_VECTOR, -TR_MAX_DISTANCE, TR_MAX_DISTANCE, NULL}, 0},
    {"parent",   TR_AS_VALUE, {TR_NODE, 0, 0, NULL}, 0},
    {"flag",     TR_AS_VALUE, {TR_FLAG, 0, 0, NULL}, 0},
    {"text",     TR_AS_VALUE, {TR_TEXT, 0, 0, NULL}, 0},
    {"number",   TR_AS_VALUE, {TR_NUMBER, -TR_MAX_DISTANCE, TR_MAX_DISTANCE, NULL}, 0},
    {"datum",    TR_AS_VALUE, {TR_NUMBER, -TR_MAX_AXIS_VALUE, TR_MAX_AXIS_VALUE, NULL}, 0},
    {"size",     TR_AS_VALUE, {TR_NUMBER, TR_ABOVE_ZERO, TR_MAX_SCALE, NULL}, 0},
    {"radius",   TR_AS_VALUE, {TR_NUMBER, 0, TR_MAX_SCALE, NULL}, 0},
    {"seconds",  TR_AS_VALUE, {TR_NUMBER, 0, 1e12, NULL}, 0},
    {"tempo",    TR_AS_VALUE, {TR_NUMBER, 0.01, 1000, NULL}, 0},
    {"speed",    TR_AS_VALUE, {TR_NUMBER, 0.01, 100, NULL}, 0},
    {"vector",   TR_AS_VALUE, {TR_VECTOR, -TR_MAX_DISTANCE, TR_MAX_DISTANCE, NULL}, 0},
    {"aim",      TR_AS_VALUE, {TR_CHOICE, TR_TRACK_FREE, 0, AIM_MODES}, 0},
    {"chase",    TR_AS_VALUE, {TR_CHOICE, TR_TRACK_FOLLOW, 0, CHASE_MODES}, 0},
    {"relation", TR_AS_VALUE, {TR_CHOICE, 0, 0, RELATIONS}, 0},
    {"user",     TR_AS_VALUE, USER_TYPE, 0},
    {"capacity", TR_AS_VALUE, {TR_INTEGER, 1, TR_MAX_CAPACITY, NULL}, 0},
    {"builders", TR_AS_VALUE, {TR_CHOICE, TR_NOBODY_BUILDS, 0, BUILDERS}, 0},
    {"stick",    TR_AS_VALUE, {TR_CHOICE, TR_LEFT_STICK, 0, TR_STICK_NAMES}, 0},
    {"view",     TR_AS_VALUE, {TR_CHOICE, TR_ANY_PERSON, 0, TR_VIEW_RULE_NAMES}, 0},
    {"fit",      TR_AS_VALUE, {TR_CHOICE, 0, 0, FITS}, 0},
    {"tonemap",  TR_AS_VALUE, {TR_CHOICE, TR_NEUTRAL_TONEMAP, 0, TONEMAPS}, 0},
    {"exposure", TR_AS_VALUE, {TR_NUMBER, 0, TR_MAX_EXPOSURE, NULL}, 0},
    {"occlusion", TR_AS_VALUE, {TR_NUMBER, 0, TR_MAX_OCCLUSION, NULL}, 0},
    {"bloom",    TR_AS_VALUE, {TR_NUMBER, 0, TR_MAX_BLOOM, NULL}, 0},
    {"mark",     TR_AS_VALUE, {TR_CHOICE, TR_DECIMAL_POINT, 0, DECIMAL_MARKS}, 0},
    {"count",    TR_AS_VALUE, {TR_INTEGER, 0, 1e9, NULL}, 0},
    {"preset",   TR_AS_VALUE, {TR_CHOICE, TR_EXPLOSION, 0, TR_PRESET_NAMES + TR_EXPLOSION}, 0},
};
// clang-format on

/* A kind's name, as in `camera`, is one object of that kind; its plural, as in `lights`, is any number of them. */
static tr_parameter_type kind_type_named(const char *name)
{
    for (int bit = 0;; bit++) {
        TR_REQUIRE(bit < TR_KIND_COUNT);
        const char *kind = tr_kind_name(1 << bit);
        size_t length = strlen(kind);
        if (strncmp(name, kind, length) == 0 && (!name[length] || strcmp(name + length, "s") == 0))
            return (tr_parameter_type){kind, name[length] ? TR_AS_OBJECTS : TR_AS_ONE_OBJECT, {0}, 1U << bit};
    }
}

/* A type that starts with a dash is that property's. */
static tr_parameter_type type_named(const char *name)
{
    const tr_property *property = tr_property_by_name(name);
    if (property)
        return (tr_parameter_type){property->name, TR_AS_VALUE, property->type, 0};
    size_t i = 0;
    while (i < TR_COUNT(TYPES) && strcmp(TYPES[i].name, name) != 0)
        i++;
    return i < TR_COUNT(TYPES) ? TYPES[i] : kind_type_named(name);
}

static tr_parameter parse_parameter(const char *text, size_t length)
{
    tr_parameter parameter = {.words = 1, .optional = *text == '?', .is_option = *text == '-'};
    char *name = tr_copy(text + parameter.optional, length - parameter.optional), *colon = strchr(name, ':');
    TR_REQUIRE(colon && (size_t)(colon - name) < sizeof parameter.name);
    parameter.type = type_named(colon + 1);
    for (size_t i = 0; name + i < colon; i++) {
        parameter.words += name[i] == ',';
        parameter.name[i] = (char)(name[i] == ',' ? ' ' : name[i]);
    }
    free(name);
    return parameter;
}

tr_signature tr_signature_of(const tr_command *command)
{
    tr_signature signature = {.has_options = command->flags & (TR_PROPERTIES | TR_TIMED | TR_ON_CAMERA)};
    for (const char *text = command->signature; *text && *text != '|'; text += strspn(text, " ")) {
        size_t length = strcspn(text, " ");
        TR_REQUIRE(signature.count < TR_MAX_PARAMETERS);
        signature.parameters[signature.count++] = parse_parameter(text, length);
        signature.has_options |= *text == '-';
        text += length;
    }
    if (command->flags & TR_ON_CAMERA)
        signature.parameters[signature.count++] = parse_parameter("-user:user", strlen("-user:user"));
    return signature;
}

char *tr_usage_of(const tr_command *command)
{
    tr_signature signature = tr_signature_of(command);
    tr_buffer usage = {0};
    tr_buffer_print(&usage, "%s", command->name);
    for (const tr_parameter *p = signature.parameters; p < signature.parameters + signature.count; p++) {
        bool is_flag = p->type.type.kind == TR_FLAG && p->type.reading == TR_AS_VALUE;
        bool is_time = strcmp(p->type.name, "seconds") == 0;
        if (p->is_option)
            tr_buffer_print(&usage, " ?%s %s?", p->name, is_flag ? "flag" : is_time ? "seconds" : p->name + 1);
        else
            tr_buffer_print(&usage, p->optional ? " ?%s?" : " %s", p->name);
    }
    if (command->flags & TR_REST)
        tr_buffer_print(&usage, "%s", strchr(command->signature, '|') + 1);
    if (command->flags & TR_PROPERTIES)
        tr_buffer_print(&usage, " ?-property value ...?");
    if (command->flags & TR_TIMED)
        tr_buffer_print(&usage, " ?-over seconds ...?");
    return usage.items;
}
