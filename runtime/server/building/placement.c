#include "server/building/placement.h"

#include "scene/node.h"
#include "scene/transform.h"

enum {
    OBJECTS_A_FRAME = 1500,
    AUDITS_A_FRAME = 512,
    MOST_OBJECTS = TR_MAX_OBJECTS / 2, /* builds leave the rest to the script and the avatars */
};

void tr_placement_free(tr_placement *placement)
{
    tr_table_free(&placement->by_id);
    free(placement->all.items);
    free(placement->queue.items);
    free(placement->awaiting_models.items);
}

tr_placed *tr_placement_find(const tr_placement *placement, uint64_t id)
{
    return tr_table_find(&placement->by_id, tr_hash_number(id));
}

tr_placed *tr_placement_of_drawable(const tr_placement *placement, tr_node drawable)
{
    tr_node root = tr_node_owned_root(placement->world, drawable);
    return root ? tr_placement_find(placement, tr_node_build(placement->world, root)) : NULL;
}

static void set_shown(tr_placed *placed, bool shown)
{
    placed->group->unshown += (size_t)placed->is_shown - (size_t)shown;
    placed->is_shown = shown;
}

static void enqueue(tr_placement *placement, tr_placed *placed)
{
    if (placed->is_shown)
        TR_PUSH(placement->queue, placed->id);
    set_shown(placed, false);
}

void tr_placement_attach(tr_placement *placement, tr_stage *stage)
{
    placement->stage = stage;
    placement->world = stage ? stage->world : NULL;
    TR_EACH (placed, placement->all) {
        (*placed)->node = TR_WORLD;
        enqueue(placement, *placed);
    }
}

static bool has_object(const tr_placement *placement, const tr_placed *placed)
{
    return placed->node && tr_node_exists(placement->world, placed->node);
}

static uint64_t hash_of(const char *text)
{
    return text ? tr_hash_bytes(text, strlen(text)) : 0;
}

static void delete_object(tr_placement *placement, const tr_placed *placed)
{
    if (!has_object(placement, placed))
        return;
    tr_node_delete(placement->world, placed->node);
    tr_stage_note(placement->stage, &(tr_input_event){TR_INPUT_EVENT_UNBUILD, .build = {.id = placed->id}});
}

/* Where it can, it keeps the object, and so whatever handle a script or a visitor has for it. */
static void make_object(tr_placement *placement, tr_placed *placed, const tr_build_spec *spec)
{
    tr_world *world = placement->world;
    uint64_t shape = tr_hash_number(hash_of(spec->text)) ^ hash_of(spec->url);
    tr_input_event input_event = {TR_INPUT_EVENT_BUILD, placed->owner,
                                  .build = {.id = placed->id,
                                            .fields = tr_input_event_text(placed->spec),
                                            .model = tr_shown_hash(placed->model)}};
    if (has_object(placement, placed) && shape == placed->shape && !tr_node_parent(world, placed->node)) {
        tr_build_adjust(world, placed->node, spec);
        input_event.kind = TR_INPUT_EVENT_ADJUST;
    } else {
        tr_error unused;
        delete_object(placement, placed);
        placed->node = tr_world_object_count(world) < MOST_OBJECTS
                           ? tr_build_make(world, spec, placed->model ? placed->model->model : NULL, &unused)
                           : TR_WORLD;
        if (!placed->node)
            return;
        tr_node_set_owner(world, placed->node, placed->owner, placed->id);
    }
    tr_stage_note(placement->stage, &input_event);
    placed->shape = shape;
    placed->pose = *tr_node_pose(world, placed->node);
    placed->is_teleport = spec->given & TR_BUILD_TARGET;
}

static void show(tr_placement *placement, tr_placed *placed)
{
    if (placed->model && !placed->model->is_settled) {
        TR_PUSH(placement->awaiting_models, placed->id);
        return;
    }
    tr_json holder = {0};
    tr_build_spec spec;
    if (tr_spec_unpack(placed->spec, &holder, &spec))
        make_object(placement, placed, &spec);
    tr_json_free(&holder);
    set_shown(placed, true);
}

