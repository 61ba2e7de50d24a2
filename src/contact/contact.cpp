#include "contact/contact.hpp"

namespace pliant {
namespace {

constexpr double kShareOfGapKept = 0.25;
constexpr double kPressedCloseness = 0.01;
constexpr double kMostStiffening = 1e4;

}  // namespace

Contact::Contact(const ContactSurface& surface, const ContactSettings& settings)
    : surface_(surface),
      settings_(settings),
      broad_phase_(surface, settings),
      on_planes_(VertexSet::of(surface, surface.plane_pairs())),
      friction_(surface, settings.friction),
      hessian_(surface),
      positions_(surface.size(), Vec3::Zero()),
      forces_(positions_) {}

void Contact::set_stiffening(double factor) {
  stiffening_ = factor;
  touched_at_.reset();
}

bool Contact::find_touches_at(const Vector& x) {
  touched_at_ = x;
  broad_phase_.vertices().get_positions(x, positions_);
  return find_touches(surface_, near_, positions_, stiffening_, touches_);
}

// Most questions are about the state that was last evaluated.
std::span<const Touch> Contact::touches(const Vector& x) {
  if (surface_.comm().any(!touched_at_ || *touched_at_ != x)) find_touches_at(x);
  return touches_;
}

void Contact::begin_step(const Vector& x, double duration, std::vector<Vec3> spins) {
  if (!friction_.is_on()) return;
  gather_candidates(x);
  friction_.begin_step(x, settings_.creep * duration, std::move(spins), touches(x), state());
}

double Contact::add_barrier_forces(const Vector& x) {
  double energy = find_touches_at(x) ? 0 : std::numeric_limits<double>::infinity();
  for (const Touch& touch : touches_) energy += add_barrier_gradient(touch, state(), forces_);
  return energy;
}

double Contact::evaluate(const Vector& x, Vector& gradient) {
  double energy = add_barrier_forces(x);
  broad_phase_.vertices().add_forces(forces_, gradient);
  if (!friction_.has_begun()) return energy;
  energy += friction_.add_gradient(x, forces_);
  friction_.vertices().add_forces(forces_, gradient);
  return energy;
}

ContactForces Contact::forces(const Vector& x) {
  const auto take = [&](const VertexSet& set) {
    set.sum_onto_owners(std::span(forces_));
    std::vector<PointForce> list;
    for (const Index v : set.vertices()) {
      const ContactSurface::Vertex& vertex = surface_.vertices()[v];
      if (surface_.owns(v))
        list.push_back({vertex.part, vertex.point, -std::exchange(forces_[v], Vec3::Zero())});
    }
    return list;
  };
  add_barrier_forces(x);
  ContactForces found{take(broad_phase_.vertices())};
  if (friction_.has_begun()) friction_.add_gradient(x, forces_);
  found.friction = take(friction_.vertices());
  return found;
}

void Contact::add_hessian(const Vector& x, Hessian kind) {
  hessian_.clear();
  for (const Touch& touch : touches(x)) add_barrier_hessian(touch, state(), kind, hessian_);
  friction_.add_hessian(x, hessian_);
  hessian_.add_diagonal_to_bodies();
}

double Contact::safe_step(const Vector& x, const Vector& d, double limit) {
  friction_.expect(d);
  broad_phase_.cover(x, limit * d);
  near_.clear();
  touched_at_.reset();
  double share = 1;
  for (const Pair& pair : broad_phase_.pairs()) {
    const Corners at = corners_of(pair, broad_phase_.positions());
    const Corners motion = corners_of(pair, broad_phase_.motions());
    const Closest start = closest(pair, at);
    if (time_to_close(pair, at, motion, start, pair.reach, share) == share) continue;
    near_.push_back(pair);
    // From afar a step stops well within reach, where the next Hessian sees the barrier.
    const double kept = std::min(kShareOfGapKept * start.gap, pair.reach / 2);
    share = time_to_close(pair, at, motion, start, kept, share);
  }
  return share * limit;
}

bool Contact::refresh(const Vector& x, bool others_changed) {
  const Comm& comm = surface_.comm();
  // A barrier that is pressed this far is too soft for the load, and slows Newton down.
  const bool is_pressed = std::ranges::any_of(
      touches(x), [](const Touch& touch) { return touch.closeness() < kPressedCloseness; });
  if (comm.any(is_pressed) && stiffening_ < kMostStiffening) {
    set_stiffening(2 * stiffening_);
    return true;
  }
  return friction_.refresh(x, touches_, state(), others_changed);
}

double Contact::min_gap(const Vector& x) {
  double smallest = std::numeric_limits<double>::infinity();
  for (const Touch& touch : touches(x)) smallest = std::min(smallest, touch.at.gap);
  on_planes_.get_positions(x, positions_);
  for (const Pair& pair : surface_.plane_pairs())
    smallest = std::min(smallest, closest(pair, corners_of(pair, positions_)).gap);
  smallest = surface_.comm().min(smallest);
  return std::isfinite(smallest) ? smallest : settings_.distance;
}

}  // namespace pliant
