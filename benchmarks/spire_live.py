"""How soon `playproof spire live` says `ready`. The mod kills a program that takes ten seconds."""

import os
import statistics
import subprocess
import sys
import time

STARTS = 5

seconds, before = [], os.times()
for _ in range(STARTS):
    began = time.perf_counter()
    command = [sys.executable, "-m", "playproof", "spire", "live", "--play"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdout.readline() == b"ready\n"
        seconds.append(time.perf_counter() - began)
        child.kill()
cpu = sum(os.times()[2:4]) - sum(before[2:4])
print(f"ready after {statistics.median(seconds):.2f} s (median of {STARTS}), for {cpu / STARTS:.2f} s of CPU")
