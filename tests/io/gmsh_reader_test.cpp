#include "support/formats.hpp"

namespace pliant {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Two tetrahedra and an unused node, with tags out of order. The second cell is inside out.
const std::string kGmsh4 = R"($MeshFormat
4.1 0 8
$EndMeshFormat
$PhysicalNames
3
0 7 "tip"
2 1 "base"
3 1 "all"
$EndPhysicalNames
$Entities
1 0 1 2
1 0 0 1 1 7
1 0 0 0 1 1 0 1 -1 0
1 0 0 0 1 1 1 1 1 1 1
2 0 0 0 1 1 1 2 1 5 0
$EndEntities
$Private
$Nodes in a comment
$EndPrivate
$Nodes
2 6 3 90
2 1 1 3
50
3
4
0 0 0 0.1 0.2
1 0 0 0.3 0.4
0 1 0 0.5 0.6
3 1 0 3
90
8
7
0 0 1
9 9 9
1 1 1
$EndNodes
$Elements
4 4 1 40
0 1 15 1
1 90
2 1 2 1
2 50 3 4
3 1 4 1
40 50 3 4 90
3 2 4 1
30 4 3 90 7
$EndElements
)";

const std::string kGmsh2 = R"($MeshFormat
2.2 0 8
$EndMeshFormat
$PhysicalNames
3
0 7 "tip"
2 1 "base"
3 1 "all"
$EndPhysicalNames
$Nodes
6
50 0 0 0
3 1 0 0
4 0 1 0
90 0 0 1
8 9 9 9
7 1 1 1
$EndNodes
$Elements
5
1 15 2 7 1 90
2 2 2 1 1 50 3 4
40 4 2 1 1 50 3 4 90
30 4 2 1 2 4 3 90 7
31 4 2 5 2 4 3 90 7
$EndElements
)";

template <std::endian Order>
std::string binary_gmsh2() {
  return test::pack<Order>("$MeshFormat\n2.2 1 8\n", 1, "\n$EndMeshFormat\n$Nodes\n4\n",  //
                           1, 0., 0., 0., 2, 2., 0., 0., 3, 0., 3., 0., 4, 0., 0., 4.,    //
                           "\n$EndNodes\n$Elements\n1\n", 4, 1, 2, 1, 6, 1, 1, 2, 3, 4,   //
                           "\n$EndElements\n");
}

template <std::endian Order>
std::string binary_gmsh4() {
  const auto sizes = [](auto... n) { return test::pack<Order>(static_cast<std::uint64_t>(n)...); };
  return test::pack<Order>("$MeshFormat\n4.1 1 8\n", 1, "\n$EndMeshFormat\n$Entities\n",
                           sizes(0, 0, 0, 1), 1, 0., 0., 0., 2., 3., 4., sizes(1), 6, sizes(0),
                           "\n$EndEntities\n$Nodes\n", sizes(1, 4, 1, 4), 3, 1, 0,
                           sizes(4, 1, 2, 3, 4), 0., 0., 0., 2., 0., 0., 0., 3., 0., 0., 0., 4.,
                           "\n$EndNodes\n$Elements\n", sizes(1, 1, 1, 1), 3, 1, 4,
                           sizes(1, 1, 1, 2, 3, 4), "\n$EndElements\n");
}

std::string gmsh2_of(const std::string& nodes, const std::string& elements) {
  const auto listed = [](const std::string& lines) {
    return std::to_string(std::ranges::count(lines, '\n')) + "\n" + lines;
  };
  return "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n" + listed(nodes) +
         "$EndNodes\n$Elements\n" + listed(elements) + "$EndElements\n";
}

std::string gmsh4_refusal(const std::string& from, const std::string& to) {
  return test::mesh_refusal("a.msh", test::replaced(kGmsh4, from, to));
}

TEST(Gmsh, KeepsTheFilesOrderAndTurnsCellsPositive) {
  const Mesh mesh = test::mesh_from("a.MSH", kGmsh4);
  ASSERT_EQ(mesh.nodes.size(), 6);
  EXPECT_EQ(mesh.nodes[4], Vec3(9, 9, 9));
  EXPECT_THAT(mesh.connectivity, ElementsAre(0, 1, 2, 3, 1, 2, 3, 5));
  EXPECT_DOUBLE_EQ(test::volume_of(mesh), 1.0 / 6 + 1.0 / 3);
}

