#include "replay/replay.h"

#include "base/encoding.h"
#include "replay/replay_store.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    size_t offset, line_number; /* the number is that of the line before the offset */
} cursor;

/* Instances of the script, one after another, that had the same text. */
typedef struct {
    cursor start;
    size_t end, first_typed_line;
    uint32_t fingerprint;
    double frames;
} segment;

struct tr_replay {
    tr_replay_facts facts;
    tr_buffer text, line;
    cursor at;
    size_t end;
    tr_input_event event;
    tr_stage *stage;
    tr_replay_store replay_store;
};

/* How far the checking of the lines has got. */
typedef struct {
    TR_ARRAY(segment) segments;
    enum { IN_HEADER, BEFORE_TOP_LEVEL, BEFORE_START, PLAYING, ENDED } phase;
    uint64_t frame;
    bool has_played;
} scan;

/* Passes over blank lines and comments. */
static bool take_line(tr_replay *r)
{
    while (r->at.offset < r->end) {
        const char *start = r->text.items + r->at.offset;
        size_t length = strcspn(start, "\n"), indent = strspn(start, " \t");
        r->at = (cursor){r->at.offset + length + 1, r->at.line_number + 1};
        if (indent == length || start[indent] == '#')
            continue;
        r->line.count = 0;
        tr_buffer_append(&r->line, start + indent, length - indent);
        return true;
    }
    return false;
}

static bool read_mark(tr_replay *r, tr_error *err)
{
    char *rest = NULL;
    long version = take_line(r) && tr_starts_with(r->line.items, TR_RECORDING_MARK " ")
                       ? strtol(r->line.items + sizeof TR_RECORDING_MARK, &rest, 10)
                       : 0;
    if (version < 1 || rest[strspn(rest, " \t")])
        return tr_fail(err, TR_FILE, "this is not a recording, which starts with `" TR_RECORDING_MARK " 1`");
    return version <= TR_RECORDING_VERSION ||
           tr_fail(err, TR_FILE, "this recording is of version %ld, and needs a newer Troupe", version);
}

static bool read_header(tr_replay *r, const tr_input_event *event, tr_error *err)
{
    if (event->kind == TR_INPUT_EVENT_MODE)
        r->facts.mode = event->mode;
    if (event->kind == TR_INPUT_EVENT_ARGUMENT)
        TR_PUSH(r->facts.arguments, tr_copy_text(event->text.bytes));
    if (event->kind != TR_INPUT_EVENT_SEED)
        return true;
    const char *text = event->text.bytes;
    char *end;
    errno = 0;
    r->facts.seed = strtoull(text, &end, 10);
    return (end != text && !*end && !errno) || tr_fail(err, TR_FILE, "the seed must be a whole number");
}

static bool check_order(const scan *s, const tr_input_event *event, tr_error *err)
{
    tr_input_event_kind kind = event->kind;
    if (s->phase == ENDED)
        return tr_fail(err, TR_FILE, "nothing may follow `end`");
    if (kind != TR_INPUT_EVENT_SCRIPT && kind != TR_INPUT_EVENT_END &&
        (kind < TR_INPUT_EVENT_SCRIPT) != (s->phase == IN_HEADER))
        return tr_fail(err, TR_FILE, "this line must come %s the first `script`", s->phase ? "before" : "after");
    if ((kind == TR_INPUT_EVENT_TOP_LEVEL && s->phase != BEFORE_TOP_LEVEL) ||
        (kind == TR_INPUT_EVENT_START && s->phase == PLAYING))
        return tr_fail(err, TR_FILE, "the script has begun already");
    if ((kind == TR_INPUT_EVENT_FRAME || kind == TR_INPUT_EVENT_TYPED ||
         (kind == TR_INPUT_EVENT_SCRIPT && s->phase != IN_HEADER)) &&
        s->phase != PLAYING)
        return tr_fail(err, TR_FILE, "this line must come after `start`");
    return kind != TR_INPUT_EVENT_FRAME || event->frame >= s->frame ||
           tr_fail(err, TR_FILE, "frame %" PRIu64 " cannot follow frame %" PRIu64, event->frame, s->frame);
}

static void begin_instance(scan *s, uint32_t fingerprint, cursor start)
{
    if (!s->segments.count || s->segments.items[s->segments.count - 1].fingerprint != fingerprint)
        TR_PUSH(s->segments, (segment){start, .fingerprint = fingerprint});
    s->phase = BEFORE_TOP_LEVEL;
    s->frame = 0;
}

