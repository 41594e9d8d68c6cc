"""The guard: every file is written or removed here, and only if gfsim wrote what is there.

A file says so in a mark near its start. The mark holds the file's name, so a copy under another
name is its owner's; and a seal, so an edited file is too.
"""

import hashlib
import os
import re
import struct
import uuid
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gfsim import unmarked
from gfsim.errors import BadInput

_HEAD_BYTES = 4096
_PNG_HEADER_BYTES = 33
_SEAL_DIGITS = 32
# A PNG follows the mark with four bytes of checksum, which depend on the seal.
_SEAL = re.compile(rb" gfsim-seal:(\w{%d}).{4}" % _SEAL_DIGITS, re.DOTALL)
# The template writes this, and the program knows a page by it too.
_PAGE_START = re.compile(
    rb'<!doctype html>\n<html lang="en">\n<head>\n(<meta .*\n)*'
    rb'<meta name="generator" content="gfsim">'
)


def _in_comment(comment: bytes, content: bytes, mark: bytes) -> bytes:
    return comment % mark + content


def _in_png(content: bytes, mark: bytes) -> bytes:
    text = b"Comment\0" + mark
    chunk = struct.pack(f">I4s{len(text)}sI", len(text), b"tEXt", text, zlib.crc32(b"tEXt" + text))
    return content[:_PNG_HEADER_BYTES] + chunk + content[_PNG_HEADER_BYTES:]


def _in_pdf(content: bytes, mark: bytes) -> bytes:
    """The comment moves every object, so the offsets in the table at the end must follow."""
    comment = b"%% %s\n" % mark
    objects, keyword, table = content.rpartition(b"\nxref\n")
    offset = rb"\d{10}(?= \d{5} n)|(?<=startxref\n)\d+"
    table = re.sub(offset, lambda old: b"%010d" % (int(old[0]) + len(comment)), table)
    header, gap, objects = objects.partition(b"\n\n")
    return header + gap + comment + objects + keyword + table


_MARKERS: dict[str, Callable[[bytes, bytes], bytes]] = {
    ".js": partial(_in_comment, b"// %s\n"),
    ".md": partial(_in_comment, b"<!-- %s -->\n"),
    ".tex": partial(_in_comment, b"%% %s\n"),
    ".pdf": _in_pdf,
    ".png": _in_png,
}


def _mark_start(path: Path) -> bytes:
    return b"gfsim wrote and may replace %s [" % os.fsencode(path.name)


def _head(path: Path) -> bytes:
    """Nothing, unless it is a plain file that can be read."""
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
        return b""
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


def _seal(data: bytes) -> bytes:
    return hashlib.sha256(_SEAL.sub(b"", data, count=1)).hexdigest()[:_SEAL_DIGITS].encode()


def _was_edited(path: Path) -> bool:
    seal = _SEAL.search(_head(path))
    return seal is not None and seal[1] != _seal(path.read_bytes())


def read_mark(path: Path) -> str | None:
    """The source that gfsim wrote the file from, "" if it names none, or None if it is not ours."""
    head = _head(path)
    if path.suffix == ".html":
        return "" if _PAGE_START.match(head) else None
    if mark := re.search(re.escape(_mark_start(path)) + rb"(\w*)\]", head):
        return None if _was_edited(path) else mark[1].decode()
    return "" if unmarked.is_ours(path, _head) else None


def claim(path: Path) -> None:
    """Refuses a place that holds something of another's."""
    if os.path.lexists(path.parent) and not path.parent.is_dir():
        raise BadInput(f"{path.parent} is not a folder; move it away")
    if os.path.lexists(path) and read_mark(path) is None:
        cause = "was edited after gfsim wrote it" if _was_edited(path) else "gfsim did not write it"
        raise BadInput(f"{path} exists, and {cause}; move it away")


def write(path: Path, content: str | bytes, source: str = "") -> None:
    """A reader sees the old file or the new one, never half of one."""
    claim(path)
    data = content.encode() if isinstance(content, str) else content
    if path.suffix in _MARKERS:
        marked = partial(_MARKERS[path.suffix], data)
        mark = _mark_start(path) + source.encode() + b"] gfsim-seal:"
        data = marked(mark + _seal(marked(mark + b"0" * _SEAL_DIGITS)))
    draft = path.with_name(f".gfsim-{uuid.uuid4().hex}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror}") from None


def remove_unless_from(source: str, paths: list[Path]) -> None:
    """Removes those of the files that gfsim wrote from another source."""
    for path in [path for path in paths if read_mark(path) not in (None, source)]:
        path.unlink()
