#include "io/mesh/abaqus_deck.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pliant {
namespace {

std::string_view unquoted(std::string_view text) {
  text = trimmed(text);
  const bool is_quoted = text.size() >= 2 && text.starts_with('"') && text.ends_with('"');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

std::string_view first_line_of(std::string_view text) {
  return text.substr(0, text.find_first_of("\r\n"));
}

}  // namespace

std::string abaqus_key(std::string_view name) {
  std::string key;
  for (const char c : name) {
    if (c != ' ' && c != '\t' && c != '"') key += c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
  }
  return key;
}

AbaqusDeck::AbaqusDeck(const std::filesystem::path& path) {
  Scanner& in = files_.emplace_back(path);
  if (in.has_word() && !in.unread().starts_with('*')) {
    in.fail("this is not an Abaqus input file: it does not start with a keyword",
            "other programs use .inp too; export it as .msh or .vtu");
  }
}

// Stops at the next line that is neither a comment nor an *INCLUDE.
bool AbaqusDeck::find_line() {
  while (true) {
    Scanner& in = files_.back();
    if (!in.has_word()) {
      if (files_.size() == 1) return false;
      files_.pop_back();
    } else if (in.unread().starts_with("**")) {
      in.rest_of_line();
    } else if (starts_ignoring_case(in.unread(), "*INCLUDE")) {
      include(read_keyword());
    } else {
      return true;
    }
  }
}

void AbaqusDeck::split_line() {
  const std::string_view line = files_.back().rest_of_line();
  bool in_quotes = false;
  size_t start = 0;
  for (size_t k = 0; k < line.size(); ++k) {
    if (line[k] == '"') in_quotes = !in_quotes;
    if (line[k] != ',' || in_quotes) continue;
    fields_.push_back(trimmed(line.substr(start, k - start)));
    start = k + 1;
  }
  fields_.push_back(trimmed(line.substr(start)));
}

AbaqusKeyword AbaqusDeck::read_keyword() {
  Scanner& in = files_.back();
  fields_.clear();
  split_line();
  // A comma at the end continues the line, but some writers leave one there before the data.
  while (fields_.back().empty() && in.has_word() && !in.unread().starts_with('*')) {
    const std::string next = abaqus_key(first_line_of(in.unread()));
    if (next.find('=') == next.npos && next != "GENERATE") break;
    split_line();
  }
  AbaqusKeyword keyword{abaqus_key(fields_[0].substr(1))};
  for (size_t k = 1; k < fields_.size(); ++k) {
    const size_t equals = fields_[k].find('=');
    keyword.parameters[abaqus_key(fields_[k].substr(0, equals))] =
        equals == std::string_view::npos ? "" : unquoted(fields_[k].substr(equals + 1));
  }
  fields_.clear();
  return keyword;
}

std::optional<AbaqusKeyword> AbaqusDeck::next_keyword() {
  while (find_line()) {
    if (scanner().unread().starts_with('*')) return read_keyword();
    files_.back().rest_of_line();
  }
  return std::nullopt;
}

bool AbaqusDeck::next_data_line() {
  fields_.clear();
  while (fields_.empty() && find_line() && !scanner().unread().starts_with('*')) {
    split_line();
    while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
  }
  return !fields_.empty();
}

void AbaqusDeck::include(const AbaqusKeyword& keyword) {
  constexpr size_t kDeepest = 16, kMostIncludes = 10'000;
  if (included_.size() == kMostIncludes) {
    scanner().fail(fmt::format("over {} files are included", kMostIncludes), "join them into one");
  }
  if (files_.size() == kDeepest) scanner().fail("the files include each other", "break the circle");
  std::string name = keyword["INPUT"];
  std::ranges::replace(name, '\\', '/');
  const std::filesystem::path path = files_.front().path().parent_path() / name;
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
    scanner().fail("the included file " + excerpt(name) + " is missing",
                   "its path is relative to the main input file");
  }
  files_.emplace_back(path);
  included_.push_back(path);
}

}  // namespace pliant
