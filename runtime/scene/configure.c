/* Setting several properties as one step: everything is checked before anything changes. */
#include "scene/components/control.h"
#include "scene/components/line.h"
#include "scene/components/name.h"
#include "scene/components/ownership.h"
#include "scene/components/physics_material.h"
#include "scene/components/tag.h"
#include "scene/components/text_metrics.h"
#include "scene/components/velocity.h"
#include "scene/outdoors/grounding.h"
#include "scene/outdoors/outdoors.h"
#include "scene/plots/axes.h"
#include "scene/property.h"
#include "scene/query.h"
#include "scene/transform.h"

#include <string.h>

/* The last value given for each property that has to agree with another, or NULL. */
typedef struct {
    const tr_value *name, *parent, *near, *far, *fit, *lifetime, *mass, *velocity, *spin, *scale;
} linked_values;

bool tr_property_applies(const tr_world *world, tr_node node, const tr_property *property, tr_error *err)
{
    tr_kind kind = tr_node_kind(world, node);
    if (property->kinds & kind)
        return true;
    tr_kind wanted = property->kinds & TR_SHAPE ? TR_SHAPE : (tr_kind)(property->kinds & -property->kinds);
    const char *name = property->kinds == TR_CONTROL_OR_PANEL         ? "control or a panel"
                       : property->kinds == TR_TIED_CONTROL           ? "control with a variable"
                       : tr_property_id_of(property) == TR_PROP_DRAWN ? "line, a plot, a text or a formula"
                                                                      : tr_kind_noun(wanted);
    return tr_fail(err, TR_OBJECT, "%s is for a %s, and this object is a %s", property->name, name, tr_kind_noun(kind));
}

static bool check_value(const tr_setting *setting, tr_error *err)
{
    const tr_property *property = setting->property;
    const tr_value *value = &setting->value;
    if (!(value->unset && property->access->inherited) && !tr_value_in_range(&property->type, value)) {
        char *right = tr_type_describe(&property->type);
        tr_error_set(err, TR_VALUE, "%s must be %s", property->name, right);
        free(right);
        return false;
    }
    tr_property_id id = tr_property_id_of(property);
    size_t most = id == TR_PROP_FONT     ? TR_MAX_FONT_BYTES
                  : id == TR_PROP_TITLES ? TR_MAX_TITLE_BYTES
                                         : TR_MAX_TEXT_BYTES;
    if ((id == TR_PROP_TEXT || id == TR_PROP_LABEL || id == TR_PROP_FONT || id == TR_PROP_TITLES) &&
        value->text.size > most)
        return tr_fail(err, TR_LIMIT, "%s holds at most %zu bytes, not %zu", property->name, most, value->text.size);
    if (id == TR_PROP_POINTS && value->points.count > TR_MAX_LINE_POINTS)
        return tr_fail(err, TR_LIMIT, "a line has at most %d points, not %zu", TR_MAX_LINE_POINTS, value->points.count);
    if ((id == TR_PROP_NAME || id == TR_PROP_TAG) && strlen(value->text.bytes) != value->text.size)
        return tr_fail(err, TR_NAME, "%s cannot hold a NUL character", property->name);
    return id == TR_PROP_TAG ? tr_check_tags(value->text.bytes, err) : tr_control_check_size(setting, err);
}

static linked_values find_linked(const tr_setting *settings, size_t count)
{
    linked_values linked = {0};
    for (const tr_setting *setting = settings; setting && setting < settings + count; setting++) {
        tr_property_id id = tr_property_id_of(setting->property);
        const tr_value **place = id == TR_PROP_NAME       ? &linked.name
                                 : id == TR_PROP_PARENT   ? &linked.parent
                                 : id == TR_PROP_NEAR     ? &linked.near
                                 : id == TR_PROP_FAR      ? &linked.far
                                 : id == TR_PROP_FIT      ? &linked.fit
                                 : id == TR_PROP_LIFETIME ? &linked.lifetime
                                 : id == TR_PROP_MASS     ? &linked.mass
                                 : id == TR_PROP_VELOCITY ? &linked.velocity
                                 : id == TR_PROP_SPIN     ? &linked.spin
                                 : id == TR_PROP_SCALE    ? &linked.scale
                                                          : NULL;
        if (place)
            *place = &setting->value;
    }
    return linked;
}

