#pragma once

#include "algebra/term.hpp"
#include "material/instruction_set.hpp"
#include "material/law.hpp"
#include "space/space.hpp"

namespace pliant {

// F0 − I, for the stretch F0 = exp(sym ∇w) that a field w stands for.
Mat3 prestrain_of(const Mat3& gradient);

// ∫ ψ(F). Where the law has a wall, its safe step inverts no sample.
class Elastic : public Term {
 public:
  Elastic(Kinematics& space, std::span<const Material> materials, const Stages& stages);
  Elastic(Kinematics& space, std::span<const Material> materials)
      : Elastic(space, materials, fastest_stages(space.block().dimension())) {}

  double evaluate(ConstVectorView x, VectorView gradient) const override;
  void add_hessian(ConstVectorView x, Hessian kind) const override;
  double safe_step(ConstVectorView x, ConstVectorView d) override;

  // The smallest det F among this rank's samples.
  double min_det_f(ConstVectorView x) const;

  // From now on the rest shape is under the stretch F0 of this field, and F becomes F F0.
  void prestrain(ConstVectorView field);

 private:
  // The patch's samples, and its slopes at x.
  std::span<const Samples> load_patch(Index patch, ConstVectorView x, Slopes* slopes) const;

  Kinematics& space_;
  std::vector<Material> materials_;
  const Stages& stages_;
  size_t largest_patch_ = 0;
  std::vector<std::vector<Samples>> prestrained_;  // of each patch, if there is a prestrain
  std::vector<std::vector<Slopes>> offsets_;
};

}  // namespace pliant
