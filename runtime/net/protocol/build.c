/* A build: its fields in a request, their limits, and the object that it becomes. */
#include "net/protocol/build.h"

#include "scene/components/rig.h"
#include "scene/components/text_metrics.h"
#include "scene/property.h"
#include "scene/query.h"
#include "scene/transform.h"

#include <string.h>

static const double FURTHEST = 1e9, LEAST_BUILD_SCALE = 0.01, MOST_BUILD_SCALE = 100;
static const tr_box MODEL_BOX = {{-1, 0, -1}, {1, 2, 1}};

tr_request_message tr_build_spec_request(const tr_build_spec *spec)
{
    return (tr_request_message){.what = {spec->what != NULL, spec->what},
                                .at = {spec->given & TR_BUILD_AT, spec->at},
                                .yaw = {spec->given & TR_BUILD_YAW, spec->yaw},
                                .scale = {spec->given & TR_BUILD_SCALE, spec->scale},
                                .color = {spec->given & TR_BUILD_COLOR, spec->color},
                                .text = {spec->given & TR_BUILD_TEXT, spec->text},
                                .target = {spec->given & TR_BUILD_TARGET, spec->target},
                                .url = {spec->given & TR_BUILD_URL, spec->url},
                                .tag = {spec->given & TR_BUILD_TAG, spec->tag}};
}

void tr_build_spec_write(const tr_build_spec *spec, tr_buffer *open_object)
{
    tr_request_message request = tr_build_spec_request(spec);
    tr_request_message_write(&request, open_object);
}

static bool is_one_word(const char *text, size_t most_bytes)
{
    for (const char *at = text; *at; at++)
        if ((uint8_t)*at <= ' ' || *at == 0x7f)
            return false;
    return strlen(text) <= most_bytes;
}

static bool is_valid_url(const char *text)
{
    return tr_is_url(text) && is_one_word(text, TR_MAX_BUILD_URL) && strcspn(strchr(text, '/') + 2, "/?#");
}

static bool check_what(const tr_request_message *request, tr_error *err)
{
    const char *what = request->what.value;
    if (what ? tr_catalogue_find(what) || strcmp(what, "upload") == 0 || is_valid_url(what) : !request->what.given)
        return true;
    tr_error_set(err, TR_VALUE, "\"%.100s\" cannot be built; give ", what ? what : "");
    for (const tr_catalogue_entry *entry = TR_CATALOGUE; entry->name; entry++)
        tr_error_append(err, "%s, ", entry->name);
    tr_error_append(err, "or a model's http or https URL, of up to %d bytes with no spaces", TR_MAX_BUILD_URL);
    return false;
}

static bool check_point(const char *name, tr_message_point point, tr_error *err)
{
    return (!point.mistyped && tr_largest(tr_abs(point.value)) <= FURTHEST) ||
           tr_fail(err, TR_VALUE, "%s must be three numbers, each within %g of 0", name, FURTHEST);
}

static bool check_numbers(const tr_request_message *request, tr_error *err)
{
    tr_message_point scale = request->scale;
    if (!check_point("at", request->at, err) || !check_point("target", request->target, err))
        return false;
    if (request->yaw.mistyped || fabs(request->yaw.value) > FURTHEST)
        return tr_fail(err, TR_VALUE, "yaw must be a number of degrees, within %g of 0", FURTHEST);
    if (scale.given && (scale.mistyped || tr_largest(scale.value) > MOST_BUILD_SCALE ||
                        -tr_largest(tr_scale(scale.value, -1)) < LEAST_BUILD_SCALE))
        return tr_fail(err, TR_VALUE, "scale must be three numbers, each from %g to %g", LEAST_BUILD_SCALE,
                       MOST_BUILD_SCALE);
    return true;
}

static bool check_texts(const tr_request_message *request, tr_error *err)
{
    tr_message_optional_text text = request->text, url = request->url, tag = request->tag;
    if (request->color.mistyped)
        return tr_fail(err, TR_VALUE, "color must be #rrggbb or #rrggbbaa");
    if (text.given && (text.mistyped || strlen(text.value) > TR_MAX_BUILD_TEXT))
        return tr_fail(err, TR_VALUE, "text must be a text of up to %d bytes", TR_MAX_BUILD_TEXT);
    if (url.given && (url.mistyped || !is_valid_url(url.value)))
        return tr_fail(err, TR_VALUE, "url must be an http or https URL, of up to %d bytes with no spaces",
                       TR_MAX_BUILD_URL);
    if (tag.given && (tag.mistyped || !is_one_word(tag.value, TR_MAX_BUILD_TAG)))
        return tr_fail(err, TR_VALUE, "tag must be one word of up to %d bytes", TR_MAX_BUILD_TAG);
    return true;
}

