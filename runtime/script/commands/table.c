/* LoadTable. */
#include "asset/table/table.h"

#include "base/clock.h"
#include "base/file.h"
#include "script/assets.h"
#include "script/binding/command.h"
#include "script/sandbox.h"
#include "script/watchdog.h"

enum { FILE_OR_URL, SEPARATOR, DECIMAL, HEADER, TEXT };

/* Only the list's text is made, since Tcl takes 56 bytes for each element that it has split off. */
static Tcl_Obj *new_column(const tr_script *script, const tr_table_column *column)
{
    Tcl_Obj *list = Tcl_NewObj();
    Tcl_DString element;
    Tcl_DStringInit(&element);
    TR_EACH_CELL (cell, column->cells) {
        if (cell != column->cells.items)
            Tcl_AppendToObj(list, " ", 1);
        Tcl_Obj *text = tr_keep(tr_new_string(script, cell));
        Tcl_DStringSetLength(&element, 0);
        Tcl_AppendToObj(list, Tcl_DStringAppendElement(&element, Tcl_GetString(text)), -1);
        tr_drop(text);
    }
    Tcl_DStringFree(&element);
    Tcl_Obj *plain = Tcl_NewStringObj(Tcl_GetString(list), -1);
    tr_drop(tr_keep(list));
    return plain;
}

static bool read_options(tr_call *call, tr_table_options *options)
{
    const tr_argument *arg = call->arg;
    *options = (tr_table_options){.decimal = (tr_decimal_mark)arg[DECIMAL].value.choice};
    if (arg[HEADER].word)
        options->header_line = arg[HEADER].value.number ? (int)arg[HEADER].value.number : TR_NO_HEADER;
    if (arg[SEPARATOR].word) {
        tr_text separator = arg[SEPARATOR].value.text;
        if (separator.size != 1 || strchr("\"\n\r", *separator.bytes))
            return tr_fail(&call->err, TR_VALUE, "-separator must be one character, such as \";\" or \\t");
        options->separator = *separator.bytes;
    }
    Tcl_Size count = 0;
    Tcl_Obj **names;
    if (arg[TEXT].word && Tcl_ListObjGetElements(NULL, arg[TEXT].word, &count, &names) != TCL_OK)
        return tr_fail(&call->err, TR_VALUE, "-text must be a list of columns' names");
    for (Tcl_Size i = 0; i < count; i++)
        TR_PUSH(options->text_columns, tr_copy_text(tr_text_of(call->script, names[i]).bytes));
    return true;
}

static bool read_file(tr_script *script, const char *name, tr_buffer *bytes, tr_error *err)
{
    char *file = tr_sample_or_own(script, name), *path = tr_readable_path(script, file, err);
    if (path)
        tr_used_files_note(script->used_files, path, script->full_folder);
    bool ok = path && tr_read_file(path, (size_t)TR_MAX_TABLE_MEGABYTES << 20, bytes, err);
    free(file);
    free(path);
    return ok;
}

static bool read_table(tr_call *call, const tr_table_options *options, tr_data_table *table)
{
    const char *name = call->arg[FILE_OR_URL].value.text.bytes;
    tr_buffer file = {0};
    const tr_blob *download = tr_is_url(name) ? tr_script_download(call->script, name, &call->err) : NULL;
    double began = tr_real_seconds();
    bool ok = download || (!tr_is_url(name) && read_file(call->script, name, &file, &call->err));
    if (ok) {
        ok = tr_data_table_read(table, download ? download->bytes : file.items, download ? download->size : file.count,
                                options, &call->err);
        if (!ok)
            tr_error_prepend(&call->err, "cannot load \"%.300s\": ", name);
    }
    free(file.items);
    tr_watchdog_excuse(call->script, tr_real_seconds() - began);
    return ok;
}

static bool load_table(tr_call *call)
{
    tr_table_options options;
    tr_data_table table = {0};
    bool ok = read_options(call, &options) && read_table(call, &options, &table);
    if (ok) {
        Tcl_Obj *dict = Tcl_NewDictObj();
        TR_EACH (column, table.columns)
            Tcl_DictObjPut(NULL, dict, tr_new_string(call->script, column->name), new_column(call->script, column));
        tr_return(call, dict);
    }
    tr_data_table_free(&table);
    tr_texts_free(&options.text_columns);
    return ok;
}

// clang-format off
const tr_command TR_TABLE_COMMANDS[] = {
    {"LoadTable", load_table, "fileOrUrl:text -separator:text -decimal:mark -header:count -text:word", TR_QUERY,
     "Reads a CSV or TSV file, as a dict from each column's name to the list of its cells. Numbers come as `expr` "
     "reads them, and an empty cell stays empty. The options settle what a file leaves unclear: `-header` is the line "
     "of the names, or 0 if there are none, and `-text` lists columns that are to stay as they are written.",
     "puts [dict get [LoadTable planets.csv] planet]"},
    {0},
};
// clang-format on
