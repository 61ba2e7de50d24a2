#include "analysis/fit/gauss_newton.hpp"

#include "algebra/dense.hpp"

namespace pliant {
namespace {

// The negative logarithm of the posterior, near some unknowns.
struct Surprise {
  Surprise(const Residuals& residuals, const Belief& prior, const Vector& unknowns,
           double least_noise) {
    const auto rows = static_cast<double>(residuals.values.size());
    const Vector pull = prior.precision * (unknowns - prior.mean);
    variance = residuals.values.squaredNorm() / rows + least_noise * least_noise;
    value = (rows * std::log(variance) + pull.dot(unknowns - prior.mean)) / 2;
    gradient = residuals.slopes.transpose() * residuals.values / variance + pull;
    information = residuals.slopes.transpose() * residuals.slopes / variance;
  }

  double variance, value;
  Vector gradient;
  Matrix information;  // the data's part of the Hessian
};

// Levenberg's step: damped until no unknown moves by more than `reach`.
Vector step_within(const Eigenpairs& hessian, const Vector& gradient, double reach) {
  const Vector along = hessian.vectors.transpose() * gradient;
  for (double damping = 0;; damping = 1.5 * damping + 1e-3) {
    Vector step = -hessian.vectors * (along.array() / (hessian.values.array() + damping)).matrix();
    if (step.lpNorm<Eigen::Infinity>() <= reach || !std::isfinite(damping)) return step;
  }
}

Matrix inverse_of_definite(const Matrix& matrix) {
  const auto [values, vectors] = symmetric_eigenpairs(matrix);
  return vectors * values.cwiseAbs().cwiseInverse().asDiagonal() * vectors.transpose();
}

// Residuals understate the noise, by the share of them that the unknowns can absorb.
Matrix covariance_at(const Surprise& surprise, const Belief& prior, double rows) {
  const double absorbed = inverse_of_definite(surprise.information + prior.precision)
                              .cwiseProduct(surprise.information)
                              .sum();
  return inverse_of_definite(std::max(rows - absorbed, 0.1) / rows * surprise.information +
                             prior.precision);
}

}  // namespace

Estimate gauss_newton(const ResidualsAt& residuals_at, const Belief& prior, Residuals first,
                      double least_noise) {
  constexpr int kMostIterations = 300;
  constexpr double kLongestReach = 2, kShortestReach = 1e-4;
  Estimate best{.unknowns = prior.mean, .residuals = std::move(first)};
  Surprise now(best.residuals, prior, best.unknowns, least_noise);
  for (double reach = 1; best.iterations < kMostIterations; ++best.iterations) {
    const Eigenpairs hessian = symmetric_eigenpairs(now.information + prior.precision);
    // The squared distance to the minimum, in standard deviations.
    const double distance = -now.gradient.dot(step_within(hessian, now.gradient, HUGE_VAL));
    best.converged = distance < (reach < kShortestReach ? 1 : 0.01);
    if (best.converged || reach < kShortestReach) break;

    const Vector step = step_within(hessian, now.gradient, reach);
    const Vector next = best.unknowns + step;
    reach = step.lpNorm<Eigen::Infinity>() / 3;
    std::optional<Residuals> residuals = residuals_at(next);
    if (!residuals) continue;
    Surprise there(*residuals, prior, next, least_noise);
    if (!(there.value < now.value)) continue;
    const bool was_foreseen = there.value - now.value < 0.25 * now.gradient.dot(step);
    reach = std::clamp((was_foreseen ? 6 : 2) * reach, kShortestReach, kLongestReach);
    best.unknowns = next;
    best.residuals = std::move(*residuals);
    now = std::move(there);
  }
  best.covariance = covariance_at(now, prior, static_cast<double>(best.residuals.values.size()));
  return best;
}

}  // namespace pliant
