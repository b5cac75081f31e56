#include "pg/base/server.h"

#include "pgstat.h"
#include "utils/guc.h"

#include "pg/base/host.h"
#include "pg/base/progress.h"

#define REPORT_SECONDS 0.1
#define NOTICE_SECONDS 2.0

static struct {
    const char *task, *phase;
    bool notices;
    double started, reported, noticed;
} current;

void kgp_progress_end(void)
{
    if (current.task)
        pgstat_report_appname(application_name);
    current.task = NULL;
}

static void end_with_call(void *unused)
{
    kgp_progress_end();
}

void kgp_progress_begin(const char *task, bool notices)
{
    kgp_at_call_end(end_with_call, NULL);
    current.task = task;
    current.phase = NULL;
    current.notices = notices;
    kgp_progress_report("reading", 0);
}

void kgp_progress_report(const char *phase, double fraction)
{
    if (!current.task)
        return;
    double now = kgp_seconds();
    bool first = !current.phase;
    if (first || fraction <= 0)
        current.started = now; /* the time before the measurable work says nothing about the time left */
    if (phase == current.phase && now - current.reported < REPORT_SECONDS)
        return;
    current.phase = phase;
    current.reported = now;

    fraction = Min(fraction, 1);
    double left = fraction > 0.001 ? (now - current.started) * (1 - fraction) / fraction : -1;
    char name[NAMEDATALEN];
    int length = snprintf(name, sizeof name, "kgpredict %s %s %.1f%%", current.task, phase, 100 * fraction);
    if (left >= 0)
        snprintf(name + length, sizeof name - length, " %.0fs left", left);
    pgstat_report_appname(name);
    if (current.notices && (first || now - current.noticed >= NOTICE_SECONDS)) {
        current.noticed = now;
        ereport(NOTICE, errmsg("%s", name));
    }
}
