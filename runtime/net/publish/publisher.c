/* Reads the journal, runs each tick, and puts together each viewer's packet within the room that their backlog leaves.
 */
#include "net/publish/publisher.h"

#include "net/publish/earthwork_feed.h"
#include "net/publish/one_shot_sounds.h"
#include "net/publish/plot_feed.h"
#include "net/publish/records.h"
#include "net/publish/replication_policy.h"
#include "scene/components/line.h"
#include "scene/outdoors/earthworks.h"

/* In bytes. Objects that change again and again have a budget, or they would take all that a link can carry. */
enum { LARGEST_MESSAGE = 256 << 10, MOST_FOR_REPEATS = 16 << 10 };

struct tr_publisher {
    tr_world *world;
    tr_entity_table entities;
    tr_root_index roots;
    tr_concealment concealment;
    tr_one_shot_sounds sounds;
    tr_record_writer *records;
    tr_interests viewers; /* each is the first member of a tr_viewer */
    tr_nodes to_review;   /* objects that may have to enter or leave some viewer's scope */
    uint64_t settings_version;

    /* Working memory. */
    tr_sampler_scratch scratch;
    tr_nodes ancestors;
};

struct tr_viewer {
    tr_interest interest;
    tr_publisher *publisher;
    size_t place; /* its index among the publisher's viewers */
    tr_earthwork_feed earthworks;
    tr_plot_feed plots;
    double last_written; /* in real seconds */
    uint64_t settings_version;
    bool has_arrived;
};

tr_publisher *tr_publisher_create(tr_publisher_source source)
{
    tr_publisher *publisher = TR_NEW(tr_publisher);
    *publisher = (tr_publisher){.world = source.world, .sounds = {&publisher->entities}, .settings_version = 1};
    tr_entity_table_init(&publisher->entities, source);
    tr_root_index_init(&publisher->roots, source.world);
    tr_concealment_init(&publisher->concealment, &publisher->entities);
    publisher->records = tr_record_writer_create(&publisher->entities, &publisher->concealment);
    return publisher;
}

void tr_publisher_destroy(tr_publisher *publisher)
{
    if (!publisher)
        return;
    TR_REQUIRE(publisher->viewers.count == 0);
    tr_record_writer_destroy(publisher->records);
    tr_one_shot_sounds_free(&publisher->sounds);
    tr_concealment_free(&publisher->concealment);
    tr_root_index_free(&publisher->roots);
    tr_entity_table_free(&publisher->entities);
    free(publisher->viewers.items);
    free(publisher->to_review.items);
    free(publisher->scratch.squares.items);
    free(publisher->scratch.chosen.items);
    free(publisher->ancestors.items);
    free(publisher);
}

uint64_t tr_publisher_id(tr_publisher *publisher, tr_node node)
{
    return tr_entity_id(&publisher->entities, node);
}

tr_blob *tr_publisher_asset(tr_publisher *publisher, const char *hash)
{
    return tr_asset_registry_find(&publisher->entities.assets, hash);
}

void tr_publisher_watch_assets(tr_publisher *publisher, tr_asset_note *note, void *context)
{
    publisher->entities.assets.note = note;
    publisher->entities.assets.context = context;
}

/* For an object that still exists, in a world that has viewers. */
static void note_change(tr_publisher *publisher, const tr_change *change)
{
    if (tr_masks_overlap(change->what, TR_CHANGED(TR_CREATED_BIT, TR_PROP_PARENT, TR_PROP_USER)))
        TR_PUSH(publisher->to_review, change->node);
    if (tr_mask_has(change->what, TR_CREATED_BIT) && tr_node_kind(publisher->world, change->node) == TR_SOUND)
        tr_one_shot_sounds_notice(&publisher->sounds, change->node);
    tr_entity *entity = tr_entity_find(&publisher->entities, change->node);
    if (!entity)
        return;
    /* This cannot wait for the tick: a record must never be written for a tree that viewers are not about to have. */
    if (tr_masks_overlap(change->what, TR_CHANGED(TR_PROP_PARENT, TR_PROP_NAME)))
        tr_entity_mark_dirty(entity, (tr_fields){.extras = TR_EXTRA_BIT(TR_EXTRA_PLACE)});
    if (tr_masks_overlap(change->what, TR_CHANGED(TR_SAMPLES_BIT, TR_PROP_BLEND)))
        tr_plot_feed_note(entity);
    entity->changed = tr_mask_union(entity->changed, change->what);
    entity->frames++;
    entity->record_tick = 0;
    tr_entity_activate(&publisher->entities, entity);
}

