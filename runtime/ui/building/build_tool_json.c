/* What is in hand, written out and taken up again. */
#include "ui/building/build_tool.h"

void tr_build_tool_write(const tr_build_tool *bench, tr_buffer *out, const char *key)
{
    tr_build_spec whole = bench->spec;
    whole.given |= TR_BUILD_AT | TR_BUILD_YAW | TR_BUILD_SCALE | (bench->text ? TR_BUILD_TEXT : 0);
    whole.text = bench->text;
    tr_json_open(out, key, '{');
    tr_build_spec_write(&whole, out);
    tr_json_put_id(out, "given", bench->spec.given);
    tr_json_put_id(out, "item", (uint64_t)bench->item);
    tr_json_put_id(out, "selected", bench->selected);
    tr_json_put_id(out, "fields", bench->fields);
    tr_json_put_flag(out, "carried", bench->is_carried);
    tr_json_put_flag(out, "closesAfter", bench->closes_after);
    tr_json_put_flag(out, "snaps", bench->snaps);
    tr_json_put_vector(out, "min", bench->box.min);
    tr_json_put_vector(out, "max", bench->box.max);
    tr_json_put_number(out, "turn", bench->turn);
    tr_json_put_number(out, "lift", bench->lift);
    tr_json_put_number(out, "reach", bench->reach);
    if (bench->source)
        tr_json_put_text(out, "source", bench->source);
    tr_json_close(out, '}');
}

void tr_build_tool_read(tr_build_tool *bench, const tr_json *saved)
{
    tr_build_spec spec;
    tr_error unused;
    uint64_t item = tr_json_id(saved, "item");
    if (item >= (uint64_t)tr_palette_size() + TR_DIG_TOOLS || !tr_build_spec_read(saved, &spec, &unused))
        return;
    tr_build_tool_choose(bench, (int)item);
    bench->is_active = true;
    bench->selected = tr_json_id(saved, "selected");
    tr_replace_text(&bench->text, spec.text);
    tr_replace_text(&bench->url, spec.url);
    spec.what = bench->selected ? NULL : bench->spec.what;
    spec.text = bench->text;
    spec.url = bench->url;
    spec.given &= (unsigned)tr_json_id(saved, "given") & ~(unsigned)TR_BUILD_TAG;
    bench->spec = spec;
    bench->fields = (unsigned)tr_json_id(saved, "fields");
    bench->is_carried = tr_json_flag(saved, "carried");
    bench->closes_after = tr_json_flag(saved, "closesAfter");
    bench->snaps = tr_json_flag(saved, "snaps");
    tr_json_vector(saved, "min", &bench->box.min);
    tr_json_vector(saved, "max", &bench->box.max);
    tr_json_number(saved, "turn", &bench->turn);
    tr_json_number(saved, "lift", &bench->lift);
    tr_json_number(saved, "reach", &bench->reach);
    /* A file that can no longer be read is asked for again. */
    if (tr_json_text(saved, "source"))
        bench->source = tr_model_source(tr_json_text(saved, "source"), &unused);
}
