import random
import re
import tomllib
from functools import cache, partial
from pathlib import Path
from threading import Event, Timer
from types import SimpleNamespace

import pytest

from evo.board.points import all_points, coordinates, parse_point, parse_points
from evo.engine.choice import Choice
from evo.engine.limits import now
from evo.engine.session import Session
from evo.engine.thinker import Thinker, load_search
from evo.players.engine_protocol import parse_xy, xy_of
from evo.system.machine import usable_cores
from tests.boards import setup

MOVE = re.compile(r"\d+,\d+")
loaded = cache(partial(load_search, "champion1"))


class Manager:
    def __init__(self, load=loaded, limit="max_depth 3"):
        self.said = []
        self.session = Session(Thinker(load), self.said.append)
        self(f"INFO {limit}")

    def __call__(self, *lines):
        """The replies to these lines, without messages."""
        self.said.clear()
        for line in lines:
            self.session.foresee(line)
            self.session.handle(line, now())
        return [line for line in self.said if not line.startswith("MESSAGE")]

    def move(self, own, opposing, rule=0, size=15):
        """The answer to a BOARD whose stones are grouped by owner."""
        stones = [f"{xy_of(point)},1" for point in parse_points(own)]
        stones += [f"{xy_of(point)},2" for point in parse_points(opposing)]
        started, reply = self(f"START {size}", f"INFO rule {rule}", "BOARD", *stones, "DONE")
        assert started == "OK"
        return parse_xy(reply, size)


@pytest.fixture
def manager():
    manager = Manager()
    assert manager("START 15") == ["OK"]
    return manager


@pytest.fixture(params=["loaded", "still loading"])
def either(request):
    if request.param == "loaded":
        yield Manager()
    else:
        finished = Event()
        yield Manager(lambda rule: finished.wait(), "timeout_turn 50")
        finished.set()


# Faults that other engines have shipped

JOINING_INTO_SIX, GAP = "c8 d8 e8 g8 h8", parse_point("f8")
SCATTERED = "a1 c1 e1 a15 o15"


def test_six_wins_in_freestyle_so_it_is_played_and_blocked(either):
    assert either.move(JOINING_INTO_SIX, SCATTERED) == GAP
    assert either.move(SCATTERED, JOINING_INTO_SIX) == GAP


def test_six_is_neither_played_nor_blocked_in_standard(either):
    four, its_end = "a12 b12 c12 d12", parse_point("e12")
    assert either.move(JOINING_INTO_SIX, f"{four} o1", rule=1) == its_end
    open_three, its_ends = "j2 j3 j4", parse_points("j1 j5")
    assert either.move(f"{open_three} a15 o15", JOINING_INTO_SIX, rule=1) in its_ends


@pytest.mark.parametrize("rule", [0, 1, 4])
@pytest.mark.parametrize("extra", ["", "o1"])
def test_stones_grouped_by_owner_still_give_the_win_in_one(either, rule, extra):
    assert either.move("a3 b3 c3 d3", f"a9 b9 c9 d9 {extra}", rule) == parse_point("e3")


def test_lower_case_commands(either):
    replies = either("start 15", "info RULE 1", "begin", "turn 0,0", "takeback 0,0", "restart")
    assert [MOVE.sub("move", reply) for reply in replies] == ["OK", "move", "move", "OK", "OK"]
    assert either("board", *(f"{x},0,1" for x in range(4)), "done") == ["4,0"]


@pytest.mark.parametrize("size", [5, 20])
@pytest.mark.parametrize("rule", [0, 1, 4])
def test_the_last_empty_point(either, size, rule):
    last, *points = all_points(size)
    stones = [f"{x},{y},{(x // 2 + y) % 2 + 1}" for x, y in map(coordinates, points)]
    replies = either(f"START {size}", f"INFO rule {rule}", "BOARD", *stones, "DONE", "BEGIN")
    assert replies == ["OK", xy_of(last), "ERROR the board is full"]


def test_black_moves_though_its_only_block_is_forbidden(either):
    black, white = "f8 g8 h6 h7 c3", "d4 e5 f6 g7 a15"
    board = setup(black, white, rule="renju")
    assert board.is_forbidden(parse_point("h8"))
    assert either.move(black, white, rule=4) in board.allowed_points()
    assert either.move(black, white, rule=0) == parse_point("h8")


def test_white_in_renju_wins_with_six(either):
    assert either.move(JOINING_INTO_SIX, f"{SCATTERED} o1", rule=4) == GAP
    assert either.move(JOINING_INTO_SIX, SCATTERED, rule=4) != GAP


# The commands


