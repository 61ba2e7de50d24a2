#pragma once

#include <nlohmann/json.hpp>

#include <functional>

#include "analysis/summary.hpp"

namespace pliant {

// What a command works with, and what it leaves beside its report.
struct Context {
  Comm comm;
  Progress& progress;
  std::vector<std::string> petsc_options;
  std::optional<Error> failure;  // of a command that has a report all the same
  std::string text;              // for people, where the report's lines would not read well
  bool is_terse = false;         // the report is printed only as JSON
};

// Returns its report.
using Command = std::function<Json(Context&)>;

}  // namespace pliant