bool tr_build_spec_from_request(const tr_request_message *request, tr_build_spec *spec, tr_error *err)
{
    *spec = (tr_build_spec){.what = request->what.value,
                            .given = request->at.given * TR_BUILD_AT | request->yaw.given * TR_BUILD_YAW |
                                     request->scale.given * TR_BUILD_SCALE | request->color.given * TR_BUILD_COLOR |
                                     request->text.given * TR_BUILD_TEXT | request->target.given * TR_BUILD_TARGET |
                                     request->url.given * TR_BUILD_URL | request->tag.given * TR_BUILD_TAG,
                            .at = request->at.value,
                            .yaw = request->yaw.value,
                            .scale = request->scale.given ? request->scale.value : TR_ONES,
                            .color = request->color.value,
                            .text = request->text.value,
                            .url = request->url.value,
                            .tag = request->tag.value,
                            .target = request->target.value};
    return check_what(request, err) && check_numbers(request, err) && check_texts(request, err);
}

bool tr_build_spec_read(const tr_json *object, tr_build_spec *spec, tr_error *err)
{
    tr_request_message request = tr_request_message_read(object);
    return tr_build_spec_from_request(&request, spec, err);
}

void tr_build_spec_merge(tr_build_spec *spec, const tr_build_spec *change)
{
    const tr_catalogue_entry *entry = tr_catalogue_find(spec->what);
    unsigned taken = change->given, unused = TR_BUILD_TEXT | TR_BUILD_TARGET | TR_BUILD_URL;
    spec->given = (spec->given | taken) & (entry ? entry->fields : ~unused);
    spec->at = taken & TR_BUILD_AT ? change->at : spec->at;
    spec->yaw = taken & TR_BUILD_YAW ? change->yaw : spec->yaw;
    spec->scale = taken & TR_BUILD_SCALE ? change->scale : spec->scale;
    spec->color = taken & TR_BUILD_COLOR ? change->color : spec->color;
    spec->text = taken & TR_BUILD_TEXT ? change->text : spec->text;
    spec->target = taken & TR_BUILD_TARGET ? change->target : spec->target;
    spec->url = taken & TR_BUILD_URL ? change->url : spec->url;
    spec->tag = taken & TR_BUILD_TAG ? change->tag : spec->tag;
}

bool tr_build_spec_check(const tr_build_spec *spec, tr_error *err)
{
    if (!spec->what || !(spec->given & TR_BUILD_AT))
        return tr_fail(err, TR_USAGE, "a build needs `what` and `at`");
    const tr_catalogue_entry *entry = tr_catalogue_find(spec->what);
    unsigned lacking = entry ? entry->fields & ~spec->given : 0;
    if (lacking & TR_BUILD_TARGET)
        return tr_fail(err, TR_USAGE, "a %s needs a target: the point that it leads to", entry->name);
    if (lacking & TR_BUILD_URL)
        return tr_fail(err, TR_USAGE, "a %s needs a url", entry->name);
    double side = 2 * tr_largest(tr_mul(tr_box_half(tr_build_box(spec)), tr_build_pose(spec).scale));
    return side <= TR_MAX_BUILD_SIDE ||
           tr_fail(err, TR_LIMIT, "a build measures at most %d m each way, and this would be %g m", TR_MAX_BUILD_SIDE,
                   side);
}

tr_pose tr_build_pose(const tr_build_spec *spec)
{
    return (tr_pose){spec->given & TR_BUILD_AT ? spec->at : TR_ZERO,
                     spec->given & TR_BUILD_YAW ? tr_quat_about(TR_AXIS_Y, spec->yaw) : TR_NO_TURN,
                     spec->given & TR_BUILD_SCALE ? spec->scale : TR_ONES};
}

tr_box tr_build_box(const tr_build_spec *spec)
{
    const tr_catalogue_entry *entry = tr_catalogue_find(spec->what);
    return entry ? entry->box : MODEL_BOX;
}

typedef enum { SOLID = 1, GLOWS = 2, WRITTEN_ON = 4 } part_trait;

typedef struct tr_catalogue_part {
    tr_primitive primitive; /* with no size, the end of the list */
    tr_vec3 at;
    double pitch;
    unsigned traits;
    const char *color; /* or NULL for the build's own */
} part;

enum {
    PLAIN = TR_BUILD_AT | TR_BUILD_YAW | TR_BUILD_SCALE | TR_BUILD_COLOR | TR_BUILD_TAG,
    UPRIGHT = -90,
};

