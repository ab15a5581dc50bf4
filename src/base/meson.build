sources += files(
  'error.c',
  'matrix.c',
  'names.c',
  'numpy_random.c',
  'ode.c',
  'random.c',
  'sort.c',
  'spline.c',
  'spline_tabulate.c',
  'suggest.c',
)
