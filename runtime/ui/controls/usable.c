/* Finds the usable objects in view, where they are in the picture, and what to call them. */
#include "ui/controls/usable.h"

#include "asset/mesh.h"
#include "net/protocol/build.h"
#include "render/overlay/hit_regions.h"
#include "scene/components/control.h"
#include "scene/components/label.h"
#include "scene/components/material.h"
#include "scene/components/name.h"
#include "scene/components/rig.h"
#include "scene/components/sign.h"
#include "scene/components/tag.h"
#include "scene/draggable.h"
#include "scene/query.h"
#include "scene/transform.h"

#include <string.h>

/* From each source of candidates; and of one object's parts. */
enum { MOST_CANDIDATES = 5000, MOST_PARTS_TRIED = 16, LONGEST_NAME = 80 };

/* In metres: how far the search of the view first reaches. */
static const double FIRST_REACH = 4;

/* What the script's handlers of the pointer are for. */
typedef struct {
    tr_nodes objects; /* sorted */
    tr_texts tags;
    bool takes_world, takes_screen;
} filters;

typedef struct {
    tr_node node;
    bool is_on_screen;
    bool is_anonymous; /* only a handler with no -object would hear of it */
    double distance;
    tr_area area;
} stop;

static int order(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_handle(const void *a, const void *b)
{
    tr_node first = *(const tr_node *)a, second = *(const tr_node *)b;
    return (first > second) - (first < second);
}

static int by_distance(const void *a, const void *b)
{
    const stop *first = a, *second = b;
    int nearer = first->is_anonymous != second->is_anonymous ? first->is_anonymous - second->is_anonymous
                                                             : order(first->distance, second->distance);
    return nearer ? nearer : by_handle(&first->node, &second->node);
}

static int by_place(const void *a, const void *b)
{
    const stop *first = a, *second = b;
    const tr_area *p = &first->area, *q = &second->area;
    int across = order(round(p->x + p->width / 2), round(q->x + q->width / 2));
    int down = order(round(p->y + p->height / 2), round(q->y + q->height / 2));
    const int orders[] = {second->is_on_screen - first->is_on_screen, first->is_anonymous - second->is_anonymous,
                          first->is_on_screen ? down : 0, across, down};
    for (size_t i = 0; i < TR_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return by_distance(a, b);
}

static void sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count)
        qsort(items, count, size, compare);
}

static filters read_filters(const tr_visitor *visitor)
{
    const tr_visit *visit = tr_visitor_state(visitor);
    const char *lists[] = {visit->down_filters, visit->up_filters, visit->hover_filters, visit->drag_filters};
    filters f = {0};
    for (size_t i = 0; i < TR_COUNT(lists); i++) {
        char *words = tr_copy_text(lists[i] ? lists[i] : ""), *rest;
        for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
            uint64_t id = strtoull(word, NULL, 10);
            if (id && tr_visitor_node(visitor, id))
                TR_PUSH(f.objects, tr_visitor_node(visitor, id));
            if (*word == '@')
                TR_PUSH(f.tags, tr_copy_text(word + 1));
            f.takes_screen |= strcmp(word, "any") == 0;
            f.takes_world |= f.takes_screen || strcmp(word, "world") == 0;
        }
        free(words);
    }
    sort(f.objects.items, f.objects.count, sizeof(tr_node), by_handle);
    return f;
}

static bool is_singled_out(const filters *f, const tr_world *world, tr_node node)
{
    TR_EACH (tag, f->tags)
        if (tr_node_has_tag(world, node, *tag))
            return true;
    return tr_node_drag_plane(world, node) != TR_NO_PLANE ||
           (f->objects.count && bsearch(&node, f->objects.items, f->objects.count, sizeof node, by_handle));
}

static unsigned purpose_of_build(const tr_world *world, tr_node node)
{
    return tr_node_build(world, node) ? tr_build_fields(world, node) & (TR_BUILD_TARGET | TR_BUILD_URL) : 0;
}

