#include "analysis/fit/measurement.hpp"

#include <fmt/format.h>

#include <set>

#include "base/error.hpp"
#include "io/measured/measured_table.hpp"

namespace pliant {
namespace {

// A machine logs thousands of rows, whose errors are not independent. Neighbours are averaged, so
// that such a table neither drowns a short one nor claims to be exact.
void take_points(const MeasuredPoints& points, Measurement& measurement) {
  constexpr size_t kMostRows = 100;
  const double first = points.front()[0];
  const double width = (points.back()[0] - first) / (kMostRows - 1e-6);
  std::map<size_t, Vec3> sums;  // of both columns, and the count
  for (size_t k = 0; k < points.size(); ++k) {
    const auto& [at, load] = points[k];
    const size_t bin = points.size() <= kMostRows || width == 0
                           ? k % kMostRows
                           : static_cast<size_t>((at - first) / width);
    sums.try_emplace(bin, Vec3::Zero()).first->second += Vec3(at, load, 1);
  }
  measurement.at.resize(std::ssize(sums));
  measurement.loads.resize(std::ssize(sums));
  for (Index row = 0; const auto& [bin, sum] : sums) {
    measurement.at[row] = sum[0] / sum[2];
    measurement.loads[row++] = sum[1] / sum[2];
  }
}

void measure_poke(const FitCase& spec, int rows, Measurement& poke) {
  constexpr double kDeepestShare = 0.7;
  const ExperimentSpec& entry = poke.entry;
  poke.at = Vector::LinSpaced(rows, entry.span[1] / rows, entry.span[1]);
  if (!entry.table.empty())
    take_points(read_force_table(entry.table, entry.span[1] > 0 ? entry.span[1] : HUGE_VAL), poke);
  const double depth = poke.at.maxCoeff();
  const double most = std::min(kDeepestShare * spec.puck.thickness, 3 * entry.indenter.radius);
  const double least = 1e-6 * std::min(spec.puck.thickness, entry.indenter.radius);
  if (depth > least && depth <= most * (1 + 1e-9)) return;
  throw InputError(
      entry.table.empty() ? entry.place : entry.table.string(),
      fmt::format("the poke is {:g} deep, where this sample and indenter allow from {:g} to {:g}",
                  depth, least, most),
      "lengths are in metres, unless a table's title has a unit, as in \"depth (mm)\"; a poke's "
      "`depth = ...` leaves out deeper rows");
}

void measure_test(const FitCase& spec, int rows, Measurement& measurement) {
  const ExperimentSpec& entry = measurement.entry;
  measurement.test = entry.kind == ExperimentKind::uniaxial  ? UniformTest::uniaxial
                     : entry.kind == ExperimentKind::biaxial ? UniformTest::equibiaxial
                                                             : UniformTest::planar;
  measurement.at = Vector::LinSpaced(rows, entry.span[0], entry.span[1]);
  if (entry.table.empty()) return;
  std::optional<StressMeasure> assumed;
  if (!spec.assume.empty())
    assumed = spec.assume == "true" ? StressMeasure::true_or_log : StressMeasure::nominal;
  const StressTable table =
      read_stress_table(entry.table, entry.kind == ExperimentKind::shear, assumed);
  take_points(table.points, measurement);
  if (table.is_simple_shear) measurement.test = UniformTest::shear;
  measurement.is_true_stress = table.measure == StressMeasure::true_or_log;
}

}  // namespace

std::array<std::string, 2> Measurement::titles() const {
  if (!test) return {"depth", "force"};
  if (test == UniformTest::shear) return {"shear strain", "shear stress"};
  return {"stretch", is_true_stress ? "true stress" : "nominal stress"};
}

Vector Measurement::scales() const {
  return (loads.array().square() + std::pow(0.1 * loads.lpNorm<Eigen::Infinity>(), 2)).sqrt();
}

double Measurement::misfit(const Vector& simulated) const {
  return (simulated - loads).cwiseQuotient(scales()).norm() / std::sqrt(loads.size());
}

double Measurement::bias(const Vector& simulated) const {
  const Vector errors = (simulated - loads).cwiseQuotient(scales());
  const auto pairs = errors.size() - 1;
  return std::sqrt(std::max(0.0, errors.head(pairs).dot(errors.tail(pairs)) / errors.size()));
}

std::vector<Measurement> read_measurements(const FitCase& spec, int rows) {
  if (spec.entries.empty()) {
    throw InputError(
        spec.place("law"), "there is no experiment",
        "add a [[poke]] or a [[test]], or a table with --uniaxial, --biaxial or --shear");
  }
  std::vector<Measurement> measurements;
  std::set<std::string> names;
  for (const ExperimentSpec& entry : spec.entries) {
    Measurement& measurement = measurements.emplace_back(Measurement{entry});
    const std::string stem = entry.table.empty()
                                 ? std::string(kExperimentKinds[static_cast<int>(entry.kind)])
                                 : entry.table.stem().string();
    int number = entry.table.empty() ? 1 : 0;
    do {
      measurement.name = number > 0 ? fmt::format("{}_{}", stem, number) : stem;
      ++number;
    } while (!names.insert(measurement.name).second);
    entry.kind == ExperimentKind::poke ? measure_poke(spec, rows, measurement)
                                       : measure_test(spec, rows, measurement);
  }
  return measurements;
}

}  // namespace pliant
