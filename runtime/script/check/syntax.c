/* Braces, brackets and quotes that do not match, and the comments that cause it. */
#include "script/check/checker.h"

#include <string.h>

static void note_brace_in_comment(tr_checker *checker, const char *place)
{
    tr_note_mistake(checker, place,
                    "Tcl counts the brace in this comment, as it is inside a body; match it, or put \\ before it");
}

/* How many more braces it opens than it closes. */
static int imbalance(const char *start, const char *end)
{
    int open = 0;
    for (const char *at = start; at < end; at += *at == '\\' && at + 1 < end ? 2 : 1)
        open += (*at == '{') - (*at == '}');
    return open;
}

static const char *comment_in_line(const char *line, const char *end)
{
    bool starts_command = true;
    for (const char *at = line; at < end; at++) {
        if (starts_command && *at == '#')
            return at;
        starts_command = *at == ';' || (starts_command && (*at == ' ' || *at == '\t'));
    }
    return end;
}

/* The comment whose brace no later comment matches, or NULL. */
static const char *unmatched_comment(const char *start, const char *end)
{
    const char *culprit = NULL;
    int open = 0;
    for (const char *line = start; line < end;) {
        const char *line_end = line + strcspn(line, "\n"), *comment = comment_in_line(line, line_end);
        culprit = open ? culprit : comment;
        open += imbalance(comment, line_end);
        line = *line_end ? line_end + 1 : line_end;
    }
    return open ? culprit : NULL;
}

void tr_note_syntax_error(tr_checker *checker, const Tcl_Parse *parse)
{
    static const char *const messages[] = {
        [TCL_PARSE_QUOTE_EXTRA] =
            "text follows a closing quote; put a space after it, or write \\\" for a quote in a text",
        [TCL_PARSE_BRACE_EXTRA] = "text follows a closing brace; put a space after the }",
        [TCL_PARSE_MISSING_BRACE] = "a { on this line is never closed; add its }",
        [TCL_PARSE_MISSING_BRACKET] = "a [ on this line is never closed; add its ], or write \\[ for the character",
        [TCL_PARSE_MISSING_PAREN] = "an array's ( on this line is never closed; add its )",
        [TCL_PARSE_MISSING_QUOTE] = "a \" on this line is never closed; add the other",
        [TCL_PARSE_MISSING_VAR_BRACE] = "a ${ on this line is never closed; add its }",
    };
    size_t type = (size_t)parse->errorType;
    tr_note_mistake(checker, parse->term, "%s",
                    type < TR_COUNT(messages) && messages[type] ? messages[type] : "Tcl cannot read this command");
}

/* A comment is blamed only once something has gone wrong, since a line of data may start with # too. */
const char *tr_check_outline(tr_checker *checker, const char *start, const char *end)
{
    const char *culprit = NULL, *culprits_command = NULL;
    for (const char *at = start; at < end;) {
        Tcl_Parse parse;
        bool parsed = Tcl_ParseCommand(NULL, at, (Tcl_Size)(end - at), 0, &parse) == TCL_OK;
        const char *command = parse.commandStart ? parse.commandStart : at;
        bool is_foreign = tr_starts_with(command, "--") || tr_starts_with(command, "//");
        at = is_foreign ? command + strcspn(command, "\n") : parsed ? command + parse.commandSize : end;
        Tcl_FreeParse(&parse);
        bool upsets_braces =
            parsed || parse.errorType == TCL_PARSE_MISSING_BRACE || parse.errorType == TCL_PARSE_BRACE_EXTRA;
        const char *comment =
            upsets_braces && memchr(command, '{', (size_t)(at - command)) ? unmatched_comment(command, at) : NULL;
        if (comment) {
            culprit = comment;
            culprits_command = command;
        }
        if (is_foreign || (parsed && *command != '}'))
            continue;
        tr_learn_that_any_name_may_exist(checker); /* those defined further on cannot be read */
        if (!culprit || !upsets_braces)
            return end;
        note_brace_in_comment(checker, culprit);
        return culprits_command;
    }
    return end;
}

/* `# } else {` upsets no count, but ends the body. */
void tr_check_last_comment(tr_checker *checker, const Tcl_Parse *parse, const char *body)
{
    if (parse->numWords || !parse->commentSize)
        return;
    const char *end = parse->commentStart + parse->commentSize;
    if (end[-1] != '\n' && memchr(body, '\n', (size_t)(end - body)))
        note_brace_in_comment(checker, end);
}
