#include "replay/recording.h"

#include "base/encoding.h"
#include "base/file.h"
#include "scene/transform.h"

#include <inttypes.h>
#include <string.h>

enum { LARGEST_SCRIPT = 64 << 20 };

/* How a value is spelt in a line, and what it may be. */
typedef struct {
    enum { AS_WHOLE_NUMBER, AS_NUMBER, AS_USER, AS_CHOICE, AS_KEY, AS_TEXT, AS_BYTES } form;
    double min, max;             /* a choice's first word stands for `min` */
    const char *words[5], *list; /* a choice's words, and how an error lists them */
} syntax;

static const syntax TEXT = {AS_TEXT}, BYTES = {AS_BYTES}, KEY = {AS_KEY}, USER = {AS_USER, 1, 9e15};
static const syntax COUNT = {AS_WHOLE_NUMBER, 0, 9e15};
static const syntax HASH = {AS_WHOLE_NUMBER, 0, UINT32_MAX};
static const syntax FLAG = {AS_WHOLE_NUMBER, 0, 1};
static const syntax BUTTON = {AS_WHOLE_NUMBER, 0, 3};
static const syntax LOOK = {AS_WHOLE_NUMBER, 0, 255};
static const syntax NUMBER = {AS_NUMBER, -10 * TR_MAX_DISTANCE, 10 * TR_MAX_DISTANCE};
static const syntax FRACTION = {AS_NUMBER, 0, 1};
static const syntax UNIT = {AS_NUMBER, -1.001, 1.001};
static const syntax SCALE = {AS_NUMBER, -TR_MAX_SCALE, TR_MAX_SCALE};
static const syntax ZOOM = {AS_NUMBER, -100, 100};
static const syntax MODE = {AS_CHOICE, .words = {"headless", "window", "host", "shell"},
                            "headless, window, host or shell"};
static const syntax STROKE = {AS_CHOICE, .words = {"raise", "flatten", "fell"}, "raise, flatten or fell"};
static const syntax UP_OR_DOWN = {AS_CHOICE, .words = {"up", "down"}, "down or up"};
static const syntax SIDE = {AS_CHOICE, .words = {"left", "right"}, "left or right"};
static const syntax MOUSE_EVENT = {AS_CHOICE, TR_MOUSE_DOWN, .words = {"down", "up", "enter", "leave"},
                                   "down, up, enter or leave"};

/* One value of a line, and the member of tr_input_event that holds it. */
typedef struct {
    const char *label; /* in the usage that an error shows */
    const syntax *syntax;
    size_t offset;
    enum { IN_BOOL, IN_INT, IN_UINT32, IN_UINT64, IN_DOUBLE, IN_TEXT } storage;
} field;

enum { MOST_FIELDS = 11 };

/* clang-format off */
/* The member's own type picks the storage, so a row cannot disagree with the struct. */
#define FIELD(label, member, syntax) \
    {label, &(syntax), offsetof(tr_input_event, member), \
     _Generic((tr_input_event){0}.member, bool: IN_BOOL, int: IN_INT, uint32_t: IN_UINT32, uint64_t: IN_UINT64, \
              double: IN_DOUBLE, tr_text: IN_TEXT)}
#define USER_FIELD FIELD("USER", user, USER)
#define POINT_FIELDS(member) \
    FIELD("X", pointer.member.x, NUMBER), FIELD("Y", pointer.member.y, NUMBER), FIELD("Z", pointer.member.z, NUMBER)
#define PROFILE_FIELDS USER_FIELD, FIELD("NAME", profile.name, TEXT), FIELD("ROLES", profile.roles, TEXT)

