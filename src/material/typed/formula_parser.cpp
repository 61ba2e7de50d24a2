#include "material/typed/formula_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numbers>

#include "base/error.hpp"

namespace pliant {
namespace {

constexpr size_t kLongestFormula = 10'000;
constexpr int kDeepestFormula = 100;
constexpr std::string_view kFormulaFunctions =
    "sqrt, exp, log, pow, abs, min, max, sinh, cosh, tanh and sum";

// Descends through sums, products, powers and operands, and differentiates on its way back.
class FormulaParser {
 public:
  FormulaParser(std::string text, const Constants& parameters, const std::string& place,
                TapeWriter& writer)
      : text_(std::move(text)), parameters_(parameters), place_(place), writer_(writer) {
    std::ranges::replace_if(
        text_, [](unsigned char c) { return std::isspace(c) != 0; }, ' ');
  }

  ParsedFormula parse() {
    const Value psi = terms();
    if (peek() == ')') fail("this bracket closes nothing", "remove it, or open one");
    if (at_ < text_.size()) fail_at_operator();
    return {psi, used_};
  }

 private:
  using Value = SymbolicPsi;
  using Op = Instruction::Op;

  [[noreturn]] void fail(const std::string& fault, const std::string& cure) const {
    constexpr size_t kReach = 60;
    const size_t start = at_ - std::min(at_, kReach);
    size_t end = std::min(text_.size(), at_ + kReach);
    while ((text_[end] & 0xC0) == 0x80) ++end;  // keeps a character whole
    throw InputError(place_, "bad formula: " + fault,
                     fmt::format("{}\n  {:>{}}\n  {}", text_.substr(start, end - start), "^",
                                 at_ - start + 1, cure));
  }
  [[noreturn]] void fail_at_operator() const {
    if ((text_[at_] & 0x80) != 0)
      fail("this is no plain character", "type - for −, * for × or ·, and ^2 for ²");
    fail("an operator is missing here",
         "a formula has + - * / ^ and decimal points; for cases, use min and max");
  }

  char peek() {
    while (text_[at_] == ' ') ++at_;
    return text_[at_];
  }
  bool take(std::string_view sign) {
    peek();
    if (text_.compare(at_, sign.size(), sign) != 0) return false;
    at_ += sign.size();
    return true;
  }
  void close_bracket() {
    if (take(")")) return;
    if (at_ == text_.size()) fail("a bracket is not closed", "add )");
    fail_at_operator();
  }

  Value terms() {
    Value sum = factors();
    while (peek() == '+' || peek() == '-') sum = writer_.add(sum, factors());
    return sum;
  }

  Value factors() {
    Value product = signed_power();
    while (peek() == '*' || peek() == '/') {
      const double exponent = text_[at_++] == '*' ? 1 : -1;
      product = writer_.multiply(product, raised(signed_power(), exponent));
    }
    return product;
  }

  Value signed_power() {
    if (++depth_ > kDeepestFormula)
      fail("it nests too deeply", fmt::format("the limit is {} levels", kDeepestFormula));
    Value value;
    if (peek() == '+' || peek() == '-') {
      const double sign = text_[at_++] == '+' ? 1 : -1;
      value = scaled(sign, signed_power());
    } else {
      value = operand();
      if (take("^") || take("**")) value = raised(value, signed_power());
    }
    --depth_;
    return value;
  }

  Value operand() {
    if (take("(")) {
      const Value inner = terms();
      close_bracket();
      return inner;
    }
    const auto is_at = [&](int (*test)(int)) {
      return test(static_cast<unsigned char>(text_[at_])) != 0;
    };
    if (is_at(std::isdigit) || peek() == '.') return number();
    const size_t start = at_;
    while (is_at(std::isalnum) || text_[at_] == '_') ++at_;
    if (at_ == start)
      fail("a number or a name is missing here", "write it in plain letters and digits");
    const std::string name = text_.substr(start, at_ - start);
    return take("(") ? call(name, start) : named(name, start);
  }

  Value number() {
    double value = 0;
    const auto [end, error] = std::from_chars(&text_[at_], text_.data() + text_.size(), value);
    if (error != std::errc()) fail("this is not a finite number", "write one such as 1.5e6");
    at_ = end - text_.data();
    return {{value}};
  }

  std::optional<Value> variable(const std::string& name) {
    const auto s = [&](int i) { return writer_.stretch(i); };
    if (name == "s" && summand_) return s(*summand_);
    if (name == "s1" || name == "s2" || name == "s3") return s(name[1] - '1');
    if (name == "J" || name == "I3")
      return raised(writer_.multiply(writer_.multiply(s(0), s(1)), s(2)), name == "J" ? 1 : 2);
    if (name != "I1" && name != "I2") return std::nullopt;
    Value sum;
    for (int i = 0; i < 3; ++i) {
      const Value root = name == "I1" ? s(i) : writer_.multiply(s(i), s((i + 1) % 3));
      sum = writer_.add(sum, raised(root, 2));
    }
    return sum;
  }

