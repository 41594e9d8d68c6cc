#pragma once

#include "circuit/builder.hpp"
#include "circuit/bus/interface.hpp"

namespace gfsim::circuit {

/// What a front end asks of the register file. An access takes two clocks, and `begins` is high in
/// the first. A read and a write may go on at the same time.
struct RegisterRequests {
    struct Access {
        Word begins;
        Word address;
    };
    Access write;
    Access read;
    /// They stay for both clocks of a write.
    Word write_data;
    Word write_strobes;
};

/// Each is zero except in the second clock of an access.
struct RegisterAnswers {
    Word write_is_refused;
    Word read_is_refused;
    Word read_data;
};

/// Adds the core, its registers and the output `irq`.
RegisterAnswers add_register_file(Builder& c, const BlockPtr& core, const BusInterface& bus,
                                  const RegisterRequests& requests);

}  // namespace gfsim::circuit
