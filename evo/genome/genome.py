"""All that an agent is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from numpy.typing import ArrayLike

from evo.errors import SettingError
from evo.genome.layout import Genes, Kind, Layout, genes_from, layout_of
from evo.genome.model import Model, ModelName, address_of
from evo.genome.weights import Weights, express
from evo.network.layout import Network


@dataclass(frozen=True, eq=False)
class Genome:
    """All that an agent is made of.

    Attributes:
        genes: The chromosome, in the order of `gene_names`.
        network: A learner's network.
        model: The model that it was evolved with. A file holds only its name.
        trained_for: Its `size` and `rule`, if they are known.
    """

    genes: Genes
    network: Network | None = None
    model: ModelName | None = None
    trained_for: Mapping[str, Any] = field(default_factory=dict)

    @property
    def layout(self) -> Layout:
        return layout_of(self.genes, self.model is not None)

    def with_genes(self, genes: ArrayLike) -> "Genome":
        """Other genes, with the same network or model."""
        return replace(self, genes=genes_from(genes, "genes", self.genes.shape))

    def using(self, model: ModelName | None) -> "Genome":
        """With the code of the model that it names."""
        if not isinstance(model, Model):
            return self
        if self.model is None or self.model.name != model.name:
            needed = f"the model {self.model.name}" if self.model else "no model"
            raise SettingError(f"this genome was evolved with {needed}, and not {model.name}")
        model.check_length(self.genes)
        return replace(self, model=model)

    def weights(self) -> Weights:
        return express(self.genes[None], address_of(self.model))[0]


def genome_from(numbers: ArrayLike, model: Model | None = None) -> Genome:
    """A user's array as a whole genome."""
    genes = genes_from(numbers, "a genome", (len(model.unevolved()) if model else -1,))
    genome = Genome(genes, model=model)
    if genome.layout.kind is Kind.LEARNER:
        raise SettingError(
            "a learner is more than its genes, so give it as run.champion().with_genes(genes); "
            "for a model's genes, pass model="
        )
    return genome