static const struct {
    const char *name;
    field fields[MOST_FIELDS + 1]; /* ending with one that has no label */
} LINES[TR_INPUT_EVENT_COUNT] = {
    [TR_INPUT_EVENT_MODE] = {"mode", {FIELD("MODE", mode, MODE)}},
    [TR_INPUT_EVENT_SEED] = {"seed", {FIELD("SEED", text, TEXT)}},
    [TR_INPUT_EVENT_ARGUMENT] = {"argument", {FIELD("TEXT", text, BYTES)}},
    [TR_INPUT_EVENT_SCRIPT] = {"script", {FIELD("FINGERPRINT", fingerprint, HASH)}},
    [TR_INPUT_EVENT_TOP_LEVEL] = {"toplevel"},
    [TR_INPUT_EVENT_START] = {"start"},
    [TR_INPUT_EVENT_FRAME] = {"frame", {FIELD("NUMBER", frame, COUNT)}},
    [TR_INPUT_EVENT_STOP] = {"stop"},
    [TR_INPUT_EVENT_CHECK] = {"check", {
        FIELD("OBJECTS", checksum.objects, HASH), FIELD("STORY", checksum.story, HASH),
        FIELD("LOOKS", checksum.looks, HASH)}},
    [TR_INPUT_EVENT_END] = {"end"},
    [TR_INPUT_EVENT_TYPED] = {"typed", {FIELD("COMMAND", text, TEXT)}},
    [TR_INPUT_EVENT_INTERRUPT] = {"interrupt"},
    [TR_INPUT_EVENT_VIEW] = {"view", {
        FIELD("YAW", view.yaw, NUMBER), FIELD("PITCH", view.pitch, NUMBER), FIELD("DISTANCE", view.distance, NUMBER),
        FIELD("FIRST-PERSON", view.first_person, FLAG), FIELD("SHOULDER", view.over_shoulder, FRACTION),
        FIELD("YAW", view.orbit.yaw, NUMBER), FIELD("PITCH", view.orbit.pitch, NUMBER),
        FIELD("ZOOM", view.orbit.zoom, ZOOM), FIELD("PIVOT", view.orbit.pivot, NUMBER)}},
    [TR_INPUT_EVENT_STORED] = {"stored", {FIELD("NAME", stored.name, BYTES), FIELD("VALUE", stored.value, BYTES)}},
    [TR_INPUT_EVENT_ACCOUNT] = {"account", {PROFILE_FIELDS}},
    [TR_INPUT_EVENT_LOADING] = {"loading", {FIELD("NUMBER", attempt, COUNT)}},
    [TR_INPUT_EVENT_MODEL] = {"model", {FIELD("MODEL", model.hash, TEXT), FIELD("BYTES", model.bytes, BYTES)}},
    [TR_INPUT_EVENT_BUILD] = {"build", {
        USER_FIELD, FIELD("BUILD", build.id, COUNT), FIELD("FIELDS", build.fields, TEXT),
        FIELD("MODEL", build.model, TEXT)}},
    [TR_INPUT_EVENT_ADJUST] = {"adjust", {FIELD("BUILD", build.id, COUNT), FIELD("FIELDS", build.fields, TEXT)}},
    [TR_INPUT_EVENT_UNBUILD] = {"unbuild", {FIELD("BUILD", build.id, COUNT)}},
    [TR_INPUT_EVENT_EARTHWORK] = {"earthwork", {
        FIELD("ID", earthwork.id, COUNT), FIELD("raise|flatten|fell", earthwork.kind, STROKE),
        FIELD("X", earthwork.x, NUMBER), FIELD("Z", earthwork.z, NUMBER),
        FIELD("RADIUS", earthwork.radius, NUMBER), FIELD("HEIGHT", earthwork.amount, NUMBER)}},
    [TR_INPUT_EVENT_UNEARTHWORK] = {"unearthwork", {FIELD("ID", earthwork.id, COUNT)}},
    [TR_INPUT_EVENT_JOIN] = {"join", {
        PROFILE_FIELDS, FIELD("LOOK", profile.look, LOOK), FIELD("AWAY", profile.away, FLAG),
        FIELD("ANSWERS", profile.can_answer, FLAG)}},
    [TR_INPUT_EVENT_USER] = {"user", {
        PROFILE_FIELDS, FIELD("LOOK", profile.look, LOOK), FIELD("AWAY", profile.away, FLAG)}},
    [TR_INPUT_EVENT_LEAVE] = {"leave", {USER_FIELD}},
    [TR_INPUT_EVENT_KEY] = {"key", {USER_FIELD, FIELD("KEY", key.code, KEY), FIELD("down|up", key.down, UP_OR_DOWN)}},
    [TR_INPUT_EVENT_MOUSE] = {"mouse", {
        USER_FIELD, FIELD("EVENT", mouse.type, MOUSE_EVENT), FIELD("OBJECT", mouse.route, TEXT),
        FIELD("BUTTON", mouse.button, BUTTON),
        FIELD("X", mouse.point.x, NUMBER), FIELD("Y", mouse.point.y, NUMBER), FIELD("Z", mouse.point.z, NUMBER)}},
    [TR_INPUT_EVENT_CLICK] = {"click", {USER_FIELD}},
    [TR_INPUT_EVENT_CONTROL] = {"control", {
        USER_FIELD, FIELD("OBJECT", control.route, TEXT), FIELD("VALUE", control.value, TEXT)}},
    [TR_INPUT_EVENT_GRAB] = {"grab", {
        USER_FIELD, FIELD("OBJECT", pointer.route, TEXT), POINT_FIELDS(point), POINT_FIELDS(other)}},
    [TR_INPUT_EVENT_DRAG] = {"drag", {USER_FIELD, POINT_FIELDS(point), POINT_FIELDS(other)}},
    [TR_INPUT_EVENT_DROP] = {"drop", {USER_FIELD}},
    [TR_INPUT_EVENT_MOVE] = {"move", {
        USER_FIELD, FIELD("OBJECT", pointer.route, TEXT), POINT_FIELDS(point),
        FIELD("X", pointer.other.x, NUMBER), FIELD("Y", pointer.other.y, NUMBER)}},
    [TR_INPUT_EVENT_WHEEL] = {"wheel", {USER_FIELD, FIELD("AMOUNT", amount, NUMBER)}},
    [TR_INPUT_EVENT_CHAT] = {"chat", {USER_FIELD, FIELD("TEXT", text, TEXT)}},
    [TR_INPUT_EVENT_COMMAND] = {"command", {USER_FIELD, FIELD("TEXT", text, TEXT)}},
    [TR_INPUT_EVENT_ANSWER] = {"answer", {USER_FIELD, FIELD("TEXT", text, TEXT)}},
    [TR_INPUT_EVENT_STICK] = {"stick", {
        USER_FIELD, FIELD("left|right", stick.side, SIDE), FIELD("X", stick.tilt.x, UNIT),
        FIELD("Y", stick.tilt.y, UNIT)}},
    [TR_INPUT_EVENT_AIM] = {"aim", {
        USER_FIELD, FIELD("OWN", aim.is_own, FLAG),
        FIELD("X", aim.offset.x, NUMBER), FIELD("Y", aim.offset.y, NUMBER), FIELD("Z", aim.offset.z, NUMBER),
        FIELD("DX", aim.direction.x, UNIT), FIELD("DY", aim.direction.y, UNIT), FIELD("DZ", aim.direction.z, UNIT)}},
    [TR_INPUT_EVENT_WALK] = {"walk", {USER_FIELD}},
    [TR_INPUT_EVENT_HEADING] = {"heading", {USER_FIELD, FIELD("YAW", heading, NUMBER)}},
    [TR_INPUT_EVENT_PLACE] = {"place", {
        USER_FIELD, FIELD("X", place.position.x, NUMBER), FIELD("Y", place.position.y, NUMBER),
        FIELD("Z", place.position.z, NUMBER), FIELD("YAW", place.angles.yaw, NUMBER),
        FIELD("PITCH", place.angles.pitch, NUMBER), FIELD("ROLL", place.angles.roll, NUMBER)}},
    [TR_INPUT_EVENT_POSE] = {"pose", {
        USER_FIELD,
        FIELD("X", pose.position.x, NUMBER), FIELD("Y", pose.position.y, NUMBER), FIELD("Z", pose.position.z, NUMBER),
        FIELD("QX", pose.orientation.x, UNIT), FIELD("QY", pose.orientation.y, UNIT),
        FIELD("QZ", pose.orientation.z, UNIT), FIELD("QW", pose.orientation.w, UNIT),
        FIELD("SX", pose.scale.x, SCALE), FIELD("SY", pose.scale.y, SCALE), FIELD("SZ", pose.scale.z, SCALE)}},
    [TR_INPUT_EVENT_WEAR] = {"wear", {USER_FIELD, FIELD("MODEL", model.hash, TEXT)}},
};
/* clang-format on */

