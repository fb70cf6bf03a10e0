/* What contact.c, which finds contacts, shares with contact_roles.c, which knows whose are wanted. */
#pragma once

#include "collision/broad_phase.h"
#include "collision/contact.h"
#include "collision/sweep.h"
#include "scene/record.h"

typedef struct {
    tr_link link;
    tr_node drawables[2];
    size_t indices[2]; /* among each piece's touches */
    bool reported;
} tr_contact_pair;

/* Zeroed again when its object is deleted. */
typedef struct {
    TR_ARRAY(tr_contact_pair *) pairs;
    uint64_t pass;   /* the last in which it moved */
    uint32_t moving; /* its place among that travel's legs plus one, or 0 */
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
} tr_role_word;

typedef TR_ARRAY(tr_contact) tr_contact_list;

struct tr_contacts {
    tr_sparse rows;
    unsigned roles_of_all;
    tr_table tags, names; /* of tr_role_word */
    tr_table pairs;       /* by their two pieces */
    tr_sparse_set changed;
    tr_sparse_set veiled; /* which the world's index leaves out */
    uint64_t pass;
    bool in_pass;
    TR_ARRAY(tr_moving_box) moved;
    tr_broad_phase broad_phase; /* of the legs */
    tr_index_items found;
    tr_contact_list begun;
    double passes_this_frame;
    uint64_t landforms_version;
};

static inline tr_contact_row *tr_contact_row_of(const tr_world *world, tr_node node)
{
    return tr_sparse_make(&world->contacts->rows, tr_node_slot(node));
}

/* Its own and those of all that it is a part of. */
unsigned tr_contact_roles(const tr_world *world, tr_node drawable);

/* Has every piece in it looked at afresh. */
void tr_contacts_refilter(tr_world *world, tr_node root);

/* The world's tr_contact_hooks. */
void tr_contacts_before_move(tr_world *world, tr_node root);
void tr_contacts_note_change(const tr_world *world, tr_node drawable);
void tr_contacts_forget(tr_world *world, tr_node node);
