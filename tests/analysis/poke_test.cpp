#include "analysis/fit/poke.hpp"

#include <gtest/gtest.h>

#include "analysis/fit/gauss_newton.hpp"
#include "analysis/fit/stress_test.hpp"
#include "base/hash.hpp"
#include "material/recipe.hpp"

namespace pliant {
namespace {

Vector poke_forces(const Puck& puck, const Indenter& indenter, const Vector& depths,
                   const Law& law) {
  return make_poke(puck, indenter, depths, 1)->respond(law, {}).value().loads;
}

TEST(Poke, OfAHalfSpaceFollowsHertz) {
  const Vector depths = Eigen::Vector3d(1e-6, 3e-5, 1e-4);
  const Law law = Law::from_young("neo_hookean", 3, 0.3);
  const Vector forces = poke_forces({10, 10, true}, {1, 1}, depths, law);
  for (int k = 0; k < 3; ++k) {
    const double hertz = 4 / (1 - 0.3 * 0.3) * std::pow(depths[k], 1.5);
    EXPECT_NEAR(forces[k] / hertz, 1, k == 0 ? 0.02 : 0.005);
  }
}

// Garcia and Garcia, Biophysical Journal 114 (2018), for an incompressible layer.
TEST(Poke, FeelsTheBaseOfABondedLayer) {
  const double depth = 1e-4;
  const double chi = 0.3;  // Hertz's contact radius over the thickness
  const Law law = Law::from_young("neo_hookean", 1, 0.4999);
  const double force =
      poke_forces({2, std::sqrt(depth) / chi, true}, {1, 1}, Vector::Constant(1, depth), law)[0];
  const double correction = 1 + chi * (1.133 + chi * (1.497 + chi * (1.469 + chi * 0.755)));
  EXPECT_NEAR(force / (16.0 / 9 * std::pow(depth, 1.5) * correction), 1, 0.01);
}

// With λ = 0 the puck keeps its radius, and the stress is μ (s − 1/s).
TEST(Poke, ByAWidePlateOnASlidingBaseIsUniaxial) {
  const Law law = Law::from_young("neo_hookean", 2, 0);
  const Vector depths = Vector::LinSpaced(7, 0.02, 0.3);
  const Vector forces = poke_forces({1, 1, false}, {3, 0.3}, depths, law);
  for (int k = 0; k < depths.size(); ++k) {
    const double s = 1 - depths[k];
    EXPECT_NEAR(forces[k] / (std::numbers::pi * (1 / s - s)), 1, 2e-3);
  }
}

// Between a frictionless plate and a bonded base a thin disc is half of one bonded on both faces.
// Gent and Lindley give that the modulus E (1 + 2 S²), with S its radius over twice its thickness.
TEST(Poke, OfAThinBondedDiscIsStiffenedByItsShape) {
  const Law law = Law::from_young("neo_hookean", 1, 0.499999);
  const double force = poke_forces({1, 0.05, true}, {2, 0.2}, Vector::Constant(1, 5e-6), law)[0];
  EXPECT_NEAR(force / (std::numbers::pi * 1e-4 * (1 + 2 * 5 * 5)), 1, 0.03);
}

// The top stretches severalfold, and its nominal pressure is many times the modulus.
TEST(Poke, DoesNotBreakThroughWhenDeep) {
  const Law law = Law::from_young("neo_hookean", 1, 0.48);
  const Vector forces = poke_forces({15, 6, true}, {1, 1}, Eigen::Vector3d(1.5, 2, 2.5), law);
  EXPECT_NEAR((forces[2] - forces[1]) / (forces[1] - forces[0]), 0.9, 0.1);
}

TEST(Poke, ChangesWithTheLawAsFiniteDifferencesSay) {
  const auto law_at = [](const Vec3& change) {
    const std::array knots{0.5, 1.0, 1.5};
    return spline_law(knots, std::array{8 + change[0], 2 + change[1], 3.0}, 10 + change[2]);
  };
  const std::array nearby{law_at({1e-6, 0, 0}), law_at({0, 1e-6, 0}), law_at({0, 0, 1e-6})};
  for (const Indenter indenter : {Indenter{1, 1}, Indenter{1, 0.3}}) {
    const auto poke = make_poke({4, 2, true}, indenter, Eigen::Vector2d(0.2, 0.5), 0.5);
    const Matrix slopes = poke->respond(law_at({0, 0, 0}), nearby).value().changes / 1e-6;
    for (int j = 0; j < 3; ++j) {
      const Vec3 step = 3e-3 * Vec3::Unit(j);
      const Vector difference = poke->respond(law_at(step), {}).value().loads -
                                poke->respond(law_at(-step), {}).value().loads;
      EXPECT_LT((difference / 6e-3 - slopes.col(j)).norm(), 1e-3 * slopes.col(j).norm()) << j;
    }
  }
}

TEST(StressTest, GivesTheTextbookStressesOfMooneyRivlin) {
  const Law law =
      make_law({.name = "mooney_rivlin", .numbers = {{"C10", 3}, {"C01", 1}, {"D1", 1e-7}}});
  const auto stress = [&](UniformTest test, double at, bool is_true = false) {
    return make_stress_test(test, Vector::Constant(1, at), is_true)
        ->respond(law, {})
        .value()
        .loads[0];
  };
  for (const double s : {0.6, 1.7}) {
    const double uniaxial = 2 * (s - 1 / (s * s)) * (3 + 1 / s);
    EXPECT_NEAR(stress(UniformTest::uniaxial, s), uniaxial, 1e-3);
    EXPECT_NEAR(stress(UniformTest::uniaxial, s, true), s * uniaxial, 1e-3);
    EXPECT_NEAR(stress(UniformTest::equibiaxial, s), 2 * (s - std::pow(s, -5)) * (3 + s * s), 1e-3);
    EXPECT_NEAR(stress(UniformTest::planar, s), 8 * (s - std::pow(s, -3)), 1e-3);
    EXPECT_NEAR(stress(UniformTest::shear, s - 1), 8 * (s - 1), 1e-3);
  }
}

// y = exp(a) exp(b x), with even noise. Two standard deviations should hold the truth 19 times
// in 20.
TEST(GaussNewton, KnowsHowWellItKnows) {
  constexpr int kRows = 30, kTrials = 400;
  const Vector x = Vector::LinSpaced(kRows, 0, 1);
  const Belief prior{Vector::Zero(2), 0.01 * Matrix::Identity(2, 2)};
  std::uint64_t draw = 0;
  int within = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    Vector y = (1 - 2 * x.array()).exp();
    for (double& value : y) value += 0.1 * (uniform_from(++draw) - 0.5);
    const auto residuals_at = [&](const Vector& p) {
      const Vector model = (p[0] + p[1] * x.array()).exp();
      return Residuals{model - y, (Matrix(kRows, 2) << model, model.cwiseProduct(x)).finished()};
    };
    const Estimate estimate = gauss_newton(residuals_at, prior, residuals_at(prior.mean), 1e-6);
    ASSERT_TRUE(estimate.converged);
    within += std::abs(estimate.unknowns[1] + 2) < 2 * std::sqrt(estimate.covariance(1, 1));
  }
  EXPECT_NEAR(within, 0.945 * kTrials, 0.035 * kTrials);
}

}  // namespace
}  // namespace pliant
