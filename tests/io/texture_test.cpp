#include "io/picture/texture.hpp"

#include <gmock/gmock.h>

#include <numbers>
#include <random>

#include "io/files.hpp"
#include "io/picture/image_reader.hpp"
#include "io/picture/render.hpp"
#include "io/surface/textured_obj.hpp"
#include "support/files.hpp"

namespace pliant {
namespace {

// Red and green above, blue and black below.
Image four_pixels() { return {2, 2, {255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0}}; }

TEST(Texture, HasVUpwardsBlendsAndRepeats) {
  const Texture texture(four_pixels());
  EXPECT_TRUE(texture.at({0.25, 0.75}).isApprox(Colour(1, 0, 0)));
  EXPECT_TRUE(texture.at({-2.75, 5.25}).isApprox(Colour(0, 0, 1)));
  EXPECT_TRUE(texture.at({0.375, 0.75}).isApprox(Colour(0.75, 0.25, 0)));
}

TEST(Texture, JoinsAtTheDateLineAndKeepsThePolesApart) {
  const Texture texture(four_pixels());
  for (const double y : {-1e-9, 1e-9})
    EXPECT_TRUE(texture.toward({-1, y, 1}).isApprox(Colour(0.5, 0.5, 0)));
  EXPECT_TRUE(texture.toward({0, 1e-9, 1}).isApprox(Colour(0, 1, 0)));
  EXPECT_TRUE(texture.toward({0, -1e-9, -1}).isApprox(Colour(0, 0, 1)));
}

TEST(Texture, ATriangleAcrossTheDateLineShowsNothingOfTheFarSide) {
  Image stripe{8, 1, std::vector<std::uint8_t>(24, 0)};
  stripe.rgb[3 * 3] = stripe.rgb[3 * 4] = 255;  // red around +x
  const TexturedSurface surface{.texture = Texture(stripe),
                                .points = {{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}},
                                .triangles = {{0, 1, 2}},
                                .directions = {{-1, -0.5, 0}, {-1, 0.5, 0}, {-1, 0, 1}}};
  const View view{
      .bounds = Bounds(Vec3(-1, -1, 0), Vec3(1, 1, 0)), .flat = true, .width = 20, .height = 20};
  EXPECT_THAT(render({.textured = {surface}}, view).rgb, testing::Each(0));
}

TEST(ImageReader, ReadsAPngAndRefusesBrokenPictures) {
  const test::Scratch scratch;
  write_png(scratch.path("a.png"), four_pixels());
  EXPECT_EQ(read_image(scratch.path("a.png")).rgb, four_pixels().rgb);
  const std::string cut_png = read_file(scratch.path("a.png"), 0, 60);
  for (const std::string& bytes : {cut_png, std::string("\xff\xd8\xff\xe0"), std::string()}) {
    EXPECT_THAT(test::refusal([&] { read_image(scratch.write("b.png", bytes)); }),
                testing::HasSubstr("b.png: this picture cannot be read"));
  }
}

TEST(MaterialFile, FindsAPictureHoweverItIsNamed) {
  const test::Scratch scratch;
  const auto picture = scratch.write("my coat.png", "");
  for (const std::string name : {"my coat.png", R"("my coat.png")", R"(C:\Users\a b\my coat.png)",
                                 "-s 2 -2.5 1\t-clamp on  -bm 1 my coat.png "}) {
    const auto finishes = read_material_file(
        scratch.write("a.mtl", "\xEF\xBB\xBFnewmtl fur\r\n\tKd 0.5\r\nMAP_KD " + name + "\r\n"));
    ASSERT_EQ(finishes.size(), 1);
    EXPECT_EQ(finishes[0].name, "fur");
    EXPECT_TRUE(finishes[0].colour.isApprox(Colour::Constant(0.5F)));
    ASSERT_NE(finishes[0].picture(), nullptr);
    EXPECT_EQ(finishes[0].picture()->file, picture) << name;
  }
}

TEST(WrapAroundSphere, NoFaceSpansHalfThePictureAndCornersKeepTheirPlaces) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  const auto draw = [&] { return Vec3::NullaryExpr([&] { return normal(random); }).eval(); };
  for (int trial = 0; trial < 2000; ++trial) {
    const Vec3 centre = trial % 4 == 0 ? Vec3::UnitZ() : draw().normalized();
    const std::vector<Vec3> d{trial % 8 == 0 ? centre : centre + 0.2 * draw(),
                              centre + 0.2 * draw(), centre + 0.2 * draw()};
    Faces faces{{3}, {0, 1, 2}};
    wrap_around_sphere(faces, d);
    Eigen::AlignedBox2d box;
    int left_turns = 0;  // about the axis; 0 or 3 if the face surrounds a pole
    for (int k = 0; k < 3; ++k) {
      box.extend(faces.texture[faces.texture_points[k]]);
      left_turns += d[k].cross(d[(k + 1) % 3]).z() > 0 ? 1 : 0;
    }
    ASSERT_LT(box.sizes().x(), 0.5);
    for (int k = 0; k < 3 && left_turns % 3 != 0; ++k) {
      const Eigen::Vector2d angles = std::numbers::pi * faces.texture[faces.texture_points[k]];
      const Vec3 back(-std::cos(2 * angles.x()) * std::sin(angles.y()),
                      -std::sin(2 * angles.x()) * std::sin(angles.y()), -std::cos(angles.y()));
      ASSERT_LT((back - d[k].normalized()).norm(), 1e-12);
    }
  }
}

TEST(TexturedObj, NamesOnlyItsOwnMaterialWhosePictureExists) {
  const test::Scratch scratch;
  const Faces faces{
      {3}, {0, 1, 2}, {0, 0, 0}, {{0, 0}}, {{0, "mtllib old.mtl"}, {0, "usemtl old"}}};
  write_textured_obj(scratch.path("a b.obj"), std::vector(3, Vec3(0, 0, 0)), faces, kChecker,
                     Wrapping::spherical);
  EXPECT_THAT(read_file(scratch.path("a b.obj")),
              testing::StartsWith("mtllib a_b.mtl\nusemtl sphere_checker\nv "));
  const Image checker = read_image(read_material_file(scratch.path("a_b.mtl"))[0].picture()->file);
  EXPECT_EQ(checker.width, 2 * checker.height);
}

}  // namespace
}  // namespace pliant