  Value named(const std::string& name, size_t start) {
    const std::optional<Value> found = variable(name);
    const bool is_parameter = parameters_.contains(name);
    if (found && !is_parameter) return *found;
    if (!found && is_parameter) return {{used_[name] = parameters_.at(name)}};
    if (name == "pi") return {{std::numbers::pi}};
    at_ = start;
    if (found)
      fail(fmt::format("'{}' is both a variable and a parameter", name), "rename the parameter");
    std::string known = "s1, s2, s3, I1, I2, I3, J, s within sum(...), pi";
    for (const auto& parameter : parameters_) known += ", " + parameter.first;
    fail(fmt::format("'{}' is unknown", name),
         fmt::format("it may use {}; define others under [parameters]", known));
  }

  // The argument is read once for each stretch.
  Value sum_over_stretches() {
    if (summand_) fail("a sum stands within a sum", "write it out with s1, s2 and s3");
    Value sum;
    const size_t start = at_;
    for (summand_ = 0; *summand_ < 3; ++*summand_) {
      at_ = start;
      sum = writer_.add(sum, terms());
    }
    summand_.reset();
    close_bracket();
    return sum;
  }

  Value call(const std::string& name, size_t start) {
    if (name == "sum") return sum_over_stretches();
    std::vector<Value> arguments{terms()};
    while (take(",")) arguments.push_back(terms());
    close_bracket();
    if (arguments.size() == 1) {
      if (const std::optional<Value> value = function(name, arguments[0])) return *value;
    } else if (name == "pow" && arguments.size() == 2) {
      return raised(arguments[0], arguments[1]);
    } else if (name == "min" || name == "max") {
      const double sign = name == "max" ? 1 : -1;
      Value best = arguments[0];
      for (const Value& other : arguments) {
        const Value lead = writer_.add(other, scaled(-1, best));
        best =
            writer_.add(best, writer_.multiply(lead, {writer_.apply(Op::step, sign * lead.value)}));
      }
      return best;
    }
    at_ = start;
    fail(fmt::format("there is no function '{}' of {} argument{}", name, arguments.size(),
                     arguments.size() == 1 ? "" : "s"),
         fmt::format("the functions are {}; a product needs *", kFormulaFunctions));
  }

  std::optional<Value> function(const std::string& name, const Value& x) {
    if (name == "sqrt") return raised(x, 0.5);
    if (name == "exp") return exponential(x);
    if (name == "log" || name == "ln") return logarithm(x);
    if (name == "abs")
      return writer_.multiply(x, {writer_.add(2 * writer_.apply(Op::step, x.value), {-1})});
    if (name == "sinh" || name == "cosh") {
      const Value rising = scaled(0.5, exponential(x));
      return writer_.add(rising, scaled(name == "sinh" ? -0.5 : 0.5, exponential(scaled(-1, x))));
    }
    if (name != "tanh") return std::nullopt;
    const Symbol denominator = writer_.add(writer_.apply(Op::exp, 2 * x.value), {1});
    const Symbol t = writer_.add(-2 * writer_.apply(Op::reciprocal, denominator), {1});
    const Symbol slope = writer_.add(-1 * writer_.multiply(t, t), {1});
    return writer_.chain(x, {t, slope, -2 * writer_.multiply(t, slope)});
  }

  Value scaled(double factor, const Value& x) { return writer_.multiply(Value{{factor}}, x); }

  Value exponential(const Value& x) {
    const Symbol e = writer_.apply(Op::exp, x.value);
    return writer_.chain(x, {e, e, e});
  }

  Value logarithm(const Value& x) {
    return writer_.chain(x, {writer_.apply(Op::log, x.value), writer_.power(x.value, -1),
                             -1 * writer_.power(x.value, -2)});
  }

  Value raised(const Value& x, const Value& exponent) {
    if (exponent.value.is_number()) return raised(x, exponent.value.scale);
    return exponential(writer_.multiply(exponent, logarithm(x)));
  }

  // The three powers share one costly one. Above 2 it is the lowest, so that x may be zero.
  Value raised(const Value& x, double p) {
    if (p == 1) return x;
    if (p == 0 || x.value.is_number()) return {writer_.power(x.value, p)};
    const Symbol step = p >= 2 ? x.value : writer_.power(x.value, -1);
    std::array<Symbol, 3> h{writer_.power(x.value, p >= 2 ? p - 2 : p)};
    for (int k = 1; k < 3; ++k) h[k] = writer_.multiply(h[k - 1], step);
    if (p >= 2) std::swap(h[0], h[2]);
    return writer_.chain(x, {h[0], p * h[1], p * (p - 1) * h[2]});
  }

  std::string text_;
  const Constants& parameters_;
  const std::string& place_;
  TapeWriter& writer_;
  size_t at_ = 0;
  int depth_ = 0;
  std::optional<int> summand_;  // the stretch that `s` stands for
  Constants used_;
};

}  // namespace

ParsedFormula parse_formula(const std::string& text, const Constants& parameters,
                            const std::string& place, TapeWriter& writer) {
  if (text.size() > kLongestFormula) {
    throw InputError(place, fmt::format("the formula has {} characters", text.size()),
                     fmt::format("the limit is {}; a spline takes a table", kLongestFormula));
  }
  return FormulaParser(text, parameters, place, writer).parse();
}

}  // namespace pliant
