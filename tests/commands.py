"""Running the command line in tests."""

import json
import os
import shlex
import subprocess
import sys

from evo.cli.main import run

EVO_GOMOKU = [sys.executable, "-m", "evo"]


def python_engine(*arguments):
    """The name of an engine that is a Python program, quoted as this system's shell would."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return "engine:" + join([sys.executable, *map(str, arguments)])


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
