#include "analysis/compare.hpp"

#include "command_set.hpp"
#include "io/files.hpp"

namespace pliant {
namespace {

struct CompareCommand {
  std::string result, reference, difference;

  Json run() const {
    const ResultReader scored(result);
    const ResultReader truth(reference);
    std::optional<std::filesystem::path> output;
    if (!difference.empty()) {
      output = difference;
      if (extension_of(*output) != ".vtkhdf")
        throw InputError(difference, "the difference is a VTKHDF file", "end the name in .vtkhdf");
      require_distinct(*output, scored.path());
      require_distinct(*output, truth.path());
    }
    const Comparison scores = compare(scored, truth, output);
    Json report = scores_of(scores);
    report["frames"] = scores.frames;
    report["points"] = scores.points;
    return report;
  }
};

}  // namespace

void add_compare(CommandSet& commands) {
  const auto self = std::make_shared<CompareCommand>();
  CLI::App& command = commands.add_on_root("compare", "Score a result against a reference",
                                           [self](Context& /*context*/) { return self->run(); });
  command.add_option("RESULT", self->result, "A result's folder")->required();
  command.add_option("REFERENCE", self->reference, "The folder of the result that counts as true")
      ->required();
  command.add_option("-o,--output", self->difference,
                     "Write the point data `error` to DIFF.vtkhdf");
}

}  // namespace pliant
