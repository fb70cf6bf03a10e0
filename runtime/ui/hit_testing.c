/* Matches objects against the filters that the host announces, and tests a pixel against the last drawing's regions. */
#include "ui/hit_testing.h"

#include "collision/transparency.h"
#include "render/overlay/hit_regions.h"
#include "scene/components/material.h"
#include "scene/components/sign.h"
#include "scene/components/tag.h"
#include "scene/draggable.h"
#include "scene/query.h"

#include <string.h>

static bool is_in_tagged(const tr_world *world, tr_node node, const char *tag)
{
    while (node && !tr_node_has_tag(world, node, tag))
        node = tr_node_parent(world, node);
    return node != TR_WORLD;
}

static bool is_named_by(const tr_visitor *visitor, const char *filter, tr_node node)
{
    const tr_world *world = tr_visitor_world(visitor);
    if (*filter == '@')
        return is_in_tagged(world, node, filter + 1);
    uint64_t id = strtoull(filter, NULL, 10);
    tr_node named = id ? tr_visitor_node(visitor, id) : TR_WORLD;
    return named && tr_node_exists(world, named) && tr_node_contains(world, named, node);
}

static bool passes_filter(const tr_visitor *visitor, const char *filter, tr_node node)
{
    const tr_world *world = tr_visitor_world(visitor);
    bool is_on_screen = tr_node_is_on_screen(world, node);
    /* A sign that fades is a caption, which comes over a game unasked. */
    if (strcmp(filter, "any") == 0)
        return !is_on_screen || tr_node_sign(world, node)->fade_time == 0;
    return strcmp(filter, "world") == 0 ? !is_on_screen : is_named_by(visitor, filter, node);
}

/* So that labels do not hide the ground from a handler that wants only the place. */
static bool passes_filter_on_screen(const tr_visitor *visitor, const char *filter, tr_node node)
{
    return strcmp(filter, "world") != 0 && passes_filter(visitor, filter, node);
}

static bool passes_as_any(const tr_visitor *visitor, const char *filter, tr_node node)
{
    return strcmp(filter, "any") == 0 && passes_filter(visitor, filter, node);
}

static bool is_for_places(const tr_visitor *visitor, const char *filter, tr_node unused)
{
    return strcmp(filter, "world") == 0;
}

typedef bool filter_test(const tr_visitor *visitor, const char *filter, tr_node node);

static bool search_filters(const tr_visitor *visitor, unsigned events, tr_node node, filter_test *test)
{
    const tr_visit *visit = tr_visitor_state(visitor);
    const char *lists[] = {visit->down_filters, visit->up_filters, visit->hover_filters, visit->drag_filters};
    bool passes = false;
    for (size_t i = 0; i < TR_COUNT(lists) && !passes; i++) {
        if (!(events >> i & 1) || !lists[i])
            continue;
        char *words = tr_copy_text(lists[i]), *rest;
        for (char *word = strtok_r(words, " ", &rest); word && !passes; word = strtok_r(NULL, " ", &rest))
            passes = test(visitor, word, node);
        free(words);
    }
    return passes;
}

static bool any_filter(const tr_visitor *visitor, unsigned events, tr_node node, filter_test *test)
{
    return node && tr_node_exists(tr_visitor_world(visitor), node) && search_filters(visitor, events, node, test);
}

bool tr_script_hears_any(const tr_visitor *visitor, unsigned events, tr_node node)
{
    return any_filter(visitor, events, node, passes_as_any);
}

bool tr_script_hears_places(const tr_visitor *visitor, unsigned events)
{
    return search_filters(visitor, events, TR_WORLD, is_for_places);
}

bool tr_script_hears(const tr_visitor *visitor, unsigned events, tr_node node)
{
    return any_filter(visitor, events, node, passes_filter);
}

bool tr_script_names(const tr_visitor *visitor, unsigned events, tr_node node)
{
    return any_filter(visitor, events, node, is_named_by);
}

static bool covers(const tr_world *world, const tr_hit_region *region, tr_vec3 point)
{
    const tr_affine *frame = &region->frame;
    tr_vec3 offset = tr_sub(point, frame->origin);
    double area = tr_cross(frame->x, frame->y).z;
    double u = 0.5 + tr_cross(offset, frame->y).z / (area * region->size.width);
    double v = 0.5 - tr_cross(frame->x, offset).z / (area * region->size.height);
    if (!(u >= 0 && u <= 1 && v >= 0 && v <= 1) || !tr_node_exists(world, region->node) ||
        !tr_node_shown(world, region->node))
        return false;
    return !tr_node_is_on_screen(world, region->node) || !tr_sign_is_clear_at(world, region->node, u, v);
}

static bool takes(const tr_visitor *visitor, unsigned events, tr_node node)
{
    const tr_world *world = tr_visitor_world(visitor);
    tr_node root = tr_node_owned_root(world, node);
    if (root && root == tr_visitor_avatar(visitor) && !tr_node_is_on_screen(world, node))
        return false;
    return (root && tr_node_build(world, root)) || ((events & TR_HEARS_DRAG) && tr_draggable_around(world, node)) ||
           any_filter(visitor, events, node, passes_filter_on_screen);
}

tr_hit tr_pick_on_screen(const tr_panel *panel, const tr_visitor *visitor, unsigned events, double x, double y)
{
    const tr_world *world = tr_visitor_world(visitor);
    tr_screen_layout layout = tr_panel_layout(panel);
    tr_vec3 point = tr_screen_point(&layout, x, y);
    const tr_hit_region *top = NULL;
    if (!panel->regions)
        return (tr_hit){TR_WORLD};
    TR_EACH (region, panel->regions->all)
        if ((!top || region->depth < top->depth || (region->depth == top->depth && region->rank >= top->rank)) &&
            covers(world, region, point) && takes(visitor, events, region->node))
            top = region;
    if (!top)
        return (tr_hit){TR_WORLD};
    bool is_sign = tr_node_is_on_screen(world, top->node);
    return (tr_hit){top->node, .point = is_sign ? point : tr_box_centre(tr_node_bounds(world, top->node))};
}
