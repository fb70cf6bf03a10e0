/* A load's settings from the environment, and its limits. */
#include "load/job.h"

#include "base/clock.h"
#include "base/file.h"

#include <math.h>

extern char **environ;

static double setting(const char *name, double least, double otherwise)
{
    const char *text = getenv(name);
    double number;
    return text && tr_parse_decimal(text, &number) && number >= least ? fmin(number, 1e9) : otherwise;
}

void tr_load_job_init(tr_load_job *job, const char *importer)
{
    const double megabyte = 1 << 20;
    const char *certificates = getenv("SSL_CERT_FILE");
    *job = (tr_load_job){
        .importer = tr_copy_text(importer),
        .cache_folder = tr_cache_folder(),
        .import_seconds = setting("TROUPE_IMPORT_SECONDS", 0.001, 0),
        .stall_seconds = setting("TROUPE_FETCH_SECONDS", 0.001, 30),
        .download_limit = (uint64_t)(setting("TROUPE_FETCH_MB", 0.001, 1024) * megabyte),
        .cache_limit = (uint64_t)(setting("TROUPE_CACHE_MB", 0, 4096) * megabyte),
        .certificates = certificates && *certificates ? tr_copy_text(certificates) : NULL,
        .began = tr_real_seconds(),
    };
    for (char **variable = environ; variable && *variable; variable++)
        TR_PUSH(job->environment, tr_copy_text(*variable));
    TR_PUSH(job->environment, NULL);
}

void tr_load_job_free(tr_load_job *job)
{
    free(job->importer);
    free(job->language);
    free(job->cache_folder);
    free(job->certificates);
    tr_texts_free(&job->environment);
    tr_texts_free(&job->allowed);
    tr_texts_free(&job->folders);
    TR_EACH (side, job->side_stamps)
        free(side->path);
    free(job->side_stamps.items);
}

bool tr_load_job_may_continue(tr_load_job *job, tr_error *err)
{
    if (job->most_seconds > 0 && tr_real_seconds() - job->began > job->most_seconds)
        return tr_fail(err, TR_LIMIT, "it took longer than the limit of %g s", job->most_seconds);
    return !atomic_load(&job->cancelled) || tr_fail(err, TR_FILE, "the load was cancelled");
}

bool tr_load_job_fail_by_size(const tr_load_job *job, tr_error *err)
{
    return tr_fail(err, TR_LIMIT, "it is over the limit of %g MB for a model and its files",
                   (double)job->most_bytes / (1 << 20));
}
