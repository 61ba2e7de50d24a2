#include "space/maps/sphere_space.hpp"

#include <gtest/gtest.h>

#include "analysis/maps/blended_distortion.hpp"
#include "base/hash.hpp"
#include "material/distortion_law.hpp"
#include "parallel/runtime.hpp"
#include "support/surfaces.hpp"

namespace pliant {
namespace {

// An uneven prism with a pyramid on each end, which the central projection maps without a flip.
Sheet lantern_sheet() {
  constexpr Index kConeSides = 7, kRings = 4, kBottom = kConeSides * kRings, kTop = kBottom + 1;
  const Surface tube = test::lathe({{0.6, -1}, {0.9, -0.3}, {0.8, 0.4}, {0.5, 1.1}}, kConeSides);
  Sheet sheet{tube.vertices, tube.triangles};
  sheet.vertices.insert(sheet.vertices.end(), {Vec3(0, 0, -1.4), Vec3(0, 0, 1.5)});
  for (Index k = 0; k < kConeSides; ++k) {
    const Index next = (k + 1) % kConeSides, last_ring = kBottom - kConeSides;
    sheet.triangles.push_back({kBottom, next, k});
    sheet.triangles.push_back({kTop, last_ring + k, last_ring + next});
  }
  for (std::uint64_t key = 0; Vec3 & vertex : sheet.vertices) {
    for (double& coordinate : vertex) coordinate += 0.1 * (uniform_from(key++) - 0.5);
  }
  return sheet;
}

std::vector<Vec3> central_projection(const Sheet& sheet) {
  std::vector<Vec3> points;
  for (const Vec3& vertex : sheet.vertices) points.push_back(vertex.normalized());
  return points;
}

Vector random_tangent_step(const SphereSpace& space, std::uint64_t seed, double size) {
  Vector step(2 * space.piece().input_nodes.size());
  for (Index i = 0; i < step.size(); ++i)
    step[i] =
        size * (uniform_from(1000 * seed + 2 * space.piece().input_nodes[i / 2] + i % 2) - 0.5);
  return step;
}

TEST(SphereSpace, HasTheDerivativesOfItsEnergyThroughProjectionAndZoom) {
  const Comm comm = Runtime::world();
  const Sheet sheet = lantern_sheet();
  for (const char* name : {"symmetric_dirichlet", "arap", "conformal"}) {
    for (const Zoom& zoom : {Zoom(), Zoom::for_triangles(1000)}) {
      SCOPED_TRACE(std::string(name) + (zoom.is_none() ? "" : ", zoomed"));
      SphereSpace space(comm, sheet, central_projection(sheet), zoom);
      const BlendedDistortion distortion(space, distortion_law(name));
      const auto at = [&](const Vector& x) {
        Vector gradient = Vector::Zero(x.size());
        const double value = comm.sum(distortion.evaluate(x, gradient));
        space.block().complete(gradient);
        return std::pair(value, gradient);
      };
      const double h = 1e-6;
      const Vector d = random_tangent_step(space, 1, 1);
      Vector x = random_tangent_step(space, 2, 0.15);
      const double slope = comm.sum(at(x).second.dot(d));
      EXPECT_NEAR((at(x + h * d).first - at(x - h * d).first) / (2 * h), slope,
                  1e-6 * std::abs(slope));

      const double value = at(x).first;
      space.renew(x);
      EXPECT_NEAR(at(x).first, value, 1e-12 * value);

      Vector product = Vector::Zero(x.size());
      space.block().clear_hessian(x);
      distortion.add_hessian(x, Hessian::exact);
      space.block().add_hessian_times(d, product);
      const Vector change = (at(h * d).second - at(-h * d).second) / (2 * h);
      EXPECT_LT(comm.sum((product - change).squaredNorm()), 1e-14 * comm.sum(change.squaredNorm()));
    }
  }
}

TEST(SphereSpace, StepsNineTenthsOfTheWayToTheFirstFlip) {
  const Comm comm = Runtime::world();
  const Sheet sheet = lantern_sheet();
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const Zoom zoom = seed % 2 == 0 ? Zoom() : Zoom::for_triangles(1000);
    const auto flips_at = [&](Vector x) {
      SphereSpace moved(comm, sheet, central_projection(sheet));
      moved.renew(x);
      const std::vector<Vec3> p = moved.origins();
      return comm.any(comm.is_root() && std::ranges::any_of(sheet.triangles, [&](const auto& t) {
                        return p[t[0]].dot(p[t[1]].cross(p[t[2]])) <= 0;
                      }));
    };
    SphereSpace space(comm, sheet, central_projection(sheet), zoom);
    BlendedDistortion distortion(space, distortion_law("symmetric_dirichlet"));
    const Vector x = random_tangent_step(space, seed, 0.15),
                 d = random_tangent_step(space, seed + 10, 5);
    const double root = comm.min(distortion.safe_step(x, d)) / 0.9;
    EXPECT_FALSE(flips_at(x + (1 - 1e-6) * root * d));
    EXPECT_TRUE(flips_at(x + (1 + 1e-6) * root * d));
  }
}

}  // namespace
}  // namespace pliant
