/* Which object is which of a model's nodes, and the joints and morph weights that deform its meshes. */
#include "scene/components/rig.h"

#include "scene/component.h"

/* What one of the model's nodes became. */
typedef struct {
    uint32_t index;
    uint8_t posed;   /* a bit for each channel that a clip has taken from rest */
    tr_node node;    /* it may be gone */
    tr_affine *held; /* for a skin cloned without all its bones: its joints as they then stood */
} member;

struct tr_rig {
    tr_model *model;
    TR_ARRAY(member) members; /* by index; a list, so that a clone of one part does not pay for the whole model */
    tr_nodes skins;
    bool skins_are_queued;
    tr_rig *clone; /* while some of it is being cloned */
    size_t references;
};

typedef struct {
    tr_rig *rig;
    uint32_t index;  /* of its node in the model; TR_NONE for the model's root object */
    double *weights; /* of its geometry's morphs */
} rig_row;

static rig_row *row_of(const tr_world *world, tr_node node)
{
    return tr_component_find(world, node, TR_RIG_COMPONENT);
}

static size_t morph_count(const tr_world *world, tr_node node)
{
    const tr_mesh *mesh = tr_node_mesh(world, node);
    return mesh ? mesh->geometry->morphs.count : 0;
}

static bool is_skin(const tr_world *world, tr_node node)
{
    const tr_mesh *mesh = tr_node_mesh(world, node);
    return mesh && mesh->geometry->joints.count;
}

static int compare_members(const void *a, const void *b)
{
    uint32_t first = ((const member *)a)->index, second = ((const member *)b)->index;
    return (first > second) - (first < second);
}

/* NULL if that node was left out. */
static member *member_of(const tr_rig *rig, uint32_t index)
{
    member *all = rig->members.items;
    if (index < rig->members.count && all[index].index == index)
        return &all[index];
    return all ? bsearch(&(member){index}, all, rig->members.count, sizeof *all, compare_members) : NULL;
}

tr_rig *tr_rig_create(tr_model *model)
{
    tr_rig *rig = TR_NEW(tr_rig);
    rig->model = tr_model_retain(model);
    return rig;
}

void tr_rig_join(tr_world *world, tr_rig *rig, tr_node node, uint32_t index)
{
    const tr_mesh *mesh = tr_node_mesh(world, node);
    size_t morphs = morph_count(world, node);
    rig_row *row = tr_component_edit(world, node, TR_RIG_COMPONENT);
    *row = (rig_row){rig, index, morphs ? tr_alloc(morphs, sizeof(double)) : NULL};
    for (size_t i = 0; i < morphs; i++)
        row->weights[i] = mesh->geometry->morphs.items[i].weight;
    if (index != TR_NONE)
        TR_PUSH(rig->members, (member){index, .node = node});
    if (is_skin(world, node))
        TR_PUSH(rig->skins, node);
    rig->references++;
}

static void leave_rig(tr_world *world, tr_node node, void *data)
{
    const rig_row *row = data;
    tr_rig *rig = row->rig;
    for (size_t i = 0; is_skin(world, node) && i < rig->skins.count; i++)
        if (rig->skins.items[i] == node)
            rig->skins.items[i] = rig->skins.items[--rig->skins.count];
    rig->skins_are_queued &= rig->skins.count > 0;
    tr_rig_queue_skins(world, tr_node_slot(node));
    free(row->weights);
    tr_rig_release(rig);
}

tr_rig *tr_rig_retain(tr_rig *rig)
{
    rig->references++;
    return rig;
}

void tr_rig_release(tr_rig *rig)
{
    if (--rig->references)
        return;
    tr_model_release(rig->model);
    TR_EACH (each, rig->members)
        free(each->held);
    free(rig->members.items);
    free(rig->skins.items);
    free(rig);
}

static void join_cloned_rig(tr_world *world, tr_node copy, void *row)
{
    const rig_row from = *(rig_row *)row;
    if (!from.rig->clone)
        from.rig->clone = tr_rig_create(from.rig->model);
    tr_rig *clone = from.rig->clone;
    tr_rig_join(world, clone, copy, from.index);
    if (from.index != TR_NONE)
        clone->members.items[clone->members.count - 1].posed = member_of(from.rig, from.index)->posed;
    if (from.weights)
        tr_node_set_morph_weights(world, copy, from.weights, morph_count(world, copy));
}

const tr_component TR_RIG_DESCRIPTOR = {sizeof(rig_row), .copy = join_cloned_rig, .release = leave_rig};

tr_rig *tr_node_rig(const tr_world *world, tr_node node, uint32_t *index)
{
    const rig_row *row = row_of(world, node);
    if (!row)
        return NULL;
    *index = row->index;
    return row->rig;
}

static void hold_lost_joints(const tr_world *world, tr_node original, const tr_rig *clone)
{
    bool has_all = true;
    TR_EACH (joint, tr_node_mesh(world, original)->geometry->joints)
        has_all &= member_of(clone, joint->node) != NULL;
    if (has_all)
        return;
    const tr_deformation *now = tr_drawable_deformation(world, original);
    member_of(clone, row_of(world, original)->index)->held =
        tr_copy(now->joints.items, now->joints.count * sizeof(tr_affine));
}

