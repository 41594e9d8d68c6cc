#include "explore/point/software.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <nlohmann/json.hpp>

#include "arith/normal_basis.hpp"
#include "arith/software/basis_tables.hpp"
#include "base/errors.hpp"
#include "base/integers.hpp"
#include "base/text.hpp"
#include "explore/point/record.hpp"

namespace gfsim::explore {
namespace {

namespace software = arith::software;
using software::Parameters;

struct IntegerKey {
    std::string_view name;
    int Parameters::* member;
    int least;
    int greatest;
};

constexpr auto integer_keys = std::to_array<IntegerKey>({
    {"m", &Parameters::m, 2, software::max_ring_degree},
    {"T", &Parameters::type, 1, arith::max_basis_type},
    {"m1", &Parameters::m1, 2, arith::max_degree},
    {"m2", &Parameters::m2, 2, arith::max_degree},
    {"T1", &Parameters::type1, 1, arith::max_basis_type},
    {"T2", &Parameters::type2, 1, arith::max_basis_type},
    {"shift", &Parameters::shift, 0, software::max_ring_degree},
    {"word", &Parameters::word_bits, 8, 64},
    {"rho", &Parameters::rho, 1, 64},
});

const IntegerKey& integer_key(std::string_view name) {
    return *std::ranges::find(integer_keys, name, &IntegerKey::name);
}

std::vector<std::string> keys_of(std::string_view algorithm) {
    std::vector<std::string> keys = software::describe(algorithm).parameters;
    keys.insert(keys.end(), {"word", "rho"});
    return keys;
}

void set_parameter(Parameters& parameters, const std::string& name, const std::string& text) {
    if (name == "poly") {
        parameters.modulus = arith::parse_modulus(text, software::max_ring_degree);
        return;
    }
    const IntegerKey& key = integer_key(name);
    parameters.*key.member =
        std::get<int>(arch::integer(name, "", key.least, key.greatest).parse(name, text));
}

std::array<Bits, 2> parse_operands(const arch::Settings& inputs) {
    for (const auto& [name, text] : inputs) {
        if (name != "a" && name != "b") throw BadInput(unknown_name("input", name, {"a", "b"}));
    }
    if (inputs.size() != 2) throw BadInput("a product needs both inputs, a and b");
    return {Bits::from_hex(trim(inputs.at("a"))), Bits::from_hex(trim(inputs.at("b")))};
}

Json parameters_json(std::string_view algorithm, const Parameters& parameters) {
    Json values{{"m", parameters.m}};
    for (const std::string& key : keys_of(algorithm)) {
        values[key] = key == "poly" ? Json(parameters.modulus.exponents)
                                    : Json(parameters.*integer_key(key).member);
    }
    return values;
}

Json count_json(double mean) {
    return json_number(rounded(mean));
}

void add_operations(Json& record, const software::Counts& counts) {
    record["xor_ops"] = count_json(counts.xor_ops);
    record["and_ops"] = count_json(counts.and_ops);
    record["other_ops"] = count_json(counts.other_ops);
    record["total_ops"] = count_json(counts.total_ops());
}

void add_statements(Json& record, const software::Result& result) {
    record["split_words"] = count_json(result.split_words);
    for (const auto& [name, counts] : result.statements) {
        Json statement{{"name", name}};
        add_operations(statement, counts);
        statement["reads"] = count_json(counts.array_reads);
        statement["writes"] = count_json(counts.array_writes);
        statement["updates"] = count_json(counts.array_updates);
        statement["index_additions"] = count_json(counts.index_additions);
        record["statements"].push_back(statement);
    }
}

/// `suffix` tells the two subfields of a composite field apart.
void add_basis(Json& record, const std::string& suffix, int m, int type, bool with_tables) {
    if (type == 0) return;
    record["complexity" + suffix] = arith::NormalBasis(m, type).complexity();
    if (!with_tables) return;
    const software::BasisTables tables(m, type);
    Json lengths = Json::array();
    for (const std::vector<int>& row : tables.w) lengths.push_back(row.size());
    record["tables" + suffix] = {{"p", tables.p}, {"u", tables.u},
                                 {"F", tables.f}, {"delta_F", tables.delta_f},
                                 {"w", tables.w}, {"delta_w", tables.delta_w},
                                 {"h", lengths}};
}

Json trace_step_json(const software::Step& step) {
    Json values;
    for (const auto& [name, number] : step.numbers) values[name] = number;
    for (const auto& [name, element] : step.elements) values[name] = element.to_hex();
    return values;
}

}  // namespace

bool is_software_algorithm(std::string_view name) {
    return std::ranges::count(software::algorithms(), boost::to_lower_copy(std::string(name)),
                              &software::Description::name) > 0;
}

SoftwareJob software_job(std::string_view algorithm, const arch::Settings& settings,
                         const arch::Settings& inputs) {
    SoftwareJob job{.algorithm =
                        software::describe(boost::to_lower_copy(std::string(algorithm))).name};
    const std::vector<std::string> keys = keys_of(job.algorithm);
    for (const auto& [key, text] : settings) {
        if (std::ranges::count(keys, key) == 0) {
            throw BadInput(job.algorithm + ": " + unknown_name("parameter", key, keys));
        }
        set_parameter(job.parameters, key, text);
    }
    for (const std::string& key : keys) {
        if (key.starts_with('m') && !settings.contains(key) && !settings.contains("poly")) {
            throw BadInput(fmt::format("{} needs the degree {}", job.algorithm, key));
        }
    }
    if (!inputs.empty()) job.options.operands = parse_operands(inputs);
    return job;
}

Json software_record(const SoftwareJob& job) {
    const software::Result result = software::run(job.algorithm, job.parameters, job.options);
    const Parameters& parameters = result.parameters;
    Json record{{"algorithm", job.algorithm},
                {"variant", result.variant},
                {"params", parameters_json(job.algorithm, parameters)},
                {"status", name_of(result.matches_reference ? Status::ok : Status::mismatch)}};
    add_operations(record, result.counts);
    record["memory_bits"] = result.memory_bits;
    record["memory_accesses"] = count_json(result.counts.table_reads);
    record["host_ns"] = result.host_ns ? Json(rounded(*result.host_ns)) : Json();
    record["vectors_checked"] = result.vectors_checked;
    record["words"] = parameters.m2 == 0
                          ? ceil_div(parameters.m, parameters.word_bits)
                          : parameters.m1 * ceil_div(parameters.m2, parameters.word_bits);
    if (job.options.operands) record["outputs"] = {{"result", result.product.to_hex()}};
    if (!result.statements.empty()) add_statements(record, result);
    add_basis(record, "", parameters.m, parameters.type, job.with_tables);
    add_basis(record, "1", parameters.m1, parameters.type1, job.with_tables);
    add_basis(record, "2", parameters.m2, parameters.type2, job.with_tables);
    for (const software::Step& step : result.trace)
        record["trace"].push_back(trace_step_json(step));
    return record;
}

std::string coordinates_text(std::string_view hex, int m) {
    const Bits element = Bits::from_hex(hex, m);
    std::string text;
    for (int i = 0; i < m; ++i) text += element[i] ? '1' : '0';
    return text;
}

}  // namespace gfsim::explore