TEST(Gmsh, TurnsPhysicalGroupsIntoNodesFacetsAndCells) {
  const Mesh mesh = test::mesh_from("a.msh", kGmsh4);
  ASSERT_THAT(test::group_names(mesh), ElementsAre("5", "all", "base", "tip"));
  EXPECT_THAT(mesh.groups[0].cells, ElementsAre(1));
  EXPECT_THAT(mesh.groups[1].nodes, ElementsAre(0, 1, 2, 3, 5));
  EXPECT_THAT(mesh.groups[2].facets, ElementsAre(0, 1, 2));
  EXPECT_THAT(mesh.groups[2].cells, ElementsAre());
  EXPECT_THAT(mesh.groups[3].nodes, ElementsAre(3));
}

TEST(Gmsh, KeepsApartUnnamedGroupsThatShareANumber) {
  const Mesh mesh = test::mesh_from("a.msh", test::replaced(kGmsh4, "PhysicalNames", "Unknown"));
  EXPECT_THAT(test::group_names(mesh), ElementsAre("5", "7", "surface_1", "volume_1"));
}

TEST(Gmsh, MergesTheCellsThatVersion2RepeatsForEachGroup) {
  test::expect_same_mesh(test::mesh_from("a.msh", kGmsh2), test::mesh_from("a.msh", kGmsh4));
}

TEST(Gmsh, ReadsUntidyTextAlike) {
  for (const std::string& text : {kGmsh2, kGmsh4}) {
    const std::string shouted = test::replaced(text, "Elements", "ELEMENTS");
    test::expect_same_mesh(test::mesh_from("a.msh", test::untidy(shouted)),
                           test::mesh_from("a.msh", text));
  }
}

TEST(Gmsh, ReadsBinaryInEitherByteOrder) {
  using enum std::endian;
  for (const std::string& bytes :
       {binary_gmsh2<little>(), binary_gmsh2<big>(), binary_gmsh4<little>(), binary_gmsh4<big>()}) {
    const Mesh mesh = test::mesh_from("a.msh", bytes);
    EXPECT_EQ(test::volume_of(mesh), 4);
    EXPECT_THAT(test::group_names(mesh), ElementsAre("6"));
  }
}

TEST(Gmsh, PutsEachMidsideNodeOnItsEdge) {
  const std::string nodes =
      "1 0 0 0\n2 2 0 0\n3 0 2 0\n4 0 0 -2\n5 1 0 0\n6 1 1 0\n7 0 1 0\n8 0 0 -1\n9 0 1 -1\n"
      "10 1 0 -1\n";
  const Mesh mesh = test::mesh_from("a.msh", gmsh2_of(nodes, "1 11 0 1 2 3 4 5 6 7 8 9 10\n"));
  ASSERT_EQ(mesh.order, 2);
  const auto position = [&](int k) { return mesh.nodes[mesh.cell(0)[k]]; };
  int middle = 4;
  for (const auto& [a, b] : cell_edges(3)) {
    EXPECT_EQ(position(middle++), (position(a) + position(b)) / 2);
  }
}

TEST(Gmsh, TakesTrianglesAsAMeshOnlyInALevelPlane) {
  const std::string level = gmsh2_of("1 0 0 5\n2 0 1 5\n3 1 0 5\n", "1 2 0 1 2 3\n2 1 1 4 2 3\n");
  const Mesh mesh = test::mesh_from("a.msh", level);
  EXPECT_EQ(mesh.dimension, 2);
  EXPECT_EQ(mesh.nodes[2], Vec3(1, 0, 0));
  EXPECT_EQ(test::volume_of(mesh), 0.5);
  EXPECT_THAT(test::group_named(mesh, "4").facets, ElementsAre(1, 2));
  EXPECT_THAT(test::mesh_refusal("a.msh", test::replaced(level, "3 1 0 5", "3 1 0 5.001")),
              HasSubstr("a surface, not a volume mesh"));
}

