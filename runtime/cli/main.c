/* The program's entry point: finds the subcommand and runs it. */
#include "base/text.h"
#include "cli/options.h"

#include <malloc.h>
#include <stdio.h>
#include <string.h>

/* Software OpenGL allocates and frees megabytes for every draw. Handing those back to the system each time costs a
 * quarter of the frame. */
static void keep_freed_memory(void)
{
#ifdef M_TRIM_THRESHOLD
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
#endif
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int fail_unknown(const char *name)
{
    tr_suggestion suggestion = {.word = name};
    for (const tr_subcommand *subcommand = TR_SUBCOMMANDS; subcommand->name; subcommand++)
        tr_suggestion_offer(&suggestion, subcommand->name);
    fprintf(stderr, "troupe: unknown subcommand \"%s\"; ", name);
    if (suggestion.best)
        fprintf(stderr, "did you mean %s?\n", suggestion.best);
    else
        fprintf(stderr, "try `troupe %s%s`\n", strchr(name, '.') ? "run " : "help", strchr(name, '.') ? name : "");
    return TR_EXIT_USAGE;
}

static int perform(const tr_subcommand *subcommand, char **words, int count)
{
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        if (asks_for_help(words[i]))
            return tr_help_subcommand(&(tr_launch_options){.subject = subcommand->name});
    tr_launch_options options;
    tr_error err;
    int status = tr_options_parse(&options, subcommand, words, count, &err) ? subcommand->run(&options)
                                                                            : tr_complain(&err, TR_SHOW_USAGE);
    if (status != TR_SHOW_USAGE)
        return status;
    fprintf(stderr, "usage: troupe %s %s   (`troupe help %s` says more)\n", subcommand->name, subcommand->usage,
            subcommand->name);
    return TR_EXIT_USAGE;
}

int main(int count, char **words)
{
    keep_freed_memory();
    if (count < 2) {
        fputs("usage: troupe SUBCOMMAND ...   (try `troupe run tanks`, or `troupe help`)\n", stderr);
        return TR_EXIT_USAGE;
    }
    if (asks_for_help(words[1]))
        return tr_help_subcommand(&(tr_launch_options){0});
    if (strcmp(words[1], "--version") == 0)
        return puts("troupe " TR_VERSION) < 0;
    for (const tr_subcommand *subcommand = TR_SUBCOMMANDS; subcommand->name; subcommand++)
        if (strcmp(words[1], subcommand->name) == 0)
            return perform(subcommand, words + 2, count - 2);
    return fail_unknown(words[1]);
}
