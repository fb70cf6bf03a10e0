/* Commands and lists as words that remember where they were written. */
#include "script/check/checker.h"

#include <ctype.h>
#include <string.h>

static bool has_substitutions(const Tcl_Token *word)
{
    for (Tcl_Size i = 1; i <= word->numComponents; i++)
        if (word[i].type != TCL_TOKEN_TEXT && word[i].type != TCL_TOKEN_BS)
            return true;
    return false;
}

static tr_parsed_word verbatim(const char *start, const char *end, bool is_braced)
{
    return (tr_parsed_word){start, end,  tr_keep(Tcl_NewStringObj(start, (Tcl_Size)(end - start))),
                            NULL,  true, is_braced};
}

static tr_parsed_word word_of(Tcl_Interp *interp, Tcl_Token *token)
{
    tr_parsed_word word = {token->start, token->start + token->size};
    if (token->type == TCL_TOKEN_SIMPLE_WORD)
        word = verbatim(token[1].start, token[1].start + token[1].size, *token->start == '{');
    else if (!has_substitutions(token) && Tcl_EvalTokensStandard(interp, token + 1, token->numComponents) == TCL_OK)
        word.value = tr_keep(Tcl_DuplicateObj(Tcl_GetObjResult(interp)));
    word.token = token;
    return word;
}

tr_parsed_command tr_words_of_command(tr_checker *checker, const Tcl_Parse *parse)
{
    tr_parsed_command parsed = {0};
    Tcl_Token *token = parse->tokenPtr;
    for (Tcl_Size i = 0; i < parse->numWords && !parsed.is_cut_short; i++, token += token->numComponents + 1) {
        parsed.is_cut_short = token->type == TCL_TOKEN_EXPAND_WORD;
        if (!parsed.is_cut_short)
            TR_PUSH(parsed, word_of(checker->script->interp, token));
    }
    return parsed;
}

/* In a list that Tcl has found to be well formed: the closing brace or quote, or else the space after it. */
static const char *end_of_element(const char *start, const char *end)
{
    const char *at = start + (*start == '{' || *start == '"');
    for (int depth = 1; at < end; at += 1 + (*at == '\\' && at + 1 < end)) {
        depth += (*at == '{') - (*at == '}');
        if (*start == '{' ? depth == 0 : *start == '"' ? *at == '"' : isspace((unsigned char)*at))
            break;
    }
    return at;
}

tr_parsed_command tr_words_of_list(const tr_parsed_word *word)
{
    tr_parsed_command parsed = {0};
    if (!word->is_verbatim || !tr_list_of(word->value).count)
        return parsed;
    for (const char *at = word->start; at < word->end; at++) {
        if (isspace((unsigned char)*at))
            continue;
        const char *end = end_of_element(at, word->end);
        tr_parsed_word element = verbatim(at + (*at == '{' || *at == '"'), end, *at == '{');
        element.is_verbatim = element.is_braced || !memchr(at, '\\', (size_t)(end - at));
        TR_PUSH(parsed, element);
        at = end;
    }
    return parsed;
}

void tr_parsed_command_free(tr_parsed_command *parsed)
{
    TR_EACH (word, *parsed)
        tr_drop(word->value);
    free(parsed->items);
}

bool tr_parsed_command_has(const tr_parsed_command *parsed, size_t index, const char *text)
{
    return strcmp(tr_parsed_command_text(parsed, index), text) == 0;
}

const char *tr_excerpt(tr_checker *checker, const char *start, const char *end)
{
    enum { LONGEST = 60 };
    const char *cut = start;
    while (cut < end && *cut != '\n' && (cut - start < LONGEST || (*cut & 0xc0) == 0x80))
        cut++;
    Tcl_Obj *text = tr_keep(Tcl_NewStringObj(start, (Tcl_Size)(cut - start)));
    char *excerpt = tr_format("%s%s", tr_text_of(checker->script, text).bytes, cut < end ? "..." : "");
    tr_drop(text);
    TR_PUSH(checker->script->scratch, excerpt);
    return excerpt;
}
