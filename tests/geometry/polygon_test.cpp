#include "geometry/polygon.hpp"

#include <gtest/gtest.h>

#include <numbers>
#include <numeric>

#include "base/hash.hpp"

namespace pliant {
namespace {

TEST(Polygon, WithRandomNotchesIsCoveredOnceByTrianglesThatFaceItsWay) {
  for (int corners = 3; corners < 300; ++corners) {
    Surface star;
    const double step = 2 * std::numbers::pi / corners;
    for (int k = 0; k < corners; ++k) {
      const double radius = 0.1 + uniform_from(1000 * corners + k);
      star.vertices.emplace_back(radius * std::cos(k * step), radius * std::sin(k * step), 0);
    }
    std::vector<Index> loop(corners);
    std::iota(loop.begin(), loop.end(), 0);
    triangulate_polygon(loop, star);

    const std::vector<Vec3>& at = star.vertices;
    double enclosed = 0, covered = 0;
    for (int k = 0; k < corners; ++k) enclosed += at[k].cross(at[(k + 1) % corners]).z();
    for (const auto& [a, b, c] : star.triangles)
      covered += (at[b] - at[a]).cross(at[c] - at[a]).norm();
    ASSERT_EQ(star.triangles.size(), corners - 2);
    ASSERT_NEAR(covered, enclosed, 1e-12) << corners;
  }
}

}  // namespace
}  // namespace pliant
