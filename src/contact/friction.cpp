#include "contact/friction.hpp"

namespace pliant {
namespace {

constexpr int kMostFrictionRounds = 20;
constexpr double kSettledFriction = 1e-3;

}  // namespace

Friction::Friction(const ContactSurface& surface, double coefficient)
    : surface_(surface),
      coefficient_(coefficient),
      is_on_(coefficient > 0 ||
             std::ranges::any_of(surface.parts(),
                                 [](const ContactPart& part) { return part.friction > 0; })),
      vertices_(surface, {}),
      motions_(is_on_ ? surface.size() : 0, Vec3::Zero()),
      forces_(motions_) {}

double Friction::coefficient(const Pair& pair) const {
  return surface_.part_of(pair.vertices[0])
      .friction.value_or(surface_.part_of(pair.vertices[3]).friction.value_or(coefficient_));
}

void Friction::begin_step(const Vector& origin, double stuck, std::vector<Vec3> spins,
                          std::span<const Touch> touches, const SurfaceState& state) {
  spins_ = std::move(spins);
  spins_.resize(surface_.parts().size(), Vec3::Zero());
  origin_ = origin;
  stuck_ = stuck;
  rounds_ = {.left = kMostFrictionRounds};
  grips_.clear();
  freeze(touches, state, origin);
}

bool Friction::refresh(const Vector& x, std::span<const Touch> touches, const SurfaceState& state,
                       bool others_changed) {
  if (rounds_.left == 0 || (rounds_.is_settled && !others_changed)) return false;
  const double change = freeze(touches, state, x);
  rounds_.is_settled = change < kSettledFriction;
  if (others_changed) {  // the round is theirs, and the earlier ones say nothing of the next
    rounds_.least_change = Rounds().least_change;
    return true;
  }
  // A round that gains little counts for many: touches that come and go can make the rounds cycle.
  const bool gains = change < 0.7 * rounds_.least_change;
  rounds_.left = std::max(0, rounds_.left - (gains ? 1 : 6));
  rounds_.least_change = std::min(rounds_.least_change, change);
  return true;
}

Vec3 Friction::sliding_of(const Grip& grip) const {
  Vec3 u = Vec3::Zero();
  for (int k = 0; k < 4; ++k) u += grip.weights[k] * motions_[grip.vertices[k]];
  return u - u.dot(grip.normal) * grip.normal;
}

double Friction::add_gradient(const Vector& x, std::span<Vec3> gradient) {
  vertices_.get_displacements(x - origin_, motions_);
  double energy = 0;
  for (const Grip& grip : grips_) {
    const Vec3 slip = slip_of(grip);
    const double y = slip.norm();
    const double r = y / stuck_;
    energy += grip.limit * (r < 1 ? y * r * (1 - r / 3) : y - stuck_ / 3);
    for (int k = 0; k < 4; ++k)
      gradient[grip.vertices[k]] += grip.weights[k] * grip.limit * secant(y) * slip;
  }
  return energy;
}

std::vector<Vec3> Friction::rolling_moments(const Vector& x) {
  std::vector<Vec3> moments(surface_.parts().size(), Vec3::Zero());
  if (has_begun()) vertices_.get_displacements(x - origin_, motions_);
  for (const Grip& grip : grips_) {
    const Vec3 slip = slip_of(grip);
    moments[grip.round_part] += surface_.parts()[grip.round_part].radius * grip.limit *
                                secant(slip.norm()) * slip.cross(grip.normal);
  }
  return moments;
}

double Friction::freeze(std::span<const Touch> touches, const SurfaceState& state,
                        const Vector& x) {
  add_gradient(x, forces_);
  vertices_.sum_onto_owners(std::span(forces_));
  std::vector<Index> changed(vertices_.vertices().begin(), vertices_.vertices().end());
  for (const Index v : changed) forces_[v] *= -1;

  grips_.clear();
  Eigen::Array2d sums = Eigen::Array2d::Zero();
  for (const Touch& touch : touches) {
    const double limit = coefficient(touch.pair) * normal_force(touch, state);
    if (limit <= 0) continue;
    const auto& vertices = touch.pair.vertices;
    const int round =
        surface_.vertices()[vertices[surface_.part_of(vertices[0]).is_round() ? 0 : 3]].part;
    const Vec3 rolling = surface_.parts()[round].radius * touch.at.normal.cross(spins_[round]);
    grips_.push_back({vertices, touch.at.weights, touch.at.normal, limit, round, rolling,
                      Vec3::Zero(), Vec3::Zero(), Mat3::Zero()});
    sums[0] += limit;
  }
  vertices_ = VertexSet::of(surface_, grips_);
  has_hessian_ = false;
  add_gradient(x, forces_);
  for (Grip& grip : grips_) grip.pull = secant(slip_of(grip).norm()) * slip_of(grip);
  vertices_.sum_onto_owners(std::span(forces_));
  std::ranges::copy(vertices_.vertices(), std::back_inserter(changed));
  for (const Index v : changed) {
    const double change = std::exchange(forces_[v], Vec3::Zero()).norm();
    if (!surface_.part_of(v).is_rigid) sums[1] += change;
  }
  surface_.comm().sum_each(sums);
  return sums[1] > 0 ? sums[1] / std::max(sums[0], sums[1]) : 0;
}

// The true Hessian has no stiffness along a slip, so Newton would throw a point that is about to
// stick from side to side. This is the primal-dual one (Chan, Golub and Mulet 1999): it is stiff
// for as long as the foreseen force disagrees with the slip, and the true one in the end.
void Friction::add_hessian(const Vector& x, Springs& hessian) {
  if (!has_begun()) return;
  vertices_.get_displacements(x - origin_, motions_);
  for (Grip& grip : grips_) {
    grip.slip = slip_of(grip);
    const double y = grip.slip.norm();
    const Vec3 along = y > 0 ? Vec3(grip.slip / y) : Vec3::Zero();
    const Mat3 softening = y < stuck_ ? Mat3(y / (stuck_ * stuck_) * along * along.transpose())
                                      : Mat3(grip.pull * along.transpose() / y);
    grip.slope = secant(y) * (Mat3::Identity() - grip.normal * grip.normal.transpose()) -
                 (softening + softening.transpose()) / 2;
    hessian.springs.push_back({grip.vertices, grip.weights, grip.limit * grip.slope});
  }
  has_hessian_ = true;
}

void Friction::expect(const Vector& d) {
  if (!std::exchange(has_hessian_, false)) return;
  vertices_.get_displacements(d, motions_);
  for (Grip& grip : grips_) {
    const Vec3 change = sliding_of(grip);
    const Vec3 pull = secant(grip.slip.norm()) * grip.slip + grip.slope * change;
    const bool turns_back = grip.slip.dot(grip.slip + change) < 0 && pull.squaredNorm() > 0.98;
    grip.pull = turns_back ? Vec3::Zero() : Vec3(pull / std::max(1.0, pull.norm()));
  }
}

}  // namespace pliant
