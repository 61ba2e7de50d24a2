"""Writes the files of inputs/shapes: python -m scripts.make_shapes [FOLDER]"""

import argparse
from pathlib import Path

from .arm import poses_text
from .closed import HAND, bracket_text, cube_text
from .outlines import GINGERBREAD, STROKES, letter, outline_text
from .pictures import gingerbread_picture, patches_picture
from .sphere import sphere_text
from .splats import splat_bytes
from .surfaces import surface_text
from .toys import PAINTED, TOYS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).resolve().parents[2] / "inputs/shapes"
    parser.add_argument("folder", nargs="?", type=Path, default=default)
    folder = parser.parse_args().folder

    texts = {f"letters/{name}.obj": outline_text(letter(name), 0.17) for name in STROKES}
    texts["gingerbread.obj"] = outline_text(GINGERBREAD, 0.06)
    texts |= {f"{name}.obj": surface_text(toy, 0.07) for name, toy in TOYS.items()}
    texts["hand.obj"] = surface_text(HAND, 0.04)
    texts |= {"cube.obj": cube_text(False), "cube_central.obj": cube_text(True)}
    texts["bracket.obj"] = bracket_text()
    texts["sphere.mesh"] = sphere_text()
    texts |= {f"arm/{link}.csv": poses_text(link) for link in ("upper_arm", "forearm", "hand")}
    files = {name: text.encode() for name, text in texts.items()}
    files |= {f"{name}.splat": splat_bytes(toy, 2000) for name, toy in PAINTED.items()}
    files["gingerbread.png"] = gingerbread_picture(512)
    files["patches.png"] = patches_picture(256, 120)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


if __name__ == "__main__":
    main()
