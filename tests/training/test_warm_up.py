import os
import subprocess
import sys

import pytest

from tests.runs import TINY

# The trainer counts the kernels that it compiles itself, before training and during it.
SCRIPT = """
import evo, numba.core.event
with numba.core.event.install_recorder("numba:compile") as compilations:
    evo.train("run", workers=1, genome="learner", generations=2, **{settings})
print(*sorted({{event.data["dispatcher"].py_func.__name__ for _, event in compilations.buffer}}))
"""


@pytest.mark.slow
def test_a_trainer_leaves_the_search_and_the_learning_to_other_processes_to_compile(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT.format(settings=TINY)],
        cwd=tmp_path,
        env=os.environ | {"EVO_CACHE": str(tmp_path / "cache")},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Compiling for this machine") == 1
    cached = {path.name.partition("-")[0] for path in tmp_path.glob("cache/*/*")}
    large = {"alpha_beta", "choose_move", "_play_on", "_replay", "_run_batch"}
    assert large <= cached
    assert not large & set(done.stdout.split())
