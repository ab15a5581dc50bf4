sources += files(
  'harmonics.c',
  'model.c',
  'spin_precession.c',
  'polarisations.c',
)
