/* Puts together one viewer's message, within the room that their backlog leaves. */
#include "net/publish/entity.h"
#include "scene/outdoors/earthworks.h"

/* The second is for objects that change again and again, which would otherwise take all that a link can carry. */
enum { LARGEST_MESSAGE = 256 << 10, MOST_FOR_REPEATS = 16 << 10 };

static void begin_queue(tr_queue_link *head)
{
    head->next = head->previous = head;
}

static tr_replicated_entity *first_in(const tr_queue_link *head)
{
    return head->next == head ? NULL
                              : (tr_replicated_entity *)((char *)head->next - offsetof(tr_replicated_entity, turn));
}

tr_viewer *tr_viewer_create(tr_publisher *publisher, tr_user_id user)
{
    tr_viewer *viewer = TR_NEW(tr_viewer);
    *viewer = (tr_viewer){
        .publisher = publisher, .place = publisher->viewers.count, .user = user, .slots_known = {sizeof(uint64_t)}};
    begin_queue(&viewer->arrivals);
    begin_queue(&viewer->news);
    begin_queue(&viewer->repeats);
    TR_PUSH(publisher->viewers, viewer);
    return viewer;
}

void tr_viewer_destroy(tr_viewer *viewer)
{
    if (!viewer)
        return;
    for (size_t i = 0; i < viewer->known.bucket_count; i++)
        while (viewer->known.buckets[i])
            tr_replicated_entity_drop((tr_replicated_entity *)viewer->known.buckets[i]);
    tr_publisher *publisher = viewer->publisher;
    tr_viewer *last = publisher->viewers.items[--publisher->viewers.count];
    publisher->viewers.items[last->place = viewer->place] = last;
    tr_table_free(&viewer->known);
    tr_sparse_free(&viewer->slots_known);
    tr_earthwork_feed_free(&viewer->earthworks);
    free(viewer->gone.items);
    tr_sampler_free(&viewer->avatars);
    tr_sampler_free(&viewer->others);
    free(viewer);
}

tr_node tr_viewer_node(const tr_viewer *viewer, uint64_t id)
{
    const tr_replicated_entity *known = tr_table_find(&viewer->known, tr_hash_number(id));
    bool is_there = known && known->sent_in && tr_node_exists(viewer->publisher->world, known->entity->node);
    return is_there ? known->entity->node : TR_WORLD;
}

static void tell(tr_replicated_entity *known, tr_buffer *out)
{
    tr_publisher *publisher = known->viewer->publisher;
    tr_describe(publisher, known->entity, known->dirty, out);
    known->dirty = (tr_fields){0};
    known->sent_in = publisher->tick;
    tr_replicated_entity_leave_queue(known);
    tr_sampler_update(known);
}

static bool is_owed_a_place(const tr_replicated_entity *known)
{
    return known->dirty.extras & TR_EXTRA_BIT(TR_EXTRA_PLACE);
}

/* Its parent must be there, and if it has moved, all above it must be in place, or the copy might see a cycle. */
static void tell_from_the_top(tr_replicated_entity *known, size_t limit, tr_buffer *out)
{
    const tr_viewer *viewer = known->viewer;
    tr_publisher *publisher = viewer->publisher;
    tr_nodes *line = &publisher->nodes;
    line->count = 0;
    bool has_moved = known->sent_in;
    tr_node above = is_owed_a_place(known) ? tr_node_parent(publisher->world, known->entity->node) : TR_WORLD;
    for (; above; above = tr_node_parent(publisher->world, above)) {
        const tr_replicated_entity *ancestor = tr_replicated_entity_find(viewer, above);
        if (ancestor->sent_in && !has_moved)
            break;
        if (is_owed_a_place(ancestor))
            TR_PUSH(*line, above);
    }
    while (line->count && out->count < limit)
        tell(tr_replicated_entity_find(viewer, line->items[--line->count]), out);
    if (out->count < limit)
        tell(known, out);
}

static void serve(const tr_queue_link *queue, size_t limit, tr_buffer *out)
{
    for (tr_replicated_entity *known; out->count < limit && (known = first_in(queue));)
        tell_from_the_top(known, limit, out);
}

static void write_objects(tr_viewer *viewer, size_t limit, tr_buffer *out)
{
    /* An object that has left and come back must be gone before it is sent again. */
    if (viewer->gone.count || out->count >= limit ||
        !(first_in(&viewer->news) || first_in(&viewer->repeats) || first_in(&viewer->arrivals)))
        return;
    size_t mark = tr_section_begin(out, TR_SECTION_OBJECTS);
    serve(&viewer->news, limit, out);
    bool rations_repeats = !viewer->is_unrationed && out->count + MOST_FOR_REPEATS < limit;
    serve(&viewer->repeats, rations_repeats ? out->count + MOST_FOR_REPEATS : limit, out);
    serve(&viewer->arrivals, limit, out);
    tr_section_end(out, mark);
}

static void write_gone(tr_viewer *viewer, size_t limit, tr_buffer *out)
{
    if (!viewer->gone.count || out->count >= limit)
        return;
    size_t mark = tr_section_begin(out, TR_SECTION_GONE);
    while (viewer->gone.count && out->count < limit)
        tr_put_count(out, viewer->gone.items[--viewer->gone.count]);
    tr_section_end(out, mark);
}

void tr_viewer_write(tr_viewer *viewer, const tr_viewer_position *viewpoint, tr_buffer *packet)
{
    tr_publisher *publisher = viewer->publisher;
    if (tr_journal_changes(publisher->world)->count || publisher->to_review.count || !viewer->has_begun)
        tr_publisher_take_stock(publisher);
    tr_interest_move(viewer, viewpoint);

    size_t room = viewpoint->backlog < LARGEST_MESSAGE / 2 ? LARGEST_MESSAGE - 2 * viewpoint->backlog : 0;
    viewer->is_unrationed = viewpoint->is_unrationed;
    if (viewer->is_unrationed)
        room = SIZE_MAX / 2;
    size_t limit = packet->count + room;
    tr_put_clock(packet, publisher->moment, !viewer->has_begun);
    tr_samplers_write(viewer, viewpoint->eye, room, packet);
    bool has_ground = tr_earthwork_feed_write(&viewer->earthworks, tr_world_earthworks(publisher->world), viewpoint,
                                              limit - room / 4, packet);
    write_gone(viewer, limit, packet);
    write_objects(viewer, limit, packet);
    if (viewer->settings_version != publisher->settings_version)
        tr_describe_settings(publisher, packet);
    if (room)
        tr_one_shot_sounds_write(viewer, packet);
    if (!viewer->has_arrived && has_ground && !first_in(&viewer->arrivals)) {
        tr_section_end(packet, tr_section_begin(packet, TR_SECTION_ARRIVED));
        viewer->has_arrived = true;
    }
    viewer->settings_version = publisher->settings_version;
    viewer->last_written = publisher->moment.real;
    viewer->has_begun = true;
}
