#include "support/formats.hpp"

namespace pliant {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kAbaqusMesh = R"(*Node, nset=all
10, 0., 0., 0.
20, 1.D0, , 0.
30, 0, +1
40, 0, 0, 1,
50, 1, 1, 1
*Element, type=C3D4H,
 elset=solid
1, 10, 20, 30, 40
** a comment between data lines
2, 20, 30,
   40, 50
)";

const std::string kAbaqusFlat =
    "*Heading\nany words, at all\n" + kAbaqusMesh + R"(*ELEMENT, TYPE=S3R
7, 10, 20, 30
*Elset, elset=skin
7,
*Nset, nset=ends, generate
10, 2000000000, 40
*Nset, nset="ends, and more"
ENDS, 20
*Nset, nset=first, elset=skin
*Surface, name=slope
solid, S3
*Step
*Node Output
U
*End Step
)";

const std::string kAbaqusAssembly = "*Part, name=P\n" + kAbaqusMesh + R"(*End Part
*Part, name=Unused
*Node
10, 5, 5, 5
*End Part
*Assembly, name=A
*Instance, name=P-1, part=p
1, 0, 0
1, 1, 0, 1, 1, 7, 90
*End Instance
*Node
10, 9, 9, 9
*Nset, nset=reference
10
*Nset, nset=base, instance=P-1
10, 20, 30
*Elset, elset=base, instance=P-1, generate
1, 1, 1
*Nset, nset=tip
P-1.50
*Surface, type=ELEMENT, name=base
base, S1
*End Assembly
)";

TEST(Abaqus, TurnsSetsAndSurfacesIntoGroups) {
  const Mesh mesh = test::mesh_from("a.inp", kAbaqusFlat);
  EXPECT_DOUBLE_EQ(test::volume_of(mesh), 0.5);
  EXPECT_EQ(test::group_named(mesh, "all").nodes.size(), 5);
  EXPECT_THAT(test::group_named(mesh, "solid").cells, ElementsAre(0, 1));
  EXPECT_THAT(test::group_named(mesh, "skin").facets, ElementsAre(0, 1, 2));
  EXPECT_THAT(test::group_named(mesh, "ends").nodes, ElementsAre(0, 4));
  EXPECT_THAT(test::group_named(mesh, "ends, and more").nodes, ElementsAre(0, 1, 4));
  EXPECT_THAT(test::group_named(mesh, "first").nodes, ElementsAre(0, 1, 2));
  EXPECT_THAT(test::group_named(mesh, "slope").facets, ElementsAre(1, 2, 3, 2, 3, 4));
}

TEST(Abaqus, MovesAnInstanceAndThenTurnsIt) {
  const Mesh mesh = test::mesh_from("a.inp", kAbaqusAssembly);
  ASSERT_EQ(mesh.nodes.size(), 5);
  EXPECT_TRUE(mesh.nodes[0].isApprox(Vec3(2, 1, 0)));
  EXPECT_TRUE(mesh.nodes[4].isApprox(Vec3(1, 2, 1)));
  test::expect_same_mesh(test::mesh_from("a.inp", test::untidy(kAbaqusAssembly)), mesh);
}

TEST(Abaqus, MakesOneMeshOfSeveralInstances) {
  const Mesh mesh = test::mesh_from(
      "a.inp", test::replaced(kAbaqusAssembly, "*End Assembly",
                              "*Instance, name=P-2, part=P\n0, 0, 5\n*End Instance\n"
                              "*Nset, nset=tips\ntip, P-2.50\n*End Assembly"));
  EXPECT_DOUBLE_EQ(test::volume_of(mesh), 1);
  EXPECT_THAT(test::group_named(mesh, "P-2.solid").cells, ElementsAre(2, 3));
  EXPECT_THAT(test::group_named(mesh, "tips").nodes, ElementsAre(4, 9));
  EXPECT_TRUE(mesh.nodes[9].isApprox(Vec3(1, 1, 6)));
}

