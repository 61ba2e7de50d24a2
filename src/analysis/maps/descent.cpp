#include "analysis/maps/descent.hpp"

#include <fmt/format.h>

#include "analysis/maps/blended_distortion.hpp"
#include "material/distortion_law.hpp"
#include "solve/rivals.hpp"

namespace pliant {
namespace {

// Moving or turning a whole map costs nothing, so its Hessian is singular. A small multiple of the
// diagonal mends that. It adds no energy, and so leaves the minimum where it is.
class DiagonalShift : public Term {
 public:
  explicit DiagonalShift(TriangleSpace& space) : space_(space) {}

  double evaluate(ConstVectorView /*x*/, VectorView /*gradient*/) const override { return 0; }
  void add_hessian(ConstVectorView /*x*/, Hessian /*kind*/) const override {
    constexpr double kShare = 1e-11;
    NodeMatrix& matrix = space_.sparse_block().matrix();
    for (Index node = 0; node < space_.piece().owned_nodes; ++node) {
      double* first = matrix.upper_values() + matrix.offset(node, node);
      double* second = first + 3;
      const double shift = kShare * (std::abs(*first) + std::abs(*second) + 1);
      *first += shift;
      *second += shift;
    }
  }

 private:
  TriangleSpace& space_;
};

// While the map still moves far, the last factor is of no use, and finding that out would cost as
// much as a new one. A new one needs no conjugate gradients.
std::optional<Vector> direction_by_new_factor(Problem& problem, Block& block, const Vector& x,
                                              const Vector& gradient) {
  problem.assemble(x, Hessian::clamp);
  if (block.comm().any(!block.prepare(Block::Renewal::all))) return std::nullopt;
  Vector d = Vector::Zero(x.size());
  block.precondition(-gradient, d);
  block.spread(d);
  for (Index i = 0; i < d.size(); ++i) d[i] = block.held()[i] ? 0 : d[i];
  return problem.dot(gradient, d) < 0 ? std::optional(d) : std::nullopt;
}

// The directions of a stage that blends.
class BlendedSteps {
 public:
  // Far from its minimum, a flat map's Hessian changes fast, and any blend would be indefinite.
  BlendedSteps(Problem& problem, TriangleSpace& space, BlendedDistortion& distortion,
               bool starts_near, bool has_barrier)
      : problem_(problem),
        block_(space.block()),
        distortion_(distortion),
        has_barrier_(has_barrier),
        is_far_(!starts_near && space.image_dimension() == 2) {}

  std::optional<Vector> direction(const Vector& x, const Vector& gradient) {
    if (is_far_ && !has_barrier_) {
      if (auto d = direction_by_new_factor(problem_, block_, x, gradient)) return d;
    }
    return distortion_.direction(problem_, x, gradient);
  }

  void learn_from(const NewtonStep& step, double promise) {
    constexpr double kFarPromise = 3e-3;
    is_far_ &= promise > kFarPromise;
    if (!is_far_) distortion_.learn_from(step);
  }

 private:
  Problem& problem_;
  Block& block_;
  BlendedDistortion& distortion_;
  bool has_barrier_, is_far_;
};

// A stage has converged once a step promises less than its tolerance, as a share of the energy.
class MapStoppingRule {
 public:
  MapStoppingRule(Problem& problem, const Descent::Stage& stage, bool is_first_order)
      : problem_(problem), stage_(stage), is_first_order_(is_first_order) {}

  double promise() const { return promise_; }
  bool is_met() const { return is_met_; }

  // Of the step that led to x. Promises are shares of `scale`.
  void judge(const NewtonStep& step, const Vector& x, double scale, int iterations) {
    const bool was_small = promise_ <= stage_.tolerance, is_stuck = step.length == 0;
    promise_ = std::abs(step.decrement) / (2 * scale);
    // Gradient descent's own steps promise far less than is left, so now and then Newton is asked.
    if (is_first_order_ && promise_ <= stage_.tolerance) {
      const bool is_due = iterations >= next_check_ || is_stuck;
      promise_ = is_due ? newton_decrement(x) / (2 * scale) : 1;
      if (is_due) next_check_ = 1.25 * iterations;
    }
    // A blend's promises swing, so two in a row must be small.
    const bool is_trusted = stage_.steps == Descent::Steps::clamped || is_stuck || was_small;
    is_met_ = promise_ <= stage_.tolerance && is_trusted;
  }

