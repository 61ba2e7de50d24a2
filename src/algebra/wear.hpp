#pragma once

#include <algorithm>
#include <limits>

namespace pliant {

// How conjugate gradients ended.
enum class Solved { yes, slowly, indefinite };

// A preconditioner is kept from one Hessian to the next, until the iterations that it has wasted
// would have paid for a new one. Costs are in iterations.
class Wear {
 public:
  bool is_bearable(double renewal_cost) const { return wasted_ < renewal_cost; }
  // After so many, a solve does better to start over with a new one.
  double most_iterations(double digits, double renewal_cost) const {
    return fresh_rate_ * digits + renewal_cost;
  }

  void set_fresh_rate(double iterations_a_digit) { fresh_rate_ = iterations_a_digit; }
  void add_solve(double iterations, double digits, double least_waste = 0) {
    wasted_ += std::max(least_waste, iterations - fresh_rate_ * digits);
  }
  void renew() { wasted_ = 0; }
  void wear_out() { wasted_ = std::numeric_limits<double>::infinity(); }

 private:
  double fresh_rate_ = 0;  // iterations a digit when it was new
  double wasted_ = 0;      // iterations beyond that rate since then
};

}  // namespace pliant
