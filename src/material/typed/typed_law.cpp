#include "material/typed/typed_law.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "material/typed/formula_parser.hpp"

namespace pliant {
namespace {

struct TapeAnswer {
  double value;  // infinite where there is none
  Vec3 first;
  Mat3 second;

  bool is_finite() const { return std::isfinite(value) && first.allFinite() && second.allFinite(); }
};

TapeAnswer play_at(const Tape& tape, const Vec3& stretches) {
  Principal p;
  for (int i = 0; i < 3; ++i) std::ranges::fill(p.sigma[i], stretches[i]);
  scalar_stages(3).laws->play(tape.view(), p);
  return {p.psi[0], Vec3::NullaryExpr([&](auto i) { return p.first[i][0]; }),
          Mat3::NullaryExpr([&](auto i, auto j) { return p.second[i][j][0]; })};
}

Tape compile_formula(LawRecipe& recipe, int dimension, double offset, const std::string& place) {
  TapeWriter writer(dimension);
  auto [psi, used] = parse_formula(recipe.formula, recipe.parameters, place, writer);
  recipe.parameters = std::move(used);
  psi.value = writer.add(psi.value, {offset});
  std::optional<Tape> tape = writer.finish(psi);
  if (!tape) {
    throw InputError(place, "the formula has too many parts in use at once",
                     "gather like terms, or use a spline");
  }
  return std::move(*tape);
}

void require_symmetry(const Tape& tape, const std::string& place) {
  std::uint64_t draw = 0;
  for (const double reach : {2.0, 1.1, 10.0}) {
    for (int trial = 0; trial < 8; ++trial) {
      Vec3 sigma;
      for (double& s : sigma)
        s = std::round(100 * std::pow(reach, 2 * uniform_from(++draw) - 1)) / 100;
      const TapeAnswer here = play_at(tape, sigma);
      for (int i = 0; i < 2 && here.is_finite(); ++i) {
        Vec3 swapped = sigma;
        std::swap(swapped[i], swapped[i + 1]);
        const double there = play_at(tape, swapped).value;
        if (std::abs(there - here.value) <= 1e-10 * (std::abs(here.value) + here.second.norm()))
          continue;
        throw InputError(
            place, "the formula is not symmetric in the stretches",
            fmt::format("it is {:.10g} at {} and {:.10g} at {}; treat s1, s2 and s3 alike, as "
                        "sum(...) does for a term in s",
                        here.value, describe(sigma), there, describe(swapped)));
      }
    }
  }
}

void require_rest(const Tape& tape, const TapeAnswer& rest, const std::string& place) {
  const double size = rest.second.norm();
  if (const double stress = rest.first[0]; std::abs(stress) > 1e-12 * size) {
    throw InputError(place, "the formula is stressed at rest",
                     fmt::format("its slope by s1 is {:g} there; add {} {}*log(J) to balance it",
                                 stress, stress > 0 ? '-' : '+', std::abs(stress)));
  }
  if (const double mu = (rest.second(0, 0) - rest.second(0, 1)) / 2; mu <= 1e-12 * size) {
    throw InputError(place, "the formula has no stiffness at rest",
                     fmt::format("its shear modulus is {:g} there; add a term that grows as the "
                                 "square of the strain, such as sum((s - 1)^2)",
                                 mu));
  }
  for (const double strain : {-1e-9, 1e-9}) {
    for (const Vec3& way : {Vec3(1, 1, 1), Vec3(3, -1, -2)}) {
      if ((play_at(tape, Vec3::Ones() + strain * way).second - rest.second).norm() < 1e-3 * size)
        continue;
      throw InputError(place, "the formula has no one stiffness at rest: it jumps there",
                       "raise abs, min and max to a power of 3 or more, or move them off rest");
    }
  }
}

// The largest strain over which Simpson's rule integrates the Hessian to round-off, going by its
// fourth difference.
double simpson_reach(const Tape& tape, const TapeAnswer& rest) {
  double reach = 2e-3;
  for (const Vec3& way :
       {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(1, 1, 1), Vec3(-1, -1, -1), Vec3(1, -1, 0)}) {
    while (reach > 1e-9) {
      const Vec3 strain = reach * way.normalized();
      const auto at = [&](double t) { return play_at(tape, Vec3::Ones() + t * strain).second; };
      const Mat3 difference = rest.second - 4 * at(0.25) + 6 * at(0.5) - 4 * at(0.75) + at(1);
      if ((difference * strain).norm() < 1e-14 * rest.second.norm()) break;
      reach /= 2;
    }
  }
  return reach;
}

bool has_no_value_past_flat(const Tape& tape) {
  return std::ranges::any_of(std::array{0.0, -0.01, -0.5}, [&](double least) {
    return !play_at(tape, {1.1, 0.9, least}).is_finite();
  });
}

}  // namespace

Law typed_law(const LawRecipe& recipe, const std::string& place) {
  LawDetail detail{.recipe = recipe};
  const Tape plain = compile_formula(detail.recipe, 3, 0, place);
  const TapeAnswer rest = play_at(plain, Vec3::Ones());
  if (!rest.is_finite()) {
    throw InputError(place, "the formula or its derivatives are not finite at rest",
                     "look for a division by zero, or a root or logarithm of zero or less");
  }
  require_symmetry(plain, place);
  require_rest(plain, rest, place);
  detail.lambda = rest.second(0, 1) + 0.0;  // never −0
  detail.mu = (rest.second(0, 0) - detail.lambda) / 2;
  detail.reach = simpson_reach(plain, rest);
  detail.has_wall = has_no_value_past_flat(plain);
  for (const int dimension : {2, 3}) {
    detail.tapes.push_back(compile_formula(detail.recipe, dimension, -rest.value, place));
    detail.tapes.back().layout.has_wall = detail.has_wall;
  }
  const Law law{{"formula", -1, detail.has_wall, false, false}, detail.mu, detail.lambda};
  return with_detail(law, std::move(detail));
}

}  // namespace pliant
