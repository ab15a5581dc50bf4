#include "io/data/gwosc.h"

#include <errno.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/data/download.h"
#include "io/data/hdf5_file.h"

enum { LONGEST_FILE_S = 4096 };

typedef struct {
    const OpenData *service;
    const char *detector;
    long start, end; /* whole GPS seconds */
    bool any_run;    /* the event asked for has no files of its own */
    GPtrArray *urls; /* empty until some cover the time */
} Query;

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static double number_of(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* A file is named OBSERVATORY-TAG-START-DURATION.hdf5. False for any other name. */
static bool file_span(const char *url, long *start, long *end) {
    g_auto(GStrv) parts =
        g_regex_split_simple("/\\w+-\\w+-(\\d{1,10})-(\\d{1,6})\\.\\w+$", url, 0, 0);
    if (g_strv_length(parts) < 3) {
        return false;
    }
    *start = strtol(parts[1], NULL, 10);
    *end = *start + strtol(parts[2], NULL, 10);
    return true;
}

/* The shortest file that covers the time, or else all that overlap it if together they do. */
static void choose_files(Query *query, const json_t *files, const char *url_key) {
    const char *shortest = NULL;
    long shortest_s = G_MAXLONG;
    long first = G_MAXLONG;
    long last = 0;
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *url = text_of(json_array_get(files, i), url_key);
        long start = 0;
        long end = 0;
        if (!file_span(url, &start, &end) || end <= query->start || start >= query->end) {
            continue;
        }
        g_ptr_array_add(query->urls, g_strdup(url));
        first = MIN(first, start);
        last = MAX(last, end);
        if (start <= query->start && end >= query->end && end - start < shortest_s) {
            shortest = url;
            shortest_s = end - start;
        }
    }
    if (shortest || first > query->start || last < query->end) {
        g_ptr_array_set_size(query->urls, 0);
    }
    if (shortest) {
        g_ptr_array_add(query->urls, g_strdup(shortest));
    }
}

static bool is_wanted(const Query *query, const json_t *dataset, const char *name) {
    const json_t *detectors = json_object_get(dataset, "detectors");
    bool has_detector = false;
    for (size_t i = 0; i < json_array_size(detectors); i++) {
        has_detector |=
            g_strcmp0(json_string_value(json_array_get(detectors, i)), query->detector) == 0;
    }
    const char *pattern = query->service->dataset;
    return has_detector && (!pattern || !name || g_regex_match_simple(pattern, name, 0, 0));
}

/* The client's order: the nearest in time, then the surest catalogue, then the latest version. */
static double event_rank(const Query *query, const json_t *event) {
    const char *catalogue = text_of(event, "catalog");
    const bool is_doubtful =
        strcasestr(catalogue, "marginal") || strcasestr(catalogue, "preliminary");
    const int doubt = strcasestr(catalogue, "confident") ? 0 : 1 + is_doubtful;
    const double distance_s = floor(fabs(number_of(event, "gps") - (double)query->start));
    return (distance_s * 3 + doubt) * 1000 - number_of(event, "version");
}

static int by_rank(const void *first, const void *second, void *query) {
    const double gap =
        event_rank(query, *(json_t *const *)first) - event_rank(query, *(json_t *const *)second);
    return (gap > 0) - (gap < 0);
}

static bool search_events(Query *query, ChorusError *error) {
    const OpenData *service = query->service;
    g_autofree char *url =
        g_strdup_printf("%s/api/v2/event-versions?min-gps-time=%ld&max-gps-time=%ld", service->host,
                        query->start, query->end + LONGEST_FILE_S);
    json_auto_t *listing = download_listing(url, error);
    g_autoptr(GPtrArray) events = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(listing); i++) {
        json_t *event = json_array_get(listing, i);
        if (is_wanted(query, event, text_of(event, "shortName")) &&
            (service->version == 0 || number_of(event, "version") == service->version)) {
            g_ptr_array_add(events, event);
        }
    }
    g_ptr_array_sort_with_data(events, by_rank, query);
    for (guint i = 0; i < events->len && query->urls->len == 0; i++) {
        g_autofree char *name =
            g_uri_escape_string(text_of(events->pdata[i], "shortName"), NULL, FALSE);
        g_autofree char *files_url = g_strdup_printf(
            "%s/api/v2/event-versions/%s/strain-files?detector=%s&sample-rate=%d&file-format=hdf",
            service->host, name, query->detector, service->rate_hz / 1024);
        json_auto_t *files = download_listing(files_url, error);
        if (!files) {
            return false;
        }
        query->any_run |= json_array_size(files) == 0;
        choose_files(query, files, "download_url");
    }
    return listing != NULL;
}

