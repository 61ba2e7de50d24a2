#pragma once

#include "analysis/picture.hpp"

namespace pliant {

struct ExportRequest {
  std::filesystem::path output;
  std::optional<std::int64_t> frame;  // a negative one counts from the end
  std::string body;                   // by default, all
  bool is_scene = false;
  Pictures::Style style;
  CoatRequest coat;
};

// Returns the files written. For one rank.
std::vector<std::filesystem::path> export_result(const ResultReader& result,
                                                 const ExportRequest& request, Progress& progress);

}  // namespace pliant
