/* The interfaces through which a stage reaches whoever owns it: a host, a replay or a test. The owner fills in those
 * that it has. A NULL function is something that it cannot do. */
#pragma once

#include "scene/components/ownership.h"

struct tr_earthwork;
struct tr_input_event;
struct tr_splices;
struct tr_stage;
struct tr_user;

/* Carries the script's messages to users. */
typedef struct {
    void *context;
    void (*tell)(void *context, struct tr_user *user, const char *text); /* a NULL user is everyone */
    /* Replaces the user's open question. With no text, it withdraws that question. */
    void (*ask)(void *context, struct tr_user *user, uint64_t question, const char *text);
} tr_messenger;

/* Looks up users, whether or not they are here. */
typedef struct {
    void *context;
    /* Borrowed; NULL if there never was such a user. */
    const char *(*name_of)(void *context, tr_user_id id);
    const char *(*roles_of)(void *context, tr_user_id id);
    /* Who has claimed the land there; 0 for nobody. */
    tr_user_id (*plot_owner)(void *context, tr_vec3 point);
} tr_user_directory;

/* Keeps what outlasts the script: Persist variables and earthworks. With only `recall`, it is read-only. */
typedef struct {
    void *context;
    /* Borrowed; NULL if nothing is stored under that name. */
    const char *(*recall)(void *context, const char *name, size_t *size);
    void (*remember)(void *context, const char *name, const char *value, size_t size);
    /* Used in place of `remember` for a large value that is stored already. */
    void (*amend)(void *context, const char *name, const struct tr_splices *changes);
    /* Stores an earthwork that the script made, or with no `work` removes the one of that id. Unless `user` is 0, the
     * script was answering input that they gave at the stage's time `asked`. */
    void (*keep_earthwork)(void *context, uint64_t id, const struct tr_earthwork *work, tr_user_id user, double asked);
} tr_stage_store;

/* The log of all that reaches the stage from outside. A recorder writes it, and a replay reads it. */
typedef struct {
    void *context;
    void (*record)(void *context, const struct tr_stage *stage, const struct tr_input_event *event);
    /* Whether the recorded run found its file still loading, at that count of the stage's `load_attempts`. */
    bool (*was_loading)(void *context, uint64_t attempt);
} tr_input_log;