/* Worlds store only an entry's name, so its shapes and colours must never change. Add another entry instead. */
#define WOOD "#7a5636"
#define IRON "#3c4148"

// clang-format off
#define STEP(n) {{TR_CUBE, {2, 0.2 * (n), 0.4}}, {0, 0.1 * (n), 0.4 * (n) - 2.2}, 0, SOLID}

static const part
    CUBE[] = {{{TR_CUBE, {1, 1, 1}}, .traits = SOLID}, {{0}}},
    SPHERE[] = {{{TR_SPHERE, {0.5}}, .traits = SOLID}, {{0}}},
    CYLINDER[] = {{{TR_CYLINDER, {0.5, 0.5, 1}}, {0, 0, 0}, UPRIGHT, SOLID}, {{0}}},
    PYRAMID[] = {{{TR_PYRAMID, {1, 1}}, .traits = SOLID}, {{0}}},
    WALL[] = {{{TR_CUBE, {4, 3, 0.2}}, {0, 1.5, 0}, 0, SOLID}, {{0}}},
    FLOOR[] = {{{TR_CUBE, {4, 0.1, 4}}, {0, 0.05, 0}, 0, SOLID}, {{0}}},
    RAMP[] = {{{TR_CUBE, {2, 0.1, 4.42}}, {0, 0.966, 0}, -26.565, SOLID}, {{0}}},
    STAIRS[] = {STEP(1), STEP(2), STEP(3), STEP(4), STEP(5), STEP(6), STEP(7), STEP(8), STEP(9), STEP(10), {{0}}},
    TREE[] = {{{TR_CYLINDER, {0.14, 0.2, 2}}, {0, 0, 0}, UPRIGHT, SOLID, WOOD},
              {{TR_SPHERE, {1.1}}, {0, 2.9, 0}},
              {{TR_SPHERE, {0.75}}, {0.65, 2.35, 0.3}},
              {{TR_SPHERE, {0.7}}, {-0.7, 2.45, -0.25}}, {{0}}},
    LAMP[] = {{{TR_CYLINDER, {0.07, 0.16, 0.4}}, {0, 0, 0}, UPRIGHT, SOLID, IRON},
              {{TR_CYLINDER, {0.04, 0.05, 2.2}}, {0, 0.4, 0}, UPRIGHT, SOLID, IRON},
              {{TR_SPHERE, {0.22}}, {0, 2.78, 0}, 0, GLOWS}, {{0}}},
    SIGN[] = {{{TR_CUBE, {2, 1, 0.08}}, {0, 1.5, 0}, 0, SOLID | WRITTEN_ON},
              {{TR_CUBE, {0.08, 1, 0.08}}, {-0.8, 0.5, 0}, 0, SOLID, WOOD},
              {{TR_CUBE, {0.08, 1, 0.08}}, {0.8, 0.5, 0}, 0, SOLID, WOOD}, {{0}}},
    TELEPORT[] = {{{TR_CYLINDER, {0.7, 0.75, 0.08}}, {0, 0, 0}, UPRIGHT, 0, IRON},
                  {{TR_CYLINDER, {0.6, 0.6, 0.1}}, {0, 0, 0}, UPRIGHT, GLOWS}, {{0}}},
    LINK[] = {{{TR_CUBE, {1.6, 0.6, 0.08}}, {0, 1.5, 0}, 0, SOLID | WRITTEN_ON},
              {{TR_CUBE, {0.08, 1.2, 0.08}}, {0, 0.6, 0}, 0, SOLID, IRON},
              {{TR_SPHERE, {0.1}}, {0, 1.9, 0}, 0, GLOWS, "#8fd0ff"}, {{0}}},
    STAND_IN[] = {{{TR_CUBE, {1, 1, 1}}, {0, 0.5, 0}, 0, SOLID}, {{0}}};