static double get_number(const field *f, const void *member)
{
    switch (f->storage) {
    case IN_BOOL:
        return *(const bool *)member;
    case IN_INT:
        return *(const int *)member;
    case IN_UINT32:
        return *(const uint32_t *)member;
    case IN_UINT64:
        return (double)*(const uint64_t *)member;
    default:
        return *(const double *)member;
    }
}

static void set_number(const field *f, void *member, double number)
{
    switch (f->storage) {
    case IN_BOOL:
        *(bool *)member = number != 0;
        break;
    case IN_INT:
        *(int *)member = (int)number;
        break;
    case IN_UINT32:
        *(uint32_t *)member = (uint32_t)number;
        break;
    case IN_UINT64:
        *(uint64_t *)member = (uint64_t)number;
        break;
    default:
        *(double *)member = number;
    }
}

static void write_text(tr_text text, tr_buffer *out)
{
    const unsigned char *at = (const unsigned char *)text.bytes, *end = at + text.size;
    tr_buffer_append(out, "\"", 1);
    while (at < end) {
        size_t length = *at < ' ' || *at == 127 ? 0 : tr_utf8_length(at, (size_t)(end - at));
        if (*at == '"' || *at == '\\' || *at == '\n')
            tr_buffer_append(out, (char[]){'\\', (char)(*at == '\n' ? 'n' : *at)}, 2);
        else if (length)
            tr_buffer_append(out, at, length);
        else
            tr_buffer_append(out, (char[]){'\\', 'x', "0123456789abcdef"[*at >> 4], "0123456789abcdef"[*at & 15]}, 4);
        at += length ? length : 1;
    }
    tr_buffer_append(out, "\"", 1);
}

