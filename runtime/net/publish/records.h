/* Writes objects' records, from the property table and the few things that are not in it, and the world's settings. */
#pragma once

#include "net/publish/concealment.h"

typedef struct tr_record_writer tr_record_writer;

tr_record_writer *tr_record_writer_create(tr_entity_table *entities, tr_concealment *concealment);
void tr_record_writer_destroy(tr_record_writer *writer);

/* Appends a record with those fields. With TR_EXTRA_KIND among them, it is a first record, which has everything. */
void tr_write_record(tr_record_writer *writer, tr_entity *entity, tr_fields fields, tr_buffer *out);

/* Appends a section. */
void tr_write_settings(tr_record_writer *writer, tr_buffer *out);
