#include "material/recipe.hpp"

#include <gmock/gmock.h>

#include <random>

#include "material/distortion_law.hpp"
#include "material/instruction_set.hpp"
#include "material/lab/generated_law.hpp"
#include "material/psi_at.hpp"
#include "support/files.hpp"

namespace pliant {
namespace {

const Constants kSomeModuli{{"young", 2.6}, {"poisson", 0.3}};  // μ = 1 and λ = 1.5

Law typed_as(const std::string& formula, const Constants& numbers = {}) {
  return make_law({.name = "formula",
                   .numbers = numbers,
                   .formula = formula,
                   .parameters = {{"mu", 1}, {"lambda", 1.5}}});
}

std::vector<LawRecipe> recipes_of_all_kinds() {
  std::vector<LawRecipe> plain;
  for (const LawEntry& entry : law_entries()) {
    if (entry.name != "area" && entry.name != "formula")
      plain.push_back({.name = std::string(entry.name), .numbers = kSomeModuli});
  }
  for (const char* formula :
       {"sum((s - 1)^2 + abs(s - 1)^4.5 + max(s - 1.2, 0)^5 - min(s - 0.9, 0)^5)",
        "sum(cosh(s - 1) + tanh(s - 1)^4 + sinh(s - 1)^2 + (s^s - 1)^2) + (sqrt(I3) - 1)^2/9",
        "exp(I1/J**(2/3) - 3) + pow(I2/J^(4/3), 1.5)"})
    plain.push_back({.name = "formula", .numbers = kSomeModuli, .formula = formula});
  for (int seed = 0; seed < 4; ++seed) plain.push_back(generated_law(seed, 2.6, 0.3));
  std::vector<LawRecipe> all;
  for (LawRecipe& recipe : plain) {
    for (const double alpha : {1.0, 0.0, 1e-5, 0.5, 2.0, -1.0}) {
      recipe.alpha = alpha;
      for (const bool barrier : {false, true}) {
        recipe.barrier = barrier;
        all.push_back(recipe);
      }
    }
  }
  return all;
}

// Lane 0 is at `sigma`, and the next ones are moved by −2h, −h, h and 2h along each axis.
Principal answers_around(const Law& law, const Stages& stages, const Vec3& sigma, double h) {
  Principal p{};
  for (int i = 0; i < 3; ++i) {
    std::ranges::fill(p.sigma[i], sigma[i]);
    for (int lane = 4 * i; const int steps : {-2, -1, 1, 2}) p.sigma[i][++lane] += steps * h;
    for (int lane = 0; lane < kLanes; ++lane) p.strain[i][lane] = p.sigma[i][lane] - 1;
  }
  law.respond(stages, p);
  return p;
}

TEST(Recipes, AllHaveTheDerivativesOfFiniteDifferences) {
  constexpr double kStep = 1e-4;
  const auto slope = [](const Lanes& f, int i) {
    return (f[4 * i + 1] - 8 * f[4 * i + 2] + 8 * f[4 * i + 3] - f[4 * i + 4]) / (12 * kStep);
  };
  for (const LawRecipe& recipe : recipes_of_all_kinds()) {
    const Law law = make_law(recipe);
    SCOPED_TRACE(material_text({law, 0}));
    for (const InstructionSet& set : instruction_sets()) {
      for (const int d : {2, 3}) {
        for (const Vec3& sigma :
             {Vec3(1.3, 0.8, 1.1), Vec3(0.7, 0.41, 0.45), Vec3(2.2, 1.6, 1.6)}) {
          const Principal p = answers_around(law, set.stages(d), sigma, kStep);
          const double size = 1 + std::abs(p.second[0][0][0]) + std::abs(p.second[1][1][0]);
          for (int i = 0; i < d; ++i) {
            ASSERT_NEAR(slope(p.psi, i), p.first[i][0], 2e-6 * size) << set.name;
            for (int j = 0; j < d; ++j)
              ASSERT_NEAR(slope(p.first[j], i), p.second[i][j][0], 2e-6 * size) << set.name;
          }
        }
      }
    }
  }
}

TEST(Recipes, AllAreHookesLawAtTheStrainOfSteel) {
  const Vec3 strain = 0x1p-22 * Vec3(3, -2, 1);
  const Vec3 hooke = 2 * strain.array() + 1.5 * strain.sum();
  for (const LawRecipe& recipe : recipes_of_all_kinds()) {
    const Law law = make_law(recipe);
    SCOPED_TRACE(material_text({law, 0}));
    const Psi<double, 3> psi = psi_at(law, Vec3(strain.array() + 1));
    EXPECT_LT((Vec3(psi.first.data()) - hooke).norm(), 2e-5 * hooke.norm());
    EXPECT_NEAR(psi.value / (hooke.dot(strain) / 2), 1, 1e-4);
    EXPECT_EQ(psi_at(law, Vec3::Ones()).value, 0);
  }
}

TEST(Recipes, AllArePlaneStrainInTwoDimensions) {
  const Vec3 sigma(1.4, 0.45, 1);
  for (const LawRecipe& recipe : recipes_of_all_kinds()) {
    const Law law = make_law(recipe);
    const double flat = answers_around(law, fastest_stages(2), sigma, 0).psi[0];
    EXPECT_NEAR(flat / psi_at(law, sigma).value, 1, 1e-8) << material_text({law, 0});
  }
}

TEST(Recipes, OfRubbersHaveTheirUsualEnergies) {
  const Vec3 sigma(1.7, 0.6, 1.2);
  const double j = sigma.prod();
  const auto power = [&](double p) { return (sigma / std::cbrt(j)).array().pow(p).sum() - 3; };
  const auto energy = [&](const char* name, const Constants& numbers) {
    return psi_at(make_law({.name = name, .numbers = numbers}), sigma).value;
  };
  const double x = (j - 1) * (j - 1);
  EXPECT_NEAR(energy("mooney_rivlin", {{"C10", 3}, {"C01", 2}, {"D1", 0.1}}),
              3 * power(2) + 2 * power(-2) + 10 * x, 1e-13);
  EXPECT_NEAR(
      energy("yeoh", {{"C10", 3}, {"C20", -1}, {"C30", 2}, {"D1", 0.1}, {"D3", 0.5}}),
      3 * power(2) - std::pow(power(2), 2) + 2 * std::pow(power(2), 3) + 10 * x + 2 * x * x * x,
      1e-13);
  EXPECT_NEAR(
      energy("ogden",
             {{"mu1", 3}, {"alpha1", 4}, {"mu2", 1}, {"alpha2", -1}, {"D1", 0.1}, {"D2", 2}}),
      6.0 / 16 * power(4) + 2 * power(-1) + 10 * x + x * x / 2, 1e-13);
}

TEST(Recipes, OfASplineIntegrateItsCurvatures) {
  // f″ = 2σ at the knots, so f = σ³/3 − σ + 2/3 between them.
  const Law law = spline_law(std::array{0.5, 0.8, 1.5, 2.0}, std::array{1.0, 1.6, 3.0, 4.0}, 5);
  const Vec3 sigma(1.9, 0.6, 1.1);
  EXPECT_NEAR(
      psi_at(law, sigma).value,
      sigma.array().cube().sum() / 3 - sigma.sum() + 2 + 2.5 * std::pow(std::log(sigma.prod()), 2),
      1e-14);
  EXPECT_DOUBLE_EQ(law.mu, 1);
}

TEST(Recipes, TakeTheKnobAndTheBarrierAsDefined) {
  const Vec3 sigma(1.7, 0.3, 1.2);
  const auto energy = [&](double alpha, bool barrier, const Vec3& at) {
    const LawRecipe recipe{
        .name = "stvk", .numbers = kSomeModuli, .alpha = alpha, .barrier = barrier};
    return psi_at(make_law(recipe), at).value;
  };
  const Vec3 logs = sigma.array().log();
  EXPECT_NEAR(energy(0.5, false, sigma), 4 * energy(1, false, sigma.cwiseSqrt()), 1e-14);
  EXPECT_NEAR(energy(0, false, sigma), logs.squaredNorm() + 0.75 * logs.sum() * logs.sum(), 1e-14);
  EXPECT_NEAR(energy(1, true, sigma) - energy(1, false, sigma), -0.04 * std::log(0.6), 1e-14);
  EXPECT_EQ(energy(1, true, {1, 1, -0.1}), HUGE_VAL);
  EXPECT_EQ(energy(2, false, {1, 1, -0.1}), HUGE_VAL);
}

TEST(Recipes, GetAVolumeTermOnlyForWhatTheyLack) {
  EXPECT_DOUBLE_EQ(added_lambda(Law::from_young("arap", 2.6, 0.3)), 1.5);
  EXPECT_EQ(added_lambda(Law::from_young("stvk", 2.6, 0.3)), 0);
  EXPECT_NEAR(added_lambda(typed_as("7*sum((s - 1)^2) + 3.5*(J - 1)^2", kSomeModuli)), 0.5, 1e-14);
  const Law scaled = typed_as("sum((s - 1)^2) + 0.75*(J - 1)^2", {{"young", 26}});
  EXPECT_NEAR(scaled.poisson(), 0.3, 1e-15);
  EXPECT_NEAR(psi_at(scaled, Vec3(2, 1, 1)).value, 17.5, 1e-13);
}

TEST(Recipes, ThatMakeNoMaterialSayWhy) {
  const auto expect = [](const LawRecipe& recipe, const char* fault) {
    EXPECT_THAT(test::refusal([&] { make_law(recipe); }), testing::HasSubstr(fault));
  };
  expect({"area", kSomeModuli}, "no stiffness in shear");
  expect({"stvk", {{"young", 1}}}, "poisson is missing");
  expect({"stvk", {{"C10", 1}}}, "has no `C10`");
  expect({"yeoh", {{"C10", 1}, {"D1", 0}}}, "needs a D1 above 0, or a poisson");
  expect({"yeoh", {{"C10", 1}, {"D1", 0.01}, {"poisson", 0.3}}}, "below this law's own");
  expect({"mooney_rivlin", {{"C10", 1}, {"C01", -2}, {"D1", 1}}}, "no stiffness at rest");
  expect({"ogden", {{"mu1", 1}, {"D1", 1}}}, "term 1 of ogden is not complete");
  expect({"spline", {}, {1, 0.5}, {1, 1}}, "out of order");
  expect({"spline", {}, {1, 2}, {1}}, "2 knots and 1 curvatures");
  expect({"spline", {}, {1, 2}, {1, -1}}, "not positive");
}

TEST(TypedLaw, OfNeoHookeMatchesTheBuiltInOneAtAnyStrain) {
  const Law built_in = Law::from_young("neo_hookean", 2.6, 0.3);
  std::mt19937 random(4);
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (const char* formula : {"mu/2*(I1 - 3) - mu*log(J) + lambda/2*log(J)^2",
                              "(s1*s1 + s2^2 + s3**2)/2 - sum(ln(s)) + 0.75*log(s1*s2*s3)^2"}) {
    const Law typed = typed_as(formula);
    EXPECT_TRUE(typed.kind.has_wall);
    for (int trial = 0; trial < 2000; ++trial) {
      const double size = std::pow(10, 0.4 - 4.0 * (1 + uniform(random)));
      const Vec3 way = Vec3::NullaryExpr([&] { return uniform(random); }).normalized();
      const Vec3 sigma = (size * way).array().exp();
      const Psi<double, 3> a = psi_at(typed, sigma);
      const Psi<double, 3> b = psi_at(built_in, sigma);
      const double round_off = 4e-15 * std::min(1.0, 1e3 * size);  // of terms as large as I1
      ASSERT_NEAR(a.value, b.value, 1e-10 * b.value + round_off) << size;
      ASSERT_TRUE(Vec3(a.first.data()).isApprox(Vec3(b.first.data()), 3e-12)) << size;
      for (int i = 0; i < 3; ++i)
        ASSERT_TRUE(Vec3(a.second[i].data()).isApprox(Vec3(b.second[i].data()), 1e-10)) << size;
    }
  }
}

TEST(TypedLaw, ThatBendsSharplyNearRestIsExactThere) {
  const Law steep = typed_as("sum(cosh(1000*(s - 1)))/1e6");
  const Law rough = typed_as("sum((s - 1)^2 + abs(s - 1)^2.5)");
  for (int power = 10; power < 20; ++power) {
    const double e = std::ldexp(1, -power);
    EXPECT_NEAR(psi_at(steep, Vec3(1 + e, 1, 1)).first[0], std::sinh(1000 * e) / 1000, 1e-14);
    EXPECT_NEAR(psi_at(rough, Vec3(1 + e, 1, 1)).first[0], 2 * e + 2.5 * std::pow(e, 1.5), 1e-14);
  }
}

TEST(TypedLaw, InvertsIfItCanAndIsInfiniteWhereItHasNoValue) {
  const Law stable = typed_as("(I1 - 3)/2 - (J - 1) + 1.25*(J - 1)^2");
  const Vec3 inverted(1.2, 0.9, -0.4);
  EXPECT_FALSE(stable.kind.has_wall);
  EXPECT_NEAR(psi_at(stable, inverted).value,
              psi_at(Law::from_young("stable_neo_hookean", 2.6, 0.3), inverted).value, 1e-14);
  EXPECT_EQ(psi_at(typed_as("-2*log(1 - (I1 - 3)/4) - log(J)"), Vec3(3, 1, 1)).value, HUGE_VAL);
}

TEST(TypedLaw, ReadsSignsAndPowersAsMathematicsDoes) {
  EXPECT_DOUBLE_EQ(typed_as("(-2^2 + 2^3^2/64 - 8/4/2 - -2^-1 + .5e1) * sum((s-1)^2)").mu, 8.5);
}

TEST(TypedLaw, ThatIsNoMaterialSaysWhy) {
  std::string crowded = "0";
  for (int pass = 0; pass < 2; ++pass) {
    for (int k = 2; k < 150; ++k) crowded += "+exp(J/" + std::to_string(k) + ")";
  }
  for (const auto& [formula, fault] : std::vector<std::pair<std::string, std::string>>{
           {"(s1 - 1)^2 + (s2 - 1)^2 + 2*(s3 - 1)^2", "not symmetric"},
           {"sum((s - 1)^2) + (s1 - s2)*(s2 - s3)*(s3 - s1)", "not symmetric"},
           {"sum((s - 1)^2) + max(s1 - 4, 0)^3", "not symmetric"},
           {"mu/2*(I1 - 3)", "stressed at rest\n  its slope by s1 is 1 there; add - 1*log(J)"},
           {"sum((s - 1)^4)", "no stiffness at rest"},
           {"(J - 1)^2", "no stiffness at rest"},
           {"3", "no stiffness at rest"},
           {"I1/J^(2/3)", "no stiffness at rest against a change of volume"},
           {"sum((s - 1)^2 + max(s - 1, 0)^2)", "it jumps"},
           {"sqrt(I1 - 3)", "not finite at rest"},
           {"I1/0", "not finite at rest"},
           {"kappa*(J - 1)^2", "'kappa' is unknown"},
           {"0,5*I1", "decimal points"},
           {"2 I1", "an operator is missing"},
           {"I1 − 3", "no plain character"},
           {"mu(I1 - 3)", "a product needs *"},
           {"log(J", "not closed"},
           {"I1 *", "a number or a name is missing"},
           {"sum(sum(s))", "within a sum"},
           {crowded, "too many parts"},
           {std::string(5000, '('), "nests too deeply"},
           {std::string(20000, '1'), "the limit is"}}) {
    EXPECT_THAT(test::refusal([&text = formula] { typed_as(text); }), testing::HasSubstr(fault))
        << formula.substr(0, 60);
  }
}

TEST(TypedLaw, WithAnyTypingSlipIsALawOrAnInputError) {
  std::mt19937 random(2);
  const std::string_view typed = "()+-*/^,.0e9sJ \xC3";
  int refused = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    std::string text = "sum(max(s - 1.5, 0)^3 + s^2)/2 - log(J) + pow(J - 1, 2)";
    text.replace(random() % text.size(), random() % 2, random() % 2,
                 typed[random() % typed.size()]);
    if (test::refusal([&] { EXPECT_GT(typed_as(text).young(), 0) << text; }) != "accepted")
      ++refused;
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(500), testing::Lt(1400)));
}

TEST(DistortionLaw, WithItsRestValueIsTheRawFormula) {
  const Eigen::Array2d s(1.6, 0.4);
  for (const auto& [name, expected] :
       Constants{{"arap", (s - 1).square().sum()},
                 {"symmetric_dirichlet", (s.square() + s.square().inverse()).sum()},
                 {"symmetric_arap", ((s - 1).square() + (s.inverse() - 1).square()).sum()},
                 {"hencky", s.log().square().sum()},
                 {"conformal", s.square().sum() / s.prod()},
                 {"area", std::pow(s.prod() - 1, 2)}}) {
    const Law law = distortion_law(name);
    const double value = answers_around(law, fastest_stages(2), {s[0], s[1], 1}, 0).psi[0];
    EXPECT_NEAR(value + rest_value(law, 2), expected, 1e-14) << name;
  }
}

}  // namespace
}  // namespace pliant
