#pragma once

#include <optional>

#include "material/law_stages.hpp"
#include "material/psi.hpp"

// The laws that two numbers define. Each is zero at rest, and has the Lamé constants μ and λ there.
namespace pliant {

struct Formula : Coefficients {
  static constexpr bool has_wall = false;         // ψ is infinite unless every σ is positive
  static constexpr bool is_small_strain = false;  // σ − 1 are the eigenvalues of sym ∇u
  static constexpr bool may_be_auxetic = true;    // ψ stays bounded below with λ < 0
  // The λ/μ of the bare formula, if λ comes from a volume term that is added to it.
  static constexpr std::optional<double> own_ratio{};
};

// ψ = μ/2 (I − d) − μ log J + λ/2 log² J
struct NeoHookean : Formula {
  static constexpr const char* name = "neo_hookean";
  static constexpr bool has_wall = true;
  static constexpr bool may_be_auxetic = false;

  template <class T, int D>
  Psi<T, D> operator()(const Stretches<T, D>& s) const {
    const T log_j = log_volume(s);
    Psi<T, D> psi{.value = -mu * log_j};
    Tuple<T, D> inverse;
    for (int i = 0; i < D; ++i) {
      const T e = s.strain[i];
      inverse[i] = T(1.0) / s.sigma[i];
      psi.value += mu * (e + 0.5 * e * e);
      psi.first[i] = mu * e * (e + 2.0) * inverse[i];
      psi.second[i][i] = mu * (inverse[i] * inverse[i] + 1.0);
    }
    add_log_volume<T, D>(psi, lambda, log_j, inverse);
    return psi;
  }
};

// ψ = μ/2 (I − d) − μ (J − 1) + (λ + μ)/2 (J − 1)²
struct StableNeoHookean : Formula {
  static constexpr const char* name = "stable_neo_hookean";

  template <class T, int D>
  Psi<T, D> operator()(const Stretches<T, D>& s) const {
    Psi<T, D> psi;
    T change(0.0);  // J − 1 over the stretches so far; its linear part cancels that of I
    for (int i = 0; i < D; ++i) {
      const T e = s.strain[i];
      psi.value += mu * e * (0.5 * e - change);
      change += e + change * e;
      psi.first[i] = mu * (e - volume_change(s, i));
      for (int j = 0; j < D; ++j) {
        psi.second[i][j] = j == i ? T(mu) : -mu * volume_ratio(s, i, j);
      }
    }
    add_quadratic_volume(psi, lambda + mu, s);
    return psi;
  }
};

// ψ = μ ‖E‖² + λ/2 (tr E)², with E = (σ² − 1)/2
struct StVenantKirchhoff : Formula {
  static constexpr const char* name = "stvk";

  template <class T, int D>
  Psi<T, D> operator()(const Stretches<T, D>& s) const {
    Tuple<T, D> green;
    T trace(0.0);
    for (int i = 0; i < D; ++i) trace += green[i] = s.strain[i] * (0.5 * s.strain[i] + 1.0);
    Psi<T, D> psi{.value = mu * dot(green, green) + 0.5 * lambda * trace * trace};
    for (int i = 0; i < D; ++i) {
      const T stress = 2 * mu * green[i] + lambda * trace;
      psi.first[i] = stress * s.sigma[i];
      for (int j = 0; j < D; ++j) psi.second[i][j] = lambda * s.sigma[i] * s.sigma[j];
      psi.second[i][i] += stress + 2 * mu * s.sigma[i] * s.sigma[i];
    }
    return psi;
  }
};

// ψ = μ Σ(σ − 1)² + λ/2 (Σσ − d)²
struct Corotated : Formula {
  static constexpr const char* name = "corotated";

  template <class T, int D>
  Psi<T, D> operator()(const Stretches<T, D>& s) const {
    T trace(0.0);
    for (const T& e : s.strain) trace += e;
    Psi<T, D> psi{.value = mu * dot(s.strain, s.strain) + 0.5 * lambda * trace * trace};
    for (int i = 0; i < D; ++i) {
      psi.first[i] = 2 * mu * s.strain[i] + lambda * trace;
      for (int j = 0; j < D; ++j) psi.second[i][j] = T(j == i ? 2 * mu + lambda : lambda);
    }
    return psi;
  }
};

// ψ = μ ‖ε‖² + λ/2 (tr ε)², with ε = sym ∇u: the same formula, blind to rotation.
struct Linear : Corotated {
  static constexpr const char* name = "linear";
  static constexpr bool is_small_strain = true;
};

// ψ = μ Σ(σ − 1)² + λ/2 (J − 1)²
struct Arap : Formula {
  static constexpr const char* name = "arap";
  static constexpr bool may_be_auxetic = false;
  static constexpr std::optional<double> own_ratio = 0;