def test_about_gives_the_packages_version(manager):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert manager("ABOUT") == [f'name="{project["name"]}", version="{project["version"]}"']


@pytest.mark.parametrize(
    ("lines", "reply"),
    [
        ("START 27", "ERROR size must be from 5 to 26, not 27"),
        ("START", "ERROR the size needs a whole number, not ''"),
        ("RECTSTART 20,15", "ERROR the board must be square"),
        ("START 20 15", "ERROR the board must be square"),
        ("YXBOARD; 1,1,1; 1,1,2; DONE", "ERROR 1,1 is already taken"),
        ("YXNBEST all", "ERROR YXNBEST needs a whole number, not 'all'"),
        ("yxblock; 1,1; 2,2; done", "UNKNOWN command 'YXBLOCK'"),
        ("TURN 15,0", "ERROR 15,0 is off the 15x15 board"),
        ("TURN 3,3", "ERROR 3,3 is already taken"),
        ("TURN h8", "ERROR 'h8' is not a point such as 7,7"),
        ("TAKEBACK 1,1", "ERROR 1,1 holds no stone"),
        ("BOARD; 1,1,1; 1,1,2; DONE", "ERROR 1,1 is already taken"),
        ("BOARD; 1,1,3; DONE", "ERROR '1,1,3' is not x,y,1 or x,y,2"),
        ("BOARD; 1,1; DONE", "ERROR '1,1' is not x,y,1 or x,y,2"),
        ("SWAP2BOARD; 1,1; DONE", "ERROR SWAP2BOARD takes 0, 3 or 5 stones, not 1"),
        ("INFO timeout_turn soon; BEGIN", "ERROR timeout_turn needs a whole number, not 'soon'"),
        ("DONE", "UNKNOWN command 'DONE'"),
        ("\x1b[2J now", r"UNKNOWN command '\x1b[2J'"),
    ],
)
def test_a_refusal_is_one_line_and_changes_nothing(manager, lines, reply):
    assert manager(*(f"PLAY {x},3" for x in range(4))) == ["0,3", "1,3", "2,3", "3,3"]
    assert manager(*lines.split("; ")) == [reply]
    assert manager("TURN 9,9") == ["4,3"]


@pytest.mark.parametrize("lines", ["BEGIN", "RESTART", "TURN 1,1", "BOARD; 1,1,2; DONE"])
def test_start_must_come_first(lines):
    assert Manager()(*lines.split("; ")) == ["ERROR there is no board yet; send START first"]


@pytest.mark.parametrize(("bad", "good"), [("rule 2", "rule 0"), ("rule 9", "rule 4")])
def test_an_unmet_value_is_reported_later_and_stands_until_changed(manager, bad, good):
    assert manager(f"INFO {bad}") == []
    first, second, third = manager("START 15", "START 15", "BEGIN")
    assert first.startswith(f"ERROR {bad.split()[0]}")
    assert (second, third) == ("OK", first)
    assert manager(f"INFO {bad}", f"INFO {good}", "BEGIN") == ["7,7"]


def test_too_little_memory_gets_one_warning_and_play_goes_on(manager):
    assert manager("INFO max_memory 83886080", "INFO max_memory 83886080") == []
    assert manager.said == ["MESSAGE max_memory is 80 MB, but this engine may take up to 256 MB"]
    assert manager("START 15", "BEGIN") == ["OK", "7,7"]


@pytest.mark.parametrize("word", ["STOP", "yxstop"])
def test_a_stop_ends_the_search_asked_for_before_it_and_no_other(manager, word):
    manager("BEGIN", "INFO max_depth 0", "INFO timeout_turn 600000")
    manager.session.foresee(word)
    manager.said.clear()
    for line in ("TURN 8,8", word):
        manager.session.handle(line, now())
    *_, note, move = manager.said
    assert note.startswith("MESSAGE depth")
    assert MOVE.fullmatch(move)
    assert manager(word, "INFO max_depth 0", "INFO max_node 30000") == []
    assert searched(manager)["nodes"] >= 30_000


def test_what_needs_no_answer_gets_none(manager):
    assert manager("", "INFO", "INFO folder C:\\My files", "INFO evaluate 1,1", "YXSTOP") == []


def test_a_square_rectangle_and_a_taken_back_move(manager):
    replies = manager("RECTSTART 20, 20", "BEGIN", "TAKEBACK 10,10", "BEGIN")
    assert replies == ["OK", "10,10", "OK", "10,10"]


def test_a_finished_game_still_gets_an_empty_point(either):
    stones = "a1 b1 c1 d1 e1"
    assert either.move("", stones) not in parse_points(stones)


