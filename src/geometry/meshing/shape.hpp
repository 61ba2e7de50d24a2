#pragma once

#include "geometry/meshing/creases.hpp"
#include "geometry/meshing/triangle_tree.hpp"

namespace pliant::meshing {

// The solid that a repaired surface encloses. Where its parts overlap, it is their union.
class Shape {
 public:
  explicit Shape(const Surface& repaired);

  const Bounds& bounds() const { return bounds_; }
  const TriangleTree& skin() const { return skin_; }
  const std::vector<Crease>& creases() const { return creases_; }

  // Unknown if parts overlap.
  std::optional<double> volume() const { return volume_; }

  bool contains(const Vec3& point) const;
  // Whether this point of the skin bounds the solid, rather than lying buried in another part.
  bool is_exposed(const Vec3& point, Index triangle) const;
  // The nearest point of the skin, if it is exposed and within reach.
  std::optional<Vec3> project(const Vec3& point, double reach) const;
  // Names the connected part of the skin that is nearest.
  Index piece_at(const Vec3& point) const { return pieces_[skin_.nearest(point).triangle]; }

 private:
  Shape(const Surface& repaired, const Surface& sliced);
  bool has_buried_parts(double area) const;  // by samples spread over the skin's area

  bool is_watertight_;
  Bounds bounds_;
  TriangleTree skin_;
  std::vector<Crease> creases_;
  std::vector<Index> pieces_;
  std::optional<double> volume_;
};

}  // namespace pliant::meshing
