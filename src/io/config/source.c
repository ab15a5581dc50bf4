#include "io/config/source.h"

#include <string.h>

#include "io/data/digest.h"
#include "io/data/gwosc.h"

static const char FETCH[] = "fetch-open-data-kwargs";

static const Key FETCH_KEYS[] = {
    {.name = "host", .type = TEXT_VALUE},
    {.name = "sample_rate", .type = TEXT_VALUE, .choices = "4096 16384"},
    {.name = "dataset", .type = TEXT_VALUE},
    {.name = "version", .type = WHOLE_VALUE},
    {.name = "cache", .kind = IGNORED},
    {.name = "format", .kind = IGNORED},
    {.name = "timeout", .kind = IGNORED},
    {.name = "verbose", .kind = IGNORED},
    {0},
};

static bool check_open_data(const Config *config, ChorusError *error) {
    const Literal *dictionary = config_value(config, FETCH);
    for (int i = 0; config_has(config, FETCH) && i < dictionary->count; i++) {
        const Key *key = key_find(FETCH_KEYS, dictionary->items[i].key, error);
        if (!key || !value_check(key, &dictionary->items[i], error)) {
            return config_blame(config, FETCH, error);
        }
    }
    return true;
}

static OpenData open_data(const Config *config) {
    const Literal *host = config_entry(config, FETCH, "host");
    const Literal *rate = config_entry(config, FETCH, "sample_rate");
    const Literal *dataset = config_entry(config, FETCH, "dataset");
    const Literal *version = config_entry(config, FETCH, "version");
    const char *usual_host = g_getenv("GWOSC_SERVER_URL"); /* as for the Python client */
    usual_host = usual_host ? usual_host : "https://gwosc.org";
    return (OpenData){.host = host ? host->text : usual_host,
                      .rate_hz = rate ? (int)value_number(rate) : 16384,
                      .dataset = dataset ? dataset->text : NULL,
                      .version = version ? (int)MIN(value_number(version), INT_MAX) : 0};
}

const char *source_key(const Config *config, const char *detector) {
    return config_entry(config, "data-dict", detector) ? "data-dict" : "channel-dict";
}

bool source_check(const Config *config, const char *detector, ChorusError *error) {
    if (!config_has(config, "trigger-time")) {
        return config_refuse(config, "trigger-time", error, "real data needs a GPS time");
    }
    if (config_entry(config, "data-dict", detector)) {
        return true;
    }
    const Literal *channel = config_entry(config, "channel-dict", detector);
    if (channel && same_name(channel->text, "GWOSC")) {
        return check_open_data(config, error);
    }
    return config_refuse(config, "data-dict", error,
                         "there is no data for %s: name its files, give it the channel GWOSC in "
                         "channel-dict, or set zero-noise or gaussian-noise",
                         detector);
}

static bool read_stretch(const Config *config, Stretch *stretch, ChorusError *error) {
    const Literal *files = config_entry(config, "data-dict", stretch->detector);
    if (!files) {
        const OpenData service = open_data(config);
        return stretch_read_open_data(stretch, &service, error) && stretch_check(stretch, error);
    }
    const bool is_list = files->kind == LITERAL_LIST;
    for (int i = 0; i < (is_list ? files->count : 1); i++) {
        if (!stretch_read(stretch, is_list ? files->items[i].text : files->text, error)) {
            return false;
        }
    }
    return stretch_check(stretch, error) || error_within(error, "%.300s", files->text);
}

bool source_read(Config *config, const char *detector, double start_time, double duration_s,
                 Series *series, ChorusError *error) {
    const Literal *name = config_entry(config, "channel-dict", detector);
    g_autofree char *channel = NULL;
    if (name) {
        channel = strchr(name->text, ':') ? g_strdup(name->text)
                                          : g_strdup_printf("%s:%s", detector, name->text);
    }
    Stretch stretch = {.detector = detector,
                       .channel = channel,
                       .start_time = start_time,
                       .duration_s = duration_s};
    const Resampling method =
        config_is(config, "resampling-method", "gwpy") ? RESAMPLE_AS_GWPY : RESAMPLE_AS_LAL;
    if (read_stretch(config, &stretch, error)) {
        digest_numbers(config_content(config), stretch.series.samples, stretch.series.count);
        if (series_resample(&stretch.series, config_number(config, "sampling-frequency"), method,
                            error)) {
            *series = stretch.series;
            return true;
        }
    }
    series_clear(&stretch.series);
    return error_within(error, "%s", detector);
}
