#include "replay/recorder.h"

#include "base/encoding.h"
#include "base/file.h"
#include "server/store/builds.h"
#include "stage/checksum.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* A world with many objects is checked less often, so that checking costs each frame little. */
enum { FRAMES_BETWEEN_CHECKS = 30, OBJECTS_CHECKED_A_FRAME = 200, MODEL_BYTES_A_LINE = 4096 };

/* For leaving out duplicates: the hash of the latest line that set some value, or 0 for a model that was asked for. */
typedef struct {
    tr_link link;
    uint64_t line;
} seen_entry;

typedef struct {
    tr_table table;
    TR_ARRAY(seen_entry *) all;
} seen_set;

typedef struct {
    tr_recorder *recorder;
    char *hash;
} wanted_model;

struct tr_recorder {
    char *path, *script;
    FILE *file;
    size_t size;
    tr_error failure; /* with no message while all is well */
    tr_store *store;
    const tr_stage *stage;
    const tr_stage *staging; /* of a staged reload, whose lines wait in `staged_lines` */
    tr_buffer line, staged_lines;
    uint64_t played, written, check_due; /* frames */
    seen_set values, models;
};

static void forget(seen_set *m)
{
    TR_EACH (each, m->all)
        free(*each);
    free(m->all.items);
    tr_table_free(&m->table);
    *m = (seen_set){0};
}

static bool is_new(seen_set *m, uint64_t key, uint64_t line)
{
    seen_entry *entry = tr_table_find(&m->table, key);
    if (entry && entry->line == line)
        return false;
    if (!entry) {
        entry = TR_NEW(seen_entry);
        tr_table_add(&m->table, &entry->link, key);
        TR_PUSH(m->all, entry);
    }
    entry->line = line;
    return true;
}

/* The movie goes on without it. */
static void give_up(tr_recorder *r, const char *cause)
{
    if (*r->failure.message)
        return;
    tr_error_set(&r->failure, TR_FILE, "the recording \"%s\" stops short: %s", r->path, cause);
    fprintf(stderr, "troupe: no more can be recorded in \"%s\": %s\n", r->path, cause);
}

static void put(tr_recorder *r, const tr_buffer *lines)
{
    r->size += lines->count;
    if (r->size > (size_t)TR_LARGEST_RECORDING_MB << 20)
        give_up(r, "it is as large as a recording may be");
    if (!*r->failure.message && fwrite(lines->items, 1, lines->count, r->file) != lines->count)
        give_up(r, strerror(errno));
}

static void flush(tr_recorder *r)
{
    if (fflush(r->file) != 0)
        give_up(r, strerror(errno));
}

static const tr_buffer *line_for(tr_recorder *r, const tr_input_event *event)
{
    r->line.count = 0;
    tr_input_event_write(event, &r->line);
    return &r->line;
}

/* Frames in which nothing came share one line. */
static void write_event(tr_recorder *r, const tr_input_event *event)
{
    if (r->written < r->played)
        put(r, line_for(r, &(tr_input_event){TR_INPUT_EVENT_FRAME, .frame = r->played}));
    r->written = r->played;
    put(r, line_for(r, event));
}

static bool has_end_line(FILE *file)
{
    static const char ENDING[] = "\nend\n";
    char last[sizeof ENDING] = "";
    return fseek(file, 1 - (long)sizeof ENDING, SEEK_END) == 0 && fread(last, 1, sizeof last - 1, file) &&
           strcmp(last, ENDING) == 0;
}

static bool keep_earlier(const char *path, tr_error *err)
{
    char *real = realpath(path, NULL), *kept = tr_unused_path_beside(real ? real : path, "old");
    bool ok = rename(real ? real : path, kept) == 0 ||
              tr_fail(err, TR_FILE, "the earlier recording cannot be kept as \"%s\": %s", kept, strerror(errno));
    if (ok)
        fprintf(stderr, "troupe: the earlier recording is kept as \"%s\"\n", kept);
    free(real);
    free(kept);
    return ok;
}

