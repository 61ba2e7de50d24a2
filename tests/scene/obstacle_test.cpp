#include "scene/contact/obstacle.hpp"

#include <gmock/gmock.h>

#include "geometry/meshing/surface_repair.hpp"
#include "geometry/quadratic.hpp"
#include "io/mesh/gmsh_writer.hpp"
#include "parallel/runtime.hpp"
#include "support/files.hpp"

namespace pliant {
namespace {

// Obstacles for a body that fills the unit cube, or square.
class Obstacles : public testing::Test {
 protected:
  Obstacle make(const std::string& keys, int dimension = 3) {
    whole_ = parse_case(R"(analysis = "static"
time.end = 2
[[body]]
box = { min = [0, 0, 0], max = [1, 1, 1], cells = [1, 1, 1] }
material = [{ young = 1, poisson = 0 }]
[[obstacle]]
)" + keys,
                        scratch.path("case.toml"));
    return {Runtime::world(), whole_, whole_.obstacles[0],
            Bounds(Vec3::Zero(), Vec3(1, 1, dimension - 2)), dimension};
  }

  static double shown_area(const Obstacle& obstacle) {
    double area = 0;
    for (Index c = 0; c < obstacle.shown().cell_count(); ++c)
      area += signed_volume(obstacle.shown(), c);
    return area;
  }

  static double enclosed(const Collider& collider) {
    if (collider.dimension == 3)
      return meshing::enclosed_volume({collider.vertices, collider.triangles});
    double area = 0;
    for (const auto& [a, b] : collider.segments)
      area += collider.vertices[a].cross(collider.vertices[b]).z() / 2;
    return area;
  }

  test::Scratch scratch;

