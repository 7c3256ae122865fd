"""Linear algebra gives other last bits on another number of threads, so it always gets one."""

# Each library reads its variable once, as it loads.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
