/* Adds keys, tracks and clips to a model. */
#include "import/clip.h"

void tr_track_add_key(tr_clip_track *track, double seconds, const float *values, size_t width)
{
    float earliest = track->times.count ? track->times.items[track->times.count - 1] : 0;
    float time = (float)tr_max(tr_sane_or_zero(seconds), earliest), unit[4];
    TR_PUSH(track->times, time);
    if (track->channel == TR_CHANNEL_ORIENTATION) {
        tr_quat q = tr_quat_normalized((tr_quat){values[0], values[1], values[2], values[3]});
        values = memcpy(unit, (float[]){(float)q.x, (float)q.y, (float)q.z, (float)q.w}, sizeof unit);
    }
    for (size_t i = 0; i < width; i++)
        TR_PUSH(track->values, tr_sane_or_zero(values[i]));
}

void tr_clip_add_track(tr_clip *clip, tr_clip_track track)
{
    if (!track.times.count)
        return;
    clip->duration = tr_max(clip->duration, track.times.items[track.times.count - 1]);
    TR_PUSH(clip->tracks, track);
}

/* The lowest number from 2 that no clip has after that stem, or 0 if none has the stem alone. */
static size_t free_number(const tr_model *model, const char *stem)
{
    size_t length = strlen(stem), most = model->clips.count + 2, number = 0;
    bool *taken = tr_alloc(most + 1, sizeof *taken);
    TR_EACH (clip, model->clips) {
        if (!tr_starts_with(clip->name, stem))
            continue;
        const char *digits = clip->name + length;
        unsigned long own = strtoul(digits, NULL, 10);
        if (*digits != '0' && !digits[strspn(digits, "0123456789")] && own <= most)
            taken[own] = true;
    }
    while (taken[number])
        number = number ? number + 1 : 2;
    free(taken);
    return number;
}

void tr_model_add_clip(tr_model *model, tr_clip clip, const char *name)
{
    if (!clip.tracks.count)
        return;
    char *stem = tr_copy_name(*name ? name : "animation");
    size_t number = free_number(model, stem);
    clip.name = number ? tr_format("%s%zu", stem, number) : tr_copy_text(stem);
    free(stem);
    TR_PUSH(model->clips, clip);
}
