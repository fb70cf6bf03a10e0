/* Contact filtering: which objects' contacts are wanted. It may say yes too often, since it only saves searching for
 * pairs that no handler asked about. */
#include "collision/contact_state.h"
#include "scene/components/name.h"
#include "scene/components/tag.h"

#include <string.h>

static tr_named_roles *find_word(const tr_table *words, const char *text, size_t size)
{
    return words->count ? tr_table_find(words, tr_hash_bytes(text, size)) : NULL;
}

static tr_named_roles *word_for(tr_table *words, const char *text)
{
    tr_named_roles *word = find_word(words, text, strlen(text));
    if (!word) {
        word = TR_NEW(tr_named_roles);
        tr_table_add(words, &word->link, tr_hash_bytes(text, strlen(text)));
    }
    return word;
}

static unsigned roles_of_word(const tr_table *words, const char *text, size_t size)
{
    const tr_named_roles *word = find_word(words, text, size);
    return word ? word->roles : 0;
}

void tr_contacts_refilter(tr_world *world, tr_node root)
{
    TR_EACH_IN_TREE (node, world, root)
        tr_derived_queue(world, tr_node_slot(node));
}

static void enable_word(tr_world *world, const tr_contact_filter *filter)
{
    tr_contacts *contacts = world->contacts;
    tr_named_roles *word =
        filter->tag ? word_for(&contacts->tags, filter->tag) : word_for(&contacts->names, filter->name);
    if (word->roles & filter->role)
        return;
    word->roles |= filter->role;
    tr_nodes matches = {0};
    if (filter->tag)
        tr_find_tagged(world, filter->tag, &matches);
    else
        TR_PUSH(matches, tr_find_path(world, filter->name, NULL));
    TR_EACH (match, matches)
        tr_contacts_refilter(world, *match);
    free(matches.items);
}

static void refilter_all(tr_world *world)
{
    TR_EACH_CHILD (root, world, TR_WORLD)
        tr_contacts_refilter(world, root);
}

static void free_words(tr_table *words)
{
    for (size_t i = 0; i < words->bucket_count; i++)
        for (tr_link *word = words->buckets[i], *next; word; word = next) {
            next = word->next;
            free(word);
        }
    tr_table_free(words);
}

static void destroy(tr_contacts *contacts)
{
    tr_sparse_free(&contacts->rows);
    free_words(&contacts->tags);
    free_words(&contacts->names);
    tr_table_free(&contacts->pairs);
    tr_sparse_set_free(&contacts->changed);
    tr_sparse_set_free(&contacts->hidden_locally);
    tr_broad_phase_free(&contacts->broad_phase);
    free(contacts->moved.items);
    free(contacts->found.items);
    free(contacts->begun.items);
    free(contacts);
}

static const tr_contact_hooks HOOKS = {tr_contacts_before_move, tr_contacts_note_change, tr_contacts_forget, destroy};

void tr_contacts_enable(tr_world *world, const tr_contact_filter *filter)
{
    if (!world->contacts) {
        world->contacts = TR_NEW(tr_contacts);
        world->contact_hooks = &HOOKS;
        world->contacts->rows.item_size = sizeof(tr_contact_row);
        refilter_all(world);
    }
    if (filter->node) {
        tr_contact_row_of(world, filter->node)->roles |= (uint8_t)filter->role;
        tr_contacts_refilter(world, filter->node);
    } else if (filter->tag || filter->name) {
        enable_word(world, filter);
    } else if (!(world->contacts->roles_of_all & filter->role)) {
        world->contacts->roles_of_all |= filter->role;
        refilter_all(world);
    }
}

bool tr_contacts_are_enabled(const tr_world *world)
{
    return world->contacts != NULL;
}

static unsigned own_roles(const tr_world *world, tr_node node)
{
    const tr_contacts *contacts = world->contacts;
    const char *name = contacts->names.count ? tr_node_name(world, node) : NULL;
    const char *tag = contacts->tags.count ? tr_node_tags(world, node) : "";
    unsigned roles =
        tr_contact_row_of(world, node)->roles | (name ? roles_of_word(&contacts->names, name, strlen(name)) : 0);
    for (size_t size; (size = strcspn(tag, " ")); tag += size + (tag[size] == ' '))
        roles |= roles_of_word(&contacts->tags, tag, size);
    return roles;
}

unsigned tr_contact_roles(const tr_world *world, tr_node drawable)
{
    unsigned roles = world->contacts->roles_of_all;
    for (tr_node node = drawable; node && roles != (TR_SUBJECT | TR_PARTNER); node = tr_node_parent(world, node))
        roles |= own_roles(world, node);
    return roles;
}