typedef struct {
    tr_node parent;
    const char *name;
} place;

static place place_for(const tr_world *world, tr_node node, const linked_values *linked)
{
    const char *name = linked->name ? linked->name->text.bytes : tr_node_name(world, node);
    return (place){linked->parent ? linked->parent->node : tr_node_parent(world, node), name && *name ? name : NULL};
}

static bool check_read_only(const tr_world *world, tr_node node, const tr_setting *setting, tr_error *err)
{
    const tr_property *property = setting->property;
    return !property->access->read_only || tr_node_get(world, node, property).number == setting->value.number ||
           tr_fail(err, TR_VALUE, "%s can only be read", property->name);
}

static bool check_owned(const tr_world *world, tr_node node, const linked_values *linked, tr_error *err)
{
    bool moves = linked->parent && linked->parent->node != tr_node_parent(world, node);
    bool ends = linked->lifetime && linked->lifetime->number > 0;
    tr_node root = (moves || ends) && node != tr_world_first_camera(world) ? tr_node_owned_root(world, node) : TR_WORLD;
    /* What is attached to an avatar is the script's, such as a flag that it carries. */
    if (!root || (node != root && !tr_node_build(world, root)))
        return true;
    const char *what = tr_node_build(world, root) ? "build" : "avatar";
    if (ends)
        return tr_fail(err, TR_OBJECT, "a visitor's %s, or a part of one, takes no -lifetime", what);
    if (node == root)
        return tr_fail(err, TR_OBJECT, "a visitor's %s cannot become a part of another object; move it instead", what);
    return tr_node_contains(world, root, linked->parent->node) ||
           tr_fail(err, TR_OBJECT, "a part of a visitor's %s cannot be taken out of it; clone the part instead", what);
}

static double extent_to_be(const tr_world *world, tr_node node, const linked_values *linked)
{
    if (linked->fit)
        return linked->fit->number;
    double extent = tr_node_extent(world, node), scale = tr_largest(tr_abs(tr_node_pose(world, node)->scale));
    return linked->scale && scale > 0 ? extent / scale * tr_largest(tr_abs(linked->scale->vector)) : extent;
}

static bool check_rigid(const tr_world *world, tr_node node, const linked_values *linked, tr_error *err)
{
    double mass = linked->mass ? linked->mass->number : tr_node_physics_material(world, node).mass;
    if (mass == 0)
        return true;
    if (mass < TR_MIN_MASS)
        return tr_fail(err, TR_VALUE, "-mass must be 0, or at least %g", TR_MIN_MASS);
    double extent = linked->mass || linked->scale || linked->fit ? extent_to_be(world, node, linked) : 0;
    if (extent > TR_MAX_RIGID_SIZE)
        return tr_fail(err, TR_LIMIT, "an object with a -mass can be at most %g m across, not %g", TR_MAX_RIGID_SIZE,
                       extent);
    return !(linked->mass || linked->velocity || linked->spin) ||
           tr_check_rigid_speed(linked->velocity ? linked->velocity->vector : tr_node_velocity(world, node),
                                linked->spin ? linked->spin->vector : tr_node_spin(world, node), err);
}

static bool check_linked(const tr_world *world, tr_node node, const linked_values *linked, tr_error *err)
{
    if (linked->near || linked->far) {
        double near = linked->near ? linked->near->number : tr_node_lens(world, node)->near;
        double far = linked->far ? linked->far->number : tr_node_lens(world, node)->far;
        if (near >= far)
            return tr_fail(err, TR_VALUE, "-near (%g) must be less than -far (%g)", near, far);
    }
    if (linked->lifetime && linked->lifetime->number > 0 && node == tr_world_first_camera(world))
        return tr_fail(err, TR_OBJECT, "the first camera cannot be deleted, so it takes no -lifetime");
    if (linked->fit && tr_node_extent(world, node) == 0)
        return tr_fail(err, TR_VALUE, "-fit needs an object that has some size; give it parts first");
    if (!linked->name && !linked->parent)
        return true;
    place wanted = place_for(world, node, linked);
    return tr_node_check_place(world, node, wanted.parent, wanted.name, err);
}

