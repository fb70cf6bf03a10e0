/* A block holds its rows by column. Where a column can be turned into integers, each is predicted from its neighbours
 * (the Lorenzo predictor), and only the errors are written, with runs of zeros shortened. A grid's x and y then cost
 * next to nothing, and a smooth surface one or two bytes a sample. */
#include "net/protocol/plot.h"

#include <float.h>
#include <string.h>

typedef enum { AS_DOUBLES, AS_DECIMALS, AS_STEPS } column_coding;

/* The codes of a column of integers. Any other is a prediction's error. */
enum { RUN_OF_ZEROS, GAP, FIRST_ERROR };

static const double POWERS_OF_TEN[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
static const double LARGEST_INTEGER = 0x1p48, STEPS_AN_AXIS = 65536;

/* Well above what a host makes. Drawing a surface takes several times the memory of its rows. */
enum { MOST_FORMULA_ROWS = 1 << 20 };

/* The protocol has only finite doubles. */
static const double GAP_DOUBLE = DBL_MAX;

/* Turns values into integers and back. */
typedef struct {
    column_coding coding;
    uint64_t number; /* of decimal places, or of steps from `low` to `high` */
    double low, high;
} quantizer;

static double integer_for(const quantizer *q, double value)
{
    if (q->coding == AS_DECIMALS)
        return round(value * POWERS_OF_TEN[q->number]);
    return q->high > q->low ? round((value - q->low) / (q->high - q->low) * (double)q->number) : 0;
}

/* The ends of the range come back exactly, so a sample on the edge of its axes stays within them. */
static double value_for(const quantizer *q, int64_t integer)
{
    if (q->coding == AS_DECIMALS)
        return (double)integer / POWERS_OF_TEN[q->number];
    double share = (double)integer / (double)q->number;
    return share >= 1 ? q->high : share <= 0 ? q->low : tr_min(q->low + (q->high - q->low) * share, q->high);
}

static bool is_exact(const quantizer *q, double value)
{
    double integer = integer_for(q, value);
    return fabs(integer) <= LARGEST_INTEGER && value_for(q, (int64_t)integer) == value;
}

/* Most tables hold numbers with few decimal places. */
static quantizer exact_quantizer(const double *values, size_t count)
{
    for (quantizer q = {AS_DECIMALS}; q.number < TR_COUNT(POWERS_OF_TEN); q.number++) {
        size_t i = 0;
        while (i < count && (!isfinite(values[i]) || is_exact(&q, values[i])))
            i++;
        if (i == count)
            return q;
    }
    return (quantizer){AS_DOUBLES};
}

/* Values that reach far beyond their axis, as at a pole, get more steps. */
static quantizer stepped_quantizer(const double *values, size_t count, double span)
{
    tr_interval range = TR_EMPTY_INTERVAL;
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            range = tr_interval_join(range, (tr_interval){values[i], values[i]});
    double steps = ceil(STEPS_AN_AXIS * tr_max((range.max - range.min) / span, 1));
    bool suits = range.min <= range.max && span > 0 && steps <= LARGEST_INTEGER;
    return suits ? (quantizer){AS_STEPS, (uint64_t)steps, range.min, range.max} : exact_quantizer(values, count);
}

/* Unsigned, so that whatever a host sends wraps round. A stride of 1 continues a straight line. */
static uint64_t predict(const uint64_t *integers, size_t i, size_t stride)
{
    return i > stride ? integers[i - 1] + integers[i - stride] - integers[i - stride - 1] : i ? integers[i - 1] : 0;
}

static size_t stride_of(const tr_samples *samples)
{
    return samples->form == TR_SURFACE_SAMPLES ? samples->across : 1;
}

static void put_zeros(tr_buffer *out, size_t *zeros)
{
    if (*zeros > 2) {
        tr_put_count(out, RUN_OF_ZEROS);
        tr_put_count(out, *zeros);
        *zeros = 0;
    }
    for (; *zeros; --*zeros)
        tr_put_count(out, FIRST_ERROR);
}

static void put_integers(tr_buffer *out, const quantizer *q, const double *values, size_t count, size_t stride)
{
    uint64_t *integers = tr_alloc(count, sizeof *integers);
    size_t zeros = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_gap = !isfinite(values[i]);
        integers[i] = is_gap ? (i ? integers[i - 1] : 0) : (uint64_t)(int64_t)integer_for(q, values[i]);
        uint64_t error = integers[i] - predict(integers, i, stride), zigzag = error << 1 ^ (0 - (error >> 63));
        if (!is_gap && !error) {
            zeros++;
            continue;
        }
        put_zeros(out, &zeros);
        tr_put_count(out, is_gap ? GAP : FIRST_ERROR + zigzag);
    }
    put_zeros(out, &zeros);
    free(integers);
}

