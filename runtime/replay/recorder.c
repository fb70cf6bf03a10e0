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

/* The latest line that set some value, or the mere fact that a model has been asked for. */
typedef struct {
    tr_link link;
    uint64_t line;
} memo;

typedef struct {
    tr_table table;
    TR_ARRAY(memo *) all;
} memos;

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
    const tr_stage *stage, *aside;
    tr_buffer line, rehearsed;
    uint64_t played, written, check_due; /* frames */
    memos values, models;
};

static void forget(memos *m)
{
    TR_EACH (each, m->all)
        free(*each);
    free(m->all.items);
    tr_table_free(&m->table);
    *m = (memos){0};
}

static bool is_news(memos *m, uint64_t key, uint64_t line)
{
    memo *known = tr_table_find(&m->table, key);
    if (known && known->line == line)
        return false;
    if (!known) {
        known = TR_NEW(memo);
        tr_table_add(&m->table, &known->link, key);
        TR_PUSH(m->all, known);
    }
    known->line = line;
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

static const tr_buffer *line_for(tr_recorder *r, const tr_input_event *input_event)
{
    r->line.count = 0;
    tr_input_event_write(input_event, &r->line);
    return &r->line;
}

/* Frames in which nothing came share one line. */
static void write_down(tr_recorder *r, const tr_input_event *input_event)
{
    if (r->written < r->played)
        put(r, line_for(r, &(tr_input_event){TR_INPUT_EVENT_FRAME, .frame = r->played}));
    r->written = r->played;
    put(r, line_for(r, input_event));
}

static bool ends_in_good_order(FILE *file)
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
    bool is_whole = ends_in_good_order(file);
    fclose(file);
    if (size && strcmp(start, TR_RECORDING_MARK) != 0)
        return tr_fail(err, TR_FILE, "that file exists, and is not a recording");
    return !size || (is_whole && mode != TR_PLAYED_ON_HOST) || keep_earlier(path, err);
}

static void write_heading(tr_recorder *r, const tr_recorded_run *run)
{
    tr_buffer_print(&r->line, "%s %d\nseed %" PRIu64 "\n", TR_RECORDING_MARK, TR_RECORDING_VERSION, run->seed);
    put(r, &r->line);
    write_down(r, &(tr_input_event){TR_INPUT_EVENT_MODE, .mode = run->mode});
    for (int i = 0; i < run->argument_count; i++)
        write_down(r, &(tr_input_event){TR_INPUT_EVENT_ARGUMENT, .text = tr_input_event_text(run->arguments[i])});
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
    write_heading(r, run);
    return r;
}

bool tr_recorder_close(tr_recorder *r, tr_error *err)
{
    if (!r)
        return true;
    write_down(r, &(tr_input_event){TR_INPUT_EVENT_END});
    if (fclose(r->file) != 0)
        give_up(r, strerror(errno));
    bool is_whole = !*r->failure.message;
    if (!is_whole)
        *err = r->failure;
    forget(&r->values);
    forget(&r->models);
    void *owned[] = {r->path, r->script, r->line.items, r->rehearsed.items, r};
    for (size_t i = 0; i < TR_COUNT(owned); i++)
        free(owned[i]);
    return is_whole;
}

void tr_record_check(tr_recorder *r)
{
    if (!r || !r->stage)
        return;
    tr_checksum checksum = tr_world_checksum(r->stage->world);
    write_down(r, &(tr_input_event){TR_INPUT_EVENT_CHECK, .checksum = checksum});
    r->check_due = r->played + FRAMES_BETWEEN_CHECKS + checksum.objects / OBJECTS_CHECKED_A_FRAME;
}

void tr_record_start(tr_recorder *r)
{
    if (!r)
        return;
    write_down(r, &(tr_input_event){TR_INPUT_EVENT_START});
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
        write_down(wanted->recorder,
                   &(tr_input_event){TR_INPUT_EVENT_MODEL,
                                     .model = {tr_input_event_text(wanted->hash), {bundle->bytes + done, size}}});
    }
    free(wanted->hash);
    free(wanted);
}

/* So that a replay needs neither the data file nor the network. */
static void include_model(tr_recorder *r, tr_text hash)
{
    if (!hash.size || !is_news(&r->models, tr_hash_bytes(hash.bytes, hash.size), 0))
        return;
    wanted_model *wanted = TR_NEW(wanted_model);
    *wanted = (wanted_model){r, tr_copy_text(hash.bytes)};
    tr_store_read_bundle(r->store, wanted->hash, write_model, wanted);
}

static bool is_repeat(tr_recorder *r, const tr_input_event *input_event)
{
    tr_input_event_kind kind = input_event->kind;
    if (kind != TR_INPUT_EVENT_VIEW && kind != TR_INPUT_EVENT_HEADING && kind != TR_INPUT_EVENT_STORED &&
        kind != TR_INPUT_EVENT_ACCOUNT)
        return false;
    uint64_t whose = kind == TR_INPUT_EVENT_STORED
                         ? tr_hash_bytes(input_event->stored.name.bytes, input_event->stored.name.size)
                         : input_event->user;
    const tr_buffer *line = line_for(r, input_event);
    return !is_news(&r->values, tr_hash_number(whose) + kind, tr_hash_bytes(line->items, line->count));
}

void tr_record_event(tr_recorder *r, const tr_input_event *input_event)
{
    if (!r || is_repeat(r, input_event))
        return;
    write_down(r, input_event);
    /* Either stage's script may be the one that asked. */
    if (r->aside && (input_event->kind == TR_INPUT_EVENT_STORED || input_event->kind == TR_INPUT_EVENT_ACCOUNT))
        tr_input_event_write(input_event, &r->rehearsed);
    if (input_event->kind == TR_INPUT_EVENT_BUILD || input_event->kind == TR_INPUT_EVENT_WEAR)
        include_model(r,
                      input_event->kind == TR_INPUT_EVENT_BUILD ? input_event->build.model : input_event->model.hash);
}

void tr_record_on(tr_recorder *r, const tr_stage *stage, const tr_input_event *input_event)
{
    if (r && stage == r->aside)
        tr_input_event_write(input_event, &r->rehearsed);
    else
        tr_record_event(r, input_event);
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
    r->aside = stage;
    r->rehearsed.count = 0;
    if (!stage)
        return;
    forget(&r->values);
    tr_input_event_write(&(tr_input_event){TR_INPUT_EVENT_SCRIPT, .fingerprint = tr_script_fingerprint(r->script)},
                         &r->rehearsed);
}

void tr_recorder_attach(tr_recorder *r, const tr_stage *stage)
{
    if (!r)
        return;
    r->stage = stage;
    if (!stage)
        return;
    if (stage != r->aside)
        tr_recorder_begin_staging(r, stage);
    put(r, &r->rehearsed);
    tr_recorder_begin_staging(r, NULL);
    forget(&r->values);
    r->played = r->written = 0;
}
