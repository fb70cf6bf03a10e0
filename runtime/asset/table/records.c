/* Feeds libcsv a line at a time, since it does not count lines. */
#include "asset/table/records.h"

#include <csv.h>

typedef struct {
    tr_csv_record record;
    tr_csv_visitor *visit;
    void *context;
    bool has_ended, is_stopped, is_too_wide;
} reader;

size_t tr_space_length(const char *text)
{
    static const char *const wide[] = {"\u00a0", "\u2009", "\u200b", "\u202f", "\u3000", "\ufeff"};
    if ((unsigned char)*text < 0x80)
        return *text == ' ' || *text == '\t' || *text == '\n';
    for (size_t i = 0; i < TR_COUNT(wide); i++)
        if (tr_starts_with(text, wide[i]))
            return strlen(wide[i]);
    return 0;
}

static void on_cell(void *bytes, size_t size, void *context)
{
    reader *r = context;
    const char *start = size ? bytes : "", *end;
    while (tr_space_length(start))
        start += tr_space_length(start);
    for (const char *at = end = start; *at;) {
        size_t space = tr_space_length(at);
        at += space ? space : 1;
        end = space ? end : at;
    }
    r->is_too_wide |= end > start && r->record.count >= TR_MAX_TABLE_COLUMNS;
    if (r->record.count >= TR_MAX_TABLE_COLUMNS)
        return;
    tr_buffer_append(&r->record.cells, start, (size_t)(end - start));
    r->record.cells.count++;
    r->record.count++;
    r->record.filled += end > start;
    r->record.extent = end > start ? r->record.count : r->record.extent;
}

static void on_record(int terminator, void *context)
{
    reader *r = context;
    r->is_stopped = r->is_too_wide || (r->record.filled && !r->visit(r->context, &r->record));
    r->record.cells.count = r->record.count = r->record.filled = r->record.extent = 0;
    r->has_ended = true;
}

bool tr_read_csv_records(const char *text, char separator, tr_csv_visitor *visit, void *context, tr_error *err)
{
    enum { LENIENT = CSV_APPEND_NULL | CSV_REPALL_NL, STRICT = LENIENT | CSV_STRICT | CSV_STRICT_FINI };
    reader r = {.visit = visit, .context = context, .has_ended = true};
    struct csv_parser parser;
    csv_init(&parser, LENIENT);
    csv_set_delim(&parser, (unsigned char)separator);
    /* libcsv grows its buffer by this much at a time, and an open quote can take in the whole file. */
    csv_set_blk_size(&parser, strlen(text) + 2);
    bool ok = true;
    for (uint32_t line = 1; ok && !r.is_stopped && *text; line++) {
        size_t size = strcspn(text, "\n");
        size += text[size] != '\0';
        /* A stray quote, as in 5" nail, is text. In a cell of several lines, it shows that rows have run together. */
        csv_set_opts(&parser, r.has_ended ? LENIENT : STRICT);
        r.record.line = r.has_ended ? line : r.record.line;
        r.has_ended = false;
        ok = csv_parse(&parser, text, size, on_cell, on_record, &r) == size;
        text += size;
    }
    csv_set_opts(&parser, STRICT);
    ok = ok && (r.is_stopped || csv_fini(&parser, on_cell, on_record, &r) == 0);
    csv_free(&parser);
    free(r.record.cells.items);
    if (r.is_too_wide)
        return tr_fail(err, TR_LIMIT, "line %u has more than %d columns", r.record.line, TR_MAX_TABLE_COLUMNS);
    return ok || tr_fail(err, TR_FILE, "line %u has a quote that is not closed", r.record.line);
}
