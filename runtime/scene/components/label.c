#include "scene/components/label.h"

#include "scene/property.h"
#include "scene/record.h"

tr_text tr_node_label(const tr_world *world, tr_node node)
{
    return tr_record_of(world, node)->flags & TR_HAS_LABEL ? *(tr_text *)tr_side_row(world, TR_LABELS, node)
                                                           : TR_NO_TEXT;
}

static void enrol(tr_world *world, tr_node node)
{
    if ((tr_record_of(world, node)->flags & (TR_HAS_LABEL | TR_LABEL_WITHHELD)) == TR_HAS_LABEL)
        tr_sparse_set_add(&world->rosters[TR_LABEL_SET], node);
    else
        tr_sparse_set_drop(&world->rosters[TR_LABEL_SET], node);
}

void tr_node_withhold_label(tr_world *world, tr_node node, bool withheld)
{
    tr_set_flag(tr_record_of(world, node), TR_LABEL_WITHHELD, withheld);
    enrol(world, node);
}

void tr_node_set_label(tr_world *world, tr_node node, tr_text label)
{
    tr_text old = tr_node_label(world, node);
    if (!old.size && !label.size)
        return;
    if (label.size)
        *(tr_text *)tr_side_make(world, TR_LABELS, node) = tr_text_copy(label);
    tr_set_flag(tr_record_of(world, node), TR_HAS_LABEL, label.size > 0);
    enrol(world, node);
    if (old.size)
        tr_text_free(old);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_LABEL));
}

const tr_nodes *tr_world_labelled(const tr_world *world)
{
    return &world->rosters[TR_LABEL_SET].nodes;
}