/* In no more digits than it needs to read back exactly. */
static void write_number(double number, tr_buffer *out)
{
    char brief[32];
    snprintf(brief, sizeof brief, "%.15g", number);
    tr_buffer_print(out, "%.*g", strtod(brief, NULL) == number ? 15 : 17, number);
}

static void write_value(const field *f, const void *member, tr_buffer *out)
{
    const syntax *s = f->syntax;
    if (f->storage == IN_TEXT)
        write_text(*(const tr_text *)member, out);
    else if (s->form == AS_USER)
        tr_buffer_print(out, "%" PRIu64, *(const tr_user_id *)member);
    else if (s->form == AS_KEY)
        tr_buffer_print(out, "%s", tr_key_name(*(const tr_key *)member));
    else if (s->form == AS_CHOICE)
        tr_buffer_print(out, "%s", s->words[(int)(get_number(f, member) - s->min)]);
    else
        write_number(get_number(f, member), out);
}

void tr_input_event_write(const tr_input_event *event, tr_buffer *out)
{
    tr_buffer_print(out, "%s", LINES[event->kind].name);
    for (const field *f = LINES[event->kind].fields; f->label; f++) {
        tr_buffer_append(out, " ", 1);
        write_value(f, (const char *)event + f->offset, out);
    }
    tr_buffer_append(out, "\n", 1);
}

static int digit_of(char c)
{
    return c >= '0' && c <= '9'   ? c - '0'
           : c >= 'a' && c <= 'f' ? c - 'a' + 10
           : c >= 'A' && c <= 'F' ? c - 'A' + 10
                                  : -1;
}

/* `at` is past the backslash, and is moved on. */
static bool read_escape(char **at, char *byte, tr_error *err)
{
    const char *s = *at;
    bool is_code = *s == 'x' && digit_of(s[1]) >= 0 && digit_of(s[2]) >= 0;
    if (!is_code && *s != '"' && *s != '\\' && *s != 'n')
        return tr_fail(err, TR_FILE, "a backslash must be followed by \", \\, n, or x and two hexadecimal digits");
    *byte = (char)(is_code ? 16 * digit_of(s[1]) + digit_of(s[2]) : *s == 'n' ? '\n' : *s);
    *at += is_code ? 3 : 1;
    return true;
}

static bool read_quoted(char **at, tr_text *word, tr_error *err)
{
    char *start = (*at)++, *out = start;
    while (**at != '"') {
        char byte = *(*at)++;
        if (!byte)
            return tr_fail(err, TR_FILE, "a quote is never closed");
        if (byte == '\\' && !read_escape(at, &byte, err))
            return false;
        *out++ = byte;
    }
    ++*at;
    *out = '\0';
    *word = (tr_text){start, (size_t)(out - start)};
    return true;
}

