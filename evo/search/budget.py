"""How long a player may think about a move."""

from dataclasses import asdict, dataclass, replace

from evo.errors import SettingError

LIMITS = {"depth": 60, "nodes": 10**12, "ms": 24 * 3600 * 1000, "threads": 256}


@dataclass(frozen=True)
class Budget:
    """Thinking stops at whichever limit comes first. Only `ms` and `threads` make play vary."""

    depth: int | None = None
    nodes: int | None = None
    ms: int | None = None
    threads: int | None = None

    def __post_init__(self) -> None:
        for name, amount in asdict(self).items():
            if amount is not None and not 1 <= amount <= LIMITS[name]:
                raise SettingError(f"{name} must be from 1 to {LIMITS[name]:,}, not {amount}")

    @property
    def likely_nodes(self) -> int:
        """A generous guess at the size of one search."""
        by_depth = 100 * 3 ** (self.depth or LIMITS["depth"])
        by_time = 5000 * (self.ms or LIMITS["ms"]) * (self.threads or 1)
        return int(min(by_depth, self.nodes or LIMITS["nodes"], by_time))

    @property
    def usable_threads(self) -> int:
        if (self.threads or 1) == 1:
            return 1
        from evo.system import machine  # slow to import, and most searches do without it

        return min(self.threads or 1, machine.usable_cores())

    def times(self, factor: int) -> "Budget":
        """With so many times the nodes and the time. A limit on depth stays as it is."""
        nodes = self.nodes and min(factor * self.nodes, LIMITS["nodes"])
        return replace(self, nodes=nodes, ms=self.ms and min(factor * self.ms, LIMITS["ms"]))

    def __bool__(self) -> bool:
        """Whether it sets a limit."""
        return bool(self.depth or self.nodes or self.ms)

    def __str__(self) -> str:
        return ",".join(f"{name}={amount}" for name, amount in asdict(self).items() if amount)


DEFAULT_BUDGET = Budget(depth=4)
