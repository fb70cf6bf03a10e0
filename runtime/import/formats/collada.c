/* Collada. Assimp applies its units and up axis. */
#include "import/assimp/assimp.h"

#include "import/text/normalise.h"

#include <string.h>

static const char BLANKS[] = " \t\n";

/* Drops the XML declaration, whose encoding no longer holds, and the blanks round each element's text. */
static void normalise_collada(tr_buffer *text)
{
    const char *from = text->items + strspn(text->items, BLANKS);
    if (tr_starts_with(from, "<?xml") && strstr(from, "?>"))
        from = strstr(from, "?>") + 2;
    char *to = text->items;
    while (*from) {
        if (*from == '<')
            while (to > text->items && strchr(BLANKS, to[-1]))
                to--;
        char letter = *from++;
        *to++ = letter;
        if (letter == '>')
            from += strspn(from, BLANKS);
    }
    *to = '\0';
    text->count = (size_t)(to - text->items);
    tr_normalise_decimal_commas(text);
}

static void unescape(char *text)
{
    static const char *const entities[] = {"&&amp;", "<&lt;", ">&gt;", "\"&quot;", "'&apos;"};
    for (; (text = strchr(text, '&')); text++)
        for (size_t i = 0; i < TR_COUNT(entities); i++)
            if (tr_starts_with(text, entities[i] + 1)) {
                const char *rest = text + strlen(entities[i] + 1);
                *text = entities[i][0];
                memmove(text + 1, rest, strlen(rest) + 1);
                break;
            }
}

/* The caller frees it. NULL if the tag has none. */
static char *attribute(const char *tag, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = tag + 1; *at && *at != '>'; at++) {
        if (!strchr(BLANKS, at[-1]) || strncmp(at, name, length) != 0 || at[length] != '=' || !at[length + 1])
            continue;
        const char *start = at + length + 2;
        char *value = tr_copy(start, strcspn(start, (char[]){start[-1], 0}));
        unescape(value);
        return value;
    }
    return NULL;
}

/* Assimp calls nodes by their ids, which bind bones surely; people know them by their names. */
static void restore_names(tr_conversion *conversion, const char *text)
{
    for (const char *tag = strstr(text, "<node"); tag; tag = strstr(tag + 1, "<node")) {
        char *id = attribute(tag, "id"), *name = attribute(tag, "name");
        for (const tr_converted_node *node = NULL; id && name && (node = tr_next_named(conversion, id, node));) {
            char **own = &conversion->job->model->nodes.items[node->node].name;
            free(*own);
            *own = tr_copy_text(name);
        }
        free(id);
        free(name);
    }
}

static tr_texts list_clip_names(const char *text)
{
    tr_texts names = {0};
    for (const char *tag = strstr(text, "<animation_clip"); tag; tag = strstr(tag + 1, "<animation_clip")) {
        char *name = attribute(tag, "name");
        name = name ? name : attribute(tag, "id");
        if (name && *name)
            tr_texts_add_once(&names, name);
        free(name);
    }
    return names;
}

/* Assimp gives a clip in pieces, in the file's order. A piece's name begins with its clip's, except where Assimp has
 * joined several, which is usually a whole clip. */
static size_t owner_of(const char *piece, const tr_texts *names, size_t first_unseen)
{
    size_t owner = first_unseen < names->count ? first_unseen : names->count - 1, longest = 0;
    for (size_t i = 0; i < names->count; i++)
        if (tr_starts_with(piece, names->items[i]) && strlen(names->items[i]) > longest) {
            owner = i;
            longest = strlen(names->items[i]);
        }
    return owner;
}

