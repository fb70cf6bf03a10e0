/* One import in progress: where its files come from, and the model so far. */
#pragma once

#include "asset/model.h"
#include "base/error.h"
#include "base/table.h"
#include "base/text.h"

typedef struct {
    const char *data;
    size_t size;
} tr_bytes;

static inline tr_bytes tr_bytes_of(const tr_buffer *buffer)
{
    return (tr_bytes){buffer->items, buffer->count};
}

/* Where side files come from: the parent process, an archive, or a test. Names are as in import_protocol.h. */
typedef struct {
    /* Appends the file to `reply`; or is false and appends why, which is nothing if it simply is not there,
     * and ends in a NUL if the network failed. */
    bool (*fetch)(void *context, const char *name, tr_buffer *reply);
    /* May be NULL. Each of the names ends in a NUL. */
    void (*expect)(void *context, tr_bytes names);
    void *context;
    bool is_stored; /* the files are those of a model in a world's data file */
} tr_import_source;

typedef struct tr_import_job tr_import_job;

/* What an importer reads, for the files in an archive. */
typedef struct {
    bool (*read)(tr_import_job *job, tr_bytes file);
    int (*priority)(const char *name); /* higher is better, and 0 is of no use */
} tr_formats;

struct tr_import_job {
    tr_model *model;
    tr_error *err;
    tr_import_source source;
    const char *name;   /* of the file being read, without its folder */
    const char *folder; /* of the file being read, from the main one's: empty, or ending in a slash */
    char *other_folder; /* owned, or NULL: where a material file was found, since its textures may be beside it */
    TR_ARRAY(struct tr_texture *) textures;
    tr_table textures_by_key;
    TR_ARRAY(tr_vec3) origins; /* for each geometry: what its vertices are measured from; see origin.h */
    bool is_stored;            /* as the main file's source says */
    bool names_are_uris;       /* so `%20` most likely means a space */
    size_t probes;             /* of side files ahead of their use, so far */
    size_t announcements;      /* of lists of those */
    size_t requests;           /* for side files, so far */
    size_t pixels;             /* decoded so far */
    size_t unpackable;         /* bytes that archives may still expand to */
    int archive_depth;
    tr_formats formats;
};

/* With an empty model. `size` is the main file's. */
tr_import_job tr_import_job_begin(const char *name, size_t size, tr_import_source source, tr_formats formats,
                                  tr_error *err);

#define tr_import_job_fail(job, ...) tr_fail((job)->err, TR_FILE, __VA_ARGS__)

/* Reports a typo that a reader could get past only by guessing: fails the job, naming the line, and returns false. For
 * a stored model it returns true and the reader goes on, because the model was accepted once and nobody can edit it. */
bool tr_import_job_typo(tr_import_job *job, size_t line, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Decodes a file that ought to be text. The caller frees `text` either way. */
bool tr_file_text(tr_import_job *job, tr_bytes file, tr_buffer *text);

/* Takes the text, and drops it if it has been said already. */
void tr_import_job_warn(tr_import_job *job, char *text);

/* Adds a copy, unless the list has it. */
void tr_texts_add_once(tr_texts *texts, const char *text);

/* A copy in UTF-8 of a name from a binary file, which may be in an old encoding. */
char *tr_copy_name(const char *name);

/* What follows the last slash or backslash. */
const char *tr_bare_name(const char *path);

/* The cooked format takes no number beyond this, or not finite. */
static inline bool tr_is_sane(double number)
{
    return fabs(number) <= 1e14;
}

static inline float tr_sane_or_zero(double number)
{
    return tr_is_sane(number) ? (float)number : 0;
}
