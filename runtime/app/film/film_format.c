/* The table of film formats, and ffmpeg's arguments for each. */
#include "app/film/film_format.h"

#include "audio/mixer.h"

/* Left to itself, ffmpeg converts by one matrix and players guess another. */
#define TO_YUV "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_int,format="
/* ffmpeg 7 takes these from the pictures, and earlier versions from the options. */
#define COLOR_TAGS                                                                       \
    ",setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv " \
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"

/* No dates or random ids, so that two renders are the same file. */
#define REPEATABLE "-fflags +bitexact"

// clang-format off
static const tr_film_format FORMATS[] = {
    {".mp4", "libx264", "-preset veryfast -crf 17", "aac", "-b:a 192k",
     "-f mp4 -movflags +faststart", INFINITY, .needs_even_sides = true},
    {".webm", "libvpx-vp9", "-deadline realtime -cpu-used 6 -row-mt 1 -crf 24 -b:v 0", "libopus", "-b:a 128k",
     "-f webm", INFINITY, .has_webvtt = true, .has_alpha = true},
    /* Browsers slow a delay of under two hundredths of a second to ten. */
    {".gif", "gif", "", NULL, NULL, "-f gif -loop 0", 50, .has_palette = true},
};
// clang-format on

const tr_film_format *tr_film_format_of(const char *path)
{
    for (size_t i = 0; i < TR_COUNT(FORMATS); i++)
        if (tr_ends_with_any_case(path, FORMATS[i].extension))
            return &FORMATS[i];
    return NULL;
}

const tr_film_format *tr_film_format_at(size_t index)
{
    return index < TR_COUNT(FORMATS) ? &FORMATS[index] : NULL;
}

char *tr_first_pass(const tr_film_plan *plan)
{
    const tr_film_format *format = plan->format;
    tr_buffer line = {0};
    tr_buffer_print(&line, "-f rawvideo -pixel_format %s -video_size %dx%d -framerate %.9g -i pipe:0 ",
                    plan->is_transparent ? "rgba" : "rgb0", plan->width, plan->height, plan->rate);
    if (format->has_palette) {
        /* The pictures wait on disk, without loss: in one pass ffmpeg would hold them all in memory. */
        tr_buffer_print(&line,
                        "-vf vflip,format=bgr0 -c:v ffv1 -f nut /dev/fd/%d "
                        "-vf format=rgb24,palettegen -c:v rawvideo -f nut /dev/fd/%d",
                        plan->pictures, plan->extra);
        return line.items;
    }
    tr_buffer_print(&line, "-vf vflip,");
    int right = plan->width % 2, bottom = plan->height % 2;
    if (format->needs_even_sides && (right || bottom))
        tr_buffer_print(&line, "format=gbrp,pad=%d:%d,fillborders=right=%d:bottom=%d:mode=smear,", plan->width + right,
                        plan->height + bottom, right, bottom);
    tr_buffer_print(&line, TO_YUV "%s" COLOR_TAGS " -c:v %s %s " REPEATABLE " %s /dev/fd/%d",
                    plan->is_transparent ? "yuva420p" : "yuv420p", format->video_encoder, format->video_options,
                    format->container, plan->pictures);
    return line.items;
}

char *tr_second_pass(const tr_film_plan *plan, long picture_count)
{
    const tr_film_format *format = plan->format;
    if (!format->has_palette)
        return tr_format("-i /dev/fd/%d -f s16le -ar %d -ac 2 -i /dev/fd/%d -c:v copy -c:a %s %s " REPEATABLE
                         " %s /dev/fd/%d",
                         plan->pictures, TR_MIX_RATE, plan->extra, format->audio_encoder, format->audio_options,
                         format->container, plan->whole);
    /* Delays are whole hundredths of a second; the last makes up the total. An ordered dither keeps still things still.
     */
    long last_delay =
        lround(100 * (double)picture_count / plan->rate) - lround(100 * (double)(picture_count - 1) / plan->rate);
    return tr_format("-i /dev/fd/%d -i /dev/fd/%d -lavfi paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle "
                     "-r %.9g -final_delay %ld %s /dev/fd/%d",
                     plan->pictures, plan->extra, plan->rate, last_delay, format->container, plan->whole);
}
