/* The locations of synthesised speech. */
#include "asset/speech.h"

#include "base/table.h"

#include <inttypes.h>
#include <string.h>

#define SCHEME "speech:"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* In the shape that BCP 47 gives it, so that it cannot be taken for a path or an option. */
static bool is_language_tag(const char *tag)
{
    enum { LONGEST = 35 };
    size_t primary = strspn(tag, LETTERS), length = strspn(tag, LETTERS "0123456789-");
    return (primary == 2 || primary == 3) && (!tag[primary] || tag[primary] == '-') && !tag[length] &&
           length <= LONGEST;
}

char *tr_speech_location(const char *language, const char *text, tr_error *err)
{
    if (!is_language_tag(language))
        tr_error_set(err, TR_VALUE, "-voice must be a language such as en, de or pt-BR, not \"%.40s\"", language);
    else if (strlen(text) > TR_MAX_SPEECH_BYTES)
        tr_error_set(err, TR_LIMIT, "a spoken caption can have at most %d bytes", TR_MAX_SPEECH_BYTES);
    else
        return tr_format(SCHEME "%s:%s", language, text);
    return NULL;
}

bool tr_is_speech(const char *location)
{
    return tr_starts_with(location, SCHEME);
}

char *tr_speech_page_path(const char *location)
{
    return tr_format("/troupe/speech/%016" PRIx64, tr_hash_bytes(location, strlen(location)));
}
