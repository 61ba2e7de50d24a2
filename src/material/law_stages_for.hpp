#pragma once

#include <limits>

#include "material/lane_access.hpp"
#include "material/special_formulas.hpp"

namespace pliant {

// The stages of law_stages.hpp for one number type, flattened as those of stages.hpp are.
template <class T, int D>
class LawStagesFor : LaneAccess<T, D> {
 public:
  template <class Law>
  [[gnu::flatten]] static void formula(const Coefficients& coefficients, Principal& p) {
    Law law;
    static_cast<Coefficients&>(law) = coefficients;
    for (int lane = 0; lane < kLanes; lane += kWidth)
      put(law(stretches(p, lane)), Law::has_wall, p, lane);
  }

  [[gnu::flatten]] static void play(const TapeView& tape, Principal& p) {
    alignas(64) Lanes slots[Instruction::kSlots];
    std::memcpy(slots, p.sigma, sizeof(Lanes) * D);
    for (int k = 0; k < tape.count; ++k) execute(tape.code[k], slots);
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      Psi<T, D> psi{.value = finite_or_infinite(load(slots[tape.psi], lane))};
      for (int i = 0; i < D; ++i) {
        psi.first[i] = load(slots[tape.first[i]], lane);
        for (int j = 0; j < D; ++j) psi.second[i][j] = load(slots[tape.second[i][j]], lane);
      }
      put(psi, tape.has_wall, p, lane);
    }
  }

