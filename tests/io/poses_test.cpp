#include "io/poses.hpp"

#include <gmock/gmock.h>

#include <numbers>
#include <random>

#include "support/files.hpp"

namespace pliant {
namespace {

std::vector<Pose> poses_in(const std::string& text, int dimension = 3) {
  const test::Scratch scratch;
  return read_poses(scratch.write("arm.csv", text), dimension);
}

TEST(Poses, ReadTheSameHoweverTheyAreSaved) {
  const char* const spellings[] = {
      "0,0,0,0,1,0,0,0\n0.5,1,2,3.5,0.6,0,0.8,0",
      "\xEF\xBB\xBFt,x,y,z,qw,qx,qy,qz\r\n0,0,0,0,1,0,0,0\r\n,,,\r\n.5,1,2,3.5,.6,0,.8,0\r\n\r\n",
      "sep=;\nArm 2 of 3;;\nT;X;Y;Z;QW;QX;QY;QZ\n0;0;0;0;1;0;0;0\n0,5;1;2;3,5;0,6;0;0,8;0",
      "t\tx\ty\tz\tqw\tqx\tqy\tqz\n0\t0\t0\t0\t1\t0\t0\t0\n0,5\t1\t2\t3,5\t0,6\t0\t0,8\t0",
      "# timestamp tx ty tz qx qy qz qw\n0 0 0 0  0 0 0 1\n5e-1 1 2 3.5  0 0.8 0 0.6 # up",
      "# columns: t, x, y, z, qx, qy, qz, qw\n0 0 0 0 0 0 0 1\n0.5 1 2 3.5 0 0.8 0 0.6",
      ",qx,qy,qz,qw,Time (s),x [m],y [m],z [m],note\n0,0,0,0,1,0,0,0,0,start\n"
      "1,0,0.8,0,0.6,0.5,1,2,3.5,",
      "t,x,y,z,qw,qx,qy,qz\ns,m,m,m,-,-,-,-\n0,0,0,0,1,0,0,0\n"
      R"("0,5","1","2","3,5","0,6","0","0,8","0")",
      "# last first\n0.5, 1, 2, 3.5, -0.606, 0, -0.808, 0\n\n0, 0, 0, 0, 0.999, 0, 0, 0"};
  for (const char* text : spellings) {
    const std::vector<Pose> poses = poses_in(text);
    ASSERT_EQ(poses.size(), 2) << text;
    EXPECT_TRUE(pose_at(poses, 0).isApprox(Eigen::Isometry3d::Identity())) << text;
    EXPECT_EQ(poses[1].time, 0.5) << text;
    // The angle about y has the cosine 0.6² − 0.8² and the sine 2 × 0.6 × 0.8.
    EXPECT_TRUE((pose_at(poses, 0.5) * Vec3::UnitZ()).isApprox(Vec3(1.96, 2, 3.22))) << text;
  }
}

TEST(Poses, TurnEvenlyTheShorterWayAndHoldAtTheEnds) {
  const auto poses = poses_in("1,0,0,0,1,0,0,0\n4,3,0,0,-0.7071,0,0,-0.7071", 2);
  const double angle = std::numbers::pi / 6;
  const Vec3 x = Vec3::UnitX();
  EXPECT_TRUE((pose_at(poses, 2) * x).isApprox(Vec3(1 + std::cos(angle), std::sin(angle), 0)));
  EXPECT_EQ(pose_at(poses, -5) * x, x);
  EXPECT_TRUE((pose_at(poses, 9) * x).isApprox(Vec3(3, 1, 0)));
  EXPECT_EQ(pose_at(poses_in("7,1,0,0,1,0,0,0"), 0) * x, 2 * x);
}

TEST(Poses, NameTheLineOfAFault) {
  const std::string first = "0,0,0,0,1,0,0,0\n";
  const std::pair<std::string, std::string> faults[] = {
      {first + "\n0,1,0,0,1,0,0,0", ":3: t = 0 has a pose already"},
      {first + "1,nan,0,0,1,0,0,0", ":2: x is 'nan'"},
      {"O,0,0,0,1,0,0,0\n" + first, ":1: t is 'O'"},
      {"about 0,0,0,0,1,0,0,0\n" + first, ":1: t is 'about 0'"},
      {first + "#1,0,0,0,1,0,0,0\n#REF!,0,0,0,1,0,0,0", ":3: t is '#REF!'"},
      {first + "1,0,,0,1,0,0,0", ":2: y is ''"},
      {first + "1,0,0,0,0,0,0,0", ":2: the quaternion has length 0"},
      {first + "1,0,0,0,1,0,0,90", ":2: the quaternion has length 90"},
      {first + "1,0,0,0,1,0,0", ":2: the line has 7 values"},
      {first + "1,0,5,0,0,1,0,0,0", ":2: the line has 9 values"},
      {"0,0,0\n" + first, ":1: the line has 3 values"},
      {"\nt,x,y,z,roll,pitch,yaw\n0,0,0,0,0,0,0", ":2: the header has no column 'qw'"},
      {"t,x,x,z,qw,qx,qy,qz\n" + first, ":1: the header has more than one column 'x'"},
      {"a,b,c,d,e,f,g,h\n" + first, ":1: the header has no column 't'"},
      {"0,5;1.234;0;0;1;0;0;0", ":1: '1.234' is ambiguous"},
      {"t,x,y,z,qw,qx,qy,qz\n", "has no poses"},
      {first + "1,0,0,0.1,1,0,0,0", ":2: the pose leaves the plane"},
      {first + "1,0,0,0,0.6,0.8,0,0", ":2: the pose leaves the plane"}};
  for (const auto& fault : faults)
    EXPECT_THAT(test::refusal([&] { poses_in(fault.first, 2); }), testing::HasSubstr(fault.second));
}

TEST(Poses, AnyTypingSlipGivesRigidPosesOrAnInputError) {
  std::mt19937 random(4);
  const std::string_view typed = ",;. \t\"#(:-019ex\n";
  for (int trial = 0; trial < 300; ++trial) {
    std::string text = "t,x,y,z,qw,qx,qy,qz\n0,0,0,0,1,0,0,0\n0.5,1,2,3.5,0.6,0,0.8,0\n";
    text.replace(random() % text.size(), random() % 3, random() % 2,
                 typed[random() % typed.size()]);
    test::refusal([&] {
      const Eigen::Isometry3d pose = pose_at(poses_in(text), 0.3);
      EXPECT_TRUE(pose.linear().isUnitary() && pose.translation().allFinite()) << text;
    });
  }
}

}  // namespace
}  // namespace pliant