TEST(Abaqus, KeepsTheNodesOfAFaceApartFromTheElementsThatTouchIt) {
  const Mesh mesh = test::mesh_from("a.inp", kAbaqusAssembly);
  ASSERT_THAT(test::group_names(mesh),
              ElementsAre("P-1.all", "P-1.solid", "base", "base.elements", "base.surface", "tip"));
  EXPECT_THAT(mesh.groups[2].nodes, ElementsAre(0, 1, 2));
  EXPECT_THAT(mesh.groups[3].cells, ElementsAre(0));
  EXPECT_THAT(mesh.groups[4].facets, ElementsAre(0, 1, 2));
  EXPECT_THAT(mesh.groups[5].nodes, ElementsAre(4));
}

TEST(Abaqus, GivesTheFaceOfACurvedElementItsMidsideNodes) {
  const Mesh mesh =
      test::mesh_from("a.inp",
                      "*NODE\n1,0,0\n2,2,0\n3,0,2\n4,1,0\n5,1.1,1.1\n6,0,1\n"
                      "*ELEMENT,TYPE=CPE6M\n1,1,2,3,4,5,6\n*SURFACE,NAME=arc\n1,S2\n");
  EXPECT_EQ(mesh.order, 2);
  EXPECT_THAT(test::group_named(mesh, "arc").nodes, ElementsAre(1, 2, 4));
}

TEST(Abaqus, FollowsIncludesButNotInCircles) {
  const test::Scratch scratch;
  scratch.write("mesh.inp", kAbaqusMesh);
  EXPECT_EQ(read_mesh(scratch.write("a.inp", "*Include, input=mesh.inp")).cell_count(), 2);
  scratch.write("nodes.txt", "1, 0, 0\n2, 1, 0\n3, 0, 1");
  scratch.write("cells.txt", "1, 1, 2, 3");
  scratch.write("a.inp", "*Node\n*Include, input=nodes.txt\n*Element, type=CPS3, input=cells.txt");
  EXPECT_EQ(test::volume_of(read_mesh(scratch.path("a.inp"))), 0.5);
  EXPECT_THAT(test::mesh_refusal("a.inp", "*INCLUDE,INPUT=a.inp"), HasSubstr("each other"));
  EXPECT_THAT(test::mesh_refusal("a.inp", "*INCLUDE,INPUT=b.inp"), HasSubstr(":1: the included"));
}

TEST(Abaqus, RefusesWhatItWouldMisread) {
  const auto changed = [](const std::string& from, const std::string& to) {
    return test::mesh_refusal("a.inp", test::replaced(kAbaqusAssembly, from, to));
  };
  EXPECT_THAT(changed("*End Assembly", ""), HasSubstr("cut off"));
  EXPECT_THAT(changed("C3D4H", "C3D20R"), HasSubstr("'C3D20R' is not supported"));
  EXPECT_THAT(changed("C3D4H", "CAX4"), HasSubstr("'CAX4' is not supported"));
  EXPECT_THAT(changed("   40, 50", "   40"), HasSubstr("element 2 does not have the 4 nodes"));
  EXPECT_THAT(changed("*Node, nset", "*System\n1, 0, 0\n*Node, nset"), HasSubstr("*SYSTEM"));
  EXPECT_THAT(changed("P-1.50", "P-1.60"), HasSubstr("set 'tip' lists node 60"));
  EXPECT_THAT(changed("P-1.50", "top"), HasSubstr("there is no set 'top'"));
  EXPECT_THAT(changed("base, S1", "base, S5"), HasSubstr("S1 to S4"));
}

TEST(Abaqus, SurvivesDamage) {
  test::expect_mesh_survives_damage("a.inp", kAbaqusFlat);
  test::expect_mesh_survives_damage("a.inp", kAbaqusAssembly);
}

TEST(Abaqus, ReadsThePistonsSkinAsFacets) {
  const auto path = test::shared_file("data/volumes/piston.inp");
  PLIANT_SKIP_WITHOUT(path);
  const Mesh mesh = read_mesh(path);
  EXPECT_NEAR(test::volume_of(mesh), 38453.9055, 1e-4);
  EXPECT_EQ(test::group_named(mesh, "NALL").nodes.size(), 8789);
  EXPECT_EQ(test::group_named(mesh, "PISTON").cells.size(), 31437);
  EXPECT_EQ(test::group_named(mesh, "BC1").facets.size(), 3 * 1186);
}

}  // namespace
}  // namespace pliant
