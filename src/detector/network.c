#include "detector/network.h"

#include <glib.h>
#include <lal/Date.h>
#include <lal/LALDetectors.h>
#include <math.h>

static const int SITES[MAX_DETECTORS] = {LAL_LHO_4K_DETECTOR, LAL_LLO_4K_DETECTOR,
                                         LAL_VIRGO_DETECTOR, LAL_KAGRA_DETECTOR};

bool detector_named(const char *name, Detector *detector, ChorusError *error) {
    for (int i = 0; i < MAX_DETECTORS; i++) {
        const LALDetector *site = &lalCachedDetectors[SITES[i]];
        if (g_ascii_strcasecmp(name, site->frDetector.prefix) != 0) {
            continue;
        }
        *detector = (Detector){0};
        g_strlcpy(detector->name, site->frDetector.prefix, sizeof detector->name);
        for (int row = 0; row < 3; row++) {
            detector->position_s[row] = site->location[row] / LAL_C_SI;
            for (int column = 0; column < 3; column++) {
                detector->tensor[row][column] = site->response[row][column];
            }
        }
        return true;
    }
    return bad_input(error, "unknown detector %s; the known ones are H1, L1, V1 and K1", name);
}

void network_clear(Network *network) {
    for (int i = 0; i < network->count; i++) {
        g_clear_pointer(&network->detectors[i].strain, g_free);
        g_clear_pointer(&network->detectors[i].inverse_psd, g_free);
    }
}

double sidereal_angle(double gps_time) {
    LIGOTimeGPS time;
    if (!XLALGPSSetREAL8(&time, gps_time)) {
        return NAN;
    }
    return fmod(XLALGreenwichMeanSiderealTime(&time), 2 * M_PI);
}

/* Anderson et al., gr-qc/0008066, appendix B. x and y span the plane of the wave. */
Response detector_response(const Detector *detector, const Parameters *parameters) {
    const double longitude = parameters->ra - sidereal_angle(parameters->geocent_time);
    const double dec = parameters->dec;
    const double source[3] = {cos(dec) * cos(longitude), cos(dec) * sin(longitude), sin(dec)};
    const double west[3] = {sin(longitude), -cos(longitude), 0};
    const double north[3] = {-sin(dec) * cos(longitude), -sin(dec) * sin(longitude), cos(dec)};
    double x[3];
    double y[3];
    for (int i = 0; i < 3; i++) {
        x[i] = cos(parameters->psi) * west[i] + sin(parameters->psi) * north[i];
        y[i] = cos(parameters->psi) * north[i] - sin(parameters->psi) * west[i];
    }
    Response response = {0};
    for (int i = 0; i < 3; i++) {
        response.delay_s -= source[i] * detector->position_s[i];
        for (int j = 0; j < 3; j++) {
            response.plus += detector->tensor[i][j] * (x[i] * x[j] - y[i] * y[j]);
            response.cross += detector->tensor[i][j] * (x[i] * y[j] + y[i] * x[j]);
        }
    }
    return response;
}
