# rattler-build build --recipe conda/recipe.yaml --channel conda-forge
package:
  name: gwchorus
  version: 0.1.0

source:
  path: ..

build:
  skip: not linux
  script:
    - $PYTHON -m pip install . --no-deps --no-build-isolation --config-settings build-dir=conda-build
    # The same objects again, as libchorus with its header and pkg-config file.
    - meson configure conda-build -Dwheel=false --prefix $PREFIX --libdir lib
    - meson install -C conda-build

requirements:
  build:
    - ${{ compiler("c") }}
    - libgomp
    - ninja
    - pkg-config
  host:
    - fftw
    - glib
    - gsl
    - hdf5
    - jansson
    - libcurl
    - libframel
    - liblal
    - liblalsimulation 6.2.0
    - meson-python
    - pip
    - python 3.12.*
    - zlib
  run:
    - h5py
    - liblalsimulation 6.2.0
    - matplotlib-base
    - numpy
    - pandas
    - python

tests:
  - python:
      imports: [gwchorus]
  - script:
      - chorus --version
      - test -f $PREFIX/include/chorus.h -a -f $PREFIX/lib/pkgconfig/chorus.pc

about:
  summary: Multi-model Bayesian inference for merging black holes
  license: GPL-3.0-or-later
  license_file: LICENSE
