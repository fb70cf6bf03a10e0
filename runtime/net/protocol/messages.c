/* Reads and writes any text message by its row in the table, with a reader and a writer for each kind of field. */
#include "net/protocol/messages.h"

#include <stddef.h>
#include <string.h>

typedef struct {
    const char *name; /* NULL ends a list of fields */
    size_t offset;
    void (*read)(const tr_json *object, const char *key, void *member);
    void (*write)(tr_buffer *out, const char *key, const void *member);
} field;

static void read_fields(const field *fields, const tr_json *object, void *record)
{
    for (; fields->name; fields++)
        fields->read(object, fields->name, (char *)record + fields->offset);
}

static void write_fields(const field *fields, tr_buffer *out, const void *record)
{
    for (; fields->name; fields++)
        fields->write(out, fields->name, (const char *)record + fields->offset);
}

/* The body of a function that returns a struct's fields. The typedef tells AS_FIELD which struct they are in. */
// clang-format off
#define FIELDS_OF(type, ...) \
    { typedef type record __attribute__((unused)); static const field fields[] = {__VA_ARGS__ {0}}; return fields; }
#define AS_FIELD(kind, name) {#name, offsetof(record, name), read_##kind, write_##kind},
// clang-format on

static void read_text(const tr_json *object, const char *key, void *member)
{
    *(tr_message_text *)member = tr_json_text(object, key);
}

static void write_text(tr_buffer *out, const char *key, const void *member)
{
    const tr_message_text *text = member;
    if (*text)
        tr_json_put_text(out, key, *text);
}

static void read_flag(const tr_json *object, const char *key, void *member)
{
    *(tr_message_flag *)member = tr_json_flag(object, key);
}

static void write_flag(tr_buffer *out, const char *key, const void *member)
{
    tr_json_put_flag(out, key, *(const tr_message_flag *)member);
}

static void read_id(const tr_json *object, const char *key, void *member)
{
    *(tr_message_id *)member = tr_json_id(object, key);
}

static void write_id(tr_buffer *out, const char *key, const void *member)
{
    tr_json_put_id(out, key, *(const tr_message_id *)member);
}

static void read_optional_id(const tr_json *object, const char *key, void *member)
{
    read_id(object, key, member);
}

static void write_optional_id(tr_buffer *out, const char *key, const void *member)
{
    if (*(const tr_message_optional_id *)member)
        write_id(out, key, member);
}

static void read_id_or_text(const tr_json *object, const char *key, void *member)
{
    *(tr_message_id_or_text *)member = (tr_message_id_or_text){tr_json_id(object, key), tr_json_text(object, key)};
}

static void write_id_or_text(tr_buffer *out, const char *key, const void *member)
{
    const tr_message_id_or_text *either = member;
    if (either->id)
        write_id(out, key, &either->id);
    else
        write_text(out, key, &either->text);
}

static void read_optional_text(const tr_json *object, const char *key, void *member)
{
    tr_message_optional_text *text = member;
    *text = (tr_message_optional_text){tr_json_has(object, key), tr_json_text(object, key)};
    text->mistyped = text->given && !text->value;
}

static void write_optional_text(tr_buffer *out, const char *key, const void *member)
{
    const tr_message_optional_text *text = member;
    if (text->given)
        write_text(out, key, &text->value);
}

static void read_optional_flag(const tr_json *object, const char *key, void *member)
{
    tr_message_optional_flag *flag = member;
    *flag = (tr_message_optional_flag){tr_json_has(object, key), tr_json_flag(object, key)};
    flag->mistyped = flag->given && !tr_json_member(object, key, TR_JSON_FLAG);
}

static void write_optional_flag(tr_buffer *out, const char *key, const void *member)
{
    const tr_message_optional_flag *flag = member;
    if (flag->given)
        tr_json_put_flag(out, key, flag->value);
}

static void read_number(const tr_json *object, const char *key, void *member)
{
    tr_message_number *number = member;
    number->given = tr_json_has(object, key);
    number->mistyped = number->given && !tr_json_number(object, key, &number->value);
}

static void write_number(tr_buffer *out, const char *key, const void *member)
{
    const tr_message_number *number = member;
    if (number->given)
        tr_json_put_number(out, key, number->value);
}

static void read_point(const tr_json *object, const char *key, void *member)
{
    tr_message_point *point = member;
    point->given = tr_json_has(object, key);
    point->mistyped = point->given && !tr_json_vector(object, key, &point->value);
}

static void write_point(tr_buffer *out, const char *key, const void *member)
{
    const tr_message_point *point = member;
    if (point->given)
        tr_json_put_vector(out, key, point->value);
}

static void read_color(const tr_json *object, const char *key, void *member)
{
    tr_message_color *color = member;
    const char *text = tr_json_text(object, key);
    color->given = tr_json_has(object, key);
    color->mistyped = color->given && !(text && tr_color_parse(text, &color->value));
}

static void write_color(tr_buffer *out, const char *key, const void *member)
{
    const tr_message_color *color = member;
    if (!color->given)
        return;
    uint8_t bytes[4];
    tr_color_to_bytes(color->value, bytes);
    char *text = tr_format("#%02x%02x%02x%02x", bytes[0], bytes[1], bytes[2], bytes[3]);
    tr_json_put_text(out, key, text);
    free(text);
}

static void read_size(const tr_json *object, const char *key, void *member)
{
    const tr_json *array = tr_json_member(object, key, TR_JSON_ARRAY);
    if (array && array->members.count == 2)
        *(tr_message_size *)member =
            (tr_message_size){true, array->members.items[0].number, array->members.items[1].number};
}

