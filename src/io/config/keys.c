#include "io/config/keys.h"
#include "accuracy/mismatch.h"

#include "base/suggest.h"
#include "io/literal.h"

#define IGNORE(name, why) {name, IGNORED, ANY_VALUE, "None", why, NULL}
#define REFUSE(name, fallback, why) {name, REFUSED, ANY_VALUE, fallback, why, NULL}
#define ARGUMENT(name, models) {name, HONOURED, NUMBER_VALUE, "None", HANDED_ON, models}

static const char ONE_SEGMENT[] = "A run analyses one segment: set `trigger-time`";
static const char NO_SLIDES[] = "Time slides are not supported";
static const char ALL_ORDERS[] = "Models keep their own post-Newtonian orders";
static const char START_LOWER[] = "To start a model lower, give it a `minimum_frequency`";
static const char NO_PYTHON[] = "It configures Python code, which chorus does not run";
static const char NAME_MODELS[] = "Set `waveform-approximant`";
static const char PART_ONLY[] = "It makes LAL return only a part of the waveform";
static const char DATA_SERVERS[] = "chorus asks no server for frames or data quality";
static const char SUBMITTING[] = "It is read only for jobs that `--scheduler` submits";
static const char SCHEDULING[] = "It concerns bilby_pipe's jobs";
static const char SHORTCUTS[] = "It speeds up bilby's likelihood; chorus has its own way";
static const char SAMPLING[] = "chorus has its own sampler";
static const char AFTERWARDS[] = "It asks for further output";
static const char RETIRED[] = "bilby_pipe has retired it";
static const char ALWAYS_CAUGHT[] = "Where a model fails, the likelihood is zero";
static const char NO_TIDES[] = "Black holes have no tides";
static const char SOURCE_MODELS[] =
    "lal_binary_black_hole gwsignal_binary_black_hole multi_model_binary_black_hole";
static const char HANDED_ON[] = "Handed to the model, which refuses a value that it cannot honour";

