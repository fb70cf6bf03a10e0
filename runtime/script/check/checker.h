/* What the parts of the checker share. It reads everything twice: first to learn which commands the script defines,
 * and then to judge. Whatever only running could tell is taken to be right. */
#pragma once

#include "script/binding/signature.h"

/* A word of a command, as written. */
typedef struct {
    const char *start, *end; /* in the source; inside the braces or quotes if it is verbatim */
    Tcl_Obj *value;          /* NULL if only running could tell */
    const Tcl_Token *token;  /* NULL for an element of a list */
    bool is_verbatim;        /* its value is its text, so it can be read as a script in place */
    bool is_braced;
} tr_parsed_word;

/* A command as written, with its name first. */
typedef struct {
    tr_parsed_word *items;
    size_t count, capacity;
    bool is_cut_short; /* a {*} comes next, so the rest is unknown */
} tr_parsed_command;

typedef struct {
    size_t file, line, order;
    char *message;
} tr_mistake;

typedef struct {
    const tr_source *source;
    char *real_path;
} tr_checked_file;

typedef struct {
    tr_script *script;
    bool is_learning;
    TR_ARRAY(tr_checked_file) files;
    TR_ARRAY(tr_mistake) mistakes;
    size_t file; /* being read */
    int depth;
    bool in_class;         /* reading a class's definition, which has commands of its own */
    const char *namespace; /* being read, or NULL */
    Tcl_Obj *defined;      /* a dict from each name, without its namespace, to a proc's parameters */
    Tcl_Obj *patterns;     /* a set, of the names that are worked out as the script runs */
    Tcl_Obj *namespaces;   /* a set, of those in which a name might be found */
    bool uses_packages, changes_ensembles;
} tr_checker;

/* The word's value in Tcl's own encoding; empty if it is unknown or missing. */
static inline const char *tr_parsed_command_text(const tr_parsed_command *parsed, size_t index)
{
    return index < parsed->count && parsed->items[index].value ? Tcl_GetString(parsed->items[index].value) : "";
}

bool tr_parsed_command_has(const tr_parsed_command *parsed, size_t index, const char *text);

/* Free either result with tr_parsed_command_free. That of a list is empty unless the word is a verbatim list. */
tr_parsed_command tr_words_of_command(tr_checker *checker, const Tcl_Parse *parse);
tr_parsed_command tr_words_of_list(const tr_parsed_word *word);
void tr_parsed_command_free(tr_parsed_command *parsed);

/* The start of that text, as UTF-8 for a message. Valid while the command in hand is being checked. */
const char *tr_excerpt(tr_checker *checker, const char *start, const char *end);

void tr_note_mistake(tr_checker *checker, const char *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void tr_check_body(tr_checker *checker, const tr_parsed_word *word);
void tr_check_substitutions(tr_checker *checker, const Tcl_Parse *parse);

/* Queues a file to be read, unless it has been. False if it cannot be read. */
bool tr_check_file_later(tr_checker *checker, const char *path);

/* syntax.c */
/* Reports what upsets the file's braces or quotes, and returns where the sound text before that ends. */
const char *tr_check_outline(tr_checker *checker, const char *start, const char *end);
void tr_note_syntax_error(tr_checker *checker, const Tcl_Parse *parse);
void tr_check_last_comment(tr_checker *checker, const Tcl_Parse *parse, const char *body);

/* other_languages.c: each is true if it has reported a habit from another language. */
bool tr_check_foreign_comment(tr_checker *checker, const char *start);
bool tr_check_curly_quotes(tr_checker *checker, const tr_parsed_command *parsed);
bool tr_check_missing_space(tr_checker *checker, const tr_parsed_command *parsed);
bool tr_check_foreign_command(tr_checker *checker, const tr_parsed_command *parsed);
bool tr_check_foreign_arguments(tr_checker *checker, const tr_parsed_command *parsed);

/* names.c */
/* `parameters` is NULL if they are unknown. */
void tr_learn_name(tr_checker *checker, const tr_parsed_word *name, const tr_parsed_word *parameters);
void tr_learn_text(tr_checker *checker, const char *name);
void tr_learn_namespace(tr_checker *checker, const char *name);
void tr_learn_that_any_name_may_exist(tr_checker *checker);
void tr_learn_source(tr_checker *checker, const tr_parsed_command *parsed);
bool tr_is_own_name(const tr_checker *checker, const char *name);
bool tr_is_known_name(tr_checker *checker, const char *name);
bool tr_may_be_defined(const tr_checker *checker, const char *name);
void tr_check_unknown_name(tr_checker *checker, const tr_parsed_command *parsed);
void tr_check_proc_call(tr_checker *checker, const tr_parsed_command *parsed);
void tr_check_ensemble_call(tr_checker *checker, const tr_parsed_command *parsed);
/* True if the count of arguments is right, or cannot be told. */
bool tr_check_count(tr_checker *checker, const tr_parsed_command *parsed, size_t fewest, size_t most,
                    const char *usage);

/* expression.c */
void tr_check_expr(tr_checker *checker, const tr_parsed_command *parsed);
void tr_check_vector(tr_checker *checker, const tr_parsed_word *word);
/* `own` has the letters of its own variables. That of a -formula is empty, since the kind of its plot is unknown. */
void tr_check_plot_formula(tr_checker *checker, const tr_parsed_word *word, const char *own);
void tr_check_condition(tr_checker *checker, const tr_parsed_word *word);

/* tcl_commands.c and call.c: each is false if the command is none of Tcl's that it knows, or none of Troupe's. */
bool tr_check_tcl_command(tr_checker *checker, const char *name, const tr_parsed_command *parsed);
bool tr_check_troupe_command(tr_checker *checker, const char *name, const tr_parsed_command *parsed);
void tr_check_class_member(tr_checker *checker, const tr_parsed_command *parsed, size_t first);
