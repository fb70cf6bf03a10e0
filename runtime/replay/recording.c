#include "replay/recording.h"

#include "base/encoding.h"
#include "base/file.h"
#include "scene/transform.h"

#include <inttypes.h>
#include <string.h>

enum { LARGEST_SCRIPT = 64 << 20 };

/* A letter for each value: `u` a user, `t` a text, `b` any bytes, `k` a key, or one of those in the two tables below.
 */
static const struct {
    const char *name, *values, *usage;
} LINES[TR_INPUT_EVENT_COUNT] = {
    [TR_INPUT_EVENT_MODE] = {"mode", "M", "MODE"},
    [TR_INPUT_EVENT_SEED] = {"seed", "t", "SEED"},
    [TR_INPUT_EVENT_ARGUMENT] = {"argument", "b", "TEXT"},
    [TR_INPUT_EVENT_SCRIPT] = {"script", "d", "FINGERPRINT"},
    [TR_INPUT_EVENT_TOP_LEVEL] = {"toplevel", "", ""},
    [TR_INPUT_EVENT_START] = {"start", "", ""},
    [TR_INPUT_EVENT_FRAME] = {"frame", "i", "NUMBER"},
    [TR_INPUT_EVENT_STOP] = {"stop", "", ""},
    [TR_INPUT_EVENT_CHECK] = {"check", "ddd", "OBJECTS STORY LOOKS"},
    [TR_INPUT_EVENT_END] = {"end", "", ""},
    [TR_INPUT_EVENT_TYPED] = {"typed", "t", "COMMAND"},
    [TR_INPUT_EVENT_INTERRUPT] = {"interrupt", "", ""},
    [TR_INPUT_EVENT_VIEW] = {"view", "xxxffxxzx", "YAW PITCH DISTANCE FIRST-PERSON SHOULDER YAW PITCH ZOOM PIVOT"},
    [TR_INPUT_EVENT_STORED] = {"stored", "bb", "NAME VALUE"},
    [TR_INPUT_EVENT_ACCOUNT] = {"account", "utt", "USER NAME ROLES"},
    [TR_INPUT_EVENT_LOADING] = {"loading", "i", "NUMBER"},
    [TR_INPUT_EVENT_MODEL] = {"model", "tb", "MODEL BYTES"},
    [TR_INPUT_EVENT_BUILD] = {"build", "uitt", "USER BUILD FIELDS MODEL"},
    [TR_INPUT_EVENT_ADJUST] = {"adjust", "it", "BUILD FIELDS"},
    [TR_INPUT_EVENT_UNBUILD] = {"unbuild", "i", "BUILD"},
    [TR_INPUT_EVENT_EARTHWORK] = {"earthwork", "iWxxxx", "ID raise|flatten|fell X Z RADIUS HEIGHT"},
    [TR_INPUT_EVENT_UNEARTHWORK] = {"unearthwork", "i", "ID"},
    [TR_INPUT_EVENT_JOIN] = {"join", "uttlff", "USER NAME ROLES LOOK AWAY ANSWERS"},
    [TR_INPUT_EVENT_USER] = {"user", "uttlf", "USER NAME ROLES LOOK AWAY"},
    [TR_INPUT_EVENT_LEAVE] = {"leave", "u", "USER"},
    [TR_INPUT_EVENT_KEY] = {"key", "ukK", "USER KEY down|up"},
    [TR_INPUT_EVENT_MOUSE] = {"mouse", "uEtcxxx", "USER EVENT OBJECT BUTTON X Y Z"},
    [TR_INPUT_EVENT_CHAT] = {"chat", "ut", "USER TEXT"},
    [TR_INPUT_EVENT_COMMAND] = {"command", "ut", "USER TEXT"},
    [TR_INPUT_EVENT_ANSWER] = {"answer", "ut", "USER TEXT"},
    [TR_INPUT_EVENT_WALK] = {"walk", "u", "USER"},
    [TR_INPUT_EVENT_HEADING] = {"heading", "ux", "USER YAW"},
    [TR_INPUT_EVENT_PLACE] = {"place", "uxxxxxx", "USER X Y Z YAW PITCH ROLL"},
    [TR_INPUT_EVENT_POSE] = {"pose", "uxxxqqqqsss", "USER X Y Z QX QY QZ QW SX SY SZ"},
    [TR_INPUT_EVENT_WEAR] = {"wear", "ut", "USER MODEL"},
};

typedef struct {
    char letter;
    bool is_whole;
    double min, max;
} range;

static const range RANGES[] = {
    {'u', true, 1, 9e15},
    {'i', true, 0, 9e15},
    {'d', true, 0, UINT32_MAX},
    {'f', true, 0, 1},
    {'c', true, 0, 3},
    {'l', true, 0, 255},
    {'x', false, -10 * TR_MAX_DISTANCE, 10 * TR_MAX_DISTANCE},
    {'q', false, -1.001, 1.001},
    {'s', false, -TR_MAX_SCALE, TR_MAX_SCALE},
    {'z', false, -100, 100},
};

