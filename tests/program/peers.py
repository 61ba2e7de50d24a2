"""One brick, as Gmsh, meshio, VTK and plyfile write it in each of their variants."""

import itertools

import gmsh
import meshio
import numpy as np
from plyfile import PlyData, PlyElement
from shapes import lattice_mesh, with_edge_nodes
from vtkmodules import vtkIOGeometry, vtkIOLegacy, vtkIOPLY, vtkIOXML
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter

LOW, HIGH = np.array([-0.5, 0.25, 1.0]), np.array([1.5, 1.25, 1.75])
VOLUME, AREA = 1.5, 8.5


def brick(order=1):
    points, cells = lattice_mesh((2, 1, 1))
    points = LOW + points * (HIGH - LOW)
    is_turned = np.linalg.det(points[cells[:, 1:]] - points[cells[:, :1]]) < 0
    cells[is_turned] = cells[is_turned][:, [0, 1, 3, 2]]
    if order == 2:
        points, cells = with_edge_nodes(points, cells)
        cells = cells[:, [*range(8), 9, 8]]
    return meshio.Mesh(points, [("tetra" if order == 1 else "tetra10", cells)])


def gmsh_files(folder, order, is_bricks=False):
    """With the groups `wall`, which is the side of least x, and `solid`."""
    gmsh.initialize(readConfigFiles=False, interruptible=False)
    option = gmsh.option.setNumber
    option("General.Terminal", 0)
    gmsh.model.occ.addBox(*LOW, *(HIGH - LOW))
    gmsh.model.occ.synchronize()
    gmsh.model.addPhysicalGroup(2, [1], name="wall")
    gmsh.model.addPhysicalGroup(3, [1], name="solid")
    option("Mesh.MeshSizeMin", 5)
    if is_bricks:
        gmsh.model.mesh.setTransfiniteAutomatic()
    gmsh.model.mesh.generate(3)
    gmsh.model.mesh.setOrder(order)

    def write(name, **options):
        for key, value in {"Binary": 0, "SaveAll": 0, "SaveParametric": 0, **options}.items():
            option(f"Mesh.{key}", value)
        gmsh.write(str(folder / f"gmsh_{'bricks' if is_bricks else order}_{name}"))

    for version, binary in [(2.2, 0), (2.2, 1), (4.0, 0), (4.1, 0), (4.1, 1)]:
        write(f"{version}_{binary}.msh", MshFileVersion=version, Binary=binary)
        write(f"uv_{version}_{binary}.msh", Binary=binary, SaveParametric=1)
    write("all.msh", SaveAll=1)
    for extension in ["inp", "mesh", "vtk"]:
        write(f"text.{extension}", SaveGroupsOfNodes=1)
        write(f"all.{extension}", SaveAll=1)
    write("binary.vtk", Binary=1)
    if order == 1:
        for name in ["text.stl", "text.off", "binary.stl"]:
            write(name, SaveAll=1, Binary="binary" in name)
        write("solids.stl", SaveAll=1, StlOneSolidPerSurface=1)
    gmsh.model.mesh.partition(2)
    for version in [2.2, 4.1]:
        write(f"parted_{version}.msh", MshFileVersion=version)
    gmsh.finalize()


def meshio_volumes(folder, order):
    def write(name, writer, **options):
        writer.write(folder / f"meshio_{order}_{name}", brick(order), **options)

    for binary in [False, True]:
        for version in ["2.2", "4.0", "4.1"]:
            write(f"{version}_{binary}.msh", meshio.gmsh, fmt_version=version, binary=binary)
        for version in ["4.2", "5.1"]:
            write(f"{version}_{binary}.vtk", meshio.vtk, fmt_version=version, binary=binary)
    write("text.vtu", meshio.vtu, binary=False)
    for packing, header in itertools.product([None, "zlib", "lzma"], ["UInt32", "UInt64"]):
        write(f"{packing}_{header}.vtu", meshio.vtu, compression=packing, header_type=header)
    write("text.inp", meshio.abaqus)
    if order == 1:
        write("text.mesh", meshio.medit)
        write("text.node", meshio.tetgen)


