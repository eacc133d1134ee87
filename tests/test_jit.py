import os
import subprocess
import sys
from pathlib import Path

import evo
from evo.jit import KERNEL_SOURCES


def test_the_cache_key_covers_every_file_with_a_kernel():
    root = Path(evo.__file__).parent
    covered = {path for pattern in KERNEL_SOURCES for path in root.glob(pattern)}
    with_kernels = {path for path in root.rglob("*.py") if "\n@kernel" in path.read_text("utf-8")}
    assert with_kernels
    assert with_kernels <= covered


def test_a_cold_cache_is_announced_and_a_damaged_one_mends(tmp_path):
    def is_compiled():
        script = "import evo; evo.Board(moves=evo.parse_points('h8'))"
        environment = os.environ | {"EVO_CACHE": str(tmp_path)}
        done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr
        return b"Compiling" in done.stderr

    assert is_compiled()
    for path in [*tmp_path.rglob("*judge_game*.nbi"), *tmp_path.rglob("*classify*.nbc")]:
        path.write_bytes(path.read_bytes()[:40])
    assert is_compiled()
    assert not is_compiled()
