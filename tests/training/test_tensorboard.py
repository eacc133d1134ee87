import struct

import pytest
from tensorboardX.proto.event_pb2 import Event

import evo
from tests.runs import TINY


def scalars(folder, tag):
    """Each record is a length, its checksum, an event and another checksum."""
    found = []
    for path in sorted(folder.glob("tensorboard/*"), key=lambda path: path.suffix):
        rest = path.read_bytes()
        while rest:
            end = 12 + struct.unpack_from("<Q", rest)[0]
            event, rest = Event.FromString(rest[12:end]), rest[end + 4 :]
            found += [(event.step, v.simple_value) for v in event.summary.value if v.tag == tag]
    return found


def test_each_generation_is_logged_once_even_from_before_it_was_asked_for(tmp_path):
    evo.train(tmp_path, generations=1, workers=1, **TINY)
    evo.train(tmp_path, generations=2, workers=1, tensorboard=True)
    run = evo.train(tmp_path, generations=3, workers=1)
    assert scalars(tmp_path, "history/games") == [(0, 24), (1, 48), (2, 72), (3, 96)]
    steps, elos = zip(*scalars(tmp_path, "elo/centre"), strict=True)
    assert list(steps) == [rating.generation for rating in run.curve.ratings]
    assert elos[-1] == pytest.approx(run.curve.ratings[-1].elo, abs=0.01)


def test_without_the_library_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr("evo.training.tensorboard.find_spec", lambda _: None)
    with pytest.raises(evo.EvoError, match="extra 'tensorboard'"):
        evo.train(tmp_path / "run", tensorboard=True)
    assert not any(tmp_path.iterdir())
