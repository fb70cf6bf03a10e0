#include "server/building/request.h"

#include "base/clock.h"
#include "net/protocol/earthwork.h"
#include "scene/outdoors/earthworks.h"

enum { LONGEST_FILE_NAME = 255 };

static const double LEAST_REACH = 500;

/* A request in the table of messages that has no TR_EDIT_ of the same name does not compile. */
#define AS_EDIT_KIND(TYPE, name) [TR_MESSAGE_##TYPE] = TR_EDIT_##TYPE,
static const tr_edit_kind EDIT_KINDS[TR_MESSAGE_TYPES] = {TR_REQUESTS(AS_EDIT_KIND)};

bool tr_edit_steps_through_history(tr_edit_kind kind)
{
    return kind == TR_EDIT_UNDO || kind == TR_EDIT_REDO;
}

/* The store judges an undo or a redo, by the edit that it concerns. */
static bool is_permitted(const tr_stage *stage, const tr_user *user, tr_edit_kind kind)
{
    if (kind == TR_EDIT_DIG)
        return tr_user_may_dig(stage, user);
    return tr_user_may_build(stage, user) || tr_edit_steps_through_history(kind);
}

static const char *verb_for(tr_edit_kind kind)
{
    return kind == TR_EDIT_DIG ? "dig" : "build";
}

static bool check_rights(const tr_stage *stage, const tr_user *user, tr_edit_kind kind, tr_error *err)
{
    if (!stage)
        return tr_fail(err, TR_OBJECT, "the world is not running");
    if (kind == TR_EDIT_WEAR)
        return user->avatar || tr_fail(err, TR_OBJECT, "this world has no avatars");
    return is_permitted(stage, user, kind) || tr_fail(err, TR_OBJECT, "you may not %s in this world", verb_for(kind));
}

/* A model can have any words on it. */
static bool holds_words(const tr_build_request *request)
{
    tr_json holder = {0};
    tr_build_spec spec;
    tr_spec_unpack(request->edit.spec, &holder, &spec);
    tr_json_free(&holder);
    return request->url || request->file_name || spec.given & (TR_BUILD_TEXT | TR_BUILD_URL);
}

static bool check_reach(const tr_stage *stage, const tr_user *user, const tr_build_spec *spec, tr_error *err)
{
    double reach = tr_max(LEAST_REACH, stage->rules.sight + TR_MAX_BUILD_SIDE);
    return !(spec->given & TR_BUILD_AT) || tr_distance(spec->at, tr_builder_place(stage, user)) <= reach ||
           tr_fail(err, TR_LIMIT, "that is out of reach; go within %g m of it", reach);
}

static bool check_fields(const tr_edit *edit, const tr_build_spec *spec, tr_error *err)
{
    switch (edit->kind) {
    case TR_EDIT_BUILD:
        return tr_build_spec_check(spec, err);
    case TR_EDIT_CHANGE:
    case TR_EDIT_DELETE:
        if (edit->kind == TR_EDIT_CHANGE && spec->what)
            return tr_fail(err, TR_USAGE, "a build's `what` cannot be changed; delete it and build another");
        return edit->build || tr_fail(err, TR_USAGE, "give `build`: the number that it was given when it was built");
    case TR_EDIT_CLAIM:
    case TR_EDIT_UNCLAIM:
        return spec->given & TR_BUILD_AT || tr_fail(err, TR_USAGE, "give `at`: a point on the plot");
    case TR_EDIT_WEAR:
        return !tr_catalogue_find(spec->what) || tr_fail(err, TR_VALUE, "give a model to wear, by URL or upload");
    default:
        return true;
    }
}

static bool read_source(tr_build_request *request, const char *what, const tr_request_message *fields, tr_error *err)
{
    if (!what || tr_catalogue_find(what) || (request->edit.kind != TR_EDIT_BUILD && request->edit.kind != TR_EDIT_WEAR))
        return true;
    if (tr_is_url(what)) {
        request->url = tr_copy_text(what);
        return true;
    }
    const char *name = fields->file;
    uint64_t size = fields->size;
    if (!name || !*name || strlen(name) > LONGEST_FILE_NAME)
        return tr_fail(err, TR_VALUE, "an upload needs `file`: its name, of up to %d bytes", LONGEST_FILE_NAME);
    if (!size || size > TR_MAX_UPLOAD_SIZE)
        return tr_fail(err, TR_LIMIT, "an upload needs a `size` from 1 byte to %d MB", TR_MAX_UPLOAD_SIZE >> 20);
    request->file_name = tr_copy_text(name);
    request->upload_size = size;
    return true;
}

