#include "accuracy/domain.h"

#include <glib.h>
#include <math.h>

#include "base/vector3.h"

/* A binary on the edge stays inside, in spite of rounding in the conversions. */
static const double EDGE_TOLERANCE = 1e-9;

const char *const PARALLEL_SPINS[] = {"chi_par", "chi_eff", NULL};

const char *fit_variable_name(FitVariable variable) {
    static const char *const NAMES[FIT_VARIABLE_COUNT] = {
        "mass_ratio", "total_mass", "a_1",     "a_2",     "chi_1",
        "chi_2",      "chi_perp",   "chi_par", "chi_eff",
    };
    return NAMES[variable];
}

Domain domain_unbounded(void) {
    Domain domain;
    for (int v = 0; v < FIT_VARIABLE_COUNT; v++) {
        domain.minimum[v] = -INFINITY;
        domain.maximum[v] = INFINITY;
    }
    return domain;
}

static double clip(const Domain *domain, FitVariable variable, double value) {
    return CLAMP(value, domain->minimum[variable], domain->maximum[variable]);
}

/* Returns the clipped magnitude. */
static double clip_spin(const Domain *domain, FitVariable variable, const double spin[3],
                        double clipped[3]) {
    const double magnitude = vector3_length(vector3_load(spin));
    const double allowed = clip(domain, variable, magnitude);
    const double scale = magnitude > 0 ? allowed / magnitude : 0;
    for (int i = 0; i < 3; i++) {
        clipped[i] = scale * spin[i];
    }
    return allowed;
}

FitPoint domain_nearest(const Domain *domain, const Binary *binary) {
    const bool ordered = binary->mass_1_msun >= binary->mass_2_msun;
    const double heavy = ordered ? binary->mass_1_msun : binary->mass_2_msun;
    const double light = ordered ? binary->mass_2_msun : binary->mass_1_msun;
    const double q = clip(domain, FIT_MASS_RATIO, light / heavy);
    double s1[3];
    double s2[3];
    FitPoint point;
    double *value = point.value;
    value[FIT_MASS_RATIO] = q;
    value[FIT_TOTAL_MASS] = clip(domain, FIT_TOTAL_MASS, heavy + light);
    value[FIT_A_1] = clip_spin(domain, FIT_A_1, ordered ? binary->spin_1 : binary->spin_2, s1);
    value[FIT_A_2] = clip_spin(domain, FIT_A_2, ordered ? binary->spin_2 : binary->spin_1, s2);

    /* The total spin over M^2: equations 11 and 12 of arXiv:2409.19404, with chi_par signed. */
    double total[3];
    for (int i = 0; i < 3; i++) {
        total[i] = (s1[i] + q * q * s2[i]) / ((1 + q) * (1 + q));
    }
    value[FIT_CHI_1] = s1[2];
    value[FIT_CHI_2] = s2[2];
    value[FIT_CHI_PERP] = sqrt(total[0] * total[0] + total[1] * total[1]);
    value[FIT_CHI_PAR] = total[2];
    value[FIT_CHI_EFF] = (s1[2] + q * s2[2]) / (1 + q);
    for (FitVariable v = FIT_CHI_1; v < FIT_VARIABLE_COUNT; v++) {
        value[v] = clip(domain, v, value[v]);
    }
    return point;
}

FitPoint fit_point(const Binary *binary) {
    const Domain everywhere = domain_unbounded();
    return domain_nearest(&everywhere, binary);
}

bool domain_holds(const Domain *domain, const Binary *binary) {
    const FitPoint point = fit_point(binary);
    for (FitVariable v = 0; v < FIT_VARIABLE_COUNT; v++) {
        if (fabs(clip(domain, v, point.value[v]) - point.value[v]) > EDGE_TOLERANCE) {
            return false;
        }
    }
    return true;
}
