#include "net/protocol/build.h"

#include <string.h>

static const double FURTHEST = 1e9, LEAST_BUILD_SCALE = 0.01, MOST_BUILD_SCALE = 100;
static const tr_box MODEL_BOX = {{-1, 0, -1}, {1, 2, 1}};

static void put_color(tr_buffer *message, tr_color color)
{
    uint8_t bytes[4];
    tr_color_to_bytes(color, bytes);
    char *text = tr_format("#%02x%02x%02x%02x", bytes[0], bytes[1], bytes[2], bytes[3]);
    tr_json_put_text(message, "color", text);
    free(text);
}

void tr_build_spec_write(const tr_build_spec *spec, tr_buffer *message)
{
    if (spec->what)
        tr_json_put_text(message, "what", spec->what);
    if (spec->given & TR_BUILD_AT)
        tr_json_put_vector(message, "at", spec->at);
    if (spec->given & TR_BUILD_YAW)
        tr_json_put_number(message, "yaw", spec->yaw);
    if (spec->given & TR_BUILD_SCALE)
        tr_json_put_vector(message, "scale", spec->scale);
    if (spec->given & TR_BUILD_COLOR)
        put_color(message, spec->color);
    if (spec->given & TR_BUILD_TEXT)
        tr_json_put_text(message, "text", spec->text);
    if (spec->given & TR_BUILD_TARGET)
        tr_json_put_vector(message, "target", spec->target);
    if (spec->given & TR_BUILD_URL)
        tr_json_put_text(message, "url", spec->url);
    if (spec->given & TR_BUILD_TAG)
        tr_json_put_text(message, "tag", spec->tag);
}

static bool is_one_word(const char *text, size_t most_bytes)
{
    for (const char *at = text; *at; at++)
        if ((uint8_t)*at <= ' ' || *at == 0x7f)
            return false;
    return strlen(text) <= most_bytes;
}

static bool is_sound_url(const char *text)
{
    return tr_is_url(text) && is_one_word(text, TR_MAX_BUILD_URL) && strcspn(strchr(text, '/') + 2, "/?#");
}

static bool read_what(const tr_json *message, tr_build_spec *spec, tr_error *err)
{
    const char *what = spec->what = tr_json_text(message, "what");
    if (what ? tr_catalogue_find(what) || strcmp(what, "upload") == 0 || is_sound_url(what)
             : !tr_json_has(message, "what"))
        return true;
    tr_error_set(err, TR_VALUE, "\"%.100s\" cannot be built; give ", what ? what : "");
    for (const tr_catalogue_entry *entry = TR_CATALOGUE; entry->name; entry++)
        tr_error_append(err, "%s, ", entry->name);
    tr_error_append(err, "or a model's http or https URL, of up to %d bytes with no spaces", TR_MAX_BUILD_URL);
    return false;
}

static bool gives(const tr_json *message, const char *key, tr_build_field field, tr_build_spec *spec)
{
    bool has = tr_json_has(message, key);
    spec->given |= has ? field : 0;
    return has;
}

static bool read_point(const tr_json *message, const char *key, tr_vec3 *point, tr_error *err)
{
    return (tr_json_vector(message, key, point) && tr_largest(tr_abs(*point)) <= FURTHEST) ||
           tr_fail(err, TR_VALUE, "%s must be three numbers, each within %g of 0", key, FURTHEST);
}

static bool read_numbers(const tr_json *message, tr_build_spec *spec, tr_error *err)
{
    if ((gives(message, "at", TR_BUILD_AT, spec) && !read_point(message, "at", &spec->at, err)) ||
        (gives(message, "target", TR_BUILD_TARGET, spec) && !read_point(message, "target", &spec->target, err)))
        return false;
    if (gives(message, "yaw", TR_BUILD_YAW, spec) &&
        !(tr_json_number(message, "yaw", &spec->yaw) && fabs(spec->yaw) <= FURTHEST))
        return tr_fail(err, TR_VALUE, "yaw must be a number of degrees, within %g of 0", FURTHEST);
    if (gives(message, "scale", TR_BUILD_SCALE, spec) &&
        !(tr_json_vector(message, "scale", &spec->scale) && tr_largest(spec->scale) <= MOST_BUILD_SCALE &&
          -tr_largest(tr_scale(spec->scale, -1)) >= LEAST_BUILD_SCALE))
        return tr_fail(err, TR_VALUE, "scale must be three numbers, each from %g to %g", LEAST_BUILD_SCALE,
                       MOST_BUILD_SCALE);
    return true;
}

static bool read_texts(const tr_json *message, tr_build_spec *spec, tr_error *err)
{
    const char *color = tr_json_text(message, "color");
    spec->text = tr_json_text(message, "text");
    spec->url = tr_json_text(message, "url");
    spec->tag = tr_json_text(message, "tag");
    if (gives(message, "color", TR_BUILD_COLOR, spec) && !(color && tr_color_parse(color, &spec->color)))
        return tr_fail(err, TR_VALUE, "color must be #rrggbb or #rrggbbaa");
    if (gives(message, "text", TR_BUILD_TEXT, spec) && !(spec->text && strlen(spec->text) <= TR_MAX_BUILD_TEXT))
        return tr_fail(err, TR_VALUE, "text must be a text of up to %d bytes", TR_MAX_BUILD_TEXT);
    if (gives(message, "url", TR_BUILD_URL, spec) && !(spec->url && is_sound_url(spec->url)))
        return tr_fail(err, TR_VALUE, "url must be an http or https URL, of up to %d bytes with no spaces",
                       TR_MAX_BUILD_URL);
    if (gives(message, "tag", TR_BUILD_TAG, spec) && !(spec->tag && is_one_word(spec->tag, TR_MAX_BUILD_TAG)))
        return tr_fail(err, TR_VALUE, "tag must be one word of up to %d bytes", TR_MAX_BUILD_TAG);
    return true;
}

bool tr_build_spec_read(const tr_json *message, tr_build_spec *spec, tr_error *err)
{
    *spec = (tr_build_spec){.scale = TR_ONES};
    return read_what(message, spec, err) && read_numbers(message, spec, err) && read_texts(message, spec, err);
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