const Key CONFIGURATION_KEYS[] = {
    /* Data */
    {"detectors", HONOURED, WORDS_VALUE, "None", "Any of H1, L1, V1 and K1", NULL},
    {"trigger-time", HONOURED, NUMBER_VALUE, "None",
     "GPS time of the signal; 0 for a simulation when unset", NULL},
    {"duration", HONOURED, POSITIVE_VALUE, "4", "Of the segment, in seconds", NULL},
    {"post-trigger-duration", HONOURED, NUMBER_VALUE, "2",
     "Seconds from the trigger to the end of the segment", NULL},
    {"sampling-frequency", HONOURED, POSITIVE_VALUE, "4096",
     "In Hz; data at a higher rate is resampled", NULL},
    {"minimum-frequency", HONOURED, ANY_VALUE, "20",
     "In Hz: a number, or one for each detector. Models start at the lowest entry, which may be "
     "one named `waveform`",
     NULL},
    {"maximum-frequency", HONOURED, ANY_VALUE, "None",
     "In Hz: a number, or one for each detector; half the sampling frequency when unset", NULL},
    {"tukey-roll-off", HONOURED, NOT_NEGATIVE_VALUE, "0.4",
     "Seconds over which real data is tapered at each end", NULL},
    {"data-dict", HONOURED, DICT_VALUE, "None",
     "For each detector, a strain file, a list of them or a pattern with `*`", NULL},
    {"data-format", HONOURED, TEXT_VALUE, "None",
     "Checked only: each file's name and content give its format",
     "hdf5 hdf5.gwosc hdf5.losc gwf gwf.lalframe gwf.framecpp gwf.framel txt csv"},
    {"channel-dict", HONOURED, DICT_VALUE, "None",
     "For each detector, its channel in the files; `GWOSC` with no file downloads open data", NULL},
    {"fetch-open-data-kwargs", HONOURED, DICT_VALUE, "None",
     "For downloads: `sample_rate` (16384), `host`, `dataset` and `version`", NULL},
    {"resampling-method", HONOURED, TEXT_VALUE, "lal", "Whose filter to resample with", "lal gwpy"},

    /* Noise */
    {"psd-dict", HONOURED, DICT_VALUE, "None",
     "For each detector, a file of its power spectral density, or the name of a design curve",
     NULL},
    {"asd-dict", HONOURED, DICT_VALUE, "None", "The same for amplitude spectral densities", NULL},
    {"psd-length", HONOURED, WHOLE_VALUE, "32",
     "With no noise file, estimate the noise from this many segments' worth of data", NULL},
    {"psd-maximum-duration", HONOURED, POSITIVE_VALUE, "1024", "But from no more seconds than this",
     NULL},
    {"psd-start-time", HONOURED, NUMBER_VALUE, "None",
     "Where that data starts, in seconds after the segment does; when unset it ends where the "
     "segment starts",
     NULL},
    {"psd-fractional-overlap", HONOURED, NOT_NEGATIVE_VALUE, "0.5",
     "Of the pieces that are averaged", NULL},
    {"psd-method", HONOURED, TEXT_VALUE, "median", "Their median, or their mean", "median welch"},

    /* Calibration */
    {"calibration-model", HONOURED, TEXT_VALUE, "None", "Marginalise over an uncertain calibration",
     "CubicSpline"},
    {"spline-calibration-envelope-dict", HONOURED, DICT_VALUE, "None",
     "For each detector, its envelope file", NULL},
    {"calibration-correction-type", HONOURED, ANY_VALUE, "None",
     "What the envelopes correct: `data` or `template`, or one for each detector. When unset it is "
     "`template` for V1 and `data` for the others",
     NULL},
    {"spline-calibration-amplitude-uncertainty-dict", HONOURED, DICT_VALUE, "None",
     "For a detector with no envelope, the standard deviation as a fraction", NULL},
    {"spline-calibration-phase-uncertainty-dict", HONOURED, DICT_VALUE, "None",
     "The same for the phase, in radians", NULL},
    {"spline-calibration-nodes", HONOURED, WHOLE_VALUE, "10", "Knots of each spline, from 4 to 32",
     NULL},
    {"calibration-marginalization", HONOURED, FLAG_VALUE, "False",
     "Checked only: a `calibration-model` is always marginalised", NULL},

    /* Simulations */
    {"zero-noise", HONOURED, FLAG_VALUE, "False", "Simulate data with no noise", NULL},
    {"gaussian-noise", HONOURED, FLAG_VALUE, "False", "Simulate data with Gaussian noise", NULL},
    {"generation-seed", HONOURED, WHOLE_VALUE, "None",
     "Seeds that noise; drawn at random and recorded when unset", NULL},
    {"n-simulation", HONOURED, WHOLE_VALUE, "0", "0 or 1: a run analyses one segment", NULL},
    {"injection", HONOURED, FLAG_VALUE, "False",
     "Add a signal; `injection-dict` or `injection-file` implies it", NULL},
    {"injection-dict", HONOURED, DICT_VALUE, "None", "The signal's parameters", NULL},
    {"injection-file", HONOURED, TEXT_VALUE, "None", "A table or a bilby_pipe JSON file of them",
     NULL},
    {"injection-numbers", HONOURED, WORDS_VALUE, "None", "Which row of that file, counting from 0",
     NULL},
    {"injection-waveform-approximant", HONOURED, TEXT_VALUE, "None",
     "The signal's model; that of the analysis when unset", NULL},
    {"injection-waveform-arguments", HONOURED, DICT_VALUE, "None",
     "Laid over `waveform-arguments-dict` for the signal", NULL},
    {"injection-frequency-domain-source-model", HONOURED, TEXT_VALUE, "None",
     "Checked only: the model's name decides", SOURCE_MODELS},
    {"numerical-relativity-file", HONOURED, TEXT_VALUE, "None",
     "The simulation that `NR_hdf5` reads", NULL},

    /* Models */
    {"waveform-approximant", HONOURED, WORDS_VALUE, "IMRPhenomPv2",
     "One model, or several between commas", NULL},
    {"waveform-arguments-dict", HONOURED, DICT_VALUE, "None",
     "Arguments for every model, and dictionaries of them under the names of single models", NULL},
    {"mode-array", HONOURED, ANY_VALUE, "None", "The modes to keep, as `[[2, 2], [2, -2]]`", NULL},
    {"reference-frequency", HONOURED, POSITIVE_VALUE, "20",
     "In Hz: where spins and phase are defined", NULL},
    {"frequency-domain-source-model", HONOURED, TEXT_VALUE, "lal_binary_black_hole",
     "bilby_nr's sets the default of `model-prior`; otherwise the model's name decides",
     SOURCE_MODELS},
    {"waveform-generator", HONOURED, TEXT_VALUE,
     "bilby.gw.waveform_generator.LALCBCWaveformGenerator",
     "Checked only: these all give the same waveforms",
     "WaveformGenerator LALCBCWaveformGenerator GWSignalWaveformGenerator"},
    {"likelihood-type", HONOURED, TEXT_VALUE, "GravitationalWaveTransient",
     "Checked only: these all stand for the Whittle likelihood",
     "GravitationalWaveTransient MBGravitationalWaveTransient "
     "RelativeBinningGravitationalWaveTransient"},

    /* Priors */
    {"prior-dict", HONOURED, DICT_VALUE, "None", "The prior on the binary", NULL},
    {"prior-file", HONOURED, TEXT_VALUE, "None",
     "The same in a file, or the name of one of bilby_pipe's", NULL},
    {"default-prior", HONOURED, TEXT_VALUE, "BBHPriorDict",
     "The class of bilby that holds the prior", NULL},
    {"deltaT", HONOURED, POSITIVE_VALUE, "0.2",
     "Width in seconds of the prior on time, unless the prior has its own", NULL},
    {"cosmology", HONOURED, TEXT_VALUE, "Planck15", "Relates distance to redshift", NULL},
    {"enforce-signal-duration", HONOURED, FLAG_VALUE, "True",
     "Refuse a prior or an injection whose signals outlast the segment", NULL},
    {"model-prior", HONOURED, TEXT_VALUE, "None",
     "`published`, `uniform`, `exact`, or a file from `chorus fit`. When unset it is `published`, "
     "or what a "
     "bilby_nr configuration says",
     NULL},
    {"model-prior-reference", HONOURED, TEXT_VALUE, "NRHybSur3dq8",
     "What `model-prior = exact` compares the models with", NULL},
    {"model-prior-psd", HONOURED, TEXT_VALUE, DEFAULT_MISMATCH_NOISE,
     "The noise curve of those comparisons: a file, or a design curve's name", NULL},
    {"model-prior-power", HONOURED, ANY_VALUE, "None",
     "A model's prior weight is its mismatch to minus this power: 4 when unset, and `inf` for the "
     "best model alone",
     NULL},

    /* The run */
    {"label", HONOURED, TEXT_VALUE, "label", "Begins the names of the result files", NULL},
    {"outdir", HONOURED, TEXT_VALUE, "outdir", "Their folder", NULL},
    {"overwrite-outdir", HONOURED, FLAG_VALUE, "False", "Replace the results of another analysis",
     NULL},
    {"result-format", HONOURED, TEXT_VALUE, "hdf5", "Of the result files", "hdf5 json"},
    {"effective-samples", HONOURED, WHOLE_VALUE, "3000", "For each result that a run writes", NULL},
    {"sampling-seed", HONOURED, WHOLE_VALUE, "None",
     "Seeds the run; drawn at random and recorded when unset", NULL},
    {"threads", HONOURED, WHOLE_VALUE, "None", "`request-cpus` when unset", NULL},
    {"request-cpus", HONOURED, WHOLE_VALUE, "None",
     "Threads, up to the number of cores; all of them when unset", NULL},

    /* Not supported */
    REFUSE("calibration-lookup-table", "None", "Curves come from the envelopes, not from a table"),
    REFUSE("gps-tuple", "None", ONE_SEGMENT),
    REFUSE("gps-file", "None", ONE_SEGMENT),
    REFUSE("timeslide-file", "None", NO_SLIDES),
    REFUSE("timeslide-dict", "None", NO_SLIDES),
    REFUSE("time-reference", "geocent", "The prior on time is at the Earth's centre"),
    REFUSE("pn-spin-order", "-1", ALL_ORDERS),
    REFUSE("pn-phase-order", "-1", ALL_ORDERS),
    REFUSE("pn-amplitude-order", "0", START_LOWER),
    REFUSE("conversion-function", "None", NO_PYTHON),
    REFUSE("extra-likelihood-kwargs", "None", NO_PYTHON),
    REFUSE("waveform-generator-constructor-dict", "None", NO_PYTHON),
    REFUSE("injection-waveform-generator-constructor-dict", "None", NO_PYTHON),
    REFUSE("reweighting-configuration", "None", "Run the second configuration itself"),

    /* No effect on the posterior */
    IGNORE("allow-tape", DATA_SERVERS),
    IGNORE("data-find-url", DATA_SERVERS),
    IGNORE("data-find-urltype", DATA_SERVERS),
    IGNORE("frame-type-dict", DATA_SERVERS),
    IGNORE("ignore-gwpy-data-quality-check", DATA_SERVERS),
    IGNORE("accounting", SUBMITTING),
    IGNORE("accounting-user", SUBMITTING),
    IGNORE("condor-job-priority", SUBMITTING),
    IGNORE("email", SUBMITTING),
    IGNORE("environment-variables", SUBMITTING),
    IGNORE("getenv", SUBMITTING),
    IGNORE("notification", SUBMITTING),
    IGNORE("queue", SUBMITTING),
    IGNORE("request-disk", SUBMITTING),
    IGNORE("request-memory", SUBMITTING),
    IGNORE("scheduler-analysis-time", SUBMITTING),
    IGNORE("scheduler-args", SUBMITTING),
    IGNORE("scheduler-module", SUBMITTING),
    IGNORE("additional-transfer-paths", SCHEDULING),
    IGNORE("analysis-executable", SCHEDULING),
    IGNORE("analysis-executable-parser", SCHEDULING),
    IGNORE("conda-env", SCHEDULING),
    IGNORE("container", SCHEDULING),
    IGNORE("desired-sites", SCHEDULING),
    IGNORE("disable-hdf5-locking", SCHEDULING),
    IGNORE("generation-pool", SCHEDULING),
    IGNORE("local", SCHEDULING),
    IGNORE("local-generation", SCHEDULING),
    IGNORE("local-plot", SCHEDULING),
    IGNORE("log-directory", SCHEDULING),
    IGNORE("osg", SCHEDULING),
    IGNORE("periodic-restart-time", SCHEDULING),
    IGNORE("request-memory-generation", SCHEDULING),
    IGNORE("scheduler", SCHEDULING),
    IGNORE("scheduler-env", SCHEDULING),
    IGNORE("scitoken-issuer", SCHEDULING),
    IGNORE("submit", SCHEDULING),
    IGNORE("transfer-files", SCHEDULING),
    IGNORE("verbose", SCHEDULING),
    IGNORE("number-of-response-curves", SHORTCUTS),
    IGNORE("distance-marginalization", SHORTCUTS),
    IGNORE("distance-marginalization-lookup-table", SHORTCUTS),
    IGNORE("epsilon", SHORTCUTS),
    IGNORE("fiducial-parameters", SHORTCUTS),
    IGNORE("jitter-time", SHORTCUTS),
    IGNORE("phase-marginalization", SHORTCUTS),
    IGNORE("reference-frame", SHORTCUTS),
    IGNORE("roq-folder", SHORTCUTS),
    IGNORE("roq-linear-matrix", SHORTCUTS),
    IGNORE("roq-quadratic-matrix", SHORTCUTS),
    IGNORE("roq-scale-factor", SHORTCUTS),
    IGNORE("roq-weight-format", SHORTCUTS),
    IGNORE("roq-weights", SHORTCUTS),
    IGNORE("time-marginalization", SHORTCUTS),
    IGNORE("update-fiducial-parameters", SHORTCUTS),
    IGNORE("calibration-prior-boundary", SAMPLING),
    IGNORE("n-parallel", SAMPLING),
    IGNORE("reweight-nested-samples", SAMPLING),
    IGNORE("sampler", SAMPLING),
    IGNORE("sampler-kwargs", SAMPLING),
    IGNORE("coherence-test", AFTERWARDS),
    IGNORE("create-summary", AFTERWARDS),
    IGNORE("existing-dir", AFTERWARDS),
    IGNORE("final-result", AFTERWARDS),
    IGNORE("final-result-nsamples", AFTERWARDS),
    IGNORE("generation-function", AFTERWARDS),
    IGNORE("plot-calibration", AFTERWARDS),
    IGNORE("plot-corner", AFTERWARDS),
    IGNORE("plot-data", AFTERWARDS),
    IGNORE("plot-format", AFTERWARDS),
    IGNORE("plot-injection", AFTERWARDS),
    IGNORE("plot-marginal", AFTERWARDS),
    IGNORE("plot-skymap", AFTERWARDS),
    IGNORE("plot-spectrogram", AFTERWARDS),
    IGNORE("plot-trace", AFTERWARDS),
    IGNORE("plot-waveform", AFTERWARDS),
    IGNORE("postprocessing-arguments", AFTERWARDS),
    IGNORE("postprocessing-executable", AFTERWARDS),
    IGNORE("single-postprocessing-arguments", AFTERWARDS),
    IGNORE("single-postprocessing-executable", AFTERWARDS),
    IGNORE("summarypages-arguments", AFTERWARDS),
    IGNORE("webdir", AFTERWARDS),
    IGNORE("create-plots", RETIRED),
    IGNORE("online-pe", RETIRED),
    IGNORE("singularity-image", RETIRED),
    IGNORE("catch-waveform-errors", ALWAYS_CAUGHT),
    IGNORE("pn-tidal-order", NO_TIDES),
    {0},
};