  template <class T, int D>
  Psi<T, D> operator()(const Stretches<T, D>& s) const {
    Psi<T, D> psi = Corotated{{{mu, 0}}}(s);
    add_quadratic_volume(psi, lambda, s);
    return psi;
  }
};

// Σ f(σ) with a wall, which has no λ but that of its volume term.
struct SeparableFormula : Formula {
  static constexpr bool has_wall = true;
  static constexpr bool may_be_auxetic = false;
  static constexpr std::optional<double> own_ratio = 0;
};

// ψ = μ/4 Σ(σ² + σ⁻² − 2) + λ/2 log² J
struct SymmetricDirichlet : SeparableFormula {
  static constexpr const char* name = "symmetric_dirichlet";

  template <class T, int D>
  Psi<T, D> operator()(const Stretches<T, D>& s) const {
    Psi<T, D> psi;
    Tuple<T, D> inverse;
    for (int i = 0; i < D; ++i) {
      inverse[i] = T(1.0) / s.sigma[i];
      const T gap = s.strain[i] * (s.strain[i] + 2.0) * inverse[i];  // σ − 1/σ
      const T inverse_square = inverse[i] * inverse[i];
      psi.value += 0.25 * mu * gap * gap;
      psi.first[i] = 0.5 * mu * gap * (inverse_square + 1.0);
      psi.second[i][i] = 0.5 * mu * (3.0 * inverse_square * inverse_square + 1.0);
    }
    add_log_volume<T, D>(psi, lambda, log_volume(s), inverse);
    return psi;
  }
};

// ψ = μ/2 Σ((σ − 1)² + (1/σ − 1)²) + λ/2 log² J
struct SymmetricArap : SeparableFormula {
  static constexpr const char* name = "symmetric_arap";

  template <class T, int D>
  Psi<T, D> operator()(const Stretches<T, D>& s) const {
    Psi<T, D> psi;
    const Tuple<T, D> inverse = inverse_stretches(s);
    for (int i = 0; i < D; ++i) {
      const T e = s.strain[i];
      const T square = inverse[i] * inverse[i];
      const T cube = square * inverse[i];
      psi.value += 0.5 * mu * e * e * (square + 1.0);
      psi.first[i] = mu * e * (cube + 1.0);
      psi.second[i][i] = mu * (cube * (3.0 * inverse[i] - 2.0) + 1.0);
    }
    add_log_volume<T, D>(psi, lambda, log_volume(s), inverse);
    return psi;
  }
};

// ψ = μ Σ log² σ + λ/2 log² J: Hooke's law in the logarithms.
struct Hencky : SeparableFormula {
  static constexpr const char* name = "hencky";

  template <class T, int D>
  Psi<T, D> operator()(const Stretches<T, D>& s) const {
    const Stretches<T, D> logs{s.sigma, log_stretches(s)};
    return by_stretches(Corotated{{{mu, lambda}}}(logs), s);
  }
};

// ψ = μ/2 (I / J^(2/3) − 3) + (λ + 2μ/3)/2 log² J, which in 2D is plane strain.
struct Conformal : Formula {
  static constexpr const char* name = "conformal";
  static constexpr bool has_wall = true;
  static constexpr std::optional<double> own_ratio = -2.0 / 3;

  template <class T, int D>
  Psi<T, D> operator()(const Stretches<T, D>& s) const {
    constexpr int kSpace = D < 3 ? 3 : D;
    const Stretches<T, D> logs{s.sigma, log_stretches(s)};
    Psi<T, D> psi = Corotated{{{0, lambda + 2 * mu / kSpace}}}(logs);
    add_scaled(psi, mu / 2, isochoric_power<kSpace, T, D>(logs.strain, 2));
    return by_stretches(psi, s);
  }
};

template <class... Formulas>
struct FormulaList {};

// A law is registered by its place in this list.
using Catalogue = FormulaList<NeoHookean, StableNeoHookean, StVenantKirchhoff, Linear, Corotated,
                              Arap, SymmetricDirichlet, SymmetricArap, Hencky, Conformal>;

}  // namespace pliant
