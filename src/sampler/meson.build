sources += files(
  'diagnosis.c',
  'draws.c',
  'ellipsoid.c',
  'mixture.c',
  'perceptron.c',
  'proposal.c',
  'rounds.c',
  'sampler.c',
  'scouts.c',
  'surrogate.c',
  'sweep.c',
  'weights.c',
)
