/* Sounds that start and end between two ticks, and so are never sent as objects. */
#pragma once

#include "net/publish/interest.h"

typedef TR_ARRAY(struct tr_one_shot_sound) tr_one_shot_list;

/* Set `entities`; the rest starts zeroed. */
typedef struct {
    tr_entity_table *entities;
    tr_one_shot_list started; /* the short sounds made since the last tick */
    tr_one_shot_list ended;   /* those that this tick found to be over */
} tr_one_shot_sounds;

/* For a sound that has just been made. */
void tr_one_shot_sounds_notice(tr_one_shot_sounds *sounds, tr_node sound);
void tr_one_shot_sounds_begin_tick(tr_one_shot_sounds *sounds);

/* Appends a section for each that this viewer could hear. */
void tr_one_shot_sounds_write(const tr_one_shot_sounds *sounds, const tr_interest *interest, tr_buffer *out);
void tr_one_shot_sounds_free(tr_one_shot_sounds *sounds);
