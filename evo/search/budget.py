"""How long a player may think about a move."""

from dataclasses import asdict, dataclass

from evo.errors import SettingError

LIMITS = {"depth": 60, "nodes": 10**12, "ms": 24 * 3600 * 1000}


@dataclass(frozen=True)
class Budget:
    """Thinking stops at whichever limit comes first. Only `ms` makes play unrepeatable."""

    depth: int | None = None
    nodes: int | None = None
    ms: int | None = None

    def __post_init__(self) -> None:
        for name, amount in asdict(self).items():
            if amount is not None and not 1 <= amount <= LIMITS[name]:
                raise SettingError(f"{name} must be from 1 to {LIMITS[name]:,}, not {amount}")

    @property
    def likely_nodes(self) -> int:
        """A generous guess at the size of one search."""
        by_depth = 100 * 3 ** (self.depth or LIMITS["depth"])
        return int(min(by_depth, self.nodes or LIMITS["nodes"], 5000 * (self.ms or LIMITS["ms"])))

    def __bool__(self) -> bool:
        return bool(self.depth or self.nodes or self.ms)

    def __str__(self) -> str:
        return ",".join(f"{name}={amount}" for name, amount in asdict(self).items() if amount)


DEFAULT_BUDGET = Budget(depth=4)
