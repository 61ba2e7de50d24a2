#pragma once

#include "material/batch.hpp"

// The stages that lead from σ to ψ. Like batch.hpp, this holds plain data only.
namespace pliant {

// What a formula is given. Those that need more than μ and λ say what their list holds.
struct Coefficients {
  double mu, lambda;
  const double* list = nullptr;
  int count = 0;
};

// The stretches, set aside while a law sees their powers.
struct alignas(64) PlainStretches {
  Lanes sigma[3], strain[3], log[3];
};

// One operation of a typed formula, on whole batches: slot[to] = f(x = slot[a], y = slot[b]).
struct Instruction {
  enum class Op : unsigned char {
    constant,    // c
    shift,       // x + c
    scale,       // c x
    add,         // x + c y
    multiply,    // x y
    reciprocal,  // 1 / x
    step,        // 1 where x > 0, else 0
    sqrt,
    log,
    exp,
  };
  static constexpr int kSlots = 256;
  Op op;
  unsigned char to, a, b;
  double c;
};

// The stretches start in the first slots.
struct TapeView {
  const Instruction* code;
  int count;
  unsigned char psi, first[3], second[3][3];  // the slots in which these end
  bool has_wall;
};

struct LawStages {
  using Formula = void (*)(const Coefficients&, Principal&);
  const Formula* formulas;  // by LawKind::index
  void (*play)(const TapeView&, Principal&);
  // Within `reach` of rest, restores the digits that a typed formula with these moduli loses.
  // `halfway` holds its Hessian at half the strain.
  void (*mend_near_rest)(double mu, double lambda, double reach, const Principal& halfway,
                         Principal&);
  // ψ ← scale ψ + λ/2 log² J, or without a wall + λ/2 (J − 1)².
  void (*equalize)(double scale, double lambda, bool has_wall, Principal&);
  // Around a law, these two make ψ(σ^α)/α².
  void (*raise)(double alpha, Principal&, PlainStretches&);
  void (*lower)(double alpha, const PlainStretches&, Principal&);
  void (*add_barrier)(double weight, Principal&);
};

}  // namespace pliant
