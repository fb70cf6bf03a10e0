/* Matches symbols by greedy string tiling, longest runs first, and poses them at any moment of the morph. */
#include "scene/plots/formula_morph.h"

#include "base/table.h"

#include <string.h>

/* Kept clear above and below the symbols, and the least that a box reaches from its baseline. */
static const double LEADING = 0.05, LEAST_ASCENT = 0.865, LEAST_DESCENT = 0.3;

/* Symbols that leave are gone by this share, and those that come start as long before the end. */
static const double FADE_SHARE = 0.6;

/* The size of a symbol that has faded out, as a share of its own. */
static const double FADED_SIZE = 0.6;

/* Symbols that pass each other swing apart by this share of their way, up to a limit. */
static const double SWING = 0.3, WIDEST_SWING = 0.7;

/* Letters of one word are no further apart than this. */
static const double LETTER_GAP = 0.14;

/* A symbol's match is looked for within this many places of its own, which keeps the cost linear. */
enum { SEARCH_BAND = 128 };

typedef struct tr_symbol_track {
    tr_posed_symbol from, to;
    double swing; /* upward, half way */
} track;

typedef struct symbol {
    tr_posed_symbol pose;
    uint64_t key; /* the same for those that may match */
    double left, right, middle_y;
    const struct symbol *match;
    tr_vec3 drift; /* of one with no match, to where it would be in the other formula */
} symbol;

typedef TR_ARRAY(symbol) symbols;

/* A stretch of symbols that both formulas have. */
typedef struct {
    uint32_t start, end, length;
    float distance;
} common_run;

static tr_formula_box box_of(const tr_outline *outline)
{
    return (tr_formula_box){outline->width, tr_max(outline->ascent + LEADING, LEAST_ASCENT),
                            tr_max(outline->descent + LEADING, LEAST_DESCENT)};
}

static double mix(double from, double to, double share)
{
    return from + (to - from) * share;
}

tr_formula_box tr_formula_morph_box(const tr_formula_morph *morph, double share)
{
    if (!morph->end)
        return (tr_formula_box){0};
    tr_formula_box to = box_of(morph->end), from = morph->start ? box_of(morph->start) : to;
    return (tr_formula_box){mix(from.width, to.width, share), mix(from.ascent, to.ascent, share),
                            mix(from.descent, to.descent, share)};
}

tr_extent tr_formula_morph_extent(const tr_formula_morph *morph, double share)
{
    tr_formula_box box = tr_formula_morph_box(morph, share);
    return (tr_extent){box.width * TR_FORMULA_EM, (box.ascent + box.descent) * TR_FORMULA_EM};
}

/* By its shape, so that a bracket does not match a taller one. */
static uint64_t shape_digest(const tr_outline_glyph *glyph)
{
    return tr_hash_more(tr_hash_bytes(glyph->points.items, glyph->points.count * sizeof *glyph->points.items),
                        glyph->contour_ends.items, glyph->contour_ends.count * sizeof *glyph->contour_ends.items);
}

static symbol symbol_at(const tr_outline *outline, const tr_outline_placement *placed)
{
    tr_formula_box box = box_of(outline);
    const uint8_t *color = placed->color;
    tr_posed_symbol pose = {&outline->glyphs.items[placed->glyph],
                            placed->x - box.width / 2,
                            placed->y - (box.ascent - box.descent) / 2,
                            placed->scale_x,
                            placed->scale_y,
                            {color[0] / 255.0, color[1] / 255.0, color[2] / 255.0, color[3] / 255.0},
                            1 - placed->fade / 255.0};
    pose.low = pose.high = pose.glyph->points.items[0];
    TR_EACH (point, pose.glyph->points) {
        pose.low = (tr_outline_point){fminf(pose.low.x, point->x), fminf(pose.low.y, point->y)};
        pose.high = (tr_outline_point){fmaxf(pose.high.x, point->x), fmaxf(pose.high.y, point->y)};
    }
    tr_box ink = tr_posed_symbol_bounds(&pose);
    return (symbol){pose, shape_digest(pose.glyph), ink.min.x, ink.max.x, (ink.min.y + ink.max.y) / 2};
}

