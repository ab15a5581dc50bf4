#include "model/lal_catalogue.h"

#include <glib.h>
#include <string.h>

static const char ZENODO[] = "https://zenodo.org/records/14999310";
static const char EXTRA[] = "https://git.ligo.org/lscsoft/lalsuite-extra";

#define PHENOM(name) {.approximant = (name), .reentrant = true, .takes_any_frequencies = true}

/* Those that differ from the defaults. */
static const LalEntry PARTICULARS[] = {
    PHENOM(IMRPhenomD),
    PHENOM(IMRPhenomHM),
    PHENOM(IMRPhenomPv2),
    PHENOM(IMRPhenomXAS),
    PHENOM(IMRPhenomXHM),
    /* LAL reads memory that it has not set, and now and then errs by a few per cent. */
    {.approximant = IMRPhenomXP, .unsound = true},
    PHENOM(IMRPhenomXPHM),
    /* Not IMRPhenomXO4a or XPNR. Their tuned opening angle passes through static arrays, and they
     * smooth their asymmetric mode over 81 neighbours in the list, however far apart. */
    {.approximant = IMRPhenomPv3, .reentrant = true},
    {.approximant = IMRPhenomPv3HM, .reentrant = true},
    {.approximant = IMRPhenomT, .reentrant = true},
    {.approximant = IMRPhenomTHM, .reentrant = true},
    /* Their angles have an error of first order in the time step. */
    {.approximant = IMRPhenomTP, .reentrant = true, .nyquist_hz = 16384},
    {.approximant = IMRPhenomTPHM, .reentrant = true, .nyquist_hz = 16384},
    {.approximant = TaylorF2, .reentrant = true},
    {.approximant = NRSur7dq2,
     .reentrant = true,
     .allowed = {3.01, 1},
     .trained = {2.01, 0.81},
     .data_file = "NRSur7dq2.h5",
     .data_source = EXTRA},
    {.approximant = NRSur7dq4,
     .reentrant = true,
     .allowed = {6.01, 1},
     .trained = {4.01, 0.81},
     .data_file = "NRSur7dq4_v1.0.h5",
     .data_source = ZENODO},
    {.approximant = NRHybSur3dq8,
     .allowed = {10.1, 0.91},
     .trained = {8.1, 0.81},
     .data_file = "NRHybSur3dq8_lal_v1.0.h5",
     .data_source = ZENODO},
    {.approximant = NRSur4d2s, .data_file = "NRSur4d2s_FDROM.hdf5", .data_source = EXTRA},
    {.approximant = SEOBNRv4_ROM, .data_file = "SEOBNRv4ROM_v3.0.hdf5", .data_source = ZENODO},
    {.approximant = SEOBNRv4HM_ROM, .data_file = "SEOBNRv4HMROM_v1.0.hdf5", .data_source = ZENODO},
    {.approximant = SEOBNRv5_ROM, .data_file = "SEOBNRv5ROM_v1.0.hdf5", .data_source = ZENODO},
    {.approximant = SEOBNRv5HM_ROM, .data_file = "SEOBNRv5HMROM_v1.0.hdf5", .data_source = ZENODO},
};

/* Parts of the names of neutron-star models, and of what is no model. */
static const char *const EXCLUDED[] = {"Tid",           "NSBH",    "v2T",           "v4T",
                                       "TEOBResum_ROM", "NR_hdf5", "ExternalPython"};

static const char *black_hole_name(Approximant approximant) {
    if (!XLALSimInspiralImplementedFDApproximants(approximant) &&
        !XLALSimInspiralImplementedTDApproximants(approximant)) {
        return NULL;
    }
    const char *name = XLALSimInspiralGetStringFromApproximant(approximant);
    for (size_t i = 0; name && i < G_N_ELEMENTS(EXCLUDED); i++) {
        if (strstr(name, EXCLUDED[i])) {
            return NULL;
        }
    }
    return name;
}

static LalEntry entry_of(Approximant approximant) {
    for (size_t i = 0; i < G_N_ELEMENTS(PARTICULARS); i++) {
        if (PARTICULARS[i].approximant == approximant) {
            return PARTICULARS[i];
        }
    }
    return (LalEntry){.approximant = approximant};
}

bool lal_find(const char *name, LalEntry *entry) {
    if (g_ascii_strcasecmp(name, SPIN_TAYLOR_NAME) == 0) {
        *entry = entry_of(IMRPhenomXPHM);
        entry->name = SPIN_TAYLOR_NAME;
        return true;
    }
    for (Approximant approximant = 0; approximant < NumApproximants; approximant++) {
        const char *known = black_hole_name(approximant);
        if (known && g_ascii_strcasecmp(name, known) == 0) {
            *entry = entry_of(approximant);
            entry->name = known;
            return true;
        }
    }
    return false;
}

void lal_offer_names(Suggestion *suggestion) {
    suggestion_offer(suggestion, SPIN_TAYLOR_NAME);
    for (Approximant approximant = 0; approximant < NumApproximants; approximant++) {
        const char *known = black_hole_name(approximant);
        if (known) {
            suggestion_offer(suggestion, known);
        }
    }
}
