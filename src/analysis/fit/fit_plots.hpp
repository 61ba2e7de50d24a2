#pragma once

#include "analysis/fit/fit.hpp"
#include "io/picture/line_plot.hpp"

namespace pliant {

// Measured dots and simulated lines, of the pokes or else of the tests. It may have no curves.
LinePlot plot_against_data(std::span<const Measurement> measurements,
                           std::span<const LoadResponse> responses, bool of_pokes);

LinePlot plot_uniaxial(const Fit& fit);

// A spline's f″, beside that of the neo-Hookean law with the same μ.
LinePlot plot_curvature(const Fit& fit);

}  // namespace pliant
