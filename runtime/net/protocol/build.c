/* A build's specification: its place in a request, its limits, and its pose. */
#include "net/protocol/build.h"

#include <string.h>

static const double FURTHEST = 1e9, LEAST_BUILD_SCALE = 0.01, MOST_BUILD_SCALE = 100;
static const tr_box MODEL_BOX = {{-1, 0, -1}, {1, 2, 1}};

tr_request_message tr_build_spec_request(const tr_build_spec *spec)
{
    return (tr_request_message){.what = {spec->what != NULL, spec->what},
                                .at = {spec->given & TR_BUILD_AT, spec->at},
                                .yaw = {spec->given & TR_BUILD_YAW, spec->yaw},
                                .scale = {spec->given & TR_BUILD_SCALE, spec->scale},
                                .color = {spec->given & TR_BUILD_COLOR, spec->color},
                                .text = {spec->given & TR_BUILD_TEXT, spec->text},
                                .target = {spec->given & TR_BUILD_TARGET, spec->target},
                                .url = {spec->given & TR_BUILD_URL, spec->url},
                                .tag = {spec->given & TR_BUILD_TAG, spec->tag}};
}

void tr_build_spec_write(const tr_build_spec *spec, tr_buffer *open_object)
{
    tr_request_message request = tr_build_spec_request(spec);
    tr_request_message_write(&request, open_object);
}

static bool is_one_word(const char *text, size_t most_bytes)
{
    for (const char *at = text; *at; at++)
        if ((uint8_t)*at <= ' ' || *at == 0x7f)
            return false;
    return strlen(text) <= most_bytes;
}

static bool is_valid_url(const char *text)
{
    return tr_is_url(text) && is_one_word(text, TR_MAX_BUILD_URL) && strcspn(strchr(text, '/') + 2, "/?#");
}

static bool check_what(const tr_request_message *request, tr_error *err)
{
    const char *what = request->what.value;
    if (what ? tr_catalogue_find(what) || strcmp(what, "upload") == 0 || is_valid_url(what) : !request->what.given)
        return true;
    tr_error_set(err, TR_VALUE, "\"%.100s\" cannot be built; give ", what ? what : "");
    for (const tr_catalogue_entry *entry = TR_CATALOGUE; entry->name; entry++)
        tr_error_append(err, "%s, ", entry->name);
    tr_error_append(err, "or a model's http or https URL, of up to %d bytes with no spaces", TR_MAX_BUILD_URL);
    return false;
}

static bool check_point(const char *name, tr_message_point point, tr_error *err)
{
    return (!point.mistyped && tr_largest(tr_abs(point.value)) <= FURTHEST) ||
           tr_fail(err, TR_VALUE, "%s must be three numbers, each within %g of 0", name, FURTHEST);
}

static bool check_numbers(const tr_request_message *request, tr_error *err)
{
    tr_message_point scale = request->scale;
    if (!check_point("at", request->at, err) || !check_point("target", request->target, err))
        return false;
    if (request->yaw.mistyped || fabs(request->yaw.value) > FURTHEST)
        return tr_fail(err, TR_VALUE, "yaw must be a number of degrees, within %g of 0", FURTHEST);
    if (scale.given && (scale.mistyped || tr_largest(scale.value) > MOST_BUILD_SCALE ||
                        -tr_largest(tr_scale(scale.value, -1)) < LEAST_BUILD_SCALE))
        return tr_fail(err, TR_VALUE, "scale must be three numbers, each from %g to %g", LEAST_BUILD_SCALE,
                       MOST_BUILD_SCALE);
    return true;
}

static bool check_texts(const tr_request_message *request, tr_error *err)
{
    tr_message_optional_text text = request->text, url = request->url, tag = request->tag;
    if (request->color.mistyped)
        return tr_fail(err, TR_VALUE, "color must be #rrggbb or #rrggbbaa");
    if (text.given && (text.mistyped || strlen(text.value) > TR_MAX_BUILD_TEXT))
        return tr_fail(err, TR_VALUE, "text must be a text of up to %d bytes", TR_MAX_BUILD_TEXT);
    if (url.given && (url.mistyped || !is_valid_url(url.value)))
        return tr_fail(err, TR_VALUE, "url must be an http or https URL, of up to %d bytes with no spaces",
                       TR_MAX_BUILD_URL);
    if (tag.given && (tag.mistyped || !is_one_word(tag.value, TR_MAX_BUILD_TAG)))
        return tr_fail(err, TR_VALUE, "tag must be one word of up to %d bytes", TR_MAX_BUILD_TAG);
    return true;
}

