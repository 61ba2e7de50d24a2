#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "material/batch.hpp"

namespace pliant {

struct LawKind {
  std::string_view name;
  int index;  // of its formula among the stages; a typed law has none
  bool has_wall;
  bool is_small_strain;
  bool may_be_auxetic;
};

// The catalogue in formulas.hpp, whose laws μ and λ define. recipe.hpp makes all the others.
std::span<const LawKind> law_kinds();
const LawKind& law_kind(std::string_view name);  // which must be listed

struct LawDetail;

struct Law {
  LawKind kind;  // as wrapped: `alpha` and `barrier` give it a wall
  double mu;     // at rest
  double lambda;
  std::shared_ptr<const LawDetail> detail;  // none for a plain law of the catalogue

  static Law from_young(std::string_view name, double young, double poisson);

  // F → SVD → ψ and its derivatives.
  void evaluate(const Stages& stages, const Samples& samples, const Slopes& slopes,
                Principal& principal) const {
    stages.decompose(samples, slopes, kind.is_small_strain, principal);
    respond(stages, principal);
  }
  // From `sigma` and `strain`, in any order, to ψ and its derivatives.
  void respond(const Stages& stages, Principal& principal) const;

  double young() const { return mu * (3 * lambda + 2 * mu) / (lambda + mu); }
  double poisson() const { return lambda / (2 * (lambda + mu)); }

  bool operator==(const Law& other) const;
};

struct Material {
  Law law;
  double density;

  bool operator==(const Material& other) const = default;
};

}  // namespace pliant
