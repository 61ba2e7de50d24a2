#include "analysis/converge.hpp"

#include "analysis/run.hpp"
#include "command_set.hpp"

namespace pliant {
namespace {

struct ConvergeCommand {
  CaseArguments input;
  std::optional<int> levels;

  Json run(Context& context) const {
    return study_convergence(context.comm, load_case(context.comm, input.file, input.settings),
                             levels, context.progress);
  }
};

}  // namespace

void add_converge(CommandSet& commands) {
  const auto self = std::make_shared<ConvergeCommand>();
  CLI::App& command =
      commands.add("converge", "Refine a case in space and time, and estimate its error",
                   [self](Context& context) { return self->run(context); });
  add_case_options(command, self->input);
  command
      .add_option("--levels", self->levels,
                  "How many meshes and time steps; by default 3, or 2 if memory is short")
      ->check(CLI::Range(2, 10));
}

}  // namespace pliant
