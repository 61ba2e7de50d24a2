#include "analysis/run.hpp"

#include <nlohmann/json.hpp>

#include "analysis/modal/dynamics.hpp"
#include "analysis/modes.hpp"
#include "analysis/resume/run_folder.hpp"
#include "analysis/transient.hpp"
#include "case/toml_text.hpp"
#include "parallel/runtime.hpp"

namespace pliant {

Case load_case(const Comm& comm, const std::filesystem::path& path,
               const std::vector<std::string>& settings) {
  std::string text;
  comm.on_root([&] { text = read_toml_text(path); });
  comm.broadcast(text);
  Case spec;
  comm.together([&] { spec = parse_case(text, path, settings); });
  return spec;
}

Summary run_case(const Comm& comm, const Case& spec, RunFolder* folder, Progress& progress) {
  const Stopwatch watch;
  const Scene scene(comm, spec, progress);
  Summary summary{
      .ranks = comm.size(), .dimension = scene.dimension(), .seconds = {.read = watch.seconds()}};
  for (const auto& body : scene.bodies()) {
    summary.volume += body->volume;
    summary.mass += body->mass;
    summary.seconds.read -= body->basis_seconds;
    summary.seconds.basis += body->basis_seconds;
  }
  Recorder recorder(scene, folder, summary.seconds);
  Checkpoints checkpoints(comm, folder, recorder, summary, progress, watch);
  try {
    if (spec.analysis == Analysis::modes) {
      run_modes(scene, recorder, progress, summary);
    } else if (spec.modes.is_linear) {
      run_modal_dynamics(scene, recorder, checkpoints, progress, summary);
    } else {
      run_transient(scene, recorder, checkpoints, progress, summary);
    }
  } catch (const Error& error) {
    if (error.status() == ExitStatus::bad_input && !recorder.has_started()) throw;
    summary.failure = error;
  }
  // On a full disk these fail too, and the first failure tells more.
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (const Error& error) {
      if (!summary.failure) summary.failure = error;
    }
  };
  attempt([&] { recorder.close(); });
  checkpoints.tally();
  summary.largest_rank_bytes = comm.max(peak_memory_bytes());
  summary.all_ranks_bytes = comm.sum(peak_memory_bytes());
  if (folder != nullptr)
    attempt([&] { recorder.write_summary(json_text(folder->report(summary))); });
  return summary;
}

}  // namespace pliant
