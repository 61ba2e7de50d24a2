#include "analysis/exported_shapes.hpp"

#include <deque>

#include "analysis/thickened.hpp"
#include "base/error.hpp"
#include "io/splats/splat_file.hpp"
#include "io/surface/surface_file.hpp"
#include "scene/stored/stored_original.hpp"
#include "scene/straight_facets.hpp"

namespace pliant {
namespace {

std::shared_ptr<std::deque<Replay>> splat_replays(const ResultReader& result,
                                                  std::span<const size_t> parts,
                                                  bool with_scenery) {
  auto replays = std::make_shared<std::deque<Replay>>();
  for (const size_t part : parts) {
    if (has_splats(result, part))
      replays->emplace_back(result, part, *stored_original(result, part, with_scenery));
  }
  return replays;
}

// Harmonics of a lower degree are padded with zeros.
Splats joined(std::vector<Splats> bodies) {
  if (bodies.size() == 1) return std::move(bodies[0]);
  Splats all{.is_plain = std::ranges::all_of(bodies, &Splats::is_plain)};
  for (const Splats& body : bodies) all.degree = std::max(all.degree, body.degree);
  for (const Splats& body : bodies) {
    std::ranges::copy(body.items, std::back_inserter(all.items));
    const size_t own = body.harmonics_per_splat() / 3;
    for (size_t channel = 0; channel < 3 * body.items.size(); ++channel) {
      std::copy_n(body.harmonics.begin() + channel * own, own, std::back_inserter(all.harmonics));
      all.harmonics.resize(all.harmonics.size() + all.harmonics_per_splat() / 3 - own);
    }
  }
  return all;
}

void put(Splats& scene, std::span<const Index> places, Splats splats) {
  for (Index i = 0; const Index place : places) {
    scene.items[place] = splats.items[i];
    std::ranges::copy(splats.harmonics_of(i++), scene.harmonics_of(place).begin());
  }
}

Index file_size_of(const Original& original) {
  return original.splats->size() + original.scenery.size();
}

std::vector<Index> body_places(const Original& original) {
  std::vector<Index> places;
  for (Index place = 0; place < file_size_of(original); ++place) {
    if (!std::ranges::binary_search(original.scenery_places, place)) places.push_back(place);
  }
  return places;
}

void append_faces(Faces& all, const Faces& more, Index first_vertex) {
  for (const auto& [face, line] : more.statements)
    all.statements.emplace_back(face + all.sizes.size(), line);
  if (!more.texture_points.empty()) all.texture_points.resize(all.vertices.size(), -1);
  for (const Index point : more.texture_points)
    all.texture_points.push_back(point < 0 ? point
                                           : point + static_cast<Index>(all.texture.size()));
  for (const Index vertex : more.vertices) all.vertices.push_back(first_vertex + vertex);
  if (!all.texture_points.empty()) all.texture_points.resize(all.vertices.size(), -1);
  std::ranges::copy(more.sizes, std::back_inserter(all.sizes));
  std::ranges::copy(more.texture, std::back_inserter(all.texture));
}

}  // namespace

bool has_splats(const ResultReader& result, size_t part) {
  return result.file().contains(part_group(part) + "/splats");
}

Faces boundary_faces(const Mesh& mesh) {
  const Facets facets = outer_triangles(mesh);
  Faces faces{std::vector<Index>(facets.size(), 3)};
  for (Index f = 0; f < facets.size(); ++f)
    std::ranges::copy(facets[f].first(3), std::back_inserter(faces.vertices));
  return faces;
}

FrameWriter splat_writer(const ResultReader& result, std::span<const size_t> parts) {
  return [bodies = splat_replays(result, parts, false)](const auto& file, size_t frame) {
    std::vector<Splats> moved;
    for (const Replay& body : *bodies) moved.push_back(body.splats(frame));
    write_splat_ply(file, joined(std::move(moved)));
  };
}

FrameWriter scene_writer(const ResultReader& result, std::span<const size_t> parts) {
  if (result.format() == 1)
    throw InputError(result.path(), "its format does not keep the scene's coordinates",
                     "run the case again");
  const auto bodies = splat_replays(result, parts, true);
  if (bodies->empty())
    throw InputError(result.path(), "no body came from splats, so there is no scene",
                     "leave --scene out");
  const Original& first = bodies->front().original();
  for (const Replay& body : *bodies) {
    const Original& other = body.original();
    if (file_size_of(other) == file_size_of(first) &&
        other.splats->degree == first.splats->degree &&
        (&other == &first || !other.scenery_places.empty()))
      continue;
    throw InputError(result.path(), "its bodies were not selected from one scene",
                     "name one with --body");
  }
  return [bodies, &first](const auto& file, size_t frame) {
    Splats scene{
        std::vector<Splat>(file_size_of(first)), first.splats->degree, {}, first.splats->is_plain};
    scene.harmonics.resize(scene.items.size() * scene.harmonics_per_splat());
    put(scene, first.scenery_places, first.scenery);
    for (const Replay& body : *bodies) {
      Splats moved = body.splats(frame);
      transform_splats(moved, body.original().placement.inverse());
      put(scene, body_places(body.original()), std::move(moved));
    }
    write_splat_ply(file, scene);
  };
}

FrameWriter surface_writer(const ResultReader& result, std::span<const size_t> parts,
                           const ObjMaterials& materials) {
  Faces faces;
  std::vector<std::function<std::vector<Vec3>(size_t)>> movers;
  Index count = 0;
  for (const size_t part : parts) {
    if (part >= result.body_count() && parts.size() > 1)
      continue;  // an obstacle only comes by name
    auto original = stored_original(result, part);
    const bool is_outline = result.parts()[part].dimension == 2;
    if (original && (!is_outline || materials.paints(part))) {
      append_faces(faces, materials.faces_of(part, original->faces), count);
      count += static_cast<Index>(original->points.size());
      movers.emplace_back([replay = std::make_shared<Replay>(result, part, std::move(*original))](
                              size_t frame) { return replay->points(frame); });
    } else if (result.parts()[part].is_thin()) {
      const auto solid = std::make_shared<Thickened>(result, part);
      append_faces(faces, materials.faces_of(part, solid->faces()), count);
      count += static_cast<Index>(solid->sources().size());
      movers.emplace_back([solid](size_t frame) { return solid->points(frame); });
    } else {
      append_faces(faces, materials.faces_of(part, boundary_faces(result.mesh(part))), count);
      count += static_cast<Index>(result.parts()[part].points);
      movers.emplace_back([&result, part](size_t frame) { return result.positions(part, frame); });
    }
  }
  materials.name_file_in(faces);
  return [faces, movers](const auto& file, size_t frame) {
    std::vector<Vec3> vertices;
    for (const auto& moved : movers) std::ranges::copy(moved(frame), std::back_inserter(vertices));
    write_surface(file, vertices, faces);
  };
}

}  // namespace pliant
