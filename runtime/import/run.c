/* Runs a reader, checks what it made, and frees the rest of the job. */
#include "import/run.h"

#include "import/texture.h"

static bool check_result(tr_import_job *job)
{
    const tr_model *model = job->model;
    if (model->nodes.count > TR_MAX_MODEL_NODES)
        return tr_fail(job->err, TR_LIMIT, "it has more than %d parts", TR_MAX_MODEL_NODES);
    TR_EACH (node, model->nodes)
        if (node->geometry != TR_NONE)
            return true;
    return tr_model_is_image(model) || model->sound || tr_import_job_fail(job, "it holds nothing to draw");
}

tr_model *tr_import_job_run(tr_import_job *job, bool (*read)(tr_import_job *job, tr_bytes file), tr_bytes file)
{
    bool was_read = read(job, file) && check_result(job);
    tr_textures_finish(job);
    free(job->other_folder);
    free(job->origins.items);
    if (was_read)
        return job->model;
    tr_model_release(job->model);
    return NULL;
}