static void get_integers(tr_reader *in, const quantizer *q, double *values, size_t count, size_t stride)
{
    uint64_t *integers = tr_alloc(count, sizeof *integers), zeros = 0;
    for (size_t i = 0; i < count && !in->failed; i++) {
        uint64_t code = zeros ? FIRST_ERROR : tr_get_count(in);
        if (code == RUN_OF_ZEROS) {
            zeros = tr_get_count(in);
            in->failed |= !zeros || zeros > count - i;
            code = FIRST_ERROR;
        }
        zeros -= zeros > 0;
        uint64_t zigzag = code - FIRST_ERROR, error = zigzag >> 1 ^ (0 - (zigzag & 1));
        integers[i] = code == GAP ? (i ? integers[i - 1] : 0) : predict(integers, i, stride) + error;
        values[i] = code == GAP ? NAN : value_for(q, (int64_t)integers[i]);
    }
    free(integers);
}

static void put_column(tr_buffer *out, const quantizer *q, const double *values, size_t count, size_t stride)
{
    tr_put_byte(out, (uint8_t)q->coding);
    if (q->coding == AS_DOUBLES) {
        for (size_t i = 0; i < count; i++)
            tr_put_double(out, isfinite(values[i]) ? values[i] : GAP_DOUBLE);
        return;
    }
    tr_put_count(out, q->number);
    if (q->coding == AS_STEPS) {
        tr_put_double(out, q->low);
        tr_put_double(out, q->high);
    }
    put_integers(out, q, values, count, stride);
}

static void get_column(tr_reader *in, double *values, size_t count, size_t stride)
{
    quantizer q = {(column_coding)tr_get_byte(in)};
    if (q.coding == AS_DOUBLES) {
        for (size_t i = 0; i < count && !in->failed; i++) {
            double value = tr_get_double(in);
            values[i] = value == GAP_DOUBLE ? NAN : value;
        }
        return;
    }
    q.number = tr_get_count(in);
    if (q.coding == AS_STEPS) {
        q.low = tr_get_double(in);
        q.high = tr_get_double(in);
        in->failed |= !q.number || q.low > q.high || !isfinite(q.high - q.low);
    } else {
        in->failed |= q.coding != AS_DECIMALS || q.number >= TR_COUNT(POWERS_OF_TEN);
    }
    get_integers(in, &q, values, count, stride);
}

void tr_put_sample_block(tr_buffer *out, const tr_samples *samples, size_t first, size_t count, const double *spans)
{
    TR_REQUIRE(count && count <= TR_MOST_BLOCK_ROWS);
    tr_put_count(out, count);
    for (tr_column_id id = 0; id < TR_COLUMN_COUNT; id++) {
        if (!(samples->columns >> id & 1))
            continue;
        const double *values = tr_samples_column(samples, id)->values + first;
        quantizer q =
            spans && id <= TR_COLUMN_Z ? stepped_quantizer(values, count, spans[id]) : exact_quantizer(values, count);
        put_column(out, &q, values, count, stride_of(samples));
    }
}

size_t tr_sample_block_rows(tr_reader block)
{
    uint64_t count = tr_get_count(&block);
    return count <= TR_MOST_BLOCK_ROWS ? (size_t)count : 0;
}

bool tr_get_sample_block(tr_reader block, tr_samples *samples, size_t first)
{
    size_t count = tr_sample_block_rows(block);
    if (!count || count > samples->count - first)
        return false;
    tr_get_count(&block);
    for (tr_column_id id = 0; id < TR_COLUMN_COUNT && !block.failed; id++) {
        const tr_sample_column *column = tr_samples_column(samples, id);
        if (!(samples->columns >> id & 1))
            continue;
        double *values = column->values + first;
        get_column(&block, values, count, stride_of(samples));
        for (size_t i = 0; column->categories.count && i < count; i++)
            values[i] = tr_checked_category(column, values[i]);
    }
    return !block.failed;
}