tr_box tr_posed_symbol_bounds(const tr_posed_symbol *pose)
{
    tr_vec3 a = {pose->x + pose->scale_x * pose->low.x, pose->y + pose->scale_y * pose->low.y, 0};
    tr_vec3 b = {pose->x + pose->scale_x * pose->high.x, pose->y + pose->scale_y * pose->high.y, 0};
    return tr_box_join((tr_box){a, a}, (tr_box){b, b});
}

/* Upright letters have their ASCII codes, and italic ones others. A capital starts a new word, as in NaCl. */
static bool continues_word(const symbol *before, const symbol *next)
{
    enum { RULE = 0, RADICAL = 0x221A };
    uint32_t a = before->pose.glyph->symbol, b = next->pose.glyph->symbol;
    if (a == RADICAL && b == RULE)
        return true;
    return ((a >= 'a' && a <= 'z') || (a >= 'A' && a <= 'Z')) && b >= 'a' && b <= 'z' &&
           before->pose.y == next->pose.y && fabs(next->left - before->right) < LETTER_GAP * next->pose.scale_x;
}

/* A word matches only whole, so that the s of "sin" does not fly to "cos". A root sign and its bar count as one,
 * so that bar is never taken for a fraction's. */
static void key_words(const symbols *all)
{
    for (size_t first = 0, end; first < all->count; first = end) {
        uint64_t word = all->items[first].key;
        for (end = first + 1; end < all->count && continues_word(&all->items[end - 1], &all->items[end]); end++)
            word = tr_hash_more(word, &all->items[end].key, sizeof word);
        for (size_t i = first; i < end; i++)
            all->items[i].key = word + (i - first);
    }
}

static symbols symbols_of(const tr_outline *outline)
{
    symbols all = {0};
    for (size_t i = 0; outline && i < outline->placements.count; i++)
        TR_PUSH(all, symbol_at(outline, &outline->placements.items[i]));
    key_words(&all);
    return all;
}

static int compare_runs(const void *first, const void *second)
{
    const common_run *a = first, *b = second;
    if (a->length != b->length)
        return a->length > b->length ? -1 : 1;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start) : (a->end > b->end) - (a->end < b->end);
}

static bool are_alike(const symbols *start, size_t i, const symbols *end, size_t j)
{
    return i < start->count && j < end->count && start->items[i].key == end->items[j].key;
}

static void match_symbols(const symbols *start, const symbols *end)
{
    TR_ARRAY(common_run) runs = {0};
    for (uint32_t i = 0; i < start->count; i++)
        for (uint32_t j = i > SEARCH_BAND ? i - SEARCH_BAND : 0; j < end->count && j <= i + SEARCH_BAND; j++) {
            if (!are_alike(start, i, end, j) || (i && j && are_alike(start, i - 1, end, j - 1)))
                continue;
            const tr_posed_symbol *a = &start->items[i].pose, *b = &end->items[j].pose;
            /* Of equal runs, the one nearest in place and size wins: an exponent prefers an exponent. */
            common_run run = {i, j, 1, (float)(hypot(a->x - b->x, a->y - b->y) + 10 * fabs(a->scale_y - b->scale_y))};
            while (are_alike(start, i + run.length, end, j + run.length))
                run.length++;
            TR_PUSH(runs, run);
        }
    if (runs.count)
        qsort(runs.items, runs.count, sizeof *runs.items, compare_runs);
    TR_EACH (run, runs)
        for (uint32_t k = 0; k < run->length; k++) {
            symbol *a = &start->items[run->start + k], *b = &end->items[run->end + k];
            if (!a->match && !b->match) {
                a->match = b;
                b->match = a;
            }
        }
    free(runs.items);
}

