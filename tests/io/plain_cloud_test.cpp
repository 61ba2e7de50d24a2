#include "io/files.hpp"
#include "io/surface/surface_file.hpp"
#include "splat_slices.hpp"

namespace pliant {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kCloudProperties = R"(element vertex 2
property double x
property double y
property double z
property uchar red
property uchar green
property uchar blue
element face 0
property list uchar int vertex_indices
end_header
)";
const std::string kTextCloud =
    "ply\nformat ascii 1.0\n" + kCloudProperties + "5000000.001 2 -3.5 255 51 0\n4 5 6 0 0 0\n";
const std::string kXyzCloud = "5000000.001 2 -3.5 255 51 0\n4 5 6 0 0 0\n";
const Eigen::Vector3f kCloudOrange(1, 0.2F, 0), kCloudGrey(0.5F, 0.5F, 0.5F);

void expect_two_points(const std::string& name, const std::string& bytes,
                       const Eigen::Vector3f& color) {
  SCOPED_TRACE(bytes);
  const Splats points = test::splats_from(name, bytes).splats;
  ASSERT_EQ(points.size(), 2);
  EXPECT_TRUE(points.is_plain);
  EXPECT_EQ(points.items[0].centre, Vec3(5000000.001, 2, -3.5));
  EXPECT_EQ(points.items[0].color, color);
  EXPECT_EQ(points.items[1].centre, Vec3(4, 5, 6));
  EXPECT_EQ(points.items[1].scale, Eigen::Vector3f::Zero());
  EXPECT_EQ(points.items[1].rotation, Eigen::Quaternionf::Identity());
  EXPECT_EQ(points.items[1].opacity, 1);
}

TEST(PlainCloud, IsAPlyWithoutFaces) {
  const std::string binary = test::pack<std::endian::big>(
      "ply\nformat binary_big_endian 1.0\n", kCloudProperties, 5000000.001, 2., -3.5, '\xFF',
      '\x33', '\0', 4., 5., 6., std::string(3, '\0'));
  const std::string floats = test::replaced(kTextCloud, "property uchar", "property float");
  for (const std::string& bytes : {kTextCloud, test::untidy(kTextCloud), binary, floats,
                                   test::replaced(floats, "255 51", "1 0.2")}) {
    expect_two_points("a.ply", bytes, kCloudOrange);
  }
  expect_two_points("a.ply", test::replaced(kTextCloud, "red", "other"), kCloudGrey);
  EXPECT_FALSE(is_surface_file(test::Scratch().write("a.ply", binary)));
  test::expect_refused_if_cut_off("a.ply", binary);
}

TEST(PlainCloud, IsWrittenWithEveryDigit) {
  const test::Scratch scratch;
  write_splat_ply(scratch.path("a.ply"), test::splats_from("a.xyz", kXyzCloud).splats);
  expect_two_points("a.ply", read_file(scratch.path("a.ply")), kCloudOrange);
}

TEST(XyzFile, ReadsTablesAsProgramsAndSpreadsheetsWriteThem) {
  const std::string titled =
      ",\"Blue\",green,red,z (m),y (m),x (m)\n"
      "0,0,51,255,-3.5,2,\"5000000.001\"\n1,0,0,0,6,5,4";
  const auto parted = [](const char* by) { return test::replaced(kXyzCloud, " ", by); };
  for (const std::string& bytes : std::vector<std::string>{
           kXyzCloud, test::untidy(kXyzCloud), parted(","), parted(", "), parted(";") + ";;;\n",
           test::replaced(parted(";"), ".", ","), test::replaced(parted("\t"), ".", ","),
           test::replaced(kXyzCloud, ".", ","), "2\n" + kXyzCloud,
           "2024 survey, part 2\n# a comment\n" + kXyzCloud + "// another\n",
           "//X,Y,Z,R,G,B\n2\n" + parted(","), titled,
           "5000000.001 +2 -0.35D1 1 0.2 0\n4 5 6 0 0 0",
           "5000000.001 2 -3.5 0 0.6 0.8 255 51 0\n4 5 6 1 0 0 0 0 0",
           "5000000.001 2 -3.5 255 51 0 0 0.6 -0.8\n4 5 6 0 0 0 1 0 0",
           "5000000.001 2 -3.5 -900 255 51 0\n4 5 6 12 0 0 0"}) {
    expect_two_points("a.XYZ", bytes, kCloudOrange);
  }
  for (const char* bytes :
       {"5000000.001 2 -3.5\r4 5 6", "5000000.001 2 -3.5 0 0.6 0.8\n4 5 6 1 0 0",
        "5000000.001,2,-3.5,oak tree\n4,5,6,ash",
        "x y z a b c\n5000000.001 2 -3.5 7 8 9\n4 5 6 1 2 3"}) {
    expect_two_points("a.xyz", bytes, kCloudGrey);
  }
}

TEST(XyzFile, SaysWhichColumnsItTookForColours) {
  const auto notices = [](const char* bytes) { return test::splats_from("a.xyz", bytes).notices; };
  EXPECT_THAT(notices("1 2 3 9 8 7 255\n4 5 6 1 2 3 255"), ElementsAre(HasSubstr("4 to 6")));
  EXPECT_THAT(notices("1 2 3 9 8 7 6\n4 5 6 1 2 3 4"), ElementsAre(HasSubstr("5 to 7")));
}

TEST(XyzFile, SetsAsidePointsThatAreNotFinite) {
  EXPECT_THAT(test::splats_from("a.xyz", "nan nan nan\n1 2 3\n4 -inf 6\n").broken,
              ElementsAre(0, 2));
}

TEST(XyzFile, RefusalsNameTheLine) {
  for (const auto& [bytes, message] : {
           std::pair{"1.5;2;3\n1,234;2;3\n", "a.xyz:2: '1,234' is ambiguous"},
           std::pair{"1,2,3\n1,5,2,5,3,5\n", "a.xyz:2: the line has 6 values"},
           std::pair{"1,2,3\n4,,6\n", "a.xyz:2: '' in column 2"},
           std::pair{"x,y,z\nabout 1,2,3\n4,5,6\n", "'about 1' in column 1"},
           std::pair{"1,,3\n4,5,6\n", "a.xyz:1: '' in column 2"},
           std::pair{"1 2 3\n\n4 5", "a.xyz:3: the line has 2 values"},
           std::pair{"x y\n1 2\n", "a.xyz:2: the line has too few"},
           std::pair{"2000000000\n1 2 3\n", "a.xyz:1: the file announces 2000000000"},
           std::pair{"1\nhelium\nHe 0 0 0\n", "a.xyz:3: 'He' in column 1"},
           std::pair{"x y z\n", "no points"},
       }) {
    EXPECT_THAT(test::splat_refusal("a.xyz", bytes), HasSubstr(message));
  }
}

TEST(PlainCloud, SurvivesDamage) {
  test::expect_splats_survive_damage("a.ply", kTextCloud);
  test::expect_splats_survive_damage("a.xyz", "x y z r g b\n2\n" + kXyzCloud);
}

}  // namespace
}  // namespace pliant
