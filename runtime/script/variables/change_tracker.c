/* A large value is mirrored by a tree of nodes, which know how many bytes of the text each element takes. Its small
 * parts are leaves: a reference to one makes Tcl copy it before a change, so an equal pointer means an equal text. */
#include "script/variables/change_tracker.h"

#include "script/binding/convert.h"
#include "script/variables/elements.h"

#include <string.h>

/* A leaf has at most this many words, and a text counts as one for each BYTES_A_WORD. */
enum { MOST_WORDS_IN_A_LEAF = 128, BYTES_A_WORD = 16 };
enum { DEEPEST_NODE = 16, SPARE_SLOTS = 1024, LOOKAHEAD = 32 };

typedef enum { LEAF, STRING, LIST, DICT, ARRAY } node_kind;
typedef struct tr_tracker_node node;

/* An element of a dict or array. Its text is its key and its value, after a space unless it is the first. */
typedef struct {
    tr_link link;           /* by element */
    Tcl_HashEntry *element; /* NULL once removed */
    Tcl_Obj *leaf;          /* its value, unless that is a container or it has none */
    node *inner;
    size_t index, size;
    bool is_first, is_touched;
} slot;

typedef struct {
    tr_element_observer observer; /* first, so that it leads here */
    TR_ARRAY(slot *) slots, touched;
    TR_ARRAY(size_t) sums; /* a Fenwick tree of the slots' sizes */
    tr_table by_element;
    size_t first;
    bool is_abandoned; /* most slots are of removed elements, so it is to be made afresh */
} table_node;

typedef struct {
    TR_ARRAY(Tcl_Obj *) leaves;
    TR_ARRAY(size_t) sizes; /* each with the space before it */
} list_node;

struct tr_tracker_node {
    union {
        table_node table;
        list_node list;
        tr_buffer string; /* as Tcl holds it */
        Tcl_Obj *leaf;
    };
    node_kind kind;
    int depth;
    size_t size;
};

/* Gathers neighbouring changes into one splice. They come in the order of the text. */
typedef struct {
    tr_script *script;
    tr_change_tracker *tracker;
    size_t start, removed;
    tr_buffer inserted;
    bool has_changed;
} editor;

static void apply_splice(editor *e)
{
    tr_change_tracker *tracker = e->tracker;
    tr_buffer old = {0};
    bool is_same = e->removed == e->inserted.count;
    if (is_same && e->removed) {
        tr_rope_read(&tracker->text, e->start, e->removed, &old);
        is_same = memcmp(old.items, e->inserted.items, e->removed) == 0;
    }
    if (!is_same) {
        e->has_changed = true;
        tr_rope_splice(&tracker->text, e->start, e->removed, e->inserted.items, e->inserted.count);
        if (tracker->keeps_splices)
            tr_splices_add(&tracker->splices, e->start, e->removed, e->inserted.items, e->inserted.count);
    }
    free(old.items);
    e->removed = e->inserted.count = 0;
}

/* What is written next takes the place of that range. */
static void replace(editor *e, size_t start, size_t removed)
{
    if (start != e->start + e->inserted.count) {
        apply_splice(e);
        e->start = start;
    }
    e->removed += removed;
}

static size_t write_bytes(editor *e, const char *bytes, size_t size)
{
    tr_buffer_append(&e->inserted, bytes, size);
    return size;
}

/* Takes a new object, or one that someone holds. */
static size_t write_text(editor *e, Tcl_Obj *object, size_t skipped)
{
    size_t scratch_count = e->script->scratch.count;
    tr_text text = tr_text_of(e->script, tr_keep(object));
    size_t size = write_bytes(e, text.bytes + skipped, text.size - skipped);
    tr_scratch_release(e->script, scratch_count);
    tr_drop(object);
    return size;
}