void tr_publisher_absorb(tr_publisher *publisher)
{
    TR_EACH (change, *tr_journal_changes(publisher->world)) {
        tr_concealment_note(&publisher->concealment, change);
        if (change->node == TR_WORLD) {
            publisher->settings_version += tr_mask_has(change->what, TR_SETTINGS_BIT);
            continue;
        }
        tr_root_index_note(&publisher->roots, change);
        if (tr_mask_has(change->what, TR_DELETED_BIT))
            tr_entity_forget(&publisher->entities, change->node);
        else if (publisher->viewers.count)
            note_change(publisher, change);
    }
    const tr_earthwork_ids *earthworks = tr_journal_earthworks(publisher->world);
    for (size_t i = 0; earthworks->count && i < publisher->viewers.count; i++)
        tr_earthwork_feed_note(&((tr_viewer *)publisher->viewers.items[i])->earthworks, earthworks);
    tr_journal_clear(publisher->world);
}

static void update_scopes(tr_publisher *publisher)
{
    tr_publisher_absorb(publisher);
    tr_root_index_update(&publisher->roots, publisher->entities.tick.number,
                         publisher->viewers.count ? &publisher->to_review : NULL);
    tr_concealment_reveal(&publisher->concealment, &publisher->to_review);
    tr_interests_review(&publisher->viewers, &publisher->to_review);
    publisher->to_review.count = 0;
}

static bool lacks_followed(const tr_scope *scope, const tr_line *line)
{
    TR_EACH (index, line->following) {
        tr_node object = line->points.items[*index].object;
        if (object && !tr_scope_has_slot(scope, tr_node_slot(object)))
            return true;
    }
    return false;
}

/* A viewer who lacks an object that a line follows is sent the line's points as that object moves. */
static void resend_moved_lines(tr_publisher *publisher)
{
    const tr_tick *tick = &publisher->entities.tick;
    TR_EACH (node, *tr_world_lines(publisher->world)) {
        const tr_line *line = tr_node_line(publisher->world, *node);
        bool has_moved =
            line->following.count && line->moved_at > tick->moment.world - tick->world_seconds - TR_INSTANT;
        const tr_entity *entity = has_moved ? tr_entity_find(&publisher->entities, *node) : NULL;
        for (size_t i = 0; entity && i < entity->watchers.count; i++)
            if (lacks_followed(entity->watchers.items[i]->scope, line))
                tr_replicated_entity_mark_dirty(entity->watchers.items[i], (tr_fields){TR_CHANGED(TR_PROP_POINTS)});
    }
}

void tr_publisher_begin_tick(tr_publisher *publisher, double now)
{
    tr_tick *tick = &publisher->entities.tick;
    tick->number++;
    tick->world_seconds = tr_world_time(publisher->world) - tick->moment.world;
    tick->moment = (tr_moment){now, tr_world_time(publisher->world)};
    tick->encoded.count = tick->blocks.count = tick->rows_encoded = 0;
    tr_asset_registry_expire(&publisher->entities.assets, now);
    update_scopes(publisher);
    tr_replication_advance(&publisher->entities);
    resend_moved_lines(publisher);
    tr_one_shot_sounds_begin_tick(&publisher->sounds);
}

tr_viewer *tr_viewer_create(tr_publisher *publisher, tr_user_id user)
{
    tr_viewer *viewer = TR_NEW(tr_viewer);
    *viewer = (tr_viewer){{&publisher->roots, &publisher->concealment, user}, publisher, publisher->viewers.count};
    tr_scope_init(&viewer->interest.scope, &publisher->entities);
    TR_PUSH(publisher->viewers, &viewer->interest);
    return viewer;
}

void tr_viewer_destroy(tr_viewer *viewer)
{
    if (!viewer)
        return;
    tr_interests *viewers = &viewer->publisher->viewers;
    tr_viewer *last = (tr_viewer *)viewers->items[--viewers->count];
    viewers->items[last->place = viewer->place] = &last->interest;
    tr_scope_free(&viewer->interest.scope);
    tr_earthwork_feed_free(&viewer->earthworks);
    free(viewer);
}

tr_node tr_viewer_node(const tr_viewer *viewer, uint64_t id)
{
    const tr_replicated_entity *found = tr_table_find(&viewer->interest.scope.by_id, tr_hash_number(id));
    bool is_there = found && found->sent_in && tr_node_exists(viewer->publisher->world, found->entity->node);
    return is_there ? found->entity->node : TR_WORLD;
}

static void write_record(tr_publisher *publisher, tr_replicated_entity *replicated, tr_buffer *out)
{
    tr_write_record(publisher->records, replicated->entity, replicated->dirty, out);
    if (!replicated->sent_in && tr_node_kind(publisher->world, replicated->entity->node) == TR_PLOT)
        tr_plot_feed_begin(replicated);
    tr_replicated_entity_mark_sent(replicated);
}

static bool has_dirty_place(const tr_replicated_entity *replicated)
{
    return replicated->dirty.extras & TR_EXTRA_BIT(TR_EXTRA_PLACE);
}

