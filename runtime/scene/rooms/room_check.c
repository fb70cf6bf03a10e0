/* Finds misspelt keys and misplaced records in a room file, which building it would silently pass over. */
#include "scene/rooms/room_plan.h"

#include <stdio.h>
#include <strings.h>

#define LOOKS "name", "color", "texture", "tex"
#define FURNITURE LOOKS, "coords", "position", "angle", "width", "height"

typedef struct {
    const char *type;
    bool holds_records;
    const char *keys[16];
    const char *needs[5];
} kind;

enum { ROOM, BOX, WALL };

static const kind KINDS[] = {
    [ROOM] = {"Room",
              true,
              {LOOKS, "x", "y", "z", "w", "h", "l", "floor", "ceiling", "obstacles", "decorations"},
              {"w", "h", "l"}},
    [BOX] = {"Box", true, {LOOKS}},
    [WALL] = {"Wall", false, {LOOKS, "coords"}, {"coords"}},
    {"Opening", false, {LOOKS, "x", "y", "z", "w", "height", "plane"}, {"height", "plane"}},
    {"Door", false, {LOOKS, "x", "y", "z", "w", "height", "plane"}, {"height", "plane"}},
    {"Ramp",
     false,
     {LOOKS, "coords", "width", "height", "length", "type", "numsteps"},
     {"coords", "width", "height", "length"}},
    {"HeightField", false, {LOOKS, "coords", "width", "length", "heights"}, {"heights"}},
    {"Chair", false, {FURNITURE}, {"coords"}},
    {"Table", false, {FURNITURE, "length"}, {"coords"}},
    {"Windowblinds", false, {FURNITURE}, {"coords"}},
    {"Eye", false, {"posx", "posy", "posz", "lookx", "looky", "lookz"}},
};

static const kind WHOLE_FILE = {"file", true};

/* Keys of the format that mean nothing here. */
static const char *const SKIPPED[] = {"rooms", "collide_in", "movable", "type", NULL};

typedef struct {
    const char *name;
    tr_error *err;
    bool has_warned;
} checker;

#define REFUSE(c, entry, format, ...) \
    tr_fail((c)->err, TR_FILE, "%s:%d: " format, (c)->name, (entry)->line, __VA_ARGS__)

static bool is_among(const char *key, const char *const *keys)
{
    while (*keys && strcasecmp(key, *keys) != 0)
        keys++;
    return *keys != NULL;
}

static bool is_any_kinds_key(const char *key)
{
    for (size_t i = 0; i < TR_COUNT(KINDS); i++)
        if (is_among(key, KINDS[i].keys))
            return true;
    return false;
}

static bool is_numeric(const char *text)
{
    return *text && !text[strspn(text, "0123456789+-.,eE")] && strpbrk(text, "0123456789");
}

/* Such as `zz`, `width` for `w`, or `z-4`. `given` has the record's entry for each of its kind's keys. */
static const char *key_meant(const kind *k, const tr_entry *const *given, const tr_entry *field)
{
    tr_suggestion suggestion = {.word = field->key};
    for (size_t i = 0; k->keys[i]; i++) {
        const char *key = k->keys[i];
        size_t length = strlen(key);
        if (given[i])
            continue;
        bool begins_so = strncasecmp(field->key, key, length) == 0;
        bool is_abridged = strncasecmp(field->key, key, strlen(field->key)) == 0;
        if ((begins_so && is_numeric(field->key + length)) ||
            (is_numeric(field->text) && (is_abridged || (begins_so && is_any_kinds_key(field->key)))))
            return key;
        tr_suggestion_offer(&suggestion, key);
    }
    return suggestion.best;
}

