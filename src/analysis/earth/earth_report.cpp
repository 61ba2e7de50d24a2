#include "analysis/earth/earth_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "analysis/maps/map_score.hpp"
#include "io/surface/surface_file.hpp"

namespace pliant {
namespace {

constexpr double kEarthRadiusKm = 6371.007;  // of the sphere that has the Earth's area

void add_region_figures(const MappedEarth& mapped, Json& json) {
  Vec2 first = Vec2::Zero();
  for (const EarthRegion& region : mapped.regions) {
    const Vec2 areas(region.area_on_globe(), region.area_on(mapped.map));
    const Vec2 km2 = kEarthRadiusKm * kEarthRadiusKm * areas;
    json["regions"][region.name] = {
        {"features", region.features}, {"globe_km2", km2[0]}, {"map_km2", km2[1]}};

    if (&region == mapped.regions.data()) {
      first = areas;
    } else {
      json["ratios"][fmt::format("{} : {}", mapped.regions[0].name, region.name)] = {
          {"globe", first[0] / areas[0]}, {"map", first[1] / areas[1]}};
    }
  }
}

}  // namespace

Json earth_figures(const EarthCase& earth, const MappedEarth& mapped) {
  const MapScore score = score_of(earth.law, mapped.map.globe, mapped.map.points);
  Json json;
  json["triangles"] = mapped.map.globe.triangles.size();
  json["energy"] = earth.energy;
  json["energy_per_area"] = score.energy_per_area();
  json["flipped"] = score.flipped;
  if (mapped.run) json["iterations"] = mapped.run->iterations;
  if (mapped.cuts_on_land) json["cuts_on_land"] = *mapped.cuts_on_land;
  add_region_figures(mapped, json);
  return json;
}

void write_globe(const std::filesystem::path& path, const EarthMap& map) {
  Faces faces{.sizes = std::vector<Index>(map.globe.triangles.size(), 3), .texture = map.points};
  for (const auto& corners : map.globe.triangles)
    faces.vertices.insert(faces.vertices.end(), corners.begin(), corners.end());
  faces.texture_points = faces.vertices;
  write_surface(path, map.globe.vertices, faces);
}

}  // namespace pliant