bool tr_build_spec_from_request(const tr_request_message *request, tr_build_spec *spec, tr_error *err)
{
    *spec = (tr_build_spec){.what = request->what.value,
                            .given = request->at.given * TR_BUILD_AT | request->yaw.given * TR_BUILD_YAW |
                                     request->scale.given * TR_BUILD_SCALE | request->color.given * TR_BUILD_COLOR |
                                     request->text.given * TR_BUILD_TEXT | request->target.given * TR_BUILD_TARGET |
                                     request->url.given * TR_BUILD_URL | request->tag.given * TR_BUILD_TAG,
                            .at = request->at.value,
                            .yaw = request->yaw.value,
                            .scale = request->scale.given ? request->scale.value : TR_ONES,
                            .color = request->color.value,
                            .text = request->text.value,
                            .url = request->url.value,
                            .tag = request->tag.value,
                            .target = request->target.value};
    return check_what(request, err) && check_numbers(request, err) && check_texts(request, err);
}

bool tr_build_spec_read(const tr_json *object, tr_build_spec *spec, tr_error *err)
{
    tr_request_message request = tr_request_message_read(object);
    return tr_build_spec_from_request(&request, spec, err);
}

void tr_build_spec_merge(tr_build_spec *spec, const tr_build_spec *change)
{
    const tr_catalogue_entry *entry = tr_catalogue_find(spec->what);
    unsigned taken = change->given, unused = TR_BUILD_TEXT | TR_BUILD_TARGET | TR_BUILD_URL;
    spec->given = (spec->given | taken) & (entry ? entry->fields : ~unused);
    spec->at = taken & TR_BUILD_AT ? change->at : spec->at;
    spec->yaw = taken & TR_BUILD_YAW ? change->yaw : spec->yaw;
    spec->scale = taken & TR_BUILD_SCALE ? change->scale : spec->scale;
    spec->color = taken & TR_BUILD_COLOR ? change->color : spec->color;
    spec->text = taken & TR_BUILD_TEXT ? change->text : spec->text;
    spec->target = taken & TR_BUILD_TARGET ? change->target : spec->target;
    spec->url = taken & TR_BUILD_URL ? change->url : spec->url;
    spec->tag = taken & TR_BUILD_TAG ? change->tag : spec->tag;
}

bool tr_build_spec_check(const tr_build_spec *spec, tr_error *err)
{
    if (!spec->what || !(spec->given & TR_BUILD_AT))
        return tr_fail(err, TR_USAGE, "a build needs `what` and `at`");
    const tr_catalogue_entry *entry = tr_catalogue_find(spec->what);
    unsigned lacking = entry ? entry->fields & ~spec->given : 0;
    if (lacking & TR_BUILD_TARGET)
        return tr_fail(err, TR_USAGE, "a %s needs a target: the point that it leads to", entry->name);
    if (lacking & TR_BUILD_URL)
        return tr_fail(err, TR_USAGE, "a %s needs a url", entry->name);
    double side = 2 * tr_largest(tr_mul(tr_box_half(tr_build_box(spec)), tr_build_pose(spec).scale));
    return side <= TR_MAX_BUILD_SIDE ||
           tr_fail(err, TR_LIMIT, "a build measures at most %d m each way, and this would be %g m", TR_MAX_BUILD_SIDE,
                   side);
}

tr_pose tr_build_pose(const tr_build_spec *spec)
{
    return (tr_pose){spec->given & TR_BUILD_AT ? spec->at : TR_ZERO,
                     spec->given & TR_BUILD_YAW ? tr_quat_about(TR_AXIS_Y, spec->yaw) : TR_NO_TURN,
                     spec->given & TR_BUILD_SCALE ? spec->scale : TR_ONES};
}

tr_box tr_build_box(const tr_build_spec *spec)
{
    const tr_catalogue_entry *entry = tr_catalogue_find(spec->what);
    return entry ? entry->box : MODEL_BOX;
}
