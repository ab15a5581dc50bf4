project('chorus', 'c', version: '0.1.0', license: 'GPL-3.0-or-later', meson_version: '>=1.3',
  default_options: ['c_std=c17', 'warning_level=2', 'optimization=3', 'debug=true'])

compiler = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DCHORUS_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes',
  # These let loops vectorise, and keep NaN and infinity as IEEE 754 has them.
  compiler.get_supported_arguments('-fno-math-errno', '-fno-trapping-math', '-ffp-contract=fast',
    '-fcx-limited-range'),
  language: 'c')

libraries = [dependency('openmp'), compiler.find_library('m')]
# The two lal_private.h of src/model describe this release.
libraries += dependency('lalsimulation', version: '==6.2.0', include_type: 'system')
foreach name : ['lalsupport', 'lal', 'fftw3', 'fftw3f', 'framel', 'glib-2.0', 'gsl', 'hdf5', 'jansson', 'libcurl', 'zlib']
  libraries += dependency(name, method: 'pkg-config', include_type: 'system')
endforeach
headers = include_directories('include', 'src')

sources = []
foreach folder : ['base', 'binary', 'model', 'detector', 'likelihood', 'accuracy', 'sampler',
    'analysis', 'judging', 'io', 'api']
  subdir('src' / folder)
endforeach

# A wheel finds the libraries of the environment that it is installed in. Its program goes to
# PREFIX/bin, and its library to PREFIX/lib/pythonX.Y/site-packages/gwchorus.
wheel = get_option('wheel')
program_search = wheel ? ['-Wl,-rpath,$ORIGIN/../lib'] : []
library_search = wheel ? ['-Wl,-rpath,$ORIGIN/../../..'] : []
library_folder = get_option('libdir')
if wheel
  site_packages = import('python').find_installation(pure: false).get_install_dir()
  library_folder = site_packages / 'gwchorus'
  install_subdir('python/gwchorus', install_dir: site_packages, install_tag: 'runtime')
endif

exports = meson.current_source_dir() / 'src/api/exports.map'
libchorus = shared_library('chorus', sources, include_directories: headers,
  dependencies: libraries, gnu_symbol_visibility: 'hidden', link_depends: exports,
  link_args: ['-Wl,--version-script=' + exports, library_search],
  install: true, install_dir: library_folder, install_tag: 'runtime')
archive = static_library('chorus', objects: libchorus.extract_all_objects(recursive: false))
internals = declare_dependency(link_with: archive,
  include_directories: headers, dependencies: libraries)

subdir('src/cli')
executable('chorus', program_sources, dependencies: internals, link_args: program_search,
  install: true)
executable('bench_models', 'bench/models.c', dependencies: internals, build_by_default: false)
executable('bench_seobnr_calls', 'bench/seobnr_calls.c', dependencies: internals,
  build_by_default: false)
executable('fuzz', 'tests/fuzz/fuzz.c', dependencies: internals, build_by_default: false)

install_headers('include/chorus.h')
import('pkgconfig').generate(name: 'chorus', libraries: ['-L${libdir}', '-Wl,-rpath,${libdir}', '-lchorus'],
  description: 'Multi-model inference for merging black holes')

if get_option('tests')
  subdir('tests')
endif
