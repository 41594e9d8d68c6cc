#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include "circuit/word_engine.hpp"

namespace gfsim::models {

/// A VCD file of an engine: the top block's ports, and every register in the scope of its block.
/// A clock lasts 10 ns. Inputs change as it begins, and the rising edge comes halfway.
class Waveform {
public:
    /// Throws BadInput if the file cannot be written. One that is there stays until finish().
    Waveform(std::string path, const circuit::Circuit& circuit, circuit::WordEngine& engine);
    ~Waveform();

    void before_edge(bool reset);
    void after_edge();
    /// Throws BadInput if anything could not be written.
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
    void require_written();

    std::string path_;
    /// Empty unless a file is being replaced.
    std::filesystem::path draft_path_;
    const circuit::Circuit& circuit_;
    circuit::WordEngine& engine_;
    std::ofstream file_;
    std::vector<Variable> variables_;
    std::int64_t half_clocks_ = 0;
    bool reset_ = false;
};

}  // namespace gfsim::models
