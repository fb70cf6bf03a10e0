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
} entry;

static uint64_t key_of_number(tr_input_event_kind kind, uint64_t number)
{
    return tr_hash_number(number) + kind;
}

static uint64_t key_of_name(tr_input_event_kind kind, const char *name)
{
    return key_of_number(kind, tr_hash_bytes(name, strlen(name)));
}

static entry *find(const tr_replay_table *table, uint64_t key)
{
    return tr_table_find(&table->table, key);
}

static entry *find_or_add(tr_replay_table *table, uint64_t key)
{
    entry *found = find(table, key);
    if (!found) {
        found = TR_NEW(entry);
        tr_table_add(&table->table, &found->link, key);
        TR_PUSH(table->all, found);
    }
    return found;
}

static void clear(tr_replay_table *table)
{
    TR_EACH (found, table->all) {
        tr_model_release((*found)->model);
        free((*found)->bytes.items);
        free((*found)->roles);
        free(*found);
    }
    free(table->all.items);
    tr_table_free(&table->table);
    *table = (tr_replay_table){0};
}

void tr_replay_store_free(tr_replay_store *store)
{
    clear(&store->of_recording);
    clear(&store->of_instance);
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

bool tr_replay_store_scan(tr_replay_store *store, const tr_input_event *event, tr_error *err)
{
    if (event->kind == TR_INPUT_EVENT_MODEL)
        tr_buffer_append(
            &find_or_add(&store->of_recording, key_of_name(TR_INPUT_EVENT_MODEL, event->model.hash.bytes))->bytes,
            event->model.bytes.bytes, event->model.bytes.size);
    if (event->kind == TR_INPUT_EVENT_JOIN || event->kind == TR_INPUT_EVENT_USER)
        find_or_add(&store->of_recording, key_of_name(TR_INPUT_EVENT_USER, event->profile.name.bytes))->user =
            event->user;
    return (event->kind != TR_INPUT_EVENT_BUILD && event->kind != TR_INPUT_EVENT_ADJUST) ||
           check_build(event->build.fields.bytes, err);
}

tr_user_id tr_replay_store_user_named(const tr_replay_store *store, const char *name)
{
    const entry *found = find(&store->of_recording, key_of_name(TR_INPUT_EVENT_USER, name));
    return found ? found->user : 0;
}

static void tell(void *context, tr_user *user, const char *text)
{
}

static void ask(void *context, tr_user *user, uint64_t question, const char *text)
{
}

static const entry *find_current(void *context, uint64_t key)
{
    return find(&((tr_replay_store *)context)->of_instance, key);
}

static const char *name_of(void *context, tr_user_id id)
{
    const entry *found = find_current(context, key_of_number(TR_INPUT_EVENT_ACCOUNT, id));
    return found ? found->bytes.items : NULL;
}

static const char *roles_of(void *context, tr_user_id id)
{
    const entry *found = find_current(context, key_of_number(TR_INPUT_EVENT_ACCOUNT, id));
    return found ? found->roles : NULL;
}

static const char *recall(void *context, const char *name, size_t *size)
{
    const entry *found = find_current(context, key_of_name(TR_INPUT_EVENT_STORED, name));
    *size = found ? found->bytes.count : 0;
    return found ? found->bytes.items : NULL;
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
    return find_current(context, key_of_number(TR_INPUT_EVENT_LOADING, attempt));
}

void tr_replay_store_attach(tr_replay_store *store, tr_stage *stage)
{
    clear(&store->of_instance);
    stage->messenger = (tr_messenger){store, tell, ask};
    stage->directory = (tr_user_directory){store, name_of, roles_of, plot_owner};
    stage->store = (tr_stage_store){store, recall};
    stage->input_log = (tr_input_log){store, .was_loading = was_loading};
}

/* Loaded when first shown. NULL if there is none, or a box must stand in. */
static tr_model *model_named(tr_replay_store *store, const char *hash)
{
    entry *found = find(&store->of_recording, key_of_name(TR_INPUT_EVENT_MODEL, hash));
    if (!found || !found->bytes.count || !store->importer)
        return found ? found->model : NULL;
    tr_error err;
    tr_blob *bundle = tr_blob_create(found->bytes.items, found->bytes.count);
    found->model = tr_load_finish(tr_load_start_bundle(bundle, &(tr_load_options){.importer = store->importer}), &err);
    if (!found->model)
        fprintf(stderr, "troupe: a box stands in for a recorded model: %s\n", err.message);
    tr_blob_release(bundle);
    free(found->bytes.items);
    found->bytes = (tr_buffer){0};
    return found->model;
}

static void take_build(tr_replay_store *store, tr_world *world, const tr_input_event *event)
{
    uint64_t id = event->build.id;
    entry *found = find_or_add(&store->of_instance, key_of_number(TR_INPUT_EVENT_BUILD, id));
    if (event->kind != TR_INPUT_EVENT_ADJUST && tr_node_exists(world, found->node))
        tr_node_delete(world, found->node);
    tr_json holder = {0};
    tr_build_spec spec;
    tr_error world_is_full;
    bool is_described =
        event->kind != TR_INPUT_EVENT_UNBUILD && tr_spec_unpack(event->build.fields.bytes, &holder, &spec);
    if (is_described && event->kind == TR_INPUT_EVENT_BUILD) {
        found->node = tr_build_make(world, &spec, model_named(store, event->build.model.bytes), &world_is_full);
        if (found->node)
            tr_node_set_owner(world, found->node, event->user, id);
    } else if (is_described && tr_node_exists(world, found->node)) {
        tr_build_adjust(world, found->node, &spec);
    }
    tr_json_free(&holder);
}

static void take_outfit(tr_replay_store *store, tr_stage *stage, const tr_input_event *event)
{
    const tr_user *user = tr_stage_user(stage, event->user);
    tr_error unused;
    if (user && tr_node_exists(stage->world, user->avatar))
        tr_avatar_wear(stage->world, user->avatar, model_named(store, event->model.hash.bytes), &unused);
}

static entry *put_text(tr_replay_store *store, uint64_t key, tr_text text)
{
    entry *found = find_or_add(&store->of_instance, key);
    found->bytes.count = 0;
    tr_buffer_append(&found->bytes, text.bytes, text.size);
    return found;
}

void tr_replay_store_take(tr_replay_store *store, tr_stage *stage, const tr_input_event *event)
{
    tr_input_event_kind kind = event->kind;
    if (kind == TR_INPUT_EVENT_STORED)
        put_text(store, key_of_name(kind, event->stored.name.bytes), event->stored.value);
    else if (kind == TR_INPUT_EVENT_ACCOUNT)
        tr_replace_text(&put_text(store, key_of_number(kind, event->user), event->profile.name)->roles,
                        event->profile.roles.bytes);
    else if (kind == TR_INPUT_EVENT_LOADING)
        find_or_add(&store->of_instance, key_of_number(kind, event->attempt));
    else if (kind == TR_INPUT_EVENT_BUILD || kind == TR_INPUT_EVENT_ADJUST || kind == TR_INPUT_EVENT_UNBUILD)
        take_build(store, stage->world, event);
    else if (kind == TR_INPUT_EVENT_WEAR)
        take_outfit(store, stage, event);
}