static void join_pieces(tr_model *model, const tr_texts *names)
{
    tr_clip *clips = tr_alloc(names->count, sizeof *clips);
    size_t first_unseen = 0;
    TR_EACH (piece, model->clips) {
        size_t owner = owner_of(piece->name, names, first_unseen);
        first_unseen = owner + 1;
        TR_EACH (track, piece->tracks)
            TR_PUSH(clips[owner].tracks, *track);
        clips[owner].duration = tr_max(clips[owner].duration, piece->duration);
        free(piece->tracks.items);
        free(piece->name);
    }
    model->clips.count = 0;
    for (size_t i = 0; i < names->count; i++)
        if (clips[i].tracks.items) {
            clips[i].name = tr_copy_text(names->items[i]);
            TR_PUSH(model->clips, clips[i]);
        }
    free(clips);
}

/* Clips are stretches of one long timeline. */
static void start_at_zero(tr_clip *clip)
{
    double start = clip->duration;
    TR_EACH (track, clip->tracks)
        if (track->times.count > 1)
            start = tr_min(start, track->times.items[0]);
    TR_EACH (track, clip->tracks)
        TR_EACH (time, track->times)
            *time = (float)tr_max(*time - start, 0);
    clip->duration -= start;
}

static void finish_collada(tr_conversion *conversion, tr_bytes text)
{
    tr_model *model = conversion->job->model;
    restore_names(conversion, text.data);
    tr_texts names = list_clip_names(text.data);
    bool has_clips = names.count > 0;
    if (!has_clips) /* then all its channels are one animation */
        TR_PUSH(names, tr_copy_text("animation"));
    join_pieces(model, &names);
    for (size_t i = 0; has_clips && i < model->clips.count; i++)
        start_at_zero(&model->clips.items[i]);
    tr_texts_free(&names);
}

static bool is_tag(const char *tag, const char *name)
{
    return tr_starts_with(tag + 1, name) && strchr(" \t\n>", tag[1 + strlen(name)]);
}

static bool has_attribute(const char *tag, const char *name, const char *wanted)
{
    char *value = attribute(tag, name);
    bool has = value && wanted && strcmp(value, wanted) == 0;
    free(value);
    return has;
}

static const char *next_tag(const char *tag)
{
    return strchr(tag + 1, '<');
}

static const char *content_of(const char *tag)
{
    tag += 1 + strcspn(tag + 1, "<>");
    return tag + (*tag == '>');
}

/* How many numbers the element must hold, or -1 if it is no list of numbers. */
static double promised_numbers(const char *tag)
{
    if (!is_tag(tag, "float_array"))
        return is_tag(tag, "translate") || is_tag(tag, "scale") ? 3
               : is_tag(tag, "rotate")                          ? 4
               : is_tag(tag, "matrix")                          ? 16
                                                                : -1;
    char *text = attribute(tag, "count");
    double count;
    bool is_given = text && tr_parse_decimal(text, &count);
    free(text);
    return is_given ? count : -1;
}

static bool check_list(tr_import_job *job, tr_separators *separators, tr_words words, double promised)
{
    const char *end = words.at + strcspn(words.at, "<");
    size_t count = 0, line = words.line;
    for (tr_bytes word; words.at < end && tr_take_any_word(&words, &word) && word.data < end; count++) {
        word.size = words.at < end ? word.size : (size_t)(end - word.data);
        if (!tr_expect_number(job, separators, word, words.line, &(double){0}))
            return false;
    }
    bool is_interrupted = tr_starts_with(end, "<!");
    return !count || (double)count == promised || is_interrupted || !*end ||
           tr_import_job_typo(job, line, "this list should have %.15g numbers, and has %zu", promised, count);
}

/* Assimp reads as many numbers as it expects, each as far as it makes sense. What is in <extra> is a program's own. */
static bool check_numbers(tr_import_job *job, const char *text)
{
    tr_separators separators = {0};
    tr_words place = {text, 1};
    int extras = 0;
    for (const char *tag = strchr(text, '<'); tag; tag = tag ? next_tag(tag) : NULL) {
        if (tr_starts_with(tag, "<!--")) {
            tag = strstr(tag, "-->");
            continue;
        }
        extras += is_tag(tag, "extra") - is_tag(tag, "/extra");
        double promised = extras > 0 ? -1 : promised_numbers(tag);
        if (promised < 0)
            continue;
        for (const char *content = content_of(tag); place.at < content; place.at++)
            place.line += *place.at == '\n';
        if (!check_list(job, &separators, place, promised))
            return false;
    }
    return tr_separators_check(&separators, job);
}

