/* A plot goes on showing its old samples until the new ones are whole. An item that makes no sense is skipped, along
 * with the samples that it was a part of. */
#include "net/replica/plots.h"

#include "net/protocol/plot.h"
#include "net/replica/objects.h"
#include "scene/plots/plot.h"

/* For all plots together. A few bytes can stand for many rows, so the size of the messages does not bound it. */
static const size_t MOST_MEMORY = (size_t)768 << 20;

typedef struct tr_plot_assembly {
    tr_samples *start;     /* of a morph whose end has yet to come, or NULL */
    tr_samples *incoming;  /* unfinished, or NULL */
    tr_samples_role role;  /* of those */
    tr_interval extent[3]; /* of those */
    size_t rows_received;
    size_t memory; /* as counted in the replica's total */
} assembly;

static size_t memory_for(unsigned columns, size_t count)
{
    return count * sizeof(double) * (size_t)__builtin_popcount(columns);
}

static size_t memory_of(const tr_samples *samples)
{
    if (!samples)
        return 0;
    size_t memory = sizeof *samples + sizeof *samples->store + memory_for(samples->columns, samples->store->capacity);
    for (tr_column_id id = 0; id < TR_COLUMN_COUNT; id++)
        memory += tr_samples_column(samples, id)->categories.count * TR_LONGEST_PLOT_WORD;
    return memory;
}

static void count_memory(tr_replica *replica, const tr_replica_object *object)
{
    const tr_plot *plot = tr_node_plot(replica->world, object->node);
    assembly *a = object->plot;
    replica->plot_memory -= a->memory;
    /* A morph also keeps the mix of its ends. */
    a->memory = memory_of(plot->samples) + 2 * memory_of(plot->start) + memory_of(a->start) + memory_of(a->incoming);
    replica->plot_memory += a->memory;
}

static bool has_room(const tr_replica *replica, size_t bytes)
{
    return replica->plot_memory + bytes <= MOST_MEMORY;
}

static void drop(tr_samples **samples)
{
    tr_samples_release(*samples);
    *samples = NULL;
}

static void finish_if_whole(tr_world *world, tr_node node, assembly *a)
{
    if (a->rows_received < a->incoming->count)
        return;
    tr_samples_finish(a->incoming);
    memcpy(a->incoming->extent, a->extent, sizeof a->extent);
    if (a->role == TR_MORPH_START) {
        a->start = tr_samples_retain(a->incoming);
    } else {
        tr_plot_set_samples(world, node, a->start, a->incoming);
        drop(&a->start);
    }
    drop(&a->incoming);
}

static void read_header(tr_replica *replica, const tr_replica_object *object, tr_reader in)
{
    assembly *a = object->plot;
    tr_samples_header header;
    bool is_valid = tr_get_samples_header(in, &header);
    drop(&a->incoming);
    if (!is_valid || header.role != TR_MORPH_END)
        drop(&a->start);
    count_memory(replica, object);
    if (!is_valid || !has_room(replica, memory_for(header.columns, header.count)))
        return;
    a->incoming = tr_samples_from_header(&header);
    a->role = header.role;
    a->rows_received = 0;
    memcpy(a->extent, header.extent, sizeof a->extent);
    finish_if_whole(replica->world, object->node, a);
}

static void read_rows(tr_world *world, tr_node node, assembly *a, tr_reader block)
{
    if (!a->incoming || !tr_get_sample_block(block, a->incoming, a->rows_received)) {
        drop(&a->incoming);
        return;
    }
    a->rows_received += tr_sample_block_rows(block);
    finish_if_whole(world, node, a);
}

static void append_rows(tr_replica *replica, tr_node node, tr_reader block)
{
    tr_samples *samples = tr_node_plot(replica->world, node)->samples;
    size_t count = tr_sample_block_rows(block);
    if (!samples || samples->form != TR_POINT_SAMPLES || samples->count + count > TR_MAX_SAMPLES ||
        !has_room(replica, memory_for(samples->columns, count)))
        return;
    tr_samples *added = tr_samples_create(TR_POINT_SAMPLES, samples->columns, count);
    bool is_valid = tr_get_sample_block(block, added, 0);
    tr_samples_retain(samples);
    for (size_t i = 0; is_valid && i < count; i++) {
        double row[TR_COLUMN_COUNT];
        for (tr_column_id id = 0; id < TR_COLUMN_COUNT; id++)
            row[id] = tr_checked_category(tr_samples_column(samples, id), tr_sample_value(added, id, i));
        tr_samples *shorter = samples;
        samples = tr_samples_append(shorter, row);
        tr_samples_release(shorter);
    }
    if (is_valid)
        tr_plot_set_samples(replica->world, node, NULL, samples);
    tr_samples_release(samples);
    tr_samples_release(added);
}

static void read_item(tr_replica *replica, tr_replica_object *object, tr_reader in)
{
    tr_world *world = replica->world;
    unsigned item = tr_get_byte(&in);
    if (!object->plot)
        object->plot = TR_NEW(assembly);
    if (item == TR_PLOT_HEADER)
        read_header(replica, object, in);
    else if (item == TR_PLOT_ROWS)
        read_rows(world, object->node, object->plot, in);
    else if (item == TR_PLOT_APPEND)
        append_rows(replica, object->node, in);
    else if (item == TR_PLOT_END_MORPH)
        tr_plot_set_samples(world, object->node, NULL, tr_node_plot(world, object->node)->samples);
    else if (item == TR_PLOT_EMPTY)
        tr_plot_set_samples(world, object->node, NULL, NULL);
    count_memory(replica, object);
}

void tr_plots_read(tr_replica *replica, tr_reader section)
{
    uint64_t id;
    for (tr_reader body; tr_get_section(&section, &id, &body);) {
        tr_replica_object *object = tr_replica_object_find(replica, id);
        if (object && tr_node_plot(replica->world, object->node))
            read_item(replica, object, body);
    }
}

void tr_plots_release(tr_replica *replica, tr_replica_object *object)
{
    if (!object->plot)
        return;
    replica->plot_memory -= object->plot->memory;
    tr_samples_release(object->plot->start);
    tr_samples_release(object->plot->incoming);
    free(object->plot);
}
