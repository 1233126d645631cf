"""How work is spread over cores or a cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from joblib import Parallel, cpu_count, delayed
from joblib.parallel import get_active_backend
from tqdm.auto import tqdm

from bayesnet.numerics.blas import one_blas_thread

Block = TypeVar("Block")
Task = TypeVar("Task")


@dataclass(frozen=True)
class Running:
    """How work is run. Neither field changes any number."""

    n_jobs: int = -1
    progress: bool = False

    @property
    def threads(self) -> int:
        """For work on this machine. joblib's own count may be that of a whole cluster."""
        return self.n_jobs if self.n_jobs > 0 else max(cpu_count() + 1 + self.n_jobs, 1)


def run_blocks(
    work: Callable[[np.random.Generator, int], Block],
    count: int,
    block_size: int,
    rng: np.random.Generator,
    running: Running,
    label: str,
) -> Iterator[Block]:
    """Yield ``work(stream, size)``, in order, for blocks whose sizes add up to `count`.

    Each block has its own random stream, so results depend on `block_size` but not on who runs
    it. Threads are the default: kernels release the GIL, and nothing is spawned or copied.
    ``joblib.parallel_config`` swaps in another backend, for which `work` must be picklable.
    """
    sizes = [min(block_size, count - start) for start in range(0, count, block_size)]
    tasks = map(delayed(work), rng.spawn(len(sizes)), sizes)
    with (
        one_blas_thread(),
        tqdm(total=count, desc=label, disable=not running.progress, leave=False) as bar,
    ):
        streams = get_active_backend(prefer="threads")[0].supports_return_generator
        form = "generator" if streams else "list"
        blocks = Parallel(running.n_jobs, prefer="threads", return_as=form)(tasks)
        for size, block in zip(sizes, blocks, strict=True):
            bar.update(size)
            yield block


def in_threads(
    work: Callable[[Task], Block], tasks: Iterable[Task], running: Running
) -> list[Block]:
    """``work(task)`` for each task, in order. For posterior draws, which are too large to send."""
    with ThreadPoolExecutor(running.threads) as pool:
        return list(pool.map(work, tasks))
