#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <string>

#include "case/keys.hpp"

// A case as a TOML tree, before its values mean anything.
namespace pliant {

toml::table parse_document(const std::string& text, const std::string& file);
toml::table read_document(const std::filesystem::path& path);

// KEY=VALUE, with a dotted key. A table of a list is picked by its number or its name.
void apply_setting(toml::table& document, const std::string& setting);

// Refuses unknown, mistyped and missing keys, and fills in defaults. A table that stands alone for
// one within a case has a `prefix`, such as "body.material.".
void validate(toml::table& document, const std::string& file, const std::string& prefix = "");
// The same for a file of another kind.
void validate(toml::table& document, const std::string& file, std::span<const Key> keys);

// The cure for a word that is none of the known ones.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& known);

// Keeps the value's source, which copying would lose.
void move_into(toml::table& table, std::string_view key, toml::node& value);

// "file:line", or the setting that the value came from.
std::string place_of(const toml::node& node, const std::string& file);

std::string to_text(const toml::table& document);

}  // namespace pliant