static void write_size(tr_buffer *out, const char *key, const void *member)
{
    const tr_message_size *size = member;
    if (!size->given)
        return;
    tr_json_open(out, key, '[');
    tr_json_put_number(out, NULL, size->width);
    tr_json_put_number(out, NULL, size->height);
    tr_json_close(out, ']');
}

static void read_texts(const tr_json *object, const char *key, void *member)
{
    tr_message_texts *texts = member;
    const tr_json *array = tr_json_member(object, key, TR_JSON_ARRAY);
    texts->given = array != NULL;
    for (size_t i = 0; array && i < array->members.count; i++)
        if (array->members.items[i].text)
            TR_PUSH(texts->list, array->members.items[i].text);
}

static void write_texts(tr_buffer *out, const char *key, const void *member)
{
    const tr_message_texts *texts = member;
    if (!texts->given)
        return;
    tr_json_open(out, key, '[');
    TR_EACH (text, texts->list)
        tr_json_put_text(out, NULL, *text);
    tr_json_close(out, ']');
}

static void read_ids(const tr_json *object, const char *key, void *member)
{
    tr_message_ids *ids = member;
    const tr_json *array = tr_json_member(object, key, TR_JSON_ARRAY);
    ids->given = array != NULL;
    for (size_t i = 0; array && i < array->members.count; i++)
        TR_PUSH(ids->list, (uint64_t)tr_clamp(array->members.items[i].number, 0, 0x1p53));
}

static void write_ids(tr_buffer *out, const char *key, const void *member)
{
    const tr_message_ids *ids = member;
    if (!ids->given)
        return;
    tr_json_open(out, key, '[');
    TR_EACH (id, ids->list)
        tr_json_put_id(out, NULL, *id);
    tr_json_close(out, ']');
}

static const field *person_fields(void);

static void read_people(const tr_json *object, const char *key, void *member)
{
    tr_message_people *people = member;
    const tr_json *array = tr_json_member(object, key, TR_JSON_ARRAY);
    people->given = array != NULL;
    for (size_t i = 0; array && i < array->members.count; i++) {
        tr_message_person person = {0};
        read_fields(person_fields(), &array->members.items[i], &person);
        TR_PUSH(people->list, person);
    }
}

static void write_people(tr_buffer *out, const char *key, const void *member)
{
    const tr_message_people *people = member;
    if (!people->given)
        return;
    tr_json_open(out, key, '[');
    TR_EACH (person, people->list) {
        tr_json_open(out, NULL, '{');
        write_fields(person_fields(), out, person);
        tr_json_close(out, '}');
    }
    tr_json_close(out, ']');
}

// clang-format off
#define AS_FIELDS(TYPE, name, rows) static const field *name##_fields(void) FIELDS_OF(tr_##name##_message, rows)
#define AS_ROW(TYPE, name, rows) [TR_MESSAGE_##TYPE] = {#name, name##_fields},
#define AS_REQUEST_ROW(TYPE, name) [TR_MESSAGE_##TYPE] = {#name, request_fields},

TR_MESSAGES(AS_FIELDS, AS_FIELD)
static const field *person_fields(void) FIELDS_OF(tr_message_person, TR_PERSON_FIELDS(AS_FIELD))
static const field *request_fields(void) FIELDS_OF(tr_request_message, TR_REQUEST_FIELDS(AS_FIELD))

static const struct {
    const char *name;
    const field *(*fields)(void);
} TYPES[TR_MESSAGE_TYPES] = {TR_MESSAGES(AS_ROW, ) TR_REQUESTS(AS_REQUEST_ROW)};
// clang-format on

/* Every variant of the union starts here. */
static const size_t BODY = offsetof(tr_message, request);

tr_message_type tr_message_type_named(const char *name)
{
    for (tr_message_type type = TR_MESSAGE_UNKNOWN + 1; type < TR_MESSAGE_TYPES; type++)
        if (strcmp(name, TYPES[type].name) == 0)
            return type;
    return TR_MESSAGE_UNKNOWN;
}

bool tr_message_is_request(tr_message_type type)
{
    return TYPES[type].fields == request_fields;
}

tr_buffer tr_message_write(const tr_message *message)
{
    TR_REQUIRE(message->type != TR_MESSAGE_UNKNOWN);
    tr_buffer out = {0};
    tr_json_open(&out, NULL, '{');
    tr_json_put_text(&out, "type", TYPES[message->type].name);
    write_fields(TYPES[message->type].fields(), &out, (const char *)message + BODY);
    tr_json_close(&out, '}');
    return out;
}

bool tr_message_read(const tr_json *object, tr_message *message)
{
    const char *name = tr_json_text(object, "type");
    memset(message, 0, sizeof *message);
    message->type = name ? tr_message_type_named(name) : TR_MESSAGE_UNKNOWN;
    if (message->type != TR_MESSAGE_UNKNOWN)
        read_fields(TYPES[message->type].fields(), object, (char *)message + BODY);
    return name != NULL;
}

void tr_message_free(tr_message *message)
{
    if (message->type == TR_MESSAGE_UNKNOWN)
        return;
    for (const field *each = TYPES[message->type].fields(); each->name; each++) {
        void *member = (char *)message + BODY + each->offset;
        if (each->read == read_texts)
            free(((tr_message_texts *)member)->list.items);
        else if (each->read == read_ids)
            free(((tr_message_ids *)member)->list.items);
        else if (each->read == read_people)
            free(((tr_message_people *)member)->list.items);
    }
}

void tr_request_message_write(const tr_request_message *request, tr_buffer *open_object)
{
    write_fields(request_fields(), open_object, request);
}

tr_request_message tr_request_message_read(const tr_json *object)
{
    tr_request_message request = {0};
    read_fields(request_fields(), object, &request);
    return request;
}
