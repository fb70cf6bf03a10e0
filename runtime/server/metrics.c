/* A host's figures, in Prometheus's text format. */
#include "server/state.h"

#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static double cpu_seconds(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static double resident_bytes(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    const char *second = file && fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    if (file)
        fclose(file);
    return second ? strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) : 0;
}

void tr_host_write_metrics(const tr_host *host, tr_buffer *text)
{
    tr_building_counts builds = tr_building_count(host->building);
    const tr_stage *stage = host->stage;
    const struct {
        const char *name;
        double value;
        const char *help;
    } metrics[] = {
        {"troupe_users", (double)stage->users.count, "Users in the world."},
        {"troupe_connections", (double)host->peers.count, "Open WebSockets."},
        {"troupe_accounts", (double)tr_account_count(host->options.store), "Users who have ever joined."},
        {"troupe_objects", (double)tr_world_object_count(stage->world), "Objects in the world."},
        {"troupe_builds_stored", (double)builds.stored, "Builds in the data file."},
        {"troupe_builds_present", (double)builds.present, "Builds that are near someone, and so in the world."},
        {"troupe_model_bytes", (double)builds.model_bytes, "The size of visitors' models in the data file."},
        {"troupe_store_failing", tr_store_trouble(host->options.store) != NULL, "1 while changes cannot be stored."},
        {"troupe_frames_total", (double)host->totals.frames, "Frames of the script's."},
        {"troupe_rounds_total", (double)host->totals.ticks, "Rounds of packets, of which 20 a second are due."},
        {"troupe_joins_total", (double)host->totals.joins, "Admissions."},
        {"troupe_refusals_total", (double)host->totals.refusals, "Connections turned away or cut off with a reason."},
        {"troupe_chat_lines_total", (double)host->totals.lines, "Lines said to everyone."},
        {"troupe_edits_total", (double)builds.edits, "Edits of builds that were stored."},
        {"troupe_edits_refused_total", (double)builds.refusals, "Edits of builds that were refused."},
        {"troupe_received_messages_total", (double)host->totals.messages_in, "WebSocket messages received."},
        {"troupe_received_bytes_total", (double)host->totals.bytes_in, "Their size."},
        {"troupe_sent_messages_total", (double)host->totals.messages_out, "WebSocket messages sent."},
        {"troupe_sent_bytes_total", (double)host->totals.bytes_out, "Their size."},
        {"process_cpu_seconds_total", cpu_seconds(), "Processor time used."},
        {"process_resident_memory_bytes", resident_bytes(), "Memory in use."},
    };
    for (size_t i = 0; i < TR_COUNT(metrics); i++)
        tr_buffer_print(text, "# HELP %s %s\n# TYPE %s %s\n%s %.15g\n", metrics[i].name, metrics[i].help,
                        metrics[i].name, tr_ends_with_any_case(metrics[i].name, "_total") ? "counter" : "gauge",
                        metrics[i].name, metrics[i].value);
}
