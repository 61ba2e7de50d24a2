#pragma once

#include <array>
#include <span>
#include <string>

namespace pliant {

using PlanePoint = std::array<double, 2>;

// The text may be a user's; `style` holds further attributes.
std::string svg_text(double x, double y, const std::string& text, const std::string& style = "");

// The steps of a path through pixels. One that is not finite leaves a gap.
std::string svg_steps(std::span<const PlanePoint> pixels);

std::string svg_path(const std::string& steps, const std::string& style);

// `colour_map` at that fraction, as #rrggbb.
std::string svg_colour(double fraction);

// A whole file, on white.
std::string svg_document(int width, int height, const std::string& body);

}  // namespace pliant
