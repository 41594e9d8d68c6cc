#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "arch/params.hpp"
#include "circuit/estimate/cost.hpp"
#include "explore/io/csv.hpp"
#include "explore/io/json_output.hpp"

namespace gfsim::explore {

enum class Status { ok, mismatch, infeasible, failed };

std::string_view name_of(Status status);

template <typename Type>
using NamedValues = std::vector<std::pair<std::string, Type>>;

/// An operation, by its inputs in hex, and what it took.
struct TimedOperands {
    NamedValues<std::string> inputs;
    double latency_cycles;
};

/// What is known of one design: a cell for each of result_fields(), and the details.
class Record {
public:
    Record();

    /// Throws std::logic_error if there is no such field. Keeps 12 significant digits of a number,
    /// so that the order of a sum decides neither a tie nor a printed digit.
    void set(std::string_view field, double value);
    void set(std::string_view field, std::string_view text);
    /// A boolean is kept as the text "true" or "false", like a parameter's flag.
    void set_flag(std::string_view field, bool value) { set(field, value ? "true" : "false"); }
    void set_status(Status status, std::string_view reason = "");

    /// A field, or else a parameter, or else nothing.
    Cell cell(std::string_view name) const;
    std::optional<double> number(std::string_view name) const;
    /// As in a CSV file.
    std::string text(std::string_view name) const { return to_text(cell(name)); }
    Status status() const;

    /// As `gfsim run --json` prints it. Details that are empty are left out.
    Json to_json() const;
    std::string to_json_line() const;
    std::string to_json_document() const;
    /// Throws std::exception for text that to_json_line() did not write.
    static Record from_json_line(std::string_view line);

    arch::Params params;
    /// In hex, by port: of the given operation, or of the first that disagreed.
    NamedValues<std::string> outputs;
    /// The reference's outputs, if they differ.
    NamedValues<std::string> expected;
    /// The two operations that make constant_time false.
    std::vector<TimedOperands> timing_witnesses;
    std::vector<circuit::BlockCost> blocks;
    std::vector<circuit::PathStep> critical_path;
    /// What was chosen in building the circuit, such as a recursion.
    std::vector<std::string> notes;
    /// Clocks in each phase of an operation.
    NamedValues<double> phases;
    /// The share of the latency for which each unit is busy.
    NamedValues<double> utilization;

private:
    std::vector<Cell> cells_;
};

/// Whether two of the operations that were run took different numbers of clocks.
bool latency_varies(const Record& record);

/// An object; a polynomial is the list of its exponents.
Json params_json(const arch::Params& params);

/// To 12 significant digits.
double rounded(double value);

}  // namespace gfsim::explore
