/* The protocol's text messages, in one table. Each row gives a message its type's constant, its struct, its reader, its
 * writer and its place in the receiver's dispatch. docs/protocol.md says what they mean, and a test holds it to the
 * table. */
#pragma once

#include "asset/color.h"
#include "base/json.h"

enum { TR_PROTOCOL_VERSION = 1 };

/* For this many seconds after a drag, `held` messages go on giving its object's pose. */
#define TR_HELD_AFTER_DROP 1.0

/* The table is a set of X macros. MESSAGE(SAY, say, FIELD(text, text)) is {"type":"say","text":"..."} on the wire, and
 * in C it is TR_MESSAGE_SAY and a tr_say_message. A field is FIELD(kind, name), and its C type is tr_message_KIND.
 * Fields are written in the order that they have here. */
// clang-format off

/* To the host, before it has admitted the visitor. server/inbox.c handles each in a function called on_NAME. */
#define TR_GREETINGS(MESSAGE, FIELD) \
    MESSAGE(HELLO, hello,   FIELD(id, version) FIELD(text, token) FIELD(text, admin) FIELD(text, secret) \
                            FIELD(text, name) FIELD(text, device) FIELD(optional_flag, state) FIELD(flag, resume)) \
    MESSAGE(REDEEM, redeem, FIELD(text, admin) FIELD(text, secret))

/* To the host, from a visitor whom it has admitted. server/inbox.c handles each in a function called on_NAME. */
#define TR_MESSAGES_TO_HOST(MESSAGE, FIELD) \
    MESSAGE(SAY, say,       FIELD(text, text)) \
    MESSAGE(ANSWER, answer, FIELD(id, question) FIELD(text, text)) \
    MESSAGE(KEY, key,       FIELD(text, key) FIELD(flag, down)) \
    MESSAGE(STICK, stick,   FIELD(text, side) FIELD(number, x) FIELD(number, y)) \
    MESSAGE(AIM, aim,       FIELD(flag, own) FIELD(point, offset) FIELD(point, direction)) \
    MESSAGE(MOUSE, mouse,   FIELD(text, event) FIELD(id, object) FIELD(point, point) FIELD(id, button)) \
    MESSAGE(CONTROL, control, FIELD(id, object) FIELD(id, kind) FIELD(text, key) FIELD(text, value) FIELD(id, serial)) \
    MESSAGE(GRAB, grab,     FIELD(id, drag) FIELD(optional_id, object) FIELD(point, point) FIELD(point, from)) \
    MESSAGE(DRAG, drag,     FIELD(point, point) FIELD(point, level)) \
    MESSAGE(DROP, drop, ) \
    MESSAGE(MOVE, move,     FIELD(optional_id, object) FIELD(point, point) FIELD(number, x) FIELD(number, y)) \
    MESSAGE(WHEEL, wheel,   FIELD(number, amount)) \
    MESSAGE(AWAY, away,     FIELD(flag, away))

/* To the host, which answers each with `done` or `failed`. They share one struct, tr_request_message. */
#define TR_REQUESTS(REQUEST) \
    REQUEST(BUILD, build) REQUEST(CHANGE, change) REQUEST(DELETE, delete) REQUEST(UNDO, undo) REQUEST(REDO, redo) \
    REQUEST(CLAIM, claim) REQUEST(UNCLAIM, unclaim) REQUEST(WEAR, wear) REQUEST(DIG, dig)
#define TR_REQUEST_FIELDS(FIELD) \
    FIELD(optional_id, build) FIELD(optional_text, what) FIELD(text, tool) FIELD(point, at) FIELD(number, radius) \
    FIELD(number, height) FIELD(number, yaw) FIELD(point, scale) FIELD(color, color) FIELD(optional_text, text) \
    FIELD(point, target) FIELD(optional_text, url) FIELD(optional_text, tag) FIELD(text, id) FIELD(text, file) \
    FIELD(optional_id, size)

