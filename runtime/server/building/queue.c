/* Each user's requests, from their arrival to their answer. Refusals pass through the store as well: the request may
 * be one that was done before, when it was still allowed. */
#include "base/clock.h"
#include "scene/outdoors/earthworks.h"
#include "server/building/builder.h"
#include "server/store/earthworks.h"
#include "stage/input_event.h"

enum { EDITS_A_SECOND = 10, MOST_WAITING = 1000, MOST_WEIGHT = 1 << 20 };

/* In seconds: how long an undo waits for a stage that has stopped stepping. */
static const double LONGEST_WAIT_FOR_INPUT = 1;

static void answer(tr_building *building, tr_user_id user, const char *id, const tr_outcome *outcome)
{
    tr_buffer message = tr_json_begin(outcome->refusal ? "failed" : "done");
    tr_json_put_text(&message, "id", id);
    if (outcome->refusal)
        tr_json_put_text(&message, "reason", outcome->refusal);
    else if (outcome->build)
        tr_json_put_id(&message, "build", outcome->build);
    if (outcome->summary)
        tr_json_put_text(&message, "text", outcome->summary);
    building->refusals += outcome->refusal != NULL;
    tr_building_send(building, user, &message);
}

static void refuse(tr_building *building, tr_user_id user, const char *id, const char *reason)
{
    answer(building, user, id, &(tr_outcome){.refusal = (char *)reason});
}

tr_build_request *tr_builder_request(const tr_builder *builder, const char *id, size_t size)
{
    TR_EACH (request, builder->requests)
        if (strlen((*request)->edit.request) == size && memcmp((*request)->edit.request, id, size) == 0)
            return *request;
    return NULL;
}

static void unlist(tr_build_request *request)
{
    tr_builder *builder = request->builder;
    size_t kept = 0;
    TR_EACH (other, builder->requests)
        if (*other != request)
            builder->requests.items[kept++] = *other;
    builder->requests.count = kept;
    builder->weight -= request->weight;
}

void tr_building_show_outcome(tr_building *building, tr_user_id user, const tr_outcome *outcome)
{
    tr_builder *builder = tr_builder_find(building, user);
    if (builder && outcome->changes_outfit)
        tr_builder_set_outfit(builder, outcome->model);
    tr_building_show(building, &outcome->changes);
    for (size_t i = 0; building->stage && i < outcome->earthworks.count; i++) {
        const tr_earthwork *change = &outcome->earthworks.items[i];
        tr_stage_set_earthwork(building->stage, change->id, change->radius > 0 ? change : NULL);
    }
}

static void show_outcome(tr_build_request *request, const tr_outcome *outcome)
{
    tr_building *building = request->builder->building;
    tr_stored_model *model = tr_stored_model_hold(&building->models, outcome->model, request->model);
    tr_building_show_outcome(building, request->edit.user, outcome);
    if (model) {
        tr_builder *builder = request->builder;
        builder->knows_its_flaws &= model == builder->latest_model;
        tr_stored_model_release(builder->latest_model);
        builder->latest_model = model;
    }
    building->edits++;
    building->fetches_stored += request->edit.bundle != NULL;
}

static void take_outcome(void *context, const tr_outcome *outcome)
{
    tr_build_request *request = context;
    if (outcome->lacks_model) {
        request->state = TR_REQUEST_LACKING;
        request->fetches_seen = request->builder->building->fetches_stored;
        return;
    }
    if (!outcome->refusal && !outcome->is_repeat)
        show_outcome(request, outcome);
    unlist(request);
    answer(request->builder->building, request->edit.user, request->edit.request, outcome);
    tr_build_request_free(request);
}

/* The script numbers its own while this one is being committed, so the stage is told that the id is taken. */
static uint64_t reserve_earthwork(tr_building *building)
{
    tr_stage *stage = building->stage;
    uint64_t id = tr_store_reserve_earthwork(
        building->options.store, stage ? tr_earthworks_next_id(tr_world_earthworks(stage->world), true) : 0);
    if (stage)
        tr_stage_set_earthwork(stage, id, NULL);
    return id;
}

void tr_build_request_store(tr_build_request *request)
{
    tr_build_request_rejudge(request);
    if (request->edit.kind == TR_EDIT_DIG && !request->edit.refusal && !request->edit.restores)
        request->edit.earthwork.id = reserve_earthwork(request->builder->building);
    request->state = TR_REQUEST_STORING;
    tr_store_edit(request->builder->building->options.store, &request->edit, take_outcome, request);
}

/* The script has yet to hear a click that came before this undo, and may answer it with the edit that is meant. */
static bool awaits_input(const tr_build_request *request, double now)
{
    const tr_stage *stage = request->builder->building->stage;
    const tr_user *user = stage ? tr_stage_user(stage, request->edit.user) : NULL;
    return tr_edit_steps_through_history(request->edit.kind) && user && user->queued.count &&
           stage->frame == request->frame && now < request->arrived + LONGEST_WAIT_FOR_INPUT;
}

/* One that waits for its model holds up only undoing and redoing, which must find it in the history. */
void tr_builder_advance(tr_builder *builder, double now)
{
    bool may_lack_model = false;
    tr_proxy_warn(builder);
    TR_EACH (listed, builder->requests) {
        tr_build_request *request = *listed;
        if (request->state == TR_REQUEST_QUEUED) {
            if ((may_lack_model && tr_edit_steps_through_history(request->edit.kind)) || awaits_input(request, now) ||
                !tr_token_bucket_take(&builder->allowance, EDITS_A_SECOND, EDITS_A_SECOND, now))
                return;
            tr_build_request_store(request);
        } else if (request->state != TR_REQUEST_STORING) {
            tr_proxy_advance(request, now);
        }
        may_lack_model |= request->url || request->file_name;
    }
}

void tr_builder_drop_requests(tr_builder *builder, const char *reason)
{
    for (size_t i = 0; i < builder->requests.count;) {
        tr_build_request *request = builder->requests.items[i];
        if (request->state == TR_REQUEST_STORING) {
            i++;
            continue;
        }
        unlist(request);
        if (reason)
            refuse(builder->building, builder->id, request->edit.request, reason);
        tr_build_request_free(request);
    }
}

bool tr_building_request(tr_building *building, tr_user *user, const tr_json *message)
{
    tr_edit_kind kind;
    if (!tr_edit_kind_of(message, &kind))
        return false;
    const char *id = tr_json_text(message, "id");
    if (!id || !*id || strlen(id) > TR_MAX_REQUEST_ID) {
        refuse(building, user->id, id ? id : "", "a request needs an `id`: a text of 1 to 64 bytes");
        return true;
    }
    tr_builder *builder = tr_builder_of(building, user);
    if (tr_builder_request(builder, id, strlen(id)))
        return true; /* the answer that is on its way serves for both */
    if (builder->requests.count >= MOST_WAITING || builder->weight >= MOST_WEIGHT) {
        refuse(building, user->id, id, "too many of your requests are waiting; ten are carried out in a second");
        return true;
    }
    tr_build_request *request = tr_build_request_read(builder, user, kind, message);
    builder->weight += request->weight;
    TR_PUSH(builder->requests, request);
    tr_builder_advance(builder, tr_real_seconds());
    return true;
}
