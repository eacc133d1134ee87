"""Running the command line in tests."""

import json
import sys

from evo.cli.main import run

EVO_GOMOKU = [sys.executable, "-m", "evo"]


class Commands:
    """Runs commands in this process, where the kernels are loaded already."""

    def __init__(self, capsys):
        self.capsys = capsys

    def __call__(self, *arguments):
        """The standard output of a command that must succeed."""
        status = run([str(argument) for argument in arguments])
        printed = self.capsys.readouterr()
        assert status == 0, printed.err
        return printed.out

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def error(self, *arguments):
        """The one line that a command which must be refused prints."""
        status = run([str(argument) for argument in arguments])
        (line,) = self.capsys.readouterr().err.splitlines()
        assert status == 2
        return line
