#include <glib.h>
#include <stdio.h>

#include "analysis/history.h"
#include "cli/command.h"
#include "io/data/simulation_file.h"

static bool history(const Arguments *arguments, ChorusError *error) {
    g_autoptr(GChecksum) unused = g_checksum_new(G_CHECKSUM_SHA256);
    Simulation *simulation = simulation_read(arguments->operands[0], unused, error);
    if (!simulation) {
        return false;
    }
    int count = 0;
    g_autofree Moment *moments = simulation_history(simulation, &count);
    simulation_free(simulation);
    puts("time\ts_1x\ts_1y\ts_1z\ts_2x\ts_2y\ts_2z\tplus_l\tcross_l\tplus_j\tcross_j");
    for (const Moment *moment = moments; moment < moments + count; moment++) {
        printf("%.3f", moment->time);
        for (int body = 0; body < 2; body++) {
            const Vector3 spin = moment->spin[body];
            printf("\t%.6g\t%.6g\t%.6g", spin.x, spin.y, spin.z);
        }
        for (Frame frame = 0; frame < FRAMES; frame++) {
            printf("\t%.6g\t%.6g", creal(moment->strain[frame]), -cimag(moment->strain[frame]));
        }
        putchar('\n');
    }
    return true;
}

const Command HISTORY_COMMAND = {
    .name = "history",
    .operands = "SIMULATION",
    .summary = "Print a simulation's spins and strain against time",
    .least_operands = 1,
    .most_operands = 1,
    .run = history,
};