/* Where a symbol with no match fades to, or from: shrunk about its middle, which drifts. */
static tr_posed_symbol faded(const symbol *s)
{
    tr_posed_symbol pose = s->pose;
    pose.x = mix((s->left + s->right) / 2, pose.x, FADED_SIZE) + s->drift.x;
    pose.y = mix(s->middle_y, pose.y, FADED_SIZE) + s->drift.y;
    pose.scale_x *= FADED_SIZE;
    pose.scale_y *= FADED_SIZE;
    pose.opacity = 0;
    return pose;
}

/* Whether the symbol changes places with another along the line. */
static bool passes_another(const symbols *all, size_t index)
{
    const symbol *s = &all->items[index];
    for (size_t i = index > SEARCH_BAND ? index - SEARCH_BAND : 0; i < all->count && i <= index + SEARCH_BAND; i++) {
        const symbol *other = &all->items[i];
        if (other->match && ((other->right <= s->left && other->match->left >= s->match->right) ||
                             (other->left >= s->right && other->match->right <= s->match->left)))
            return true;
    }
    return false;
}

/* Symbols with no match drift as their neighbours do, so that they run into none: by linear interpolation between the
 * nearest that keep their order, or the ends of the box. They keep their height above the baseline. */
static void find_drifts(const symbols *all, tr_formula_box own, tr_formula_box other)
{
    double rise = (own.ascent - own.descent - other.ascent + other.descent) / 2;
    double left = -own.width / 2, left_drift = (own.width - other.width) / 2;
    for (size_t first = 0, end = 0; end <= all->count; end++) {
        const symbol *fixed = end < all->count ? &all->items[end] : NULL;
        if (fixed && (!fixed->match || passes_another(all, end)))
            continue;
        double right = fixed ? fixed->left : own.width / 2;
        double right_drift = (fixed ? fixed->match->left : other.width / 2) - right;
        for (; first < end; first++) {
            symbol *s = &all->items[first];
            double share = right > left ? tr_clamp(((s->left + s->right) / 2 - left) / (right - left), 0, 1) : 0;
            s->drift = (tr_vec3){mix(left_drift, right_drift, share), rise, 0};
        }
        left = fixed ? fixed->right : right;
        left_drift = right_drift;
    }
}

static void add_tracks(tr_formula_morph *morph, const symbols *start, const symbols *end)
{
    tr_formula_box from = tr_formula_morph_box(morph, 0), to = tr_formula_morph_box(morph, 1);
    find_drifts(start, from, to);
    find_drifts(end, to, from);
    track *next = morph->tracks = tr_alloc(start->count + end->count + 1, sizeof *next);
    TR_EACH (s, *start)
        if (!s->match)
            *next++ = (track){s->pose, faded(s)};
    for (size_t i = 0; i < end->count; i++, next++) {
        const symbol *s = &end->items[i];
        *next = (track){s->pose, s->pose};
        if (morph->start)
            next->from = s->match ? s->match->pose : faded(s);
        if (s->match && passes_another(end, i))
            next->swing = tr_clamp(SWING * (next->to.x - next->from.x), -WIDEST_SWING, WIDEST_SWING);
    }
    morph->track_count = (size_t)(next - morph->tracks);
}

static uint64_t digest_of(uint64_t digest, const symbols *all)
{
    TR_EACH (s, *all) {
        const tr_posed_symbol *p = &s->pose;
        const double numbers[] = {p->x,       p->y,       p->scale_x, p->scale_y, p->opacity,
                                  p->color.r, p->color.g, p->color.b, p->color.a};
        digest = tr_hash_more(tr_hash_more(digest, &s->key, sizeof s->key), numbers, sizeof numbers);
    }
    return tr_hash_more(digest, &all->count, sizeof all->count);
}

tr_formula_morph tr_formula_morph_between(tr_outline *start, tr_outline *end)
{
    tr_formula_morph morph = {tr_outline_retain(start), tr_outline_retain(end)};
    if (!end)
        return morph;
    symbols from = symbols_of(start), to = symbols_of(end);
    match_symbols(&from, &to);
    add_tracks(&morph, &from, &to);
    morph.digest = digest_of(digest_of(start != NULL, &from), &to);
    free(from.items);
    free(to.items);
    return morph;
}

