#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "arith/modulus.hpp"

namespace gfsim::arch {

/// A whole number is always an int.
using Value = std::variant<int, bool, std::string, arith::Modulus, double>;

enum class Basis { polynomial, normal };

std::optional<double> to_number(const Value& value);

/// As a user would type it.
std::string to_text(const Value& value);

/// The parameters of one design, in the order in which its architecture declares them.
/// The getters throw std::logic_error for a parameter that is absent or of another type.
class Params {
public:
    using Entry = std::pair<std::string, Value>;

    bool has(std::string_view name) const { return find(name) != nullptr; }
    const Value* find(std::string_view name) const;
    int integer(std::string_view name) const;
    bool flag(std::string_view name) const;
    const std::string& text(std::string_view name) const;
    /// The parameter "poly".
    const arith::Modulus& modulus() const;

    /// Of the datapath: polynomial, unless a parameter such as basis_type() has made it normal.
    Basis basis() const { return basis_; }
    void set_basis(Basis basis) { basis_ = basis; }

    /// Of a unit whose owner waits for each result, and so gains little from a deep pipeline.
    bool is_waited_for() const { return is_waited_for_; }
    void set_waited_for(bool is_waited_for) { is_waited_for_ = is_waited_for; }

    /// For a default that depends on whether an earlier parameter took its own.
    bool was_given(std::string_view name) const;
    void note_given(const std::string& name) { given_.push_back(name); }

    /// Replaces the value, or adds it at the end.
    void set(const std::string& name, Value value);
    void erase(std::string_view name);

    const std::vector<Entry>& entries() const { return entries_; }
    /// "m=163 T=4 d=8"
    std::string to_string() const;

private:
    std::vector<Entry> entries_;
    std::vector<std::string> given_;
    Basis basis_ = Basis::polynomial;
    bool is_waited_for_ = false;
};

}  // namespace gfsim::arch
