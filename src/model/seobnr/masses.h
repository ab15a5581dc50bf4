/* SEOBNRv5PHM works in units of the total mass, with G = c = 1 and body 1 the heavier.
 *
 * The papers that this folder cites:
 *   Ramos-Buades  arXiv:2303.18046, the precessing model
 *   Pompili       arXiv:2303.18039, the aligned-spin model, its calibration and its merger
 *   Khalil        arXiv:2303.18143, the Hamiltonian and the precession equations
 *   van de Meent  arXiv:2303.18026, the self-force terms of the modes
 *   Note          LIGO-T2300060, the technical note on SEOBNRv5HM
 * Coefficients are those of pyseobnr (arXiv:2303.18203), which defines the model where the papers
 * round a figure or leave a choice open. */
#pragma once

typedef struct {
    double fraction[2]; /* X_1 >= X_2 */
    double nu;          /* X_1 X_2 */
    double delta;       /* X_1 - X_2 */
} Masses;

static inline Masses masses_of(double heavier, double lighter) {
    const double total = heavier + lighter;
    return (Masses){.fraction = {heavier / total, lighter / total},
                    .nu = heavier * lighter / (total * total),
                    .delta = (heavier - lighter) / total};
}
