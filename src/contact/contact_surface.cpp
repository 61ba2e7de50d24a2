#include "contact/contact_surface.hpp"

#include <unordered_map>

namespace pliant {

int ContactSurface::add(ContactPart part, const Collider& collider, std::span<const Index> points) {
  const auto number = static_cast<int>(parts_.size());
  std::vector<std::int64_t> owners;
  for (const Index point : points) owners.push_back(point >= 0 ? comm_.rank() : 0);
  comm_.reduce(owners, MPI_MAX);
  part.first_vertex = size();
  for (size_t k = 0; k < points.size(); ++k)
    vertices_.push_back({number, static_cast<int>(owners[k]), points[k]});
  if (rest_.empty() && !collider.vertices.empty()) origin_ = collider.vertices[0];
  rest_.insert(rest_.end(), collider.vertices.begin(), collider.vertices.end());
  part.radius = collider.radius;
  part.first_facet = static_cast<Index>(facets_.size());
  if (collider.is_plane) {  // in the order that gives its normal
    for (int k = 0; k < dimension_; ++k) {
      const Index corner = dimension_ == 3 ? collider.triangles[0][k] : collider.segments[0][k];
      rest_[part.first_vertex + k] = collider.vertices[corner];
      vertices_[part.first_vertex + k] = {number, static_cast<int>(owners[corner]), points[corner]};
    }
  } else {
    add_facets(collider, part);
    choose_representatives(part);
  }
  parts_.push_back(part);
  return number;
}

void ContactSurface::add_facets(const Collider& collider, ContactPart& part) {
  const bool is_rod = !part.is_rigid && part.radius > 0 && collider.triangles.empty();
  const double width = is_rod ? 2 * part.radius : 1;  // of a segment
  double total = 0;
  const auto add_facet = [&](std::array<Index, 3> corners, std::int8_t count) {
    for (Index& corner : corners) corner += part.first_vertex;
    std::ranges::sort(corners.begin(), corners.begin() + count);
    const Vec3 u = rest_[corners[1]] - rest_[corners[0]];
    const Vec3 v = rest_[corners[2]] - rest_[corners[0]];
    const double area = count == 3 ? u.cross(v).norm() / 2 : u.norm() * width;
    facets_.push_back({.corners = corners, .size = count, .area = area});
    total += area;
    for (int k = 0; k < count; ++k) {
      ++vertices_[corners[k]].valence;
      vertices_[corners[k]].area += area / count;
    }
  };
  for (const auto& triangle : collider.triangles) add_facet(triangle, 3);
  for (const auto& [a, b] : collider.segments) add_facet({a, b, b}, 2);
  if (collider.vertices.size() == 1) add_facet({0, 0, 0}, 1);
  part.facet_count = static_cast<Index>(facets_.size()) - part.first_facet;
  part.vertex_area = total / std::max<double>(collider.vertices.size(), 1);
  part.spacing =
      dimension_ == 3 && !is_rod ? std::sqrt(part.vertex_area) : part.vertex_area / width;
}

// Where a rigid surface is flat, its edges and vertices cannot be the first to touch anything.
void ContactSurface::choose_representatives(const ContactPart& part) {
  struct Side {
    std::array<Index, 2> ends;
    Index facet;
    int edge;
    auto operator<=>(const Side&) const = default;
  };
  const auto facets = std::span(facets_).subspan(part.first_facet, part.facet_count);
  std::vector<Side> sides;
  std::vector<bool> is_wanted(size() - part.first_vertex, dimension_ == 2 || part.radius > 0);
  for (Index f = 0; f < part.facet_count && dimension_ == 3; ++f) {
    const auto& corners = facets[f].corners;
    for (int edge = 0; edge < facets[f].size * (facets[f].size - 1) / 2; ++edge)
      sides.push_back({{corners[kEdges[edge][0]], corners[kEdges[edge][1]]}, f, edge});
  }
  std::ranges::sort(sides);
  const auto normal = [&](const Side& side) -> Vec3 {
    const Vec3& start = rest_[side.ends[0]];
    const Vec3& opposite = rest_[facets[side.facet].corners[2 - side.edge]];
    return (rest_[side.ends[1]] - start).cross(opposite - start).normalized();
  };
  const auto round_off = [&](const Side& side) {  // of that normal
    return std::max(1e-12, 1e-14 * rest_[side.ends[0]].norm() / part.spacing);
  };
  for (size_t first = 0, end = 0; first < sides.size(); first = end) {
    const Side& side = sides[first];
    while (end < sides.size() && sides[end].ends == side.ends) ++end;
    if (part.is_rigid && end == first + 2 &&
        (normal(side) + normal(sides[first + 1])).norm() < round_off(side))
      continue;
    facets[side.facet].edges |= 1 << side.edge;
    for (const Index vertex : side.ends) is_wanted[vertex - part.first_vertex] = true;
  }
  for (Facet& facet : facets) {
    for (int k = 0; k < facet.size; ++k) {
      if (is_wanted[facet.corners[k] - part.first_vertex]) facet.vertices |= 1 << k;
      is_wanted[facet.corners[k] - part.first_vertex] = false;
    }
  }
}

void ContactSurface::add_plane_pairs(int plane, int body, std::span<const SurfacePoint> points) {
  std::unordered_map<Index, Index> vertex_of;
  for (Index vertex = 0; vertex < size(); ++vertex) {
    if (vertices_[vertex].part == body && owns(vertex)) vertex_of[vertices_[vertex].point] = vertex;
  }
  struct Loose {
    Vertex vertex;
    Vec3 rest;
  };
  std::vector<Loose> loose;
  for (const auto& [point, rest, area] : points) {
    if (!vertex_of.contains(point)) loose.push_back({{body, comm_.rank(), point}, rest});
  }
  for (const auto& [vertex, rest] : comm_.concatenate(loose)) {
    if (vertex.owner == comm_.rank()) vertex_of[vertex.point] = size();
    vertices_.push_back(vertex);
    rest_.push_back(rest);
  }
  const Index first = parts_[plane].first_vertex;
  for (const auto& [point, rest, area] : points) {
    plane_pairs_.push_back(
        {.vertices = {vertex_of[point], first, first + 1, first + dimension_ - 1},
         .first = 1,
         .second = static_cast<std::int8_t>(dimension_),
         .is_plane = true,
         .thickness = parts_[body].radius,
         .area = area});
  }
}

}  // namespace pliant
