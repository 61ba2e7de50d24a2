#pragma once

#include <vector>

#include "material/law_stages.hpp"

namespace pliant {

// A typed formula and its derivatives, compiled for one dimension.
struct Tape {
  std::vector<Instruction> code;
  TapeView layout{};  // but for the code

  TapeView view() const {
    TapeView whole = layout;
    whole.code = code.data();
    whole.count = static_cast<int>(code.size());
    return whole;
  }
};

}  // namespace pliant