typedef struct {
    char letter;
    const char *words[5], *list;
} choice;

static const choice CHOICES[] = {
    {'M', {"headless", "window", "host"}, "headless, window or host"},
    {'W', {"raise", "flatten", "fell"}, "raise, flatten or fell"},
    {'K', {"up", "down"}, "down or up"},
    {'E', {"down", "up", "enter", "leave"}, "down, up, enter or leave"},
};

static const choice *choice_for(char letter)
{
    for (size_t i = 0; i < TR_COUNT(CHOICES); i++)
        if (CHOICES[i].letter == letter)
            return &CHOICES[i];
    return NULL;
}

static bool is_text(char letter)
{
    return letter == 't' || letter == 'b';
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

void tr_input_event_write(const tr_input_event *input_event, tr_buffer *out)
{
    const double *number = input_event->numbers;
    const tr_text *text = input_event->texts;
    tr_buffer_print(out, "%s", LINES[input_event->kind].name);
    for (const char *letter = LINES[input_event->kind].values; *letter; letter++) {
        const choice *chosen = choice_for(*letter);
        tr_buffer_append(out, " ", 1);
        if (*letter == 'u')
            tr_buffer_print(out, "%" PRIu64, input_event->user);
        else if (is_text(*letter))
            write_text(*text++, out);
        else if (*letter == 'k')
            tr_buffer_print(out, "%s", tr_key_name((tr_key)*number++));
        else if (chosen)
            tr_buffer_print(out, "%s", chosen->words[(int)*number++]);
        else
            write_number(*number++, out);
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

static bool read_number(char letter, const char *word, double *number, tr_error *err)
{
    const choice *chosen = choice_for(letter);
    for (int i = 0; chosen && chosen->words[i]; i++)
        if (strcmp(word, chosen->words[i]) == 0) {
            *number = i;
            return true;
        }
    if (chosen)
        return tr_fail(err, TR_FILE, "\"%.40s\" is not %s", word, chosen->list);
    if (letter == 'k') {
        *number = tr_key_by_name(word);
        return *number != TR_NO_KEY || tr_fail(err, TR_FILE, "there is no key \"%.40s\"", word);
    }
    const range *r = RANGES;
    while (r->letter != letter)
        r++;
    if (tr_parse_decimal(word, number) && *number >= r->min && *number <= r->max &&
        (!r->is_whole || *number == floor(*number)))
        return true;
    return tr_fail(err, TR_FILE, "\"%.40s\" is not a %snumber from %.10g to %.10g", word, r->is_whole ? "whole " : "",
                   r->min, r->max);
}

static bool read_values(char *at, tr_input_event *input_event, tr_error *err)
{
    double *number = input_event->numbers, user = 0;
    tr_text *text = input_event->texts, word;
    for (const char *letter = LINES[input_event->kind].values; *letter; letter++) {
        if (!read_word(&at, &word, err))
            return false;
        if (*letter != 'b' && (strlen(word.bytes) != word.size || !tr_is_utf8(word.bytes, word.size)))
            return tr_fail(err, TR_FILE, "a value is not text in UTF-8");
        if (is_text(*letter))
            *text++ = word;
        else if (!read_number(*letter, word.bytes, *letter == 'u' ? &user : number++, err))
            return false;
    }
    input_event->user = (tr_user_id)user;
    return !has_more(&at) || tr_fail(err, TR_FILE, "there are too many values");
}

static bool check_orientation(const tr_input_event *input_event, tr_error *err)
{
    const double *q = input_event->numbers + 3;
    return input_event->kind != TR_INPUT_EVENT_POSE ||
           fabs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) < 1e-3 ||
           tr_fail(err, TR_FILE, "the quaternion's length is not 1");
}

static bool check_earthwork(const tr_input_event *input_event, tr_error *err)
{
    if (input_event->kind != TR_INPUT_EVENT_EARTHWORK)
        return true;
    tr_earthwork work = tr_input_event_earthwork(input_event);
    return tr_earthwork_check(&work, err);
}

bool tr_input_event_read(char *line, tr_input_event *input_event, tr_error *err)
{
    tr_text name;
    if (!read_word(&line, &name, err))
        return false;
    *input_event = (tr_input_event){.texts = {TR_NO_TEXT, TR_NO_TEXT}};
    while (input_event->kind < TR_INPUT_EVENT_COUNT && strcmp(LINES[input_event->kind].name, name.bytes) != 0)
        input_event->kind++;
    if (input_event->kind == TR_INPUT_EVENT_COUNT)
        return tr_fail(err, TR_FILE, "no line of a recording starts with \"%.40s\"", name.bytes);
    if (read_values(line, input_event, err) && check_orientation(input_event, err) && check_earthwork(input_event, err))
        return true;
    const char *usage = LINES[input_event->kind].usage;
    tr_error_append(err, "; the line should be `%s%s%s`", name.bytes, *usage ? " " : "", usage);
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