def test_a_rule_sent_before_start_holds(either):
    either("INFO rule 4", "START 15", *(f"PLAY {xy_of(p)}" for p in parse_points(JOINING_INTO_SIX)))
    assert MOVE.fullmatch(reply := either("BEGIN")[0])
    assert reply != xy_of(GAP)


def searched(manager):
    manager("BOARD", "7,7,1", "8,8,2", "DONE")
    return {name: int(amount) for name, amount in re.findall(r"(\w+) (\d+)", manager.said[-2])}


def test_a_message_gives_the_chance_and_the_line(manager):
    assert 0 < searched(manager)["chance"] < 100
    manager.move("h8 i8 j8", "g8 a1 a15 k9")
    assert manager.said[-2].split(" line ")[1].startswith(manager.said[-1])
    manager.move("h8 i8 j8", "a1 a15 o1")
    assert " chance 100% line " in manager.said[-2]


def test_depth_and_nodes_bound_the_search(manager):
    assert searched(manager)["depth"] == 3
    manager("INFO max_depth 0", "INFO max_node 5000")
    assert 5000 <= searched(manager)["nodes"] < 5500
    manager("INFO timeout_turn 0")
    assert searched(manager)["depth"] == 1


def test_the_players_own_budget_holds_too():
    manager = Manager(partial(load_search, "unevolved,depth=2"))
    manager("START 15")
    assert searched(manager)["depth"] == 2


def test_a_player_that_does_not_search():
    manager = Manager(partial(load_search, "tg3"))
    assert manager.move("a1 c1 e1 o15", "a9 b9 c9 d9") == parse_point("e9")


@pytest.mark.parametrize("size", [5, 15])
def test_swap2_offers_three_stones_and_plays_on_as_black(either, size):
    _, offer = either(f"START {size}", "SWAP2BOARD", "DONE")
    assert len({parse_xy(place, size) for place in offer.split()}) == 3
    for place in offer.split():
        assert either(f"TURN {place}") == [f"ERROR {place} is already taken"]


@pytest.mark.parametrize("stones", ["7,7 0,0 8,8", "7,7 0,0 8,8 14,0 7,8"])
def test_swap2_takes_black_when_black_is_ahead(either, stones):
    assert either("START 15", "SWAP2BOARD", *stones.split(), "DONE") == ["OK", "SWAP"]


def test_swap2_keeps_white_when_white_is_ahead(manager):
    (reply,) = manager("SWAP2BOARD", "0,0", "7,7", "14,0", "8,8", "0,14", "DONE")
    assert MOVE.fullmatch(reply)
    assert manager(f"TAKEBACK {reply}") == ["OK"]


def test_swap2_adds_two_stones_to_an_even_offer_and_plays_on_as_black():
    even = SimpleNamespace(new_game=lambda: None, choose=lambda *_: Choice(parse_point("o15"), 0.5))
    manager = Manager(lambda rule: even)
    _, added = manager("START 15", "SWAP2BOARD", "0,0", "1,1", "2,2", "DONE")
    assert len({"0,0", "1,1", "2,2", *added.split()}) == 5
    assert manager("TURN 9,9") == ["14,14"]


# Yixin-Board's dialect

DOUBLE_THREE = ["7,4,1", "0,0,2", "7,5,1", "0,2,2", "5,6,1", "0,4,2", "6,6,1", "0,6,2"]


def test_yixin_sets_a_position_and_asks_for_its_fouls(either):
    assert either("yxshowinfo", "START 15 15", "INFO rule 2", "yxhashclear") == ["OK"]
    assert either("start 15 15", "yxboard", *DOUBLE_THREE, "done") == ["OK"]
    assert either("yxshowforbid") == ["FORBID 0706."]
    as_white = [f"{stone[:-1]}{3 - int(stone[-1])}" for stone in DOUBLE_THREE[:-1]]
    assert either("yxboard", *as_white, "done", "yxshowforbid") == ["FORBID 0706."]
    assert either("INFO rule 0", "yxshowforbid") == ["FORBID ."]
    assert either("yxquerydatabaseall", "7,7", "done", "yxblockreset") == []


def test_yixin_gets_a_message_for_each_of_the_best_moves(manager):
    (move,) = manager("yxboard", "7,7,1", "8,8,2", "done", "yxnbest 3")
    assert [note.split()[2] for note in manager.said[:-1]] == [*"111222333"]
    firsts = [MOVE.search(note)[0] for note in manager.said[-4:-1]]
    assert (len(set(firsts)), firsts[0]) == (3, move)


def test_yixin_is_told_how_many_threads_it_may_ask_for(manager):
    manager("yxshowinfo")
    assert manager.said == [f"MESSAGE INFO MAX_THREAD_NUM {usable_cores()}"]


