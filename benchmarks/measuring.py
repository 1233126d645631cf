"""What the benchmarks share: a quiet environment, and the cost of a child process."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    exit_code: int
    output: str


def measure(command: list[str], environment: dict[str, str]) -> Cost:
    """Run `command` to its end. Memory is the peak resident size. Needs Linux or macOS."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | environment)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        cpu = usage.ru_utime + usage.ru_stime
        return Cost(seconds, cpu, megabytes, child.returncode, log.read())
