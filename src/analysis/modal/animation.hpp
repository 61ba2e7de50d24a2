#pragma once

#include "analysis/modal/modal_scene.hpp"

namespace pliant {

// Collective. Drives the case's modes through one sine period, and charts how they distort.
void animate(ModalScene& modal, Recorder& recorder, Progress& progress);

}  // namespace pliant
