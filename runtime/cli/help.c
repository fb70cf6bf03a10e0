/* `troupe help`, written from the tables: for the terminal, as Markdown, as a man page, or as bash's completion. */
#include "cli/options.h"
#include "platform/linux/home.h"
#include "script/binding/command.h"
#include "script/help/reference.h"

#include <stdio.h>
#include <string.h>

/* One line of roff. Text between backquotes is bold. */
static void write_roff(tr_buffer *page, const char *text)
{
    bool is_code = false;
    tr_buffer_print(page, "\\&");
    for (const char *at = text; *at; at++) {
        is_code ^= *at == '`';
        if (*at == '`')
            tr_buffer_print(page, "\\f%c", is_code ? 'B' : 'R');
        else if (*at == '-' || *at == '\\')
            tr_buffer_print(page, "\\%c", *at == '-' ? '-' : 'e');
        else
            tr_buffer_append(page, at, 1);
    }
    tr_buffer_print(page, "\n");
}

static void write_term(tr_buffer *page, const char *prefix, const char *name, const char *rest)
{
    char *term = tr_format("`%s%s`%s%s", prefix, name, rest ? " " : "", rest ? rest : "");
    write_roff(page, term);
    free(term);
}

static void write_flag(tr_buffer *page, const tr_flag *flag)
{
    tr_buffer_print(page, ".TP\n");
    write_term(page, "", flag->name, flag->value);
    write_roff(page, flag->help);
    const char *before = "For";
    for (const tr_subcommand *subcommand = TR_SUBCOMMANDS; subcommand->name; subcommand++)
        if (tr_subcommand_takes(subcommand, flag)) {
            tr_buffer_print(page, "%s \\fB%s\\fR", before, subcommand->name);
            before = ",";
        }
    tr_buffer_print(page, ".\n");
}

static void write_man_page(tr_buffer *page)
{
    tr_buffer_print(page, ".TH TROUPE 1 \"\" \"Troupe " TR_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
                          ".SH NAME\ntroupe \\- play, film and host 3D scenes directed by Tcl scripts\n.SH SYNOPSIS\n");
    write_roff(page, "`troupe` SUBCOMMAND [OPTION...] [ARGUMENT]");
    tr_buffer_print(page, ".SH SUBCOMMANDS\n");
    for (const tr_subcommand *subcommand = TR_SUBCOMMANDS; subcommand->name; subcommand++) {
        tr_buffer_print(page, ".TP\n");
        write_term(page, "troupe ", subcommand->name, subcommand->usage);
        write_roff(page, subcommand->help);
    }
    tr_buffer_print(page, ".SH OPTIONS\n");
    for (const tr_flag *flag = TR_FLAGS; flag->name; flag++)
        write_flag(page, flag);
    tr_buffer_print(page, ".SH EXIT STATUS\n");
    write_roff(page, "0 when done, 1 for a fault in the script or its data, and 2 for wrong usage.");
    tr_buffer_print(page, ".SH EXAMPLES\n.nf\n");
    write_roff(page, "troupe new garden\ntroupe run garden.tcl\ntroupe render tanks -o tanks.mp4 --duration 10");
    tr_buffer_print(page, ".fi\n.SH SEE ALSO\n");
    write_roff(page, "`troupe help commands` lists what a script can do, and `tclsh`(1) leads to the language. "
                     "The guides are in `share/doc/troupe`, under the prefix that Troupe was installed in.");
}

static void write_subcommand_names(tr_buffer *script)
{
    for (const tr_subcommand *subcommand = TR_SUBCOMMANDS; subcommand->name; subcommand++)
        tr_buffer_print(script, " %s", subcommand->name);
}

static void write_topics(tr_buffer *script)
{
    tr_buffer_print(script, " commands properties events keys scenes");
    write_subcommand_names(script);
    for (const tr_command_group *group = tr_command_groups(); group->title; group++)
        for (const tr_command *command = group->commands; command->name; command++)
            tr_buffer_print(script, " %s", command->name);
    for (tr_event_type type = 0; type < TR_EVENT_COUNT; type++)
        tr_buffer_print(script, " %s", tr_event_info_for(type)->name);
}

static void write_subcommand_case(tr_buffer *script, const tr_subcommand *subcommand, const char *home)
{
    tr_buffer_print(script, "        %s) flags='--help", subcommand->name);
    for (const tr_flag *flag = TR_FLAGS; flag->name; flag++)
        if (tr_subcommand_takes(subcommand, flag))
            tr_buffer_print(script, " %s", flag->name);
    tr_buffer_print(script, "' names='");
    if (home && strstr(subcommand->usage, "SCRIPT")) {
        tr_list_bundled(home, "scenes", script);
        tr_list_bundled(home, "examples", script);
    } else if (subcommand->run == tr_help_subcommand) {
        write_topics(script);
    }
    tr_buffer_print(script, "' files=%d ;;\n",
                    strstr(subcommand->usage, "SCRIPT") || strstr(subcommand->usage, "FILE"));
}

/* A value written as `a|b` is a choice. */
static void write_value_case(tr_buffer *script, const tr_flag *flag)
{
    tr_buffer_print(script, "        %s) flags='' names='", flag->name);
    for (const char *at = strchr(flag->value, '|') ? flag->value : ""; *at; at++)
        tr_buffer_append(script, *at == '|' ? " " : at, 1);
    tr_buffer_print(script, "' files=%d ;;\n", strstr("FILE SCRIPT OUT", flag->value) != NULL);
}