static bool check_key(const checker *c, const kind *k, const tr_entry *const *given, const tr_entry *field)
{
    for (size_t i = 0; k->keys[i]; i++) {
        if (strcasecmp(field->key, k->keys[i]) != 0)
            continue;
        if (is_among(field->key, (const char *[]){"floor", "ceiling", NULL}) && !field->is_record && *field->text)
            return REFUSE(c, field, "%s must be a record, such as Wall { color tan }", k->keys[i]);
        bool may_repeat = is_among(field->key, (const char *[]){"obstacles", "decorations", NULL});
        return !given[i] || given[i] == field || may_repeat ||
               (!field->parts.count && strcmp(field->text, given[i]->text) == 0) ||
               REFUSE(c, field, "%s was given already, on line %d", k->keys[i], given[i]->line);
    }
    if (is_among(field->key, SKIPPED))
        return true;
    const char *meant = key_meant(k, given, field);
    if (meant)
        return REFUSE(c, field, "a %s has no key \"%.60s\" (did you mean \"%s\"?)", k->type, field->key, meant);
    if (!is_numeric(field->text))
        return true;
    if (k == &WHOLE_FILE)
        return !is_any_kinds_key(field->key) || REFUSE(c, field, "%s is outside any record", field->key);
    return strlen(field->key) > 1 || is_any_kinds_key(field->key) ||
           REFUSE(c, field, "a %s has no key \"%s\"", k->type, field->key);
}

static bool check_keys(const checker *c, const kind *k, const tr_entry *record)
{
    const tr_entry *given[TR_COUNT(k->keys)] = {0};
    TR_EACH (part, record->parts)
        for (size_t i = 0; k->keys[i]; i++)
            if (!given[i] && strcasecmp(part->key, k->keys[i]) == 0)
                given[i] = part;
    TR_EACH (part, record->parts)
        if (*part->key && !check_key(c, k, given, part))
            return false;
    return true;
}

/* A `Lamp` or a `Roof` is one letter from a known kind, but has not the keys to be one. */
static bool could_be(const kind *k, const tr_entry *record)
{
    for (const char *const *key = k->needs; *key; key++) {
        bool is_given = false;
        TR_EACH (part, record->parts)
            is_given |= strcasecmp(part->key, *key) == 0;
        if (!is_given)
            return false;
    }
    return true;
}

static bool check_unknown_record(checker *c, const tr_entry *record)
{
    if (!*record->text || is_any_kinds_key(record->text))
        return REFUSE(c, record, "%s", "this { needs a type before it, such as Wall");
    tr_suggestion suggestion = {.word = record->text};
    for (size_t i = 0; i < TR_COUNT(KINDS); i++)
        if (could_be(&KINDS[i], record))
            tr_suggestion_offer(&suggestion, KINDS[i].type);
    if (suggestion.best)
        return REFUSE(c, record, "\"%.60s\" is no kind of record (did you mean \"%s\"?)", record->text,
                      suggestion.best);
    if (!c->has_warned)
        fprintf(stderr, "%s:%d: warning: skipping \"%.60s\", and any other kind of record that Troupe does not know\n",
                c->name, record->line, record->text);
    c->has_warned = true;
    return true;
}

static bool check_parts(checker *c, const kind *holder, const tr_entry *container);

static bool check_record(checker *c, const kind *holder, const tr_entry *record)
{
    for (const kind *k = KINDS; k < KINDS + TR_COUNT(KINDS); k++) {
        if (!tr_entry_is(record, k->type))
            continue;
        if (!holder->holds_records || (holder == &KINDS[BOX] && k != &KINDS[WALL]))
            return REFUSE(c, record, "a %s cannot be inside a %s; is a } missing?", k->type, holder->type);
        return check_keys(c, k, record) && check_parts(c, k, record);
    }
    /* A floor or ceiling is read as a Wall, whatever it is called. */
    bool is_wall = is_among(record->key, (const char *[]){"floor", "ceiling", NULL});
    return is_wall ? check_keys(c, &KINDS[WALL], record) : check_unknown_record(c, record);
}

static bool check_parts(checker *c, const kind *holder, const tr_entry *container)
{
    TR_EACH (part, container->parts)
        if (!(part->is_record ? check_record(c, holder, part) : check_parts(c, holder, part)))
            return false;
    return true;
}

bool tr_check_room_file(const char *name, const tr_entry *file, tr_error *err)
{
    checker c = {name, err};
    return check_keys(&c, &WHOLE_FILE, file) && check_parts(&c, &WHOLE_FILE, file);
}
