/* Gets a cooked model from the cache, or else from the importer, which speaks asset/import_protocol.h. */
#include "load/cooking.h"

#include "asset/cooked.h"
#include "asset/import_protocol.h"
#include "load/process.h"
#include "load/source.h"
#include "load/url.h"

#include <string.h>

enum { LONGEST_FAILURE = 1 << 16, MOST_GROWTH_MB = 512 };

typedef struct {
    tr_load_source *source;
    tr_process process;
    tr_buffer *side_files;
} conversation;

/* The reason for a refusal counts too, since it ends up in the model's warnings. */
static char *outcome_of(bool granted, const tr_content *content, const tr_error *refusal)
{
    if (granted)
        return tr_copy_text(content->digest.text);
    return tr_format("%s: %s", content->unreachable ? "unreachable" : "refused", refusal->message);
}

/* Whether asking for that side file now would tell the importer just what it was told then. */
static bool side_file_is_unchanged(tr_load_source *source, const char *name, const char *outcome)
{
    tr_content content = {0};
    tr_error refusal;
    char *now =
        outcome_of(tr_load_source_side_file(source, name, TR_NEED_DIGEST, &content, &refusal), &content, &refusal);
    bool unchanged = strcmp(now, outcome) == 0;
    free(now);
    tr_content_drop_bytes(&content);
    return unchanged;
}

static bool send_message(conversation *talk, tr_import_message type, const char *bytes, size_t size, tr_error *err)
{
    tr_import_header header = {type, size};
    return tr_process_send(&talk->process, &header, sizeof header, err) &&
           tr_process_send(&talk->process, bytes, size, err);
}

static bool is_in_protocol(tr_import_header header)
{
    switch (header.type) {
    case TR_IMPORT_WANT:
        return header.size <= TR_MAX_SIDE_NAME;
    case TR_IMPORT_WILL_WANT:
        return header.size <= (uint64_t)(TR_MAX_SIDE_NAME + 1) * TR_MAX_SIDE_REQUESTS;
    case TR_IMPORT_COOKED:
        return header.size <= TR_MAX_COOKED_SIZE;
    case TR_IMPORT_FAILED:
        return header.size <= LONGEST_FAILURE;
    default:
        return false;
    }
}

static bool receive_message(conversation *talk, uint64_t *type, tr_buffer *body, tr_error *err)
{
    tr_import_header header;
    if (!tr_process_receive(&talk->process, body, sizeof header, err))
        return false;
    memcpy(&header, body->items, sizeof header);
    if (!is_in_protocol(header))
        return tr_fail(err, TR_FILE, "the importer sent a message that makes no sense");
    uint64_t most_bytes = talk->process.job->most_bytes; /* a small file can unpack to a huge one */
    if (most_bytes && header.size > most_bytes + ((uint64_t)MOST_GROWTH_MB << 20))
        return tr_fail(err, TR_LIMIT, "once unpacked, it is more than %d MB over the limit of size", MOST_GROWTH_MB);
    *type = header.type;
    return tr_process_receive(&talk->process, body, header.size, err);
}

static bool answer_want(conversation *talk, const char *name, tr_error *err)
{
    tr_content content = {0};
    tr_error refusal;
    bool granted = tr_load_source_side_file(talk->source, name, TR_NEED_BYTES, &content, &refusal);
    char *outcome = outcome_of(granted, &content, &refusal);
    tr_add_note(talk->side_files, name);
    tr_add_note(talk->side_files, outcome);
    free(outcome);
    /* A reason keeps its NUL to say that the file could not be reached, and that other guesses would fare no better. */
    bool ok = granted ? send_message(talk, TR_IMPORT_FILE, content.bytes, content.size, err)
                      : send_message(talk, TR_IMPORT_REFUSED, refusal.message,
                                     strlen(refusal.message) + content.unreachable, err);
    tr_content_drop_bytes(&content);
    return ok;
}

static void expect_all(tr_load_source *source, const tr_buffer *names)
{
    for (size_t at = 0, count = 0; at < names->count && count < TR_MAX_SIDE_REQUESTS; count++) {
        size_t length = strlen(names->items + at);
        if (length <= TR_MAX_SIDE_NAME)
            tr_load_source_expect(source, names->items + at);
        at += length + 1;
    }
}

static bool serve_until_done(conversation *talk, tr_buffer *body, tr_error *err)
{
    for (size_t wants = 0, hints = 0; wants <= TR_MAX_SIDE_REQUESTS && hints <= TR_MAX_SIDE_REQUESTS;) {
        uint64_t type = 0;
        if (!receive_message(talk, &type, body, err))
            return false;
        if (type == TR_IMPORT_COOKED)
            return true;
        if (type == TR_IMPORT_FAILED)
            return tr_fail(err, TR_FILE, "%s", body->items[0] ? body->items : "the importer failed");
        if (type == TR_IMPORT_WILL_WANT)
            expect_all(talk->source, body);
        else if (!answer_want(talk, body->items, err) || !tr_load_source_kept_limits(talk->source, err))
            return false;
        wants += type == TR_IMPORT_WANT;
        hints += type == TR_IMPORT_WILL_WANT;
    }
    return tr_fail(err, TR_LIMIT, "it asks for more than %d side files", TR_MAX_SIDE_REQUESTS);
}