static bool read_digging(const tr_stage *stage, const tr_request_message *fields, tr_edit *edit, tr_error *err)
{
    tr_dig dig;
    if (!tr_dig_from_request(fields, &dig, err))
        return false;
    edit->earthwork = tr_dig_earthwork(&dig);
    edit->restores = dig.tool == TR_DIG_RESTORE;
    return dig.tool != TR_DIG_FLATTEN ||
           fabs(dig.at.y - tr_world_height_to_flatten(stage->world, dig.at.x, dig.at.z, true)) <= 2 * TR_DEEPEST_DIG ||
           tr_fail(err, TR_LIMIT, "flattening may move the ground in the middle by %d m at most", 2 * TR_DEEPEST_DIG);
}

tr_build_request *tr_build_request_read(tr_builder *builder, const tr_user *user, const tr_message *message)
{
    tr_edit_kind kind = EDIT_KINDS[message->type];
    const tr_request_message *fields = &message->request;
    const tr_stage *stage = builder->building->stage;
    tr_build_request *request = TR_NEW(tr_build_request);
    *request = (tr_build_request){.builder = builder,
                                  .edit = {.kind = kind,
                                           .user = user->id,
                                           .moderates = tr_roles_include(user->roles, "moderator"),
                                           .may_build = stage && tr_user_may_build(stage, user),
                                           .may_dig = stage && tr_user_may_dig(stage, user),
                                           .spawn = stage ? stage->rules.walk.spawn : TR_ZERO,
                                           .request = tr_copy_text(fields->id),
                                           .build = fields->build},
                                  .frame = stage ? stage->frame : 0,
                                  .arrived = tr_real_seconds()};
    tr_edit *edit = &request->edit;
    tr_build_spec spec;
    tr_error err = {0};
    if (check_rights(stage, user, kind, &err) && tr_build_spec_from_request(fields, &spec, &err) &&
        check_fields(edit, &spec, &err) && check_reach(stage, user, &spec, &err) &&
        read_source(request, spec.what, fields, &err) &&
        (kind != TR_EDIT_DIG || read_digging(stage, fields, edit, &err)))
        edit->spec = tr_spec_pack(&spec);
    else
        edit->refusal = tr_copy_text(err.message);
    request->memory = sizeof *request + 2 * strlen(edit->spec ? edit->spec : err.message);
    return request;
}

void tr_build_request_rejudge(tr_build_request *request)
{
    const tr_building *building = request->builder->building;
    const tr_account *account = tr_account_by_id(building->options.store, request->edit.user);
    tr_edit *edit = &request->edit;
    if (!account || !building->stage || edit->refusal)
        return;
    edit->moderates &= tr_roles_include(account->roles, "moderator");
    edit->is_muted = account->muted;
    /* A script that is starting afresh has yet to say who may build. */
    bool has_rules = building->stage->rules.walked;
    const tr_user user = {.roles = account->roles};
    edit->may_build &= !has_rules || tr_user_may_build(building->stage, &user);
    edit->may_dig &= !has_rules || tr_user_may_dig(building->stage, &user);
    bool may_build = edit->kind == TR_EDIT_WEAR || !has_rules || is_permitted(building->stage, &user, edit->kind);
    if (account->banned || !may_build)
        edit->refusal = tr_format("you may no longer %s in this world", verb_for(edit->kind));
    else if (account->muted && holds_words(request))
        edit->refusal = tr_copy_text(TR_MUTED_BUILDER);
}

void tr_build_request_free(tr_build_request *request)
{
    free(request->edit.request);
    free(request->edit.refusal);
    free(request->edit.spec);
    free(request->url);
    free(request->file_name);
    free(request);
}

tr_build_request *tr_build_request_find(const tr_builder *builder, const char *id, size_t size)
{
    TR_EACH (request, builder->requests)
        if (strlen((*request)->edit.request) == size && memcmp((*request)->edit.request, id, size) == 0)
            return *request;
    return NULL;
}
