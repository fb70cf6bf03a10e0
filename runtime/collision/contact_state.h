/* What contact.c, which finds contacts, shares with contact_filter.c, which knows whose are wanted. */
#pragma once

#include "collision/broad_phase.h"
#include "collision/contact.h"
#include "collision/sweep.h"
#include "scene/record.h"

typedef struct {
    tr_link link;
    tr_node drawables[2];
    size_t indices[2]; /* in each drawable's `pairs` */
    bool reported;
} tr_contact_pair;

/* Zeroed again when its object is deleted. */
typedef struct {
    TR_ARRAY(tr_contact_pair *) pairs;
    uint64_t pass;   /* the last in which it moved */
    uint32_t moving; /* its index in that pass's `moved` plus one, or 0 */
    uint8_t roles;   /* given to it by its handle */
    bool swept;      /* since it last changed, so all that it touches is known */
} tr_contact_row;

typedef struct {
    tr_node drawable;
    unsigned roles;
    tr_sweep sweep;
    bool teleports;
} tr_moving_box;

/* A name or a tag, known by its hash alone. */
typedef struct {
    tr_link link;
    unsigned roles;
} tr_named_roles;

typedef TR_ARRAY(tr_contact) tr_contact_list;

struct tr_contacts {
    tr_sparse rows;
    unsigned roles_of_all;
    tr_table tags, names; /* of tr_named_roles */
    tr_table pairs;       /* by their two drawables */
    tr_sparse_set changed;
    tr_sparse_set hidden_locally; /* drawables that the world's index leaves out */
    uint64_t pass;
    bool in_pass;
    TR_ARRAY(tr_moving_box) moved;
    tr_broad_phase broad_phase; /* of `moved` */
    tr_index_items found;
    tr_contact_list begun;
    double passes_this_frame;
    uint64_t landforms_version;
};

static inline tr_contact_row *tr_contact_row_of(const tr_world *world, tr_node node)
{
    return tr_sparse_make(&world->contacts->rows, tr_node_slot(node));
}

/* The drawable's own roles, with those of all its ancestors. */
unsigned tr_contact_roles(const tr_world *world, tr_node drawable);

/* Queues every drawable in the subtree to be filtered and tested again. */
void tr_contacts_refilter(tr_world *world, tr_node root);

/* The world's tr_contact_hooks. */
void tr_contacts_before_move(tr_world *world, tr_node root);
void tr_contacts_note_change(const tr_world *world, tr_node drawable);
void tr_contacts_forget(tr_world *world, tr_node node);