static bool search_runs(Query *query, ChorusError *error) {
    const OpenData *service = query->service;
    g_autofree char *url = g_strdup_printf("%s/api/v2/runs", service->host);
    json_auto_t *runs = download_listing(url, error);
    for (size_t i = 0; i < json_array_size(runs) && query->urls->len == 0; i++) {
        const json_t *run = json_array_get(runs, i);
        if (!is_wanted(query, run, query->any_run ? NULL : text_of(run, "name")) ||
            number_of(run, "gps_end") <= (double)query->start ||
            number_of(run, "gps_start") >= (double)query->end) {
            continue;
        }
        g_autofree char *name = g_uri_escape_string(text_of(run, "name"), NULL, FALSE);
        g_autofree char *files_url = g_strdup_printf(
            "%s/api/v2/runs/%s/strain-files?detector=%s&start=%ld&stop=%ld&sample-rate=%d",
            service->host, name, query->detector, query->start, query->end,
            service->rate_hz / 1024);
        json_auto_t *files = download_listing(files_url, error);
        if (!files) {
            return false;
        }
        choose_files(query, files, "hdf5_url");
    }
    return runs != NULL;
}

/* The files' addresses, one a line. */
static char *locate(Query *query, ChorusError *error) {
    g_autoptr(GPtrArray) urls = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    query->urls = urls;
    if (!search_events(query, error) || (urls->len == 0 && !search_runs(query, error))) {
        return NULL;
    }
    if (urls->len == 0) {
        bad_input(error, "%s has no data at %d Hz that covers GPS %ld to %ld", query->service->host,
                  query->service->rate_hz, query->start, query->end);
        return NULL;
    }
    return g_strjoinv("\n", (char **)urls->pdata);
}

/* Where the cache keeps something, under a digest of all that identifies it. */
static char *cache_path(const char *folder, const char *identity, const char *name) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    return g_strdup_printf("%s/%.16s-%s", folder, digest, name);
}

static bool read_urls(Stretch *stretch, const char *folder, const char *lines, ChorusError *error) {
    g_auto(GStrv) urls = g_strsplit(lines, "\n", -1);
    for (char **url = urls; *url; url++) {
        g_autofree char *name = g_path_get_basename(*url);
        g_autofree char *path = cache_path(folder, *url, name);
        if (!g_file_test(path, G_FILE_TEST_EXISTS) && !download_file(*url, path, is_hdf5, error)) {
            return false;
        }
        if (!stretch_read_hdf5(stretch, path, error)) {
            return error_within(error, "%s", path);
        }
    }
    return true;
}

bool stretch_read_open_data(Stretch *stretch, const OpenData *service, ChorusError *error) {
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "chorus", "gwosc", NULL);
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return failure(error, "%s: %s; XDG_CACHE_HOME moves the cache", folder, g_strerror(errno));
    }
    Query query = {.service = service,
                   .detector = stretch->detector,
                   .start = (long)floor(stretch->start_time),
                   .end = (long)ceil(stretch->start_time + stretch->duration_s)};
    g_autofree char *identity = g_strdup_printf(
        "%s %s %ld %ld %d %d %s", service->host, query.detector, query.start, query.end,
        service->rate_hz, service->version, service->dataset ? service->dataset : "");
    g_autofree char *record = cache_path(folder, identity, "urls.txt");
    g_autofree char *urls = NULL;
    if (g_file_get_contents(record, &urls, NULL, NULL)) {
        return read_urls(stretch, folder, urls, error);
    }
    urls = locate(&query, error);
    return urls && read_urls(stretch, folder, urls, error) &&
           (g_file_set_contents(record, urls, -1, NULL) ||
            failure(error, "cannot write %s", record));
}
