"""A genome as readable JSON with named genes. A learner's network follows them, packed."""

import json
from collections.abc import Callable, Container
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from evo.board.rules import MAX_SIZE, MIN_SIZE
from evo.errors import NotationError
from evo.genome.genome import Genome
from evo.genome.layout import (
    FIRST_SEARCH_GENES,
    HIGHEST_GENE,
    LOWEST_GENE,
    MOST_MODEL_GENES,
    MOST_UNITS,
    RAW_LAYER,
    SEARCH_GENES,
    Genes,
    Kind,
    Layout,
)
from evo.genome.model import ModelName
from evo.network.layout import Network
from evo.network.storage import packed, unpacked
from evo.system.files import MEGABYTE, read_text, write_atomically

FORMAT = "evo-gomoku genome"
VERSION = 4
KEYS = ("format", "version", "kind", "origin", "genes", "network")
SIZE_LIMIT = 8 * MEGABYTE

Part = TypeVar("Part")


def genome_text(genome: Genome, **origin: object) -> str:
    """The JSON for `genome`, with notes for the reader on where it came from."""
    if "source" in origin:  # whoever gets the file should learn no folder or password from it
        origin["source"] = Path(str(origin["source"])).name
    layout = genome.layout
    content: dict[str, object] = {"format": FORMAT, "version": VERSION, "kind": layout.kind}
    content["origin"] = {**genome.trained_for, **origin}
    if layout.units and not layout.is_raw:
        content["hidden"] = layout.units
    if layout.search_genes:
        content["search_genes"] = layout.search_genes
    if genome.model:
        content["model"] = {"name": genome.model.name, "genes": layout.model_genes}
    content["genes"] = dict(zip(layout.names, genome.genes.tolist(), strict=True))
    if genome.network:
        content["network"] = packed(genome.network)
    return json.dumps(content, indent=1) + "\n"


def write_genome(path: Path, genome: Genome, **origin: object) -> None:
    write_atomically(path, genome_text(genome, **origin).encode())


def read_genome(path: Path) -> Genome:
    return _read(path, _genome_in)


def read_genes(path: Path) -> Genes:
    """Quicker, since it leaves any network packed."""
    return _read(path, _genes_in)


def _read(path: Path, take: Callable[[Any], Part]) -> Part:
    text = read_text(path, SIZE_LIMIT)
    try:
        return take(json.loads(text))
    except json.JSONDecodeError as error:
        raise NotationError(f"{path}, line {error.lineno}: not JSON: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise NotationError(f"{path}: {error}") from error


def _genome_in(content: Any) -> Genome:
    genes, origin = _genes_in(content), content.get("origin")
    model = ModelName(str(content["model"].get("name"))) if content["kind"] == Kind.MODEL else None
    stated = origin if isinstance(origin, dict) else {}
    game: dict[str, Any] = {"rule": stated["rule"]} if isinstance(stated.get("rule"), str) else {}
    if stated.get("size") in range(MIN_SIZE, MAX_SIZE + 1):
        game["size"] = int(stated["size"])
    return Genome(genes, _network_in(content), model, game)


def _layout_in(content: dict[str, Any]) -> Layout:
    def count(holder: Any, key: str, allowed: Container[int], usual: int | None = None) -> int:
        number = holder.get(key, usual) if isinstance(holder, dict) else None
        if type(number) is not int or number not in allowed:
            raise ValueError(f"{key} cannot be {number!r:.40} in a {kind} genome")
        return number

    match kind := Kind(content["kind"]):
        case Kind.LEARNER:
            usual = SEARCH_GENES if content["version"] > 2 else FIRST_SEARCH_GENES
            lengths = FIRST_SEARCH_GENES, SEARCH_GENES
            return Layout(kind, search_genes=count(content, "search_genes", lengths, usual))
        case Kind.LAYERED if "hidden" in content:
            units = count(content, "hidden", range(1, MOST_UNITS + 1))
            search_genes = count(content, "search_genes", (0, SEARCH_GENES), 0)
            return Layout(kind, units, search_genes=search_genes)
        case Kind.LAYERED:
            return RAW_LAYER
        case Kind.MODEL:
            genes = count(content.get("model"), "genes", range(1, MOST_MODEL_GENES + 1))
            return Layout(kind, model_genes=genes)
    return Layout()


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
    if (version := content.get("version")) not in range(1, VERSION + 1):
        is_newer = isinstance(version, int) and version > VERSION
        cause = "needs a newer evo-gomoku" if is_newer else f"is no number from 1 to {VERSION}"
        raise ValueError(f"genome version {version!r:.40} {cause}")
    kind, named = content.get("kind"), content.get("genes")
    if kind not in list(Kind) or not isinstance(named, dict):
        raise ValueError(f"a genome needs its genes, and a kind: {', '.join(Kind)}")
    names = _layout_in(content).names
    if unknown := sorted(named.keys() - set(names)):
        raise ValueError(f"a {kind} genome has no gene {unknown[0]!r}")
    for name in names:
        gene = named.get(name)
        if type(gene) not in (int, float) or not LOWEST_GENE <= named[name] <= HIGHEST_GENE:
            raise ValueError(f"gene {name} must be a number from {LOWEST_GENE} to {HIGHEST_GENE}")
    return np.array([named[name] for name in names], np.float64)
