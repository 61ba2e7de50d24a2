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

// Loads are proportional to a law's scale, so one simulation finds it.
double rough_shear_modulus(Bench& bench) {
  const Law unit = Law::from_young("neo_hookean", 2 * (1 + kUsualPoisson), kUsualPoisson);
  const std::vector<Response> responses = bench.respond(unit);
  double log_sum = 0;
  for (size_t k = 0; k < responses.size(); ++k) {
    const Measurement& measurement = bench.measurements()[k];
    const Vector scales = measurement.scales();
    log_sum += std::log(measurement.loads.cwiseQuotient(scales).norm() /
                        responses[k].loads.cwiseQuotient(scales).norm());
  }
  return std::exp(log_sum / responses.size());
}

StretchRange span_of_tests(std::span<const Measurement> measurements) {
  StretchRange span;
  for (const Measurement& measurement : measurements) {
    for (Index row = 0; measurement.test && row < measurement.at.size(); ++row) {
      for (const double stretch : isochoric_stretches(*measurement.test, measurement.at[row]))
        span.include(stretch);
    }
  }
  return span;
}

// Two standard deviations of a figure that changes so much with each nudge.
double margin_of(const Vector& changes, const Estimate& estimate) {
  return 2 * std::sqrt(changes.dot(estimate.covariance * changes)) / LawFamily::kNudge;
}

// Goes out from rest, both ways, to somewhat past the visited stretches.
void find_constrained_range(std::span<const Law> nearby, const Estimate& estimate, Fit& fit) {
  constexpr int kSteps = 50, kStepsPast = 15;
  constexpr double kTolerance = 0.04;  // of the margin, so that an error of 5% is rare
  std::vector<Vec3> rows{{1, 0, 0}};
  StretchRange range;
  for (const double end : {fit.visited.low, fit.visited.high}) {
    bool is_fixed = true;
    for (int k = 1; k <= kSteps + kStepsPast; ++k) {
      const double stretch = std::pow(end, static_cast<double>(k) / kSteps);
      const auto response =
          make_stress_test(UniformTest::uniaxial, Vector::Constant(1, stretch), false)
              ->respond(fit.law, nearby);
      if (!response) break;
      const Vec3& row = rows.emplace_back(stretch, response->loads[0],
                                          margin_of(response->changes.row(0), estimate));
      is_fixed = is_fixed && k <= kSteps && row[2] <= kTolerance * std::abs(row[1]);
      if (is_fixed) range.include(stretch);
    }
  }
  if (range.low < range.high) fit.constrained = range;
  std::ranges::sort(rows, {}, [](const Vec3& row) { return row[0]; });
  const auto columns = Matrix::Map(rows[0].data(), 3, std::ssize(rows));
  fit.uniaxial = {columns.row(0), columns.row(1), columns.row(2)};
}

void warn_of_doubts(const Fit& fit, Progress& progress) {
  for (size_t k = 0; k < fit.responses.size(); ++k) {
    const double misfit = fit.measurements[k].misfit(fit.responses[k].loads);
    if (misfit < 0.05) continue;
    progress.warn(fmt::format(
        "the fit misses {} by {:.0f}%; check its units and its zero, or try another law",
        fit.measurements[k].name, 100 * misfit));
  }
  if (!fit.constrained)
    progress.warn("the data do not fix the uniaxial stress to 5% even near rest");
}

Fit best_of_family(Bench& bench, const FitCase& spec, double shear_modulus, Progress& progress) {
  const LawFamily family(spec, shear_modulus, span_of_tests(bench.measurements()));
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

  for (const Response& response : fit.responses) {
    fit.visited.include(response.visited.low);
    fit.visited.include(response.visited.high);
  }
  const std::vector<Law> nearby = family.around(estimate.unknowns);
  const auto margin = [&](double (Law::*figure)() const) {
    Vector changes(nearby.size());
    for (Index k = 0; const Law& law : nearby) changes[k++] = (law.*figure)() - (fit.law.*figure)();
    return margin_of(changes, estimate);
  };
  fit.young_margin = margin(&Law::young);
  fit.poisson_margin = margin(&Law::poisson);
  find_constrained_range(nearby, estimate, fit);
  return fit;
}

// Where no pair of indenters shows poisson, a law would misuse it to mend its shape. So there it is
// fitted only if that halves the misfit, and is otherwise that of rubber.
Fit best_with_unknown_poisson(Bench& bench, const FitCase& spec, double shear_modulus,
                              Progress& progress) {
  constexpr double kRubberPoisson = 0.499;
  std::exception_ptr failure;
  const auto attempt = [&](Constants FitCase::*role, double poisson) -> std::optional<Fit> {
    FitCase variant = spec;
    (variant.*role)["poisson"] = poisson;
    try {
      return best_of_family(bench, variant, shear_modulus, progress);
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
  static_cast<void>(LawFamily(spec, 1e6, {}));  // refuses a bad law before any simulation
  const double shear_modulus = rough_shear_modulus(bench);
  Fit fit = spec.settles_poisson()
                ? best_of_family(bench, spec, shear_modulus, progress)
                : best_with_unknown_poisson(bench, spec, shear_modulus, progress);
  warn_of_doubts(fit, progress);
  return fit;
}

}  // namespace pliant
