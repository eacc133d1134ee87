"""Whatever happens to a run's files, nothing that was committed is deleted or misread."""

import io
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import evo
from evo.cli.main import run as run_command
from evo.cli.remedies import with_advice
from evo.errors import EvoError, RunError
from evo.runs.checkpoint import Checkpoint, DamagedCheckpointError
from evo.training.gate import Gate
from tests.runs import TINY, contents

DAMAGES = {
    "removed": lambda path: shutil.rmtree(path) if path.is_dir() else path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
}


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """Three generations, each with a champion."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Gate, "verdict", lambda *_: True)
        settings = TINY | {"max_moves": 10, "workers": 1}
        return evo.train(tmp_path_factory.mktemp("runs") / "whole", generations=2, **settings)


@pytest.fixture
def folder(reference, tmp_path):
    return Path(shutil.copytree(reference.folder, tmp_path / "copy"))


def pieces(folder):
    """Every file's content, but the history's by row, since it may grow."""
    return {
        piece
        for path, content in contents(folder).items()
        for piece in (content.splitlines() if path.suffix == ".csv" else [content])
        if piece and path.name != "run.json" and not piece.startswith(b"generation,")
    }


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGES)
def test_no_damage_to_one_file_costs_another(reference, tmp_path, capsys, damage):
    victims = [
        path for path in reference.folder.rglob("*") if damage == "removed" or path.is_file()
    ]
    assert len(victims) > 12
    for number, victim in enumerate(victims):
        folder = Path(shutil.copytree(reference.folder, tmp_path / str(number)))
        DAMAGES[damage](folder / victim.relative_to(reference.folder))
        before = pieces(folder)
        for command in ("status {}", "export {}", "export {}@1:centre", "match {} tg1 --games 1"):
            assert run_command([word.format(folder) for word in command.split()]) in (0, 2)
        with suppress(EvoError):
            trained = evo.train(folder, generations=3, workers=1)
            assert trained.checkpoint(3).total_games == 4 * 24, victim
        assert before <= pieces(folder), victim


def test_a_run_without_checkpoints_is_refused_with_a_way_on(folder):
    shutil.rmtree(folder / "generations")
    before = contents(folder)
    with pytest.raises(RunError) as refusal:
        evo.train(folder, workers=1)
    message = with_advice(refusal.value)
    assert "every checkpoint is missing" in message
    assert contents(folder) == before
    *_, start, _, out = message.split()
    heir = evo.train(out, start=start, generations=0, workers=1, population=2, playoff_games=2)
    assert heir.settings.size == 9
    assert Path(start) == folder / "champions/0000002.json"
    assert heir.champion().genes == pytest.approx(evo.player(start).genes)


def test_what_a_half_finished_copy_holds_is_set_aside(reference, folder, caplog):
    (folder / "generations/0000002.npz").unlink()
    (folder / "generations/0000001.npz").write_bytes(b"PK")
    assert evo.train(folder, generations=2, workers=1).digest == reference.digest
    assert f"moved to {folder / 'set-aside/1'}" in caplog.text
    for name in ("champions/0000001.json", "champions/0000002.json", "history.csv"):
        assert (folder / "set-aside/1" / name).read_bytes() == (
            reference.folder / name
        ).read_bytes()


@pytest.mark.parametrize(("lost", "player"), [(2, ""), (1, "@1")])
def test_a_lost_champion_is_named_and_not_replaced_by_an_older(folder, cli, lost, player):
    (folder / f"champions/000000{lost}.json").unlink()
    assert f"000000{lost}.json: No such file" in cli.error("export", f"{folder}{player}")


def test_a_sorted_or_shortened_history_gives_no_other_champions_scores(reference, folder, caplog):
    header, *rows = (folder / "history.csv").read_text().splitlines()
    rows[0] = ",".join([*rows[0].split(",")[:9], *["0.123"] * 9, *rows[0].split(",")[18:]])
    (folder / "history.csv").write_text("\n".join([header, *reversed(rows)]))
    assert evo.Run(folder).tg_scores == reference.tg_scores
    (folder / "history.csv").write_text("\n".join([header, *rows[:2]]))
    assert evo.Run(folder).tg_scores == {}
    assert "lacks 1 of the run's generations" in caplog.text


@pytest.mark.parametrize(("whole_rows", "is_trained_again"), [(1, False), (3, True)])
def test_only_a_generation_that_existed_is_trained_again(
    folder, caplog, whole_rows, is_trained_again
):
    history = folder / "history.csv"
    lines = history.read_text().splitlines(keepends=True)
    history.write_text(cut := "".join(lines[: 1 + whole_rows]) + f"{whole_rows},48,0.")
    evo.train(folder, generations=2, workers=1)
    assert ("trained again" in caplog.text) is is_trained_again
    assert ("no whole rows" in caplog.text) is not is_trained_again
    assert (folder / "set-aside/1/history.csv").read_text() == cut


@pytest.mark.parametrize(
    ("old", "new", "cause"), [(",", ";", "semicolons"), ("diversity,", "", "column diversity")]
)
def test_a_history_saved_another_way_gets_its_cause_and_a_remedy(folder, old, new, cause):
    history = folder / "history.csv"
    history.write_text(history.read_text().replace(old, new))
    with pytest.raises(RunError, match=f"{cause}.*move it away"):
        evo.train(folder, generations=3, workers=1)
    history.unlink()
    assert evo.train(folder, generations=3, workers=1).history["generation"].tolist() == [3]


@pytest.mark.parametrize(("claimed", "held"), [(70 << 20, 70 << 20), (1 << 40, 0)])
def test_a_small_checkpoint_cannot_claim_much_memory(tmp_path, claimed, held):
    header = io.BytesIO()
    layout = {"descr": "|u1", "fortran_order": False, "shape": (claimed,)}
    np.lib.format.write_array_header_1_0(header, layout)
    with zipfile.ZipFile(tmp_path / "bomb.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("genes.npy", header.getvalue() + bytes(held))
    with pytest.raises(DamagedCheckpointError, match="would unpack" if held else "is damaged"):
        Checkpoint.read(tmp_path / "bomb.npz")