/* Only a whole recording is replaced, and none by a host, which may have been started again with nobody there. */
static bool make_way(const char *path, tr_play_mode mode, tr_error *err)
{
    if (!tr_is_file(path))
        return true;
    FILE *file = fopen(path, "re");
    if (!file)
        return tr_fail_from_errno(err);
    char start[sizeof TR_RECORDING_MARK] = "";
    size_t size = fread(start, 1, sizeof start - 1, file);
    bool is_whole = has_end_line(file);
    fclose(file);
    if (size && strcmp(start, TR_RECORDING_MARK) != 0)
        return tr_fail(err, TR_FILE, "that file exists, and is not a recording");
    return !size || (is_whole && mode != TR_PLAYED_ON_HOST) || keep_earlier(path, err);
}

static void write_header(tr_recorder *r, const tr_recorded_run *run)
{
    tr_buffer_print(&r->line, "%s %d\nseed %" PRIu64 "\n", TR_RECORDING_MARK, TR_RECORDING_VERSION, run->seed);
    put(r, &r->line);
    write_event(r, &(tr_input_event){TR_INPUT_EVENT_MODE, .mode = run->mode});
    for (int i = 0; i < run->argument_count; i++)
        write_event(r, &(tr_input_event){TR_INPUT_EVENT_ARGUMENT, .text = tr_input_event_text(run->arguments[i])});
}

tr_recorder *tr_recorder_open(const char *path, const tr_recorded_run *run, tr_error *err)
{
    FILE *file = NULL;
    if (!make_way(path, run->mode, err) || (!(file = fopen(path, "we")) && !tr_fail_from_errno(err))) {
        tr_error_prepend(err, "cannot record in \"%s\": ", path);
        return NULL;
    }
    tr_recorder *r = TR_NEW(tr_recorder);
    char *script = realpath(run->script, NULL); /* the script may change the working folder */
    *r = (tr_recorder){tr_copy_text(path), script ? script : tr_copy_text(run->script), file};
    write_header(r, run);
    return r;
}

bool tr_recorder_close(tr_recorder *r, tr_error *err)
{
    if (!r)
        return true;
    write_event(r, &(tr_input_event){TR_INPUT_EVENT_END});
    if (fclose(r->file) != 0)
        give_up(r, strerror(errno));
    bool is_whole = !*r->failure.message;
    if (!is_whole)
        *err = r->failure;
    forget(&r->values);
    forget(&r->models);
    void *owned[] = {r->path, r->script, r->line.items, r->staged_lines.items, r};
    for (size_t i = 0; i < TR_COUNT(owned); i++)
        free(owned[i]);
    return is_whole;
}

void tr_record_check(tr_recorder *r)
{
    if (!r || !r->stage)
        return;
    tr_checksum checksum = tr_world_checksum(r->stage->world);
    write_event(r, &(tr_input_event){TR_INPUT_EVENT_CHECK, .checksum = checksum});
    r->check_due = r->played + FRAMES_BETWEEN_CHECKS + checksum.objects / OBJECTS_CHECKED_A_FRAME;
}

void tr_record_start(tr_recorder *r)
{
    if (!r)
        return;
    write_event(r, &(tr_input_event){TR_INPUT_EVENT_START});
    tr_record_check(r);
    flush(r);
}

void tr_record_frame(tr_recorder *r)
{
    if (!r)
        return;
    r->played = r->stage->frame;
    if (r->played >= r->check_due)
        tr_record_check(r);
    flush(r);
}

void tr_record_typed(tr_recorder *r, const char *command)
{
    char *text = tr_mend_utf8(command, strlen(command));
    tr_record_event(r, &(tr_input_event){TR_INPUT_EVENT_TYPED, .text = tr_input_event_text(text)});
    free(text);
    if (r)
        flush(r); /* a paused movie has no next frame to do it */
}