static bool scan_line(tr_replay *r, scan *s, cursor start, tr_error *err)
{
    tr_input_event event;
    if (!tr_input_event_read(r->line.items, &event, err) || !check_order(s, &event, err) ||
        !read_header(r, &event, err) || !tr_replay_store_scan(&r->replay_store, &event, err))
        return false;
    tr_input_event_kind kind = event.kind;
    if (kind == TR_INPUT_EVENT_SCRIPT)
        begin_instance(s, event.fingerprint, start);
    s->phase = kind == TR_INPUT_EVENT_TOP_LEVEL ? BEFORE_START
               : kind == TR_INPUT_EVENT_START   ? PLAYING
               : kind == TR_INPUT_EVENT_END     ? ENDED
                                                : s->phase;
    r->facts.has_interruptions |= kind == TR_INPUT_EVENT_INTERRUPT;
    s->has_played |= s->phase == PLAYING;
    if (!s->segments.count)
        return true;
    segment *last = &s->segments.items[s->segments.count - 1];
    last->end = s->phase >= PLAYING ? r->at.offset : last->end;
    if (kind == TR_INPUT_EVENT_FRAME) {
        last->frames += (double)(event.frame - s->frame);
        s->frame = event.frame;
    }
    if (kind == TR_INPUT_EVENT_TYPED && !last->first_typed_line)
        last->first_typed_line = r->at.line_number;
    return true;
}

static bool scan_lines(tr_replay *r, scan *s, tr_error *err)
{
    for (cursor start = r->at; take_line(r); start = r->at) {
        /* A crash may have cut the last line short, which then has no line end. Part of a checksum reads as another. */
        bool may_be_cut = r->at.offset > r->text.count;
        if (may_be_cut && tr_starts_with(r->line.items, "check"))
            break;
        if (!scan_line(r, s, start, err) && !may_be_cut)
            return false;
    }
    return s->has_played || tr_fail(err, TR_FILE, "the recording ends before its script has started");
}

static void choose_segment(tr_replay *r, const scan *s, uint32_t fingerprint)
{
    const segment *chosen = s->segments.items;
    TR_EACH (each, s->segments)
        if (each->end && (each->fingerprint == fingerprint || chosen->fingerprint != fingerprint))
            chosen = each;
    r->at = chosen->start;
    r->end = chosen->end < r->text.count ? chosen->end : r->text.count;
    r->facts.first_typed_line = chosen->first_typed_line;
    r->facts.frames = chosen->frames;
    r->facts.is_partial = s->segments.count > 1;
    take_line(r); /* its `script`, for which the first stage stands */
}

tr_replay *tr_replay_create(const char *name, const void *bytes, size_t size, uint32_t fingerprint,
                            const char *importer, tr_error *err)
{
    tr_replay *r = TR_NEW(tr_replay);
    r->replay_store.importer = importer;
    r->facts.mode = TR_PLAYED_IN_WINDOW;
    scan s = {0};
    r->end = tr_decode_text(bytes, size, &r->text) ? r->text.count : 0;
    bool ok = read_mark(r, err) && scan_lines(r, &s, err);
    if (ok)
        choose_segment(r, &s, fingerprint);
    free(s.segments.items);
    if (ok)
        return r;
    tr_error_prepend(err, "%s:%zu: ", name, r->at.line_number ? r->at.line_number : 1);
    tr_replay_destroy(r);
    return NULL;
}

void tr_replay_destroy(tr_replay *r)
{
    if (!r)
        return;
    tr_replay_store_free(&r->replay_store);
    tr_texts_free(&r->facts.arguments);
    free(r->text.items);
    free(r->line.items);
    free(r);
}

const tr_replay_facts *tr_replay_facts_of(const tr_replay *r)
{
    return &r->facts;
}

tr_user_id tr_replay_user_named(const tr_replay *r, const char *name)
{
    return tr_replay_store_user_named(&r->replay_store, name);
}

void tr_replay_attach(tr_replay *r, tr_stage *stage)
{
    r->stage = stage;
    r->event = (tr_input_event){TR_INPUT_EVENT_SCRIPT};
    tr_replay_store_attach(&r->replay_store, stage);
}

static bool is_for_the_player(tr_input_event_kind kind)
{
    return kind <= TR_INPUT_EVENT_VIEW || kind == TR_INPUT_EVENT_HEADING;
}

const tr_input_event *tr_replay_next(tr_replay *r)
{
    tr_input_event *event = &r->event;
    tr_error cut_short;
    while (event->kind != TR_INPUT_EVENT_FRAME || event->frame <= r->stage->frame) {
        if (!take_line(r) || !tr_input_event_read(r->line.items, event, &cut_short))
            *event = (tr_input_event){TR_INPUT_EVENT_END};
        if (event->kind != TR_INPUT_EVENT_FRAME && is_for_the_player(event->kind))
            break;
        tr_replay_store_take(&r->replay_store, r->stage, event);
        tr_stage_repeat(r->stage, event);
    }
    return event;
}

size_t tr_replay_line_number(const tr_replay *r)
{
    return r->at.line_number;
}
