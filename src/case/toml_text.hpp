#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// The limits on a case, a sweep, a material or a fit file, before it is parsed.
namespace pliant {

inline constexpr int kMostKeyParts = 32;

// Refuses a file of over 1 MiB.
std::string read_toml_text(const std::filesystem::path& path);

// toml++ recurses through the parts of a dotted key, and sets them no limit.
void require_short_keys(std::string_view text, const std::string& file);

}  // namespace pliant