const tr_catalogue_entry TR_CATALOGUE[] = {
    {"cube", "A block.", PLAIN, {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}}, "#d9b382", CUBE},
    {"sphere", "A ball.", PLAIN, {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}}, "#d95f4c", SPHERE},
    {"cylinder", "A drum or a column.", PLAIN, {{-0.5, 0, -0.5}, {0.5, 1, 0.5}}, "#6fa3c7", CYLINDER},
    {"pyramid", "A pyramid or a roof.", PLAIN, {{-0.5, 0, -0.5}, {0.5, 1, 0.5}}, "#e0b13e", PYRAMID},
    {"wall", "A wall, 4 m long.", PLAIN, {{-2, 0, -0.1}, {2, 3, 0.1}}, "#e3d9c6", WALL},
    {"floor", "A floor, 4 m square.", PLAIN, {{-2, 0, -2}, {2, 0.1, 2}}, "#b08a5e", FLOOR},
    {"ramp", "A slope, 2 m high.", PLAIN, {{-1, 0, -2}, {1, 2, 2}}, "#b08a5e", RAMP},
    {"stairs", "Ten steps, 2 m high.", PLAIN, {{-1, 0, -2}, {1, 2, 2}}, "#b9b5ad", STAIRS},
    {"tree", "A tree.", PLAIN, {{-1.4, 0, -1.1}, {1.4, 4, 1.1}}, "#4f9147", TREE},
    {"lamp", "A glowing globe on a post.", PLAIN, {{-0.22, 0, -0.22}, {0.22, 3, 0.22}}, "#ffe9a8", LAMP},
    {"sign", "A board with your words.", PLAIN | TR_BUILD_TEXT, {{-1, 0, -0.05}, {1, 2, 0.05}}, "#3f5648", SIGN},
    {"teleport", "A pad that sends people elsewhere.", PLAIN | TR_BUILD_TARGET | TR_BUILD_TEXT,
     {{-0.75, 0, -0.75}, {0.75, 0.1, 0.75}}, "#58e0e8", TELEPORT},
    {"link", "A board that opens a web page.", PLAIN | TR_BUILD_URL | TR_BUILD_TEXT,
     {{-0.8, 0, -0.1}, {0.8, 2, 0.1}}, "#2a62b8", LINK},
    {0},
};
// clang-format on

const tr_catalogue_entry *tr_catalogue_find(const char *name)
{
    for (const tr_catalogue_entry *entry = TR_CATALOGUE; name && entry->name; entry++)
        if (strcmp(entry->name, name) == 0)
            return entry;
    return NULL;
}

/* For values that are known to be valid. */
static void set(tr_world *world, tr_node node, tr_property_id id, tr_value value)
{
    tr_error unused;
    tr_node_set(world, node, id, value, &unused);
}

static void set_color(tr_world *world, tr_node node, const char *name)
{
    tr_value value = {0};
    tr_color_parse(name, &value.color);
    set(world, node, TR_PROP_COLOR, value);
}

static tr_text words_of(const tr_build_spec *spec)
{
    const char *words = spec->given & TR_BUILD_TEXT && *spec->text ? spec->text
                        : spec->given & TR_BUILD_URL               ? spec->url
                                                                   : "";
    return (tr_text){words, strlen(words)};
}

/* With a margin, since real fonts may run wider than the estimate. */
static double size_that_fits(tr_text words, tr_extent room)
{
    double size = 0.3;
    while (size > 0.01 && tr_text_estimate(words, 0.8 * room.width / size).height * size > room.height)
        size *= 0.9;
    return size;
}

/* On both faces, in white edged with black, which can be read on any colour. */
static bool write_on(tr_world *world, tr_node root, const part *board, tr_text words, tr_error *err)
{
    const double *sides = board->primitive.size;
    tr_extent room = {sides[0] - 0.2, sides[1] - 0.15};
    double size = size_that_fits(words, room);
    for (int side = 1; side >= -1; side -= 2) {
        tr_node text = tr_node_create(world, TR_TEXT_SIGN, NULL, err);
        if (!text)
            return false;
        tr_node_place(world, text, root, side > 0 ? "front" : "back");
        tr_node_set_position(world, text, tr_add_scaled(board->at, TR_AXIS_Z, side * (sides[2] / 2 + 0.01)));
        set(world, text, TR_PROP_YAW, (tr_value){.number = side > 0 ? 0 : 180});
        set(world, text, TR_PROP_BILLBOARD, (tr_value){.flag = false});
        set(world, text, TR_PROP_SIZE, (tr_value){.number = size});
        set(world, text, TR_PROP_WRAP, (tr_value){.number = room.width});
        set(world, text, TR_PROP_TEXT, (tr_value){.text = words});
        set_color(world, text, "#ffffff");
    }
    return true;
}

static tr_node make_part(tr_world *world, const part *plan, tr_error *err)
{
    tr_mesh *mesh = tr_mesh_from_primitive(tr_world_meshes(world), &plan->primitive);
    tr_node node = tr_node_create(world, TR_SHAPE, mesh, err);
    tr_mesh_release(mesh);
    if (!node)
        return TR_WORLD;
    tr_node_set_pose(world, node, &(tr_pose){plan->at, tr_quat_about(TR_AXIS_X, plan->pitch), TR_ONES});
    if (plan->color)
        set_color(world, node, plan->color);
    if (plan->traits & GLOWS)
        set(world, node, TR_PROP_UNLIT, (tr_value){.flag = true});
    if (plan->traits & SOLID)
        set(world, node, TR_PROP_SOLID, (tr_value){.flag = true});
    return node;
}

