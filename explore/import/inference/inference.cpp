#include "explore/import/inference/inference.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "explore/import/imported_design.hpp"
#include "explore/import/inference/field_claims.hpp"
#include "explore/import/inference/guesses.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

/// How well a guess stands up, from the worst.
enum class Standing : std::uint8_t { fails, wrong, wrong_in_its_field, right_once, right };

struct Judgement {
    Standing standing = Standing::fails;
    Inference inference;
    bool is_mostly_right = false;
};

/// The keys that give its ports and ties again.
arch::Settings keys_of(const DesignFile& file) {
    arch::Settings keys;
    for (const auto& [ours, theirs] : file.conventions.ports) keys[ours] = theirs;
    for (const auto& [theirs, value] : file.conventions.ties)
        keys["tie." + theirs] =
            value.bit_length() > 1 ? value.to_hex() : std::to_string(value.bit_length());
    std::erase_if(keys, [](const auto& key) { return key.second.empty(); });
    return keys;
}

/// The keys that turn the other reading into this one.
arch::Settings keys_apart(const DesignFile& file, const DesignFile& other) {
    arch::Settings keys = keys_of(file);
    keys["op"] = file.op;
    if (!keys.contains("done") && keys_of(other).contains("done")) keys["done"] = "";
    for (const auto& [key, value] : keys_of(other)) {
        if (keys.contains(key) && keys[key] == value) keys.erase(key);
    }
    if (file.op == other.op) keys.erase("op");
    return keys;
}

std::string as_words(const arch::Settings& keys) {
    std::vector<std::string> words;
    for (const auto& [key, value] : keys)
        words.push_back(shell_word(printable(fmt::format("{}={}", key, value))));
    return fmt::format("{}", fmt::join(words, " "));
}

std::string first_wrong(const Baseline& baseline, const Sample& sample) {
    for (std::size_t i = 0; i < sample.expected.size(); ++i) {
        for (const auto& [port, expected] : sample.expected[i]) {
            const Bits& actual = baseline.observations[i].results.at(port);
            if (actual == expected) continue;
            std::string operands;
            for (const auto& [name, value] : sample.operands[i])
                operands += fmt::format(" {}={}", name, value.to_hex());
            return fmt::format("the design is wrong: {} is {}, not {}, for{}", port,
                               actual.to_hex(), expected.to_hex(), operands);
        }
    }
    return "";
}

NamedValues<std::string> findings(const DesignFile& file, const Baseline& baseline,
                                  const Adapter& adapter) {
    const Module& module = *baseline.pinout.module;
    const Conventions& conventions = file.conventions;
    const auto port = [&](const std::string& role) { return conventions.ports.at(role); };
    const auto with_level = [&](const std::string& role, const char* high, const char* low) {
        const bool is_low = port(role).starts_with('!');
        return port(role).empty() ? "none"
                                  : port(role).substr(is_low ? 1 : 0) + (is_low ? low : high);
    };
    NamedValues<std::string> rows{{"top", module.name},
                                  {"operation", file.op},
                                  {"field", as_words(file.field)},
                                  {"bit order", conventions.is_reflected ? "reflected" : "plain"}};
    for (const auto* pins : {&baseline.pinout.operands, &baseline.pinout.results}) {
        for (const auto& [name, pin] : *pins) rows.emplace_back(name, port(name));
    }
    for (const auto& [theirs, value] : conventions.ties)
        rows.emplace_back("tie." + theirs, value.to_hex());
    if (baseline.pinout.is_combinational()) {
        rows.emplace_back("clock", "none: it is combinational");
        return rows;
    }
    const bool is_asynchronous = std::ranges::count(module.asynchronous_resets, port("rst")) > 0;
    rows.emplace_back("clock", with_level("clk", ", rising edge", ", falling edge"));
    rows.emplace_back("reset", with_level("rst", ", active high", ", active low") +
                                   (port("rst").empty() ? ""
                                    : is_asynchronous   ? ", asynchronous"
                                                        : ", synchronous"));
    if (!port("init").empty())
        rows.emplace_back("before start", with_level("init", "", ", active low"));
    rows.emplace_back("start", with_level("start", "", ", active low"));
    rows.emplace_back("done", with_level("done", "", ", active low"));
    rows.emplace_back("held", conventions.hold.empty()
                                  ? "nothing"
                                  : fmt::format("{}", fmt::join(conventions.hold, ", ")));
    const auto [least, most] =
        std::ranges::minmax(baseline.observations, {}, &Observation::latency);
    const int delay = adapter.lead_clocks - baseline.adapter.lead_clocks;
    rows.emplace_back(
        "latency",
        (least.latency < most.latency ? fmt::format("{} to ", least.latency + delay) : "") +
            counted(most.latency + delay, "clock"));
    if (adapter.interval_cycles)
        rows.emplace_back("interval", counted(*adapter.interval_cycles, "clock"));
    if (const std::vector<std::string> added = additions(adapter); !added.empty())
        rows.emplace_back("gfsim adds", fmt::format("{}", fmt::join(added, "; ")));
    return rows;
}

