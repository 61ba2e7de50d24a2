#include "scene/cloud_shape.hpp"

#include "base/sort_unique.hpp"
#include "geometry/locate.hpp"
#include "geometry/solid_surface.hpp"
#include "scene/straight_facets.hpp"
#include "space/kernels/placement.hpp"

namespace pliant {
namespace {

constexpr Index kUsualKernels = 1024;

void share_mesh(const Comm& comm, Mesh& mesh) {
  auto groups = mesh.groups.size();
  comm.broadcast_value(mesh.order);
  comm.broadcast_value(groups);
  comm.broadcast(mesh.nodes);
  comm.broadcast(mesh.connectivity);
  mesh.groups.resize(groups);
  for (auto& [name, nodes, cells, facets] : mesh.groups) {
    comm.broadcast(name);
    for (auto* list : {&nodes, &cells, &facets}) comm.broadcast(*list);
  }
}

}  // namespace

CloudShape::CloudShape(const Comm& comm, Source& source, std::optional<Index> kernels)
    : solid_(std::move(source.solid)), kernels_(kernels.value_or(kUsualKernels)) {
  if (!solid_) share_mesh(comm, mesh_ = source.volume);
  const auto cut_for_kernels = [&] {
    body_ = solid_ ? cut_body(*solid_, kCornersPerKernel * kernels_)
                   : cut_body(mesh_, kCornersPerKernel * kernels_);
  };
  cut_for_kernels();
  if (kernels) return;
  // A body that fills little of its cells has thin parts. Those need more kernels, and keep the
  // matrices sparse. Of a scan, they are not known well enough to be worth as many.
  double filled = 0;
  for (const Moments& filling : body_.fillings)
    filled += filling.volume / cut().grid.spacing.prod() / cut().size();
  const double steps = std::round(2 * std::min(std::pow(0.75 / filled, 4), solid_ ? 2.0 : 4.0));
  if (steps <= 2) return;
  kernels_ = static_cast<Index>(steps) * kUsualKernels / 2;
  cut_for_kernels();
}

const Hull& CloudShape::hull() const {
  if (hull_) return *hull_;
  if (solid_) {
    Surface surface = surface_of(*solid_);
    mesh_.nodes = std::move(surface.vertices);
    for (const auto& triangle : surface.triangles)
      std::ranges::copy(triangle, std::back_inserter(boundary_.connectivity));
  } else {
    boundary_ = boundary_facets(mesh_);
  }
  return hull_.emplace(cut_facets(mesh_.nodes, boundary_, 0.6 * cut().grid.spacing));
}

Surface CloudShape::skin() const {
  if (solid_) return surface_of(*solid_);
  const Facets facets = boundary_facets(mesh_);
  std::vector<Index> nodes = facets.connectivity;
  sort_unique(nodes);
  Surface surface{.triangles = straight_triangles(facets)};
  for (const Index node : nodes) surface.vertices.push_back(mesh_.nodes[node]);
  for (auto& triangle : surface.triangles) {
    for (Index& corner : triangle)
      corner = static_cast<Index>(std::ranges::lower_bound(nodes, corner) - nodes.begin());
  }
  return surface;
}

std::vector<bool> CloudShape::covers(const Region& region, std::span<const Vec3> places) const {
  std::vector<bool> inside;
  inside.reserve(places.size());
  if (region.group() == nullptr) {
    for (const Vec3& place : places) inside.push_back(region.contains(place));
  } else {
    for (const Location& at : locate(mesh_, mesh_.cell_count(), places))
      inside.push_back(region.has_cell(mesh_, at.cell));
  }
  return inside;
}

Facets CloudShape::triangles_in(const Region& region) const {
  const Hull& whole = hull();
  const bool by_list = region.group() != nullptr && !region.group()->facets.empty();
  const std::vector<Index> facets = region.facets_in(boundary_, 3, region.nodes_in(mesh_), by_list);
  Facets triangles;
  for (Index t = 0; t < whole.triangles.size(); ++t) {
    if (std::ranges::binary_search(facets, whole.parents[t]))
      std::ranges::copy(whole.triangles[t], std::back_inserter(triangles.connectivity));
  }
  return triangles;
}

std::vector<Vec3> CloudShape::boundary_points_in(const Region& region) const {
  std::vector<Vec3> points;
  if (solid_) return points;  // its marks serve
  if (region.group() == nullptr) {
    std::ranges::copy_if(hull().points, std::back_inserter(points),
                         [&](const Vec3& p) { return region.contains(p); });
    return points;
  }
  std::vector<Index> numbers = triangles_in(region).connectivity;
  sort_unique(numbers);
  for (const Index number : numbers) points.push_back(hull().points[number]);
  for (const Index node : region.group()->nodes) points.push_back(mesh_.nodes[node]);
  return points;
}

}  // namespace pliant
