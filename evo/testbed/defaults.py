"""What the command's help shows, apart from the modules that are slow to import."""

NODES = 6000  # enough to prove that a small L wins
MAX_NODES = 10_000_000

CHAMPIONS = 12
GAMES = 20
# The bot leaves keys for a champion to use, and the shipped champion sets keys for it to block.
OPPONENTS = ("tg3", "champion")

PAPER_PROBES = ("borrowing", "turning")
PROBES = (
    *PAPER_PROBES,
    "attention",
    "outcomes",
    "progress",
    "generations",
    "onsets",
    "subjects",
    "marks",
    "learning",
)
