#include "material/typed/tape_writer.hpp"

#include <bit>
#include <cmath>

namespace pliant {
namespace {

double function_of_number(Instruction::Op function, double x) {
  switch (function) {
    case Instruction::Op::reciprocal:
      return 1 / x;
    case Instruction::Op::step:
      return x > 0 ? 1 : 0;
    case Instruction::Op::sqrt:
      return std::sqrt(x);
    case Instruction::Op::log:
      return std::log(x);
    default:
      return std::exp(x);
  }
}

}  // namespace

int TapeWriter::write(Op op, int a, int b, double c) {
  const auto [entry, is_new] = written_.try_emplace({op, a, b, std::bit_cast<std::uint64_t>(c)},
                                                    static_cast<int>(nodes_.size()));
  if (is_new) nodes_.push_back({op, a, b, c});
  return entry->second;
}

int TapeWriter::node_of(Symbol x) {
  if (x.is_number()) return write(Op::constant, 0, 0, x.scale);
  return x.scale == 1 ? x.node : write(Op::scale, x.node, x.node, x.scale);
}

SymbolicPsi TapeWriter::stretch(int i) const {
  if (i >= dimension_) return {{1}};
  SymbolicPsi sigma{{1, i}};
  sigma.first[i] = {1};
  return sigma;
}

Symbol TapeWriter::add(Symbol a, Symbol b) {
  if (a.scale == 0) return b;
  if (b.scale == 0) return a;
  if (a.node == b.node) return {a.scale + b.scale, a.node};
  if (a.node < b.node) std::swap(a, b);
  const double ratio = b.scale / a.scale;
  return {a.scale, b.is_number() ? write(Op::shift, a.node, a.node, ratio)
                                 : write(Op::add, a.node, b.node, ratio)};
}

Symbol TapeWriter::multiply(Symbol a, Symbol b) {
  if (a.scale == 0 || b.scale == 0) return {};
  if (a.node < b.node) std::swap(a, b);
  return {a.scale * b.scale, b.is_number() ? a.node : write(Op::multiply, a.node, b.node)};
}

Symbol TapeWriter::apply(Op function, Symbol x) {
  if (x.is_number()) return {function_of_number(function, x.scale)};
  if (function == Op::reciprocal) return {1 / x.scale, write(function, x.node, x.node)};
  const int node = node_of(x);
  return {1, write(function, node, node)};
}

Symbol TapeWriter::power(Symbol x, double exponent) {
  constexpr double kLargestByProducts = 32;
  if (x.is_number()) return {std::pow(x.scale, exponent)};
  if (exponent == 0) return {1};
  if (std::abs(exponent) > kLargestByProducts || 2 * exponent != std::round(2 * exponent))
    return apply(Op::exp, exponent * apply(Op::log, x));
  if (exponent < 0) return power(apply(Op::reciprocal, x), -exponent);
  const double half = std::floor(exponent / 2);
  const Symbol root = power(x, half);
  Symbol result = multiply(root, root);
  if (exponent - 2 * half >= 1) result = multiply(result, x);
  return exponent == std::floor(exponent) ? result : multiply(result, apply(Op::sqrt, x));
}

SymbolicPsi TapeWriter::add(const SymbolicPsi& a, const SymbolicPsi& b) {
  SymbolicPsi sum{add(a.value, b.value)};
  for (int i = 0; i < dimension_; ++i) {
    sum.first[i] = add(a.first[i], b.first[i]);
    for (int j = i; j < dimension_; ++j) sum.second[i][j] = add(a.second[i][j], b.second[i][j]);
  }
  return sum;
}

SymbolicPsi TapeWriter::multiply(const SymbolicPsi& a, const SymbolicPsi& b) {
  const auto both = [&](Symbol p, Symbol q, Symbol r, Symbol s) {
    const Symbol left = multiply(p, q);
    return add(left, multiply(r, s));
  };
  SymbolicPsi product{multiply(a.value, b.value)};
  for (int i = 0; i < dimension_; ++i) {
    product.first[i] = both(a.first[i], b.value, a.value, b.first[i]);
    for (int j = i; j < dimension_; ++j) {
      const Symbol crossed = both(a.first[i], b.first[j], a.first[j], b.first[i]);
      product.second[i][j] = add(crossed, both(a.second[i][j], b.value, a.value, b.second[i][j]));
    }
  }
  return product;
}

SymbolicPsi TapeWriter::chain(const SymbolicPsi& x, const std::array<Symbol, 3>& h) {
  SymbolicPsi outer{h[0]};
  for (int i = 0; i < dimension_; ++i) {
    outer.first[i] = multiply(h[1], x.first[i]);
    for (int j = i; j < dimension_; ++j) {
      const Symbol bend = multiply(multiply(h[2], x.first[i]), x.first[j]);
      outer.second[i][j] = add(bend, multiply(h[1], x.second[i][j]));
    }
  }
  return outer;
}

std::optional<Tape> TapeWriter::finish(const SymbolicPsi& psi) {
  Tape tape;
  std::vector<std::pair<int, unsigned char*>> results{{node_of(psi.value), &tape.layout.psi}};
  for (int i = 0; i < dimension_; ++i) {
    results.emplace_back(node_of(psi.first[i]), &tape.layout.first[i]);
    for (int j = 0; j < dimension_; ++j) {
      results.emplace_back(node_of(psi.second[std::min(i, j)][std::max(i, j)]),
                           &tape.layout.second[i][j]);
    }
  }

  const int count = static_cast<int>(nodes_.size());
  std::vector<int> last_use(count, 0);  // 0 for what nothing needs
  for (const auto& [node, slot] : results) last_use[node] = count;
  for (int n = count - 1; n >= dimension_; --n) {
    if (last_use[n] == 0) continue;
    for (const int operand : {nodes_[n].a, nodes_[n].b})
      last_use[operand] = std::max(last_use[operand], n);
  }

  std::vector<unsigned char> slot_of(count);
  std::vector<unsigned char> vacant;
  for (int slot = Instruction::kSlots - 1; slot >= 0; --slot) vacant.push_back(slot);
  for (int n = 0; n < count; ++n) {
    const auto& [op, a, b, c] = nodes_[n];
    const bool is_computed = n >= dimension_;
    if (is_computed && last_use[n] == 0) continue;
    if (is_computed && last_use[a] == n) vacant.push_back(slot_of[a]);
    if (is_computed && last_use[b] == n && b != a) vacant.push_back(slot_of[b]);
    if (vacant.empty()) return std::nullopt;
    slot_of[n] = vacant.back();
    vacant.pop_back();
    if (is_computed) tape.code.push_back({op, slot_of[n], slot_of[a], slot_of[b], c});
  }
  for (const auto& [node, slot] : results) *slot = slot_of[node];
  return tape;
}

}  // namespace pliant
