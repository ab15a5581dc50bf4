sources += files(
  'error.c',
  'matrix.c',
  'ode.c',
  'random.c',
  'spline.c',
  'spline_tabulate.c',
  'suggest.c',
  'numpy_random.c',
  'sort.c',
)
