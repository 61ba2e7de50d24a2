#include "scene/cloud_collider.hpp"

#include "base/hash.hpp"
#include "geometry/meshing/surface_repair.hpp"
#include "geometry/meshing/triangle_tree.hpp"
#include "geometry/wrap.hpp"

namespace pliant {
namespace {

constexpr Index kMostOwnTriangles = 12'000;
constexpr Index kWrapTriangles = 2'500;
constexpr double kMostWrappedSplats = 7e4;
constexpr double kHazeShare = 0.005;  // of the splats, the farthest from the solid

Surface own_triangles(const Mesh& triangles) {
  Surface surface{triangles.nodes};
  for (Index t = 0; t < triangles.cell_count(); ++t) {
    const auto corners = triangles.cell(t);
    surface.triangles.push_back({corners[0], corners[1], corners[2]});
  }
  surface = meshing::welded(surface);
  meshing::orient_patches(surface);
  meshing::turn_outward(surface);
  std::erase_if(surface.triangles, [&](const meshing::Face& face) {
    const auto t = meshing::Triangle::of(surface.vertices, face);
    return t.area_vector().norm() <= 1e-9 * ((t.b - t.a).squaredNorm() + (t.c - t.a).squaredNorm());
  });
  return meshing::welded(surface);
}

// A choice that depends only on each splat's number, without floaters and haze.
std::vector<Vec3> centres_to_wrap(const Comm& comm, const CutCells& cut, const CloudInput& input) {
  const auto& [points, first, places] = input;
  const double chance = kMostWrappedSplats / comm.sum(points.size());
  std::vector<Vec3> centres;
  std::vector<double> distances;
  for (size_t p = 0; p < points.size(); ++p) {
    if (places[p].distance > floater_distance(cut) || uniform_from(first + p) > chance) continue;
    centres.push_back(points[p]);
    distances.push_back(places[p].distance);
  }
  std::vector<double> sorted = comm.concatenate(distances);
  if (sorted.empty()) return {};
  const auto last = sorted.begin() + static_cast<Index>(kHazeShare * sorted.size());
  std::ranges::nth_element(sorted, last, std::greater());
  std::vector<Vec3> kept;
  for (size_t k = 0; k < centres.size(); ++k) {
    if (distances[k] <= *last) kept.push_back(centres[k]);
  }
  return comm.concatenate(kept);
}

}  // namespace

Surface cloud_collider(const Comm& comm, const Source& source, const CloudShape& shape,
                       const CloudInput& input) {
  const std::vector<Vec3> centres = source.kind == SourceKind::splats
                                        ? centres_to_wrap(comm, shape.cut(), input)
                                        : std::vector<Vec3>();
  Surface surface;
  comm.on_root([&] {
    if (source.kind == SourceKind::splats) {
      surface = wrap(shape.skin(), centres, kWrapTriangles);
    } else if (source.kind != SourceKind::surface) {
      surface = shape.skin();
    } else if (source.triangles.cell_count() <= kMostOwnTriangles) {
      surface = own_triangles(source.triangles);
    } else {
      surface = wrap(shape.skin(), used_nodes(source.triangles), kWrapTriangles);
    }
  });
  comm.broadcast(surface.vertices);
  comm.broadcast(surface.triangles);
  return surface;
}

}  // namespace pliant
