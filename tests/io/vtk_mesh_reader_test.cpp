#include "io/files.hpp"
#include "io/vtu_writer.hpp"
#include "support/formats.hpp"

namespace pliant {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Each of these holds a polyline, a triangle and a tetrahedron.
const std::string kLegacyVtk = R"(# vtk DataFile Version 2.0
title
ASCII
DATASET UNSTRUCTURED_GRID
POINTS 4 float
0 0 0 2 0 0 0 3 0
0 0 4
CELLS 3 13
3 0 1 2
3 0 1 2
4 0 1 2 3
CELL_TYPES 3
4 5 10
CELL_DATA 3
SCALARS body int
LOOKUP_TABLE default
0 1 2
COLOR_SCALARS paint 1
0 0.5 1
POINT_DATA 4
FIELD more 2
heat 1 4 double
1 2 3 4
fix%65d 1 4 unsigned_char
0 0 0 1
)";

std::string binary_legacy_vtk() {
  return test::pack<std::endian::big>(
      "# vtk DataFile Version 5.1\n\nBINARY\nDATASET UNSTRUCTURED_GRID\n",
      "FIELD notes 1\nauthor 1 1 string\n\xC2me\n",                                        //
      "POINTS 4 double\n", 0., 0., 0., 2., 0., 0., 0., 3., 0., 0., 0., 4.,                 //
      "\nMETADATA\nCOMPONENT_NAMES\nX\n\n\nINFORMATION 1\nNAME N LOCATION L\nDATA 1\n\n",  //
      "CELLS 4 10\nOFFSETS vtktypeint32\n", 0, 3, 6, 10,                                   //
      "\nCONNECTIVITY vtktypeint32\n", 0, 1, 2, 0, 1, 2, 0, 1, 2, 3,                       //
      "\nCELL_TYPES 3\n", 4, 5, 10,                                                        //
      "\nCELL_DATA 3\nFIELD f 1\nbody 1 3 int\n", 0, 1, 2,                                 //
      "\nPOINT_DATA 4\nSCALARS fixed int 1\nLOOKUP_TABLE default\n", 0, 0, 0, 1, "\n");
}

const std::string kTextVtu = R"(<VTKFile type="UnstructuredGrid" version="0.1">
<UnstructuredGrid>
<FieldData><DataArray type="Int8" Name="n" NumberOfTuples="1" format="ascii">1</DataArray></FieldData>
<Piece NumberOfPoints="4" NumberOfCells = '3'>
<Points><DataArray type="Float32" NumberOfComponents="3" format="ascii">
0 0 0 2 0 0 0 3 0 0 0 4</DataArray></Points>
<Cells>
<DataArray type="Int32" Name="connectivity" format="ascii">0 1 2 0 1 2 0 1 2 3</DataArray>
<DataArray type="Int32" Name="offsets" format="ascii">3 6 10</DataArray>
<DataArray type="UInt8" Name="types" format="ascii">4 5 10</DataArray>
</Cells>
<PointData><DataArray type="Int8" Name="fixed" format="ascii">0 0 0 1</DataArray></PointData>
<CellData><DataArray type="Int64" Name="body" format="ascii">0 1 2</DataArray></CellData>
</Piece></UnstructuredGrid>
</VTKFile>
)";

std::string compressed_vtu() {
  const test::Scratch scratch;
  write_vtu(scratch.path("a.vtu"),
            {.points = {{0, 0, 0}, {2, 0, 0}, {0, 3, 0}, {0, 0, 4}},
             .cell_types = {4, 5, 10},
             .offsets = {0, 3, 6, 10},
             .connectivity = {0, 1, 2, 0, 1, 2, 0, 1, 2, 3},
             .point_data = {{"fixed", 1, {0, 0, 0, 1}}, {"heat", 1, {1, 2, 3, 4}}},
             .cell_data = {{"body", 1, {0, 1, 2}}}});
  return read_file(scratch.path("a.vtu"));
}

TEST(Vtk, TurnsIntegerArraysIntoGroups) {
  const Mesh mesh = test::mesh_from("a.vtk", kLegacyVtk);
  EXPECT_EQ(test::volume_of(mesh), 4);
  ASSERT_THAT(test::group_names(mesh), ElementsAre("body=1", "body=2", "fixed=0", "fixed=1"));
  EXPECT_THAT(mesh.groups[0].facets, ElementsAre(0, 1, 2));
  EXPECT_THAT(mesh.groups[1].cells, ElementsAre(0));
  EXPECT_THAT(mesh.groups[3].nodes, ElementsAre(3));
}

TEST(Vtk, ReadsOneMeshFromEveryEncoding) {
  const Mesh mesh = test::mesh_from("a.vtk", kLegacyVtk);
  test::expect_same_mesh(test::mesh_from("a.vtk", test::untidy(kLegacyVtk)), mesh);
  test::expect_same_mesh(test::mesh_from("a.vtk", binary_legacy_vtk()), mesh);
  test::expect_same_mesh(test::mesh_from("a.vtu", test::untidy(kTextVtu)), mesh);
  test::expect_same_mesh(test::mesh_from("a.vtu", compressed_vtu()), mesh);
}

