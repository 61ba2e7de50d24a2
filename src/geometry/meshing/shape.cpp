#include "geometry/meshing/shape.hpp"

#include "geometry/mesh.hpp"
#include "geometry/meshing/surface_repair.hpp"

namespace pliant::meshing {
namespace {

// Cuts long needles, which CAD programs export, across: their boxes would overlap too much for a
// quick search.
Surface with_needles_sliced(const Surface& surface) {
  const double longest = bounds_of(surface.vertices).diagonal().norm() / 32;
  Surface sliced{surface.vertices};
  for (Face face : surface.triangles) {
    const auto length = [&](int from, int to) {
      return (surface.vertices[face[from]] - surface.vertices[face[to]]).norm();
    };
    while (length(1, 2) > std::min(length(0, 1), length(0, 2)))
      std::ranges::rotate(face, face.begin() + 1);
    const int slices = length(0, 1) / std::max(longest, 8 * length(1, 2));
    const Vec3& tip = surface.vertices[face[0]];
    for (int k = slices - 1; k > 0; --k) {
      const auto cut = static_cast<Index>(sliced.vertices.size());
      const double share = k / (k + 1.0);
      for (const int end : {1, 2}) {
        sliced.vertices.push_back(tip + share * (sliced.vertices[face[end]] - tip));
      }
      sliced.triangles.insert(sliced.triangles.end(),
                              {{cut, face[1], face[2]}, {cut, face[2], cut + 1}});
      face = {face[0], cut, cut + 1};
    }
    sliced.triangles.push_back(face);
  }
  return sliced;
}

}  // namespace

Shape::Shape(const Surface& repaired) : Shape(repaired, with_needles_sliced(repaired)) {}

Shape::Shape(const Surface& repaired, const Surface& sliced)
    : is_watertight_(is_watertight(repaired)),
      bounds_(bounds_of(repaired.vertices)),
      skin_(sliced.vertices, sliced.triangles),
      creases_(find_creases(repaired)) {
  Unions connected = connected_vertices(sliced.vertices.size(), sliced.triangles);
  for (const Face& face : sliced.triangles) pieces_.push_back(connected.find(face[0]));
  if (!has_buried_parts(area_of(repaired))) volume_ = enclosed_volume(repaired);
}

bool Shape::has_buried_parts(double area) const {
  constexpr int kSamples = 1000;
  const double area_per_sample = area / kSamples;
  double unsampled = 0, buried = 0;
  for (Index t = 0; t < std::ssize(skin_.triangles()); ++t) {
    const Triangle& triangle = skin_.triangles()[t];
    unsampled += triangle.area_vector().norm() / area_per_sample;
    if (unsampled < 1) continue;
    const auto is_buried = [&](const Vec3& corner) {
      return !is_exposed((corner + triangle.centroid()) / 2, t);
    };
    buried +=
        unsampled / 3 * (is_buried(triangle.a) + is_buried(triangle.b) + is_buried(triangle.c));
    unsampled = 0;
  }
  return buried >= 0.01 * kSamples;
}

bool Shape::contains(const Vec3& point) const {
  const std::optional<int> exits = is_watertight_ ? skin_.net_exits(point) : std::nullopt;
  return exits ? *exits > 0 : skin_.winding_number(point) > 0.5;
}

bool Shape::is_exposed(const Vec3& point, Index triangle) const {
  // The step is wider than the gap that rounding to floats leaves between faces that touch. It is
  // taken away from the triangle's edges, where it might run along a neighbour.
  const double step = 1e-6 * bounds_.diagonal().norm();
  const Triangle& face = skin_.triangles()[triangle];
  const Vec3 inward = face.centroid() - point;
  const Vec3 foot = point + std::min(inward.norm(), 100 * step) * inward.normalized();
  return contains(foot + step * face.normal()) != contains(foot - step * face.normal());
}

std::optional<Vec3> Shape::project(const Vec3& point, double reach) const {
  const auto hit = skin_.nearest_within(point, reach);
  if (!hit || !is_exposed(hit->point, hit->triangle)) return std::nullopt;
  return hit->point;
}

}  // namespace pliant::meshing
