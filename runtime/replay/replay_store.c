#include "replay/replay_store.h"

#include "character/avatar.h"
#include "load/load.h"
#include "scene/node.h"
#include "server/store/builds.h"

#include <inttypes.h>
#include <stdio.h>

/* Each kind of line uses the fields that it needs. */
typedef struct tr_replay_entry {
    tr_link link;
    tr_buffer bytes;
    char *roles;
    tr_user_id user;
    tr_node node;
    tr_model *model;
} keepsake;

static uint64_t key_of_number(tr_input_event_kind kind, uint64_t number)
{
    return tr_hash_number(number) + kind;
}

static uint64_t key_of_name(tr_input_event_kind kind, const char *name)
{
    return key_of_number(kind, tr_hash_bytes(name, strlen(name)));
}

static keepsake *find(const tr_replay_table *shelf, uint64_t key)
{
    return tr_table_find(&shelf->table, key);
}

static keepsake *find_or_add(tr_replay_table *shelf, uint64_t key)
{
    keepsake *kept = find(shelf, key);
    if (!kept) {
        kept = TR_NEW(keepsake);
        tr_table_add(&shelf->table, &kept->link, key);
        TR_PUSH(shelf->all, kept);
    }
    return kept;
}

static void clear(tr_replay_table *shelf)
{
    TR_EACH (kept, shelf->all) {
        tr_model_release((*kept)->model);
        free((*kept)->bytes.items);
        free((*kept)->roles);
        free(*kept);
    }
    free(shelf->all.items);
    tr_table_free(&shelf->table);
    *shelf = (tr_replay_table){0};
}

void tr_replay_store_free(tr_replay_store *k)
{
    clear(&k->lasting);
    clear(&k->of_showing);
}

static bool check_build(const char *fields, tr_error *err)
{
    tr_json holder = {0};
    tr_build_spec spec;
    bool ok = (tr_spec_unpack(fields, &holder, &spec) && spec.what) ||
              tr_fail(err, TR_FILE, "these are not the fields of a build");
    ok = ok && tr_build_spec_check(&spec, err);
    tr_json_free(&holder);
    return ok;
}

bool tr_replay_store_survey(tr_replay_store *k, const tr_input_event *input_event, tr_error *err)
{
    if (input_event->kind == TR_INPUT_EVENT_MODEL)
        tr_buffer_append(
            &find_or_add(&k->lasting, key_of_name(TR_INPUT_EVENT_MODEL, input_event->model.hash.bytes))->bytes,
            input_event->model.bytes.bytes, input_event->model.bytes.size);
    if (input_event->kind == TR_INPUT_EVENT_JOIN || input_event->kind == TR_INPUT_EVENT_USER)
        find_or_add(&k->lasting, key_of_name(TR_INPUT_EVENT_USER, input_event->profile.name.bytes))->user =
            input_event->user;
    return (input_event->kind != TR_INPUT_EVENT_BUILD && input_event->kind != TR_INPUT_EVENT_ADJUST) ||
           check_build(input_event->build.fields.bytes, err);
}

tr_user_id tr_replay_store_user_named(const tr_replay_store *k, const char *name)
{
    const keepsake *kept = find(&k->lasting, key_of_name(TR_INPUT_EVENT_USER, name));
    return kept ? kept->user : 0;
}

static void tell(void *context, tr_user *user, const char *text)
{
}

static void ask(void *context, tr_user *user, uint64_t question, const char *text)
{
}

static const keepsake *of_showing(void *context, uint64_t key)
{
    return find(&((tr_replay_store *)context)->of_showing, key);
}

static const char *name_of(void *context, tr_user_id id)
{
    const keepsake *kept = of_showing(context, key_of_number(TR_INPUT_EVENT_ACCOUNT, id));
    return kept ? kept->bytes.items : NULL;
}

static const char *roles_of(void *context, tr_user_id id)
{
    const keepsake *kept = of_showing(context, key_of_number(TR_INPUT_EVENT_ACCOUNT, id));
    return kept ? kept->roles : NULL;
}

static const char *recall(void *context, const char *name, size_t *size)
{
    const keepsake *kept = of_showing(context, key_of_name(TR_INPUT_EVENT_STORED, name));
    *size = kept ? kept->bytes.count : 0;
    return kept ? kept->bytes.items : NULL;
}

char *tr_plot_value_name(tr_vec3 point)
{
    tr_square plot = tr_square_at(point, TR_PLOT_SIDE);
    return tr_format("(plot %" PRId64 " %" PRId64 ")", plot.x, plot.z);
}

