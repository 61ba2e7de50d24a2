#pragma once

#include "geometry/maps/stretches.hpp"
#include "space/maps/triangle_space.hpp"

namespace pliant {

// A flat map: each triangle's rest shape is its own copy in the plane. The unknowns are the
// vertices' displacements from an origin, and the vertices are also its points.
class PlaneSpace : public TriangleSpace, public Points {
 public:
  // Collective. Only the root's sheet and origin are read.
  PlaneSpace(const Comm& comm, const Sheet& sheet, std::span<const Vec2> origin);

  // Collective. Between the root's map and this rank's unknowns.
  Vector unknowns_of(std::span<const Vec2> map) const;
  std::vector<Vec2> map_of(const Vector& x) const;

  // Collective. The largest σ or 1/σ, against the true rest shapes.
  double worst_stretch(ConstVectorView x) const;
  // Takes the rest shapes from which x has the true stretches to this power. 1 restores them.
  void ease(ConstVectorView x, double power);

  int image_dimension() const override { return 2; }
  void get_slopes(Index patch, ConstVectorView x, Slopes* slopes) override;
  void get_slope_changes(Index patch, ConstVectorView d, Slopes* slopes) override;
  void add_forces(Index patch, const Forces* forces, VectorView gradient) override;
  void add_tangents(Index patch, const Tangents* tangents) override;

  std::vector<Vec3> displacements(ConstVectorView x) const override;
  std::vector<Vec3> displacements(ConstVectorView x, std::span<const Index> which) const override;
  void add_forces(std::span<const Index> which, std::span<const Vec3> forces,
                  VectorView gradient) const override;
  void add_stiffness(std::span<const Coupling> couplings) const override;

 private:
  Sides true_rest(const Index* nodes) const { return with_shape(sides_of(rest_corners(nodes))); }
  Sides image_at(const ConstVectorView& x, const Index* nodes) const;
  void set_rest(Index patch, int lane, const Sides& rest);

  Comm comm_;
  NodeMatrix& matrix_;
  Vector origin_;
  std::vector<Sides> rests_;  // [patch][lane]
};

}  // namespace pliant