/* The object that stands for a piece: a door for its handle, and a model for its many meshes. TR_WORLD if it is of no
 * use. */
static tr_node usable_around(const filters *f, const tr_visitor *visitor, tr_node piece)
{
    const tr_world *world = tr_visitor_world(visitor);
    tr_node root = tr_node_owned_root(world, piece), whole = root ? root : piece;
    bool is_on_screen = tr_node_is_on_screen(world, piece);
    if (tr_node_control(world, piece) || (root && root == tr_visitor_avatar(visitor) && !is_on_screen))
        return TR_WORLD;
    for (tr_node node = piece; node; node = tr_node_parent(world, node)) {
        if (is_singled_out(f, world, node))
            return node;
        if (!root && tr_node_model(world, node))
            whole = node;
    }
    if (is_on_screen)
        return f->takes_screen && tr_node_sign(world, piece)->fade_time == 0 ? piece : TR_WORLD;
    return f->takes_world || (root && purpose_of_build(world, root)) ? whole : TR_WORLD;
}

/* Reaches twice as far each time, so that a crowded world is searched only nearby. */
static void find_nearest_drawables(const tr_world *world, const tr_screen_layout *layout, tr_view view, tr_nodes *found)
{
    double far = view.far;
    view = tr_screen_fit_view(layout, &view);
    view.far = tr_min(view.near + FIRST_REACH, far);
    for (size_t searched = 0;; searched = found->count, view.far = tr_min(2 * view.far, far)) {
        tr_region frustum = tr_view_frustum(&view, layout->picture.width / layout->picture.height);
        tr_find_drawables(world, &frustum, found);
        found->count = (size_t)tr_min((double)found->count, (double)(searched + MOST_CANDIDATES));
        if (found->count >= MOST_CANDIDATES || view.far >= far)
            return;
        view.near = view.far;
    }
}

static void append_some(tr_nodes *to, const tr_nodes *from)
{
    for (size_t i = 0; i < from->count && i < MOST_CANDIDATES; i++)
        TR_PUSH(*to, from->items[i]);
}

static tr_nodes find_candidates(const tr_console *c, const tr_view *view, const filters *f)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    tr_screen_layout layout = tr_panel_layout(&c->hud.panel);
    tr_nodes found = {0}, tagged = {0};
    find_nearest_drawables(world, &layout, *view, &found);
    if (c->hud.panel.regions)
        TR_EACH (region, c->hud.panel.regions->all)
            if (tr_node_exists(world, region->node))
                TR_PUSH(found, region->node);
    /* These are listed outright, so that no crowd of nearer things hides them. */
    TR_EACH (tag, f->tags)
        if (tagged.count + tr_count_tagged(world, *tag) <= MOST_CANDIDATES)
            tr_find_tagged(world, *tag, &tagged);
    append_some(&found, &tagged);
    append_some(&found, &f->objects);
    append_some(&found, tr_world_draggables(world));
    TR_EACH (node, found)
        *node = usable_around(f, c->visitor, *node);
    sort(found.items, found.count, sizeof(tr_node), by_handle);
    free(tagged.items);
    return found;
}

/* The last drawing's region for the object, or a part of it, as a sign on the screen or else as a label; or NULL. */
static const tr_hit_region *region_of(const tr_console *c, tr_node object, bool as_sign)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    if (c->hud.panel.regions)
        TR_EACH (region, c->hud.panel.regions->all)
            if (tr_node_exists(world, region->node) && tr_node_is_on_screen(world, region->node) == as_sign &&
                tr_node_contains(world, object, region->node))
                return region;
    return NULL;
}

