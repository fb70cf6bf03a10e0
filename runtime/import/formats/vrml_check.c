/* VRML97's nodes and fields (ISO/IEC 14772-1, clause 6), against which a file is checked for typos. */
#include "import/formats/vrml.h"

#include "import/text/scan.h"
#include "import/text/words.h"

#include <string.h>

/* A field is `name:kind`. A digit is that many numbers, and `*` after it a list of those; `i` is a list of indices, `t`
 * texts, `n` nodes, and a type's name one node of that type. Nodes that Troupe skips have no fields here. */
#define GROUPING "children:n bboxCenter:3 bboxSize:3 "
#define COLORED "color:Color colorPerVertex:1 "
#define SURFACE "normal:Normal texCoord:TextureCoordinate ccw:1 creaseAngle:1 normalPerVertex:1 solid:1 "

static const struct {
    const char *type, *fields;
} NODES[] = {
    {"Anchor", GROUPING "description:t parameter:t url:t"},
    {"Appearance", "material:Material texture:n textureTransform:TextureTransform"},
    {"Billboard", GROUPING "axisOfRotation:3"},
    {"Box", "size:3 solid:1"},
    {"Collision", GROUPING "collide:1 proxy:n"},
    {"Color", "color:3*"},
    {"Cone", "bottomRadius:1 height:1 side:1 bottom:1 solid:1"},
    {"Coordinate", "point:3*"},
    {"Cylinder", "bottom:1 height:1 radius:1 side:1 top:1 solid:1"},
    {"ElevationGrid", COLORED SURFACE "height:1* xDimension:1 xSpacing:1 zDimension:1 zSpacing:1"},
    {"Group", GROUPING},
    {"ImageTexture", "url:t repeatS:1 repeatT:1"},
    {"IndexedFaceSet",
     COLORED SURFACE "coord:Coordinate colorIndex:i convex:1 coordIndex:i normalIndex:i texCoordIndex:i"},
    {"IndexedLineSet", COLORED "coord:Coordinate colorIndex:i coordIndex:i"},
    {"Inline", "url:t bboxCenter:3 bboxSize:3"},
    {"LOD", "level:n center:3 range:1*"},
    {"Material", "ambientIntensity:1 diffuseColor:3 emissiveColor:3 shininess:1 specularColor:3 transparency:1"},
    {"Normal", "vector:3*"},
    {"PointSet", "color:Color coord:Coordinate"},
    {"Shape", "appearance:Appearance geometry:n"},
    {"Sphere", "radius:1 solid:1"},
    {"Switch", "choice:n whichChoice:1"},
    {"TextureCoordinate", "point:2*"},
    {"TextureTransform", "center:2 rotation:1 scale:2 translation:2"},
    {"Transform", GROUPING "center:3 rotation:4 scale:3 scaleOrientation:4 translation:3"},
    {"AudioClip"},
    {"Background"},
    {"ColorInterpolator"},
    {"CoordinateInterpolator"},
    {"CylinderSensor"},
    {"DirectionalLight"},
    {"Extrusion"},
    {"Fog"},
    {"FontStyle"},
    {"MovieTexture"},
    {"NavigationInfo"},
    {"NormalInterpolator"},
    {"OrientationInterpolator"},
    {"PixelTexture"},
    {"PlaneSensor"},
    {"PointLight"},
    {"PositionInterpolator"},
    {"ProximitySensor"},
    {"ScalarInterpolator"},
    {"Script"},
    {"Sound"},
    {"SphereSensor"},
    {"SpotLight"},
    {"Text"},
    {"TimeSensor"},
    {"TouchSensor"},
    {"Viewpoint"},
    {"VisibilitySensor"},
    {"WorldInfo"},
};

/* TR_COUNT(NODES) if it is none of the standard's. */
static size_t row_of(const char *type)
{
    size_t row = 0;
    while (row < TR_COUNT(NODES) && strcmp(NODES[row].type, type) != 0)
        row++;
    return row;
}

/* A type that is like none of the standard's may be a browser's own, and is skipped with a warning. */
static bool check_type(tr_import_job *job, const tr_vrml_node *node)
{
    tr_suggestion suggestion = {.word = node->type};
    for (size_t row = 0; row < TR_COUNT(NODES); row++)
        tr_suggestion_offer(&suggestion, NODES[row].type);
    return !suggestion.best || tr_import_job_typo(job, node->line, "\"%s\" is no VRML node (did you mean \"%s\"?)",
                                                  node->type, suggestion.best);
}

/* Empty if there is no such field. */
static tr_bytes kind_of(const char *fields, const char *name)
{
    size_t length = strlen(name);
    tr_bytes word;
    for (tr_words words = {fields}; tr_take_word(&words, &word);)
        if (word.size > length && word.data[length] == ':' && memcmp(word.data, name, length) == 0)
            return (tr_bytes){word.data + length + 1, word.size - length - 1};
    return (tr_bytes){"", 0};
}

