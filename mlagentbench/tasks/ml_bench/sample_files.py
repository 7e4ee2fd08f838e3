"""Small valid files of the kinds that ML programs read. Their contents mean nothing."""

import math
import struct
import wave
from collections.abc import Callable
from pathlib import Path

from mlagentbench.host.cache import cache, make_once
from mlagentbench.tasks.files import STAND_INS

_PICTURES = {".png": "PNG", ".bmp": "BMP", ".gif": "GIF", ".tif": "TIFF", ".tiff": "TIFF"}
FILES = {
    **dict.fromkeys((".jpg", ".jpeg"), "image.jpg"),
    **dict.fromkeys((".fasta", ".fa"), "proteins.fasta"),
    **dict.fromkeys((".mid", ".midi"), "scale.mid"),
    **{ending: f"image{ending}" for ending in _PICTURES},
    ".pdb": "helices.pdb",
    ".wav": "tone.wav",
}
_FOLDERS = {"images": "image.jpg", "songs": "scale.mid", "sounds": "tone.wav"}
_RESIDUES = "ACDEFGHIKLMNPQRSTVWY"


def sample(name: str) -> Path:
    """One of FILES' values, or a folder of three such files."""

    def make(path: Path) -> None:
        if name in _FOLDERS:
            path.mkdir()
            for number in range(3):
                _MAKERS[_FOLDERS[name]](path / f"{number + 1}{Path(_FOLDERS[name]).suffix}", number)
        else:
            _MAKERS[name](path, 0)

    return make_once(cache("data-sets", STAND_INS) / name, make)


def _picture(kind: str) -> Callable[[Path, int], None]:
    def draw(path: Path, number: int) -> None:
        """A house under a sun."""
        from PIL import Image, ImageDraw

        image = Image.new("RGB", (512, 512), "skyblue")
        pen, left = ImageDraw.Draw(image), 60 + 80 * number
        pen.rectangle((0, 360, 512, 512), "green")
        pen.ellipse((380, 40, 470, 130), "yellow")
        pen.rectangle((left, 250, left + 180, 400), "white")
        pen.polygon([(left - 20, 250), (left + 90, 150), (left + 200, 250)], "brown")
        image.save(path, kind)

    return draw


def _proteins(path: Path, _: int) -> None:
    sequences = (f">protein{n}\nM{(_RESIDUES * 4)[n :: 2 * n - 1]}\n" for n in (1, 2))
    path.write_text("".join(sequences))


def _helices(path: Path, _: int) -> None:
    """The backbones of three alpha helices, as chains A, B and C."""
    # Each atom's distance from the axis, and its angle and height within a residue.
    atoms = {"N": (1.56, -27, -0.92), "CA": (2.28, 0, 0), "C": (1.68, 27, 1.07), "O": (2, 24, 2.25)}
    lines: list[str] = []
    for offset, chain in enumerate("ABC"):
        for residue in range(1, 21):
            for atom, (radius, degrees, height) in atoms.items():
                angle = math.radians(100 * residue + degrees)
                x, y = 10 * offset + radius * math.cos(angle), radius * math.sin(angle)
                place = f"{x:8.3f}{y:8.3f}{1.5 * residue + height:8.3f}"
                head = f"ATOM  {len(lines) + 1:5}  {atom:3} ALA {chain}{residue:4}"
                lines.append(f"{head}    {place}  1.00  0.00           {atom[0]}  ")
    path.write_text("\n".join([*lines, "END", ""]))


def _scale(path: Path, number: int) -> None:
    notes = (60 + number + step for step in (0, 2, 4, 5, 7, 9, 11, 12) * 4)
    track = b"".join(bytes((0, 0x90, note, 80, 96, 0x80, note, 0)) for note in notes)
    track += b"\0\xff\x2f\0"
    path.write_bytes(struct.pack(">4sI3H4sI", b"MThd", 6, 0, 1, 96, b"MTrk", len(track)) + track)


def _tone(path: Path, number: int) -> None:
    rate, pitch = 16_000, 220 * (number + 2)
    levels = [round(8000 * math.sin(math.tau * pitch * n / rate)) for n in range(2 * rate)]
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        sound.writeframes(struct.pack(f"<{len(levels)}h", *levels))


_MAKERS: dict[str, Callable[[Path, int], None]] = {
    "image.jpg": _picture("JPEG"),
    **{f"image{ending}": _picture(kind) for ending, kind in _PICTURES.items()},
    "proteins.fasta": _proteins,
    "helices.pdb": _helices,
    "scale.mid": _scale,
    "tone.wav": _tone,
}
