#include "analysis/distortion/distortion_report.hpp"
#include "analysis/distortion/distortion_views.hpp"
#include "analysis/distortion/map_file.hpp"
#include "case/map_law.hpp"
#include "command_set.hpp"
#include "io/files.hpp"
#include "io/vtu_writer.hpp"
#include "output_name.hpp"

namespace pliant {
namespace {

struct DistortionCommand {
  std::string surface, image, scale;
  std::string stretches, tissot, plane, checker;
  std::string energy = "symmetric_dirichlet";
  bool has_barrier = false;
  double alpha = 1;
  View view;

  Json run(Progress& progress) const {
    const Law law = chosen_law();
    const std::optional<MapScale> given = given_scale();
    check_outputs();
    const MapFile file = read_map(surface, image);
    const Distortion distortion =
        measure_distortion(file.map, law, given.value_or(usual_scale(file.map)),
                           image.empty() ? surface : surface + " and " + image);
    if (file.unmapped > 0)
      progress.warn(fmt::format("{}: faces without texture coordinates are left out: {}", surface,
                                file.unmapped));
    if (is_unmoved(file.map)) {
      progress.warn(fmt::format(
          "{} has the surface's own shape; to judge its texture coordinates, name it alone",
          image));
    }
    const double excess = distortion.scale / distortion.equal_area_scale;
    if (!given && image.empty() && std::abs(std::log2(excess)) > 1) {
      progress.warn(
          fmt::format("the worst triangles decide the best scale, which is {:.3g} times that of "
                      "equal area; try --scale area",
                      excess));
    }
    write_views(file.map, distortion);
    Json json = distortion_figures(file, distortion, energy);
    json["warnings"] = progress.warnings();
    return json;
  }

  Law chosen_law() const {
    if (std::isnan(alpha + view.azimuth_degrees + view.elevation_degrees))
      throw InputError("pliant distortion", "nan is no number", "give one");
    return map_law(energy, has_barrier, alpha);
  }

  std::optional<MapScale> given_scale() const {
    if (scale.empty()) return std::nullopt;
    if (scale == "best") return MapScale{MapScale::Rule::least_energy};
    if (scale == "area") return MapScale{MapScale::Rule::equal_area};
    char* end = nullptr;
    const double factor = std::strtod(scale.c_str(), &end);
    if (*end == 0 && factor >= 1e-30 && factor <= 1e30) return MapScale{.factor = factor};
    throw InputError("--scale", fmt::format("'{}' is no scale", scale),
                     "give best, area, or a number from 1e-30 to 1e30");
  }

  // Texture coordinates and spheres have no unit of length, but another mesh has.
  MapScale usual_scale(const TriangleMap& map) const {
    using enum MapScale::Rule;
    return {image.empty()                               ? least_energy
            : map.target == TriangleMap::Target::sphere ? equal_area
                                                        : given};
  }

  void check_outputs() const {
    for (const auto& [output, extension] :
         {std::pair{stretches, ".vtu"}, {tissot, ".svg"}, {plane, ".svg"}, {checker, ".png"}}) {
      if (!output.empty()) require_output(output, {extension});
    }
    if (!tissot.empty() && !plane.empty() &&
        weakly_canonical(std::filesystem::absolute(tissot)) ==
            weakly_canonical(std::filesystem::absolute(plane)))
      throw InputError(plane, "both --tissot and --plane name this file", "give each its own");
  }

  void write_views(const TriangleMap& map, const Distortion& distortion) const {
    const std::filesystem::path file = image.empty() ? surface : image;
    const std::string title = fmt::format("{}, by {}", file.filename().string(), energy);
    if (!stretches.empty()) write_vtu(stretches, stretch_grid(map, distortion));
    if (!tissot.empty()) write_file(tissot, tissot_svg(map, distortion, view, title));
    if (!plane.empty()) write_file(plane, sigma_plane_svg(distortion, title));
    if (!checker.empty()) write_png(checker, checker_picture(map, view));
  }
};

}  // namespace

void add_distortion(CommandSet& commands) {
  const auto self = std::make_shared<DistortionCommand>();
  CLI::App& command =
      commands.add_on_root("distortion", "Measure and draw how a map distorts a surface",
                           [self](Context& context) { return self->run(context.progress); });
  command
      .add_option("SURFACE", self->surface,
                  "An .obj with texture coordinates; or with MAP, any surface")
      ->required();
  command.add_option("MAP", self->image, "The same faces on a sphere, in a plane, or deformed");
  command
      .add_option("--energy", self->energy, "The law that judges; by default symmetric_dirichlet")
      ->type_name("LAW");
  command.add_flag("--barrier", self->has_barrier, "Give the law a wall");
  command.add_option("--alpha", self->alpha, "Apply the law to the stretches to this power")
      ->check(CLI::Range(-10.0, 10.0));
  command.add_option(
      "--scale", self->scale,
      "Enlarge the map by a number, to the surface's `area`, or to its `best` "
      "energy. By default best for texture coordinates, area for a sphere, and else 1");
  command.add_option("--stretches", self->stretches, "Write each triangle's figures for ParaView")
      ->type_name("OUT.vtu");
  command.add_option("--tissot", self->tissot, "Draw the map with Tissot's ellipses")
      ->type_name("OUT.svg");
  command
      .add_option("--plane", self->plane, "Draw the plane of stretches, with the law's contours")
      ->type_name("OUT.svg");
  command.add_option("--checker", self->checker, "Draw the surface in the map's checker")
      ->type_name("OUT.png");
  add_up_option(command, self->view.up, "Pictures: as in --up=-y; by default z");
  add_angle_options(command, self->view);
}

}  // namespace pliant
