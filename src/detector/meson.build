sources += files(
  'calibration.c',
  'network.c',
  'noise_curve.c',
  'series.c',
  'whitening.c',
  'injection.c',
)
