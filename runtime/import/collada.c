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

/* Without clips, the file's channels are one animation, which Assimp gives in pieces. */
static void merge_clips(tr_model *model)
{
    if (!model->clips.count)
        return;
    tr_clip *whole = &model->clips.items[0];
    for (size_t i = 1; i < model->clips.count; i++) {
        tr_clip *piece = &model->clips.items[i];
        TR_EACH (track, piece->tracks)
            TR_PUSH(whole->tracks, *track);
        whole->duration = tr_max(whole->duration, piece->duration);
        free(piece->tracks.items);
        free(piece->name);
    }
    model->clips.count = 1;
    free(whole->name);
    whole->name = tr_copy_text("animation");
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
    if (strstr(text.data, "<animation_clip"))
        TR_EACH (clip, model->clips)
            start_at_zero(clip);
    else
        merge_clips(model);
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
