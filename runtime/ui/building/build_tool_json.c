/* What is in hand, written out and taken up again. */
#include "ui/building/build_tool.h"

void tr_build_tool_write(const tr_build_tool *tool, tr_buffer *out, const char *key)
{
    tr_build_spec whole = tool->spec;
    whole.given |= TR_BUILD_AT | TR_BUILD_YAW | TR_BUILD_SCALE | (tool->text ? TR_BUILD_TEXT : 0);
    whole.text = tool->text;
    tr_json_open(out, key, '{');
    tr_build_spec_write(&whole, out);
    tr_json_put_id(out, "given", tool->spec.given);
    tr_json_put_id(out, "item", (uint64_t)tool->item);
    tr_json_put_id(out, "selected", tool->selected);
    tr_json_put_id(out, "fields", tool->fields);
    tr_json_put_flag(out, "carried", tool->is_carried);
    tr_json_put_flag(out, "closesAfter", tool->closes_after);
    tr_json_put_flag(out, "snaps", tool->snaps);
    tr_json_put_vector(out, "min", tool->box.min);
    tr_json_put_vector(out, "max", tool->box.max);
    tr_json_put_number(out, "turn", tool->turn);
    tr_json_put_number(out, "lift", tool->lift);
    tr_json_put_number(out, "reach", tool->reach);
    if (tool->source)
        tr_json_put_text(out, "source", tool->source);
    tr_json_close(out, '}');
}

void tr_build_tool_read(tr_build_tool *tool, const tr_json *saved)
{
    tr_build_spec spec;
    tr_error unused;
    uint64_t item = tr_json_id(saved, "item");
    if (item >= (uint64_t)tr_palette_size() + TR_DIG_TOOLS || !tr_build_spec_read(saved, &spec, &unused))
        return;
    tr_build_tool_choose(tool, (int)item);
    tool->is_active = true;
    tool->selected = tr_json_id(saved, "selected");
    tr_replace_text(&tool->text, spec.text);
    tr_replace_text(&tool->url, spec.url);
    spec.what = tool->selected ? NULL : tool->spec.what;
    spec.text = tool->text;
    spec.url = tool->url;
    spec.given &= (unsigned)tr_json_id(saved, "given") & ~(unsigned)TR_BUILD_TAG;
    tool->spec = spec;
    tool->fields = (unsigned)tr_json_id(saved, "fields");
    tool->is_carried = tr_json_flag(saved, "carried");
    tool->closes_after = tr_json_flag(saved, "closesAfter");
    tool->snaps = tr_json_flag(saved, "snaps");
    tr_json_vector(saved, "min", &tool->box.min);
    tr_json_vector(saved, "max", &tool->box.max);
    tr_json_number(saved, "turn", &tool->turn);
    tr_json_number(saved, "lift", &tool->lift);
    tr_json_number(saved, "reach", &tool->reach);
    /* A file that can no longer be read is asked for again. */
    if (tr_json_text(saved, "source"))
        tool->source = tr_model_source(tr_json_text(saved, "source"), &unused);
}
