#include "stage/checksum.h"

#include "base/text.h"
#include "scene/components/body.h"
#include "scene/components/control.h"
#include "scene/components/name.h"
#include "scene/plots/plot.h"
#include "scene/property.h"
#include "scene/transform.h"

#include <string.h>

/* Coarse enough that the last bits of another machine's sines seldom matter. */
static const double QUANTA_A_UNIT = 1e4;

static const uint32_t FNV_OFFSET_BASIS = 2166136261U, FNV_PRIME = 16777619;

static bool is_equipment(const tr_world *world, tr_node node)
{
    return (tr_kind_describe(tr_node_kind(world, node))->flags & TR_EQUIPMENT) || tr_node_is_render_only(world, node);
}

static bool is_counted(const tr_world *world, tr_node node, bool as_equipment)
{
    return !tr_node_name(world, node) && is_equipment(world, node) == as_equipment;
}

static long number_of(const tr_world *world, tr_node node)
{
    bool as_equipment = is_equipment(world, node);
    long number = 1;
    for (tr_node child = tr_node_first_child(world, tr_node_parent(world, node)); child != node;
         child = tr_node_next_sibling(world, child))
        number += is_counted(world, child, as_equipment);
    return as_equipment ? -number : number;
}

char *tr_route_to(const tr_world *world, tr_node node)
{
    tr_nodes line = {0};
    for (tr_node at = node; at; at = tr_node_parent(world, at))
        TR_PUSH(line, at);
    tr_buffer route = {0};
    while (line.count) {
        tr_node at = line.items[--line.count];
        const char *name = tr_node_name(world, at), *slash = line.count ? "/" : "";
        if (name)
            tr_buffer_print(&route, "%s%s", name, slash);
        else
            tr_buffer_print(&route, "%ld%s", number_of(world, at), slash);
    }
    free(line.items);
    return route.items;
}

static tr_node take_step(const tr_world *world, tr_node parent, const char *step)
{
    double number;
    if (!tr_parse_decimal(step, &number))
        return tr_find_child(world, parent, step);
    size_t count = 0;
    TR_EACH_CHILD (child, world, parent)
        if (is_counted(world, child, number < 0) && (double)++count == fabs(number))
            return child;
    return TR_WORLD;
}

tr_node tr_follow_route(const tr_world *world, const char *route)
{
    for (tr_node at = TR_WORLD;; route++) {
        size_t length = strcspn(route, "/");
        char *step = tr_copy(route, length);
        at = take_step(world, at, step);
        free(step);
        route += length;
        if (!at || !*route)
            return at;
    }
}

static void add_text(uint32_t *checksum, const char *text)
{
    for (; text && *text; text++)
        *checksum = (*checksum ^ (unsigned char)*text) * FNV_PRIME;
    *checksum *= FNV_PRIME;
}

static void add_numbers(uint32_t *checksum, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t steps = (uint64_t)llround(tr_clamp(numbers[i] * QUANTA_A_UNIT, -1e18, 1e18));
        for (int shift = 0; shift < 64; shift += 8)
            *checksum = (*checksum ^ (uint8_t)(steps >> shift)) * FNV_PRIME;
    }
}

static tr_value value_of(const tr_world *world, tr_node node, tr_property_id id)
{
    return tr_node_get(world, node, tr_property_by_id(id));
}

/* A formula's samples are left out, since where they fall can turn on the last bit of a sine. */
static void add_plot(uint32_t *checksum, const tr_plot *plot)
{
    add_text(checksum, plot->formula.bytes);
    if (!plot->samples || plot->samples->form != TR_POINT_SAMPLES || !plot->samples->count)
        return;
    tr_vec3 last = tr_sample_place(plot->samples, plot->samples->count - 1);
    add_numbers(checksum, (double[]){(double)plot->samples->count, last.x, last.y, last.z}, tr_finite(last) ? 4 : 1);
}

static void add_object(uint32_t *checksum, const tr_world *world, tr_node node)
{
    tr_vec3 at = tr_node_world_position(world, node), scale = tr_node_pose(world, node)->scale;
    tr_axes axes = tr_node_world_axes(world, node);
    const tr_vec3 vectors[] = {at, scale, axes.forward, axes.up};
    for (size_t i = 0; i < TR_COUNT(vectors); i++)
        add_numbers(checksum, (double[]){vectors[i].x, vectors[i].y, vectors[i].z}, 3);
    add_numbers(checksum, (double[]){tr_node_kind(world, node), value_of(world, node, TR_PROP_VISIBLE).flag}, 2);
    add_text(checksum, tr_node_name(world, node));
    add_text(checksum, value_of(world, node, TR_PROP_LABEL).text.bytes);
    if (tr_node_kind(world, node) & TR_ANY_TEXT)
        add_text(checksum, value_of(world, node, TR_PROP_TEXT).text.bytes);
    if (tr_node_plot(world, node))
        add_plot(checksum, tr_node_plot(world, node));
    if (tr_node_control(world, node))
        add_text(checksum, tr_node_control(world, node)->value.bytes);
}

static void add_color(uint32_t *checksum, const tr_world *world, tr_node node)
{
    tr_color color = value_of(world, node, TR_PROP_COLOR).color;
    add_numbers(checksum, (double[]){color.r, color.g, color.b, color.a}, 4);
}

tr_checksum tr_world_checksum(const tr_world *world)
{
    tr_checksum checksum = {0, FNV_OFFSET_BASIS, FNV_OFFSET_BASIS};
    TR_EACH_CHILD (root, world, TR_WORLD)
        TR_EACH_IN_TREE (node, world, root) {
            if (tr_node_is_render_only(world, node))
                continue;
            bool is_story = !is_equipment(world, node);
            checksum.objects += is_story;
            add_object(is_story ? &checksum.story : &checksum.looks, world, node);
            if (tr_node_kind(world, node) & (TR_SHAPE | TR_LIGHT | TR_ANY_SIGN))
                add_color(&checksum.looks, world, node);
        }
    return checksum;
}
