#include "case/case.hpp"

#include <gmock/gmock.h>

#include <random>

#include "support/files.hpp"

namespace pliant {
namespace {

const char* const kSmallCase = R"(analysis = "static"
parameters = { stiff = 2e6, soft = "stiff / 4" }
[[body]]
name = "beam"
box = { min = [0, 0, 0], max = [5, 1, 1], cells = [4, 2, 2] }
[[body.material]]
young = "soft"
poisson = 0
[[body.fix]]
near = { point = { seed = 7 }, radius = 0.5 }
rotate = { axis = [2, 0, 0], degrees = "90*t" }
)";

std::string refusal_of(const std::string& setting) {
  return test::refusal([&] { parse_case(kSmallCase, "beam.toml", {setting}); });
}

TEST(Case, FillsInDefaultsAndParameters) {
  const Case spec = parse_case(kSmallCase, "beam.toml");
  EXPECT_EQ(spec.bodies[0].materials[0].material.law.mu, 2.5e5);
  EXPECT_EQ(spec.bodies[0].fixes[0].name, "fix_0");
  EXPECT_EQ(spec.solver.tolerance, 1e-8);
  EXPECT_EQ(parse_case(spec.text, "elsewhere/case.toml").text, spec.text);
}

TEST(Case, TakesSettingsByNumberOrNameWithoutQuotes) {
  const Case spec = parse_case(kSmallCase, "beam.toml",
                               {"body.beam.box.cells.0=9", "body.0.material.0.law=stvk",
                                "parameters.stiff=8", "solver.linear=cg"});
  EXPECT_EQ(spec.bodies[0].box->cells[0], 9);
  EXPECT_EQ(spec.bodies[0].materials[0].material.law.kind.name, "stvk");
  EXPECT_EQ(spec.bodies[0].materials[0].material.law.mu, 1);
  EXPECT_EQ(spec.solver.linear, LinearMethod::cg);
}

TEST(Case, ReadsTheSameWithAByteOrderMarkAndCrlf) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char c : std::string(kSmallCase)) saved += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(parse_case(saved, "beam.toml").text, parse_case(kSmallCase, "beam.toml").text);
}

TEST(Case, NamesThePlaceTheFaultAndTheCure) {
  using testing::HasSubstr;
  EXPECT_THAT(refusal_of("solver.tolerence=1"), HasSubstr("--set solver.tolerence=1: unknown key"));
  EXPECT_THAT(refusal_of("body.0.material.0.law=neohookean"),
              HasSubstr("did you mean 'neo_hookean'?"));
  EXPECT_THAT(refusal_of("gravity=[0, 0, -9.81]"),
              HasSubstr("beam.toml:6: the material needs a positive density"));
  EXPECT_THAT(refusal_of("gravity=[0, 0, nan]"), HasSubstr("not a finite number"));
  EXPECT_THAT(refusal_of("body.1.order=2"), HasSubstr("no item '1'"));
  EXPECT_THAT(refusal_of("body.0.order=1.5"), HasSubstr("a whole number"));
  EXPECT_THAT(refusal_of("body.0.box.cells=[9999, 9999, 9999]"), HasSubstr("at most"));
  EXPECT_THAT(refusal_of("body.0.fix.0.on=x<1"), HasSubstr("exclude each other"));
  EXPECT_THAT(refusal_of("analysis=dynamic"), HasSubstr("time.step is missing"));
  EXPECT_THAT(refusal_of("parameters.xmin=1"), HasSubstr("cannot be called"));
  EXPECT_THAT(refusal_of("format=3"), HasSubstr("newer"));
}

TEST(Case, AnyTypingSlipGivesACaseOrAnInputError) {
  std::mt19937 random(9);
  const std::string_view typed = "[]{}=,.\"-019e\nx#";
  int refused = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    std::string text = kSmallCase;
    text.replace(random() % text.size(), random() % 3, random() % 2,
                 typed[random() % typed.size()]);
    refused += test::refusal([&] { parse_case(text, "beam.toml"); }) == "accepted" ? 0 : 1;
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace pliant
