#include "analysis/sweep/sweep.hpp"

#include "command_set.hpp"
#include "report.hpp"

namespace pliant {

void add_sweep(CommandSet& commands) {
  const auto request = std::make_shared<SweepRequest>();
  CLI::App& sweep =
      commands.add("sweep", "Run many cases, and gather one table", [request](Context& context) {
        if (request->folder.empty())
          request->folder = "out" / std::filesystem::path(request->file).stem();
        request->petsc_options = context.petsc_options;
        Json report = run_sweep(context.comm, *request, context.progress, context.failure);
        Json shown = report;
        shown.erase("error");  // it goes to stderr
        context.text = as_lines(shown);
        return report;
      });
  sweep.add_option("SWEEP", request->file, "A sweep file, in TOML")->required();
  sweep.add_option("--out", request->folder,
                   "The folder of its runs and its table; by default out/SWEEP");
  CLI::Option* slurm =
      sweep.add_flag("--slurm", request->uses_slurm, "Submit what is not done as a Slurm array");
  sweep.add_option("--tasks", request->max_tasks, "The array's greatest length; by default 1000")
      ->check(CLI::Range(1, 100'000))
      ->needs(slurm);
  CLI::Option* only =
      sweep.add_option("--only", request->only, "Make only these runs, and write no table")
          ->type_name("ID,...")
          ->delimiter(',')
          ->allow_extra_args(false);
  sweep
      .add_flag("--gather", request->only_gathers, "Run nothing, and write the table as it stands")
      ->excludes(slurm, only);
  sweep.add_flag("--resume")->description("Changes nothing, as a sweep always resumes");
  sweep.add_flag("--overwrite", request->options.overwrites,
                 "Start anew the runs whose input files have changed, or that cannot be resumed");
  add_checkpoint_option(sweep, request->options.checkpoint_seconds, "As for `pliant run`");
  sweep.footer(
      "Started again, it skips what is done. Under mpirun, teams of `ranks` work side by side.");
}

}  // namespace pliant
