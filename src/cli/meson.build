program_sources = files(
  'main.c',
  'command.c',
  'blas_threads.c',
  'campaign.c',
  'report.c',
  'whiten.c',
  'history.c',
  'jobs.c',
  'mismatch_jobs.c',
  'row.c',
  'rows.c',
  'check.c',
  'fit.c',
  'grid.c',
  'keys.c',
  'mismatch.c',
  'weights.c',
  'loglike.c',
  'points.c',
  'waveform.c',
  'snr.c',
  'run.c',
  'combine.c',
  'compare.c',
  'imrct.c',
  'imrct_runs.c',
  'score.c',
)

# The Python that draws reports: the one beside a wheel's program, or else the build's own.
report_python = get_variable('wheel', false) ? 'python3' : find_program('python3').full_path()
report_settings = configuration_data()
report_settings.set_quoted('REPORT_PYTHON', report_python)
configure_file(output: 'report_python.h', configuration: report_settings)
if not get_variable('wheel', false)
  install_subdir(meson.project_source_root() / 'python/gwchorus', install_dir: 'share/chorus/python',
    exclude_directories: ['__pycache__', 'report/__pycache__'])
  install_symlink('libchorus.so', install_dir: 'share/chorus/python/gwchorus',
    pointing_to: '../../../..' / get_option('libdir') / 'libchorus.so')
endif
