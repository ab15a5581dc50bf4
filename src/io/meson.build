sources += files(
  'text.c',
  'literal.c',
  'arithmetic.c',
  'options.c',
)
