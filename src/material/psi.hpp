#pragma once

#include "material/svd.hpp"

namespace pliant {

// An energy density with its derivatives by the stretches.
template <class T, int D>
struct Psi {
  T value = T(0.0);
  Tuple<T, D> first = scaled_identity<T, D>(0)[0];
  Square<T, D> second = scaled_identity<T, D>(0);
};

// The product of the stretches other than i and j. With neither given, J.
template <class T, int D>
T volume_ratio(const Stretches<T, D>& s, int i = -1, int j = -1) {
  T ratio(1.0);
  for (int k = 0; k < D; ++k) {
    if (k != i && k != j) ratio *= s.sigma[k];
  }
  return ratio;
}

// The same minus one. Near rest the strains have its digits, and far from rest the stretches.
template <class T, int D>
T volume_change(const Stretches<T, D>& s, int i = -1) {
  T change(0.0);
  for (int k = 0; k < D; ++k) {
    if (k != i) change += s.strain[k] + change * s.strain[k];
  }
  return select(dot(s.strain, s.strain) < T(1.0), change, volume_ratio(s, i) - 1.0);
}

template <class T, int D>
T log_volume(const Stretches<T, D>& s) {
  return log_of(volume_ratio(s), volume_change(s));
}

template <class T, int D>
Tuple<T, D> log_stretches(const Stretches<T, D>& s) {
  Tuple<T, D> logs;
  for (int i = 0; i < D; ++i) logs[i] = log_of(s.sigma[i], s.strain[i]);
  return logs;
}

template <class T, int D>
Tuple<T, D> inverse_stretches(const Stretches<T, D>& s) {
  Tuple<T, D> inverse;
  for (int i = 0; i < D; ++i) inverse[i] = T(1.0) / s.sigma[i];
  return inverse;
}

// ψ += weight · part
template <class T, int D>
void add_scaled(Psi<T, D>& psi, double weight, const Psi<T, D>& part) {
  psi.value += weight * part.value;
  for (int i = 0; i < D; ++i) {
    psi.first[i] += weight * part.first[i];
    for (int j = 0; j < D; ++j) psi.second[i][j] += weight * part.second[i][j];
  }
}

// A function of one number, with its two derivatives.
template <class T>
struct Jet {
  T value, first, second;
};

// ψ += h(inner)
template <class T, int D>
void add_chained(Psi<T, D>& psi, const Jet<T>& h, const Psi<T, D>& inner) {
  psi.value += h.value;
  for (int i = 0; i < D; ++i) {
    psi.first[i] += h.first * inner.first[i];
    for (int j = 0; j < D; ++j)
      psi.second[i][j] += h.second * inner.first[i] * inner.first[j] + h.first * inner.second[i][j];
  }
}

// ψ += f(σi)
template <class T, int D>
void add_separate(Psi<T, D>& psi, int i, const Jet<T>& f) {
  psi.value += f.value;
  psi.first[i] += f.first;
  psi.second[i][i] += f.second;
}

// J − 1
template <class T, int D>
Psi<T, D> dilatation(const Stretches<T, D>& s) {
  Psi<T, D> change{.value = volume_change(s)};
  for (int i = 0; i < D; ++i) {
    change.first[i] = volume_ratio(s, i);
    for (int j = 0; j < D; ++j) {
      if (j != i) change.second[i][j] = volume_ratio(s, i, j);
    }
  }
  return change;
}

// ψ += λ/2 (J − 1)²
template <class T, int D>
void add_quadratic_volume(Psi<T, D>& psi, double lambda, const Stretches<T, D>& s) {
  const Psi<T, D> change = dilatation(s);
  const T pressure = lambda * change.value;
  add_chained(psi, {0.5 * pressure * change.value, pressure, T(lambda)}, change);
}

// ψ += λ/2 log² J
template <class T, int D>
void add_log_volume(Psi<T, D>& psi, double lambda, const T& log_j, const Tuple<T, D>& inverse) {
  psi.value += 0.5 * lambda * log_j * log_j;
  for (int i = 0; i < D; ++i) {
    psi.first[i] += lambda * log_j * inverse[i];
    for (int j = 0; j < D; ++j) psi.second[i][j] += lambda * inverse[i] * inverse[j];
    psi.second[i][i] -= lambda * log_j * inverse[i] * inverse[i];
  }
}

// Turns derivatives by log σ into derivatives by σ.
template <class T, int D>
Psi<T, D> by_stretches(Psi<T, D> psi, const Stretches<T, D>& s) {
  const Tuple<T, D> inverse = inverse_stretches(s);
  for (int i = 0; i < D; ++i) {
    psi.second[i][i] -= psi.first[i];
    psi.first[i] *= inverse[i];
    for (int j = 0; j < D; ++j) psi.second[i][j] *= inverse[i] * inverse[j];
  }
  return psi;
}

// Σ (σ̄ᵖ − 1) over the N stretches σ̄ = J^(−1/N) σ, of which those past D have σ = 1. Its
// derivatives are by log σ.
template <int N, class T, int D>
Psi<T, D> isochoric_power(const Tuple<T, D>& logs, double p) {
  constexpr double kShare = 1.0 / N;
  T mean(0.0);
  for (const T& l : logs) mean += kShare * l;
  Psi<T, D> psi;
  Tuple<T, N> excess;  // σ̄ᵖ − 1
  for (int k = 0; k < N; ++k) {
    const T exponent = p * (k < D ? logs[k] - mean : -mean);
    excess[k] = expm1(exponent);
    psi.value += excess[k] - exponent;  // the exponents add up to zero, but their errors do not
  }
  const T mean_excess = kShare * psi.value;
  for (int i = 0; i < D; ++i) {
    psi.first[i] = p * (excess[i] - mean_excess);
    for (int j = 0; j < D; ++j)
      psi.second[i][j] = p * p * kShare * (mean_excess - excess[i] - excess[j] - 1.0);
    psi.second[i][i] += p * p * (excess[i] + 1.0);
  }
  return psi;
}

}  // namespace pliant
