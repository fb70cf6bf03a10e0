/* Stands in for the importer. Each line of its input is an order from the table below, and other lines are ignored.
 * The model has a node named after the file, then one for each side file: `name=bytes`, or `name!why` if refused.
 * It adds its process id to the file that MOCK_IMPORTER_LOG names. */
#include "asset/cooked.h"
#include "asset/import_protocol.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void send_message(tr_import_message type, const char *bytes, size_t size)
{
    fwrite(&(tr_import_header){type, size}, sizeof(tr_import_header), 1, stdout);
    fwrite(bytes, 1, size, stdout);
    fflush(stdout);
}

static char *receive_message(uint64_t *type)
{
    tr_import_header header;
    if (fread(&header, sizeof header, 1, stdin) != 1 || header.size > TR_MAX_FILE_SIZE)
        _Exit(1);
    char *bytes = tr_alloc(header.size + 1, 1);
    if (fread(bytes, 1, header.size, stdin) != header.size)
        _Exit(1);
    *type = header.type;
    return bytes;
}

static void add_node(tr_model *model, char *name)
{
    tr_pose pose = {.orientation = {.w = 1}, .scale = {1, 1, 1}};
    TR_PUSH(model->nodes, (tr_model_node){name, TR_NONE, TR_NONE, pose});
}

static void want(tr_model *model, char *name)
{
    send_message(TR_IMPORT_WANT, name, strlen(name));
    uint64_t type;
    char *answer = receive_message(&type);
    add_node(model, tr_format("%s%c%.200s", name, type == TR_IMPORT_FILE ? '=' : '!', answer));
    free(answer);
}

static void will_want(tr_model *model, char *names)
{
    size_t length = strlen(names);
    for (size_t i = 0; i < length; i++)
        if (names[i] == ' ')
            names[i] = '\0';
    send_message(TR_IMPORT_WILL_WANT, names, length + 1);
}

static void fail(tr_model *model, char *why)
{
    send_message(TR_IMPORT_FAILED, why, strlen(why));
}

static void crash(tr_model *model, char *rest)
{
    fputs("last words\n", stderr);
    raise(SIGKILL);
}

static void quit(tr_model *model, char *rest)
{
    _Exit(3);
}

static void hang(tr_model *model, char *rest)
{
    sleep(100);
}

static void babble(tr_model *model, char *rest)
{
    puts("this is not a message of any kind");
}

static void spoil(tr_model *model, char *rest)
{
    send_message(TR_IMPORT_COOKED, "not a model", 11);
}

static void overpromise(tr_model *model, char *rest)
{
    fwrite(&(tr_import_header){TR_IMPORT_COOKED, TR_MAX_COOKED_SIZE}, sizeof(tr_import_header), 1, stdout);
    fflush(stdout);
    _Exit(0);
}

static void obey(tr_model *model, char *line)
{
    static const struct {
        const char *word;
        void (*act)(tr_model *model, char *rest);
    } orders[] = {
        {"want ", want},    {"ahead ", will_want}, {"fail ", fail},
        {"crash", crash},   {"quit", quit},        {"hang", hang},
        {"babble", babble}, {"spoil", spoil},      {"overpromise", overpromise},
    };
    for (size_t i = 0; i < TR_COUNT(orders); i++)
        if (tr_starts_with(line, orders[i].word))
            orders[i].act(model, line + strlen(orders[i].word));
}

static void log_start(void)
{
    const char *path = getenv("MOCK_IMPORTER_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (!log)
        return;
    fprintf(log, "%ld\n", (long)getpid());
    fclose(log);
}

int main(void)
{
    log_start();
    tr_model *model = tr_model_create();
    uint64_t type;
    add_node(model, receive_message(&type));
    char *input = receive_message(&type), *rest;
    for (char *line = strtok_r(input, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        obey(model, line);
    tr_buffer cooked = {0};
    tr_cook(model, &cooked);
    send_message(TR_IMPORT_COOKED, cooked.items, cooked.count);
    free(cooked.items);
    free(input);
    tr_model_release(model);
    return 0;
}
