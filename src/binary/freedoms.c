#include "binary/freedoms.h"

#include "base/names.h"

/* Quantities that describe the same freedom, and the sets of them that fix it exactly once. */
typedef struct {
    uint64_t choices[10];
    const char *advice;
} Freedom;

#define ONE(a) (UINT64_C(1) << (a))
#define TWO(a, b) (ONE(a) | ONE(b))
#define WITH_A_RATIO(a) TWO(a, MASS_RATIO), TWO(a, SYMMETRIC_MASS_RATIO)

static const Freedom FREEDOMS[] = {
    {{TWO(MASS_1, MASS_2), WITH_A_RATIO(CHIRP_MASS), WITH_A_RATIO(TOTAL_MASS), WITH_A_RATIO(MASS_1),
      WITH_A_RATIO(MASS_2)},
     "mass_1 and mass_2, or one mass and one mass ratio; the others may be a Constraint"},
    {{TWO(A_1, TILT_1), TWO(A_1, COS_TILT_1), ONE(CHI_1)},
     "a_1 with tilt_1 or cos_tilt_1, or chi_1 alone"},
    {{TWO(A_2, TILT_2), TWO(A_2, COS_TILT_2), ONE(CHI_2)},
     "a_2 with tilt_2 or cos_tilt_2, or chi_2 alone"},
    {{ONE(THETA_JN), ONE(COS_THETA_JN)}, "either theta_jn or cos_theta_jn"},
    {{ONE(PHI_12)}, "phi_12"},
    {{ONE(PHI_JL)}, "phi_jl"},
    {{ONE(PHASE)}, "phase"},
    {{ONE(PSI)}, "psi"},
    {{ONE(RA)}, "ra"},
    {{ONE(DEC)}, "dec"},
    {{ONE(LUMINOSITY_DISTANCE)}, "luminosity_distance"},
    {{ONE(GEOCENT_TIME)}, "geocent_time, or trigger-time and deltaT"},
};

static bool check_freedom(const Prior *prior, const Freedom *freedom, ChorusError *error) {
    uint64_t members = 0;
    for (const uint64_t *choice = freedom->choices; *choice; choice++) {
        members |= *choice;
    }
    uint64_t given = 0;
    g_autoptr(GString) names = g_string_new(NULL);
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        if (members & ONE(quantity) && prior_distribution(prior, quantity)) {
            list_name(names, quantity_name(quantity));
            given |= ONE(quantity);
        }
    }
    bool too_few = false;
    for (const uint64_t *choice = freedom->choices; *choice; choice++) {
        if (*choice == given) {
            return true;
        }
        too_few |= (given & ~*choice) == 0;
    }
    if (!given) {
        return bad_input(error, "the prior under-determines the binary: give %s", freedom->advice);
    }
    return bad_input(error, "the prior %s-determines the binary with %s: give %s",
                     too_few ? "under" : "over", names->str, freedom->advice);
}

bool check_freedoms(const Prior *prior, ChorusError *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(FREEDOMS); i++) {
        if (!check_freedom(prior, &FREEDOMS[i], error)) {
            return false;
        }
    }
    return true;
}
