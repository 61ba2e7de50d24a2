#pragma once

#include <type_traits>

#include "material/formulas.hpp"

// The laws that μ and λ do not define: rubbers, the spline, and two that only maps use.
namespace pliant {

// A sum of an isochoric part and Σ (J − 1)²ᵏ / Dk. The list starts with 1/D1, 1/D2 and 1/D3.
struct RubberFormula : Formula {
  static constexpr bool has_wall = true;
  static constexpr int kVolumeTerms = 3;

  // `isochoric` has its derivatives by log σ.
  template <class T, int D>
  Psi<T, D> with_volume(const Psi<T, D>& isochoric, const Stretches<T, D>& s) const {
    Psi<T, D> psi = by_stretches(isochoric, s);
    const Psi<T, D> change = dilatation(s);
    const T x = change.value * change.value;
    add_chained(psi,
                {x * (list[0] + x * (list[1] + x * list[2])),
                 change.value * (2 * list[0] + x * (4 * list[1] + x * (6 * list[2]))),
                 2 * list[0] + x * (12 * list[1] + x * (30 * list[2]))},
                change);
    return psi;
  }
};

// Σ 2μk/αk² (Σ σ̄^αk − 3). The list goes on with pairs μk, αk. Mooney-Rivlin has α = 2 and −2.
struct Ogden : RubberFormula {
  template <class T, int D>
  Psi<T, D> operator()(const Stretches<T, D>& s) const {
    const Tuple<T, D> logs = log_stretches(s);
    Psi<T, D> psi;
    for (int k = kVolumeTerms; k < count; k += 2) {
      const double power = list[k + 1];
      add_scaled(psi, 2 * list[k] / (power * power), isochoric_power<3, T, D>(logs, power));
    }
    return with_volume(psi, s);
  }
};

// Σ Ck0 (Ī1 − 3)ᵏ. The list goes on with C10, C20 and C30.
struct Yeoh : RubberFormula {
  template <class T, int D>
  Psi<T, D> operator()(const Stretches<T, D>& s) const {
    const double* c = list + kVolumeTerms;
    const Psi<T, D> invariant = isochoric_power<3, T, D>(log_stretches(s), 2);
    const T x = invariant.value;
    Psi<T, D> psi;
    add_chained(psi,
                {x * (c[0] + x * (c[1] + x * c[2])), c[0] + x * (2 * c[1] + x * (3 * c[2])),
                 2 * c[1] + x * (6 * c[2])},
                invariant);
    return with_volume(psi, s);
  }
};

// ψ = Σ f(σ) + λ/2 log² J, where f is integrated outwards from f = f′ = 0 and f″ = 2μ at σ = 1.
// The list has the lowest knot, below which f″ grows as σ⁻², and then a triple for each interval:
// the strains at which it starts and ends, and f‴ in it.
struct Spline : Formula {
  static constexpr bool has_wall = true;

  template <class T>
  Jet<T> f(const T& sigma, const T& strain) const {
    Jet<T> f{T(0.0), T(0.0), T(2 * mu)};
    for (int k = 1; k < count; k += 3) {
      const T low(smaller(list[k], list[k + 1]));
      const T high(larger(list[k], list[k + 1]));
      const T t = smaller(larger(strain, low), high) - list[k];
      const T rise = list[k + 2] * t;
      f = {f.value + t * (f.first + t * (0.5 * f.second + (1.0 / 6) * rise)),
           f.first + t * (f.second + 0.5 * rise), f.second + rise};
    }
    const double knot = list[0];
    const T ratio = smaller(sigma / knot, T(1.0));
    const T t = smaller(strain - (knot - 1), T(0.0));
    return {f.value + t * f.first + f.second * knot * (t - knot * log_of(ratio, t / knot)),
            f.first + f.second * t / ratio, f.second / (ratio * ratio)};
  }

  template <class T, int D>
  Psi<T, D> operator()(const Stretches<T, D>& s) const {
    Psi<T, D> psi;
    for (int i = 0; i < D; ++i) add_separate(psi, i, f(s.sigma[i], s.strain[i]));
    add_log_volume<T, D>(psi, lambda, log_volume(s), inverse_stretches(s));
    return psi;
  }
};

// ψ = λ/2 (J − 1)²
struct Area : Formula {
  template <class T, int D>
  Psi<T, D> operator()(const Stretches<T, D>& s) const {
    Psi<T, D> psi;
    add_quadratic_volume(psi, lambda, s);
    return psi;
  }
};

// ψ = μ/2 (I / J^(2/d) − d): unlike the material, a plane map has no third stretch.
struct ConformalMap : Formula {
  static constexpr bool has_wall = true;

  template <class T, int D>
  Psi<T, D> operator()(const Stretches<T, D>& s) const {
    Psi<T, D> psi;
    add_scaled(psi, mu / 2, isochoric_power<D, T, D>(log_stretches(s), 2));
    return by_stretches(psi, s);
  }
};

template <class... Listed>
FormulaList<Listed..., Ogden, Yeoh, Spline, Area, ConformalMap> with_special(
    FormulaList<Listed...>);
using AllFormulas = decltype(with_special(Catalogue{}));

template <class Wanted, class... Formulas>
constexpr int index_in(FormulaList<Formulas...> /*list*/) {
  int index = 0;
  static_cast<void>(((std::is_same_v<Wanted, Formulas> || (++index, false)) || ...));
  return index;
}

}  // namespace pliant
