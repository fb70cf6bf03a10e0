/* Reads and adds to the prompt's history file. */
#include "platform/linux/history.h"

#include "base/file.h"
#include "platform/linux/home.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { LINES_KEPT = 1000, LONGEST_FILE = 64 << 20 };

static char *history_path(void)
{
    tr_error ignored;
    char *folder = tr_data_folder("shell", &ignored), *path = folder ? tr_format("%s/history", folder) : NULL;
    free(folder);
    return path;
}

static void rewrite(const char *path, const tr_texts *lines)
{
    tr_new_file file;
    tr_error ignored;
    if (!tr_new_file_open(&file, path, &ignored))
        return;
    TR_EACH (line, *lines)
        fprintf(file.stream, "%s\n", *line);
    tr_new_file_commit(&file, &ignored);
}

void tr_history_read(tr_texts *lines)
{
    char *path = history_path(), *rest = NULL;
    tr_buffer text = {0};
    tr_texts all = {0};
    tr_error ignored;
    if (path && tr_read_file(path, LONGEST_FILE, &text, &ignored) && text.count)
        for (char *line = strtok_r(text.items, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
            TR_PUSH(all, line);
    for (size_t i = all.count > LINES_KEPT ? all.count - LINES_KEPT : 0; i < all.count; i++)
        TR_PUSH(*lines, tr_copy_text(all.items[i]));
    if (all.count / 2 > LINES_KEPT)
        rewrite(path, lines);
    free(all.items);
    free(text.items);
    free(path);
}

void tr_history_add(const char *line)
{
    char *path = line[strspn(line, " \t")] ? history_path() : NULL;
    int file = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (file >= 0) {
        dprintf(file, "%s\n", line);
        close(file);
    }
    free(path);
}
