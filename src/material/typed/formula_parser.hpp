#pragma once

#include <string>

#include "base/expression.hpp"
#include "material/typed/tape_writer.hpp"

namespace pliant {

struct ParsedFormula {
  SymbolicPsi psi;
  Constants used;  // of the parameters
};

// A formula in s1, s2, s3, I1, I2, I3, J and the parameters. Its errors are InputErrors at `place`.
ParsedFormula parse_formula(const std::string& text, const Constants& parameters,
                            const std::string& place, TapeWriter& writer);

}  // namespace pliant
