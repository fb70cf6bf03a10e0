/* Writes and reads fields, and the trajectories, clips and voices in them. A reader checks every number's range. */
#include "net/protocol/field.h"

#include "animation/owned_value.h"

#include <float.h>
#include <string.h>

enum { FORMS = 8 };

static const double LARGEST = 1e15, SLOWEST = 1e-9;

unsigned tr_pose_channel_of(tr_property_id id)
{
    if (id == TR_PROP_ORIENTATION || id == TR_PROP_YAW || id == TR_PROP_PITCH || id == TR_PROP_ROLL)
        return TR_ORIENTATION_BIT;
    return id == TR_PROP_AT ? TR_POSITION_BIT : id == TR_PROP_SCALE ? TR_SCALE_BIT : 0;
}

void tr_put_empty_field(tr_buffer *out, uint64_t key)
{
    tr_put_count(out, key * FORMS + TR_FORM_NOTHING);
}

void tr_put_count_field(tr_buffer *out, uint64_t key, uint64_t count)
{
    tr_put_count(out, key * FORMS + TR_FORM_COUNT);
    tr_put_count(out, count);
}

void tr_put_numbers_field(tr_buffer *out, uint64_t key, const double *numbers, size_t count)
{
    bool narrow = true;
    for (size_t i = 0; i < count; i++)
        narrow &= fabs(numbers[i]) <= FLT_MAX && (float)numbers[i] == numbers[i];
    tr_put_count(out, key * FORMS + (narrow ? TR_FORM_FLOATS : TR_FORM_DOUBLES));
    tr_put_count(out, count * (narrow ? sizeof(float) : sizeof(double)));
    for (size_t i = 0; i < count; i++)
        if (narrow)
            tr_put_float(out, (float)numbers[i]);
        else
            tr_put_double(out, numbers[i]);
}

void tr_put_bytes_field(tr_buffer *out, uint64_t key, const void *bytes, size_t size)
{
    tr_put_count(out, key * FORMS + TR_FORM_BYTES);
    tr_put_sized(out, bytes, size);
}

size_t tr_field_begin(tr_buffer *out, uint64_t key)
{
    return tr_section_begin(out, (unsigned)(key * FORMS + TR_FORM_BYTES));
}

void tr_put_value_field(tr_buffer *out, const tr_property *property, const tr_value *value)
{
    uint64_t key = TR_PROPERTY_KEY(tr_property_id_of(property));
    tr_value_kind kind = property->type.kind;
    if (value->unset) {
        tr_put_empty_field(out, key);
    } else if (kind == TR_FLAG || kind == TR_CHOICE) {
        tr_put_count_field(out, key, kind == TR_FLAG ? value->flag : (uint64_t)value->choice);
    } else if (kind == TR_TEXT || kind == TR_WORDS) {
        tr_put_bytes_field(out, key, value->text.bytes, value->text.size);
    } else {
        tr_numbers numbers = kind == TR_NUMBERS   ? value->numbers
                             : kind == TR_INTEGER ? (tr_numbers){&value->number, 1}
                                                  : tr_value_components(&property->type, value);
        tr_put_numbers_field(out, key, numbers.items, numbers.count);
    }
}

bool tr_get_field(tr_reader *in, tr_wire_field *field)
{
    if (!tr_reader_left(in))
        return false;
    uint64_t head = tr_get_count(in);
    *field = (tr_wire_field){head / FORMS, (tr_form)(head % FORMS)};
    if (field->form == TR_FORM_COUNT)
        field->count = tr_get_count(in);
    else if (field->form != TR_FORM_NOTHING)
        field->body = tr_get_sized(in);
    return !in->failed;
}

static size_t number_count(const tr_wire_field *field)
{
    return tr_reader_left(&field->body) / (field->form == TR_FORM_FLOATS ? sizeof(float) : sizeof(double));
}

bool tr_field_numbers(const tr_wire_field *field, double *numbers, size_t count)
{
    if ((field->form != TR_FORM_FLOATS && field->form != TR_FORM_DOUBLES) || number_count(field) != count)
        return false;
    tr_reader in = field->body;
    for (size_t i = 0; i < count; i++)
        numbers[i] = field->form == TR_FORM_FLOATS ? tr_get_float(&in) : tr_get_double(&in);
    return !in.failed;
}

