/* A script on a stage, with an owner that writes down what it is told, asked and given to remember. */
#pragma once

#include "unit.h"

#include "app/importer_loader.h"
#include "base/text.h"
#include "script/script.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char *name, *value;
    size_t size;
} stored;

typedef struct {
    tr_stage *stage;
    tr_script *script;
    tr_buffer log; /* each entry is followed by a | */
    TR_ARRAY(stored) shelf;
    uint64_t question;
} play;

static inline void on_tell(void *context, tr_user *user, const char *text)
{
    play *p = context;
    if (user)
        tr_buffer_print(&p->log, "to %s: ", user->name);
    tr_buffer_print(&p->log, "%s|", text);
}

static inline void on_ask(void *context, tr_user *user, uint64_t question, const char *text)
{
    play *p = context;
    p->question = question;
    tr_buffer_print(&p->log, "ask %s: %s|", user->name, text ? text : "(withdrawn)");
}

static inline const char *on_name_of(void *context, tr_user_id id)
{
    return id == 2 ? "Ada, once" : NULL;
}

static inline const char *on_recall(void *context, const char *name, size_t *size)
{
    const play *p = context;
    for (size_t i = p->shelf.count; i--;)
        if (strcmp(p->shelf.items[i].name, name) == 0) {
            *size = p->shelf.items[i].size;
            return p->shelf.items[i].value;
        }
    return NULL;
}

static inline void on_remember(void *context, const char *name, const char *value, size_t size)
{
    play *p = context;
    TR_PUSH(p->shelf, (stored){tr_copy_text(name), tr_copy(value, size), size});
    tr_buffer_print(&p->log, "keep %s=%s|", name, value);
}

static inline void open_on(play *p, tr_stage *stage, const char *text, tr_script_options options)
{
    char path[] = "/tmp/troupe-test-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    fputs(text, file);
    fclose(file);
    p->stage = stage;
    stage->messenger = (tr_messenger){p, on_tell, on_ask};
    stage->directory = (tr_user_directory){p, on_name_of};
    stage->store = (tr_stage_store){p, on_recall, on_remember};
    options.path = path;
    options.library = "lib";
    if (!options.loader.start)
        options.loader = tr_importer_loader("");
    tr_error err;
    p->script = tr_script_open(stage, &options, &err);
    unlink(path);
    assert_non_null(p->script);
}

static inline void open_script(play *p, const char *text)
{
    open_on(p, tr_stage_create(""), text, (tr_script_options){0});
}

static inline void begin(play *p)
{
    tr_script_begin(p->script);
    tr_stage_start(p->stage);
}

static inline void start(play *p, const char *text)
{
    open_script(p, text);
    begin(p);
}

static inline tr_user *admit(play *p, tr_user_id id, const char *name)
{
    return tr_stage_admit(p->stage, &(tr_user){.id = id, .name = (char *)name, .can_answer = true});
}

static inline void step(play *p, int frames)
{
    while (frames--)
        tr_stage_step(p->stage);
}

/* What has been logged since the last time. */
#define expect_log(p, text)                                                \
    do {                                                                   \
        assert_string_equal((p)->log.count ? (p)->log.items : "", (text)); \
        (p)->log.count = 0;                                                \
    } while (0)

/* Keeps what was stored. */
static inline void close_script(play *p)
{
    assert_false(p->stage->halted);
    tr_script_close(p->script);
    tr_stage_destroy(p->stage);
}

static inline void finish(play *p)
{
    close_script(p);
    TR_EACH (each, p->shelf) {
        free(each->name);
        free(each->value);
    }
    free(p->shelf.items);
    free(p->log.items);
}
