#include "analysis/fit/poke.hpp"

#include <deque>

#include "energy/elastic.hpp"
#include "energy/indentation.hpp"
#include "solve/newton.hpp"

namespace pliant {
namespace {

// Equilibria are found at these depths alone. They are even in the root of the depth, as is the
// radius of a sphere's contact, and start where that covers a few cells.
struct PokeStations {
  double deepest;
  int count;
  static constexpr double kFirstRoot = 0.25;

  double spacing() const { return (1 - kFirstRoot) / (count - 1); }
  double depth(int k) const { return deepest * std::pow(kFirstRoot + k * spacing(), 2); }

  // The force at any depth, as weights of those at the stations. Force over depthᵖ is nearly
  // constant, with Hertz's p = 1.5 or a flat punch's p = 1.
  Eigen::RowVectorXd weights(double at, double power) const {
    const double place = (std::sqrt(at / deepest) - kFirstRoot) / spacing();
    const int used = place < 0 ? 2 : 4;
    const int first = std::clamp(static_cast<int>(place) - 1, 0, count - used);
    Eigen::RowVectorXd row = Eigen::RowVectorXd::Zero(count);
    for (int k = first; k < first + used; ++k) {
      row[k] = std::pow(at / depth(k), power);
      for (int other = first; other < first + used; ++other)
        row[k] *= other == k ? 1 : (place - other) / (k - other);
    }
    return row;
  }
};

// The terms of a poke, for one law.
struct PokeTerms {
  // A thin layer under a wide indenter is stiffer by its `confinement`, unless it is compressible.
  PokeTerms(AxisymmetricSpace& space, const Indenter& indenter, double confinement, const Law& law)
      : elastic(space, std::array{Material{law, 0}}, fastest_stages(3)),
        contact(space, indenter, 3 * law.mu + std::clamp(law.lambda, 0.0, confinement * law.mu)) {}

  // The force at the equilibrium near x, to first order. The adjoint of the force is the rate of
  // the equilibrium with the depth, because both are derivatives of one energy.
  double force_near(const Vector& x, const Vector& rate, double depth) {
    contact.set_depth(depth);
    Vector gradient = Vector::Zero(x.size());
    elastic.evaluate(x, gradient);
    contact.evaluate(x, gradient);
    return contact.force(x) + rate.dot(gradient);
  }

  Elastic elastic;
  Indentation contact;
};

// Follows the equilibrium as the indenter goes down.
class PokePath {
 public:
  PokePath(AxisymmetricSpace& space, PokeTerms& terms, double thickness)
      : contact_(terms.contact), x_(Vector::Zero(space.block().size())), rate_(x_) {
    problem_.add(space.block(), thickness);
    problem_.add(terms.elastic);
    problem_.add(terms.contact);
  }

  const Vector& x() const { return x_; }
  const Vector& rate() const { return rate_; }  // of x, with the depth

  bool jump_to(double depth, const Vector& near) {
    return settle(depth, near, Vector::Zero(near.size()));
  }

  bool press_to(double depth) {
    constexpr int kMostFailures = 5;
    double step = depth - depth_;
    for (int failures = 0; depth_ < depth && failures < kMostFailures;) {
      const double next = depth_ + 1.01 * step > depth ? depth : depth_ + step;
      if (settle(next, x_, (next - depth_) * rate_)) continue;
      step /= 2;
      ++failures;
    }
    return depth_ == depth;
  }

 private:
  bool settle(double depth, Vector x, const Vector& guess) {
    contact_.set_depth(depth);
    if (!minimize(problem_, {.tolerance = 1e-7, .max_iterations = 60}, x, guess).converged())
      return false;
    const double force = contact_.force(x);
    if (force < force_) return false;  // the indenter has broken through the mesh
    auto rate = problem_.direction(x, contact_.gradient_by_depth(x), Hessian::exact, 1e-6);
    if (!rate) return false;
    x_ = std::move(x);
    rate_ = std::move(*rate);
    depth_ = depth;
    force_ = force;
    return true;
  }

