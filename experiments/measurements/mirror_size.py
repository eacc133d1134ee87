"""The size of the mirror of `long` with a full window, and what keeping it costs.

python experiments/measurements/mirror_size.py [RUN]

Without a RUN, it makes one up: two generations of `long` from the shipped champion, with their
games repeated to fill the window, and their files repeated for 5,000 generations. Deflate looks
back only 32 kB and packs each file alone, so the repeats save it nothing.
"""

import shutil
import sys
import tempfile
import time
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

import evo
from evo.runs.history import COLUMNS, HEADER, line_of
from evo.runs.layout import CENTRES, CHAMPIONS, CHECKPOINTS, HISTORY, RATINGS, path_of
from evo.runs.mirror import INTERVAL_SECONDS, Mirror

GENERATIONS = 5000


def made_up(folder: Path) -> Path:
    settings = {"generations": 1, "nodes": 1000, "playoff_games": 2, "playoff_nodes": 100}
    run, rng = evo.train(folder, "long", start="champion", **settings), np.random.default_rng(0)
    state, date = run.latest.learner, run.curve.dates[-1]
    dates = range(40, GENERATIONS + 1, 40)
    for generation in dates:
        for part in (CENTRES, CHAMPIONS):
            shutil.copy(path_of(folder, CENTRES, 1), path_of(folder, part, generation))
        moved = date.model_copy(update={"generation": generation, "centre": generation})
        moved.write(path_of(folder, RATINGS, generation))
    filled = [name for name in COLUMNS if not name.startswith("tg")]
    rows = (
        dict(zip(filled, rng.random(len(filled)).tolist(), strict=True)) | {"generation": number}
        for number in range(GENERATIONS + 1)
    )
    (folder / HISTORY).write_text(HEADER + "".join(map(line_of, rows)))
    # After a long run no weight is still untouched, and floats hardly compress.
    floats = {
        name: rng.normal(0, 0.1, len(state.weights)).astype(np.float32)
        for name in ("weights", "average", "momenta", "variances")
    }
    state = replace(state, experience=np.resize(state.experience, run.settings.window), **floats)
    networks = replace(run.latest.networks, states=(state,))
    last = replace(run.latest, generation=GENERATIONS, networks=networks, promotions=(0, *dates))
    last.write(path_of(folder, CHECKPOINTS, GENERATIONS))
    return folder


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1]) if sys.argv[1:] else made_up(Path(scratch, "long"))
        file, began = Path(scratch, "mirror.zip"), time.process_time()
        Mirror(file, folder).finish(lambda: None, 600)
        seconds, sizes = time.process_time() - began, Counter()
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                sizes[member.filename.partition("/")[0]] += member.compress_size
        for name, size in [*sizes.most_common(5), ("the whole file", file.stat().st_size)]:
            print(f"{name:<15} {size / 1e6:5.1f} MB")
        print(f"A copy takes {seconds:.2f} s, or {seconds / INTERVAL_SECONDS:.2%} of one core")