static bool has_more(char **at)
{
    *at += strspn(*at, " \t");
    return **at;
}

static bool read_word(char **at, tr_text *word, tr_error *err)
{
    if (!has_more(at))
        return tr_fail(err, TR_FILE, "a value is missing");
    if (**at == '"')
        return read_quoted(at, word, err);
    *word = (tr_text){*at, strcspn(*at, " \t")};
    *at += word->size;
    if (**at)
        *(*at)++ = '\0';
    return true;
}

static bool read_number(const syntax *s, const char *word, double *number, tr_error *err)
{
    if (s->form == AS_CHOICE) {
        for (int i = 0; s->words[i]; i++)
            if (strcmp(word, s->words[i]) == 0) {
                *number = s->min + i;
                return true;
            }
        return tr_fail(err, TR_FILE, "\"%.40s\" is not %s", word, s->list);
    }
    if (s->form == AS_KEY) {
        *number = tr_key_by_name(word);
        return *number != TR_NO_KEY || tr_fail(err, TR_FILE, "there is no key \"%.40s\"", word);
    }
    bool is_whole = s->form != AS_NUMBER;
    if (tr_parse_decimal(word, number) && *number >= s->min && *number <= s->max &&
        (!is_whole || *number == floor(*number)))
        return true;
    return tr_fail(err, TR_FILE, "\"%.40s\" is not a %snumber from %.10g to %.10g", word, is_whole ? "whole " : "",
                   s->min, s->max);
}

static bool read_value(const field *f, tr_text word, void *member, tr_error *err)
{
    if (f->syntax->form != AS_BYTES && (strlen(word.bytes) != word.size || !tr_is_utf8(word.bytes, word.size)))
        return tr_fail(err, TR_FILE, "a value is not text in UTF-8");
    double number = 0;
    if (f->storage == IN_TEXT)
        *(tr_text *)member = word;
    else if (read_number(f->syntax, word.bytes, &number, err))
        set_number(f, member, number);
    else
        return false;
    return true;
}

static bool read_values(char *at, tr_input_event *event, tr_error *err)
{
    tr_text word;
    for (const field *f = LINES[event->kind].fields; f->label; f++)
        if (!read_word(&at, &word, err) || !read_value(f, word, (char *)event + f->offset, err))
            return false;
    return !has_more(&at) || tr_fail(err, TR_FILE, "there are too many values");
}

/* What no single field can tell. */
static bool check_values(const tr_input_event *event, tr_error *err)
{
    if (event->kind == TR_INPUT_EVENT_EARTHWORK)
        return tr_earthwork_check(&event->earthwork, err);
    if (event->kind != TR_INPUT_EVENT_POSE)
        return true;
    tr_quat q = event->pose.orientation;
    return fabs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-3 ||
           tr_fail(err, TR_FILE, "the quaternion's length is not 1");
}

bool tr_input_event_read(char *line, tr_input_event *event, tr_error *err)
{
    tr_text name;
    if (!read_word(&line, &name, err))
        return false;
    memset(event, 0, sizeof *event); /* an initializer need only zero the union's first member */
    while (event->kind < TR_INPUT_EVENT_COUNT && strcmp(LINES[event->kind].name, name.bytes) != 0)
        event->kind++;
    if (event->kind == TR_INPUT_EVENT_COUNT)
        return tr_fail(err, TR_FILE, "no line of a recording starts with \"%.40s\"", name.bytes);
    if (read_values(line, event, err) && check_values(event, err))
        return true;
    tr_error_append(err, "; the line should be `%s", name.bytes);
    for (const field *f = LINES[event->kind].fields; f->label; f++)
        tr_error_append(err, " %s", f->label);
    tr_error_append(err, "`");
    return false;
}

uint32_t tr_script_fingerprint(const char *path)
{
    tr_buffer text = {0};
    tr_error unreadable;
    bool ok = tr_is_file(path) && tr_read_file(path, LARGEST_SCRIPT, &text, &unreadable);
    uint32_t fingerprint = ok ? (uint32_t)tr_hash_bytes(text.items, text.count) : 0;
    free(text.items);
    return fingerprint;
}