static bool typo_of_name(tr_import_job *job, const tr_vrml_node *node, const char *fields, const tr_vrml_field *field)
{
    char *names = tr_copy_text(fields), *rest = NULL;
    tr_suggestion suggestion = {.word = field->name};
    for (char *name = strtok_r(names, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        name[strcspn(name, ":")] = '\0';
        tr_suggestion_offer(&suggestion, name);
    }
    bool goes_on = suggestion.best
                       ? tr_import_job_typo(job, field->line, "%s has no field \"%.60s\" (did you mean \"%s\"?)",
                                            node->type, field->name, suggestion.best)
                       : tr_import_job_typo(job, field->line, "%s has no field \"%.60s\"; is a bracket missing?",
                                            node->type, field->name);
    free(names);
    return goes_on;
}

static bool check_numbers(tr_import_job *job, const tr_vrml_field *field, size_t width, bool is_list)
{
    size_t count = field->numbers.count;
    const char *hint = field->tight_comma_line ? "; a comma parts numbers, so decimals need a point" : "";
    if (!is_list && count != width)
        return tr_import_job_typo(job, field->line, "%s needs %zu number%s, and has %zu%s", field->name, width,
                                  width > 1 ? "s" : "", count, hint);
    /* `1,5 2,5 0` has commas where the rest of the list has blanks. */
    bool mixes = is_list && width > 1 && field->tight_comma_line && field->inner_gaps[width - 2].has_comma &&
                 field->inner_gaps[width - 2].has_blank;
    if (count % width == 0 && !mixes)
        return true;
    return tr_import_job_typo(job, field->tight_comma_line ? field->tight_comma_line : field->line,
                              "the %zu numbers of %s are not in groups of %zu%s", count, field->name, width, hint);
}

static bool check_indices(tr_import_job *job, const tr_vrml_field *field, size_t count, const char *things)
{
    TR_EACH (index, field->numbers)
        if (*index != -1 && !tr_is_index(*index, count))
            return tr_import_job_typo(job, field->line, "%s has %.15g, but the %zu %s count from 0, and -1 ends a face",
                                      field->name, *index, count, things);
    return true;
}

static bool check_value(tr_import_job *job, const tr_vrml_field *field, tr_bytes kind)
{
    char first = *kind.data;
    bool is_numeric = first == 'i' || (first >= '1' && first <= '4'), is_text = first == 't';
    if ((field->numbers.count && !is_numeric) || (field->texts.count && !is_text) ||
        (field->nodes.count && (is_numeric || is_text)))
        return tr_import_job_typo(job, field->line, "%s may hold only %s", field->name,
                                  is_numeric ? "numbers"
                                  : is_text  ? "quoted text"
                                             : "nodes");
    if (is_numeric)
        return first == 'i' || check_numbers(job, field, (size_t)(first - '0'), kind.size > 1);
    const tr_vrml_node *held = first != 'n' && field->nodes.count ? field->nodes.items[0] : NULL;
    return !held || tr_word_is(kind, held->type) || row_of(held->type) == TR_COUNT(NODES) ||
           tr_import_job_typo(job, field->line, "%s must hold %.*s, not %s", field->name, TR_SHOWN(kind), held->type);
}

static bool says_the_same(const tr_vrml_field *a, const tr_vrml_field *b)
{
    bool same = a->numbers.count == b->numbers.count && !b->nodes.count && !b->texts.count;
    for (size_t i = 0; same && i < a->numbers.count; i++)
        same = a->numbers.items[i] == b->numbers.items[i];
    return same;
}

static size_t triples_in(const tr_vrml_node *node, const char *child, const char *field)
{
    return tr_vrml_field_of(tr_vrml_child(node, child), field)->numbers.count / 3;
}

static bool check_counts(tr_import_job *job, const tr_vrml_node *node)
{
    if (tr_vrml_is(node, "ElevationGrid")) {
        double across = tr_vrml_number(node, "xDimension", 0, 0), down = tr_vrml_number(node, "zDimension", 0, 0);
        size_t count = tr_vrml_field_of(node, "height")->numbers.count;
        return across * down == (double)count ||
               tr_import_job_typo(job, node->line, "this ElevationGrid is %.15g by %.15g, but has %zu heights", across,
                                  down, count);
    }
    size_t points = triples_in(node, "coord", "point"), colors = triples_in(node, "color", "color");
    return (!points || check_indices(job, tr_vrml_field_of(node, "coordIndex"), points, "points")) &&
           (!colors || check_indices(job, tr_vrml_field_of(node, "colorIndex"), colors, "colours"));
}

bool tr_vrml_check_node(tr_import_job *job, const tr_vrml_node *node)
{
    size_t row = row_of(node->type);
    if (row == TR_COUNT(NODES))
        return check_type(job, node);
    if (!NODES[row].fields)
        return true;
    TR_EACH (field, node->fields) {
        tr_bytes kind = kind_of(NODES[row].fields, field->name);
        if (!(kind.size ? check_value(job, field, kind) : typo_of_name(job, node, NODES[row].fields, field)))
            return false;
        const tr_vrml_field *first = tr_vrml_field_of(node, field->name);
        if (first != field && !says_the_same(first, field))
            return tr_import_job_typo(job, field->line, "this %s has %s already, on line %zu", node->type, field->name,
                                      first->line);
    }
    return check_counts(job, node);
}
