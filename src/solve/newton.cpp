#include "solve/newton.hpp"

#include <cmath>

namespace pliant {
namespace {

using Outcome = NewtonResult::Outcome;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Tactics {
  int projections_at_saddle;  // steps in a row, before a saddle is suspected
  int probation;              // the iterations in which the energy must get below a leap's start
  bool solves_collisions_roughly;
  bool keeps_hessian_for_last_step;
  bool leaps_when_projected;
  bool leaps_when_cut_short;  // by the safe step
  bool overshoots_when_projected;
};

constexpr Tactics kForSolids{.projections_at_saddle = 1,
                             .probation = 4,
                             .solves_collisions_roughly = true,
                             .keeps_hessian_for_last_step = true,
                             .leaps_when_projected = false,
                             .leaps_when_cut_short = false,
                             .overshoots_when_projected = false};

// A turn cuts their step short and stretches them, and that stress takes some steps to settle.
// When they buckle, they have far less stiffness than the projected Hessian shows.
constexpr Tactics kForThinBodies{.projections_at_saddle = 3,
                                 .probation = 12,
                                 .solves_collisions_roughly = false,
                                 .keeps_hessian_for_last_step = false,
                                 .leaps_when_projected = true,
                                 .leaps_when_cut_short = true,
                                 .overshoots_when_projected = true};

class Newton {
 public:
  Newton(Problem& problem, const NewtonSettings& settings, Vector& x)
      : problem_(problem),
        settings_(settings),
        tactics_(settings.is_thin ? kForThinBodies : kForSolids),
        x_(x) {}

  NewtonResult run(const Vector& guess) {
    problem_.begin_solve();
    x_ += cautious_step(guess) * guess;
    now_ = problem_.evaluate(x_);
    result_.outcome = iterate();
    result_.has_arrived = remaining_motion() == 0;
    result_.last = std::move(now_);
    return std::move(result_);
  }

 private:
  Outcome iterate() {
    bool is_at_round_off = false;
    for (;; ++result_.iterations) {
      if (!std::isfinite(now_.value)) return Outcome::stalled;
      const bool has_arrived = remaining_motion() == 0;
      if (has_arrived && (now_.imbalance <= goal() || is_at_round_off)) {
        is_at_round_off = false;
        if (!refresh() && !leave_if_unstable()) return Outcome::converged;
        if (now_.imbalance <= settings_.tolerance && result_.iterations < settings_.max_iterations)
          continue;
      }
      if (settings_.must_stop && settings_.must_stop()) return Outcome::stopped;
      if (!has_arrived) make_way();
      if (result_.iterations >= settings_.max_iterations) return Outcome::out_of_iterations;

      const auto d =
          settings_.direction ? settings_.direction(x_, now_.gradient) : descent(has_arrived);
      if (!d) return Outcome::singular;
      projections_ = is_projected_ ? projections_ + 1 : 0;
      if (has_arrived && may_be_at_saddle() && leave_if_unstable()) continue;
      is_at_round_off = has_arrived && is_round_off(*d);
      if (is_at_round_off) continue;
      const bool has_moved = advance(*d, has_arrived);
      if (settings_.watch && !report_step()) return ++result_.iterations, Outcome::stopped;
      if (!has_moved) return Outcome::stalled;
    }
  }

  double remaining_motion() const { return problem_.largest(problem_.remaining_motion(x_)); }

  // All of d if that is safe, and else half of what is.
  double cautious_step(const Vector& d) {
    const double safe = problem_.safe_step(x_, d);
    return safe == 1 ? 1 : safe / 2;
  }

  // True if that changed the energy.
  bool refresh() {
    if (!problem_.refresh(x_)) return false;
    now_ = problem_.evaluate(x_);
    leap_.reset();  // its energy is of another function
    return true;
  }

  // Projected steps would creep away from it.
  bool may_be_at_saddle() const {
    return projections_ >= tactics_.projections_at_saddle && !settings_.hessian &&
           now_.imbalance < 1e-2 && !leap_;
  }

  bool is_round_off(const Vector& d) const {
    return problem_.largest(d) <= 1e-13 * problem_.largest(x_);
  }

  // False if the watcher says to stop.
  bool report_step() {
    step_.value = now_.value;
    const Verdict verdict = settings_.watch(x_, step_);
    if (verdict == Verdict::changed) {
      problem_.safe_step(x_, Vector::Zero(x_.size()));
      now_ = problem_.evaluate(x_);
    }
    return verdict != Verdict::stop;
  }

