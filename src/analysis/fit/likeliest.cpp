#include "analysis/fit/likeliest.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace pliant {
namespace {

// A mesh errs alike in all the rows of a poke, which no number of them averages out. So each poke
// has two more unknowns, a gain and a tilt. These are their effects on the residuals.
Matrix mesh_error_shapes(std::span<const Measurement> measurements, double refinement) {
  const double size = 0.002 / std::pow(std::min(refinement, 1.0), 2);
  Eigen::Index rows = 0;
  Eigen::Index columns = 0;
  for (const Measurement& m : measurements) {
    rows += m.at.size();
    columns += m.test ? 0 : 2;
  }
  Matrix shapes = Matrix::Zero(rows, columns);
  rows = columns = 0;
  for (const Measurement& m : measurements) {
    if (!m.test) {
      const Eigen::ArrayXd gain = size * m.loads.cwiseQuotient(m.scales());
      shapes.block(rows, columns, gain.size(), 2) << gain,
          gain * (2 * m.at.array() / m.at.maxCoeff() - 1);
      columns += 2;
    }
    rows += m.at.size();
  }
  return shapes;
}

// The law's unknowns come first.
Residuals residuals_of(Bench& bench, const LawFamily& family, const Matrix& mesh_errors,
                       const Vector& unknowns) {
  const Vector of_law = unknowns.head(unknowns.size() - mesh_errors.cols());
  const std::vector<LoadResponse> responses =
      bench.respond(family.at(of_law), family.around(of_law));
  Residuals residuals{mesh_errors.lazyProduct(unknowns.tail(mesh_errors.cols())),
                      Matrix(mesh_errors.rows(), unknowns.size())};
  residuals.slopes.rightCols(mesh_errors.cols()) = mesh_errors;
  Eigen::Index row = 0;
  for (size_t k = 0; k < responses.size(); ++k) {
    const Measurement& measurement = bench.measurements()[k];
    const Vector weights = measurement.scales().cwiseInverse();
    residuals.values.segment(row, weights.size()) +=
        weights.cwiseProduct(responses[k].loads - measurement.loads);
    residuals.slopes.block(row, 0, weights.size(), of_law.size()) =
        weights.asDiagonal() * responses[k].changes / LawFamily::kNudge;
    row += weights.size();
  }
  return residuals;
}

}  // namespace

Estimate likeliest_unknowns(Bench& bench, const LawFamily& family, double refinement,
                            Progress& progress) {
  constexpr double kLeastNoise = 0.003;  // no experiment is carried out better
  const Matrix mesh_errors = mesh_error_shapes(bench.measurements(), refinement);
  const Belief of_law = family.prior();
  const auto count = of_law.mean.size();
  const auto all = count + mesh_errors.cols();
  Belief prior{Vector::Zero(all), Matrix::Identity(all, all)};
  prior.mean.head(count) = of_law.mean;
  prior.precision.topLeftCorner(count, count) = of_law.precision;

  int trials = 0;
  Stopwatch since_said;
  const auto residuals_at = [&](const Vector& unknowns) -> std::optional<Residuals> {
    ++trials;
    try {
      Residuals residuals = residuals_of(bench, family, mesh_errors, unknowns);
      if (since_said.seconds() > 1) {
        since_said = {};
        progress.say(fmt::format("trial {}: misfit {:.2f}%", trials, 100 * residuals.typical()));
      }
      return residuals;
    } catch (const Error&) {  // no material, or an unstable one, on all ranks alike
      return std::nullopt;
    }
  };
  Estimate estimate = gauss_newton(
      residuals_at, prior, residuals_of(bench, family, mesh_errors, prior.mean), kLeastNoise);
  estimate.unknowns.conservativeResize(count);
  estimate.covariance.conservativeResize(count, count);
  return estimate;
}

}  // namespace pliant
