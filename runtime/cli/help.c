/* The reference, written from the tables: for the terminal, or as Markdown for docs/reference.md. */
#include "cli/manual.h"
#include "cli/options.h"
#include "platform/linux/home.h"
#include "script/help/reference.h"

#include <stdio.h>
#include <string.h>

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
        tr_write_man_page(&page.text);
    } else if (options->completion) {
        tr_write_completion(&page.text);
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
