#include <gmock/gmock.h>

#include "case/case.hpp"
#include "case/material_file.hpp"
#include "material/lab/generated_law.hpp"
#include "material/psi_at.hpp"
#include "support/files.hpp"

namespace pliant {
namespace {

Case case_including(const test::Scratch& scratch, const std::string& file,
                    const std::string& more_keys = "") {
  scratch.write("gel.toml", file);
  return parse_case(R"(analysis = "static"
parameters = { k = 3 }
[[body]]
box = { min = [0, 0], max = [1, 1], cells = [1, 1] }
[[body.material]]
include = "gel.toml"
)" + more_keys,
                    scratch.path("case.toml"));
}

const Material& only_material(const Case& spec) { return spec.bodies[0].materials[0].material; }

TEST(MaterialFile, GivesBackTheLawThatItWasWrittenFrom) {
  const test::Scratch scratch;
  const Vec3 sigma(1.7, 0.4, 1.2);
  for (const LawRecipe& recipe :
       {generated_law(5, 1e20, 0.499), generated_law(6, 3, -0.4),
        LawRecipe{.name = "stvk",
        .numbers = Constants{{"young", 2.9}, {"poisson", 0.45}},
        .alpha = 0,
        .barrier = true},
        LawRecipe{"ogden",
                  {{"mu1", 0.97}, {"alpha1", 1.3}, {"mu2", 0.023}, {"alpha2", -2}, {"D1", 0.2}}},
        LawRecipe{"yeoh", Constants{{"young", 2.9}, {"poisson", 0.45}}},
        LawRecipe{"spline", {{"lambda", 1e-7}}, {0.7, 1.3}, {1.0 / 3, 2e19}}}) {
    const Material written{make_law(recipe), 970};
    const Case spec = case_including(scratch, material_text(written));
    const Material& read = only_material(spec);
    EXPECT_NEAR(psi_at(read.law, sigma).value / psi_at(written.law, sigma).value, 1, 1e-12);
    EXPECT_EQ(read.density, 970);
    EXPECT_EQ(named_material(scratch.path("gel.toml"), {}, 1, 0), read);

    const Case again = parse_case(spec.text, "elsewhere/case.toml");
    EXPECT_EQ(only_material(again), read);
    EXPECT_EQ(again.text, spec.text);
  }
}

TEST(MaterialFile, YieldsToTheKeysBesideItsInclude) {
  const test::Scratch scratch;
  const std::string file =
      "\xEF\xBB\xBF"
      "formula = '''a*b*k*\r\nsum((s - 1)^2)'''\r\ndensity = 1\r\n[parameters]\r\na = 5\r\nb = "
      "7\r\n";
  const Case spec = case_including(scratch, file, "density = 2\nparameters.b = 'k - 1'");
  EXPECT_EQ(only_material(spec).law.mu, 5 * 2 * 3);
  EXPECT_EQ(only_material(spec).density, 2);
}

TEST(MaterialFile, IsNamedWithTheLineAtFault) {
  const test::Scratch scratch;
  const auto expect = [&](const std::string& file, const char* message) {
    EXPECT_THAT(test::refusal([&] { case_including(scratch, file); }), testing::HasSubstr(message));
  };
  expect("young = 1\npoison = 0.3", "gel.toml:2: unknown key");
  expect("law = 'yeoh'\nc10 = 1", "did you mean 'C10'?");
  expect("\n\nformula = 'I1'", "gel.toml:3: the formula is stressed at rest");
  expect("law = 'spline'\nknots = 1", "gel.toml:2: body.material.knots has the wrong type");
  expect("young = 1", "case.toml:5: body.material.poisson is missing");
  expect("include = 'gel.toml'", "gel.toml:1: a material file cannot have `include`");
  expect("[[body.material]]\nyoung = 1", "with no heading");
  expect("format = 2", "newer");
  expect("", "holds no material");
}

}  // namespace
}  // namespace pliant
