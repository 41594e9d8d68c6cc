#include "explore/point/software.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/cli/design_arguments.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

/// A list as the command line writes a polynomial: "233,74,0".
std::string plain_text(const Json& value) {
    if (value.is_string()) return value;
    const std::string text = value.dump();
    return value.is_array() ? text.substr(1, text.size() - 2) : text;
}

/// A row for each object, and a column for each key that any has.
std::string grid_text(const Json& rows) {
    std::vector<std::string> keys;
    for (const Json& row : rows) {
        auto place = keys.end();
        for (auto member = row.rbegin(); member != row.rend(); ++member) {
            const auto known = std::ranges::find(keys, member.key());
            place = known != keys.end() ? known : keys.insert(place, member.key());
        }
    }
    // The product comes last, as in the paper's traces.
    std::ranges::stable_partition(keys, [](const std::string& key) { return key != "C"; });
    Table table((keys.front() == "name" ? "l" : "") + std::string(keys.size(), 'r'));
    table.add(keys);
    for (const Json& row : rows) {
        std::vector<std::string> cells;
        cells.reserve(keys.size());
        for (const std::string& key : keys) cells.push_back(plain_text(row.value(key, Json(""))));
        table.add(cells);
    }
    return table.to_string(2);
}

std::string tables_text(const Json& tables) {
    Table sequences;
    for (const char* name : {"p", "u", "F", "delta_F"}) {
        sequences.add({name, plain_text(tables[name])});
    }
    Json rows;
    for (std::size_t j = 0; j < tables["w"].size(); ++j) {
        rows.push_back({{"j", j + 1},
                        {"h", tables["h"][j]},
                        {"w", tables["w"][j]},
                        {"delta_w", tables["delta_w"][j]}});
    }
    return sequences.to_string(2) + "\n" + grid_text(rows);
}

std::string trace_text(Json steps, int m) {
    constexpr int widest_bit_string = 16;
    if (m > widest_bit_string) return "\nTrace\n" + grid_text(steps);
    for (Json& step : steps) {
        for (Json& value : step) {
            if (value.is_string()) value = coordinates_text(value.get<std::string>(), m);
        }
    }
    return "\nTrace, with coordinate 0 leftmost\n" + grid_text(steps);
}

std::string summary_text(const Json& record) {
    std::string heading = record["algorithm"];
    for (const auto& [key, value] : record["params"].items()) {
        heading += fmt::format(" {}={}", key, plain_text(value));
    }
    const auto figure = [&](const char* key) { return readable(record[key]); };
    Table table;
    table.add({"follows", record["variant"]});
    table.add({"checked", fmt::format("{}: {}", counted(record["vectors_checked"], "product"),
                                      record["status"] == "ok" ? "as the reference gives"
                                                               : "MISMATCH with the reference")});
    if (record.contains("outputs")) table.add({"result", record["outputs"]["result"]});
    table.add(
        {"operations", fmt::format("{} ({} XOR, {} AND, {} other)", figure("total_ops"),
                                   figure("xor_ops"), figure("and_ops"), figure("other_ops"))});
    table.add({"tables", fmt::format("{} bits, read {} times", figure("memory_bits"),
                                     figure("memory_accesses"))});
    table.add({"on this host", figure("host_ns") + " ns"});
    return heading + "\n" + table.to_string(2);
}

std::string software_text(const Json& record) {
    std::string text = summary_text(record);
    if (record.contains("statements")) text += "\nBy statement\n" + grid_text(record["statements"]);
    for (const std::string suffix : {"", "1", "2"}) {
        if (!record.contains("tables" + suffix)) continue;
        text += fmt::format("\nTables of GF(2^{})\n{}", record["params"]["m" + suffix].get<int>(),
                            tables_text(record["tables" + suffix]));
    }
    if (record.contains("trace")) text += trace_text(record["trace"], record["params"]["m"]);
    return text;
}

[[noreturn]] void refuse_without_algorithm() {
    Table table;
    for (const auto& algorithm : arith::software::algorithms()) {
        table.add({algorithm.name, boost::join(algorithm.parameters, ", "), algorithm.summary});
    }
    throw BadInput("software needs one of these algorithms, which all take word and rho too:\n" +
                   std::string(trim(table.to_string())));
}

int software(const Arguments& arguments) {
    const std::span operands(arguments.operands(0, Arguments::any_number));
    if (operands.empty()) refuse_without_algorithm();
    SoftwareJob job = software_job(operands.front(), parse_settings(operands.subspan(1)),
                                   parse_settings(arguments.texts("in")));
    job.options.seed = seed_from(arguments);
    job.options.traced = arguments.has("trace");
    job.with_tables = arguments.has("tables");
    const Json record = software_record(job);
    if (job.with_tables && record["params"].contains("poly")) {
        throw BadInput("--tables: only the normal-basis algorithms have tables of the field");
    }
    fmt::print("{}", arguments.has("json") ? json_document(record) : software_text(record));
    return record["status"] == "ok" ? exit_success : exit_failure;
}

const CommandRegistration software_command({
    .name = "software",
    .operands = "ALGORITHM KEY=VALUE...",
    .summary = "Count and time a software multiplication algorithm",
    .options =
        {
            {"in", "NAME=HEX", "the operand a or b of the one product to run", true},
            {"tables", "", "print what a normal-basis algorithm precomputes"},
            {"trace", "", "print a normal-basis algorithm's variables after each step"},
            seed_option(),
            json_option(),
        },
    .run = software,
});

}  // namespace
}  // namespace gfsim::explore
