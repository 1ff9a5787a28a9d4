#include "sim/engines/smpi/check_report.h"

#include <execinfo.h>

#include "sim/findings/site.h"

static struct {
    Findings *findings;
    gboolean keeps_places;
    sigjmp_buf *way_out;
} report;

void check_report_begin(Findings *findings, gboolean keeps_places, sigjmp_buf *way_out)
{
    report.findings = findings;
    report.keeps_places = keeps_places;
    report.way_out = way_out;
}

Findings *check_findings(void)
{
    return report.findings;
}

Place check_place(void)
{
    Place place;
    place.length = report.keeps_places ? backtrace(place.frames, PLACE_FRAMES) : 0;
    return place;
}

const char *check_mark(const Place *place)
{
    g_autofree char *mark = site_mark(place->frames, place->length);
    return g_intern_string(mark);
}

const char *check_here(void)
{
    Place place;
    place.length = backtrace(place.frames, PLACE_FRAMES);
    return check_mark(&place);
}

void check_stop(void)
{
    siglongjmp(*report.way_out, 1);
}
