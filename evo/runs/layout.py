"""What lies where in a run folder."""

from pathlib import Path

MANIFEST = "run.json"
HISTORY = "history.csv"
PLOT = "fitness.png"
SET_ASIDE = "set-aside"
OPPONENTS = "opponents"
TENSORBOARD = "tensorboard"

# The folders whose files are named by generation, and each one's suffix.
CHECKPOINTS, CHAMPIONS, CENTRES, RATINGS = "generations", "champions", "centres", "ratings"
LINEAGE, GAMES = "lineage", "games"  # only where a setting asks for them
PARTS = {CHECKPOINTS: ".npz", CHAMPIONS: ".json", CENTRES: ".json", RATINGS: ".json"}
PARTS |= {LINEAGE: ".csv", GAMES: ".sgf"}


def path_of(folder: Path, part: str, generation: int) -> Path:
    return folder / part / f"{generation:07d}{PARTS[part]}"


def generations_in(folder: Path, part: str) -> list[int]:
    """Those that have a file in this part. Files of other names are the user's."""
    stems = {path.stem for path in folder.glob(f"{part}/*{PARTS[part]}")}
    return sorted(int(stem) for stem in stems if stem.isdecimal() and stem == f"{int(stem):07d}")
