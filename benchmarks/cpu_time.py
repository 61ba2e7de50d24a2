"""Runs a command against the processor's clock, which other work on the machine hardly moves."""

import math
import resource
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path


def spent() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(
    command: Sequence[str | Path], folder: Path, limit: float | None = None
) -> tuple[str, float]:
    """Its output, and the seconds of all its processes."""
    limiter = ["prlimit", "--core=0", f"--cpu={math.ceil(limit)}:"] if limit else []
    start = spent()
    done = subprocess.run([*limiter, *command], cwd=folder, capture_output=True, text=True)
    if limit and done.returncode == -signal.SIGXCPU:
        raise subprocess.TimeoutExpired(command, limit)
    done.check_returncode()
    return done.stdout, spent() - start
