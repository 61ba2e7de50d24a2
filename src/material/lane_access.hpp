#pragma once

#include <cstring>

#include "material/batch.hpp"
#include "material/number.hpp"

namespace pliant {

// Moves numbers of the type T out of a batch and into it, from `lane` on.
template <class T, int D>
struct LaneAccess {
  static constexpr int kWidth = sizeof(T) / 8;  // doubles in a T
  using Vec = Tuple<T, D>;
  using Mat = Square<T, D>;

  static T load(const Lanes& from, int lane) {
    T value;
    std::memcpy(static_cast<void*>(&value), from + lane, sizeof value);
    return value;
  }
  static Vec load(const Lanes (&from)[3], int lane) {
    Vec v;
    for (int i = 0; i < D; ++i) v[i] = load(from[i], lane);
    return v;
  }
  static Mat load(const Lanes (&from)[3][3], int lane) {
    Mat m;
    for (int i = 0; i < D; ++i) m[i] = load(from[i], lane);
    return m;
  }
  static void store(const T& value, Lanes& to, int lane) {
    std::memcpy(to + lane, &value, sizeof value);
  }
  static void store(const Vec& v, Lanes (&to)[3], int lane) {
    for (int i = 0; i < D; ++i) store(v[i], to[i], lane);
  }
  static void store(const Mat& m, Lanes (&to)[3][3], int lane) {
    for (int i = 0; i < D; ++i) store(m[i], to[i], lane);
  }
};

}  // namespace pliant
