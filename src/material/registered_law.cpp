#include "material/registered_law.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <stdexcept>

#include "base/error.hpp"
#include "material/given_energy.hpp"

namespace pliant {
namespace {

// A deque, as entries and laws keep views of the names.
std::deque<RegisteredLaw>& registered_laws() {
  static std::deque<RegisteredLaw> laws;
  return laws;
}

bool is_plain_word(std::string_view word) {
  constexpr std::string_view kSigns =
      "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return !word.empty() && word.find_first_not_of(kSigns) == word.npos;
}

// At two states, one so near rest that even a law that locks early has values there.
void require_true_derivatives(const GivenEnergy& given) {
  constexpr double kStep = 1e-6;
  for (const Vec3& sigma : {Vec3(1.02, 0.99, 0.97), Vec3(1.3, 0.9, 0.8)}) {
    const PointEnergy claimed = given.at(sigma);
    PointEnergy differences = claimed;
    for (int i = 0; i < 3; ++i) {
      const PointEnergy above = given.at(sigma + kStep * Vec3::Unit(i));
      const PointEnergy below = given.at(sigma - kStep * Vec3::Unit(i));
      differences.first[i] = (above.value - below.value) / (2 * kStep);
      differences.second.col(i) = (above.first - below.first) / (2 * kStep);
    }
    if (!claimed.is_finite() || !differences.is_finite()) continue;
    const auto require = [&](const std::string& part, double value, double difference) {
      if (std::abs(value - difference) <= 1e-5 * claimed.second.norm()) return;
      throw InputError(given.place, given.name + " has a wrong derivative",
                       fmt::format("at the stretches {} its {} is {:.8g}, but differences give "
                                   "{:.8g}; mend its function",
                                   describe(sigma), part, value, difference));
    };
    for (int i = 0; i < 3; ++i)
      require(fmt::format("first[{}]", i), claimed.first[i], differences.first[i]);
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j)
        require(fmt::format("second[{}][{}]", i, j), claimed.second(i, j),
                differences.second(i, j));
    }
  }
}

}  // namespace

void add_law(RegisteredLaw law) {
  if (!law.name.starts_with("user_") || !is_plain_word(law.name)) {
    throw std::invalid_argument(fmt::format(
        "a law cannot be called '{}': start with user_, and go on in letters, digits and _",
        law.name));
  }
  if (find_registered(law.name) != nullptr)
    throw std::invalid_argument(fmt::format("the law {} is registered already", law.name));
  for (const std::string& parameter : law.parameters) {
    if (is_plain_word(parameter)) continue;
    throw std::invalid_argument(
        fmt::format("a parameter cannot be called '{}': use letters, digits and _", parameter));
  }
  const RegisteredLaw& kept = registered_laws().emplace_back(std::move(law));
  add_law_entry({kept.name, kept.description});
}

const RegisteredLaw* find_registered(std::string_view name) {
  const auto found = std::ranges::find(registered_laws(), name, &RegisteredLaw::name);
  return found == registered_laws().end() ? nullptr : &*found;
}

Law registered_law(const LawRecipe& recipe, const std::string& place) {
  const RegisteredLaw& law = *find_registered(recipe.name);
  LawDetail detail{.recipe = recipe};
  detail.recipe.parameters.clear();
  std::vector<double> values;
  for (const std::string& name : law.parameters) {
    if (!recipe.parameters.contains(name)) {
      throw InputError(place, fmt::format("the law {} lacks its parameter `{}`", law.name, name),
                       fmt::format("give the material `parameters = {{ {} = ... }}`",
                                   fmt::join(law.parameters, " = ..., ")));
    }
    values.push_back(detail.recipe.parameters[name] = recipe.parameters.at(name));
  }
  const GivenEnergy given{[&law, values](const Vec3& sigma) { return law.energy(sigma, values); },
                          "the law " + law.name, place};
  require_true_derivatives(given);
  const double at_rest = examine(given, detail);
  detail.compiled = [at = given.at, at_rest](const Vec3& sigma) {
    PointEnergy psi = at(sigma);
    psi.value -= at_rest;
    return psi;
  };
  return given_law(law.name, std::move(detail));
}

}  // namespace pliant