static tr_user_id plot_owner(void *context, tr_vec3 point)
{
    size_t size;
    char *name = tr_plot_value_name(point);
    const char *owner = recall(context, name, &size);
    free(name);
    return size ? strtoull(owner, NULL, 10) : 0;
}

static bool was_loading(void *context, uint64_t attempt)
{
    return of_showing(context, key_of_number(TR_INPUT_EVENT_LOADING, attempt));
}

void tr_replay_store_attach(tr_replay_store *k, tr_stage *stage)
{
    clear(&k->of_showing);
    stage->messenger = (tr_messenger){k, tell, ask};
    stage->directory = (tr_user_directory){k, name_of, roles_of, plot_owner};
    stage->store = (tr_stage_store){k, recall};
    stage->input_log = (tr_input_log){k, .was_loading = was_loading};
}

/* Loaded when first shown. NULL if there is none, or a box must stand in. */
static tr_model *model_named(tr_replay_store *k, const char *hash)
{
    keepsake *kept = find(&k->lasting, key_of_name(TR_INPUT_EVENT_MODEL, hash));
    if (!kept || !kept->bytes.count || !k->importer)
        return kept ? kept->model : NULL;
    tr_error err;
    tr_blob *bundle = tr_blob_create(kept->bytes.items, kept->bytes.count);
    kept->model = tr_load_finish(tr_load_start_bundle(bundle, &(tr_load_options){.importer = k->importer}), &err);
    if (!kept->model)
        fprintf(stderr, "troupe: a box stands in for a recorded model: %s\n", err.message);
    tr_blob_release(bundle);
    free(kept->bytes.items);
    kept->bytes = (tr_buffer){0};
    return kept->model;
}

static void take_build(tr_replay_store *k, tr_world *world, const tr_input_event *input_event)
{
    uint64_t id = input_event->build.id;
    keepsake *kept = find_or_add(&k->of_showing, key_of_number(TR_INPUT_EVENT_BUILD, id));
    if (input_event->kind != TR_INPUT_EVENT_ADJUST && tr_node_exists(world, kept->node))
        tr_node_delete(world, kept->node);
    tr_json holder = {0};
    tr_build_spec spec;
    tr_error world_is_full;
    bool is_described =
        input_event->kind != TR_INPUT_EVENT_UNBUILD && tr_spec_unpack(input_event->build.fields.bytes, &holder, &spec);
    if (is_described && input_event->kind == TR_INPUT_EVENT_BUILD) {
        kept->node = tr_build_make(world, &spec, model_named(k, input_event->build.model.bytes), &world_is_full);
        if (kept->node)
            tr_node_set_owner(world, kept->node, input_event->user, id);
    } else if (is_described && tr_node_exists(world, kept->node)) {
        tr_build_adjust(world, kept->node, &spec);
    }
    tr_json_free(&holder);
}

static void take_outfit(tr_replay_store *k, tr_stage *stage, const tr_input_event *input_event)
{
    const tr_user *user = tr_stage_user(stage, input_event->user);
    tr_error unused;
    if (user && tr_node_exists(stage->world, user->avatar))
        tr_avatar_wear(stage->world, user->avatar, model_named(k, input_event->model.hash.bytes), &unused);
}

static keepsake *keep_text(tr_replay_store *k, uint64_t key, tr_text text)
{
    keepsake *kept = find_or_add(&k->of_showing, key);
    kept->bytes.count = 0;
    tr_buffer_append(&kept->bytes, text.bytes, text.size);
    return kept;
}

void tr_replay_store_take(tr_replay_store *k, tr_stage *stage, const tr_input_event *input_event)
{
    tr_input_event_kind kind = input_event->kind;
    if (kind == TR_INPUT_EVENT_STORED)
        keep_text(k, key_of_name(kind, input_event->stored.name.bytes), input_event->stored.value);
    else if (kind == TR_INPUT_EVENT_ACCOUNT)
        tr_replace_text(&keep_text(k, key_of_number(kind, input_event->user), input_event->profile.name)->roles,
                        input_event->profile.roles.bytes);
    else if (kind == TR_INPUT_EVENT_LOADING)
        find_or_add(&k->of_showing, key_of_number(kind, input_event->attempt));
    else if (kind == TR_INPUT_EVENT_BUILD || kind == TR_INPUT_EVENT_ADJUST || kind == TR_INPUT_EVENT_UNBUILD)
        take_build(k, stage->world, input_event);
    else if (kind == TR_INPUT_EVENT_WEAR)
        take_outfit(k, stage, input_event);
}
