#pragma once

#include "base/types.hpp"
#include "material/law.hpp"

namespace pliant {

// Between laws with the same moduli: the root mean square of the difference of the vectors ∂ψ/∂σ,
// over σ log-uniform in [½, 2]³, divided by young. It is infinite for a law with no value there.
Matrix law_distances(std::span<const Law> laws);

}  // namespace pliant
