/* Commands that cast rays, find nearby objects and emit particles. */
#include "collision/picking.h"
#include "collision/sweep.h"
#include "scene/components/emitter.h"
#include "scene/components/lifetime.h"
#include "scene/components/tag.h"
#include "scene/query.h"
#include "scene/transform.h"
#include "script/binding/command.h"
#include "script/run.h"

static void put(Tcl_Obj *dict, const char *key, Tcl_Obj *value)
{
    tr_append(dict, Tcl_NewStringObj(key, -1));
    tr_append(dict, value);
}

static tr_node object_at(const tr_argument *spot)
{
    return spot->nodes.count ? spot->nodes.items[0] : TR_WORLD;
}

static tr_vec3 point_at(const tr_call *call, const tr_argument *spot)
{
    return object_at(spot) ? tr_node_world_position(call->world, object_at(spot)) : spot->value.vector;
}

static bool cast_ray(tr_call *call)
{
    const tr_argument *start = &call->arg[0], *reach = &call->arg[2];
    tr_ray ray = {.start = point_at(call, start),
                  .direction = call->arg[1].value.vector,
                  .reach = reach->word ? reach->value.number : TR_MAX_DISTANCE,
                  .ignored = object_at(start),
                  .solid_only = call->arg[3].value.flag};
    if (!tr_normalize(&ray.direction))
        return tr_fail(&call->err, TR_VALUE, "the direction must not be 0 0 0");
    tr_hit hit = tr_pick(call->world, &ray);
    Tcl_Obj *dict = Tcl_NewObj();
    if (hit.node) {
        put(dict, "object", tr_new_node(hit.node));
        put(dict, "point", tr_new_tidy_vector(hit.point));
        put(dict, "normal", tr_new_tidy_vector(hit.normal));
        put(dict, "distance", Tcl_NewDoubleObj(tr_tidy(hit.distance, hit.distance)));
    }
    return tr_return(call, dict);
}

typedef struct {
    tr_node node;
    double distance;
} neighbour;

typedef TR_ARRAY(neighbour) neighbours;

static int by_node(const void *a, const void *b)
{
    const neighbour *x = a, *y = b;
    return x->node != y->node ? (x->node > y->node) - (x->node < y->node)
                              : (x->distance > y->distance) - (x->distance < y->distance);
}

static int by_distance(const void *a, const void *b)
{
    const neighbour *x = a, *y = b;
    return x->distance != y->distance ? (x->distance > y->distance) - (x->distance < y->distance) : by_node(a, b);
}

/* Leaves each object once, at the distance of its nearest drawable. */
static void put_nearest_first(neighbours *all)
{
    if (!all->count)
        return;
    qsort(all->items, all->count, sizeof *all->items, by_node);
    size_t kept = 1;
    TR_EACH (each, *all)
        if (each->node != all->items[kept - 1].node)
            all->items[kept++] = *each;
    all->count = kept;
    qsort(all->items, all->count, sizeof *all->items, by_distance);
}

/* What a drawable is found as: the innermost object around it with the tag, or with no tag the outermost. */
static tr_node found_as(const tr_world *world, tr_node drawable, const char *tag)
{
    while (drawable && (tag ? !tr_node_has_tag(world, drawable, tag) : tr_node_parent(world, drawable) != TR_WORLD))
        drawable = tr_node_parent(world, drawable);
    return drawable;
}

static neighbours find_neighbours(const tr_call *call, double radius, const char *tag)
{
    const tr_world *world = call->world;
    tr_node self = object_at(&call->arg[0]);
    tr_vec3 centre = point_at(call, &call->arg[0]);
    tr_region region = tr_region_from_box(tr_box_around(centre, tr_scale(TR_ONES, radius)));
    tr_nodes drawables = {0};
    tr_find_drawables(world, &region, &drawables);
    neighbours all = {0};
    TR_EACH (drawable, drawables) {
        tr_node root = tr_node_is_collidable(world, *drawable) ? found_as(world, *drawable, tag) : TR_WORLD;
        if (!root || (self && (tr_node_contains(world, self, *drawable) || tr_node_contains(world, root, self))))
            continue;
        tr_oriented_box box = tr_drawable_box(world, *drawable);
        double distance = tr_distance(centre, tr_closest_point_in_box(&box, centre));
        if (distance <= radius + 1e-9)
            TR_PUSH(all, (neighbour){root, distance});
    }
    free(drawables.items);
    return all;
}

static bool find_objects_near(tr_call *call)
{
    const char *tag = call->arg[2].word ? call->arg[2].value.text.bytes : NULL;
    neighbours all = find_neighbours(call, call->arg[1].value.number, tag && *tag == '@' ? tag + 1 : tag);
    put_nearest_first(&all);
    Tcl_Obj *handles = Tcl_NewObj();
    TR_EACH (each, all)
        tr_append(handles, tr_new_node(each->node));
    free(all.items);
    return tr_return(call, handles);
}

static bool emit_particles(tr_call *call)
{
    enum { PATTERNS = 1000000 };
    tr_node node = tr_node_create(call->world, TR_GROUP, NULL, &call->err);
    if (!node)
        return false;
    tr_emitter emitter = tr_node_emitter(call->world, node);
    emitter.preset = call->arg[0].value.choice;
    emitter.pattern = (double)(tr_hash_number(node) % PATTERNS);
    emitter.since = tr_run_clock(call->script);
    tr_node_set_emitter(call->world, node, &emitter);
    if (!tr_finish_making(call, node))
        return false;
    emitter = tr_node_emitter(call->world, node);
    if (isinf(tr_node_end_time(call->world, node)))
        tr_node_set_end_time(call->world, node, emitter.since + tr_preset_seconds((tr_preset)emitter.preset));
    return true;
}

// clang-format off
const tr_command TR_COLLISION_COMMANDS[] = {
    {"CastRay", cast_ray, "objectOrPoint:spot direction:vector -reach:radius -solid:flag", TR_QUERY,
     "What a ray along a world direction meets first, to the triangle: a dict of `object` (the piece), `point`, `normal` "
     "and `distance`, or an empty one. A ray from an object starts at its origin and passes through it and its parts. "
     "`-solid 1` meets only what is `-solid`.",
     "set hit [CastRay tank {0 0 1} -reach 50]"},
    {"FindObjectsNear", find_objects_near, "objectOrPoint:spot distance:radius -tag:text", TR_QUERY,
     "The top-level objects, or those with the tag, that have the box of a shown piece within that distance of the "
     "point or the object's origin; nearest first. The object itself is left out.",
     "foreach tree [FindObjectsNear tank 20 -tag tree] { SetObject $tree -color orange }"},
    {"EmitParticles", emit_particles, "preset:preset", TR_PROPERTIES,
     "A group that gives off particles. `explosion`, `sparks` and `confetti` are bursts, which delete themselves; "
     "`fire`, `smoke` and `fountain` go on until deleted, or die down as a `-lifetime` ends. `-scale` sizes them, "
     "`-color` recolours them and `-amount` multiplies their number.",
     "EmitParticles explosion -at {0 1 0} -scale 2"},
    {0},
};
// clang-format on
