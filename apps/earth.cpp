#include "analysis/earth/earth_picture.hpp"
#include "analysis/earth/earth_report.hpp"
#include "case/toml_text.hpp"
#include "command_set.hpp"
#include "io/files.hpp"
#include "output_name.hpp"

namespace pliant {
namespace {

struct EarthCommand {
  CaseArguments input;
  std::string coasts;
  std::vector<std::string> regions, outputs;

  Json run(Context& context) const {
    const EarthCase earth = read_input(context.comm);
    const Stopwatch clock;
    const MappedEarth mapped = map_earth(context.comm, earth, context.progress);
    const bool has_failed = mapped.run && !mapped.run->has_converged;
    if (has_failed) {
      context.failure = ConvergenceError(
          fmt::format(
              "{}: the map did not converge in {} iterations; the outputs hold the last one",
              input.file, mapped.run->iterations),
          "try another `energy`, or a coarser `grid`");
    }
    Json json{{"status", has_failed ? "failed" : "done"}, {"map", earth.map_name}};
    context.comm.on_root([&] {
      json.update(earth_figures(earth, mapped));
      for (const std::string& output : outputs) {
        if (extension_of(output) == ".obj") write_globe(output, mapped.map);
        if (extension_of(output) == ".svg") write_file(output, earth_svg(earth, mapped));
      }
    });
    json["seconds"] = clock.seconds();
    json["warnings"] = context.progress.warnings();
    return json;
  }

  EarthCase read_input(const Comm& comm) const {
    std::string text;
    comm.on_root([&] {
      if (extension_of(input.file).ends_with("json"))
        throw InputError(
            input.file, "this is no case",
            "name a case such as inputs/earth/mercator.toml, and give this file to --coasts");
      text = read_toml_text(input.file);
    });
    comm.broadcast(text);
    EarthCase earth = read_earth_case(text, input.file, input.settings);
    if (!coasts.empty()) earth.coasts = coasts;
    if (!regions.empty()) {
      if (earth.coasts.empty())
        throw InputError("--region", "there is no file to pick it from", "name one with --coasts");
      earth.regions.clear();
      for (const std::string& where : regions)
        earth.regions.push_back({"", where, "--region " + where});
    }
    comm.on_root([&] {
      for (const std::string& output : outputs) require_output(output, {".svg", ".obj"});
    });
    return earth;
  }
};

}  // namespace

void add_earth(CommandSet& commands) {
  const auto self = std::make_shared<EarthCommand>();
  CLI::App& command = commands.add("earth", "Map the Earth, and compare the areas of regions",
                                   [self](Context& context) { return self->run(context); });
  command.add_option("CASE", self->input.file, "A map's case, such as inputs/earth/mercator.toml")
      ->required();
  command.add_option("--coasts", self->coasts, "Land or coasts, in longitude and latitude")
      ->type_name("FILE.geojson");
  command
      .add_option("--region", self->regions,
                  "Features to compare, in place of the case's; give it once for each")
      ->type_name("PROPERTY=VALUE")
      ->allow_extra_args(false);
  command
      .add_option("-o,--output", self->outputs,
                  "A picture, OUT.svg, or the mapped globe, OUT.obj; may be given twice")
      ->allow_extra_args(false);
  add_set_option(command, self->input.settings, "Change a key, as in --set grid=1");
}

}  // namespace pliant
