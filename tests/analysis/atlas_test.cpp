#include <Eigen/LU>
#include <gtest/gtest.h>

#include <numbers>
#include <numeric>
#include <random>

#include "analysis/atlas/tailor.hpp"
#include "geometry/atlas/packing.hpp"

namespace pliant::atlas {
namespace {

std::vector<Vec2> loop_of_box(const Vec2& low, const Vec2& high) {
  return {low, {high.x(), low.y()}, high, {low.x(), high.y()}};
}

// The part of the unit sphere within an angle of its pole.
Chart spherical_cap_chart(double angle) {
  constexpr Index kRings = 24, kAround = 96;
  Sheet cap{.vertices = {Vec3::UnitZ()}};
  const auto at = [&](Index ring, Index k) {
    return ring == 0 ? 0 : 1 + (ring - 1) * kAround + k % kAround;
  };
  for (Index ring = 1; ring <= kRings; ++ring) {
    for (Index k = 0; k < kAround; ++k) {
      const double down = angle * ring / kRings, round = 2 * std::numbers::pi * k / kAround;
      cap.vertices.emplace_back(std::sin(down) * std::cos(round), std::sin(down) * std::sin(round),
                                std::cos(down));
      cap.triangles.push_back({at(ring - 1, k), at(ring, k), at(ring, k + 1)});
      if (ring > 1)
        cap.triangles.push_back({at(ring - 1, k), at(ring, k + 1), at(ring - 1, k + 1)});
    }
  }
  std::vector<Index> all(cap.triangles.size());
  std::iota(all.begin(), all.end(), 0);
  return Pattern(cap, all).charts_of(all)[0];
}

TEST(Shrinkage, OfACapIsThatOfTheStereographicProjection) {
  const Chart cap = spherical_cap_chart(1);
  const std::vector<Peak> peaks = Shrinkage(cap).peaks();
  ASSERT_EQ(peaks.size(), 1);
  EXPECT_EQ(cap.sheet.vertices[peaks[0].vertex], Vec3::UnitZ());
  EXPECT_NEAR(2 * peaks[0].strain, -2 * std::log(std::cos(0.5)), 1e-3);
}

// By linear elasticity, a cap of angle a has at least the distortion a² / √384.
TEST(Shrinkage, GuessesNearlyTheBestMapOfAShallowCap) {
  Chart cap = spherical_cap_chart(0.3);
  cap.map = Shrinkage(cap).guess();
  const Strains strains = strains_of(cap);
  EXPECT_TRUE(strains.excesses.empty());
  EXPECT_NEAR(strains.distortion / (0.09 / std::sqrt(384)), 1, 0.02);
}

TEST(SmallestBox, OfATurnedRectangleIsThatRectangle) {
  std::vector<Vec2> points = loop_of_box({1, 1}, {2, 4});
  points.emplace_back(1.5, 2);
  for (Vec2& point : points) point = Eigen::Rotation2Dd(0.4) * point;
  const SmallestBox box = smallest_box(points);
  EXPECT_NEAR(box.length, 3, 1e-12);
  EXPECT_NEAR(box.width, 1, 1e-12);
  EXPECT_NEAR(std::abs(box.along.y()), std::cos(0.4), 1e-12);
}

TEST(Outlines, OverlapIfTheyCrossOrNestButNotInAHole) {
  const Outline frame{loop_of_box({0, 0}, {9, 9}), loop_of_box({3, 3}, {6, 6})};
  const auto overlaps_frame = [&](const Vec2& low, const Vec2& high) {
    return outlines_overlap(std::array{frame, Outline{loop_of_box(low, high)}});
  };
  EXPECT_TRUE(overlaps_frame({8, 8}, {10, 10}));
  EXPECT_TRUE(overlaps_frame({1, 1}, {2, 2}));
  EXPECT_FALSE(overlaps_frame({4, 4}, {5, 5}));
  EXPECT_FALSE(overlaps_frame({10, 0}, {11, 9}));
}

TEST(Packing, KeepsManySeededStarsApartAtOneScale) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> share(0.2, 1);
  std::vector<Outline> stars(300, Outline(1));
  for (Outline& star : stars) {
    const double size = std::pow(share(random), 3);
    for (int k = 0; k < 9; ++k)
      star[0].push_back(Eigen::Rotation2Dd(0.69 * k) * Vec2(size * share(random), 0));
  }
  const Packing packing = pack(stars, 1024, 0).value();
  for (size_t k = 0; k < stars.size(); ++k) {
    EXPECT_NEAR(packing.motions[k].linear().determinant() / std::pow(packing.scale, 2), 1, 1e-12);
    for (Vec2& point : stars[k][0]) {
      point = packing.motions[k] * point;
      EXPECT_TRUE(point.minCoeff() >= 0 && point.maxCoeff() <= 1);
    }
  }
  EXPECT_FALSE(outlines_overlap(stars));
}

TEST(Packing, FillsTheSquareWithNineSquares) {
  const std::vector<Outline> squares(9, Outline{loop_of_box({0, 0}, {1, 1})});
  EXPECT_NEAR(pack(squares, 1024, 0).value().scale, 1.0 / 3, 0.005);
}

}  // namespace
}  // namespace pliant::atlas