const Key WAVEFORM_KEYS[] = {
    {"minimum_frequency", HONOURED, POSITIVE_VALUE, "None", "In Hz: where the (2,2) mode starts",
     NULL},
    {"maximum_frequency", HONOURED, POSITIVE_VALUE, "None", "In Hz; it may not cut into the band",
     NULL},
    {"reference_frequency", HONOURED, POSITIVE_VALUE, "None", "In Hz, and the same for every model",
     NULL},
    {"mode_array", HONOURED, ANY_VALUE, "None", "As `mode-array`", NULL},
    {"numerical_relativity_file", HONOURED, TEXT_VALUE, "None", "As `numerical-relativity-file`",
     NULL},
    {"match_interpolant", HONOURED, TEXT_VALUE, "None",
     "bilby_nr's Pade interpolant is `model-prior = published`, and none is `uniform`", NULL},
    {"use_best_match", HONOURED, FLAG_VALUE, "False", "bilby_nr's: `model-prior-power = inf`",
     NULL},
    ARGUMENT("lmax_nyquist", "SEOBNRv5"),
    ARGUMENT("PhenomXPrecVersion", "IMRPhenomX IMRPhenomTP"),
    ARGUMENT("PhenomXPFinalSpinMod", "IMRPhenomX IMRPhenomTP"),
    ARGUMENT("PhenomTHMInspiralVersion", "IMRPhenomT"),
    ARGUMENT("PhenomTPHMMergerVersion", "IMRPhenomTP"),
    ARGUMENT("PhenomXAntisymmetricWaveform", "IMRPhenomX"),
    ARGUMENT("PhenomXHMAmpInterpolMB", "IMRPhenomX"),
    ARGUMENT("PhenomXHMInspiralAmpFitsVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXHMInspiralAmpFreqsVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXHMInspiralAmpVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXHMInspiralPhaseVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXHMIntermediateAmpFitsVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXHMIntermediateAmpFreqsVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXHMIntermediateAmpVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXHMIntermediatePhaseVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXHMPhaseRef21", "IMRPhenomX"),
    ARGUMENT("PhenomXHMReleaseVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXHMRingdownAmpFitsVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXHMRingdownAmpFreqsVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXHMRingdownAmpVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXHMRingdownPhaseVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXHMThresholdMband", "IMRPhenomX"),
    ARGUMENT("PhenomXInspiralAmpVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXInspiralPhaseVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXIntermediateAmpVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXIntermediatePhaseVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXPConvention", "IMRPhenomX"),
    ARGUMENT("PhenomXPExpansionOrder", "IMRPhenomX"),
    ARGUMENT("PhenomXPHMMBandVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXPHMThresholdMband", "IMRPhenomX"),
    ARGUMENT("PhenomXPHMTwistPhenomHM", "IMRPhenomX"),
    ARGUMENT("PhenomXPHMUseModes", "IMRPhenomX"),
    ARGUMENT("PhenomXPNRForceXHMAlignment", "IMRPhenomX"),
    ARGUMENT("PhenomXPNRInterpTolerance", "IMRPhenomX"),
    ARGUMENT("PhenomXPNRUseTunedAngles", "IMRPhenomX"),
    ARGUMENT("PhenomXPNRUseTunedCoprec", "IMRPhenomX"),
    ARGUMENT("PhenomXPNRUseTunedCoprec33", "IMRPhenomX"),
    ARGUMENT("PhenomXPSpinTaylorCoarseFactor", "IMRPhenomX"),
    ARGUMENT("PhenomXPTransPrecessionMethod", "IMRPhenomX"),
    ARGUMENT("PhenomXRingdownAmpVersion", "IMRPhenomX"),
    ARGUMENT("PhenomXRingdownPhaseVersion", "IMRPhenomX"),
    REFUSE("match_to_weight", "None", "Set `model-prior-power`"),
    REFUSE("waveform_approximant", "None", NAME_MODELS),
    REFUSE("waveform_approximant_list", "None", NAME_MODELS),
    REFUSE("pn_spin_order", "-1", ALL_ORDERS),
    REFUSE("pn_phase_order", "-1", ALL_ORDERS),
    REFUSE("pn_amplitude_order", "0", START_LOWER),
    REFUSE("PhenomXPSpinTaylorVersion", "None", "Only SpinTaylorT4, the default, is supported"),
    REFUSE("PhenomXReturnCoPrec", "0", PART_ONLY),
    REFUSE("PhenomXOnlyReturnPhase", "0", PART_ONLY),
    REFUSE("PhenomXPHMPrecModes", "0", PART_ONLY),
    REFUSE("PhenomXPHMModesL0Frame", "0", PART_ONLY),
    IGNORE("catch_waveform_errors", ALWAYS_CAUGHT),
    IGNORE("pn_tidal_order", NO_TIDES),
    {0},
};

const Key *key_find(const Key *table, const char *name, ChorusError *error) {
    for (const Key *key = table; key->name; key++) {
        if (same_name(key->name, name)) {
            return key;
        }
    }
    Suggestion suggestion = {.typed = name};
    for (const Key *key = table; key->name; key++) {
        suggestion_offer(&suggestion, key->name);
    }
    bad_input(error, "unknown key %.80s; the nearest known one is %s", name, suggestion.nearest);
    return NULL;
}
