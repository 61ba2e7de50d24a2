#include "material/given_energy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace pliant {
namespace {

void require_symmetry(const GivenEnergy& given) {
  std::uint64_t draw = 0;
  for (const double reach : {2.0, 1.1, 10.0}) {
    for (int trial = 0; trial < 8; ++trial) {
      Vec3 sigma;
      for (double& s : sigma)
        s = std::round(100 * std::pow(reach, 2 * uniform_from(++draw) - 1)) / 100;
      const PointEnergy here = given.at(sigma);
      for (int i = 0; i < 2 && here.is_finite(); ++i) {
        Vec3 swapped = sigma;
        std::swap(swapped[i], swapped[i + 1]);
        const double there = given.at(swapped).value;
        if (std::abs(there - here.value) <= 1e-10 * (std::abs(here.value) + here.second.norm()))
          continue;
        throw InputError(
            given.place, given.name + " is not symmetric in the stretches",
            fmt::format("it is {:.10g} at {} and {:.10g} at {}; treat s1, s2 and s3 alike, as "
                        "sum(...) does for a term in s",
                        here.value, describe(sigma), there, describe(swapped)));
      }
    }
  }
}

void require_rest(const GivenEnergy& given, const PointEnergy& rest) {
  const double size = rest.second.norm();
  if (const double stress = rest.first[0]; std::abs(stress) > 1e-12 * size) {
    throw InputError(given.place, given.name + " is stressed at rest",
                     fmt::format("its slope by s1 is {:g} there; add {} {}*log(J) to balance it",
                                 stress, stress > 0 ? '-' : '+', std::abs(stress)));
  }
  if (const double mu = (rest.second(0, 0) - rest.second(0, 1)) / 2; mu <= 1e-12 * size) {
    throw InputError(given.place, given.name + " has no stiffness at rest",
                     fmt::format("its shear modulus is {:g} there; add a term that grows as the "
                                 "square of the strain, such as sum((s - 1)^2)",
                                 mu));
  }
  for (const double strain : {-1e-9, 1e-9}) {
    for (const Vec3& way : {Vec3(1, 1, 1), Vec3(3, -1, -2)}) {
      if ((given.at(Vec3::Ones() + strain * way).second - rest.second).norm() < 1e-3 * size)
        continue;
      throw InputError(given.place, given.name + " has no one stiffness at rest: it jumps there",
                       "raise abs, min and max to a power of 3 or more, or move them off rest");
    }
  }
}

// The largest strain over which Simpson's rule integrates the Hessian to round-off, going by its
// fourth difference.
double simpson_reach(const GivenEnergy& given, const PointEnergy& rest) {
  double reach = 2e-3;
  for (const Vec3& way :
       {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(1, 1, 1), Vec3(-1, -1, -1), Vec3(1, -1, 0)}) {
    while (reach > 1e-9) {
      const Vec3 strain = reach * way.normalized();
      const auto at = [&](double t) { return given.at(Vec3::Ones() + t * strain).second; };
      const Mat3 difference = rest.second - 4 * at(0.25) + 6 * at(0.5) - 4 * at(0.75) + at(1);
      if ((difference * strain).norm() < 1e-14 * rest.second.norm()) break;
      reach /= 2;
    }
  }
  return reach;
}

bool has_no_value_past_flat(const GivenEnergy& given) {
  return std::ranges::any_of(std::array{0.0, -0.01, -0.5}, [&](double least) {
    return !given.at({1.1, 0.9, least}).is_finite();
  });
}

}  // namespace

double examine(const GivenEnergy& given, LawDetail& detail) {
  const PointEnergy rest = given.at(Vec3::Ones());
  if (!rest.is_finite()) {
    throw InputError(given.place, given.name + " or its derivatives are not finite at rest",
                     "look for a division by zero, or a root or logarithm of zero or less");
  }
  require_symmetry(given);
  require_rest(given, rest);
  detail.lambda = rest.second(0, 1) + 0.0;  // never −0
  detail.mu = (rest.second(0, 0) - detail.lambda) / 2;
  detail.reach = simpson_reach(given, rest);
  detail.has_wall = has_no_value_past_flat(given);
  return rest.value;
}

Law given_law(std::string_view name, LawDetail detail) {
  const Law law{{.name = name, .index = -1, .has_wall = detail.has_wall}, detail.mu, detail.lambda};
  return with_detail(law, std::move(detail));
}

}  // namespace pliant
