#include "analysis/atlas/atlas.hpp"
#include "analysis/maps/flat_surface.hpp"
#include "io/surface/surface_file.hpp"
#include "io/surface/textured_obj.hpp"
#include "map_command.hpp"

namespace pliant {
namespace {

struct FlattenCommand : MapCommand {
  bool keeps_seams = false, makes_atlas = false;
  AtlasSettings atlas_settings;

  Seams seams() const { return keeps_seams ? Seams::keep : Seams::sew; }

  Json run(Context& context) {
    if (std::isnan(atlas_settings.bound))
      throw InputError("--distortion", "nan is no number", "give one");
    if (atlas_settings.margin > atlas_settings.resolution / 4) {
      throw InputError("--margin", "it is more than a quarter of the texture",
                       "lower it, or raise --resolution");
    }
    const Surface surface = begin(context);
    return makes_atlas ? run_atlas(context, surface) : run_whole(context, surface);
  }

  Json run_atlas(Context& context, const Surface& surface) const {
    // Overlaps are cut away, so there is no need of a barrier.
    MapSettings for_charts = settings;
    for_charts.is_bijective = false;
    const Stopwatch clock;
    Atlas atlas = make_atlas(context.comm, surface, input, for_charts, atlas_settings, seams());
    Json json = report(context, atlas.score, atlas.run, clock.seconds());
    if (atlas.distortion > atlas_settings.bound) {
      context.progress.warn(fmt::format(
          "{}: a polygon that overlaps itself has the distortion {:.3g}; cut it into triangles",
          input, atlas.distortion));
    }
    json["charts"] = atlas.charts;
    json["distortion"] = atlas.distortion;
    json["seam_length"] = atlas.seam_length;
    json["texture_used"] = atlas.texture_used;
    json["scale"] = atlas.scale;
    context.comm.on_root([&] { write(surface, std::move(atlas.faces)); });
    return json;
  }

  Json run_whole(Context& context, const Surface& surface) const {
    const auto find_map = [&](const MapSettings& chosen) {
      return flatten_surface(context.comm, surface, input, chosen, seams());
    };
    const Stopwatch clock;
    FlatSurface flat = find_map(settings);
    Json json = report(context, flat.score, flat.run, clock.seconds());
    json["pieces"] = flat.pieces;
    json["overlaps"] = flat.overlaps;
    if (!texture.empty()) fit_into_unit_square(flat.faces.texture);
    context.comm.on_root([&] { write(surface, std::move(flat.faces)); });
    race(context, [&](const MapSettings& chosen) { return find_map(chosen).run; });
    return json;
  }

  void write(const Surface& surface, Faces faces) const {
    if (texture.empty()) return write_surface(output, surface.vertices, faces);
    write_textured_obj(output, surface.vertices, std::move(faces), texture, Wrapping::flat);
  }
};

}  // namespace

void add_flatten(CommandSet& commands) {
  const auto flatten = std::make_shared<FlattenCommand>();
  CLI::App& command = commands.add("flatten", "Lay a surface flat, with the least distortion",
                                   [flatten](Context& context) { return flatten->run(context); });
  flatten->declare(command);
  command.add_flag("--bijective", flatten->settings.is_bijective,
                   "Never let the map overlap itself");
  command.add_flag("--keep-seams", flatten->keeps_seams,
                   "Leave open the edges whose vertices are duplicates");
  CLI::Option* atlas =
      command
          .add_flag("--atlas", flatten->makes_atlas,
                    "Cut any surface into charts, and pack them into the unit square")
          ->excludes("--plot");
  AtlasSettings& chosen = flatten->atlas_settings;
  command
      .add_option("--distortion", chosen.bound,
                  "The most that a chart's root mean square strain may be; by default 0.03")
      ->check(CLI::Range(0.001, 0.5))
      ->needs(atlas);
  command
      .add_option("--resolution", chosen.resolution,
                  "Texels along a side of the atlas; by default 1024")
      ->check(CLI::Range(16, 65536))
      ->needs(atlas);
  command.add_option("--margin", chosen.margin, "Texels between two charts; by default 2")
      ->check(CLI::Range(0, 16384))
      ->needs(atlas);
}

}  // namespace pliant
