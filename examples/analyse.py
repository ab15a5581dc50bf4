"""Runs an analysis, and looks at its posterior: python analyse.py demo.ini"""

import sys

import gwchorus

analysis = gwchorus.Analysis(sys.argv[1], label="from_python", effective_samples=500)
posterior = analysis.run().posterior
print(f"mean chirp mass {posterior['chirp_mass'].mean():.2f}")

print("\nHow well the injection is recovered:")
print(gwchorus.scores(analysis.result_path()))

print("\nThe published fits' weights, averaged over the posterior:")
weights = gwchorus.weights(posterior)
print({name: round(float(weights[name].mean()), 3) for name in weights if "weight_" in name})

print("\nEach model's ln likelihood at the best sample:")
best = posterior.loc[posterior["log_likelihood"].idxmax()]
for model in analysis.models:
    print(f"{model} {analysis.log_likelihood(best, model):.2f}")
