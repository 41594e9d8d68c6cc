#pragma once

#include <stdexcept>

namespace gfsim {

/// Input that can never be valid, such as d = 0 or a malformed file. Exit status 2.
class BadInput : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Values that are each valid but have no design together, such as d > m. A sweep records the
/// reason and goes on; any other command treats it as bad input.
class Infeasible : public BadInput {
public:
    using BadInput::BadInput;
};

/// A mistake in the description of a circuit. The message names the block and the signal.
class CircuitError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace gfsim
