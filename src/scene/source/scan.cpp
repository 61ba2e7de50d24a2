#include "scene/source/scan.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "geometry/mesh.hpp"
#include "io/splats/splat_file.hpp"
#include "scene/region.hpp"
#include "scene/source/placing.hpp"
#include "scene/splat_solid.hpp"

namespace pliant {
namespace {

// In the file's coordinates, and with the file's bounds as xmin...zmax.
Region selection_in(const Comm& comm, const Case& whole, const BodySpec& body, const Bounds& file) {
  return {comm, body.select, Scope(whole, file, 3), {}, {}};
}

[[noreturn]] void refuse_empty_selection(const BodySpec& body, const Bounds& file) {
  throw InputError(
      body.select.place, fmt::format("`select` leaves nothing of '{}'", body.file.string()),
      fmt::format("it applies before the body is placed, and the file spans {}", describe(file)));
}

std::vector<Vec3> centres_of(const Splats& splats) {
  std::vector<Vec3> centres;
  centres.reserve(splats.size());
  for (const Splat& splat : splats.items) centres.push_back(splat.centre);
  return centres;
}

// Moves the splats that are not `kept` to the scenery.
void split_off_scenery(SplatSlice& slice, const std::vector<bool>& kept, Original& original) {
  Splats& splats = slice.splats;
  original.scenery = {.degree = splats.degree, .is_plain = splats.is_plain};
  Index count = 0;
  for (Index i = 0; i < splats.size(); ++i) {
    if (kept[i]) {
      if (count < i) std::ranges::copy(splats.harmonics_of(i), splats.harmonics_of(count).begin());
      splats.items[count++] = splats.items[i];
      continue;
    }
    original.scenery.items.push_back(splats.items[i]);
    original.scenery_places.push_back(slice.first + i);
    std::ranges::copy(splats.harmonics_of(i), std::back_inserter(original.scenery.harmonics));
  }
  splats.items.resize(count);
  splats.harmonics.resize(static_cast<size_t>(count) * splats.harmonics_per_splat());
  original.splats = std::move(splats);
}

}  // namespace

Original read_scan(const Comm& comm, const Case& whole, const BodySpec& body, Footing& footing,
                   Progress& progress) {
  SplatSlice slice;
  comm.together([&] { slice = read_splats(body.file, comm.rank(), comm.size()); });
  for (const std::string& notice : slice.notices) progress.warn(notice);
  std::vector<bool> kept(slice.splats.size(), true);
  for (const Index i : slice.broken) kept[i] = false;
  const auto broken = comm.count(std::ssize(slice.broken));
  if (broken == slice.total)
    throw InputError(body.file, "none of its points is finite", "export the scan again");
  if (broken > 0) {
    progress.warn(fmt::format("{}: dropped {} of {} {} with numbers that are not finite (NaN)",
                              body.file.string(), broken, slice.total,
                              slice.splats.is_plain ? "points" : "splats"));
  }

  const auto bounds_after = [&](const Mat3& linear) {
    Bounds bounds;
    for (size_t i = 0; i < kept.size(); ++i) {
      if (kept[i]) bounds.extend(linear * slice.splats.items[i].centre);
    }
    return comm.merge(bounds);
  };
  const Bounds file = bounds_after(Mat3::Identity());
  const Region selected = selection_in(comm, whole, body, file);
  comm.together([&] {
    for (size_t i = 0; i < kept.size(); ++i)
      kept[i] = kept[i] && selected.contains(slice.splats.items[i].centre);
  });
  if (!comm.any(std::ranges::count(kept, true) > 0)) refuse_empty_selection(body, file);
  check_size(body, bounds_after(Mat3::Identity()));

  Original original{.placement = placing(body.placement, bounds_after)};
  split_off_scenery(slice, kept, original);
  footing = {std::make_shared<std::vector<Vec3>>(centres_of(*original.splats)), original.placement};
  transform_splats(*original.splats, original.placement);
  original.points = centres_of(*original.splats);
  check_size(body, comm.merge(bounds_of(original.points)));
  return original;
}

Surface selected_part(const Surface& surface, const Case& whole, const BodySpec& body) {
  if (body.select.is_everything()) return surface;
  const Bounds file = bounds_of(surface.vertices);
  const Region selected = selection_in(Comm(MPI_COMM_SELF), whole, body, file);
  Surface part{.faces = {.texture = surface.faces.texture}};
  std::vector<Index> numbers;
  for (const Vec3& vertex : surface.vertices) {
    numbers.push_back(selected.contains(vertex) ? static_cast<Index>(part.vertices.size()) : -1);
    if (numbers.back() >= 0) part.vertices.push_back(vertex);
  }
  const auto is_kept = [&](Index vertex) { return numbers[vertex] >= 0; };
  for (const auto& t : surface.triangles) {
    if (std::ranges::all_of(t, is_kept))
      part.triangles.push_back({numbers[t[0]], numbers[t[1]], numbers[t[2]]});
  }
  if (part.triangles.empty()) refuse_empty_selection(body, file);

  const Faces& faces = surface.faces;
  auto statement = faces.statements.begin();
  for (Index face = 0, first = 0; face < std::ssize(faces.sizes); first += faces.sizes[face++]) {
    for (; statement != faces.statements.end() && statement->first <= face; ++statement)
      part.faces.statements.emplace_back(part.faces.sizes.size(), statement->second);
    if (!std::ranges::all_of(std::span(faces.vertices).subspan(first, faces.sizes[face]), is_kept))
      continue;
    for (Index k = first; k < first + faces.sizes[face]; ++k) {
      part.faces.vertices.push_back(numbers[faces.vertices[k]]);
      if (!faces.texture_points.empty())
        part.faces.texture_points.push_back(faces.texture_points[k]);
    }
    part.faces.sizes.push_back(faces.sizes[face]);
  }
  return part;
}

Solid solid_of_scan(const Comm& comm, const Splats& splats, const BodySpec& body,
                    Progress& progress) {
  auto [solid, warnings] = solid_of_splats(comm, splats, body.is_hollow);
  if (solid.voxels.empty()) {
    throw InputError(
        body.file, fmt::format("no solid was found in its {} points", comm.count(splats.size())),
        "they are too few or too faint, or all lie on a line; a body needs some dozens "
        "that span a volume or a sheet");
  }
  for (const std::string& warning : warnings) progress.warn(body.file.string() + ": " + warning);
  return std::move(solid);
}

}  // namespace pliant
