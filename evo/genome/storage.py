"""A genome as readable JSON with named genes. A learner's network follows them, packed."""

import base64
import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from evo.errors import NotationError
from evo.files import MEGABYTE, read_text, write_atomically
from evo.genome.genome import Genome
from evo.genome.layout import GENE_NAMES, HIGHEST_GENE, LOWEST_GENE, Genes, Kind, kind_of
from evo.network.layout import WEIGHT_COUNT, Network

FORMAT = "evo-gomoku genome"
VERSION = 2
PLAIN_VERSION = 1  # still written where there is no network, so that older releases can read it
SIZE_LIMIT = 4 * MEGABYTE


def genome_text(genome: Genome, **origin: object) -> str:
    """The JSON for `genome`, with notes for the reader on where it came from."""
    kind = kind_of(genome.genes)
    named = dict(zip(GENE_NAMES[kind], genome.genes.tolist(), strict=True))
    version = VERSION if kind is Kind.LEARNER else PLAIN_VERSION
    content = {"format": FORMAT, "version": version, "kind": kind, "origin": origin, "genes": named}
    if genome.network:
        packed = base64.b64encode(zlib.compress(genome.network.weights.tobytes(), 1)).decode()
        content["network"] = {"sha256": genome.network.digest, "weights": packed}
    return json.dumps(content, indent=1) + "\n"


def write_genome(path: Path, genome: Genome, **origin: object) -> None:
    write_atomically(path, genome_text(genome, **origin).encode())


def read_genome(path: Path) -> Genome:
    text = read_text(path, SIZE_LIMIT)
    try:
        content = json.loads(text)
        genes = _genes_in(content)
        is_learner = kind_of(genes) is Kind.LEARNER and "network" in content
        return Genome(genes, _unpack(content["network"]) if is_learner else None)
    except json.JSONDecodeError as error:
        raise NotationError(f"{path}, line {error.lineno}: not JSON: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise NotationError(f"{path}: {error}") from error


def _unpack(stored: Any) -> Network:
    try:
        packed = base64.b64decode(stored["weights"])
        unpacked = zlib.decompressobj().decompress(packed, 2 * WEIGHT_COUNT)
        network = Network(np.frombuffer(unpacked, "<i2", WEIGHT_COUNT))
        if network.digest == stored["sha256"]:
            return network
    except (KeyError, TypeError, ValueError, zlib.error):
        pass
    raise ValueError("its network is damaged")


def _genes_in(content: object) -> Genes:
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError("not an evo-gomoku genome")
    if content.get("version") not in (PLAIN_VERSION, VERSION):
        raise ValueError(f"genome version {content.get('version')!r} needs a newer evo-gomoku")
    kind, named = content.get("kind"), content.get("genes")
    if kind not in list(Kind) or not isinstance(named, dict):
        raise ValueError(f"a genome needs its genes, and a kind: {', '.join(Kind)}")
    names = GENE_NAMES[Kind(kind)]
    if unknown := sorted(named.keys() - set(names)):
        raise ValueError(f"a {kind} genome has no gene {unknown[0]!r}")
    for name in names:
        gene = named.get(name)
        if type(gene) not in (int, float) or not LOWEST_GENE <= named[name] <= HIGHEST_GENE:
            raise ValueError(f"gene {name} must be a number from {LOWEST_GENE} to {HIGHEST_GENE}")
    return np.array([named[name] for name in names], np.float64)