TEST(Vtk, JoinsPiecesAndUnescapesNames) {
  const size_t start = kTextVtu.find("<Piece"), end = kTextVtu.find("</UnstructuredGrid");
  const std::string second =
      test::replaced(kTextVtu.substr(start, end - start), "2 0 0 0 3", "-1,5D0 0 0 0 3");
  const std::string both = std::string(kTextVtu).insert(end, "<!-- <Piece> -->" + second);
  const Mesh mesh = test::mesh_from("a.vtu", test::replaced(both, "body", "&lt;b>&#233;&#x20AC;&"));
  EXPECT_EQ(test::volume_of(mesh), 4 + 3);
  EXPECT_EQ(mesh.groups[1].name, "<b>é€&=2");
  EXPECT_THAT(mesh.groups[1].cells, ElementsAre(0, 1));
  EXPECT_THAT(mesh.groups[3].nodes, ElementsAre(3, 7));
  EXPECT_THAT(mesh.corners(1), testing::UnorderedElementsAre(0, 2, 3, 5));

  const std::string ghosts = test::replaced(second, R"("body" format="ascii">0 1 2)",
                                            R"("vtkGhostType" format="ASCII">0 0 1)");
  const std::string with_ghosts =
      test::replaced(std::string(kTextVtu).insert(end, ghosts), "body", "vtkGhostType");
  EXPECT_EQ(test::volume_of(test::mesh_from("a.vtu", with_ghosts)), 4);
}

TEST(Vtk, FillsAVoxel) {
  const Mesh mesh =
      test::mesh_from("a.vtk",
                      "# vtk DataFile Version 2.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\n"
                      "POINTS 8 int\n0 0 0 1 0 0 0 2 0 1 2 0 0 0 3 1 0 3 0 2 3 1 2 3\n"
                      "CELLS 1 9\n8 0 1 2 3 4 5 6 7\nCELL_TYPES 1\n11\n");
  EXPECT_EQ(test::volume_of(mesh), 6);
}

TEST(Vtk, RefusalsNameThePlace) {
  const auto changed = [](const std::string& from, const std::string& to) {
    return test::mesh_refusal("a.vtk", test::replaced(kLegacyVtk, from, to));
  };
  EXPECT_THAT(changed("4 5 10", "4 5 42"), HasSubstr("cell 2, of VTK's type 42"));
  EXPECT_THAT(changed("4 0 1 2 3", "4 0 1 2 4"), HasSubstr("element 2 uses node 4"));
  EXPECT_THAT(changed("0 0 4", "0 0 nan"), HasSubstr("point 3 lies at"));
  EXPECT_THAT(changed("UNSTRUCTURED_GRID", "POLYDATA"), HasSubstr("holds 'POLYDATA'"));
  EXPECT_THAT(test::mesh_refusal("a.vtu", test::replaced(kTextVtu, "'3'", "'3000000000'")),
              HasSubstr("a.vtu:9: the sizes of 'offsets'"));
  EXPECT_THAT(test::mesh_refusal("a.vtu", test::replaced(kTextVtu, "0 0 0 4", "0")),
              HasSubstr("a.vtu:5: the sizes"));
  EXPECT_THAT(test::mesh_refusal("a.vtu", test::replaced(kTextVtu, "0 0 0 4", "0 0 0 four")),
              HasSubstr("a.vtu:6: 'four' is not a number"));
}

TEST(Vtk, SurvivesDamageWithoutPrinting) {
  testing::internal::CaptureStderr();
  test::expect_mesh_survives_damage("a.vtk", kLegacyVtk);
  test::expect_mesh_survives_damage("a.vtk", binary_legacy_vtk());
  test::expect_mesh_survives_damage("a.vtu", kTextVtu);
  test::expect_mesh_survives_damage("a.vtu", compressed_vtu());
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Vtk, KeepsTheBracketsCurvedEdges) {
  const auto path = test::shared_file("data/volumes/bracket.vtu");
  PLIANT_SKIP_WITHOUT(path);
  const Mesh mesh = read_mesh(path);
  ASSERT_EQ(mesh.order, 2);
  EXPECT_NEAR(test::volume_of(mesh), 7.41371636, 1e-8);
  double bulge = 0;
  for (Index c = 0; c < mesh.cell_count(); ++c) {
    const auto at = [&](int k) { return mesh.nodes[mesh.cell(c)[k]]; };
    int middle = 4;
    for (const auto& [a, b] : cell_edges(3)) {
      bulge = std::max(bulge, (at(middle++) - (at(a) + at(b)) / 2).norm() / (at(a) - at(b)).norm());
    }
  }
  EXPECT_NEAR(bulge, 0.1311, 1e-4);
}

}  // namespace
}  // namespace pliant