void tr_formula_morph_free(tr_formula_morph *morph)
{
    tr_outline_release(morph->start);
    tr_outline_release(morph->end);
    free(morph->tracks);
    *morph = (tr_formula_morph){0};
}

tr_posed_symbol tr_formula_morph_pose(const tr_formula_morph *morph, size_t index, double share)
{
    const track *t = &morph->tracks[index];
    const tr_posed_symbol *a = &t->from, *b = &t->to;
    double fade = b->opacity == 0   ? tr_smooth_clamped(share / FADE_SHARE)
                  : a->opacity == 0 ? 1 - tr_smooth_clamped((1 - share) / FADE_SHARE)
                                    : share;
    /* Each colour counts as far as it shows, or one that is absent would mix in as black. */
    double tint = mix(a->color.a, b->color.a, share), weight = tint > 0 ? b->color.a * share / tint : 0;
    return (tr_posed_symbol){b->glyph,
                             mix(a->x, b->x, share),
                             mix(a->y, b->y, share) + t->swing * 4 * share * (1 - share),
                             mix(a->scale_x, b->scale_x, share),
                             mix(a->scale_y, b->scale_y, share),
                             {mix(a->color.r, b->color.r, weight), mix(a->color.g, b->color.g, weight),
                              mix(a->color.b, b->color.b, weight), tint},
                             mix(a->opacity, b->opacity, fade),
                             b->low,
                             b->high};
}

/* `copy` holds the index of its copy plus one, or 0 until there is one. */
static uint32_t copy_glyph(tr_outline *frozen, const tr_outline_glyph *glyph, uint32_t *copy)
{
    if (!*copy) {
        tr_outline_glyph own = {glyph->symbol};
        TR_EACH (point, glyph->points)
            TR_PUSH(own.points, *point);
        TR_EACH (contour_end, glyph->contour_ends)
            TR_PUSH(own.contour_ends, *contour_end);
        TR_PUSH(frozen->glyphs, own);
        *copy = (uint32_t)frozen->glyphs.count;
    }
    return *copy - 1;
}

tr_outline *tr_formula_morph_freeze(const tr_formula_morph *morph, double share)
{
    if (!morph->end || !morph->start || share == 1 || share == 0)
        return tr_outline_retain(morph->start && share == 0 ? morph->start : morph->end);
    tr_formula_box box = tr_formula_morph_box(morph, share);
    tr_outline *frozen = tr_outline_create();
    frozen->width = (float)box.width;
    frozen->ascent = (float)(box.ascent - LEADING);
    frozen->descent = (float)(box.descent - LEADING);
    const tr_outline *start = morph->start, *end = morph->end;
    uint32_t *copies = tr_alloc(end->glyphs.count + start->glyphs.count + 1, sizeof *copies);
    size_t leaving = morph->track_count - end->placements.count, points = 0;
    /* Those that are leaving go last, so that the others keep their places for the next match. */
    for (size_t n = 0; n < morph->track_count && frozen->placements.count < TR_MAX_OUTLINE_PLACEMENTS; n++) {
        size_t i = (n + leaving) % morph->track_count;
        tr_posed_symbol pose = tr_formula_morph_pose(morph, i, share);
        uint8_t fade = (uint8_t)lround(255 * (1 - pose.opacity));
        if (fade == 255 || (points += pose.glyph->points.count) > TR_MAX_OUTLINE_POINTS)
            continue;
        uint32_t *copy = i < leaving ? copies + end->glyphs.count + (pose.glyph - start->glyphs.items)
                                     : copies + (pose.glyph - end->glyphs.items);
        tr_outline_placement placed = {copy_glyph(frozen, pose.glyph, copy),
                                       (float)(pose.x + box.width / 2),
                                       (float)(pose.y + (box.ascent - box.descent) / 2),
                                       (float)pose.scale_x,
                                       (float)pose.scale_y,
                                       .fade = fade};
        tr_color_to_bytes(pose.color, placed.color);
        TR_PUSH(frozen->placements, placed);
    }
    free(copies);
    return frozen;
}
