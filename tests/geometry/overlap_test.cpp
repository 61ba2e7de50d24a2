#include "geometry/overlap.hpp"

#include <gtest/gtest.h>

#include <random>

#include "geometry/meshing/surface_repair.hpp"
#include "geometry/primitives.hpp"
#include "support/surfaces.hpp"

namespace pliant {
namespace {

Collider centred_box(int dimension, double half, const Vec3& centre = Vec3::Zero()) {
  const Vec3 halves(half, half, dimension == 3 ? half : 0);
  return box_collider({centre - halves, centre + halves}, dimension);
}

Collider collider_of(const Surface& surface, int dimension = 3) {
  const Surface clean = meshing::welded(surface);
  return {dimension, clean.vertices, clean.triangles, clean.segments};
}

Collider facing_inward(Collider collider) {
  for (auto& face : collider.triangles) std::swap(face[0], face[1]);
  for (auto& ends : collider.segments) std::swap(ends[0], ends[1]);
  return collider;
}

// By separating axes, for two boxes of half-width 1, of which the second is moved.
bool unit_boxes_meet(const Eigen::Isometry3d& move) {
  std::vector<Vec3> axes;
  for (int i = 0; i < 3; ++i) {
    axes.insert(axes.end(), {Vec3::Unit(i), move.linear().col(i)});
    for (int j = 0; j < 3; ++j) axes.push_back(Vec3::Unit(i).cross(move.linear().col(j)));
  }
  return std::ranges::none_of(axes, [&](const Vec3& axis) {
    return std::abs(axis.dot(move.translation())) >
           axis.lpNorm<1>() + (move.linear().transpose() * axis).lpNorm<1>();
  });
}

TEST(Overlap, AgreesWithClosedFormsForBoxesSpheresAndCapsules) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> uniform(-2.4, 2.4);
  for (const int dimension : {2, 3}) {
    const auto any_point = [&] {
      return Vec3{uniform(random), uniform(random), dimension == 3 ? uniform(random) : 0};
    };
    const Collider body = centred_box(dimension, 1);
    const Bounds bounds = bounds_of(body.vertices);
    int meetings = 0;
    for (int trial = 0; trial < 60; ++trial) {
      const Vec3 axis = dimension == 3 ? any_point().normalized() : Vec3::UnitZ();
      Eigen::Isometry3d move(Eigen::AngleAxisd(uniform(random), axis));
      move.translation() = any_point();
      Collider moved = body;
      for (Vec3& vertex : moved.vertices) vertex = move * vertex;
      const auto point = find_overlap(body, moved);
      EXPECT_EQ(point.has_value(), unit_boxes_meet(move));
      if (point) {
        ++meetings;
        EXPECT_LT(bounds.exteriorDistance(*point), 1e-12);
        EXPECT_LT(bounds.exteriorDistance(Vec3(move.inverse() * *point)), 1e-12);
      }

      // The distance to a box is convex along a segment, so cutting off thirds finds its least.
      const Vec3 from = any_point(), to = any_point();
      Vec3 low = from, high = to;
      for (int k = 0; k < 50; ++k) {
        const Vec3 a = (2 * low + high) / 3, b = (low + 2 * high) / 3;
        if (bounds.exteriorDistance(a) < bounds.exteriorDistance(b)) {
          high = b;
        } else {
          low = a;
        }
      }
      for (Collider core : {Collider{dimension, {from}}, {dimension, {from, to}, {}, {{0, 1}}}}) {
        const double gap = bounds.exteriorDistance(core.segments.empty() ? from : low);
        core.radius = gap + 1e-6;
        EXPECT_TRUE(find_overlap(body, core));
        core.radius = std::max(gap - 1e-6, 0.0);
        EXPECT_EQ(find_overlap(body, core).has_value(), gap == 0);
      }
    }
    EXPECT_NEAR(meetings, 35, 22);
  }
}

TEST(Overlap, TellsTouchingFromATinyGap) {
  for (const int dimension : {2, 3}) {
    const Eigen::AngleAxisd tilt(0.7, dimension == 3 ? Vec3(0.6, 0.8, 0) : Vec3::UnitZ());
    const auto tilted = [&](double half, const Vec3& centre) {
      Collider box = centred_box(dimension, half, centre);
      for (Vec3& vertex : box.vertices) vertex = tilt * vertex;
      return box;
    };
    for (const double half : {0.25, 1.0}) {
      EXPECT_TRUE(find_overlap(tilted(1, {0, 0, 0}), tilted(half, {1 + half, 0.5, 0})));
      EXPECT_FALSE(find_overlap(tilted(1, {0, 0, 0}), tilted(half, {1 + half + 1e-10, 0.5, 0})));
    }
  }
}

TEST(Overlap, OnlyAClosedSurfaceThatFacesOutwardContains) {
  for (const int dimension : {2, 3}) {
    const Collider small = centred_box(dimension, 0.1), large = centred_box(dimension, 1);
    EXPECT_TRUE(find_overlap(small, large));
    EXPECT_TRUE(find_overlap(large, small));
    EXPECT_TRUE(find_overlap(small, {dimension, {Vec3::Zero()}, {}, {}, 5}));
    EXPECT_FALSE(find_overlap(small, facing_inward(large)));
    for (int side = 0; side < 4; ++side) {
      Collider bin = large;
      if (dimension == 2) bin.segments.erase(bin.segments.begin() + side);
      if (dimension == 3) bin.triangles.erase(bin.triangles.begin() + side);
      EXPECT_FALSE(find_overlap(small, bin));
      EXPECT_FALSE(find_overlap(small, facing_inward(bin)));
    }
  }
  const Surface cracked{{{1, 1e-3, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {1, -1e-3, 0}},
                        {},
                        {{0, 1}, {1, 2}, {2, 3}, {3, 4}}};
  EXPECT_TRUE(find_overlap({2, {Vec3::Zero()}}, collider_of(cracked, 2)));
}

TEST(Overlap, LooksAtEveryPieceAndLeavesCavitiesFree) {
  const Surface shell =
      test::together(test::ball_surface(2), test::turned_inward(test::ball_surface(1)));
  const Surface in_cavity = test::box_surface({0, 0, 0}, {0.5, 0.5, 0.5});
  const Surface in_wall = test::box_surface({1.4, 0, 0}, {1.6, 0.1, 0.1});
  const Collider hollow = collider_of(shell);
  EXPECT_FALSE(find_overlap(collider_of(in_cavity), hollow));
  const auto point = find_overlap(collider_of(test::together(in_cavity, in_wall)), hollow);
  ASSERT_TRUE(point);
  EXPECT_GE(point->x(), 1.4);
}

TEST(InwardOffsets, TakeEveryFacetInwardByOne) {
  for (const int dimension : {2, 3}) {
    Collider box = centred_box(dimension, 1);
    box.vertices.emplace_back(0, 0, 0);
    const std::vector<Vec3> offsets = inward_offsets(box);
    for (size_t v = 0; v < offsets.size(); ++v)
      EXPECT_LT((offsets[v] + box.vertices[v]).norm(), 1e-14);
  }
  const Collider ball = collider_of(test::ball_surface(1));
  const std::vector<Vec3> offsets = inward_offsets(ball);
  for (size_t v = 0; v < offsets.size(); ++v)
    EXPECT_LT((offsets[v] + ball.vertices[v]).norm(), 0.05);
}

TEST(InwardOffsets, AreCappedAtASharpTip) {
  const Collider spike = collider_of(test::polygon({{0, 0}, {100, -1}, {100, 1}}), 2);
  EXPECT_TRUE(inward_offsets(spike)[0].isApprox(Vec3(3, 0, 0), 1e-9));
}

}  // namespace
}  // namespace pliant
