"""ipc-toolkit on one thread, with the fastest of its settings in each stage."""

import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import ipctk
import numpy as np

from .states import DISTANCE, State

BROAD_PHASES = ["LBVH", "HashGrid", "SpatialHash", "SweepAndPrune", "BruteForce"]
NARROW_PHASES = ["AdditiveCCD", "TightInclusionCCD"]
REPEATS = 3
HOPELESS = 2  # times the best


@dataclass(frozen=True)
class Stage:
    setting: str
    seconds: float
    answer: float


class Peer:
    """A setting that is hopeless on one state is not tried on the next."""

    def __init__(self) -> None:
        ipctk.set_num_threads(1)
        self._dropped: set[str] = set()

    def _fastest(self, ways: dict[str, Callable[[], float]]) -> Stage:
        tries = []
        for _, setting in itertools.product(range(REPEATS), ways):
            if setting in self._dropped:
                continue
            start = time.process_time()
            answer = ways[setting]()
            tries.append(Stage(setting, time.process_time() - start, answer))
            best = min(tries, key=lambda stage: stage.seconds)
            if min(t.seconds for t in tries if t.setting == setting) > HOPELESS * best.seconds:
                self._dropped.add(setting)
        return best

    def measure(self, state: State) -> dict[str, Stage]:
        """The stages answer with the number of candidates, the safe step, and the pairs."""
        start, end = np.asfortranarray(state.start), np.asfortranarray(state.end)
        faces = np.asfortranarray(state.triangles, np.int32)
        mesh = ipctk.CollisionMesh(start, ipctk.edges(faces), faces)
        barrier = ipctk.BarrierPotential(DISTANCE, 1.0, use_physical_barrier=True)
        swept = ipctk.Candidates()

        def find_candidates(method: str) -> float:
            swept.build(mesh, start, end, DISTANCE / 2, getattr(ipctk, method)())
            return len(swept)

        def safe_step(method: str) -> float:
            detection = getattr(ipctk, method)()
            return float(swept.compute_collision_free_stepsize(mesh, start, end, 0, detection))

        def hessian(pairs: str, projection: str) -> float:
            collisions = ipctk.NormalCollisions()
            collisions.use_area_weighting = True
            collisions.collision_set_type = getattr(ipctk.NormalCollisions, pairs)
            collisions.build(swept, mesh, start, DISTANCE)
            barrier.hessian(collisions, mesh, start, getattr(ipctk.PSDProjectionMethod, projection))
            return len(collisions)

        variants = itertools.product(["IPC", "IMPROVED_MAX_APPROX"], ["NONE", "CLAMP"])
        return {
            "broad_phase": self._fastest({m: partial(find_candidates, m) for m in BROAD_PHASES}),
            "safe_step": self._fastest({m: partial(safe_step, m) for m in NARROW_PHASES}),
            "hessian": self._fastest({", ".join(v): partial(hessian, *v) for v in variants}),
        }
