#include "solve/oscillator.hpp"

#include <gtest/gtest.h>

namespace pliant {
namespace {

TEST(Oscillator, KeepsItsPhaseOverAStepOfManyPeriods) {
  const double omega = 1e5;
  const Eigen::Vector2d end = Oscillator(omega * omega, 0, 1).advanced({1, 0}, 0, 0);
  EXPECT_NEAR(end[0], std::cos(omega), 1e-9);
  EXPECT_NEAR(end[1] / omega, -std::sin(omega), 1e-9);
}

TEST(Oscillator, IsExactAtCriticalDamping) {
  const Eigen::Vector2d end = Oscillator(9, 6, 0.5).advanced({0, 1}, 0, 0);
  EXPECT_NEAR(end[0], 0.5 * std::exp(-1.5), 1e-14);
  EXPECT_NEAR(end[1], -0.5 * std::exp(-1.5), 1e-14);
}

TEST(Oscillator, IntegratesARisingForceOnARigidMode) {
  const Eigen::Vector2d end = Oscillator(0, 0, 2).advanced({1, 1}, 3, 15);
  EXPECT_NEAR(end[0], 1 + 2 + 6 + 8, 1e-13);
  EXPECT_NEAR(end[1], 1 + 6 + 12, 1e-13);
}

TEST(Oscillator, CreepsWhenFarOverdamped) {
  const Eigen::Vector2d end = Oscillator(1e14, 1e13, 0.1).advanced({0, 0}, 1e14, 1e14);
  EXPECT_NEAR(end[0], 1 - std::exp(-1), 1e-9);
}

}  // namespace
}  // namespace pliant
