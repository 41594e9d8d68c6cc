#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "circuit/engine/word_engine.hpp"

namespace gfsim::models {

/// A VCD file of an engine: the top block's ports, and every register in the scope of its block.
/// A clock lasts 10 ns. Inputs change as it begins, and the rising edge comes halfway.
class Waveform {
public:
    /// Throws BadInput if the file cannot be written. One that is there stays until finish().
    Waveform(const std::string& path, const circuit::Circuit& circuit, circuit::WordEngine& engine);

    void before_edge(bool reset);
    void after_edge();
    void finish();

private:
    struct Variable {
        std::string code;
        std::function<Bits()> read;
        bool changes_at_edge;
        Bits shown;
    };

    void declare_ports();
    void declare_scope(int instance, const std::string& name, int& next_register);
    void declare(const char* kind, const std::string& name, int width, bool changes_at_edge,
                 std::function<Bits()> read);
    void dump(bool at_edge);
    void write_time();

    OutputFile file_;
    const circuit::Circuit& circuit_;
    circuit::WordEngine& engine_;

    std::vector<Variable> variables_;
    std::int64_t half_clocks_ = 0;
    bool reset_ = false;
};

}  // namespace gfsim::models