void tr_record_stop(tr_recorder *r)
{
    tr_record_event(r, &(tr_input_event){TR_INPUT_EVENT_STOP});
}

static void write_model(void *context, const tr_reading *reading)
{
    wanted_model *wanted = context;
    const tr_blob *bundle = reading->bundle;
    for (size_t done = 0, size; bundle && done < bundle->size; done += size) {
        size = bundle->size - done < MODEL_BYTES_A_LINE ? bundle->size - done : MODEL_BYTES_A_LINE;
        write_event(wanted->recorder,
                    &(tr_input_event){TR_INPUT_EVENT_MODEL,
                                      .model = {tr_input_event_text(wanted->hash), {bundle->bytes + done, size}}});
    }
    free(wanted->hash);
    free(wanted);
}

/* So that a replay needs neither the data file nor the network. */
static void include_model(tr_recorder *r, tr_text hash)
{
    if (!hash.size || !is_new(&r->models, tr_hash_bytes(hash.bytes, hash.size), 0))
        return;
    wanted_model *wanted = TR_NEW(wanted_model);
    *wanted = (wanted_model){r, tr_copy_text(hash.bytes)};
    tr_store_read_bundle(r->store, wanted->hash, write_model, wanted);
}

static bool is_duplicate(tr_recorder *r, const tr_input_event *event)
{
    tr_input_event_kind kind = event->kind;
    if (kind != TR_INPUT_EVENT_VIEW && kind != TR_INPUT_EVENT_HEADING && kind != TR_INPUT_EVENT_STORED &&
        kind != TR_INPUT_EVENT_ACCOUNT)
        return false;
    uint64_t whose =
        kind == TR_INPUT_EVENT_STORED ? tr_hash_bytes(event->stored.name.bytes, event->stored.name.size) : event->user;
    const tr_buffer *line = line_for(r, event);
    return !is_new(&r->values, tr_hash_number(whose) + kind, tr_hash_bytes(line->items, line->count));
}

void tr_record_event(tr_recorder *r, const tr_input_event *event)
{
    if (!r || is_duplicate(r, event))
        return;
    write_event(r, event);
    /* Either stage's script may be the one that asked. */
    if (r->staging && (event->kind == TR_INPUT_EVENT_STORED || event->kind == TR_INPUT_EVENT_ACCOUNT))
        tr_input_event_write(event, &r->staged_lines);
    if (event->kind == TR_INPUT_EVENT_BUILD || event->kind == TR_INPUT_EVENT_WEAR)
        include_model(r, event->kind == TR_INPUT_EVENT_BUILD ? event->build.model : event->model.hash);
}

void tr_record_on(tr_recorder *r, const tr_stage *stage, const tr_input_event *event)
{
    if (r && stage == r->staging)
        tr_input_event_write(event, &r->staged_lines);
    else
        tr_record_event(r, event);
}

void tr_recorder_use_store(tr_recorder *r, tr_store *store)
{
    if (r)
        r->store = store;
}

void tr_recorder_begin_staging(tr_recorder *r, const tr_stage *stage)
{
    if (!r)
        return;
    r->staging = stage;
    r->staged_lines.count = 0;
    if (!stage)
        return;
    forget(&r->values);
    tr_input_event_write(&(tr_input_event){TR_INPUT_EVENT_SCRIPT, .fingerprint = tr_script_fingerprint(r->script)},
                         &r->staged_lines);
}

void tr_recorder_attach(tr_recorder *r, const tr_stage *stage)
{
    if (!r)
        return;
    r->stage = stage;
    if (!stage)
        return;
    if (stage != r->staging)
        tr_recorder_begin_staging(r, stage);
    put(r, &r->staged_lines);
    tr_recorder_begin_staging(r, NULL);
    forget(&r->values);
    r->played = r->written = 0;
}
