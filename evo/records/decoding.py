"""A record's bytes as text, in the encoding that was asked for. None is ever guessed."""

import io
from collections.abc import Iterator

from evo.errors import NotationError, SettingError
from evo.system.files import MEGABYTE

DEFAULT_ENCODING = "utf-8"
PIECE = 1 << 16  # characters


class DecodedFile:
    """Pieces of text with plain line ends and no BOM. What cannot be read is replaced."""

    def __init__(self, file: io.BufferedReader, name: str, encoding: str, limit: int) -> None:
        self.name = name
        self.complaint = ""
        self._encoding = encoding
        self._limit = limit
        try:
            self._text = io.TextIOWrapper(file, encoding, errors="replace")
        except (LookupError, ValueError):
            cause = f"unknown encoding {encoding[:30]!r}; try gbk, shift_jis, big5 or cp1251"
            raise SettingError(cause) from None

    def check_length(self, length: int) -> None:
        if length > self._limit:
            limit = f"{self._limit / MEGABYTE:g} MB"
            raise NotationError(f"{self.name}: larger than the limit of {limit}")

    def __iter__(self) -> Iterator[str]:
        length = 0
        try:
            while piece := self._text.read(PIECE):
                self.check_length(length := length + len(piece))  # a pipe has no size beforehand
                if "\ufffd" in piece:
                    self.complaint = (
                        f"some text is not {self._encoding}; "
                        "choose another --encoding, such as gbk or shift_jis"
                    )
                yield piece.replace("\ufeff", "")  # files that were joined have one each
        except UnicodeError as error:  # some codecs cannot replace, or need a BOM
            raise NotationError(f"{self.name}: cannot be read as {self._encoding}") from error
