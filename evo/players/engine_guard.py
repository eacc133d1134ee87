"""Starting a program so that neither it nor its children can outlive this process."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

_STREAMS: dict[str, Any] = {"stdin": PIPE, "stdout": PIPE, "stderr": DEVNULL}

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("process_limit", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("scheduling", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    def _launch(arguments: list[str], folder: Path | None, cleanup: ExitStack) -> Popen[bytes]:
        """Windows ends the processes of a job when the last handle to the job closes."""
        kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel32.CreateJobObjectW.restype = wintypes.HANDLE
        job = wintypes.HANDLE(kernel32.CreateJobObjectW(None, None))
        cleanup.callback(kernel32.CloseHandle, job)
        limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
        process = Popen(
            arguments, cwd=folder, creationflags=subprocess.CREATE_NO_WINDOW, **_STREAMS
        )
        if not (
            kernel32.SetInformationJobObject(
                job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
            )
            and kernel32.AssignProcessToJobObject(job, wintypes.HANDLE(int(process._handle)))  # type: ignore[attr-defined]
        ):
            process.kill()
            raise ctypes.WinError(ctypes.get_last_error())
        return process

else:
    _GUARD = "import os, signal; os.read(0, 1); os.killpg(0, signal.SIGKILL)"

    def _launch(arguments: list[str], folder: Path | None, cleanup: ExitStack) -> Popen[bytes]:
        """A guard leads the program's process group, and kills it when our pipe to it closes.

        Linux's parent-death signal would miss grandchildren, and fires when a *thread* ends.
        """
        guard = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _GUARD],
            stdin=PIPE,
            stdout=DEVNULL,
            stderr=DEVNULL,
            process_group=0,
        )
        cleanup.enter_context(guard)
        cleanup.callback(_kill_group, guard.pid)
        return Popen(arguments, cwd=folder, process_group=guard.pid, **_STREAMS)

    def _kill_group(leader: int) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
            os.killpg(leader, signal.SIGKILL)


def launch(arguments: list[str], cleanup: ExitStack) -> Popen[bytes]:
    """Start a program with pipes to it and from it. Closing `cleanup` ends all that it started.

    It starts in its own folder, where engines look for their weights and settings. But arguments
    may be paths from the current folder, so a program that has any starts there.
    """
    folder = None
    if len(arguments) == 1:
        program = Path(shutil.which(arguments[0]) or arguments[0]).absolute()
        arguments, folder = [str(program)], program.parent
    process = _launch(arguments, folder, cleanup)
    cleanup.callback(process.wait)
    cleanup.callback(process.kill)
    return process