  double goal() const {
    constexpr double kRough = 1e-2;
    return problem_.is_provisional() ? std::max(settings_.tolerance, kRough) : settings_.tolerance;
  }

  // Where contact cuts a fix's step short, each further step closes the same gap faster than Newton
  // opens it. So fixes and obstacles that hardly advance wait while the bodies give way.
  void make_way() {
    constexpr int kMostWaiting = 5;  // iterations
    const double remaining = remaining_motion();
    const bool advances = remaining < 0.9 * std::exchange(last_remaining_, remaining);
    if (advances || !problem_.is_bridged()) return;
    const Vector targets = std::exchange(problem_.targets(), x_);
    for (int k = 0; k < kMostWaiting && now_.imbalance > 0.3; ++k, ++result_.iterations) {
      const auto d = descent(true);
      if (!d || !search(*d, true, false)) break;
    }
    problem_.targets() = targets;
  }

  // New touches will cut the next step short, however well it is solved for.
  bool is_colliding() const {
    return problem_.is_bridged() && !settings_.seeks_stability &&
           tactics_.solves_collisions_roughly && result_.iterations > 0 && now_.imbalance > 0.1;
  }

  // Loose while the residual falls slowly, and never tighter than the end needs.
  double linear_tolerance(bool has_arrived) {
    const double ratio = now_.imbalance / std::exchange(last_imbalance_, now_.imbalance);
    if (!has_arrived) return 1e-3;
    if (is_colliding()) return 0.1;
    const double enough = 0.1 * goal() / now_.imbalance;
    return std::min(0.03,
                    std::max({std::min(ratio * ratio, 1.0) * 0.03, now_.imbalance * 0.1, enough}));
  }

  // While the residual falls fast the Hessian hardly changes, and a reduced body keeps it. Others
  // keep it for a step that should be the last: it is about as wrong as the residual was large.
  std::optional<Vector> descent(bool has_arrived) {
    const bool falls_fast = now_.imbalance < 0.1 * last_imbalance_;
    const bool may_be_last = now_.imbalance * std::exchange(assembled_at_, kInfinity) < goal() &&
                             tactics_.keeps_hessian_for_last_step && !problem_.is_bridged();
    const double tolerance = linear_tolerance(has_arrived);
    if (falls_fast && has_arrived && !is_projected_ && !leap_ && !settings_.hessian &&
        (may_be_last || problem_.solves_again_cheaply())) {
      if (auto d = problem_.direction_again(now_.gradient, tolerance)) return d;
    }
    assembled_at_ = now_.imbalance;
    const bool is_blocked = has_arrived && is_colliding() && step_.length < 0.5;
    const Hessian first = settings_.hessian.value_or(is_blocked ? Hessian::clamp : Hessian::exact);
    auto d = problem_.direction(x_, now_.gradient, first, tolerance);
    if (d && has_arrived && problem_.dot(now_.gradient, *d) > 0) d.reset();
    is_projected_ = !d || first != Hessian::exact;
    if (d || first != Hessian::exact) return d;
    return problem_.direction(x_, now_.gradient, Hessian::clamp, tolerance);
  }

  void accept(Vector next, Evaluation there) {
    x_ = std::move(next);
    now_ = std::move(there);
  }

  // A whole step of a large rotation stretches the body and raises the energy, yet the next few
  // mend that much sooner than short steps get there. So such a leap is taken on probation,
  // unless bodies are in contact, where leaps tend to cycle.
  bool advance(const Vector& d, bool has_arrived) {
    const bool is_trusted = !is_projected_ || tactics_.leaps_when_projected;
    if (!search(d, has_arrived, may_leap_ && is_trusted && !leap_ && !problem_.is_bridged()))
      return leap_ && retreat();
    if (leap_ && now_.value < leap_->value) leap_.reset();
    return !leap_ || result_.iterations < leap_->iteration + tactics_.probation || retreat();
  }

  bool retreat() {
    const Leap leap = *std::exchange(leap_, std::nullopt);
    may_leap_ = false;
    problem_.safe_step(leap.from, leap.direction);
    accept(leap.from, problem_.evaluate(leap.from));
    return search(leap.direction, true, false);
  }

