#pragma once

#include "geometry/maps/cone.hpp"
#include "space/maps/triangle_space.hpp"

namespace pliant {

// A map to the unit sphere, whose F is that of each triangle's cone. A vertex moves in the tangent
// plane at its origin, and is seen from the centre. `renew` makes that place its new origin.
// Hessians hold at x = 0.
class SphereSpace : public TriangleSpace {
 public:
  // Collective. Only the root's arguments are read. The sheet has the sphere's area, and its
  // triangles are `thickened` by `thickness`.
  SphereSpace(const Comm& comm, const Sheet& sheet, std::span<const Vec3> origins, Zoom zoom = {},
              double thickness = 0);

  bool has_thickened() const { return has_thickened_; }  // any triangle, on any rank

  // Collective. The origins, on the root.
  std::vector<Vec3> origins() const;

  int image_dimension() const override { return 3; }
  bool renew(VectorView x) override;
  void get_slopes(Index patch, ConstVectorView x, Slopes* slopes) override;
  // These three are at the patch's last slopes.
  void get_slope_changes(Index patch, ConstVectorView d, Slopes* slopes) override;
  void add_forces(Index patch, const Forces* forces, VectorView gradient) override;
  void add_tangents(Index patch, const Tangents* tangents) override;
  void add_curvature(ConstVectorView x, std::span<const Forces> forces, double clamping) override;

 private:
  using Pair = Eigen::Matrix<double, 3, 2>;

  struct Chart {
    Vec3 origin;
    Pair tangents;
  };

  // One triangle at some x. Its cone's sides are multiplied by the zoom, a function of m, which is
  // the mean of their squared stretches.
  struct Image {
    Mat3 corners;
    Vec3 nearness;  // 1 / the distance of each corner from the centre, before its projection
    Mat3 cone;
    Mat3 m_slopes = Mat3::Zero();  // by each corner
    Zoom::Factor zoom{1, 0, 0};
  };

  void load(Index patch, ConstVectorView x);
  // Both take the forces on the columns of the zoomed cone.
  static Mat3 corner_forces(const Image& image, const Mat3& forces);
  Eigen::Matrix<double, 6, 6> zoom_curvature(const Image& image, const Mat3& forces,
                                             const Sides& rest, const Index* nodes) const;
  Eigen::Vector<double, 6> along_tangents(const Mat3& at_corners, const Index* nodes) const;
  void add_matrix(Index patch, int lane, const Index* nodes,
                  const Eigen::Matrix<double, 6, 6>& matrix);

  Zoom zoom_;
  bool has_thickened_ = false;
  std::vector<Chart> charts_;
  std::vector<Sides> rests_;          // [patch][lane]
  std::array<Image, kLanes> images_;  // of the patch last loaded
};

}  // namespace pliant
