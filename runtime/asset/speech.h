/* Synthesised speech is a sound that is loaded as a file is. Its location is `speech:LANGUAGE:TEXT`. */
#pragma once

#include "base/error.h"
#include "base/text.h"

enum { TR_MAX_SPEECH_BYTES = 2000, TR_MAX_SPEECH_MINUTES = 5 };

/* The caller frees it. NULL if the language is no tag such as `en` or `pt-BR`, or the text is too long. */
char *tr_speech_location(const char *language, const char *text, tr_error *err);

bool tr_is_speech(const char *location);

/* Where a live page keeps it. The caller frees it. */
char *tr_speech_page_path(const char *location);