static bool is_part(const part *plan)
{
    return plan->primitive.size[0] > 0;
}

static bool add_parts(tr_world *world, tr_node root, const part *parts, const tr_build_spec *spec, tr_error *err)
{
    tr_text words = words_of(spec);
    for (const part *plan = parts; is_part(plan); plan++) {
        tr_node node = make_part(world, plan, err);
        if (!node)
            return false;
        tr_node_place(world, node, root, NULL);
        if (plan->traits & WRITTEN_ON && words.size && !write_on(world, root, plan, words, err))
            return false;
    }
    if (parts == TELEPORT)
        set(world, root, TR_PROP_LABEL, (tr_value){.text = words});
    return true;
}

/* Its longest side fills the box, and it stands on the middle of the box's floor. */
static bool add_model(tr_world *world, tr_node root, tr_model *model, tr_box box, tr_error *err)
{
    tr_node node = tr_node_from_model(world, model, NULL, err);
    if (!node)
        return false;
    tr_box bounds = tr_node_bounds(world, node);
    double scale = tr_largest(tr_box_half(box)) / tr_max(tr_largest(tr_box_half(bounds)), 1e-8);
    tr_vec3 foot = {tr_box_centre(bounds).x, bounds.min.y, tr_box_centre(bounds).z};
    if (tr_finite(foot) && scale > 0)
        tr_node_set_pose(world, node, &(tr_pose){tr_scale(foot, -scale), TR_NO_TURN, tr_scale(TR_ONES, scale)});
    tr_node_place(world, node, root, "model");
    set(world, node, TR_PROP_SOLID, (tr_value){.flag = true});
    return true;
}

void tr_build_adjust(tr_world *world, tr_node node, const tr_build_spec *spec)
{
    const tr_catalogue_entry *entry = tr_catalogue_find(spec->what);
    tr_pose pose = tr_build_pose(spec);
    tr_node_set_pose(world, node, &pose);
    tr_node_set_angles(world, node, (tr_angles){spec->given & TR_BUILD_YAW ? spec->yaw : 0});
    if (entry && !(spec->given & TR_BUILD_COLOR))
        set_color(world, node, entry->color);
    else
        set(world, node, TR_PROP_COLOR, (tr_value){.color = spec->color, .unset = !(spec->given & TR_BUILD_COLOR)});
    char *tag = spec->given & TR_BUILD_TAG && *spec->tag ? tr_format("build:%s", spec->tag) : tr_copy_text("");
    set(world, node, TR_PROP_TAG, (tr_value){.text = {tag, strlen(tag)}});
    free(tag);
}

tr_node tr_build_make(tr_world *world, const tr_build_spec *spec, tr_model *model, tr_error *err)
{
    const tr_catalogue_entry *entry = tr_catalogue_find(spec->what);
    const part *parts = entry ? entry->parts : STAND_IN;
    bool is_one_shape = !is_part(parts + 1) && !parts->pitch && tr_same(parts->at, TR_ZERO);
    tr_node node = is_one_shape ? make_part(world, parts, err) : tr_node_create(world, TR_GROUP, NULL, err);
    if (!node)
        return TR_WORLD;
    if (!is_one_shape && !(model && !entry ? add_model(world, node, model, tr_build_box(spec), err)
                                           : add_parts(world, node, parts, spec, err))) {
        tr_node_delete(world, node);
        return TR_WORLD;
    }
    tr_build_adjust(world, node, spec);
    return node;
}

static bool has_shape_at(const tr_world *world, tr_node root, tr_vec3 at)
{
    TR_EACH_CHILD (node, world, root)
        if (tr_node_mesh(world, node) && tr_distance(tr_node_pose(world, node)->position, at) < 1e-3)
            return true;
    return false;
}

/* No two entries with different fields have the same number of shapes in the same places. A model is one part. */
unsigned tr_build_fields(const tr_world *world, tr_node node)
{
    ptrdiff_t shapes = 0;
    TR_EACH_CHILD (each, world, node)
        shapes += tr_node_mesh(world, each) != NULL;
    for (const tr_catalogue_entry *entry = TR_CATALOGUE; entry->name; entry++) {
        const part *plan = entry->parts;
        while (is_part(plan) && has_shape_at(world, node, plan->at))
            plan++;
        if (!is_part(plan) && plan - entry->parts == shapes)
            return entry->fields;
    }
    return PLAIN;
}
