#include "contact/pair.hpp"

#include <gtest/gtest.h>

#include "base/hash.hpp"

namespace pliant {
namespace {

constexpr std::array<std::array<std::int8_t, 2>, 4> kSides{{{1, 1}, {1, 2}, {1, 3}, {2, 2}}};

Corners random_corners(std::uint64_t& key, double size) {
  Corners corners;
  for (Vec3& corner : corners) {
    for (double& x : corner) x = size * (uniform_from(key++) - 0.5);
  }
  return corners;
}

// Over a grid of points on both sides.
double sampled_distance(const Pair& pair, const Corners& x) {
  constexpr int kSteps = 24;
  double nearest = 1e300;
  for (int i = 0; i <= kSteps; ++i) {
    for (int j = 0; j <= (pair.second == 3 ? kSteps - i : kSteps); ++j) {
      const double s = pair.size() > 2 ? 1.0 * i / kSteps : 0;
      const double t = pair.size() > 3 ? 1.0 * j / kSteps : 0;
      const Vec3 apart = pair.first == 2
                             ? Vec3(x[0] + s * (x[1] - x[0]) - x[2] - t * (x[3] - x[2]))
                             : Vec3(x[0] - x[1] - s * (x[2] - x[1]) - t * (x[3] - x[1]));
      nearest = std::min(nearest, apart.norm());
    }
  }
  return nearest;
}

TEST(Pair, NoSampledPointsAreCloserThanTheClosest) {
  std::uint64_t key = 1;
  for (int trial = 0; trial < 80; ++trial) {
    const Pair pair{{}, kSides[trial % 4][0], kSides[trial % 4][1]};
    Corners x = random_corners(key, 1);
    if (trial % 5 == 0) x[3] = x[2] + 0.7 * (x[1] - (pair.first == 2 ? x[0] : x[2]));  // degenerate
    const Closest found = closest(pair, x);
    const double sampled = sampled_distance(pair, x);
    EXPECT_LE(found.gap, sampled + 1e-12) << trial;
    EXPECT_GE(found.gap, sampled - 0.05) << trial;
  }
}

TEST(Pair, TheGapStaysOpenForTheTimeToClose) {
  std::uint64_t key = 1000;
  int stopped = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Pair pair{{}, kSides[trial % 4][0], kSides[trial % 4][1], false, false, 0.02};
    const Corners x = random_corners(key, 1);
    const Corners motion = random_corners(key, trial % 3 == 0 ? 100 : 3);
    const Closest start = closest(pair, x);
    if (start.gap <= 0) continue;
    const double time = time_to_close(pair, x, motion, start, 0.1 * start.gap, 1);
    double gap = 0;
    for (int k = 0; k <= 40; ++k) {
      Corners now;
      for (int i = 0; i < 4; ++i) now[i] = x[i] + time * k / 40 * motion[i];
      gap = closest(pair, now).gap;
      ASSERT_GE(gap, 0.0999 * start.gap) << trial;
    }
    if (time == 1) continue;
    ++stopped;
    EXPECT_LT(gap, 0.13 * start.gap) << trial;
  }
  EXPECT_GT(stopped, 20);
}

TEST(Pair, APointSlidesFarOverATriangleAtATinyGap) {
  const Pair pair{{}, 1, 3};
  const Corners x{Vec3(1, 1, 1e-9), Vec3(0, 0, 0), Vec3(9, 0, 0), Vec3(0, 9, 0)};
  const Corners motion{Vec3(5, 1, 0), Vec3::Zero(), Vec3::Zero(), Vec3::Zero()};
  EXPECT_EQ(time_to_close(pair, x, motion, closest(pair, x), 1e-10, 1), 1);
}

}  // namespace
}  // namespace pliant