static tr_area area_of_region(const tr_screen_layout *layout, const tr_hit_region *region)
{
    const tr_affine *frame = &region->frame;
    tr_vec3 corner = tr_screen_point(layout, 0, 0);
    double width = (fabs(frame->x.x) * region->size.width + fabs(frame->y.x) * region->size.height) * layout->unit;
    double height = (fabs(frame->x.y) * region->size.width + fabs(frame->y.y) * region->size.height) * layout->unit;
    return (tr_area){(frame->origin.x - corner.x) * layout->unit - width / 2,
                     (corner.y - frame->origin.y) * layout->unit - height / 2, width, height};
}

/* Within the picture. A corner behind the eye is brought just ahead of it, and so lies far out to its side. */
static tr_area area_of_box(const tr_screen_layout *layout, const tr_view *view, tr_box box)
{
    double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    bool is_ahead = false;
    for (int i = 0; i < 8; i++) {
        tr_vec3 corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y, i & 4 ? box.max.z : box.min.z};
        double depth = tr_dot(tr_sub(corner, view->eye), view->axes.forward), x = 0, y = 0;
        is_ahead |= depth > view->near && depth < view->far;
        corner = tr_add_scaled(corner, view->axes.forward, tr_max(2 * view->near - depth, 0));
        tr_screen_project(layout, view, corner, &x, &y);
        left = tr_min(left, x);
        top = tr_min(top, y);
        right = tr_max(right, x);
        bottom = tr_max(bottom, y);
    }
    tr_area area = {left - 0.5, top - 0.5, right - left + 1, bottom - top + 1};
    return is_ahead ? tr_area_common(area, layout->picture) : (tr_area){0};
}

bool tr_usable_area(const tr_console *c, const tr_view *view, tr_node object, tr_area *area)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    tr_screen_layout layout = tr_panel_layout(&c->hud.panel);
    if (!object || !tr_node_exists(world, object) || !tr_view_shows(view, world, object))
        return false;
    const tr_hit_region *sign = region_of(c, object, true);
    if (sign)
        *area = tr_area_common(area_of_region(&layout, sign), (tr_area){0, 0, layout.size.width, layout.size.height});
    else
        *area = tr_node_is_on_screen(world, object) ? (tr_area){0}
                                                    : area_of_box(&layout, view, tr_node_bounds(world, object));
    return area->width > 0;
}

void tr_find_usable(const tr_console *c, tr_nodes *found)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    tr_view view = tr_viewpoint_view(c->viewpoint, c->visitor);
    filters f = read_filters(c->visitor);
    tr_nodes candidates = find_candidates(c, &view, &f);
    TR_ARRAY(stop) stops = {0};
    for (size_t i = 0; i < candidates.count; i++) {
        stop each = {candidates.items[i]};
        if ((i && each.node == candidates.items[i - 1]) || !tr_usable_area(c, &view, each.node, &each.area))
            continue;
        each.is_on_screen = tr_node_is_on_screen(world, each.node);
        each.is_anonymous =
            !each.is_on_screen && !is_singled_out(&f, world, each.node) && !purpose_of_build(world, each.node);
        each.distance = each.is_on_screen ? 0 : tr_distance(view.eye, tr_node_world_position(world, each.node));
        TR_PUSH(stops, each);
    }
    sort(stops.items, stops.count, sizeof(stop), by_distance);
    stops.count = stops.count < TR_MOST_FOCUS_STOPS ? stops.count : TR_MOST_FOCUS_STOPS;
    sort(stops.items, stops.count, sizeof(stop), by_place);
    found->count = 0;
    TR_EACH (each, stops)
        TR_PUSH(*found, each->node);
    free(stops.items);
    free(candidates.items);
    free(f.objects.items);
    tr_texts_free(&f.tags);
}

