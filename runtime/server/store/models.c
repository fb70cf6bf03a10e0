#include "server/store/models.h"

#include <sodium.h>

static char *hash_of(const tr_blob *bundle)
{
    uint8_t hash[32];
    char hex[2 * sizeof hash + 1];
    crypto_generichash(hash, sizeof hash, (const uint8_t *)bundle->bytes, bundle->size, NULL, 0);
    return tr_copy_text(sodium_bin2hex(hex, sizeof hex, hash, sizeof hash));
}

static int64_t stored_size(tr_database *db, const char *model)
{
    return tr_sql_run(db, "SELECT size FROM models WHERE hash = ?", "t", model);
}

/* A model counts once, however many of the user's builds show it. */
static bool check_share(tr_editing *editing, tr_user_id owner, const char *model, int64_t size)
{
    int64_t others = tr_sql_run(
        editing->db,
        "SELECT sum(size) FROM models WHERE hash IN (SELECT model FROM builds WHERE owner = ? AND model != ?)", "it",
        owner, model);
    return others + size <= (int64_t)TR_MOST_MODEL_MB_EACH << 20 ||
           tr_fail(&editing->refusal, TR_LIMIT, "one person's builds may use %d MB of models; delete some first",
                   TR_MOST_MODEL_MB_EACH);
}

#define UNUSED_MODELS                                                                \
    "FROM models WHERE NOT EXISTS (SELECT 1 FROM builds WHERE model = models.hash) " \
    "AND hash NOT IN (SELECT model FROM outfits)"

static int64_t excess_with(tr_database *db, int64_t size)
{
    return tr_sql_run(db, "SELECT model_bytes FROM totals", "") + size - ((int64_t)TR_MOST_MODEL_MB << 20);
}

/* The models of deleted builds are kept for undoing, until the room is needed. */
static bool make_room(tr_editing *editing, int64_t size)
{
    tr_database *db = editing->db;
    int64_t excess = excess_with(db, size);
    if (excess <= 0)
        return true;
    if (tr_sql_run(db, "SELECT sum(size) " UNUSED_MODELS, "") < excess)
        return tr_fail(&editing->refusal, TR_LIMIT, "this world has no room for more models: it holds %d MB",
                       TR_MOST_MODEL_MB);
    while (!db->failed && excess_with(db, size) > 0)
        tr_sql_run(db, "DELETE FROM models WHERE rowid = (SELECT min(rowid) " UNUSED_MODELS ")", "");
    tr_sql_run(db, "DELETE FROM sources WHERE model NOT IN (SELECT hash FROM models)", "");
    return true;
}

/* So that someone who brings one model after another fills only their own share. */
static void drop_own_unused(tr_database *db, tr_user_id user, int64_t size)
{
    while (!db->failed && tr_sql_run(db, "SELECT sum(size) FROM models WHERE bringer = ?", "i", user) + size >
                              (int64_t)TR_MOST_MODEL_MB_EACH << 20) {
        int64_t oldest = tr_sql_run(db, "SELECT min(rowid) " UNUSED_MODELS " AND bringer = ?", "i", user);
        if (!oldest)
            return;
        tr_sql_run(db, "DELETE FROM sources WHERE model = (SELECT hash FROM models WHERE rowid = ?)", "i", oldest);
        tr_sql_run(db, "DELETE FROM models WHERE rowid = ?", "i", oldest);
    }
}

static char *model_from(tr_database *db, const char *url)
{
    sqlite3_stmt *row = tr_sql(db, "SELECT model FROM sources WHERE url = ?", "t", url);
    return tr_sql_next(db, row) ? tr_column_text(row, 0) : NULL;
}

bool tr_take_model(tr_editing *editing, const char *what)
{
    const tr_edit *edit = editing->edit;
    const char *model = editing->outcome.model = edit->bundle ? hash_of(edit->bundle) : model_from(editing->db, what);
    editing->outcome.lacks_model = !model;
    if (!model)
        return false;
    int64_t stored = stored_size(editing->db, model), size = edit->bundle ? (int64_t)edit->bundle->size : stored;
    if (edit->kind == TR_EDIT_BUILD && !check_share(editing, edit->user, model, size))
        return false;
    if (!edit->bundle)
        return true;
    if (!stored)
        drop_own_unused(editing->db, edit->user, size);
    if (!stored && !make_room(editing, size))
        return false;
    if (!stored)
        tr_sql_run(editing->db, "INSERT INTO models VALUES (?, ?, ?, ?)", "tibi", model, size, edit->bundle,
                   edit->user);
    if (tr_is_url(what))
        tr_sql_run(editing->db, "REPLACE INTO sources VALUES (?, ?)", "tt", what, model);
    return true;
}

bool tr_check_model_is_kept(tr_editing *editing, const char *model)
{
    return stored_size(editing->db, model) ||
           tr_fail(&editing->refusal, TR_FILE, "its model has been dropped to make room for others");
}

bool tr_check_stored_model(tr_editing *editing, tr_user_id owner, const char *model)
{
    return tr_check_model_is_kept(editing, model) &&
           check_share(editing, owner, model, stored_size(editing->db, model));
}

void tr_put_outfit(tr_editing *editing, const char *model)
{
    if (model)
        tr_sql_run(editing->db, "REPLACE INTO outfits VALUES (?, ?)", "it", editing->edit->user, model);
    else
        tr_sql_run(editing->db, "DELETE FROM outfits WHERE user = ?", "i", editing->edit->user);
    tr_replace_text(&editing->outcome.model, model);
    editing->outcome.changes_outfit = true;
}
