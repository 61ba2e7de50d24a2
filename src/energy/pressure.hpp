#pragma once

#include "algebra/term.hpp"
#include "energy/surface.hpp"

namespace pliant {

// Pushes on the deformed surface, and follows it. On an open patch that has no energy, so the value
// is the work along the steps taken, and the Hessian is the symmetric part of the derivative.
class Pressure : public Term {
 public:
  using Field = std::function<double(const Vec3& rest, double time)>;
  Pressure(const Points& points, SurfacePatch surface, Field field);

  void set_time(double time) override;
  double evaluate(ConstVectorView x, VectorView gradient) const override;
  void add_hessian(ConstVectorView x, Hessian kind) const override;
  double safe_step(ConstVectorView x, ConstVectorView d) override;

 private:
  using Positions = std::vector<Vec3>;
  Positions positions(ConstVectorView x) const;
  std::vector<Vec3> resistance(const Positions& at) const;  // minus the forces on the owned nodes
  double work_to(const Positions& end) const;

  const Points& points_;
  SurfacePatch surface_;
  Field field_;
  std::vector<double> weighted_;  // pressure times quadrature weight, [facet][point]
  Positions rest_;   // from the first node, so that displacements keep their digits on top
  Positions start_;  // of the current step
  double work_before_ = 0;
};

}  // namespace pliant
