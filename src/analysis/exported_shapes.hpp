#pragma once

#include "analysis/obj_materials.hpp"
#include "analysis/replay.hpp"

// What export writes of some bodies at a frame, each as a function of the frame.
namespace pliant {

using FrameWriter = std::function<void(const std::filesystem::path&, size_t frame)>;

bool has_splats(const ResultReader& result, size_t part);
Faces boundary_faces(const Mesh& mesh);

// The bodies' splats, one body after the other.
FrameWriter splat_writer(const ResultReader& result, std::span<const size_t> parts);
// The file that the bodies were selected from, in its order and coordinates.
FrameWriter scene_writer(const ResultReader& result, std::span<const size_t> parts);
// The surfaces that the bodies were made from; else their boundaries, or their points.
FrameWriter surface_writer(const ResultReader& result, std::span<const size_t> parts,
                           const ObjMaterials& materials = {});

}  // namespace pliant
