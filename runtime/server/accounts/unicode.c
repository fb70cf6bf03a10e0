#include "server/accounts/unicode.h"

#include "base/text.h"

#include <glib.h>

tr_character_class tr_class_of_character(uint32_t code)
{
    return g_unichar_iscntrl(code)                    ? TR_CONTROL_CHARACTER
           : g_unichar_isspace(code)                  ? TR_SPACE_CHARACTER
           : g_unichar_type(code) == G_UNICODE_FORMAT ? TR_FORMAT_CHARACTER
           : g_unichar_ismark(code)                   ? TR_MARK_CHARACTER
                                                      : TR_OTHER_CHARACTER;
}

uint32_t tr_lower_case_of(uint32_t code)
{
    return g_unichar_tolower(code);
}

char *tr_fold_case(const char *text)
{
    char *folded = g_utf8_casefold(text, -1), *normal = g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC);
    char *copy = tr_copy_text(normal ? normal : "");
    g_free(folded);
    g_free(normal);
    return copy;
}