/* The URL of the source that holds a mesh's positions, or NULL. The caller frees it. */
static char *position_source(const char *mesh)
{
    for (const char *tag = next_tag(mesh); tag && !is_tag(tag, "/mesh") && !is_tag(tag, "mesh"); tag = next_tag(tag))
        if (is_tag(tag, "input") && has_attribute(tag, "semantic", "POSITION"))
            return attribute(tag, "source");
    return NULL;
}

static void rewrite_source(tr_rewriter *rewriter, const char *source)
{
    const char *list = NULL;
    for (const char *tag = next_tag(source); tag && !is_tag(tag, "/source") && !is_tag(tag, "source");
         tag = next_tag(tag))
        if (is_tag(tag, "float_array")) {
            list = content_of(tag);
        } else if (list && is_tag(tag, "accessor") && has_attribute(tag, "stride", "3")) {
            tr_rewrite_points(rewriter, list, SIZE_MAX);
            return;
        }
}

/* A placeholder survives only as a node's first transform, and if no later one moves the node. */
static void rewrite_place(tr_rewriter *rewriter, const char *node)
{
    const char *first = NULL;
    for (const char *tag = next_tag(node); tag && !is_tag(tag, "/node") && !is_tag(tag, "node"); tag = next_tag(tag)) {
        bool moves = is_tag(tag, "translate") || is_tag(tag, "matrix") || is_tag(tag, "lookat");
        if (first && moves)
            return;
        if (!first && (moves || is_tag(tag, "rotate") || is_tag(tag, "scale") || is_tag(tag, "skew")))
            first = tag;
    }
    const char *list = first ? content_of(first) : NULL;
    if (first && is_tag(first, "translate"))
        tr_rewrite_points(rewriter, list, 1);
    if (first && is_tag(first, "matrix")) {
        tr_bytes last_column[3];
        for (int i = 0; i < 12; i++)
            last_column[i / 4] = tr_next_listed(&list);
        tr_rewrite_point(rewriter, last_column);
    }
}

/* Assimp does arithmetic on what is morphed or animated, which would spoil a placeholder. */
static void keep_far_points(tr_buffer *text, tr_points *far_points)
{
    bool is_morphed = strstr(text->items, "<morph"), is_animated = strstr(text->items, "<channel");
    tr_rewriter rewriter = {text, far_points};
    char *positions = NULL;
    for (const char *tag = strchr(text->items, '<'); tag; tag = next_tag(tag))
        if (is_tag(tag, "mesh") && !is_morphed) {
            free(positions);
            positions = position_source(tag);
        } else if (positions && *positions && is_tag(tag, "source") && has_attribute(tag, "id", positions + 1)) {
            rewrite_source(&rewriter, tag);
        } else if (is_tag(tag, "node") && !is_animated) {
            rewrite_place(&rewriter, tag);
        }
    free(positions);
    tr_rewriter_finish(&rewriter);
}

static bool read_collada(tr_import_job *job, tr_bytes file)
{
    tr_points far_points = {0};
    const tr_dialect dialect = {"Collada", "dae", .far_points = &far_points, .finish = finish_collada};
    tr_buffer text = {0};
    bool read = tr_file_text(job, file, &text) && check_numbers(job, text.items);
    if (read) {
        normalise_collada(&text);
        keep_far_points(&text, &far_points);
    }
    read = read && tr_assimp_read(job, tr_bytes_of(&text), &dialect);
    free(far_points.items);
    free(text.items);
    return read;
}

static bool recognise_collada(const tr_file_head *head)
{
    return *head->text == '<' && strstr(head->text, "<COLLADA");
}

const tr_format_reader TR_COLLADA_READER = {recognise_collada, read_collada};
