/* Collada. Assimp applies its units and up axis. */
#include "import/assimp.h"

#include "import/mend.h"

#include <string.h>

static const char BLANKS[] = " \t\n";

/* Drops the XML declaration, whose encoding no longer holds, and the blanks round each element's text. */
static void mend_collada(tr_buffer *text)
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
    tr_mend_decimal_commas(text);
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

static bool read_collada(tr_job *job, tr_bytes file)
{
    static const tr_dialect dialect = {"Collada", "dae", .finish = finish_collada};
    return tr_assimp_read_text(job, file, &dialect, mend_collada);
}

static bool recognise_collada(const tr_sample *sample)
{
    return *sample->text == '<' && strstr(sample->text, "<COLLADA");
}

const tr_format_reader TR_COLLADA_READER = {recognise_collada, read_collada};