  // A typed ψ and its gradient are small differences of large terms near rest, but its Hessian is
  // not. So there they are integrated from it along the line from rest, by Simpson's rule.
  [[gnu::flatten]] static void mend_near_rest(double mu, double lambda, double reach,
                                              const Principal& halfway, Principal& p) {
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      const Stretches<T, D> s = stretches(p, lane);
      const auto is_near = dot(s.strain, s.strain) < T(reach * reach);
      const Vec hooke = Corotated{{{mu, lambda}}}(s).first;
      Psi<T, D> psi = response(p, lane);
      T value(0.0);
      for (int i = 0; i < D; ++i) {
        const T middle = dot(load(halfway.second[i], lane), s.strain);
        const T end = dot(psi.second[i], s.strain);
        psi.first[i] = select(is_near, (1.0 / 6) * (hooke[i] + 4.0 * middle + end), psi.first[i]);
        value += (1.0 / 6) * s.strain[i] * (hooke[i] + 2.0 * middle);
      }
      store(select(is_near, value, psi.value), p.psi, lane);
      store(psi.first, p.first, lane);
    }
  }

  [[gnu::flatten]] static void equalize(double scale, double lambda, bool has_wall, Principal& p) {
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      const Stretches<T, D> s = stretches(p, lane);
      Psi<T, D> psi;
      add_scaled(psi, scale, response(p, lane));
      if (lambda != 0 && has_wall)
        add_log_volume<T, D>(psi, lambda, log_volume(s), inverse_stretches(s));
      if (lambda != 0 && !has_wall) add_quadratic_volume(psi, lambda, s);
      put(psi, has_wall, p, lane);
    }
  }

  [[gnu::flatten]] static void raise(double alpha, Principal& p, PlainStretches& plain) {
    std::memcpy(plain.sigma, p.sigma, sizeof p.sigma);
    std::memcpy(plain.strain, p.strain, sizeof p.strain);
    for (int i = 0; i < D; ++i) {
      for (int lane = 0; lane < kLanes; lane += kWidth) {
        const T logarithm = log_of(load(p.sigma[i], lane), load(p.strain[i], lane));
        store(logarithm, plain.log[i], lane);
        store(exp(alpha * logarithm), p.sigma[i], lane);
        store(expm1(alpha * logarithm), p.strain[i], lane);
      }
    }
  }

  // At α = 0 the law has answered at rest, and the limit is its quadratic part in log σ.
  [[gnu::flatten]] static void lower(double alpha, const PlainStretches& plain, Principal& p) {
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      const Vec power = load(p.sigma, lane);
      const Vec logs = load(plain.log, lane);
      Psi<T, D> psi = response(p, lane);
      if (alpha == 0) {
        for (int i = 0; i < D; ++i) psi.first[i] = dot(psi.second[i], logs);
        psi.value = 0.5 * dot(psi.first, logs);
      } else {
        psi.value *= T(1 / (alpha * alpha));
        for (int i = 0; i < D; ++i) {
          for (int j = 0; j < D; ++j) psi.second[i][j] *= power[i] * power[j];
          psi.second[i][i] += psi.first[i] * power[i];
          psi.first[i] *= (1 / alpha) * power[i];
        }
      }
      store(load(plain.sigma, lane), p.sigma, lane);
      store(load(plain.strain, lane), p.strain, lane);
      put(by_stretches(psi, stretches(p, lane)), true, p, lane);
    }
  }

  // Σ −(σ − ½)² log 2σ, over the σ below ½.
  [[gnu::flatten]] static void add_barrier(double weight, Principal& p) {
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      Psi<T, D> psi = response(p, lane);
      for (int i = 0; i < D; ++i) {
        const T sigma = smaller(load(p.sigma[i], lane), T(0.5));
        if (all(sigma == T(0.5))) continue;
        const T gap = sigma - 0.5;
        const T ratio = gap / sigma;
        const T logarithm = log(sigma + sigma);
        add_separate<T, D>(
            psi, i,
            {-weight * gap * gap * logarithm, -weight * gap * (2.0 * logarithm + ratio),
             -weight * (2.0 * logarithm + ratio * (4.0 - ratio))});
      }
      put(psi, true, p, lane);
    }
  }

 private:
  using LaneAccess<T, D>::kWidth, LaneAccess<T, D>::load, LaneAccess<T, D>::store;
  using Vec = Tuple<T, D>;
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  static Stretches<T, D> stretches(const Principal& p, int lane) {
    return {load(p.sigma, lane), load(p.strain, lane)};
  }
  static Psi<T, D> response(const Principal& p, int lane) {
    return {load(p.psi, lane), load(p.first, lane), load(p.second, lane)};
  }
  // A line search backs off from where a law has no value.
  static T finite_or_infinite(const T& value) {
    return select(abs(value) < T(kInfinity), value, T(kInfinity));
  }
  static void put(Psi<T, D> psi, bool has_wall, Principal& p, int lane) {
    if (has_wall) {
      T least(1.0);
      for (const T& sigma : load(p.sigma, lane)) least = smaller(least, sigma);
      psi.value = select(least > T(0.0), finite_or_infinite(psi.value), T(kInfinity));
    }
    store(psi.value, p.psi, lane);
    store(psi.first, p.first, lane);
    store(psi.second, p.second, lane);
  }

  static void execute(const Instruction& step, Lanes* slots) {
    const T c(step.c);
    const auto each = [&](auto f) {
      const Lanes& x = slots[step.a];
      const Lanes& y = slots[step.b];
      Lanes& to = slots[step.to];
      for (int lane = 0; lane < kLanes; lane += kWidth)
        store(f(load(x, lane), load(y, lane)), to, lane);
    };
    switch (step.op) {
      using Op = Instruction::Op;
      case Op::constant:
        return each([&](const T&, const T&) { return c; });
      case Op::shift:
        return each([&](const T& x, const T&) { return x + c; });
      case Op::scale:
        return each([&](const T& x, const T&) { return c * x; });
      case Op::add:
        return each([&](const T& x, const T& y) { return x + c * y; });
      case Op::multiply:
        return each([](const T& x, const T& y) { return x * y; });
      case Op::reciprocal:
        return each([](const T& x, const T&) { return T(1.0) / x; });
      case Op::step:
        return each([](const T& x, const T&) { return select(x > T(0.0), T(1.0), T(0.0)); });
      case Op::sqrt:
        return each([](const T& x, const T&) { return sqrt(x); });
      case Op::log:
        return each([](const T& x, const T&) { return log(x); });
      case Op::exp:
        return each([](const T& x, const T&) { return exp(x); });
    }
  }
};

template <class T, int D, class List>
struct FormulaTable;
template <class T, int D, class... Laws>
struct FormulaTable<T, D, FormulaList<Laws...>> {
  static constexpr LawStages::Formula kEntries[] = {LawStagesFor<T, D>::template formula<Laws>...};
};

template <class T, int D, class For = LawStagesFor<T, D>>
inline constexpr LawStages kLawStages{FormulaTable<T, D, AllFormulas>::kEntries,
                                      For::play,
                                      For::mend_near_rest,
                                      For::equalize,
                                      For::raise,
                                      For::lower,
                                      For::add_barrier};

}  // namespace pliant
