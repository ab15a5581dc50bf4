"""Runs a program, and writes its exit status, CPU seconds, wall seconds and peak MB to a file.

Linux counts the memory of the process that starts a program towards that program's peak. So the
benchmarks, which hold hundreds of megabytes, start programs through this, which holds ten.

Usage: launch.py FILE PROGRAM [WORD]...
"""

import os
import sys
import time

start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
wall_seconds = time.perf_counter() - start
with open(sys.argv[1], "w") as file:
    cost = usage.ru_utime + usage.ru_stime, wall_seconds, usage.ru_maxrss / 1024
    print(os.waitstatus_to_exitcode(status), *cost, file=file)
