#include "io/data/download.h"

#define CURL_DISABLE_TYPECHECK /* its macros would swamp the linter */
#include <curl/curl.h>
#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_ATTEMPTS = 10, MAX_PAGES = 1000, MAX_LISTING_MIB = 64, MAX_FILE_MIB = 4096 };
enum { PATIENCE_S = 10, USUAL_WAIT_S = 1, LONGEST_WAIT_S = 60 };

static bool is_transient(CURLcode outcome, long status) {
    static const long STATUSES[] = {408, 413, 429, 500, 501, 502, 503, 504};
    bool transient = outcome == CURLE_OPERATION_TIMEDOUT || outcome == CURLE_PARTIAL_FILE;
    for (size_t i = 0; i < G_N_ELEMENTS(STATUSES); i++) {
        transient |= status == STATUSES[i];
    }
    return transient;
}

static long wait_asked_s(CURL *curl) {
    struct curl_header *header = NULL;
    curl_off_t seconds = USUAL_WAIT_S;
    if (curl_easy_header(curl, "Retry-After", 0, CURLH_HEADER, -1, &header) == CURLHE_OK) {
        curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
    }
    return CLAMP(seconds, 0, LONGEST_WAIT_S);
}

static void prepare(CURL *curl, const char *url, int limit_mib, FILE *stream) {
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "chorus/" CHORUS_VERSION);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)PATIENCE_S);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)PATIENCE_S);
    curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)limit_mib * 1024 * 1024);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, stream);
}

/* Leaves the stream at the start of what it received. */
static bool download(const char *url, int limit_mib, FILE *stream, ChorusError *error) {
    CURL *curl = curl_easy_init();
    if (!curl) {
        return failure(error, "libcurl cannot start");
    }
    char cause[CURL_ERROR_SIZE] = "";
    prepare(curl, url, limit_mib, stream);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    CURLcode outcome = CURLE_OK;
    for (int attempt = 1;; attempt++) {
        outcome = curl_easy_perform(curl);
        long status = 0;
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
        if (attempt == MAX_ATTEMPTS || !is_transient(outcome, status) ||
            fseek(stream, 0, SEEK_SET) != 0 || ftruncate(fileno(stream), 0) != 0) {
            break;
        }
        g_usleep(wait_asked_s(curl) * G_USEC_PER_SEC);
    }
    curl_easy_cleanup(curl);
    if (outcome != CURLE_OK) {
        return failure(error, "%s: %s", url, *cause ? cause : curl_easy_strerror(outcome));
    }
    return fseek(stream, 0, SEEK_SET) == 0 ||
           failure(error, "%s: cannot store it: %s", url, g_strerror(errno));
}

static json_t *download_page(const char *url, ChorusError *error) {
    FILE *stream = tmpfile();
    if (!stream) {
        failure(error, "cannot make a temporary file: %s", g_strerror(errno));
        return NULL;
    }
    json_t *page = NULL;
    if (download(url, MAX_LISTING_MIB, stream, error)) {
        page = json_loadf(stream, 0, NULL);
        if (!json_is_array(json_object_get(page, "results"))) {
            failure(error, "%s: the reply is not a list of results", url);
            g_clear_pointer(&page, json_decref);
        }
    }
    fclose(stream);
    return page;
}

json_t *download_listing(const char *url, ChorusError *error) {
    json_auto_t *results = json_array();
    g_autofree char *next = g_strdup(url);
    for (int count = 0; count < MAX_PAGES; count++) {
        json_auto_t *page = download_page(next, error);
        if (!page) {
            return NULL;
        }
        json_array_extend(results, json_object_get(page, "results"));
        g_set_str(&next, json_string_value(json_object_get(page, "next")));
        if (!next) {
            return json_incref(results);
        }
    }
    failure(error, "%s: the reply has more than %d pages", url, MAX_PAGES);
    return NULL;
}

bool download_file(const char *url, const char *path, bool (*accept)(const char *path),
                   ChorusError *error) {
    g_autofree char *partial = g_strconcat(path, ".part-XXXXXX", NULL);
    FILE *stream = fdopen(g_mkstemp(partial), "w+b");
    if (!stream) {
        return failure(error, "cannot write beside %s", path);
    }
    const bool done =
        download(url, MAX_FILE_MIB, stream, error) &&
        (accept(partial) || failure(error, "%s: the reply is not the file asked for", url)) &&
        ((fsync(fileno(stream)) == 0 && g_rename(partial, path) == 0) ||
         failure(error, "%s: %s", path, g_strerror(errno)));
    fclose(stream);
    if (!done) {
        g_unlink(partial);
    }
    return done;
}