static bool read_value(const tr_wire_field *field, const tr_type *type, tr_value *value, double *room)
{
    if (type->kind == TR_FLAG || type->kind == TR_CHOICE) {
        *value =
            type->kind == TR_FLAG ? (tr_value){.flag = field->count} : (tr_value){.choice = (uint16_t)field->count};
        return field->form == TR_FORM_COUNT && field->count <= UINT16_MAX;
    }
    if (type->kind == TR_NUMBERS) {
        value->numbers = (tr_numbers){room, number_count(field)};
        return value->numbers.count <= TR_MOST_FIELD_NUMBERS && tr_field_numbers(field, room, value->numbers.count);
    }
    size_t count = type->kind == TR_INTEGER ? 1 : tr_value_components(type, value).count;
    if (!count || !tr_field_numbers(field, room, count))
        return false;
    memcpy(value, room, count * sizeof *room);
    return true;
}

bool tr_field_value(const tr_wire_field *field, const tr_property *property, tr_value *value,
                    double room[TR_MOST_FIELD_NUMBERS])
{
    *value = (tr_value){.unset = field->form == TR_FORM_NOTHING};
    if (value->unset)
        return property->access->inherited;
    return read_value(field, &property->type, value, room) && tr_value_in_range(&property->type, value);
}

const uint8_t *tr_get_hash(tr_reader *in)
{
    tr_reader hash = tr_get_sized(in);
    return tr_reader_left(&hash) == TR_HASH_SIZE ? hash.at : NULL;
}

static double get_bounded(tr_reader *in)
{
    double number = tr_get_double(in);
    in->failed |= fabs(number) > LARGEST;
    return in->failed ? 0 : number;
}

static void put_timing(tr_buffer *out, const tr_timing *timing)
{
    tr_put_double(out, timing->start);
    tr_put_double(out, timing->seconds);
    tr_put_double(out, isinf(timing->plays) ? 0 : timing->plays);
    tr_put_byte(out, timing->ease.family);
    tr_put_byte(out, timing->ease.direction);
    tr_put_byte(out, timing->pingpong);
}

static bool get_timing(tr_reader *in, tr_timing *timing)
{
    timing->start = get_bounded(in);
    timing->seconds = get_bounded(in);
    double plays = get_bounded(in);
    timing->plays = plays > 0 ? plays : INFINITY;
    timing->ease.family = tr_get_byte(in);
    timing->ease.direction = tr_get_byte(in);
    timing->pingpong = tr_get_byte(in);
    return timing->seconds >= SLOWEST && tr_ease_family_name(timing->ease.family) &&
           timing->ease.direction <= TR_EASE_IN_OUT;
}

typedef struct {
    size_t a, b, c, degrees;
} trajectory_layout;

static trajectory_layout layout_of(const tr_trajectory *trajectory)
{
    static const trajectory_layout layouts[TR_TRAJECTORY_KIND_COUNT] = {
        [TR_TRAJECTORY_LINE] = {3, 3}, [TR_TRAJECTORY_TURN] = {4, 3, 0, 1}, [TR_TRAJECTORY_ELLIPSE] = {3, 3, 3, 1}};
    size_t width = tr_value_components(&tr_property_by_id(trajectory->property)->type, &(tr_value){0}).count;
    return trajectory->kind == TR_TRAJECTORY_TWEEN ? (trajectory_layout){width, width} : layouts[trajectory->kind];
}

static void put_doubles(tr_buffer *out, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tr_put_double(out, numbers[i]);
}

static void get_doubles(tr_reader *in, double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] = get_bounded(in);
}

