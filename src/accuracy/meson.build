sources += files(
  'band.c',
  'domain.c',
  'early_start.c',
  'fit.c',
  'fit_set.c',
  'grid.c',
  'least_squares.c',
  'mismatch.c',
  'model_prior.c',
  'peak.c',
  'search.c',
  'templates.c',
  'training.c',
)

published_fits = configuration_data()
published_fits.set_quoted('PUBLISHED_FITS', import('fs').read('published_fits.json').replace('\n', ''))
configure_file(output: 'published_fits.h', configuration: published_fits)
