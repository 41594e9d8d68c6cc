#pragma once

#include <memory>
#include <systemc>
#include <vector>

#include "models/core.hpp"

namespace gfsim::models {

/// A circuit at pin level, with the ports of its Verilog. Outputs change at rising edges.
class ClockedCore : public sc_core::sc_module {
public:
    using Word = sc_dt::sc_bv_base;

    sc_core::sc_in<bool> clk{"clk"};
    sc_core::sc_in<bool> rst{"rst"};
    sc_core::sc_in<bool> start{"start"};
    sc_core::sc_out<bool> done{"done"};
    /// In the order of Core::inputs() and Core::outputs().
    sc_core::sc_vector<sc_core::sc_in<Word>> inputs;
    sc_core::sc_vector<sc_core::sc_out<Word>> outputs;

    /// What a stream has besides. Its `start` and `done` are the tvalid of the message and of the
    /// result.
    struct StreamPins {
        sc_core::sc_in<bool> key_valid{"key_valid"};
        sc_core::sc_out<bool> key_ready{"key_ready"};
        sc_core::sc_in<bool> last{"last"};
        sc_core::sc_out<bool> ready{"ready"};
        sc_core::sc_in<bool> accept{"accept"};
    };
    /// Null for any other protocol.
    std::unique_ptr<StreamPins> stream;

    ClockedCore(const sc_core::sc_module_name& name, std::shared_ptr<Core> core);

private:
    SC_HAS_PROCESS(ClockedCore);
    void end_of_elaboration() override;
    void on_rising_edge();
    void exchange();

    std::shared_ptr<Core> core_;
    std::vector<Word> output_values_;
};

/// A signal of the right width for each pin of a ClockedCore, bound to it.
class CoreSignals {
public:
    sc_core::sc_signal<bool> clk{"clk"};
    sc_core::sc_signal<bool> rst{"rst"};
    sc_core::sc_signal<bool> start{"start"};
    sc_core::sc_signal<bool> done{"done"};

    CoreSignals(ClockedCore& pins, const Core& core);

    void write_input(int index, const Bits& value);
    Bits read_output(int index) const;

private:
    using Signal = sc_core::sc_signal<ClockedCore::Word>;

    std::vector<std::unique_ptr<Signal>> inputs_;
    std::vector<std::unique_ptr<Signal>> outputs_;
};

}  // namespace gfsim::models
