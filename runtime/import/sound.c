/* WAV, Ogg Vorbis, Opus, FLAC and MP3, through libsndfile. */
#include "import/format.h"

#include <sndfile.h>
#include <string.h>

enum { BLOCK_SAMPLES = 1 << 14 };

typedef struct {
    tr_bytes file;
    sf_count_t at;
} stream;

typedef TR_ARRAY(int16_t) samples;

static sf_count_t stream_length(void *context)
{
    return (sf_count_t)((stream *)context)->file.size;
}

static sf_count_t stream_tell(void *context)
{
    return ((stream *)context)->at;
}

static sf_count_t stream_seek(sf_count_t offset, int whence, void *context)
{
    stream *s = context;
    sf_count_t from = whence == SEEK_CUR ? s->at : whence == SEEK_END ? stream_length(s) : 0;
    if (offset < -from || offset > SF_COUNT_MAX - from)
        return -1;
    return s->at = from + offset;
}

static sf_count_t stream_read(void *into, sf_count_t wanted, void *context)
{
    stream *s = context;
    sf_count_t left = stream_length(s) - s->at, count = wanted < left ? wanted : left;
    if (count <= 0)
        return 0;
    memcpy(into, s->file.data + s->at, (size_t)count);
    s->at += count;
    return count;
}

static bool is_wav(tr_bytes file)
{
    return file.size >= 12 && memcmp(file.data + 8, "WAVE", 4) == 0;
}

/* A tag, or the header of a layer III frame. */
static bool is_mp3(tr_bytes file)
{
    const unsigned char *bytes = (const unsigned char *)file.data;
    return file.size >= 4 &&
           ((tr_has_mark(file, "ID3") && bytes[3] <= 4) || (bytes[0] == 0xff && (bytes[1] & 0xe6) == 0xe2));
}

static bool recognise(const tr_file_head *sample)
{
    tr_bytes file = sample->file;
    return is_wav(file) || tr_has_mark(file, "OggS") || tr_has_mark(file, "fLaC") || is_mp3(file);
}

static bool ends_within_ogg_page(tr_bytes file)
{
    enum { HEADER = 27 };
    size_t at = 0;
    while (at < file.size && tr_has_mark((tr_bytes){file.data + at, file.size - at}, "OggS")) {
        const unsigned char *page = (const unsigned char *)file.data + at;
        if (file.size - at < HEADER || file.size - at - HEADER < page[HEADER - 1])
            return true;
        at += HEADER;
        for (int segment = 0; segment < page[HEADER - 1]; segment++)
            at += 1U + page[HEADER + segment];
    }
    return at > file.size;
}

/* libsndfile would take what there is of these without a word. */
static bool is_cut_short(tr_bytes file)
{
    /* A WAV that was written to a pipe claims the largest size that its writer dares. */
    const uint32_t unknown_size = 0x7f000000;
    uint32_t claimed = is_wav(file) && tr_has_mark(file, "RIFF") ? tr_little_endian(file.data + 4, 4) : 0;
    return (claimed > file.size && claimed < unknown_size) || ends_within_ogg_page(file);
}

static int16_t to_sample(double level)
{
    return (int16_t)(isnan(level) ? 0 : lrint(tr_clamp(level * 32768, INT16_MIN, INT16_MAX)));
}

/* Formats disagree on the order of more than two channels, so those become one, of the same power. */
static void append_frame(samples *decoded, const float *levels, int channels)
{
    double sum = 0;
    for (int i = 0; i < channels; i++) {
        sum += levels[i];
        if (channels <= 2)
            TR_PUSH(*decoded, to_sample(levels[i]));
    }
    if (channels > 2)
        TR_PUSH(*decoded, to_sample(sum / sqrt(channels)));
}

/* Memory is taken as samples arrive, not as the header promises them. */
static bool decode(tr_import_job *job, SNDFILE *decoder, const SF_INFO *info, samples *decoded)
{
    if (info->samplerate < 1 || info->samplerate > TR_MAX_SOUND_RATE)
        return tr_fail(job->err, TR_LIMIT, "it has %d samples a second, and the limit is %d", info->samplerate,
                       TR_MAX_SOUND_RATE);
    /* As floats, since libsndfile's own conversion wraps what is too loud. */
    float block[BLOCK_SAMPLES];
    sf_count_t frames = 0;
    for (sf_count_t got; (got = sf_readf_float(decoder, block, BLOCK_SAMPLES / info->channels)) > 0; frames += got) {
        if (decoded->count + (size_t)got * (info->channels == 2 ? 2 : 1) > TR_MAX_SOUND_SAMPLES)
            return tr_fail(job->err, TR_LIMIT, "it is longer than %d minutes, the limit at its rate",
                           (int)(frames / info->samplerate / 60));
        for (sf_count_t i = 0; i < got; i++)
            append_frame(decoded, block + i * info->channels, info->channels);
    }
    bool length_is_exact = (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC && info->frames != SF_COUNT_MAX;
    if (length_is_exact && frames < info->frames)
        return tr_import_job_fail(job, "it is cut short, or corrupt");
    return frames > 0 || tr_import_job_fail(job, "it is a sound with no samples");
}

static bool read_sound(tr_import_job *job, tr_bytes file)
{
    if (is_cut_short(file))
        return tr_import_job_fail(job, "it is cut short");
    SF_VIRTUAL_IO access = {
        .get_filelen = stream_length, .seek = stream_seek, .read = stream_read, .tell = stream_tell};
    stream source = {file};
    SF_INFO info = {0};
    SNDFILE *decoder = sf_open_virtual(&access, SFM_READ, &info, &source);
    if (!decoder)
        return tr_import_job_fail(job, "it is not a sound that Troupe can decode: %s", sf_strerror(NULL));
    samples decoded = {0};
    bool ok = decode(job, decoder, &info, &decoded);
    sf_close(decoder);
    if (ok && decoded.items) {
        uint32_t channels = info.channels == 2 ? 2 : 1;
        tr_sound *sound = job->model->sound =
            tr_sound_create((uint32_t)info.samplerate, channels, decoded.count / channels);
        memcpy(sound->samples, decoded.items, tr_sound_size(sound));
    }
    free(decoded.items);
    return ok;
}

const tr_format_reader TR_SOUND_READER = {recognise, read_sound};
