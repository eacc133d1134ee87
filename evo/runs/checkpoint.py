"""A generation's checkpoint: plain arrays in a NumPy `.npz`, whose checksums reveal damage."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evo.errors import RunError
from evo.files import write_atomically
from evo.genome.layout import Genes
from evo.runs.population import Numbers, Population

Memory = Mapping[str, NDArray[Any]]  # a strategy's arrays, by name

VERSION = 1
_MEMORY_PREFIX = "strategy."

# What numpy and zipfile raise for a file that is cut short or has changed bytes.
_DAMAGE = (OSError, EOFError, ValueError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error)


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

    def write(self, path: Path) -> None:
        arrays = {"version": VERSION, **vars(self), **vars(self.population)}
        del arrays["population"], arrays["memory"]
        arrays |= {"memory_names": np.array(list(self.memory), str)}
        arrays |= {_MEMORY_PREFIX + name: array for name, array in self.memory.items()}
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, **arrays)
        write_atomically(path, content.getvalue())

    @classmethod
    def read(cls, path: Path) -> "Checkpoint":
        try:
            with zipfile.ZipFile(path) as archive:
                # Reading a member whole makes zipfile check it before numpy parses it.
                arrays = {
                    name.removesuffix(".npy"): np.lib.format.read_array(
                        io.BytesIO(archive.read(name)), allow_pickle=False
                    )
                    for name in archive.namelist()
                }
            if arrays["version"] != VERSION:
                raise RunError(f"{path}: version {arrays['version']} needs a newer evo-gomoku")
            return cls(
                int(arrays["generation"]),
                int(arrays["total_games"]),
                float(arrays["seconds"]),
                Population(*(arrays[field.name] for field in fields(Population))),
                arrays["fitness"],
                arrays["hall_of_fame"],
                {name: arrays[_MEMORY_PREFIX + name] for name in arrays["memory_names"].tolist()},
            )
        except _DAMAGE as error:
            raise DamagedCheckpointError(f"{path} is damaged") from error
