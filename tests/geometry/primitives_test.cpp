#include "geometry/primitives.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "geometry/meshing/surface_repair.hpp"
#include "geometry/meshing/triangle_tree.hpp"

namespace pliant {
namespace {

double upward_area(const Mesh& mesh) {
  double area = 0;
  for (Index c = 0; c < mesh.cell_count(); ++c) {
    EXPECT_GT(signed_volume(mesh, c), 0);
    area += signed_volume(mesh, c);
  }
  return area;
}

TEST(Primitives, ABoxIsClosedAndFacesOutward) {
  const Collider box = box_collider({Vec3(1, 1, 1), Vec3(2, 3, 4)}, 3);
  EXPECT_TRUE(meshing::is_watertight({box.vertices, box.triangles}));
  EXPECT_NEAR(meshing::enclosed_volume({box.vertices, box.triangles}), 6, 1e-12);

  const Collider flat = box_collider({Vec3(1, 1, 0), Vec3(2, 3, 0)}, 2);
  double area = 0;
  for (const auto& [a, b] : flat.segments) area += flat.vertices[a].cross(flat.vertices[b]).z() / 2;
  EXPECT_EQ(area, 2);
}

TEST(Primitives, RoundShapesAreInscribed) {
  constexpr double kPi = std::numbers::pi, kRadius = 0.5;
  const Vec3 from(1, 2, 0);
  for (const double length : {0.0, 2.0}) {
    const Vec3 to = from + length * Vec3(0.6, -0.8, 0);
    const Mesh mesh = capsule_triangles(from, to, kRadius, 3);
    Surface surface{mesh.nodes};
    for (Index c = 0; c < mesh.cell_count(); ++c)
      surface.triangles.push_back({mesh.cell(c)[0], mesh.cell(c)[1], mesh.cell(c)[2]});
    for (const Vec3& node : mesh.nodes)
      EXPECT_NEAR((node - meshing::nearest_on_segment(node, from, to)).norm(), kRadius, 1e-14);
    EXPECT_TRUE(meshing::is_watertight(surface));
    const double volume = kPi * kRadius * kRadius * (length + 4 * kRadius / 3);
    EXPECT_NEAR(meshing::enclosed_volume(surface) / volume, 0.995, 0.005);

    const double polygon = 24 * std::sin(kPi / 24) * kRadius * kRadius;
    EXPECT_NEAR(upward_area(capsule_triangles(from, to, kRadius, 2)),
                polygon + 2 * kRadius * length, 1e-12);
  }
}

TEST(Primitives, APlaneFacesAlongItsNormalBelowTheScene) {
  const Vec3 point(9, -7, 0), normal(0.6, 0.8, 0);
  const Bounds scene(Vec3(0, 0, 0), Vec3(3, 4, 0));
  const Collider plane = plane_collider(point, normal, scene, 3);
  const auto triangle = meshing::Triangle::of(plane.vertices, plane.triangles.at(0));
  EXPECT_TRUE(triangle.normal().isApprox(normal));
  EXPECT_TRUE((scene.center() - triangle.centroid()).isApprox(2.7 * normal));

  const Collider line = plane_collider(point, normal, scene, 2);
  EXPECT_TRUE((line.vertices[1] - line.vertices[0]).isApprox(Vec3(-8, 6, 0)));
  const Mesh strip = plane_triangles(point, normal, scene, 2);
  EXPECT_NEAR(upward_area(strip), 10 * 0.1, 1e-12);
  for (const Vec3& node : strip.nodes) EXPECT_LT(normal.dot(node - point), 1e-14);
}

}  // namespace
}  // namespace pliant