 private:
  double newton_decrement(const Vector& x) {
    const Vector gradient = problem_.evaluate(x).gradient;
    const auto d = problem_.direction(x, gradient, Hessian::clamp, 0.01);
    return d ? -problem_.dot(gradient, *d) : std::numeric_limits<double>::infinity();
  }

  Problem& problem_;
  const Descent::Stage& stage_;
  bool is_first_order_;
  double promise_ = 1, next_check_ = 0;
  bool is_met_ = false;
};

// What a step's gain is measured against. A law that does not resist shear has no isolated minimum,
// and would creep toward zero for ever.
double energy_scale(const Law& law, double energy) { return energy + (law.mu > 0 ? 1e-3 : 10); }

}  // namespace

// The work is about in proportion to the digits gained.
void Descent::show_progress(double energy, double promise) {
  if (settings_.progress == nullptr) return;
  const double digits = std::log(promise) / std::log(settings_.tolerance);
  fraction_ = std::clamp(std::sqrt(std::max(0.0, digits)), fraction_, 0.99);
  settings_.progress->advance(fraction_,
                              fmt::format("iteration {}, energy {:.7g}", run_.iterations, energy));
}

bool Descent::lower(TriangleSpace& space, Vector& x, const Stage& stage, Bridge* barrier) {
  const Comm& comm = space.block().comm();
  const bool starts_near = stage.steps == Steps::blended_near_minimum;
  BlendedDistortion distortion(space, stage.law, starts_near ? 0.01 : 1);
  DiagonalShift shift(space);
  Timings timings;
  Problem problem(comm, timings);
  problem.add(space.block(), std::sqrt(space.area()));
  problem.add(distortion);
  problem.add(shift);
  if (barrier != nullptr) problem.add(*barrier);

  NewtonSettings newton{.hessian = Hessian::clamp,
                        .tolerance = 0,
                        .max_iterations = settings_.max_iterations - run_.iterations,
                        .may_overshoot = true};
  const bool is_first_order = settings_.solver == MapSolver::gradient_descent;
  const bool blends = stage.steps != Steps::clamped;
  BlendedSteps blend(problem, space, distortion, starts_near, barrier != nullptr);
  if (is_first_order) {
    newton.direction = gradient_descent(problem, space.sparse_block());
  } else if (settings_.solver == MapSolver::unprojected_newton) {
    newton.direction = unprojected_newton(problem, space.sparse_block());
  } else if (blends) {
    newton.direction = [&](const Vector& at, const Vector& gradient) {
      return blend.direction(at, gradient);
    };
  }

  const double at_rest = rest_value(stage.law, space.image_dimension());
  MapStoppingRule rule(problem, stage, is_first_order);
  bool is_settled = false;
  newton.watch = [&](Vector& now, const NewtonStep& step) {
    const double energy = step.value / space.area() + at_rest;
    const double seconds = comm.max(clock_.seconds());
    if (!stage.is_preliminary) run_.history.push_back({seconds, energy});
    ++run_.iterations;
    rule.judge(step, now, space.area() * energy_scale(stage.law, energy), run_.iterations);
    show_progress(energy, rule.promise());
    if (blends) blend.learn_from(step, rule.promise());

    // Gradient descent's secants need x measured from one place.
    const bool is_renewed = !is_first_order && space.renew(now);
    const Verdict verdict = stage.after_step();
    const bool has_changed = problem.refresh(now) || is_renewed || verdict == Verdict::changed;
    is_settled = verdict == Verdict::stop || rule.is_met();
    if (is_settled || seconds > settings_.max_seconds) return Verdict::stop;
    return has_changed ? Verdict::changed : Verdict::go_on;
  };
  space.renew(x);
  if (run_.history.empty() && !stage.is_preliminary) {
    Vector forces = Vector::Zero(x.size());
    const double energy = comm.sum(distortion.evaluate(x, forces)) / space.area() + at_rest;
    run_.history.push_back({comm.max(clock_.seconds()), energy});
  }
  problem.targets() = x;
  const NewtonResult result = minimize(problem, newton, x, Vector::Zero(x.size()));
  return run_.has_converged = is_settled || result.converged();
}

}  // namespace pliant
