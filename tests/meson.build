cmocka = dependency('cmocka', include_type: 'system')

foreach name : [
  'api',
  'calibration',
  'detector',
  'literal',
  'number',
  'coordinates',
  'likelihood',
  'model_prior',
  'lal_approximant',
  'elementary',
  'ode',
  'ranks',
  'phenomx',
  'phenomt',
  'time_domain',
  'seobnr',
  'seobnr_stages',
  'spin_precession',
  'sampler',
  'spline',
  'divergence',
  'frames',
  'prior',
]
  test(name, executable('test_' + name, 'unit' / 'test_' + name + '.c',
    dependencies: [internals, cmocka]), workdir: meson.current_source_dir(), timeout: 300)
endforeach
