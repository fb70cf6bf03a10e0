/* A glTF reader's failures and limits, and its view of extensions. */
#include "import/gltf/reader.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

void tr_gltf_set_failure(tr_gltf_reader *reader, const char *format, ...)
{
    if (reader->failed)
        return;
    reader->failed = true;
    char cause[sizeof reader->job->err->message / 2];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    char *whole_characters = tr_mend_utf8(cause, strlen(cause));
    tr_error_set(reader->job->err, TR_FILE, "%s", whole_characters);
    free(whole_characters);
}

bool tr_gltf_check_index(tr_gltf_reader *reader, const char *kind, int index, size_t count)
{
    if (index < 0)
        return tr_gltf_corrupt(reader, "it does not say which %s to use", kind);
    return (size_t)index < count || tr_gltf_corrupt(reader, "it uses %s %d, which is not there", kind, index);
}

bool tr_gltf_spend(tr_gltf_reader *reader, double numbers)
{
    reader->allowance -= numbers;
    if (reader->allowance < 0 || numbers > (double)(SIZE_MAX / 64))
        return tr_gltf_fail(reader, "the glTF file is corrupt, or unpacks to far more than its size");
    return !reader->failed;
}

tr_json tr_gltf_extension(const char *extensions, const char *name)
{
    tr_json all = tr_json_parse_members(extensions, strlen(extensions), (const char *[]){name, NULL}), found = {0};
    TR_EACH (member, all.members)
        if (member->kind == TR_JSON_OBJECT && !found.kind) {
            found = *member;
            *member = (tr_json){0};
        }
    tr_json_free(&all);
    return found;
}

const tr_json *tr_gltf_member(const tr_json *object, const char *key, tr_json_kind kind)
{
    static const tr_json empty;
    const tr_json *member = tr_json_member(object, key, kind);
    return member ? member : &empty;
}

int tr_gltf_integer(const tr_json *object, const char *key, int otherwise)
{
    double number = -1;
    tr_json_number(object, key, &number);
    return number >= 0 ? (int)tr_min(number, INT_MAX) : otherwise;
}

double tr_gltf_number(const tr_json *object, const char *key, double otherwise)
{
    tr_json_number(object, key, &otherwise);
    return otherwise;
}

double tr_gltf_number_at(const tr_json *object, const char *key, size_t index, double otherwise)
{
    const tr_json *array = tr_gltf_member(object, key, TR_JSON_ARRAY);
    return index < array->members.count ? array->members.items[index].number : otherwise;
}
