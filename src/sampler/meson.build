sources += files(
  'draws.c',
  'ellipsoid.c',
  'mixture.c',
  'perceptron.c',
  'proposal.c',
  'sampler.c',
  'scouts.c',
  'surrogate.c',
  'sweep.c',
  'weights.c',
)
