#include "server/building/queue.h"

#include "base/clock.h"
#include "scene/outdoors/earthworks.h"
#include "server/building/model_proxy.h"
#include "server/building/presence.h"
#include "server/store/earthworks.h"
#include "stage/input_event.h"

enum { EDITS_A_SECOND = 10, MOST_WAITING = 1000, MOST_MEMORY = 1 << 20, TR_MAX_REQUEST_ID = 64 };

/* In seconds: how long an undo waits for a stage that has stopped stepping. */
static const double LONGEST_WAIT_FOR_INPUT = 1;

static void answer(tr_building *building, tr_user_id user, const char *id, const tr_outcome *outcome)
{
    tr_message done = {TR_MESSAGE_DONE, .done = {.id = id, .build = outcome->build, .text = outcome->summary}};
    tr_message failed = {TR_MESSAGE_FAILED, .failed = {.id = id, .reason = outcome->refusal}};
    building->refusals += outcome->refusal != NULL;
    tr_building_send(building, user, outcome->refusal ? &failed : &done);
}

static void refuse(tr_building *building, tr_user_id user, const char *id, const char *reason)
{
    answer(building, user, id, &(tr_outcome){.refusal = (char *)reason});
}

static void discard(tr_build_request *request)
{
    tr_proxy_release(request);
    tr_build_request_free(request);
}

static void unlist(tr_build_request *request)
{
    tr_builder *builder = request->builder;
    size_t kept = 0;
    TR_EACH (other, builder->requests)
        if (*other != request)
            builder->requests.items[kept++] = *other;
    builder->requests.count = kept;
    builder->memory -= request->memory;
}

static void show_outcome(tr_build_request *request, const tr_outcome *outcome)
{
    tr_building *building = request->builder->building;
    tr_stored_model *model = tr_stored_model_hold(&building->models, outcome->model, request->model);
    tr_presence_show_outcome(building, request->edit.user, outcome);
    if (model) {
        tr_builder *builder = request->builder;
        builder->was_warned &= model == builder->latest_model;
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
    discard(request);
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

static void submit(tr_build_request *request)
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
void tr_queue_advance(tr_builder *builder, double now)
{
    bool may_lack_model = false;
    tr_proxy_warn(builder);
    TR_EACH (listed, builder->requests) {
        tr_build_request *request = *listed;
        if (request->state == TR_REQUEST_QUEUED) {
            if ((may_lack_model && tr_edit_steps_through_history(request->edit.kind)) || awaits_input(request, now) ||
                !tr_token_bucket_take(&builder->rate_limit, EDITS_A_SECOND, EDITS_A_SECOND, now))
                return;
            submit(request);
        } else if (request->state != TR_REQUEST_STORING && tr_proxy_advance(request, now)) {
            submit(request);
        }
        may_lack_model |= request->url || request->file_name;
    }
}

void tr_queue_drop(tr_builder *builder, const char *reason)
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
        discard(request);
    }
}

void tr_building_request(tr_building *building, tr_user *user, const tr_message *message)
{
    TR_REQUIRE(tr_message_is_request(message->type));
    const char *id = message->request.id;
    if (!id || !*id || strlen(id) > TR_MAX_REQUEST_ID) {
        refuse(building, user->id, id ? id : "", "a request needs an `id`: a text of 1 to 64 bytes");
        return;
    }
    tr_builder *builder = tr_builder_of(building, user);
    if (tr_build_request_find(builder, id, strlen(id)))
        return; /* the answer that is on its way serves for both */
    if (builder->requests.count >= MOST_WAITING || builder->memory >= MOST_MEMORY) {
        refuse(building, user->id, id, "too many of your requests are waiting; ten are carried out in a second");
        return;
    }
    tr_build_request *request = tr_build_request_read(builder, user, message);
    builder->memory += request->memory;
    TR_PUSH(builder->requests, request);
    tr_queue_advance(builder, tr_real_seconds());
}
