"""Runs small enough for tests."""

TINY = {
    "size": 9,
    "population": 8,
    "nodes": 30,
    "max_moves": 30,
    "playoff_every": 4,
    "playoff_games": 4,
    "playoff_nodes": 30,
}


def write_recipe(path, **settings):
    lines = [f"{name} = {value!r}" for name, value in (TINY | settings).items()]
    path.write_text("\n".join(lines) + "\n")
    return path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
