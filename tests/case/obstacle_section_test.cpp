#include <gmock/gmock.h>

#include "case/case.hpp"
#include "support/files.hpp"

namespace pliant {
namespace {

using testing::HasSubstr;

const std::string kCube = R"([[body]]
box = { min = [0, 0, 0], max = [1, 1, 1], cells = [1, 1, 1] }
material = [{ young = 1, poisson = 0, density = 1 }]
)";
const std::string kFloor = "plane = { point = [0, 0, 0], normal = [0, 0, 2] }\n";
const std::string kBall = "sphere = { center = [1, 2, 3], radius = 0.5 }\n";

Case cube_with(const std::string& rest, const std::vector<std::string>& settings = {},
               const std::filesystem::path& path = "drop.toml") {
  return parse_case("analysis = 'static'\n" + kCube + rest, path, settings);
}

ObstacleSpec obstacle_of(const std::string& keys) {
  return cube_with("[[obstacle]]\n" + keys).obstacles.at(0);
}

TEST(ObstacleSection, ReadsEveryShape) {
  EXPECT_EQ(obstacle_of(kFloor).normal, Vec3::UnitZ());
  const ObstacleSpec ball = obstacle_of(kBall);
  EXPECT_EQ(ball.shape, ObstacleSpec::Shape::sphere);
  EXPECT_EQ(ball.to, Vec3(1, 2, 3));
  EXPECT_EQ(ball.radius, 0.5);
  const ObstacleSpec peg = obstacle_of("capsule = { from = [0, 1], to = [2, 3], radius = 1 }");
  EXPECT_EQ(peg.shape, ObstacleSpec::Shape::capsule);
  EXPECT_EQ(peg.dimension, 2);
  const ObstacleSpec ramp =
      obstacle_of("box = { min = [0, 0, 0], max = [3, 2, 1] }\nrotate.degrees = 90\nfriction = 0");
  EXPECT_EQ(ramp.to, Vec3(3, 2, 1));
  EXPECT_TRUE((ramp.placement.rotation * Vec3::UnitX()).isApprox(Vec3::UnitY()));
  EXPECT_EQ(ramp.friction, 0);
  EXPECT_FALSE(ball.friction);
}

TEST(ObstacleSection, TakesAForceOnTopOfAMotion) {
  const ObstacleSpec finger = obstacle_of(kBall + R"(motion.displacement = [0, 0, "zmax*t"]
force = { axis = [0, -3, 0], value = "5*t", travel = [0, 0.1] })");
  EXPECT_EQ(finger.displacement.components[2].text, "zmax*t");
  EXPECT_EQ(finger.force->axis, -Vec3::UnitY());
  EXPECT_EQ(finger.force->least, 0);
  EXPECT_EQ(finger.force->most, 0.1);
}

TEST(ObstacleSection, SavesPathsThatWorkFromAnywhere) {
  const test::Scratch scratch;
  const auto shape = scratch.write("arm.obj", ""), poses = scratch.write("arm.csv", "");
  const Case spec =
      cube_with("[[obstacle]]\nfile = 'arm.obj'\nposes = 'arm.csv'", {}, scratch.path("a.toml"));
  const Case saved = parse_case(spec.text, "elsewhere/case.toml");
  EXPECT_TRUE(equivalent(saved.obstacles[0].file, shape));
  EXPECT_TRUE(equivalent(saved.obstacles[0].poses, poses));
  EXPECT_EQ(saved.text, spec.text);
}

TEST(ObstacleSection, NamesTheLineOfWhatItRefuses) {
  const std::pair<std::string, std::string> faults[] = {
      {"", ":5: obstacle 'obstacle_0' has no shape"},
      {kFloor + kBall, ":7: `plane` and `sphere` exclude each other"},
      {kFloor + "scale = 2", ":7: a plane takes no `scale`"},
      {"sphere = { center = [0, 0], radius = 0 }", ":6: radius = 0 is not positive"},
      {"box = { min = [0, 0, 1], max = [1, 1, 1] }", ":6: the box is flat"},
      {"capsule = { from = [0, 0], to = [1, 1, 1], radius = 1 }", "differ in length"},
      {"file = 'absent.obj'", ":6: there is no file"},
      {kBall + "poses = 'absent.csv'", ":7: there is no file"},
      {kBall + "poses = 'a.csv'\nmotion.displacement = [0, 0, 1]", "exclude each other"},
      {kBall + "motion = {}", ":7: the motion is empty"},
      {kBall + "motion.displacement = [0, 'x*t', 0]", "is rigid"},
      {kBall + "motion.rotate = { degrees = 'z' }", "is rigid"},
      {kBall + "force = { axis = [0, 0, 1], value = 'y' }", "is rigid"},
      {kBall + "force = { axis = [0, 0, 0], value = 1 }", ":7: axis has no direction"},
      {kBall + "force = { axis = [0, 0, 1], value = 1, travel = [1, 2] }", "holds 0"},
      {kBall + "friction = -0.1", ":7: friction = -0.1 is negative"},
      {kBall + "[contact]\ncreep = 0", ":8: creep = 0 is not positive"}};
  for (const auto& fault : faults)
    EXPECT_THAT(test::refusal([&] { obstacle_of(fault.first); }), HasSubstr(fault.second));
}

TEST(ContactSection, IsOnWhereThereIsSomethingToTouch) {
  const auto on_and_needs_collider = [](const std::string& rest,
                                        const std::vector<std::string>& settings = {}) {
    const Case spec = cube_with(rest, settings);
    EXPECT_EQ(parse_case(spec.text, "case.toml").contact.is_on, spec.contact.is_on);
    return std::pair(spec.contact.is_on, spec.needs_collider);
  };
  EXPECT_EQ(on_and_needs_collider(""), std::pair(false, false));
  EXPECT_EQ(on_and_needs_collider("[contact]"), std::pair(true, false));
  EXPECT_EQ(on_and_needs_collider("[contact]\nself = true"), std::pair(true, true));
  EXPECT_EQ(on_and_needs_collider("[[obstacle]]\n" + kFloor), std::pair(true, false));
  EXPECT_EQ(on_and_needs_collider("[[obstacle]]\n" + kBall), std::pair(true, true));
  EXPECT_EQ(on_and_needs_collider(kCube), std::pair(true, true));
  EXPECT_EQ(on_and_needs_collider(kCube, {"contact.bodies=false"}), std::pair(true, false));
  EXPECT_EQ(
      on_and_needs_collider(kCube + "[modes]\nkind = 'skinning'\ncount = 1", {"analysis=modes"}),
      std::pair(false, false));
}

TEST(ContactSection, LetsBodiesOfTheFirstFormatPassThroughEachOther) {
  const Case old = cube_with(kCube, {"format=1"});
  for (const Case& spec : {old, parse_case(old.text, "case.toml")}) {
    EXPECT_FALSE(spec.contact.bodies);
    EXPECT_EQ(spec.contact.self, false);
    EXPECT_FALSE(spec.needs_collider);
  }
  EXPECT_TRUE(cube_with(kCube, {"format=1", "contact.bodies=true"}).needs_collider);

  const Case present = cube_with(kCube);
  EXPECT_THAT(present.text, HasSubstr("format = 2"));
  EXPECT_TRUE(present.contact.bodies);
  EXPECT_FALSE(present.contact.self.has_value());
}

}  // namespace
}  // namespace pliant
