"""Take the README's picture: the champion's hint in a game against itself. Needs chromium on PATH.

python -m experiments.measurements.screenshot
"""

import io
import json
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from PIL import Image

from evo.board.board import Board
from evo.board.points import parse_points, point_names
from evo.roster import player_named
from tests.web.serving import chromium, serving

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "board.png"
OPENING = "h8 i7 j10 f9"
STONES = 20
WINDOW = {"width": 1080, "height": 740}


def middle_game() -> list[str]:
    """An even number of moves, so that the person, who is Black, is to move."""
    board, champion = Board(moves=parse_points(OPENING)), player_named("champion,nodes=100000")
    while len(board.moves) < STONES and not board.outcome:
        board.play(champion.move(board))
    return point_names(board.moves[: (len(board.moves) - 1) // 2 * 2])


def main() -> None:
    game = quote(json.dumps({"moves": middle_game()}))
    with (
        TemporaryDirectory() as empty,
        serving(Path(empty), Path(empty) / "unused.db") as address,
        chromium() as browser,
    ):
        page = browser.new_page(viewport=WINDOW)
        page.goto(f"{address}/#{game}")
        page.wait_for_selector(".board.open")
        page.click("#hint")
        page.wait_for_selector(".ring")
        picture = Image.open(io.BytesIO(page.screenshot()))
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3).save(PICTURE, optimize=True)
    print(f"{PICTURE}: {PICTURE.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
