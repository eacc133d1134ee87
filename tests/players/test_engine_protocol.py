import re
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evo.players import engine_protocol
from evo.players.engine_protocol import LONGEST_LINE, read_lines


def lines_of(chunks):
    """The lines that are not blank, when the bytes arrive in these pieces."""
    pieces = iter([*chunks, b""])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine_protocol, "os", SimpleNamespace(read=lambda *_: next(pieces)))
        return [line for line in read_lines(0) if line]


PIECES = st.sampled_from([b"\r", b"\n", b"a", b" ", b"\xff", b"\xc3", b"\xa9", b"\0", b"x" * 3000])


@given(st.lists(st.lists(PIECES, min_size=1, max_size=4).map(b"".join)))
def test_lines_do_not_depend_on_how_the_bytes_arrive(chunks):
    whole = re.split(rb"[\r\n]", b"".join(chunks))
    expected = [line[:LONGEST_LINE].decode(errors="replace").strip() for line in whole]
    assert lines_of(chunks) == [line for line in expected if line]


def test_an_endless_line_is_cut_once():
    assert lines_of([b"x" * LONGEST_LINE] * 50 + [b"x\nOK"]) == ["x" * LONGEST_LINE, "OK"]


def test_a_byte_order_mark_is_dropped():
    assert lines_of([b"\xef\xbb\xbfSTART 15\r\n"]) == ["START 15"]