/* A replica must have an object's parent before the object. If the object has changed parents, all its ancestors must
 * be in their places first, or the replica might see a cycle. */
static void write_after_ancestors(tr_publisher *publisher, tr_replicated_entity *replicated, size_t limit,
                                  tr_buffer *out)
{
    tr_nodes *ancestors = &publisher->ancestors;
    ancestors->count = 0;
    bool has_moved = replicated->sent_in;
    tr_node above = has_dirty_place(replicated) ? tr_node_parent(publisher->world, replicated->entity->node) : TR_WORLD;
    for (; above; above = tr_node_parent(publisher->world, above)) {
        const tr_replicated_entity *ancestor = tr_scope_find(replicated->scope, above);
        if (ancestor->sent_in && !has_moved)
            break;
        if (has_dirty_place(ancestor))
            TR_PUSH(*ancestors, above);
    }
    while (ancestors->count && out->count < limit)
        write_record(publisher, tr_scope_find(replicated->scope, ancestors->items[--ancestors->count]), out);
    if (out->count < limit)
        write_record(publisher, replicated, out);
}

static void write_queue(tr_publisher *publisher, const tr_queue_link *queue, size_t limit, tr_buffer *out)
{
    for (tr_replicated_entity *first; out->count < limit && (first = tr_queue_first(queue));)
        write_after_ancestors(publisher, first, limit, out);
}

static void write_objects(tr_publisher *publisher, tr_scope *scope, size_t limit, bool is_unrationed, tr_buffer *out)
{
    /* An object that has left and come back must be gone before it is sent again. */
    if (scope->gone.count || out->count >= limit ||
        !(tr_queue_first(&scope->changes) || tr_queue_first(&scope->repeats) || tr_queue_first(&scope->arrivals)))
        return;
    size_t mark = tr_section_begin(out, TR_SECTION_OBJECTS);
    write_queue(publisher, &scope->changes, limit, out);
    bool rations_repeats = !is_unrationed && out->count + MOST_FOR_REPEATS < limit;
    write_queue(publisher, &scope->repeats, rations_repeats ? out->count + MOST_FOR_REPEATS : limit, out);
    write_queue(publisher, &scope->arrivals, limit, out);
    tr_section_end(out, mark);
}

static void write_gone(tr_scope *scope, size_t limit, tr_buffer *out)
{
    if (!scope->gone.count || out->count >= limit)
        return;
    size_t mark = tr_section_begin(out, TR_SECTION_GONE);
    while (scope->gone.count && out->count < limit)
        tr_put_count(out, scope->gone.items[--scope->gone.count]);
    tr_section_end(out, mark);
}

static size_t room_for(const tr_viewer_position *viewpoint)
{
    if (viewpoint->is_unrationed)
        return SIZE_MAX / 2;
    return viewpoint->backlog < LARGEST_MESSAGE / 2 ? LARGEST_MESSAGE - 2 * viewpoint->backlog : 0;
}

void tr_viewer_write(tr_viewer *viewer, const tr_viewer_position *viewpoint, tr_buffer *packet)
{
    tr_publisher *publisher = viewer->publisher;
    const tr_tick *tick = &publisher->entities.tick;
    tr_scope *scope = &viewer->interest.scope;
    bool is_first = !viewer->interest.is_placed;
    if (tr_journal_changes(publisher->world)->count || publisher->to_review.count || is_first)
        update_scopes(publisher);
    tr_interest_move(&viewer->interest, viewpoint->eye, viewpoint->sight, viewpoint->avatar);

    size_t room = room_for(viewpoint), limit = packet->count + room;
    tr_put_clock(packet, tick->moment, is_first);
    tr_sampling sampling = {tick, &publisher->scratch, viewpoint->eye, tick->moment.real - viewer->last_written,
                            viewpoint->is_unrationed};
    tr_sampler_write(&scope->avatars, &sampling, SIZE_MAX, packet);
    tr_sampler_write(&scope->others, &sampling, room, packet);
    bool has_ground = tr_earthwork_feed_write(&viewer->earthworks, tr_world_earthworks(publisher->world), viewpoint,
                                              limit - room / 4, packet);
    write_gone(scope, limit, packet);
    write_objects(publisher, scope, limit, viewpoint->is_unrationed, packet);
    tr_plot_feed_write(&viewer->plots, scope, limit, viewpoint->is_unrationed, packet);
    if (viewer->settings_version != publisher->settings_version)
        tr_write_settings(publisher->records, packet);
    if (room)
        tr_one_shot_sounds_write(&publisher->sounds, &viewer->interest, packet);
    if (!viewer->has_arrived && has_ground && !tr_queue_first(&scope->arrivals)) {
        tr_section_end(packet, tr_section_begin(packet, TR_SECTION_ARRIVED));
        viewer->has_arrived = true;
    }
    viewer->settings_version = publisher->settings_version;
    viewer->last_written = tick->moment.real;
}