def test_to_yixin_minus_one_is_no_limit(manager):
    manager("yxshowinfo", "INFO timeout_turn -1", "INFO time_left -1", "INFO max_node -1")
    assert searched(manager)["depth"] == 3


@pytest.mark.parametrize(
    ("name", "replies"),
    [
        ("start", "OK"),
        ("rule2", "OK; 7,8"),
        ("yxboard_forbid", "OK; FORBID 0706."),
        ("yxnbest", "OK; 7,8"),
        ("max_memory", "OK; 7,8"),
    ],
)
def test_public_exchanges(corpus, name, replies):
    lines = (corpus / f"inputs/h_{name}.in").read_text().splitlines()
    assert Manager()(*lines) == replies.split("; ")


SCRIPT = """
START 7; RESTART; RECTSTART 6,6; BEGIN; TURN 3,4; TURN 1,2; TURN 5,5; TAKEBACK 3,4; PLAY 2,2;
BOARD; 1,1,1; 2,3,2; 4,4,2; 0,5; 2,4; 3,1; DONE; DONE; SWAP2BOARD; ABOUT; INFO rule 4;
INFO rule 0; INFO time_left 500; INFO timeout_turn 9; INFO timeout_match 1; INFO max_node 50;
YXBOARD; YXNBEST 2; YXSHOWFORBID; YXSTOP; YXHASHCLEAR
"""
SPLINTERS = ["", " ", ",", "-", "0", "3", "9" * 19, "9" * 5000, "\0", "٣", "ß", "\x85", "1e9", "_"]


@pytest.mark.parametrize("seed", range(3))
def test_fuzzed_commands_get_at_most_one_well_formed_reply(seed):
    rng, manager, kinds = random.Random(seed), Manager(), set()
    form = re.compile(
        r"OK|SWAP|FORBID \d*\.|(ERROR|UNKNOWN) [ -~]{1,1300}|name=.*|\d+,\d+( \d+,\d+)*"
    )
    for _ in range(2000):
        line = rng.choice(SCRIPT.split(";")).strip()
        while rng.random() < 0.3:
            place = rng.randint(0, len(line))
            line = line[:place] + rng.choice(SPLINTERS) + line[place + rng.randrange(3) :]
        replies = manager(line)
        assert len(replies) <= 1
        assert all(map(form.fullmatch, replies)), line
        kinds.update(MOVE.sub("move", reply).split()[0] for reply in replies)
    assert kinds >= {"OK", "ERROR", "UNKNOWN", "move"}
    recovery = ["INFO rule 0", "INFO max_memory 0", "START 9", "START 9", "BEGIN"]
    assert manager(*recovery)[-2:] == ["OK", "4,4"]


def test_an_endless_board_is_refused_without_being_kept(manager):
    manager("BOARD", *["1,1,1"] * 5000)
    assert len(manager.session._listing.lines) == 15 * 15 + 1
    assert manager("DONE") == ["ERROR 1,1 is already taken"]


def test_the_rule_is_a_bit_mask_and_database_queries_get_no_answer(either):
    assert either("START 15", "yxquerydatabaseallt", "7,7", "done", "yxsetdatabase x") == ["OK"]
    double_three = "g8 i8 h7 h9"
    assert either.move(double_three, "a1 a3 o1 o3", rule=5) != parse_point("h8")


@pytest.mark.parametrize("key", ["timeout_turn", "timeout_match", "time_left", "thread_num"])
def test_the_largest_numbers_do_no_harm(either, key):
    either("START 15", f"INFO {key} {2**63 - 1}")
    timer = Timer(0.05, either.session.foresee, ["STOP"])
    timer.start()
    assert MOVE.fullmatch(*either("TURN 7,7"))
    timer.join()


def test_each_depth_is_told_and_a_new_turn_limit_ends_the_search():
    manager = Manager(limit="timeout_turn 86400000")

    def say(line):
        manager.said.append(line)
        if line.startswith("MESSAGE depth 4 "):
            manager.session.foresee("INFO timeout_turn 0")

    manager.session = Session(Thinker(loaded), say)
    assert MOVE.fullmatch(manager("START 15", "INFO timeout_turn 86400000", "TURN 7,7")[-1])
    depths = [int(line.split()[2]) for line in manager.said if line.startswith("MESSAGE depth")]
    assert depths[:4] == [1, 2, 3, 4]


def test_an_only_move_is_played_with_no_word_on_its_chance(manager):
    assert manager.move("c8 a1 o1", "d8 e8 f8 g8") == parse_point("h8")
    assert not [line for line in manager.said if "chance" in line]