static int compare_places(const void *a, const void *b)
{
    const place *x = a, *y = b;
    return x->parent != y->parent ? (x->parent > y->parent) - (x->parent < y->parent) : strcmp(x->name, y->name);
}

/* Objects that each fit their new place may still clash with one another. */
static bool check_distinct(const tr_world *world, const tr_nodes *nodes, const linked_values *linked, tr_error *err)
{
    place *places = tr_alloc(nodes->count, sizeof *places);
    size_t count = 0;
    TR_EACH (node, *nodes) {
        places[count] = place_for(world, *node, linked);
        count += places[count].name != NULL;
    }
    qsort(places, count, sizeof *places, compare_places);
    bool distinct = true;
    for (size_t i = 1; i < count && distinct; i++)
        if (compare_places(&places[i - 1], &places[i]) == 0)
            distinct = tr_fail(err, TR_NAME, "two siblings would be named \"%s\"; names are unique among siblings",
                               places[i].name);
    free(places);
    return distinct;
}

static bool check_all(const tr_world *world, const tr_nodes *nodes, const tr_setting *settings, size_t count,
                      const linked_values *linked, tr_error *err)
{
    for (size_t i = 0; i < count; i++)
        if (!check_value(&settings[i], err))
            return false;
    TR_EACH (node, *nodes) {
        for (size_t i = 0; i < count; i++)
            if (!tr_property_applies(world, *node, settings[i].property, err) ||
                !check_read_only(world, *node, &settings[i], err))
                return false;
        if (!check_owned(world, *node, linked, err) || !check_linked(world, *node, linked, err))
            return false;
    }
    return nodes->count < 2 || !(linked->name || linked->parent) || check_distinct(world, nodes, linked, err);
}

bool tr_nodes_check(const tr_world *world, const tr_nodes *nodes, const tr_setting *settings, size_t count,
                    tr_error *err)
{
    linked_values linked = find_linked(settings, count);
    if (!check_all(world, nodes, settings, count, &linked, err))
        return false;
    TR_EACH (node, *nodes)
        if (!check_rigid(world, *node, &linked, err) || !tr_control_check_settings(world, *node, settings, count, err))
            return false;
    return true;
}

static void apply(tr_world *world, const tr_nodes *nodes, const tr_setting *settings, size_t count)
{
    linked_values linked = find_linked(settings, count);
    TR_EACH (node, *nodes) {
        if (linked.name || linked.parent) {
            place wanted = place_for(world, *node, &linked);
            tr_node_place(world, *node, wanted.parent, wanted.name);
        }
        for (const tr_setting *setting = settings; setting && setting < settings + count; setting++)
            if (setting->property->access->set)
                setting->property->access->set(world, *node, setting->property, &setting->value);
    }
}

bool tr_nodes_configure(tr_world *world, const tr_nodes *nodes, const tr_setting *settings, size_t count, tr_error *err)
{
    if (!tr_nodes_check(world, nodes, settings, count, err))
        return false;
    apply(world, nodes, settings, count);
    TR_EACH (node, *nodes) {
        tr_scenery_supersede(world, *node);
        tr_node_apply_grounding(world, *node);
    }
    return true;
}

/* Spared the limits on rigid bodies and sliders: a replica is told a mass and a speed, or the ends of a range, one at a
 * time and in either order. Physics and the sliders hold to their limits whatever they find. */
bool tr_node_set(tr_world *world, tr_node node, tr_property_id id, tr_value value, tr_error *err)
{
    tr_nodes nodes = {&node, 1, 0};
    tr_setting setting = {tr_property_by_id(id), value};
    linked_values linked = find_linked(&setting, 1);
    if (!check_all(world, &nodes, &setting, 1, &linked, err))
        return false;
    apply(world, &nodes, &setting, 1);
    return true;
}
