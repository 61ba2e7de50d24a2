#include "analysis/maps/round_surface.hpp"
#include "analysis/maps/sphere_files.hpp"
#include "geometry/maps/cone.hpp"
#include "map_command.hpp"

namespace pliant {
namespace {

struct SphereCommand : MapCommand {
  bool fills_holes = false;
  Vec3 up = Vec3::UnitZ();
  bool is_strict = false;  // a tolerance was given

  Json run(Context& context) {
    const Surface surface = begin(context);
    const SphereFiles files{output, texture, up};
    context.comm.on_root([&] { files.require_inputs_spared(input); });
    const auto find_map = [&](const MapSettings& chosen) {
      SphereSettings all{chosen};
      if (is_strict) all.lenient_tolerance = 0;
      return round_surface(context.comm, surface, input, all,
                           fills_holes ? Holes::fill : Holes::refuse);
    };
    const Stopwatch clock;
    RoundSurface round = find_map(settings);
    Json json = report(context, round.score, round.run, clock.seconds());
    json["tolerance"] = round.tolerance;
    json["pieces"] = round.pieces;
    json["covered_area"] = round.covered_area;
    if (const size_t copies = round.vertices.size() - surface.vertices.size(); copies > 0) {
      context.progress.warn(
          fmt::format("{}: fans of faces meet in a vertex, so the map ends in {} more vertices",
                      input, copies));
    }
    if (round.score.flipped == 0 && round.covered_area > (round.pieces + 0.5) * kSphereArea) {
      context.progress.warn(input +
                            ": the map winds around the sphere more than once; add --barrier");
    }
    context.comm.on_root([&] { files.write(std::move(round)); });
    race(context, [&](const MapSettings& chosen) { return find_map(chosen).run; });
    return json;
  }
};

}  // namespace

void add_sphere(CommandSet& commands) {
  const auto sphere = std::make_shared<SphereCommand>();
  CLI::App& command =
      commands.add("sphere", "Map a closed surface onto the unit sphere, one to one",
                   [sphere](Context& context) { return sphere->run(context); });
  sphere->declare(command);
  command.get_option("--tolerance")
      ->each([sphere](const std::string&) { sphere->is_strict = true; })
      ->description(
          "Stop when a step promises less than this share of the energy; by default 1e-9, or 1e-4 "
          "once the descent drags on");
  command.add_flag("--fill-holes", sphere->fills_holes,
                   "Map an open surface, and leave room for its holes");
  add_up_option(command, sphere->up,
                "The axis that points to the north pole, as in --up=y; by default z");
}

}  // namespace pliant