/* As a list's element. Tcl quotes the first in a way of its own, so any other is written after an empty one. */
static size_t write_word(editor *e, Tcl_Obj *word, bool is_first)
{
    Tcl_Size size;
    const char *bytes = Tcl_GetStringFromObj(word, &size);
    if (size && strspn(bytes, "0123456789.-_abcdefghijklmnopqrstuvwxyz") == (size_t)size) {
        write_bytes(e, " ", !is_first);
        return !is_first + write_bytes(e, bytes, (size_t)size);
    }
    if (is_first)
        return write_text(e, Tcl_NewListObj(1, &word), 0);
    return write_text(e, Tcl_NewListObj(2, (Tcl_Obj *[]){Tcl_NewObj(), word}), strlen("{}"));
}

/* One that has a string may have been parsed from it, and then need not be written as Tcl would write it. */
static bool is_pure_list(const tr_script *script, const Tcl_Obj *value)
{
    return !value->bytes && value->typePtr == script->list_type;
}

static bool is_pure_dict(const tr_script *script, const Tcl_Obj *value)
{
    return !value->bytes && value->typePtr == script->dict_type;
}

/* What is left of the allowance after the value's words; it stops counting at 0. */
static ptrdiff_t count_down(const tr_script *script, Tcl_Obj *value, ptrdiff_t words)
{
    words--;
    if (is_pure_list(script, value)) {
        tr_list list = tr_list_of(value);
        for (Tcl_Size i = 0; i < list.count && words > 0; i++)
            words = count_down(script, list.items[i], words);
    } else if (is_pure_dict(script, value)) {
        Tcl_DictSearch search;
        Tcl_Obj *inner;
        int done;
        for (Tcl_DictObjFirst(NULL, value, &search, NULL, &inner, &done); !done && words > 0;
             Tcl_DictObjNext(&search, NULL, &inner, &done))
            words = count_down(script, inner, words - 1);
        Tcl_DictObjDone(&search);
    } else {
        Tcl_Size size;
        Tcl_GetStringFromObj(value, &size);
        words -= size / BYTES_A_WORD;
    }
    return words;
}

/* Inside a dict, a list of two words or more always stands in braces, so its text can be changed in place. */
static node_kind kind_for(const tr_script *script, Tcl_Obj *value, int depth)
{
    if (depth > DEEPEST_NODE || count_down(script, value, MOST_WORDS_IN_A_LEAF) > 0)
        return LEAF;
    if (is_pure_dict(script, value))
        return DICT;
    if (is_pure_list(script, value) && (!depth || tr_list_of(value).count > 1))
        return LIST;
    return depth ? LEAF : STRING;
}

static void free_node(node *n)
{
    if (!n)
        return;
    if (n->kind == LEAF) {
        tr_drop(n->leaf);
    } else if (n->kind == STRING) {
        free(n->string.items);
    } else if (n->kind == LIST) {
        TR_EACH (leaf, n->list.leaves)
            tr_drop(*leaf);
        free(n->list.leaves.items);
        free(n->list.sizes.items);
    } else {
        tr_elements_stop_observing(&n->table.observer);
        TR_EACH (each, n->table.slots) {
            tr_drop((*each)->leaf);
            free_node((*each)->inner);
            free(*each);
        }
        free(n->table.slots.items);
        free(n->table.touched.items);
        free(n->table.sums.items);
        tr_table_free(&n->table.by_element);
    }
    free(n);
}

static void push_leaf(list_node *list, Tcl_Obj *leaf, size_t size)
{
    TR_PUSH(list->leaves, leaf);
    TR_PUSH(list->sizes, size);
}

static bool agree(tr_list old, tr_list now, Tcl_Size dropped, Tcl_Size added)
{
    if (dropped > old.count || added > now.count)
        return false;
    Tcl_Size count = old.count - dropped < now.count - added ? old.count - dropped : now.count - added;
    count = count < LOOKAHEAD ? count : LOOKAHEAD;
    return memcmp(old.items + dropped, now.items + added, (size_t)count * sizeof(Tcl_Obj *)) == 0;
}

