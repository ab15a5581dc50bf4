sources += files(
  'harmonics.c',
  'lal_approximant.c',
  'lal_catalogue.c',
  'lal_settings.c',
  'model.c',
  'spin_precession.c',
  'polarisations.c',
)