void tr_put_trajectory(tr_buffer *out, const tr_trajectory *trajectory)
{
    size_t mark = tr_section_begin(out, trajectory->kind);
    tr_put_count(out, trajectory->property);
    put_timing(out, &trajectory->timing);
    trajectory_layout layout = layout_of(trajectory);
    put_doubles(out, trajectory->a, layout.a);
    put_doubles(out, trajectory->b, layout.b);
    put_doubles(out, trajectory->c, layout.c);
    put_doubles(out, &trajectory->degrees, layout.degrees);
    if (trajectory->spline) {
        tr_put_byte(out, tr_spline_is_closed(trajectory->spline));
        for (size_t i = 0; i < tr_spline_knot_count(trajectory->spline); i++)
            tr_put_vector(out, tr_spline_knot(trajectory->spline, i));
    }
    tr_section_end(out, mark);
}

static tr_spline *get_spline(tr_reader *in)
{
    bool closed = tr_get_byte(in);
    size_t count = tr_reader_left(in) / sizeof(tr_vec3);
    if (count > TR_MAX_SPLINE_POINTS)
        return NULL;
    tr_vec3 *points = tr_alloc(count, sizeof *points);
    for (size_t i = 0; i < count; i++) {
        points[i] = tr_get_vector(in);
        in->failed |= tr_largest(tr_abs(points[i])) > LARGEST;
    }
    tr_spline *spline = in->failed ? NULL : tr_spline_create(points, count, closed);
    free(points);
    return spline;
}

bool tr_get_trajectory(tr_reader *in, tr_trajectory *trajectory)
{
    uint64_t kind;
    tr_reader body;
    if (!tr_get_section(in, &kind, &body) || kind >= TR_TRAJECTORY_KIND_COUNT)
        return false;
    uint64_t property = tr_get_count(&body);
    if (!property || property >= TR_PROPERTY_END)
        return false;
    *trajectory = (tr_trajectory){(tr_trajectory_kind)kind, (tr_property_id)property};
    if (!tr_trajectory_suits(trajectory->kind, tr_property_by_id(trajectory->property)) ||
        !get_timing(&body, &trajectory->timing))
        return false;
    trajectory_layout layout = layout_of(trajectory);
    get_doubles(&body, trajectory->a, layout.a);
    get_doubles(&body, trajectory->b, layout.b);
    get_doubles(&body, trajectory->c, layout.c);
    get_doubles(&body, &trajectory->degrees, layout.degrees);
    if (kind != TR_TRAJECTORY_PATH && kind != TR_TRAJECTORY_FACING)
        return !body.failed;
    trajectory->spline = get_spline(&body);
    return trajectory->spline;
}

void tr_put_clip_layer(tr_buffer *out, const tr_clip_layer *layer)
{
    tr_put_count(out, layer->serial);
    tr_put_count(out, layer->playback.clip);
    tr_put_double(out, layer->start);
    tr_put_double(out, layer->playback.speed);
    tr_put_double(out, layer->playback.fade);
    tr_put_byte(out, layer->playback.loop);
}

bool tr_get_clip_layer(tr_reader *in, tr_clip_layer *layer)
{
    layer->serial = tr_get_count(in);
    layer->playback.clip = (uint32_t)tr_get_count(in);
    layer->start = get_bounded(in);
    layer->playback.speed = get_bounded(in);
    layer->playback.fade = get_bounded(in);
    layer->playback.loop = tr_get_byte(in);
    return !in->failed && layer->playback.fade >= 0;
}

void tr_put_voice(tr_buffer *out, const uint8_t *hash, const tr_voice *voice)
{
    tr_put_sized(out, hash, TR_HASH_SIZE);
    tr_put_double(out, voice->start);
    tr_put_double(out, voice->speed);
    tr_put_byte(out, (voice->loop ? TR_VOICE_LOOPS : 0) | (voice->placed ? TR_VOICE_IS_PLACED : 0));
}

const uint8_t *tr_get_voice(tr_reader *in, tr_voice *voice)
{
    const uint8_t *hash = tr_get_hash(in);
    *voice = (tr_voice){.volume = 1, .start = get_bounded(in)};
    voice->speed = tr_get_double(in);
    unsigned flags = tr_get_byte(in);
    voice->loop = flags & TR_VOICE_LOOPS;
    voice->placed = flags & TR_VOICE_IS_PLACED;
    return in->failed || voice->speed < SLOWEST || voice->speed > 1e3 ? NULL : hash;
}