static void write_completion(tr_buffer *script)
{
    tr_error ignored; /* then no bundled scenes are offered */
    char *home = tr_find_home(&ignored);
    tr_buffer_print(script, "# Completion for troupe, written by `troupe help --completion`.\n_troupe() {\n"
                            "    local word=${COMP_WORDS[COMP_CWORD]} flags='--help --version' files=0 names='");
    write_subcommand_names(script);
    tr_buffer_print(script, "'\n    ((COMP_CWORD > 1)) && case ${COMP_WORDS[1]} in\n");
    for (const tr_subcommand *subcommand = TR_SUBCOMMANDS; subcommand->name; subcommand++)
        write_subcommand_case(script, subcommand, home);
    tr_buffer_print(script, "    esac\n    case ${COMP_WORDS[COMP_CWORD - 1]} in\n");
    for (const tr_flag *flag = TR_FLAGS; flag->name; flag++)
        if (flag->value)
            write_value_case(script, flag);
    tr_buffer_print(
        script,
        "    esac\n"
        "    [[ $word == -* ]] && names=$flags files=0\n"
        "    mapfile -t COMPREPLY < <(compgen -W \"$names\" -- \"$word\"; ((files)) && compgen -f -- \"$word\")\n"
        "    ((files)) && compopt -o filenames 2> /dev/null\n"
        "    return 0\n"
        "}\ncomplete -F _troupe troupe\n");
    free(home);
}

static void write_subcommand(tr_page *page, const tr_subcommand *subcommand)
{
    char *usage = tr_format("troupe %s %s", subcommand->name, subcommand->usage);
    tr_page_entry(page, usage, subcommand->help, NULL);
    free(usage);
    for (const tr_flag *flag = TR_FLAGS; flag->name; flag++)
        if (tr_subcommand_takes(subcommand, flag)) {
            char *term = tr_format("%s%s%s", flag->name, flag->value ? " " : "", flag->value ? flag->value : "");
            tr_page_item(page, term, flag->help);
            free(term);
        }
    tr_page_gap(page);
}

static void write_scenes(tr_page *page)
{
    static const char *const folders[] = {"scenes", "examples"};
    tr_error err;
    char *home = tr_find_home(&err);
    for (size_t i = 0; home && i < TR_COUNT(folders); i++) {
        tr_buffer names = {0};
        tr_list_bundled(home, folders[i], &names);
        char *title = tr_format("%s/%s", home, folders[i]);
        tr_page_entry(page, title, names.items ? names.items + 1 : "", NULL);
        free(title);
        free(names.items);
    }
    free(home);
}

static void write_overview(tr_page *page)
{
    tr_page_text(page, "Troupe plays 3D scenes directed by Tcl scripts. Try `troupe run tanks`.");
    for (const tr_subcommand *subcommand = TR_SUBCOMMANDS; subcommand->name; subcommand++) {
        char *usage = tr_format("troupe %s %s", subcommand->name, subcommand->usage);
        tr_page_entry(page, usage, subcommand->help, NULL);
        free(usage);
    }
    tr_reference_write(page, "commands");
}

static void write_everything(tr_page *page)
{
    tr_page_heading(page, 1, "Reference");
    tr_page_text(
        page, "`make docs` writes this page from the program's own tables; `troupe help NAME` shows any entry. "
              "[Scripts](scripts.md) explains objects, values, variables and time. The examples assume a `tank` with a "
              "part `turret`, a `ball`, a model `robot`, a light `lamp`, and some objects tagged `tree`.");
    tr_page_heading(page, 2, "Command line");
    tr_page_text(page,
                 "The exit status is 0 when done, 1 for a fault in the script or its data, and 2 for wrong usage.");
    for (const tr_subcommand *subcommand = TR_SUBCOMMANDS; subcommand->name; subcommand++)
        write_subcommand(page, subcommand);
    tr_reference_write_all(page);
}

static bool write_topic(tr_page *page, const char *name)
{
    for (const tr_subcommand *subcommand = TR_SUBCOMMANDS; subcommand->name; subcommand++)
        if (strcmp(name, subcommand->name) == 0) {
            write_subcommand(page, subcommand);
            return true;
        }
    if (strcmp(name, "scenes") != 0)
        return tr_reference_write(page, name);
    write_scenes(page);
    return true;
}

int tr_help_subcommand(const tr_launch_options *options)
{
    tr_page page = {.markdown = options->markdown};
    if (options->man) {
        write_man_page(&page.text);
    } else if (options->completion) {
        write_completion(&page.text);
    } else if (options->json) {
        tr_reference_write_json(&page.text);
    } else if (!options->subject && options->markdown) {
        write_everything(&page);
    } else if (!options->subject) {
        write_overview(&page);
    } else if (!write_topic(&page, options->subject)) {
        const char *nearest = tr_reference_nearest(options->subject);
        fprintf(stderr, "troupe: there is no help on \"%s\"; %s %s%s\n", options->subject,
                nearest ? "did you mean" : "try", nearest ? nearest : "`troupe help`", nearest ? "?" : "");
        return TR_EXIT_USAGE;
    }
    while (page.text.count && page.text.items[page.text.count - 1] == '\n')
        page.text.count--;
    printf("%.*s\n", (int)page.text.count, page.text.items ? page.text.items : "");
    free(page.text.items);
    return 0;
}
