#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "material/instruction_set.hpp"
#include "material/lab/distance.hpp"
#include "material/lab/generated_law.hpp"
#include "material/lab/stability.hpp"
#include "material/lab/uniform_response.hpp"
#include "material/psi_at.hpp"

namespace pliant {
namespace {

// The least of (a ⊗ n) : ∂²ψ/∂F² : (a ⊗ n) over many n and all a, as a share of the largest. It
// comes from the tangent that the solver uses.
double least_acoustic_share(const Law& law, const Vec3& sigma) {
  Samples samples{};
  Slopes slopes{};
  samples.volume[0] = 1;
  for (int i = 0; i < 3; ++i) {
    samples.frame[i][i][0] = 1;
    slopes.at[i][i][0] = sigma[i] - 1;
  }
  Principal principal;
  Tangents tangents;
  law.evaluate(fastest_stages(3), samples, slopes, principal);
  fastest_stages(3).tangents(samples, principal, false, Hessian::exact, tangents);
  constexpr int kSteps = 16;
  double least = 1;
  for (int x = 0; x <= kSteps; ++x) {
    for (int y = 0; x + y <= kSteps; ++y) {
      const std::array n{x, y, kSteps - x - y};
      double q[3][3]{};
      for (int e = 0; e < 81; ++e) {
        const int k = e / 27, l = e / 9 % 3, i = e / 3 % 3, j = e % 3;
        q[i][j] += n[k] * n[l] * tangents.at[k][l].at[i][j][0];
      }
      const double size = std::abs(q[0][0]) + std::abs(q[1][1]) + std::abs(q[2][2]);
      for (int p = 0; p < 3 && least > 0; ++p) {
        least = std::min(least, q[p][p] / size);
        for (int e = 3 * p + 3; e < 9; ++e) {
          if (e % 3 > p) q[e / 3][e % 3] -= q[e / 3][p] * q[p][e % 3] / q[p][p];
        }
      }
    }
  }
  return least;
}

TEST(Ellipticity, AgreesWithASearchOverDirections) {
  std::mt19937 random(6);
  std::uniform_real_distribution<double> exponent(-1, 1);
  int elliptic = 0;
  int disputed = 0;
  for (const char* name : {"hencky", "stvk", "corotated", "neo_hookean", "mooney_rivlin"}) {
    const Law law = Law::from_young(name, 1, 0.3);
    for (int trial = 0; trial < 100; ++trial) {
      const Vec3 sigma = Vec3::NullaryExpr([&] { return std::pow(5, exponent(random)); });
      const bool was_found_unstable = least_acoustic_share(law, sigma) < 0;
      if (is_elliptic(law, sigma)) {
        EXPECT_FALSE(was_found_unstable) << name << " " << describe(sigma);
        ++elliptic;
      } else if (!was_found_unstable) {
        ++disputed;  // the search can miss a narrow cone
      }
    }
  }
  EXPECT_GT(elliptic, 100);
  EXPECT_LT(elliptic, 400);
  EXPECT_LT(disputed, 5);
}

TEST(UniformResponse, PeaksAtEForHenckyAndInCompressionForStVenant) {
  const auto stable = [](const char* name) {
    return uniform_response(Law::from_young(name, 1e6, 0.3), UniformTest::uniaxial).stable;
  };
  EXPECT_NEAR(stable("hencky")[1], std::numbers::e, 1e-7);
  EXPECT_EQ(stable("hencky")[0], kLeastStretch);
  EXPECT_NEAR(stable("stvk")[0], std::numbers::inv_sqrt3, 1e-7);
  EXPECT_NEAR(stable("stvk")[1], std::sqrt(1 + 1 / 0.3), 1e-3);  // where it has no width left
}

TEST(UniformResponse, OfRubberIsTheIncompressibleClosedForm) {
  const Law law =
      make_law({.name = "mooney_rivlin", .numbers = {{"C10", 0.4}, {"C01", 0.1}, {"D1", 1e-7}}});
  const auto expect = [&](UniformTest test, auto nominal) {
    const UniformResponse response = uniform_response(law, test);
    EXPECT_EQ(response.states.size(), 401);
    for (const UniformState& state : response.states) {
      const double t = state.stretch;
      if (t < 0.4 || t > 3) continue;
      EXPECT_NEAR(state.nominal_stress, nominal(t), 1e-5 * std::abs(nominal(t))) << t;
      if (test == UniformTest::shear) continue;
      EXPECT_NEAR(state.cauchy_stress, t * nominal(t), 1e-4 * std::abs(nominal(t))) << t;
    }
  };
  using enum UniformTest;
  expect(uniaxial, [](double t) { return 2 * (t - std::pow(t, -2)) * (0.4 + 0.1 / t); });
  expect(equibiaxial, [](double t) { return 2 * (t - std::pow(t, -5)) * (0.4 + 0.1 * t * t); });
  expect(planar, [](double t) { return t - std::pow(t, -3); });
  expect(shear, [](double t) { return t - 1 / t; });
}

TEST(LawDistance, IsTheIntegralWorkedByHand) {
  // With λ = 0 and μ = ½, ψi is σ − 1 for corotated, and (σ − 1/σ)/2 for neo-Hooke.
  const std::array laws{Law::from_young("corotated", 7, 0), Law::from_young("neo_hookean", 7, 0)};
  const auto mean_power = [](double p) {
    return (std::pow(2, p) - std::pow(2, -p)) / (2 * p * std::numbers::ln2);
  };
  const Matrix distances = law_distances(laws);
  EXPECT_NEAR(distances(0, 1), std::sqrt(3 * (mean_power(2) / 2 - 2 * mean_power(1) + 1.5)), 1e-7);
  EXPECT_EQ(distances(1, 0), distances(0, 1));
  EXPECT_EQ(distances(1, 1), 0);
}

TEST(GeneratedLaws, AThousandAreStableAndHaveTheirModuliWithNoVolumeTerm) {
  constexpr std::array kPoissons{0.3, 0.45, 0.0, 0.499, -0.3, 0.1, -0.9};
  std::mt19937 random(8);
  std::uniform_real_distribution<double> exponent(-1, 1);
  for (int seed = 0; seed < 1000; ++seed) {
    const double poisson = kPoissons[seed % kPoissons.size()];
    const Law law = make_law(generated_law(seed, 1e5, poisson));
    SCOPED_TRACE(seed);
    ASSERT_EQ(added_lambda(law), 0);
    ASSERT_TRUE(is_elliptic_everywhere(law));
    const Psi<double, 3> pulled =
        psi_at(law, Vec3(1 + 1e-8, 1 - 1e-8 * poisson, 1 - 1e-8 * poisson));
    ASSERT_NEAR(pulled.first[0], 1e-3, 1e-7);
    ASSERT_NEAR(pulled.first[1], 0, 1e-7);
    const Vec3 sigma = Vec3::NullaryExpr([&] { return std::pow(10, exponent(random)); });
    const Psi<double, 3> psi = psi_at(law, sigma);
    ASSERT_GT(psi.value, 0);
    ASSERT_GT((sigma[0] * psi.first[0] - sigma[1] * psi.first[1]) * (sigma[0] - sigma[1]), 0);
    ASSERT_GT(least_acoustic_share(law, sigma), 0);
  }
}

TEST(GeneratedLaws, DifferAtLargeStrain) {
  std::vector<Law> laws;
  for (int seed = 0; seed < 12; ++seed) laws.push_back(make_law(generated_law(seed, 1, 0.3)));
  const Matrix distances = law_distances(laws) + Matrix::Identity(12, 12);
  EXPECT_GT(distances.minCoeff(), 0.1);
}

}  // namespace
}  // namespace pliant
