#pragma once

#include <functional>
#include <string>
#include <vector>

#include "arch/params.hpp"

namespace gfsim::arch {

/// The declaration of one parameter: enough to parse, check, document and complete it.
/// The callbacks see every value that the user gave, and the defaults of earlier parameters.
struct Parameter {
    enum class Kind {
        integer,
        flag,
        choice,   ///< one of `choices`, in any case
        modulus,  ///< an irreducible polynomial
        element,  ///< hex, stored as text in the form 0x1b
        unit,     ///< the name of an architecture, whose own parameters are dotted
        real,     ///< above `least`
    };

    std::string name;
    Kind kind;
    std::string help;
    /// The range outside which a number can never be valid.
    int least = 0;
    int greatest = 0;
    /// For a unit, the operations that it may be asked for.
    std::vector<std::string> choices;
    /// The default in words; empty if a value is required.
    std::string default_text;
    std::function<Value(const Params&)> default_value;
    /// Whether a design may lack it.
    bool is_optional() const { return !default_text.empty() && !default_value; }
    /// For a unit: the one of them that it must offer in this design.
    std::function<std::string(const Params&)> unit_operation;
    /// If set, the parameter exists only where this holds; `applies_text` says where.
    std::function<bool(const Params&)> applies;
    std::string applies_text;
    /// Each throws Infeasible if the value does not go with the others.
    std::vector<std::function<void(const Params&)>> checks;

    /// For an integer: the values that a search tries, ascending. If this is not set, it tries a
    /// ladder of them. It tries every value of a flag, a choice or a unit.
    std::function<std::vector<int>(const Params&)> values_worth_trying;
    /// If not, a search leaves it as it is.
    bool is_searched = true;

    /// If not empty, a design must give one of these keys, from which the default then follows.
    std::vector<std::string> follows_from;
    /// The message for a design that lacks it, if the name and the help do not say enough.
    std::string required_text;
    bool is_power_of_two = false;
    /// Two values give two functions, whose designs do not compete for one front.
    bool defines_function = false;
    /// A design that has it works in a normal basis.
    bool makes_basis_normal = false;
    /// gfsim acts on it, by a pass over what the architecture has built.
    bool selects_pass = false;
    /// For a unit: its owner has enough independent operations to fill any pipeline.
    bool is_kept_full = false;

    Parameter by_default(const Value& value) &&;
    Parameter by_default(std::string text, std::function<Value(const Params&)> compute) &&;
    /// Without a default: a design that does not give it does not have it. `text` says what that
    /// means.
    Parameter optional(std::string text) &&;
    Parameter only_when(std::string text, std::function<bool(const Params&)> condition) &&;
    Parameter checked_by(std::function<void(const Params&)> check) &&;
    Parameter worth_trying(std::function<std::vector<int>(const Params&)> values) &&;
    Parameter worth_trying(std::vector<int> values) &&;
    Parameter not_searched() &&;
    Parameter defining_function() &&;
    /// Infeasible above the field degree.
    Parameter at_most_m() &&;

    bool is_number() const { return kind == Kind::integer || kind == Kind::real; }
    /// Throws BadInput, naming `shown_name`, if a value is required.
    Value default_for(const Params& params, const std::string& shown_name) const;
    /// Throws BadInput, naming `shown_name`, for a value that can never be valid.
    Value parse(const std::string& shown_name, const std::string& text) const;
};

Parameter integer(std::string name, std::string help, int least, int greatest);
/// False by default.
Parameter flag(std::string name, std::string help);
/// The first of the choices by default.
Parameter choice(std::string name, std::string help, std::vector<std::string> choices);
Parameter element(std::string name, std::string help);
/// A sub-unit in the design's own field and basis.
Parameter unit(std::string name, std::string help, const std::string& operation);

/// Every different ⌈total / n⌉, ascending: the least share that gets it done in n turns.
std::vector<int> even_shares(int total);

// Parameters that many architectures share.

Parameter field_degree();  ///< m
Parameter basis_type();    ///< T
Parameter modulus();       ///< poly
Parameter digit_size();    ///< d
/// `cutoff`, for a recursion that divides by the parameter `split`, or else by two.
Parameter schoolbook_cutoff();
/// The unit "multiplier": by default gnb-dl-pipo or pb-digit-serial.
Parameter multiplier_unit();
/// Registration adds these where they apply, unless the architecture has one of the same name.
Parameter optimize();
Parameter clock_gating();
Parameter pipeline_stages();  ///< stages
Parameter end_registers();    ///< registers
/// `stages`, for an architecture that cuts a core of its own.
Parameter core_stages();
/// bus.width, bus.latency, instances and clock_mhz, which every design takes.
const std::vector<Parameter>& platform_parameters();

}  // namespace gfsim::arch
