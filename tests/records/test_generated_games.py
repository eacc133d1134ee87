"""Whole games, written here as other programs write them: the twin of the public games."""

from functools import cache
from string import ascii_lowercase

import pytest

from evo.arena.games import play_game
from evo.board.board import Board
from evo.board.points import coordinates
from evo.board.rules import RULE_CODES, Rule
from evo.records.formats import Reader
from evo.roster import player_named
from tests.boards import crowded_game

NAMES = ("Ann", "Bo")


@cache
def games(rule):
    """Bots take over from random openings of every parity, so either colour and seat may win."""
    bot, played = player_named("tg3"), []
    for seed in range(12):
        opening = next(b.moves for b in crowded_game(seed, rule=rule) if len(b.moves) > seed % 5)
        played.append((len(opening), play_game(Board(rule=rule), bot, bot, tuple(opening))))
    assert {game.outcome for _, game in played} >= {"black", "white"}
    return played


def rows_up(places):
    return [f"{ascii_lowercase[x]}{15 - y}" for x, y in places]


def gomocup(places, rule, opening, outcome):
    moves = [f"{x + 1},{y + 1},{0 if n < opening else 9}" for n, (x, y) in enumerate(places)]
    seat = 0 if outcome == "draw" else 1 + ((outcome == "white") + opening) % 2
    return "\r\n".join(
        ["Piskvorky 15x15, 11:11, 0", *moves, *NAMES, "-1", f"{seat},{rule.title()}"]
    )


def manager_sgf(places, rule, _, outcome):
    result = {"black": "B+1", "white": "W+1", "draw": "0"}[outcome]
    moves = "".join(
        f";{'BW'[n % 2]}[{ascii_lowercase[x]}{ascii_lowercase[y]}]C[9ms]"
        for n, (x, y) in enumerate(places)
    )
    return f"(;FF[4]GM[4]RU[{RULE_CODES[rule]}]SZ[15]PB[Ann]PW[Bo]RE[{result}]\n{moves})"


def playok(places, _, __, outcome):
    result = {"black": "1-0", "white": "0-1", "draw": "1/2-1/2"}[outcome]
    turns = [name if n % 2 else f"{n // 2 + 1}. {name}" for n, name in enumerate(rows_up(places))]
    return f'[Black "Ann"]\n[White "Bo"]\n[GameType "61,15"]\n\n{" ".join(turns)} {result}'


def renjunet(places, _, __, outcome):
    score = {"black": 1, "white": 0, "draw": 0.5}[outcome]
    return (
        '<d><rule id="1" category="1"/><player id="1" name="Ann"/><player id="2" name="Bo"/>'
        f'<game rule="1" black="1" white="2" bresult="{score}">'
        f"<move>{' '.join(rows_up(places))}</move></game></d>"
    )


@pytest.mark.parametrize(
    ("name", "write", "rule"),
    [
        *[("a.psq", gomocup, rule) for rule in Rule],
        *[("a.sgf", manager_sgf, rule) for rule in Rule],
        ("a.txt", playok, Rule.STANDARD),
        ("a.rif", renjunet, Rule.RENJU),
    ],
)
def test_games_replay_to_their_winners_with_the_right_names(name, write, rule):
    for opening, game in games(rule):
        text = write(list(map(coordinates, game.moves)), rule, opening, game.outcome)
        (record,) = Reader(warn=pytest.fail).parse(text.encode(), name)
        assert (record.moves, record.rule, (record.black, record.white)) == (
            game.moves,
            rule,
            NAMES,
        )
        assert record.result == record.board().outcome == game.outcome


def test_formats_that_hold_little_but_moves():
    for _, game in games(Rule.FREESTYLE):
        places = list(map(coordinates, game.moves))
        files = {
            "a.rec": "\n".join([*NAMES, *(f"{x},{y},9" for x, y in places)]).encode(),
            "a.sav": " ".join([f"15 15 {len(places)}", *(f"{y} {x}" for x, y in places)]).encode(),
            "a.pos": bytes([len(places), *(15 * y + x for x, y in places)]),
            "b.pos": "".join(f"{ascii_lowercase[x]}{y + 1}" for x, y in places).encode(),
        }
        for name, content in files.items():
            assert [record.moves for record in Reader().parse(content, name)] == [game.moves]