static void finish_clone(const tr_world *world, const tr_rig *original, tr_rig *clone)
{
    if (clone->members.count)
        qsort(clone->members.items, clone->members.count, sizeof(member), compare_members);
    TR_EACH (skin, clone->skins)
        hold_lost_joints(world, member_of(original, row_of(world, *skin)->index)->node, clone);
}

void tr_rig_end_copying(tr_world *world, tr_node original)
{
    TR_EACH_IN_TREE (node, world, original) {
        const rig_row *row = row_of(world, node);
        if (row && row->rig->clone) {
            finish_clone(world, row->rig, row->rig->clone);
            row->rig->clone = NULL;
        }
    }
}

void tr_rig_queue_skins(tr_world *world, uint32_t slot)
{
    tr_rig *rig = ((rig_row *)tr_sparse_at(&world->components[TR_RIG_COMPONENT].rows, slot))->rig;
    if (rig->skins_are_queued)
        return;
    TR_EACH (skin, rig->skins)
        tr_derived_queue(world, tr_node_slot(*skin));
    rig->skins_are_queued = rig->skins.count > 0;
}

void tr_rig_note_indexed(const tr_world *world, tr_node drawable)
{
    row_of(world, drawable)->rig->skins_are_queued = false;
}

const tr_model *tr_node_model(const tr_world *world, tr_node node)
{
    const rig_row *row = row_of(world, node);
    return row && row->index == TR_NONE ? row->rig->model : NULL;
}

static tr_node live_part(const tr_world *world, const tr_rig *rig, uint32_t index)
{
    const member *part = member_of(rig, index);
    return part && tr_node_exists(world, part->node) ? part->node : TR_WORLD;
}

tr_node tr_model_part(const tr_world *world, tr_node root, uint32_t index)
{
    return live_part(world, row_of(world, root)->rig, index);
}

bool tr_model_part_is_posed(const tr_world *world, tr_node root, uint32_t index, tr_channel channel)
{
    const member *part = member_of(row_of(world, root)->rig, index);
    return part && part->posed >> channel & 1;
}

void tr_model_part_set_posed(tr_world *world, tr_node root, uint32_t index, tr_channel channel, bool posed)
{
    member *part = member_of(row_of(world, root)->rig, index);
    if (part)
        part->posed = (uint8_t)(posed ? part->posed | 1 << channel : part->posed & ~(1 << channel));
}

const tr_deformation *tr_drawable_deformation(const tr_world *world, tr_node drawable)
{
    const rig_row *row = row_of(world, drawable);
    tr_deformation *deformation = &world->derived->deformation;
    deformation->weights = row->weights;
    deformation->joints.count = 0;
    tr_affine own = tr_node_transform(world, drawable);
    const tr_affine *held = member_of(row->rig, row->index)->held;
    TR_EACH (joint, tr_node_mesh(world, drawable)->geometry->joints) {
        tr_node bone = live_part(world, row->rig, joint->node);
        tr_affine in_world = tr_node_transform(world, bone), in_drawable;
        bool is_placed = bone && tr_affine_within(&own, &in_world, &in_drawable);
        tr_affine otherwise = held ? held[deformation->joints.count] : TR_IDENTITY;
        TR_PUSH(deformation->joints, is_placed ? tr_affine_mul(&in_drawable, &joint->inverse_bind) : otherwise);
    }
    return deformation;
}

const double *tr_node_morph_weights(const tr_world *world, tr_node node, size_t *count)
{
    *count = morph_count(world, node);
    return *count ? row_of(world, node)->weights : NULL;
}

void tr_node_set_morph_weights(tr_world *world, tr_node node, const double *weights, size_t count)
{
    for (size_t i = 0; i < morph_count(world, node); i++)
        row_of(world, node)->weights[i] = i < count ? weights[i] : 0;
    tr_derived_queue(world, tr_node_slot(node));
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_MORPH));
}

tr_model *tr_rig_model(const tr_rig *rig)
{
    return rig->model;
}

bool tr_rig_has_part(const tr_world *world, const tr_rig *rig, uint32_t index)
{
    return live_part(world, rig, index) != TR_WORLD;
}

void tr_rig_insert(tr_world *world, tr_rig *rig, tr_node node, uint32_t index)
{
    bool replaces = member_of(rig, index) != NULL;
    tr_rig_join(world, rig, node, index);
    if (index == TR_NONE)
        return;
    member *all = rig->members.items, joined = all[--rig->members.count];
    if (replaces) {
        free(member_of(rig, index)->held);
        *member_of(rig, index) = joined;
        return;
    }
    size_t place = rig->members.count++;
    for (; place && all[place - 1].index > index; place--)
        all[place] = all[place - 1];
    all[place] = joined;
}

tr_affine **tr_skin_held_joints(const tr_world *world, tr_node skin)
{
    const rig_row *row = row_of(world, skin);
    return &member_of(row->rig, row->index)->held;
}
