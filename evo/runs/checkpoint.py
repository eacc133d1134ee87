"""A generation's checkpoint: plain arrays in a NumPy `.npz`, whose checksums reveal damage."""

import hashlib
import io
import math
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evo.arena.ratings import Evidence
from evo.errors import RunError
from evo.genome.genome import Genome
from evo.genome.layout import Genes, centre_of
from evo.genome.model import ModelName
from evo.runs.learner_state import LearnerState
from evo.runs.networks import NetworkPool
from evo.runs.population import Numbers, Population
from evo.system.files import MEGABYTE, replacing

Memory = Mapping[str, NDArray[Any]]  # a strategy's arrays, by name

VERSION = 4
NEVER = -1  # as a generation
SWELLING_LIMIT = 64 * MEGABYTE  # what unpacking may add to the size of the file
_MEMORY_PREFIX = "strategy."

# What numpy and zipfile raise for a file that is cut short or has changed bytes.
_DAMAGE = (
    *(OSError, EOFError, ValueError, TypeError, KeyError, RuntimeError),
    *(zipfile.BadZipFile, zlib.error),
)


class DamagedCheckpointError(RunError):
    pass


@dataclass(frozen=True)
class Checkpoint:
    generation: int
    total_games: int  # training games since the run began
    seconds: float
    population: Population
    fitness: Numbers
    hall_of_fame: Genes
    memory: Memory  # the strategy's

    # Older checkpoints lack these.
    centre: Genes  # the strategy's
    work: int = 0  # the training games so far, each times its search budget in nodes
    promotions: tuple[int, ...] = ()
    gate: Evidence = field(default_factory=Evidence)  # of a test that is still open
    is_final: bool = False  # training reached its goal here
    networks: NetworkPool | None = None  # of learners
    last_rated: int = NEVER
    model: ModelName | None = None

    @property
    def learner(self) -> LearnerState | None:
        """That of the leading network."""
        return self.networks.states[0] if self.networks else None

    @property
    def digest(self) -> str:
        if self.networks is None:
            return self.population.digest
        both = self.population.digest + "".join(s.network.digest for s in self.networks.states)
        return hashlib.sha256(both.encode()).hexdigest()[: len(self.population.digest)]

    def genome_with(self, genes: Genes) -> Genome:
        """The whole player that `genes` make in this generation."""
        return Genome(genes, self.learner.network if self.learner else None, self.model)

    def centre_genome(self) -> Genome:
        return self.genome_with(self.centre)

    def fittest(self, count: int) -> list[Genome]:
        rows = np.argsort(-self.fitness, kind="stable")[:count]
        return [self.genome_with(genes) for genes in self.population.genes[rows]]

    def resized(self, count: int) -> "Checkpoint":
        """With the fittest individuals, several times over if need be."""
        rows = np.resize(np.argsort(-self.fitness, kind="stable"), count)
        population = Population(*(column[rows] for column in vars(self.population).values()))
        return replace(self, population=population, fitness=self.fitness[rows])

    def write(self, path: Path) -> None:
        arrays = {"version": VERSION, **vars(self), **vars(self.population)}
        arrays["gate"] = astuple(self.gate)
        del arrays["population"], arrays["memory"], arrays["networks"], arrays["model"]
        arrays |= self.networks.arrays() if self.networks else {}
        arrays |= {"model": self.model.name} if self.model else {}
        arrays |= {"memory_names": np.array(list(self.memory), str)}
        arrays |= {_MEMORY_PREFIX + name: array for name, array in self.memory.items()}
        with replacing(path) as file:
            np.savez(file, allow_pickle=False, **arrays)

    @classmethod
    def read(cls, path: Path) -> "Checkpoint":
        try:
            arrays = _read_arrays(path)
            if arrays["version"] not in range(1, VERSION + 1):
                raise RunError(f"{path}: version {arrays['version']} needs a newer evo-gomoku")
            count, total, squares = map(float, arrays.get("gate", (0, 0, 0)))
            return cls(
                int(arrays["generation"]),
                int(arrays["total_games"]),
                float(arrays["seconds"]),
                Population(*(arrays[field.name] for field in fields(Population))),
                arrays["fitness"],
                arrays["hall_of_fame"],
                {name: arrays[_MEMORY_PREFIX + name] for name in arrays["memory_names"].tolist()},
                arrays["centre"] if "centre" in arrays else centre_of(arrays["genes"]),
                int(arrays.get("work", 0)),
                tuple(map(int, arrays.get("promotions", ()))),
                Evidence(int(count), total, squares),
                bool(arrays.get("is_final", False)),
                NetworkPool.from_arrays(arrays),
                int(arrays.get("last_rated", NEVER)),
                ModelName(str(arrays["model"])) if "model" in arrays else None,
            )
        except _DAMAGE as error:
            raise DamagedCheckpointError(f"{path} is damaged") from error


def _read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """No size that the file declares is trusted with memory."""
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > path.stat().st_size + SWELLING_LIMIT:
            raise DamagedCheckpointError(
                f"{path} would unpack to over {SWELLING_LIMIT // MEGABYTE} MB more than its size"
            )
        return {each.filename.removesuffix(".npy"): _read_array(archive, each) for each in members}


def _read_array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> NDArray[Any]:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("zipfile unpacks other methods without a bound")
    # Reading a member to its end makes zipfile check it before numpy parses it.
    with archive.open(member) as file:
        content = io.BytesIO(file.read(member.file_size))
    np.lib.format.read_magic(content)
    shape, _, kind = np.lib.format.read_array_header_1_0(content)
    if math.prod(shape) * max(kind.itemsize, 1) > member.file_size:
        raise ValueError("the array is larger than its file")
    content.seek(0)
    return np.lib.format.read_array(content, allow_pickle=False)
