#pragma once

#include "geometry/cutting/cut_body.hpp"
#include "geometry/cutting/hull.hpp"
#include "scene/region.hpp"
#include "scene/source/source.hpp"

namespace pliant {

// The solid of a mesh-free body, whole on every rank, and what a region selects of it.
class CloudShape {
 public:
  // Collective. Takes the source's solid, or else its cells.
  CloudShape(const Comm& comm, Source& source, std::optional<Index> kernels);

  Index kernels() const { return kernels_; }  // that the cells are made for

  const CutBody& body() const { return body_; }
  const CutCells& cut() const { return body_.cut; }
  std::span<const Group> groups() const { return mesh_.groups; }
  const Hull& hull() const;  // it is made when first asked for
  Surface skin() const;      // its boundary, in straight triangles

  // None of these is collective, and each may throw an InputError.
  std::vector<bool> covers(const Region& region, std::span<const Vec3> places) const;
  // The hull's triangles, from facets that a mesh would have selected.
  Facets triangles_in(const Region& region) const;
  // The nodes of a group, and the points of the hull that the region holds.
  std::vector<Vec3> boundary_points_in(const Region& region) const;

 private:
  std::optional<Solid> solid_;
  mutable Mesh mesh_;  // of a solid, only its surface's vertices
  mutable Facets boundary_;
  mutable std::optional<Hull> hull_;
  Index kernels_;
  CutBody body_;
};

}  // namespace pliant
