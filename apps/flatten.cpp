#include "analysis/maps/flat_surface.hpp"
#include "io/surface/surface_file.hpp"
#include "io/surface/textured_obj.hpp"
#include "map_command.hpp"
#include "material/distortion_law.hpp"

namespace pliant {
namespace {

struct FlattenCommand : MapCommand {
  bool keeps_seams = false;

  Json run(Context& context) {
    const Surface surface = begin(context);
    // A map that may flip cannot be one to one.
    if (settings.is_bijective && !settings.law.kind.has_wall)
      settings.law = distortion_law(energy, true, alpha);
    const auto find_map = [&](const MapSettings& chosen) {
      return flatten_surface(context.comm, surface, input, chosen,
                             keeps_seams ? Seams::keep : Seams::sew);
    };
    const Stopwatch clock;
    FlatSurface flat = find_map(settings);
    Json json = report(context, flat.score, flat.run, clock.seconds());
    json["pieces"] = flat.pieces;
    json["overlaps"] = flat.overlaps;
    context.comm.on_root([&] { write(surface, std::move(flat.faces)); });
    race(context, [&](const MapSettings& chosen) { return find_map(chosen).run; });
    return json;
  }

  void write(const Surface& surface, Faces faces) const {
    if (texture.empty()) return write_surface(output, surface.vertices, faces);
    // The picture covers the unit square.
    double size = 0;
    for (const Vec2& point : faces.texture) size = std::max(size, point.maxCoeff());
    for (Vec2& point : faces.texture) point /= size;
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
}

}  // namespace pliant
