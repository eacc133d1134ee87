"""A genome as readable JSON with named genes. A learner's network follows them, packed."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from evo.errors import NotationError
from evo.genome.genome import Genome
from evo.genome.layout import (
    GENE_NAMES,
    HIGHEST_GENE,
    LOWEST_GENE,
    SHORT_LEARNER,
    Genes,
    Kind,
    kind_of,
)
from evo.network.layout import UNSTATED_SHAPE, Network
from evo.network.storage import packed, unpacked
from evo.system.files import MEGABYTE, read_text, write_atomically

FORMAT = "evo-gomoku genome"
VERSION = 3
KEYS = ("format", "version", "kind", "origin", "genes", "network")
SIZE_LIMIT = 8 * MEGABYTE

Part = TypeVar("Part")


def genome_text(genome: Genome, **origin: object) -> str:
    """The JSON for `genome`, with notes for the reader on where it came from."""
    kind = kind_of(genome.genes)
    named = dict(zip(GENE_NAMES[kind], genome.genes.tolist(), strict=False))
    version = _version_for(genome)
    content = {"format": FORMAT, "version": version, "kind": kind, "origin": origin, "genes": named}
    if genome.network:
        content["network"] = packed(genome.network)
    return json.dumps(content, indent=1) + "\n"


def write_genome(path: Path, genome: Genome, **origin: object) -> None:
    write_atomically(path, genome_text(genome, **origin).encode())


def read_genome(path: Path) -> Genome:
    return _read(path, lambda content: Genome(_genes_in(content), _network_in(content)))


def read_genes(path: Path) -> Genes:
    """Quicker, since it leaves any network packed."""
    return _read(path, _genes_in)


def read_origin(path: Path) -> dict[str, Any]:
    origin = _read(path, lambda content: content.get("origin"))
    return origin if isinstance(origin, dict) else {}


def _read(path: Path, take: Callable[[Any], Part]) -> Part:
    text = read_text(path, SIZE_LIMIT)
    try:
        return take(json.loads(text))
    except json.JSONDecodeError as error:
        raise NotationError(f"{path}, line {error.lineno}: not JSON: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise NotationError(f"{path}: {error}") from error


def _version_for(genome: Genome) -> int:
    """The oldest that can hold it, so that older releases read all that they could play."""
    if kind_of(genome.genes) is not Kind.LEARNER:
        return 1
    has_old_shape = genome.network is None or genome.network.shape == UNSTATED_SHAPE
    return 2 if len(genome.genes) == SHORT_LEARNER and has_old_shape else VERSION


def _network_in(content: dict[str, Any]) -> Network | None:
    """A network is never passed over in silence."""
    for key, held in content.items():
        if key not in KEYS and (isinstance(held, dict) and "weights" in held):
            raise ValueError(f"unknown key {key!r:.40}; did you mean 'network'?")
    if "network" in content and content["kind"] != Kind.LEARNER:
        raise ValueError(f"only a learner has a network, and this is a {content['kind']}")
    return unpacked(content["network"]) if "network" in content else None


def _genes_in(content: object) -> Genes:
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError("not an evo-gomoku genome")
    if content.get("version") not in range(1, VERSION + 1):
        raise ValueError(f"genome version {content.get('version')!r} needs a newer evo-gomoku")
    kind, named = content.get("kind"), content.get("genes")
    if kind not in list(Kind) or not isinstance(named, dict):
        raise ValueError(f"a genome needs its genes, and a kind: {', '.join(Kind)}")
    names = GENE_NAMES[Kind(kind)]
    if kind == Kind.LEARNER and content["version"] < VERSION:
        names = names[:SHORT_LEARNER]
    if unknown := sorted(named.keys() - set(names)):
        raise ValueError(f"a {kind} genome has no gene {unknown[0]!r}")
    for name in names:
        gene = named.get(name)
        if type(gene) not in (int, float) or not LOWEST_GENE <= named[name] <= HIGHEST_GENE:
            raise ValueError(f"gene {name} must be a number from {LOWEST_GENE} to {HIGHEST_GENE}")
    return np.array([named[name] for name in names], np.float64)
