sources += files(
  'error.c',
  'ode.c',
  'random.c',
  'spline.c',
  'suggest.c',
)
