#pragma once

#include "algebra/term.hpp"
#include "geometry/poke_section.hpp"
#include "space/axisymmetric.hpp"

namespace pliant {

// Frictionless contact of an indenter with the top of a body of revolution, by a penalty on
// overlap. Unlike a barrier it leaves no gap, which would shift the depth of a shallow poke.
class Indentation : public Term {
 public:
  // `modulus` is about the body's Young's. The overlap is then about a thousandth of a cell.
  Indentation(AxisymmetricSpace& space, const Indenter& indenter, double modulus);

  void set_depth(double depth) { depth_ = depth; }

  double evaluate(ConstVectorView x, VectorView gradient) const override;
  void add_hessian(ConstVectorView x, Hessian kind) const override;

  // The value's derivative by the depth, and that of the gradient.
  double force(ConstVectorView x) const;
  Vector gradient_by_depth(ConstVectorView x) const;

 private:
  using Vec2 = Eigen::Vector2d;
  using Mat2 = Eigen::Matrix2d;

  // A point of the top, between the three nodes of an edge.
  struct Spot {
    std::array<Index, 3> nodes;
    Vec3 shares;
    Vec2 rest;
    double area;  // roughly, which is enough for a penalty
  };
  struct Touch {
    const Spot& spot;
    double energy;
    Vec2 gradient;
    Mat2 stiffness;
  };

  void add_spots(std::span<const Index> edge, const CellVectors& nodes);
  std::vector<Touch> touches(ConstVectorView x, Hessian kind = Hessian::exact) const;

  AxisymmetricSpace& space_;
  Indenter indenter_;
  std::vector<Spot> spots_;
  double pressure_per_overlap_;
  double depth_ = 0;
};

}  // namespace pliant