 private:
  Case whole_;
};

const std::string kUnitBall = "sphere = { center = [0, 0, 3], radius = 1 }\n";
const std::string kUnitDisc = "sphere = { center = [0, 3], radius = 1 }\n";

TEST_F(Obstacles, ArePlacedAsBodiesAre) {
  const Obstacle disc = make(kUnitDisc + "size = 'sqrt(2)'\ncenter = [5, 6]", 2);
  ASSERT_EQ(disc.collider().vertices.size(), 1);
  EXPECT_TRUE(disc.collider().vertices[0].isApprox(Vec3(5, 6, 0)));
  EXPECT_NEAR(disc.collider().radius, 0.5, 1e-15);
  EXPECT_FALSE(disc.moves());

  const Obstacle peg = make(R"(capsule = { from = [0, 0, 0], to = [1, 0, 0], radius = 0.1 }
scale = 2
rotate.degrees = 90
translate = [0, 0, -1])");
  EXPECT_TRUE(peg.collider().vertices.at(1).isApprox(Vec3(0, 2, -1)));
  EXPECT_NEAR(bounds_of(peg.shown().nodes).max().y(), 2.2, 1e-14);

  const Obstacle ramp = make("box = { min = [0, 0], max = [3, 2] }\nrotate.degrees = 30", 2);
  EXPECT_NEAR(enclosed(ramp.collider()), 6, 1e-14);
  EXPECT_NEAR(shown_area(ramp), 6, 1e-14);
  EXPECT_TRUE(make("plane = { point = [0, 0, 0], normal = [0, 1, 0] }", 2).collider().is_plane);
}

TEST_F(Obstacles, MoveAsFixesDo) {
  const Obstacle ball = make(kUnitBall + R"(force = { axis = [1, 0, 0], value = 8 }
[obstacle.motion]
displacement = [0, "t*t", "-zmax"]
rotate = { axis = [0, 0, 1], center = ["xmax", 0, 0], degrees = 180 })");
  EXPECT_TRUE(ball.moves());
  EXPECT_TRUE(ball.pose(0).isApprox(Eigen::Isometry3d::Identity()));
  EXPECT_TRUE((ball.pose(1) * Vec3(0, 0, 3)).isApprox(Vec3(1, -1 + 1, 3 - 2)));
  EXPECT_EQ(ball.force(1), 4);

  scratch.write("arm.csv", "0,0,0,0,1,0,0,0\n2,4,0,0,1,0,0,0");
  EXPECT_EQ(make(kUnitBall + "poses = 'arm.csv'").pose(0.5).translation(), Vec3(1, 0, 0));
}

TEST_F(Obstacles, AreWeldedAndRidOfWhatHasNoArea) {
  scratch.write("sheet.obj",
                "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 0 0\nv 1 1 0\nv 0 1 0\nv 9 9 9\nv 2 0 0\n"
                "f 3 2 1\nf 6 5 4\nf 1 2 8\n");
  const Obstacle sheet = make("file = 'sheet.obj'");
  EXPECT_EQ(sheet.collider().vertices.size(), 4);
  EXPECT_EQ(sheet.collider().triangles.size(), 2);
  EXPECT_EQ(shown_area(sheet), -1);

  const Obstacle square = make("file = 'sheet.obj'", 2);
  EXPECT_EQ(square.collider().segments.size(), 4);
  EXPECT_TRUE(square.collider().triangles.empty());
  EXPECT_EQ(enclosed(square.collider()), 1);
}

TEST_F(Obstacles, TakeTheBoundaryOfAMesh) {
  for (const int dimension : {2, 3}) {
    const Mesh mesh = box_mesh({Vec3::Zero(), Vec3(1, 2, dimension - 2)}, {1, 1, 1}, dimension);
    write_gmsh(scratch.path("block.msh"), with_order(mesh, 2));
    const Obstacle block = make("file = 'block.msh'", dimension);
    EXPECT_EQ(block.collider().vertices.size(), dimension == 3 ? 26 : 8);
    EXPECT_NEAR(enclosed(block.collider()), 2, 1e-14);
    EXPECT_THAT(test::refusal([&] { make("file = 'block.msh'", 5 - dimension); }),
                testing::HasSubstr("and the bodies are in"));
  }
}

TEST_F(Obstacles, ShowOutlinesClearOfTheBodies) {
  const std::string corners = "v -1 -1 0\nv 2 -1 0\nv 2 2 0\nv -1 2 0\n";
  for (const char* line : {"l 1 2 3 4 1", "l 4 3 2 1 4", "l 4 1 2 3", "l 3 2 1 4", "l 1 2"}) {
    scratch.write("bin.obj", corners + line);
    const Obstacle bin = make("file = 'bin.obj'", 2);
    EXPECT_NEAR(shown_area(bin), 0.15, 0.12) << line;
    for (const Vec3& node : bin.shown().nodes)
      EXPECT_GE((node - Vec3(0.5, 0.5, 0)).lpNorm<Eigen::Infinity>(), 1.5 - 1e-14) << line;
  }
  scratch.write("block.obj", corners + "l 1 2 3 4 1");
  EXPECT_NEAR(shown_area(make("file = 'block.obj'\ntranslate = [0, -5]", 2)), 9, 1e-12);
}

TEST_F(Obstacles, AreRefusedOnAllRanks) {
  scratch.write("cloud.xyz", "0 0 0\n1 1 1\n");
  scratch.write("slope.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
  scratch.write("line.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n");
  scratch.write("lift.csv", "0,0,0,1,1,0,0,0");
  const std::tuple<std::string, int, std::string> faults[] = {
      {kUnitBall, 2, "is in 3D, and the bodies are in 2D"},
      {kUnitDisc, 3, "is in 2D, and the bodies are in 3D"},
      {"file = 'slope.obj'", 2, "is in 3D"},
      {"file = 'line.obj'", 3, "is in 2D"},
      {"file = 'cloud.xyz'", 3, "holds splats or points"},
      {"plane = { point = [0, 0, 0], normal = [0, 0, 1] }", 2, "leaves the plane"},
      {kUnitDisc + "translate = [0, 0, 1]", 2, "out of the plane"},
      {kUnitDisc + "motion.rotate = { axis = [1, 0, 0], degrees = 1 }", 2, "out of the plane"},
      {kUnitDisc + "poses = 'lift.csv'", 2, "lift.csv:1: the pose leaves the plane"},
      {kUnitDisc + "motion.displacement = [0, 0, 1]", 2, "has 3 components"},
      {kUnitBall + "force = { axis = [0, 1], value = 1 }", 3, "has 2 components"},
      {kUnitBall + "force = { axis = [0, 0, 1], value = 'sqrt(1 - t)' }", 3, "not a finite"},
      {kUnitBall + "scale = 1e30", 3, "leaves no digits"}};
  for (const auto& fault : faults) {
    EXPECT_THAT(test::refusal([&] { make(std::get<0>(fault), std::get<1>(fault)); }),
                testing::HasSubstr(std::get<2>(fault)));
  }
}

}  // namespace
}  // namespace pliant