def save(writer, data, path, *settings):
    for setting in settings:
        getattr(writer, setting)()
    writer.SetInputData(data)
    writer.SetFileName(str(path))
    writer.Write()


def vtk_volumes(folder, grid):
    modes = {"Ascii": "On", "Binary": "On", "Appended": "On", "raw": "Off"}
    packings = ["None", "ZLib", "LZ4", "LZMA"]
    # Each mode meets each packing, and each of those both byte orders and both widths.
    for (m, mode), (p, packing) in itertools.product(enumerate(modes), enumerate(packings)):
        ends, bits = ["Little", "Big"][(m + p) % 2], [32, 64][(m // 2 + p // 2) % 2]
        save(
            vtkIOXML.vtkXMLUnstructuredGridWriter(),
            grid,
            folder / f"vtk_{mode}_{packing}_{ends}_{bits}.vtu",
            f"SetDataModeTo{mode.replace('raw', 'Appended')}",
            f"EncodeAppendedData{modes[mode]}",
            f"SetCompressorTypeTo{packing}",
            f"SetByteOrderTo{ends}Endian",
            f"SetHeaderTypeToUInt{bits}",
            f"SetIdTypeToInt{bits}",
        )
    for version, mode in itertools.product([42, 51], ["ASCII", "Binary"]):
        writer = vtkIOLegacy.vtkUnstructuredGridWriter()
        writer.SetFileVersion(version)
        save(writer, grid, folder / f"vtk_{version}_{mode}.vtk", f"SetFileTypeTo{mode}")


def vtk_surfaces(folder, surface):
    save(vtkIOGeometry.vtkOBJWriter(), surface, folder / "vtk_text.obj")
    for mode in ["ASCII", "Binary"]:
        path = folder / f"vtk_{mode}.stl"
        save(vtkIOGeometry.vtkSTLWriter(), surface, path, f"SetFileTypeTo{mode}")
    save(vtkIOPLY.vtkPLYWriter(), surface, folder / "vtk_ASCII.ply", "SetFileTypeToASCII")
    for ends in ["Little", "Big"]:
        path = folder / f"vtk_{ends}.ply"
        save(vtkIOPLY.vtkPLYWriter(), surface, path, f"SetDataByteOrderTo{ends}Endian")


def other_surfaces(folder, points, triangles):
    mesh = meshio.Mesh(points.astype(float), [("triangle", triangles.astype(np.int32))])
    for extension in ["obj", "off"]:
        mesh.write(folder / f"meshio_text.{extension}")
    for extension, binary in itertools.product(["ply", "stl"], [False, True]):
        mesh.write(folder / f"meshio_{binary}.{extension}", binary=binary)

    x, y, z = points.T
    vertices = np.rec.fromarrays([z, x.astype("u1"), x, y], dtype="f8,u1,f4,f4")
    vertices.dtype.names = ["z", "red", "x", "y"]
    faces = np.array([(7, t) for t in triangles], [("flags", "i2"), ("vertex_index", "u2", 3)])
    elements = [PlyElement.describe(faces, "face"), PlyElement.describe(vertices, "vertex")]
    for name, options in {"text": {"text": True}, "big": {"byte_order": ">"}}.items():
        PlyData(elements, comments=["shuffled"], **options).write(folder / f"plyfile_{name}.ply")


def write_all(folder):
    for order in [1, 2]:
        gmsh_files(folder, order)
        meshio_volumes(folder, order)
    gmsh_files(folder, 1, is_bricks=True)

    reader = vtkIOXML.vtkXMLUnstructuredGridReader(file_name=str(folder / "meshio_1_text.vtu"))
    reader.Update()
    vtk_volumes(folder, reader.GetOutput())
    boundary = vtkGeometryFilter(input_data=reader.GetOutput())
    boundary.Update()
    surface = boundary.GetOutput()
    vtk_surfaces(folder, surface)
    triangles = vtk_to_numpy(surface.GetPolys().GetConnectivityArray()).reshape(-1, 3)
    other_surfaces(folder, vtk_to_numpy(surface.GetPoints().GetData()), triangles)