/* Tries the middle of a box's place in the picture, and then points towards its corners. */
static tr_hit hit_within(const tr_console *c, const tr_view *view, tr_node object, tr_box box)
{
    static const double SHARES[][2] = {{0.5, 0.5},  {0.5, 0.2},  {0.2, 0.5},  {0.8, 0.5}, {0.5, 0.8},
                                       {0.5, 0.06}, {0.06, 0.5}, {0.94, 0.5}, {0.5, 0.94}};
    const tr_world *world = tr_visitor_world(c->visitor);
    tr_screen_layout layout = tr_panel_layout(&c->hud.panel);
    tr_area area = area_of_box(&layout, view, box);
    for (size_t i = 0; i < TR_COUNT(SHARES) && area.width > 0; i++) {
        tr_line_of_sight sight =
            tr_screen_unproject(&layout, view, area.x + SHARES[i][0] * area.width, area.y + SHARES[i][1] * area.height);
        tr_ray ray = {tr_add_scaled(sight.start, sight.direction, view->near),
                      sight.direction,
                      view->far,
                      tr_visitor_avatar(c->visitor),
                      .user = view->user,
                      .eye = &view->axes};
        tr_hit hit = tr_pick(world, &ray);
        if (hit.node && tr_node_contains(world, object, hit.node))
            return hit;
    }
    return (tr_hit){TR_WORLD};
}

tr_hit tr_usable_hit(const tr_console *c, tr_node object)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    tr_view view = tr_viewpoint_view(c->viewpoint, c->visitor);
    if (!tr_usable_area(c, &view, object, &(tr_area){0}))
        return (tr_hit){TR_WORLD};
    const tr_hit_region *region = region_of(c, object, true);
    if (region)
        return (tr_hit){region->node, .point = {region->frame.origin.x, region->frame.origin.y, 0}};
    tr_hit hit = hit_within(c, &view, object, tr_node_bounds(world, object));
    /* Its parts may be small and far apart. */
    int tried = 0;
    for (tr_node part = tr_node_first_child(world, object); part && !hit.node && tried++ < MOST_PARTS_TRIED;
         part = tr_node_next_in_tree(world, object, part))
        hit = hit_within(c, &view, object, tr_node_bounds(world, part));
    region = hit.node ? NULL : region_of(c, object, false);
    return region ? (tr_hit){region->node, .point = tr_box_centre(tr_node_bounds(world, region->node))} : hit;
}

/* Only words that can be seen: someone who runs a script alone has the hidden ones in their world too. */
static tr_text words_on(const tr_world *world, tr_node object)
{
    int tried = 0;
    for (tr_node part = object; part && tried++ < MOST_PARTS_TRIED; part = tr_node_next_in_tree(world, object, part)) {
        const tr_sign *sign = tr_node_sign(world, part);
        const tr_material_values *look = &tr_node_material(world, part)->values;
        if (!tr_node_shown(world, part) || look->opacity == 0)
            continue;
        if (tr_node_label(world, part).size)
            return tr_node_label(world, part);
        if (sign && sign->text.size && sign->size > 0 && look->diffuse.a > 0)
            return sign->text;
    }
    return TR_NO_TEXT;
}

static const char *kind_word(const tr_world *world, tr_node object)
{
    static const char *const SHAPES[] = {[TR_CUBE] = "cube",         [TR_SPHERE] = "sphere", [TR_PYRAMID] = "pyramid",
                                         [TR_CYLINDER] = "cylinder", [TR_DISC] = "disc",     [TR_TORUS] = "torus"};
    const tr_mesh *mesh = tr_node_mesh(world, object);
    if (mesh && (mesh->unit_shape || mesh->is_unit_shape))
        return SHAPES[mesh->primitive.shape];
    return mesh || tr_node_model(world, object) ? "model" : tr_kind_name(tr_node_kind(world, object));
}

char *tr_usable_name(const tr_world *world, tr_node object)
{
    char *words = tr_text_printable(words_on(world, object));
    const char *name = tr_node_name(world, object), *tags = tr_node_tags(world, object);
    unsigned purpose = purpose_of_build(world, object);
    const char *kind = !purpose ? kind_word(world, object) : purpose & TR_BUILD_URL ? "link" : "teleport";
    char *chosen = tr_shortened(*words ? words : name ? name : *tags && !purpose ? tags : kind, LONGEST_NAME);
    free(words);
    return chosen;
}
