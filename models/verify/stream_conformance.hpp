#pragma once

#include "models/conformance.hpp"

namespace gfsim::models {

/// check_conformance() for a stream.
void check_stream(const arch::Design& design, const circuit::Circuit& circuit, Generator& generator,
                  Isa isa);

}  // namespace gfsim::models
