#pragma once

#include <map>
#include <utility>

#include "circuit/builder.hpp"

namespace gfsim::circuit {

/// The controller of a block whose operations overlap: a shift register that carries a token beside
/// each. Clocks count from each operation's own load, as for arch::Timer. It is support logic.
class Tokens {
public:
    /// Declares that `start` may come every `interval` edges, and adds the output `done`, which is
    /// high after clock `latency` >= 1.
    Tokens(Builder& builder, int latency, int interval);

    /// From a flip-flop: high in so many clocks of each operation, from clock `first` >= 1 on.
    Word during(int first, int clocks);

private:
    Builder& c_;
    /// Bit t is high in clock t.
    Word in_clock_;
    std::map<std::pair<int, int>, Word> during_;
};

}  // namespace gfsim::circuit
