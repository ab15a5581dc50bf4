sources += files(
  'network.c',
  'noise_curve.c',
  'series.c',
  'injection.c',
)
