#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>

#include "material/typed/tape.hpp"

namespace pliant {

// A multiple of a value that a tape computes, or a plain number.
struct Symbol {
  static constexpr int kNumber = -1;
  double scale = 0;
  int node = kNumber;

  bool is_number() const { return node == kNumber || scale == 0; }
};

// A function of the stretches with its derivatives, of which second[i][j] is set for i ≤ j.
struct SymbolicPsi {
  Symbol value;
  std::array<Symbol, 3> first{};
  std::array<std::array<Symbol, 3>, 3> second{};
};

// Arithmetic that is written down instead of done. Numbers fold, and nothing is written twice.
class TapeWriter {
 public:
  using Op = Instruction::Op;

  explicit TapeWriter(int dimension) : dimension_(dimension), nodes_(dimension) {}

  SymbolicPsi stretch(int i) const;  // which is 1 past the dimension

  Symbol add(Symbol a, Symbol b);
  Symbol multiply(Symbol a, Symbol b);
  Symbol apply(Op function, Symbol x);  // reciprocal, step, sqrt, log or exp
  Symbol power(Symbol x, double exponent);

  SymbolicPsi add(const SymbolicPsi& a, const SymbolicPsi& b);
  SymbolicPsi multiply(const SymbolicPsi& a, const SymbolicPsi& b);
  // h(x), from h, h′ and h″ there.
  SymbolicPsi chain(const SymbolicPsi& x, const std::array<Symbol, 3>& h);

  // The instructions that `psi` needs; nothing if they need more slots than there are.
  std::optional<Tape> finish(const SymbolicPsi& psi);

 private:
  struct Node {
    Op op = Op::constant;
    int a = 0, b = 0;
    double c = 0;
  };

  int write(Op op, int a, int b, double c = 0);
  int node_of(Symbol x);

  int dimension_;
  std::vector<Node> nodes_;  // the stretches come first
  std::map<std::tuple<Op, int, int, std::uint64_t>, int> written_;
};

inline Symbol operator*(double factor, Symbol x) { return {factor * x.scale, x.node}; }

}  // namespace pliant