static void join_group(tr_placed *placed, tr_placed_group *group)
{
    placed->group = group;
    placed->place_in_group = group->builds.count;
    TR_PUSH(group->builds, placed);
    group->unshown += !placed->is_shown;
}

static void leave_group(tr_placed *placed)
{
    tr_placed_group *group = placed->group;
    tr_placed *last = group->builds.items[--group->builds.count];
    group->builds.items[last->place_in_group = placed->place_in_group] = last;
    group->unshown -= !placed->is_shown;
}

static tr_placed *add(tr_placement *placement, const tr_stored_build *build)
{
    tr_placed *placed = TR_NEW(tr_placed);
    *placed = (tr_placed){.id = build->id,
                          .owner = build->owner,
                          .model = tr_stored_model_hold(placement->models, build->model, NULL),
                          .place_in_all = placement->all.count,
                          .is_shown = true};
    tr_table_add(&placement->by_id, &placed->link, tr_hash_number(placed->id));
    TR_PUSH(placement->all, placed);
    return placed;
}

void tr_placement_put(tr_placement *placement, tr_placed_group *group, const tr_stored_build *build, bool at_once)
{
    tr_placed *placed = tr_placement_find(placement, build->id);
    if (placed && strcmp(placed->spec, build->spec) == 0)
        return;
    if (placed)
        leave_group(placed);
    else
        placed = add(placement, build);
    join_group(placed, group);
    free(placed->spec);
    placed->spec = tr_copy_text(build->spec);
    enqueue(placement, placed);
    if (at_once && placement->world)
        show(placement, placed);
}

void tr_placement_remove(tr_placement *placement, tr_placed *placed)
{
    delete_object(placement, placed);
    leave_group(placed);
    tr_placed *last = placement->all.items[--placement->all.count];
    placement->all.items[last->place_in_all = placed->place_in_all] = last;
    tr_table_remove(&placement->by_id, &placed->link);
    tr_stored_model_release(placed->model);
    free(placed->spec);
    free(placed);
}

static bool is_in_place(const tr_placement *placement, const tr_placed *placed)
{
    if (!has_object(placement, placed) || tr_node_parent(placement->world, placed->node))
        return false;
    const tr_pose *now = tr_node_pose(placement->world, placed->node), *kept = &placed->pose;
    tr_quat a = now->orientation, b = kept->orientation;
    return tr_same(now->position, kept->position) && tr_same(now->scale, kept->scale) && a.x == b.x && a.y == b.y &&
           a.z == b.z && a.w == b.w;
}

/* Finds the builds that the script has moved or deleted. It checks them round-robin, and cannot read the journal,
 * which is the publisher's to clear. */
static void audit(tr_placement *placement)
{
    for (size_t i = 0; i < AUDITS_A_FRAME && i < placement->all.count; i++) {
        tr_placed *placed = placement->all.items[placement->next_audit++ % placement->all.count];
        if (placed->is_shown && !is_in_place(placement, placed))
            enqueue(placement, placed);
    }
}

static void requeue_for_models(tr_placement *placement)
{
    if (placement->settlings_seen == placement->models->settlings)
        return;
    placement->settlings_seen = placement->models->settlings;
    TR_EACH (id, placement->awaiting_models)
        TR_PUSH(placement->queue, *id);
    placement->awaiting_models.count = 0;
}

static void show_next(tr_placement *placement)
{
    tr_build_ids *queue = &placement->queue;
    size_t objects_before = tr_world_object_count(placement->world);
    for (size_t turns = 0; tr_placement_backlog(placement) && turns < OBJECTS_A_FRAME &&
                           tr_world_object_count(placement->world) < objects_before + OBJECTS_A_FRAME;
         turns++) {
        tr_placed *placed = tr_placement_find(placement, queue->items[placement->queue_start++]);
        if (placed && !placed->is_shown)
            show(placement, placed);
    }
    if (placement->queue_start > queue->count / 2) {
        queue->count = tr_placement_backlog(placement);
        memmove(queue->items, queue->items + placement->queue_start, queue->count * sizeof *queue->items);
        placement->queue_start = 0;
    }
}

void tr_placement_update(tr_placement *placement)
{
    if (!placement->world)
        return;
    audit(placement);
    requeue_for_models(placement);
    show_next(placement);
}