/* How many to skip of each so that they agree again for a while: the fewest, and first so that their ends line up. */
static void find_agreement(tr_list old, tr_list now, Tcl_Size *dropped, Tcl_Size *added)
{
    if (!old.count || !now.count) {
        *dropped = old.count;
        *added = now.count;
        return;
    }
    Tcl_Size growth = now.count - old.count;
    for (Tcl_Size skipped = 0; skipped <= LOOKAHEAD; skipped++) {
        *dropped = skipped + (growth < 0 ? -growth : 0);
        *added = *dropped + growth;
        if (agree(old, now, *dropped, *added))
            return;
    }
    for (Tcl_Size skipped = 1; skipped <= LOOKAHEAD; skipped++)
        for (*dropped = 0, *added = skipped; *added >= 0; ++*dropped, --*added)
            if (agree(old, now, *dropped, *added))
                return;
    *dropped = old.count < LOOKAHEAD ? old.count : LOOKAHEAD;
    *added = now.count < LOOKAHEAD ? now.count : LOOKAHEAD;
}

static tr_list from(tr_list list, Tcl_Size first)
{
    return (tr_list){list.items + first, list.count - first};
}

/* A greedy diff of the pointers, from `first` to the lists' ends, where `offset` is that of the first. It gives the new
 * leaves, and takes over the references to the old. */
static list_node diff_leaves(editor *e, tr_list old, const size_t *sizes, tr_list now, Tcl_Size first, size_t offset)
{
    list_node fresh = {0};
    for (Tcl_Size i = first, j = first; i < old.count || j < now.count;) {
        bool is_same = i < old.count && j < now.count && old.items[i] == now.items[j];
        if (is_same && !i == !j) {
            offset += sizes[i];
            push_leaf(&fresh, now.items[j++], sizes[i++]);
            continue;
        }
        Tcl_Size dropped = 1, added = 1;
        if (!is_same)
            find_agreement(from(old, i), from(now, j), &dropped, &added);
        replace(e, offset, 0);
        for (; dropped; dropped--, i++) {
            replace(e, offset, sizes[i]);
            tr_drop(old.items[i]);
        }
        for (; added; added--, j++) {
            size_t size = write_word(e, now.items[j], j == 0);
            push_leaf(&fresh, tr_keep(now.items[j]), size);
            offset += size;
        }
    }
    return fresh;
}

/* How many leaves the lists share at their starts, or at their ends; no more than `most`. */
static Tcl_Size count_shared(tr_list a, tr_list b, Tcl_Size most, bool at_end)
{
    Tcl_Size count = 0;
    for (Tcl_Size block = 1024; block; block /= 32)
        while (count + block <= most &&
               memcmp(a.items + (at_end ? a.count - count - block : count),
                      b.items + (at_end ? b.count - count - block : count), (size_t)block * sizeof(Tcl_Obj *)) == 0)
            count += block;
    return count;
}

static size_t sum_of(const size_t *sizes, size_t first, size_t end)
{
    size_t sum = 0;
    for (size_t i = first; i < end; i++)
        sum += sizes[i];
    return sum;
}

/* Puts the fresh leaves in place of those from `first` up to `end`. */
static void replace_leaves(list_node *list, size_t first, size_t end, const list_node *fresh)
{
    size_t added = fresh->leaves.count, following = list->leaves.count - end, count = first + added + following;
    TR_RESERVE(list->leaves, count);
    TR_RESERVE(list->sizes, count);
    if (first + added != end) {
        memmove(list->leaves.items + first + added, list->leaves.items + end, following * sizeof(Tcl_Obj *));
        memmove(list->sizes.items + first + added, list->sizes.items + end, following * sizeof(size_t));
    }
    for (size_t i = 0; i < added; i++) {
        list->leaves.items[first + i] = fresh->leaves.items[i];
        list->sizes.items[first + i] = fresh->sizes.items[i];
    }
    list->leaves.count = list->sizes.count = count;
}

