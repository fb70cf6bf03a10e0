/* The table of formats. To add one, write a file that defines a reader, and give it a row in format.c. */
#pragma once

#include "import/text/sample.h"

typedef struct {
    bool (*recognise)(const tr_file_head *head);
    bool (*read)(tr_import_job *job, tr_bytes file); /* adds to the job's model, or fills its error */
} tr_format_reader;

/* The model in a file, or NULL. `name` is only a hint at the format. */
tr_model *tr_import(const char *name, tr_bytes file, tr_import_source source, tr_error *err);

/* As tr_import, except that the extension of `name` alone decides the format. */
tr_model *tr_import_as(const char *name, tr_bytes file, tr_import_source source, tr_error *err);

static inline uint32_t tr_little_endian(const char *bytes, int size)
{
    uint32_t number = 0;
    while (size--)
        number = number << 8 | (unsigned char)bytes[size];
    return number;
}
