#include "scene/read_body.hpp"

#include "base/error.hpp"
#include "scene/cloud_body.hpp"
#include "scene/copies.hpp"
#include "scene/mesh_body.hpp"
#include "scene/source/source.hpp"
#include "scene/thin/thin_body.hpp"

namespace pliant {
namespace {

// Nothing weighs a body without density, but skinning modes and contact's weak springs go by its
// mass matrix.
std::unique_ptr<Body> with_some_mass(const Case& whole, std::unique_ptr<Body> body) {
  for (Material& material : body->materials) {
    if ((whole.contact.is_on || body->skinning_modes > 0) && body->mass == 0) material.density = 1;
  }
  return body;
}

std::unique_ptr<Body> meshed_body(const Comm& comm, const Case& whole, const BodySpec& spec,
                                  Source& source) {
  MeshSlice slice =
      source.slice ? std::move(*source.slice) : slices_of(comm, std::exchange(source.volume, {}));
  const Index input_nodes = slice.total_nodes;
  const int order = spec.order.value_or(slice.share.order);
  MeshPiece piece = piece_from_slices(comm, slice_with_order(comm, std::move(slice), order));
  return std::make_unique<MeshBody>(comm, whole, spec, std::move(piece), input_nodes,
                                    std::move(source.original));
}

}  // namespace

std::unique_ptr<Body> read_body(const Comm& comm, const Case& whole, const BodySpec& spec,
                                std::span<const std::unique_ptr<Body>> earlier,
                                Progress& progress) {
  if (spec.thin) {
    const ThinSource source = read_thin_source(comm, whole, spec, progress);
    return with_some_mass(whole, std::make_unique<ThinBody>(comm, whole, spec, source));
  }
  if (auto copy = copy_of_earlier(whole, spec, earlier, progress)) return copy;
  Source source = read_source(comm, whole, spec, progress);
  Footing footing = std::move(source.footing);
  if (!is_repeated(whole, spec)) footing.points.reset();
  const int modes = spec.skinning_modes.value_or(source.method == Method::rkpm ? 16 : 0);
  if (modes == 0 && !spec.basis.empty()) {
    throw InputError(spec.place,
                     fmt::format("body '{}' is of full order, and has no basis to save", spec.name),
                     "set skinning_modes, or leave `basis` out");
  }
  std::unique_ptr<Body> body;
  if (source.method == Method::rkpm) {
    body = std::make_unique<CloudBody>(comm, whole, spec, std::move(source));
  } else {
    body = meshed_body(comm, whole, spec, source);
  }
  body->footing = std::move(footing);
  body->skinning_modes = modes;
  return with_some_mass(whole, std::move(body));
}

}  // namespace pliant