/* Tcl changes a list in place and tells nobody where, so the pointers are compared. */
static void follow_list(editor *e, node *n, tr_list now, size_t start)
{
    list_node *list = &n->list;
    TR_RESERVE(list->leaves, 1);
    TR_RESERVE(list->sizes, 1);
    now = now.items ? now : (tr_list){list->leaves.items, 0};
    tr_list old = {list->leaves.items, (Tcl_Size)list->leaves.count};
    Tcl_Size shorter = old.count < now.count ? old.count : now.count, first = count_shared(old, now, shorter, false);
    /* A leaf that becomes the first, or stops being it, is written again. */
    Tcl_Size last = count_shared(old, now, shorter - (first ? first : 1), true);
    old.count -= last;
    now.count -= last;
    size_t removed = sum_of(list->sizes.items, (size_t)first, (size_t)old.count);
    size_t offset = n->size - removed - sum_of(list->sizes.items, (size_t)old.count, list->sizes.count);
    list_node fresh = diff_leaves(e, old, list->sizes.items, now, first, start + offset);
    n->size += sum_of(fresh.sizes.items, 0, fresh.sizes.count) - removed;
    replace_leaves(list, (size_t)first, (size_t)old.count, &fresh);
    free(fresh.leaves.items);
    free(fresh.sizes.items);
}

/* Tcl holds an emoji as two surrogates, which must be converted together. */
static bool ends_in_high_surrogate(const tr_buffer *text)
{
    const unsigned char *end = (const unsigned char *)text->items + text->count;
    return text->count >= 3 && end[-3] == 0xed && (end[-2] & 0xf0) == 0xa0;
}

/* What was appended is converted by itself. After any other change, all of it is. */
static void follow_string(editor *e, node *n, Tcl_Obj *value)
{
    Tcl_Size length;
    const char *bytes = Tcl_GetStringFromObj(value, &length);
    size_t size = (size_t)length, kept = n->string.count;
    if (kept && (kept > size || memcmp(n->string.items, bytes, kept) != 0 || ends_in_high_surrogate(&n->string))) {
        replace(e, 0, n->size);
        n->size = n->string.count = kept = 0;
    }
    replace(e, n->size, 0);
    tr_buffer_append(&n->string, bytes + kept, size - kept);
    n->size += write_text(e, Tcl_NewStringObj(bytes + kept, (Tcl_Size)(size - kept)), 0);
}

static size_t size_before(const table_node *table, size_t index)
{
    size_t sum = 0;
    for (; index; index &= index - 1)
        sum += table->sums.items[index - 1];
    return sum;
}

static void resize_slot(node *n, slot *s, size_t size)
{
    for (size_t i = s->index; i < n->table.sums.count; i |= i + 1)
        n->table.sums.items[i] += size - s->size;
    n->size += size - s->size;
    s->size = size;
}

static void touch(table_node *table, slot *s)
{
    if (!s->is_touched)
        TR_PUSH(table->touched, s);
    s->is_touched = true;
}

static uint64_t hash_of(const Tcl_HashEntry *element)
{
    return tr_hash_number((uintptr_t)element);
}

static void add_slot(table_node *table, Tcl_HashEntry *element)
{
    slot *s = TR_NEW(slot);
    *s = (slot){.element = element, .index = table->slots.count};
    size_t covered = size_before(table, s->index) - size_before(table, s->index & (s->index + 1));
    TR_PUSH(table->sums, covered);
    TR_PUSH(table->slots, s);
    tr_table_add(&table->by_element, &s->link, hash_of(element));
    touch(table, s);
}

