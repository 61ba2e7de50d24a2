#include "map_command.hpp"

#include "analysis/maps/map_input.hpp"
#include "analysis/maps/race.hpp"
#include "case/map_law.hpp"
#include "io/files.hpp"
#include "io/picture/texture.hpp"
#include "output_name.hpp"

namespace pliant {

void MapCommand::declare(CLI::App& command) {
  command.add_option("SURFACE", input, "An .obj, .off, .ply or .stl file")->required();
  command.add_option("-o,--output", output, "The map, OUT.obj")->required();
  command
      .add_option("--energy", energy,
                  "symmetric_dirichlet (the default), arap, conformal, area, symmetric_arap, "
                  "hencky, another of `pliant material list`, a formula or a material file")
      ->type_name("LAW");
  command.add_flag("--barrier", has_barrier, "Give the law a wall, so that nothing flips");
  command.add_option("--alpha", alpha, "Apply the law to the stretches to this power")
      ->check(CLI::Range(-10.0, 10.0));
  command.add_option("--texture", texture, "A PNG, a JPEG or `checker`, to show on the map")
      ->type_name("PICTURE");
  const std::map<std::string, MapSolver> solvers{
      {"projected_newton", MapSolver::projected_newton},
      {"unprojected_newton", MapSolver::unprojected_newton},
      {"gradient_descent", MapSolver::gradient_descent}};
  command
      .add_option_function<std::string>(
          "--solver",
          [this, solvers](const std::string& name) { settings.solver = solvers.at(name); },
          "By default projected_newton; the others are for comparison")
      ->check(CLI::IsMember(solvers));
  command.add_option("--plot", plot, "Run all three solvers, and draw energy against time")
      ->type_name("OUT.svg");
  command
      .add_option("--tolerance", settings.tolerance,
                  "Stop when a step promises less than this share of the energy; by default 1e-9")
      ->check(CLI::Range(1e-14, 0.1));
  command
      .add_option("--iterations", settings.max_iterations, "Give up after so many; by default 1000")
      ->check(CLI::Range(1, 100'000'000));
}

Surface MapCommand::begin(Context& context) {
  if (std::isnan(alpha) || std::isnan(settings.tolerance))
    throw InputError(std::isnan(alpha) ? "--alpha" : "--tolerance", "nan is no number", "give one");
  context.comm.together([&] {
    settings.law = map_law(energy, has_barrier, alpha);
    // A map that may flip cannot be one to one.
    if (settings.is_bijective && !settings.law.kind.has_wall)
      settings.law = map_law(energy, true, alpha);
  });
  settings.progress = &context.progress;
  Surface surface;
  context.comm.on_root([&] {
    require_output(output, {".obj"});
    require_distinct(output, input);
    if (!plot.empty()) require_output(plot, {".svg"});
    if (!texture.empty()) static_cast<void>(Texture(texture, Wrapping::flat));
    surface = read_surface_to_map(input);
  });
  context.progress.start();
  return surface;
}

void MapCommand::race(Context& context,
                      const std::function<MapRun(const MapSettings&)>& find_map) const {
  if (plot.empty()) return;
  context.progress.say("running the three solvers for " + plot);
  MapSettings quiet = settings;
  quiet.progress = nullptr;
  const std::string svg = race_solvers(quiet, std::filesystem::path(input).filename(), find_map);
  context.comm.on_root([&] { write_file(plot, svg); });
}

Json MapCommand::report(Context& context, const MapScore& score, const MapRun& run,
                        double seconds) const {
  if (!run.has_converged) {
    const bool is_rival = settings.solver != MapSolver::projected_newton;
    context.failure = ConvergenceError(
        fmt::format("{}: the map did not converge in {} iterations; {} holds the last one", input,
                    run.iterations, output),
        run.iterations >= settings.max_iterations ? "raise --iterations or --tolerance"
        : std::isinf(score.energy)
            ? "the law is infinite at these stretches; use one that does not lock"
        : is_rival ? "this solver found no way down; use projected_newton"
                   : "no step lowered the energy; raise --tolerance, or try another --energy");
  }
  return {{"status", run.has_converged ? "done" : "failed"},
          {"energy", energy},
          {"energy_per_area", score.energy_per_area()},
          {"flipped", score.flipped},
          {"largest_stretch", score.largest_stretch},
          {"smallest_stretch", score.smallest_stretch},
          {"iterations", run.iterations},
          {"seconds", seconds}};
}

}  // namespace pliant
