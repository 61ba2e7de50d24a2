#pragma once

#include <array>
#include <cmath>

// The material code is written once for a number type T: a double, or a SIMD batch of them.
// It never branches on one value. A batch finds its own overloads by argument-dependent lookup.
namespace pliant {

template <class T, int D>
using Tuple = std::array<T, D>;
template <class T, int D>
using Square = std::array<std::array<T, D>, D>;

using std::abs;
using std::exp;
using std::expm1;
using std::log;
using std::log1p;
using std::sqrt;

inline double select(bool condition, double yes, double no) { return condition ? yes : no; }
inline bool all(bool condition) { return condition; }

template <class T>
T larger(const T& a, const T& b) {
  return select(a > b, a, b);
}

template <class T>
T smaller(const T& a, const T& b) {
  return select(a < b, a, b);
}

// log x, from x and x − 1, with all its digits both near 1 and near 0.
template <class T>
T log_of(const T& x, const T& change) {
  const auto is_low = x < T(0.5);
  const T size = log1p(select(is_low, T(1.0) / x - 1.0, change));
  return select(is_low, -size, size);
}

template <class T, int D>
Square<T, D> scaled_identity(double diagonal) {
  Square<T, D> m;
  for (int i = 0; i < D; ++i) {
    for (int j = 0; j < D; ++j) m[i][j] = T(i == j ? diagonal : 0.0);
  }
  return m;
}

template <class T, size_t D>
T dot(const std::array<T, D>& a, const std::array<T, D>& b) {
  T sum = a[0] * b[0];
  for (size_t k = 1; k < D; ++k) sum += a[k] * b[k];
  return sum;
}

template <class T, int D>
Square<T, D> product(const Square<T, D>& a, const Square<T, D>& b) {
  Square<T, D> c;
  for (int i = 0; i < D; ++i) {
    for (int j = 0; j < D; ++j) {
      c[i][j] = a[i][0] * b[0][j];
      for (int k = 1; k < D; ++k) c[i][j] += a[i][k] * b[k][j];
    }
  }
  return c;
}

template <class T, int D>
Square<T, D> transposed(const Square<T, D>& m) {
  Square<T, D> t;
  for (int i = 0; i < D; ++i) {
    for (int j = 0; j < D; ++j) t[i][j] = m[j][i];
  }
  return t;
}

// A diag(d) Bᵀ
template <class T, int D>
Square<T, D> compose(Square<T, D> a, const Tuple<T, D>& d, const Square<T, D>& b) {
  Square<T, D> c;
  for (int i = 0; i < D; ++i) {
    for (int k = 0; k < D; ++k) a[i][k] *= d[k];
    for (int j = 0; j < D; ++j) c[i][j] = dot(a[i], b[j]);
  }
  return c;
}

}  // namespace pliant
