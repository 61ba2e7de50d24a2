#include "analysis/fit/fit.hpp"

#include <fmt/format.h>

#include "analysis/fit/law_family.hpp"
#include "analysis/fit/likeliest.hpp"
#include "base/error.hpp"

namespace pliant {
namespace {

void require_tables(const FitCase& spec) {
  for (const ExperimentSpec& entry : spec.entries) {
    if (!entry.table.empty()) continue;
    throw InputError(entry.place, "there is no table to fit",
                     "give `table = \"FILE.csv\"`; `pliant material predict` can make one");
  }
}

// Indenters of different size feel the base differently, which tells λ from μ.
bool has_different_indenters(const FitCase& spec) {
  return std::ranges::any_of(spec.entries, [&](const ExperimentSpec& entry) {
    return entry.kind == ExperimentKind::poke && entry.indenter != spec.entries[0].indenter;
  });
}

StretchRange visited_by_all(std::span<const LoadResponse> responses) {
  StretchRange visited;
  for (const LoadResponse& response : responses) {
    visited.include(response.visited.low);
    visited.include(response.visited.high);
  }
  return visited;
}

// Loads are proportional to a law's scale, so one simulation finds it.
RoughFit fit_roughly(Bench& bench) {
  const Law unit = Law::from_young("neo_hookean", 2 * (1 + kUsualPoisson), kUsualPoisson);
  const std::vector<LoadResponse> responses = bench.respond(unit);
  double log_sum = 0;
  for (size_t k = 0; k < responses.size(); ++k) {
    const Measurement& measurement = bench.measurements()[k];
    const Vector scales = measurement.scales();
    log_sum += std::log(measurement.loads.cwiseQuotient(scales).norm() /
                        responses[k].loads.cwiseQuotient(scales).norm());
  }
  return {std::exp(log_sum / responses.size()), visited_by_all(responses)};
}

// Much further off, relative errors hardly tell which way is down.
void require_near_start(const FitCase& spec, const LawFamily& family, const RoughFit& rough) {
  const double mu = family.at(family.prior().mean).mu;
  if (std::abs(std::log10(mu / rough.shear_modulus)) < 2) return;
  throw InputError(
      spec.place("law"),
      fmt::format("the law starts with a shear modulus of {:.3g}, and the tables suggest {:.3g}",
                  mu, rough.shear_modulus),
      "check the units of `start` and `hold`, which are SI");
}

// Margins presume that what a fit misses is noise.
void judge_fit(Fit& fit, Progress& progress) {
  constexpr double kMostBias = 0.04;
  bool is_biased = false;
  for (size_t k = 0; k < fit.responses.size(); ++k) {
    const double bias = fit.measurements[k].bias(fit.responses[k].loads);
    if (bias < kMostBias) continue;
    is_biased = true;
    progress.warn(fmt::format(
        "the fit misses {} by {:.0f}%; check its units and its zero, or try another law",
        fit.measurements[k].name, 100 * bias));
  }
  if (!is_biased) fit.constrained = constrained_range(fit.uniaxial, fit.visited);
  if (!fit.constrained) progress.warn("the data constrain no range of stretch");
}

Fit best_of_family(Bench& bench, const FitCase& spec, const RoughFit& rough, Progress& progress) {
  const LawFamily family(spec, rough);
  require_near_start(spec, family, rough);
  const Estimate estimate = likeliest_unknowns(bench, family, spec.refinement, progress);
  if (!estimate.converged) {
    throw ConvergenceError(
        fmt::format("{}: the fit found no best {} in {} trials, and is off by {:.2g}%",
                    spec.place("law"), spec.recipe.name, estimate.iterations,
                    100 * estimate.residuals.typical()),
        "check the tables' units and the sample's size, give other `start` values, or try another "
        "law");
  }

  Fit fit{family.at(estimate.unknowns), bench.measurements()};
  fit.responses = bench.respond(fit.law);
  fit.misfit = estimate.residuals.typical();
  fit.iterations = estimate.iterations;

  fit.visited = visited_by_all(fit.responses);

  const std::vector<Law> nearby = family.around(estimate.unknowns);
  const auto margin = [&](double (Law::*figure)() const) {
    Vector changes(nearby.size());
    for (Index k = 0; const Law& law : nearby) changes[k++] = (law.*figure)() - (fit.law.*figure)();
    // A figure that is held changes by round-off alone.
    return changes.norm() > 1e-14 * std::abs((fit.law.*figure)())
               ? margin_of(changes, estimate.covariance)
               : 0;
  };
  fit.young_margin = margin(&Law::young);
  fit.poisson_margin = margin(&Law::poisson);
  fit.uniaxial = uniaxial_band(fit.law, nearby, estimate.covariance, fit.visited);
  return fit;
}

// Where no pair of indenters shows poisson, a law would misuse it to mend its shape. So there it is
// fitted only if that halves the misfit, and is otherwise that of rubber.
Fit best_with_unknown_poisson(Bench& bench, const FitCase& spec, const RoughFit& rough,
                              Progress& progress) {
  constexpr double kRubberPoisson = 0.499;
  std::exception_ptr failure;
  const auto attempt = [&](Constants FitCase::*role, double poisson) -> std::optional<Fit> {
    FitCase variant = spec;
    (variant.*role)["poisson"] = poisson;
    try {
      return best_of_family(bench, variant, rough, progress);
    } catch (const ConvergenceError&) {
      if (!failure) failure = std::current_exception();
      return std::nullopt;
    }
  };
  std::optional<Fit> fitted = attempt(&FitCase::start, kUsualPoisson);
  if (!fitted) fitted = attempt(&FitCase::start, 0.1);  // at which some laws last longer
  std::optional<Fit> held;
  if (!has_different_indenters(spec)) held = attempt(&FitCase::hold, kRubberPoisson);
  if (fitted && (!held || fitted->misfit < held->misfit / 2)) return *fitted;
  if (!held) std::rethrow_exception(failure);
  progress.warn(
      fmt::format("the data do not show poisson, so it is held at {}; to change that, use --set "
                  "hold.poisson=... or start.poisson=...",
                  kRubberPoisson));
  return *held;
}

}  // namespace

Fit fit_law(const Comm& comm, const FitCase& spec, Progress& progress) {
  require_tables(spec);
  Bench bench(comm, spec, 1);
  // Refuses a bad law before any simulation.
  static_cast<void>(LawFamily(spec, {.shear_modulus = 1e6}));
  const RoughFit rough = fit_roughly(bench);
  Fit fit = spec.settles_poisson() ? best_of_family(bench, spec, rough, progress)
                                   : best_with_unknown_poisson(bench, spec, rough, progress);
  judge_fit(fit, progress);
  return fit;
}

}  // namespace pliant