/* From the host. net/visitor/control_messages.c handles each in a function called on_NAME. */
#define TR_MESSAGES_TO_VISITOR(MESSAGE, FIELD) \
    MESSAGE(WELCOME, welcome,         FIELD(id, version) FIELD(id, user) FIELD(text, name) FIELD(text, secret) \
                                      FIELD(text, remembered) FIELD(text, token)) \
    MESSAGE(CREDENTIALS, credentials, FIELD(text, secret) FIELD(text, remembered) FIELD(text, token)) \
    MESSAGE(REDEEMED, redeemed,       FIELD(text, secret) FIELD(text, admin)) \
    MESSAGE(REFUSED, refused,         FIELD(text, reason) FIELD(flag, retry)) \
    MESSAGE(WORLD, world,             FIELD(text, title) FIELD(size, size) FIELD(flag, walks) FIELD(number, speed) \
                                      FIELD(flag, fly) FIELD(point, spawn) FIELD(flag, build) \
                                      FIELD(optional_flag, dig) FIELD(texts, reads) FIELD(text, fault) \
                                      FIELD(id_or_text, camera) FIELD(text, down) FIELD(text, up) \
                                      FIELD(text, hover) FIELD(text, drag)) \
    MESSAGE(HELD, held,               FIELD(id, drag) FIELD(flag, granted) FIELD(flag, steered) FIELD(flag, over) \
                                      FIELD(optional_id, object) FIELD(point, at) FIELD(point, forward) \
                                      FIELD(point, up)) \
    MESSAGE(INPUT, input,             FIELD(texts, keys) FIELD(texts, labels) FIELD(flag, any) FIELD(texts, sticks) \
                                      FIELD(flag, aim) FIELD(text, view) FIELD(flag, mouselook)) \
    MESSAGE(RESUMED, resumed, ) \
    MESSAGE(PEOPLE, people,           FIELD(people, here) FIELD(ids, left)) \
    MESSAGE(CHAT, chat,               FIELD(text, kind) FIELD(optional_id, user) FIELD(text, name) FIELD(text, text) \
                                      FIELD(text, to)) \
    MESSAGE(ASK, ask,                 FIELD(id, question) FIELD(text, text) FIELD(text, prompt) \
                                      FIELD(texts, choices)) \
    MESSAGE(SETTLED, settled,         FIELD(id, serial)) \
    MESSAGE(LINK, link,               FIELD(text, url)) \
    MESSAGE(DONE, done,               FIELD(text, id) FIELD(optional_id, build) FIELD(text, text)) \
    MESSAGE(FAILED, failed,           FIELD(text, id) FIELD(text, reason))

/* One entry in the `here` of a `people` message. */
#define TR_PERSON_FIELDS(FIELD) \
    FIELD(id, user) FIELD(text, name) FIELD(text, roles) FIELD(flag, away) FIELD(id, avatar)

#define TR_MESSAGES(MESSAGE, FIELD) \
    TR_GREETINGS(MESSAGE, FIELD) TR_MESSAGES_TO_HOST(MESSAGE, FIELD) TR_MESSAGES_TO_VISITOR(MESSAGE, FIELD)

/* The kinds of field. One that is missing, or has the wrong JSON type, reads as zero. */
typedef const char *tr_message_text;     /* NULL is left out */
typedef bool tr_message_flag;
typedef uint64_t tr_message_id;          /* a whole number */
typedef uint64_t tr_message_optional_id; /* 0 is left out */
typedef struct { uint64_t id; const char *text; } tr_message_id_or_text; /* the text if the id is 0 */

/* Kinds that are left out unless `given`. One that came with the wrong JSON type is `given` and `mistyped`. */
typedef struct { bool given; const char *value; bool mistyped; } tr_message_optional_text;
typedef struct { bool given; bool value;        bool mistyped; } tr_message_optional_flag;
typedef struct { bool given; double value;      bool mistyped; } tr_message_number;
typedef struct { bool given; tr_vec3 value;     bool mistyped; } tr_message_point;
typedef struct { bool given; tr_color value;    bool mistyped; } tr_message_color;

/* Kinds that are JSON arrays, also left out unless `given`. */
typedef struct { bool given; double width, height; } tr_message_size;
typedef struct { bool given; TR_ARRAY(const char *) list; } tr_message_texts;
typedef struct { bool given; TR_ARRAY(uint64_t) list; } tr_message_ids;
typedef struct { bool given; TR_ARRAY(struct tr_message_person) list; } tr_message_people;

#define TR_AS_MEMBER(kind, name) tr_message_##kind name;
#define TR_AS_STRUCT(TYPE, name, fields) typedef struct { fields char never_empty; } tr_##name##_message;
#define TR_AS_VARIANT(TYPE, name, fields) tr_##name##_message name;
#define TR_AS_CONSTANT(TYPE, ...) TR_MESSAGE_##TYPE,

typedef struct tr_message_person { TR_PERSON_FIELDS(TR_AS_MEMBER) } tr_message_person;
typedef struct { TR_REQUEST_FIELDS(TR_AS_MEMBER) } tr_request_message;
TR_MESSAGES(TR_AS_STRUCT, TR_AS_MEMBER)

typedef enum {
    TR_MESSAGE_UNKNOWN, /* both ends skip a type that they do not know */
    TR_MESSAGES(TR_AS_CONSTANT, )
    TR_REQUESTS(TR_AS_CONSTANT)
    TR_MESSAGE_TYPES
} tr_message_type;

/* A tagged union, such as (tr_message){TR_MESSAGE_SAY, .say = {.text = "Hello"}}. Its texts are borrowed. */
typedef struct {
    tr_message_type type;
    union {
        TR_MESSAGES(TR_AS_VARIANT, )
        tr_request_message request;
    };
} tr_message;

// clang-format on

/* Its JSON text. The caller frees the items. */
tr_buffer tr_message_write(const tr_message *message);

/* False if the object has no `type`. The message borrows its texts from the object; free it either way. */
bool tr_message_read(const tr_json *object, tr_message *message);

/* Frees the lists in its fields. */
void tr_message_free(tr_message *message);

/* TR_MESSAGE_UNKNOWN if there is none of that name. */
tr_message_type tr_message_type_named(const char *name);
bool tr_message_is_request(tr_message_type type);

/* A request's fields without its type, in an object that is not a message, such as a stored build. */
void tr_request_message_write(const tr_request_message *request, tr_buffer *open_object);
tr_request_message tr_request_message_read(const tr_json *object);