static void hear(tr_element_observer *observer, tr_element_event event, Tcl_HashEntry *element)
{
    table_node *table = (table_node *)observer;
    table->is_abandoned |= table->slots.count > 2 * table->by_element.count + SPARE_SLOTS;
    if (table->is_abandoned)
        return;
    if (event == TR_ELEMENT_ADDED) {
        add_slot(table, element);
        return;
    }
    slot *s = tr_table_find(&table->by_element, hash_of(element));
    touch(table, s);
    if (event == TR_ELEMENT_REMOVED) {
        tr_table_remove(&table->by_element, &s->link);
        s->element = NULL;
    }
}

static void start_observing(node *n, Tcl_HashTable *elements)
{
    n->table.observer.hear = hear;
    tr_elements_observe(elements, &n->table.observer);
}

static node *new_node(node_kind kind, int depth)
{
    node *n = TR_NEW(node);
    n->kind = kind;
    n->depth = depth;
    return n;
}

/* Its text is empty until it follows the value. */
static node *node_for(const tr_script *script, node_kind kind, Tcl_Obj *value, int depth)
{
    node *n = new_node(kind, depth);
    if (kind != DICT)
        return n;
    Tcl_HashTable *elements = tr_elements_of_dict(script, value);
    Tcl_DictSearch search;
    Tcl_Obj *key;
    int done;
    for (Tcl_DictObjFirst(NULL, value, &search, &key, NULL, &done); !done; Tcl_DictObjNext(&search, &key, NULL, &done))
        add_slot(&n->table, Tcl_FindHashEntry(elements, key));
    start_observing(n, elements);
    return n;
}

static bool observes(const node *n, const Tcl_HashTable *elements)
{
    return elements && !n->table.is_abandoned && tr_elements_observed(&n->table.observer) == elements;
}

/* A dict that is still in the same table has not been parsed since, so any string of it is as Tcl writes it. */
static bool can_follow(const tr_script *script, const node *n, Tcl_Obj *value)
{
    if (n->kind == DICT)
        return observes(n, tr_elements_of_dict(script, value));
    return n->kind == kind_for(script, value, n->depth);
}

static void follow(editor *e, node *n, Tcl_Obj *value, size_t start);

static Tcl_Obj *value_in(const node *n, const slot *s)
{
    return s->element ? tr_element_value(s->element, n->kind == ARRAY) : NULL;
}

static size_t write_slot(editor *e, const node *n, slot *s, Tcl_Obj *value, size_t start)
{
    size_t size = write_word(e, s->element->key.objPtr, s->is_first);
    node_kind kind = kind_for(e->script, value, n->depth + 1);
    if (kind == LEAF) {
        s->leaf = tr_keep(value);
        return size + write_word(e, value, false);
    }
    size += write_bytes(e, " {", 2);
    s->inner = node_for(e->script, kind, value, n->depth + 1);
    follow(e, s->inner, value, start + size);
    size += s->inner->size;
    replace(e, start + size, 0);
    return size + write_bytes(e, "}", 1);
}

static void follow_slot(editor *e, node *n, slot *s, size_t table_start)
{
    Tcl_Obj *value = value_in(n, s);
    bool is_first = s->index == n->table.first, keeps_key = value && is_first == s->is_first;
    if (keeps_key && value == s->leaf)
        return;
    size_t start = table_start + size_before(&n->table, s->index);
    if (keeps_key && s->inner && can_follow(e->script, s->inner, value)) {
        size_t around = s->size - s->inner->size;
        follow(e, s->inner, value, start + around - strlen("}"));
        resize_slot(n, s, around + s->inner->size);
        return;
    }
    tr_replace(&s->leaf, NULL);
    free_node(s->inner);
    s->inner = NULL;
    s->is_first = is_first;
    replace(e, start, s->size);
    resize_slot(n, s, value ? write_slot(e, n, s, value, start) : 0);
}

/* The slot that starts the text is written without a space, so it and the one that was are looked at. */
static void find_first_slot(node *n)
{
    table_node *table = &n->table;
    size_t first = table->first;
    TR_EACH (each, table->touched)
        if ((*each)->index < first && value_in(n, *each))
            first = (*each)->index;
    while (first + 1 < table->slots.count && !value_in(n, table->slots.items[first]))
        first++;
    touch(table, table->slots.items[table->first]);
    touch(table, table->slots.items[first]);
    table->first = first;
}