  // Backtracks from the largest safe step. While fixes are on their way the energy has to rise.
  bool search(const Vector& d, bool has_arrived, bool may_leap) {
    const double slope = problem_.dot(now_.gradient, d);
    double step = problem_.safe_step(x_, d);
    double rejected = 0;
    step_ = {.decrement = -slope};
    if (settings_.direction && slope >= 0) return false;
    for (int trial = 0; trial < 30 && step > 0; ++trial) {
      Vector next = problem_.advanced(x_, step, d);
      Evaluation there = problem_.evaluate(next);
      const double rise = there.value - now_.value;
      // Near the answer, differences of energy are round-off, and the slopes tell more.
      const bool is_noise = std::abs(rise) < 1e-7 * now_.magnitude;
      const double change = is_noise ? step * (slope + problem_.dot(there.gradient, d)) / 2 : rise;
      const bool descends = !has_arrived || change <= 1e-4 * step * slope;
      const bool is_whole = step == 1 || (tactics_.leaps_when_cut_short && trial == 0);
      if (std::isfinite(rise) && (descends || (may_leap && is_whole && !is_noise))) {
        if (!descends) leap_ = {x_, d, now_.value, result_.iterations};
        accept(std::move(next), std::move(there));
        step_.length = step;
        if (step == 1 && may_overshoot(has_arrived)) overshoot(d, slope);
        if (rejected > 0 && has_arrived && problem_.is_bridged())
          close_in(d, slope, rejected - step);
        return true;
      }
      rejected = step;
      const double parabola = -slope * step / (2 * (change - slope * step));
      step *= std::isfinite(parabola) ? std::clamp(parabola, 0.25, 0.5) : 0.5;
    }
    return false;
  }

  bool may_overshoot(bool has_arrived) const {
    return settings_.may_overshoot ||
           (tactics_.overshoots_when_projected && is_projected_ && has_arrived);
  }

  // Newton's steps away from a wall are too short: on σ⁻² each gains only a third.
  void overshoot(const Vector& d, double first_slope) {
    for (int trial = 0; trial < 3 && problem_.dot(now_.gradient, d) < 0.1 * first_slope; ++trial) {
      const Vector more = step_.length * d;
      const double step = cautious_step(more);
      Vector next = x_ + step * more;
      Evaluation there = problem_.evaluate(next);
      if (!(there.value < now_.value)) return;
      step_.length *= 1 + step;
      accept(std::move(next), std::move(there));
    }
  }

  // A barrier rises so suddenly that backtracking stops short of it, and the next Hessian would be
  // as blind to it as the last. So this bisects the rejected `rest` until the slope has flattened.
  void close_in(const Vector& d, double first_slope, double rest) {
    for (int trial = 0; trial < 8 && problem_.dot(now_.gradient, d) < 0.5 * first_slope; ++trial) {
      rest /= 2;
      Vector next = x_ + rest * d;
      Evaluation there = problem_.evaluate(next);
      const bool is_flatter = problem_.dot(there.gradient, d) < -0.5 * first_slope;
      if (is_flatter && there.value < now_.value + 1e-12 * now_.magnitude)
        accept(std::move(next), std::move(there));
    }
  }

  // Slides down a direction of negative curvature for as long as the energy falls.
  bool leave_if_unstable() {
    if (!settings_.seeks_stability) return false;
    auto d = problem_.negative_curvature(x_);
    if (!d) return false;
    const double sign = problem_.dot(now_.gradient, *d) > 0 ? -1 : 1;
    *d *= sign * problem_.length() / problem_.largest(*d);
    const Vector start = x_;
    bool has_moved = false;
    const double safe = problem_.safe_step(start, *d);
    for (int halvings = 1; halvings <= 20; ++halvings) {
      Vector next = start + std::ldexp(safe, -halvings) * *d;
      Evaluation there = problem_.evaluate(next);
      if (there.value < now_.value - 1e-12 * now_.magnitude) {
        accept(std::move(next), std::move(there));
        has_moved = true;
      } else if (has_moved) {
        break;
      }
    }
    result_.left_unstable_state |= has_moved;
    return has_moved;
  }

  struct Leap {
    Vector from, direction;
    double value;
    int iteration;
  };

  Problem& problem_;
  const NewtonSettings& settings_;
  Tactics tactics_;
  Vector& x_;
  Evaluation now_;
  NewtonResult result_;
  double last_remaining_ = kInfinity;  // of the fixes' motion
  double assembled_at_ = kInfinity;    // the imbalance, if the last step had a new Hessian
  double last_imbalance_ = 0;
  bool is_projected_ = false;
  int projections_ = 0;               // in a row
  bool may_leap_ = !settings_.watch;  // which would see the energy rise
  NewtonStep step_{};
  std::optional<Leap> leap_;
};

}  // namespace

NewtonResult minimize(Problem& problem, const NewtonSettings& settings, Vector& x,
                      const Vector& guess) {
  return Newton(problem, settings, x).run(guess);
}

}  // namespace pliant
