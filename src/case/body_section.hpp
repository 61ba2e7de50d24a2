#pragma once

#include <set>

#include "case/section.hpp"

namespace pliant {

// Gives the tables of one kind names that differ, over all bodies, as results are keyed by them.
class Names {
 public:
  explicit Names(std::string kind) : kind_(std::move(kind)) {}
  std::string of(const Section& section);

 private:
  std::string kind_;
  std::set<std::string> taken_;
};

// Obstacles have these keys too.
Placement read_placement(const Section& section);
std::optional<Turn> read_turn(const Section& section);
// The file that the key names, which must exist.
std::filesystem::path find_file(const Section& section, std::string_view key,
                                const std::filesystem::path& case_path);
// The same. The saved case gets it as an absolute path.
std::filesystem::path read_path(const Section& section, std::string_view key, const Case& spec);

// `spec` has all but its bodies.
std::vector<BodySpec> read_bodies(const Section& root, const Case& spec);

}  // namespace pliant
