/* Finds names that look alike, with ICU's spoof checker. */
#include "server/accounts/lookalikes.h"

#include "base/encoding.h"
#include "base/table.h"
#include "server/accounts/nickname.h"

#include <glib.h>
#include <string.h>
#include <unicode/uspoof.h>

/* A skeleton depends on case: capital I looks like l, and Cyrillic ka is listed as K only when it is a capital. So a
 * name has one as it is written, and one in each case. */
enum { AS_WRITTEN, IN_LOWER_CASE, IN_UPPER_CASE, SKELETONS };

/* In bytes. One character can stand for a phrase of 33. */
enum { LONGEST_SKELETON = 64 * TR_LONGEST_NICKNAME };

typedef struct entry {
    tr_link link;
    tr_user_id user;
    struct entry *next_spare;
} entry;

struct tr_lookalikes {
    USpoofChecker *checker;
    tr_table by_skeleton;
    TR_ARRAY(entry *) all;
    entry *spare;
};

tr_lookalikes *tr_lookalikes_create(void)
{
    tr_lookalikes *index = TR_NEW(tr_lookalikes);
    UErrorCode status = U_ZERO_ERROR;
    index->checker = uspoof_open(&status);
    TR_REQUIRE(U_SUCCESS(status));
    return index;
}

void tr_lookalikes_destroy(tr_lookalikes *index)
{
    if (!index)
        return;
    TR_EACH (item, index->all)
        free(*item);
    free(index->all.items);
    tr_table_free(&index->by_skeleton);
    uspoof_close(index->checker);
    free(index);
}

/* Frees the text. */
static char *folded_skeleton(const tr_lookalikes *index, char *text)
{
    UErrorCode status = U_ZERO_ERROR;
    char skeleton[LONGEST_SKELETON + 1] = "";
    uspoof_getSkeletonUTF8(index->checker, 0, text, -1, skeleton, LONGEST_SKELETON, &status);
    char *folded = tr_nickname_key(U_SUCCESS(status) ? skeleton : text);
    free(text);
    return folded;
}

static char *in_case(const char *name, int which)
{
    if (which != IN_UPPER_CASE)
        return which == AS_WRITTEN ? tr_copy_text(name) : tr_nickname_key(name);
    /* Latin letters stay small, or i would look like l. */
    tr_buffer text = {0};
    tr_buffer_append(&text, "", 0);
    for (; *name; name = g_utf8_next_char(name)) {
        gunichar c = g_utf8_get_char(name);
        tr_append_code_point(&text, c < 0x80 ? c : g_unichar_toupper(c));
    }
    return text.items;
}

static uint64_t hash_of(const tr_lookalikes *index, const char *name, int which)
{
    /* Twice, since folding the case gives letters that have skeletons of their own: M becomes m, which is rn. */
    char *once = folded_skeleton(index, in_case(name, which));
    char *twice = folded_skeleton(index, once);
    uint64_t hash = tr_hash_bytes(twice, strlen(twice));
    free(twice);
    return hash;
}

void tr_lookalikes_add(tr_lookalikes *index, const char *name, tr_user_id user)
{
    for (int which = 0; which < SKELETONS; which++) {
        entry *item = index->spare;
        if (item)
            index->spare = item->next_spare;
        else
            TR_PUSH(index->all, item = TR_NEW(entry));
        item->user = user;
        tr_table_add(&index->by_skeleton, &item->link, hash_of(index, name, which));
    }
}

void tr_lookalikes_remove(tr_lookalikes *index, const char *name, tr_user_id user)
{
    for (int which = 0; which < SKELETONS; which++) {
        entry *item = tr_table_find(&index->by_skeleton, hash_of(index, name, which));
        while (item && item->user != user)
            item = tr_table_find_next(&item->link);
        TR_REQUIRE(item);
        tr_table_remove(&index->by_skeleton, &item->link);
        item->next_spare = index->spare;
        index->spare = item;
    }
}

tr_user_id tr_lookalikes_find(const tr_lookalikes *index, const char *name, tr_user_id except)
{
    for (int which = 0; which < SKELETONS; which++)
        for (const entry *item = tr_table_find(&index->by_skeleton, hash_of(index, name, which)); item;
             item = tr_table_find_next(&item->link))
            if (item->user != except)
                return item->user;
    return 0;
}
