#include "arch/parameter.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>
#include <bit>
#include <map>

#include "arch/architecture.hpp"
#include "arch/bus_parameters.hpp"
#include "arith/normal_basis.hpp"
#include "base/errors.hpp"
#include "base/integers.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "circuit/passes/passes.hpp"

namespace gfsim::arch {
namespace {

Parameter for_pass(Parameter parameter) {
    parameter.selects_pass = true;
    return parameter;
}

constexpr int default_digit_size = 8;

int parse_in_range(const Parameter& parameter, const std::string& text) {
    const std::optional<std::int64_t> value = parse_integer(text);
    if (!value || *value < parameter.least || *value > parameter.greatest) {
        throw BadInput(fmt::format("{} is not a whole number from {} to {}", quote(text),
                                   parameter.least, parameter.greatest));
    }
    if (parameter.is_power_of_two && !std::has_single_bit(static_cast<std::uint64_t>(*value))) {
        throw BadInput(fmt::format("{} is not a power of two", *value));
    }
    return static_cast<int>(*value);
}

Value parse_real(const Parameter& parameter, const std::string& text) {
    const std::optional<double> value = parse_number(text);
    if (!value || *value <= parameter.least || *value > parameter.greatest) {
        throw BadInput(fmt::format("{} is not a number above {} and up to {}", quote(text),
                                   parameter.least, parameter.greatest));
    }
    const auto whole = static_cast<int>(*value);
    return whole == *value ? Value(whole) : Value(*value);
}

bool parse_flag(const std::string& text) {
    const std::string word = boost::to_lower_copy(std::string(trim(text)));
    if (word == "true" || word == "1") return true;
    if (word == "false" || word == "0") return false;
    throw BadInput(quote(text) + " is neither true nor false");
}

std::string parse_choice(const Parameter& parameter, const std::string& text) {
    if (std::ranges::count(parameter.choices, text) != 0) return text;
    for (const std::string& choice : parameter.choices) {
        if (same_name(choice, text)) return choice;
    }
    throw BadInput(unknown_name("value", text, parameter.choices));
}

// A sweep parses the same modulus for every point.
arith::Modulus parse_irreducible(const std::string& text) {
    static std::map<std::string, arith::Modulus> accepted;
    if (const auto known = accepted.find(text); known != accepted.end()) return known->second;
    const arith::Modulus modulus = arith::parse_modulus(text);
    if (!arith::is_irreducible(modulus)) {
        throw BadInput(quote(modulus.to_string()) + " is reducible, so it defines no field");
    }
    return accepted[text] = modulus;
}

}  // namespace

Parameter Parameter::by_default(const Value& value) && {
    return std::move(*this).by_default(to_text(value), [value](const Params&) { return value; });
}

Parameter Parameter::by_default(std::string text, std::function<Value(const Params&)> compute) && {
    default_text = std::move(text);
    default_value = std::move(compute);
    return std::move(*this);
}

Parameter Parameter::optional(std::string text) && {
    return std::move(*this).by_default(std::move(text), nullptr);
}

Parameter Parameter::only_when(std::string text, std::function<bool(const Params&)> condition) && {
    applies_text = std::move(text);
    applies = std::move(condition);
    return std::move(*this);
}

Parameter Parameter::checked_by(std::function<void(const Params&)> check) && {
    checks.push_back(std::move(check));
    return std::move(*this);
}

Parameter Parameter::worth_trying(std::function<std::vector<int>(const Params&)> values) && {
    values_worth_trying = std::move(values);
    return std::move(*this);
}

Parameter Parameter::worth_trying(std::vector<int> values) && {
    return std::move(*this).worth_trying(
        [values = std::move(values)](const Params&) { return values; });
}

Parameter Parameter::not_searched() && {
    is_searched = false;
    return std::move(*this);
}

Parameter Parameter::defining_function() && {
    defines_function = true;
    return std::move(*this).not_searched();
}

Parameter Parameter::at_most_m() && {
    return std::move(*this).checked_by([name = name](const Params& p) {
        if (p.integer(name) > p.integer("m")) {
            throw Infeasible(fmt::format("{0}={1} is more than m={2}; {0} can be at most m", name,
                                         p.integer(name), p.integer("m")));
        }
    });
}

Value Parameter::default_for(const Params& params, const std::string& shown_name) const {
    const auto is_given = [&](const std::string& key) { return params.has(key); };
    if (default_value && (follows_from.empty() || std::ranges::any_of(follows_from, is_given))) {
        return default_value(params);
    }
    throw BadInput(required_text.empty() ? fmt::format("{}, the {}, is required", shown_name, help)
                                         : required_text);
}

Value Parameter::parse(const std::string& shown_name, const std::string& text) const {
    try {
        switch (kind) {
        case Kind::integer:
            return parse_in_range(*this, text);
        case Kind::real:
            return parse_real(*this, text);
        case Kind::flag:
            return parse_flag(text);
        case Kind::choice:
            return parse_choice(*this, text);
        case Kind::modulus:
            return parse_irreducible(text);
        case Kind::element:
            return Bits::from_hex(trim(text), arith::max_degree).to_hex();
        case Kind::unit:
            break;
        }
        return find_architecture(text).address();
    } catch (const BadInput& error) {
        throw BadInput(fmt::format("{}: {}", shown_name, error.what()));
    }
}

Parameter integer(std::string name, std::string help, int least, int greatest) {
    return {std::move(name), Parameter::Kind::integer, std::move(help), least, greatest};
}

Parameter flag(std::string name, std::string help) {
    return Parameter{std::move(name), Parameter::Kind::flag, std::move(help)}.by_default(false);
}

Parameter choice(std::string name, std::string help, std::vector<std::string> choices) {
    const Value first = choices.at(0);
    return Parameter{std::move(name),   Parameter::Kind::choice, std::move(help), 0, 0,
                     std::move(choices)}
        .by_default(first);
}

Parameter element(std::string name, std::string help) {
    return {std::move(name), Parameter::Kind::element, std::move(help)};
}

Parameter unit(std::string name, std::string help, const std::string& operation) {
    Parameter parameter{std::move(name), Parameter::Kind::unit, std::move(help), 0, 0, {operation}};
    parameter.unit_operation = [operation](const Params&) { return operation; };
    return parameter;
}

std::vector<int> even_shares(int total) {
    std::vector<int> shares;
    for (int turns = total; turns >= 1; --turns) {
        if (shares.empty() || shares.back() != ceil_div(total, turns))
            shares.push_back(ceil_div(total, turns));
    }
    return shares;
}

Parameter field_degree() {
    Parameter m = integer("m", "field degree", 2, arith::max_degree);
    m.follows_from = {"m", "poly"};
    return std::move(m).not_searched().by_default(
        "", [](const Params& p) { return p.modulus().degree(); });
}

Parameter basis_type() {
    Parameter type = integer("T", "type of the Gaussian normal basis", 1, arith::max_basis_type);
    type.makes_basis_normal = true;
    return std::move(type)
        .defining_function()
        .by_default("the smallest",
                    [](const Params& p) { return arith::smallest_basis_type(p.integer("m")); })
        .checked_by(
            [](const Params& p) { arith::require_normal_basis(p.integer("m"), p.integer("T")); });
}

Parameter modulus() {
    return Parameter{"poly", Parameter::Kind::modulus,
                     "irreducible modulus: 233,74,0 or x^233+x^74+1 or hex"}
        .defining_function()
        .by_default("NIST's, else the one of lowest weight and value",
                    [](const Params& p) { return arith::default_modulus(p.integer("m")); })
        .checked_by([](const Params& p) {
            if (p.modulus().degree() != p.integer("m")) {
                throw Infeasible(fmt::format("poly={} has degree {}, but m={}",
                                             p.modulus().to_string(), p.modulus().degree(),
                                             p.integer("m")));
            }
        });
}

Parameter digit_size() {
    return integer("d", "digit size, from 1 to m", 1, arith::max_degree)
        .by_default("min(8, m)",
                    [](const Params& p) { return std::min(default_digit_size, p.integer("m")); })
        .worth_trying([](const Params& p) { return even_shares(p.integer("m")); })
        .at_most_m();
}

Parameter multiplier_unit() {
    return unit("multiplier", "architecture of the multiplier", "mul")
        .by_default("gnb-dl-pipo or pb-digit-serial, by basis", [](const Params& p) {
            return std::string(p.basis() == Basis::normal ? "gnb-dl-pipo" : "pb-digit-serial");
        });
}

Parameter schoolbook_cutoff() {
    constexpr int default_cutoff = 8;
    return integer("cutoff", "largest size that is not split further", 1, arith::max_degree)
        .by_default(default_cutoff)
        .worth_trying([](const Params& p) {
            const int ways = p.has("split") ? p.integer("split") : 2;
            std::vector<int> sizes{p.integer("m")};
            while (sizes.front() > 1) sizes.insert(sizes.begin(), ceil_div(sizes.front(), ways));
            return sizes;
        });
}

Parameter optimize() {
    return for_pass(flag("optimize", "merge equal gates, share sums and rebalance XOR trees"));
}

Parameter clock_gating() {
    return for_pass(flag("clock_gating", "stop the clock of each wide register while it holds"));
}

Parameter core_stages() {
    return integer("stages", "pipeline stages", 1, circuit::max_stages)
        .by_default(1)
        .worth_trying([](const Params& p) {
            // To an owner that waits, more stages only cost clocks, each of which is simulated gate
            // by gate.
            return p.is_waited_for() ? std::vector{1, 2, 3}
                                     : std::vector{1, 2, 3, 4, 5, 6, 8, 11, 16};
        });
}

Parameter pipeline_stages() {
    return for_pass(core_stages());
}

Parameter end_registers() {
    // Bare logic would win every search, by leaving its registers to the user.
    return for_pass(flag("registers", "registers at both ends; false leaves the bare logic")
                        .by_default(true)
                        .not_searched());
}

const std::vector<Parameter>& platform_parameters() {
    static const std::vector<Parameter> parameters{
        bus_protocol(),
        [] {
            Parameter width =
                integer("bus.width", "data width of the bus, in bits: a power of two", 8, 4096);
            width.is_power_of_two = true;
            return std::move(width).by_default(32);
        }(),
        integer("bus.latency", "clocks that the bus adds to each transaction", 0, 1'000'000)
            .by_default(0),
        integer("instances", "accelerators on the bus", 1, 64).by_default(1),
        Parameter{"clock_mhz", Parameter::Kind::real, "the clock that the design is run at", 0,
                  1'000'000}
            .optional("its own fmax_mhz")};
    return parameters;
}

}  // namespace gfsim::arch
