#pragma once

#include <deque>
#include <string>
#include <vector>

#include "circuit/block.hpp"
#include "circuit/verilog/names.hpp"

namespace gfsim::circuit::verilog {

/// A bit vector in a module: one that is declared, or else a constant.
struct Vector {
    std::string name;
    int width;
    const Bits* constant = nullptr;
    /// Which bits an expression has read.
    std::vector<bool> is_read;
};

/// Bits [from, from + width) of a vector, at bit `to` of an expression.
struct Part {
    Vector* vector;
    int from;
    int to;
    int width;
};

/// An expression, as part of a concatenation.
struct Piece {
    std::string text;
    int width;
};

/// The declarations of one module, and expressions over them.
class Signals {
public:
    Namespace names;
    std::string body;

    /// For a name that the caller has claimed and declares.
    Vector& declared(const std::string& name, int width);
    Vector& constant(const Bits& value);
    Vector& wire(const std::string& wanted_name, int width, const std::string& expression);

    std::string read(Vector& vector, int from, int width);
    std::string read(Vector& vector) { return read(vector, 0, vector.width); }
    /// The parts, which ascend, with zeros between them.
    std::string assemble(const std::vector<Part>& parts, int width);
    /// `width` bits that hold the vector from bit `offset` up, cut off where it does not fit.
    std::string placed(Vector& vector, int offset, int width);
    /// The concatenation of many narrow pieces, lowest first, through wires that begin with `name`.
    std::string packed(const std::vector<Piece>& pieces, const std::string& name);
    /// The bits that nothing reads, gathered under a name that lint tools know to ignore.
    std::string unread_bits();

private:
    std::deque<Vector> vectors_;
};

/// The terms, joined by a balanced tree of `symbol`. The last ones are nearest to the root.
std::string balanced(std::vector<std::string> terms, const std::string& symbol);

/// "{last, ..., first}"
std::string concatenation(std::vector<std::string> parts_from_low_to_high);

}  // namespace gfsim::circuit::verilog
