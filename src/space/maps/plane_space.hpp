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

  // One triangle that is stretched a millionfold would cut every step short. So from now on `renew`
  // eases each rest shape toward the present one, until none needs it (Liu et al. 2018).
  void start_easing() { is_easing_ = true; }
  void stop_easing(VectorView x);
  bool is_easing() const { return is_easing_; }

  int image_dimension() const override { return 2; }
  bool renew(VectorView x) override;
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
  Sides image_at(ConstVectorView x, const Index* nodes) const;
  void set_rest(Index patch, int lane, const Sides& rest);

  NodeMatrix& matrix_;
  Vector origin_;
  std::vector<Sides> rests_;  // [patch][lane]
  bool is_easing_ = false;
  double last_worst_ = 1e300;
};

}  // namespace pliant
