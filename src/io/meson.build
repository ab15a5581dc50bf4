sources += files(
  'text.c',
  'literal.c',
  'arithmetic.c',
  'options.c',
  'prior_class.c',
  'prior_json.c',
  'prior_reader.c',
  'table.c',
  'table_points.c',
  'table_read.c',
)
