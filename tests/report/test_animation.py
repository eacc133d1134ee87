import numpy as np
import pytest
from PIL import Image, ImageSequence

from evo.board.points import parse_points
from evo.records.record import Record
from evo.report.animation import animate_game


def frames_of(path):
    with Image.open(path) as animation:
        return [np.asarray(each.convert("L"), int) for each in ImageSequence.Iterator(animation)]


def test_each_frame_is_the_game_as_it_stood_at_that_move(tmp_path):
    moves = tuple(parse_points("c3 d4 a1 e5"))
    animate_game(Record(moves, 5), tmp_path / "whole.gif")
    animate_game(Record(moves[:3], 5), tmp_path / "part.gif")
    whole, part = frames_of(tmp_path / "whole.gif"), frames_of(tmp_path / "part.gif")
    boards = [np.abs(frame - part[-1])[80:] for frame in whole]  # below the caption
    assert [(board > 60).sum() < 50 for board in boards] == [False, False, True, False]


@pytest.mark.parametrize(("game", "frames"), [("", 1), ("AB[aa][bb][cc]AW[ab];W[dd];B[ee]", 3)])
def test_replay_animates_any_record_and_replaces_only_its_own(cli, tmp_path, game, frames):
    (record := tmp_path / "a.sgf").write_text(f"(;GM[4]SZ[5]{game})")
    (out := tmp_path / "a.gif").write_bytes(b"GIF89a of a cat")
    assert "--force" in cli.error("replay", record, "--out", out)
    cli("replay", record, "--out", out, "--force")
    cli("replay", record, "--out", out)
    assert len(frames_of(out)) == frames
