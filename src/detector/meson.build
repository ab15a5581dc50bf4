sources += files(
  'calibration.c',
  'network.c',
  'noise_curve.c',
  'series.c',
  'injection.c',
)