  Timings timings_;
  Problem problem_{Comm(MPI_COMM_SELF), timings_};
  Indentation& contact_;
  Vector x_, rate_;
  double depth_ = 0, force_ = 0;
};

// At an indenter's edge the stretches are extreme in a volume too small to matter. So this leaves
// out, at either end, the samples that hold a tenth of the energy.
StretchRange stretches_at_work(AxisymmetricSpace& space, const Law& law, const Vector& x) {
  std::vector<std::pair<double, double>> lowest, highest;  // a stretch, and its sample's energy
  double total = 0;
  std::vector<Slopes> slopes(space.patches()[0].samples.size());
  Principal principal;
  for (Index p = 0; const Patch& patch : space.patches()) {
    space.get_slopes(p++, x, slopes.data());
    for (size_t q = 0; q < slopes.size(); ++q) {
      law.evaluate(fastest_stages(3), patch.samples[q], slopes[q], principal);
      for (int lane = 0; lane < kLanes; ++lane) {
        const double energy = patch.samples[q].volume[lane] * principal.psi[lane];
        lowest.emplace_back(principal.sigma[2][lane], energy);
        highest.emplace_back(-principal.sigma[0][lane], energy);
        total += energy;
      }
    }
  }
  const auto past_a_tenth = [&](std::vector<std::pair<double, double>>& samples) {
    std::ranges::sort(samples);
    double left = 0.1 * total;
    for (const auto& [stretch, energy] : samples) {
      left -= energy;
      if (left < 0) return std::abs(stretch);
    }
    return 1.0;
  };
  return {past_a_tenth(lowest), past_a_tenth(highest)};
}

class Poke : public Experiment {
 public:
  Poke(const Puck& puck, const Indenter& indenter, const Vector& depths, double refinement)
      : thickness_(puck.thickness),
        indenter_(indenter),
        stations_{depths.maxCoeff(), 1 + static_cast<int>(std::ceil(9 * refinement))},
        space_(poke_section(puck, indenter, stations_.deepest, refinement)),
        weights_(depths.size(), stations_.count),
        states_(stations_.count) {
    for (Index row = 0; row < depths.size(); ++row)
      weights_.row(row) = stations_.weights(depths[row], indenter.flat_radius() > 0 ? 1 : 1.5);
    std::vector<bool> held;
    for (const Vec3& node : space_.section().nodes) {
      const bool is_on_base = node.y() == -puck.thickness;
      held.push_back(node.x() == 0 || (is_on_base && puck.is_bonded));
      held.push_back(is_on_base);
    }
    space_.block().hold(std::move(held));
  }

  std::optional<LoadResponse> respond(const Law& law, std::span<const Law> nearby) override {
    const double contact_radius =
        indenter_.flat_radius() + std::sqrt(indenter_.edge_radius * stations_.deepest);
    const double confinement = 1.5 * std::pow(contact_radius / thickness_, 2);
    PokeTerms terms(space_, indenter_, confinement, law);
    std::deque<PokeTerms> others;
    for (const Law& other : nearby) others.emplace_back(space_, indenter_, confinement, other);
    PokePath path(space_, terms, thickness_);
    Vector forces(stations_.count);
    Matrix changes(stations_.count, nearby.size());
    for (int k = 0; k < stations_.count; ++k) {
      const double depth = stations_.depth(k);
      const bool has_jumped = states_[k].size() > 0 && path.jump_to(depth, states_[k]);
      if (!has_jumped && !path.press_to(depth)) return std::nullopt;
      states_[k] = path.x();
      forces[k] = terms.force_near(path.x(), path.rate(), depth);
      for (Index j = 0; PokeTerms & other : others)
        changes(k, j++) = other.force_near(path.x(), path.rate(), depth) - forces[k];
    }
    space_.block().forget();  // frees the factor while other pokes have their turn
    return LoadResponse{weights_ * forces, weights_.lazyProduct(changes),
                        stretches_at_work(space_, law, path.x())};
  }

 private:
  double thickness_;
  Indenter indenter_;
  PokeStations stations_;
  AxisymmetricSpace space_;
  Matrix weights_;              // of the stations, for each row
  std::vector<Vector> states_;  // the last equilibrium at each station
};

}  // namespace

std::unique_ptr<Experiment> make_poke(const Puck& puck, const Indenter& indenter,
                                      const Vector& depths, double refinement) {
  return std::make_unique<Poke>(puck, indenter, depths, refinement);
}

}  // namespace pliant
