#include "analysis/earth/earth.hpp"

#include "analysis/maps/flatten.hpp"
#include "geometry/earth/graticule.hpp"
#include "geometry/earth/icosahedral_map.hpp"

namespace pliant {
namespace {

MappedEarth with_coasts(const EarthCase& earth, Progress& progress) {
  MappedEarth mapped;
  if (earth.coasts.empty()) {
    progress.warn("there are no coasts and no regions; name a GeoJSON file with --coasts");
    return mapped;
  }
  GeoJson file = read_geojson(earth.coasts);
  for (const std::string& warning : file.warnings) progress.warn(warning);
  mapped.regions = pick_regions(earth, file.features);
  const auto leaves_map = [&](const Course& ring) {
    return std::ranges::any_of(
        ring, [&](const LonLat& place) { return std::abs(place.y()) > earth.max_latitude; });
  };
  for (const EarthRegion& region : mapped.regions) {
    if (std::ranges::any_of(region.rings, leaves_map))
      progress.warn(region.name + " reaches beyond max_latitude; only what is on the map counts");
  }
  for (Feature& feature : file.features) {
    std::ranges::move(feature.outline.rings, std::back_inserter(mapped.land.rings));
    std::ranges::move(feature.outline.lines, std::back_inserter(mapped.land.lines));
  }
  return mapped;
}

}  // namespace

MappedEarth map_earth(const Comm& comm, const EarthCase& earth, Progress& progress) {
  using enum EarthCase::Map;
  const Graticule graticule{earth.grid, earth.center, earth.max_latitude};
  MappedEarth mapped;
  comm.on_root([&] {
    mapped = with_coasts(earth, progress);
    if (earth.map == mercator) mapped.map = mercator_map(graticule);
    if (earth.map == gall_peters) mapped.map = gall_peters_map(graticule);
    if (earth.map == relaxed) mapped.map = sinusoidal_map(graticule);
    if (earth.map == icosahedral) {
      const CutIcosahedron icosahedron = cut_through_oceans(LandMask(mapped.land));
      mapped.map = icosahedral_map(icosahedron, earth.grid);
      if (!earth.coasts.empty()) mapped.cuts_on_land = icosahedron.land_share;
    }
  });
  if (earth.map == relaxed) {
    progress.start();
    FlatMap flat = flatten(comm, mapped.map.globe, {.law = earth.law, .progress = &progress},
                           mapped.map.points);
    mapped.run = std::move(flat.run);
    if (comm.is_root()) mapped.map = relaxed_map(graticule, std::move(flat.points));
  }
  return mapped;
}

}  // namespace pliant
