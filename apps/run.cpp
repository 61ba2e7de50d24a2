#include "analysis/run.hpp"

#include "analysis/resume/run_folder.hpp"
#include "command_set.hpp"

namespace pliant {
namespace {

struct RunCommand {
  CaseArguments input;
  std::string out;
  RunOptions options;

  Json run(Context& context) const {
    context.is_terse = true;
    const Case spec = load_case(context.comm, input.file, input.settings);
    RunFolder folder(context.comm, spec,
                     out.empty() ? "out" / spec.path.stem() : std::filesystem::path(out), options,
                     context.progress);
    if (folder.finished()) {
      context.progress.say(fmt::format("the run in {} is done already", folder.path().string()));
      return *folder.finished();
    }
    const Summary summary = run_case(context.comm, spec, &folder, context.progress);
    context.failure = summary.failure;
    if (!summary.failure) {
      context.progress.say(fmt::format("done in {:.1f} s; open {} in ParaView",
                                       summary.total_seconds,
                                       (folder.path() / kResultFile).string()));
    }
    return folder.report(summary);
  }
};

}  // namespace

void add_run(CommandSet& commands) {
  const auto self = std::make_shared<RunCommand>();
  CLI::App& command =
      commands.add("run", "Solve a case", [self](Context& context) { return self->run(context); });
  add_case_options(command, self->input);
  command.add_option("--out", self->out, "The result's folder; by default out/CASE");
  command.add_flag("--overwrite", self->options.overwrites, "Replace a result in that folder");
  command.add_flag("--resume", self->options.resumes,
                   "Continue the run in that folder from its checkpoint, or start it");
  add_checkpoint_option(command, self->options.checkpoint_seconds,
                        "Seconds of wall clock; by default 600, and 0 is every step");
  command.footer("Words after -- are options for PETSc, as in -- -log_view");
}

}  // namespace pliant
