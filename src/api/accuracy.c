#include "api/arguments.h"
#include "io/accuracy/mismatch_table.h"
#include "io/accuracy/weigher.h"

ChorusWeigher *chorus_weigher_create(ChorusOptions options, ChorusError *error) {
    return check_option_names(options, WEIGHER_OPTIONS, error) ? weigher_create(options, error)
                                                               : NULL;
}

void chorus_weigher_free(ChorusWeigher *weigher) {
    weigher_free(weigher);
}

const char *chorus_weigher_model(const ChorusWeigher *weigher, int model) {
    return model >= 0 && model < weigher->count ? weigher->models[model].name : NULL;
}

bool chorus_weights(const ChorusWeigher *weigher, const ChorusPoints *points, double *mismatches,
                    double *weights, ChorusError *error) {
    g_autoptr(Table) table = table_from_points(points, "the points", error);
    return table && weigher_weigh(weigher, table, mismatches, weights, error);
}

bool chorus_mismatches(const ChorusPoints *points, ChorusOptions options, ChorusProgress progress,
                       double *means, double *deviations, ChorusError *error) {
    static const OptionHelp KNOWN[] = {MISMATCH_OPTIONS, {0}};
    g_autoptr(Table) table = table_from_points(points, "the points", error);
    if (!table || !check_option_names(options, KNOWN, error)) {
        return false;
    }
    g_auto(MismatchTable) task = {0};
    bool prepared = false;
#pragma omp critical(chorus_files)
    prepared = mismatch_table_prepare(table, options, (ChorusProgress){0}, &task, error);
    task.progress = progress; /* only now, so that no callback runs under that lock */
    if (!prepared || !mismatch_table_compute(&task, error)) {
        return false;
    }
    for (int row = 0; row < points->row_count; row++) {
        means[row] = task.means[row];
        deviations[row] = task.deviations[row];
    }
    return true;
}
