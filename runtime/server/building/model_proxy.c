#include "server/building/model_proxy.h"

#include "base/clock.h"

enum {
    MOST_PARTS = 1000,
    MOST_TRIANGLES = 500000,
    MOST_MEGAPIXELS = 64,
    MOST_UPLOAD_BYTES_EACH = 2 * TR_MAX_UPLOAD_SIZE,
    MOST_UPLOAD_BYTES = 8 * TR_MAX_UPLOAD_SIZE,
    LARGEST_CHUNK = 32768,
    MOST_WARNINGS = 3,
    TR_FETCHES_AT_ONCE = 4,
};

static const double LOAD_SECONDS = 60, LONGEST_UPLOAD_SILENCE = 60;

static void drop_upload(tr_build_request *request)
{
    request->builder->upload_bytes -= request->upload.count;
    request->builder->building->upload_bytes -= request->upload.count;
    free(request->upload.items);
    request->upload = (tr_buffer){0};
}

void tr_proxy_release(tr_build_request *request)
{
    tr_building *building = request->builder->building;
    if (request->load)
        tr_load_cancel(request->load);
    drop_upload(request);
    tr_blob_release(request->edit.bundle);
    tr_model_release(request->model);
    for (size_t i = 0; i < building->fetches.count; i++)
        if (building->fetches.items[i] == request) {
            building->fetches.items[i] = building->fetches.items[--building->fetches.count];
            request->builder->is_loading = false;
        }
}

static bool has_room(const tr_builder *builder, size_t size)
{
    return builder->upload_bytes + size <= MOST_UPLOAD_BYTES_EACH &&
           builder->building->upload_bytes + size <= MOST_UPLOAD_BYTES;
}

/* Chunks may still be on their way when a request is answered, and all come again when it is sent again. */
bool tr_building_upload(tr_building *building, tr_user *user, tr_reader *section)
{
    tr_reader id = tr_get_sized(section);
    uint64_t offset = tr_get_count(section);
    size_t size = tr_reader_left(section);
    if (section->failed || !tr_reader_left(&id) || size > LARGEST_CHUNK)
        return false;
    tr_builder *builder = tr_builder_of(building, user);
    tr_build_request *request = tr_build_request_find(builder, (const char *)id.at, tr_reader_left(&id));
    if (!request || !request->upload_size)
        return true;
    if (offset > request->upload.count || offset + size > request->upload_size)
        return false;
    size_t known = request->upload.count - offset, fresh = size > known ? size - known : 0;
    if (!has_room(builder, fresh)) {
        drop_upload(request);
        request->upload_size = 0;
        return true;
    }
    tr_buffer_append(&request->upload, section->end - fresh, fresh);
    builder->upload_bytes += fresh;
    building->upload_bytes += fresh;
    if (size)
        builder->last_upload = tr_real_seconds();
    return true;
}

static bool check_model(const tr_model *model, tr_error *err)
{
    uint64_t faces = 0, pixels = 0;
    TR_EACH (image, model->images)
        pixels += (uint64_t)(*image)->width * (uint64_t)(*image)->height;
    TR_EACH (node, model->nodes)
        if (node->geometry != TR_NONE) {
            const tr_geometry *geometry = model->geometries.items[node->geometry];
            faces += geometry->indices.count / tr_corners_of(geometry->topology);
        }
    if (!faces)
        return tr_fail(err, TR_FILE, "that is %s with no shape to build; give a 3D model", tr_model_kind(model));
    if (model->nodes.count > MOST_PARTS)
        return tr_fail(err, TR_LIMIT, "a model may have %d parts, and this has %zu", MOST_PARTS, model->nodes.count);
    if (pixels > (uint64_t)MOST_MEGAPIXELS << 20)
        return tr_fail(err, TR_LIMIT, "a model's textures may have %d megapixels in all", MOST_MEGAPIXELS);
    return faces <= MOST_TRIANGLES ||
           tr_fail(err, TR_LIMIT, "a model may have %d triangles, and this has %ju", MOST_TRIANGLES, (uintmax_t)faces);
}

static void finish_load(tr_build_request *request)
{
    tr_error err;
    if (request->url)
        request->edit.bundle = tr_load_take_files(request->load);
    request->model = tr_load_finish(request->load, &err);
    request->load = NULL;
    if (!request->model || !check_model(request->model, &err))
        request->edit.refusal = tr_copy_text(err.message);
}

static void start_load(tr_build_request *request)
{
    tr_building *building = request->builder->building;
    tr_load_options options = {.importer = building->options.importer,
                               .guarded = true,
                               .allowed = building->options.allowed_fetches,
                               .urls_only = true,
                               .most_bytes = TR_MAX_UPLOAD_SIZE,
                               .most_seconds = LOAD_SECONDS,
                               .keep_files = request->url != NULL};
    if (request->url) {
        request->load = tr_load_start_with(request->url, &options);
    } else {
        request->edit.bundle = tr_bundle_of_file(request->file_name, request->upload.items, request->upload.count);
        request->load = tr_load_start_bundle(request->edit.bundle, &options);
        drop_upload(request);
        request->upload_size = 0;
    }
    request->state = TR_REQUEST_LOADING;
    request->builder->is_loading = true;
    TR_PUSH(building->fetches, request);
}

static bool may_start(const tr_build_request *request)
{
    const tr_building *building = request->builder->building;
    TR_EACH (other, building->fetches)
        if (request->url && (*other)->url && strcmp(request->url, (*other)->url) == 0)
            return false;
    return !request->builder->is_loading && building->fetches.count < TR_FETCHES_AT_ONCE;
}

/* Starts the load when its turn comes. True if the store must be asked again instead: its word that it lacks a URL
 * holds only until some fetch is stored, which may have been of the same one. */
static bool await_turn(tr_build_request *request)
{
    if (!may_start(request))
        return false;
    if (request->url && request->fetches_seen != request->builder->building->fetches_stored)
        return true;
    start_load(request);
    return false;
}

bool tr_proxy_advance(tr_build_request *request, double now)
{
    if (request->load) {
        if (!tr_load_wait(request->load, 0))
            return false;
        finish_load(request);
        return true;
    }
    if (request->url || (request->upload_size && request->upload.count == request->upload_size))
        return await_turn(request);
    if (request->upload_size && now <= tr_max(request->arrived, request->builder->last_upload) + LONGEST_UPLOAD_SILENCE)
        return false;
    request->edit.refusal =
        tr_copy_text(request->upload_size ? "the upload stopped before its end"
                                          : "too much is being uploaded at once; try again shortly");
    return true;
}

void tr_proxy_warn(tr_builder *builder)
{
    const tr_stored_model *latest = builder->latest_model;
    if (!latest || !latest->is_settled || builder->was_warned)
        return;
    builder->was_warned = true;
    const tr_model *model = latest->model;
    if (!model || !model->warnings.count)
        return;
    tr_buffer text = {0};
    tr_buffer_print(&text, "Your model may not look right");
    for (size_t i = 0; i < model->warnings.count && i < MOST_WARNINGS; i++)
        tr_buffer_print(&text, "%s %s", i ? ";" : ":", model->warnings.items[i]);
    if (model->warnings.count > MOST_WARNINGS)
        tr_buffer_print(&text, "; and %zu more", model->warnings.count - MOST_WARNINGS);
    tr_buffer_print(&text, ".%s",
                    model->missing.count ? " Put the model and its other files in one zip file, and use that." : "");
    tr_building_notify(builder->building, builder->id, text.items);
    free(text.items);
}
