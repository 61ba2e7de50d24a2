#pragma once

#include "analysis/simulation.hpp"
#include "analysis/summary.hpp"
#include "io/result/csv.hpp"

namespace pliant {

// Collective.
Reading take_reading(const Simulation& simulation);
// Collective. Adds a body's probes to a reading.
void read_probes(const Body& body, Reading& reading,
                 const std::function<Vec3(Index point)>& displacement);

// A row of history.csv, without the counts of iterations.
CsvWriter::Row history_row(const Reading& reading, int dimension);

}  // namespace pliant
