/* Keeps troupe-import-tex running between formulas, and starts it again after one that overran or crashed it. */
#include "load/tex_helper.h"

#include "asset/cooked.h"
#include "asset/import_protocol.h"
#include "base/file.h"
#include "load/cache.h"
#include "load/process.h"
#include "load/text_path.h"

#include <pthread.h>
#include <unistd.h>

/* A script that shows a changing number must not fill the cache, so only its first formulas go there. */
enum { MOST_STORED = 1000 };
enum { LARGEST_REPLY = 16 << 20, SECONDS_FOR_A_FORMULA = 10 };

struct tr_tex_helper {
    pthread_mutex_t turn;
    tr_process process;
    bool is_running;
    size_t stored;
    tr_text_shaper *shaper; /* NULL until it is needed */
};

tr_tex_helper *tr_tex_helper_create(void)
{
    tr_tex_helper *helper = TR_NEW(tr_tex_helper);
    pthread_mutex_init(&helper->turn, NULL);
    return helper;
}

static void stop(tr_tex_helper *helper)
{
    if (helper->is_running)
        tr_process_stop(&helper->process);
    helper->is_running = false;
}

void tr_tex_helper_free(tr_tex_helper *helper)
{
    if (!helper)
        return;
    stop(helper);
    tr_text_shaper_free(helper->shaper);
    pthread_mutex_destroy(&helper->turn);
    free(helper);
}

static bool start(tr_tex_helper *helper, tr_load_job *job, tr_error *err)
{
    if (access(job->importer, F_OK) != 0)
        return tr_fail(err, TR_FILE,
                       "formulas need MathJax, which this Troupe was built without; run `make formulas` in its source "
                       "folder, and `make install` again if it was installed");
    /* JavaScriptCore's own allocator would start a thread, which the confined process cannot. */
    job->environment.items[job->environment.count - 1] = tr_copy_text("Malloc=1");
    TR_PUSH(job->environment, NULL);
    return helper->is_running = tr_process_start(&helper->process, job, err);
}

static bool send_text(tr_tex_helper *helper, tr_import_message type, const char *text, tr_error *err)
{
    tr_import_header header = {type, strlen(text)};
    return tr_process_send(&helper->process, &header, sizeof header, err) &&
           tr_process_send(&helper->process, text, header.size, err);
}

static bool answer_want(tr_tex_helper *helper, const char *request, tr_error *err)
{
    helper->shaper = helper->shaper ? helper->shaper : tr_text_shaper_create();
    bool is_sound = strlen(request) > 2 && tr_is_utf8(request + 2, strlen(request + 2));
    char *path = is_sound ? tr_text_path(helper->shaper, request + 2, request[0] == '1', request[1] == '1') : NULL;
    bool ok = send_text(helper, path ? TR_IMPORT_FILE : TR_IMPORT_REFUSED, path ? path : "", err);
    free(path);
    return ok;
}

/* False if the process can no longer be used. */
static bool converse(tr_tex_helper *helper, const char *tex, tr_import_header *header, tr_buffer *reply, tr_error *err)
{
    bool ok = send_text(helper, TR_IMPORT_FILE, tex, err);
    for (size_t wants = 0; ok && tr_process_receive(&helper->process, reply, sizeof *header, err); wants++) {
        memcpy(header, reply->items, sizeof *header);
        bool is_want = header->type == TR_IMPORT_WANT;
        if (header->size > (is_want ? 4 * TR_MAX_SHAPED_CHARACTERS : LARGEST_REPLY) || wants > TR_MAX_SHAPED_CHARACTERS)
            return tr_fail(err, TR_LIMIT, "it is too large");
        ok = tr_process_receive(&helper->process, reply, header->size, err);
        if (!is_want)
            return ok;
        ok = ok && answer_want(helper, reply->items, err);
    }
    return false;
}

static tr_model *read_outline(const char *bytes, size_t size, tr_error *err)
{
    tr_model *model = tr_read_cooked(bytes, size, err);
    if (!model || model->outline)
        return model;
    tr_model_release(model);
    tr_error_set(err, TR_FILE, "it is not a formula");
    return NULL;
}

static tr_model *cook(tr_tex_helper *helper, tr_load_job *job, const char *tex, tr_buffer *reply, tr_error *err)
{
    if (!helper->is_running && !start(helper, job, err))
        return NULL;
    job->import_seconds = job->import_seconds > 0 ? job->import_seconds : SECONDS_FOR_A_FORMULA;
    helper->process.job = job;
    helper->process.seconds_used = 0;
    tr_import_header header = {0};
    bool is_usable = converse(helper, tex, &header, reply, err);
    if (is_usable && header.type == TR_IMPORT_FAILED) {
        char *why = tr_mend_utf8(reply->items, reply->count);
        tr_error_set(err, TR_VALUE, "%s", why);
        free(why);
        return NULL;
    }
    tr_model *model = is_usable ? read_outline(reply->items, reply->count, err) : NULL;
    if (!model) {
        stop(helper);
        tr_error_prepend(err, "cannot set the formula \"%.*s\": ", strlen(tex) < 200 ? 200 : 0, tex);
    }
    return model;
}

/* The lock is held if this succeeds. */
static bool take_turn(tr_tex_helper *helper, tr_load_job *job, tr_error *err)
{
    while (tr_load_job_may_continue(job, err)) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        long nanoseconds = until.tv_nsec + TR_LOAD_JOB_POLL_MS * 1000000L;
        until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
        if (pthread_mutex_timedlock(&helper->turn, &until) == 0)
            return true;
    }
    return false;
}

tr_model *tr_obtain_formula(tr_tex_helper *helper, tr_load_job *job, const char *tex, tr_error *err)
{
    /* With the program's stamp, since another version may set it differently. */
    tr_digest key =
        tr_digest_of_new_text(tr_format("formula %llu %s", (unsigned long long)tr_file_stamp(job->importer), tex));
    tr_cache cache = {.job = job};
    tr_cache_entry entry;
    tr_model *model = tr_cache_find(&cache, key, &entry) ? read_outline(entry.body, entry.body_size, err) : NULL;
    tr_cache_entry_close(&entry);
    if (model || !take_turn(helper, job, err))
        return model;
    tr_buffer reply = {0};
    model = cook(helper, job, tex, &reply, err);
    size_t stored = model ? ++helper->stored : 0;
    pthread_mutex_unlock(&helper->turn);
    if (model && stored <= MOST_STORED)
        tr_cache_store(&cache, key, reply.items, reply.count, &(tr_buffer){0});
    if (stored == 1) /* it reads the whole folder, and formulas are small */
        tr_cache_trim(&cache);
    free(reply.items);
    return model;
}