TEST(Gmsh, RefusalsNameThePlace) {
  EXPECT_THAT(gmsh4_refusal("\n1 1 1\n", "\n1 1 -1\n"),
              HasSubstr("element 30 at (0.5, 0.5, 0) is flat"));
  EXPECT_THAT(gmsh4_refusal("3 90 7", "3 90 50"), HasSubstr("repeats element 40"));
  EXPECT_THAT(gmsh4_refusal("3 90 7", "3 90 6"), HasSubstr("element 30 uses node 6"));
  EXPECT_THAT(gmsh4_refusal("9 9 9", "9 nan 9"), HasSubstr("a.msh:34: node 8 lies at"));
  EXPECT_THAT(gmsh4_refusal("\n8\n", "\n3\n"), HasSubstr("node 3 is defined twice"));
  EXPECT_THAT(gmsh4_refusal("3 2 4 1", "3 2 29 1"), HasSubstr("a.msh:45: Gmsh's element type 29"));
  EXPECT_THAT(gmsh4_refusal("3 1 0 3", "3 1 0 3000000000"), HasSubstr("too short"));
  EXPECT_THAT(gmsh4_refusal("4.1 0", "3 0"), HasSubstr("version 3 "));
  EXPECT_THAT(test::mesh_refusal("a.msh", "v 1 2 3"), HasSubstr("not a Gmsh mesh"));
  EXPECT_THAT(test::mesh_refusal("a.step", kGmsh4), HasSubstr(".msh"));
}

TEST(Gmsh, JudgesFlatnessByTheCellsOwnSizeAndRoundOff) {
  const auto verdict = [](const std::string& nodes) {
    return test::mesh_refusal("a.msh", gmsh2_of(nodes, "1 4 0 1 2 3 4\n"));
  };
  EXPECT_EQ(verdict("1 0 0 0\n2 1e-9 0 0\n3 0 1e-9 0\n4 0 0 1e-15\n"), "accepted");
  EXPECT_THAT(verdict("1 0 0 1e8\n2 1 0 1e8\n3 0 1 1e8\n4 1 1 100000000.00000001\n"),
              HasSubstr("is flat"));
}

TEST(Gmsh, RefusesAFileCutOffAnywhere) {
  for (const std::string& bytes : {kGmsh2, kGmsh4, binary_gmsh4<std::endian::big>()}) {
    for (size_t size = 0; size + 1 < bytes.size(); ++size) {
      EXPECT_NE(test::mesh_refusal("a.msh", bytes.substr(0, size)), "accepted") << size;
    }
  }
}

TEST(Gmsh, SurvivesDamage) {
  using enum std::endian;
  for (const std::string& bytes : {kGmsh2, kGmsh4, binary_gmsh2<little>(), binary_gmsh4<big>()}) {
    test::expect_mesh_survives_damage("a.msh", bytes);
  }
}

TEST(Gmsh, ReadsOneBeamFromAllFourEncodings) {
  const auto folder = test::shared_file("reference/meshes");
  PLIANT_SKIP_WITHOUT(folder);
  const Mesh beam = read_mesh(folder / "beam-41-binary.msh");
  for (const char* name : {"beam-22-text.msh", "beam-22-binary.msh", "beam-41-text.msh"}) {
    const Mesh mesh = read_mesh(folder / name);
    EXPECT_EQ(mesh.connectivity, beam.connectivity) << name;
    EXPECT_NEAR(test::volume_of(mesh), 5, 1e-12) << name;
    EXPECT_EQ(test::group_named(mesh, "beam").cells.size(), beam.cell_count()) << name;
  }
}

TEST(Gmsh, AcceptsTheBunnysSlivers) {
  const auto path = test::shared_file("data/volumes/bunny.msh");
  PLIANT_SKIP_WITHOUT(path);
  const Mesh mesh = read_mesh(path);
  EXPECT_EQ(mesh.nodes.size(), 4670);
  EXPECT_EQ(mesh.cell_count(), 19379);
  EXPECT_NEAR(test::volume_of(mesh), 6.01039822, 1e-8);
}

}  // namespace
}  // namespace pliant