/* An upload is a bundle too, but it is still to be judged, and so comes with a limit on its size. */
static bool is_stored(const tr_load_source *source)
{
    return source->bundle.entries.count && !source->cache->job->most_bytes;
}

/* Gives cooked bytes that nothing has checked yet, and two cache notes for each side file asked for: its name, and
 * its outcome. The main file's bytes are dropped once sent. The caller frees both buffers, even on failure. */
static bool run_importer(tr_load_source *source, tr_buffer *cooked, tr_buffer *side_files, tr_error *err)
{
    conversation talk = {.source = source, .side_files = side_files};
    if (!tr_load_source_read_main(source, err) || !tr_process_start(&talk.process, source->cache->job, err))
        return false;
    tr_import_message opening = is_stored(source) ? TR_IMPORT_STORED_NAME : TR_IMPORT_NAME;
    bool ok = send_message(&talk, opening, source->name, strlen(source->name), err) &&
              send_message(&talk, TR_IMPORT_FILE, source->main.bytes, source->main.size, err);
    tr_content_drop_bytes(&source->main);
    ok = ok && serve_until_done(&talk, cooked, err);
    tr_process_stop(&talk.process);
    return ok;
}

/* The name can decide the format and the side files. An entry's side files are asked for before it is used, so a
 * server must have entries of its own, or it would hear of names that were learnt elsewhere. */
static tr_digest cooked_key(const tr_load_source *source)
{
    char *folder = source->fetcher ? tr_url_folder(source->base) : NULL;
    const char *rule = source->bundle.entries.count ? "bundled " : source->cache->job->guarded ? "guarded " : "";
    char *key = tr_format("%s%s %d %s %s %s", rule, source->cache->job->as_terrain ? "terrain" : "cooked",
                          TR_COOKED_VERSION, source->main.digest.text, folder ? folder : "", source->name);
    free(folder);
    return tr_digest_of_new_text(key);
}

static void expect_side_files(tr_load_source *source, const tr_cache_entry *entry)
{
    bool is_name = true;
    for (const char *note = tr_next_note(entry, NULL); note; note = tr_next_note(entry, note), is_name = !is_name)
        if (is_name)
            tr_load_source_expect(source, note);
}

static bool side_files_are_unchanged(tr_load_source *source, const tr_cache_entry *entry)
{
    expect_side_files(source, entry);
    for (const char *name = tr_next_note(entry, NULL); name;) {
        const char *outcome = tr_next_note(entry, name);
        tr_error ignored;
        if (!outcome || !tr_load_source_kept_limits(source, &ignored) || !side_file_is_unchanged(source, name, outcome))
            return false;
        name = tr_next_note(entry, outcome);
    }
    return true;
}

static tr_model *recall(tr_load_source *source)
{
    tr_cache_entry entry;
    if (!tr_cache_find(source->cache, cooked_key(source), &entry))
        return NULL;
    tr_error ignored; /* cooking it again mends the entry */
    tr_model *model =
        side_files_are_unchanged(source, &entry) ? tr_read_cooked(entry.body, entry.body_size, &ignored) : NULL;
    tr_cache_entry_close(&entry);
    if (!model)
        tr_load_source_forget_side_files(source);
    return model;
}

static bool may_store(const tr_load_source *source)
{
    return !source->fetcher || tr_fetcher_may_store(source->fetcher);
}

static tr_model *cook(tr_load_source *source, tr_error *err)
{
    tr_buffer cooked = {0}, side_files = {0};
    tr_model *model = NULL;
    if (tr_load_job_may_continue(source->cache->job, err) && run_importer(source, &cooked, &side_files, err)) {
        model = tr_read_cooked(cooked.items, cooked.count, err);
        if (!model)
            tr_error_prepend(err, "the importer's result is unusable: ");
        else if (may_store(source))
            tr_cache_store(source->cache, cooked_key(source), cooked.items, cooked.count, &side_files);
    }
    free(cooked.items);
    free(side_files.items);
    return model;
}

static tr_model *uncooked(tr_load_source *source, tr_error *err)
{
    if (!tr_load_source_read_main(source, err))
        return NULL;
    tr_model *model = tr_model_create();
    model->file = tr_blob_create(source->main.bytes, source->main.size);
    return model;
}

tr_model *tr_obtain_model(tr_load_job *job, const char *location, const tr_blob *bundle, tr_blob **files, tr_error *err)
{
    tr_cache cache = {.job = job};
    tr_load_source source;
    tr_model *model = NULL;
    bool is_open = bundle ? tr_load_source_open_bundle(&source, &cache, bundle, err)
                          : tr_load_source_open(&source, &cache, location, err);
    if (is_open && job->as_bytes) {
        model = uncooked(&source, err);
    } else if (is_open) {
        model = recall(&source);
        model = model ? model : cook(&source, err);
        if (!may_store(&source))
            tr_cache_remove(&cache, cooked_key(&source));
    }
    if (model && !tr_load_source_kept_limits(&source, err)) {
        tr_model_release(model);
        model = NULL;
    }
    if (model && job->keep_files)
        *files = tr_bundle_pack(&source.used);
    if (model && source.fetcher)
        tr_fetcher_add_warnings(source.fetcher, &model->warnings);
    tr_load_source_close(&source);
    tr_cache_trim(&cache);
    return model;
}
