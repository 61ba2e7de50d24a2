#pragma once

#include <filesystem>

// A small file must not be able to ask for much time or memory. Each of these is called before
// the work that it bounds, and throws an InputError. docs/formats.md states them.
namespace pliant {

// The bytes of a compressed file, once unpacked.
void require_unpackable(const std::filesystem::path& path, double bytes);

// The members of all groups of a mesh that has so many nodes and elements.
void require_few_members(const std::filesystem::path& path, double members, size_t mesh_size);

}  // namespace pliant
