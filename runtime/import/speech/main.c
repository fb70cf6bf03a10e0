/* troupe-import-speech: cooks a text into a sound, with eSpeak NG. Its one argument is the language. The text may be a
 * stranger's, so it is read only once the voice has been loaded and the process is confined. */
#include "asset/speech.h"
#include "import/serve.h"

#include <espeak-ng/espeak_ng.h>
#include <glib.h>
#include <string.h>

/* eSpeak NG's callback, and the function that prepares an importer, are given no context. */
static struct {
    const char *language;
    espeak_ng_STATUS status;
    TR_ARRAY(int16_t) samples;
} synthesis;

static bool is_too_long(void)
{
    return synthesis.samples.count > (size_t)espeak_ng_GetSampleRate() * 60 * TR_MAX_SPEECH_MINUTES;
}

/* Anything but 0 stops the synthesis. */
static int keep_samples(short *samples, int count, espeak_EVENT *events) // NOLINT(readability-non-const-parameter)
{
    for (int i = 0; samples && i < count; i++)
        TR_PUSH(synthesis.samples, samples[i]);
    return is_too_long();
}

/* Whether a voice has the tag's first part. eSpeak NG would take some others, such as `all`, for keywords. */
static bool is_known_language(const char *tag)
{
    size_t length = strcspn(tag, "-");
    for (const espeak_VOICE **voice = espeak_ListVoices(NULL); *voice; voice++)
        /* Each of its languages comes after a byte that gives its priority. */
        for (const char *at = (*voice)->languages; *at; at += strlen(at) + 1)
            if (strcspn(at + 1, "-") == length && strncmp(at + 1, tag, length) == 0)
                return true;
    return false;
}

static void load_voice(void)
{
    espeak_ng_InitializePath(NULL);
    synthesis.status = espeak_ng_Initialize(NULL);
    if (synthesis.status == ENS_OK && !is_known_language(synthesis.language))
        synthesis.status = ENS_VOICE_NOT_FOUND;
    /* espeak_ng_InitializeOutput looks for a sound server even when it is to play nothing. */
    setenv("PULSE_SERVER", "", 1);
    if (synthesis.status == ENS_OK)
        synthesis.status = espeak_ng_InitializeOutput(ENOUTPUT_MODE_SYNCHRONOUS, 0, NULL);
    if (synthesis.status == ENS_OK)
        synthesis.status = espeak_ng_SetVoiceByProperties(&(espeak_VOICE){.languages = synthesis.language});
    if (synthesis.status != ENS_OK)
        return;
    espeak_SetSynthCallback(keep_samples);
    /* A language with another alphabet opens the English dictionary at its first Latin word, too late once confined. */
    espeak_TextToPhonemes(&(const void *){"word"}, espeakCHARS_UTF8, 0);
}

/* Control characters would start commands to the synthesiser. */
static char *plain_text(tr_bytes text)
{
    char *plain = tr_mend_utf8(text.data, text.size);
    for (char *c = plain; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    return plain;
}

static bool check_synthesis(tr_error *err)
{
    char cause[200];
    espeak_ng_GetStatusCodeMessage(synthesis.status, cause, sizeof cause);
    if (synthesis.status == ENS_VOICE_NOT_FOUND)
        return tr_fail(err, TR_VALUE, "there is no voice for the language \"%s\"; `espeak-ng --voices` lists them",
                       synthesis.language);
    if (is_too_long())
        return tr_fail(err, TR_LIMIT, "it would take more than %d minutes to say", TR_MAX_SPEECH_MINUTES);
    return synthesis.status == ENS_OK || tr_fail(err, TR_FILE, "eSpeak NG failed: %s", cause);
}

static tr_model *import_speech(const char *name, tr_bytes text, tr_import_source source, tr_error *err)
{
    char *plain = plain_text(text);
    /* Without espeakSSML and espeakPHONEMES, tags and double brackets are text like any other. */
    if (synthesis.status == ENS_OK)
        synthesis.status = espeak_ng_Synthesize(plain, strlen(plain) + 1, 0, POS_CHARACTER, 0,
                                                espeakCHARS_UTF8 | espeakENDPAUSE, NULL, NULL);
    free(plain);
    if (!check_synthesis(err))
        return NULL;
    TR_PUSH(synthesis.samples, 0); /* a sound is never empty */
    tr_model *model = tr_model_create();
    model->sound = tr_sound_create((uint32_t)espeak_ng_GetSampleRate(), 1, synthesis.samples.count);
    memcpy(model->sound->samples, synthesis.samples.items, tr_sound_size(model->sound));
    return model;
}

int main(int count, char **arguments)
{
    synthesis.language = g_ascii_strdown(count > 1 ? arguments[1] : "en", -1);
    return tr_serve_import(load_voice, import_speech);
}
