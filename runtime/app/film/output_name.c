/* Parses the name given to `-o`. */
#include "app/film/output_name.h"

#include <string.h>

bool tr_parse_output_name(const char *text, tr_output_name *name, tr_error *err)
{
    if (!text)
        return tr_fail(err, TR_USAGE, "render needs somewhere to write, such as -o film.mp4 or -o picture.png");
    *name = (tr_output_name){text, tr_film_format_of(text)};
    if (name->film)
        return true;
    if (!tr_ends_with_any_case(text, ".png"))
        return tr_fail(err, TR_USAGE, "-o: the name must end in .mp4, .webm, .gif or .png, not \"%s\"", text);
    for (const char *mark = text; (mark = strchr(mark, '%')); mark++) {
        size_t digits = strspn(mark + 1, "0123456789");
        if (mark[1 + digits] != 'd')
            continue;
        if (name->mark || digits > 2 + (mark[1] == '0'))
            return tr_fail(err, TR_USAGE, "-o: the name must hold just one number, such as %%04d, not \"%s\"", text);
        *name = (tr_output_name){text, NULL, mark, mark + digits + 2, (int)strtol(mark + 1, NULL, 10)};
    }
    return true;
}

char *tr_output_path(const tr_output_name *name, long number)
{
    if (!name->mark)
        return tr_copy_text(name->text);
    return tr_format("%.*s%0*ld%s", (int)(name->mark - name->text), name->text, name->digits, number, name->after_mark);
}