static int compare_slots(const void *a, const void *b)
{
    size_t x = (*(slot *const *)a)->index, y = (*(slot *const *)b)->index;
    return (x > y) - (x < y);
}

static void follow_table(editor *e, node *n, size_t start)
{
    table_node *table = &n->table;
    if (!table->touched.count)
        return;
    find_first_slot(n);
    qsort(table->touched.items, table->touched.count, sizeof(slot *), compare_slots);
    size_t kept = 0;
    for (size_t i = 0; i < table->touched.count; i++) {
        slot *s = table->touched.items[i];
        follow_slot(e, n, s, start);
        s->is_touched = n->kind == ARRAY && s->element && tr_element_is_linked(s->element);
        if (s->is_touched)
            table->touched.items[kept++] = s;
    }
    table->touched.count = kept;
}

static void follow(editor *e, node *n, Tcl_Obj *value, size_t start)
{
    if (n->kind == LIST) {
        follow_list(e, n, tr_list_of(value), start);
    } else if (n->kind == STRING) {
        follow_string(e, n, value);
    } else if (n->kind != LEAF) {
        follow_table(e, n, start);
    } else if (value != n->leaf) {
        tr_replace(&n->leaf, value);
        replace(e, start, n->size);
        n->size = write_text(e, value, 0);
    }
}

static void start_afresh(editor *e)
{
    free_node(e->tracker->root);
    e->tracker->root = NULL;
    replace(e, 0, e->tracker->text.size);
}

static bool finish(editor *e)
{
    tr_change_tracker *tracker = e->tracker;
    apply_splice(e);
    free(e->inserted.items);
    if (tracker->splices.cost > tracker->text.size) {
        tracker->keeps_splices = false;
        tr_splices_free(&tracker->splices);
    }
    return e->has_changed;
}

bool tr_tracker_follow(tr_script *script, tr_change_tracker *tracker, Tcl_Obj *value, bool was_written)
{
    const node *root = tracker->root;
    if (value && root && (root->kind == LEAF ? root->leaf == value : root->kind < DICT && !was_written))
        return false;
    editor e = {script, tracker};
    if (!value || !root || !can_follow(script, root, value)) {
        start_afresh(&e);
        tracker->root = value ? node_for(script, kind_for(script, value, 0), value, 0) : NULL;
    }
    if (value)
        follow(&e, tracker->root, value, 0);
    return finish(&e);
}

static node *node_for_array(Tcl_HashTable *elements)
{
    node *n = new_node(ARRAY, 0);
    Tcl_HashSearch search;
    for (Tcl_HashEntry *element = Tcl_FirstHashEntry(elements, &search); element; element = Tcl_NextHashEntry(&search))
        add_slot(&n->table, element);
    start_observing(n, elements);
    return n;
}

bool tr_tracker_follow_array(tr_script *script, tr_change_tracker *tracker, Tcl_HashTable *elements)
{
    editor e = {script, tracker};
    if (!tracker->root || tracker->root->kind != ARRAY || !observes(tracker->root, elements)) {
        start_afresh(&e);
        tracker->root = elements->numEntries ? node_for_array(elements) : NULL;
    }
    if (tracker->root)
        follow_table(&e, tracker->root, 0);
    return finish(&e);
}

bool tr_tracker_is_behind(const tr_change_tracker *tracker, const Tcl_HashTable *elements)
{
    const node *root = tracker->root;
    return root ? root->kind != ARRAY || !observes(root, elements) || root->table.touched.count : elements->numEntries;
}

void tr_tracker_free(tr_change_tracker *tracker)
{
    free_node(tracker->root);
    tr_rope_free(&tracker->text);
    tr_splices_free(&tracker->splices);
}
