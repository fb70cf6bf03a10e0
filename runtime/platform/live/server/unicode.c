/* Unicode's tables, as the browser has them. */
#include "server/accounts/unicode.h"

#include "base/memory.h"

#include <emscripten.h>

/* clang-format off */
EM_JS(bool, tr_js_is_in_category, (uint32_t code, const char *category), {
    return new RegExp(String.fromCharCode(92) + "p{" + UTF8ToString(category) + "}", "u").test(String.fromCodePoint(code));
})
EM_JS(uint32_t, tr_js_lower_case, (uint32_t code), { return String.fromCodePoint(code).toLowerCase().codePointAt(0); })
/* JavaScript has no case folding. Going through the capitals joins the same letters, such as a sharp s and "ss". With no
 * buffer it only measures the result. */
EM_JS(size_t, tr_js_fold_case, (const char *text, char *folded), {
    const bytes = new TextEncoder().encode(UTF8ToString(text).toLowerCase().toUpperCase().toLowerCase().normalize("NFKC"));
    if (folded) HEAPU8.set(bytes, folded);
    return bytes.length;
})
/* clang-format on */

tr_character_class tr_class_of_character(uint32_t code)
{
    static const char *const CATEGORIES[] = {[TR_CONTROL_CHARACTER] = "Cc",
                                             [TR_SPACE_CHARACTER] = "Z",
                                             [TR_FORMAT_CHARACTER] = "Cf",
                                             [TR_MARK_CHARACTER] = "M"};
    for (size_t i = TR_CONTROL_CHARACTER; i < TR_COUNT(CATEGORIES); i++)
        if (tr_js_is_in_category(code, CATEGORIES[i]))
            return (tr_character_class)i;
    return TR_OTHER_CHARACTER;
}

uint32_t tr_lower_case_of(uint32_t code)
{
    return tr_js_lower_case(code);
}

char *tr_fold_case(const char *text)
{
    char *folded = tr_alloc(tr_js_fold_case(text, NULL) + 1, 1);
    tr_js_fold_case(text, folded);
    return folded;
}
