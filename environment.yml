# What builds and tests chorus. `make` creates it in .env.
name: chorus
channels: [conda-forge, nodefaults]
dependencies:
  - gcc
  - meson
  - ninja
  - pkg-config
  - libcurl
  - libframel
  - liblal
  - liblalsimulation=6.2.0
  - fftw
  - glib
  - gsl
  - hdf5
  - jansson
  - zlib
  - cmocka
  - python=3.12
  - h5py
  - matplotlib-base
  - numpy
  - pandas
  - meson-python
  - pip
  - pytest
