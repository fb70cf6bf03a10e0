/* The thread that runs a load. */
#include "load/load.h"

#include "asset/import_protocol.h"
#include "base/clock.h"
#include "base/thread.h"
#include "load/bundle.h"
#include "load/cooking.h"
#include "load/tex_helper.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

struct tr_load {
    tr_load_job job;
    char *location; /* of a bundle, its main file's name */
    tr_blob *bundle;
    tr_tex_helper *tex;
    tr_model *model; /* this, the files and the error are the worker's until it has ended */
    tr_blob *files;
    tr_error error;
    pthread_t worker;
    bool has_worker;
    pthread_mutex_t lock;
    pthread_cond_t ending;
    bool ended;
};

static void *work(void *data)
{
    tr_load *load = data;
    load->model = load->tex ? tr_obtain_formula(load->tex, &load->job, load->location, &load->error)
                            : tr_obtain_model(&load->job, load->location, load->bundle, &load->files, &load->error);
    pthread_mutex_lock(&load->lock);
    load->ended = true;
    pthread_cond_broadcast(&load->ending);
    pthread_mutex_unlock(&load->lock);
    return NULL;
}

static void init_waiting(tr_load *load)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&load->ending, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&load->lock, NULL);
}

static tr_texts copy_texts(const char *const *texts)
{
    tr_texts copies = {0};
    for (; texts && *texts; texts++)
        TR_PUSH(copies, tr_copy_text(*texts));
    return copies;
}

static void init_job(tr_load_job *job, const tr_load_options *options)
{
    char *importer = tr_format("%s%s", options->importer,
                               options->tex          ? "-tex"
                               : options->as_terrain ? "-terrain"
                                                     : "");
    tr_load_job_init(job, importer);
    free(importer);
    job->as_terrain = options->as_terrain;
    job->as_bytes = options->as_bytes;
    job->guarded = options->guarded;
    job->allowed = copy_texts(options->guarded ? options->allowed : NULL);
    job->urls_only = options->urls_only;
    job->confined = options->folders != NULL;
    job->folders = copy_texts(options->folders);
    job->most_bytes = options->most_bytes;
    job->most_seconds = options->most_seconds;
    job->keep_files = options->keep_files;
}

static tr_load *start(const char *location, tr_blob *bundle, const tr_load_options *options)
{
    tr_load *load = TR_NEW(tr_load);
    init_job(&load->job, options);
    load->location = tr_copy_text(location);
    load->bundle = tr_blob_retain(bundle);
    load->tex = options->tex;
    init_waiting(load);
    int fault = tr_try_thread(&load->worker, work, load);
    load->has_worker = !fault;
    if (fault) {
        tr_error_set(&load->error, TR_LIMIT, "cannot start a thread: %s", strerror(fault));
        load->ended = true;
    }
    return load;
}

tr_load *tr_load_start(const char *location, const char *importer)
{
    return start(location, NULL, &(tr_load_options){.importer = importer});
}

tr_load *tr_load_start_with(const char *location, const tr_load_options *options)
{
    return start(location, NULL, options);
}

tr_load *tr_load_start_bundle(tr_blob *bundle, const tr_load_options *options)
{
    tr_bundle files;
    tr_error ignored; /* the worker will meet it again */
    tr_bundle_unpack(&files, bundle, &ignored);
    tr_load *load = start(files.entries.count ? files.entries.items[0]->name : "a stored model", bundle, options);
    tr_bundle_free(&files);
    return load;
}

tr_blob *tr_load_take_files(tr_load *load)
{
    if (!tr_load_wait(load, 0))
        return NULL;
    tr_blob *files = load->files;
    load->files = NULL;
    return files;
}

void tr_load_each_side_file(const tr_load *load, void (*visit)(void *context, const char *path, uint64_t stamp),
                            void *context)
{
    TR_EACH (side, load->job.side_stamps)
        visit(context, side->path, side->stamp);
}

bool tr_load_wait(tr_load *load, double seconds)
{
    double until = tr_real_seconds() + fmin(seconds, 1e8);
    struct timespec deadline = {(time_t)until, (long)((until - floor(until)) * 1e9)};
    pthread_mutex_lock(&load->lock);
    while (!load->ended && seconds > 0 && pthread_cond_timedwait(&load->ending, &load->lock, &deadline) == 0)
        continue;
    bool ended = load->ended;
    pthread_mutex_unlock(&load->lock);
    return ended;
}

void tr_load_progress(tr_load *load, uint64_t *received, uint64_t *expected)
{
    *received = atomic_load(&load->job.received);
    uint64_t announced = atomic_load(&load->job.expected);
    *expected = announced >= *received ? announced : 0;
}

tr_model *tr_load_finish(tr_load *load, tr_error *err)
{
    if (load->has_worker)
        pthread_join(load->worker, NULL);
    tr_model *model = load->model;
    if (!model && load->tex)
        *err = load->error;
    else if (!model) /* a signed URL can be so long as to crowd out the cause */
        tr_error_set(err, load->error.code, "cannot load \"%.500s\": %s", load->location, load->error.message);
    pthread_cond_destroy(&load->ending);
    pthread_mutex_destroy(&load->lock);
    tr_load_job_free(&load->job);
    tr_blob_release(load->bundle);
    tr_blob_release(load->files);
    free(load->location);
    free(load);
    return model;
}

bool tr_load_met_terrain(const tr_error *err)
{
    return tr_ends_with_any_case(err->message, TR_IT_IS_A_TERRAIN);
}

void tr_load_cancel(tr_load *load)
{
    atomic_store(&load->job.cancelled, true);
    tr_error ignored;
    tr_model_release(tr_load_finish(load, &ignored));
}
