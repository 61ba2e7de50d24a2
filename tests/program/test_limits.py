"""A small file that asks for much is refused at once, and without taking the memory."""

import base64
import resource
import struct
import subprocess
import zlib

import h5py
import pytest
from conftest import BEAM

MEMORY_CAP = 600_000_000  # bytes of data, of which the libraries map about a half
SECONDS_CAP = 5  # of the processor: it ends a run that would go on, and measures nothing

TETRAHEDRON = "*Node\n1,0,0,0\n2,1,0,0\n3,0,1,0\n4,0,0,1\n*Element,type=C3D4\n1,1,2,3,4\n"
GMSH = "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n"


def lines(pattern, count):
    return "".join(pattern.format(k=k, next=k + 1) for k in range(1, count + 1))


def zeros_after(header, megabytes):
    """As a gzip stream, which is cut off after them."""
    packer = zlib.compressobj(wbits=31)
    start = packer.compress(header) + packer.flush(zlib.Z_FULL_FLUSH)
    return start + megabytes * (packer.compress(bytes(10**6)) + packer.flush(zlib.Z_FULL_FLUSH))


def spz(count, flags=0):
    return zeros_after(struct.pack("<4sII4B", b"NGSP", 2, count, 0, 12, flags, 0), 2000)


def vtu():
    block, blocks = zlib.compress(bytes(12 * 10**5)), 1000
    sizes = struct.pack(f"<{3 + blocks}I", blocks, 12 * 10**5, 0, *[len(block)] * blocks)
    data = (base64.b64encode(sizes) + base64.b64encode(block * blocks)).decode()
    return (
        '<VTKFile type="UnstructuredGrid" compressor="vtkZLibDataCompressor"><UnstructuredGrid>'
        '<Piece NumberOfPoints="10000000" NumberOfCells="0"><Points><DataArray type="Float32" '
        f'NumberOfComponents="3" format="binary">{data}</DataArray></Points></Piece>'
        "</UnstructuredGrid></VTKFile>"
    )


def gmsh_groups(count=20000):
    entity = f"$Entities\n0 0 0 1\n1 0 0 0 1 1 1 {count} {lines('{k} ', count)}0\n$EndEntities\n"
    cells = f"$Elements\n1 {count} 1 {count}\n3 1 4 {count}\n" + lines("{k} 1 2 3 4\n", count)
    return GMSH + entity + cells + "$EndElements\n"


MANY_NODES = "*Node\n" + lines("{k},0,0,{k}\n", 20000)
BOMBS = {
    "count.msh": (GMSH + "$Nodes\n1 9 1 9\n3 1 0 2000000000\n", "too short"),
    "count.mesh": ("MeshVersionFormatted 1\nDimension 3\nVertices\n2000000000\n", "too short"),
    "count.node": ("2000000000 3 0 0\n", "too short"),
    "count.off": ("OFF\n2000000000 1 0\n", "too short"),
    "count.stl": (bytes(80) + struct.pack("<I", 10**8), "too short"),
    "count.vtk": (
        "# vtk DataFile Version 3.0\na\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 2000000000 float",
        "too short",
    ),
    "count.ply": (
        "ply\nformat ascii 1.0\nelement vertex 2000000000\nproperty float x\nend_header\n",
        "too short",
    ),
    "header.ply": ("ply\n" + lines("element e{k} 100000\n", 20000), "header is too long"),
    "polygon.obj": ("v 0 0 0\nf" + " 1" * 100001, "100001 corners"),
    "packed.spz": (spz(10**8), "would unpack"),
    "trailing.spz": (spz(1), "go on past"),
    "extension.spz": (spz(1, flags=2), "go on past"),
    "packed.vtu": (vtu(), "would unpack"),
    "groups.msh": (gmsh_groups(), "over 100 times"),
    "ranges.inp": (MANY_NODES + lines("*Nset,nset=s{k},generate\n1,20000\n", 20000), "100 times"),
    "doubling.inp": (
        TETRAHEDRON + "*Nset,nset=s1\n1\n" + lines("*Nset,nset=s{next}\ns{k},s{k}\n", 60),
        "over 100 times",
    ),
    "instances.inp": (
        f"*Part,name=P\n{MANY_NODES}*End Part\n"
        + lines("*Instance,name=i{k},part=P\n*End Instance\n", 20000),
        "over 200 times",
    ),
    "key.toml": ("a" + '."b".c' * 100000 + " = 1", "over 32 parts"),
    "nested.toml": ("a = " + "[" * 100000, "nested"),
    "long.toml": ("#" * (2**20 + 1), "1 MiB"),
    "parameters.toml": (BEAM + "[parameters]\n" + lines('p{k} = "1"\n', 50000), "1000 parameters"),
}


def capped_refusal(pliant, *words):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))

    done = subprocess.run(
        pliant.command(*words), cwd=pliant.folder, capture_output=True, text=True, preexec_fn=cap
    )
    assert done.returncode == 2, done.stderr
    return done.stderr


@pytest.mark.parametrize("name", BOMBS)
def test_a_file_past_a_limit_is_refused(pliant, name):
    content, cause = BOMBS[name]
    (pliant.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    message = capped_refusal(pliant, "check" if name.endswith(".toml") else "info", name)
    assert message.startswith(f"error: {name}") and cause in message, message


def test_includes_cannot_multiply(pliant):
    for level in range(12):
        (pliant.folder / f"{level}.inp").write_text(f"*Include,input={level + 1}.inp\n" * 10)
    (pliant.folder / "12.inp").write_text("** nothing")
    assert "over 10000 files" in capped_refusal(pliant, "info", "0.inp")


def test_an_hdf5_table_that_was_never_filled_is_refused(pliant):
    with h5py.File(pliant.folder / "empty.h5", "w") as file:
        file.create_group("Mesh").attrs["format"] = 1
        file.create_dataset("Mesh/nodes", (2 * 10**9, 3), "f8", chunks=True)
    assert "would unpack" in capped_refusal(pliant, "info", "empty.h5")


def test_coasts_cannot_nest_without_end(pliant):
    (pliant.folder / "earth.toml").write_text('map = "mercator"\ncoasts = "deep.json"')
    (pliant.folder / "deep.json").write_text("[" * 10**7)
    assert "100 levels" in capped_refusal(pliant, "earth", "earth.toml")
