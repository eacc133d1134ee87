"""A container's or a batch job's limits."""

import pytest

import evo
from evo.system import machine
from evo.system.files import MEGABYTE
from evo.workers import start_workers

GROUPS = {  # the line of /proc/self/cgroup, and the folder that holds the limit
    "container": ("0::/", ""),
    "batch job": ("0::/slurm/job_7/step_0", "slurm/job_7"),
    "version 1": ("4:memory:/docker/abc", "memory"),
}


@pytest.fixture(params=GROUPS)
def one_gigabyte(request, tmp_path, monkeypatch):
    """Of which 400 MB are in use, 100 of them by files that could be dropped."""
    line, place = GROUPS[request.param]
    limit, usage, cached, _ = machine.MEMORY_FILES[1 if "memory" in line else 2]
    for folder, amount in ((tmp_path / "slurm/job_7/step_0", "max"), (tmp_path / place, 1 << 30)):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / limit).write_text(f"{amount}\n")
        (folder / usage).write_text(f"{400 * MEGABYTE}\n")
        (folder / "memory.stat").write_text(f"anon 5\n{cached} {100 * MEGABYTE}\n")
    (tmp_path / "cgroup").write_text(f"3:cpuset:/\n{line}\n")
    monkeypatch.setattr(machine, "OWN_GROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(machine, "GROUPS", tmp_path)


def test_workers_keep_within_the_groups_memory(one_gigabyte):
    assert machine.free_memory() == 724 * MEGABYTE
    with pytest.raises(evo.EvoError, match="724 MB is free; use --workers 4 or fewer"):
        start_workers(32)


def test_a_learners_workers_count_for_more(one_gigabyte, tmp_path):
    with pytest.raises(evo.EvoError, match="use --workers 2 or fewer"):
        evo.train(tmp_path / "run", "long", workers=3)


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("0::/pod/job", {"pod/job/cpu.max": "max 100000", "pod/cpu.max": "250000 100000"}),
        (
            "2:cpu,cpuacct:/pod/job",
            {"cpu/pod/job/cpu.cfs_quota_us": "-1", "cpu/pod/job/cpu.cfs_period_us": "1000"}
            | {"cpu/pod/cpu.cfs_quota_us": "3000", "cpu/pod/cpu.cfs_period_us": "1000"},
        ),
    ],
)
def test_a_nested_groups_quota_limits_the_cores(tmp_path, monkeypatch, line, files):
    for name, text in (files | {"cgroup": line}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(machine, "OWN_GROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(machine, "GROUPS", tmp_path)
    monkeypatch.setattr("loky.cpu_count", lambda: 64)
    assert machine.usable_cores() == 3


def test_the_default_is_a_worker_for_each_core_of_the_quota(monkeypatch, caplog):
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert start_workers().count == 1
    assert start_workers(2).count == 2
    assert "2 workers share the 1 cores" in caplog.text
