#include <gmock/gmock.h>

#include <map>
#include <numbers>

#include "geometry/meshing/surface_repair.hpp"
#include "parallel/runtime.hpp"
#include "scene/scene.hpp"
#include "support/files.hpp"
#include "support/surfaces.hpp"

namespace pliant {
namespace {

// The shares of all ranks of the last body, with the vertices in the order of their names.
Surface gathered_boundary(const Comm& comm, const std::string& bodies, bool is_needed = true) {
  Case spec = parse_case("analysis = 'dynamic'\ntime = { step = 1, end = 1 }\n" + bodies, "case");
  spec.needs_collider = is_needed;
  Progress progress(Progress::Style::silent);
  const Scene scene(comm, spec, progress);
  const Body& body = *scene.bodies().back();
  const BoundaryShare share = body.boundary_share();
  std::vector<Vec3> mine;
  for (const Index point : share.points) mine.push_back(body.points[point]);
  const std::vector<Vec3> all = comm.concatenate(mine);
  std::map<Index, Index> places;
  for (Index k = 0; const Index name : comm.concatenate(share.names)) places[name] = k++;
  EXPECT_EQ(places.size(), all.size());
  Surface surface;
  for (auto& [name, place] : places)
    surface.vertices.push_back(all[std::exchange(place, std::ssize(surface.vertices))]);
  const std::vector<Index> corners = comm.concatenate(share.facets);
  for (size_t k = 0; k < corners.size(); k += body.dimension()) {
    const auto corner = [&](int c) { return places.at(corners[k + c]); };
    if (body.dimension() == 2) surface.segments.push_back({corner(0), corner(1)});
    if (body.dimension() == 3) surface.triangles.push_back({corner(0), corner(1), corner(2)});
  }
  std::ranges::sort(surface.triangles);
  return surface;
}

std::string body_with(const std::string& keys) {
  return "[[body]]\nmaterial = [{ young = 1e5, poisson = 0.3, density = 1 }]\nkernels = 60\n" +
         keys + "\n";
}

std::string obj_of(const Surface& surface) {
  std::string text;
  for (const Vec3& p : surface.vertices) text += fmt::format("v {} {} {}\n", p.x(), p.y(), p.z());
  for (const auto& [a, b, c] : surface.triangles)
    text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  return text;
}

void expect_encloses(const Surface& surface, size_t triangles, double volume, double share) {
  EXPECT_EQ(surface.triangles.size(), triangles);
  EXPECT_TRUE(meshing::is_watertight(surface));
  EXPECT_NEAR(meshing::enclosed_volume(surface), volume, share * volume);
}

TEST(BoundaryShare, OfABoxIsItsFacetsFacingOut) {
  const std::string box =
      body_with("box = { min = [0, 0, 0], max = [3, 2, 1], cells = [3, 2, 1] }");
  expect_encloses(gathered_boundary(Runtime::world(), box), 44, 6, 1e-12);
  expect_encloses(gathered_boundary(Runtime::world(), box + "order = 2"), 4 * 44, 6, 1e-12);
  expect_encloses(gathered_boundary(Runtime::world(), box + "method = 'rkpm'"), 44, 6, 1e-12);
  EXPECT_TRUE(gathered_boundary(Runtime::world(), box + "method = 'rkpm'", false).vertices.empty());
}

TEST(BoundaryShare, OfACopyIsTheFirstsMoved) {
  for (const std::string method : {"method = 'rkpm'\n", "skinning_modes = 4\n"}) {
    const std::string box =
        body_with(method + "box = { min = [0, 0, 0], max = [3, 2, 1], cells = [3, 2, 1] }");
    const Surface first = gathered_boundary(Runtime::world(), box);
    const Surface copy = gathered_boundary(
        Runtime::world(),
        box + box +
            "scale = 2\nrotate = { axis = [0, 0, 1], degrees = 90 }\ntranslate = [0, 0, 5]");
    ASSERT_EQ(copy.triangles, first.triangles);
    for (size_t v = 0; const Vec3& p : first.vertices)
      EXPECT_LT((copy.vertices[v++] - Vec3(-2 * p.y(), 2 * p.x(), 2 * p.z() + 5)).norm(), 1e-12);
  }
}

TEST(BoundaryShare, InTwoDimensionsHasTheBodyToItsLeft) {
  const Surface outline = gathered_boundary(
      Runtime::world(),
      body_with("box = { min = [0, 0], max = [3, 2], cells = [3, 2] }\norder = 2"));
  EXPECT_EQ(outline.segments.size(), 20);
  double area = 0;
  for (const auto& [a, b] : outline.segments)
    area += outline.vertices[a].cross(outline.vertices[b]).z() / 2;
  EXPECT_NEAR(area, 6, 1e-12);
}

TEST(BoundaryShare, OfASmallSurfaceIsItsOwnTrianglesTurnedOutward) {
  const test::Scratch scratch;
  Surface box = test::turned_inward(test::box_surface({0, 0, 0}, {3, 2, 1}));
  box.vertices.push_back(box.vertices[box.triangles[0][0]]);
  box.triangles.push_back({box.triangles[0][0], box.triangles[0][1], 8});
  box.triangles[0][0] = 8;
  const std::string file = scratch.write("box.obj", obj_of(box));
  expect_encloses(
      gathered_boundary(Runtime::world(), body_with("cells = 300\nfile = '" + file + "'")), 12, 6,
      1e-12);
}

TEST(BoundaryShare, OfALargeSurfaceIsTheSameHullOnAnyRanks) {
  const test::Scratch scratch;
  std::vector<Eigen::Vector2d> circle;
  for (int k = 0; k < 60; ++k)
    circle.emplace_back(2 + std::cos(k * std::numbers::pi / 30),
                        std::sin(k * std::numbers::pi / 30));
  circle.push_back(circle[0]);
  const std::string file = scratch.write("ring.obj", obj_of(test::lathe(circle, 120)));
  const std::string ring = body_with("cells = 2000\nfile = '" + file + "'");
  const Surface hull = gathered_boundary(Runtime::world(), ring);
  expect_encloses(hull, 2500, 1.04 * 4 * std::pow(std::numbers::pi, 2), 0.04);
  if (Runtime::world().size() == 1 || !Runtime::world().is_root()) return;
  const Surface alone = gathered_boundary(Comm(MPI_COMM_SELF), ring);
  EXPECT_TRUE(alone.vertices == hull.vertices && alone.triangles == hull.triangles);
}

TEST(BoundaryShare, OfACloudIsTheSameHullOnAnyRanksAndLeavesFloatersOut) {
  const test::Scratch scratch;
  std::string text = "0 0 3\n";
  for (int k = 0; k < 4000; ++k) {
    const double z = (k + 0.5) / 2000 - 1, radius = std::sqrt(1 - z * z), angle = 2.39996 * k;
    text += fmt::format("{} {} {}\n", radius * std::cos(angle), radius * std::sin(angle), z);
  }
  const std::string ball = body_with("file = '" + scratch.write("ball.xyz", text).string() + "'");
  const Surface hull = gathered_boundary(Runtime::world(), ball);
  expect_encloses(hull, 2500, 1.05 * 4 * std::numbers::pi / 3, 0.05);
  EXPECT_LT(bounds_of(hull.vertices).max().z(), 1.05);
  if (Runtime::world().size() == 1 || !Runtime::world().is_root()) return;
  const Surface alone = gathered_boundary(Comm(MPI_COMM_SELF), ball);
  EXPECT_TRUE(alone.vertices == hull.vertices && alone.triangles == hull.triangles);
}

}  // namespace
}  // namespace pliant