static void put_word(tr_buffer *out, const char *word)
{
    size_t size = word ? strnlen(word, TR_LONGEST_PLOT_WORD) : 0;
    while (size && (word[size] & 0xc0) == 0x80)
        size--;
    tr_put_sized(out, word, size);
}

static char *get_word(tr_reader *in)
{
    tr_reader word = tr_get_sized(in);
    size_t size = tr_reader_left(&word);
    return size ? tr_mend_utf8((const char *)word.at, size < TR_LONGEST_PLOT_WORD ? size : TR_LONGEST_PLOT_WORD) : NULL;
}

void tr_put_samples_header(tr_buffer *out, const tr_samples *samples, tr_samples_role role)
{
    tr_put_byte(out, (uint8_t)role);
    tr_put_byte(out, (uint8_t)samples->form);
    tr_put_count(out, samples->columns);
    tr_put_count(out, samples->count);
    tr_put_count(out, samples->across);
    for (int axis = 0; axis < 3; axis++) {
        tr_interval extent = samples->extent[axis];
        bool has_extent = extent.min <= extent.max && isfinite(extent.min) && isfinite(extent.max);
        tr_put_double(out, has_extent ? extent.min : 1);
        tr_put_double(out, has_extent ? extent.max : 0);
    }
    for (tr_column_id id = 0; id < TR_COLUMN_COUNT && samples->form == TR_POINT_SAMPLES; id++) {
        const tr_sample_column *column = tr_samples_column(samples, id);
        if (!(samples->columns >> id & 1))
            continue;
        put_word(out, column->name);
        tr_put_count(out, column->categories.count);
        TR_EACH (word, column->categories)
            put_word(out, *word);
    }
}

bool tr_get_samples_header(tr_reader in, tr_samples_header *header)
{
    unsigned role = tr_get_byte(&in), form = tr_get_byte(&in);
    uint64_t columns = tr_get_count(&in), count = tr_get_count(&in), across = tr_get_count(&in);
    *header = (tr_samples_header){(tr_samples_role)role, (tr_sample_form)form, (unsigned)columns, (size_t)count,
                                  (size_t)across};
    for (int axis = 0; axis < 3; axis++) {
        double min = tr_get_double(&in), max = tr_get_double(&in);
        header->extent[axis] = min <= max ? (tr_interval){min, max} : TR_EMPTY_INTERVAL;
    }
    header->words = in;
    /* Mixing categories would give values that stand for none, so points never morph. */
    return !in.failed && role <= (form == TR_POINT_SAMPLES ? TR_SAMPLES_ALONE : TR_MORPH_END) &&
           form < TR_SAMPLE_FORM_COUNT && (columns & TR_COLUMNS_XY) == TR_COLUMNS_XY &&
           columns < 1U << TR_COLUMN_COUNT &&
           count <= (form == TR_POINT_SAMPLES ? TR_MAX_SAMPLES : MOST_FORMULA_ROWS) && across <= TR_MAX_SAMPLES &&
           (form != TR_SURFACE_SAMPLES || (across && count % across == 0));
}

tr_samples *tr_samples_from_header(const tr_samples_header *header)
{
    tr_samples *samples = tr_samples_create(header->form, header->columns, header->count);
    samples->across = header->across;
    tr_reader in = header->words;
    for (tr_column_id id = 0; id < TR_COLUMN_COUNT && samples->form == TR_POINT_SAMPLES; id++) {
        tr_sample_column *column = tr_samples_column(samples, id);
        if (!(samples->columns >> id & 1))
            continue;
        column->name = get_word(&in);
        uint64_t count = tr_get_count(&in);
        while (column->categories.count < count && column->categories.count < TR_MAX_CATEGORIES && !in.failed) {
            char *word = get_word(&in);
            TR_PUSH(column->categories, word ? word : tr_copy_text(""));
        }
    }
    return samples;
}
