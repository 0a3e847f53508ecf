"""Leaving out the large texts and profiles for which Pillow refuses a whole PNG.

Its limits can only be raised for the whole process, and nothing in these chunks bears on the pixels.
"""

import io
import struct
import zlib
from typing import BinaryIO

from PIL.PngImagePlugin import MAX_TEXT_CHUNK, MAX_TEXT_MEMORY

_METADATA = (b"tEXt", b"zTXt", b"iTXt", b"iCCP")
_SIGNATURE_LENGTH = 8


def without_huge_metadata(file: BinaryIO, whole: bool) -> BinaryIO:
    """The file itself, or a copy without such chunks. Unless `whole`, only those before the pixels are looked at."""
    dropped, room, at = [], MAX_TEXT_MEMORY, file.seek(_SIGNATURE_LENGTH)
    while len(start := file.read(8)) == 8:
        length, name = struct.unpack(">I4s", start)
        if name == b"IEND" or (name == b"IDAT" and not whole):
            break
        end = at + length + 12
        if name in _METADATA:
            size = length if length > room else _unpacked_size(name, file.read(length))
            if size > room:
                dropped.append((at, end))
            else:
                room -= size
        at = file.seek(end)
    file.seek(0)
    if not dropped:
        return file
    kept = []
    for at, end in dropped:
        kept.append(file.read(at - file.tell()))
        file.seek(end)
    return io.BytesIO(b"".join([*kept, file.read()]))


def _unpacked_size(name: bytes, content: bytes) -> int:
    """The bytes that Pillow would keep of this chunk; more than it allows in all, if it would not unpack it."""
    body = content.partition(b"\0")[2]
    if name == b"tEXt" or (name == b"iTXt" and body.startswith(b"\0")):
        return len(content)
    packed = body[2:].split(b"\0", 2)[-1] if name == b"iTXt" else body[1:]
    try:
        size = len(zlib.decompressobj().decompress(packed, MAX_TEXT_CHUNK))
    except zlib.error:
        return len(content)
    return size if size < MAX_TEXT_CHUNK else MAX_TEXT_MEMORY + 1
