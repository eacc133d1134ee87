"""A file that says who writes in a folder, and that its holder keeps fresh.

It works where the system's lock does not: between the nodes of many clusters, and when the folder
is moved. Nothing can stop two from taking it at the same instant, so the holder checks it before
each write, and only one of them passes.
"""

import logging
import os
import secrets
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import psutil
from pydantic import BaseModel, Field, ValidationError

from evo.errors import RunError
from evo.system.files import patiently

LEASE = ".lease"
LEASE_SECONDS = 30.0  # for which it must stand still before another takes it
RENEWALS = 6  # in that time
CLOCK_SKEW_SECONDS = 300  # between machines, at the most
READ_PAUSES = (0.01, 0.1, 0.4)  # seconds; a network disk may fail a read, or miss the file
SIZE_LIMIT = 1 << 14

log = logging.getLogger(__name__)


class Claim(BaseModel):
    token: str
    host: str
    pid: int = Field(gt=0, lt=2**31)
    started: float  # when the process did, since its number may go to another
    # A copy of the lease has neither of these.
    path: str
    inode: int


class Sighting(NamedTuple):
    claim: Claim
    renewed: float

    @property
    def age(self) -> float:
        return time.time() - self.renewed


class Lease:
    def __init__(self, folder: Path, writer: str) -> None:
        """`writer` says who else could be holding it."""
        self._folder, self._writer = folder, writer
        self._path = folder / LEASE
        self._is_released = threading.Event()

    def __enter__(self) -> Self:
        if self._path.exists():
            self._outwait()
            patiently(lambda: self._path.unlink(missing_ok=True))
        try:
            self._file = self._path.open("xb", buffering=0)
        except FileExistsError:
            raise RunError(f"{self._folder} is in use by another {self._writer}") from None
        self._text = _own_claim(self._path, os.fstat(self._file.fileno()).st_ino)
        self._renewer = threading.Thread(target=self._renew, daemon=True)
        self._renewer.start()
        try:
            self._file.write(self._text)
            os.fsync(self._file.fileno())
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._is_released.set()
        self._renewer.join()
        with suppress(OSError):
            with self._file:
                own = os.fstat(self._file.fileno())
                self._file.truncate(0)  # which frees it even in a folder that has moved
            if os.path.samestat(own, self._path.stat()):
                self._path.unlink()

    def check(self) -> None:
        """Raise unless the folder of this name is still ours."""
        try:
            text = self._read()
        except FileNotFoundError:
            text = b""
        if text != self._text:
            has_moved = not text or os.fstat(self._file.fileno()).st_nlink
            raise RunError(
                f"{self._folder} was moved or deleted while in use, so this {self._writer} has "
                "stopped. A moved folder is whole, and resumes under its new name"
                if has_moved
                else f"another {self._writer} took {self._folder} over while this one stood still"
            )

    def _read(self) -> bytes:
        for pause in READ_PAUSES:
            with suppress(OSError):
                if (text := self._path.read_bytes()) == self._text:
                    return text
            time.sleep(pause)
        return self._path.read_bytes()

    def _renew(self) -> None:
        while not self._is_released.wait(LEASE_SECONDS / RENEWALS):
            with suppress(OSError):
                os.utime(self._file.fileno() if os.utime in os.supports_fd else self._path)

    def _outwait(self) -> None:
        """Only our own clock can tell whether a holder on another machine lives."""
        first = sighting(self._folder)
        if first is None or first.age > LEASE_SECONDS + CLOCK_SKEW_SECONDS:
            return
        log.warning(
            "Waiting up to %.0f s to see if the last %s in %s lives.",
            *(LEASE_SECONDS, self._writer, self._folder),
        )
        end = time.monotonic() + LEASE_SECONDS
        while (latest := sighting(self._folder)) == first and time.monotonic() < end:
            time.sleep(LEASE_SECONDS / RENEWALS / 10)
        if latest not in (None, first):
            raise RunError(
                f"{self._folder} is in use by another {self._writer}, process {first.claim.pid} "
                f"on {first.claim.host}"
            )


def is_leased(folder: Path) -> bool:
    seen = sighting(folder)
    return seen is not None and seen.age < LEASE_SECONDS


def sighting(folder: Path) -> Sighting | None:
    """The folder's lease, unless it is a copy or its holder is known to be dead."""
    try:
        with (folder / LEASE).open("rb") as file:  # opening makes NFS fetch its time afresh
            claim, status = (
                Claim.model_validate_json(file.read(SIZE_LIMIT)),
                os.fstat(file.fileno()),
            )
    except (OSError, ValidationError):
        return None
    is_copy = claim.inode != status.st_ino and claim.path != _spelling(folder / LEASE)
    return None if is_copy or _has_died(claim) else Sighting(claim, status.st_mtime)


def _own_claim(path: Path, inode: int) -> bytes:
    claim = Claim(
        token=secrets.token_hex(16),
        host=socket.gethostname(),
        pid=os.getpid(),
        started=psutil.Process().create_time(),
        path=_spelling(path),
        inode=inode,
    )
    return claim.model_dump_json().encode()


def _spelling(path: Path) -> str:
    return path.resolve().as_uri()


def _has_died(claim: Claim) -> bool:
    if claim.host != socket.gethostname():
        return False
    try:
        process = psutil.Process(claim.pid)
        is_another = abs(process.create_time() - claim.started) > 2
        return bool(is_another or process.status() == psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)