Judgement judge_claim(const Module& module, DesignFile file, const FieldClaim& claim) {
    const models::Operation& operation = models::find_operation(file.op);
    Conventions& conventions = file.conventions;
    file.field = claim.field;
    conventions.is_reflected = claim.is_reflected;
    Pinout pinout(module, conventions, operation.inputs, operation.outputs);
    const Sample sample = sample_for(pinout, reference_of(file.op, file.field));
    const Baseline baseline(pinout, sample);
    std::string fault = first_wrong(baseline, sample);
    Standing standing = fault.empty()        ? Standing::right
                        : claim.is_suggested ? Standing::wrong_in_its_field
                                             : Standing::wrong;
    Adapter adapter;
    if (!pinout.is_combinational()) {
        for (const std::string& operand : operation.inputs) {
            if (!baseline.may_change(operand)) conventions.hold.insert(operand);
        }
        pinout.held = conventions.hold;
        if (!pinout.done) conventions.latency = baseline.adapter.latency;
        const Fit fitted = fit(baseline, false);
        adapter = fitted.adapter;
        if (!fitted.can_repeat && fault.empty()) {
            standing = Standing::right_once;
            fault = "the design is right once, and goes wrong on a later operation";
        }
    }
    NamedValues<std::string> rows = findings(file, baseline, adapter);
    std::size_t right = 0;
    for (std::size_t i = 0; i < sample.expected.size(); ++i)
        right += baseline.observations[i].results == sample.expected[i] ? 1 : 0;
    return {
        standing, {std::move(file), std::move(rows), fault}, 2 * right > sample.expected.size()};
}

Judgement judge(const Module& module, const DesignFile& file, std::optional<bool> is_reflected) {
    const models::Operation& operation = models::find_operation(file.op);
    Judgement best;
    try {
        const Pinout plain(module, file.conventions, operation.inputs, operation.outputs);

        for (const FieldClaim& claim : field_claims(file, is_reflected, plain)) {
            Judgement judgement = judge_claim(module, file, claim);
            if (judgement.standing > best.standing) best = std::move(judgement);
            if (best.standing >= Standing::right_once) break;
        }
    } catch (const Infeasible& error) {
        if (best.standing == Standing::fails)
            best.inference.fault =
                fmt::format("{} (tried with {})", error.what(), as_words(keys_of(file)));
    }
    return best;
}

/// Both a square and an inverse take 1 to 1, so only the other results tell them apart.
Judgement judge_guess(const Module& module, const DesignFile& given, const DesignFile& file,
                      std::optional<bool> is_reflected) {
    Judgement judgement = judge(module, file, is_reflected);
    if (judgement.standing == Standing::fails || judgement.is_mostly_right || !given.op.empty() ||
        models::find_operation(file.op).inputs.size() > 1)
        return judgement;
    return {.inference = {.fault = "it neither squares nor inverts; give op=OP and poly=..."}};
}

/// So many take a few seconds if none of them ever ends.
std::size_t affordable_guesses(const Module& module, int m) {
    constexpr double gate_evaluations = 5e9;
    const auto each = static_cast<double>(module.logic.net_count() * models::latency_bound(m, 16));
    return static_cast<std::size_t>(std::clamp(gate_evaluations / each, 12.0, 400.0));
}

}  // namespace

Inference infer(const Module& module, const DesignFile& given, std::optional<bool> is_reflected) {
    std::vector<Guess> all = guesses(module, given);
    all.resize(
        std::min(all.size(), affordable_guesses(module, std::stoi(all.at(0).file.field.at("m")))));
    std::ranges::stable_partition(all, std::not_fn(&Guess::is_doubtful));
    const Guess* chosen = &all.front();
    Judgement best = judge_guess(module, given, chosen->file, is_reflected);
    for (const Guess& guess : std::span(all).subspan(1)) {
        if (best.standing == Standing::right &&
            (guess.is_doubtful || guess.surprise > chosen->surprise))
            break;
        Judgement judgement = judge_guess(module, given, guess.file, is_reflected);
        if (guess.is_doubtful) {
            if (judgement.standing != Standing::right) continue;
            best.inference.fault += fmt::format(". It works with {}; give that if it is meant so",
                                                as_words(keys_apart(guess.file, chosen->file)));
            break;
        }
        if (judgement.standing == Standing::right && best.standing == Standing::right) {
            throw BadInput(fmt::format("the design works in two ways; give either {} or {}",
                                       as_words(keys_apart(chosen->file, guess.file)),
                                       as_words(keys_apart(guess.file, chosen->file))));
        }
        // A wrong result is no evidence for a guess that the names speak against.
        if (judgement.standing <= std::max(best.standing, Standing::wrong)) continue;
        best = std::move(judgement);
        chosen = &guess;
    }
    if (best.standing == Standing::fails) throw BadInput(best.inference.fault);
    std::erase_if(best.inference.file.conventions.ports, [&](const auto& port) {
        return port.second.empty() && !find_pin(module, port.first, port.first != "done");
    });
    return std::move(best.inference);
}

}  // namespace gfsim::explore
