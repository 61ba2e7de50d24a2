#include "material/instruction_set.hpp"

#include "base/wide.hpp"

namespace pliant {

const std::vector<InstructionSet>& instruction_sets() {
  static const std::vector<InstructionSet> sets = [] {
    std::vector<InstructionSet> found{{"scalar", scalar_stages}, {"baseline", baseline_stages}};
#ifdef __x86_64__
    if (has_avx2()) found.push_back({"avx2", avx2_stages});
    if (__builtin_cpu_supports("avx512f")) found.push_back({"avx512", avx512_stages});
#endif
    return found;
  }();
  return sets;
}

}  // namespace pliant
