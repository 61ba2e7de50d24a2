#include "scene/modal_motion.hpp"

#include "solve/oscillator.hpp"

namespace pliant {
namespace {

std::vector<Material> linearized(std::vector<Material> materials) {
  for (Material& material : materials)
    material.law = {law_kind("linear"), material.law.mu, material.law.lambda};
  return materials;
}

// A body that has sagged already carries the weight that it has at the start.
TimeField unbalanced_gravity(const Case& whole, const Body& body) {
  TimeField gravity = body.scope.field(whole.gravity);
  if (!body.spec.rests_under_gravity) return gravity;
  return {[at = gravity.at](const Vec3& rest, double time) -> Vec3 {
            return at(rest, time) - at(rest, 0);
          },
          gravity.is_uniform};
}

}  // namespace

ModalMotion::ModalMotion(const Case& whole, const ModalBody& body)
    : body_(body),
      damping_(whole.damping),
      linear_(body.space(), linearized(body.body().materials)),
      states_(Eigen::Matrix2Xd::Zero(2, modes().eigenvalues.size())) {
  Space& space = body.space();
  const Body& solid = body.body();
  const Index unknowns = space.block().size();
  const auto weigh = [&space](const VectorField& field) { return space.weigh(field); };
  const TimeField unbalanced = unbalanced_gravity(whole, solid);
  loads_.push_back(std::make_unique<DeadLoad>(weigh, unbalanced, unknowns));
  for (size_t k = 0; k < solid.spec.loads.size(); ++k)
    loads_.push_back(solid.load(k, space, body.points(), unknowns));

  const TimeField velocity = solid.scope.field(solid.spec.velocity);
  Vector v = space.interpolate([&](const Vec3& rest) { return velocity.at(rest, 0); });
  for (Index i = 0; i < unknowns; ++i) v[i] = space.block().held()[i] ? 0 : v[i];
  states_.row(1) = in_modes(space.mass_times(v));
}

Vector ModalMotion::dampings() const {
  return damping_.mass + damping_.stiffness * modes().eigenvalues.array();
}

Vector ModalMotion::load_at(double time) {
  body_.body().comm.together([&] {
    for (const auto& load : loads_) load->set_time(time);
  });
  const Vector rest = Vector::Zero(body_.space().block().size());
  Vector gradient = rest;
  for (const auto& load : loads_) load->evaluate(rest, gradient);
  return -gradient;
}

Vector ModalMotion::in_modes(const Vector& shares) const {
  Vector whole = shares;
  body_.space().block().complete(whole);
  Vector forces = modes().shapes.transpose() * whole;
  body_.body().comm.sum_each(forces);
  return forces;
}

// The loads are read at Gauss's two times, so one that starts or stops between steps is not
// smeared.
void ModalMotion::advance_to(double time, std::int64_t steps) {
  const double step = (time - time_) / static_cast<double>(steps);
  const double offset = 0.5 / std::sqrt(3.0);
  const Vector damping = dampings();
  std::vector<Oscillator> oscillators;
  for (Index k = 0; k < states_.cols(); ++k)
    oscillators.emplace_back(modes().eigenvalues[k], damping[k], step);
  for (std::int64_t done = 0; done < steps; ++done) {
    const double middle = time_ + (static_cast<double>(done) + 0.5) * step;
    const Vector early = in_modes(load_at(middle - offset * step));
    const Vector late = in_modes(load_at(middle + offset * step));
    for (Index k = 0; k < states_.cols(); ++k) {
      const double mean = (early[k] + late[k]) / 2;
      const double rise = (late[k] - early[k]) / (4 * offset);
      states_.col(k) = oscillators[k].advanced(states_.col(k), mean - rise, mean + rise);
    }
  }
  time_ = time;
}

double ModalMotion::strain_energy() const {
  return states_.row(0).cwiseAbs2().dot(modes().eigenvalues) / 2;
}

// M a + C v + K u − f on the held unknowns.
std::vector<Reaction> ModalMotion::reactions() {
  if (body_.body().spec.fixes.empty()) return {};
  const Vector load = load_at(time_);
  const Vector q = states_.row(0);
  const Vector rate = states_.row(1);
  const Vector acceleration =
      in_modes(load) - dampings().cwiseProduct(rate) - modes().eigenvalues.cwiseProduct(q);
  Vector gradient =
      body_.space().mass_times(modes().shapes * Vector(acceleration + damping_.mass * rate)) - load;
  linear_.evaluate(modes().shapes * Vector(q + damping_.stiffness * rate), gradient);
  body_.space().block().complete(gradient);
  return body_.supports().reactions(displacement(), gradient);
}

}  // namespace pliant
