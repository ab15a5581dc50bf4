/* GSL brings OpenBLAS, which starts a thread for each core as it loads, and each spins for 0.1 s.
 * The program has no use for them: `threads` alone says how many cores it takes. OpenBLAS reads its
 * environment before any code of ours runs, so the threads are stopped instead. */

/* Weak, since GSL may have been given another BLAS. OpenBLAS itself calls the second at a fork. */
void openblas_set_num_threads(int count) __attribute__((weak));
int blas_thread_shutdown_(void) __attribute__((weak));

__attribute__((constructor)) static void stop_blas_threads(void) {
    if (openblas_set_num_threads && blas_thread_shutdown_) {
        openblas_set_num_threads(1);
        blas_thread_shutdown_();
    }
}
