#include "analysis/maps/blended_distortion.hpp"

namespace pliant {

BlendedDistortion::BlendedDistortion(TriangleSpace& space, const Law& law, double clamping)
    : Elastic(space, std::array{Material{law, 0}}, fastest_stages(space.image_dimension())),
      map_(space),
      law_(law),
      clamping_(clamping) {}

void BlendedDistortion::add_hessian(ConstVectorView x, Hessian kind) const {
  if (map_.image_dimension() == 2 && clamping_ == 1) return Elastic::add_hessian(x, kind);
  using Numbers = Eigen::Map<Eigen::Vector<double, 81 * kLanes>, Eigen::Aligned16>;
  const Stages& stages = fastest_stages(map_.image_dimension());
  const double clamping = kind == Hessian::exact ? 0 : clamping_;
  std::vector<Forces> forces(map_.patches().size());
  Slopes slopes;
  Principal principal;
  Tangents tangents{}, exact{};
  for (Index p = 0; const Patch& patch : map_.patches()) {
    const Samples& samples = patch.samples[0];
    map_.get_slopes(p, x, &slopes);
    law_.evaluate(stages, samples, slopes, principal);
    stages.forces(samples, principal, forces[p]);
    stages.tangents(samples, principal, false, kind, tangents);
    if (kind != Hessian::exact && clamping < 1) {
      stages.tangents(samples, principal, false, Hessian::exact, exact);
      Numbers blend(tangents.at[0][0].at[0][0]);
      blend = clamping * blend + (1 - clamping) * Numbers(exact.at[0][0].at[0][0]);
    }
    map_.add_tangents(p++, &tangents);
  }
  map_.add_curvature(x, forces, clamping);
}

std::optional<Vector> BlendedDistortion::direction(Problem& problem, const Vector& x,
                                                   const Vector& gradient) {
  constexpr double kLinearTolerance = 0.01;
  for (was_indefinite_ = false;; was_indefinite_ = true) {
    auto d = problem.direction(x, gradient, Hessian::clamp, kLinearTolerance);
    if (d && problem.dot(gradient, *d) <= 0) return d;
    if (clamping_ == 1) return std::nullopt;
    clamping_ = std::clamp(4 * clamping_, 1e-4, 1.0);
  }
}

void BlendedDistortion::learn_from(const NewtonStep& step) {
  if (step.length < 0.5) clamping_ = std::min(2 * clamping_, 1.0);
  if (step.length >= 1 && !was_indefinite_) clamping_ = std::max(clamping_ / 2, 1e-9);
}

}  // namespace pliant
