/* The table of a visitor's actions is sound, and docs/visiting.md names exactly its keys. */
#include "../unit.h"

#include "base/file.h"
#include "base/keys.h"
#include "ui/actions.h"

#include <string.h>

#define EACH_ACTION(action) for (const tr_action *action = TR_ACTIONS; action < TR_ACTIONS + TR_ACTION_COUNT; action++)

/* The keys of the palette are kept apart from the rest, since some keys serve both. */
typedef struct {
    bool building[TR_MAX_KEYS], other[TR_MAX_KEYS];
} key_sets;

static key_sets keys_in_table(void)
{
    key_sets sets = {0};
    unsigned palette = TR_IF_BUILDING | TR_IF_SELECTED | TR_IF_PICKING | TR_IF_BRUSH | TR_IF_BRUSH_HAS_HEIGHT |
                       TR_IF_CARRIED | TR_IF_SNAPPING | TR_IF_TAKES_TEXT | TR_IF_TAKES_SOURCE | TR_IF_TAKES_DESTINATION;
    EACH_ACTION(action)
    for (size_t i = 0; i < TR_COUNT(action->keys) && action->keys[i]; i++) {
        tr_key key = tr_key_by_name(action->keys[i]);
        if (key == TR_NO_KEY)
            fail_msg("the table names the unknown key %s", action->keys[i]);
        assert_string_equal(tr_key_name(key), action->keys[i]);
        (action->when & palette ? sets.building : sets.other)[key] = true;
    }
    return sets;
}

/* Words that name no key, such as Drag or Ctrl+Q, are skipped. */
static void read_first_cell(char *row, bool *keys)
{
    char *rest = NULL, *cell = strtok_r(row, "|", &rest);
    for (char digit = '0'; digit <= '9' && strstr(cell, "1 to 0"); digit++)
        keys[tr_key_by_name((char[]){digit, '\0'})] = true;
    for (char *word = strtok_r(cell, " ,", &rest); word; word = strtok_r(NULL, " ,", &rest))
        if (tr_key_by_name(word) != TR_NO_KEY)
            keys[tr_key_by_name(word)] = true;
}

static key_sets keys_in_manual(void)
{
    key_sets sets = {0};
    tr_buffer page = {0};
    assert_true(tr_read_file("docs/visiting.md", 1 << 20, &page, &(tr_error){0}));
    bool *keys = sets.other, is_in_table = false;
    char *rest = NULL;
    for (char *line = strtok_r(page.items, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (line[0] == '#')
            keys = strcmp(line, "## Building") == 0 ? sets.building : sets.other;
        if (is_in_table && line[0] == '|')
            read_first_cell(line, keys);
        else
            is_in_table = strcmp(line, "| Key | Does |") == 0;
    }
    free(page.items);
    return sets;
}

static void expect_same_keys(const bool *table, const bool *manual, const char *part)
{
    for (tr_key key = 0; tr_key_name(key); key++)
        if (table[key] != manual[key])
            fail_msg("the key %s, for %s, is only in %s", tr_key_name(key), part,
                     table[key] ? "ui/actions.c" : "docs/visiting.md");
}

static void the_manual_names_the_keys_of_the_table(void **state)
{
    key_sets table = keys_in_table(), manual = keys_in_manual();
    expect_same_keys(table.other, manual.other, "getting about");
    expect_same_keys(table.building, manual.building, "building");
}

static bool has_effect(const char *id)
{
    EACH_ACTION(action)
    if (action->id && strcmp(action->id, id) == 0 && (action->run || (action->control && action->keys[0])))
        return true;
    return false;
}

static void every_id_does_something_and_every_listed_row_has_words(void **state)
{
    EACH_ACTION(action)
    {
        if (action->id && !has_effect(action->id))
            fail_msg("no row carries out %s", action->id);
        if (action->run || action->control)
            assert_non_null(action->id);
        if (action->list)
            assert_non_null(action->label);
        bool is_for_window = action->list && action->list != TR_LIST_MOVES && !(action->hidden_when & TR_IN_WINDOW);
        if (is_for_window && !action->cap)
            fail_msg("\"%s\" has no cap for the window to draw", action->label);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_names_the_keys_of_the_table),
        cmocka_unit_test(every_id_does_something_and_every_listed_row_has_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
