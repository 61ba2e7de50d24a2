#include <fmt/format.h>

#include "base/error.hpp"
#include "material/law_detail.hpp"

namespace pliant {
namespace {

std::vector<LawEntry>& entries_so_far() {
  static std::vector<LawEntry> entries{
      {"neo_hookean", "μ/2 (I − 3) − μ log J + λ/2 log² J"},
      {"stable_neo_hookean", "μ/2 (I − 3) − μ (J − 1) + (λ + μ)/2 (J − 1)²"},
      {"stvk", "μ ‖E‖² + λ/2 (tr E)²"},
      {"linear", "μ ‖ε‖² + λ/2 (tr ε)²"},
      {"corotated", "μ Σ(σ − 1)² + λ/2 (Σσ − 3)²"},
      {"arap", "Σ(σ − 1)²"},
      {"symmetric_dirichlet", "Σ(σ² + σ⁻²)"},
      {"symmetric_arap", "Σ((σ − 1)² + (1/σ − 1)²)"},
      {"hencky", "Σ log² σ"},
      {"conformal", "I / J^(2/d)"},
      {"area", "(J − 1)²"},
      {"mooney_rivlin",
       "C10 (Ī1 − 3) + C01 (Ī2 − 3) + (J − 1)²/D1",
       {"C10", "C01", "D1"},
       {{"C10", 0.4}, {"C01", 0.1}}},
      {"yeoh",
       "Σ Ck0 (Ī1 − 3)ᵏ + Σ (J − 1)²ᵏ/Dk",
       {"C10", "C20", "C30", "D1", "D2", "D3"},
       {{"C10", 0.5}, {"C20", -0.01}, {"C30", 0.001}}},
      {"ogden",
       "Σ 2 muk/alphak² (Σ σ̄^alphak − 3) + Σ (J − 1)²ᵏ/Dk",
       {"mu1", "alpha1", "mu2", "alpha2", "mu3", "alpha3", "mu4", "alpha4", "mu5", "alpha5", "mu6",
        "alpha6", "D1", "D2", "D3"},
       {{"mu1", 0.97},
        {"alpha1", 1.3},
        {"mu2", 0.007},
        {"alpha2", 5},
        {"mu3", 0.023},
        {"alpha3", -2}}},
      {"spline", "Σ f(σ) + lambda/2 log² J, with f″ = curvatures at knots", {"lambda"}},
      {"formula", "as typed, in s1, s2, s3 or I1, I2, J"},
  };
  return entries;
}

}  // namespace

std::span<const LawEntry> law_entries() { return entries_so_far(); }

void add_law_entry(const LawEntry& entry) { entries_so_far().push_back(entry); }

const LawEntry& law_entry(std::string_view name, const std::string& place) {
  std::vector<std::string_view> names;
  for (const LawEntry& entry : law_entries()) {
    if (entry.name == name) return entry;
    names.push_back(entry.name);
  }
  throw InputError(place, fmt::format("no law is called '{}'", name),
                   fmt::format("the laws are {}", fmt::join(names, ", ")));
}

}  // namespace pliant
